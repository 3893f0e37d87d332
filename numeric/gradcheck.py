"""Check a gradient against finite differences, with no step and no tolerance to choose.

Each component is compared with a slope that comes with its own error. A quick reading settles most. The rest get a
survey of every scale, and are called wrong only if the gradient too is smooth on the scale that contradicts it.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from numeric.differences import RATIO, WINDOW, Floats, extrapolate, precision
from numeric.gradcheck_slope import Reading, Slope, Survey
from outcomes.errors import InputError
from outcomes.status import Status, holds

MAX_COMPONENTS = 20_000
MAX_CALLS = 1_000_000

RESOLUTION = 1e-3  # a gradient is `tested` only if a relative error of this size would have shown
_SMALL_RESOLUTION = 0.05  # enough for a component whose error is under RESOLUTION times the largest one
_FORGIVEN = 2e-7  # a relative difference that one float32 constant could cause
_ENOUGH_WRONG = 8

Finding = Literal["agrees", "differs", "kink", "edge", "noise"]

_DOUBTS: dict[Finding, str] = {
    "kink": "x sits on a kink of f along {}, so there is no derivative to compare with. Try a point beside it.",
    "edge": "x is on the edge of f's domain along {}, so there is no derivative to compare with. Try a point inside.",
    "noise": "f is too noisy, or changes too little, to check {} to 0.1%.",
}


@dataclass(frozen=True, eq=False)
class GradientCheck:
    """The verdict on a gradient. `worst` indexes x; `numeric` and `error` are the measured slopes and their errors."""

    status: Status
    message: str
    worst: tuple[int, ...] | None
    claimed: Floats
    numeric: Floats
    error: Floats
    calls: int

    def __bool__(self) -> bool:
        return holds(self.status)


def gradcheck(f: Callable[[Any], Any], grad: Callable[[Any], Any] | ArrayLike, x: ArrayLike) -> GradientCheck:
    """Whether `grad` (a function, or its value at x) is the gradient of the number-valued `f` at the array `x`.

    >>> gradcheck(lambda x: 1e12 + x @ x, lambda x: 2 * x, [1.0, 2.0]).status
    'tested'
    >>> gradcheck(lambda x: x @ x, lambda x: [2 * x[0], 2.002 * x[1]], [1.0, 2.0]).message
    'The gradient gives 4.004 for x[1], but the slope of f is 4: off by 0.1%.'
    """
    # Far from x, overflow and invalid values are expected, and are not the user's concern.
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        return _Check(f, grad, x).run()


def component_name(index: tuple[int, ...]) -> str:
    """How a message refers to one entry of x."""
    return f"x[{', '.join(map(str, index))}]" if index else "x"


def _numbers(value: Any, what: str) -> NDArray[Any]:
    try:
        array = np.array(value)
        if value is None or array.dtype.kind in "cSU":
            raise TypeError
        return array if array.dtype.kind == "f" else array.astype(float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{what} must be real numbers, not {value!r:.60}") from None


class _Check:
    def __init__(self, f: Callable[[Any], Any], grad: Callable[[Any], Any] | ArrayLike, x: ArrayLike) -> None:
        if not callable(f):
            raise InputError(f"f must be a function, not {f!r:.60}", hint="The order is gradcheck(f, grad, x).")
        self.f, self.grad, self.calls = f, grad, 1
        self.x = _numbers(x, "x").astype(float)
        if not self.x.size or not np.isfinite(self.x).all():
            raise InputError("x must have at least one entry, and only finite ones")
        centre = _numbers(f(self.x.copy()[()]), "the value of f")
        if centre.size != 1:
            raise InputError(f"f must return one number, not shape {centre.shape}", hint="Check the gradient of a sum.")
        claimed = _numbers(grad(self.x.copy()[()]) if callable(grad) else grad, "the gradient")
        self.centre, self.epsilon = float(centre.item()), precision(centre)
        self.claimed, self.forgiven = claimed.astype(float), max(_FORGIVEN, 4 * precision(claimed))
        self.numeric, self.error = np.full(self.x.size, np.nan), np.full(self.x.size, np.inf)

    def run(self) -> GradientCheck:
        x, shape = self.x, self.claimed.shape
        if self.claimed.squeeze().shape not in (x.squeeze().shape, (x.size,)):
            return self._verdict("wrong", f"The gradient has shape {shape}, but x has shape {x.shape}.")
        self.claimed = self.claimed.reshape(x.shape)
        if not np.isfinite(self.centre):
            return self._verdict("undecided", f"f is {self.centre} at x, so it has no gradient there.")
        if x.size > MAX_COMPONENTS:
            return self._verdict("undecided", f"x has {x.size:,} entries, and the limit is {MAX_COMPONENTS:,}.")

        suspects = [i for i in range(x.size) if not self._glance(i)]
        findings: dict[Finding, list[int]] = {"agrees": [], "differs": [], "kink": [], "edge": [], "noise": []}
        for i in sorted(suspects, key=self._badness, reverse=True):
            if len(findings["differs"]) == _ENOUGH_WRONG or (findings["differs"] and self.calls > MAX_CALLS):
                break
            if self.calls > MAX_CALLS:
                return self._verdict("undecided", f"The limit of {MAX_CALLS:,} calls of f was reached.", i)
            findings[self._examine(i)].append(i)

        if wrong := findings["differs"]:
            worst = max(wrong, key=self._badness)
            others = " Other components are wrong too." * (len(wrong) > 1)
            return self._verdict("wrong", self._difference(worst) + others, worst)
        for finding, sentence in _DOUBTS.items():
            for i in findings[finding]:
                return self._verdict("undecided", sentence.format(component_name(self._index(i))), i)
        return self._agreement()

    def _glance(self, i: int) -> bool:
        """Whether one quick reading confirms component i, far more closely than it needs to."""
        reading, claim = self._slope(i).glance(), self.claimed.flat[i]
        self.numeric[i], self.error[i] = reading.value, reading.error
        return bool(abs(claim - reading.value) + reading.error < self.forgiven * abs(reading.value))

    def _examine(self, i: int) -> Finding:
        survey, claim = self._slope(i).survey(), float(self.claimed.flat[i])
        if survey.kinked or not survey.readings:
            self.error[i] = np.inf
            return "kink" if survey.kinked else "edge"
        best = survey.readings[0]
        self.numeric[i], self.error[i] = best.value, best.error
        gap = abs(claim - best.value)
        if gap <= best.error + self.forgiven * abs(claim) < np.inf:
            return "agrees" if self._resolved(claim, gap + best.error, survey) else "noise"

        claim_at = cache(lambda t: self._claim(i, t))
        for reading in survey.readings:
            if self._refutes(reading, i, claim_at):
                self.numeric[i], self.error[i] = reading.value, reading.error
                return "differs"
        # The gradient's own rounding may account for the gap.
        tiny = Reading(0.0, 0.0, 1e-4 * (abs(self.x.flat[i]) or 1.0) / RATIO ** np.arange(WINDOW))
        jitter = min(self._unsteadiness(reading, i, claim_at) for reading in (best, tiny))
        close = gap <= 2 * best.error + 4 * jitter
        return "agrees" if close and self._resolved(claim, gap + best.error, survey) else "noise"

    def _resolved(self, claim: float, bound: float, survey: Survey) -> bool:
        """Whether knowing the slope to within `bound` of the claim is knowing it well enough."""
        largest = np.abs(self.numeric[self.error < RESOLUTION * np.abs(self.numeric)]).max(initial=abs(claim))
        if bound < min(RESOLUTION * largest, _SMALL_RESOLUTION * abs(claim)):
            return True
        # A zero has no relative error. It must be tiny beside what f does nearby, or else f must ignore the component.
        zero = abs(claim) <= bound
        return zero and bool(bound <= max(0.1 * RESOLUTION * survey.swing, 1e-9 * largest) or survey.constant)

    def _refutes(self, reading: Reading, i: int, claim_at: Callable[[float], float]) -> bool:
        claim = float(self.claimed.flat[i])
        if not np.isfinite(claim):
            return True
        excess = abs(claim - reading.value) - 3 * reading.error - self.forgiven * abs(claim)
        if not callable(self.grad):
            near = reading.steps[0] <= RATIO * max(abs(self.x.flat[i]), 1.0)
            return excess > 0 and bool(near or abs(reading.value) > 3 * reading.error)
        # A wave can look smooth on one set of steps by chance, but hardly on three.
        shifted = (replace(reading, steps=share * reading.steps) for share in (1.0, 0.79, 0.61))
        return excess > 0 and all(excess > 8 * self._unsteadiness(each, i, claim_at) for each in shifted)

    def _unsteadiness(self, reading: Reading, i: int, claim_at: Callable[[float], float]) -> float:
        """How badly a reading's steps predict the gradient itself at x: its noise, or detail too fine for them."""
        x = float(self.x.flat[i])
        sides = [reading.side] if reading.side else [1, -1]
        # Just beside x and not at it, so that a gradient that is wrong at x alone has no excuse.
        steps = np.append(reading.steps, max(2 * float(np.spacing(abs(x))), 1e-300))
        values = np.array([[claim_at(x + side * step) for step in steps] for side in sides])
        means = values.mean(axis=0)
        limit, change = extrapolate(reading.steps, means[None, :-1], power=len(sides))
        total = abs(limit.item() - means[-1]) + change.item()
        return float(total) if np.isfinite(total) else np.inf

    def _slope(self, i: int) -> Slope:
        def along(t: float) -> float:
            self.calls += 1
            return self._near(self.f, i, t, 0)

        return Slope(along, float(self.x.flat[i]), self.centre, self.epsilon)

    def _claim(self, i: int, t: float) -> float:
        return self._near(self.grad, i, t, i) if callable(self.grad) else float(self.claimed.flat[i])

    def _near(self, function: Callable[[Any], Any], i: int, t: float, entry: int) -> float:
        """One entry of the function's value where component i of x is t, or nan if it has none."""
        point = self.x.copy()
        point.flat[i] = t
        try:
            value = np.asarray(function(point[()])).flat[entry]
            return np.nan if isinstance(value, complex) else float(value)
        except Exception:  # any refusal, such as math.log's, marks the end of the domain
            return np.nan

    def _badness(self, i: int) -> tuple[float, float]:
        """Orders components by the relative difference that is certain, and then by the absolute one."""
        claim, slope = self.claimed.flat[i], self.numeric[i]
        if not np.isfinite(claim):
            return np.inf, np.inf
        gap = abs(claim - slope) - self.error[i]
        return (float(f"{gap / max(abs(claim), abs(slope)):.2g}"), gap) if gap > 0 else (0.0, 0.0)

    def _difference(self, i: int) -> str:
        claim, slope, error = self.claimed.flat[i], self.numeric[i], self.error[i]
        slope = slope if abs(slope) > error else 0.0
        share = abs(claim / slope - 1)
        digits = 8 if share < 1e-4 else 6
        name = component_name(self._index(i))
        sentence = f"The gradient gives {claim:.{digits}g} for {name}, but the slope of f is {slope:.{digits}g}"
        if abs(claim + slope) < 1e-3 * abs(slope):
            return f"{sentence}: the sign is wrong."
        if share < 0.1:
            return f"{sentence}: off by {100 * share:.2g}%."
        return f"{sentence}: the ratio is {claim / slope:.4g}." if claim and share < np.inf else f"{sentence}."

    def _agreement(self) -> GradientCheck:
        claimed = self.claimed.ravel()
        bounds = np.abs(claimed - self.numeric) + self.error
        shares = np.where(bounds < _SMALL_RESOLUTION * np.abs(claimed), bounds / np.abs(claimed), 0.0)
        worst = int(shares.argmax())
        message = "The gradient agrees with finite differences in every component"
        if shares[worst]:
            message += f"; {component_name(self._index(worst))} least closely, to a relative {shares[worst]:.0e}"
        if zeros := int((shares == 0).sum()):
            message += f"; {zeros} of {shares.size} are zero as far as f can show"
        return self._verdict("tested", f"{message}.", worst)

    def _index(self, i: int) -> tuple[int, ...]:
        return tuple(int(k) for k in np.unravel_index(i, self.x.shape))

    def _verdict(self, status: Status, message: str, worst: int | None = None) -> GradientCheck:
        index = None if worst is None else self._index(worst)
        numeric, error = self.numeric.reshape(self.x.shape), self.error.reshape(self.x.shape)
        return GradientCheck(status, message, index, self.claimed, numeric, error, self.calls)
