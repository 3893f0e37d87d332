"""Making a counterexample small enough to redo on paper: the least sizes, and then the plainest numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import count, islice

import numpy as np

from symbolic.values.arithmetic import Array, Unsure, to_float
from symbolic.values.exact import EXACT, Exact, exactly
from symbolic.values.pair import Counterexample, Pair
from symbolic.values.points import Points, least_size, whole
from symbolic.values.program import Program
from symbolic.values.sizes import Sizes

BATCH_WORK = 4_000_000  # operations for one batch of points

_BATCH = 64
_MANY = 200  # numbers, beyond which they are not made plain one by one
_SIZES_TRIED = 40
_EXACT_WORK = 60_000  # exact operations in making one counterexample plainer


def _splits(total: int, parts: int) -> Iterator[tuple[int, ...]]:
    """The ways to write a number as a sum of so many whole numbers from 0."""
    if parts == 1:
        yield (total,)
        return
    for first in range(total + 1):
        yield from ((first, *rest) for rest in _splits(total - first, parts - 1))


def ascending(program: Program, least: int | None = None) -> Iterator[Sizes]:
    """Every choice of sizes, from the least at which each entry that is named exists."""
    if not program.letters:
        yield {}
        return
    least = least or least_size(program)
    for total in count():
        for split in _splits(total, len(program.letters)):
            yield {letter: least + more for letter, more in zip(program.letters, split, strict=True)}


def _confirmed(pair: Pair, point: Points, arithmetic: Exact) -> Counterexample | None:
    with suppress(Unsure):
        return pair.confirm(point, arithmetic)
    return None


def at_whole_numbers(pair: Pair, sizes: Sizes, arithmetic: Exact = EXACT, blind: bool = False) -> Counterexample | None:
    """The plainest counterexample in a batch of small whole numbers. With `blind`, floats need not see the gap."""
    batch = min(_BATCH, BATCH_WORK // pair.program.work(sizes))
    if not batch:
        return None
    points = whole(pair.program.symbols, sizes, batch, pair.random)
    gaps = pair.gaps(points)
    likely = gaps >= 0 if blind else gaps > 0
    if not likely.any():
        return None
    chosen = (likely & pair.steady(points)).nonzero()[0]
    if blind:
        chosen = chosen[:: max(1, len(chosen) // 6)]
    cost = np.zeros(batch)
    for value in points.values().values():
        cost += (abs(value) + 0.3 * (value < 0) + 4 * (abs(2 * value - np.rint(2 * value)) > 1e-9)).sum(axis=(1, 2))
    for k in chosen[np.argsort(cost[chosen], kind="stable")][: 8 if blind else 2]:
        point = points.take([k])
        if found := _confirmed(pair, point, arithmetic):
            return _plainer(pair, point, found, arithmetic) if blind or cost[k] > 7 else found
    return None


def shrink(
    pair: Pair, point: Points, found: Counterexample, arithmetic: Exact, pin: Callable[[Sizes], Sizes]
) -> Counterexample:
    """A counterexample as small as can be found, given the one at `point`."""
    blind = not pair.gaps(point.rounded())[0] > 0
    for sizes in map(pin, islice(ascending(pair.program), 4 if blind else _SIZES_TRIED)):
        if sum(sizes.values()) > sum(point.sizes.values()):
            break
        if small := at_whole_numbers(pair, sizes, arithmetic, blind):
            return small
    for letter in point.sizes:
        now = point.sizes[letter]
        for size in sorted({*range(1, 8), now // 2, now - 2, now - 1} & {*range(1, now)}):
            sizes = pin({**point.sizes, letter: size})
            if any(sizes[name] > point.sizes[name] for name in sizes):
                continue
            cut = point.cut(sizes)
            if (blind or pair.gaps(cut.rounded())[0] > 0) and (small := _confirmed(pair, cut, arithmetic)):
                point, found = cut, small
                break
    plain = pair.program.entries(point.sizes) > _MANY and at_whole_numbers(pair, point.sizes, arithmetic)
    return plain or _plainer(pair, point, found, arithmetic)


def _plainer_numbers(number: Fraction) -> Iterator[Fraction]:
    """Numbers to try in place of one, from the plainest: small whole numbers, and then ever more of its digits."""
    sign = -1 if number < 0 else 1
    yield from map(Fraction, (0, 1, sign, 2 * sign))
    first = len(str(abs(number.numerator))) - len(str(number.denominator))
    if first >= 1:
        yield from (sign * Fraction(10) ** power for power in range(1, min(first, 30) + 1))
    for digits in (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 48):
        unit = Fraction(10) ** (first - digits)
        yield from (unit * (number // unit), unit * (number // unit + 1))


def _plainer(pair: Pair, point: Points, found: Counterexample, arithmetic: Exact) -> Counterexample:
    """Replace each number in turn by the plainest that keeps the counterexample."""
    budget = _EXACT_WORK // pair.program.work(point.sizes)
    blind = not pair.gaps(point.rounded())[0] > 0
    places = [(symbol, place) for symbol, free in point.free.items() for place in range(free.size)]
    for symbol, place in places * 2 if len(places) <= budget else ():
        number = Fraction(point.free[symbol].flat[place])
        options = list(dict.fromkeys([*_plainer_numbers(number), number]))
        options = options[: options.index(number)]
        if not options:
            continue
        trials = point.rounded().take([0] * len(options))
        trials.free[symbol].reshape(len(options), -1)[:, place] = [to_float(option) for option in options]
        gaps = pair.gaps(trials)
        likely: Array = (gaps >= 0 if blind else gaps > 0) & pair.steady(trials)
        for k in likely.nonzero()[0][: None if blind else 2]:
            if (budget := budget - 1) < 0:
                return found
            free = exactly(point.free[symbol]).copy()
            free.flat[place] = EXACT.number(options[k])
            if plainer := _confirmed(pair, point.replacing(symbol, free), arithmetic):
                point, found = point.replacing(symbol, free), plainer
                break
    return found
