"""A problem's whole working, with each row judged."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from outcomes.errors import InputError
from outcomes.status import holds, weakest
from proofs.derivations.derivation import Derivation, Step
from proofs.judge import judge
from proofs.optima.dual import Dual
from proofs.optima.escape import escape
from proofs.optima.posing import Posed
from proofs.optima.problem import Problem, at
from proofs.optima.ranges import suggested_range
from proofs.optima.rivals import is_no_result, ties
from proofs.optima.solving import Solver
from proofs.optima.unsolved import Singular, singular, update, why_unsolved
from proofs.optima.working import Row, Section
from proofs.optima.writing import Writer
from symbolic import printing
from symbolic.formula import Formula
from symbolic.printing.sentence import joined, listed, say
from symbolic.refutation import witness
from symbolic.terms import build
from symbolic.terms.binders import Sense
from symbolic.terms.claims import Claim, ForAll, Or, Relation
from symbolic.terms.glossary import Glossary
from symbolic.terms.tree import Named, Node, Symbol
from symbolic.terms.walk import free_indices, rewrite

Reached = Literal["steps", "dual", "eigenvalue equation", "stationary point", "optimum"]


@dataclass(frozen=True)
class Optimum(Derivation):
    """`result` is the first unknown's value, if it has a closed form. `reached` is what `status` speaks of."""

    sense: Sense
    reached: Reached
    solution: dict[str, Formula]
    multipliers: dict[str, Formula]
    constraints: tuple[Formula, ...]
    gradient: Formula  # of the Lagrangian if there is one, by the first unknown
    hessian: Step | None
    is_minimum: bool  # proved, under `conditions`: of the solution, or without one of any stationary point
    is_maximum: bool
    why: str
    unsolved: str  # why there is no closed form
    singular: Singular | None
    update: Step | None
    lagrangian: Formula | None
    dual: Formula | None  # the dual problem's objective
    dual_constraints: tuple[Formula, ...]
    _unknowns: tuple[Formula, ...]
    _results: tuple[Formula, ...]  # the solution, with the hats of the working
    _ties: str  # a sentence on the other optimisers, if any were found
    _sections: tuple[Section, ...]
    _reasons: Section
    _glossary: Glossary  # under which the rows are shown


def optimise(posed: Posed, dual: bool = False) -> Optimum:
    """Raises InputError if the problem is shown to have no optimum."""
    writer = Writer(posed, dual)
    solver, asked = writer.solver, posed.problem
    base = writer.conditions()
    _refuse_if_none(solver, posed)
    writer.solving()
    found = (
        writer.dual() if dual else solver.dual(writer.name, Section("")) if solver.lagrangian.of_constraints else None
    )
    reasons = Section(f"Is it a {asked.noun}?")
    hessian = writer.hessian(reasons)
    why, judgements = writer.why(hessian)
    reasons.say(why)
    sections, glossary = [writer.judged(section) for section in (*writer.sections, reasons)], writer.problem.glossary
    steps = [_step(row, glossary) for section in sections for row in section.rows if row.status]
    values = {} if is_no_result(solver) else solver.outcome.values or {}
    advice = "" if values or dual else suggested_range(posed)
    is_best = all(judgement.theorem for judgement in judgements) and not solver.outcome.spectral
    status = weakest([base.status, *(step.status for step in steps)])
    reached: Reached = "dual" if dual and found else "eigenvalue equation" if solver.outcome.spectral else "steps"
    if values:
        reached = "optimum" if all(judgements) else "stationary point"
        status = weakest([status, "tested"]) if reached == "optimum" and not is_best else status
    writer.used.update(claim for judgement in judgements for claim in judgement.used)

    tied = ties(solver) if reached == "optimum" and is_best else ""
    public = _public(writer, found)
    pieces = {x: part for x, part in posed.parts.items() if x.name not in glossary.symbols}
    hats = {d.name for d in solver.algebra.definitions if d.name.endswith("_hat")}

    def shown(node: Node) -> Formula:
        plain = rewrite(node, lambda part: part.body if isinstance(part, Named) and part.name in hats else part)
        return Formula(at(plain, pieces), public)

    results = {x: shown(value) for x, value in values.items() if holds(status)}
    (x, *more), lagrangian = solver.problem.unknowns, writer.shown.lagrangian
    plain = not (more or solver.lagrangian.multipliers)
    stuck = not (values or more or asked.constraints or dual or solver.section.parts or advice)
    gradient, linear = solver.gradients[x], solver.outcome.linear if plain else None
    introduced = (say("{} stands for {}", Formula(n, glossary), Formula(n.body, glossary)) for n in writer.introduced)
    readings = printing.readings(asked.glossary, writer.head.body, *(at(c, pieces) for c in asked.constraints))
    return Optimum(
        formula=posed.asked,
        name=Formula(writer.head, glossary),
        wrt=shown(posed.parts[x]),
        order=1,
        result=results.get(x),
        steps=tuple(steps[: len(steps) - hessian]),
        status=status,
        error=base.error,
        given=printing.given_text(public, at(asked.objective, pieces), *(each.node for each in results.values())),
        readings=(*readings, *introduced, *asked.glossary.notes),
        conditions=_conditions(writer),
        notes=base.notes if plain or stuck else (),
        sense=asked.sense,
        reached=reached,
        solution={_key(part, public): results[y] for y, part in posed.parts.items() if y in results},
        multipliers={m.symbol.name: results[m.symbol] for m in solver.lagrangian.of_constraints if m.symbol in results},
        constraints=tuple(map(shown, asked.constraints)),
        gradient=shown(gradient),
        hessian=steps[-1] if hessian else None,
        is_minimum=is_best and holds(status) and asked.sense == "min",
        is_maximum=is_best and holds(status) and asked.sense == "max",
        why=joined(filter(None, [why, tied]), " "),
        unsolved="" if values else joined(filter(None, [why_unsolved(solver), advice]), " "),
        singular=singular(solver.problem, linear, gradient, solver.algebra.tidy) if linear else None,
        update=update(solver.problem, solver.algebra.gradient(solver.problem.objective, x)) if stuck else None,
        lagrangian=shown(lagrangian.node) if lagrangian.of_constraints else None,
        dual=shown(found.problem.objective) if found and holds(status) else None,
        dual_constraints=tuple(map(shown, found.problem.constraints)) if found else (),
        _unknowns=tuple(map(shown, posed.parts.values())),
        _results=tuple(Formula(values[y], public) for y in posed.parts) if values else (),
        _ties=tied,
        _sections=tuple(sections[:-1]),
        _reasons=sections[-1],
        _glossary=glossary,
    )


def _step(row: Row, glossary: Glossary) -> Step:
    assert row.status
    return Step(Formula(row.right, glossary), row.reason, row.status, Formula(row.left, glossary) if row.left else None)


def _key(part: Node, glossary: Glossary) -> str:
    return part.name if isinstance(part, Symbol) else str(Formula(part, glossary))


def _public(writer: Writer, dual: Dual | None) -> Glossary:
    """The glossary of the results, without the names that only the working has."""
    own = writer.posed.problem.glossary
    names = {named.name for named in writer.introduced} | {d.name for d in writer.solver.algebra.definitions}
    definitions = {**writer.problem.glossary.definitions, **(dual.problem.glossary.definitions if dual else {})}
    kept = [d for d in definitions.values() if d.name in names or d.parameters]
    working = writer.problem.glossary
    differential = working.differential if working.differential in working.symbols.values() else None
    return replace(own, symbols=working.symbols, differential=differential).defining(*kept)


def _refuse_if_none(solver: Solver, posed: Posed) -> None:
    problem = solver.asked
    if solver.outcome.spectral or (solver.optimality is not None and solver.optimality.best.status != "wrong"):
        return
    none = f"this {'problem' if problem.constraints else 'formula'} has no {problem.noun}"
    none += f" where {listed([problem.show(claim) for claim in posed.supports])}" if posed.supports else ""
    known, absurd = [*problem.hypotheses, *problem.region], Relation("<", problem.objective, problem.objective)
    if problem.constraints and witness(known) is None and judge(absurd, known).is_contradictory:
        raise InputError(f"{none}: no point meets its constraints")
    if found := escape(problem):
        assumed = [claim for claim in (*solver.granted, *found.move.assumed) if claim in found.judgement.used]
        provided = f", if {listed([said(claim, problem) for claim in assumed])}" if assumed else ""
        other = "max" if problem.sense == "min" else "min"
        hint = f"If its {other}imum is meant, use {other}imize." if solver.outcome.values else ""
        raise InputError(f"{none}{provided}: {found.in_words(problem)}", hint=suggested_range(posed) or hint)
    if solver.outcome.outside and not solver.lagrangian.multipliers and _is_never_flat(solver):
        names = listed([problem.show(x) for x in problem.unknowns])
        raise InputError(f"the gradient is zero only at a value of {names} that is outside the domain")


def _is_never_flat(solver: Solver) -> bool:
    slopes = tuple(Relation("!=", gradient, build.zeros(x.shape)) for x, gradient in solver.gradients.items())
    claim = Or(slopes) if slopes[1:] else slopes[0]
    return judge(claim, [*solver.asked.hypotheses, *solver.asked.region]).status == "proved"


def _conditions(writer: Writer) -> tuple[str, ...]:
    solver, asked = writer.solver, writer.solver.asked
    granted = [claim for claim in solver.granted if claim in writer.used or solver.outcome.values]
    needed = solver.assumed or [claim for claim in asked.existence(asked.objective) if not asked.moves(claim)]
    return tuple(dict.fromkeys(said(claim, writer.problem) for claim in (*granted, *solver.unproved(needed))))


def said(claim: Claim, problem: Problem) -> str:
    """An assumption, in the words that conditions have elsewhere."""
    while isinstance(claim, ForAll):
        claim = claim.claim
    phrases = {">": "positive", ">=": "not negative", "!=": "not 0"}
    if not (isinstance(claim, Relation) and claim.sign in phrases and claim.right is build.ZERO):
        return say("{}", problem.show(claim))
    each = " and ".join(index.name for index in free_indices(claim) if index not in problem.objective.free)
    entries = "each entry of " * (not claim.left.is_scalar and claim.sign != "!=")
    return say(f"{entries}{{}} is {phrases[claim.sign]}{{}}", problem.show(claim.left), each and f" for each {each}")
