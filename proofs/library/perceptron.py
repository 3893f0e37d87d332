"""The perceptron's convergence, through the origin and with an offset, and what one update does."""

from __future__ import annotations

from proofs.library.calculus import rules
from proofs.library.calculus.terms import Space, Term, number
from proofs.library.common import over_gamma_squared, projection, squared, suppose_margin
from proofs.library.language import Family, equal, for_all, pair, square, unknown, upto, within, zero
from proofs.library.notation import FEATURES, K, R, each_point, each_update, gamma, i, k, n, theta, u, x, y
from proofs.library.script import Aside, Author, Cite, Lemma, Reason, Script, nonnegative, use

chosen = Family("i", "natural")
xk, yk = x[chosen[k]], y[chosen[k]]
b, u0 = Family("b"), unknown("u_0")
one_x, one_y = unknown("x", FEATURES), unknown("y")

ALIGNED = u @ theta[k] >= k * gamma
SHORT = square(theta[k]) <= k * square(R)
BOUND = square(R / gamma)

# What turns a claim about the perceptron through the origin into one about the perceptron with an offset.
AUGMENTATION = (
    {x[i]: pair(x[i], 1), theta[k]: pair(theta[k], b[k]), u: pair(u, u0)},
    {FEATURES.name: Space(FEATURES.name, 1)},
)


def _suppose_points(p: Author) -> Cite:
    return p.suppose(for_all(each_update, within(chosen[k], upto(n))), "each update takes any point")


def _name_the_point(p: Author) -> None:
    p.say("Write {} and {} for the point and the label of update {}.", p.write(one_x, xk), p.write(one_y, yk), k)


def novikoff() -> Script:
    p = Author("novikoff", "Novikoff's theorem", "on separable data the perceptron makes a bounded number of updates")
    labels, ball, unit, margin, positive = suppose_margin(p, x[i], u, u @ x[i])
    start = p.suppose(equal(theta[0], zero(FEATURES)), "the start")
    member = _suppose_points(p).at(each_update)
    mistake = p.suppose(for_all(each_update, yk * (theta[k] @ xk) <= 0), "that point is a mistake").at(each_update)
    update = p.suppose(for_all(each_update, equal(theta[k + 1], theta[k] + yk * xk)), "the update").at(each_update)

    p.say("Each update moves {} at least a fixed distance along {}, yet lengthens it only a little.", theta[k], u)
    p.say("A vector is no shorter than its projection on {}, so this cannot go on for ever.", u)
    _name_the_point(p)

    p.say("We use induction, beginning from the zero vector.", lead="Progress along the separator.")
    base = p.show(u @ theta[0] >= 0, start * u)
    p.say("Let {}. The point clears the separator by the margin, so adding it gains at least that much.", each_update)
    so_far = p.assume(ALIGNED, "induction hypothesis")
    step = p.chain(
        u @ theta[k + 1],
        ("=", u @ theta[k] + yk * (u @ xk), update * u, "the update"),
        (">=", (k + 1) * gamma, so_far + margin.at(member), "the margin"),
    )
    by = use(rules.induction, ALIGNED, each_update, Aside(u @ theta[0] >= 0 * gamma, base), step)
    aligned = p.show(u @ theta[K] >= K * gamma, by, "induction")

    p.say("Again we use induction.", lead="Slow growth.")
    base = p.show(square(theta[0]) <= 0, -start * theta[0])
    p.say("Let {}. Since the point was a mistake, the cross term cannot add to the length.", each_update)
    so_far = p.assume(SHORT, "induction hypothesis")
    expanded = update * (theta[k + 1] + theta[k] + yk * xk) + labels.at(member) * square(xk)
    step = p.chain(
        square(theta[k + 1]),
        ("=", square(theta[k]) + 2 * yk * (theta[k] @ xk) + square(xk), expanded, "the update"),
        ("<=", square(theta[k]) + square(xk), mistake * 2, "a mistake"),
        ("<=", (k + 1) * square(R), so_far + squared(xk, ball.at(member)), "the ball"),
    )
    by = use(rules.induction, SHORT, each_update, Aside(square(theta[0]) <= 0 * square(R), base), step)
    short = p.show(square(theta[K]) <= K * square(R), by, "induction")

    p.say("The length of {} is caught between {} and {}.", theta[K], aligned, short, lead="The squeeze.")
    squeeze = p.chain(
        square(K) * square(gamma),
        ("<=", square(u @ theta[K]), aligned * aligned + aligned * nonnegative(K) * positive * 2, "squaring"),
        ("<=", square(theta[K]), projection(theta[K], unit), "Cauchy–Schwarz"),
        ("<=", K * square(R), short, ""),
    )
    p.say("If {} we divide by {}; if not, there was no update and the next line is plain.", K > 0, K)
    claim = K * square(gamma) <= square(R)
    some = Aside(claim, squeeze / use(rules.assume, K > 0))
    none = Aside(claim, nonnegative(square(R)) + use(rules.assume, K <= 0) * positive * positive)
    divided = p.show(claim, use(rules.cases, K > 0, some, none), "in both cases")
    bound = p.show(K <= BOUND, over_gamma_squared(divided, positive), "dividing")
    p.conclude(bound, "the number of updates, in any order of the points")
    return p.script


def novikoff_offset() -> Script:
    p = Author(
        "novikoff-offset", "Novikoff's theorem with an offset", "the same bound, for the points with a 1 appended"
    )
    normal, point, augmented = pair(u, u0), pair(xk, 1), Space(FEATURES.name, 1)
    _, _, _, margin, _ = suppose_margin(p, pair(x[i], 1), normal, u @ x[i] + u0)
    start = p.suppose(equal(theta[0], zero(FEATURES)), "the start")
    no_offset = p.suppose(equal(b[0], 0), "the offset's start")
    _suppose_points(p)
    mistake = p.suppose(for_all(each_update, yk * (theta[k] @ xk + b[k]) <= 0), "that point is a mistake")
    update = p.suppose(for_all(each_update, equal(theta[k + 1], theta[k] + yk * xk)), "the update")
    shift = p.suppose(for_all(each_update, equal(b[k + 1], b[k] + yk)), "the offset's update")

    def both(index: Term | int) -> Term:
        return pair(theta[index], b[index])

    def always(membership: Term, claim: Term, by: Reason) -> Cite:
        return p.show(for_all(membership, claim), use(rules.generalise, membership, Aside(claim, by)))

    p.say("The offset is one more weight, on a feature that is always 1.")
    p.say("We show that {} is a perceptron through the origin on the points {}.", both(k), pair(x[i], 1))
    _name_the_point(p)
    p.say("The longer points are separated through the origin, with the same margin.", lead="The data.")
    separated = always(each_point, y[i] * (normal @ pair(x[i], 1)) >= gamma, margin.at(each_point))
    p.say("The longer vector starts at zero, errs on the same points, and makes both updates at once.", lead="The run.")
    started = p.show(equal(both(0), zero(augmented)), -start * theta[0] - no_offset * b[0])
    erred = always(each_update, yk * (both(k) @ point) <= 0, mistake.at(each_update))
    by = update.at(each_update) * (theta[k] + yk * xk - theta[k + 1]) + shift.at(each_update) * (b[k] + yk - b[k + 1])
    updated = always(each_update, equal(both(k + 1), both(k) + yk * point), by)

    p.say("With the hypotheses that carry over unchanged, this is all that the theorem through the origin asks.")
    theorem = use(rules.specialise, Lemma(novikoff()), *AUGMENTATION)
    for met in (separated, started, erred, updated):
        theorem = use(rules.discharge, theorem, met)
    p.conclude(p.show(K <= BOUND, theorem, "Novikoff's theorem"), "the number of updates, in any order of the points")
    return p.script


def update_progress() -> Script:
    p = Author("update-progress", "What one update does", "an update raises the point's margin by its squared length")
    old, new = unknown(r"\theta", FEATURES), unknown(r"\theta'", FEATURES)
    offset, shifted = unknown("b"), unknown("b'")
    label = p.suppose(equal(square(one_y), 1), "the label is +1 or −1")
    update = p.suppose(equal(new, old + one_y * one_x), "the update")
    shift = p.suppose(equal(shifted, offset + one_y), "the offset's update, if there is an offset")

    p.say("The update brings in the label a second time, and its square is 1.")
    before = one_y * (old @ one_x)
    plain = p.chain(
        one_y * (new @ one_x),
        ("=", before + square(one_y) * square(one_x), update * (one_y * one_x), "the update"),
        ("=", before + square(one_x), label * square(one_x), ""),
    )
    p.say("The offset adds a gain of its own, in the same way.")
    before = one_y * (old @ one_x + offset)
    with_offset = p.chain(
        one_y * (new @ one_x + shifted),
        ("=", before + square(one_x) + square(one_y), plain + shift * one_y, ""),
        ("=", before + square(one_x) + number(1), label, ""),
    )
    p.say("So the update moves the right way. The gain need not be enough to put the point on the right side,")
    p.say("and nothing is claimed of the other points.")
    p.conclude(plain, "through the origin")
    p.conclude(with_offset, "with an offset")
    return p.script
