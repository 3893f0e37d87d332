"""Inputs for the course's algorithms, built from any source of choices: a seeded generator, or Hypothesis.

`size` runs from 0 up, and bounds the number of points and features. Entries are short, so a failure is easy to read.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from proofs.properties.planted import Choose

Floats = NDArray[np.float64]
Labels = NDArray[np.int64]


def _grid(choose: Choose, n: int, d: int, reach: int = 4) -> Floats:
    return np.array([[choose(-reach, reach) for _ in range(d)] for _ in range(n)], dtype=float)


def _labelled(choose: Choose, size: int) -> tuple[Floats, Labels]:
    """Points of both classes, which often overlap."""
    n, d = choose(2, 3 + size), choose(1, 2 + size // 4)
    y = np.array([1, -1, *(1 - 2 * choose(0, 1) for _ in range(n - 2))])
    return _grid(choose, n, d) / choose(1, 2) + choose(0, 1) * y[:, None], np.roll(y, choose(0, n - 1))


def _penalty(choose: Choose) -> float:
    return (1.0, 0.5, 2.0, 0.125, 5.0)[choose(0, 4)]


def passes(choose: Choose, size: int) -> tuple[Floats, Labels, int]:
    """`(X, y, passes)`, on which floats round no score."""
    return *_labelled(choose, size), choose(1, 2 + size // 2)


def kernel(choose: Choose, size: int) -> tuple[Floats, Labels, int]:
    """`(K, y, passes)`, with the Gram matrix of a linear or a quadratic kernel."""
    X, y, most = passes(choose, size)
    return (X @ X.T + 1) ** 2 if choose(0, 2) == 2 else X @ X.T, y, most


def regression(choose: Choose, size: int) -> tuple[Floats, Floats, float]:
    """`(X, y, lam)`"""
    n, d = choose(2, 5 + size), choose(1, 2 + size // 4)
    return _grid(choose, n, d) / choose(1, 2), _grid(choose, n, 1, 5).ravel() + choose(-2, 2), _penalty(choose)


def classification(choose: Choose, size: int) -> tuple[Floats, Labels, float]:
    """`(X, y, lam)` or `(X, y, C)`"""
    return *_labelled(choose, size), _penalty(choose)


def clustering(choose: Choose, size: int) -> tuple[Floats, Floats]:
    """`(X, start)`. A start is at a point or anywhere, so a cluster may be empty."""
    n, d = choose(2, 4 + 2 * size), choose(1, 2 + size // 4)
    X, k = _grid(choose, n, d, 9), choose(1, min(n, 2 + size // 3))
    return X, X[:k].copy() if choose(0, 2) else _grid(choose, k, d, 12)


def components(choose: Choose, size: int) -> tuple[Floats, int]:
    """`(X, k)`, with a mean away from zero."""
    n, d = choose(2, 4 + size), choose(1, 3 + size // 4)
    return _grid(choose, n, d) + _grid(choose, 1, d), choose(1, min(n, d))


def mixture(choose: Choose, size: int) -> tuple[Floats, Floats, Floats, Floats]:
    """`(X, weights, means, covs)`. No density underflows, and a weight may be zero."""
    n, d, k = choose(2, 4 + size), choose(1, 2 + size // 6), choose(1, 2 + size // 4)
    shares = np.array([choose(1, 4), *(choose(0, 6) for _ in range(k - 1))], dtype=float)
    roots = [_grid(choose, d, d, 1) for _ in range(k)]
    covs = np.array([root @ root.T + choose(1, 3) * np.eye(d) for root in roots])
    return _grid(choose, n, d, 3), shares / shares.sum(), _grid(choose, k, d, 2), covs


def boosting(choose: Choose, size: int) -> tuple[Any, ...]:
    """`(X, y, rounds)`"""
    return *_labelled(choose, size + 2), choose(1, 2 + size // 3)
