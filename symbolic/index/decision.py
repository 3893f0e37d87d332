"""Deciding that a form is 0 when its terms do not simply cancel."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from symbolic.index.blocks import Place, place
from symbolic.index.derivative import Differentiator
from symbolic.index.forms import (
    BASE,
    CONSTANT,
    CONSTRAINED,
    EXP,
    INVERSE,
    MIDDLE,
    PLACE,
    STEP,
    SUM,
    TENSOR,
    WAVE,
    Factor,
    Form,
    Monomial,
    NoProof,
    Rational,
    add_into,
    atoms_within,
    factor_of,
    factors_in,
    free_in,
    is_count,
    mask_of,
    minus,
    plus,
    ratio,
    renumbered,
    scaled,
    single,
    value_of,
)
from symbolic.index.relations import Relations
from symbolic.index.rewriting import bit_of, substitution
from symbolic.index.signs import is_nonzero
from symbolic.index.stages import Stages
from symbolic.index.summands import Summands

_MOST_MULTIPLIERS = 2  # inverses by whose matrices one proof multiplies through


class Decision:
    """Each method turns the claim that a form is 0 into claims that imply it."""

    def __init__(self, differentiator: Differentiator, stages: Stages, relations: Relations) -> None:
        algebra = differentiator.algebra
        self._algebra, self._differentiator, self._stages, self._relations = algebra, differentiator, stages, relations
        self._summand = Summands(algebra)

    def vanishes(self, form: Form, multipliers: int = _MOST_MULTIPLIERS) -> bool:
        while True:
            self._algebra.spend(1)
            form = self._relations(self._stages.expanded(self._stages.signed(form)))
            if not form:
                return True
            cleared = self._cleared(form)
            if cleared is form:
                break
            form = cleared
        step = next((factor for factor in factors_in(form) if factor.atom.kind == STEP), None)
        if step is not None:
            return all(self.vanishes(case, multipliers) for case in self._cases(form, step))
        if mask_of(form) & WAVE and self._waves_cancel(form):
            return True
        if (summand := self._summand(form)) is not None and self.vanishes(summand, multipliers):
            return True
        if (parts := self._parts(form)) is not None:
            return all(self.vanishes(part, multipliers) for part in parts)
        if not multipliers or not mask_of(form) & INVERSE:
            return False
        return any(self.vanishes(product, multipliers - 1) for product in self._multiplied(self._stripped(form)))

    def _cleared(self, form: Form) -> Form:
        """The form times its denominators, which exist and so are not 0. The same object if it has none."""
        algebra = self._algebra
        below = [(f, e) for f, e in algebra.content(form)[0] if e < 0 and f.atom.kind != EXP]
        if len(below) > 2:
            # Many denominators would multiply out to very many terms, so first cancel those that divide.
            shorter = form
            for factor, exponent in below:
                shorter = self._cancelled(shorter, factor, exponent) if factor.atom.kind == BASE else shorter
            if shorter is not form:
                return shorter
        return algebra.without(form, tuple(below))

    def _cancelled(self, form: Form, bracket: Factor, exponent: Rational) -> Form:
        algebra = self._algebra
        terms = {monomial: value for monomial, value in form.items() if (bracket, exponent) in monomial}
        common, numerator = algebra.content(terms)
        quotient, remainder = self._divided(numerator, algebra.inside(bracket))
        if remainder or not terms:
            return form
        return plus(minus(form, terms), algebra.times(algebra.times({common: 1}, single(bracket)), quotient))

    def _divided(self, form: Form, divisor: Form) -> tuple[Form, Form]:
        """Quotient and remainder, as of polynomials."""
        algebra = self._algebra
        if any(exponent < 0 for monomial in (*form, *divisor) for _, exponent in monomial):
            return {}, form
        lead = max(divisor, key=_lexical)
        quotient: Form = {}
        remainder: Form = {}
        left = dict(form)
        while left:
            algebra.spend(1 + len(left) // 8)
            top = max(left, key=_lexical)
            exponents = dict(top)
            if all(exponents.get(factor, 0) >= exponent for factor, exponent in lead):
                part = algebra.without({top: ratio(left[top], divisor[lead])}, lead)
                add_into(quotient, part)
                add_into(left, algebra.times(part, divisor), -1)
            else:
                add_into(remainder, {top: left.pop(top)})
        return quotient, remainder

    def _cases(self, form: Form, step: Factor) -> Iterator[Form]:
        """The form where u > 0, where u < 0 and where u = 0, for the indicator [u > 0]."""
        algebra, u = self._algebra, self._algebra.inside(step)
        lead = max(u, key=_lexical)
        # The indicators [slope u + shift > 0], which the sign of u may settle.
        lines = []
        for other in factors_in(form):
            if other.atom.kind == STEP and lead in (v := algebra.inside(other)):
                slope = ratio(v[lead], u[lead])
                if (shift := value_of(plus(v, u, -slope))) is not None:
                    lines.append((other, slope, shift))
        for side in (1, -1, 0):
            case = form
            for other, slope, shift in lines:
                if slope * side * shift >= 0:
                    case = algebra.assuming(case, other, int(slope * side + shift > 0))
            yield case if side else self._where_zero(case, u)

    def _where_zero(self, form: Form, u: Form) -> Form:
        """The form where u = 0: with a scalar symbol solved for if one can be, and else its remainder by u."""
        algebra = self._algebra
        for monomial, slope in u.items():
            factor, rest = factor_of({monomial: 1}), minus({monomial: slope}, u)
            if factor is None or factor.atom.kind != TENSOR or factor.indices or free_in(rest):
                continue
            if not mask_of(rest) & bit_of(factor.atom):
                with suppress(NoProof):
                    return substitution(algebra, factor.atom, scaled(rest, ratio(1, slope)))(form)
        u, form = (
            algebra.without(f, tuple([p for p in algebra.content(f)[0] if is_nonzero(single(*p))])) for f in (u, form)
        )
        return self._divided(form, u)[1]

    def _waves_cancel(self, form: Form) -> bool:
        """Write each sine and cosine as exponentials of imaginary angles, which multiply by adding."""
        algebra = self._algebra
        pi = factor_of(algebra.whole(algebra.atom(CONSTANT, None)))
        half_turn: Monomial = ((pi, 1),) if pi is not None else ()
        total: dict[tuple[Monomial, frozenset[tuple[Monomial, Rational]]], Rational] = {}
        for monomial, coefficient in form.items():
            waves = [(f, int(e)) for f, e in monomial if f.atom.kind == WAVE and is_count(e)]
            angles: list[Form] = [{}]
            for wave, count in waves:
                angle = algebra.expanded(algebra.inside(wave))
                if wave.atom.data == "sin":
                    angle = plus(angle, {half_turn: ratio(-1, 2)})
                for _ in range(count):
                    algebra.spend(4 * len(angles))
                    angles = [plus(old, angle, way) for old in angles for way in (1, -1)]
            rest = tuple([power for power in monomial if power not in waves])
            for angle in angles:
                turns, part = divmod(angle.get(half_turn, 0), 1)
                key = rest, frozenset({**angle, half_turn: part}.items())
                total[key] = total.get(key, 0) + ratio(-coefficient if turns % 2 else coefficient, len(angles))
        return not any(total.values())

    def _parts(self, form: Form) -> list[Form] | None:
        """The form on each part of a stack, if a free index runs over one."""
        algebra, free = self._algebra, free_in(form)
        for monomial in form if mask_of(form) & PLACE else ():
            for atom, indices, _ in algebra.opened(monomial)[0]:
                if atom.kind == PLACE and indices[0] in free:
                    parts, outer = atom.data.parts, indices[0]
                    inner = [algebra.fresh(size, form) for size in parts]
                    places = [place(algebra, Place(parts, k), outer, index) for k, index in enumerate(inner)]
                    return [algebra.total(algebra.times(where, form), (outer,)) for where in places]
        return None

    def _stripped(self, form: Form) -> Form:
        """From w^T g, the vector g. An inverse between two vectors then has a free index to multiply at."""
        algebra = self._algebra
        first, held = min(form), 0
        for function in atoms_within(~(SUM | TENSOR), form):
            held |= function.mask
        for atom in dict.fromkeys(atom for atom, _, _ in algebra.opened(first)[0]):
            if atom.kind == TENSOR and len(atom.slots) == 1 and not atom.mask & CONSTRAINED and not bit_of(atom) & held:
                at = (algebra.fresh(algebra.dim(atom.slots[0]), form),)
                inner = self._differentiator.partial(form, atom, at)
                again = algebra.total(algebra.times(algebra.entry(atom, at), inner), at)
                degree = ratio(again.get(first, 0), form[first])
                if is_count(degree) and again == scaled(form, degree):
                    return self._stripped(inner)
        return form

    def _multiplied(self, form: Form) -> Iterator[Form]:
        """The form times a matrix whose inverse it holds at a free index, the longest matrix first."""
        algebra, free = self._algebra, free_in(form)
        ends = {
            (atom, side, index): None
            for monomial in form
            for atom, indices, _ in algebra.opened(monomial)[0]
            if atom.kind == INVERSE and len(indices) == 2
            for side, index in enumerate(indices)
            if index in free
        }
        for atom, side, index in sorted(ends, key=lambda end: (-len(end[0].args[0]), -end[0].number))[:4]:
            middle = renumbered(index, MIDDLE)
            matrix = algebra.rename(atom.args[0], {atom.slots[side]: index, atom.slots[1 - side]: middle})
            yield algebra.total(algebra.times(matrix, algebra.rename(form, {index: middle})), (middle,))


def _lexical(monomial: Monomial) -> Monomial:
    """An order of monomials that multiplying keeps."""
    return monomial[::-1]
