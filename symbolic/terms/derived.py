"""Notation that abbreviates other notation. A new kind is a class here, a row in the reader and one in the printer."""

from __future__ import annotations

from fractions import Fraction

from symbolic.terms import build
from symbolic.terms.binders import Extremum, SeriesProduct
from symbolic.terms.claims import Relation
from symbolic.terms.interning import fields_by_position
from symbolic.terms.shapes import SCALAR, Dim, ShapeError, is_matrix, with_article
from symbolic.terms.tree import Apply, Binder, Derived, Entry, Identity, Index, Node, Norm, Sum, Symbol, Total
from symbolic.terms.walk import fresh_index, fresh_like


def _unused(variable: Symbol, *beside: Node) -> Symbol:
    fresh = fresh_like(variable, *beside)
    assert isinstance(fresh, Symbol)
    return fresh


@fields_by_position
class Stack(Binder, Derived):
    """`[x_1, ..., x_n]`: the body at each value of the index, side by side or one below the other."""

    index: Index
    body: Node
    across: bool

    @property
    def bound(self) -> tuple[Symbol | Index, ...]:
        return (self.index,)

    def definition(self) -> Node:
        if self.body.shape[self.across] != 1:
            raise ShapeError(f"dots cannot repeat {with_article(self.body.shape)} in this direction")
        unit = Entry(Identity(self.index.size), None, self.index)
        placed = build.mul(self.body, build.transpose(unit)) if self.across else build.mul(unit, self.body)
        return Sum(self.index, placed, ())


@fields_by_position
class Factorial(Derived):
    """`n!`, for a whole number from 0 on."""

    arg: Node

    def definition(self) -> Node:
        k = _unused(build.symbol("k", properties=["integer"]), self.arg)
        return SeriesProduct(k, build.ONE, self.arg, k)


@fields_by_position
class Binomial(Derived):
    """`binom(n, k)`, for whole numbers with 0 <= k <= n."""

    top: Node
    bottom: Node

    def definition(self) -> Node:
        rest = build.sub(self.top, self.bottom)
        return build.div(Factorial(self.top), build.mul(Factorial(self.bottom), Factorial(rest)))


@fields_by_position
class RepeatedProduct(Derived):
    """`A^k`, for a square matrix and a whole number from 0 on that has a name."""

    arg: Node
    exponent: Node

    def definition(self) -> Node:
        k = _unused(build.symbol("k", properties=["integer"]), self.arg, self.exponent)
        return SeriesProduct(k, build.ONE, self.exponent, self.arg)


@fields_by_position
class Root(Derived):
    """The real root of an odd degree, which has the sign of its argument."""

    arg: Node
    degree: int

    def definition(self) -> Node:
        return build.hadamard(Apply("sign", self.arg), build.power(Apply("abs", self.arg), Fraction(1, self.degree)))


@fields_by_position
class MaxNorm(Derived):
    """The infinity norm: the largest absolute entry of a vector, or the largest absolute row sum of a matrix."""

    arg: Node

    def definition(self) -> Node:
        arg = self.arg
        if arg.is_scalar:
            return Apply("abs", arg)
        i = fresh_index(arg.shape[arg.shape[0] == 1], arg)
        part = Total(Apply("abs", Entry(arg, i, None))) if is_matrix(arg.shape) else Apply("abs", build.entry(arg, i))
        return Extremum(part, i, "max", ())


@fields_by_position
class SpectralNorm(Derived):
    """The most by which a matrix stretches a vector."""

    arg: Node

    def definition(self) -> Node:
        v = _unused(build.symbol("v", self.arg.shape[1]), self.arg)
        unit = Relation("=", Norm(v, Fraction(2)), build.ONE)
        return Extremum(Norm(build.mul(self.arg, v), Fraction(2)), v, "max", (unit,))


@fields_by_position
class PowerNorm(Derived):
    """The p-norm of a vector, for a p that has a name."""

    arg: Node
    order: Node

    def definition(self) -> Node:
        if self.order.shape != SCALAR:
            raise ShapeError(f"the order of a norm is a number, and not {with_article(self.order.shape)}")
        return build.power(Total(build.power(Apply("abs", self.arg), self.order)), build.div(build.ONE, self.order))


@fields_by_position
class RowSoftmax(Derived):
    """The softmax of each row of a matrix."""

    arg: Node

    def definition(self) -> Node:
        width: Dim = self.arg.shape[1]
        weights = Apply("exp", self.arg)
        return build.div(weights, build.mul(weights, build.ones((width, width))))
