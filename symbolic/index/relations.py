"""Equations that hold between sums: M^-1 M = I, Q^T Q = I, sum(p) = 1, and those of pseudo-inverses and stacks.

Each is a form that is 0. Its longest term is looked for within other terms, and replaced by the rest.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbolic.index.algebra import Algebra
from symbolic.index.blocks import Place, place
from symbolic.index.forms import (
    COLUMN,
    CONSTRAINED,
    DELTA,
    INVERSE,
    MIDDLE,
    ONE,
    PLACE,
    PSEUDO,
    ROW,
    SUM,
    TENSOR,
    Atom,
    Form,
    Monomial,
    Rational,
    Token,
    add_into,
    free_in,
    is_count,
    mask_of,
    minus,
    ratio,
    scaled,
    single,
)
from symbolic.index.rewriting import Rewriter
from symbolic.index.signs import is_nonzero
from symbolic.terms.shapes import total

RELATED = INVERSE | PSEUDO | PLACE | CONSTRAINED


class _Relation(NamedTuple):
    """The product of `pattern`, summed over `bound`, equals `value`."""

    pattern: list[Token]
    bound: list[int]
    value: Form


class Relations:
    """Applies the equations at every depth of a form."""

    def __init__(self, algebra: Algebra) -> None:
        self._algebra = algebra
        self._relations: dict[Atom, list[_Relation]] = {}
        self._reduced: dict[Monomial, Form] = {}
        self._rewrite = Rewriter(algebra, RELATED, self._under_power, self._reduce)

    def __call__(self, form: Form) -> Form:
        return self._rewrite(form) if mask_of(form) & RELATED else form

    def _under_power(self, atom: Atom, args: Sequence[Form], exponent: Rational) -> Form | None:
        if atom.kind != SUM or is_count(exponent):
            return None
        return self._algebra.power(self._reduce(self._algebra.total(args[0], atom.data)), exponent)

    def _reduce(self, form: Form) -> Form:
        reduced: Form = {}
        for monomial, coefficient in form.items():
            related = any(f.atom.kind == SUM and f.atom.mask & RELATED for f, _ in monomial)
            add_into(reduced, self._reduce_term(monomial) if related else {monomial: 1}, coefficient)
        return reduced

    def _reduce_term(self, monomial: Monomial) -> Form:
        if monomial not in self._reduced:
            itself = self._reduced[monomial] = {monomial: 1}  # while it is being reduced, since it may come back
            try:
                replaced = self._replaced(monomial)
                form = itself if replaced is None else self._reduce(replaced)
            finally:
                del self._reduced[monomial]
            own = form.get(monomial, 0)
            solved = itself if own == 1 else scaled(minus(form, scaled(itself, own)), ratio(1, 1 - own))
            self._reduced[monomial] = solved
        return self._reduced[monomial]

    def _replaced(self, monomial: Monomial) -> Form | None:
        algebra = self._algebra
        tokens, bound = self._one_by_one(monomial)
        for atom in dict.fromkeys(atom for atom, _, _ in tokens if atom.mask & RELATED):
            if atom not in self._relations:
                self._relations[atom] = [r for zero in self._equations(atom) if (r := self._oriented(zero, atom))]
            for relation in self._relations[atom]:
                for names, rest in self._matches(relation.pattern, tokens, {}):
                    summed = {names.pop(index) for index in relation.bound}
                    elsewhere = {i for _, indices, _ in rest for i in indices}.union(names.values())
                    if len(summed) == len(relation.bound) and summed <= set(bound) - elsewhere:
                        body = algebra.times(algebra.product_of(rest), algebra.rename(relation.value, names))
                        return algebra.total(body, tuple([index for index in bound if index not in summed]))
        return None

    def _one_by_one(self, monomial: Monomial) -> tuple[list[Token], list[int]]:
        """The opened term, with a small power written as a repeated factor."""
        tokens, bound = self._algebra.opened(monomial)
        repeated: list[Token] = []
        for atom, indices, exponent in tokens:
            small = is_count(exponent) and exponent <= 4
            repeated += [(atom, indices, 1)] * int(exponent) if small else [(atom, indices, exponent)]
        return repeated, bound

    def _matches(
        self, pattern: Sequence[Token], tokens: list[Token], names: dict[int, int]
    ) -> Iterator[tuple[dict[int, int], list[Token]]]:
        """Each way to find the pattern among the tokens: what its indices stand for, and the tokens left over."""
        if not pattern:
            yield dict(names), tokens
            return
        atom, wanted, exponent = pattern[0]
        for k, (other, indices, power) in enumerate(tokens):
            if other is atom and power == exponent:
                self._algebra.spend(1)
                for found in (indices, *[tuple([indices[p] for p in order]) for order in atom.symmetries]):
                    more = dict(names)
                    if all((w if w < 0 else more.setdefault(w, i)) == i for w, i in zip(wanted, found, strict=True)):
                        yield from self._matches(pattern[1:], tokens[:k] + tokens[k + 1 :], more)

    def _oriented(self, zero: Form, key: Atom) -> _Relation | None:
        algebra = self._algebra
        zero = algebra.expanded(zero)
        free = free_in(zero)
        choices = []
        for monomial, coefficient in zero.items():
            numbers = [(f, e) for f, e in monomial if not f.indices and key.mask & ~f.atom.mask]
            scale = tuple([power for power in numbers if is_nonzero(single(*power))])
            tokens, bound = self._one_by_one(tuple([power for power in monomial if power not in scale]))
            atoms = [atom for atom, _, _ in tokens]
            covers = free <= {index for _, indices, _ in tokens for index in indices}
            if bound and covers and key in atoms and not any(atom.kind == DELTA for atom in atoms):
                rank = len(tokens), sorted(atom.number for atom in atoms), monomial
                choices.append((rank, tokens, bound, {scale: coefficient}))
        if not choices:
            return None
        (_, _, monomial), tokens, bound, divisor = max(choices, key=lambda choice: choice[0])
        value = algebra.times(minus({monomial: zero[monomial]}, zero), algebra.power(divisor, -1))
        return _Relation(sorted(tokens, key=lambda token: token[0] is not key), bound, value)

    def _equations(self, atom: Atom) -> list[Form]:
        algebra = self._algebra
        if atom.kind == INVERSE:
            return self._inverts(algebra.whole(atom), atom.args[0], atom)
        if atom.kind == PSEUDO:
            return self._penrose(atom)
        if atom.kind == PLACE:
            return self._disjoint(atom.data)
        if atom.kind != TENSOR or not atom.slots or atom.data.symbol.has("diagonal"):
            return []
        itself, symbol = algebra.whole(atom), atom.data.symbol
        if symbol.has("orthogonal") and symbol.shape[0] == symbol.shape[1]:
            return self._inverts(itself, algebra.transposed(itself, symbol.shape), atom)
        if symbol.has("probability") and len(atom.slots) == 1:
            return [minus(algebra.total(itself, atom.slots), ONE)]
        return []

    def _inverts(self, first: Form, second: Form, atom: Atom) -> list[Form]:
        algebra, dim = self._algebra, self._algebra.dim(atom.slots[0])
        pairs = [(first, second)] if atom.symmetries else [(first, second), (second, first)]
        return [minus(algebra.matmul(left, right, dim), algebra.identity(dim)) for left, right in pairs]

    def _penrose(self, atom: Atom) -> list[Form]:
        algebra, matrix, pseudo = self._algebra, atom.args[0], self._algebra.whole(atom)
        rows, columns = atom.data
        flipped = algebra.transposed(matrix, atom.data)
        onto_columns, onto_rows = algebra.matmul(matrix, pseudo, columns), algebra.matmul(pseudo, matrix, rows)
        return [
            minus(algebra.matmul(onto_columns, matrix, rows), matrix),
            minus(algebra.matmul(pseudo, onto_columns, rows), pseudo),
            minus(algebra.matmul(flipped, onto_columns, rows), flipped),
            minus(algebra.matmul(onto_rows, flipped, columns), flipped),
            minus(onto_columns, algebra.transposed(onto_columns, (rows, rows))),
            minus(onto_rows, algebra.transposed(onto_rows, (columns, columns))),
        ]

    def _disjoint(self, where: Place) -> list[Form]:
        """Each index of a part has one place in the stack, which no other index has."""
        algebra, size = self._algebra, where.parts[where.number]
        outer = algebra.index(MIDDLE, total(where.parts))
        own = place(algebra, where, outer, algebra.index(ROW, size))
        equations = [minus(algebra.total(own, (outer,)), ONE)]
        for number, other in enumerate(where.parts):
            both = algebra.times(own, place(algebra, Place(where.parts, number), outer, algebra.index(COLUMN, other)))
            equations.append(
                minus(algebra.total(both, (outer,)), algebra.identity(size) if number == where.number else {})
            )
        return equations
