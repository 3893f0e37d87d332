"""Atoms with several arguments: calls of unnamed functions, and entries whose position is any whole number."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from itertools import groupby, permutations, product
from typing import NamedTuple

from symbolic.index.forms import (
    CALL,
    DELTA,
    ENTRY,
    FIRST_SLOT,
    HIT,
    MIDDLE,
    ONE,
    POSITION,
    ROW,
    Atom,
    Factor,
    Form,
    Indices,
    NoProof,
    Rational,
    add_into,
    constant,
    factor_of,
    free_in,
    minus,
    plus,
    renumbered,
    single,
    value_of,
)
from symbolic.index.ring import symmetries_of
from symbolic.index.scalars import Scalars
from symbolic.index.signs import NONNEGATIVE, POSITIVE, atom_sign
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.shapes import SCALAR, Shape

# Sees each factor that moves, with its exponent and what that power becomes.
Watcher = Callable[[Factor, Rational, Form], None]


class Head(NamedTuple):
    """A function, differentiated once by each argument in `by`. One that is no FunctionSymbol has no derivative."""

    function: Hashable
    takes: tuple[Shape, ...]
    gives: Shape
    by: tuple[int, ...] = ()


class Calls(Scalars):
    """An entry past the end of an array is some number with the array's properties, of which nothing else is known."""

    def axes(self, shape: Shape, first: int = ROW) -> Indices:
        return tuple([self.index(serial, dim) for serial, dim in enumerate(shape, first) if dim != 1])

    def change_axes(self, head: Head) -> list[Indices]:
        """For each derivative, the slots that address an entry of its argument."""
        if MIDDLE + 2 * len(head.by) > FIRST_SLOT and any(head.takes[k] != SCALAR for k in head.by):
            raise NoProof
        return [self.axes(head.takes[k], MIDDLE + 2 * place) for place, k in enumerate(head.by)]

    def call(self, head: Head, args: Sequence[Form]) -> Form:
        """The value in ROW and COLUMN, and a derivative also in `change_axes`. Arguments are in ROW and COLUMN."""
        value, changes = self.axes(head.gives), self.change_axes(head)
        own = sum(changes, value)
        inner = tuple([index for shape in head.takes for index in self.axes(shape)])
        moved, slots, ties, _ = self.canonical([self.expanded(arg) for arg in args] or [ONE], None, inner)
        function = head.function if isinstance(head.function, FunctionSymbol) else None
        # Derivatives by one argument commute.
        groups = [[axes for _, axes in group] for _, group in groupby(zip(head.by, changes), lambda pair: pair[0])]  # noqa: B905
        flips = [value, value[::-1]] if function and function.has("symmetric") and _is_square(head.gives) else [value]
        orders = {
            sum([axes for group in order for axes in group], flip)
            for flip in flips
            for order in product(*(permutations(group) if any(group) else [()] for group in groups))
        }
        symmetries = symmetries_of([(*own, *slots), *((*order, *slots) for order in sorted(orders - {own}))])
        atom = self.atom(CALL, head, moved, own + slots, len(own), symmetries if own else symmetries_of(ties))
        if function and function.properties and not head.by and not function.has("diagonal"):
            _describe(atom, function)
        return single(self.factor(atom, (*own, *ties[0])))

    def at(self, form: Form, index: int, position: Form, watch: Watcher | None = None) -> Form:
        """The form with a whole number in the place of an index. That number may be written in the same index."""
        self.spend(len(form))
        total: Form = {}
        for monomial, coefficient in form.items():
            term: Form = {tuple([power for power in monomial if index not in power[0].indices]): 1}
            for factor, exponent in monomial:
                if index in factor.indices:
                    image = self.power(self._factor_at(factor, index, position, watch), exponent)
                    if watch:
                        watch(factor, exponent, image)
                    term = self.times(term, image)
            add_into(total, term, coefficient)
        return total

    def _factor_at(self, factor: Factor, index: int, position: Form, watch: Watcher | None) -> Form:
        atom = factor.atom
        if atom.kind == POSITION:
            return position
        names = self._apart(position, single(factor))
        position = self.rename(position, names)
        gone = self.named("moving", self.dim(index))
        indices = [gone if i == index else names.get(i, i) for i in factor.indices]
        shared = dict(zip(atom.slots[atom.own :], indices[atom.own :], strict=True))
        if gone in shared.values():
            array = self.rebuild(atom, [self.at(self.rename(arg, shared), gone, position, watch) for arg in atom.args])
        else:
            array = self.entry(atom, (*self._own_axes(atom), *shared.values()))
        if atom.own:
            places = [position if i == gone else self.position(i) if i >= 0 else constant(-i) for i in indices]
            array = self.pick(array, self._own_axes(atom), places[: atom.own])
        return self.rename(array, {new: old for old, new in names.items()})

    def _own_axes(self, atom: Atom) -> Indices:
        return self.axes((self.dim(atom.slots[0]),) * 2) if atom.kind == DELTA else atom.slots[: atom.own]

    def _apart(self, *forms: Form, but: Indices = ()) -> dict[int, int]:
        """New names for the free indices, which no atom uses within itself."""
        return {i: self.named(("apart", k), self.dim(i)) for k, i in enumerate(sorted(free_in(*forms) - set(but)))}

    def pick(self, array: Form, axes: Indices, positions: Sequence[Form]) -> Form:
        """The entry of an array at these positions, one for each of its axes."""
        plain = [self._as_index(position, axis) for position, axis in zip(positions, axes, strict=True)]
        if None not in plain:
            return self.rename(array, {axis: i for axis, i in zip(axes, plain, strict=True) if i is not None})
        if not free_in(*positions).isdisjoint(axes):
            raise NoProof
        factor = factor_of(array)
        own = factor.indices[: factor.atom.own] if factor is not None else ()
        if factor is None or sorted(own) != sorted(axes) or not set(axes).isdisjoint(factor.indices[len(own) :]):
            for axis, position in zip(axes, positions, strict=True):
                array = self.at(array, axis, position)
            return array
        return self._entry_of(factor, [self.expanded(positions[axes.index(axis)]) for axis in own])

    def _entry_of(self, factor: Factor, positions: list[Form]) -> Form:
        atom = factor.atom
        if atom.kind == POSITION:
            return positions[0]
        if atom.kind == HIT:
            return self._same(self.inside(factor), positions[0])
        if atom.kind == DELTA:
            for first, second in (positions, positions[::-1]):
                if (index := self._as_index(first, atom.slots[0])) is not None and index >= 0:
                    return self.rename(self.hit(index, second), {renumbered(index, ROW): index})
            return self._same(*positions)
        axes, rest = atom.slots[: atom.own], factor.indices[atom.own :]
        if not free_in(*positions).union(rest).isdisjoint(axes):
            raise NoProof
        array, found = self.entry(atom, axes + rest), []
        for order in (range(atom.own), *(order for order in atom.symmetries if atom.own > 1)):
            args, slots, ties, _ = self.canonical([array, *(positions[k] for k in order[: atom.own])], None, axes)
            entry = self.atom(ENTRY, axes, args, slots, 0, symmetries_of(ties))
            entry.binary, entry.unit, entry.nonzero, entry.sign = atom.binary, atom.unit, atom.nonzero, atom_sign(atom)
            found.append(self.factor(entry, tuple(ties[0])))
        return single(min(found))

    def hit(self, like: int, position: Form) -> Form:
        """The unit vector in ROW, as long as the index `like`, that is 1 at this position."""
        row = renumbered(like, ROW)
        if row in free_in(position):
            raise NoProof
        if (index := self._as_index(position, row)) is not None:
            return self.delta(row, index)
        args, slots, ties, _ = self.canonical([position])
        atom = self.atom(HIT, row, args, (row, *slots), 1)
        atom.binary = True
        return single(self.factor(atom, (row, *ties[0])))

    def _same(self, first: Form, second: Form) -> Form:
        return minus(ONE, plus(self.step(minus(first, second)), self.step(minus(second, first))))

    def _as_index(self, position: Form, axis: int) -> int | None:
        """The index or fixed position of this axis that a number is, if it is one."""
        dim, value, factor = self.dim(axis), value_of(position), factor_of(position)
        if value is not None:
            inside = value.denominator == 1 and value >= 1 and not (isinstance(dim, int) and value > dim)
            return -int(value) if inside else None
        if factor is not None and factor.atom.kind == POSITION and self.dim(factor.indices[0]) == dim:
            return factor.indices[0]
        return None


def _is_square(shape: Shape) -> bool:
    return shape[0] == shape[1] != 1


def _describe(atom: Atom, function: FunctionSymbol) -> None:
    scalar = function.gives == SCALAR
    atom.binary, atom.unit = function.has("binary"), function.has("signs")
    atom.nonzero = scalar and function.has("invertible")
    if function.has("positive") or (scalar and function.has("positive definite")):
        atom.sign = POSITIVE
    elif function.has("natural"):
        atom.sign = NONNEGATIVE
