"""The laws of AdaBoost. A stump `(feature, threshold, sign, alpha)` says `sign` where `x[feature] > threshold`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from proofs.properties.instances import Floats
from proofs.properties.requiring import require

_TOLERANCE = 1e-5


def least_error(X: Any, y: Any, D: Floats, constant: bool = True) -> float:
    """The least weighted error of any stump. `constant` counts those that say the same everywhere."""
    cuts = [column > t for column in np.asarray(X).T for t in np.unique(column)[: None if constant else -1]]
    errors = [float(D @ (np.where(cut, 1, -1) != y)) for cut in cuts]
    return min((min(e, 1 - e) for e in errors), default=0.5)


def _rounds(X: Any, y: Any, stumps: Any) -> Iterator[tuple[Floats, float, float, Floats]]:
    """For each stump: the weights D that it met, its error under them, its alpha, and the margins after it."""
    X, y, margins = np.asarray(X), np.asarray(y), np.zeros(len(y))
    for feature, threshold, sign, alpha in stumps:
        require(feature in range(X.shape[1]) and abs(sign) == 1, "a stump has a feature and a sign of +1 or -1")
        require(np.isfinite(alpha), "each alpha is finite")
        D = _weights(margins)
        agrees = y * np.where(X[:, int(feature)] > threshold, sign, -sign)
        margins = margins + alpha * agrees
        yield D, float(D @ (agrees < 0)), alpha, margins
        if (agrees > 0).all():
            return


def _weights(margins: Floats) -> Floats:
    D = np.exp(margins.min() - margins)
    return np.asarray(D / D.sum())


def stumps_are_best(X: Any, y: Any, rounds: int, stumps: Any, constant: bool = True) -> None:
    """Each stump has the least error under `D_i ~ exp(-y_i F(x_i))`, and only an error of 0 or 1/2 ends the run early.

    >>> stumps_are_best([[0], [1]], [-1, 1], 3, [(0, 0, 1, 1.0)])
    """
    error, margins = 0.5, np.zeros(len(y))
    for D, error, _, after in _rounds(X, y, stumps):
        require(error <= least_error(X, y, D, constant) + _TOLERANCE, "each stump has the least weighted error")
        margins = after
    stuck = error == 0 or least_error(X, y, _weights(margins), constant) >= 0.5 - _TOLERANCE
    require(len(stumps) == rounds or (stuck and len(stumps) < rounds), "there is one stump for each round")


def reweighting_balances_each_stump(X: Any, y: Any, rounds: int, stumps: Any) -> None:
    """`alpha = log((1 - e) / e) / 2`, so that the stump's error under the next weights is 1/2.

    >>> reweighting_balances_each_stump([[0], [0], [0]], [1, 1, -1], 1, [(0, -1, 1, np.log(2) / 2)])
    """
    for _, e, alpha, _ in _rounds(X, y, stumps):
        right = alpha > 0 if e == 0 else e < 1 and abs(alpha - np.log((1 - e) / e) / 2) <= 10 * _TOLERANCE
        require(right, "alpha = log((1 - e) / e) / 2, so that each stump has error 1/2 under the next weights")


def training_error_within_bound(X: Any, y: Any, rounds: int, stumps: Any) -> None:
    """The training error is at most the product of `2 sqrt(e (1 - e))` over the rounds.

    >>> training_error_within_bound([[0], [1]], [-1, 1], 1, [(0, 0, 1, 1.0)])
    """
    bound = 1.0
    for _, e, _, margins in _rounds(X, y, stumps):
        bound *= 2 * np.sqrt(max(0.0, e * (1 - e)))
        require((margins <= 0).mean() <= bound + _TOLERANCE, "the training error is at most prod 2 sqrt(e (1 - e))")
