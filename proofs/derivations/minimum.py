"""Minimising: set the gradient to zero, solve if that is linear, and say why the solution is a minimum."""

from __future__ import annotations

from dataclasses import dataclass, replace

from outcomes.errors import InputError
from proofs.derivations.curvature import NOT_SHOWN, Curvature, assuming, by_sign, curvature, domain, walls_of
from proofs.derivations.derivation import Derivation, Step, begin, checked, choose_variable
from proofs.derivations.stationary import LinearEquation, cleared, in_entries, is_affine, linear_equation
from symbolic.calculus.draft import Draft
from symbolic.calculus.methods import work_out, write
from symbolic.formula import Formula
from symbolic.printing.conditions import in_words
from symbolic.printing.sentence import say
from symbolic.refutation import compare
from symbolic.simplify import explicit
from symbolic.simplify.products import split
from symbolic.simplify.shorten import Shortener
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.binders import Optimiser
from symbolic.terms.build import ONE
from symbolic.terms.existence import Condition, Signs, needs
from symbolic.terms.shapes import is_matrix, with_article
from symbolic.terms.tree import (
    Apply,
    Derivative,
    DiagMatrix,
    Inverse,
    Node,
    Norm,
    Power,
    PseudoInverse,
    Sum,
    Symbol,
    Transpose,
)
from symbolic.terms.walk import bare, substitute

SET_TO_ZERO = "set the gradient to zero"

# Properties that leave the variable room to move in every direction that its gradient has.
_OPEN = {"symmetric", "positive", "positive definite", "invertible"}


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
    if isinstance(asked := formula.node, Optimiser):
        formula, wrt = replace(formula, node=asked.arg), wrt or asked.variable.name
    variable = _unknown(formula, wrt)
    square = _square(bare(formula.node))
    target = replace(formula, node=square) if square else formula
    draft, goal = begin(target, variable, 1)
    gradient = write(draft, goal, "differentials")
    draft.start(gradient, build.ZERO, SET_TO_ZERO, (goal, gradient))

    shorten = Shortener(Tidy(True, frozenset([variable])).learn(target.node), target.node)
    plain = not (draft.notes or draft.introduced)  # at a kink or a jump, the derivatives do not tell the whole
    equation, zero, denominator = _equation(draft, gradient, variable, shorten) if plain else (None, gradient, ONE)
    solution = _solve(draft, equation, zero, variable, shorten) if equation else None
    solved = len(draft.lines)
    walls = walls_of(target.node, gradient, variable) if plain else None
    if walls is None:
        shape = NOT_SHOWN
    elif equation and denominator is not ONE:
        shape = by_sign(draft, equation.applied_to(ONE, shorten.tidy), denominator, variable, walls)
    else:
        shape = _curvature(draft, goal, variable, equation, walls)

    derivation = checked(draft, target, goal, gradient, solution)
    steps, hessian = derivation.steps[:solved], next(iter(derivation.steps[solved:]), None)
    squared = [say("{} is never negative, so its square is minimised instead", formula)] if square else []
    conditions = _conditions(draft, [target.node, gradient], variable, solution, shape, shorten)
    return Minimum(
        **vars(replace(derivation, steps=steps, conditions=conditions, readings=(*derivation.readings, *squared))),
        gradient=Formula(gradient, draft.glossary),
        hessian=hessian,
        is_minimum=shape.is_minimum,
        why=shape.why,
        unsolved="" if solution else _why_unsolved(draft, equation, gradient, variable),
        singular=_singular(draft, equation, gradient, variable, shorten.tidy) if equation and solution else None,
        update=None if solution else _update(draft, goal, gradient),
    )


def _unknown(formula: Formula, wrt: str | None) -> Symbol:
    variable = choose_variable(formula, wrt)
    if not formula.node.is_scalar:
        hint = "Its squared norm is a scalar."
        raise InputError(f"only a scalar can be minimised, and this is {with_article(formula.shape)}", hint=hint)
    if not isinstance(variable, Symbol):
        raise InputError("a formula can be minimised only over a whole name that has no definition")
    if constraints := sorted(variable.properties - _OPEN):
        raise InputError(
            f"{variable.name} is declared '{constraints[0]}', and a minimum under that constraint is not where the"
            " gradient is zero",
            hint="Leave the property out, or add a Lagrange multiplier and use `derive`.",
        )
    return variable


def _square(node: Node) -> Node | None:
    """The square of a norm, or of the root of what cannot be negative."""
    match node:
        case Norm(_, 2):
            return build.power(node, 2)
        case Apply("sqrt", inner) | Power(inner, build.HALF):
            return inner if Signs().entries(inner) else None
    lead, rest = build.coefficient(node)
    inner_square = _square(bare(rest)) if lead > 0 and lead != 1 else None
    return build.mul(build.number(lead**2), inner_square) if inner_square else None


def _equation(
    draft: Draft, gradient: Node, variable: Symbol, shorten: Shortener
) -> tuple[LinearEquation | None, Node, Node]:
    """The linear equation, the side of it that is zero, and what the gradient was multiplied by to reach that."""
    if (equation := linear_equation(gradient, variable, shorten)) or not variable.is_scalar:
        return equation, gradient, ONE
    numerator, denominator = cleared(gradient, variable, shorten) or (ONE, ONE)
    if variable not in numerator.free or not (equation := linear_equation(numerator, variable, shorten)):
        return None, gradient, ONE
    claim = build.mul(denominator, gradient), numerator
    draft.start(numerator, build.ZERO, say("multiply by {}", draft.show(denominator)), claim)
    return equation, numerator, denominator


def _solve(draft: Draft, equation: LinearEquation, zero: Node, variable: Symbol, shorten: Shortener) -> Node | None:
    tidy = shorten.tidy
    applied = equation.applied_to(variable, tidy)
    if build.is_zero(applied):
        raise InputError(
            f"this formula is linear in {variable.name}, so it has no minimum unless it is constant",
            hint="Add a penalty, such as a squared norm.",
        )
    rebuilt = build.mul(equation.scale, build.sub(applied, equation.constant))
    if applied is not variable and (applied, equation.constant) != (draft.lines[-1].left, draft.lines[-1].node):
        products = (term for pair in equation.sides for side in pair for term in build.terms_of(side))
        normal = not variable.is_scalar and any(
            split(t).chain[1:] or (t.contains(Sum) and t.contains(Transpose)) for t in products
        )
        draft.start(applied, equation.constant, "rearrange" + ": the normal equations" * normal, (zero, rebuilt))
    if len(equation.sides) > 1:
        return None
    left, right = (_inverse(side, tidy) for side in equation.sides[0])
    if left and right:
        solution, reason = in_entries(shorten(tidy.mul(left, equation.constant, right)), shorten), "solve"
    else:
        solution = _shortest_solution(equation, tidy)
        reason = "there is no inverse, so take the shortest of many solutions"
    claim = substitute(zero, {variable: solution}), build.zeros(variable.shape)
    if not (left and right) and not compare(*claim):
        return None
    draft.start(variable, solution, f"{reason}; checked by substitution", claim)
    return solution


def _inverse(matrix: Node, tidy: Tidy) -> Node | None:
    """None if its numbers, or the sizes of its factors, show that it has none."""
    if rows := explicit.numbers(matrix):
        return explicit.inverse(rows)
    term, side = split(matrix), matrix.shape[0]
    for inner in (factor.shape[1] for factor in term.chain[:-1]):
        if inner == 1 or (isinstance(inner, int) and isinstance(side, int) and inner < side):
            return None
    if len(term.chain) == 1 and isinstance(term.chain[0], DiagMatrix):
        return tidy.diag(tidy.div(ONE, tidy.diagonal(matrix)))
    return tidy.inverse(matrix)


def _shortest_solution(equation: LinearEquation, tidy: Tidy) -> Node:
    """By pseudo-inverses. It solves the equation if anything does."""
    ((left, right),) = equation.sides
    chain, constant = split(left).chain, split(equation.constant)
    if right is ONE and chain[1:] and left is build.dot(chain[-1], chain[-1]) and constant.chain[:1] == chain[:1]:
        return tidy.scaled(constant, build.mul(PseudoInverse(chain[-1]), *constant.chain[1:]))
    left, right = (tidy.inverse(side) if side.is_scalar else PseudoInverse(side) for side in (left, right))
    return tidy.mul(left, equation.constant, right)


def _curvature(
    draft: Draft, goal: Derivative, variable: Symbol, equation: LinearEquation | None, walls: list[Node]
) -> Curvature:
    if is_matrix(variable.shape):
        sides = [side for pair in equation.sides for side in pair if side is not ONE] if equation else []
        return curvature(draft, sides, variable, walls) if sides else NOT_SHOWN
    second = Derivative(goal.arg, variable, 2, None)
    shorten = Shortener(Tidy(True), goal.arg)
    hessian = in_entries(shorten(shorten.tidy(work_out(second))), shorten)
    draft.start(second, hessian, "differentiate the gradient again")
    return curvature(draft, [hessian], variable, walls)


def _conditions(
    draft: Draft, roots: list[Node], variable: Symbol, solution: Node | None, shape: Curvature, shorten: Shortener
) -> tuple[str, ...]:
    """What the roots and the solution need in order to exist, the domain being asked of the solution itself."""
    found = domain(*roots, *([solution] if solution else []))
    signs, declared = Signs(), []
    if solution:
        found += [Condition(variable, "positive")] if variable.has("positive") else []
        at_solution = (shorten(shorten.tidy(substitute(subject, {variable: solution}))) for subject, _ in found)
        found = [
            Condition(there, need) if variable in subject.free else Condition(subject, need)
            for (subject, need), there in zip(found, at_solution, strict=True)
        ]
        declared = sorted(variable.properties & {"positive definite", "invertible"})
    for subject, need in found if solution else ():
        opposite = signs.entries(shorten.tidy(build.neg(subject)))
        if {"positive": opposite, "nonnegative": opposite == 2}.get(need, build.is_zero(subject)):
            raise InputError(f"the gradient is zero only at a value of {variable.name} that is outside the domain")
    unmet = [c for c in found if not signs.meets(Condition(assuming(c.subject, shape.assumed), c.need))]
    words = [in_words(condition, draft.show(variable)) for condition in unmet]
    words += [say("the solution is {}, as declared", wanted) for wanted in declared]
    return tuple(dict.fromkeys([*shape.in_words(draft), *words]))


def _why_unsolved(draft: Draft, equation: LinearEquation | None, gradient: Node, variable: Symbol) -> str:
    shown = draft.show(variable)
    if equation and len(equation.sides) == 1:
        return say("The matrix that multiplies {} has no inverse, and the equation need have no solution.", shown)
    if equation:
        return say(
            "The equation is linear in {0}, but {0} is multiplied from both sides: it is solved numerically.", shown
        )
    if not is_affine(gradient, variable) or draft.introduced:
        return say("The equation is not linear in {}, and no closed form was found.", shown)
    if draft.notes:
        return "The formula has jumps, which its gradient does not show, so no closed form is given."
    return say("The equation is linear in {}, but no closed form was found in matrix products.", shown)


def _singular(draft: Draft, equation: LinearEquation, gradient: Node, variable: Symbol, tidy: Tidy) -> Singular | None:
    ((matrix, right),) = equation.sides
    chain = split(matrix).chain
    if right is not ONE or len(chain) < 2 or chain[0] is not tidy.transpose(chain[-1]) or not needs(Inverse(matrix)):
        return None
    if not _inverse(matrix, tidy):
        return None  # the result is already that of the singular case
    epsilon = build.symbol(draft.unused("epsilon", "delta"), properties=["positive"])
    shifted = build.add(matrix, build.mul(epsilon, build.identity(matrix.shape[0])))
    limit = _shortest_solution(equation, tidy)
    claim = substitute(gradient, {variable: limit}), build.zeros(variable.shape)
    # A test at random points would not meet a singular matrix, so only least squares, where X^T X X^+ = X^T, counts.
    always = split(limit).chain[0] is PseudoInverse(chain[-1]) and bool(compare(*claim))
    ridge = build.mul(Inverse(shifted), equation.constant)
    return Singular(
        Formula(matrix, draft.glossary),
        Formula(epsilon, draft.glossary),
        Formula(ridge, draft.glossary),
        Formula(limit, draft.glossary),
        always,
    )


def _update(draft: Draft, goal: Derivative, gradient: Node) -> Step:
    rate = build.symbol(draft.unused("eta", "alpha", "tau"), properties=["positive"])
    moved = Tidy().mul(build.MINUS_ONE, rate, gradient)
    status = compare(build.neg(build.mul(rate, goal)), moved).status
    reason = say("gradient descent, with a small step {}", draft.show(rate))
    return Step(
        Formula(build.add(goal.variable, moved), draft.glossary), reason, status, Formula(goal.variable, draft.glossary)
    )
