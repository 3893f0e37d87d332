"""The index form's own derivative. It shares no rule with the calculus on trees that it checks.

It never divides by what might be 0: roots bring in RECIPROCAL and determinants ADJUGATE, which exist everywhere.
"""

from __future__ import annotations

from collections.abc import Mapping

from symbolic.index.algebra import Algebra, Tensor
from symbolic.index.forms import (
    ABS,
    ADJUGATE,
    ARCTAN,
    BASE,
    CALL,
    DET,
    ENTRY,
    EXP,
    FOLDED,
    INVERSE,
    LOG,
    ONE,
    POWER,
    PRODUCT,
    PSEUDO,
    RANGE,
    RECIPROCAL,
    STEP,
    SUM,
    TENSOR,
    WAITING,
    WAVE,
    Atom,
    Factor,
    Form,
    NoProof,
    Rational,
    add_into,
    exact,
    mask_of,
    minus,
    plus,
    ratio,
    scaled,
    single,
    switch_in,
)
from symbolic.index.rewriting import Rewriter, bit_of, substitution
from symbolic.index.signs import is_nonzero
from symbolic.terms.calls import FunctionSymbol

_WITNESS_DEPTH = 4


class Differentiator:
    """Differentials and partial derivatives, and through them the test that a form is almost never 0."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self._changes: dict[tuple[Atom, Atom, Atom], Form] = {}
        self._readers: dict[tuple[Atom, tuple[int, ...]], Rewriter] = {}
        self._seldom_zero: dict[Atom, bool] = {}

    def differential(self, form: Form, variable: Atom, change: Atom) -> Form:
        """The first-order change in a form when the tensor `variable` changes by the tensor `change`."""
        algebra, bit = self.algebra, bit_of(variable)
        total: Form = {}
        for monomial, coefficient in form.items():
            for k, (factor, exponent) in enumerate(monomial):
                if factor.atom.mask & bit and factor.atom.kind != STEP:
                    rest: Form = {monomial[:k] + monomial[k + 1 :]: 1}
                    if exponent != 1:
                        rest = algebra.times(rest, self._lowered(factor, exponent))
                    add_into(total, algebra.times(rest, self._of_factor(factor, variable, change)), coefficient)
        return total

    def partial(self, form: Form, variable: Atom, at: tuple[int, ...]) -> Form:
        """The derivative by one entry of a tensor; for a symmetric one, an entry of the symmetric part."""
        algebra, held = self.algebra, mask_of(form)
        serial = 0
        while held & bit_of(change := algebra.tensor(Tensor(variable.data.symbol, "change", serial))):
            serial += 1
        if (change, at) not in self._readers:
            unit = self._unit(dict(zip(change.slots, at, strict=True)))
            if change.symmetries:
                unit = scaled(plus(unit, self._unit(dict(zip(change.slots, at[::-1], strict=True)))), ratio(1, 2))
            self._readers[change, at] = substitution(algebra, change, unit)
        return self._readers[change, at](self.differential(form, variable, change))

    def _unit(self, at: Mapping[int, int]) -> Form:
        unit = ONE
        for slot, index in at.items():
            unit = self.algebra.times(unit, self.algebra.delta(slot, index))
        return unit

    def _lowered(self, factor: Factor, exponent: Rational) -> Form:
        """The derivative of u^exponent by u."""
        algebra = self.algebra
        if 0 < exponent < 1:
            return algebra.times({((factor, exponent),): exponent}, algebra.reciprocal(single(factor)))
        return {((factor, exact(exponent - 1)),): exponent}

    def _of_factor(self, factor: Factor, variable: Atom, change: Atom) -> Form:
        algebra, atom = self.algebra, factor.atom
        if atom is variable:
            return algebra.entry(change, factor.indices)
        key = atom, variable, change
        if key not in self._changes:
            inner = [self.differential(arg, variable, change) for arg in atom.args]
            chain = self._through_call if atom.kind == CALL else self._chain
            self._changes[key] = chain(atom, *inner) if any(inner) else {}
        return algebra.rename(self._changes[key], dict(zip(atom.slots, factor.indices, strict=True)))

    def _through_call(self, atom: Atom, *changes: Form) -> Form:
        """The chain rule, with the function's formal derivatives."""
        algebra, head = self.algebra, atom.data
        if not isinstance(head.function, FunctionSymbol):
            raise NoProof
        total: Form = {}
        for k, change in enumerate(changes):
            if change:
                deeper = head._replace(by=tuple(sorted([*head.by, k])))
                axes, inner = algebra.change_axes(deeper), algebra.axes(head.takes[k])
                summed = tuple([algebra.named(("change", i), algebra.dim(i)) for i in inner])
                names = dict(zip(axes.pop(deeper.by.index(k)), summed, strict=True))
                names.update(zip(sum(axes, ()), sum(algebra.change_axes(head), ()), strict=True))
                slope = algebra.rename(algebra.call(deeper, atom.args), names)
                moved = algebra.rename(change, dict(zip(inner, summed, strict=True)))
                add_into(total, algebra.total(algebra.times(slope, moved), summed))
        return total

    def _chain(self, atom: Atom, du: Form, *others: Form) -> Form:
        """The change in an atom, given those in its arguments."""
        algebra, kind, u = self.algebra, atom.kind, atom.args[0]
        if (kind == ENTRY or (kind == RANGE and atom.data == "sum")) and not any(others):
            return algebra.rebuild(atom, [du, *atom.args[1:]])
        if kind & (SUM | BASE):
            du = algebra.grouped(du) if algebra.keeps_brackets else du
            return algebra.total(du, atom.data) if kind == SUM else du
        itself = algebra.whole(atom)
        if kind == INVERSE:
            return scaled(algebra.matmul(algebra.matmul(itself, du, atom.data), itself, atom.data), -1)
        if kind == DET:
            return algebra.trace(algebra.matmul(algebra.adjugate(u, atom.data), du, atom.data), atom.data)
        if kind == ADJUGATE and self.seldom_zero(det := algebra.det(u, atom.data)):
            turned = algebra.matmul(itself, du, atom.data)
            both = minus(
                algebra.times(algebra.trace(turned, atom.data), itself), algebra.matmul(turned, itself, atom.data)
            )
            return algebra.times(algebra.reciprocal(det), both)
        if kind == PSEUDO:
            return self._of_pseudo_inverse(atom, du)
        if kind == PRODUCT and self.seldom_zero(u):
            return algebra.times(itself, algebra.total(algebra.times(du, algebra.reciprocal(u)), (atom.data,)))
        if kind == POWER and self.seldom_zero(u):
            v = atom.args[1]
            rate = algebra.times(algebra.times(v, du), algebra.reciprocal(u))
            if dv := others[0]:
                # An exponent that moves through all real numbers needs a positive base.
                if not self._moves(v, _WITNESS_DEPTH):
                    raise NoProof
                rate = plus(rate, algebra.times(algebra.log(u), dv))
            return algebra.times(itself, rate)
        return algebra.times(self._slope(atom, itself, u), du)

    def _of_pseudo_inverse(self, atom: Atom, change: Form) -> Form:
        """This holds where the rank is constant, and elsewhere the pseudo-inverse is not even continuous."""
        algebra, (m, n), matrix = self.algebra, atom.data, atom.args[0]
        mul, pseudo = algebra.matmul, algebra.whole(atom)
        flipped, turned = algebra.transposed(pseudo, (n, m)), algebra.transposed(change, (m, n))
        off_columns = minus(algebra.identity(m), mul(matrix, pseudo, n))
        off_rows = minus(algebra.identity(n), mul(pseudo, matrix, m))
        outside = mul(mul(pseudo, flipped, m), mul(turned, off_columns, m), n)
        inside = mul(mul(off_rows, turned, n), mul(flipped, pseudo, n), m)
        return minus(plus(outside, inside), mul(mul(pseudo, change, m), pseudo, n))

    def _slope(self, atom: Atom, itself: Form, u: Form) -> Form:
        algebra, kind = self.algebra, atom.kind
        if kind == EXP:
            return itself
        if kind == LOG:
            return algebra.power(u, -1)
        if kind == RECIPROCAL:
            return scaled(algebra.power(itself, 2), -1)
        if kind == ABS:
            return minus(algebra.step(u), algebra.step(scaled(u, -1)))
        if kind == ARCTAN:
            return algebra.power(plus(ONE, algebra.power(u, 2)), -1)
        if kind == WAVE:
            return algebra.function("cos", u) if atom.data == "sin" else scaled(algebra.function("sin", u), -1)
        if kind == FOLDED and atom.data == "relu":
            return algebra.step(u)
        if kind == FOLDED:
            return algebra.grouped(minus(itself if atom.data == "sigmoid" else ONE, algebra.power(itself, 2)))
        raise NoProof

    def seldom_zero(self, form: Form, depth: int = _WITNESS_DEPTH) -> bool:
        """Whether the form is 0 only on a null set, at every size, index and value of the thin symbols.

        That is so if it is never 0, or if it holds for a partial derivative: a function is almost nowhere both 0
        and moving.
        """
        if not form or is_nonzero(form):
            return bool(form)
        if len(form) == 1:
            (monomial,) = form
            return all(is_nonzero(single(f, e)) or self._atom_seldom_zero(f.atom) for f, e in monomial)
        if self._moves(form, depth):
            return True
        switch = switch_in(form)
        return switch is not None and all(
            self.seldom_zero(self.algebra.assuming(form, switch, value), depth)
            for value in (1, -1 if switch.atom.unit else 0)
        )

    def _atom_seldom_zero(self, atom: Atom) -> bool:
        if atom.kind == TENSOR:
            return atom.data.role != "constrained" and not atom.mask & WAITING and not atom.whole
        if atom.kind & (BASE | ABS | RECIPROCAL | ARCTAN | POWER | PRODUCT) or atom.data == "tanh":
            return self.seldom_zero(atom.args[0])
        if atom.kind == DET:
            return self._seldom_singular(atom)
        if atom.kind == WAVE:
            return self._moves(atom.args[0], _WITNESS_DEPTH)
        if atom not in self._seldom_zero:
            self._seldom_zero[atom] = False  # while it is being decided, since an atom may come back in its derivative
            try:
                found = atom.kind == SUM and self._moves(self.algebra.whole(atom), _WITNESS_DEPTH)
            finally:
                del self._seldom_zero[atom]
            self._seldom_zero[atom] = found
        return self._seldom_zero[atom]

    def _seldom_singular(self, det: Atom) -> bool:
        """Whether the matrix is a freely varying one plus terms that do not hold it."""
        matrix = det.args[0]
        for monomial in matrix:
            tensor = self.algebra.as_tensor({monomial: 1}, det.data)
            others = mask_of({other: 1 for other in matrix if other != monomial})
            if tensor and self._atom_seldom_zero(atom := self.algebra.tensor(tensor)) and not others & bit_of(atom):
                return True
        return False

    def _moves(self, form: Form, depth: int) -> bool:
        if not depth:
            return False
        algebra = self.algebra
        for variable, at in self._witnesses(form):
            # Fixed positions and the slots of this form must not meet the names inside the atoms being rewritten.
            names = tuple([algebra.named(("witness", k), algebra.dim(s)) for k, s in enumerate(variable.slots)])
            try:
                slope = algebra.rename(self.partial(form, variable, names), dict(zip(names, at, strict=True)))
            except NoProof:
                algebra.spend(0)
                continue
            if self.seldom_zero(slope, depth - 1):
                return True
        return False

    def _witnesses(self, form: Form) -> list[tuple[Atom, tuple[int, ...]]]:
        """Entries worth differentiating by: those of freely varying tensors in the shortest terms, or else deeper."""
        algebra = self.algebra
        found: dict[tuple[Atom, tuple[int, ...]], None] = {}
        inner = []
        for tokens, bound in sorted((algebra.opened(term) for term in form), key=lambda term: len(term[0])):
            for atom, indices, _ in tokens:
                at = tuple([-1 if index in bound else index for index in indices])
                if atom.kind == TENSOR and self._atom_seldom_zero(atom):
                    found[atom, at] = None
                elif atom.kind & (BASE | EXP | LOG | ABS | FOLDED | WAVE | ARCTAN) and atom.mask & TENSOR:
                    inner.append((atom, dict(zip(atom.slots, at, strict=True))))
        if inner and not found:
            atom, names = inner[0]
            return [(leaf, tuple([names.get(i, i) for i in at])) for leaf, at in self._witnesses(atom.args[0])]
        return list(found)[:3]
