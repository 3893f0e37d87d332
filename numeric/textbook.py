"""The perceptron as a lecture writes it. Every faster path must make these very updates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import add, mul
from typing import Any


def textbook(
    X: Sequence[Sequence[Any]], y: Sequence[int], theta: Sequence[Any], b: Any, offset: bool, epochs: int
) -> Iterator[tuple[int, int, Sequence[Any], Any]]:
    """After each update: the epoch, the point, theta and b.

    >>> list(textbook([[1, -2]], [1], theta=[2, 2], b=0, offset=False, epochs=10))
    [(0, 0, [3, 0], 0)]
    """
    for epoch in range(epochs):
        mistaken = False
        for i in range(len(X)):
            if y[i] * (dot(theta, X[i]) + b) <= 0:
                theta = [t + y[i] * x for t, x in zip(theta, X[i], strict=True)]
                if offset:
                    b = b + y[i]
                mistaken = True
                yield epoch, i, theta, b
        if not mistaken:
            return


def dot(u: Sequence[Any], v: Sequence[Any]) -> Any:
    """Summed from left to right. The built-in `sum` rounds floats differently from one Python to the next."""
    return reduce(add, map(mul, u, v))
