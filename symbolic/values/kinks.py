"""Kinks, jumps and edges of the domain, and how to reach one by solving for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np

from outcomes.budget import spend
from symbolic.terms import build, tree
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.tree import Node, Symbol
from symbolic.terms.walk import defined, nodes
from symbolic.values.arithmetic import Array, Unsure
from symbolic.values.exact import EXACT, exactly, is_exact
from symbolic.values.points import Points, Random, is_discrete
from symbolic.values.program import Program

_FAR = np.concatenate([[1e-150, 1e-100, 1e-60], np.geomspace(1e-30, 1e30, 61), [1e60, 1e100, 1e150]])
_LINE = np.concatenate([-_FAR[::-1], [0], _FAR])
_ZOOMS, _ZOOM = 10, np.linspace(0, 1, 65)
_SIDES = np.concatenate([[0], np.outer([1e-12, 1e-9, 1e-6, 1e-3, 0.1, 0.5, 2], [1, -1]).ravel()])


def kinks(program: Program) -> list[Node]:
    """The trees at whose zeros the program's value may bend or jump."""
    return [gap for gap in _kinks(program.nodes) if _movers(gap)]


def kinks_in(root: Node) -> list[Node]:
    """The same for a tree that need not have a value."""
    return _kinks(nodes(defined(root)))


def _kinks(parts: Iterable[Node]) -> list[Node]:
    found: list[Node] = []
    for node in parts:
        match node:
            case tree.Indicator(_, left, right) | tree.Extreme(_, left, right):
                found.append(build.sub(left, right))
            case tree.Apply(function, arg) if FUNCTIONS[function].kink:
                found.append(arg)
            case tree.Norm(arg, 1):
                found.append(arg)
    return list(dict.fromkeys(found))


def edges(program: Program) -> list[Node]:
    """The trees at whose zeros the program may cease to exist, or bend as `sqrt(z^2)` does."""
    found: list[Node] = []
    for node in program.nodes:
        match node:
            case tree.Apply(function, arg) if FUNCTIONS[function].domain != "real":
                found.append(arg)
            case tree.Power(base, exponent) if not (isinstance(exponent, tree.Number) and exponent.value % 1 == 0):
                found.append(base)
            case tree.Div():
                found.append(node.denominator)
    return [gap for gap in dict.fromkeys(found) if _movers(gap)]


def _movers(gap: Node) -> list[Symbol]:
    return sorted((s for s in gap.free if isinstance(s, Symbol) and not is_discrete(s)), key=lambda s: s.name)


class Line:
    """The points that differ from one point in a single free number, and one entry of a gap along them."""

    def __init__(self, gap: Program, start: Points, symbol: Symbol, place: int, entry: int) -> None:
        self.gap, self.start, self.symbol, self.place, self.entry = gap, start, symbol, place, entry

    def at(self, numbers: Array) -> Points:
        points = self.start.take([0] * len(numbers))
        free = points.free[self.symbol]
        free = exactly(free) if numbers.dtype == object else free
        free.reshape(len(numbers), -1)[:, self.place] = numbers
        return points.replacing(self.symbol, free)

    def roots(self) -> list[float]:
        """Where the gap changes sign, nearest and farthest, or else where it is nearest 0. None if it stands still."""
        gaps = self._gaps(_LINE)
        if not np.isfinite(gaps).any() or np.nanmin(gaps) == np.nanmax(gaps):
            return []
        crossings = self._crossings(_LINE, gaps)
        found = [self._zoomed(_LINE, gaps)]
        if len(crossings) > 1 and abs(_LINE[k := crossings[-1]]) <= 1e30:
            found.append(self._zoomed(_LINE[k : k + 2], gaps[k : k + 2]))
        return found

    def _gaps(self, numbers: Array) -> Array:
        return self.at(numbers).run(self.gap)[0][:, self.entry]

    def _crossings(self, numbers: Array, gaps: Array) -> Array:
        """The places after which the sign changes, from the nearest to the start."""
        signs = np.sign(gaps)
        places = ((signs[:-1] != signs[1:]) & ~np.isnan(signs[:-1] + signs[1:])).nonzero()[0]
        here = self.start.free[self.symbol].flat[self.place]
        return np.asarray(places[np.argsort(abs(numbers[places] - here), kind="stable")])

    def _zoomed(self, numbers: Array, gaps: Array) -> float:
        for zoom in range(_ZOOMS):
            gaps = self._gaps(numbers) if zoom else gaps
            if len(crossings := self._crossings(numbers, gaps)):
                low, high = numbers[crossings[0]], numbers[crossings[0] + 1]
            else:
                k = int(np.argmin(np.where(np.isfinite(gaps), abs(gaps), np.inf)))
                low, high = numbers[max(k - 1, 0)], numbers[min(k + 1, len(numbers) - 1)]
            far_apart = low * high > 0 and not 0.01 < low / high < 100
            numbers = np.geomspace(low, high, len(_ZOOM)) if far_apart else low + (high - low) * _ZOOM
        return float(low + high) / 2

    def sides(self, root: float) -> Points:
        """The root, and points on both sides of it at many distances."""
        scales = [abs(root)] + [1] * (abs(root) < 1e-29)
        return self.at(root + np.outer(scales, _SIDES).ravel())

    def tie(self, root: float) -> Fraction | None:
        """The root exactly, if it is a simple fraction or the gap is linear along the line."""
        step = Fraction(abs(root) + 1) / 10**9
        guesses = [Fraction(root).limit_denominator(10**4), Fraction(root) - step, Fraction(root) + step]
        with suppress(Unsure):
            simple, before, after = self.at(np.array(guesses, dtype=object)).run(self.gap, EXACT)[0][:, self.entry]
            if is_exact(simple) and simple == 0:
                return guesses[0]
            if is_exact(before) and is_exact(after) and before != after:
                secant: Fraction = guesses[1] + 2 * step * before / (before - after)
                if self.at(np.array([secant], dtype=object)).run(self.gap, EXACT)[0][0, self.entry] == 0:
                    return secant
        return None


def lines(gap: Node, start: Points, random: Random) -> Iterator[Line]:
    """Lines through a point along which an entry of the gap changes: one for each symbol that the gap holds."""
    program = Program(gap)
    movers = [symbol for symbol in _movers(gap) if symbol in program.symbols]  # a definition may ignore an argument
    for symbol in movers if start.free.keys() >= {*program.symbols} else ():  # else a range binds a name
        free = start.free[symbol]
        spend(free.size**2 // 100)
        nudged = start.take([0] * (free.size + 1))
        nudged.free[symbol].reshape(free.size + 1, -1)[1:] += 0.37 * np.eye(free.size)
        (gaps,) = nudged.run(program)
        moving = np.argwhere(gaps[1:] != gaps[0])
        place, entry = moving[random.integers(len(moving))] if len(moving) else (0, 0)
        yield Line(program, start, symbol, int(place), int(entry))
