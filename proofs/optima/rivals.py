"""The point that was found beside the others: whether it is any result, and which do as well."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from proofs.optima.cases import Values, demands, fails_somewhere
from proofs.optima.optimality import judged, unbeaten
from proofs.optima.problem import Problem, at
from proofs.optima.solving import Solver
from proofs.optima.working import same
from symbolic.printing.sentence import Sentence, listed, say
from symbolic.refutation import refute_claim, witness
from symbolic.terms import build
from symbolic.terms.claims import Relation, all_of


def is_no_result(solver: Solver) -> bool:
    """A point that fails may stand only if it could be the optimum for other values of the names."""
    asked, found, values = solver.asked, solver.optimality, solver.outcome.values
    if not (found and values):
        return False
    if solver.outcome.by_alternatives:
        return not all(found.judgements)  # nor is it a stationary point
    if found.allowed is not None and found.allowed.status == "wrong":
        return True
    if found.best.status != "wrong":
        return False
    if asked.objective.free <= set(asked.unknowns):
        return True
    known, point = solver.known, {x: values[x] for x in asked.unknowns}
    opposite = replace(asked, sense="max" if asked.sense == "min" else "min")
    return bool(refute_claim(unbeaten(opposite, point), [*known, *asked.region])) or any(
        witness([*known, claim]) is None for claim in _bends_right(solver, values)
    )


def _bends_right(solver: Solver, values: Values) -> list[Relation]:
    """What the second derivatives must meet at an optimum that no constraint or kink holds in place."""
    algebra, found = solver.algebra, list[Relation]()
    for x, gradient in solver.gradients.items():
        if x.is_scalar and not solver.lagrangian.multipliers:
            found.append(solver.problem.no_worse(build.ZERO, at(algebra.gradient(gradient, x), values)))
    return found


def other_solutions(solver: Solver) -> str:
    """That the working, which follows one solution of the conditions, has left out others."""
    outcome, problem = solver.outcome, solver.asked
    if outcome.by_alternatives:
        return ""

    def holds(values: Values) -> bool:
        flat = [same(gradient, build.zeros(x.shape)) for x, gradient in solver.gradients.items()]
        claim = at(all_of(*flat, *(c for m in solver.lagrangian.multipliers for c in demands(m))), values)
        return bool(judged(claim, solver.known, solver.prover).theorem)

    others = _distinct(solver, list(filter(holds, outcome.others)))
    return say("The conditions also hold at {}.", _in_words(problem, others)) if others else ""


def ties(solver: Solver) -> str:
    """The other solutions, and the mirror image, that are proved to be allowed and to have the same value."""
    problem, values = solver.asked, solver.outcome.values
    assert values
    known, found = solver.known, list[Values]()
    mirror = {x: solver.algebra.tidy(build.neg(values[x])) for x in problem.unknowns}
    for point in _distinct(solver, [*solver.outcome.others, mirror]):
        claims = [same(at(problem.objective, point), at(problem.objective, values)), *problem.met_by(point)]
        claims += problem.existence(*point.values())
        if not any(fails_somewhere(c, known) for c in claims) and judged(all_of(*claims), known, solver.prover).theorem:
            found.append(point)
    return say(f"The {problem.noun} is also reached at {{}}.", _in_words(problem, found)) if found else ""


def _distinct(solver: Solver, points: Sequence[Values]) -> list[Values]:
    """Those that differ from the solution and from each other, without their multipliers."""
    problem, kept = solver.asked, [solver.outcome.values or {}]
    known = solver.known
    for point in points:
        if all(any(fails_somewhere(same(point[x], seen[x]), known) for x in problem.unknowns) for seen in kept):
            kept.append({x: point[x] for x in problem.unknowns})
    return kept[1:]


def _in_words(problem: Problem, points: Sequence[Values]) -> Sentence:
    each = [listed([problem.show(same(x, value)) for x, value in point.items()], ", ") for point in points]
    return listed([say("({})", one) for one in each] if problem.unknowns[1:] else each, " and at ")
