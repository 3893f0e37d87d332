"""From a form back to a tree, so that the kernel can be told what the search found."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import count

from proofs.kernel.meanings import entry_at
from proofs.tactics.polynomials import Polynomials
from symbolic.index import forms
from symbolic.index.forms import Atom, Factor, Form, Monomial, Rational, value_of
from symbolic.index.signs import POSITIVE, atom_sign
from symbolic.terms import build, tree
from symbolic.terms.calls import Call
from symbolic.terms.tree import Apply, Index, Node
from symbolic.terms.walk import fresh_index, substitute

_FUNCTIONS: dict[int, Callable[[Atom, Node], Node]] = {
    forms.BASE: lambda _, u: u,
    forms.EXP: lambda _, u: Apply("exp", u),
    forms.LOG: lambda _, u: Apply("log", u),
    forms.LOG_ABS: lambda _, u: Apply("log", Apply("abs", u)),
    forms.STEP: lambda _, u: tree.Indicator(">", u, build.ZERO),
    forms.ABS: lambda _, u: Apply("abs", u),
    forms.FOLDED: lambda atom, u: Apply(atom.data, u),
    forms.WAVE: lambda atom, u: Apply(atom.data, u),
    forms.ARCTAN: lambda _, u: Apply("arctan", u),
}
_PLAIN = (
    tree.Number, tree.Symbol, tree.Size, Index, tree.Add, tree.Mul, tree.Hadamard, tree.Div, tree.Transpose, tree.Sum,
    tree.Total, tree.Identity, tree.Zeros, tree.Ones, tree.Named,
)  # fmt: skip


class Stuck(Exception):
    """A step that the search counted on cannot be put to the kernel."""


class Readback:
    """An atom is read as the part of a formula that gave it, if one was met, and else from its arguments."""

    def __init__(self, polynomials: Polynomials) -> None:
        self._polynomials, self._algebra = polynomials, polynomials.algebra
        self._waiting: dict[Node, None] = {}
        self._met: set[Node] = set()
        self._sources: dict[Atom, list[tuple[Node, Factor, Rational, Form]]] = {}
        self._serials = count()

    def meet(self, root: Node) -> None:
        self._waiting[root] = None

    def _catch_up(self) -> None:
        stack = list(self._waiting)
        self._waiting.clear()
        while stack:
            node = stack.pop()
            if node not in self._met:
                self._met.add(node)
                stack += node.children
                stack += [node.definition()] if isinstance(node, tree.Derived) else []
                if (
                    node.children
                    and not isinstance(node, _PLAIN)
                    and not (isinstance(node, Call) and not node.arguments)
                ):
                    self._record(node)

    def _record(self, node: Node) -> None:
        row = fresh_index(node.shape[0], node) if node.shape[0] != 1 else None
        column = fresh_index(node.shape[1], node, *filter(None, [row])) if node.shape[1] != 1 else None
        node = entry_at(node, row, column)
        form = self._polynomials.of(node)
        if form is None or len(form) != 1 or self._changes_nothing(node, form):
            return
        ((monomial, coefficient),) = form.items()
        own = [(f, e) for f, e in monomial if not _is_scale(f)]
        if len(own) == 1 and len(set(own[0][0].indices)) == len(own[0][0].indices):
            factor, exponent = own[0]
            if all(index in self._polynomials.indices and index >= 0 for index in factor.indices):
                scale: Form = {tuple(power for power in monomial if power[0] != factor): coefficient}
                self._sources.setdefault(factor.atom, []).append((node, factor, exponent, scale))

    def _changes_nothing(self, node: Node, form: Form) -> bool:
        """As the root of an indicator does not."""
        inner = node.children[0]
        return isinstance(node, tree.Power | Apply) and inner.is_scalar and self._polynomials.of(inner) == form

    def form(self, form: Form) -> Node:
        return build.add(*(build.mul(build.number(Fraction(c)), self.monomial(m)) for m, c in form.items()))

    def monomial(self, monomial: Monomial) -> Node:
        return build.mul(*(self.power(factor, exponent) for factor, exponent in monomial))

    def power(self, factor: Factor, exponent: Rational) -> Node:
        atom = factor.atom
        if not exponent:
            return build.ONE
        if atom.kind == forms.EXP:
            return Apply("exp", self.form(forms.scaled(self._algebra.inside(factor), exponent)))
        if atom.kind not in (forms.TENSOR, forms.CONSTANT):
            self._catch_up()
        for node, pattern, own, scale in self._sources.get(atom, ()):
            times = Fraction(exponent) / own
            if times.denominator == 1 and (exponent % 1 or atom.kind not in (forms.SUM, forms.BASE)):
                names = zip(pattern.indices, factor.indices, strict=True)
                moved = substitute(node, {self._position(old): self._position(new) for old, new in names})
                base = moved if scale == forms.ONE else build.mul(self.form(self._algebra.power(scale, -1)), moved)
                return _raised(base, times)
        return _raised(self._factor(factor), Fraction(exponent))

    def _position(self, index: int) -> Node:
        if index < 0:
            return build.number(-index)
        if index not in self._polynomials.indices:
            raise Stuck
        return self._polynomials.indices[index]

    def _factor(self, factor: Factor) -> Node:
        atom, at = factor.atom, [self._position(index) for index in factor.indices]
        if atom.kind == forms.TENSOR and atom.data.role != "change":
            symbol = atom.data.symbol
            rows, columns = symbol.shape
            return entry_at(symbol, at[0] if rows != 1 else None, at[-1] if columns != 1 else None)
        if atom.kind == forms.CONSTANT:
            return tree.Pi() if atom.data is None else tree.Size(atom.data)
        if atom.kind == forms.DELTA:
            return tree.Indicator("=", *at)
        if atom.kind == forms.POSITION:
            return at[0]
        if atom.kind == forms.SUM:
            tokens, bound = self._algebra.opened(((factor, 1),))
            fresh = [Index(f"#sum{next(self._serials)}", self._algebra.dim(index)) for index in bound]
            names = dict(zip(bound, map(self._polynomials.number, fresh), strict=True))
            body = self.form(self._algebra.rename(self._algebra.product_of(tokens), names))
            for index in fresh:
                body = tree.Sum(index, body, ())
            return body
        if atom.kind in _FUNCTIONS:
            return _FUNCTIONS[atom.kind](atom, self.form(self._algebra.inside(factor)))
        raise Stuck


def _is_scale(factor: Factor) -> bool:
    """Whether the factor is a positive number that an operation may have taken out of its argument."""
    atom = factor.atom
    named = atom.kind in (forms.TENSOR, forms.CONSTANT) and atom_sign(atom) == POSITIVE and not factor.indices
    return named or (atom.kind == forms.BASE and value_of(atom.args[0]) is not None)


def _raised(base: Node, exponent: Fraction) -> Node:
    return base if exponent == 1 else build.power(base, exponent)
