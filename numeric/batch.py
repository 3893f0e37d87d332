"""The batch perceptron: gradient descent on J_p, the sum of `-y_i (theta . x_i + b)` over the misclassified points."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from numeric.arrays import Array, Number, count, frozen, largest, positive, to_float
from numeric.descent import descend
from numeric.perceptron import LEAST_EPOCHS, TRACE, WORK, Problem, Progress, Training
from numeric.points import Points
from numeric.sweeps import epoch_cost
from outcomes.errors import InputError

_LISTED = 1000  # misclassified points that one step of a trace names


@dataclass(frozen=True, eq=False)
class BatchUpdate:
    """One step: how many points were misclassified, the first of them, J_p, and theta and b before and after."""

    misclassified: int
    points: tuple[int, ...]
    loss: Number
    before: Array
    after: Array
    b_before: Number
    b_after: Number


@dataclass(frozen=True, eq=False)
class BatchRun(Training):
    """A run of the batch perceptron. `updates` counts its steps, and `mistakes` the steps that each point was in."""

    step: Number

    @cached_property
    def trace(self) -> tuple[BatchUpdate, ...]:
        """The first steps, replayed on first use."""
        points, rate = self._problem.points, Fraction(self.step)
        unit = rate.denominator if self.exact else 1
        before = points.numbers(self._problem.start)
        updates = []
        for wrong, weights in islice(_steps(self._problem, self.step), min(self._kept, self.updates)):
            after, chosen = points.numbers(weights, unit), np.flatnonzero(wrong)
            loss = -(points.numbers(points.total(wrong)) @ before) + 0
            (old, b_old), (new, b_new) = points.split(before), points.split(after)
            updates.append(BatchUpdate(len(chosen), tuple(chosen[:_LISTED].tolist()), loss, old, new, b_old, b_new))
            before = after
        return tuple(updates)


def batch_perceptron(
    X: Any,
    y: Any,
    offset: bool = False,
    *,
    step: Any = 1,
    start: Any = None,
    max_epochs: int | None = None,
    exact: bool | None = None,
    trace: int = TRACE,
    progress: Progress | None = None,
) -> BatchRun:
    """Add `step` times the sum of the misclassified `y_i x_i`, until there is none. An epoch is one step.

    >>> batch_perceptron([[1, 0]] * 20 + [[-1, 1]], [1] * 21).updates
    11
    """
    problem, kept = Problem(Points.of(X, y, offset, exact), start), count(trace, "trace")
    points = problem.points
    rate: Number = positive(step, "step") if points.exact else to_float(positive(step, "step"))
    default = max(LEAST_EPOCHS, WORK // (epoch_cost(points) // 10 + 500))
    budget = default if max_epochs is None else count(max_epochs, "max_epochs")

    unit = Fraction(rate).denominator if points.exact else 1
    weights, mistakes, updates = problem.start * unit, np.zeros(len(points), dtype=np.int64), 0
    for wrong, weights in islice(_steps(problem, rate), budget):  # noqa: B007
        mistakes += wrong
        updates += 1
        if progress:
            progress(updates, budget)
        if max_epochs is None and updates == problem.patience and problem.is_hopeless():
            break

    theta, b = points.split(points.numbers(weights, unit))
    converged = not points.mistaken(weights).any()
    return BatchRun(
        theta, b, updates, frozen(mistakes), converged, updates, points.offset, points.exact, problem, kept, rate
    )


def _steps(problem: Problem, rate: Number) -> Iterator[tuple[Array, Array]]:
    """Which points each step added, and the weights after it. Exact weights stand over the step's denominator."""
    points, wrong = problem.points, np.empty(0, dtype=bool)
    eta, unit = rate.as_integer_ratio() if points.exact else (rate, 1)

    def gradient(weights: Array) -> Array:
        nonlocal wrong
        wrong = points.mistaken(weights)
        return -points.total(wrong)

    for move, weights in descend(gradient, problem.start * unit, lambda _: eta):
        if not np.count_nonzero(wrong):
            return
        if not points.exact and not largest(weights) < 1e160:
            raise InputError("the weights overflow", hint="Take a smaller step, or pass exact=True.")
        yield wrong, weights
        if not np.count_nonzero(move):  # the misclassified points cancel, so every later step is this one
            return
