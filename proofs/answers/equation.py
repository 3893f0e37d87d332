"""An equation as the answer to `argmin`, such as the normal equations: it must hold just at the optimisers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from outcomes.status import holds
from proofs.answers.diagnosis import diagnose
from proofs.answers.minimiser import Objective
from proofs.answers.mistakes import HINTS
from proofs.answers.probe import Probe, close
from proofs.answers.verdict import Verdict, unrefuted
from proofs.judge import Judgement, judge
from proofs.kernel.meanings import any_value
from proofs.optima.problem import at
from proofs.optima.working import same
from symbolic.index import Prover
from symbolic.refutation import Side, narrower, refute, refute_claim
from symbolic.terms import build, tree
from symbolic.terms.claims import Claim
from symbolic.terms.shapes import describe, is_matrix
from symbolic.terms.tree import Derivative, Inverse, Node, Symbol
from symbolic.terms.walk import nodes
from symbolic.values.pair import guarded
from symbolic.values.roots import shared_solutions


def judge_equation(objective: Objective, left: Node, right: Node, prover: Prover) -> Verdict:
    """The verdict on `left = right`."""
    x = objective.unknown
    if left.shape != right.shape:
        message = f"The {describe(left.shape)} on one side cannot equal the {describe(right.shape)} on the other."
        return Verdict("wrong", message, "shape")
    if objective.is_free and not holds(objective.gradient.status(prover)):
        return Verdict("undecided", "The gradient could not be confirmed, by proof or by finite differences.")
    left, right = (at(side, {objective.variable: x}) for side in (left, right))
    excess = build.sub(left, right)
    excess = excess if excess.shape == x.shape else build.transpose(excess)
    stationary = _stationarity(objective, excess, prover) if objective.is_free else None
    bends, known = objective.problem.curvature, [*objective.known, *objective.problem.constraints]
    if stationary and not objective.problem.unknowns[1:] and (convex := judge(bends, known, prover)):
        message = f"This says that the gradient is zero, and the formula is {bends.quality}."
        verdict = unrefuted(stationary if convex.theorem else convex, message)
        return replace(verdict, conditions=objective.conditions())
    if (unmet := _at_the_optimum(objective, left, right, excess, prover)) is not None:
        return unmet
    if (others := _elsewhere(objective, same(left, right), excess, bool(stationary), prover)) is not None:
        return others
    return Verdict("undecided", f"The solutions of this equation could not be compared with the {objective.noun}s.")


def _stationarity(objective: Objective, excess: Node, prover: Prover) -> Judgement | None:
    """That the equation is a multiple of gradient = 0, if that holds."""
    problem = objective.problem
    corners = filter(problem.moves, problem.existence(objective.gradient.worked))
    if any(not refute_claim(claim, [*objective.known, *problem.region]) for claim in corners):
        return None  # as at the tip of a norm
    more = set(problem.existence(excess)) - set(problem.existence(objective.gradient.worked, problem.objective))
    if more and (not objective.best or _is_lost(objective, excess) is not None):
        return None
    for multiple in multiples(objective.gradient.worked, excess):
        if found := judge(same(excess, build.mul(multiple, objective.gradient.node)), objective.known, prover):
            return found
    return None


def _is_lost(objective: Objective, excess: Node) -> Verdict | None:
    assert objective.best
    for claim in objective.problem.existence(at(excess, objective.best)):
        if point := refute_claim(claim, [*objective.known, *objective.solver.assumed]).counterexample:
            message = f"This equation does not always exist at the {objective.noun}."
            return Verdict("wrong", message, "other", point.values, _witness=point)
    return None


def _at_the_optimum(objective: Objective, left: Node, right: Node, excess: Node, prover: Prover) -> Verdict | None:
    """The verdict if our own solution does not satisfy the equation."""
    if not objective.best:
        return None
    met = judge(at(same(left, right), objective.best), [*objective.known, *objective.solver.assumed], prover)
    if met.counterexample is None:
        return _is_lost(objective, excess)
    verdict = Verdict("wrong", f"The {objective.noun} does not satisfy this equation.", "other")
    verdict = verdict.with_witness(met.counterexample, left, "its left side there", "its right side there")
    return _slip(objective, verdict, excess, prover)


def _elsewhere(objective: Objective, equation: Claim, excess: Node, stationary: bool, prover: Prover) -> Verdict | None:
    """Whether the equation has a solution that is no optimiser."""
    problem, x, noun = objective.problem, objective.unknown, objective.noun
    if problem.unknowns[1:]:
        return None
    rival = {x: Symbol(any_value(x.name, x.shape, equation, problem.objective).name, x.shape, x.properties)}
    known = [*objective.known, *problem.region, *(at(claim, rival) for claim in problem.region), equation]
    found = refute_claim(problem.no_worse(problem.objective, at(problem.objective, rival)), known)
    if point := found.counterexample:
        if stationary and not problem.objective.free <= {x}:
            return Verdict(
                "undecided",
                f"This says that the gradient is zero, but for some values of the names that gives no {noun}.",
            )
        return _slip(
            objective,
            Verdict(
                "wrong", f"This equation holds at a point that is no {noun}.", "other", point.values, _witness=point
            ),
            excess,
            prover,
        )
    if objective.best and (verdict := _underdetermined(objective, excess, prover)) is not None:
        return verdict
    convex = objective.is_free and judge(problem.curvature, [*objective.known, *problem.constraints], prover)
    if convex and (verdict := _beside_the_gradient(objective, excess, prover)) is not None:
        return verdict
    if objective.best and found:
        message = f"The {noun} satisfies this equation, and a search found no solution of it that does worse."
        return Verdict("tested", message, conditions=objective.conditions())
    return None


def _beside_the_gradient(objective: Objective, excess: Node, prover: Prover) -> Verdict | None:
    """For a convex formula, the equation's solutions are compared with the zeros of the gradient."""
    problem, x = objective.problem, objective.unknown
    # Where the variable is one number, so is each equation, and its root can be solved for.
    holding = _is_zero(excess), _is_zero(objective.gradient.valued)
    single = {dim: 1 for dim in x.shape if isinstance(dim, str)}
    apart = (
        None
        if objective.known or problem.constraints
        else refute(*holding).counterexample or refute(*holding, lambda sizes: {**sizes, **single}).counterexample
    )
    if apart:
        which = "holds where the gradient is not zero" if apart.left == ((1,),) else "fails where the gradient is zero"
        return _slip(
            objective,
            Verdict("wrong", f"This equation {which}.", "other", apart.values, _witness=apart),
            excess,
            prover,
        )
    if count := shared_solutions(excess, objective.gradient.valued, x):
        return Verdict("tested", f"No proof was found, but this and gradient = 0 share all {count} solutions found.")
    return None


def multiples(gradient: Node, excess: Node) -> Iterator[Node]:
    """The nonzero factors that floats suggest between the gradient and the excess of one side over the other."""
    probe = Probe.round(excess, gradient) if excess.shape == gradient.shape else None
    if probe is None:
        return
    parts = [*dict.fromkeys(nodes(gradient, excess))]
    scales: list[Node] = [part for part in parts if isinstance(part, tree.Size)]
    scales += [part.denominator for part in parts if isinstance(part, tree.Div) and part.denominator.is_scalar]
    scales = [scale for scale in scales if not any(isinstance(name, tree.Index) for name in scale.free)][:6]
    below = [part.denominator for part in nodes(gradient) if isinstance(part, tree.Div) and part.denominator in scales]
    scales += [build.mul(*dict.fromkeys(below))] * (len(set(below)) > 1)
    for scale in [build.ONE, *scales, *(build.div(build.ONE, scale) for scale in scales)]:
        value = probe.value(build.mul(scale, gradient))
        with np.errstate(all="ignore"):
            ratio = value @ probe.target / (value @ value)
        if 1e-6 < abs(ratio) < 1e6 and close(ratio * value, probe.target):
            yield build.mul(build.number(Fraction(ratio).limit_denominator(10**6)), scale)


def _underdetermined(objective: Objective, excess: Node, prover: Prover) -> Verdict | None:
    """A linear equation has other solutions unless its matrix has full column rank."""
    x, problem = objective.unknown, objective.problem
    assert objective.solution
    if is_matrix(excess.shape) or is_matrix(x.shape) or problem.constraints or problem.hypotheses or objective.granted:
        return None
    jacobian = Side(Derivative(excess, x, 1, None))
    matrix = build.transpose(jacobian.worked) if excess.is_scalar and x.shape[1] == 1 else jacobian.worked
    if x in matrix.free or objective.solution.contains(tree.PseudoInverse) or not holds(jacobian.status(prover)):
        return None
    if found := narrower(guarded(build.zeros(x.shape), Inverse(build.dot(matrix, matrix))), objective.solution):
        message = f"The {objective.noun} satisfies this equation, but so do other points."
        return Verdict("wrong", message, "other", found.values, _witness=found)
    return None


def _slip(objective: Objective, verdict: Verdict, excess: Node, prover: Prover) -> Verdict:
    """Name the kind of mistake, if a repair turns the equation into gradient = 0."""
    for factor in (
        (Fraction(1, 2), Fraction(1), Fraction(-1, 2), Fraction(-1))
        if objective.is_free and excess.shape == objective.variable.shape
        else ()
    ):
        target = Side(build.mul(build.number(factor), objective.gradient.worked), almost=True)
        if diagnosis := diagnose(Side(excess), target, objective.glossary, prover):
            more = HINTS[diagnosis.mistake] if diagnosis.mistake != "other" else ""
            return replace(verdict, mistake=diagnosis.mistake, message=f"{verdict.message} {more}".strip())
    return verdict


def _is_zero(node: Node) -> Node:
    """1 where every entry is 0. Each entry is a kink, at which the search aims."""
    return tree.Indicator("=", tree.Total(tree.Indicator("!=", node, build.ZERO)), build.ZERO)
