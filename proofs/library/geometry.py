"""Cauchy-Schwarz, and why no line computes XOR."""

from __future__ import annotations

from proofs.library.calculus import rules
from proofs.library.calculus.terms import Term, number
from proofs.library.language import equal, point, square, unknown, zero
from proofs.library.notation import FEATURES, u, v
from proofs.library.script import EXPANDING, Author, Script, nonnegative, use


def cauchy_schwarz() -> Script:
    p = Author(
        "cauchy-schwarz", "The Cauchy–Schwarz inequality", "an inner product is at most the product of the lengths"
    )
    claim = square(u @ v) <= square(u) * square(v)

    p.say("Take from {} its component along {}. What remains cannot have a negative squared length.", u, v)
    remainder = square(v) * u - (u @ v) * v
    p.say("Scaled to keep clear of fractions, it is {}.", p.write(unknown("w", FEATURES), remainder))
    rest = square(remainder)
    key = p.chain(
        number(0),
        ("<=", rest, nonnegative(rest), "a square"),
        ("=", square(v) * (square(u) * square(v) - square(u @ v)), EXPANDING, "expanding"),
    )
    p.say("If the factor in front is positive, we may divide by it.")
    positive = p.assume(square(v) > 0, "first case")
    usual = p.show(claim, key / positive, "dividing")
    p.say("If it is not, then {} is the zero vector, and both sides vanish.", v)
    flat = p.assume(square(v) <= 0, "second case")
    vanishes = p.show(equal(v, zero(FEATURES)), flat, "only the zero vector has no length")
    degenerate = p.show(claim, vanishes * (square(u) * v - (u @ v) * u))
    p.say("One of the two cases always holds.")
    p.conclude(p.show(claim, use(rules.cases, square(v) > 0, usual, degenerate), "in both cases"))
    return p.script


def xor() -> Script:
    p = Author("xor", "XOR is not linearly separable", "a line that is right at three corners is wrong at the fourth")
    first, second, b = unknown(r"\theta_1"), unknown(r"\theta_2"), unknown("b")

    def score(*corner: int) -> Term:
        return point(first, second) @ point(*corner) + b

    origin = p.suppose(score(0, 0) < 0, "XOR is false here")
    right = p.suppose(score(1, 0) > 0, "XOR is true here")
    top = p.suppose(score(0, 1) > 0, "XOR is true here")

    p.say("First work out the three scores.")
    origin, right, top = p.show(b < 0, origin), p.show(first + b > 0, right), p.show(second + b > 0, top)
    p.say("The diagonals of the square cross at their midpoints, so the scores at their ends add up alike.")
    p.say("The score at the last corner is therefore fixed by the other three.")
    fourth = p.chain(
        score(1, 1),
        ("=", first + second + b, EXPANDING, "expanding"),
        ("=", -b + (first + b) + (second + b), EXPANDING, "regrouping"),
        (">", number(0), right + top + origin, ""),
    )
    p.conclude(fourth, "yet XOR is false here, so no line gets all four corners right")
    return p.script
