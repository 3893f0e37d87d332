"""Rewritings that keep a form's value and show more of its structure. Each costs more than leaving it undone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import floor

from symbolic.index.algebra import Tensor
from symbolic.index.convert import Converter
from symbolic.index.existence import holds_any
from symbolic.index.forms import (
    ABS,
    ARCTAN,
    BASE,
    CONSTRAINED,
    EXP,
    FOLDED,
    LOG,
    LOG_ABS,
    ONE,
    POSITION,
    POWER,
    PRODUCT,
    RANGE,
    STEP,
    TENSOR,
    WAITING,
    WAVE,
    Atom,
    Form,
    Rational,
    add_into,
    constant,
    factor_of,
    magnitude,
    mask_of,
    minus,
    plus,
    ratio,
    scaled,
    single,
    switch_in,
)
from symbolic.index.rewriting import Rewriter, Rule, substitution
from symbolic.index.signs import POSITIVE, sign
from symbolic.terms import build
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.tree import Node

_ARGUMENT = build.symbol("")
_TOTAL = EXP | STEP | WAVE | ARCTAN  # functions that exist at every number


class Stages:
    """Each attribute is one rewriting, from form to form."""

    def __init__(self, convert: Converter) -> None:
        self._algebra, self._convert = convert.algebra, convert
        self.constrained = self._stage(WAITING, self._constrained)
        self.without_ties = cache(lambda varied: self._stage(STEP, partial(self._without_ties, varied)))
        self.unfolded = self._stage(FOLDED, self._unfolded)
        self.expanded = self._stage(BASE, lambda *_: None, self._algebra.expanded)
        self.signed = self._stage(ABS, self._signed)
        self.split_logs = self._stage(LOG, self._split_log)
        self.symmetric_orders = self._stage(POSITION, self._symmetric_order)
        self.by_cases = self._stage(CONSTRAINED | STEP, self._by_cases)

    def _stage(self, mask: int, rule: Rule, finish: Callable[[Form], Form] | None = None) -> Callable[[Form], Form]:
        rewrite = Rewriter(self._algebra, mask, rule, finish)
        return lambda form: rewrite(form) if mask_of(form) & mask else form

    def _constrained(self, atom: Atom, _: Sequence[Form], exponent: Rational) -> Form | None:
        """A symbol's thin properties come into use."""
        if atom.kind != TENSOR:
            return None
        algebra, symbol = self._algebra, atom.data.symbol
        image = algebra.whole(algebra.tensor(Tensor(symbol, "constrained")))
        if symbol.has("diagonal"):
            image = algebra.times(algebra.identity(symbol.shape[0]), image)
        return algebra.power(image, exponent)

    def _without_ties(self, varied: frozenset[Node], atom: Atom, args: Sequence[Form], _: Rational) -> Form | None:
        """Almost everywhere [u < 0] = 1 - [u > 0], if u holds a varied name and is 0 on a null set at most."""
        if atom.kind != STEP:
            return None
        step = self._algebra.step(args[0])
        other = self._algebra.step(scaled(args[0], -1))
        first, second = factor_of(step), factor_of(other)
        if first is None or second is None or first.atom.number <= second.atom.number or not holds_any(args[0], varied):
            return step
        return self._algebra.grouped(minus(ONE, other)) if self._convert.differentiator.seldom_zero(args[0]) else step

    def _unfolded(self, atom: Atom, args: Sequence[Form], exponent: Rational) -> Form | None:
        definition = FUNCTIONS[atom.data].definition if atom.kind == FOLDED else None
        if definition is None:
            return None
        algebra = self._algebra
        general = self.unfolded(self._convert(definition(_ARGUMENT)))
        value = substitution(algebra, algebra.tensor(Tensor(_ARGUMENT, "plain")), args[0])(general)
        return algebra.power(algebra.factored(value) if atom.data != "relu" else value, exponent)

    def _signed(self, atom: Atom, args: Sequence[Form], exponent: Rational) -> Form | None:
        """|u|^2 = u^2 and |u| = sign(u) u."""
        if atom.kind != ABS or exponent < 1:
            return None
        algebra, u, whole = self._algebra, args[0], floor(exponent)
        image = algebra.times(algebra.power(u, whole), algebra.power(algebra.absolute(u), exponent - whole))
        return algebra.times(image, minus(algebra.step(u), algebra.step(scaled(u, -1)))) if whole % 2 else image

    def _split_log(self, atom: Atom, args: Sequence[Form], exponent: Rational) -> Form | None:
        """Where log(a b) exists it is log|a| + log|b|."""
        return self._algebra.power(self._log_abs(args[0]), exponent) if atom.kind == LOG else None

    def _log_abs(self, form: Form) -> Form:
        algebra = self._algebra
        form = algebra.factored(form)
        if len(form) != 1:
            return single(algebra.wrap(LOG_ABS, None, form)[0])
        ((monomial, coefficient),) = form.items()
        total = dict(algebra.log(constant(magnitude(coefficient))))
        for factor, exponent in monomial:
            atom = factor.atom
            names = dict(zip(atom.slots, factor.indices, strict=True))
            if atom.kind == PRODUCT:
                part = algebra.rename(algebra.total(self._log_abs(atom.args[0]), (atom.data,)), names)
            elif atom.kind == RANGE and atom.data == "product":
                logs = algebra.range_sum(self._log_abs(atom.args[0]), algebra.runner, atom.args[1])
                part = algebra.rename(logs, names)
            elif atom.kind == POWER and atom.args[0]:
                part = algebra.rename(algebra.times(atom.args[1], self._log_abs(atom.args[0])), names)
            elif atom.kind == EXP:
                part = algebra.inside(factor)
            elif atom.kind & (ABS | BASE) and algebra.factored(algebra.inside(factor)) != single(factor):
                part = self._log_abs(algebra.inside(factor))
            else:
                part = single(algebra.wrap(LOG_ABS, None, single(factor))[0])
            add_into(total, part, exponent)
        return total

    def _symmetric_order(self, atom: Atom, args: Sequence[Form], _: Rational) -> Form | None:
        """[i > j] + [j > i] + [i = j] = 1, used so that it does not matter which index is called i."""
        algebra = self._algebra
        if atom.kind != STEP or len(atom.slots) != 2 or len(set(map(algebra.dim, atom.slots))) != 1:
            return None
        gap = minus(*map(algebra.position, atom.slots))
        if args[0] not in (gap, scaled(gap, -1)):
            return None
        odd = minus(algebra.whole(atom), algebra.step(scaled(args[0], -1)))
        return scaled(plus(odd, minus(ONE, algebra.delta(*atom.slots))), ratio(1, 2))

    def _by_cases(self, atom: Atom, args: Sequence[Form], exponent: Rational) -> Form | None:
        """f(y) = [y = 1] f(1) + [y = -1] f(-1) for a sign y, and likewise for what is 0 or 1."""
        if not atom.kind & (_TOTAL | BASE | LOG) or switch_in(args[0]) is None:
            return None
        return self._cases(atom, args[0], exponent)

    def _cases(self, atom: Atom, arg: Form, exponent: Rational) -> Form | None:
        algebra, switch = self._algebra, switch_in(arg)
        if switch is None:
            # A case that never arises must exist too.
            exists = atom.kind & _TOTAL or sign(arg) == POSITIVE
            return algebra.power(algebra.rebuild(atom, [arg]), exponent) if exists else None
        on = scaled(plus(ONE, single(switch)), ratio(1, 2)) if switch.atom.unit else single(switch)
        total: Form = {}
        for weight, value in ((on, 1), (minus(ONE, on), -1 if switch.atom.unit else 0)):
            known = algebra.assuming(arg, switch, value)
            if value and switch.atom.kind == STEP and (other := factor_of(algebra.opposite(switch))) is not None:
                known = algebra.assuming(known, other, 0)
            case = self._cases(atom, algebra.expanded(known), exponent)
            if case is None:
                return None
            add_into(total, algebra.times(weight, case))
        return total
