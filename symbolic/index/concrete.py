"""Sizes that are numbers: sums written out term by term, and determinants and inverses by cofactors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product

from symbolic.index.algebra import Algebra
from symbolic.index.forms import (
    ADJUGATE,
    DET,
    INVERSE,
    ONE,
    PRODUCT,
    SUM,
    Atom,
    Form,
    Rational,
    add_into,
    free_in,
    powers_within,
)
from symbolic.index.rewriting import Rewriter

_OVER_INDICES = SUM | PRODUCT | INVERSE | DET | ADJUGATE
_LARGEST, _LARGEST_SQUARE = 100, 12  # the sizes that are written out, in a sum and by cofactors


class Concrete:
    def __init__(self, algebra: Algebra) -> None:
        self._algebra = algebra
        self.written_out = Rewriter(algebra, _OVER_INDICES, self._rule)

    def applies(self, form: Form) -> bool:
        """Whether any index has a size that is a number."""
        if not any(isinstance(dim, int) and dim > 1 for dim in self._algebra.dims):
            return False
        return any(index >= 0 and self._values(index) for f, _ in powers_within(-1, form) for index in f.indices)

    def entries(self, form: Form) -> Iterator[Form]:
        """The form, written out, at each value of those free indices that have a number for a size."""
        form = self.written_out(form)
        free = [index for index in sorted(free_in(form)) if self._values(index)]
        for values in product(*map(self._values, free)):
            self._algebra.spend(1)
            yield self._algebra.rename(form, dict(zip(free, values, strict=True)))

    def _values(self, index: int) -> range:
        dim = self._algebra.dim(index)
        if not isinstance(dim, int) or dim > _LARGEST:
            return range(0)
        self._algebra.spend(dim // 16)
        return range(-1, -dim - 1, -1)

    def _each(self, form: Form, index: int) -> list[Form]:
        return [self._algebra.rename(form, {index: value}) for value in self._values(index)]

    def _rule(self, atom: Atom, args: Sequence[Form], exponent: Rational) -> Form | None:
        algebra = self._algebra
        if atom.kind == SUM:
            form = args[0]
            for index in filter(self._values, atom.data):
                terms, form = self._each(form, index), {}
                for term in terms:
                    add_into(form, term)
            image = algebra.total(form, tuple([index for index in atom.data if not self._values(index)]))
        elif atom.kind == PRODUCT and self._values(atom.data):
            image = reduce(algebra.times, self._each(args[0], atom.data))
        elif atom.kind & (INVERSE | DET | ADJUGATE) and isinstance(atom.data, int) and atom.data <= _LARGEST_SQUARE:
            image = self._by_cofactors(atom, args[0])
        else:
            return None
        return algebra.power(image, exponent)

    def _by_cofactors(self, atom: Atom, matrix: Form) -> Form:
        algebra = self._algebra
        row, column = algebra.axes((atom.data, atom.data))
        rows = [self._each(entries, column) for entries in self._each(matrix, row)]
        if atom.kind == DET:
            return self._det(rows)
        adjugate: Form = {}
        for r, c in product(range(atom.data), repeat=2):
            minor = self._det([entries[:c] + entries[c + 1 :] for entries in rows[:r] + rows[r + 1 :]])
            spot = algebra.times(algebra.delta(row, -c - 1), algebra.delta(column, -r - 1))
            add_into(adjugate, algebra.times(spot, minor), (-1) ** (r + c))
        return adjugate if atom.kind == ADJUGATE else algebra.times(adjugate, algebra.power(self._det(rows), -1))

    def _det(self, rows: list[list[Form]]) -> Form:
        if not rows:
            return ONE
        self._algebra.spend(len(rows) ** 2)
        total: Form = {}
        for c, entry in enumerate(rows[0]):
            if entry:
                minor = self._det([entries[:c] + entries[c + 1 :] for entries in rows[1:]])
                add_into(total, self._algebra.times(entry, minor), (-1) ** c)
        return total
