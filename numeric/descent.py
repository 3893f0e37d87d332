"""Gradient descent: `c_{k+1} = c_k - eta(k) grad J(c_k)`, with k counted from 1."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from numeric.arrays import MAX_DIGITS, Array, as_array, count, frozen, positive, scaled, to_float
from outcomes.errors import InputError

Outcome = Literal["converged", "diverged", "exhausted"]

_HISTORY = 10**6  # numbers that a history holds; past that, every other entry is dropped
_FAR = 1e20  # a point this many times as far out as the first two has run away
_GROWING = 10  # steps in a row that overshoot and grow, which at the end of a run mean divergence
_NO_VALUE = re.compile(r"math domain error|expected a .*(input|number)")  # as `math` words its ValueError


def descend(gradient: Callable[[Array], Array], c: Array, eta: Callable[[int], Any]) -> Iterator[tuple[Array, Array]]:
    """Each step and the point that it leads to, without end."""
    for k in itertools.count(1):
        step = -eta(k) * gradient(c)
        c = c + step
        yield step, c


@dataclass(frozen=True, eq=False)
class Iterate:
    """Where a descent stood after some steps, the loss there if it is known, and the length of the last step."""

    steps: int
    point: Any
    loss: float | None
    step_norm: float | None


@dataclass(frozen=True, eq=False)
class Descent:
    """A finished descent. `history` runs to `solution`, the last finite point that has not left the loss's domain."""

    solution: Any
    steps: int
    outcome: Outcome
    threshold: float
    history: tuple[Iterate, ...]

    @property
    def converged(self) -> bool:
        """Whether a step was shorter than the threshold."""
        return self.outcome == "converged"

    @property
    def diverged(self) -> bool:
        """Whether the points ran away or left the loss's domain, or the gradient ceased to be finite."""
        return self.outcome == "diverged"

    @property
    def loss(self) -> float | None:
        """The loss at the solution, if a loss was given."""
        return self.history[-1].loss


def gradient_descent(
    gradient: Callable[[Any], Any],
    start: Any,
    step: Any = 0.1,
    *,
    threshold: float = 1e-8,
    max_steps: int = 10_000,
    loss: Callable[[Any], Any] | None = None,
    exact: bool | None = None,
    outside: Callable[[Any], bool] | None = None,
) -> Descent:
    """Descend until a step is shorter than the threshold. `step` is a number, or a function of k = 1, 2, ...

    A gradient may call any function, so the arithmetic is in floats unless `exact` is true. Where the loss is not
    finite, `outside` says whether the point has left its domain; by default NumPy's floating-point flags do.

    >>> descent = gradient_descent(lambda c: 2 * (c - 3), [0], step=0.25)
    >>> descent.outcome, descent.solution.round(6).tolist(), descent.history[1].point.tolist()
    ('converged', [3.0], [1.5])
    """
    if not callable(gradient) or not (loss is None or callable(loss)):
        raise InputError("the gradient and the loss must be functions of the point")
    exactly, max_steps = bool(exact), count(max_steps, "max_steps")
    threshold = 0.0 if threshold == 0 else to_float(positive(threshold, "threshold"))
    point = np.array(scaled(as_array(start, "start"), "start", exactly).numbers())
    if not point.size:
        raise InputError("start is empty")

    def eta(k: int) -> Any:
        rate = positive(step(k), f"step({k})") if callable(step) else constant
        return rate if exactly else to_float(rate)

    def visit(steps: int, point: Array, norm: float | None) -> tuple[Iterate, bool]:
        value, has_left = (None, False) if loss is None else _loss_at(loss, point, outside)
        return Iterate(steps, frozen(np.array(point))[()], value, norm), has_left

    constant = positive(1 if callable(step) else step, "step")
    outcome: Outcome = "exhausted"
    with np.errstate(all="ignore"):
        last, has_left = visit(0, point, None)
        if has_left:
            return Descent(last.point, 0, "diverged", threshold, (last,))
        history, stride, growing, steps = [last], 1, 0, 0
        previous, norm, reach = np.zeros_like(point), None, 1 + _norm(point)
        moves = descend(lambda c: _gradient_at(gradient, c, exactly), point, eta)
        for move, moved in itertools.islice(moves, max_steps):
            length, distance = _norm(move), _norm(moved)
            # A gradient such as 1 - 1/x goes on past the edge of its loss's domain, so only the loss can tell.
            reached, has_left = visit(steps + 1, moved, length) if math.isfinite(distance) else (last, True)
            if has_left:
                outcome = "diverged"
                break
            growing = growing + 1 if norm and length > norm and np.sum(move * previous) < 0 else 0
            last, previous, norm, steps = reached, move, length, steps + 1
            reach += length * (steps == 1)
            if length < threshold or not np.any(move):
                outcome = "converged"
                break
            if distance > _FAR * reach or (steps == max_steps and growing >= _GROWING):
                outcome = "diverged"
                break
            if steps % stride == 0:
                history.append(last)
                if len(history) > 100 and len(history) * (np.size(point) + 30) > _HISTORY:
                    history, stride = history[::2], 2 * stride
        if history[-1].steps != steps:
            history.append(last)
    return Descent(history[-1].point, steps, outcome, threshold, tuple(history))


def _gradient_at(gradient: Callable[[Any], Any], point: Array, exact: bool) -> Array:
    if exact and max(v.denominator for v in np.ravel(point)).bit_length() > 4 * MAX_DIGITS:
        raise InputError(f"the exact point has grown past {MAX_DIGITS} digits", hint="Take fewer steps, or use floats.")
    try:
        value = as_array(gradient(np.array(point)[()]), "the gradient")
    except (OverflowError, ValueError) as error:
        if isinstance(error, ValueError) and not _NO_VALUE.match(str(error)):
            raise
        return np.full(np.shape(point), np.inf)
    if value.shape != np.shape(point) and not value.size == np.size(point) == 1:
        raise InputError(
            f"the gradient has shape {value.shape}, but the point has shape {np.shape(point)}",
            hint="Pass the gradient first, and the loss as loss=." * (value.size == 1),
        )
    if exact or not all(isinstance(v, float) for v in value.flat[:1]):
        value = np.asarray(scaled(value, "the gradient", exact).numbers())
    return value.astype(object if exact else float).reshape(np.shape(point))


def _loss_at(loss: Callable[[Any], Any], point: Array, outside: Callable[[Any], bool] | None) -> tuple[float, bool]:
    """The loss, and whether the point is outside its domain."""
    flags: list[str] = []
    try:
        with np.errstate(all="call", under="ignore", call=lambda flag, _: flags.append(flag)):
            value = np.asarray(loss(np.array(point)[()]))
    except OverflowError:
        return math.inf, False
    except ValueError as error:
        if not _NO_VALUE.match(str(error)):
            raise
        return math.nan, True
    if value.size != 1 or value.item() is None:
        raise InputError(f"the loss must be one number, not {value!s:.60}")
    if math.isfinite(number := to_float(value.item())):
        return number, False
    # What begins with an overflow or log(0), as a saturated logistic loss does, is rounding, and the descent may go on.
    return number, outside(point) if outside else flags[:1] in ([], ["invalid value"])


def _norm(array: Array) -> float:
    flat = np.ravel(array)
    return float(np.hypot.reduce([to_float(v) for v in flat] if flat.dtype == object else flat, initial=0.0))
