"""A constraint with an "or": the best of the optima under each alternative."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from proofs.optima.cases import Outcome, Values
from proofs.optima.optimality import unbeaten
from proofs.optima.problem import Problem
from proofs.optima.working import Row, Section
from symbolic.printing.sentence import say
from symbolic.refutation import refute_claim
from symbolic.terms.claims import Or, all_of, conjuncts

_MOST_ALTERNATIVES = 8


def by_alternatives(problem: Problem, solve: Callable[[Problem], Outcome], section: Section) -> Outcome | None:
    """None if there is no such constraint, or a search finds fault with each candidate."""
    choices = [claim for claim in problem.constraints if isinstance(claim, Or)]
    if len(choices) != 1 or len(choices[0].claims) > _MOST_ALTERNATIVES:
        return None
    rest = [claim for claim in problem.constraints if claim is not choices[0]]
    points, rows = list[Values](), list[Row]()
    for option in choices[0].claims:
        if values := solve(replace(problem, constraints=(*rest, *conjuncts(option)))).values:
            points.append(point := {x: values[x] for x in problem.unknowns})
            rows += [Row(x, value, say("the candidate with {}", problem.show(option))) for x, value in point.items()]
    for point in points:
        allowed = all_of(*problem.met_by(point))
        if refute_claim(allowed, problem.hypotheses) and refute_claim(
            unbeaten(problem, point), [*problem.hypotheses, *problem.region]
        ):
            section.say("No solution was found that meets the constraint, so take each of its alternatives by itself:")
            section.show(*rows)
            section.say("The best of these is:")
            section.show(*(Row(x, value, "", allowed) for x, value in point.items()))
            return Outcome(point, others=[other for other in points if other is not point], by_alternatives=True)
    return None
