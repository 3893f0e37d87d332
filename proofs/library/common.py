"""The small arguments that the convergence proofs share."""

from __future__ import annotations

from proofs.library.calculus import rules
from proofs.library.calculus.terms import Term, number
from proofs.library.geometry import cauchy_schwarz
from proofs.library.language import equal, for_all, norm, square
from proofs.library.notation import K, R, each_point, gamma, i, u, v, y
from proofs.library.script import Aside, Author, Cite, Lemma, Reason, nonnegative, use


def suppose_margin(p: Author, point: Term, normal: Term, score: Term) -> tuple[Cite, Cite, Cite, Cite, Cite]:
    """The hypotheses on the data: point number i, the separator's normal, and the score that it gives that point."""
    return (
        p.suppose(for_all(each_point, equal(square(y[i]), 1)), "labels are +1 or −1"),
        p.suppose(for_all(each_point, norm(point) <= R), "the points lie in a ball"),
        p.suppose(equal(norm(normal), 1), "a unit vector"),
        p.suppose(for_all(each_point, y[i] * score >= gamma), "it separates the points"),
        p.suppose(gamma > 0, "the margin is positive"),
    )


def squared(vector: Term, short: Reason) -> Reason:
    """From ||v|| <= R: ||v||^2 <= R^2."""
    by = short * short + short * nonnegative(norm(vector)) * 2 + use(rules.norm_squared, vector)
    return Aside(square(vector) <= square(R), by)


def projection(vector: Term, unit: Reason) -> Reason:
    """From ||u|| = 1, by Cauchy-Schwarz: (u . v)^2 <= ||v||^2."""
    inequality = use(rules.specialise, Lemma(cauchy_schwarz()), {v: vector})
    one = Aside(equal(square(u), 1), unit * (norm(u) + 1) - use(rules.norm_squared, u))
    return Aside(square(u @ vector) <= square(vector), inequality - one * square(vector))


def over_gamma_squared(bound: Reason, positive: Reason) -> Reason:
    """The certificate that divides K gamma^2 <= c by gamma^2."""
    inverse = number(1) / gamma
    return bound * nonnegative(square(inverse)) + use(rules.reciprocal, positive) * (K * (gamma * inverse + 1))
