"""The order in which the rewritings are tried on the difference of two sides."""

from __future__ import annotations

from functools import cached_property

from symbolic.index.algebra import Algebra
from symbolic.index.concrete import Concrete
from symbolic.index.convert import Converter
from symbolic.index.decision import Decision
from symbolic.index.derivative import Differentiator
from symbolic.index.existence import Existence
from symbolic.index.forms import BASE, EXP, Form, add_into, is_count, mask_of, minus
from symbolic.index.prefixes import RANGED, Prefixes
from symbolic.index.relations import Relations
from symbolic.index.stages import Stages
from symbolic.terms.binders import Limit
from symbolic.terms.tree import Derivative, Differential, Node
from symbolic.terms.walk import nodes


class Workspace:
    """One algebra, with all that has been converted and rewritten in it."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self._differentiator = Differentiator(algebra)
        self._convert = Converter(algebra, self._differentiator, {})

    @cached_property
    def _stages(self) -> Stages:
        return Stages(self._convert)

    @cached_property
    def _relations(self) -> Relations:
        return Relations(self.algebra)

    def seldom_zero(self, node: Node) -> bool:
        return self._differentiator.seldom_zero(self._convert(node))

    def proves(self, left: Node, right: Node) -> bool:
        sides = self._convert(left), self._convert(right)
        if left.contains(Limit) or right.contains(Limit):
            informed = Converter(self.algebra, self._differentiator, {})
            informed.known = sides
            sides = informed(left), informed(right)
        if sides[0] == sides[1]:
            return True
        taken = [part for part in nodes(left, right) if isinstance(part, Derivative | Differential)]
        varied = frozenset(name for part in taken for name in part.variable.free)
        existence = Existence(self._differentiator, sides, varied)
        gap = existence.settle(minus(*sides))
        if self._vanishes(gap, varied):
            return True
        split = existence.split_roots(gap)
        if split != gap and self._vanishes(split, varied):
            return True
        concrete = Concrete(self.algebra)
        if concrete.applies(gap) and all(self._vanishes(entry, varied) for entry in concrete.entries(gap)):
            return True
        if not mask_of(gap) & RANGED:
            return False
        aligned = Prefixes(existence)(gap)
        return aligned != gap and self._vanishes(aligned, varied)

    def _vanishes(self, gap: Form, varied: frozenset[Node]) -> bool:
        """Try the cheap rewritings first: a deep network's terms cancel only while its brackets are whole."""
        if not gap:
            return True
        stages = self._stages

        def without_ties(form: Form) -> Form:
            return stages.without_ties(varied)(form) if varied else form

        gap = self._relations(stages.constrained(without_ties(gap)))
        while self.algebra.keeps_brackets and (opened := self._without_odd_brackets(gap)) is not gap:
            gap = self._relations(opened)
        if not mask_of(gap) & EXP:
            gap = stages.expanded(gap)
        gap = without_ties(stages.signed(stages.unfolded(gap)))
        if not gap:
            return True
        gap = stages.symmetric_orders(stages.expanded(gap))
        decision = Decision(self._differentiator, stages, self._relations)
        if decision.vanishes(stages.split_logs(gap)):
            return True
        split = without_ties(stages.by_cases(gap))
        return split != gap and decision.vanishes(stages.split_logs(split))

    def _without_odd_brackets(self, gap: Form) -> Form:
        """Multiply out the outermost bracket that some terms lack. The same object if there is none."""
        algebra = self.algebra
        terms = [algebra.opened(monomial) for monomial in gap]
        held = [{atom for atom, _, e in tokens if atom.kind == BASE and is_count(e)} for tokens, _ in terms]
        odd = set.union(*held) - set.intersection(*held) if held else None
        if not odd:
            return gap
        newest = max(odd, key=lambda atom: atom.number)
        total: Form = {}
        for (tokens, bound), coefficient in zip(terms, gap.values(), strict=True):
            chosen = [token for token in tokens if token[0] is newest and is_count(token[2])]
            body = algebra.product_of(token for token in tokens if token not in chosen)
            for atom, indices, exponent in chosen:
                body = algebra.times(body, algebra.power(algebra.inside(algebra.factor(atom, indices)), exponent))
            add_into(total, algebra.total(body, tuple(bound)), coefficient)
        return total
