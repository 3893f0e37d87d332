"""Novikoff's proof at work: its two inequalities, after each update of a run on real points."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from numeric.arrays import Array, Number, root
from numeric.perceptron import Progress, perceptron
from numeric.separability import Separability


@dataclass(frozen=True)
class Stage:
    """After update k: `along >= least_along` and `length_squared <= most_length_squared`. `holds` is exact."""

    k: int
    point: int | None  # from 0; None for the last update of a run that outlasts its trace
    along: float  # u . theta_k
    least_along: float  # k gamma
    length_squared: Fraction
    most_length_squared: Fraction  # k R^2
    holds: bool


@dataclass(frozen=True, eq=False)
class Squeeze:
    """A run from zero, measured against the widest separator. Points that are not separable have no stages."""

    separable: bool
    offset: bool
    converged: bool
    updates: int
    radius: float
    margin: float | None
    bound: Fraction | None
    direction: tuple[float, ...]  # u, or [u, u_0] with offset
    stages: tuple[Stage, ...]
    _separability: Separability = field(repr=False)

    @property
    def separability(self) -> Separability:
        """The widest separator, or the certificate that there is none."""
        return self._separability


def squeeze(X: Any, y: Any, offset: bool = False, progress: Progress | None = None) -> Squeeze:
    """The stages that the run's trace holds, and its last. The run is exact, as the theorem's hypotheses ask.

    >>> last = squeeze([[1, 2], [-1, -1], [1, -2]], [1, 1, -1]).stages[-1]
    >>> last.k, last.length_squared, last.most_length_squared, last.holds
    (13, Fraction(13, 1), Fraction(65, 1), True)
    """
    run = perceptron(X, y, offset, exact=True, progress=progress)
    found = run.separability
    facts = (found.separable, run.offset, run.converged, run.updates, found.radius, found.margin, found.bound)
    if found.theta is None or found.b is None or found.margin_squared is None:
        return Squeeze(*facts, (), (), found)
    widest, margin_squared = np.array([*found.theta, found.b]), found.margin_squared

    def times_gamma(value: Fraction | int) -> float:
        return root(value * value * margin_squared) * (-1 if value < 0 else 1)

    def stage(k: int, point: int | None, theta: Array, b: Number) -> Stage:
        weights = np.array([*theta, b])
        # The widest separator is u / gamma, so the first inequality needs no root.
        reach, length, most = widest @ weights, weights @ weights, k * found.radius_squared
        return Stage(k, point, times_gamma(reach), times_gamma(k), length, most, reach >= k and length <= most)

    stages = [stage(k, update.point, update.after, update.b_after) for k, update in enumerate(run.trace, 1)]
    if len(stages) < run.updates:
        stages.append(stage(run.updates, None, run.theta, run.b))
    direction = tuple(map(times_gamma, widest if offset else found.theta))
    return Squeeze(*facts, direction, tuple(stages), found)
