"""Random sums are reindexed and split, rightly or off by one. What is proved must hold exactly, at every small size."""

import math
import operator
import os
import random
from fractions import Fraction
from itertools import product

import pytest

from symbolic.index import Prover
from symbolic.terms import build, tree
from symbolic.terms.binders import Series, SeriesProduct
from symbolic.terms.build import ONE, add, div, mul, number, power, sub, symbol
from symbolic.terms.calls import Call, FunctionSymbol, call
from symbolic.terms.walk import substitute

ROUNDS = int(os.environ.get("NOVIKOFF_ROUNDS", "250"))

N, K = tree.Size("n"), symbol("k", properties=["natural"])
R, X = symbol("r"), symbol("x", "n")
A, B = (FunctionSymbol(name, ((1, 1),), (1, 1), "lower", frozenset()) for name in "ab")
SIGNS = {">": operator.gt, "=": operator.eq, "<=": operator.le}


class Missing(ArithmeticError):
    """The formula does not exist here."""


def value(node, at):
    match node:
        case tree.Number():
            return node.value
        case tree.Symbol() | tree.Size() | tree.Index():
            return Fraction(at[node.name])
        case tree.Add():
            return sum(value(term, at) for term in node.terms)
        case tree.Mul():
            return math.prod(value(factor, at) for factor in node.factors)
        case tree.Div():
            return value(node.numerator, at) / value(node.denominator, at)
        case tree.Power():
            return value(node.base, at) ** int(value(node.exponent, at))
        case tree.Apply("abs"):
            return abs(value(node.arg, at))
        case tree.Indicator():
            return Fraction(SIGNS[node.relation](value(node.left, at), value(node.right, at)))
        case Call():
            return at["draw"](node.function.name, value(node.arguments[0], at))
        case tree.Entry():
            if not 1 <= (place := value(node.row, at)) <= at["n"]:
                raise Missing
            return at["draw"]("x", place)
        case tree.Sum():
            points = [at | {node.index.name: i + 1} for i in range(at["n"])]
            return Fraction(sum(value(node.body, p) for p in points if all(value(c, p) for c in node.conditions)))
    start, stop = int(value(node.start, at)), int(value(node.stop, at))
    if stop < start - 1:
        raise Missing
    terms = [value(node.body, at | {node.variable.name: t}) for t in range(start, stop + 1)]
    return Fraction((sum if isinstance(node, Series) else math.prod)(terms))


def term(rng, t, depth):
    def line():
        return add(mul(number(rng.choice([1, 1, 1, -1, 2])), t), rng.choice([*map(number, range(-2, 3)), N, K]))

    def part():
        return term(rng, t, depth - 1)

    leaves = [
        line,
        lambda: call(rng.choice([A, B]), line()),
        lambda: build.entry(X, add(t, number(rng.randint(-1, 1)))),
        lambda: power(rng.choice([R, R, number(-1), number(2), sub(ONE, R)]), line()),
        lambda: tree.Indicator(rng.choice(list(SIGNS)), line(), ONE),
    ]
    inner = symbol(f"s_{depth}", properties=["integer"])
    branches = [
        lambda: mul(part(), part()),
        lambda: add(part(), part()),
        lambda: div(part(), part()),
        lambda: div(ONE, part()),
        lambda: tree.Apply("abs", part()),
        lambda: Series(inner, ONE, line(), mul(term(rng, inner, 0), rng.choice([ONE, call(A, add(t, inner))]))),
    ]
    return rng.choice(branches if depth and rng.random() < 0.8 else leaves)()


def pair(rng):
    """A sum or product and a rewriting of it, and whether that was done without a slip."""
    t, slips = symbol("t", properties=["integer"]), []
    body, kind = term(rng, t, rng.randint(0, 2)), rng.choice([Series] * 4 + [SeriesProduct])
    join = add if kind is Series else mul
    start, stop = number(rng.randint(-1, 3)), add(rng.choice([N, N, K]), number(rng.randint(-2, 1)))

    def near(node):
        slips.append(rng.choice([0] * 6 + [1, -1]))
        return add(node, number(slips[-1]))

    def at(position):
        return substitute(body, {t: near(position)})

    shift, cut = rng.choice([ONE, number(-2), K]), rng.choice([K, number(2)])
    i = tree.Index("i", "n")
    within = tree.Indicator("<=", start, i), tree.Indicator("<=", i, stop)
    right = rng.choice(
        [
            lambda: kind(t, add(start, shift), near(add(stop, shift)), at(sub(t, shift))),
            lambda: kind(t, near(start), stop, at(sub(add(start, stop), t))),
            lambda: join(at(start), kind(t, near(add(start, ONE)), stop, body)),
            lambda: join(at(stop), kind(t, start, near(sub(stop, ONE)), body)),
            lambda: join(kind(t, start, near(cut), body), kind(t, add(cut, ONE), stop, body)),
            lambda: sub(Series(t, start, add(stop, ONE), body), at(add(stop, ONE))),
            lambda: tree.Sum(i, at(i), within),
        ]
    )()
    weight = rng.choice([ONE, ONE, ONE, R, tree.Indicator("=", R, number(rng.randint(0, 1)))])
    return mul(weight, kind(t, start, stop, body)), mul(weight, right), not any(slips)


def differ(left, right, seed):
    """A point at which both sides exist and differ. Sums with no terms are left to the other points."""
    for n, k, r in product(range(1, 6), range(4), (-2, 0, 1, Fraction(1, 2))):
        rng, drawn = random.Random(f"{seed} {n} {k} {r}"), {}
        at = {"n": n, "k": k, "r": r}
        at["draw"] = lambda *key, rng=rng, drawn=drawn: drawn.setdefault(key, Fraction(rng.randint(-4, 4)))
        try:
            if value(left, at) != value(right, at):
                return at
        except ArithmeticError:
            continue
    return None


@pytest.mark.slow
def test_what_is_proved_holds_and_most_right_steps_are_proved():
    right_steps = proved = 0
    for seed in range(ROUNDS):
        try:
            left, right, careful = pair(random.Random(seed))
        except tree.ShapeError:
            continue
        if Prover(40_000).equal(left, right):
            assert differ(left, right, seed) is None, seed
            proved += careful
        right_steps += careful
    assert proved > right_steps / 2
