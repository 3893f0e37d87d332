"""Conditions that make a claim hold for all real values of its variables. It must be quadratic in them.

A quadratic is nowhere negative just if the matrix of its coefficients is positive semidefinite. A premise is taken
off with a multiplier, as Lagrange does.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import product

from outcomes.budget import spend
from symbolic.refutation.logic import square
from symbolic.terms import build, tree
from symbolic.terms.build import HALF, ZERO, add, mul, neg, power, sub
from symbolic.terms.claims import And, Claim, ForAll, Implies, Relation, conjuncts
from symbolic.terms.existence import Signs
from symbolic.terms.tree import Node, Symbol
from symbolic.terms.walk import bare, substitute
from symbolic.values.arithmetic import NoValue
from symbolic.values.sizes import Sizes, length

MAX_NUMBERS = 8  # in the variables of one claim

_LINEAR = tree.Add, tree.Transpose, tree.Trace, tree.Total, tree.DiagMatrix, tree.Diagonal, tree.Block
_UNMET = "a hypothesis about all values of a variable could not be made to hold"


def degree(root: Node, variables: Sequence[Node]) -> float:
    """As a polynomial in the variables, or infinite."""

    @cache
    def of(node: Node) -> float:
        if node.free.isdisjoint(variables):
            return 0
        match node:
            case Symbol():
                return 1
            case tree.Mul() | tree.Hadamard():
                return sum(map(of, node.children))
            case tree.Power(base, tree.Number(times)) if times.denominator == 1 and times > 0:
                norm = bare(base)
                even = isinstance(norm, tree.Norm) and norm.order == 2 and times % 2 == 0
                return int(times) * of(norm.children[0] if even else base)
            case tree.Named(_, inner):
                return of(inner)
            case tree.Div(inner) | tree.Entry(inner) | tree.Sum(_, inner):
                return (
                    of(inner) if not any(of(child) for child in node.children if child is not inner) else float("inf")
                )
        return max(map(of, node.children)) if isinstance(node, _LINEAR) else float("inf")

    return of(root)


def _squared(side: Node, variables: Sequence[Node]) -> tuple[Node, Node] | None:
    """The square of a multiple of a length, and that multiple."""
    fixed = [factor for factor in build.factors_of(bare(side)) if factor.free.isdisjoint(variables)]
    moving = [bare(factor) for factor in build.factors_of(bare(side)) if factor not in fixed]
    lengths = [m.children[0] for m in moving if isinstance(m, tree.Norm | tree.Apply) and m.parts in _lengths(m)]
    return (mul(power(mul(*fixed), 2), *map(square, lengths)), mul(*fixed)) if len(lengths) == len(moving) else None


def _lengths(node: Node) -> list[tuple[object, ...]]:
    return [(node.children[0], 2), ("abs", node.children[0])]


def _excess(relation: Relation, variables: Sequence[Node], sure: list[Claim]) -> Node:
    """A quadratic with the sign of the larger side less the smaller, provided that what is added to `sure` holds."""
    large, small = (relation.right, relation.left) if relation.sign in ("<", "<=") else (relation.left, relation.right)
    if relation.sign in ("<", "<=", ">", ">=", "="):
        if degree(gap := sub(large, small), variables) <= 2:
            return gap
        first, second = _squared(large, variables), _squared(small, variables)
        if first and second and degree(gap := sub(first[0], second[0]), variables) <= 2:
            sure += [Relation(">=", first[1], ZERO), Relation(">=", second[1], ZERO)]
            return gap
    raise NoValue(_UNMET)


def _units(variable: Symbol, sizes: Sizes) -> Iterator[Node]:
    def unit(dim: int | str, k: int) -> Node:
        return build.ONE if dim == 1 else tree.Entry(tree.Identity(dim), None, build.number(k + 1))

    rows, columns = variable.shape
    for row, column in product(range(length(rows, sizes)), range(length(columns, sizes))):
        yield mul(unit(rows, row), build.transpose(unit(columns, column)))


def _centre(relation: Relation, variables: Sequence[Symbol]) -> dict[Node, Node] | None:
    """Values at which the sides are the same tree, as the minimiser is for `f(z) >= f(x)`."""
    names = sorted((name for name in relation.free if isinstance(name, Symbol)), key=lambda name: name.name)
    for name in names if len(variables) == 1 else ():
        if name is not variables[0] and name.shape == variables[0].shape:
            changes: dict[Node, Node] = {variables[0]: name}
            if substitute(relation.left, changes) is substitute(relation.right, changes):
                return changes
    return None


def throughout(
    claim: Claim,
    variables: tuple[Symbol, ...],
    sizes: Sizes,
    multiplier: Callable[[], Symbol],
    premises: tuple[Claim, ...] = (),
) -> list[Claim]:
    """Claims without the variables that suffice for the claim at all their values."""
    match claim:
        case _ if claim.free.isdisjoint(variables) and not isinstance(claim, ForAll) and not premises:
            return [claim]
        case ForAll(Symbol() as variable, inner):
            more = [Relation(">=", variable, ZERO)] if variable.is_scalar and variable.has("positive") else []
            return throughout(inner, (*variables, variable), sizes, multiplier, (*premises, *more))
        case And(parts):
            return [found for part in parts for found in throughout(part, variables, sizes, multiplier, premises)]
        case Implies(premise, conclusion):
            return throughout(conclusion, variables, sizes, multiplier, (*premises, *conjuncts(premise)))
        case Relation(">=" | ">" as sign, left, build.ZERO) if Signs().entries(left) > (sign == ">"):
            return []
        case Relation():
            return _quadratic(claim, variables, sizes, multiplier, premises)
    raise NoValue(_UNMET)


def _quadratic(
    relation: Relation,
    variables: tuple[Symbol, ...],
    sizes: Sizes,
    multiplier: Callable[[], Symbol],
    premises: tuple[Claim, ...],
) -> list[Claim]:
    found: list[Claim] = []
    gap = _excess(relation, variables, found)
    for premise in premises if relation.sign != "=" else ():
        if not isinstance(premise, Relation) or not premise.compares_scalars:
            raise NoValue(_UNMET)
        weight = multiplier()
        gap = sub(gap, mul(weight, _excess(premise, variables, found)))
        found += [Relation(">=", weight, ZERO)] * (premise.sign != "=")
    steps = [(variable, unit) for variable in variables if variable in gap.free for unit in _units(variable, sizes)]
    if len(steps) > MAX_NUMBERS or not (gap.is_scalar or relation.sign == "="):
        raise NoValue(_UNMET)
    centre = _centre(relation, variables)

    def at(*moves: tuple[Symbol, Node]) -> Node:
        spend(100)
        start = centre or {variable: build.zeros(variable.shape) for variable in variables}
        return substitute(gap, {v: add(start[v], *(unit for own, unit in moves if own is v)) for v in variables})

    middle, ahead = at(), [at(step) for step in steps]
    behind = [at((variable, neg(unit))) for variable, unit in steps]
    pairs = {(j, k): at(steps[j], steps[k]) for k in range(len(steps)) for j in range(k)}
    if relation.sign == "=":
        return found + [Relation("=", value, ZERO) for value in (middle, *ahead, *behind, *pairs.values())]

    def coefficient(j: int, k: int) -> Node:
        if j == k:
            return sub(mul(HALF, add(ahead[k], behind[k])), middle)
        return mul(HALF, add(pairs[min(j, k), max(j, k)], neg(ahead[j]), neg(ahead[k]), middle))

    slopes = [mul(build.number(Fraction(1, 4)), sub(up, down)) for up, down in zip(ahead, behind, strict=True)]
    rows = [[coefficient(j, k) for k in range(len(steps))] for j in range(len(steps))]
    if relation.sign in ("<", ">"):
        room = multiplier()
        found.append(Relation(">", room, ZERO))
        middle = sub(middle, room)
    if centre and steps and relation.sign in ("<=", ">="):
        found += [Relation("=", value, ZERO) for value in (middle, *slopes)]
    else:
        rows = [[middle, *slopes], *([slope, *row] for slope, row in zip(slopes, rows, strict=True))]
    return [*found, Relation(">>=", tree.Block(tuple(entry for row in rows for entry in row), len(rows)), ZERO)]
