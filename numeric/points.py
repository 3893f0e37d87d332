"""Labelled points, in the form that every algorithm here works on: each point times its label."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from numeric.arrays import (
    EPS,
    WHOLE,
    Array,
    Number,
    Scaled,
    as_array,
    fractions,
    frozen,
    integers,
    is_exact,
    largest,
    scaled,
)
from outcomes.errors import InputError

TINY = 1e-300  # more than underflow can take from a dot product

_FEW = 64  # numbers, up to which a float estimate saves no time
_LARGEST_FLOAT = 1e140  # a run's dot products stay finite below this
_SMALLEST_FLOAT = 1e-140  # and do not vanish for points that are longer than this


@dataclass(frozen=True, eq=False)
class Points:
    """Row i of `rows / scale` is `y_i x_i`, or `y_i [x_i, 1]` with offset. Exact rows hold integers."""

    rows: Array
    labels: Array
    scale: int
    exact: bool
    offset: bool

    @classmethod
    def of(cls, X: Any, y: Any, offset: bool = False, exact: bool | None = None) -> Points:
        """Check and copy a user's data.

        >>> points = Points.of([["0.5", 2], [1, -1]], [1, -1], offset=True)
        >>> points.rows.tolist(), points.scale
        ([[1.0, 4.0, 2.0], [-2.0, 2.0, -2.0]], 2)
        """
        array, labels = as_array(X, "X"), _labels(y)
        if array.ndim == 1 and len(array) == len(labels):
            array = array[:, None]
        if array.ndim != 2 or not array.size:
            raise InputError(f"X must have a row of numbers for each point, but its shape is {array.shape}")
        n, d = array.shape
        if n != len(labels):
            raise InputError(f"X has {n} rows, but y has {len(labels)} labels")
        data = scaled(array, "X", is_exact(array) if exact is None else exact)
        values = data.values if data.scale < WHOLE or not offset else integers(data.values)[0]
        signs = labels.astype(values.dtype)[:, None]
        rows = np.empty((n, d + bool(offset)), dtype=values.dtype)
        np.multiply(values, signs, out=rows[:, :d])
        if offset:
            rows[:, d:] = signs * data.scale
        return cls(frozen(rows), frozen(labels), data.scale, data.exact, bool(offset))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        """The length of a row."""
        return int(self.rows.shape[1])

    @property
    def dimension(self) -> int:
        """The length of a point."""
        return self.width - self.offset

    @cached_property
    def _view(self) -> tuple[Array, Array, int]:
        """The rows over 2^shift, in floats that neither overflow nor vanish; their lengths; and the shift."""
        rows, shift = self.rows, 0
        if rows.dtype == object:
            shift = largest(rows).bit_length()
            rows = (rows / (1 << shift)).astype(float)
        squares = np.einsum("ij,ij->i", rows, rows)
        if rows is self.rows and not 1e-100 < squares.max() < 1e100:
            shift = math.frexp(largest(rows))[1]
            rows = np.ldexp(rows, -shift)
            squares = np.einsum("ij,ij->i", rows, rows)
        # Underflow may shorten a row, and the error bounds need a length that is not too small.
        return rows, np.sqrt(np.maximum(squares, TINY, out=squares), out=squares), shift

    @property
    def floats(self) -> Array:
        """The rows, rounded, times a power of two."""
        return self._view[0]

    @property
    def lengths(self) -> Array:
        """The length of each row of `floats`."""
        return self._view[1]

    @property
    def rounding(self) -> float:
        """A float dot product with a row, summed in any order, errs by under half of this times the two lengths."""
        return 2 * (self.width + 4) * EPS

    def coordinates(self) -> Array:
        """The points themselves, in floats."""
        rows = self.rows[:, : self.dimension]
        if self.scale >= WHOLE:
            rows = integers(rows)[0]
        return np.asarray(rows / self.scale * self.labels[:, None], dtype=float)

    def point(self, i: int) -> Array:
        """One point, as it was given."""
        return self.numbers(self.rows[i, : self.dimension] * int(self.labels[i]) + 0)

    def numbers(self, values: Array, scale: int = 1) -> Array:
        """Values in the units of the rows, over a further scale, as a user's numbers."""
        return frozen(fractions(integers(values)[0], self.scale * scale) if self.exact else values + 0.0)

    def split(self, weights: Array) -> tuple[Array, Number]:
        """`[theta, b]` as theta and b. Through the origin b is zero."""
        b = weights[-1] if self.offset else 0
        return frozen(weights[: self.dimension]), Fraction(b) if weights.dtype == object else float(b)

    def started(self, start: Any) -> tuple[Points, Array]:
        """These points, and the first weights in the units of their rows. With offset, `start` may end with b."""
        if not self.exact and self._view[2] > math.log2(_LARGEST_FLOAT):
            raise InputError(f"X has numbers over {_LARGEST_FLOAT}, whose products overflow", hint="Pass exact=True.")
        if not self.exact and self._has_tiny_point():
            raise InputError(
                f"X has a point under {_SMALLEST_FLOAT}, whose products underflow", hint="Pass exact=True."
            )
        if start is None:
            return self, np.zeros(self.width, dtype=object if self.exact else float)
        if isinstance(start, tuple) and len(start) == 2 and np.ndim(start[0]):  # (theta, b)
            start = np.append(as_array(start[0], "start"), as_array(start[1], "start"))
        given = scaled(_flat(as_array(start, "start")), "start", self.exact)
        if given.values.shape not in ((self.dimension,), (self.width,)):
            wanted = f"{self.dimension} numbers" + f", or {self.width} with b last" * self.offset
            raise InputError(f"start must have {wanted}, but its shape is {given.values.shape}")
        if not self.exact and largest(given.values) > _LARGEST_FLOAT:
            raise InputError(f"start has numbers over {_LARGEST_FLOAT}", hint="Pass exact=True.")
        scale = math.lcm(self.scale, given.scale)
        values = integers(given.over(scale))[0] if self.exact else given.values
        weights = np.zeros(self.width, dtype=values.dtype)
        weights[: len(values)] = values
        if scale == self.scale:
            return self, weights
        return replace(self, rows=Scaled(self.rows, self.scale, True).over(scale), scale=scale), weights

    def _has_tiny_point(self) -> bool:
        coordinates = self.rows[:, : self.dimension]
        small = coordinates[np.abs(coordinates[:, 0]) < _SMALLEST_FLOAT]
        return bool(small[np.einsum("ij,ij->i", small, small) < _SMALLEST_FLOAT**2].any())

    def reordered(self, order: Array) -> Points:
        """The points with these numbers."""
        return replace(self, rows=frozen(self.rows[order]), labels=self.labels[order])

    @cached_property
    def _few_integers(self) -> Array | None:
        return integers(self.rows)[0] if self.rows.size <= _FEW else None

    def total(self, chosen: Array) -> Array:
        """The sum of some rows, in Python's integers if they are exact."""
        if self.exact and self._few_integers is not None:
            return np.asarray(np.add.reduce(self._few_integers[chosen]))
        rows = self.rows[chosen]
        if not self.exact:
            return np.asarray(rows.sum(axis=0))
        fits = rows.dtype != object and largest(rows) * len(rows) < WHOLE
        return integers(rows.sum(axis=0))[0] if fits else np.asarray(integers(rows)[0].sum(axis=0))

    def margins(self, weights: Array, which: slice | Array) -> Array:
        """Some rows times the weights: exactly, or in floats summed from left to right as on paper."""
        if self.exact:
            few = self._few_integers
            return np.asarray((integers(self.rows[which])[0] if few is None else few[which]).dot(weights))
        return np.cumsum(self.rows[which] * weights, axis=1)[:, -1]

    def estimates(self, weights: Array, which: slice = slice(None)) -> tuple[Array, Array, Fraction]:
        """Some rows times the weights, quickly; a bound on each one's error; and the unit of both."""
        unit = Fraction(2) ** self._view[2]
        floor = TINY
        if weights.dtype == object:
            top = 1 << max(map(abs, weights)).bit_length()
            weights, unit = (weights / top).astype(float), unit * top
        elif self._view[2] < 0:
            floor = math.inf  # the unscaled products may underflow
        reach = self.rounding * math.hypot(*weights.tolist())
        return self.floats[which] @ weights, self.lengths[which] * reach + floor, unit

    def mistaken(self, weights: Array, which: slice = slice(None)) -> Array:
        """For some rows, whether `margins` is at most zero. It is worked out only where an estimate leaves doubt."""
        if self.rows.size <= _FEW:
            return self.margins(weights, which) <= 0
        values, errors, _ = self.estimates(weights, which)
        wrong: Array = values <= 0
        doubtful = np.flatnonzero(np.abs(values) <= errors)
        if len(doubtful):
            wrong[doubtful] = self.margins(weights, doubtful + (which.start or 0)) <= 0
        return wrong


def _flat(array: Array) -> Array:
    """A number, a row or a column as a flat array. Anything else stays as it is."""
    return np.atleast_1d(array.squeeze())


def _labels(y: Any) -> Array:
    array = _flat(as_array(y, "y"))
    if array.ndim != 1 or not array.size:
        raise InputError(f"y must have one label for each point, but its shape is {array.shape}")
    if array.dtype.kind not in "iubf":
        try:
            array = scaled(array, "y", exact=False).values
        except InputError as error:
            raise InputError(error.cause, hint="The labels must be +1 and -1, or 1 and 0.") from None
    plus = array == 1
    other = 0 if (array == 0).any() and not (array == -1).any() else -1
    if not (valid := plus | (array == other)).all():
        i = int(np.argmin(valid))
        raise InputError(f"y[{i}] is {array[i]:g}, but the labels must be +1 and -1, or 1 and 0")
    return np.asarray(plus.astype(np.int8) * 2 - 1)
