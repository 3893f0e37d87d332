"""Whether a hyperplane separates labelled points, decided exactly and with a certificate either way."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from numeric.arrays import Array, fractions, frozen, integers, root
from numeric.hull import Mixture, nearest, row_below
from numeric.points import Points
from outcomes.errors import InputError

_BRIEF_WIDTH = 250  # with more points and dimensions than this, even the float guess at a margin takes seconds


@dataclass(frozen=True, eq=False)
class Separability:
    """The verdict. With offset, every length is that of the points `[x, 1]`.

    If the points are separable, `theta` and `b` are the widest separator, scaled so that the least
    `y_i (theta . x_i + b)` is 1, and `support` numbers points that hold it in place. If they are not, `weights` are
    nonnegative, sum to 1 and make the sum of the `y_i x_i` zero, and `support` numbers the points that have weight.
    """

    separable: bool
    offset: bool
    theta: Array | None
    b: Fraction | None
    weights: Array | None
    support: tuple[int, ...]
    radius_squared: Fraction
    margin_squared: Fraction | None
    _points: Points = field(repr=False)

    def __bool__(self) -> bool:
        return self.separable

    @property
    def radius(self) -> float:
        """R: the length of the longest point."""
        return root(self.radius_squared)

    @property
    def margin(self) -> float | None:
        """Gamma: the distance from the widest separator to the nearest point."""
        return None if self.margin_squared is None else root(self.margin_squared)

    @property
    def bound(self) -> Fraction | None:
        """Novikoff's bound on the number of updates, (R / gamma)^2."""
        return None if self.margin_squared is None else self.radius_squared / self.margin_squared


def separability(X: Any, y: Any, offset: bool = False, *, exact: bool | None = None) -> Separability:
    """Decide whether some theta (and b, with offset) has `y_i (theta . x_i + b) > 0` for every point.

    The arithmetic is always exact. A NumPy float stands for its binary value, or with `exact=True` for the
    decimal that it prints as.

    >>> separability([[1, 2], [-1, -1], [1, -2]], [1, 1, -1]).bound
    Fraction(65, 1)
    >>> separability([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1], offset=True).weights.tolist()
    [Fraction(1, 4), Fraction(1, 4), Fraction(1, 4), Fraction(1, 4)]
    """
    return decide(Points.of(X, y, offset, exact))


def decide(points: Points, brief: bool = False) -> Separability:
    """The separability of points that are already read. A brief decision has a lower limit of work."""
    mixture = nearest(points, brief)
    if not certifies(mixture, points):
        raise ArithmeticError("the certificate of separability failed its check; please report these data")
    support, radius_squared = tuple(sorted(mixture.corners)), _radius_squared(points)
    square = mixture.square
    if not square:
        weights = np.full(len(points), Fraction(0), dtype=object)
        weights[mixture.corners] = fractions(mixture.shares, mixture.total)
        return Separability(False, points.offset, None, None, frozen(weights), support, radius_squared, None, points)
    unit = mixture.total * mixture.unit * points.scale
    theta, b = points.split(fractions(mixture.point * unit, square))
    margin_squared = Fraction(square, unit**2)
    return Separability(True, points.offset, theta, Fraction(b), None, support, radius_squared, margin_squared, points)


def decide_briefly(points: Points) -> Separability | None:
    """The separability if it takes little work, for a report that should not wait for it."""
    try:
        return decide(points, brief=True) if min(points.rows.shape) <= _BRIEF_WIDTH else None
    except InputError:
        return None


def certifies(mixture: Mixture, points: Points) -> bool:
    """Whether this is a mean of the rows, and is either the origin or has every row at or beyond it.

    A mean p at the origin leaves no direction on which every row is positive. If every row has `row . p >= p . p`,
    then p separates with margin |p|, and no unit vector does better, since its mean margin is at most |p|.
    """
    rows, unit = integers(points.rows[mixture.corners])
    shares, point = mixture.shares, mixture.point
    is_mean = all(shares >= 0) and shares.sum() == mixture.total > 0 and len(set(mixture.corners)) == len(shares)
    if not is_mean or unit != mixture.unit or any(shares @ rows != point):
        return False
    return not any(point) or row_below(points, point, mixture.level) is None


def bound_from(points: Points, direction: Array) -> Fraction | None:
    """(R / gamma)^2 for one hyperplane's margin, or a hair above. None if floats cannot show that it separates.

    Novikoff's theorem holds for any separator, so this bounds the updates too, though the widest gives less.
    """
    values, errors, _ = points.estimates(direction)
    if not (least := float((values - errors).min())) > 0:
        return None
    ratio = Fraction(float(points.lengths.max() * np.linalg.norm(direction))) / Fraction(least)
    return (ratio * (1 + 2 * Fraction(points.rounding))) ** 2


def _radius_squared(points: Points) -> Fraction:
    rows = points.rows[points.lengths >= points.lengths.max() * (1 - points.rounding)]
    if rows.dtype != object and points.floats is points.rows:
        # Normalised data tie in float64. Where the platform has a wider float, that leaves few to work out.
        squares = np.einsum("ij,ij->i", rows, rows, dtype=np.longdouble)
        rows = rows[squares >= squares.max() * (1 - 2 * (points.width + 4) * np.finfo(np.longdouble).eps)]
    values, unit = integers(rows)
    return Fraction((values * values).sum(axis=1).max(), (unit * points.scale) ** 2)
