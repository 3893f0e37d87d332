"""Columns that may or may not be coordinates. A guess stands only if the verdict is the same either way."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from numeric.arrays import Array
from numeric.separability import separability


def indicators(cells: Sequence[str]) -> tuple[list[str], Array]:
    """The words of a column, and a coordinate for each that is 1 where it stands."""
    words = list(dict.fromkeys(cell.casefold() for cell in cells))
    return words, np.array([[Fraction(cell.casefold() == word) for word in words] for cell in cells], dtype=object)


def matters(sure: Array, doubtful: Array, y: Array) -> bool:
    """Whether further coordinates make the points separable, with an offset or without."""
    both = np.hstack([sure, doubtful])
    return any(separability(both, y, b).separable and not separability(sure, y, b).separable for b in (True, False))
