"""The laws of learners that minimise a convex objective. Each has a measure of how far a result is from meeting it.

An offset b of None stands for a model through the origin. `lam` is one number, or one for each weight and then for b.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from proofs.properties.instances import Floats
from proofs.properties.requiring import allowed, require

RIDGE_TOLERANCE = 1e-4
LOGISTIC_TOLERANCE = 1e-3
SVM_TOLERANCE = 5e-3


def _augmented(X: Any, lam: Any, w: Any, b: Any) -> tuple[Floats, Floats, Floats]:
    """The points, penalties and weights, with the offset as one more weight."""
    X, w = np.asarray(X, dtype=float), np.ravel(w).astype(float)
    penalties = np.asarray(lam, dtype=float) if np.ndim(lam) else np.append(np.full(len(w), lam), 0.0)
    if b is None:
        return X, penalties[: len(w)], w
    return np.column_stack([X, np.ones(len(X))]), penalties, np.append(w, b)


def ridge_gap(X: Any, y: Any, lam: Any, w: Any, b: Any = None) -> float:
    """The distance to the nearest minimiser, relative to the size of the solution."""
    A, penalties, v = _augmented(X, lam, w, b)
    stacked, targets = np.vstack([A, np.diag(np.sqrt(penalties))]), np.append(y, 0 * v)
    inverse = np.linalg.pinv(stacked, rcond=1e-10)
    scale = max(np.abs(inverse @ targets).max(), np.abs(targets).max() / (np.abs(A).max() or 1.0)) or 1.0
    return float(np.abs(inverse @ (stacked @ v - targets)).max() / scale)


def ridge_gradient_vanishes(X: Any, y: Any, lam: Any, w: Any, b: Any = None) -> None:
    """The result minimises `||X w + b - y||^2 + lam ||w||^2`. At `lam = 0` that is least squares.

    >>> ridge_gradient_vanishes([[1], [1]], [1, 2], 1, [1])
    """
    gap = ridge_gap(X, y, lam, w, b)
    require(gap <= allowed(RIDGE_TOLERANCE), "the gradient of the objective is zero at the result")


def logistic_gradient(X: Any, y: Any, lam: Any, w: Any, b: Any = None) -> Floats:
    A, penalties, v = _augmented(X, lam, w, b)
    doubts = (1 - np.tanh(y * (A @ v) / 2)) / 2
    return np.asarray(penalties * v - (y * doubts) @ A / len(A))


def logistic_gap(X: Any, y: Any, lam: Any, w: Any, b: Any = None) -> float:
    return float(np.abs(logistic_gradient(X, y, lam, w, b)).max() / max(1.0, np.abs(X).max()))


def logistic_gradient_vanishes(X: Any, y: Any, lam: Any, w: Any, b: Any = None) -> None:
    """The result minimises `mean_i log(1 + exp(-y_i (w . x_i + b))) + (lam / 2) ||w||^2`.

    >>> logistic_gradient_vanishes([[1], [1]], [1, -1], 1, [0], 0)
    """
    gap = logistic_gap(X, y, lam, w, b)
    require(gap <= allowed(LOGISTIC_TOLERANCE), "the gradient of the objective is zero at the result")


def _primal(X: Floats, y: Floats, C: float, w: Floats, b: float) -> float:
    return float(w @ w / 2 + C * np.maximum(0, 1 - y * (X @ w + b)).sum())


@lru_cache(maxsize=512)
def _dual_value(points: tuple[tuple[float, ...], ...], labels: tuple[float, ...], C: float, offset: bool) -> float:
    """The dual's optimum, as the primal's value at the dual's solution: a solver's error can only forgive."""
    from scipy.optimize import minimize

    X, y = np.array(points), np.array(labels)
    rows = X * y[:, None]
    gram = rows @ rows.T
    alpha = minimize(
        lambda alpha: (alpha @ gram @ alpha / 2 - alpha.sum(), gram @ alpha - 1),
        np.zeros(len(y)),
        jac=True,
        method="SLSQP",
        bounds=[(0, C)] * len(y),
        constraints=[{"type": "eq", "fun": lambda alpha: y @ alpha, "jac": lambda _: y}] * offset,
        options={"ftol": 1e-13, "maxiter": 500},
    ).x
    w = alpha @ rows
    return min(_primal(X, y, C, w, b) for b in (y - X @ w if offset else [0.0]))


def svm_optimum(X: Floats, y: Any, C: float, offset: bool) -> float:
    return _dual_value(tuple(map(tuple, X.tolist())), tuple(map(float, y)), float(C), offset)


def svm_gap(X: Any, y: Any, C: float, w: Any, b: Any = None) -> float:
    """The duality gap, relative to the optimum."""
    X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    best = svm_optimum(X, y, C, b is not None)
    return _primal(X, y, C, np.ravel(w), 0.0 if b is None else np.ravel(b)[0]) / best - 1


def svm_duality_gap_closes(X: Any, y: Any, C: float, w: Any, b: Any = None) -> None:
    """At the result, `||w||^2 / 2 + C sum_i max(0, 1 - y_i (w . x_i + b))` equals the optimum of its dual.

    >>> svm_duality_gap_closes([[1], [-1]], [1, -1], 5, [1], 0)
    """
    gap = svm_gap(X, y, C, w, b)
    require(gap <= allowed(SVM_TOLERANCE), "the objective at the result equals the optimum of the dual")
