"""Whatever the index form proves equal is equal in value, ties, zeros and sizes of 1 included."""

import random
from collections import defaultdict
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.calculus import work_out
from symbolic.calculus.finite_differences import against_differences
from symbolic.index import Prover
from symbolic.simplify.tidy import Tidy
from symbolic.terms import tree
from symbolic.terms.build import ONE, TWO, ZERO, add, div, mul, neg, power, sub, symbol, transpose
from symbolic.terms.shapes import SCALAR, ShapeError, length
from symbolic.terms.tree import Apply, Derivative, Entry, Extreme, Index, Indicator, Sum
from symbolic.terms.walk import nodes, rewrite, symbols
from symbolic.values import evaluate
from symbolic.values.arithmetic import Floats
from symbolic.values.points import conform
from tests.symbolic.strategies import VARIABLES, trees

SIZES = [{"n": 4, "d": 3, "k": 2}, {"n": 1, "d": 1, "k": 1}, {"n": 2, "d": 3, "k": 3}, {"n": 3, "d": 2, "k": 1}]


def finite(value):
    return np.where(np.isfinite(value), value, np.nan)


class Strict(Floats):
    """1/0 and log(0) do not exist, so neither does arctan(1/0)."""

    def __init__(self):
        super().__init__(wary=True)
        self.functions["log"] = lambda u: finite(np.log(u))

    def divide(self, top, bottom):
        return finite(top / bottom)

    def power(self, base, exponent):
        return finite(super().power(base, exponent)) + 0 * base * exponent


def value(node, values):
    with np.errstate(all="ignore"):
        return evaluate(node, values, Strict())


def points(*roots):
    """Small whole numbers, where ties and zeros are common, and numbers in general position."""
    rng = np.random.default_rng(0)
    for sizes, whole in product(SIZES, (True, False)):
        values = dict(sizes)
        for name in symbols(*roots):
            shape = [length(dim, sizes) for dim in name.shape]
            free = rng.integers(-2, 3, shape).astype(float) if whole else rng.normal(size=shape)
            values[name.name] = conform(name, free[None])[0]
        yield values


def assert_agree(left, right):
    for values in points(left, right):
        a, b = np.broadcast_arrays(value(left, values), value(right, values))
        if max(np.abs(a).max(), np.abs(b).max()) < 1e6 and np.isfinite(a + b).all():
            assert np.allclose(a, b, rtol=1e-6, atol=1e-6), values


def slips(node):
    """Nodes that differ a little from this one."""
    yield from (neg(node), transpose(node), add(node, node), Apply("abs", node), *node.children)
    match node:
        case tree.Mul() | tree.Add() | tree.Hadamard():
            yield type(node)(node.children[::-1])
        case Indicator():
            yield from (Indicator(relation, node.left, node.right) for relation in ("<", "<=", ">", ">="))
        case tree.Over():
            yield type(node)(node.index, node.body, node.conditions[1:])


def mutated(root, choice):
    target = choice(list(nodes(root)))
    try:
        slip = choice([node for node in slips(target) if node.shape == target.shape])
        return rewrite(root, lambda node: slip if node is target else node)
    except ShapeError:
        return root


@pytest.mark.slow
@settings(max_examples=60)
@given(trees(), st.randoms(use_true_random=False))
def test_a_proved_rewriting_or_slip_has_the_same_value(node, rng):
    prover, tidied = Prover(30_000), Tidy()(node)
    for other in [tidied, *(mutated(tidied, rng.choice) for _ in range(4))]:
        if other is not node and prover.equal(node, other):
            assert_agree(node, other)


@pytest.mark.slow
@settings(max_examples=40)
@given(trees(SCALAR, everywhere=True), st.randoms(use_true_random=False))
def test_a_proved_derivative_matches_differences(node, rng):
    variable = rng.choice([name for name in VARIABLES if name in node.free] or VARIABLES)
    gradient = Derivative(node, variable, 1, None)
    prover, result = Prover(30_000), work_out(gradient)
    for answer in (result, mutated(result, rng.choice)):
        if prover.equal(gradient, answer):
            assert against_differences(gradient, answer).status != "wrong"


A, B, S = symbol("a"), symbol("b"), symbol("s", properties=["signs"])
POINT, TWICE = Index("i", "n"), Index("j", 2)
HALF = Fraction(1, 2)
UNARY = [
    neg,
    *(lambda u, name=name: Apply(name, u) for name in ("exp", "log", "sqrt", "abs", "relu", "sign", "sigmoid")),
    *(lambda u, p=p: power(u, p) for p in (2, 2, 3, -1, -2, HALF, -HALF, 3 * HALF)),
    *(lambda u, relation=relation: Indicator(relation, u, ZERO) for relation in (">", ">=", "=", "!=")),
]
BINARY = [
    *(add, sub, mul, mul, div, power),
    lambda u, v: Extreme("max", u, v),
    lambda u, v: Extreme("min", u, v),
    lambda u, v: div(Sum(TWICE, u, (Indicator("!=", v, ZERO),)), TWO),
    lambda u, v: div(Sum(TWICE, u, (Indicator(">", v, ZERO),)), TWO),
]


def grow(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice([A, A, A, B, B, S, ONE, TWO])
    if rng.random() < 0.5:
        return rng.choice(UNARY)(grow(rng, depth - 1))
    return rng.choice(BINARY)(grow(rng, depth - 1), grow(rng, depth - 1))


def table(node, grid):
    """The values at many points at once, with the three symbols as the entries of vectors."""
    columns = {name: Entry(symbol(f"{name.name}s", "n"), POINT, None) for name in (A, B, S)}
    spread = add(rewrite(node, lambda part: columns.get(part, part)), mul(ZERO, POINT))
    return value(spread, {"n": len(grid), **dict(zip(("as", "bs", "ss"), np.transpose(grid), strict=True))})


def look_alikes(seed, count):
    """Pairs of small formulas that agree where all is positive, which is how false identities arise."""
    rng, groups = random.Random(seed), defaultdict(list)
    for node in dict.fromkeys(grow(rng, 3) for _ in range(count)):
        values = table(node, [(0.7, 1.9, 1), (2.3, 0.4, 1)])
        if np.isfinite(values).all():
            groups[tuple(values.round(9))].append(node)
    for group in groups.values():
        pairs = list(combinations(group[:60], 2))
        yield from rng.sample(pairs, min(len(pairs), 3 * len(group)))


GRID = list(product((-2, -1, -0.5, 0, 0.5, 1, 2), (-2, -1, 0, 0.5, 1, 3), (1, -1)))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_look_alikes_are_proved_only_if_they_agree_at_every_sign_and_zero(seed):
    proved = refused = 0
    for left, right in look_alikes(seed, 700):
        a, b = table(left, GRID), table(right, GRID)
        exists = np.isfinite(a) & np.isfinite(b)
        agree = np.allclose(a[exists], b[exists])
        if Prover().equal(left, right):
            assert agree, (left, right)
            proved += 1
        refused += not agree
    assert proved > 100 and refused > 100
