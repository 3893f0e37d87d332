"""The perceptron on a user's data, through the origin or with offset. `numeric.textbook` is the algorithm itself."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from numeric.arrays import Array, Number, as_array, count, frozen
from numeric.points import Points
from numeric.separability import Separability, bound_from, decide, decide_briefly
from numeric.state import State
from numeric.sweeps import Sweeper, epoch_cost, steps
from outcomes.errors import InputError

Progress = Callable[[int, int], None]  # is told the epochs run, and the budget

TRACE = 1000  # updates that a trace holds unless asked for more
WORK = 5 * 10**7  # the default budget, in the units of `epoch_cost`
LEAST_EPOCHS = 1000  # the default budget, however large the data


@dataclass(frozen=True, eq=False)
class Update:
    """One mistake: the point, its margin `y (theta . x + b)`, and theta and b before and after. Epochs count from 1."""

    epoch: int
    point: int
    margin: Number
    before: Array
    after: Array
    b_before: Number
    b_after: Number


class Problem:
    """A run's data and start, and their separability once it is asked for."""

    def __init__(self, points: Points, start: Any) -> None:
        self.points, self.start = points.started(start)

    @cached_property
    def decision(self) -> Separability | InputError:
        """The separability, or the refusal of data too large to decide, which is as costly to repeat."""
        try:
            return decide(self.points)
        except InputError as refusal:
            return refusal

    @property
    def separability(self) -> Separability:
        if isinstance(self.decision, InputError):
            raise self.decision
        return self.decision

    @cached_property
    def _brief(self) -> Separability | None:
        if (found := decide_briefly(self.points)) is not None:
            self.decision = found
        return found

    def at_hand(self) -> Separability | None:
        """The separability, if it is known already or takes little work."""
        if "decision" not in vars(self):
            return self._brief
        return self.decision if isinstance(self.decision, Separability) else None

    @property
    def is_refused(self) -> bool:
        """Whether separability has been tried in full, and is over the limit of work."""
        return isinstance(vars(self).get("decision"), InputError)

    @property
    def patience(self) -> int:
        """The epochs after which a run with no `max_epochs` asks whether it can ever end."""
        return max(20, self.points.width)

    def is_hopeless(self) -> bool:
        """Whether the points are known not to be separable."""
        return isinstance(self.decision, Separability) and not self.decision.separable


@dataclass(frozen=True, eq=False)
class Training:
    """What any perceptron leaves. It has converged if theta and b classify every point."""

    theta: Array
    b: Number
    updates: int
    mistakes: Array
    converged: bool
    epochs: int
    offset: bool
    exact: bool
    _problem: Problem = field(repr=False)
    _kept: int = field(repr=False)

    @property
    def separability(self) -> Separability:
        """Whether the points are separable at all, with the certificate. Computed on first use."""
        return self._problem.separability

    @property
    def own_bound(self) -> Fraction | None:
        """(R / gamma)^2 for the margin of the last weights, if they clearly separate. It needs no search."""
        weights = np.array([*self.theta, *[self.b] * self.offset])
        if not (self.converged and weights.any()):
            return None
        return bound_from(self._problem.points, (weights / np.abs(weights).max()).astype(float))

    @property
    def from_zero(self) -> bool:
        """Whether the run began at zero, as Novikoff's bound requires."""
        return not self._problem.start.any()


@dataclass(frozen=True, eq=False)
class Run(Training):
    """A run of the perceptron. `mistakes` follows the rows of X, whatever the order."""

    _order: Array | None = field(repr=False)

    @cached_property
    def trace(self) -> tuple[Update, ...]:
        """The first updates. They are replayed on first use, so a run of any length stores none."""
        points, weights, order = self._problem.points, self._problem.start, self._order
        visited = points if order is None else points.reordered(order)
        updates = []
        before, b_before = points.split(points.numbers(weights))
        for epoch, i, moved in islice(steps(visited, weights, self.epochs), min(self._kept, self.updates)):
            product = visited.margins(weights, slice(i, i + 1))[0]
            margin = Fraction(product, points.scale**2) if self.exact else float(product) + 0.0
            weights = np.array(moved, dtype=weights.dtype)
            after, b_after = points.split(points.numbers(weights))
            point = i if order is None else int(order[i])
            updates.append(Update(epoch + 1, point, margin, before, after, b_before, b_after))
            before, b_before = after, b_after
        return tuple(updates)


def perceptron(
    X: Any,
    y: Any,
    offset: bool = False,
    *,
    order: Any = None,
    start: Any = None,
    max_epochs: int | None = None,
    exact: bool | None = None,
    trace: int = TRACE,
    progress: Progress | None = None,
) -> Run:
    """Visit the points in `order`, again and again, and update on each mistake until there is none.

    With `max_epochs` the run goes on that long if need be. Without, it has a budget of work, and gives up early on
    points that are not separable.

    >>> run = perceptron([[1, 2], [-1, -1], [1, -2]], [1, 1, -1])
    >>> run.theta.tolist(), run.updates, run.mistakes.tolist()
    ([Fraction(-3, 1), Fraction(2, 1)], 13, [5, 8, 0])
    """
    problem, kept = Problem(Points.of(X, y, offset, exact), start), count(trace, "trace")
    points = problem.points
    order = None if order is None else _permutation(order, len(points))
    visited = points if order is None else points.reordered(order)
    if max_epochs is None:
        budget, pause = max(LEAST_EPOCHS, WORK // epoch_cost(points)), problem.patience
    else:
        budget = pause = count(max_epochs, "max_epochs")

    state = State(problem.start, np.zeros(len(points), dtype=np.int64))
    sweeper = Sweeper(visited, state)
    while not state.clean and state.epochs < budget:
        if state.epochs == pause and problem.is_hopeless():
            break
        sweeper.advance((min(pause, budget) if state.epochs < pause else budget) - state.epochs)
        if progress:
            progress(state.epochs, budget)

    converged = state.clean or not any(
        points.mistaken(state.weights, slice(i, i + 4096)).any() for i in range(0, len(points), 4096)
    )
    theta, b = points.split(points.numbers(state.weights))
    mistakes = frozen(state.mistakes if order is None else state.mistakes[np.argsort(order)])
    updates = int(mistakes.sum())
    return Run(theta, b, updates, mistakes, converged, state.epochs, points.offset, points.exact, problem, kept, order)


def _permutation(order: Any, n: int) -> Array:
    listed = order if hasattr(order, "__len__") or not hasattr(order, "__iter__") else list(order)
    array = np.array(as_array(listed, "order").tolist())
    if array.dtype.kind != "i" or array.shape != (n,) or not np.array_equal(np.sort(array), np.arange(n)):
        raise InputError(f"order must list each of the points 0 to {n - 1} once")
    return array
