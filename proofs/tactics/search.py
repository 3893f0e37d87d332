"""Proving a claim: take it apart, assume the opposite of each part, and look for a contradiction."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import cast

from outcomes.budget import ONE_CLAIM, OutOfBudget, affordable, budget, spend
from proofs.kernel import algebra, axioms, logic, meanings
from proofs.kernel.convexity import Bends
from proofs.kernel.theorem import Refusal, Theorem
from proofs.tactics import ranges, splits
from proofs.tactics.arithmetic import contradiction, digest
from proofs.tactics.curvature import bending
from proofs.tactics.derivatives import with_sides, without_derivatives
from proofs.tactics.enrich import consequences, lightly, prepared, stages
from proofs.tactics.equations import step_in
from proofs.tactics.facts import moved
from proofs.tactics.knowledge import Knowledge, Session
from proofs.tactics.polynomials import Polynomials, generics
from proofs.tactics.readback import Stuck
from proofs.tactics.sight import Sight
from symbolic.index import Prover
from symbolic.refutation import refute_claim
from symbolic.terms import tree
from symbolic.terms.binders import Extremum
from symbolic.terms.claims import And, Claim, ForAll, Implies, Or, Relation, conjuncts
from symbolic.terms.tree import Index
from symbolic.terms.walk import fresh_index, nodes, substitute

_MOST_CASES = 7  # splits on one path
_MOST_PENDING = 6  # side conditions of side conditions
_ONE_SIGN = 10_000  # units of work
_FEW, _SOME, _MANY = 60, 400, 2500  # products


@dataclass(frozen=True)
class Effort:
    thorough: bool = True
    cases: int = _MOST_CASES
    guesses: int = 2  # splits on a sign that nothing asks for
    by_terms: bool = True
    steps: int = 4  # of recurrences that are written out in the claim
    attained: tuple[Extremum, ...] = ()  # the optima that have been given the index of their best term


QUICK = Effort(thorough=False)


def start(hypotheses: Sequence[Claim], goal: Claim, prover: Prover) -> Knowledge:
    polynomials = Polynomials(in_numbers=any(claim.contains(tree.Block) for claim in (goal, *hypotheses)))
    return Knowledge(
        Session(prover, quickly, lambda known, claim: for_any_index(known, claim, Effort(by_terms=False)), polynomials),
        (),
    ).assuming(*hypotheses)


def quickly(known: Knowledge, claim: Claim) -> Theorem | None:
    """A side condition. One that is about all values of an index is proved for an arbitrary one."""
    if claim in known.assumed:
        return logic.assume(claim)
    pending = known.session.pending
    if claim not in known.proved:
        if claim in pending or len(pending) >= _MOST_PENDING:
            return None
        pending.add(claim)
        try:
            known.proved[claim] = for_any_index(known, claim, QUICK)
        finally:
            pending.discard(claim)
    return known.proved[claim]


def for_any_index(known: Knowledge, claim: Claim, effort: Effort) -> Theorem | None:
    if claim in known.shown:
        with suppress(Stuck):
            return known.shown[claim].settled()
    held = {name for assumed in known.assumed for name in assumed.free} | set(nodes(claim))
    spare = (k for k in count() if not any(isinstance(name, Index) and name.name == f"#any{k}" for name in held))
    fixed = {index: Index(f"#any{next(spare)}", index.size) for index in generics(claim)}
    if not fixed:
        return prove(known, claim, effort)
    instance = substitute(claim, dict(fixed.items()))
    assert isinstance(instance, Claim)
    theorem = prove(known, instance, effort)
    theorem = theorem and moved(theorem, {new: old for old, new in fixed.items()})
    return theorem if theorem and theorem.conclusion is claim else None


def prove(known: Knowledge, claim: Claim, effort: Effort) -> Theorem | None:
    """A theorem with this conclusion, and no hypothesis that is not assumed."""
    spend(5)
    for way in _WAYS:
        with suppress(Refusal, Stuck):
            if theorem := way(known, claim, effort):
                return theorem
    return None


def _required(known: Knowledge, claim: Claim, effort: Effort) -> Theorem:
    if (theorem := prove(known, claim, effort)) is None:
        raise Stuck
    return theorem


def _at_hand(known: Knowledge, claim: Claim, _: Effort) -> Theorem:
    if claim in known.shown:
        return known.shown[claim].settled()
    return known.settle(algebra.evident(claim, known.positive_in(claim)))


def _identically(known: Knowledge, claim: Claim, _: Effort) -> Theorem | None:
    if isinstance(claim, Relation) and claim.sign == "=" and claim.left.shape == claim.right.shape:
        theorem = algebra.identity(claim.left, claim.right, known.session.prover, known.positive_in(claim))
        return known.settle(theorem)
    return None


def _by_parts(known: Knowledge, claim: Claim, effort: Effort) -> Theorem | None:
    if (plain := logic.plain(claim)) is not claim and isinstance(plain, Claim):
        return logic.restate(_required(known, plain, effort), claim)
    match claim:
        case And():
            return logic.conjunction(claim, *(_required(known, part, effort) for part in conjuncts(claim)))
        case Implies(premise, conclusion):
            return logic.implication(premise, _required(known.assuming(premise), conclusion, effort))
        case ForAll(variable) if known.polynomials.is_listed(variable):
            return logic.each_value(claim, *(_required(known, each, effort) for each in logic.instances(claim)))
        case ForAll(variable, body):
            return logic.generalise(variable, _required(known.apart_from(variable), body, effort))
        case Bends():
            return bending(claim, lambda needed: _remembered(known, needed, effort))
        case Or():
            return _one_of(known, claim, 0, effort)
        case Relation() if claim.contains(tree.Derivative, tree.Differential):
            if (worked := without_derivatives(claim)).contains(tree.Derivative, tree.Differential):
                return None
            return known.settle(with_sides(_required(known, worked, effort), claim, known.session.prover))
    if meant := meanings.meaning(claim):
        return known.settle(meanings.pack(claim, _required(known, meant, effort)))
    if opposite := logic.negation(claim):
        goal = next(known.session.goals)
        if opposite.sign == "!=":
            sides = axioms.apart(opposite.left, opposite.right)
            false = _in_each_case(sides, lambda case: refute(known, case, goal, effort))
        else:
            false = refute(known, opposite, goal, effort)
        return false and logic.absurd(claim, false)
    return None


def _remembered(known: Knowledge, claim: Claim, effort: Effort) -> Theorem | None:
    """Many of the claims that convexity asks for are false, so each gets a glance at values first."""
    key = frozenset(known.assumed), claim
    if key not in known.session.settled:
        known.session.settled[key] = None
        plain = not any(part.contains(Bends) for part in (claim, *known.assumed))
        with suppress(OutOfBudget), budget(ONE_CLAIM if claim.contains(Bends, tree.Derivative) else _ONE_SIGN):
            if not plain or refute_claim(claim, list(known.assumed), glance=True).status != "wrong":
                known.session.settled[key] = prove(known, claim, effort)
    return known.session.settled[key]


def _one_of(known: Knowledge, claim: Or, first: int, effort: Effort) -> Theorem:
    option = claim.claims[first]
    opposite = logic.negation(option)
    if first == len(claim.claims) - 1 or (not opposite and prove(known, option, effort)):
        return logic.disjunction(claim, _required(known, option, effort))
    if not opposite:
        return _one_of(known, claim, first + 1, effort)
    otherwise = _one_of(known.assuming(opposite), claim, first + 1, effort)
    return logic.cases(logic.either(option), logic.disjunction(claim, logic.assume(option)), otherwise)


def _by_stated_cases(known: Knowledge, claim: Claim, effort: Effort) -> Theorem | None:
    """The claim is known under one condition, and may follow plainly under its opposite."""
    for item in known.implications if not known.session.pending else ():
        premise, conclusion = cast(tuple[Claim, Claim], item.claim.children)
        opposite = logic.negation(premise)
        if conclusion is claim and opposite and opposite not in known.assumed:
            rest = known.assuming(opposite)
            if otherwise := quickly(rest.knowing(list(consequences(rest))), claim):
                return logic.cases(logic.either(premise), logic.consequence(item.settled()), otherwise)
    return None


def _by_a_step(known: Knowledge, claim: Claim, effort: Effort) -> Theorem | None:
    """A claim about the next member of a sequence, as one about the member before."""
    usable = effort.steps and isinstance(claim, Relation) and not known.session.pending
    if not usable or (equation := step_in(known, claim)) is None:
        return None
    member, value = equation.conclusion.children
    hole = meanings.any_value("#hole", member.shape, claim, value)
    template = cast(Claim, substitute(claim, {member: hole}))
    earlier = cast(Claim, substitute(template, {hole: value}))
    inner = replace(effort, steps=effort.steps - 1)
    with suppress(OutOfBudget), budget(affordable(ONE_CLAIM) * 3 // 4):
        return logic.rewrite(_required(known, earlier, inner), template, hole, equation)
    return None


_WAYS = (_at_hand, _identically, _by_stated_cases, _by_a_step, _by_parts)


def _in_each_case(split: Theorem, attempt: Callable[[Claim], Theorem | None]) -> Theorem | None:
    assert isinstance(split.conclusion, Or)
    branches = []
    for case in split.conclusion.claims:
        branch = attempt(case)
        if branch is None or case not in branch.hypotheses:
            return branch
        branches.append(branch)
    return logic.cases(split, *branches)


def refute(known: Knowledge, assumption: Claim, goal: int, effort: Effort) -> Theorem | None:
    """FALSE, from one more assumption."""
    known = digest(known).assuming(assumption, goal=goal)
    if false := contradiction(known, goal, _FEW):
        return false
    if not effort.thorough:
        more = lightly(known, assumption)
        return contradiction(more, goal, _FEW) if len(digest(more).facts) > len(known.facts) else None
    rich, sight = prepared(known, goal)
    if rich is not known and (false := contradiction(rich, goal, _FEW)):
        return false
    for item in [item for item in rich.comparisons if item.goal == goal and item.claim not in known.shown][:1]:
        with suppress(Refusal, Stuck):  # with its names replaced, the goal may be an identity that takes work to see
            if false := contradiction(rich.knowing([rich.identity(*item.claim.children)]), goal, _FEW):
                return false
    for stage in stages(rich, sight):
        rich = stage
        if false := contradiction(rich, goal, _SOME):
            return false
    for node in sight.of(Extremum) if effort.cases else ():
        if isinstance(node.variable, Index) and not (node.constraints or generics(node) or node in effort.attained):
            at = fresh_index(node.variable.size, *known.assumed, *known.shown)
            inner = replace(effort, cases=effort.cases - 1, attained=(*effort.attained, node))
            false = refute(known, axioms.attainment(node, at), goal, inner)
            return false and axioms.attained(node, at, false)
    split = next(splits.called_for(rich, sight), None) if effort.cases else None
    if split is None:
        if false := (effort.by_terms and _by_terms(rich, sight, goal)) or contradiction(rich, goal, _MANY):
            return false
        split = next(splits.guessed(rich, goal), None) if effort.guesses and effort.cases else None
        effort = replace(effort, guesses=effort.guesses - 1, by_terms=False)
    inner = replace(effort, cases=effort.cases - 1)
    return split and _in_each_case(split, lambda case: refute(known, case, goal, inner))


def _by_terms(known: Knowledge, sight: Sight, goal: int) -> Theorem | None:
    for bound in splits.term_by_term(known, goal):
        with suppress(Stuck):
            return contradiction(known.knowing([known.search(bound)]), goal, _FEW)
    if sums := list(ranges.added_up(known, sight, goal)):
        known = known.with_facts(sums)
        return contradiction(known.with_facts(ranges.aligned(known)), goal, _SOME)
    return None
