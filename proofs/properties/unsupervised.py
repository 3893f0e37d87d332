"""The laws of k-means, PCA and the EM step. Each takes the algorithm's inputs and then its results."""

from __future__ import annotations

from typing import Any

import numpy as np

from proofs.properties.instances import Floats
from proofs.properties.requiring import allowed, require

_TOLERANCE = 1e-5  # leaves room for float32, and for the 1e-6 that is often added to a covariance


def _close(got: Any, wanted: Any, scale: Any = 0.0) -> bool:
    return bool(np.all(np.abs(got - wanted) <= allowed(_TOLERANCE) * (1 + max(np.max(np.abs(wanted)), scale))))


def squared_distances(X: Any, centres: Any) -> Floats:
    return np.asarray(((np.asarray(X)[:, None] - np.asarray(centres)[None]) ** 2).sum(axis=2), dtype=float)


def points_have_nearest_centres(X: Any, start: Any, centres: Any, labels: Any) -> None:
    """k-means ends with finite centres, and with each point at a nearest one.

    >>> points_have_nearest_centres([[0], [4]], [[0], [1]], [[0], [4]], [0, 1])
    """
    require(np.isfinite(centres).all(), "every centre is finite, even that of an empty cluster")
    require(np.isin(labels, range(len(centres))).all(), "each label is the number of a centre")
    squares = squared_distances(X, centres)
    own = squares[range(len(X)), np.asarray(labels, dtype=int)]
    require(_close(own, squares.min(axis=1)), "each point has a nearest centre")


def centres_are_means(X: Any, start: Any, centres: Any, labels: Any) -> None:
    """k-means ends with each centre that has points at their mean.

    >>> centres_are_means([[0], [4]], [[0]], [[2]], [0, 0])
    """
    for j in np.unique(labels):
        mean = np.asarray(X)[np.asarray(labels) == j].mean(axis=0)
        require(_close(np.asarray(centres)[int(j)], mean), "each centre with points is their mean")


def cost_does_not_rise(X: Any, start: Any, centres: Any, labels: Any) -> None:
    """The cost of k-means is at most that of its start.

    >>> cost_does_not_rise([[0], [4]], [[0]], [[2]], [0, 0])
    """
    before, after = (squared_distances(X, each).min(axis=1).sum() for each in (start, centres))
    require(after <= before + allowed(_TOLERANCE) * (1 + before), "the cost is at most that of the start")


def covariance(X: Any) -> Floats:
    """With the divisor n - 1."""
    return np.atleast_2d(np.cov(np.asarray(X, dtype=float), rowvar=False))


def components_are_orthonormal(X: Any, k: int, components: Any, variances: Any) -> None:
    """`V V^T = I` for the k principal components, as rows.

    >>> components_are_orthonormal([[0, 0], [2, 0]], 1, [[1, 0]], [2])
    """
    V = np.asarray(components)
    require(len(V) == k and _close(V @ V.T, np.eye(k)), "the k components are orthonormal")


def components_are_eigenvectors(X: Any, k: int, components: Any, variances: Any) -> None:
    """`V S = diag(variances) V` for the covariance S, whose divisor is n - 1.

    >>> components_are_eigenvectors([[0, 0], [2, 0]], 1, [[1, 0]], [2])
    """
    V, S = np.asarray(components), covariance(X)
    held = np.diag(V @ S @ V.T)
    require(_close(held[:, None] * V, V @ S, S.max()), "each component is an eigenvector of the covariance")
    require(_close(np.asarray(variances), held, S.max()), "each variance is the eigenvalue of its component")


def components_hold_most_variance(X: Any, k: int, components: Any, variances: Any) -> None:
    """Ky Fan: for each j up to k, no j directions hold more variance than the first j components.

    >>> components_hold_most_variance([[0, 0], [2, 0]], 1, [[1, 0]], [2])
    """
    V, S = np.asarray(components), covariance(X)
    most = np.linalg.eigvalsh(S)[::-1][:k]
    require(_close(np.diag(V @ S @ V.T), most), "the components hold the most variance, the largest first")


def _log_joint(X: Any, weights: Any, means: Any, covs: Any) -> Floats:
    """`log(weight_j N(x_i | mean_j, cov_j))`, up to a constant."""
    gaps = np.asarray(X, dtype=float)[:, None] - np.asarray(means)[None]
    squares = np.einsum("nkd,kde,nke->nk", gaps, np.linalg.inv(covs), gaps)
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(weights) - (squares + np.linalg.slogdet(covs)[1]) / 2)


def least_density(X: Any, weights: Any, means: Any, covs: Any) -> float:
    """The mixture's density at its least likely point, which is the smallest divisor in an E step."""
    logs = np.logaddexp.reduce(_log_joint(X, weights, means, covs), axis=1)
    return float(np.exp(logs.min()) / (2 * np.pi) ** (np.shape(X)[1] / 2))


def mixture_keeps_moments(X: Any, weights: Any, means: Any, covs: Any, *new: Any) -> None:
    """After an EM step, whose `new` weights, means and covariances follow its inputs, the moments are the data's.

    >>> mixture_keeps_moments([[0], [2]], [1], [[0]], [[[1]]], [1], [[1]], [[[1]]])
    """
    X, (shares, centres, spreads) = np.asarray(X), map(np.asarray, new)
    require(all(np.isfinite(each).all() for each in new), "the result is finite, even for an empty component")
    require(_close(shares.sum(), 1), "the weights sum to 1")
    require(_close(shares @ centres, X.mean(axis=0)), "the new mixture has the mean of the data")
    second = np.tensordot(shares, spreads + centres[:, :, None] * centres[:, None], 1)
    require(_close(second, X.T @ X / len(X)), "the new mixture has the second moment of the data")


def step_maximises_q(X: Any, weights: Any, means: Any, covs: Any, *new: Any) -> None:
    """An EM step maximises Q for the posteriors of its input, and so does not lower the likelihood.

    >>> step_maximises_q([[0], [2]], [1], [[0]], [[[1]]], [1], [[1]], [[[1]]])
    """
    X, logs = np.asarray(X), _log_joint(X, weights, means, covs)
    posteriors = np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True))
    for r, share, mean, cov in zip(posteriors.T, *map(np.asarray, new), strict=True):
        require(_close(share, r.mean()), "each weight is the mean of its component's posteriors")
        if r.sum() > 1e-3:  # below this, a guard against 0 / 0 would show
            centre = r @ X / r.sum()
            require(_close(mean, centre), "each mean is that of the points, weighted by their posteriors")
            spread = ((X - centre).T * r) @ (X - centre) / r.sum()
            require(_close(cov, spread), "each covariance is the weighted one about the new mean")
