"""Comparing sums over different ranges: reindexing, splitting, telescoping and closed forms.

For a term G, let P be a function on all integers with P(u) - P(u - 1) = G(u) wherever G(u) exists. The sum of G over
a range is the difference of P at its ends. P is written out for polynomials and geometric terms. Otherwise it is an
unknown function, and P(u + 2) becomes P(u) + G(u + 1) + G(u + 2), with an unknown number for a G that may not exist.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from math import comb, floor

from symbolic.index.calls import Head
from symbolic.index.existence import Existence
from symbolic.index.forms import (
    CALL,
    CONSTANT,
    ENDLESS,
    ENTRY,
    EXP,
    ONE,
    POSITION,
    POWER,
    PRODUCT,
    RANGE,
    ROW,
    SIGNED,
    SUM,
    Atom,
    Form,
    Monomial,
    Rational,
    add_into,
    atoms_within,
    constant,
    free_in,
    is_count,
    is_whole,
    minus,
    plus,
    scaled,
    value_of,
)
from symbolic.index.ranges import SERIES
from symbolic.index.rewriting import Rewriter
from symbolic.index.shifts import Shifts
from symbolic.terms.shapes import SCALAR, Dim, summands

RANGED = RANGE | ENTRY | POSITION | POWER  # a form without these has nothing to gain here

_PREFIX, _STEP = (Head(name, ((SIGNED, 1), SCALAR), SCALAR) for name in ("P(u)", "P(u) - P(u - 1)"))
_AT_INFINITY = Head("the limit of P", ((SIGNED, 1),), SCALAR)
_STRIDE = 64  # P is kept at multiples of this, so that a far end costs few terms


class Prefixes:
    """Rewrites the difference of two sides. The result holds wherever `existence.generically_nonzero` is believed."""

    def __init__(self, existence: Existence) -> None:
        self._algebra = algebra = existence.algebra
        self._existence, self._shifts = existence, Shifts(algebra)
        self._variable = algebra.index(ROW, SIGNED)
        self._aligned = Rewriter(algebra, RANGE | CALL, self._rule)
        self._dims: set[Dim] = set()
        self._products: list[Atom] = []

    def __call__(self, gap: Form) -> Form:
        algebra = self._algebra
        ends = [end for atom in atoms_within(RANGE | ENTRY, gap) for end in atom.args[1:]]
        self._dims = {atom.data for atom in atoms_within(CONSTANT, *ends)}
        self._dims.update(algebra.dim(atom.slots[0]) for atom in atoms_within(POSITION, gap))
        gap = Rewriter(algebra, SUM | PRODUCT | POWER, self._as_ranges)(gap)
        self._products = [atom for atom in atoms_within(RANGE, gap) if atom.data == "product" and not atom.slots]
        return self._aligned(gap)

    def _counted(self, index: int) -> bool:
        dim = self._algebra.dim(index)
        return dim in self._dims or not self._dims.isdisjoint(summands(dim))

    def _as_ranges(self, atom: Atom, args: Sequence[Form], exponent: Rational) -> Form | None:
        """Sums over the sizes that are counted with become ranges, and whole powers obey the laws of exponents."""
        algebra = self._algebra
        if atom.kind == POWER and is_whole(args[1]) and self._existence.generically_nonzero(atom.args[0]):
            return algebra.power(algebra.whole_power(*args), exponent)
        bound = atom.data if atom.kind == SUM else (atom.data,) if atom.kind == PRODUCT else ()
        if not (chosen := list(filter(self._counted, bound))):
            return None
        form, runner = args[0], algebra.named("runner", ENDLESS)
        for index in chosen:
            form = algebra.at(form, index, algebra.position(runner))
            count = algebra.size(algebra.dim(index))
            form = algebra.over_range("sum" if atom.kind == SUM else "product", form, runner, count)
        return algebra.power(algebra.total(form, tuple([i for i in bound if i not in chosen])), exponent)

    def _rule(self, atom: Atom, args: Sequence[Form], exponent: Rational) -> Form | None:
        algebra = self._algebra
        if atom.kind == RANGE and atom.data == "sum":
            image = self._sum(*args)
        elif atom.data is SERIES and (series := self._series(*args)) is not None:
            image = series
        elif atom in self._products:
            image = self._product(atom, args[0])
        elif atom.data is _PREFIX and args[0] == atom.args[0]:
            image = self._unknown_prefix(*args)
        else:
            return None
        return algebra.power(image, exponent)

    def _product(self, atom: Atom, factor: Form) -> Form:
        """A product over a range, as the shortest one with this factor that exists, times the factors after it."""
        algebra, count = self._algebra, atom.args[1]
        gaps = [value_of(minus(count, other.args[1])) for other in self._products if other.args[0] == atom.args[0]]
        more = max(int(gap) for gap in gaps if gap is not None and gap.denominator == 1 and gap <= _STRIDE)
        last = [algebra.at(factor, algebra.runner, minus(count, constant(k))) for k in range(more)]
        return reduce(algebra.times, last, algebra.range_product(factor, algebra.runner, minus(count, constant(more))))

    def _sum(self, form: Form, count: Form) -> Form:
        algebra, runner, variable = self._algebra, self._algebra.runner, self._variable
        total: Form = {}
        for term, coefficient in algebra.expanded(form).items():
            if (fractions := self._shifts.partial_fractions(term, runner)) is not None:
                add_into(total, self._sum(fractions, count), coefficient)
                continue
            way, shift = self._shifts(term, runner, count)
            moved = algebra.at({term: coefficient}, runner, minus(scaled(algebra.position(variable), way), shift))
            before, last = shift, plus(count, shift)
            if way < 0:
                before, last = (minus(constant(-1), end) for end in (last, before))
            for monomial, value in algebra.expanded(self._aligned(moved)).items():
                inner = tuple([power for power in monomial if variable in power[0].indices])
                outer: Form = {tuple([power for power in monomial if power not in inner]): value}
                add_into(total, algebra.times(outer, minus(self._prefix(inner, last), self._prefix(inner, before))))
        return total

    def _series(self, form: Form) -> Form | None:
        """Of a single term c G(t + s): either c is 0, or P has a limit, which no shift changes."""
        algebra, variable = self._algebra, self._variable
        if len(form := algebra.expanded(form)) != 1:
            return None
        way, shift = self._shifts(next(iter(form)), algebra.runner, algebra.position(algebra.runner))
        moved = algebra.expanded(algebra.at(form, algebra.runner, minus(algebra.position(variable), shift)))
        if way < 0 or len(moved) != 1:
            return None
        inner = tuple([power for power in next(iter(moved)) if variable in power[0].indices])
        outer = {tuple([power for power in term if power not in inner]): value for term, value in moved.items()}
        whole = algebra.call(_AT_INFINITY, [{inner: 1}])
        return algebra.times(outer, minus(whole, self._unknown_prefix({inner: 1}, shift)))

    def _prefix(self, term: Monomial, end: Form) -> Form:
        algebra, variable = self._algebra, self._variable
        degree = next((int(e) for f, e in term if f.atom.kind == POSITION and is_count(e)), 0)
        rest = tuple([(f, e) for f, e in term if not (degree and f.atom.kind == POSITION)])
        if not rest:
            return algebra.power_sum(degree, end)
        if all(f.atom.kind == EXP or (f.atom.kind == POWER and f.atom.nonzero) for f, _ in rest):
            after = algebra.at({rest: 1}, variable, plus(algebra.position(variable), ONE))
            rate = algebra.times(after, algebra.power({rest: 1}, -1))
            if variable not in free_in(rate) and self._existence.generically_nonzero(minus(rate, ONE)):
                return algebra.times(algebra.at({rest: 1}, variable, end), self._geometric(rate, degree, end))
        return self._unknown_prefix({term: 1}, end)

    def _geometric(self, rate: Form, degree: int, end: Form) -> Form:
        """A(end), for the polynomial with q A(u) - A(u - 1) = q u^degree. Then q^u A(u) is a P for q^u u^degree."""
        algebra = self._algebra
        share = algebra.power(minus(rate, ONE), -1)
        coefficients = {degree: algebra.times(rate, share)}
        for j in reversed(range(degree)):
            carried = reduce(plus, [scaled(a, comb(i, j) * (-1) ** (i - j)) for i, a in coefficients.items()])
            coefficients[j] = algebra.times(carried, share)
        return reduce(plus, [algebra.times(a, algebra.power(end, j)) for j, a in coefficients.items()])

    def _unknown_prefix(self, term: Form, end: Form) -> Form:
        algebra = self._algebra
        steps = (floor(end.get((), 0)) + _STRIDE // 2) % _STRIDE - _STRIDE // 2
        kept = minus(end, constant(steps))
        total = dict(algebra.call(_PREFIX, [term, kept]))
        for k in range(min(steps, 0), max(steps, 0)):
            there = plus(kept, constant(k + 1))
            if self._existence.holds_at(term, self._variable, there):
                add_into(total, self._aligned(algebra.at(term, self._variable, there)), 1 if steps > 0 else -1)
            else:
                add_into(total, algebra.call(_STEP, [term, there]), 1 if steps > 0 else -1)
        return total
