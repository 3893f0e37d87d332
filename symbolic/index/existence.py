"""What follows from the fact that both sides exist: their denominators are not 0, and their inverses are there."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property

from symbolic.index.algebra import Algebra
from symbolic.index.derivative import Differentiator
from symbolic.index.forms import (
    ABS,
    ADJUGATE,
    ARCTAN,
    BASE,
    DELTA,
    DET,
    ENTRY,
    EXP,
    FOLDED,
    HIT,
    INVERSE,
    LOG,
    LOG_ABS,
    ONE,
    POWER,
    PRODUCT,
    PSEUDO,
    RANGE,
    RECIPROCAL,
    SUM,
    TENSOR,
    UNBOUNDED,
    WAVE,
    Atom,
    Factor,
    Form,
    NoProof,
    Rational,
    atoms_within,
    constant,
    exact,
    factor_of,
    factors_in,
    free_in,
    is_count,
    is_whole,
    mask_of,
    minus,
    powers_within,
    single,
    value_of,
)
from symbolic.index.rewriting import Rewriter, bit_of
from symbolic.index.signs import POSITIVE, is_nonzero, power_sign, sign
from symbolic.terms.tree import Node

_UNSETTLED = RECIPROCAL | ADJUGATE | PSEUDO | POWER | PRODUCT
_ALL_KINDS = -1
_CONTINUOUS = TENSOR | SUM | PRODUCT | BASE | EXP | LOG | ABS | FOLDED | WAVE | ARCTAN | INVERSE | DET | ADJUGATE


class Existence:
    """The evidence in some forms. Of what holds a `varied` name, it counts too that it is 0 on a null set only."""

    def __init__(self, differentiator: Differentiator, forms: Sequence[Form], varied: Collection[Node] = ()) -> None:
        self.algebra, self._forms, self._varied = differentiator.algebra, forms, varied
        self._seldom_zero = differentiator.seldom_zero

    def settle(self, form: Form) -> Form:
        """Turn reciprocals, adjugates and pseudo-inverses into true inverses where those exist, and align powers."""
        if not mask_of(form) & _UNSETTLED:
            return form
        return Rewriter(self.algebra, _UNSETTLED, self._rule)(form)

    def split_roots(self, form: Form) -> Form:
        """sqrt(u v) = sqrt(u) sqrt(v) and |u| = u, where a root or logarithm of u shows that it is not negative."""
        if not mask_of(form) & (BASE | ABS) or not self._nonnegative:
            return form
        return Rewriter(self.algebra, BASE | ABS, self._split_root)(form)

    @cached_property
    def _nonnegative(self) -> set[Atom]:
        found = [factor for factor, exponent in powers_within(~EXP, *self._forms) if exponent.denominator != 1]
        found += [f for atom in atoms_within(LOG, *self._forms) if (f := factor_of(atom.args[0])) is not None]
        return throughout(self.algebra, found)

    def _split_root(self, atom: Atom, args: Sequence[Form], exponent: Rational) -> Form | None:
        algebra = self.algebra
        if atom.kind != ABS and (atom.kind != BASE or exponent.denominator == 1):
            return None
        parts = algebra.factored(args[0])
        if len(parts) != 1 or parts == algebra.whole(atom):
            return None
        ((monomial, coefficient),) = parts.items()
        if coefficient < 0 or any(f.atom not in self._nonnegative and not power_sign(f, e) for f, e in monomial):
            return None
        image = algebra.power(constant(coefficient), exponent)
        for factor, own in monomial:
            if factor.atom in self._nonnegative:
                image = algebra.times(image, algebra.term([(factor, exact(own * exponent))]))
            else:
                image = algebra.times(image, algebra.size_power(factor, own, exponent))
        return image

    @cached_property
    def _nonzero(self) -> set[Atom]:
        """The atoms that are not 0 at any values of their slots."""
        powers = list(powers_within(_ALL_KINDS, *self._forms))
        found = [factor for factor, exponent in powers if exponent < 0]
        for atom in dict.fromkeys(factor.atom for factor, _ in powers):
            if atom.kind & (INVERSE | LOG):
                form = atom.args[0] if atom.kind == LOG else self.algebra.det(atom.args[0], atom.data)
                found += [factor for monomial in form for factor, _ in monomial if len(form) == 1]
        return throughout(self.algebra, found)

    def _is_nonzero(self, form: Form) -> bool:
        form = self.algebra.factored(form)
        return len(form) == 1 and all(
            is_nonzero(single(factor, exponent))
            or factor.atom in self._nonzero
            or (holds_any(form, self._varied) and self._seldom_zero(single(factor)))
            for monomial in form
            for factor, exponent in monomial
        )

    def generically_nonzero(self, form: Form) -> bool:
        """Whether an equation between the forms follows from the case in which this is not 0.

        It does if that case is dense, and the forms are continuous in what moves towards it.
        """
        if self._is_nonzero(form):
            return True
        moving = 0
        for tensor in atoms_within(TENSOR, form):
            moving |= bit_of(tensor) * self._seldom_zero(self.algebra.whole(tensor))
        powers = [(f, e) for f, e in powers_within(_ALL_KINDS, form, *self._forms) if f.atom.mask & moving]
        inside = all(e.denominator == 1 or sign(single(f)) == POSITIVE for f, e in powers)
        return inside and all(self.continuous(f.atom, moving) for f, _ in powers) and self._seldom_zero(form)

    @staticmethod
    def continuous(atom: Atom, moving: int) -> bool:
        """Whether the atom's own operation is continuous, on an open set, as the tensors with these bits move."""
        if atom.kind & (POWER | ENTRY | RANGE):
            fixed = not any(mask_of(arg) & moving for arg in atom.args[1:])
            return fixed and (atom.kind != POWER or is_whole(atom.args[1]))
        return bool(atom.kind & _CONTINUOUS)

    def holds_at(self, form: Form, index: int, position: Form) -> bool:
        """Whether a form that exists at some values of an index is known to exist at this one."""
        algebra = self.algebra
        position = algebra.rename(position, {i: algebra.named(("held", i), algebra.dim(i)) for i in free_in(position)})
        try:
            return self._holds_at(form, index, position)
        except NoProof:
            algebra.spend(0)
            return False

    def _holds_at(self, form: Form, index: int, position: Form) -> bool:
        algebra = self.algebra
        for factor, exponent in {power: None for term in form for power in term if index in power[0].indices}:
            atom = factor.atom
            slots = [slot for slot, i in list(zip(atom.slots, factor.indices, strict=True))[atom.own :] if i == index]
            for slot in slots:
                if not all(self._holds_at(arg, slot, position) for arg in atom.args):
                    return False
                if not self.allows(atom, [algebra.at(arg, slot, position) for arg in atom.args]):
                    return False
            plain = is_count(exponent) or (exponent.denominator == 1 and is_nonzero(single(factor)))
            if not (plain or self.has_power(algebra.at(single(factor), index, position), exponent)):
                return False
        return True

    def has_power(self, form: Form, exponent: Rational) -> bool:
        """Whether this power is known to exist."""
        return (exponent > 0 or self._is_nonzero(form)) and (exponent.denominator == 1 or self._is_nonnegative(form))

    def allows(self, atom: Atom, args: Sequence[Form]) -> bool:
        """Whether the atom's operation exists at these arguments, which do."""
        algebra, first = self.algebra, args[0]
        if atom.kind & (LOG | LOG_ABS):
            return self._is_nonzero(first) and (atom.kind == LOG_ABS or self._is_nonnegative(first))
        if atom.kind == INVERSE:
            return self._is_nonzero(algebra.det(first, atom.data))
        if atom.kind == POWER:
            if self._is_nonzero(first) or (atom.nonzero and first == atom.args[0]):
                return is_whole(args[1]) or self._is_nonnegative(first)
            return is_whole(args[1]) and algebra.never_negative(args[1]) and not atom.nonzero
        if atom.kind == HIT:
            room = minus(algebra.size(algebra.dim(atom.data)), first)
            return algebra.never_negative(minus(first, ONE)) and algebra.never_negative(room)
        return atom.kind != RANGE

    def _is_nonnegative(self, form: Form) -> bool:
        parts = self.algebra.factored(form)
        return self.algebra.never_negative(form) or all(
            value > 0 and all(f.atom in self._nonnegative or power_sign(f, e) for f, e in term)
            for term, value in parts.items()
        )

    def _rule(self, atom: Atom, args: Sequence[Form], exponent: Rational) -> Form | None:
        algebra = self.algebra
        image = None
        if atom.kind == RECIPROCAL and self._is_nonzero(atom.args[0]):
            image = algebra.power(args[0], -1)
        elif atom.kind == ADJUGATE and self._is_nonzero(algebra.det(atom.args[0], atom.data)):
            image = algebra.times(algebra.det(args[0], atom.data), algebra.inverse(args[0], atom.data))
        elif atom.kind == PSEUDO:
            image = self._full_rank(atom)
        elif atom.kind == POWER:
            image = self._from_lowest(atom)
        elif atom.kind == PRODUCT:
            image = self._without_exception(atom)
        return None if image is None else algebra.power(image, exponent)

    def _full_rank(self, atom: Atom) -> Form | None:
        algebra, matrix = self.algebra, atom.args[0]
        rows, columns = atom.data
        if rows == columns and self._is_nonzero(algebra.det(matrix, rows)):
            return algebra.inverse(matrix, rows)
        flipped = algebra.transposed(matrix, atom.data)
        if self._is_nonzero(algebra.det(gram := algebra.matmul(flipped, matrix, rows), columns)):
            return algebra.matmul(algebra.inverse(gram, columns), flipped, columns)
        if self._is_nonzero(algebra.det(gram := algebra.matmul(matrix, flipped, columns), rows)):
            return algebra.matmul(flipped, algebra.inverse(gram, rows), rows)
        return None

    def _without_exception(self, atom: Atom) -> Form | None:
        """The product over j != i is the product over all j, divided by a factor that is not 0."""
        algebra, row = self.algebra, atom.data
        body = algebra.expanded(atom.args[0])
        delta = next((f for f in factors_in(body) if f.atom.kind == DELTA and row in f.indices), None)
        if delta is None or not self._is_nonzero(usual := algebra.assuming(body, delta, 0)):
            return None
        there = {row: next(index for index in delta.indices if index != row)}
        exception = algebra.times(algebra.rename(body, there), algebra.power(algebra.rename(usual, there), -1))
        return algebra.times(algebra.product(usual, row), exception)

    def _from_lowest(self, atom: Atom) -> Form | None:
        """u^(v + k) = u^v u^k, for a whole k > 0 and a power u^v that is known to exist."""
        algebra, (base, exponent) = self.algebra, atom.args
        if any(algebra.dim(slot) in UNBOUNDED for slot in atom.slots):
            return None
        peers = [other for other in atoms_within(POWER, *self._forms) if other.args[0] == base]
        gaps = [value_of(minus(exponent, other.args[1])) for other in peers]
        gap = max(gap for gap in [0, *gaps] if gap is not None and gap.denominator == 1)
        if not gap:
            return None
        return algebra.times(algebra.raised(base, minus(exponent, constant(gap))), algebra.power(base, gap))


def holds_any(form: Form, names: Collection[Node]) -> bool:
    return bool(names) and any(tensor.data.symbol in names for tensor in atoms_within(TENSOR, form))


def throughout(algebra: Algebra, factors: Sequence[Factor]) -> set[Atom]:
    """The atoms that these factors cover at all values of their slots, as x_i does and x_1 or A_ii does not."""
    return {
        f.atom
        for f in factors
        if len(set(f.indices)) == len(f.indices) and all(i >= 0 and algebra.dim(i) not in UNBOUNDED for i in f.indices)
    }
