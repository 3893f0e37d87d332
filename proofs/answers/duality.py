"""Answers that hold multipliers: a Lagrangian, one of its optimality conditions, or a dual function.

A multiplier may have any name, and that of an equation either sign. It may also have absorbed a constant.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, permutations, product

from proofs.answers.diagnosis import diagnose
from proofs.answers.equation import multiples
from proofs.answers.minimiser import Objective
from proofs.answers.probe import Probe
from proofs.answers.verdict import Verdict, unrefuted
from proofs.judge import judge
from proofs.optima.cases import Values
from proofs.optima.lagrangian import Multiplier
from proofs.optima.problem import Problem, at, opened
from proofs.optima.telling import slackness
from proofs.optima.working import same
from symbolic.index import Prover
from symbolic.printing.sentence import listed, say
from symbolic.refutation import Side
from symbolic.terms import build
from symbolic.terms.binders import Extremum
from symbolic.terms.claims import Claim, all_of, conjuncts, iff
from symbolic.terms.existence import Signs
from symbolic.terms.tree import Node, Symbol
from symbolic.terms.walk import free_indices, symbols

_MOST_MATCHINGS = 400
_FACTORS = [build.number(Fraction(k)) for k in ("1", "2", "1/2")]


def strangers(objective: Objective, *roots: Node) -> list[Symbol]:
    """The names that are not in the question."""
    known = {*objective.glossary.symbols, *(name.name for name in symbols(objective.reference.node))}
    return [name for name in symbols(*roots) if name.name not in known]


def _matchings(problem: Problem, ours: Sequence[Multiplier], theirs: Sequence[Symbol]) -> Iterator[Values]:
    """Our multipliers in terms of theirs. One that they have not named keeps a name that no one can write."""
    positive = [n for n in symbols(problem.objective, *problem.hypotheses) if n.is_scalar and Signs().entries(n) == 2]
    factors = [*_FACTORS, *(build.mul(k, name) for name in positive[:2] for k in _FACTORS[:2])]

    def matched() -> Iterator[Values]:
        for factor, chosen in product(factors, permutations(ours, len(theirs))):
            if all(m.symbol.shape == name.shape for m, name in zip(chosen, theirs, strict=True)):
                idle: Values = {m.symbol: build.symbol(f"{m.symbol.name}'", *m.symbol.shape) for m in ours}
                for signs in product(*([factor, build.neg(factor)][: 1 + (m.kind == "equation")] for m in chosen)):
                    yield idle | {
                        m.symbol: build.mul(k, name) for m, k, name in zip(chosen, signs, theirs, strict=True)
                    }

    return islice(matched(), _MOST_MATCHINGS)


def _compared(objective: Objective, answer: Node, targets: Sequence[Node], what: str, prover: Prover) -> Verdict:
    """The first target is the customary one."""
    probe = Probe.round(answer, *targets)
    for target in targets:
        if (probe is None or probe.matches(target)) and (found := judge(same(answer, target), objective.known, prover)):
            return unrefuted(found, f"This is the problem's {what}.")
    if not targets:
        return Verdict(
            "wrong", f"The multipliers of this {what} do not match the constraints, in number or in shape.", "other"
        )
    found = judge(same(answer, targets[0]), objective.known, prover)
    if found.status != "wrong":
        return unrefuted(found, f"This is the problem's {what}.")
    verdict = Verdict("wrong", f"This is not the problem's {what}.", "other")
    verdict = verdict.with_witness(found.counterexample, answer, "the answer", f"the {what}")
    for target in targets[:4]:
        if diagnosis := diagnose(Side(answer), Side(target), objective.glossary, prover):
            correction = objective.show(diagnosis.correction) if diagnosis.correction else None
            return replace(verdict, message=diagnosis.message, mistake=diagnosis.mistake, correction=correction)
    return verdict


def judge_lagrangian(objective: Objective, answer: Node, prover: Prover) -> Verdict:
    """Bounds such as `p >= 0` may be left without a multiplier. A maximum may be written as a minimum."""
    solver, theirs = objective.solver, strangers(objective, answer)
    ours, node = solver.lagrangian.of_constraints, solver.lagrangian.node
    kinks = [m for m in solver.lagrangian.multipliers if m not in ours]
    if kinks or solver.easier:
        node = build.add(solver.asked.objective, *build.terms_of(node)[-len(ours) :])
    answer, targets = at(answer, {objective.variable: objective.unknown}), list[Node]()
    for matching in _matchings(solver.problem, ours, theirs):
        idle = [m for m in ours if matching[m.symbol].free.isdisjoint(theirs)]
        if all(_is_bound(m, solver.problem) for m in idle):
            zeros = {m.symbol: build.zeros(m.symbol.shape) for m in idle}
            whole = solver.algebra.tidy(at(node, matching | zeros))
            targets += [whole, build.neg(whole)][: 1 + (solver.problem.sense == "max")]
            if solver.easier and not kinks:
                targets.append(at(solver.lagrangian.node, matching | zeros))
    return _compared(objective, answer, targets, "Lagrangian", prover)


def _is_bound(m: Multiplier, problem: Problem) -> bool:
    names = symbols(m.gap)
    return m.kind == "inequality" and len(names) == 1 and names[0] in problem.unknowns and not m.symbol.is_scalar


def judge_dual(objective: Objective, answer: Node, prover: Prover) -> Verdict:
    """The dual function, or the dual problem as a `max` or `min` with its constraints."""
    solver, dual = objective.dualised
    if dual is None:
        return Verdict(
            "undecided", "The problem's dual has no closed form that was found, so this could not be judged."
        )
    claims: list[Claim] = []
    turned = isinstance(answer, Extremum) and answer.sense != dual.problem.sense
    while isinstance(answer, Extremum):
        claims += conjuncts(*answer.constraints)  # type: ignore[arg-type]
        answer = answer.arg
    ours = [m for m in solver.lagrangian.multipliers if m.symbol in dual.problem.objective.free]
    theirs = strangers(objective, answer)
    matchings = list(_matchings(solver.problem, ours, theirs)) if len(ours) == len(theirs) else []
    targets = [at(build.neg(dual.problem.objective) if turned else dual.problem.objective, m) for m in matchings]
    verdict = _compared(objective, answer, targets, "dual function", prover)
    if not (verdict and claims):
        return verdict
    for matching, target in zip(matchings, targets, strict=True):
        if judge(same(answer, target), objective.known, prover):
            wanted = [at(claim, matching) for claim in dual.problem.constraints]
            found = judge(all_of(same(answer, target), iff(all_of(*claims), all_of(*wanted))), objective.known, prover)
            if found.status != "wrong":
                return unrefuted(found, "This is the dual problem.")
    message = say(
        "The dual function is right, but its constraints are {}.", listed([objective.show(claim) for claim in wanted])
    )
    return Verdict("wrong", message if wanted else "The dual function is right, but it has no constraints.", "other")


def judge_condition(objective: Objective, left: Node, right: Node, prover: Prover) -> Verdict:
    """Stationarity of the Lagrangian in one unknown, or complementary slackness."""
    solver, excess = objective.solver, at(build.sub(left, right), {objective.variable: objective.unknown})
    ours, indices = solver.lagrangian.of_constraints, free_indices(excess)
    if len(indices) == 1 and excess.is_scalar:
        excess = solver.algebra.stacked(excess, indices[0], None)
    conditions = [
        (say("the Lagrangian is stationary in {}", objective.show(x)), g) for x, g in solver.gradients.items()
    ]
    for m in (m for m in ours if m.kind == "inequality"):
        product_ = opened(slackness(m))[0].children[0]
        conditions.append(
            (
                say("{} is slack only if its multiplier is 0", objective.show(m.source)),
                solver.algebra.stacked(product_, *m.places),
            )
        )
    near: list[Node] = []
    for matching in _matchings(solver.problem, ours, strangers(objective, excess)):
        for words, zero in conditions:
            target = at(zero, matching)
            own = excess if excess.shape == target.shape else build.transpose(excess)
            if own.shape == target.shape and set(strangers(objective, target)) == set(strangers(objective, own)):
                near.append(target)
                for multiple in multiples(target, own):
                    if found := judge(same(own, build.mul(multiple, target)), objective.known, prover):
                        return unrefuted(found, say("This says that {}.", words))
    for target in (build.mul(k, target) for target in near[:2] for k in (build.ONE, build.MINUS_ONE)):
        if diagnosis := diagnose(Side(excess), Side(target), objective.glossary, prover):
            return Verdict(
                "wrong", say("This is none of the optimality conditions. {}", diagnosis.message), diagnosis.mistake
            )
    return Verdict("undecided", "This is no multiple of an optimality condition of the Lagrangian.")
