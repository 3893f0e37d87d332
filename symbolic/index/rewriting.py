"""Rewriting a form from the inside out."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from symbolic.index.algebra import Algebra
from symbolic.index.forms import FIRST_TENSOR_BIT, ONE, Atom, Factor, Form, Rational, add_into

# Given an atom, its rewritten arguments and an exponent: that power in the atom's slots, or None for no change.
Rule = Callable[[Atom, Sequence[Form], Rational], Form | None]


class Rewriter:
    """Applies a rule to each atom that is or holds something of `mask`. `finish` then sees each whole sum."""

    def __init__(self, algebra: Algebra, mask: int, rule: Rule, finish: Callable[[Form], Form] | None = None) -> None:
        self._algebra, self._mask, self._rule, self._finish = algebra, mask, rule, finish
        self._args: dict[Atom, tuple[Form, ...]] = {}
        self._images: dict[tuple[Atom, Rational], Form | None] = {}

    def __call__(self, form: Form) -> Form:
        algebra = self._algebra
        algebra.spend(len(form))
        total: Form = {}
        for monomial, coefficient in form.items():
            kept = []
            changed = ONE
            for factor, exponent in monomial:
                image = self._power(factor, exponent) if factor.atom.mask & self._mask else None
                if image is None:
                    kept.append((factor, exponent))
                else:
                    changed = algebra.times(changed, image)
            add_into(total, algebra.times({tuple(kept): 1}, changed), coefficient)
        return self._finish(total) if self._finish else total

    def _power(self, factor: Factor, exponent: Rational) -> Form | None:
        algebra, atom = self._algebra, factor.atom
        if (atom, exponent) not in self._images:
            if atom not in self._args:
                self._args[atom] = tuple([self(arg) for arg in atom.args])
            args = self._args[atom]
            image = self._rule(atom, args, exponent)
            if image is None and args != atom.args:
                image = algebra.power(algebra.rebuild(atom, args), exponent)
            self._images[atom, exponent] = image
        image = self._images[atom, exponent]
        if image is None or atom.slots == factor.indices:
            return image
        return algebra.rename(image, dict(zip(atom.slots, factor.indices, strict=True)))


def bit_of(tensor: Atom) -> int:
    """The bit that marks what holds this tensor."""
    return tensor.mask >> FIRST_TENSOR_BIT << FIRST_TENSOR_BIT


def substitution(algebra: Algebra, tensor: Atom, value: Form) -> Rewriter:
    """Puts `value`, a form in ROW and COLUMN, in the place of a tensor."""
    return Rewriter(algebra, bit_of(tensor), lambda atom, _, e: algebra.power(value, e) if atom is tensor else None)
