"""Functions of one number, applied to forms. Each brings its argument to a canonical shape before it makes an atom."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, permutations, product
from math import floor

from symbolic.index.forms import (
    ABS,
    ARCTAN,
    BASE,
    DIMS,
    EXP,
    FIRST_BOUND,
    FIRST_SLOT,
    FOLDED,
    LOG,
    ONE,
    POSITION,
    POWER,
    RECIPROCAL,
    SIGNED,
    STEP,
    UNBOUNDED,
    WAVE,
    Factor,
    Form,
    Indices,
    Monomial,
    NoProof,
    OutOfWork,
    Rational,
    add_into,
    bits,
    constant,
    exact,
    factor_of,
    free_in,
    is_count,
    is_whole,
    magnitude,
    minus,
    plus,
    ratio,
    renumbered,
    scaled,
    single,
    value_of,
)
from symbolic.index.ring import Ring, symmetries_of
from symbolic.index.signs import POSITIVE, UNKNOWN, atom_sign, is_nonzero, power_sign, sign

MAX_BITS = 100_000  # of a coefficient

Scale = Callable[[Form], Rational]


def leading(form: Form) -> Rational:
    return form[min(form)]


def leading_size(form: Form) -> Rational:
    return magnitude(leading(form))


def leading_sign(form: Form) -> Rational:
    return 1 if leading(form) > 0 else -1


def primes(value: Rational) -> Iterator[tuple[int, int]]:
    """The small primes of a positive number with their exponents. What is left counts as one more."""
    for whole, direction in ((value.numerator, 1), (value.denominator, -1)):
        for prime in range(2, min(whole + 1, 200)):
            count = 0
            while whole % prime == 0:
                whole, count = whole // prime, count + direction
            if count:
                yield prime, count
        if whole > 1:
            yield whole, direction


class Scalars(Ring):
    """The ring, with powers and functions. An operation may assume that its result exists."""

    keeps_brackets = False  # whether every sum of vectors or matrices is grouped

    def canonical(
        self, args: Sequence[Form], scale: Scale | None = None, inner: Indices = ()
    ) -> tuple[tuple[Form, ...], Indices, list[list[int]], Rational]:
        """Arguments with slots for their free indices (but `inner`), and the first divided by its `scale`.

        Also the slots, each order of the indices that gives these arguments, and the divisor.
        """
        free = sorted(free_in(*args).difference(inner), key=lambda index: (index % DIMS, index))
        if len(free) > FIRST_BOUND - FIRST_SLOT:
            raise NoProof
        slots = tuple([renumbered(index, FIRST_SLOT + k) for k, index in enumerate(free)])
        groups = [list(group) for _, group in groupby(free, lambda index: index % DIMS)]
        if any(len(group) > 6 for group in groups):
            raise OutOfWork
        found = []
        for parts in product(*map(permutations, groups)):
            order = [index for part in parts for index in part]
            names = dict(zip(order, slots, strict=True))
            moved = [self.rename(arg, names) for arg in args] if names else list(args)
            divisor = scale(moved[0]) if scale else 1
            moved[0] = scaled(moved[0], ratio(1, divisor))
            found.append((tuple(moved), order, divisor))
        best, _, divisor = found[0] if len(found) == 1 else min(found, key=lambda f: [sorted(a.items()) for a in f[0]])
        return best, slots, [order for moved, order, by in found if moved == best and by == divisor], divisor

    def wrap(self, kind: int, data: object, *args: Form, scale: Scale | None = None) -> tuple[Factor, Rational]:
        """An atom as a factor, and the number that `scale` took out of its argument."""
        moved, slots, ties, divisor = self.canonical(args, scale)
        return self.factor(self.atom(kind, data, moved, slots, 0, symmetries_of(ties)), tuple(ties[0])), divisor

    def content(self, form: Form) -> tuple[Monomial, Form]:
        """The least power of each factor in the terms, and what is left of them without it."""
        self.spend(len(form))
        least: dict[Factor, Rational] = {}
        holders: dict[Factor, int] = {}
        for monomial in form:
            for factor, exponent in monomial:
                least[factor] = min(exponent, least.get(factor, exponent))
                holders[factor] = holders.get(factor, 0) + 1
        common = tuple(sorted((f, e) for f, e in least.items() if e < 0 or holders[f] == len(form)))
        return common, self.without(form, common)

    def without(self, form: Form, common: Monomial) -> Form:
        """Each term with the exponents of `common` taken off."""
        if not common:
            return form
        self.spend(len(form) * len(common))
        rest: Form = {}
        for monomial, coefficient in form.items():
            exponents = dict(monomial)
            for factor, exponent in common:
                exponents[factor] = exact(exponents.get(factor, 0) - exponent)
            add_into(rest, self.term([power for power in exponents.items() if power[1]]), coefficient)
        return rest

    def factored(self, form: Form) -> Form:
        """The form as one term: its common factors and denominators, and one bracket for the rest."""
        front = ONE
        while len(form) > 1:
            common, rest = self.content(form)
            front = self.times(front, {common: 1})
            form = self.expanded(rest)
            if form is rest and len(form) > 1:
                bracket, divisor = self.wrap(BASE, None, form, scale=leading)
                form = {((bracket, 1),): divisor}
        return self.times(front, form)

    def grouped(self, form: Form) -> Form:
        """A polynomial in one activation as one term, so that a product of ten of them is one term too."""
        if len(form) > 1:
            if self.keeps_brackets and free_in(form):
                return self.factored(form)
            factors = {factor for monomial in form for factor, _ in monomial}
            if len(factors) == 1 and factors.pop().atom.kind & (FOLDED | STEP):
                return self.factored(form)
        return form

    def expanded(self, form: Form) -> Form:
        """The form with whole powers of its brackets multiplied out. It is the same object if there are none."""
        if not any(f.atom.kind == BASE and e >= 1 for monomial in form for f, e in monomial):
            return form
        total: Form = {}
        for monomial, coefficient in form.items():
            whole = tuple([(f, floor(e)) for f, e in monomial if f.atom.kind == BASE and e >= 1])
            term = self.without({monomial: 1}, whole)
            for bracket, count in whole:
                term = self.times(term, self.power(self.inside(bracket), count))
            add_into(total, term, coefficient)
        return self.expanded(total)

    def power(self, form: Form, exponent: Rational) -> Form:
        if exponent == 1:
            return form
        if exponent == 0:
            return ONE
        if len(form) > 1 and is_count(exponent):
            self.spend(int(exponent))
            result = form
            for _ in range(int(exponent) - 1):
                result = self.times(result, form)
            return result
        form = self.factored(form)
        if not form:
            if exponent < 0:
                raise NoProof
            return form
        if len(form) > 1:
            raise NoProof
        ((monomial, coefficient),) = form.items()
        if bits(coefficient) * magnitude(exponent) > MAX_BITS:
            raise OutOfWork
        if exponent.denominator != 1:
            return self._root(monomial, coefficient, exponent)
        count = int(exponent)
        value = coefficient**count if count > 0 else ratio(1, coefficient**-count)
        return scaled(self.term([(f, exact(e * count)) for f, e in monomial]), value)

    def _root(self, monomial: Monomial, coefficient: Rational, exponent: Rational) -> Form:
        """A fractional power. It passes to a factor only if that factor cannot be negative."""
        result = ONE
        for prime, count in primes(magnitude(coefficient)):
            whole, part = divmod(count * exponent, 1)
            result = self.times(result, self.power(constant(prime), whole))
            if part:
                result = self.times(result, single(self.wrap(BASE, None, constant(prime))[0], part))
        signs = [power_sign(*power) for power in monomial]
        split = coefficient > 0 and UNKNOWN not in signs
        rest = []
        for (factor, own), known in zip(monomial, signs, strict=True):
            if known == POSITIVE or split:
                result = self.times(result, self.size_power(factor, own, exponent))
            else:
                rest.append((factor, own))
        if coefficient > 0 and len(rest) == 1:
            return self.times(result, self.term([(rest[0][0], exact(rest[0][1] * exponent))]))
        if coefficient < 0 or rest:
            whole_rest = self.expanded({tuple(rest): 1 if coefficient > 0 else -1})
            if not rest or not whole_rest:
                raise NoProof
            bracket, divisor = self.wrap(BASE, None, whole_rest, scale=leading_size)
            return self.times(self.times(result, single(bracket, exponent)), self.power(constant(divisor), exponent))
        return result

    def size_power(self, factor: Factor, own: Rational, exponent: Rational) -> Form:
        """|factor^own| ^ exponent."""
        power = exact(own * exponent)
        if own.denominator == 1 and power % 2 and atom_sign(factor.atom) == UNKNOWN:
            factor = self.wrap(ABS, None, single(factor))[0]
        return self.term([(factor, power)])

    def absolute(self, form: Form) -> Form:
        total: Form = {}
        for monomial, coefficient in self.factored(form).items():
            if total:
                raise NoProof
            total = constant(magnitude(coefficient))
            for factor, own in monomial:
                total = self.times(total, self.size_power(factor, own, 1))
        return total

    def reciprocal(self, form: Form) -> Form:
        """1/u where u is not 0, and else 0. Unlike a negative power, this says nothing about u."""
        if is_nonzero(form):
            return self.power(form, -1)
        return single(self.wrap(RECIPROCAL, None, form)[0])

    def exp(self, form: Form) -> Form:
        result = ONE
        for monomial, coefficient in self.expanded(form).items():
            factor = factor_of({monomial: 1})
            if factor is not None and factor.atom.kind == LOG:
                result = self.times(result, self.power(self.inside(factor), coefficient))
            else:
                result = self.times(result, single(self.wrap(EXP, None, {monomial: 1})[0], exact(coefficient)))
        return result

    def log(self, form: Form) -> Form:
        """The logarithm. A factor leaves it only if that factor cannot be negative."""
        form = self.factored(form)
        if len(form) != 1:
            raise NoProof
        ((monomial, coefficient),) = form.items()
        total: Form = {}
        for prime, count in primes(magnitude(coefficient)):
            add_into(total, single(self.wrap(LOG, None, constant(prime))[0]), count)
        rest = []
        for factor, exponent in monomial:
            if exponent.denominator != 1 or atom_sign(factor.atom) != UNKNOWN:
                add_into(total, self._log_of_factor(factor), exponent)
            else:
                rest.append((factor, exponent))
        if coefficient > 0 and len(rest) == 1 and rest[0][1] % 2:
            add_into(total, self._log_of_factor(rest[0][0]), rest[0][1])
        elif rest:
            add_into(total, single(self.wrap(LOG, None, {tuple(rest): 1 if coefficient > 0 else -1})[0]))
        elif coefficient < 0:
            raise NoProof
        return total

    def _log_of_factor(self, factor: Factor) -> Form:
        if factor.atom.kind == EXP:
            return self.inside(factor)
        if factor.atom.kind == BASE and value_of(factor.atom.args[0]):
            return self.log(factor.atom.args[0])
        return single(self.wrap(LOG, None, single(factor))[0])

    def raised(self, base: Form, exponent: Form) -> Form:
        """A power whose exponent is any form."""
        value = value_of(exponent)
        if value is not None:
            return self.power(base, value)
        base = self.factored(base)
        if len(base) != 1:
            return single(self.wrap(POWER, None, base, exponent)[0])
        ((monomial, coefficient),) = base.items()
        positive = tuple([power for power in monomial if power_sign(*power) == POSITIVE])
        result = self.exp(self.times(exponent, self.log({positive: magnitude(coefficient)})))
        rest = [power for power in monomial if power not in positive]
        counts = all(is_count(c) and all(_counts(f, e) for f, e in term) for term, c in exponent.items())
        if not counts:
            whole: Form = {tuple(rest): 1 if coefficient > 0 else -1}
            return result if whole == ONE else self.times(result, single(self.wrap(POWER, None, whole, exponent)[0]))
        parts = [(constant(-1), 1)] * (coefficient < 0)
        parts += [(single(f), int(e)) if e.denominator == 1 else (single(f, e), 1) for f, e in rest]
        for part, own in parts:
            for term, count in exponent.items():
                raised = single(self.wrap(POWER, None, part, {term: 1})[0]) if term else part
                result = self.times(result, self.power(raised, own * count))
        return result

    def whole_power(self, base: Form, exponent: Form) -> Form:
        """A power of what is not 0. If the exponent is whole, all the laws of exponents hold."""
        base, exponent = self.factored(base), self.expanded(exponent)
        if len(base) != 1 or not is_whole(exponent):
            return self.raised(base, exponent)
        ((monomial, coefficient),) = base.items()
        result = self.raised(constant(magnitude(coefficient)), exponent)
        parts = [(constant(-1), 1)] * (coefficient < 0)
        parts += [(single(f), int(e)) if e.denominator == 1 else (single(f, e), 1) for f, e in monomial]
        for part, own in parts:
            for term, count in exponent.items():
                if term and sign(part) != POSITIVE:
                    moved, slots, ties, _ = self.canonical([part, {term: 1}])
                    atom = self.atom(POWER, "not of 0", moved, slots, 0, symmetries_of(ties))
                    atom.nonzero, atom.unit = True, value_of(part) == -1
                    raised = single(self.factor(atom, tuple(ties[0])))
                else:
                    raised = self.raised(part, {term: 1})
                result = self.times(result, self.power(raised, own * count))
        return result

    def step(self, form: Form) -> Form:
        """[form > 0]."""
        form = self.expanded(form)
        common, _ = self.content(form)
        form = self.expanded(self.without(form, tuple([p for p in common if atom_sign(p[0].atom) == POSITIVE])))
        if sign(form) == POSITIVE:
            return ONE
        if sign(scaled(form, -1)) != UNKNOWN:
            return {}
        if len(form) == 2 and all(f.atom.kind == EXP for monomial in form for f, _ in monomial):
            # exp keeps order. The two terms have opposite signs, or the sign of their sum would be known.
            below, above = (self.log({m: magnitude(form[m])}) for m in sorted(form, key=form.__getitem__))
            return self.step(minus(above, below))
        ordered = self._order(form)
        return single(self.wrap(STEP, None, form, scale=leading_size)[0]) if ordered is None else ordered

    def _order(self, form: Form) -> Form | None:
        """A comparison of an index with another, or with an end of its range, in terms of deltas and [i > j]."""
        positions = [(f.indices[0], c) for m, c in form.items() for f, _ in m if f.atom.kind == POSITION]
        if not positions or any(self.dim(index) in UNBOUNDED for index, _ in positions):
            return None
        index, slope = positions[0]
        first = self.position(index)
        if len(positions) == 2 and form == plus(ONE, minus(first, self.position(positions[1][0])), slope):
            return minus(ONE, self.step(minus(ONE, form))) if slope in (1, -1) else None
        if slope in (1, -1):
            others = minus(form, scaled(first, slope))
            ends = [value_of(plus(others, end, slope)) for end in (ONE, self.size(self.dim(index)))]
            lowest, highest = ends[:: int(slope)]
            if lowest is not None and lowest > 0:
                return ONE
            if highest is not None and highest <= 0:
                return {}
            if slope == 1 and lowest == 0:
                return minus(ONE, self.delta(-1, index))
            if slope == -1 and highest == 1:
                return self.delta(-1, index)
        return None

    def position(self, index: int) -> Form:
        atom = self.atom(POSITION, None, (), (renumbered(index, FIRST_SLOT),), 1)
        atom.sign = UNKNOWN if self.dim(index) == SIGNED else POSITIVE
        return self.entry(atom, (index,))

    def opposite(self, step: Factor) -> Form:
        return self.step(scaled(self.inside(step), -1))

    def function(self, name: str, form: Form) -> Form:
        """sin, cos or arctan, or sigmoid, tanh or relu with its definition still folded."""
        if not form:
            return constant({"cos": 1, "sigmoid": ratio(1, 2)}.get(name, 0))
        if name == "relu" and (sign(form) != UNKNOWN or sign(scaled(form, -1)) != UNKNOWN):
            return form if sign(form) != UNKNOWN else {}
        kind = WAVE if name in ("sin", "cos") else ARCTAN if name == "arctan" else FOLDED
        scale = None if name == "sigmoid" else leading_size if name == "relu" else leading_sign
        factor, divisor = self.wrap(kind, name, form, scale=scale)
        return scaled(single(factor), 1 if name == "cos" else divisor)


def _counts(factor: Factor, exponent: Rational) -> bool:
    """Whether the power is a whole number, 0 or more."""
    return is_count(exponent) and factor.atom.whole and atom_sign(factor.atom) != UNKNOWN
