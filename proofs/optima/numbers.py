"""A small problem that is given in numbers, solved exactly entry by entry."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple

import numpy as np
import sympy

from outcomes.budget import spend
from proofs.optima.cases import Conditions, Outcome, Values, demands, fails_somewhere, needed
from proofs.optima.problem import at
from proofs.optima.scalars import DECLINES, MOST_WORK, Expr
from proofs.optima.working import Row, Section, same
from symbolic.printing.sentence import listed, say
from symbolic.sympy_bridge.counted import counted
from symbolic.sympy_bridge.explicit import Explicit
from symbolic.sympy_bridge.inward import with_names
from symbolic.terms import build, tree
from symbolic.terms.claims import all_of
from symbolic.terms.tree import Node, Symbol

_MOST_PATTERNS = 600
_FEW = 6  # more inequalities than this are first tried in floating point
_TIGHT = 1e-6

Point = dict[Expr, Expr]


class _Bounded(NamedTuple):
    name: Expr
    gap: Expr
    low: Expr
    high: Expr | None


def as_node(matrix: Expr) -> Node:
    entries = [with_names(sympy.radsimp(entry), {}) for entry in matrix]
    return entries[0] if len(entries) == 1 else tree.Block(tuple(entries), matrix.shape[1])


def written_out(node: Node) -> Expr:
    """The matrix of a node that holds no name."""
    return Explicit({}, lambda _: sympy.nan, {})(node)


class _System:
    def __init__(self, conditions: Conditions) -> None:
        lagrangian, self.problem = conditions.lagrangian, conditions.problem
        self.leaves: dict[Symbol, Expr] = {}
        for x in (*self.problem.unknowns, *(m.symbol for m in lagrangian.multipliers)):
            self.leaves[x] = sympy.Matrix(
                *x.shape, lambda r, c: sympy.Symbol(f"u{len(self.leaves)}_{r}_{c}", real=True)
            )
        out = Explicit({}, self.leaves.__getitem__, {})
        self.objective = out(self.problem.objective)[0] * (1 if self.problem.sense == "min" else -1)
        self.stationary = [entry for gradient in conditions.gradients.values() for entry in out(gradient)]
        self.equations: list[Expr] = []
        self.bounded: list[_Bounded] = []
        for m in lagrangian.multipliers:
            gaps = list(out(m.whole_gap(conditions.algebra)))
            if m.kind == "norm":
                raise NotImplementedError
            if m.low is None:
                self.equations += gaps
            else:
                ends = out(m.low)[0], m.high and out(m.high)[0]
                self.bounded += [
                    _Bounded(name, gap, *ends) for name, gap in zip(self.leaves[m.symbol], gaps, strict=True)
                ]
        self.names = [name for matrix in self.leaves.values() for name in matrix]
        self.unknowns = [name for x in self.problem.unknowns for name in self.leaves[x]]
        everything = [*self.stationary, *self.equations, *(each.gap for each in self.bounded)]
        self.is_linear = all(
            e.is_polynomial(*self.names) and sympy.Poly(e, *self.names).total_degree() <= 1 for e in everything
        )

    def patterns(self) -> Iterator[Point]:
        """The multipliers that are at an end of their range, with as few gaps closed as may be first."""
        plain = self.is_linear and all(each.high is None for each in self.bounded)
        for pool in [self._nearly_closed()] * (plain and len(self.bounded) > _FEW) + [self.bounded]:
            sizes = range(len(pool) + 1)
            for closed in (
                c for size in (sizes if pool is self.bounded else sizes[::-1]) for c in combinations(pool, size)
            ):
                others = [each for each in self.bounded if each not in closed]
                for ends in product(*([each.low] if each.high is None else [each.low, each.high] for each in others)):
                    yield {each.name: end for each, end in zip(others, ends, strict=True)}

    def _nearly_closed(self) -> list[_Bounded]:
        if len(self.bounded) <= _FEW or not self.is_linear or any(each.high for each in self.bounded):
            return []
        from scipy.optimize import minimize

        def affine(rows: Sequence[Expr]) -> tuple[np.ndarray, np.ndarray]:
            matrix, right = sympy.linear_eq_to_matrix(rows, self.unknowns)
            return np.array(matrix, dtype=float), np.array(right, dtype=float).ravel()

        H, g = affine([self.objective.diff(name) for name in self.unknowns])
        A, b = affine([each.gap for each in self.bounded])
        rules = [{"type": "ineq", "fun": lambda x: b - A @ x, "jac": lambda x: -A}]
        if self.equations:
            E, e = affine(self.equations)
            rules.append({"type": "eq", "fun": lambda x: E @ x - e, "jac": lambda x: E})
        start, exact = np.zeros(len(g)), {"ftol": 1e-13}
        x = minimize(
            lambda x: x @ H @ x / 2 - g @ x, start, jac=lambda x: H @ x - g, constraints=rules, options=exact
        ).x
        return [each for each, gap in zip(self.bounded, A @ x - b, strict=True) if gap > -_TIGHT]

    def points(self, fixed: Point) -> Iterator[Point]:
        """The solutions in one pattern that meet the other conditions."""
        spend(300)
        closed = [each.gap for each in self.bounded if each.name not in fixed]
        equations = [e.xreplace(fixed) for e in (*self.stationary, *self.equations, *closed)]
        names = [name for name in self.names if name not in fixed]
        if self.is_linear:
            found = [dict(zip(names, values, strict=True)) for values in sympy.linsolve(equations, names)]
        else:
            found = counted(lambda: sympy.solve(equations, names, dict=True, simplify=False), MOST_WORK)
        for solution in found:
            free = dict.fromkeys(names, sympy.S.Zero if self.is_linear else sympy.S.One)
            point = {name: solution.get(name, name).xreplace(free) for name in names} | fixed
            if all(value.is_real for value in point.values()) and all(
                self._allows(each, point) for each in self.bounded
            ):
                yield point

    @staticmethod
    def _allows(each: _Bounded, point: Point) -> bool:
        value, gap = point[each.name], each.gap.xreplace(point)
        within = value >= each.low and (each.high is None or value <= each.high)
        return bool(within and (gap <= 0 or value == each.high) and (gap >= 0 or value == each.low))

    def values(self, point: Point) -> Values:
        return {x: as_node(matrix.xreplace(point)) for x, matrix in self.leaves.items()}

    @property
    def is_convex(self) -> bool:
        if not self.is_linear or not self.objective.is_polynomial(*self.unknowns):
            return self.is_linear
        return bool(sympy.hessian(self.objective, self.unknowns).is_positive_semidefinite)


def solve_numbers(conditions: Conditions, section: Section) -> Outcome:
    problem, found = conditions.problem, list[tuple[Expr, Values]]()
    try:
        system = _System(conditions)
        convex, patterns = system.is_convex, system.patterns()
        for point in (point for fixed in islice(patterns, _MOST_PATTERNS) for point in system.points(fixed)):
            values = system.values(point)
            if not any(fails_somewhere(claim, ()) for claim in needed(problem, values)):
                found.append((system.objective.xreplace(point), values))
                if convex:
                    break
        found.sort(key=lambda pair: float(pair[0]))
    except DECLINES:
        return Outcome()
    if not found:
        return Outcome(impossible=system.is_linear and next(patterns, None) is None)
    best, *others = [values for _, values in found]
    _write(conditions, section, best, bool(others))
    return Outcome(best, others=others)


def _write(conditions: Conditions, section: Section, values: Values, several: bool) -> None:
    problem, multipliers = conditions.problem, conditions.lagrangian.multipliers
    if conditions.bounded:
        section.say(
            "For each choice of the constraints that bind, the conditions are equations. Their solution must meet"
            " the rest."
        )
    section.say(
        "Of the solutions, the best is:" if several else "This one does:" if conditions.bounded else "The solution is:"
    )
    stationary = all_of(*(same(at(g, values), build.zeros(x.shape)) for x, g in conditions.gradients.items()))
    rows = [Row(x, values[x], "stationarity; checked by substitution", stationary) for x in problem.unknowns]
    rows += [Row(m.symbol, values[m.symbol], "", at(all_of(*demands(m)), values)) for m in multipliers]
    section.show(*rows)
    binding = []
    for m in (m for m in multipliers if m.kind == "inequality"):
        entries = values[m.symbol].children if not m.symbol.is_scalar else (values[m.symbol],)
        places = [k + 1 for k, entry in enumerate(entries) if entry is not build.ZERO]
        if places and m.symbol.is_scalar:
            binding.append(say("{}", problem.show(m.source)))
        elif places:
            binding.append(
                say(
                    f"entr{'ies' if places[1:] else 'y'} {{}} of {{}}",
                    listed(list(map(str, places))),
                    problem.show(m.source),
                )
            )
    if binding:
        section.say(say("What binds is {}.", listed(binding)))


def squares(quadratic: Node) -> list[tuple[Node, Node]] | None:
    """Weights and bases of the squares whose sum it is, found by completing one square after another."""
    names: dict[Node, Expr] = {}

    def leaf(x: Symbol) -> Expr:
        def entry(*place: int) -> Expr:
            row, column = (
                None if size == 1 else build.number(int(k) + 1) for k, size in zip(place, x.shape, strict=True)
            )
            node = x if x.is_scalar else tree.Entry(x, row, column)
            return names.setdefault(node, sympy.Symbol(f"u{len(names)}", real=True))

        return sympy.Matrix(*x.shape, entry)

    found = []
    try:
        rest = sympy.expand(sympy.cancel(Explicit({}, leaf, {})(quadratic)[0]))
        for name in names.values():
            if (weight := sympy.expand(sympy.radsimp(rest.coeff(name, 2)))).is_number and weight != 0:
                base = sympy.expand(name + rest.coeff(name, 1) * sympy.radsimp(1 / weight) / 2)
                found.append((with_names(weight, {}), with_names(base, names)))
                rest = sympy.expand(rest - weight * base**2)
    except DECLINES:
        return None
    return found if sympy.simplify(rest) == 0 else None
