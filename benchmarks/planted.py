"""Seeded data for the perceptron and separability benchmarks, and a clock that is fair to both sides."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from numeric.arrays import Array


def planted(n: int, d: int, *, noise: float = 0.0, gap: float = 0.0) -> tuple[Array, Array]:
    """Normal points labelled by a random hyperplane, none within `gap` of it, with a share of the labels flipped."""
    rng = np.random.default_rng(0)
    normal = rng.standard_normal(d)
    X = rng.standard_normal((n + int(n * gap * 2) + 100, d))
    heights = X @ normal / np.linalg.norm(normal) + 0.1
    kept = np.flatnonzero(np.abs(heights) > gap)[:n]
    return X[kept], np.where((heights[kept] > 0) ^ (rng.random(n) < noise), 1, -1)


def race(*runners: Callable[[], Any], repeats: int = 3) -> list[tuple[float, Any]]:
    """Each runner's least CPU time and its result. They take turns, on one thread."""
    best: list[tuple[float, Any]] = [(np.inf, None)] * len(runners)
    with threadpool_limits(1):
        for _ in range(repeats):
            for k, runner in enumerate(runners):
                began = time.process_time()
                result = runner()
                best[k] = min(best[k][0], time.process_time() - began), result
    return best


def report(name: str, figures: str, met: bool) -> bool:
    """Print one line of a benchmark."""
    print(f"{name:<44} {figures:<72} {'ok' if met else 'MISSED'}", flush=True)
    return met
