"""Stacked vectors and block matrices."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from symbolic.index.algebra import Algebra
from symbolic.index.forms import BY_COLUMN, BY_ROW, COLUMN, ONE, PLACE, ROW, Form, add_into
from symbolic.terms.shapes import Dim, total
from symbolic.terms.tree import Block, Node


class Place(NamedTuple):
    """Part `number` of a stack whose parts have these sizes."""

    parts: tuple[Dim, ...]
    number: int


def place(algebra: Algebra, where: Place, outer: int, inner: int) -> Form:
    """1 where index `outer` of the stack is index `inner` of the part. A part of size 1 has no index."""
    whole, size = total(where.parts), where.parts[where.number]
    if len(where.parts) == 1:
        return ONE if size == 1 else algebra.delta(outer, inner)
    before = total(where.parts[: where.number])
    if isinstance(whole, int) and isinstance(before, int) and isinstance(size, int):
        form: Form = {}
        for k in range(1, size + 1):
            own = ONE if size == 1 else algebra.delta(inner, -k)
            add_into(form, algebra.times(algebra.delta(outer, -before - k), own))
        return form
    slots = algebra.axes((whole, size))
    atom = algebra.atom(PLACE, where, (), slots, len(slots))
    atom.binary = True
    return algebra.entry(atom, (outer, inner)[: len(slots)])


def stacked(algebra: Algebra, block: Block, convert: Callable[[Node], Form]) -> Form:
    """The sum of the parts, each moved to its place."""
    rows = block.rows
    sizes = tuple(row[0].shape[0] for row in rows), tuple(entry.shape[1] for entry in rows[0])
    form: Form = {}
    for r, row in enumerate(rows):
        for c, entry in enumerate(row):
            part = convert(entry)
            moved = [algebra.index(BY_ROW, entry.shape[0]), algebra.index(BY_COLUMN, entry.shape[1])]
            own = [algebra.index(ROW, entry.shape[0]), algebra.index(COLUMN, entry.shape[1])]
            part = algebra.rename(part, dict(zip(own, moved, strict=True)))
            for side, number in ((ROW, r), (COLUMN, c)):
                outer = algebra.index(side, block.shape[side])
                part = algebra.times(part, place(algebra, Place(sizes[side], number), outer, moved[side]))
                part = algebra.total(part, (moved[side],) * (entry.shape[side] != 1))
            add_into(form, part)
    return form
