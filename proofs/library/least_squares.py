"""The normal equations, and the limit of ridge regression."""

from __future__ import annotations

from proofs.library.calculus.terms import Map, Space, number
from proofs.library.language import equal, square, transpose, unknown
from proofs.library.notation import FEATURES
from proofs.library.script import EXPANDING, Author, Script, nonnegative

SAMPLES = Space("n")

Y, b, w = unknown("Y", Map(FEATURES, SAMPLES)), unknown("b", SAMPLES), unknown("w", SAMPLES)
c, z = unknown("c", FEATURES), unknown("z", FEATURES)
epsilon, ridge, limit = unknown(r"\varepsilon"), unknown(r"c_\varepsilon", FEATURES), unknown("c^+", FEATURES)
Yt = transpose(Y)


def normal_equations() -> Script:
    p = Author("normal-equations", "The normal equations", "any solution of them minimises the squared error")
    normal = p.suppose(equal(Yt * (Y * c), Yt * b), "the normal equations, of any rank")
    residual, moved = Y * c - b, Y * (z - c)

    p.say("The equations say that the residual is perpendicular to all that {} can reach.", Y)
    perpendicular = p.chain(
        moved @ residual,
        ("=", (z - c) @ (Yt * (Y * c) - Yt * b), EXPANDING, "transposing"),
        ("=", number(0), normal * (z - c), ""),
    )
    p.say("So, as in Pythagoras's theorem, moving from {} to {} can only add a square to the error.", c, z)
    best = p.chain(
        square(Y * z - b),
        ("=", square(residual) + 2 * (moved @ residual) + square(moved), EXPANDING, "expanding"),
        ("=", square(residual) + square(moved), perpendicular * 2, ""),
        (">=", square(residual), nonnegative(square(moved)), "a square"),
    )
    p.conclude(best, "no other vector does better")
    return p.script


def ridge_limit() -> Script:
    p = Author(
        "ridge-limit", "The limit of ridge regression", "the ridge solution tends to the pseudo-inverse solution"
    )
    positive = p.suppose(epsilon > 0, "any penalty")
    penalised = p.suppose(equal(Yt * (Y * ridge) + epsilon * ridge, Yt * b), "the ridge solution")
    normal = p.suppose(equal(Yt * (Y * limit), Yt * b), "a solution of the normal equations")
    in_rows = p.suppose(
        equal(limit, Yt * w), "in the row space: it is the pseudo-inverse solution, whose existence is assumed"
    )
    e = ridge - limit

    p.say("Write {} for the error. Subtracting the two systems removes {}.", p.write(unknown("e", FEATURES), e), b)
    left, right = Yt * (Y * e) + epsilon * e, -(epsilon * (Yt * w))
    gap = right - left
    system = p.show(equal(left, right), (penalised - normal) * gap - in_rows * (epsilon * gap))
    p.say("Take the inner product with {}, and move {} across. Then complete the square in {}.", e, Y, Y * e)
    completed = square(Y * e + (epsilon / 2) * w)
    bound = square(epsilon) * square(w) / 4
    scaled = p.chain(
        epsilon * square(e),
        ("=", -square(Y * e) - epsilon * ((Y * e) @ w), system * e, ""),
        ("=", bound - completed, EXPANDING, "completing the square"),
        ("<=", bound, nonnegative(completed), "a square"),
    )
    p.say("Divide by the penalty. Since {} does not depend on it, the error falls to zero with the penalty.", w)
    rate = p.show(square(e) <= epsilon * square(w) / 4, scaled / positive, "dividing")
    p.conclude(rate, "which falls to zero with the penalty")
    return p.script
