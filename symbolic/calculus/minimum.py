"""Minimising: set the gradient to zero, solve if that is linear, and say why the solution is a minimum."""

from __future__ import annotations

from dataclasses import dataclass, replace

from numeric.errors import InputError
from symbolic import build
from symbolic.algebra.shorten import Shortener
from symbolic.algebra.terms import bare, split
from symbolic.algebra.tidy import Tidy
from symbolic.build import ONE
from symbolic.calculus.curvature import Curvature, curvature
from symbolic.calculus.derivation import Derivation, Step, begin, checked, choose_variable
from symbolic.calculus.draft import Draft, listed
from symbolic.calculus.methods import work_out, write
from symbolic.calculus.stationary import LinearEquation, linear_equation
from symbolic.compare import compare
from symbolic.domain import in_words, needs
from symbolic.formula import Formula
from symbolic.sentence import say
from symbolic.shapes import describe, is_matrix
from symbolic.tree import Apply, Argmin, Derivative, Inverse, Node, Norm, Power, PseudoInverse, Symbol, Transpose
from symbolic.walk import substitute


@dataclass(frozen=True)
class Singular:
    """What is left when `matrix` has no inverse: the limit of `ridge` as `epsilon` falls to 0, which is `limit`."""

    matrix: Formula
    epsilon: Formula
    ridge: Formula
    limit: Formula
    always: bool  # whether the limit was checked to solve the equations; if not, it does where anything does


@dataclass(frozen=True)
class Minimum(Derivation):
    """`result` is the minimiser, or None if there is no closed form, in which case `update` is the descent step."""

    gradient: Formula
    hessian: Step | None
    is_minimum: bool  # whether the stationary points were shown to be global minima, under `conditions`
    why: str
    unsolved: str  # why there is no closed form
    singular: Singular | None
    update: Step | None


def minimize(formula: Formula, wrt: str | None = None) -> Minimum:
    """The minimiser of a scalar formula, with checked steps."""
    if isinstance(asked := formula.node, Argmin):
        formula, wrt = replace(formula, node=asked.arg), wrt or asked.variable.name
    variable = choose_variable(formula, wrt)
    if not formula.node.is_scalar:
        hint = "Its squared norm is a scalar."
        raise InputError(f"only a scalar can be minimised, and this is a {describe(formula.shape)}", hint=hint)
    if not isinstance(variable, Symbol):
        raise InputError("a formula can be minimised only over a whole name that has no definition")
    square = _square(bare(formula.node))
    target = replace(formula, node=square) if square else formula
    draft, goal = begin(target, variable, 1)
    if square:
        draft.notes[say("{} is never negative, so it has the same minimisers as its square.", formula)] = None
    gradient = write(draft, goal, "differentials")
    draft.start(gradient, build.ZERO, "set the gradient to zero", (goal, gradient))

    tidy = Tidy(True, frozenset([variable])).learn(target.node)
    shorten = Shortener(tidy, target.node)
    equation = None if draft.introduced else linear_equation(gradient, variable, shorten)
    solution = _solve(draft, equation, gradient, variable, shorten) if equation else None
    solved = len(draft.lines)
    shape = _curvature(draft, goal, equation)
    derivation = checked(draft, target, goal, gradient, solution)
    steps, hessian = derivation.steps[:solved], next(iter(derivation.steps[solved:]), None)
    assumed = [in_words(need, formula) for need in (needs(solution) if solution else [])]
    if variable.properties:
        assumed.append(say("the solution is {}, as declared", listed(sorted(variable.properties))))
    conditions = tuple(dict.fromkeys([*derivation.conditions, *assumed, *shape.assumed]))
    return Minimum(
        **vars(replace(derivation, steps=steps, conditions=conditions)),
        gradient=draft.show(gradient),
        hessian=hessian,
        is_minimum=shape.convex,
        why=shape.why,
        unsolved="" if solution else _why_unsolved(equation, draft.show(variable)),
        singular=_singular(draft, equation, gradient, variable, tidy) if equation and solution else None,
        update=None if solution else _update(draft, goal, gradient),
    )


def _square(node: Node) -> Node | None:
    """The square of a norm or of a root."""
    match node:
        case Norm(_, 2):
            return build.power(node, 2)
        case Apply("sqrt", inner) | Power(inner, build.HALF):
            return inner
    lead, rest = build.coefficient(node)
    inner_square = _square(bare(rest)) if lead > 0 and lead != 1 else None
    return build.mul(build.number(lead**2), inner_square) if inner_square else None


def _solve(draft: Draft, equation: LinearEquation, gradient: Node, variable: Symbol, shorten: Shortener) -> Node | None:
    tidy = shorten.tidy
    applied = equation.applied_to(variable, tidy)
    if build.is_zero(applied):
        raise InputError(
            f"this formula is linear in {variable.name}, so it has no minimum unless it is constant",
            hint="Add a penalty, such as a squared norm.",
        )
    rebuilt = build.mul(equation.scale, build.sub(applied, equation.constant))
    if applied is not variable and (applied, equation.constant) != (draft.lines[-1].left, draft.lines[-1].node):
        draft.start(applied, equation.constant, "rearrange: the normal equations", (gradient, rebuilt))
    if len(equation.sides) > 1:
        return None
    ((left, right),) = equation.sides
    solution = shorten(tidy.mul(tidy.inverse(left), equation.constant, tidy.inverse(right)))
    residual = substitute(gradient, {variable: solution})
    draft.start(variable, solution, "solve; checked by substitution", (residual, build.zeros(variable.shape)))
    return solution


def _curvature(draft: Draft, goal: Derivative, equation: LinearEquation | None) -> Curvature:
    tidy = Tidy(True)
    if equation and is_matrix(goal.variable.shape):
        return curvature(draft, [side for pair in equation.sides for side in pair if side is not ONE], goal)
    if is_matrix(goal.variable.shape) or draft.introduced:
        return curvature(draft, [], goal)
    second = Derivative(goal.arg, goal.variable, 2, None)
    if not equation and any(draft.notes):
        return curvature(draft, [], goal)  # at a kink the Hessian tells nothing
    hessian = Shortener(tidy, goal.arg)(tidy(work_out(second)))
    draft.start(second, hessian, "differentiate the gradient again")
    return curvature(draft, [hessian], goal)


def _why_unsolved(equation: LinearEquation | None, variable: Formula) -> str:
    if equation:
        return say(
            "The equation is linear in {0}, but {0} is multiplied from both sides: it is solved numerically.", variable
        )
    return say("The equation is not linear in {}, and no closed form was found.", variable)


def _singular(draft: Draft, equation: LinearEquation, gradient: Node, variable: Symbol, tidy: Tidy) -> Singular | None:
    ((matrix, right),) = equation.sides
    chain, constant = split(matrix).chain, split(equation.constant).chain
    if right is not ONE or len(chain) < 2 or chain[0] is not tidy.transpose(chain[-1]) or not needs(Inverse(matrix)):
        return None
    epsilon = build.symbol(draft.unused("epsilon", "delta"), properties=["positive"])
    shifted = build.add(matrix, build.mul(epsilon, build.identity(matrix.shape[0])))
    limit = build.mul(PseudoInverse(matrix), equation.constant)
    always = False
    if matrix is build.mul(Transpose(chain[-1]), chain[-1]) and constant[:1] == chain[:1]:
        limit = tidy.scaled(split(equation.constant), build.mul(PseudoInverse(chain[-1]), *constant[1:]))
        claim = substitute(gradient, {variable: limit}), build.zeros(variable.shape)
        always = bool(compare(*claim))
    ridge = build.mul(Inverse(shifted), equation.constant)
    return Singular(draft.show(matrix), draft.show(epsilon), draft.show(ridge), draft.show(limit), always)


def _update(draft: Draft, goal: Derivative, gradient: Node) -> Step:
    rate = build.symbol(draft.unused("eta", "alpha", "tau"), properties=["positive"])
    moved = Tidy().mul(build.MINUS_ONE, rate, gradient)
    status = compare(build.neg(build.mul(rate, goal)), moved).status
    reason = say("gradient descent, with a small step {}", draft.show(rate))
    return Step(draft.show(build.add(goal.variable, moved)), reason, status, draft.show(goal.variable))
