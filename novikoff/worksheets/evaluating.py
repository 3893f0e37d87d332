"""Means, integrals, limits and optima: their values, and whether an answer has left one to be worked out."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations_with_replacement, product

from novikoff.worksheets.numbers import values_of
from outcomes.budget import OutOfBudget
from outcomes.errors import InputError
from proofs.answers.minimiser import Objective
from proofs.answers.optimisers import is_best_value
from proofs.judge import judge_equal
from proofs.optima.problem import at
from symbolic import probability
from symbolic.formula import Formula
from symbolic.terms import build
from symbolic.terms.binders import Infinity, Integral, Limit, Series, SeriesProduct
from symbolic.terms.chance import Average, Law, Moment, Probability, Random
from symbolic.terms.claims import Relation
from symbolic.terms.glossary import Glossary
from symbolic.terms.shapes import ShapeError
from symbolic.terms.tree import Div, Indicator, Named, Node, Number
from symbolic.terms.walk import bare, map_children, nodes, rewrite
from symbolic.values.arithmetic import NoValue

_CHANCES = Moment | Probability | Average


def is_operation(node: Node) -> bool:
    """Whether a node sets a task, as a derivative does. A finite sum or the largest entry sets none."""
    is_endless = isinstance(node, Series | SeriesProduct) and isinstance(node.stop, Infinity)
    return is_endless or is_best_value(node) or isinstance(node, _CHANCES | Limit | Integral)


def _holds_operation(node: Node) -> bool:
    return any(map(is_operation, nodes(node)))


def evaluated(formula: Formula) -> Formula:
    """The formula with a proposed value for each operation that has one. The question's own names are kept.

    >>> from symbolic.formula import read
    >>> print(evaluated(read("E[a X + b]", "X random; a, b: scalar")))
    a E[X] + b
    """
    if not _holds_operation(formula.node):
        return formula

    def visit(node: Node) -> Node:
        if isinstance(node, Named):
            return node
        if is_operation(node) and (value := _value(node, formula.glossary)) is not node:
            return visit(value)
        return node if isinstance(node, _CHANCES) else map_children(node, visit)

    return Formula(visit(bare(formula.node)), formula.glossary)


def left_to_do(answer: Formula, asked: Formula, solution: Formula) -> Node | None:
    """An operation in the answer that the solution shows to be needless. `a^2 Var(X)` has none for `Var(a X)`."""
    is_closed = not probability.involves(solution.node) and not _holds_operation(solution.node)
    was_worked = not set(_operations(asked.node, asked)) <= set(nodes(solution.node))
    for part in _operations(answer.node, asked):
        if is_closed or (was_worked and part not in nodes(solution.node) and _value(part, answer.glossary) is not part):
            return part
    return None


def _operations(node: Node, asked: Formula) -> Iterator[Node]:
    """A name that the question defines may be used freely, unless it is the very thing asked for."""
    if is_operation(node):
        yield node
    if node is asked.node or not (isinstance(node, Named) and node.name in asked.glossary.definitions):
        for child in node.children:
            yield from _operations(child, asked) if _holds_operation(child) else ()


def _value(node: Node, glossary: Glossary) -> Node:
    """One operation worked out, or the same node."""
    with suppress(InputError, OutOfBudget, ShapeError, NoValue):
        if isinstance(node, _CHANCES):
            return _of_chance(node, glossary)
        if is_best_value(node):
            objective = Objective(Formula(node, glossary))
            return at(objective.problem.objective, objective.best) if objective.best else node
        from symbolic.sympy_bridge.analysis import closed  # SymPy is slow to load

        return closed(node, glossary.hypotheses)
    return node


def _of_chance(node: Node, glossary: Glossary) -> Node:
    if isinstance(node, Moment) and not (node.given or node.over):
        random = {part.subject for part in nodes(*glossary.hypotheses) if isinstance(part, Random)}
        if random and (spread := _by_linearity(node, {name for each in random for name in each.free})) is not node:
            return spread
    zero, known = build.zeros(node.shape), glossary.hypotheses
    # Lowering would write the mean of a normal vector entry by entry, and leaves a covariance of 0 as a difference.
    guesses = [each for law in nodes(*known) if isinstance(law, Law) for each in law.parameters if not each.is_scalar]
    for guess in [*guesses, zero] if isinstance(node, Moment) and (node.kind == "Cov" or not node.is_scalar) else ():
        if guess.shape == node.shape and judge_equal(node, guess, known).theorem:
            return guess
    lowered = probability.lower(Relation("=", node, zero), known)
    if lowered.closed and isinstance(lowered.claim, Relation) and lowered.claim.left.shape == node.shape:
        return rewrite(lowered.claim.left, _decided)
    return node


def _decided(node: Node) -> Node:
    """The value of an indicator such as `[0 = 1]`, which a sum over outcomes leaves."""
    is_fixed = isinstance(node, Indicator) and node.is_scalar and all(isinstance(c, Number) for c in node.children)
    return build.number(int(values_of(node, {})[0])) if is_fixed else node


def _by_linearity(node: Moment, random: set[Node]) -> Node:
    """The moment with sums and fixed factors taken out of it."""
    sides = [[_split(term, random) for term in build.terms_of(argument)] for argument in node.arguments]
    if all(side == [(build.ONE, argument)] for side, argument in zip(sides, node.arguments, strict=True)):
        return node
    if node.kind == "E":
        return build.add(*(build.mul(k, Moment("E", (x,), (), ())) if x else k for k, x in sides[0]))
    moving = [[(k, x) for k, x in side if x] for side in sides]
    terms = [build.zeros(node.shape)]
    is_even = node.kind == "Var" and all(x.is_scalar and k.is_scalar for k, x in moving[0])
    for (a, x), (b, y) in combinations_with_replacement(moving[0], 2) if is_even else product(moving[0], moving[-1]):
        inner = Moment("Var", (x,), (), ()) if x is y else Moment("Cov", (x, y), (), ())
        terms += [build.mul(a, inner, build.transpose(b))] * (2 if is_even and (a, x) != (b, y) else 1)
    return build.add(*(terms[1:] or terms))


def _split(term: Node, random: set[Node]) -> tuple[Node, Node | None]:
    """A term as a fixed factor times the rest, if there is any."""
    if random.isdisjoint(term.free):
        return term, None
    if isinstance(term, Div) and term.denominator.is_scalar and random.isdisjoint(term.denominator.free):
        fixed, rest = _split(term.numerator, random)
        return build.div(fixed, term.denominator), rest
    factors = build.factors_of(term)
    cut = next(k for k, factor in enumerate(factors) if not random.isdisjoint(factor.free))
    scalars = [factor for factor in factors[cut:] if factor.is_scalar and random.isdisjoint(factor.free)]
    return build.mul(*scalars, *factors[:cut]), build.mul(*(f for f in factors[cut:] if f not in scalars))
