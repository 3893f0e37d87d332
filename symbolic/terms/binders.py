"""The binders beside sums and products over a whole index: ranges, limits, integrals and optima."""

from __future__ import annotations

from typing import Literal

from symbolic.terms.interning import fields_by_position
from symbolic.terms.shapes import SCALAR, Shape, ShapeError, with_article
from symbolic.terms.tree import Binder, Index, Node, Symbol

Sense = Literal["min", "max"]


@fields_by_position
class Infinity(Node):
    """Stands only as the end of a range or the point of a limit. `sign` is 1 or -1."""

    sign: int


@fields_by_position
class _Between(Binder):
    variable: Symbol
    start: Node
    stop: Node
    body: Node

    unbound = ("start", "stop")

    @property
    def bound(self) -> tuple[Symbol | Index, ...]:
        return (self.variable,)

    def _shape(self) -> Shape:
        if not (self.start.is_scalar and self.stop.is_scalar):
            raise ShapeError("the ends of a range are scalars")
        return self.body.shape


class Series(_Between):
    """The sum as an "integer" variable runs from `start` to `stop`, both included. It exists if stop >= start - 1.

    A sum from 1 to a size is a `Sum`.
    """


class SeriesProduct(_Between):
    """The product over such a range. Square matrices stand from left to right as the variable grows."""


class Integral(_Between):
    """A definite integral over one real variable."""


@fields_by_position
class Limit(Binder):
    """The limit as the variable goes to `point`: from above if `side` is 1, from below if -1, and from both if 0."""

    variable: Symbol
    point: Node
    side: int
    body: Node

    unbound = ("point",)

    @property
    def bound(self) -> tuple[Symbol | Index, ...]:
        return (self.variable,)

    def _shape(self) -> Shape:
        return self.body.shape

    def as_series(self) -> Series | None:
        """The infinite series, if this is the limit of its partial sums."""
        sums = self.body
        if isinstance(sums, Series) and sums.stop is self.variable and self.point is Infinity(1):
            endless = Series(sums.variable, sums.start, self.point, sums.body)
            return endless if self.variable not in endless.free else None
        return None


@fields_by_position
class _Optimum(Binder):
    """An optimum of the scalar `arg`, over an index or over the values of a variable that meet the claims."""

    arg: Node
    variable: Symbol | Index
    sense: Sense
    constraints: tuple[Node, ...]

    @property
    def bound(self) -> tuple[Symbol | Index, ...]:
        return (self.variable,)

    def _shape(self) -> Shape:
        if not self.arg.is_scalar:
            verb = "minimised" if self.sense == "min" else "maximised"
            raise ShapeError(f"only a scalar can be {verb}, and this is {with_article(self.arg.shape)}")
        return SCALAR


class Extremum(_Optimum):
    """`min` or `max`: the best value."""


class Optimiser(_Optimum):
    """`argmin` or `argmax`: a point at which the value is best."""

    def _shape(self) -> Shape:
        super()._shape()
        return self.variable.shape
