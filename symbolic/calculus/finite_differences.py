"""A worked-out derivative against finite differences of the formula that it came from.

The check shares nothing with the rules: it only evaluates the original formula, along a random direction.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from numeric.differences import directional
from outcomes.status import Status
from symbolic.calculus.methods import work_out
from symbolic.terms import build, tree
from symbolic.terms.calls import Call
from symbolic.terms.derived import Binomial, Factorial
from symbolic.terms.existence import needs
from symbolic.terms.laws import Likelihood
from symbolic.terms.shapes import SCALAR
from symbolic.terms.tree import Derivative, Differential, Entry, Index, Named, Node, Symbol
from symbolic.terms.walk import free_indices, nodes, rewrite, substitute
from symbolic.values.arithmetic import ENTRIES, Array, Unsure, to_float
from symbolic.values.domain import inside
from symbolic.values.exact import EXACT
from symbolic.values.kinks import kinks
from symbolic.values.points import Points, conform, mild, unequal_sizes
from symbolic.values.program import Program, change_in

MAX_WORK = 3_000_000  # operations for one point

_POINTS, _POINTS_WITH_KINKS = 2, 8
_SHARP = 1e-4  # the relative error up to which an estimate says something
_TOLERANCE = 1e-7
_CLOSER = 0.037  # the second look at a mismatch takes steps this much shorter


@dataclass(frozen=True)
class Evidence:
    """What finite differences found: the largest relative error, at these sizes."""

    status: Status  # tested, wrong or undecided
    error: float
    sizes: Mapping[str, int]


def against_differences(derivative: Derivative | Differential, result: Node) -> Evidence:
    """Test that `result` is the derivative. It is wrong only if a second, finer look confirms the mismatch.

    Only points at which both the formula and the result exist are used.

    >>> x = build.symbol("x", "n")
    >>> gradient = Derivative(build.dot(x, x), x, 1, None)
    >>> against_differences(gradient, build.mul(build.TWO, x)).status, against_differences(gradient, x).status
    ('tested', 'wrong')
    """
    if result.shape != derivative.shape:
        return Evidence("wrong", math.inf, {})
    if isinstance(derivative, Derivative) and derivative.order > 2:
        lower = Derivative(derivative.arg, derivative.variable, derivative.order - 1, None)
        derivative = Derivative(lower, derivative.variable, 1, derivative.at)
    formula = derivative.arg
    if inner := pending(formula):
        for node in inner:
            if (evidence := against_differences(node, work_out(node))).status != "tested":
                return evidence
        formula = work_out(formula)
    trial = _Trial(derivative, formula, result, small=True)
    evidence = _tried(trial)
    if evidence.status != "tested" and trial.program.stand_ins:  # a result may hold a size as a number
        return _tried(_Trial(derivative, formula, result, small=False))
    return evidence


def _tried(trial: _Trial) -> Evidence:
    random = np.random.default_rng(0)
    count = _POINTS_WITH_KINKS if kinks(trial.program) else _POINTS
    open_ended = all(need in ("nonzero", "invertible") for _, need in needs(*trial.program.roots[:2]))
    for sizes in unequal_sizes(trial.program):
        if trial.program.work(sizes) > MAX_WORK:
            continue
        if open_ended and (found := trial.judge(mild(trial.program.symbols, sizes, count, random), random)):
            return found
        points = inside(trial.program, sizes, count, random, roots=(0, 1))
        if points and (found := trial.judge(points, random)):
            return found
    return Evidence("undecided", math.inf, {})


def pending(*roots: Node) -> list[Derivative | Differential]:
    """The derivatives and differentials in the trees that are still to be worked out."""
    return [
        node
        for node in nodes(*(root for root in roots if root.contains(Derivative, Differential)))
        if isinstance(node, Derivative) or (isinstance(node, Differential) and node.arg is not node.variable)
    ]


def _embedded(variable: Node, change: Node) -> tuple[Node, Node]:
    """The whole that a variable is part of, and the change in that whole when the part changes."""
    if isinstance(variable, tree.Transpose):
        return _embedded(variable.arg, build.transpose(change))
    if not isinstance(variable, Entry):
        return variable, change
    rows, columns = variable.arg.shape
    if variable.row is not None:
        change = build.mul(Entry(tree.Identity(rows), None, variable.row), change)
    if variable.column is not None:
        change = build.mul(change, Entry(tree.Identity(columns), variable.column, None))
    if isinstance(variable.arg, Symbol) and variable.arg.has("symmetric"):
        change = build.mul(build.HALF, build.add(change, build.transpose(change)))
        change = tree.DiagMatrix(tree.Diagonal(change)) if variable.arg.has("diagonal") else change
    return _embedded(variable.arg, change)


def _moved(formula: Node, variable: Node, change: Node) -> Node:
    """The formula with `change` added to the variable, wherever it stands and under whatever subscripts."""
    whole, change = _embedded(variable, change)

    def move(node: Node) -> Node:
        if node is whole:
            return build.add(node, change)
        if isinstance(node, Named) and isinstance(whole, Named) and whole.subscripts and node.name == whole.name:
            same = [tree.Indicator("=", *pair) for pair in zip(node.subscripts, whole.subscripts, strict=True)]
            return build.add(node, build.mul(*same, change))
        if isinstance(node, Call) and isinstance(whole, Call) and node.function is whole.function:
            same = [tree.Indicator("=", *pair) for pair in zip(node.arguments, whole.arguments, strict=True)]
            return build.add(node, build.mul(*same, change))
        return node

    return rewrite(formula, move)


def _counts(*roots: Node, keep: Collection[Node]) -> dict[Node, Node]:
    """A name under a factorial, as a natural number: at any other random value the formula does not exist."""
    parts = nodes(*roots, *(part.definition() for part in nodes(*roots) if isinstance(part, Likelihood)))
    free = frozenset().union(*(root.free for root in roots))
    under = {name for part in parts if isinstance(part, Factorial | Binomial) for name in part.free if name in free}
    names = (name for name in under if isinstance(name, Symbol) and name not in keep and not name.has("integer"))
    return {name: Symbol(name.name, name.shape, name.properties | {"natural"}) for name in names}


class _Look(NamedTuple):
    """Each field has a row for each point."""

    error: Array  # relative; nan where the differences say nothing
    mismatch: Array


class _Trial:
    """The formula and the result as one program, in which moving the symbol `handle` moves the variable."""

    def __init__(self, derivative: Derivative | Differential, formula: Node, result: Node, small: bool) -> None:
        variable: Node = derivative.variable
        at = derivative.at if isinstance(derivative, Derivative) else None
        self.order = derivative.order if isinstance(derivative, Derivative) else 1
        self.change = change_in(derivative.variable) if isinstance(derivative, Differential) else None
        self.by, self.of = variable.shape, formula.shape
        if isinstance(variable, Symbol) and at is None:
            self.handle, self.offset = variable, False
        else:
            kept = change_in(variable).properties if isinstance(variable, Symbol) else ()
            if isinstance(variable, Call):
                kept = change_in(Symbol("", variable.shape, variable.function.properties)).properties
            self.handle, self.offset = build.symbol(" offset", *self.by, kept), True
            change = self.handle if at is None else build.add(self.handle, build.sub(at, variable))
            if not isinstance(variable, Named) or variable.subscripts:
                # The variable's indices get new names, so that no sum in the formula binds them.
                apart: dict[Node, Node] = {i: Index(f"{i.name} ", i.size) for i in free_indices(variable)}
                variable, formula, result, change = (substitute(n, apart) for n in (variable, formula, result, change))
            formula = _moved(formula, variable, change)
        counts = _counts(formula, result, keep={self.handle, *variable.free})
        formula, result = (substitute(node, counts) if counts else node for node in (formula, result))
        self.program = Program(formula, result, self.handle, *([self.change] if self.change else []), small=small)

    def judge(self, points: Points, random: np.random.Generator) -> Evidence | None:
        if self.offset:
            points = points.replacing(self.handle, 0 * points.free[self.handle])
        if self.change:
            direction = conform(self.change, points.free[self.change])
        else:
            free = change_in(self.handle)
            direction = conform(free, mild([free], points.sizes, points.count, random).free[free])
        error, mismatch = self._look(points, direction, exact=False)
        for k in mismatch.nonzero()[0]:
            try:
                again = self._look(points.take([k]), direction[[k]], exact=True)
            except Unsure:
                again = _Look(np.array([math.nan]), np.array([False]))
            if again.mismatch[0]:
                return Evidence("wrong", float(again.error[0]), points.sizes)
            error[k] = again.error[0]
        known = error[~np.isnan(error)]
        return Evidence("tested", float(known.max()), points.sizes) if len(known) else None

    def _look(self, points: Points, direction: Array, exact: bool) -> _Look:
        """With `exact`, the result is computed without rounding, and the steps are shorter."""
        program, sizes, count = self.program, points.sizes, points.count
        values, stride = points.values(), _CLOSER if exact else 1.0
        centre: list[Array] = []

        def along(steps: Array) -> Array:
            turns = np.arange(len(steps) * count) % count
            batch = {name: value[turns] for name, value in values.items()}
            shift = np.multiply.outer(stride * steps, direction)
            batch[self.handle.name] += shift.reshape(-1, *shift.shape[2:])
            formula, result = (program.spread(v, sizes, len(steps) * count) for v in program.run(sizes, batch)[:2])
            if not centre:
                centre.extend([formula[:count], result[:count]])
            return formula.reshape(len(steps), count, -1)

        value, doubt = (part / stride**self.order for part in directional(along, 0, 1, order=self.order, batched=True))
        formula, result = centre
        if exact:
            precise = program.spread(program.run(sizes, points.values(EXACT), EXACT)[1], sizes, count)
            result = np.vectorize(to_float)(precise)
        direction = direction.reshape(count, *[1] * len(program.indices), *direction.shape[1:])
        with np.errstate(all="ignore"):
            gap = abs(value - self._slope(result, direction).reshape(count, -1))
            size = np.fmax(abs(value), self._slope(abs(result), abs(direction)).reshape(count, -1))
            if self.order == 2 and self.by != SCALAR:
                gap += abs(result - result.swapaxes(-2, -1)).max(ENTRIES).reshape(count, -1)
            size = np.fmax.reduce(size, axis=1, keepdims=True)
            # A slope of 0 has no relative error, so there the formula's own size serves.
            flat = np.fmax(abs(formula).reshape(count, -1), 1)
            sloped = doubt < _SHARP * size
            sharp = (sloped | (doubt < _TOLERANCE * flat)) & np.isfinite(gap)
            error = np.where(sharp, gap / np.where(sloped, size, flat), np.nan)
            mismatch = sharp & (gap > 100 * doubt + _TOLERANCE * size + 1e-13 * flat)
        return _Look(np.fmax.reduce(error, axis=1), mismatch.any(axis=1))

    def _slope(self, result: Array, direction: Array) -> Array:
        """The derivative along the direction, as the result has it."""
        if self.change:
            return result
        if self.by == SCALAR:
            return np.asarray(result * direction**self.order)
        if self.order == 1 and self.of == SCALAR:
            return np.asarray((result * direction).sum(ENTRIES))
        column = direction if self.by[1] == 1 else direction.swapaxes(-2, -1)
        return result @ column if self.order == 1 else column.swapaxes(-2, -1) @ result @ column
