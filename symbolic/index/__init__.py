"""The index form, which proves two formulas equal for all sizes and values. See docs/index-form.md."""

from __future__ import annotations

from functools import cached_property

from symbolic.index.algebra import Algebra
from symbolic.index.concrete import Concrete
from symbolic.index.convert import Converter
from symbolic.index.decision import Decision
from symbolic.index.derivative import Differentiator
from symbolic.index.existence import Existence
from symbolic.index.forms import EXP, Form, NoProof, OutOfWork, mask_of, minus
from symbolic.index.relations import Relations
from symbolic.index.stages import Stages
from symbolic.tree import Derivative, Differential, Node
from symbolic.walk import nodes

__all__ = ["WORK_LIMIT", "Prover"]

WORK_LIMIT = 300_000  # operations on terms, for one call of `equal`


class Prover:
    """Proves equalities. Use one for a whole job: it remembers the form of every part that it has met.

    After a call, `work` is what the call cost, and `exhausted` says whether it stopped at the limit.

    >>> from symbolic import build
    >>> x, A = build.symbol("x", "n"), build.symbol("A", "n", "n")
    >>> gradient = Derivative(build.dot(x, build.mul(A, x)), x, 1, None)
    >>> prover = Prover()
    >>> prover.equal(gradient, build.mul(build.add(A, build.transpose(A)), x))
    True
    >>> prover.equal(gradient, build.mul(build.TWO, A, x)), prover.exhausted
    (False, False)
    """

    def __init__(self, limit: int = WORK_LIMIT) -> None:
        self.limit = limit
        self.work = 0
        self.exhausted = False
        self._algebra = Algebra()
        self._differentiator = Differentiator(self._algebra)
        self._convert = Converter(self._algebra, self._differentiator, {})

    def equal(self, left: Node, right: Node) -> bool:
        """True if the sides are proved equal wherever both exist; with a derivative in either, almost everywhere.

        False means that there is no proof, not that they differ.
        """
        self.exhausted = False
        self._algebra.work_left = self.limit
        try:
            return left.shape == right.shape and self._prove(left, right)
        except (OutOfWork, RecursionError):
            self.exhausted = True
        except NoProof:
            pass
        finally:
            self.work = self.limit - max(self._algebra.work_left, 0)
        return False

    @cached_property
    def _stages(self) -> Stages:
        return Stages(self._convert)

    @cached_property
    def _relations(self) -> Relations:
        return Relations(self._algebra)

    def _prove(self, left: Node, right: Node) -> bool:
        sides = self._convert(left), self._convert(right)
        if sides[0] == sides[1]:
            return True
        almost = any(isinstance(node, Derivative | Differential) for node in nodes(left, right))
        existence = Existence(self._algebra, sides, self._differentiator.seldom_zero if almost else None)
        gap = existence.settle(minus(*sides))
        if self._vanishes(gap, almost):
            return True
        split = existence.split_roots(gap)
        if split != gap and self._vanishes(split, almost):
            return True
        concrete = Concrete(self._algebra)
        return concrete.applies(gap) and all(self._vanishes(entry, almost) for entry in concrete.entries(gap))

    def _vanishes(self, gap: Form, almost: bool) -> bool:
        """Try the cheap rewritings first: a deep network's terms cancel only while its brackets are whole."""
        if not gap:
            return True
        stages = self._stages

        def without_ties(form: Form) -> Form:
            return stages.without_ties(form) if almost else form

        gap = self._relations(stages.constrained(without_ties(gap)))
        if not mask_of(gap) & EXP:
            gap = stages.expanded(gap)
        gap = without_ties(stages.signed(stages.unfolded(gap)))
        if not gap:
            return True
        gap = stages.symmetric_orders(stages.split_logs(stages.expanded(gap)))
        decision = Decision(self._differentiator, stages, self._relations)
        if decision.vanishes(gap):
            return True
        split = stages.split_logs(without_ties(stages.by_cases(gap)))
        return split != gap and decision.vanishes(split)
