"""The laws of the kernel and the averaged perceptron.

`tie` is what a score of zero predicts: +1, -1, or 0 for a mistake on either label. With `any_order`, each pass may
visit the points in an order of its own; all are tried, so that is for three or four points.
"""

from __future__ import annotations

from itertools import permutations
from typing import Any

import numpy as np

from proofs.properties.instances import Floats
from proofs.properties.laws import require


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
