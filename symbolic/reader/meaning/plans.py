"""Terms: plans for nodes. Their sizes may still be unknown, so nodes are built once the whole text is read."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from symbolic.printing.implied import is_entrywise
from symbolic.reader.lexing.source import (
    MAX_DEGREE,
    MAX_DIGITS,
    MAX_HEIGHT,
    MAX_NODES,
    MAX_POWER,
    IllShaped,
    Place,
)
from symbolic.reader.meaning.sizes import Extent, Form, dim_of, shape_of
from symbolic.terms import tree, walk
from symbolic.terms.shapes import SCALAR, ShapeError, describe
from symbolic.terms.tree import Node


class Want(NamedTuple):
    """The kind of value that a place suggests to a name that is not declared."""

    kind: str = ""
    firm: bool = False

    @property
    def softly(self) -> Want:
        return Want(self.kind) if self.firm else self


ANYTHING = Want()
A_SCALAR, A_COLUMN, A_MATRIX = Want("scalar", True), Want("column", True), Want("matrix", True)


class Sized(NamedTuple):
    """An argument of a term's constructor that is a size."""

    extent: Extent


class Term:
    """`make(*parts)`, to be called once the terms among the parts are built and the sizes known."""

    __slots__ = ("entrywise", "height", "make", "node", "parts", "place", "shape", "turned")

    def __init__(self, shape: Form, place: Place, make: Callable[..., Node], *parts: Any) -> None:
        self.shape, self.place, self.make, self.parts = shape, place, make, parts
        self.node: Node | None = None
        self.entrywise = False  # whether it comes from an entry-by-entry operation, so that a number may be added
        self.turned: Term | None = None  # a flat list as a row, if this is it as a column
        height = 0
        for part in parts:
            if isinstance(part, Term) and part.height > height:
                height = part.height
        self.height: int = height + 1
        if height >= 40:
            _check_height(height, place)

    @property
    def is_scalar(self) -> bool:
        return self.shape == SCALAR

    @property
    def kind(self) -> str:
        rows, columns = self.shape
        return ("scalar" if rows == 1 else "column") if columns == 1 else "row" if rows == 1 else "matrix"

    def at(self, place: Place) -> Term:
        """The same value, written at another place."""
        moved = Term(self.shape, place, _itself, self)
        moved.entrywise, moved.turned, moved.node = self.entrywise, self.turned, self.node
        return moved

    def holds(self, other: Term, depth: int = 4) -> bool:
        """Whether the other term is this one, or stands near its top."""
        parts = self.parts if depth else ()
        return self is other or any(isinstance(part, Term) and part.holds(other, depth - 1) for part in parts[:4])

    def marked(self, entrywise: bool = True) -> Term:
        self.entrywise = entrywise
        return self


def _itself(node: Node) -> Node:
    return node


def _check_height(height: int, place: Place) -> None:
    if height >= MAX_HEIGHT:
        raise place.error(f"this has more than {MAX_HEIGHT} operations inside one another")


def fixed(node: Node, place: Place) -> Term:
    """The term for a node that exists already."""
    term = Term(node.shape, place, _itself)
    term.node = node
    return term.marked(1 not in node.shape and is_entrywise(node))


class Misfit(Exception):
    """Shapes do not fit. Each `{}` of the cause stands for a term with its shape, or for a size."""

    def __init__(self, place: Place, cause: str, *shown: Term | Sized, hint: str = "") -> None:
        self.place, self.cause, self.shown, self.hint = place, cause, shown, hint
        self.suspects: list[str] | None = None  # the choices that may be to blame

    def error(self) -> IllShaped:
        """The error, once every size has its letter."""
        first, *rest = self.cause.split("{}")
        shown = [
            f"`{part.place.text}` ({describe(shape_of(part.shape))})"
            if isinstance(part, Term)
            else str(dim_of(part.extent))
            for part in self.shown
        ]
        return self.place.clash(first + "".join(a + b for a, b in zip(shown, rest, strict=False)), self.hint)


class _Measure(NamedTuple):
    height: int
    degree: float  # bounds the logarithm of the value, in units of the logarithm of a name
    value: float | None  # roughly, if the node is a constant


class Builder:
    """Builds the nodes of terms, and refuses those that are too large to work with."""

    def __init__(self) -> None:
        self.measures: dict[Node, _Measure] = {}
        self.written_out = 0

    def build(self, term: Term) -> Node:
        if term.node is None:
            parts = [
                self.build(part) if isinstance(part, Term) else dim_of(part.extent) if isinstance(part, Sized) else part
                for part in term.parts
            ]
            try:
                term.node = term.make(*parts)
            except ShapeError as error:
                raise term.place.clash(str(error)) from None
            self.measure(term.node, term.place)
            if isinstance(term.node, tree.Named) and term.node not in parts and term.node.body not in parts:
                self.written_out += sum(1 for _ in walk.nodes(term.node))
                if self.written_out > MAX_NODES:
                    raise term.place.error(f"with its functions written out, this has more than {MAX_NODES:,} parts")
        return term.node

    def measure(self, node: Node, place: Place) -> _Measure:
        found = self.measures.get(node)
        if found is None:
            found = self.measures[node] = self._measure(node, place)

        return found

    def _measure(self, node: Node, place: Place) -> _Measure:
        if isinstance(node, tree.Number):
            bits = max(node.value.numerator.bit_length(), node.value.denominator.bit_length())
            if bits > 7 * MAX_DIGITS:
                raise place.error(f"these numbers multiply to one of more than {2 * MAX_DIGITS} digits")
            return _Measure(0, 1 + bits / 64, float(node.value) if abs(node.value) < 1e300 else math.inf)
        if not node.children:
            return _Measure(0, 1, None)
        parts = [self.measure(child, place) for child in node.children]
        heights, degrees, values = zip(*parts, strict=True)
        height, degree = max(heights) + 1, max(degrees)
        if height >= 40:
            _check_height(height, place)
        exponent = (
            node.exponent if isinstance(node, tree.MatrixPower) else values[1] if isinstance(node, tree.Power) else None
        )
        if exponent is not None:
            if not abs(exponent) <= MAX_POWER:
                raise place.error(f"this power is too large: the limit of an exponent is {MAX_POWER:,}")
            degree = degrees[0] * max(1, abs(exponent))
        elif isinstance(node, tree.Mul | tree.Hadamard | tree.Div):
            degree = sum(degrees)
        elif isinstance(node, tree.Apply):
            degree = 1
        if degree > MAX_DEGREE:
            raise place.error(f"multiplied out, these powers pass the limit of degree {MAX_DEGREE:,}")
        return _Measure(height, degree, None if None in values else _value(node, values))


def _value(node: Node, values: tuple[float, ...]) -> float | None:
    try:
        match node:
            case tree.Add():
                return sum(values)
            case tree.Mul():
                return math.prod(values)
            case tree.Div():
                return values[0] / values[1]
            case tree.Power():
                return math.pow(*values)
            case tree.Named():
                return values[0]
            case tree.Apply("exp"):
                return math.exp(values[0])
    except OverflowError:
        return math.inf
    except (ZeroDivisionError, ValueError):
        pass
    return None
