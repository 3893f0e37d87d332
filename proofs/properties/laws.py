"""What the course's theorems claim, as assertions on generated data. Each is checked in exact arithmetic."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
from hypothesis import currently_in_test_context, target

from numeric.batch import batch_perceptron
from numeric.least_squares import least_squares
from numeric.perceptron import Run, perceptron
from numeric.separability import separability
from proofs.properties.planted import Exact, InseparableData, LabelledData, SeparableData, fractions
from proofs.properties.requiring import require

Order = Sequence[int] | None


def _steer(share: Fraction, label: str) -> None:
    """Ask Hypothesis for data on which a bound is nearer to tight."""
    if currently_in_test_context():
        target(float(share), label=label)


def exact_run(data: SeparableData, order: Order = None) -> Run:
    """The whole run, with every update in its trace. Each epoch but the last has an update, so this many suffice."""
    most = int(data.bound) + 1
    return perceptron(fractions(data.X), data.y, data.offset, order=order, max_epochs=most, trace=most)


def _joined(theta: Any, b: Any, offset: bool) -> Exact:
    return np.array([*theta, b][: len(theta) + offset], dtype=object)


def updates_within_bound(data: SeparableData, order: Order = None) -> None:
    """Novikoff: in any order there are at most (R/gamma)^2 updates, for the planted margin and for the best.

    >>> updates_within_bound(SeparableData(np.array([[1, 2], [-1, -1]]), np.array([1, 1]), False, (-3, 2)))
    """
    run = exact_run(data, order)
    best = run.separability.bound
    require(run.converged and best, "the perceptron separates separable data")
    assert best is not None
    _steer(run.updates / best, "updates / bound")
    require(run.updates <= best <= data.bound, f"{run.updates} updates <= best bound {best} <= planted {data.bound}")


def proof_inequalities_hold(data: SeparableData, order: Order = None) -> None:
    """After k updates, `u . theta >= k gamma` for the unit separator u, and `||theta||^2 <= k R^2`.

    >>> proof_inequalities_hold(SeparableData(np.array([[1, 2], [-1, -1]]), np.array([1, 1]), False, (-3, 2)))
    """
    u, radius_squared = fractions(data.separator), data.radius_squared
    least = min(data.signed @ u)  # gamma times the length of u
    for k, update in enumerate(exact_run(data, order).trace, 1):
        theta = _joined(update.after, update.b_after, data.offset)
        require(u @ theta >= k * least, f"u . theta >= k gamma after update {k}")
        require(theta @ theta <= k * radius_squared, f"||theta||^2 <= k R^2 after update {k}")


def theta_is_sum_of_mistakes(data: LabelledData, order: Order = None, epochs: int = 50) -> None:
    """theta is the sum over the points of `mistakes_i y_i x_i`, whether or not the run has ended.

    >>> theta_is_sum_of_mistakes(InseparableData(np.array([[1], [1]]), np.array([1, -1]), False, (0.5, 0.5)))
    """
    run = perceptron(fractions(data.X), data.y, data.offset, order=order, max_epochs=epochs)
    total = fractions(run.mistakes) @ data.signed
    require((_joined(run.theta, run.b, data.offset) == total).all(), "theta is the sum of the mistakes times y x")


def offset_equals_augmentation(data: LabelledData, epochs: int = 50) -> None:
    """The perceptron with offset makes the same updates as the one through the origin on the points `[x, 1]`.

    >>> offset_equals_augmentation(SeparableData(np.array([[1, 2], [-1, -1]]), np.array([1, 1]), False, (-3, 2)))
    """
    run = perceptron(fractions(data.X), data.y, offset=True, max_epochs=epochs)
    augmented = perceptron(fractions(np.column_stack([data.X, np.ones(len(data.X))])), data.y, max_epochs=epochs)
    require([*run.theta, run.b] == list(augmented.theta), "[theta, b] is the augmented theta")
    require([u.point for u in run.trace] == [u.point for u in augmented.trace], "both miss the same points in turn")


def batch_steps_within_bound(data: SeparableData, step: Fraction = Fraction(1)) -> None:
    """On n points the batch perceptron stops within n (R/gamma)^2 steps, whatever its constant step.

    >>> batch_steps_within_bound(SeparableData(np.array([[1, 2], [-1, -1]]), np.array([1, 1]), False, (-3, 2)))
    """
    best = separability(data.X, data.y, data.offset).bound
    assert best is not None
    bound = len(data.X) * best
    run = batch_perceptron(fractions(data.X), data.y, data.offset, step=step, max_epochs=int(bound) + 1)
    _steer(run.updates / best, "steps / (R/gamma)^2")
    require(run.converged and run.updates <= bound, f"{run.updates} steps <= {bound}")


def inseparable_never_converges(data: InseparableData, epochs: int = 50) -> None:
    """Where weights cancel the signed points, the exact test finds no separator, and neither does the perceptron.

    >>> inseparable_never_converges(InseparableData(np.array([[1], [1]]), np.array([1, -1]), False, (0.5, 0.5)))
    """
    require(not any(fractions(data.weights) @ data.signed), "the planted weights cancel the points")
    run = perceptron(fractions(data.X), data.y, data.offset, max_epochs=epochs)
    require(not run.converged and not run.separability.separable, "nothing separates the points")


def residual_is_orthogonal(Y: Any, b: Any) -> None:
    """The least-squares residual `Y c - b` is orthogonal to every column of Y.

    >>> residual_is_orthogonal([[1, 1], [2, 2], [0, 0]], [1, 1, 5])
    """
    Y, b = fractions(Y), fractions(b)
    require(not any(Y.T @ (Y @ least_squares(Y, b).solution - b)), "Y^T (Y c - b) = 0")


def ridge_tends_to_pseudoinverse(Y: Any, b: Any) -> None:
    """`(Y^T Y + epsilon I)^-1 Y^T b` nears `pinv(Y) b` as epsilon falls, and is within a constant times epsilon of it.

    The constant is `||w||` for the shortest w with `Y^T Y w = pinv(Y) b`.

    >>> ridge_tends_to_pseudoinverse([[1, 1], [2, 2], [0, 0]], [1, 1, 5])
    """
    Y, b = fractions(Y), fractions(b)
    gram, limit = Y.T @ Y, least_squares(Y, b).solution
    w = least_squares(gram, limit).solution
    gaps = []
    for epsilon in (Fraction(1, 10**k) for k in (0, 3, 9, 30)):
        gap = least_squares(gram + epsilon * np.eye(len(gram), dtype=object), Y.T @ b).solution - limit
        gaps.append(gap @ gap)
        require(gaps[-1] <= epsilon**2 * (w @ w), f"ridge is within epsilon ||w|| of pinv(Y) b at epsilon = {epsilon}")
    require(all(later <= earlier for earlier, later in pairwise(gaps)), "the gap falls with epsilon")
