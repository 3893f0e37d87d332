"""Functions and sequences that have only a name."""

from __future__ import annotations

from typing import Literal

from symbolic.terms.interning import fields_by_position
from symbolic.terms.shapes import SCALAR, Shape, ShapeError, derivative_shape, with_article
from symbolic.terms.tree import Node, Property, implies

# How the arguments are written. All but "function" are sequences: `x_t`, `x^{(t)}` and `x(t)`.
Style = Literal["function", "lower", "upper", "bracket"]


@fields_by_position
class FunctionSymbol(Node):
    """A name for any function with these shapes, whose values have these properties. It is no value itself.

    It exists everywhere, and so do the derivatives of it that are written. A sequence has a value at each integer.
    """

    name: str
    takes: tuple[Shape, ...]
    gives: Shape
    style: Style
    properties: frozenset[Property]

    def _free(self) -> frozenset[Node]:
        return frozenset([self])

    def has(self, wanted: Property) -> bool:
        return implies(self.properties, wanted)

    @property
    def is_sequence(self) -> bool:
        return self.style != "function"

    @property
    def is_entrywise(self) -> bool:
        """Whether it takes numbers to a number, and so applies to each entry of vectors and matrices."""
        return not self.is_sequence and self.gives == SCALAR and self.takes == (SCALAR,)


@fields_by_position
class Call(Node):
    """A function at its arguments, differentiated `orders[k]` times by argument k, in the layout of `Derivative`."""

    function: FunctionSymbol
    arguments: tuple[Node, ...]
    orders: tuple[int, ...]

    def _shape(self) -> Shape:
        function = self.function
        if len(self.arguments) != len(function.takes):
            count = len(function.takes)
            raise ShapeError(f"{function.name} takes {count} argument{'s' * (count > 1)}, not {len(self.arguments)}")
        if function.is_entrywise:
            return self.arguments[0].shape
        shape = function.gives
        for argument, wanted, order in zip(self.arguments, function.takes, self.orders, strict=True):
            if argument.shape != wanted:
                raise ShapeError(f"{function.name} takes {with_article(wanted)}, not {with_article(argument.shape)}")
            shape = derivative_shape(shape, wanted, order)
        return shape


def call(function: FunctionSymbol, *arguments: Node) -> Call:
    return Call(function, arguments, (0,) * len(arguments))
