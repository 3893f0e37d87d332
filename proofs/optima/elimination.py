"""A system of equations: solve one for one unknown, put the value into the others, and go on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from outcomes.budget import spend
from proofs.optima.algebra import Algebra
from proofs.optima.isolating import Isolated, Isolator
from proofs.optima.linear import LinearEquation
from proofs.optima.problem import at, written_in
from proofs.optima.working import Row, same
from symbolic.printing.sentence import say
from symbolic.refutation import refute_claim
from symbolic.terms import build
from symbolic.terms.tree import Named, Node, Norm, Sum, Symbol

_MOST_SOLUTIONS = 16


class Equation(NamedTuple):
    """`zero = 0`, which is meant to settle `own`. `name` is what a reason calls it."""

    zero: Node
    own: Symbol
    name: str
    before: Node | None = None  # what it was before values were put in, with those values


@dataclass(frozen=True)
class Solution:
    values: dict[Symbol, Node] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    linear: LinearEquation | None = None  # if that was the only equation
    order: tuple[tuple[Symbol, Node], ...] = ()  # each unknown in terms of those after it
    free: tuple[Symbol, ...] = ()  # unknowns for which any value will do


def solve_system(algebra: Algebra, equations: Sequence[Equation], unknowns: Sequence[Symbol]) -> list[Solution] | None:
    """The solutions, or None if the equations could not be solved."""
    spend(50)
    left: list[Equation] = []
    for equation in equations:
        if not equation.zero.free.isdisjoint(unknowns):
            left.append(equation)
        elif not _vanishes(algebra, equation.zero):
            return []
    if not left:
        values = {
            x: build.ONE if x.name not in algebra.problem.glossary.symbols or x.has("positive") else build.ZERO
            for x in unknowns
        }
        return [Solution({x: algebra.tidy.fill(v, x.shape) for x, v in values.items()}, free=tuple(unknowns))]
    chosen = _choose(algebra, left, unknowns)
    if chosen is None:
        needed = [equation for equation in left if not _vanishes(algebra, equation.zero)]
        return solve_system(algebra, needed, unknowns) if len(needed) < len(left) else None
    equation, x, roots = chosen
    others, solutions = [other for other in left if other is not equation], list[Solution]()
    for root in roots[:_MOST_SOLUTIONS]:
        if x in algebra.problem.unknowns and any(
            x in e.zero.free and e.own in algebra.problem.unknowns for e in others
        ):
            root = _abbreviated(algebra, x, root, [e for e in others if x in e.zero.free])
        rest = [_with_value(algebra, other, x, root.value) for other in others]
        remaining = [name for name in unknowns if name is not x]
        if root.scale and root.rest:
            rest.append(Equation(root.rest, root.scale, equation.name, root.rest))
            remaining.append(root.scale)
        if (found := solve_system(algebra, rest, remaining)) is None:
            return None
        solutions += [_completed(algebra, equation, x, root, solution) for solution in found]
    return solutions


def _abbreviated(algebra: Algebra, x: Symbol, root: Isolated, others: Sequence[Equation]) -> Isolated:
    under = any(other.zero.contains(Sum, Norm) for other in others)
    if not under or (value := algebra.abbreviated(x, root.value)) is root.value:
        return root
    return replace(root, value=value, rows=[*root.rows, Row(None, value, "", same(root.value, value))])


def _vanishes(algebra: Algebra, zero: Node) -> bool:
    if build.is_zero(zero):
        return True
    return refute_claim(same(zero, build.zeros(zero.shape)), algebra.problem.hypotheses, glance=True).status != "wrong"


def _with_value(algebra: Algebra, equation: Equation, x: Symbol, value: Node) -> Equation:
    if x not in equation.zero.free:
        return equation
    before = at(written_in(equation.before or equation.zero, [x]), {x: value})
    return equation._replace(zero=algebra.short(at(written_in(equation.zero, [x]), {x: value})), before=before)


def _choose(
    algebra: Algebra, equations: Sequence[Equation], unknowns: Sequence[Symbol]
) -> tuple[Equation, Symbol, list[Isolated]] | None:
    """The plainest way first, an equation's own unknown before others, and then the shortest value."""
    isolator = Isolator(algebra, frozenset([*unknowns, *algebra.problem.unknowns]))
    pairs = [(e, x) for e in equations for x in unknowns if x in e.zero.free]

    def found(own: bool, plain: bool) -> Iterator[tuple[Equation, Symbol, list[Isolated]]]:
        for equation, x in pairs:
            if (equation.own is x) == own:
                roots = (isolator.plainly if plain else isolator.somehow)(equation.zero, x)
                # From x (y - 1) = 0 it does not follow that x = 0.
                alone = (equation.zero.free - {x}).isdisjoint(unknowns)
                if roots is not None and (alone or not any(build.is_zero(root.value) for root in roots)):
                    yield equation, x, roots

    def cost(option: tuple[Equation, Symbol, list[Isolated]]) -> tuple[bool, float]:
        value = option[2][0].value
        return not value.free.isdisjoint(unknowns), algebra.shorten.cost(value)

    for own in (True, False):
        if choice := min(found(own, True), key=cost, default=None) or next(found(own, False), None):
            return choice
    return None


def _completed(algebra: Algebra, equation: Equation, x: Symbol, root: Isolated, later: Solution) -> Solution:
    rows = list(root.rows)
    if equation.before and not (len(rows) == 1 and not equation.zero.children):
        rows.insert(
            0,
            Row(
                equation.zero, build.ZERO, say("put this into {}", equation.name), same(equation.before, equation.zero)
            ),
        )
    rows += later.rows
    if isinstance(root.value, Named) and root.value.name.endswith("_hat"):
        root = replace(root, value=root.value.body)
    value = algebra.put(root.value, {y: algebra.hatted(y, v) for y, v in later.values.items() if y in root.value.free})
    if root.scale in later.free:
        rows.append(Row(x, value, "any multiple but 0 will do"))
    elif value is not root.value:
        rows.append(Row(x, value, "substitute back", same(at(root.value, later.values), value)))
    linear = None if later.values else root.linear
    return replace(
        later, values={x: value, **later.values}, rows=rows, linear=linear, order=((x, root.value), *later.order)
    )
