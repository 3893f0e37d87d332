"""Sums and products over 1, ..., count, where the count is a form that may be 0.

Their variable is an index whose size is ENDLESS. The term exists throughout the range, and what does not hold the
variable exists even if the range is empty.
"""

from __future__ import annotations

from functools import cache, reduce
from math import ceil, comb, floor

from symbolic.index.calls import Calls, Head
from symbolic.index.forms import (
    CONSTANT,
    ENDLESS,
    EXP,
    HIT,
    ONE,
    POSITION,
    POWER,
    RANGE,
    ROW,
    STEP,
    Form,
    Indices,
    Monomial,
    NoProof,
    Rational,
    add_into,
    constant,
    factor_of,
    factors_in,
    free_in,
    is_count,
    is_whole,
    magnitude,
    minus,
    plus,
    ratio,
    scaled,
    single,
    value_of,
)
from symbolic.index.ring import symmetries_of
from symbolic.index.signs import POSITIVE, UNKNOWN, atom_sign, sign
from symbolic.terms.shapes import SCALAR, Dim, total

SERIES = Head("the sum over 1, 2, ...", ((ENDLESS, 1),), SCALAR)

FEW = 12  # terms, that are written out at once
_HIGHEST = 20  # power of the variable that is summed in closed form


class Ranges(Calls):
    @property
    def runner(self) -> int:
        """The variable of a RANGE atom, within its first argument."""
        return self.index(ROW, ENDLESS)

    def as_dim(self, count: Form) -> Dim | None:
        """The size that a count is, if it is one."""
        parts: list[Dim] = []
        for monomial, times in count.items():
            factor = factor_of({monomial: 1})
            if is_count(times) and not monomial:
                parts.append(int(times))
            elif times == 1 and factor is not None and factor.atom.kind == CONSTANT and factor.atom.data:
                parts.append(factor.atom.data)
            else:
                return None
        return total(parts) if parts else None

    def never_negative(self, form: Form) -> bool:
        """Whether that follows from the ranges of the sizes and indices in it."""
        least = dict(form)
        for kind in (POSITION, CONSTANT):
            for monomial, slope in list(least.items()):
                factor = factor_of({monomial: 1})
                if factor is None or factor.atom.kind != kind or atom_sign(factor.atom) != POSITIVE:
                    continue
                if slope > 0:
                    add_into(least, minus(ONE, single(factor)), slope)
                elif kind == POSITION and self.dim(factor.indices[0]) != ENDLESS:
                    add_into(least, minus(self.size(self.dim(factor.indices[0])), single(factor)), slope)
        return sign(least) != UNKNOWN

    def _close(self, monomial: Monomial, bound: Indices) -> Form:
        """A unit vector within a range picks its entry of what stands outside."""
        for factor, exponent in monomial:
            atom = factor.atom
            if atom.kind != RANGE or not atom.mask & HIT or atom.data != "sum" or exponent != 1:
                continue
            runner = self.fresh(ENDLESS, {monomial: 1})
            names = {self.runner: runner, **dict(zip(atom.slots, factor.indices, strict=True))}
            body, count = (self.rename(arg, names) for arg in atom.args)
            for hit in factors_in(body):
                if hit.atom.kind == HIT and (picked := hit.indices[0]) in bound and picked not in free_in(count):
                    rest: Form = {tuple([power for power in monomial if power[0] != factor]): 1}
                    inner = self.range_sum(self.total(self.times(rest, body), (picked,)), runner, count)
                    return self.total(inner, tuple([index for index in bound if index != picked]))
        return super()._close(monomial, bound)

    def _terms(self, form: Form, index: int, count: Form) -> list[Form] | None:
        value = value_of(count)
        if value is None or value > FEW:
            return None
        if value < 0 or value.denominator != 1:
            raise NoProof
        return [self.at(form, index, constant(k + 1)) for k in range(int(value))]

    def range_sum(self, form: Form, index: int, count: Form) -> Form:
        if (terms := self._terms(form, index, count)) is not None:
            return reduce(plus, terms, {})
        result: Form = {}
        for monomial, coefficient in self.expanded(form).items():
            inner = tuple([power for power in monomial if index in power[0].indices])
            outer: Form = {tuple([power for power in monomial if power not in inner]): coefficient}
            add_into(result, self.times(outer, self._sum_of_term(inner, index, count)))
        return result

    def _sum_of_term(self, monomial: Monomial, index: int, count: Form) -> Form:
        if not monomial:
            return count
        (first, exponent), *others = monomial
        if not others and first.atom.kind == POSITION and is_count(exponent):
            return self.power_sum(int(exponent), count)
        if (clipped := self._clipped(monomial, index, count)) is not None:
            return clipped
        # Sums over a size go outside, so that the order in which the two were written does not matter.
        names = self._apart({monomial: 1}, count)
        term, back = self.rename({monomial: 1}, names), {new: old for old, new in names.items()}
        tokens, bound = self.opened(next(iter(term)))
        if not bound:
            return self._range_atom("sum", {monomial: 1}, index, count)
        count = self.rename(count, names)
        moved = {i: self.named(("outside", k), self.dim(i)) for k, i in enumerate(bound)}
        body = self.rename(self.product_of(tokens), moved)
        return self.rename(self.total(self.range_sum(body, names[index], count), tuple(moved.values())), back)

    def power_sum(self, power: int, count: Form) -> Form:
        """1^power + ... + count^power, as a polynomial."""
        if power > _HIGHEST:
            raise NoProof
        result: Form = {}
        for coefficient in reversed(_power_sum(power)):
            result = plus(self.times(result, count), constant(coefficient))
        return result

    def endless_sum(self, form: Form, index: int) -> Form:
        """The sum over 1, 2, ... It is not split into its terms, whose own sums may diverge."""
        if (closed := self._geometric_series(form, index)) is not None:
            return closed
        names = self._apart(form, but=(index,))
        series = self.call(SERIES, [self.rename(form, {**names, index: self.runner})])
        return self.rename(series, {new: old for old, new in names.items()})

    def _geometric_series(self, form: Form, index: int) -> Form | None:
        """Of a polynomial times q^t. It exists only if |q| < 1 or every term is 0."""
        form, runner = self.expanded(form), self.position(index)
        growing = {tuple([(f, e) for f, e in term if index in f.indices and f.atom.kind != POSITION]) for term in form}
        if len(growing) != 1:
            return None
        (common,) = growing
        polynomial, rate = self.without(form, common), ONE
        if not all(is_count(e) for term in polynomial for f, e in term if index in f.indices):
            return None
        for factor, own in common:
            names = dict(zip(factor.atom.slots, factor.indices, strict=True))
            if not factor.atom.kind & (EXP | POWER):
                return None
            *base, exponent = (self.rename(arg, names) for arg in factor.atom.args)
            slope = minus(self.at(exponent, index, plus(runner, ONE)), exponent)
            if index in free_in(slope, *base) or (base and not is_whole(slope)):
                return None
            rate = self.times(rate, self.power(self.raised(base[0], slope) if base else self.exp(slope), own))
        if magnitude(value_of(self.expanded(rate)) or 0) >= 1:
            return None
        # Newton's series: the k-th difference of the polynomial comes with q^k / (1 - q)^(k + 1).
        total: Form = {}
        share = self.reciprocal(self.expanded(minus(ONE, rate)))
        weight = self.times(self.at({common: 1}, index, ONE), share)
        while polynomial:
            add_into(total, self.times(weight, self.at(polynomial, index, ONE)))
            polynomial = minus(self.at(polynomial, index, plus(runner, ONE)), polynomial)
            weight = self.times(weight, self.times(rate, share))
        return total

    def _clipped(self, monomial: Monomial, index: int, count: Form) -> Form | None:
        """A factor [t > m] or [t <= m] shortens the range, if it is known where m lies."""
        runner = self.position(index)
        (variable,) = runner
        for factor, _ in monomial:
            if factor.atom.kind != STEP or not (slope := (test := self.inside(factor)).get(variable)):
                continue
            tie = minus(runner, scaled(test, ratio(1, slope)))
            number = tie.get((), 0)
            cut = plus(tie, constant((floor(number) if slope > 0 else ceil(number) - 1) - number))
            if index in free_in(cut) or not is_whole(cut):
                continue
            if self.never_negative(scaled(cut, -1)):
                cut = {}
            elif self.never_negative(minus(cut, count)):
                cut = count
            elif not (self.never_negative(cut) and self.never_negative(minus(count, cut))):
                continue
            rest: Form = {tuple([power for power in monomial if power[0] != factor]): 1}
            if slope < 0:
                return self.range_sum(rest, index, cut)
            return self.range_sum(self.at(rest, index, plus(runner, cut)), index, minus(count, cut))
        return None

    def range_product(self, form: Form, index: int, count: Form) -> Form:
        if (terms := self._terms(form, index, count)) is not None:
            return reduce(self.times, terms, ONE)
        form = self.factored(form)
        if len(form) != 1:
            raise NoProof
        ((monomial, coefficient),) = form.items()
        result = self.raised(constant(coefficient), count)
        for factor, exponent in monomial:
            part = single(factor, exponent)
            if index not in factor.indices:
                part = self.raised(part, count)
            elif sign(part) == POSITIVE:
                part = self.exp(self.range_sum(self.log(part), index, count))
            elif exponent.denominator == 1:
                part = self.power(self._range_atom("product", single(factor), index, count), exponent)
            else:
                part = self._range_atom("product", part, index, count)
            result = self.times(result, part)
        return result

    def over_range(self, operation: str, form: Form, index: int, count: Form) -> Form:
        return (self.range_sum if operation == "sum" else self.range_product)(form, index, count)

    def _range_atom(self, operation: str, form: Form, index: int, count: Form) -> Form:
        names = self._apart(form, count, but=(index,))
        parts = [self.rename(form, {**names, index: self.runner}), self.rename(count, names)]
        args, slots, ties, _ = self.canonical(parts, None, (self.runner,))
        back = {new: old for old, new in names.items()}
        atom = self.atom(RANGE, operation, args, slots, 0, symmetries_of(ties))
        return single(self.factor(atom, tuple([back[i] for i in ties[0]])))


@cache
def _power_sum(power: int) -> tuple[Rational, ...]:
    """The coefficients of 1^p + ... + n^p by rising powers of n, from summing (t + 1)^(p + 1) - t^(p + 1)."""
    coefficients: list[Rational] = [comb(power + 1, k) if k else 0 for k in range(power + 2)]
    for lower in range(power):
        for k, coefficient in enumerate(_power_sum(lower)):
            coefficients[k] -= comb(power + 1, lower) * coefficient
    return tuple([ratio(coefficient, power + 1) for coefficient in coefficients])
