"""What an answer to an `argmin` or `argmax` claims, and steps that have one on a side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from outcomes.budget import budget
from proofs.answers.duality import judge_condition, judge_dual, judge_lagrangian, strangers
from proofs.answers.equation import judge_equation
from proofs.answers.minimiser import Objective
from proofs.answers.verdict import Verdict, unrefuted
from proofs.judge import Judgement, judge
from proofs.judge.vacuity import contradictory
from proofs.kernel.meanings import any_value
from proofs.optima.optimum import said
from proofs.optima.problem import Problem, at
from proofs.optima.working import same
from proofs.tactics import Lemma
from symbolic.formula import Formula
from symbolic.index import Prover
from symbolic.printing.sentence import say
from symbolic.refutation import Side
from symbolic.terms.binders import Extremum, Optimiser
from symbolic.terms.build import ZERO, neg
from symbolic.terms.calls import Call
from symbolic.terms.claims import Claim, Relation, iff
from symbolic.terms.functions import log
from symbolic.terms.tree import Apply, Node, Symbol
from symbolic.terms.walk import nodes

_GLANCE = 25_000  # units of work

Kind = Literal["optimiser", "lagrangian", "dual"]


def kind_of(objective: Objective, answer: Node) -> Kind:
    """A scalar with new names in it is a Lagrangian if it holds an unknown, and a dual function if it holds none."""
    if not answer.is_scalar or not strangers(objective, answer):
        return "optimiser"
    if objective.holds_unknown(answer):
        return "lagrangian" if objective.problem.constraints else "optimiser"
    return "dual" if isinstance(answer, Extremum) or not objective.variable.is_scalar else "optimiser"


def judge_answer(objective: Objective, answer: Node, prover: Prover) -> Verdict:
    x = objective.unknown
    solved = answer.shape == x.shape and not objective.holds_unknown(answer)  # `w = ...`, less its label
    if solved and objective.problem.constraints and strangers(objective, answer):
        verdict = judge_condition(objective, x, answer, prover)
        if verdict or not x.is_scalar:
            return replace(verdict, equated=objective.show(x))
    match kind_of(objective, answer):
        case "lagrangian":
            return judge_lagrangian(objective, answer, prover)
        case "dual":
            return judge_dual(objective, answer, prover)
    return objective.judge(answer, prover)


def judge_answered_equation(objective: Objective, left: Node, right: Node, prover: Prover) -> Verdict:
    if objective.problem.constraints and strangers(objective, left, right):
        return judge_condition(objective, left, right, prover)
    return judge_equation(objective, left, right, prover)


def judge_about_value(objective: Objective, sides: Sequence[Formula], prover: Prover) -> Verdict | None:
    """Against a `min` or a `max`, an answer is the best value, unless it holds multipliers."""
    nodes = [side.node for side in sides]
    if not strangers(objective, *nodes):
        return objective.judge_value(nodes[0], prover) if len(nodes) == 1 else None
    if len(nodes) == 1:
        return judge_answer(objective, nodes[0], prover)
    return replace(
        judge_answered_equation(objective, nodes[-2], nodes[-1], prover), answer=sides[-1], equated=sides[-2]
    )


def is_best_value(node: Node) -> bool:
    return isinstance(node, Extremum) and isinstance(node.variable, Symbol)


def judge_optimiser(left: Formula, right: Formula, prover: Prover) -> Verdict | None:
    """The verdict on `left = right`, if a side is an optimiser over a name, or a best value that has a closed form."""
    posed = [
        side for side in (left, right) if isinstance(side.node, Optimiser) and isinstance(side.node.variable, Symbol)
    ]
    if len(posed) == 2:
        return _same_optimisers(Objective(left), Objective(right), prover)
    if not posed:
        values = [side for side in (left, right) if is_best_value(side.node)]
        return _best_value(values[0], right if values[0] is left else left, prover) if len(values) == 1 else None
    other = right if posed[0] is left else left
    if other.node.contains(Optimiser):
        return Verdict("undecided", "An optimiser inside a formula has no value here.")
    return Objective(posed[0]).judge(Side(other.node).worked, prover)


def _best_value(best: Formula, other: Formula, prover: Prover) -> Verdict | None:
    return None if other.node.contains(Extremum, Optimiser) else Objective(best).judge_value(other.node, prover)


def _same_optimisers(first: Objective, second: Objective, prover: Prover) -> Verdict:
    if first.unknown.shape != second.unknown.shape:
        return Verdict("wrong", "The two are optimisers of different shapes.", "shape")
    if first.granted and second.granted and contradictory([*first.known, *second.known]) is not None:
        return Verdict("undecided", "The two sides have their optimisers under assumptions that exclude each other.")
    for ours, theirs in ((first, second), (second, first)):
        if ours.solution and (verdict := theirs.judge(ours.solution, prover)).status == "wrong":
            message = f"The {ours.noun} on the {'left' if ours is first else 'right'} is none of the other side."
            return replace(verdict, message=message, mistake="other", correction=None)
    if (ordered := _in_the_same_order(first, second, prover)) is not None:
        return ordered
    pairs = (first, second.solution), (second, first.solution)
    if all(solution and objective.judge(solution, prover) for objective, solution in pairs):
        message = "The optimiser that was found for each side is one of the other too."
        return Verdict("tested", message, conditions=tuple(dict.fromkeys((*first.conditions(), *second.conditions()))))
    return Verdict("undecided", "The two could not be shown to have the same optimisers.")


def _in_the_same_order(first: Objective, second: Objective, prover: Prover) -> Verdict | None:
    """That the two problems allow the same points, and that their objectives put any two of them in the same order."""
    x, one = first.unknown, first.problem
    if x.properties != second.unknown.properties or one.unknowns[1:] or second.problem.unknowns[1:]:
        return None
    moved = {second.unknown: x}
    constraints = tuple(at(claim, moved) for claim in second.problem.constraints)
    other = replace(
        second.problem, objective=at(second.problem.objective, moved), unknowns=(x,), constraints=constraints
    )
    known, shown, assumed = [*first.known, *second.known], list[Judgement](), list[str]()
    for ours, theirs in ((one, other), (other, one)):
        allowed = list(ours.region)
        for claim in (claim for claim in theirs.region if claim not in ours.region):
            if claim.contains(Call) and claim not in theirs.constraints:  # as of a density that has only a name
                assumed.append(say("{}, whatever {} is", said(claim, one), one.show(x)))
            elif found := judge(claim, [*known, *allowed], prover):
                shown.append(found)
            else:
                return None
            allowed.append(claim)
    known += [*one.region, *other.region]
    if not (proof := _as_logarithm(one, other, known, prover) or _as_logarithm(other, one, known, prover)):
        y = {x: Symbol(any_value(x.name, x.shape, one.objective, other.objective).name, x.shape, x.properties)}
        known += [at(claim, y) for claim in (*one.region, *other.region)]
        order = iff(*(problem.no_worse(problem.objective, at(problem.objective, y)) for problem in (one, other)))
        links = [link for objective in (first, second) for link in _links(objective, x, y)]
        if not (proof := judge(order, known, prover, links)):
            return None
    weakest = next((each for each in shown if not each.theorem), proof)
    verdict = unrefuted(weakest, "The two formulas put all points in the same order, so they have the same optimisers.")
    assumed += ["there is an optimiser"] * (not (first.solution or second.solution))
    return replace(verdict, conditions=(*first.conditions(), *second.conditions(), *assumed))


def _as_logarithm(problem: Problem, other: Problem, known: list[Claim], prover: Prover) -> Judgement | None:
    """The proof that one objective is the logarithm of the other, multiplied out. That keeps the order."""
    if not _takes_logarithm(problem) or _takes_logarithm(other):
        return None
    logged = log(other.objective) if problem.sense == other.sense else neg(log(other.objective))
    with budget(_GLANCE):
        is_positive = judge(Relation(">", other.objective, ZERO), known, prover).theorem
        found = judge(same(problem.objective, logged), known, prover) if is_positive else None
    return found if found and found.theorem else None


def _takes_logarithm(problem: Problem) -> bool:
    return any(isinstance(node, Apply) and node.function == "log" for node in nodes(problem.objective))


def _links(objective: Objective, x: Symbol, other: dict[Symbol, Symbol]) -> list[Lemma]:
    if (easier := objective.solver.easier) is None:
        return []
    link = at(same(objective.problem.objective, easier.undone), {objective.unknown: x})
    return [link, at(link, other)]
