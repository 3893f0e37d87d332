"""What the named densities in a formula ask of their parameters and of their values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from outcomes.errors import InputError
from proofs.optima.lemmas import Lemmas, is_evident
from proofs.optima.problem import as_claim, domain, opened
from symbolic.formula import Formula
from symbolic.index import Prover
from symbolic.probability.logarithms import written_out
from symbolic.refutation import refute_claim
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build, tree
from symbolic.terms.claims import Claim, ForAll, Has, Implies, Relation, all_of, tested_by
from symbolic.terms.laws import LAWS, Likelihood
from symbolic.terms.tree import Node, Symbol
from symbolic.terms.walk import free_indices, rewrite


class Support(NamedTuple):
    """`inside` leaves out the ends of a parameter's range, where a likelihood has no logarithm."""

    claim: Claim
    inside: Claim


def supports(formula: Formula, known: Sequence[Claim]) -> list[Support]:
    """Those that follow neither from what is known nor from the existence of the formula, once it is written out."""
    if not formula.node.contains(Likelihood):
        return []
    fixed, found = set(free_indices(formula.node)), list[Support]()
    exists = [as_claim(condition, fixed) for condition in domain(spelled_out(formula.node))]
    lemmas = Lemmas([*known, *exists], Prover())
    for support in dict.fromkeys(_asked(formula.node)):
        relation = opened(claim := support.claim)[0]
        # A count that is not whole leaves the formula without a value, and so does a covariance that is not definite.
        if isinstance(relation, Has) or (isinstance(relation, Relation) and relation.sign == ">>="):
            continue
        if not claim.free and refute_claim(claim).status == "wrong":
            raise InputError(f"a density here needs {Formula(claim, formula.glossary)}, which is false")
        if not (is_evident(claim) or lemmas.shows(claim)):
            found.append(support)
    return found


def spelled_out(node: Node) -> Node:
    """With `(1 - p)^4` for a density's `(1 - p)^(10 - 6)`, which would not be seen to exist at p = 1."""

    def folded(part: Node) -> Node:
        if isinstance(part, tree.Power) and isinstance(part.exponent, tree.Add) and part.is_scalar:
            exponent = Tidy()(part.exponent)
            if exponent is build.ZERO:
                return build.ONE
            if isinstance(exponent, tree.Number):
                return part.base if exponent is build.ONE else build.power(part.base, exponent)
        return part

    return rewrite(written_out(node), folded) if node.contains(Likelihood) else written_out(node)


def counts(node: Node) -> set[Node]:
    """The names that stand where a density takes only whole numbers."""
    claims = (opened(support.claim)[0] for support in _asked(node))
    return {name for claim in claims if isinstance(claim, Has) for name in claim.free if isinstance(name, Symbol)}


def _asked(node: Node) -> Iterator[Support]:
    if not node.contains(Likelihood):
        return
    for support in (support for child in node.children for support in _asked(child)):
        if not isinstance(node, tree.Binder) or support.claim.free.isdisjoint(node.bound):
            yield support
        elif isinstance(node, tree.Over):
            yield Support(*(_for_each_term(node, claim) for claim in support))
    if isinstance(node, Likelihood):
        family, parameters = LAWS[node.law.name], node.law.parameters
        for claim in map(_name_first, family.valid(*parameters)):
            closed = isinstance(claim, Relation) and claim.sign in ("<=", ">=")
            yield Support(claim, Relation(claim.sign[0], *claim.children) if closed else claim)  # type: ignore[attr-defined]
        yield from (Support(claim, claim) for claim in map(_name_first, family.support(node.value, *parameters)))


def _name_first(claim: Claim) -> Claim:
    return claim.reversed() if isinstance(claim, Relation) and claim.right.free and not claim.left.free else claim


def _for_each_term(loop: tree.Over, claim: Claim) -> Claim:
    """A sum or product with conditions asks nothing of the terms that it leaves out."""
    tests = [tested_by(c) if isinstance(c, tree.Indicator) else Relation("!=", c, build.ZERO) for c in loop.conditions]
    return ForAll(loop.index, Implies(all_of(*tests), claim) if tests else claim)
