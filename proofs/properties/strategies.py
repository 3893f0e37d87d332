"""Hypothesis strategies for the inputs of each algorithm. They construct, and never filter."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, get_args

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from outcomes.errors import InputError
from proofs.properties import instances, planted
from proofs.properties.planted import Choose, InseparableData, SeparableData, Values


@st.composite
def separable_data(
    draw: st.DrawFn,
    *,
    offset: bool | None = False,
    values: Values | None = None,
    min_points: int = 1,
    max_points: int = 12,
    min_features: int = 1,
    max_features: int = 4,
    max_bound: float = 100_000,
) -> SeparableData:
    """Separable data with a planted separator, so that `data.bound` is known without solving anything.

    `values` is "integer", "dyadic" or "float". None, for it or for `offset`, draws every kind. `max_bound` caps the
    planted bound, and with it the length of a perceptron's run.

    >>> from hypothesis import find
    >>> data = find(separable_data(values="integer"), lambda data: len(set(data.y)) == 2)
    >>> bool((data.y * (data.X @ data.separator) > 0).all())
    True
    """
    if not max_bound >= 1:
        raise InputError(f"max_bound={max_bound!r} cannot be met, since (R/gamma)^2 is at least 1")
    offset, values = _kinds(draw, offset, values)
    d, n = _size(draw, "features", min_features, max_features), _size(draw, "points", min_points, max_points)
    data = planted.separable(_chooser(draw), n, d, offset, values, max_bound if math.isfinite(max_bound) else 1e300)
    return _thinned(draw, data, min_points, min_features)


def _thinned(draw: st.DrawFn, data: SeparableData, min_points: int, min_features: int) -> SeparableData:
    """The data, perhaps less some points and some columns of zeros, which cannot raise the bound.

    Lowering a size changes the meaning of every later choice, so a failure shrinks far better through these.
    """
    gone = [i for i in range(len(data.X)) if draw(st.integers(0, 15)) == 0][: len(data.X) - min_points]
    X, y = np.delete(data.X, gone, axis=0), np.delete(data.y, gone)
    zeros = np.flatnonzero(~X.any(axis=0))[: (X.shape[1] - min_features) * (draw(st.integers(0, 3)) == 0)]
    separator = tuple(entry for j, entry in enumerate(data.separator) if j not in zeros)
    return SeparableData(np.delete(X, zeros, axis=1), y, data.offset, separator)


@st.composite
def inseparable_data(
    draw: st.DrawFn,
    *,
    offset: bool | None = False,
    values: Values | None = None,
    min_points: int = 1,
    max_points: int = 12,
    min_features: int = 1,
    max_features: int = 4,
) -> InseparableData:
    """Data that nothing separates, with the planted `data.weights` that prove it. An offset takes two points or more.

    >>> from hypothesis import find
    >>> data = find(inseparable_data(offset=True), lambda data: True)
    >>> data.X.tolist(), data.y.tolist()
    ([[0.0], [0.0]], [1, -1])
    """
    offset, values = _kinds(draw, offset, values)
    d = _size(draw, "features", min_features, max_features)
    n = _size(draw, "points", max(min_points, 1 + offset), max_points)
    return planted.inseparable(_chooser(draw), n, d, offset, values)


@st.composite
def linear_systems(
    draw: st.DrawFn, *, max_rows: int = 6, max_columns: int = 4
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Pairs `(Y, b)` of small whole numbers, where Y is tall, square or wide, and often short of full rank.

    >>> from hypothesis import find
    >>> find(linear_systems(), lambda system: True)
    (array([[0.]]), array([0.]))
    """
    d, n = _size(draw, "columns", 1, max_columns), _size(draw, "rows", 1, max_rows)
    return planted.linear_system(_chooser(draw), n, d)


def kernel_problems(size: int = 8) -> st.SearchStrategy[tuple[Any, ...]]:
    """`(K, y, passes)` for the kernel perceptron.

    >>> from hypothesis import find
    >>> len(find(kernel_problems(), lambda problem: True))
    3
    """
    return _built(instances.kernel, size)


def averaging_problems(size: int = 8) -> st.SearchStrategy[tuple[Any, ...]]:
    """`(X, y, passes)` for the averaged perceptron.

    >>> from hypothesis import find
    >>> len(find(averaging_problems(), lambda problem: True))
    3
    """
    return _built(instances.passes, size)


def regression_problems(size: int = 8) -> st.SearchStrategy[tuple[Any, ...]]:
    """`(X, y, lam)` for ridge regression.

    >>> from hypothesis import find
    >>> len(find(regression_problems(), lambda problem: True))
    3
    """
    return _built(instances.regression, size)


def classification_problems(size: int = 8) -> st.SearchStrategy[tuple[Any, ...]]:
    """`(X, y, lam)` for logistic regression, or `(X, y, C)` for the SVM. Both classes occur.

    >>> from hypothesis import find
    >>> len(find(classification_problems(), lambda problem: True))
    3
    """
    return _built(instances.classification, size)


def clustering_problems(size: int = 8) -> st.SearchStrategy[tuple[Any, ...]]:
    """`(X, start)` for k-means.

    >>> from hypothesis import find
    >>> len(find(clustering_problems(), lambda problem: True))
    2
    """
    return _built(instances.clustering, size)


def pca_problems(size: int = 8) -> st.SearchStrategy[tuple[Any, ...]]:
    """`(X, k)` for PCA.

    >>> from hypothesis import find
    >>> len(find(pca_problems(), lambda problem: True))
    2
    """
    return _built(instances.components, size)


def mixture_problems(size: int = 8) -> st.SearchStrategy[tuple[Any, ...]]:
    """`(X, weights, means, covs)` for an EM step.

    >>> from hypothesis import find
    >>> len(find(mixture_problems(), lambda problem: True))
    4
    """
    return _built(instances.mixture, size)


def boosting_problems(size: int = 8) -> st.SearchStrategy[tuple[Any, ...]]:
    """`(X, y, rounds)` for AdaBoost.

    >>> from hypothesis import find
    >>> len(find(boosting_problems(), lambda problem: True))
    3
    """
    return _built(instances.boosting, size)


@st.composite
def _built(draw: st.DrawFn, build: Callable[[Choose, int], tuple[Any, ...]], size: int) -> tuple[Any, ...]:
    if size < 0:
        raise InputError(f"size={size} must be at least 0")
    return build(_chooser(draw), size)


def _chooser(draw: st.DrawFn) -> Choose:
    return lambda low, high: draw(st.integers(low, high))


def _kinds(draw: st.DrawFn, offset: bool | None, values: Values | None) -> tuple[bool, Values]:
    if values not in (None, *get_args(Values)):
        raise InputError(f"values={values!r} is not one of {', '.join(map(repr, get_args(Values)))}")
    return draw(st.booleans()) if offset is None else bool(offset), values or draw(st.sampled_from(get_args(Values)))


def _size(draw: st.DrawFn, what: str, least: int, most: int) -> int:
    if not 1 <= least <= most:
        raise InputError(f"cannot make data with at least {least} and at most {most} {what}")
    return draw(st.integers(least, most))
