"""The laws of the perceptron's family, and of the kernel and the averaged perceptron.

`tie` is what a score of zero predicts: +1, -1, or 0 for a mistake on either label. With `any_order`, each pass may
visit the points in an order of its own; all are tried, so that is for three or four points.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import Any

import numpy as np

from proofs.properties.instances import Floats
from proofs.properties.requiring import require

_ROUNDING = 1e-6  # relative; float32 weights with a rate of 0.1 stay within it
_MOST_LISTED = 3000


def _runs(K: Any, y: Any, passes: int, tie: int, any_order: bool) -> tuple[Floats, Floats]:
    """For each possible run, the mistakes on each point: at the end, and summed over all visits."""
    K, y = np.asarray(K, dtype=float), np.asarray(y)
    n = len(y)
    orders = np.array(list(permutations(range(n))) if any_order else [range(n)])
    states = np.zeros((1, 2 * n))
    for _ in range(int(passes)):
        visits, states = np.tile(orders, (len(states), 1)), np.repeat(states, len(orders), axis=0)
        for i in visits.T:
            scores = (states[:, :n] * y * K.T[i]).sum(axis=1)
            states[np.arange(len(i)), i] += np.where(scores == 0, tie, np.sign(scores)) != y[i]
            states[:, n:] += states[:, :n]
        states = np.unique(states, axis=0) if any_order else states
    return states[:, :n], states[:, n:]


def _among(got: Any, possible: Floats) -> bool:
    return bool((np.abs(possible - got).max(axis=1) <= 1e-6 * (1 + np.abs(possible).max())).any())


def alpha_counts_mistakes(K: Any, y: Any, passes: int, alpha: Any, tie: int = 0, any_order: bool = False) -> None:
    """If `K = P P^T`, the kernel perceptron's alpha is the plain perceptron's count of mistakes on the rows of P.

    >>> alpha_counts_mistakes([[1, 0], [0, 1]], [1, -1], 5, [1, 1])
    """
    counts, _ = _runs(K, y, passes, tie, any_order)
    require(_among(np.ravel(alpha), counts), f"alpha counts the perceptron's mistakes, such as {_shown(counts)}")


def result_is_mean_of_iterates(
    X: Any, y: Any, passes: int, theta: Any, b: Any = None, tie: int = 0, any_order: bool = False
) -> None:
    """In the averaged perceptron, a mistake at visit t of N adds `(N - t) / N` times `y_i (x_i, 1)` to the result.

    >>> result_is_mean_of_iterates([[1], [-1]], [1, -1], 1, [1.5], 0.5)
    """
    rows = np.column_stack([X, np.ones((len(X), int(b is not None)))])
    _, sums = _runs(rows @ rows.T, y, passes, tie, any_order)
    means = (sums * y) @ rows / (passes * len(rows))
    got = np.ravel(theta) if b is None else np.append(theta, b)
    require(_among(got, means), f"the result is the mean of the iterates, such as {_shown(means)}")


def _shown(possible: Floats) -> str:
    return f"[{', '.join(f'{entry + 0:.6g}' for entry in possible[0])}]"


def separates(X: Any, y: Any, weights: Any, tie: int | None = None) -> bool:
    """Whether `[theta, b]` gets every point right. With a `tie` of None, a score of zero may stand for either label.

    Where the weights show rounding, a score within rounding of zero may have looked right to the learner.

    >>> separates([[0], [1]], [1, -1], [-1, 0]), separates([[0], [1]], [1, -1], [0, 0])
    (True, False)
    """
    y, weights = np.asarray(y), np.asarray(weights, dtype=float)
    rows = np.column_stack([X, np.ones(len(y))]) * y[:, None]
    scores, slack = rows @ weights, _ROUNDING * np.abs(rows).sum(axis=1) * np.abs(weights).max()
    if (np.ldexp(np.frexp(weights)[0], 16) % 1).any() or (np.ldexp(np.frexp(rows)[0], 16) % 1).any():
        return bool((scores >= -slack).all() and weights.any() and (len(set(y)) == 1 or (scores > slack).any()))
    return bool(
        (scores >= 0).all() and any((y[scores == 0] == each).all() for each in ([1, -1] if tie is None else [tie]))
    )


def after_mistakes(rows: Floats, start: Floats, rates: Floats, tie: int | None, doubled: bool) -> Iterator[Floats]:
    """For k = 0, 1, ...: all the weights that k mistakes on the rows `y_i [x_i, 1]` can lead to, in any order.

    With a `tie` of None, a score near zero may count either way. `doubled` adds a row twice off a tie. If there are
    too many to list, the last array is empty.

    >>> [level.tolist() for level in after_mistakes(np.array([[2.0, 1.0]]), np.zeros(2), np.ones(2), 0, False)]
    [[[0.0, 0.0]], [[2.0, 1.0]]]
    """
    rows, sums, listed = np.unique(rows, axis=0), np.zeros((1, len(start))), 0
    while len(sums):
        weights = start + sums * rates
        yield weights
        listed += len(sums) + 10
        if listed > _MOST_LISTED:
            yield weights[:0]
            return
        scores = weights @ rows.T
        slack = _ROUNDING * (np.abs(weights) @ np.abs(rows).T)
        tied = (np.abs(scores) <= slack) & (rows[:, -1] != (tie or 0))
        wrong = scores < -slack
        steps = [(tied, 1), (wrong, 1 + doubled), *[(tied, 2)] * (doubled and tie is None)]
        moved = np.concatenate([(sums[:, None] + size * rows)[taken] for taken, size in steps])
        sums = np.array(list(set(map(tuple, moved.tolist()))))


def most_mistakes(levels: Iterable[Floats]) -> float:
    """The length of the longest run in `after_mistakes`, or infinity if there were too many to list."""
    sizes = [len(level) for level in levels]
    return len(sizes) - 1 if sizes[-1] else np.inf


def is_in_cone(X: Any, y: Any, theta: Any) -> bool:
    """Whether theta is a sum of the `y_i x_i` with weights of at least zero, as any sum of mistakes is.

    >>> is_in_cone([[1, 0]], [1], [2, 0]), is_in_cone([[1, 0]], [1], [2, 1])
    (True, False)
    """
    from scipy.optimize import nnls

    theta = np.asarray(theta, dtype=float)
    return bool(nnls(np.asarray(X, dtype=float).T * y, theta)[1] <= 1e-4 * np.linalg.norm(theta))
