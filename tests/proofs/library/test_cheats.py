"""Attempts to prove what is false through the kernel's public rules. Each must be refused, for the reason named."""

import copy
import dataclasses
import pickle
from fractions import Fraction
from types import SimpleNamespace

import pytest

from proofs.library.calculus.algebra import MAX_ATOMS
from proofs.library.calculus.rules import (
    Theorem,
    assume,
    bound_sum,
    cases,
    combine,
    count,
    discharge,
    distribute,
    generalise,
    induction,
    instantiate,
    nonnegative,
    reciprocal,
    specialise,
)
from proofs.library.calculus.terms import Map, Refusal, Space, Symbol, Term, make, number
from proofs.library.language import (
    Family,
    below,
    equal,
    for_all,
    norm,
    pair,
    square,
    total,
    unknown,
    upto,
    within,
    zero,
)

V, W = Space("d"), Space("n")
a, b = unknown("a"), unknown("b")
i, j, k, n = (unknown(name, "natural") for name in "ijkn")
u, v, S, T = unknown("u", V), unknown("v", V), unknown("S", "set"), unknown("T", "set")
A, B = unknown("A", Map(V, V)), unknown("B", Map(V, V))
x, t = Family("x", V), Family("t")
ZERO, ONE = number(0), number(1)
ABSURD = ZERO > 1
step_of = within(k, below(n))


def by_algebra(claim, *facts):
    return combine(claim, [(ONE, [fact]) for fact in facts])


def all_of(membership, claim):
    return assume(for_all(membership, claim))


CHEATS = {
    # Certificates
    "a negative multiplier": (lambda: combine(ABSURD, [(number(-1), [])]), "at least 0"),
    "a multiplier of unknown sign": (lambda: combine(a >= 0, [(a, [])]), "at least 0"),
    "a negative multiplier in disguise": (lambda: combine(ZERO >= 1, [(a - a - 1, [])]), "at least 0"),
    "a vector as multiplier": (lambda: combine(ZERO >= 0, [(u, [])]), "does not take"),
    "strict from weak": (lambda: by_algebra(square(a) > 0, nonnegative(square(a))), "strictly positive"),
    "strict from a zero weight": (lambda: combine(ZERO > 0, [(ZERO, [])]), "strictly positive"),
    "strict from a weak factor": (lambda: combine(a * n > 0, [(ONE, [assume(a > 0), nonnegative(n)])]), "strictly"),
    "strict from an equation": (lambda: by_algebra(a > b, assume(equal(a, b))), "strictly positive"),
    "an equation from an inequality": (lambda: by_algebra(equal(n, 0), nonnegative(n)), "cannot follow"),
    "an equation from the empty product": (lambda: combine(equal(ONE, 0), [(ONE, [])]), "cannot follow"),
    "an equation as a factor": (lambda: combine(a > 0, [(ONE, [assume(equal(a, 0)), assume(a > 0)])]), "alone"),
    "a claim that is no relation": (lambda: combine(within(i, S), []), "only equations and inequalities"),
    "a fact that is no relation": (lambda: by_algebra(i >= 0, assume(within(i, S))), "only equations"),
    "a square that is none": (lambda: nonnegative(a * b), "no square"),
    "a difference as a natural number": (lambda: nonnegative(ZERO - 1), "no square"),
    "a negative literal as a natural number": (lambda: nonnegative(number(-1)), "no square"),
    # Division
    "dividing by a weak inequality": (lambda: combine(ZERO >= 1, [], [nonnegative(ZERO)]), "may be zero"),
    "dividing by an equation": (lambda: combine(equal(ZERO, 1), [], [by_algebra(equal(a, a))]), "may be zero"),
    "the reciprocal of what may be zero": (lambda: reciprocal(nonnegative(ZERO)), "may be zero"),
    "the reciprocal of what exceeds -1": (lambda: reciprocal(combine(ZERO > -1, [(ONE, [])])), "may be zero"),
    "cancelling a / a": (lambda: by_algebra(equal(a / a, 1)), "does not add up"),
    "cancelling 0 / 0": (lambda: by_algebra(equal(ZERO / (a - a), 1)), "does not add up"),
    # Vectors and maps
    "a norm as its square": (lambda: by_algebra(equal(norm(u), u @ u)), "does not add up"),
    "a vector that is zero for no reason": (lambda: by_algebra(equal(u, zero(V)), nonnegative(square(u))), "add up"),
    "regrouping inner products": (lambda: by_algebra(equal((u @ u) * (v @ v), square(u @ v))), "does not add up"),
    "a map as its adjoint": (lambda: by_algebra(equal(u @ (A * v), (A * u) @ v)), "does not add up"),
    "maps that commute": (lambda: by_algebra(equal(u @ (A * (B * u)), u @ (B * (A * u)))), "does not add up"),
    "two axes as one": (lambda: by_algebra(equal(pair(pair(u, 1), 0), pair(pair(u, 0), 1))), "does not add up"),
    "a long vector with no last entry": (
        lambda: by_algebra(equal(unknown("w", Space("d", 1)) @ pair(zero(V), 1), 0)),
        "does not add up",
    ),
    "vectors of two spaces": (lambda: u @ unknown("w", W), "does not take"),
    "ordering vectors": (lambda: u <= v, "does not take"),
    "merging a space with its extension": (
        lambda: specialise(by_algebra(equal(pair(u, 0) @ pair(zero(V), 1), 0)), {u: pair(v, 1)}),
        "cannot be replaced",
    ),
    "moving a space but not its vectors": (
        lambda: specialise(nonnegative(square(u)), {}, {"d": Space("d", 1)}),
        "needs a value",
    ),
    # Hypotheses and cases
    "discharging with something else": (lambda: discharge(assume(ABSURD), nonnegative(ZERO)), "not a hypothesis"),
    "cases with two conclusions": (lambda: cases(a > 0, assume(a > 0), assume(a <= 0)), "different conclusions"),
    "cases on an equation": (lambda: cases(equal(a, 0), assume(ABSURD), assume(ABSURD)), "on an inequality"),
    # Quantifiers
    "generalising a variable that a hypothesis holds": (
        lambda: generalise(within(i, S), assume(i <= 0)),
        "i is not arbitrary",
    ),
    "generalising a variable that another range holds": (
        lambda: generalise(within(i, S), instantiate(all_of(within(j, T), t[j] > 0), assume(within(i, T)))),
        "i is not arbitrary",
    ),
    "generalising a term": (lambda: generalise(within(i + 1, S), nonnegative(i)), "must be a natural-number variable"),
    "generalising over a set that holds the index": (
        lambda: generalise(within(i, below(i)), nonnegative(i)),
        "depends on it",
    ),
    "instantiating outside the set": (
        lambda: instantiate(all_of(within(i, S), t[i] > 0), assume(within(j, T))),
        "lie in the set",
    ),
    "instantiating into a binder": (
        lambda: instantiate(all_of(within(i, S), for_all(within(j, T), i <= j)), assume(within(j, S))),
        "capture",
    ),
    "specialising into a sum": (lambda: specialise(assume(total(within(i, S), a) > 0), {a: t[i]}), "capture"),
    "specialising a family into a sum": (
        lambda: specialise(assume(total(within(i, S), t[i]) > 0), {t[j]: i + j}),
        "capture",
    ),
    "capture inside a family's value": (
        lambda: specialise(assume(t[i] > 0), {t[j]: total(within(i, S), j)}),
        "capture",
    ),
    "a negative natural number": (lambda: specialise(nonnegative(n), {n: number(-1)}), "cannot be replaced"),
    "specialising a number": (lambda: specialise(nonnegative(ONE), {ONE: number(-1)}), "only an unknown"),
    "specialising one member of a family": (lambda: specialise(assume(t[0] > t[1]), {t[0]: a}), "variable"),
    # Induction
    "induction without its base": (
        lambda: induction(k > k, step_of, nonnegative(ZERO), by_algebra(k + 1 > k + 1, assume(k > k))),
        "base case",
    ),
    "induction without its step": (
        lambda: induction(k <= 0, step_of, by_algebra(ZERO <= 0), assume(k <= 0)),
        "next number",
    ),
    "induction on a hypothesis about k": (
        lambda: induction(k <= 0, step_of, by_algebra(ZERO <= 0), assume(k + 1 <= 0)),
        "k is not arbitrary",
    ),
    "induction up to k itself": (
        lambda: induction(k >= 0, within(k, below(k)), nonnegative(ZERO), nonnegative(k + 1)),
        "k is not arbitrary",
    ),
    "induction over any set": (
        lambda: induction(k >= 0, within(k, upto(n)), nonnegative(ZERO), nonnegative(k + 1)),
        "below a bound",
    ),
    # Sums
    "a strict bound on an empty sum": (lambda: bound_sum(all_of(within(i, below(ZERO)), t[i] < 0)), "may be empty"),
    "a bound that varies": (lambda: bound_sum(all_of(within(i, S), t[i] <= t[i])), "i is not arbitrary"),
    "distributing a vector that varies": (lambda: distribute(x[i], total(within(i, S), x[i])), "i is not arbitrary"),
    "counting by an image": (lambda: count(all_of(within(i, S), within(j, upto(n)))), "needs a subset"),
    "counting to a bound that varies": (lambda: count(all_of(within(i, S), within(i, upto(i)))), "not arbitrary"),
    "sums over two sets as one": (
        lambda: by_algebra(equal(total(within(i, S), t[i]), total(within(i, T), t[i]))),
        "does not add up",
    ),
    # Python
    "the constructor": (lambda: Theorem(frozenset(), ABSURD, "combine", ()), "only the rules"),
    "dataclasses.replace": (lambda: dataclasses.replace(nonnegative(ZERO), conclusion=ABSURD), "only the rules"),
    "a copy to edit": (lambda: copy.copy(nonnegative(ZERO)), "only the rules"),
    "a pickle to edit": (lambda: pickle.loads(pickle.dumps(nonnegative(ZERO))), "only the rules"),
    "a subclass of Theorem": (lambda: type("Forged", (Theorem,), {}), "only the rules"),
    "a subclass of Term": (lambda: type("Liar", (Term,), {"__eq__": lambda *_: True}), "could lie"),
    "a look-alike theorem": (
        lambda: by_algebra(ABSURD, SimpleNamespace(hypotheses=frozenset(), conclusion=ABSURD)),
        "only a theorem",
    ),
    "a look-alike proof of a hypothesis": (
        lambda: discharge(assume(ABSURD), SimpleNamespace(hypotheses=frozenset(), conclusion=ABSURD)),
        "only a theorem",
    ),
    "a look-alike term": (lambda: nonnegative(SimpleNamespace(op="square", sort="real")), "must be terms"),
    "a look-alike induction hypothesis": (
        lambda: induction(SimpleNamespace(**vars(ABSURD)), step_of, assume(ABSURD), assume(ABSURD)),
        "proves a claim",
    ),
    "a float": (lambda: number(0.1), "exact fraction"),
    "a float as a part": (lambda: a * 0.5, "must be terms"),
    "a fraction that lies": (lambda: number(type("Liar", (Fraction,), {})(1)), "exact fraction"),
    "a name that lies": (lambda: unknown(type("Liar", (str,), {})("a")), "a leaf is"),
    "parts that can change": (lambda: Term("+", [a, b]), "a tuple of parts"),
    "an unknown claim": (lambda: Term("symbol", leaf=Symbol("P", "claim")), "a leaf is"),
    "an unknown operation": (lambda: make("admit", ABSURD), "does not take"),
    "a chained comparison": (lambda: ZERO < a < 1, "not a truth value"),
    "assuming a number": (lambda: assume(a), "must state a claim"),
    "too many atoms": (
        lambda: by_algebra(sum((t[index] for index in range(MAX_ATOMS)), a) >= 0),
        f"at most {MAX_ATOMS}",
    ),
}


@pytest.mark.parametrize("name", CHEATS)
def test_the_cheat_is_refused(name):
    attempt, reason = CHEATS[name]
    with pytest.raises(Refusal, match=reason):
        attempt()


def test_theorems_and_terms_cannot_be_changed():
    with pytest.raises(dataclasses.FrozenInstanceError):
        nonnegative(ZERO).conclusion = ABSURD
    with pytest.raises(dataclasses.FrozenInstanceError):
        a.sort = "natural"


FALSE = assume(ABSURD)
KEEP_THE_ASSUMPTION = {
    "discharging it with itself": lambda: discharge(FALSE, FALSE),
    "cases that both assume it": lambda: cases(ABSURD, FALSE, FALSE),
    "cases the wrong way round": lambda: cases(ZERO <= 1, FALSE, FALSE),
    "as a divisor": lambda: combine(ONE >= 2, [(ONE, [])], [FALSE]),
    "with a weight of zero": lambda: combine(ZERO >= 0, [(ZERO, [FALSE])]),
    "in a certificate that can be read once": lambda: combine(ABSURD, iter([(ONE, iter([FALSE]))])),
    "as an induction's base": lambda: induction(ABSURD, step_of, FALSE, FALSE),
    "through specialising": lambda: specialise(assume(a > b), {a: ZERO, b: ONE}),
    "through generalising": lambda: generalise(within(i, S), FALSE),
}


@pytest.mark.parametrize("name", KEEP_THE_ASSUMPTION)
def test_a_false_assumption_cannot_be_lost(name):
    assert ABSURD in KEEP_THE_ASSUMPTION[name]().hypotheses


def test_cases_do_not_forget_equality():
    weak = [combine(square(a) > 0, [(ONE, [assume(side)] * 2)]) for side in (a > 0, a < 0)]
    assert cases(a > 0, *weak).hypotheses == {a < 0}


def test_a_claim_about_the_empty_set_yields_nothing():
    nowhere = within(i, below(ZERO))
    vacuous = generalise(nowhere, instantiate(all_of(nowhere, ABSURD), assume(nowhere)))
    assert nowhere in instantiate(vacuous, assume(nowhere)).hypotheses


def test_specialising_leaves_a_bound_index_alone():
    claim = total(within(i, S), t[i]) >= i
    assert specialise(assume(claim), {i: ONE}).conclusion == (total(within(i, S), t[i]) >= 1)


def test_unknowns_are_replaced_all_at_once():
    assert specialise(assume(a > b), {a: b, b: a}).conclusion == (b > a)
