"""Whether two equations have the same solutions, as far as Newton's method can find them."""

from __future__ import annotations

from itertools import islice

import numpy as np

from symbolic.terms.tree import Node, Symbol
from symbolic.values.arithmetic import Array
from symbolic.values.domain import inside
from symbolic.values.points import Points, is_discrete, joined, unequal_sizes, wild
from symbolic.values.program import Program
from symbolic.values.shrink import BATCH_WORK, ascending

_STARTS = 12
_STEPS = 60
_NUDGE = 1e-6
_MET, _MISSED = 1e-6, 1e-4  # distances from a solution; between them nothing is said
_FARTHEST = 1e5  # beyond this, an asymptote passes for a solution
_ENOUGH = 8  # solutions of each equation


def _scale(points: Points, unknown: Symbol) -> Array:
    return np.asarray(1 + abs(points.free[unknown]).max(axis=(1, 2), keepdims=True))


class _Equation:
    """`excess = 0`, in one unknown."""

    def __init__(self, excess: Node, unknown: Symbol) -> None:
        self.program, self.unknown = Program(excess), unknown

    def step(self, points: Points) -> tuple[Array, Array]:
        """Newton's step from each point, and the distance to a solution, both in units of the unknown's size.

        The distance is nan where the equation does not exist.
        """
        free = points.free[self.unknown]
        size = free[0].size
        scale = _scale(points, self.unknown)
        nudges = _NUDGE * np.concatenate([np.zeros((1, size)), np.eye(size), -np.eye(size)])
        round_about = points.take(np.repeat(np.arange(points.count), len(nudges)))
        round_about.free[self.unknown].reshape(points.count, -1, size)[:] += scale * nudges
        values = round_about.run(self.program)[0].reshape(points.count, len(nudges), -1)
        exists = np.asarray((abs(values) < 1e100).all(axis=(1, 2)))
        values = np.where(exists[:, None, None], values, 0)
        slopes = (values[:, 1 : size + 1] - values[:, size + 1 :]).swapaxes(1, 2) / (2 * _NUDGE)
        step = np.linalg.pinv(slopes, 1e-8) @ values[:, 0, :, None]
        # A flat equation gives no step, so what is left of it counts too.
        left = abs(values[:, 0]).max(axis=1) / (abs(slopes).max(axis=(1, 2)) + 1e-9)
        return step.reshape(free.shape), np.where(exists, np.maximum(abs(step).max(axis=(1, 2)), left), np.nan)

    def solutions(self, points: Points) -> Points:
        for _ in range(_STEPS):
            step, distance = self.step(points)
            if not (distance > 1e-11).any():
                break
            damped = step / np.maximum(1, 2 * abs(step).max(axis=(1, 2), keepdims=True))
            points = points.replacing(self.unknown, points.free[self.unknown] - _scale(points, self.unknown) * damped)
        return points.take(((distance < 1e-9) & (_scale(points, self.unknown).ravel() < _FARTHEST)).nonzero()[0])


def shared_solutions(first: Node, second: Node, unknown: Symbol) -> int:
    """How many solutions of `first = 0` or `second = 0` were found to solve both; 0 if one does not, or too few."""
    if is_discrete(unknown):
        return 0
    program, random = Program(second, first, unknown, small=True), np.random.default_rng(4)
    equations, counts = (_Equation(first, unknown), _Equation(second, unknown)), [0, 0]
    plans = map(program.in_proportion, [*islice(ascending(program), 3), *islice(unequal_sizes(program), 2)])
    for sizes in plans:
        start = inside(program, sizes, _STARTS, random) if program.work(sizes) < BATCH_WORK // 1000 else None
        if start is None:
            continue
        far = start.replacing(unknown, wild([unknown], sizes, start.count, random, 5).free[unknown])
        for k, equation in enumerate(equations):
            found = equation.solutions(joined(start, far))
            if found.count:
                distance = equations[1 - k].step(found)[1]
                # Outside the second equation's domain, a solution of the first is no concern.
                if (distance > _MISSED).any() or (k == 1 and np.isnan(distance).any()):
                    return 0
                counts[k] += int((distance < _MET).sum())
    return sum(counts) if min(counts) >= _ENOUGH else 0
