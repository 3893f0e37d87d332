"""The search for a contradiction among facts: multiples of them that add up to 0, though one is positive.

Each term of a fact must be cancelled. So for each term in turn, the multiples of other facts that hold it are added,
the plainest first, and from time to time a linear program looks for the weights.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from outcomes.budget import spend
from proofs.tactics.facts import Fact, FactorSigns
from proofs.tactics.linear import cancelling
from proofs.tactics.polynomials import Polynomials, Scope, divides, quotient
from symbolic.index.forms import Factor, Form, Monomial, NoProof, Rational, scaled

# The ways to find a term in a fact, and what each costs.
_SAME, _MULTIPLE, _PAIR, _FURTHER = range(4)
_COSTS = {_SAME: 1, _MULTIPLE: 2, _PAIR: 4, _FURTHER: 5}


class Product(NamedTuple):
    """`side` times a monomial and some facts, summed over the scope."""

    side: int
    multiplier: Monomial
    facts: tuple[Fact, ...]
    scope: Scope


_Term = tuple[Fact, Monomial, Rational]


class Products:
    def __init__(self, facts: Sequence[Fact], signs: FactorSigns, polynomials: Polynomials) -> None:
        self._signs, self._polynomials = signs, polynomials
        self._scopes = list(dict.fromkeys([(), *(fact.scope for fact in facts)]))
        self._by_factor: dict[Factor | None, list[_Term]] = {}
        for fact in facts:
            if not signs.says(fact):
                for monomial, coefficient in fact.form.items():
                    for factor in [factor for factor, _ in monomial] or [None]:  # type: ignore[list-item]
                        self._by_factor.setdefault(factor, []).append((fact, monomial, coefficient))
        self._products: list[Product] = []
        self._columns: list[Form] = []
        self._strict: list[bool] = []
        self._tried: set[Product] = set()
        self._seen: set[tuple[frozenset[tuple[Monomial, Rational]], bool]] = set()
        self._wanted: set[tuple[Monomial, int]] = set()
        self._queue: list[tuple[int, int, int, Monomial, int]] = []
        self._serials = count()

    def search(self, starts: Sequence[tuple[Fact, int]], most: int) -> list[tuple[Fraction, Product]] | None:
        """Begin with these facts, each at a cost, and try at most so many products."""
        for fact, cost in starts:
            for side in (1, -1) if fact.kind == "=" else (1,):
                self._add(Product(side, (), (fact,), fact.scope), cost)
        solved, level = 0, 0
        while True:
            done = not self._queue or len(self._tried) >= most
            grown = len(self._columns) > solved and (done or self._queue[0][0] > level)
            if (grown and (done or len(self._columns) > 1.2 * solved)) or len(self._columns) > 50 + 2 * solved:
                solved = len(self._columns)
                if weights := cancelling(self._columns, self._strict):
                    return [(weight, self._products[k]) for k, weight in weights.items()]
            if done:
                return None
            level, _, way, monomial, side = heapq.heappop(self._queue)
            for product in self._holding(monomial, side, way):
                self._add(product, level + sum(fact.cost for fact in product.facts))

    def _add(self, product: Product, cost: int) -> None:
        if product in self._tried:
            return
        self._tried.add(product)
        polynomials, column = self._polynomials, Form({product.multiplier: product.side})
        try:
            for fact in product.facts:
                column = polynomials.algebra.times(column, fact.form)
            column = polynomials.total(column, product.scope)
        except NoProof:
            return
        strict = all(fact.kind == ">" for fact in product.facts) and self._signs.of_monomial(product.multiplier)[1]
        lead = column[min(column)] if column else 1
        size = lead if lead > 0 else -lead
        key = frozenset((column if size == 1 else scaled(column, 1 / Fraction(size))).items()), strict
        if key in self._seen or not (column or strict):
            return
        self._seen.add(key)
        self._products.append(product)
        self._columns.append(column)
        self._strict.append(strict)
        for monomial, coefficient in column.items():
            side = -1 if coefficient > 0 else 1
            if (monomial, side) not in self._wanted:
                self._wanted.add((monomial, side))
                for way, step in _COSTS.items():
                    heapq.heappush(self._queue, (cost + step, next(self._serials), way, monomial, side))

    def _holding(self, monomial: Monomial, side: int, way: int) -> Iterator[Product]:
        """The products in which the monomial stands on this side of 0."""
        if way == _SAME and self._signs.of_monomial(monomial)[0] == side:
            yield Product(side, monomial, (), ())
        for scope in self._scopes:
            for view in self._polynomials.views(monomial, scope):
                if way == _SAME and scope and self._signs.of_monomial(view)[0] == side:
                    yield Product(side, view, (), scope)
                for fact, term, coefficient in self._terms(view, way):
                    if fact.scope != scope:
                        continue
                    rest, wanted = quotient(view, term), side if coefficient > 0 else -side
                    if way == _PAIR:
                        yield from self._pairs(fact, rest, wanted, scope)
                    elif fact.kind == "=" or self._signs.of_monomial(rest)[0] == wanted:
                        yield Product(wanted, rest, (fact,), scope)

    def _pairs(self, first: Fact, rest: Monomial, side: int, scope: Scope) -> Iterator[Product]:
        if first.kind == "=":
            return
        constants = self._by_factor.get(None, []) if not self._signs.of_monomial(rest)[0] or len(rest) < 2 else []
        for way in (_SAME, _MULTIPLE):
            for second, term, coefficient in [*self._terms(rest, way), *(constants if way == _SAME else [])]:
                left, wanted = quotient(rest, term), side if coefficient > 0 else -side
                fits = second.kind != "=" and set(second.scope) <= set(scope) and first.cost + second.cost < 3
                if fits and self._signs.of_monomial(left)[0] == wanted:
                    yield Product(wanted, left, tuple(sorted((first, second), key=lambda f: list(f.form))), scope)

    def _terms(self, view: Monomial, way: int) -> Iterator[_Term]:
        exponents = dict(view)
        for factor in [*exponents, *([None] if not view or way == _FURTHER else [])]:
            found = self._by_factor.get(factor, ())
            spend(1 + len(found) // 8)
            for entry in found:
                term = entry[1]
                if term and next(f for f, _ in term if f in exponents) != factor:
                    continue
                if way == _SAME:
                    fits = term == view
                elif way != _FURTHER:
                    fits = (way == _PAIR or term != view) and divides(term, view)
                else:
                    fits = not term or (not divides(term, view) and self._can_divide(exponents, term))
                if fits:
                    yield entry

    def _can_divide(self, exponents: dict[Factor, Rational], term: Monomial) -> bool:
        return all(exponents.get(f, 0) >= e or exponents.get(f, 0) < 0 or self._signs.is_nonzero(f) for f, e in term)
