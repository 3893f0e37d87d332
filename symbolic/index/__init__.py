"""The index form, which proves two formulas equal for all sizes and values. See docs/index-form.md."""

from __future__ import annotations

from collections.abc import Callable
from operator import methodcaller

from outcomes.budget import affordable, spend
from symbolic.index.algebra import Algebra
from symbolic.index.forms import NoProof, OutOfWork
from symbolic.index.proving import Workspace
from symbolic.terms.tree import Node

__all__ = ["WORK_LIMIT", "Prover"]

WORK_LIMIT = 300_000  # operations on terms, for one call of `equal`


class Prover:
    """Proves equalities. Use one for a whole job: it remembers the form of every part that it has met.

    After a call, `work` is what the call cost, and `exhausted` says whether it stopped at the limit.

    >>> from symbolic.terms import build
    >>> from symbolic.terms.tree import Derivative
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
        self._plain = Workspace(Algebra())
        self._bracketed = Workspace(Algebra(keeps_brackets=True))
        self._deep = False  # whether the last hard proof needed the brackets

    def equal(self, left: Node, right: Node) -> bool:
        """True if the sides are proved equal wherever both exist; with a derivative in either, almost everywhere.

        False means that there is no proof, not that they differ.
        """
        self.work, self.exhausted = 0, False
        if left.shape != right.shape:
            return False
        ask = methodcaller("proves", left, right)
        # Multiplying out decides most, but doubles the terms at each layer of a deep formula. Brackets avoid that.
        if not self._deep:
            proved = self._attempt(self._plain, ask, self.limit // 16)
            if not self.exhausted:
                return proved
        self._deep = self._attempt(self._bracketed, ask, self.limit // 3)
        return self._deep or self._attempt(self._plain, ask, self.limit - self.work)

    def seldom_zero(self, node: Node) -> bool:
        """True if each entry is proved to be 0 on a null set at most."""
        return self._attempt(self._plain, methodcaller("seldom_zero", node), self.limit // 16)

    def _attempt(self, workspace: Workspace, ask: Callable[[Workspace], bool], allowed: int) -> bool:
        self.exhausted = False
        allowed = workspace.algebra.work_left = affordable(allowed)
        try:
            return ask(workspace)
        except NoProof as reason:
            self.exhausted = isinstance(reason, OutOfWork)
        except RecursionError:
            self.exhausted = True
        finally:
            done = allowed - max(workspace.algebra.work_left, 0)
            self.work += done
            spend(done)
        return False
