"""Taking the derivatives out of a relation, so that the rest of the search meets none."""

from __future__ import annotations

from proofs.kernel import algebra, logic, meanings
from proofs.kernel.theorem import Theorem
from symbolic.calculus import work_out
from symbolic.index import Prover
from symbolic.terms import tree
from symbolic.terms.claims import Relation
from symbolic.terms.tree import Node


def _value(side: Node) -> Node:
    return work_out(side) if side.contains(tree.Derivative, tree.Differential) else side


def without_derivatives(claim: Relation) -> Relation:
    return Relation(claim.sign, _value(claim.left), _value(claim.right))


def with_sides(theorem: Theorem, target: Relation, prover: Prover) -> Theorem:
    """A relation with each side replaced by one that is identically the same."""
    for place in (1, 2):
        parts = list(theorem.conclusion.parts)
        if (old := parts[place]) is not (new := target.parts[place]):
            parts[place] = hole = meanings.any_value("#hole", old.shape, theorem.conclusion, target)
            theorem = logic.rewrite(theorem, Relation(*parts), hole, algebra.identity(old, new, prover))
    return theorem


def worked_out(theorem: Theorem, prover: Prover) -> Theorem:
    assert isinstance(theorem.conclusion, Relation)
    return with_sides(theorem, without_derivatives(theorem.conclusion), prover)
