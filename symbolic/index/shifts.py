"""Choosing the variable of a range so that terms which differ by a shift, as a_t and a_{t+1} do, become equal.

Any whole shift is sound, so the choice is only a matter of reach.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import permutations
from math import floor
from typing import NamedTuple

from symbolic.index.algebra import Algebra
from symbolic.index.forms import (
    BASE,
    CALL,
    ENTRY,
    POSITION,
    Form,
    Monomial,
    Rational,
    constant,
    free_in,
    is_whole,
    minus,
    plus,
    ratio,
    scaled,
    single,
    value_of,
)


class Line(NamedTuple):
    """slope (t + offset), for the variable t."""

    slope: Rational
    offset: Form


class Shifts:
    def __init__(self, algebra: Algebra) -> None:
        self._algebra = algebra
        self._ranks: dict[Hashable, int] = {}

    def __call__(self, term: Monomial, index: int, count: Form) -> tuple[int, Form]:
        """The way (1 or -1) and the whole number s, for the new variable way (t + s)."""
        found = list(self._lines({term: 1}, index))
        if not found:
            return 1, {}
        (plain, _), line = min(found, key=lambda pair: (pair[0], pair[1].slope, pair[1].offset.get((), 0)))
        shift = {m: c for m, c in line.offset.items() if m and is_whole({m: c})}
        shift = plus(shift, constant(floor(line.offset.get((), 0))))
        backwards = self._algebra.never_negative(scaled(plus(count, shift), -1)) if plain else line.slope < 0
        return -1 if backwards else 1, shift

    def _line(self, form: Form, index: int) -> Line | None:
        (variable,) = self._algebra.position(index)
        rest = {monomial: value for monomial, value in form.items() if monomial != variable}
        if variable not in form or index in free_in(rest):
            return None
        return Line(form[variable], scaled(rest, ratio(1, form[variable])))

    def _lines(self, form: Form, index: int) -> Iterator[tuple[tuple[bool, int], Line]]:
        """The arguments that are lines in the index, each with a rank in which subscripts come first."""
        algebra = self._algebra
        algebra.spend(len(form))
        for factor, exponent in (power for monomial in form for power in monomial if index in power[0].indices):
            atom = factor.atom
            if atom.kind == POSITION and (exponent < 0 or exponent.denominator != 1):
                yield (True, 0), Line(1, {})
            names = dict(zip(atom.slots[atom.own :], factor.indices[atom.own :], strict=True))
            for slot in (slot for slot, there in names.items() if there == index):
                for place, arg in enumerate(atom.args):
                    line = self._line(arg, slot)
                    if line and atom.kind & (CALL | ENTRY):
                        owner = atom.data if atom.kind == CALL else frozenset(atom.args[0])
                        inner = [((False, self._ranks.setdefault((owner, place), len(self._ranks))), line)]
                    else:
                        inner = [((True, 0), line)] if line else list(self._lines(arg, slot))
                    for rank, (slope, offset) in inner:
                        if free_in(offset) <= names.keys():
                            yield rank, Line(slope, algebra.rename(offset, names))

    def partial_fractions(self, term: Monomial, index: int) -> Form | None:
        """1 / (u v) = (1 / u - 1 / v) / (v - u), for two lines in the index whose gap is a number."""
        algebra, lines = self._algebra, []
        for factor, exponent in term:
            below = exponent < 0 and exponent.denominator == 1 and factor.atom.kind & (BASE | POSITION)
            if below and (line := self._line(algebra.expanded(single(factor)), index)):
                lines.append((scaled(single(factor), ratio(1, line.slope)), line.offset))
        for (u, first), (v, second) in permutations(lines, 2):
            if gap := value_of(minus(second, first)):
                return algebra.times({term: ratio(1, gap)}, minus(v, u))
        return None
