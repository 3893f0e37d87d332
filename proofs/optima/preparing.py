"""Before solving: an easier objective with the same optimisers, and the signs that the question takes for granted."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from proofs.optima.linear import is_affine
from proofs.optima.problem import Problem, opened
from symbolic.refutation import refute_claim, witness
from symbolic.simplify.products import split
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build, tree
from symbolic.terms.build import ONE, ZERO
from symbolic.terms.claims import Claim, Relation, for_all, has
from symbolic.terms.derived import MaxNorm
from symbolic.terms.existence import Signs
from symbolic.terms.functions import exp, log
from symbolic.terms.tree import Apply, Node, Sign, Symbol
from symbolic.terms.walk import bare, free_indices, nodes, rewrite

_MOST_ASSUMPTIONS = 8
_MOST_TURNED = 3  # weights whose signs are tried both ways
_RELATIONS: tuple[Sign, Sign] = "=", "!="


@dataclass(frozen=True)
class Easier:
    """The objective is an increasing function of this one's: its exponential, or its root."""

    problem: Problem
    by: Literal["logarithm", "square", "expansion"]
    written: Node  # the new objective before it is rearranged

    @property
    def undone(self) -> Node:
        objective = self.problem.objective
        return {"logarithm": exp(objective), "square": Apply("sqrt", objective), "expansion": objective}[self.by]


def easier(problem: Problem) -> Easier | None:
    node = bare(problem.objective)
    if square := _square(node):
        return Easier(replace(problem, objective=square), "square", build.power(node, 2))
    if _is_likelihood(node, problem):
        return Easier(replace(problem, objective=_logarithm(node, problem)), "logarithm", log(node))

    def expanded(part: Node) -> Node:
        if isinstance(part, tree.Sum) and problem.moves(part):
            return _by_agreement(part)
        is_log = isinstance(part, Apply) and part.function == "log" and part.is_scalar
        return _logarithm(part.children[0], problem) if is_log and _splits(part.children[0], problem) else part

    if (changed := rewrite(node, expanded)) is not node:
        return Easier(replace(problem, objective=changed), "expansion", node)
    return None


def _by_agreement(whole: tree.Sum) -> Node:
    """AdaBoost's sum: where an exponent holds a sign, the terms with +1 apart from those with -1."""
    term, index = split(whole.body), whole.index
    for base in [b for b, power in term.scalars.items() if power == 1 and isinstance(b, Apply) and b.function == "exp"]:
        exponent, tidy = split(base.children[0]), Tidy()
        signs = [b for b in exponent.scalars if index in b.free]
        plain = all(isinstance(b, tree.Entry) and isinstance(b.arg, Symbol) and b.arg.has("signs") for b in signs)
        if plain and len(signs) in (1, 2) and all(exponent.scalars.pop(sign) == 1 for sign in signs):
            sides, weight, power = (*signs, ONE)[:2], tidy.div(whole.body, base), tidy.join(exponent)
            agree, differ = (
                tree.Sum(index, weight, (*whole.conditions, tree.Indicator(r, *sides))) for r in _RELATIONS
            )
            return build.add(build.mul(exp(power), agree), build.mul(exp(tidy.mul(build.MINUS_ONE, power)), differ))
    return whole


def _square(node: Node) -> Node | None:
    """The square of a norm, or of the root of what cannot be negative."""
    match node:
        case tree.Norm(_, 2):
            return build.power(node, 2)
        case Apply("sqrt", inner) | tree.Power(inner, build.HALF):
            return inner if Signs().entries(inner) else None
    lead, rest = build.coefficient(node)
    inner_square = _square(bare(rest)) if lead > 0 and lead != 1 else None
    return build.mul(build.number(lead**2), inner_square) if inner_square else None


def _is_likelihood(node: Node, problem: Problem) -> bool:
    """A product over an index, or of powers and exponentials, that is positive wherever it is allowed."""
    node = bare(node)
    term = split(node)
    moving = [(bare(base), power) for base, power in term.scalars.items() if problem.moves(base)]
    if term.coefficient <= 0 or not moving:
        return False
    if any(isinstance(base, tree.Add) and base.contains(Apply) for base, _ in moving):
        return False  # its logarithm would be no plainer
    powers = [power for _, power in moving]
    raised = [b for b, _ in moving if isinstance(b, tree.Power) or (isinstance(b, Apply) and b.function == "exp")]
    several = len(moving) > 1 and (raised or (min(powers) > 0 and sum(powers) > 2))
    if not (several or any(isinstance(b, tree.Product) for b, _ in moving) or (raised and Signs().entries(node) == 2)):
        return False
    return all(_is_positive(base, problem) for base, _ in moving)


def _splits(node: Node, problem: Problem) -> bool:
    """Whether its logarithm is plainer as a sum."""
    moving = [(base, power) for base, power in split(node).scalars.items() if problem.moves(base)]
    plain = len(moving) > 1 or any(isinstance(base, tree.Add) and power > 1 for base, power in moving)
    return _is_likelihood(node, problem) or (plain and all(_is_positive(base, problem) for base, _ in moving))


def _is_positive(node: Node, problem: Problem) -> bool:
    known = [*problem.hypotheses, *problem.region]
    return Signs().entries(node) == 2 or refute_claim(Relation(">", node, ZERO), known, glance=True).status != "wrong"


def _logarithm(node: Node, problem: Problem) -> Node:
    """The logarithm of a product of positive factors, as a sum."""
    tidy, node = Tidy(), bare(node) if problem.moves(node) else node

    def times(factor: Node, part: Node) -> list[Node]:
        return [
            build.mul(factor, term) if factor is not ONE else term for term in build.terms_of(part) if term is not ZERO
        ]

    def of(part: Node) -> Node:
        return _logarithm(part, problem)

    match node:
        case build.ONE:
            return ZERO
        case Apply("exp", arg):
            return arg
        case _ if not problem.moves(node) and not isinstance(node, tree.Product):
            return log(node)
        case Apply("sqrt", arg):
            return build.mul(build.HALF, log(arg) if Signs().entries(arg) < 2 or arg.contains(tree.Pi) else of(arg))
        case tree.Product(index, body, conditions):
            terms = build.terms_of(of(body))
            fixed = [term for term in terms if index not in term.free and not conditions]
            varying = [term for term in terms if term not in fixed]
            summed = (
                [tidy.outside(tree.Sum(index, varying[0], conditions))]
                if len(varying) == 1
                else [tree.Sum(index, build.add(*varying), conditions)] * bool(varying)
            )
            return build.add(*(tidy.mul(build.size(index.size), term) for term in fixed), *summed)
        case tree.Power(base, exponent):
            even = isinstance(exponent, tree.Number) and exponent.value % 2 == 0 and not _is_positive(base, problem)
            return log(node) if even else build.add(*times(exponent, log(base) if base.contains(tree.Pi) else of(base)))
        case tree.Div(top, bottom):
            return build.add(*times(ONE, of(top)), *times(build.MINUS_ONE, of(bottom)))
        case tree.Mul(factors) if all(factor.is_scalar for factor in factors):
            return build.add(*(term for factor in factors for term in times(ONE, of(factor))))
    return log(node)


def granted(problem: Problem) -> list[Claim]:
    """The signs without which there is seldom an optimum to ask about: of weights, radii and quadratic forms."""
    bent = refute_claim(problem.curvature, [*problem.hypotheses, *problem.constraints], glance=True).status == "wrong"
    wanted = [*_weights(problem.objective, problem)] if bent or problem.region != list(problem.constraints) else []
    if bent and not problem.region and not any(x.properties for x in problem.unknowns):
        wanted = _bending_right(wanted, problem)
    for claim, _ in map(opened, problem.constraints):
        if not isinstance(claim, Relation) or problem.moves(claim.right) or not claim.right.is_scalar:
            continue
        if Signs().entries(claim.left) or isinstance(claim.left, MaxNorm):
            wanted.append(Relation(">", claim.right, ZERO))
    forms = (
        part
        for part in nodes(problem.objective, *problem.constraints)
        if build.is_inner(part) or isinstance(part, tree.Trace)
    )
    for form in forms:
        factors = build.factors_of(form.arg) if isinstance(form, tree.Trace) else form.children
        if sum(map(problem.moves, factors)) == 2:
            middle = [name for factor in factors if not problem.moves(factor) for name in factor.free]
            wanted += [
                has(name, "positive definite") for name in middle if isinstance(name, Symbol) and name.has("symmetric")
            ]
    fixed, kept = free_indices(problem.objective), list[Claim]()
    for claim in list(dict.fromkeys(wanted))[:_MOST_ASSUMPTIONS]:
        claim = for_all(claim, *(index for index in free_indices(claim) if index not in fixed))
        known = [*problem.hypotheses, *kept]
        weak = Relation("<=" if claim.sign == "<" else ">=", claim.left, ZERO) if isinstance(claim, Relation) else claim
        if claim.free and refute_claim(weak, known, glance=True).status == "wrong" and witness([*known, claim]):
            kept.append(claim)
    return kept


def _bending_right(weights: list[Claim], problem: Problem) -> list[Claim]:
    """With as few weights negative as give the objective its curvature: `a x^2` has a maximum only if a < 0."""
    weights = list(dict.fromkeys(weights))
    free = [
        c for c in weights if isinstance(c, Relation) and c.sign == ">" and c.left.is_scalar and not c.left.children
    ]
    if not free or len(free) > _MOST_TURNED:
        return weights
    for turned in (chosen for count in range(len(free) + 1) for chosen in combinations(free, count)):
        signs = [Relation("<", *claim.children) if claim in turned else claim for claim in weights]
        known = [*problem.hypotheses, *problem.existence(problem.objective), *signs]
        if refute_claim(problem.curvature, known, glance=True).status != "wrong" and witness(known):
            return signs
    return weights


def _weights(node: Node, problem: Problem) -> Iterator[Claim]:
    """What multiplies the terms that are not linear."""
    node = bare(node)
    if not problem.moves(node) or all(is_affine(node, x) for x in problem.unknowns):
        return
    match node:
        case tree.Add() | tree.Sum() | tree.Total():
            for child in node.children:
                yield from _weights(child, problem)
        case tree.Mul() | tree.Div() | tree.Hadamard() if not build.is_inner(node):
            term = split(node)
            factors = term.scalars if node.is_scalar else dict.fromkeys(node.children, 1)
            for factor, power in factors.items():
                if problem.moves(factor):
                    yield from _weights(factor, problem) if power == 1 and factor is not node else ()
                elif (
                    power % 2 and not Signs().entries(factor) and (factor.is_scalar or isinstance(node, tree.Hadamard))
                ):
                    each = free_indices(factor) or not factor.is_scalar
                    yield Relation(">=" if each and power > 0 else ">", factor, ZERO)
        case tree.Mul((tree.Transpose(weight), Apply())) if not problem.moves(weight):
            yield Relation(">=", weight, ZERO)
