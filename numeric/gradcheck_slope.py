"""The slope of a function of one number, when neither its scale nor its noise is known."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from numeric.differences import EPSILON, RATIO, WINDOW, Floats, Ladder, Windows

_FIRST_STEP = 0.01  # times |x|
_FINEST_AT_ZERO = 1e-30
_FARTHEST = 1e16  # times the larger of |x| and 1
_SHARP = 1e-9  # a relative error that no larger step need improve on
_CELLS = 12  # of a zoom
_HALVINGS = 52


@dataclass(frozen=True)
class Reading:
    """A slope as seen at one scale. It rests on f at `x + side * steps`, or on both sides if `side` is 0."""

    value: float
    error: float
    steps: Floats
    side: int = 0


@dataclass(frozen=True)
class Survey:
    """What every scale together says of a slope."""

    readings: tuple[Reading, ...]  # the sharpest, and then the finer ones; none if f is not finite on both sides
    kinked: bool
    swing: float  # the slope of the chords over a step of about max(|x|, 1)
    constant: bool  # f never moved


class Slope:
    """Measures the derivative of `f` at `x`. f gives nan outside its domain, and its values round at `epsilon`."""

    def __init__(self, f: Callable[[float], float], x: float, centre: float, epsilon: float) -> None:
        self._f, self._x, self._centre, self._epsilon = cache(f), x, centre, epsilon
        self._reach = max(abs(x), 1.0)
        self._unit = _FIRST_STEP * (abs(x) if abs(x) > 1e-290 else 1.0)

    def glance(self) -> Reading:
        """One reading from twelve values, which is enough where f is smooth on the scale of x."""
        ladder = self._ladder(0, -WINDOW)
        value, error = ladder.windows().best()
        return Reading(float(value[0]), float(error[0]), ladder.steps[:WINDOW])

    def survey(self) -> Survey:
        """Read the slope at every step from the spacing of the floats to where larger steps stop helping."""
        finest = 4 * float(np.spacing(abs(self._x))) if self._x else _FINEST_AT_ZERO
        bottom, top = self._rung(max(finest, 1e-305)), self._rung(self._reach)
        swing = max(abs(self._f(self._x + side * self._step(top)) - self._centre) for side in (1, -1))
        swing /= self._step(top)
        noise, scanned, top = 0.0, 0, top + WINDOW - 2
        while True:
            ladder = self._ladder(top, bottom)
            noise = self._noise(ladder, noise, scanned)
            windows = ladder.windows(noise=noise)
            scanned = len(windows.steps)
            if ladder.steps[0] > min(_FARTHEST * self._reach, 1e300) or not _may_climb(ladder, windows, noise):
                break
            top += 3
        readings = _readings(ladder, windows)
        kinked = bool(windows.kinked()[0])
        if readings and not kinked:
            readings = _from_one_side(ladder, noise, readings[0]) + readings
        return Survey(readings, kinked, swing, bool(ladder.flat().all()))

    def _rung(self, step: float) -> int:
        return int(np.ceil((np.log(step) - np.log(self._unit)) / np.log(RATIO)))

    def _step(self, rung: int) -> float:
        step = float(np.exp(np.log(self._unit) + rung * np.log(RATIO)))
        return (abs(self._x) + step) - abs(self._x)  # so that x + step is a float, and is not rounded

    def _ladder(self, top: int, bottom: int) -> Ladder:
        steps = [self._step(rung) for rung in range(top, bottom - 1, -1)]
        ahead, behind = (np.array([[self._f(self._x + side * step)] for step in steps]) for side in (1, -1))
        return Ladder(np.array(steps), np.array([self._centre]), ahead, behind, self._epsilon)

    def _noise(self, ladder: Ladder, noise: float, scanned: int) -> float:
        """The height of the stairs in which f moves, from all but the `scanned` finest windows.

        Rounding inside f makes it a staircase, and steps that fit on one stair see a smooth function with the wrong
        slope. The coarser misfit that betrays this could also be a kink or a bend, but those shrink under a zoom.
        """
        windows = ladder.windows()
        misfits, rounding = windows.misfits[:, 0], ladder.rounding()[:, 0]
        noise = max(noise, self._first_move(ladder, 1), self._first_move(ladder, -1))
        chords = np.fmax(np.abs(ladder.ahead - self._centre), np.abs(ladder.behind - self._centre))[:, 0] / ladder.steps
        steepest = np.fmax.accumulate(chords[::-1])[::-1][WINDOW - 1 :]
        for k in reversed(range(len(misfits) - scanned)):
            step = float(windows.steps[k, 0])
            # Where f has grown, so has its rounding, and that says nothing about the noise at x.
            grown = rounding[k] > 2 * self._epsilon * abs(self._centre)
            known = noise + (rounding[k] + steepest[k] * EPSILON * step) * (100 if grown else 1)
            if 2 * known < misfits[k] < np.inf:
                # One jump may be f's own, but stairs go on to both sides.
                least = max(misfits[k] / 16, known)
                if (right := self._jump(RATIO * step, least)) and (left := self._jump(-RATIO * step, least)):
                    noise = max(noise, right, left)
        return noise

    def _first_move(self, ladder: Ladder, side: int) -> float:
        """If f stands still on one side of x, the size of its first move, under which it may hide any change."""
        moved = np.flatnonzero((ladder.ahead if side > 0 else ladder.behind) != self._centre)
        if not len(moved) or moved[-1] == len(ladder.steps) - 1:
            return 0.0
        outside, inside = (self._x + side * float(step) for step in ladder.steps[moved[-1] : moved[-1] + 2])
        for _ in range(_HALVINGS):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if self._f(middle) == self._centre else (inside, middle)
        move = abs(self._f(outside) - self._centre)
        return move if move < np.inf else 0.0

    def _jump(self, span: float, least: float) -> float:
        """The height of a jump of at least `least` between x and `x + span`, found by zooming in; else 0."""
        start, end = self._x, self._x + span
        grain = 4 * _CELLS * float(np.spacing(max(abs(start), abs(end))))
        while True:
            points = np.linspace(start, end, _CELLS + 1)
            values = np.array([self._f(float(point)) for point in points])
            widths, rises = np.diff(points), np.diff(values)
            rises -= np.median(rises / widths) * widths
            rises -= np.median(np.diff(rises)) * np.arange(_CELLS)
            oddness = np.abs(rises - np.median(rises))
            cell = int(oddness.argmax())
            height = float(oddness[cell])
            if not least <= height < np.inf:
                return 0.0
            start, end = float(points[cell]), float(points[cell + 1])
            if abs(end - start) < grain:
                return height


def _may_climb(ladder: Ladder, windows: Windows, noise: float) -> bool:
    """Whether noise, and not truncation, still limits the coarsest window."""
    value, error = windows.best()
    noisy = windows.misfits[0, 0] <= 16 * (noise + ladder.rounding()[0, 0])
    gaining = windows.credible()[0, 0] <= 2 * error[0] < np.inf
    return bool(noisy and gaining and not error[0] < _SHARP * abs(value[0]))


def _readings(ladder: Ladder, windows: Windows, side: int = 0) -> tuple[Reading, ...]:
    errors = windows.credible()[:, 0]
    return tuple(
        Reading(float(windows.values[k, 0]), float(errors[k]), ladder.steps[k : k + WINDOW], side)
        for k in range(int(errors.argmin()), len(errors))
        if errors[k] < np.inf
    )


def _from_one_side(ladder: Ladder, noise: float, central: Reading) -> tuple[Reading, ...]:
    """Beside a kink or an edge only tiny steps fit, but they can tell which side to read with larger ones."""
    sides = [reading for side in (1, -1) for reading in _readings(ladder, ladder.one_sided(side, noise), side)[:1]]
    fitting = [reading for reading in sides if abs(reading.value - central.value) <= reading.error + central.error]
    sharper = [reading for reading in fitting if 100 * reading.error < central.error < 0.25 * abs(central.value)]
    return tuple(sharper) if len(sharper) == 1 else ()
