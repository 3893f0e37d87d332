"""An equation as the answer to `argmin`, such as the normal equations: it must hold just where the gradient is zero."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from outcomes.status import holds
from proofs.answers.diagnosis import HINTS, diagnose
from proofs.answers.minimiser import Objective
from proofs.answers.probe import Probe, close
from proofs.answers.verdict import Verdict, unrefuted
from symbolic.index import Prover
from symbolic.refutation import Comparison, Side, compare, narrower, refute
from symbolic.terms import build, tree
from symbolic.terms.existence import needs
from symbolic.terms.shapes import describe, is_matrix
from symbolic.terms.tree import Derivative, Inverse, Node
from symbolic.terms.walk import nodes, substitute
from symbolic.values.pair import guarded
from symbolic.values.roots import shared_solutions


def judge_equation(objective: Objective, left: Node, right: Node, prover: Prover) -> Verdict:
    """The verdict on `left = right`."""
    x = objective.variable
    if left.shape != right.shape:
        message = f"The {describe(left.shape)} on one side cannot equal the {describe(right.shape)} on the other."
        return Verdict("wrong", message, "shape")
    if not holds(objective.gradient.status(prover)):
        return Verdict("undecided", "The gradient could not be confirmed, by proof or by finite differences.")
    excess = build.sub(left, right)
    excess = excess if excess.shape == x.shape else build.transpose(excess)
    if (lost := _lost(objective, excess)) is not None:
        return lost
    for multiple in _multiples(objective, excess):
        if same := compare(excess, build.mul(multiple, objective.gradient.node), prover):
            return unrefuted(same, "This says that the gradient is zero, for all sizes and values.")
    if objective.solution:
        sides = [substitute(side, {x: objective.solution}) for side in (left, right)]
        met = compare(sides[0], sides[1], prover)
        if met.counterexample:
            verdict = Verdict("wrong", "The minimiser does not satisfy this equation.", "other")
            verdict = verdict.with_witness(met.counterexample, left, "its left side there", "its right side there")
            return _slip(objective, verdict, excess, prover)
        if met and (verdict_on_count := _only_solution(objective, build.sub(left, right), met, prover)) is not None:
            return verdict_on_count
    # Where the variable is one number, so is each equation, and its root can be solved for.
    holding = _is_zero(excess), _is_zero(objective.gradient.valued)
    single = {dim: 1 for dim in x.shape if isinstance(dim, str)}
    found = refute(*holding).counterexample
    if found := found or (refute(*holding, lambda sizes: {**sizes, **single}).counterexample if single else None):
        which = "holds where the gradient is not zero" if found.left == ((1,),) else "fails where the gradient is zero"
        verdict = Verdict("wrong", f"This equation {which}.", "other", found.values, _witness=found)
        return _slip(objective, verdict, excess, prover)
    if count := shared_solutions(excess, objective.gradient.valued, x):
        return Verdict("tested", f"No proof was found, but this and gradient = 0 share all {count} solutions found.")
    return Verdict("undecided", "This is no multiple of gradient = 0, and its solutions could not be compared.")


def _lost(objective: Objective, excess: Node) -> Verdict | None:
    """The verdict on an equation that does not exist at the minimiser."""
    if not set(needs(excess)) - set(needs(objective.gradient.valued)) or not objective.solution:
        return None
    solution = guarded(objective.solution, substitute(objective.formula, {objective.variable: objective.solution}))
    if found := narrower(guarded(solution, substitute(excess, {objective.variable: objective.solution})), solution):
        verdict = Verdict("wrong", "This equation does not always exist at the minimiser.", "other")
        return verdict.with_witness(found, solution, "the equation", "the minimiser")
    return None


def _multiples(objective: Objective, excess: Node) -> Iterator[Node]:
    """The nonzero factors that floats suggest between the gradient and the excess of one side over the other."""
    gradient = objective.gradient.worked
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


def _only_solution(objective: Objective, excess: Node, met: Comparison, prover: Prover) -> Verdict | None:
    """A linear equation that the minimiser satisfies has no other solution if its matrix has full column rank."""
    x = objective.variable
    assert objective.solution
    if is_matrix(excess.shape) or is_matrix(x.shape):
        return None
    jacobian = Side(Derivative(excess, x, 1, None))
    matrix = build.transpose(jacobian.worked) if excess.is_scalar and x.shape[1] == 1 else jacobian.worked
    if x in matrix.free or not holds(jacobian.status(prover)):
        return None
    if found := narrower(guarded(build.zeros(x.shape), Inverse(build.dot(matrix, matrix))), objective.solution):
        message = "The minimiser satisfies this equation, but so do other points."
        return Verdict("wrong", message, "other", found.values, _witness=found)
    how = "is proved" if met.status == "proved" else "was found in tests"
    return Verdict("tested", f"The minimiser {how} to satisfy this equation, and a search found no other solution.")


def _slip(objective: Objective, verdict: Verdict, excess: Node, prover: Prover) -> Verdict:
    """Name the kind of mistake, if a repair turns the equation into gradient = 0."""
    for factor in (
        (Fraction(1, 2), Fraction(1), Fraction(-1, 2), Fraction(-1)) if excess.shape == objective.variable.shape else ()
    ):
        target = Side(build.mul(build.number(factor), objective.gradient.worked), almost=True)
        if diagnosis := diagnose(Side(excess), target, objective.glossary, prover):
            more = HINTS[diagnosis.mistake] if diagnosis.mistake != "other" else ""
            return replace(verdict, mistake=diagnosis.mistake, message=f"{verdict.message} {more}".strip())
    return verdict


def _is_zero(node: Node) -> Node:
    """1 where every entry is 0. Each entry is a kink, at which the search aims."""
    return tree.Indicator("=", tree.Total(tree.Indicator("!=", node, build.ZERO)), build.ZERO)
