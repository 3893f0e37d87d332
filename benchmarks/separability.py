"""Exact, certified separability beside the uncertified feasibility problem of SciPy's HiGHS."""

from __future__ import annotations

import sys

import numpy as np
from scipy.optimize import linprog

from benchmarks.planted import planted, race, report
from novikoff.learning import separability
from numeric.arrays import Array

TARGET = 4


def highs(X: Array, y: Array) -> bool:
    """Whether some theta and b have `y (theta . x + b) >= 1` everywhere."""
    rows = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    found = linprog(np.zeros(rows.shape[1]), A_ub=-rows, b_ub=-np.ones(len(X)), bounds=(None, None), method="highs")
    return bool(found.status == 0)


def against_highs(n: int, d: int, noise: float) -> bool:
    X, y = planted(n, d, noise=noise, gap=0.003)
    (ours, found), (theirs, feasible) = race(
        lambda: separability(X, y, True), lambda: highs(X, y), repeats=5 if n * d < 10**6 else 1
    )
    agree = found.separable == feasible == (noise == 0)
    figures = f"{ours:.3f} s against {theirs:.3f} s: {theirs / ours:.1f}x (target {TARGET}x), "
    figures += "same verdict" if agree else "DIFFERENT VERDICTS"
    return report(f"{n:,} x {d}, {'not ' * bool(noise)}separable", figures, agree and theirs >= TARGET * ours)


def main() -> int:
    results = [against_highs(n, d, noise) for n, d in ((10_000, 20), (100_000, 50)) for noise in (0.0, 0.05)]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
