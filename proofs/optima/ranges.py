"""The range that an author may have had in mind: where the bases of a product and the denominators are positive."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofs.optima.linear import is_affine
from proofs.optima.posing import Posed, with_plain_domains
from proofs.optima.problem import Problem
from proofs.optima.solving import Solver
from symbolic.printing.sentence import listed, say
from symbolic.simplify.products import split
from symbolic.terms import build, tree
from symbolic.terms.claims import Relation
from symbolic.terms.existence import Signs
from symbolic.terms.tree import Node
from symbolic.terms.walk import bare, free_indices, nodes


def suggested_range(posed: Posed) -> str:
    """A sentence that names such a range, if the problem is proved to have an optimum there."""
    problem = posed.problem
    wanted = [claim for claim in dict.fromkeys(_positive_parts(problem)) if claim not in problem.region]
    if not wanted:
        return ""
    narrower = replace(posed, problem=replace(problem, constraints=(*problem.constraints, *wanted)))
    found = Solver(with_plain_domains(narrower, wanted).problem).optimality
    if not (found and found.is_proved):
        return ""
    return say(
        f"If the range {{}} is meant, give it as a constraint: the {problem.noun} there has a closed form.",
        listed([problem.show(claim) for claim in sorted(wanted, key=lambda claim: claim.sign != ">")]),
    )


def _positive_parts(problem: Problem) -> Iterator[Relation]:
    factors = list(_factors(problem.objective, problem))
    below = (n.denominator for n in nodes(problem.objective) if isinstance(n, tree.Div))
    for part in [*factors * (len(factors) > 1), *(factor for n in below for factor in _factors(n, problem))]:
        names = [x for x in problem.unknowns if x in part.free]
        if len(names) > 1 or not names[0].is_scalar or free_indices(part) or Signs().entries(part) == 2:
            continue
        if is_affine(part, names[0]):
            yield _above_zero(part)


def _factors(node: Node, problem: Problem) -> Iterator[Node]:
    """The bases that hold an unknown."""
    for base in filter(problem.moves, split(bare(node)).scalars):
        if isinstance(base, tree.Product | tree.Power):
            inner = base.body if isinstance(base, tree.Product) else base.base
            yield from _factors(inner, problem) if problem.moves(inner) else [base]
        else:
            yield base


def _above_zero(part: Node) -> Relation:
    """`p < 1` for `1 - p > 0`."""
    if isinstance(part, tree.Add) and len(part.terms) == 2 and build.coefficient(part.terms[1])[0] == -1:
        left, right = part.terms[0], build.coefficient(part.terms[1])[1]
        return Relation(">", left, right) if left.free else Relation("<", right, left)
    return Relation(">", part, build.ZERO)
