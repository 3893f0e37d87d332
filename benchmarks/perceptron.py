"""The perceptron beside scikit-learn's, for the same epochs and the same weights. Needs the extra `fast`."""

from __future__ import annotations

import math
import subprocess
import sys
import tracemalloc

import numpy as np
from sklearn.datasets import load_wine
from sklearn.linear_model import Perceptron

from benchmarks.planted import planted, race, report
from novikoff.learning import perceptron
from numeric.arrays import Array


def against_scikit_learn(name: str, data: tuple[Array, Array], epochs: int, target: float) -> bool:
    X, y = data
    epochs = perceptron(X, y, True, max_epochs=epochs).epochs  # scikit-learn would run on after converging
    (ours, run), (theirs, model) = race(
        lambda: perceptron(X, y, True, max_epochs=epochs, progress=False),
        lambda: Perceptron(shuffle=False, tol=None, max_iter=epochs).fit(X, y),
    )
    same = np.array_equal(run.theta, model.coef_[0]) and run.b == model.intercept_[0]
    figures = f"{ours:.3f} s against {theirs:.3f} s: {theirs / ours:.1f}x (target {target}x), "
    figures += "same weights" if same else "DIFFERENT WEIGHTS"
    return report(f"{name}, {epochs} epochs", figures, same and theirs >= target * ours)


def memory() -> bool:
    X, y = planted(100_000, 20, gap=0.003)
    tracemalloc.start()
    perceptron(X, y, True, max_epochs=500, progress=False)
    share = tracemalloc.get_traced_memory()[1] / X.nbytes
    tracemalloc.stop()
    return report("extra memory at 100,000 x 20", f"{share:.2f} times the data's (target under 2)", share < 2)


def scaling() -> bool:
    small, large = planted(10_000, 20, noise=0.05), planted(100_000, 20, noise=0.05)
    (few, _), (many, _) = race(
        lambda: perceptron(*small, True, max_epochs=100), lambda: perceptron(*large, True, max_epochs=100), repeats=5
    )
    return report("ten times the rows", f"{many / few:.1f} times the time (target at most 12)", many <= 12 * few)


def wine() -> bool:
    X, classes = load_wine(return_X_y=True)
    [(seconds, run)] = race(
        lambda: perceptron(X, classes == 0, True, exact=True, max_epochs=10**8, progress=False), repeats=1
    )
    bound = float(run.separability.bound)
    met = run.converged and run.updates == 22_802_642 and math.isclose(bound, 4.110135e8, rel_tol=1e-6)
    return report("wine, class 0, exactly", f"{run.updates:,} updates, bound {bound:.6e}, in {seconds:.1f} s", met)


def small_input() -> bool:
    code = "import sys, novikoff; novikoff.perceptron([[1, 2], [-1, -1]], [1, 1]); sys.exit('numba' in sys.modules)"
    unloaded = subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
    return report("a small input", "the compiler is not loaded" if unloaded else "the compiler is loaded", unloaded)


def main() -> int:
    results = [
        against_scikit_learn("100,000 x 20, 5% noise", planted(100_000, 20, noise=0.05), 50, 2.5),
        against_scikit_learn("10,000 x 20, gap 0.003", planted(10_000, 20, gap=0.003), 500, 10),
        against_scikit_learn("100,000 x 20, gap 0.003", planted(100_000, 20, gap=0.003), 500, 10),
        against_scikit_learn("20,000 x 200, 5% noise", planted(20_000, 200, noise=0.05), 20, 1),
        memory(),
        scaling(),
        wine(),
        small_input(),
    ]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
