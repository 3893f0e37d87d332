"""k-means, PCA, and one EM step for a mixture of Gaussians."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from novikoff.testing.arrays import Inputs
from novikoff.testing.calling.conventions import documentation
from novikoff.testing.calling.readings import Place, Reading, Seen, joint, places
from novikoff.testing.task import Caller, Failure, Problem
from novikoff.testing.tasks.drawn import DrawnTask
from novikoff.testing.tasks.flexible import Variant
from proofs.properties import instances
from proofs.properties import unsupervised as laws
from proofs.properties.requiring import require

_CLOUDS = (
    [[0, 1], [9, 8], [-8, 9], [1, -2], [7, 9], [-9, 6], [2, 2]],
    [[1, 5], [2, -7], [8, 1], [3, 6], [9, -1], [0, -9], [7, 3], [4, 9]],
)
_SOLID = (
    [[5, 2, 1], [1, 3, 2], [7, 6, 0], [2, 1, 4], [9, 5, 3]],
    [[1, 8, 2], [2, 1, 5], [0, 5, 9], [3, 3, 3], [1, 9, 7], [2, 0, 1]],
)
_MOST_LUMPS = 8
_SLACK = 2e-3  # a tolerance or an added constant of 1e-3 stays within this
_GUARD = 1e-6  # the most that is usually added to a divisor
_CENTRED = (
    r"(?i)(already|assum|must be|should be|expects|\bx_?).{0,30}(cent(e?red|ered)|norm|standardi[sz]ed|zero.mean)"
)
_DIVISORS: dict[str, Callable[..., Any]] = {
    "": lambda v, n, total: v,
    "the covariance has the divisor n": lambda v, n, total: v * n / (n - 1),
    "the variances are those of the scatter matrix, with no divisor": lambda v, n, total: v / (n - 1),
    "the variances are shares of their total": lambda v, n, total: v * total,
    "the variances are n / (n - 1) times as large": lambda v, n, total: v * (n - 1) / n,
}


def _or_absent(found: list[Place]) -> Sequence[Place | None]:
    return found or [None]


class _UnsupervisedTask(DrawnTask):
    def slack(self, problem: Problem, results: tuple[Any, ...]) -> float:
        return _SLACK


class KMeansTask(_UnsupervisedTask):
    parameters, roles, results = ("X", "start"), ("points", "centres"), ("centres", "labels")
    options = ", 'k-means'"
    expected = "a fixed point of Lloyd's algorithm"
    extras = ("count", "passes", "tolerance")
    stated = r"(?i)\bempty\b"
    has_spread, lumps = False, 0
    build = instances.clustering
    examples = tuple((X, X[:3]) for X in _CLOUDS)

    def needs(self) -> Sequence[Sequence[str]]:
        return [self.roles, ("points", "count")]

    @property
    def _started(self) -> bool:
        return "centres" in self.convention.roles.values()

    def call(self, caller: Caller, problem: Problem, inputs: Inputs) -> Any:
        with np.errstate(invalid="raise" if self.reading and not self.held else "ignore"):
            return super().call(caller, problem, inputs)

    def judge(self, problem: Problem, value: Any) -> Failure | None:
        failure, (centres, labels) = super().judge(problem, value), self.read(problem, value)
        if failure or len(problem.inputs["start"]) == 1:
            return failure
        self.has_spread |= len(np.unique(centres if labels is None else labels, axis=0)) > 1
        return self._lumped()

    def _lumped(self) -> Failure | None:
        """One cluster of all the points is a fixed point too, but a start leads there only by bad luck."""
        self.lumps += not self.has_spread
        if self.has_spread or self.lumps < _MOST_LUMPS:
            return None
        return Failure("result", "an empty cluster, as on every input before", None, "the points are split up.")

    def settle(self, problem: Problem, failure: Failure, again: Callable[[Problem], Failure | None]) -> Failure | None:
        """Many courses leave out the case of an empty cluster, whose mean is 0 / 0."""
        empty = isinstance(failure.value, ZeroDivisionError | FloatingPointError) and "divi" in failure.got
        if empty and not self.held:
            self.excused["It divides by zero when a cluster becomes empty."] += 1
            return self._lumped()
        return super().settle(problem, failure, again)

    def smaller(self, inputs: Inputs) -> Iterator[Inputs]:
        return super().smaller(inputs) if self.has_spread or self.lumps < _MOST_LUMPS else iter(())

    def budget(self, inputs: Inputs) -> dict[str, Any]:
        return {"count": len(inputs["start"]), "passes": 40, "tolerance": 1e-12}

    def fair(self, inputs: Inputs) -> bool:
        """A function that picks its own start is given distinct points, and more of them than centres."""
        X, start = inputs.values()
        return len(start) <= len(X) if self._started else len(start) < len(X) == len(np.unique(X, axis=0))

    def readings(self, seen: Seen) -> Iterable[Reading]:
        centres = places(seen, lambda inputs: inputs["start"].shape, r"(cluster)?(cent\w*|means|mus?)")
        names = r"(cluster)?(labels?|assign\w*|idx|ids|clusters|z)(train)?"
        labels = places(seen, lambda inputs: (len(inputs["X"]),), names, optional=True)
        labels = [each for each in labels if not any((each(parts, inputs) % 1).any() for inputs, parts in seen)]
        return [joint(centres=c, labels=z) for c, z in product(_or_absent(centres), _or_absent(labels)) if c or z]

    def variants(self) -> Sequence[Variant]:
        return [Variant("", 0), Variant("the clusters are numbered from 1", 1)]

    def hold(self, problem: Problem, *results: Any) -> None:
        (X, start), (centres, labels) = problem.inputs.values(), results
        labels = laws.squared_distances(X, centres).argmin(axis=1) if labels is None else labels - self.variant.value
        if centres is None:
            require(np.isin(labels, range(len(start))).all(), "each label is the number of a centre")
            used, labels = np.unique(labels, return_inverse=True)
            centres = np.array([X[labels == j].mean(axis=0) for j in range(len(used))])
        laws.points_have_nearest_centres(X, start, centres, labels)
        laws.centres_are_means(X, start, centres, labels)
        if self._started:
            laws.cost_does_not_rise(X, start, centres, labels)

    def shown(self, inputs: Inputs) -> Inputs:
        return inputs if self._started else {"X": inputs["X"], "k": np.array(len(inputs["start"]))}

    def pose(self, inputs: Inputs, parent: Problem | None = None) -> Problem | None:
        X, start = inputs.values()
        return super().pose({"X": X, "start": start if start.ndim else X[: int(start)]}, parent)


class PcaTask(_UnsupervisedTask):
    parameters, roles, results = ("X", "k"), ("points", "count"), ("components", "variances")
    options = ", 'pca'"
    expected = "the k leading eigenvectors of the covariance, and their eigenvalues"
    assumes = "The covariance is assumed to have the divisor n - 1."
    stated = r"divisor n - 1"
    build = instances.components
    examples = tuple((X, 2) for X in _SOLID)

    def needs(self) -> Sequence[Sequence[str]]:
        return [self.roles, ("points",)]

    def posed(self, values: Iterable[Any]) -> Problem:
        X, *k = values
        return super().posed([X, k[0] if k and "count" in self.convention.roles.values() else np.shape(X)[1]])

    def fair(self, inputs: Inputs) -> bool:
        """At a repeated eigenvalue a general solver need not give orthogonal vectors, so few checks go there."""
        X, k = inputs.values()
        if not 1 <= k <= min(X.shape) or len(X) < 2:
            return False
        if self.held or not np.ptp(X, axis=0).all():
            return self.held
        spectrum = np.append(np.linalg.eigvalsh(laws.covariance(self.variant.value[0](X)))[::-1], 0)
        return bool((-np.diff(spectrum[: k + 1]) > 1e-3).all())

    def variants(self) -> Sequence[Variant]:
        points = {"": np.asarray, "each feature is first scaled to variance 1": _standardised}
        said = " ".join([*documentation(self.caller.function), *self.caller.parameters])
        if "count" not in self.convention.roles.values() or re.search(_CENTRED, said):
            points["the points are taken to be centred already"] = _mirrored
        return [
            Variant(", and ".join(filter(None, [first, second])), (prepare, scale))
            for (first, prepare), (second, scale) in product(points.items(), _DIVISORS.items())
            if prepare is _standardised or "times" not in second
        ]

    def readings(self, seen: Seen) -> Iterable[Reading]:
        names = r"(principal)?(components?|pcs?)|eig(en)?vec\w*|[uvw]"
        components = places(seen, lambda inputs: (int(inputs["k"]), inputs["X"].shape[1]), names)
        names = r"(explained)?variances?|eig(en)?val\w*"
        variances = places(seen, lambda inputs: (int(inputs["k"]),), names, optional=True)
        variances = variances or places(seen, lambda inputs: inputs["X"].shape[1:], names, optional=True)
        means = [each for each in variances if all(_is_mean(each(parts, inputs), inputs) for inputs, parts in seen)]
        variances = [each for each in variances if each not in means]
        scores = places(seen, lambda inputs: (len(inputs["X"]), int(inputs["k"])), "(?!)", optional=True)
        found = [joint(components=V, variances=v) for V, v in product(components, _or_absent(variances))]
        return found or [joint(scores=Z, variances=v) for Z, v in product(scores, _or_absent(variances))]

    def hold(self, problem: Problem, *results: Any) -> None:
        (X, k), (V, variances), (prepare, scale) = problem.inputs.values(), results, self.variant.value
        n, X = len(X), prepare(X)
        if self.reading and self.reading.words.startswith("scores"):
            V = _components(X[:n], V)
        S = laws.covariance(X)
        variances = np.diag(V @ S @ V.T) if variances is None else scale(variances[:k], n, S.trace())
        laws.components_are_orthonormal(X, int(k), V, variances)
        laws.components_are_eigenvectors(X, int(k), V, variances)
        laws.components_hold_most_variance(X, int(k), V, variances)

    def diagnose(self, problem: Problem, failure: Failure, attempt: Callable[[Problem], Failure | None]) -> str:
        def centred(probe: Problem) -> Problem:
            return replace(probe, inputs=probe.inputs | {"X": probe.inputs["X"] - probe.inputs["X"].mean(axis=0)})

        if all(attempt(probe) and not attempt(centred(probe)) for probe in self.probes()):
            return "it does not subtract the mean: on centred data it is right."
        return super().diagnose(problem, failure, attempt)


def _standardised(X: Any) -> Any:
    return X / X.std(axis=0, ddof=1)


def _mirrored(X: Any) -> Any:
    """Points whose covariance is `X^T X / (n - 1)`."""
    return np.vstack([X, -X]) * np.sqrt((len(X) - 0.5) / (len(X) - 1))


def _components(X: Any, scores: Any) -> Any:
    """The directions on which the points have these coordinates, up to a shift, and to a divisor of n or n - 1."""
    X, scores = X - X.mean(axis=0), scores - scores.mean(axis=0)
    require(np.isfinite(scores).all(), "the result is finite")
    V = np.linalg.lstsq(X, scores, rcond=1e-10)[0]
    require(np.allclose(X @ V, scores, atol=1e-4), "the result is a projection of the points")
    return V.T / (np.sqrt(len(X) / (len(X) - 1)) if np.allclose((V * V).sum(axis=0), len(X) / (len(X) - 1)) else 1)


def _is_mean(values: Any, inputs: Inputs) -> bool:
    return values.shape == inputs["X"].shape[1:] and np.allclose(values, inputs["X"].mean(axis=0))


class MixtureTask(_UnsupervisedTask):
    parameters, roles = ("X", "weights", "means", "covs"), ("points", "shares", "means", "covs")
    results = ("weights", "means", "covs")
    options = ", 'gmm'"
    expected = "the mixture that maximises Q"
    stated = r"may hold zeros"
    extras = ("count", "passes")
    build = instances.mixture
    examples = tuple(
        (np.divide(X, 4), [0.5, 0.2, 0.3], [[0, 0], [2, 1], [-1, 2]], [np.eye(2), [[2, 1], [1, 2]], 3 * np.eye(2)])
        for X in _CLOUDS
    )

    def budget(self, inputs: Inputs) -> dict[str, Any]:
        return {"count": len(inputs["weights"]), "passes": 1}

    def fair(self, inputs: Inputs) -> bool:
        """An empty component is tried only where the documentation or a strict check asks for it."""
        return self.held or bool(inputs["weights"].all())

    def slack(self, problem: Problem, results: tuple[Any, ...]) -> float:
        """A guard in the E step's divisor takes from a far point's posteriors, which moves the moments by its size."""
        X = problem.inputs["X"]
        lost = _GUARD / (_GUARD + laws.least_density(*problem.inputs.values()))
        return super().slack(problem, results) + lost * (1 + float(np.ptp(X, axis=0).max())) ** 2

    def readings(self, seen: Seen) -> Iterable[Reading]:
        weights = places(seen, lambda inputs: inputs["weights"].shape, r"weights?|pis?|phis?|priors?")
        means = places(seen, lambda inputs: inputs["means"].shape, r"means?|mus?")
        covs = places(seen, lambda inputs: inputs["covs"].shape, r"cov\w*|sigmas?")
        return [joint(weights=w, means=m, covs=c) for w, m, c in product(weights, means, covs)]

    def hold(self, problem: Problem, *results: Any) -> None:
        X, weights, means, covs = problem.inputs.values()
        laws.mixture_keeps_moments(X, weights, means, covs, *results)
        laws.step_maximises_q(X, weights, means, covs, *results)
