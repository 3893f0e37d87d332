"""A passing check of a plain Python perceptron, beside the exact comparison with `loose`, each in a new process."""

from __future__ import annotations

import subprocess
import sys

from benchmarks.planted import report

_TIMED = """
import time
import numpy as np
from novikoff.testing import check_perceptron

def fit(X, y):
    theta, b, changed = np.zeros(X.shape[1]), 0.0, True
    while changed:
        changed = False
        for x, label in zip(X, y):
            if label * (theta @ x + b) <= 0:
                theta, b, changed = theta + label * x, b + label, True
    return theta, b

start = time.process_time()
assert check_perceptron(fit, {options})
print(time.process_time() - start)
"""


def seconds(options: str) -> float:
    command = [sys.executable, "-c", _TIMED.format(options=options)]
    return min(float(subprocess.check_output(command)) for _ in range(3))


def main() -> bool:
    ours, theirs = seconds(""), seconds("offset=True, strict=True, loose=True")
    figures = f"{ours:.2f} s against {theirs:.2f} s: {ours / theirs:.2f} (target at most 0.33)"
    return report("a plain perceptron", figures, 3 * ours <= theirs)


if __name__ == "__main__":
    sys.exit(not main())
