"""Sizes that are still to be found: unification, and the letters that the rest get at the end."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, count
from typing import TypeAlias

from symbolic.terms.shapes import Dim, Shape, summands, total


class Unknown:
    """A size that is not 1. The lower its `rank`, the stronger its claim to the letter that it would like."""

    __slots__ = ("letter", "rank", "value")

    def __init__(self, letter: str, rank: int) -> None:
        self.letter, self.rank = letter, rank
        self.value: Extent | None = None


# A tuple is the sum of its parts, as in stacked vectors.
Extent: TypeAlias = "Dim | Unknown | tuple[Extent, ...]"
Form: TypeAlias = "tuple[Extent, Extent]"

SAMPLES, FEATURES, USUAL, ANY, CONSTANT = range(5)


def found(extent: Extent) -> Extent:
    """What is known of a size so far."""
    while isinstance(extent, Unknown) and extent.value is not None:
        extent = extent.value
    return extent


def _parts(extent: Extent) -> list[Dim | Unknown]:
    extent = found(extent)
    if isinstance(extent, tuple):
        return [part for inner in extent for part in _parts(inner)]
    return [extent] if isinstance(extent, Unknown) else [*summands(extent)]


def is_open(extent: Extent) -> bool:
    return isinstance(found(extent), Unknown)


def stacked(extents: list[Extent]) -> Extent:
    """The size of parts laid end to end."""
    parts = [part for extent in extents for part in _parts(extent)]
    known = [part for part in parts if not isinstance(part, Unknown)]
    return total(known) if len(known) == len(parts) else tuple(parts) if len(parts) > 1 else parts[0]


def dim_of(extent: Extent) -> Dim:
    """The size, once every unknown has its letter."""
    extent = found(extent)
    assert not isinstance(extent, Unknown)
    return total(map(dim_of, extent)) if isinstance(extent, tuple) else extent


def shape_of(form: Form) -> Shape:
    return dim_of(form[0]), dim_of(form[1])


class Sizes:
    """The unknown sizes of one reading. Declared letters are independent, so two of them never unify."""

    def __init__(self) -> None:
        self.unknowns: list[Unknown] = []
        self.trail: list[Unknown] = []

    def new(self, letter: str = "", rank: int = ANY) -> Unknown:
        self.unknowns.append(Unknown(letter, rank))
        return self.unknowns[-1]

    def undo(self, mark: int) -> None:
        """Forget what was learned since the trail had this length."""
        while len(self.trail) > mark:
            self.trail.pop().value = None

    def unify(self, left: Extent, right: Extent) -> bool:
        left, right = found(left), found(right)
        if left == right:
            return True
        if isinstance(right, Unknown) and not (isinstance(left, Unknown) and left.rank > right.rank):
            left, right = right, left
        if isinstance(left, Unknown):
            if right == 1 or (isinstance(right, tuple) and left in _parts(right)):
                return False
            left.value = right
            self.trail.append(left)
            return True
        return (isinstance(left, tuple) or isinstance(right, tuple)) and self._unify_sums(_parts(left), _parts(right))

    def _unify_sums(self, left: list[Dim | Unknown], right: list[Dim | Unknown]) -> bool:
        surplus = sum(p for p in left if isinstance(p, int)) - sum(p for p in right if isinstance(p, int))
        left, right = [p for p in left if not isinstance(p, int)], [p for p in right if not isinstance(p, int)]
        for part in list(left):
            if part in right:
                left.remove(part)
                right.remove(part)
        left += [surplus] * (surplus > 0)
        right += [-surplus] * (surplus < 0)
        for one, other in (left, right), (right, left):
            if len(one) == 1 and isinstance(one[0], Unknown) and other:
                return self.unify(one[0], stacked([*other]))
        return len(left) == len(right) and all(self.unify(a, b) for a, b in zip(left, right, strict=True))

    def match(self, left: Form, right: Form) -> bool:
        """Unify two shapes, or learn nothing."""
        mark = len(self.trail)
        if self.unify(left[0], right[0]) and self.unify(left[1], right[1]):
            return True
        self.undo(mark)
        return False

    def could(self, left: Extent, right: Extent) -> bool:
        """Whether two sizes could be equal."""
        mark = len(self.trail)
        fits = self.unify(left, right)
        self.undo(mark)
        return fits

    def open(self) -> list[Unknown]:
        """The sizes that nothing has fixed, the strongest claim first."""
        return sorted((u for u in self.unknowns if u.value is None), key=lambda unknown: unknown.rank)

    def name_the_rest(self, taken: set[str]) -> list[str]:
        """Give each open size a letter that is not taken."""
        given: list[str] = []
        spare = _letters(taken)
        for wishes in (True, False):
            for unknown in self.open():
                if not wishes or (unknown.letter and unknown.letter not in taken):
                    unknown.value = letter = unknown.letter if wishes else next(spare)
                    taken.add(letter)
                    given.append(letter)
        return given


def _letters(taken: set[str]) -> Iterator[str]:
    return (letter for letter in chain("nmkdpqrs", (f"n_{k}" for k in count(1))) if letter not in taken)
