"""Concrete functions that stand in for one that has only a name. Their parameters are symbols, for a search."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from symbolic.terms import build, tree
from symbolic.terms.build import ONE, TWO, ZERO, add, hadamard, mul, number, power, sub, transpose
from symbolic.terms.calls import Call, FunctionSymbol
from symbolic.terms.functions import exp, sigmoid
from symbolic.terms.shapes import SCALAR, Shape, is_column
from symbolic.terms.tree import Apply, Node, Symbol
from symbolic.values.arithmetic import NoValue

Bounds = tuple[Fraction | float, Fraction | float]  # only an infinite end is a float

_ALL: Bounds = -math.inf, math.inf
_LINEAR_PROPERTIES: tuple[tree.Property, ...] = "symmetric", "diagonal"
_0, _1 = Fraction(0), Fraction(1)


class Profile(NamedTuple):
    """A function of one number: its derivative of each order, and bounds on its values, slopes and curvatures."""

    name: str
    derivative: Callable[[Node, int], Node]
    values: Bounds
    slopes: Bounds
    curvatures: Bounds


def _power(degree: int) -> Callable[[Node, int], Node]:
    def derivative(s: Node, order: int) -> Node:
        left = degree - order
        return mul(number(math.perm(degree, order)), power(s, left) if left > 1 else s if left == 1 else ONE)

    return derivative


def _sine(s: Node, order: int) -> Node:
    return mul(number((-1) ** (order // 2)), Apply("cos" if order % 2 else "sin", s))


def _softplus(s: Node, order: int) -> Node:
    if not order:
        return Apply("softplus", s)
    weights = {1: 1}  # of the powers of the sigmoid, whose slope is its first power less its second
    for _ in range(order - 1):
        weights = {k: k * weights.get(k, 0) - (k - 1) * weights.get(k - 1, 0) for k in range(1, len(weights) + 2)}
    return add(*(mul(number(weight), power(sigmoid(s), k)) for k, weight in weights.items()))


SQUARE = Profile("square", _power(2), (_0, math.inf), _ALL, (2 * _1, 2 * _1))
CUBE = Profile("cube", _power(3), _ALL, (_0, math.inf), _ALL)
EXPONENTIAL = Profile("exp", lambda s, order: exp(s), (_0, math.inf), (_0, math.inf), (_0, math.inf))
SOFTPLUS = Profile("softplus", _softplus, (_0, math.inf), (_0, _1), (_0, _1 / 4))
SINE = Profile("sin", _sine, (-_1, _1), (-_1, _1), (-_1, _1))
ABSOLUTE = Profile("abs", lambda s, order: Apply("abs", s), (_0, math.inf), (-_1, _1), (_0, math.inf))  # no slope at 0


def _inner(weights: Node, argument: Node) -> Node:
    return build.dot(weights, argument) if is_column(weights.shape) else tree.Total(hadamard(weights, argument))


def _outer(first: Node, second: Node) -> Node:
    """In the layout of a Jacobian."""
    if SCALAR in (first.shape, second.shape):
        return mul(first, second)
    return mul(
        first if is_column(first.shape) else transpose(first), transpose(second) if is_column(second.shape) else second
    )


class Concrete:
    """`x -> a h(v . x) + b (w . x) + q |x|^2 + c`, for a profile h. A scalar value has b = 1, others q = 0."""

    def __init__(self, function: FunctionSymbol, profile: Profile) -> None:
        self.function, self.profile = function, profile
        kept = frozenset(filter(function.has, _LINEAR_PROPERTIES))
        self.a, self.c = (self._parameter(letter, function.gives, kept) for letter in "ac")
        self.b = ONE if function.gives == SCALAR else self._parameter("b", function.gives, kept)
        self.q = self._parameter("q", SCALAR) if function.gives == SCALAR else ZERO
        self.v = [self._parameter(f"v{k}", shape) for k, shape in enumerate(function.takes)]
        self.w = [self._parameter(f"w{k}", shape) for k, shape in enumerate(function.takes)]
        if function.takes == (SCALAR,) and profile in (SQUARE, CUBE, ABSOLUTE):
            self.v = [ONE]
            self.a = ZERO if profile is SQUARE and function.gives == SCALAR else self.a

    def _parameter(self, letter: str, shape: Shape, properties: frozenset[tree.Property] = frozenset()) -> Node:
        return Symbol(f"{self.function.name}:{letter}", shape, properties)

    @property
    def parameters(self) -> list[Symbol]:
        return [part for part in (self.a, self.b, self.c, self.q, *self.v, *self.w) if isinstance(part, Symbol)]

    def at(self, call: Call) -> Node:
        """The value of a call."""
        value = self._formula(call.arguments, call.orders)
        value = value if value.shape == call.shape else add(value, build.zeros(call.shape))
        finished = self.finished(value)
        if finished is not value and any(call.orders):
            raise NoValue(f"no function was found that has the values of {self.function.name}, and derivatives")
        return finished

    def finished(self, value: Node) -> Node:
        """A value that must be a label or a distribution is made into one."""
        has = self.function.has
        if self.function.is_sequence or not (has("signs") or has("binary") or has("probability")):
            return value
        if has("probability"):
            return tree.Softmax(value)
        above = tree.Indicator(">", value, ZERO)
        return sub(mul(TWO, above), ONE) if has("signs") else above

    def _formula(self, arguments: tuple[Node, ...], orders: tuple[int, ...]) -> Node:
        each = self.function.is_entrywise

        def inner(weights: list[Node] | tuple[Node, ...]) -> Node:
            pairs = zip(weights, arguments, strict=True)
            return add(*(hadamard(u, x) if each or x.is_scalar else _inner(u, x) for u, x in pairs))

        by = [k for k, order in enumerate(orders) for _ in range(order)]
        bend = self.a
        for k in by:
            bend = _outer(bend, self.v[k])
        terms = [mul(self.profile.derivative(inner(self.v), len(by)), bend)] if self.a is not ZERO else []
        if not by:
            square = power(arguments[0], 2) if each or self.function.takes == (SCALAR,) else inner(arguments)
            terms += [mul(self.q, square)] * (self.q is not ZERO) + [mul(inner(self.w), self.b), self.c]
        elif len(by) == 1:
            terms += [mul(TWO, self.q, arguments[by[0]])] if self.q is not ZERO else []
            terms.append(_outer(self.b, self.w[by[0]]))
        elif len(by) == 2 and by[0] == by[1] and self.q is not ZERO:
            terms.append(mul(TWO, self.q, build.identity(bend.shape[0])))
        return add(*terms)
