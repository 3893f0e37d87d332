"""Epochs of the perceptron on signed rows, by whichever path is quickest. All the paths make the same updates."""

from __future__ import annotations

import importlib.util
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from numeric.arrays import Array
from numeric.points import Points
from numeric.state import State
from numeric.textbook import textbook

Step = tuple[int, int, Sequence[Any] | Array]  # the epoch, the row, and the weights after the update

_SHORT = 5_000  # an epoch's cost up to which lists beat arrays
_SMALL = 2_000  # numbers: such an input waits for the compiler only in a run far beyond the default budget
_LARGE = 100_000  # numbers: such an input repays the compiler at once


def epoch_cost(points: Points) -> int:
    """The work of one epoch, in units of about one multiplication."""
    return len(points) * (points.width + 10) + 50


def steps(points: Points, weights: Array, epochs: int) -> Iterator[Step]:
    """The updates, one by one."""
    return by_lists(points, weights, epochs) if epoch_cost(points) <= _SHORT else by_blocks(points, weights, epochs)


def by_lists(points: Points, weights: Array, epochs: int) -> Iterator[Step]:
    """The textbook's loop. With its label and its 1 folded in, each row is a positive point with no offset."""
    rows = points.rows.astype(np.int64) if points.exact and points.rows.dtype != object else points.rows
    for epoch, i, theta, _ in textbook(rows.tolist(), [1] * len(rows), weights.tolist(), 0, False, epochs):
        yield epoch, i, theta


def by_blocks(points: Points, weights: Array, epochs: int) -> Iterator[Step]:
    """Look for the next mistake in many rows at once: about as many as lay between the last two."""
    size = 32
    for epoch in range(epochs):
        start, mistaken = 0, False
        while start < len(points):
            wrong = points.mistaken(weights, slice(start, start + size))
            first = int(wrong.argmax())
            if not wrong[first]:
                start, size = start + size, min(2 * size, 8192)
                continue
            row = points.rows[start + first]
            weights = weights + (row.astype(np.int64) if points.exact and row.dtype != object else row)
            yield epoch, start + first, weights
            start, size, mistaken = start + first + 1, max(32, size // 2), True
        if not mistaken:
            return


def interpret(points: Points, state: State, epochs: int) -> None:
    """Run some more epochs without the compiler."""
    last, weights = -1, None
    counts = [0] * len(points)
    for last, i, weights in steps(points, state.weights, epochs):  # noqa: B007
        counts[i] += 1
    if weights is not None:
        state.weights = np.array(weights, dtype=state.weights.dtype)
    state.mistakes += counts
    state.clean = last + 1 < epochs
    state.epochs += last + 1 + state.clean


class Sweeper:
    """Advances one run, a fraction of a second at a time."""

    def __init__(self, points: Points, state: State) -> None:
        self.points, self.state = points, state
        self.compiled: Any = None

    def advance(self, epochs: int) -> None:
        """Run at least one more epoch, and at most this many."""
        cost = epoch_cost(self.points)
        if self.compiled is None and self.repays_compiler(cost * self.state.epochs):
            self.compiled = self.load()
        if not (self.compiled and self.compiled.advance(min(epochs, 10**9 // cost + 1))):
            interpret(self.points, self.state, min(epochs, 2 * 10**6 // cost + 1))

    def repays_compiler(self, spent: int) -> bool:
        size = self.points.rows.size
        if "numeric.compiled" in sys.modules:
            return size >= _SMALL or spent > 0
        return size >= _LARGE or spent > (2 * 10**6 if size >= _SMALL else 6 * 10**7)

    def load(self) -> Any:
        """The compiled path, or False where there is none."""
        if self.points.rows.dtype == object or importlib.util.find_spec("numba") is None:
            return False
        try:
            from numeric.compiled import Compiled
        except ImportError:  # numba refuses to load beside a NumPy that is newer than it
            return False
        return Compiled(self.points, self.state)
