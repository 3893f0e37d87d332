"""What is said beside a closed form that needs an inverse, and in place of one that was not found."""

from __future__ import annotations

from dataclasses import dataclass

from proofs.derivations.derivation import Step
from proofs.judge import judge_equal
from proofs.optima.linear import LinearEquation, inverse_of, is_affine, linear_equation, shortest_solution
from proofs.optima.problem import Problem, at
from proofs.optima.solving import Solver
from symbolic.calculus.draft import Draft
from symbolic.formula import Formula
from symbolic.printing.sentence import say
from symbolic.simplify.products import split
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.existence import needs
from symbolic.terms.tree import Derivative, Inverse, Node, PseudoInverse


@dataclass(frozen=True)
class Singular:
    """What is left when `matrix` has no inverse: the limit of `ridge` as `epsilon` falls to 0, which is `limit`."""

    matrix: Formula
    epsilon: Formula
    ridge: Formula
    limit: Formula
    always: bool  # whether the limit was checked to solve the equations; if not, it does where anything does


def singular(problem: Problem, equation: LinearEquation, gradient: Node, tidy: Tidy) -> Singular | None:
    ((matrix, right),), (x,) = equation.sides, problem.unknowns
    chain = split(matrix).chain
    if right is not build.ONE or len(chain) < 2 or chain[0] is not tidy.transpose(chain[-1]):
        return None
    if not needs(Inverse(matrix)) or not inverse_of(matrix, tidy):
        return None  # it cannot be singular, or the result is already that of the singular case
    epsilon = build.symbol(Draft(problem.glossary).unused("epsilon", "delta"), properties=["positive"])
    shifted = build.add(matrix, build.mul(epsilon, build.identity(matrix.shape[0])))
    limit = shortest_solution(equation, tidy)
    # A test at random points would not meet a singular matrix, so only least squares, where X^T X X^+ = X^T, counts.
    least_squares = split(limit).chain[0] is PseudoInverse(chain[-1])
    always = least_squares and bool(judge_equal(at(gradient, {x: limit}), build.zeros(x.shape)))
    show, ridge = problem.show, build.mul(Inverse(shifted), equation.constant)
    return Singular(show(matrix), show(epsilon), show(ridge), show(limit), always)


def why_unsolved(solver: Solver) -> str:
    algebra, (x, *more) = solver.algebra, solver.problem.unknowns
    shown, gradient = solver.problem.show(x), solver.gradients[x]
    if solver.outcome.spectral:
        return say("The eigenvector {} has no closed form that was found.", shown)
    if found := solver.optimality:
        if found.allowed is not None and found.allowed.status == "wrong":
            return "The point that was found is no result, since it can break the constraints."
        if found.best.status == "wrong":
            return "The point that was found is no result, since another can do better."
        return "The point that was found is no result, since it could not be compared with the others."
    if more or solver.lagrangian.multipliers:
        return "For these conditions no closed form was found."
    if not is_affine(gradient, x):
        return say("The equation is not linear in {}, and no closed form was found.", shown)
    if (equation := linear_equation(gradient, x, algebra.shorten)) is None:
        return say("The equation is linear in {}, but no closed form was found in matrix products.", shown)
    if len(equation.sides) == 1:
        return say("The matrix that multiplies {} has no inverse, and the equation need have no solution.", shown)
    return say("The equation is linear in {0}, but {0} is multiplied from both sides: it is solved numerically.", shown)


def update(problem: Problem, gradient: Node) -> Step:
    (x,), low = problem.unknowns, problem.sense == "min"
    rate = build.symbol(Draft(problem.glossary).unused("eta", "alpha", "tau"), properties=["positive"])
    step = build.neg(rate) if low else rate
    moved = Tidy().mul(step, gradient)
    status = judge_equal(build.mul(step, Derivative(problem.objective, x, 1, None)), moved).status
    reason = say(f"gradient {'descent' if low else 'ascent'}, with a small step {{}}", problem.show(rate))
    return Step(problem.show(build.add(x, moved)), reason, status, problem.show(x))
