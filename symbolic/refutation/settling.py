"""From a point that floats take to meet a system to a plain one that meets it exactly."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from symbolic.refutation.solving import Space
from symbolic.refutation.system import Atom, Values, by_point
from symbolic.values.arithmetic import Array, to_float
from symbolic.values.exact import EXACT, is_missing, sign

_NEWTON_STEPS = 16
_AT_ROOT = 1e-80  # by how little each equation must miss
_FLAT = 1e-7
_REACH = Fraction(1, 10**60)  # round a root, within which all else must hold


def _rational(row: Array) -> Array:
    def simple(number: float) -> int | Fraction:
        if number.is_integer():
            return int(number)
        near = Fraction(number).limit_denominator(10**5)
        return EXACT.number(near if abs(near - number) <= 1e-10 * abs(number) + 1e-14 else Fraction(f"{number:.15g}"))

    return np.array([simple(number) for number in row.tolist()], dtype=object)


def _values(space: Space, exact: Array) -> Values | None:
    return space.system.exact(space.sizes, space.points(exact[None]).values(EXACT))


def exact_values(space: Space, row: Array) -> Values | None:
    return _values(space, _rational(row))


def confirmed(space: Space, row: Array) -> Values | None:
    """The exact values at the simplest rational point by this one, if it meets the system."""
    values = exact_values(space, row)
    return values if values and not space.system.unmet(values) else None


def _at_root(space: Space, row: Array, loose: list[int]) -> Values | None:
    """The same where equations have an irrational root. Newton's method pins it down, and intervals do the rest.

    An equation that is flat there must hold exactly, since `exp(-200 x)` is as small as at a root and has none.
    """
    from symbolic.values.intervals import Interval

    system, exact = space.system, _rational(row)
    conditions = (*system.given, *system.goal)
    equations = [atom for atom in conditions if isinstance(atom, Atom) and atom.sign == "=" and not atom.some]
    if not (equations and loose):
        return None

    def gaps(values: Values, count: int = 1) -> Array:
        return np.hstack([by_point(values[atom.left] - values[atom.right], count) for atom in equations])

    steps = 1e-5 * abs(row[loose])[:, None]
    nudges = steps * np.eye(len(row))[loose]
    ends = gaps(system.floats(space.points(np.vstack([row + nudges, row - nudges]))), 2 * len(loose))
    slopes = ((ends[: len(loose)] - ends[len(loose) :]) / (2 * steps)).T
    if not np.isfinite(slopes).all():
        return None
    inverse, flat = np.linalg.pinv(slopes, _FLAT), abs(slopes).max(axis=1) < _FLAT
    for _ in range(_NEWTON_STEPS):
        if not (values := _values(space, exact)) or any(map(is_missing, left := gaps(values)[0])):
            return None
        misses = np.array([to_float(gap) for gap in left])
        if not abs(misses).max() > _AT_ROOT:
            break
        exact[loose] -= [Fraction(step) for step in inverse @ np.clip(misses, -1, 1)]
    else:
        return None
    exact[loose] = [Interval.between(number - _REACH, number + _REACH, EXACT.bits) for number in exact[loose]]
    across = _values(space, exact)
    met = across and all(atom in equations for atom in system.unmet(across))
    return across if met and all(sign(gap) == 0 for gap in left[flat]) else None


def _plainer(number: float) -> list[float]:
    """Numbers to try in place of one, from the plainest."""
    side = -1.0 if number < 0 else 1.0
    options = [0.0, 1.0, side, 2 * side, side / 2]
    options += [float(round(number)), round(2 * number) / 2] if abs(number) < 20 else []
    for digits in (1, 2, 3, 5, 8):
        near = float(f"{number:.{digits}g}")
        unit = 10.0 ** (np.floor(np.log10(abs(number) or 1)) - digits + 1)
        options += [near, float(f"{near + unit * np.sign(number - near):.{digits}g}")]
    return list(dict.fromkeys(options))


def _orders(space: Space, row: Array) -> Iterator[Array]:
    """Orders in which to fix the numbers. Those that enter linearly come last, as their solutions are rational."""
    size = len(space.moving)
    trials = np.repeat(row[None], 2 * size + 1, axis=0)
    trials[np.arange(2 * size), np.tile(space.moving, 2)] *= np.repeat([1.1, 0.9], size)
    values = space.system.floats(space.points(trials))
    bent = np.zeros(size, dtype=bool)
    for atom in space.system.given:
        if isinstance(atom, Atom) and atom.sign == "=":
            gap = np.moveaxis(values[atom.left] - values[atom.right] + np.zeros((len(trials), 1, 1)), -3, 0)
            bent |= ~(abs(gap[:size] + gap[size:-1] - 2 * gap[-1]).reshape(size, -1).max(axis=1) < 1e-9)
    yield space.moving[np.argsort(~bent, kind="stable")]
    yield space.moving[::-1]


def settled(space: Space, row: Array, margin: float, patient: bool = True) -> Values | None:
    """Fix each number in turn at the plainest value for which the others can still be solved."""
    for order in _orders(space, row) if len(space.moving) else ():
        here, loose = row, list[int]()
        for turn, place in enumerate(order):
            if here[place] == 0:
                continue
            options = _plainer(float(here[place]))
            trials = np.repeat(here[None], len(options), axis=0)
            trials[:, place] = options
            moving: Array = np.array([*loose, *order[turn + 1 :]], dtype=np.int64)
            trials, met = space.solve(trials, np.full(len(options), margin), moving=moving, steps=10 * patient)
            tame = abs(trials).max(axis=1) <= 3 * abs(here).max() + 3
            if (met & tame).any():
                here = trials[(met & tame).argmax()]
            else:
                loose.append(int(place))
        if values := confirmed(space, here) or _at_root(space, here, loose):
            return values
    return confirmed(space, row)
