"""Random limits, integrals and infinite series against guesses. What is proved must hold at awkward parameters too."""

import os
import random
from contextlib import suppress
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from symbolic.index import Prover
from symbolic.terms import tree
from symbolic.terms.binders import Infinity, Integral, Limit, Series
from symbolic.terms.build import HALF, MINUS_ONE, ONE, TWO, ZERO, add, div, mul, neg, power, sub, symbol
from symbolic.terms.walk import substitute
from symbolic.values.arithmetic import Unsure, to_float
from symbolic.values.exact import Exact
from symbolic.values.program import Program
from tests.symbolic.index.test_ranges_sound import Missing

ROUNDS = int(os.environ.get("NOVIKOFF_ROUNDS", "160"))

S, A, B, T = symbol("s"), symbol("a"), symbol("b"), symbol("t", properties=["integer"])
AWKWARD = -1, 0, Fraction(1, 2), 1, 2


def formula(rng, depth, leaves):
    def part():
        return formula(rng, depth - 1, leaves)

    if not depth or rng.random() < 0.15:
        return rng.choice(leaves)
    return rng.choice(
        [
            *[lambda: add(part(), part()), lambda: mul(part(), part()), lambda: div(part(), part())] * 2,
            lambda: neg(part()),
            lambda: power(part(), rng.choice([TWO, HALF, MINUS_ONE, A, S])),
            lambda: tree.Apply(rng.choice(["abs", "sign", "relu", "exp", "log", "sigmoid", "tanh", "arctan"]), part()),
            lambda: tree.Indicator(rng.choice([">", "=", "<="]), part(), part()),
        ]
    )()


def value(node, **at):
    exact = Exact(900)
    values = {name: np.array([[[number]]], dtype=object) for name, number in at.items()}
    try:
        found = to_float(Program(node).run({}, values, exact)[0].item())
    except Unsure:
        raise Missing from None
    if not abs(found) < 1e6:
        raise Missing
    return found


def limit_case(rng):
    """A limit, guesses at it, and a way to estimate it."""
    body, point = formula(rng, 3, [S, S, S, A, B, ONE]), rng.choice([ZERO, ZERO, ONE, A, Infinity(1), Infinity(-1)])
    side = 0 if isinstance(point, Infinity) else rng.choice([0, 1, -1])

    def estimate(**at):
        gaps = [Fraction(1, 10**k) for k in (8, 60)]
        if isinstance(point, Infinity):
            places = [point.sign / gap for gap in gaps]
        else:
            places = [Fraction(value(point, **at)) + way * gap for way in ([side] if side else [1, -1]) for gap in gaps]
        near = [value(body, s=place, **at) for place in places]
        if max(near) - min(near) > 1e-3:
            raise Missing
        return near[-1]

    guesses = [ZERO, ONE, A, B, *(substitute(body, {S: at}) for at in (ZERO, ONE, A))]
    return Limit(S, point, side, body), guesses, estimate


def series_case(rng):
    rate = substitute(formula(rng, 1, [A, A, B, HALF]), {S: B})
    weight = rng.choice([ONE, B, T, sub(ONE, rate)])
    body = mul(weight, power(rate, rng.choice([T, sub(T, ONE), mul(TWO, T), neg(T)])))
    start = rng.choice([ZERO, ONE])

    def estimate(**at):
        terms = [value(body, t=t, **at) for t in range(int(start.value), 50)]
        if abs(terms[-1]) > 1e-6:
            raise Missing
        return sum(terms)

    tops, rest = [ONE, B, rate, mul(B, rate)], sub(ONE, rate)
    return (
        Series(T, start, Infinity(1), body),
        [ZERO, ONE, rate, *(div(top, bottom) for top in tops for bottom in (rest, power(rest, 2), neg(rest)))],
        estimate,
    )


def integral_case(rng):
    body, start, stop = formula(rng, 2, [S, S, A, ONE]), rng.choice([ZERO, MINUS_ONE, A]), rng.choice([ONE, B])
    width, middle = sub(stop, start), mul(HALF, add(start, stop))

    def estimate(**at):
        low, high = (Fraction(value(end, **at)) for end in (start, stop))
        inside = [low + (high - low) * Fraction(2 * k + 1, 62) for k in range(31)]
        return sum(value(body, s=place, **at) for place in inside) * (high - low) / 31

    ends = [substitute(body, {S: place}) for place in (start, middle, middle, middle, middle, stop)]
    return Integral(S, start, stop, body), [ZERO, width, div(mul(width, add(*ends)), mul(TWO, add(ONE, TWO)))], estimate


@pytest.mark.slow
@pytest.mark.parametrize("case", [limit_case, series_case, integral_case])
def test_what_is_proved_holds(case):
    compared = 0
    for seed in range(ROUNDS if case is limit_case else ROUNDS // 8):
        rng = random.Random(seed)
        node, guesses, estimate = case(rng)
        weight = rng.choice([ONE, ONE, tree.Indicator("=", A, rng.choice([ZERO, ONE]))])
        prover = Prover(20_000)
        guess = next((guess for guess in guesses if prover.equal(mul(weight, node), mul(weight, guess))), None)
        for a, b in product(AWKWARD, AWKWARD if B in node.free else [1]) if guess else ():
            with suppress(Missing):
                if value(weight, a=a):
                    assert estimate(a=a, b=b) == pytest.approx(value(guess, a=a, b=b), 0.02, 0.02), (seed, a, b)
                    compared += 1
    assert compared > ROUNDS // 8
