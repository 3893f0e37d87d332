"""Numbers on their way to and from the function under test."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Inputs = dict[str, NDArray[Any]]


class Unreadable(Exception):
    """A returned value is in none of the forms that are understood."""


def as_floats(value: Any) -> NDArray[np.float64]:
    """A returned number or array of numbers, as a copy."""
    try:
        array = np.array(value)
        if array.dtype.kind in "cSU" or (array.dtype == object and any(entry is None for entry in array.flat)):
            raise TypeError
        return array.astype(float)
    except (TypeError, ValueError, OverflowError):
        raise Unreadable from None


def is_vector(array: NDArray[Any], length: int) -> bool:
    """Whether this is flat, a row or a column, of that length."""
    return array.size == length and array.squeeze().ndim <= 1


def written(values: Any) -> str:
    """Numbers as Python source that reads back to the same floats.

    >>> written(np.array([[1, -0.5], [2.0**-60, -0.0]]))
    '[[1, -0.5], [8.673617379884035e-19, 0]]'
    """
    if np.ndim(values):
        return f"[{', '.join(map(written, values))}]"
    return repr(float(values) + 0.0).removesuffix(".0")
