"""Data built round a known answer: a separator, or a certificate that there is none. Nothing is solved or filtered.

Every choice comes from `choose(low, high)`, and choices nearer zero give plainer data. Hypothesis supplies them in the
strategies, and a seeded generator in the checkers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Choose = Callable[[int, int], int]
Values = Literal["integer", "dyadic", "float"]
Exact = NDArray[np.object_]

_SHAPES = ("plain", "plain", "thin", "thin", "far", "one class", "tight")


def fractions(values: Any) -> Exact:
    """An array of the exact values of these numbers."""
    return np.array(np.frompyfunc(Fraction, 1, 1)(np.asarray(values).astype(object)), dtype=object)


def signed_rows(X: Any, y: Any, offset: bool) -> Exact:
    """The exact rows `y_i x_i`, or `y_i [x_i, 1]` with offset."""
    return fractions(np.column_stack([X, np.ones((len(X), int(offset)))]) * np.reshape(y, (-1, 1)))


@dataclass(frozen=True, eq=False)
class LabelledData:
    """Points as the rows of a float array, and labels of +1 or -1. It unpacks as `X, y = data`."""

    X: NDArray[np.float64]
    y: NDArray[np.int64]
    offset: bool

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return iter((self.X, self.y))

    @cached_property
    def signed(self) -> Exact:
        """The exact rows `y_i x_i`, or `y_i [x_i, 1]` with offset."""
        return signed_rows(self.X, self.y, self.offset)


@dataclass(frozen=True, eq=False)
class SeparableData(LabelledData):
    """Data with a planted `separator`, whose last entry is b if there is an offset. Its figures are exact."""

    separator: tuple[Fraction, ...]

    @cached_property
    def radius_squared(self) -> Fraction:
        return Fraction(max(row @ row for row in self.signed))

    @cached_property
    def margin_squared(self) -> Fraction:
        u = fractions(self.separator)
        return Fraction(min(self.signed @ u) ** 2 / (u @ u))

    @cached_property
    def bound(self) -> Fraction:
        """`(R / gamma)^2` for the planted separator. The best separator's is no larger."""
        return self.radius_squared / self.margin_squared


@dataclass(frozen=True, eq=False)
class InseparableData(LabelledData):
    """Data with planted `weights`: they are at least 0, sum to 1, and make the signed rows sum to zero."""

    weights: tuple[Fraction, ...]


def separable(choose: Choose, n: int, d: int, offset: bool, values: Values, max_bound: float) -> SeparableData:
    """n separable points with d features, whose planted bound is at most `max_bound`."""
    shape = _SHAPES[choose(0, len(_SHAPES) - 1)]
    if shape == "tight":
        X, y, distinct = _orthogonal(choose, n, d, offset)
        X = X if offset else X * _unit(choose, values)
        u = signed_rows(X[:distinct], y[:distinct], offset).sum(axis=0)
    else:
        X, y, u = _round_a_plane(choose, n, d, offset, shape)
        if values == "float":
            # Every score is at least 1, and this moves it by at most a half.
            jitter = np.array([[choose(-1000, 1000) for _ in range(d)] for _ in range(n)])
            X = X + jitter / (2000 * float(np.abs(u[:d]).sum()))
        unit = _unit(choose, values)
        X = X * unit
        u[d:] *= Fraction(unit)
    return _eased(SeparableData(X + 0.0, y, offset, tuple(u)), max_bound)


def _unit(choose: Choose, values: Values) -> float:
    """A grid's spacing. Whole multiples of it stay exact, even where it has a long mantissa."""
    if values == "integer":
        return 1.0
    return 2.0 ** -choose(0, 4) * (1 + choose(0, 2**24) / 2**24 if values == "float" else 1)


def _round_a_plane(choose: Choose, n: int, d: int, offset: bool, shape: str) -> tuple[Any, Any, Exact]:
    """Whole points off a plane. Its normal has an entry of 1 in size, so any whole score can be had."""
    pivot, size = choose(0, d - 1), 2 ** choose(1, 3)
    u = np.array([1 - 2 * choose(0, 1) if j == pivot else choose(-3, 3) for j in range(d)])
    b = choose(-size, size) if offset else 0
    centre = np.array([5 * choose(-20, 20) if shape == "far" else 0 for _ in range(d)])
    if offset and (d == 1 or choose(0, 1)):
        b -= u @ centre
    elif d > 1:
        centre[pivot] -= u[pivot] * (u @ centre)
    rows: list[NDArray[np.int64]] = []
    for _ in range(n):
        if rows and choose(0, 5) == 5:
            rows.append(rows[choose(0, len(rows) - 1)])
            continue
        x = centre + np.array([choose(-size, size) for _ in range(d)])
        score = u @ x + b
        wanted = 1 - 2 * choose(0, 1) if shape == "thin" else (abs(score) if shape == "one class" else score) or 1
        x[pivot] += u[pivot] * (wanted - score)
        rows.append(x)
    X = np.array(rows)
    return X.astype(float), np.sign(X @ u + b), fractions([*u, b][: d + offset])


def _orthogonal(choose: Choose, n: int, d: int, offset: bool) -> tuple[Any, Any, int]:
    """Signed rows that are orthogonal and equally long: each is missed once, and that meets the bound."""
    if offset:
        order = 1 << (d + 1).bit_length() - 1
        hadamard = [[(-1) ** (i & j).bit_count() if j < order else 0 for j in range(1, d + 1)] for i in range(order)]
        rows = np.array(hadamard, dtype=float)
    else:
        rows = choose(1, 4) * np.eye(d)
    distinct = min(n, len(rows))
    labels = np.array([1 - 2 * choose(0, 1) for _ in range(distinct)])
    taken = np.arange(n) % distinct
    return rows[taken], labels[taken], distinct


def _eased(data: SeparableData, max_bound: float) -> SeparableData:
    """The data with each point that would break the bound turned into a copy of the safest one."""
    if data.bound <= max_bound:
        return data
    rows, u = data.signed, fractions(data.separator)
    scores, lengths = rows @ u, (rows * rows).sum(axis=1)
    safest = int(np.argmax(scores**2 / lengths))
    if lengths[safest] * (u @ u) > max_bound * scores[safest] ** 2:
        u = rows[safest]
        scores = rows @ u
    kept = [safest]
    for i in range(len(rows)):
        least = min(scores[[*kept, i]])
        if least > 0 and max(lengths[[*kept, i]]) * (u @ u) <= Fraction(max_bound) * least**2:
            kept.append(i)
    taken = [i if i in kept else safest for i in range(len(rows))]
    return SeparableData(data.X[taken], data.y[taken], data.offset, tuple(u))


def inseparable(choose: Choose, n: int, d: int, offset: bool, values: Values) -> InseparableData:
    """n points with d features that nothing separates. With offset, n is at least 2."""
    size = 2 ** choose(1, 3)
    X = np.array([[choose(-size, size) for _ in range(d)] for _ in range(n)])
    y = np.array([1 - 2 * choose(0, 1) for _ in range(n)])
    weights = np.array([choose(0, 3) for _ in range(n - 1)] + [0])
    if offset:
        weights[0] += weights @ y == 0
        balance = int(weights @ y)
        # The last point is the others' signed mean, which is whole once they are scaled.
        X, last = X * abs(balance), np.sign(balance) * (weights * y) @ X
        X[-1], y[-1], weights[-1] = last, -np.sign(balance), abs(balance)
        X += 100 * choose(0, 1) * choose(-100, 100)
    else:
        X[-1], weights[-1] = -y[-1] * (weights * y) @ X, 1
    order = _shuffled(choose, n)
    shares = tuple(Fraction(int(weight), int(weights.sum())) for weight in weights[order])
    return InseparableData(X[order] * _unit(choose, values) + 0.0, y[order], offset, shares)


def _shuffled(choose: Choose, n: int) -> Sequence[int]:
    left = list(range(n))
    return [left.pop(choose(0, len(left) - 1)) for _ in range(n)]


def linear_system(choose: Choose, n: int, d: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """A whole n x d matrix Y, in which a column is often a combination of earlier ones, and a right side b."""
    columns: list[NDArray[np.int64]] = []
    for _ in range(d):
        if columns and choose(0, 3) == 3:
            columns.append(np.array([choose(-1, 1) for _ in columns]) @ np.array(columns))
        else:
            columns.append(np.array([choose(-3, 3) for _ in range(n)]))
    return np.array(columns, dtype=float).T.copy(), np.array([choose(-4, 4) for _ in range(n)], dtype=float)
