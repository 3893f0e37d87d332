"""The batch perceptron's convergence."""

# ruff: noqa: SIM300  (the order of a claim's sides is how it prints)

from __future__ import annotations

from fractions import Fraction

from proofs.library.calculus import rules
from proofs.library.calculus.terms import Term, number, substitute
from proofs.library.common import over_gamma_squared, projection, squared, suppose_margin
from proofs.library.language import Family, equal, for_all, size, square, total, unknown, within, zero
from proofs.library.notation import FEATURES, K, R, each_point, each_update, gamma, i, k, n, theta, u, x, y
from proofs.library.script import Aside, Author, Cite, Reason, Script, nonnegative, use

eta, j = unknown(r"\eta"), unknown("j", "natural")
missed = Family("M", "set")
each_missed, other_missed = within(i, missed[k]), within(j, missed[k])
zi, zj = y[i] * x[i], y[j] * x[j]
m, s = size(missed[k]), total(each_missed, zi)
RATIO = eta * n * square(R)


def _dot_sum(p: Author, vector: Term, relation: str, bound: Term, each: Reason, why: str) -> Cite:
    """v . s, bounded term by term. `each` bounds v . (y_i x_i), for any i that was missed."""
    summed = use(rules.bound_sum, use(rules.generalise, each_missed, each))
    return p.chain(
        vector @ s,
        ("=", total(each_missed, vector @ zi), use(rules.distribute, vector, s), "linearity"),
        (relation, bound, summed, why),
    )


def _short_sum(p: Author, labels: Cite, ball: Cite, subset: Reason) -> Cite:
    """||s||^2 <= n m R^2."""
    p.say("For its length, let {} and {}.", each_missed, other_missed)
    p.say("Two vectors in the ball have a bounded inner product, as the square of their difference shows.")
    first, second = subset.at(each_missed), subset.at(other_missed)
    lengths = squared(x[i], ball.at(first)) + squared(x[j], ball.at(second))
    signs = labels.at(first) * square(x[i]) + labels.at(second) * square(x[j])
    two = p.show(zj @ zi <= square(R), (nonnegative(square(zi - zj)) + lengths - signs) * Fraction(1, 2))
    p.say("Add this up over one index, and then over the other.")
    row = _dot_sum(p, zj, "<=", m * square(R), two, "")
    each = use(rules.generalise, other_missed, Aside(s @ zj <= m * square(R), row)).at(each_missed)
    counted = use(rules.count, subset) * nonnegative(m) * nonnegative(square(R))
    return p.chain(
        square(s),
        ("=", total(each_missed, s @ zi), use(rules.distribute, s, s), "linearity"),
        ("<=", square(m) * square(R), use(rules.bound_sum, use(rules.generalise, each_missed, each)), ""),
        ("<=", n * m * square(R), counted, "counting the points"),
    )


def batch_perceptron() -> Script:
    p = Author("batch-perceptron", "The batch perceptron converges", "adding all the mistakes at once costs a factor n")
    labels, ball, unit, margin, positive = suppose_margin(p, x[i], u, u @ x[i])
    rate = p.suppose(eta > 0, "any constant step size")
    start = p.suppose(equal(theta[0], zero(FEATURES)), "the start")
    subset = p.suppose(for_all(each_update, for_all(each_missed, each_point)), "each step takes a set of points").at(
        each_update
    )
    some = p.suppose(for_all(each_update, m >= 1), "the set is not empty").at(each_update)
    wrong = for_all(each_missed, y[i] * (theta[k] @ x[i]) <= 0)
    mistakes = p.suppose(for_all(each_update, wrong), "all are mistakes").at(each_update)
    update = p.suppose(for_all(each_update, equal(theta[k + 1], theta[k] + eta * s)), "the update").at(each_update)

    p.say("We follow the proof of Novikoff's theorem, with a sum of points in place of one point.")
    names = p.write(unknown("m"), m), p.write(unknown("s", FEATURES), s)
    p.say("Let {}, and write {} and {}.", each_update, *names)
    p.say("The sum leans towards {}, and away from {}.", u, theta[k], lead="One step.")
    each = Aside(u @ zi >= gamma, margin.at(subset.at(each_missed)))
    towards = _dot_sum(p, u, ">=", m * gamma, each, "the margin")
    away = _dot_sum(p, theta[k], "<=", number(0), Aside(theta[k] @ zi <= 0, mistakes.at(each_missed)), "mistakes")
    short_sum = _short_sum(p, labels, ball, subset)

    p.say("Each step gains at least what one point would give.", lead="Progress.")
    aligned = u @ theta[k] >= k * eta * gamma
    so_far = p.assume(aligned, "induction hypothesis")
    step = p.chain(
        u @ theta[k + 1],
        ("=", u @ theta[k] + eta * (u @ s), update * u, "the update"),
        (">=", (k + 1) * eta * gamma, so_far + rate * (towards + some * positive), ""),
    )
    base = Aside(substitute(aligned, {k: number(0)}), start * u)
    progress = p.show(substitute(aligned, {k: K}), use(rules.induction, aligned, each_update, base, step), "induction")

    p.say("A step with many mistakes may add much length, but it also gains much.", lead="Growth.")
    p.say("So we bound the length by the progress, not by the number of steps.")
    short = gamma * square(theta[k]) <= RATIO * (u @ theta[k])
    so_far = p.assume(short, "induction hypothesis")
    expanded = update * (gamma * (theta[k + 1] + theta[k] + eta * s))
    step = p.chain(
        gamma * square(theta[k + 1]),
        ("=", gamma * (square(theta[k]) + 2 * eta * (theta[k] @ s) + square(eta) * square(s)), expanded, "the update"),
        ("<=", RATIO * (u @ theta[k] + eta * m * gamma), so_far + positive * rate * (away * 2 + rate * short_sum), ""),
        (
            "<=",
            RATIO * (u @ theta[k] + eta * (u @ s)),
            rate * rate * nonnegative(n) * nonnegative(square(R)) * towards,
            "",
        ),
        ("=", RATIO * (u @ theta[k + 1]), -update * (RATIO * u), ""),
    )
    base = Aside(substitute(short, {k: number(0)}), start * (RATIO * u - gamma * theta[0]))
    growth = p.show(substitute(short, {k: K}), use(rules.induction, short, each_update, base, step), "induction")

    p.say("A vector is no shorter than its projection on {}.", u, lead="The squeeze.")
    shadow = u @ theta[K]
    squeeze = p.chain(
        gamma * square(shadow),
        ("<=", gamma * square(theta[K]), positive * projection(theta[K], unit), "Cauchy–Schwarz"),
        ("<=", RATIO * shadow, growth, ""),
    )
    p.say("If there was a step at all, the projection is positive and we may divide by it.")
    stepped = p.assume(K > 0, "first case")
    cast = p.show(shadow > 0, progress + stepped * rate * positive)
    scaled = p.chain(
        K * eta * square(gamma),
        ("<=", gamma * shadow, positive * progress, ""),
        ("<=", RATIO, squeeze / cast, "dividing"),
    )
    p.say("The step size cancels. If there was no step, the next line is plain.")
    claim = K * square(gamma) <= n * square(R)
    none = Aside(claim, nonnegative(n) * nonnegative(square(R)) + use(rules.assume, K <= 0) * positive * positive)
    divided = p.show(claim, use(rules.cases, K > 0, Aside(claim, scaled / rate), none), "in both cases")
    bound = p.show(K <= n * square(R / gamma), over_gamma_squared(divided, positive), "dividing")
    p.conclude(bound, "the number of steps, whatever their size")
    return p.script
