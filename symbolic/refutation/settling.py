"""From a point that floats take to meet a system to a plain one that meets it exactly."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from symbolic.refutation.solving import Space
from symbolic.refutation.system import Atom, Values
from symbolic.values.arithmetic import Array
from symbolic.values.exact import EXACT, is_missing, sign

_REACH = Fraction(1, 10**10)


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


def _across_root(space: Space, row: Array, loose: list[int]) -> Values | None:
    """The same where one equation has an irrational root: it changes sign across an interval, with no jump or pole."""
    from symbolic.values.intervals import Interval

    exact = _rational(row)
    values = _values(space, exact)
    unmet = space.system.unmet(values) if values else []
    equations = [atom for atom in unmet if isinstance(atom, Atom) and atom.sign == "="]
    for place in loose if equations else ():
        if space.symbols[space.owner[place]].has("orthogonal"):  # its value jumps with the signs of its numbers
            continue
        reach = _REACH * (abs(exact[place]) + _REACH)
        ends = exact[place] - reach, exact[place] + reach
        found = []
        for number in (*ends, Interval.between(*ends, EXACT.bits)):
            moved = exact.copy()
            moved[place] = number
            found.append(_values(space, moved))
        below, above, across = found
        if below and above and across and len(left := space.system.unmet(across)) == 1 and left[0] in equations:
            atom = left[0]
            assert isinstance(atom, Atom)
            gaps = [(side[atom.left] - side[atom.right]).ravel() for side in (below, above, across)]
            open_ = [k for k, gap in enumerate(gaps[2]) if is_missing(gap) or sign(gap) != 0]
            ends_of = [gap[open_[0]] for gap in gaps] if len(open_) == 1 else []
            if not any(map(is_missing, ends_of)) and {sign(gap) for gap in ends_of[:2]} == {1, -1}:
                return across
    return None


def _plainer(number: float) -> list[float]:
    """Numbers to try in place of one, from the plainest."""
    side = -1.0 if number < 0 else 1.0
    options = [0.0, 1.0, side, 2 * side, side / 2, float(round(number)), round(2 * number) / 2]
    for digits in (1, 2, 3, 5):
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
        here, loose = row, []
        for turn, place in enumerate(order):
            if here[place] == 0:
                continue
            options = _plainer(float(here[place]))
            trials = np.repeat(here[None], len(options), axis=0)
            trials[:, place] = options
            moving = np.array([*loose, *order[turn + 1 :]], dtype=int)
            trials, met = space.solve(trials, np.full(len(options), margin), moving=moving, steps=10 * patient)
            tame = abs(trials).max(axis=1) <= 3 * abs(here).max() + 3
            if (met & tame).any():
                here = trials[(met & tame).argmax()]
            else:
                loose.append(int(place))
        if values := confirmed(space, here) or _across_root(space, here, loose):
            return values
    return confirmed(space, row)
