"""The point of a convex hull nearest the origin: floats guess its corners, and Wolfe's algorithm settles it exactly."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from numeric.arrays import Array, fractions, integers, largest, to_float
from numeric.linear import product, solve
from numeric.points import Points
from outcomes.errors import InputError

MAX_WORK = 5 * 10**9  # the sum, over the exact solves, of corners^3 times the bits of a coordinate
BRIEF_WORK = 5 * 10**7  # for a verdict that nobody asked for, as in a run's report

_UNAIDED = 6  # the width or count of rows up to which a guess is not worth loading SciPy for
_ROUNDS = 200


@dataclass(frozen=True, eq=False)
class Mixture:
    """A weighted mean of some rows. Its weights are `shares / total`, and it lies at `point / (total * unit)`."""

    corners: list[int]
    shares: Array
    total: int
    point: Array
    unit: int

    @property
    def square(self) -> int:
        """The squared length of `point`."""
        return int(self.point @ self.point)

    @property
    def level(self) -> Fraction:
        """The mixture's own product with `point`. It is the nearest if no row's product is less."""
        return Fraction(self.square, self.total * self.unit)


def nearest(points: Points, brief: bool = False) -> Mixture:
    """The mixture of the rows that is nearest the origin. A brief search is refused sooner."""
    limit = BRIEF_WORK if brief else MAX_WORK
    search = _Search(points, limit)
    corners, weights = _guess(points, limit)
    mixture = search.settle(corners, weights) or search.settle(corners[:1], [Fraction(1)])
    while True:
        assert mixture is not None  # a row behind the nearest point of an affine hull is not in that hull
        if not any(mixture.point) or (behind := row_below(points, mixture.point, mixture.level)) is None:
            return mixture
        weights = [*fractions(mixture.shares, mixture.total), Fraction(0)]
        mixture = search.settle([*mixture.corners, behind], weights)


def row_below(points: Points, direction: Array, level: Fraction) -> int | None:
    """A row whose exact product with the direction is below the level, about the lowest. None if there is none."""
    values, errors, unit = points.estimates(direction)
    rounded = to_float(level / unit)
    lowest = int(np.argmin(values))
    if values[lowest] + errors[lowest] < rounded * (1 - points.rounding):
        return lowest
    doubtful = np.flatnonzero(values - errors <= rounded * (1 + points.rounding))
    if not len(doubtful):
        return None
    rows, scale = integers(points.rows[doubtful])
    products = product(rows, direction)
    lowest = int(np.argmin(products))
    return int(doubtful[lowest]) if products[lowest] < level * scale else None


class _Search:
    def __init__(self, points: Points, limit: int) -> None:
        self.points, self.limit, self.work = points, limit, 0

    def settle(self, corners: list[int], weights: list[Fraction]) -> Mixture | None:
        """Wolfe's inner loop: go towards the nearest point of the corners' affine hull, and drop each corner whose
        weight runs out on the way. None if the corners are not affinely independent."""
        while True:
            rows, unit = integers(self.points.rows[corners])
            solution = self.affine_weights(rows)
            if solution is None:
                return None
            total = solution.sum()
            if all(solution > 0):
                return Mixture(corners, solution, total, solution @ rows, unit)
            pairs = list(zip(weights, fractions(solution, total), strict=True))
            way = min(now / (now - goal) if now else Fraction(0) for now, goal in pairs if goal <= 0)
            moved = [(now + way * (goal - now), goal) for now, goal in pairs]
            kept = [k for k, (weight, goal) in enumerate(moved) if weight > 0 or goal > 0]
            corners, weights = [corners[k] for k in kept], [moved[k][0] for k in kept]

    def affine_weights(self, rows: Array) -> Array | None:
        """A positive multiple of the weights, with sum 1, that bring these rows' combination nearest the origin."""
        size, width = rows.shape
        self.work += size**3 * max(16, largest(rows).bit_length())
        if self.work > self.limit:
            raise InputError(
                f"deciding separability exactly, on {size} points in {width} dimensions, is over the limit of work",
                hint="Fewer columns, or numbers rounded to fewer digits, need less.",
            )
        ones = np.ones(size, dtype=object)
        if size == width + 1:  # the hull is the whole space, and this system's numbers are half as long
            solution = solve(np.vstack([rows.T, ones]), np.array([0] * width + [1], dtype=object))
        else:
            solution = solve(product(rows, rows.T) + 1, ones)
        return None if solution is None else solution[0]


def _guess(points: Points, limit: int) -> tuple[list[int], list[Fraction]]:
    """Likely corners and their weights, from nonnegative least squares on a growing set of rows. Nothing trusts it."""
    rows, lengths = points.floats, points.lengths
    corners, weights = np.array([np.argmin(lengths)]), np.ones(1)
    if min(rows.shape) > _UNAIDED or len(rows) > 1000:
        from scipy.optimize import nnls

        radius, batch = lengths.max(), min(len(rows), 6 * points.width + 20)
        target = np.append(np.zeros(points.width), 1.0)
        working, best = np.linspace(0, len(rows) - 1, batch).astype(int), np.inf
        for _ in range(_ROUNDS):
            system = np.vstack([rows[working].T / radius, np.ones(len(working))])
            try:
                found = nnls(system, target, maxiter=30 * len(working))[0]
            except RuntimeError:
                break
            if not found.any():
                break
            corners, weights = working[found > 0], found[found > 0]
            distance = np.linalg.norm(weights @ rows[corners]) / weights.sum()
            if 16 * len(corners) ** 3 > limit:  # these are already too many to settle
                break
            if len(corners) > points.width or not 1e-14 * radius < distance < best:
                break
            # The mixture itself loses its direction to cancellation when it is near the origin.
            products = rows @ np.linalg.lstsq(rows[corners], np.ones(len(corners)))[0]
            behind = np.flatnonzero(products < 1 - 1e-9)
            if not len(behind):
                break
            if len(behind) > batch:
                behind = behind[np.argpartition(products[behind], batch)[:batch]]
            working, best = np.union1d(corners, behind), distance
    shares = integers(weights)[0]
    return corners.tolist(), list(fractions(shares, shares.sum()))
