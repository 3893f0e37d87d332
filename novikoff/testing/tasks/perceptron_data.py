"""The data on which perceptrons are tried, and the test that floats make no rounding error on it."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence, Set
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from proofs.properties import planted

Data = tuple[Any, Any]

LONG_RUN = 12_000  # epochs of the longest run that is always tried
LOOSE_RUN = 1500
LARGEST_CAP = 100_000  # a constant in the function's code, up to this, is outrun as well
_LARGEST_SAMPLE = 5000
_RANDOM_SETS = 160


def tiny() -> Iterator[Data]:
    """Sets that one can work by hand. Some are not separable, and are dropped later."""
    for x, label in product([1, 0, 2, 0.5], [1, -1]):
        yield [[x]], [label]
    yield [[1, 2]], [1]
    yield [[1], [1], [-2]], [1, 1, -1]  # no tie after the start, so it shows a batch perceptron's step, even one of 1/n
    for X in ([[1], [-1]], [[1], [2]], [[2], [0]], [[1, 0], [0, 1]], [[1, 0], [1, 1]], [[2, 1], [-1, 0.5]]):
        for y in ([1, 1], [1, -1], [-1, 1]):
            yield X, y
    yield [[1, 2], [-1, -1], [1, -2]], [1, 1, -1]
    yield [[3], [2], [1]], [-1, 1, 1]
    yield [[1, 0, 2], [0, -1, 1], [2, 1, 0]], [1, -1, -1]


def extreme() -> Iterator[Data]:
    """Scores that miss a tie by next to nothing, and numbers with many digits or of extreme size."""
    for bits, side in product((10, 21, 30, 40, 50), (1, -1)):
        near = -1 + side * 2.0**-bits
        yield [[1], [near]], [1, 1]
        yield [[1, 1], [near, 1]], [1, 1]
        yield [[1], [-near]], [1, -1]
    for x in (2**24 + 1, 1 + 2**-20, 2**-20, 2**-25, 2**-60, 2**40, 2**70, 2**200, 2**-200):
        yield [[x]], [1]
        yield [[x], [x]], [-1, -1]
        yield [[x, 0], [0, x]], [1, -1]


def slow(epochs: int, offset: bool, batch: bool) -> Data:
    """Two points that take a little over so many epochs."""
    k = math.isqrt(epochs // (1 + offset) // (1 + batch)) + 1
    return [[k], [k + 1]] if offset else [[k, 0], [k, -1]], [1, -1]


def needle(n: int) -> Data:
    """n points of which only the last is hard."""
    return [[1, 0]] * (n - 1) + [[2, 1]], [1] * (n - 1) + [-1]


@cache
def generated(offset: bool) -> Sequence[Data]:
    """Seeded sets round planted separators, growing to many points and many features."""
    choose = random.Random(0).randint
    sizes = [(choose(2, 3 + k // 12), choose(1, 2 + k // 40)) for k in range(_RANDOM_SETS)]
    sets = []
    for k, (n, d) in enumerate([*sizes, (40, 3), (5, 40), (70, 12), (130, 2)]):
        data = planted.separable(choose, n, d, offset, "dyadic" if k % 3 == 2 else "integer", 5000)
        sets.append((data.X, data.y))
    return tuple(sets)


def corpus(offset: bool, batch: bool, loose: bool, numbers: Set[int]) -> Iterator[Data]:
    """Everything, in the order that finds a fault soonest and smallest. Loose variants get no extreme numbers."""
    yield from tiny()
    if not loose:
        yield from extreme()
    for epochs in (15, 150, LOOSE_RUN):
        yield slow(epochs, offset, batch)
    yield from generated(offset)
    yield needle(max([260, *(n + 1 for n in numbers if n <= _LARGEST_SAMPLE)]))
    if not loose:
        yield slow(max([LONG_RUN, *(n + 2 for n in numbers if n <= LARGEST_CAP)]), offset, batch)


def is_exact(rows: NDArray[np.float64], mistakes: NDArray[Any]) -> bool:
    """Whether a run with these mistakes on these signed rows is safe from rounding, in whatever order it sums.

    Every partial sum of a score is a multiple of its finest term's last bit, and no larger than all terms together.
    A run of one update may round its scores, so long as none is near zero.

    >>> is_exact(np.array([[0.5, 3.0]]), np.array([2])), is_exact(np.array([[0.1, 3.0]]), np.array([2]))
    (True, False)
    """
    sizes = np.abs(rows)
    mantissas, exponents = np.frexp(sizes)
    whole = np.ldexp(mantissas, 53).astype(np.int64)
    grains = np.where(sizes > 0, np.ldexp((whole & -whole).astype(float), exponents - 53), np.inf)
    weights, weight_grains = mistakes @ sizes, grains[mistakes > 0].min(axis=0)
    with np.errstate(all="ignore"):
        scores, score_grains = sizes @ weights, (grains * weight_grains).min(axis=1)
        if mistakes.sum() == 1 and (rows @ (mistakes @ rows) > 1e-9 * scores).all():
            return True
        return bool((scores < 2.0**53 * score_grains).all() and (weights < 2.0**53 * weight_grains).all())


def small() -> Iterator[Data]:
    """Sets of both classes and a low bound. Most have two features, since much course code takes no other number."""
    for X, y in (
        ([[1, 0], [-1, 0]], [1, -1]),
        ([[1, 0], [0, 1]], [1, -1]),
        ([[1, 0], [0, 0]], [1, -1]),
        ([[0, 1], [0, 2]], [1, -1]),
        ([[0.5, 0], [-0.25, 0.5]], [1, -1]),
        ([[1, 0], [1, 1]], [1, -1]),
        ([[2, 1], [1, 0], [1, 2]], [1, 1, -1]),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, 1]),
        ([[1, 1], [2, 0], [-1, 0], [1, -1]], [1, 1, -1, -1]),
        ([[3], [2], [1]], [-1, 1, 1]),
        ([[1, 0, 2], [0, -1, 1], [2, 1, 0], [0, 0, -1]], [1, -1, -1, -1]),
    ):
        yield X, y
        yield X, [-label for label in y]


def separator(X: NDArray[Any], y: NDArray[Any], offset: bool, surely: bool = False) -> NDArray[np.float64] | None:
    """`[theta, b]` with nearly the widest margin. Unless it must `surely` be found, a thin one may be missed."""
    rows = np.column_stack([X, np.full(len(X), offset)]) * y[:, None]
    nearest = rows[0]
    for _ in range(200):  # Gilbert's walk to the point of the hull that is nearest the origin
        scores = rows @ nearest
        if scores.min() >= 0.8 * (nearest @ nearest):
            break
        step = nearest - rows[scores.argmin()]
        nearest = nearest - min(1.0, (step @ nearest) / (step @ step)) * step
    if (rows @ nearest).min() > 1e-9 * (rows * rows).sum(axis=1).max():
        return np.asarray(nearest, dtype=float)
    if not surely:
        return None
    from numeric.separability import separability

    found = separability(X, y, offset)
    return None if found.theta is None else np.array([*found.theta, found.b], dtype=float)
