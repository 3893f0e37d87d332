"""The values of series, limits and integrals. The body is computed at many samples, as one larger batch of points.

A finite series is exact. The others are estimates: one that does not converge is nan, and in exact arithmetic each
is an interval well wider than its estimated error.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from outcomes.budget import spend
from symbolic.terms import build, tree
from symbolic.terms.binders import Infinity, Integral, Limit, Series, SeriesProduct
from symbolic.terms.shapes import ShapeError
from symbolic.terms.tree import Node
from symbolic.terms.walk import fresh_like, nodes, substitute
from symbolic.values.arithmetic import FLOATS, Arithmetic, Array, NoValue, Unsure, to_float
from symbolic.values.exact import BITS, is_missing
from symbolic.values.operations import Scope, summed, whole_numbers

Ranged = Series | SeriesProduct | Integral | Limit

_MOST_TERMS = 100_000  # of a finite series, in all points of a batch together
_TERMS = 512  # of an infinite one
_COARSE, _FINE = 2**-4, 2**-12  # steps of the tanh-sinh rule
_SETTLED = 1e-3  # the relative error beyond which there is no value
_TAME_VALUE, _TAME_NUMBER = 16, 100
_ARITHMETIC = tree.Number, tree.Size, tree.Add, tree.Mul, tree.Div, tree.Power, tree.Apply, tree.Derived


def is_estimate(node: Node) -> bool:
    return isinstance(node, Limit | Integral) or (
        isinstance(node, Series | SeriesProduct) and Infinity in map(type, node.children)
    )


def jumps(node: Node) -> bool:
    """Whether it integrates over a jump whose place depends on names. The coarse rule then has a value only by luck."""
    if not isinstance(node, Integral):
        return False
    steps = (part for part in nodes(node.body) if isinstance(part, tree.Indicator))
    return any(node.variable in step.free and step.free & node.free for step in steps)


def samples_in(node: Ranged) -> int:
    """About how often the body is computed."""
    return 3 if isinstance(node, Limit) else 120 if isinstance(node, Integral) else _TERMS if is_estimate(node) else 6


class Sampling(NamedTuple):
    """What is summed, multiplied or approached, as a tree in one new name."""

    term: Node
    name: str
    length: Node  # of a finite series


def sampling(node: Ranged) -> Sampling:
    u = build.symbol(fresh_like(node.variable, node).name)

    def at(place: Node) -> Node:
        try:
            return substitute(node.body, {node.variable: place})
        except ShapeError:
            raise NoValue("a sum over entries must start at a whole number") from None

    if isinstance(node, Limit):
        point = node.point
        place = build.div(build.number(point.sign), u) if isinstance(point, Infinity) else build.add(point, u)
        return Sampling(at(place), u.name, build.ZERO)
    start, stop = node.start, node.stop
    if isinstance(node, Integral):
        # u runs over the whole line, and the place moves double exponentially towards each end.
        s = build.mul(build.number(Fraction(3, 2)), tree.Apply("sinh", u))
        speed = build.mul(build.number(Fraction(3, 2)), tree.Apply("cosh", u))
        if isinstance(start, Infinity) and isinstance(stop, Infinity):
            place = tree.Apply("sinh", s)
            weight = build.mul(build.number((stop.sign - start.sign) // 2), tree.Apply("cosh", s))
        elif isinstance(start, Infinity) or isinstance(stop, Infinity):
            far, near, way = (start, stop, -1) if isinstance(start, Infinity) else (stop, start, 1)
            assert isinstance(far, Infinity)
            place = build.add(near, build.mul(build.number(far.sign), tree.Apply("exp", s)))
            weight = build.mul(build.number(way * far.sign), tree.Apply("exp", s))
        else:
            width, share = build.sub(stop, start), tree.Apply("sigmoid", s)
            place = build.add(start, build.mul(width, share))
            weight = build.mul(width, share, tree.Apply("sigmoid", build.neg(s)))
        return Sampling(build.mul(weight, speed, at(place)), u.name, build.ZERO)
    if isinstance(start, Infinity) or (isinstance(stop, Infinity) and stop.sign < 0):
        raise NoValue("a series from minus infinity has no value here")
    u = build.symbol(u.name, properties=["natural"])
    count = build.ZERO if isinstance(stop, Infinity) else build.add(build.sub(stop, start), build.ONE)
    return Sampling(at(build.add(start, u)), u.name, count)


class Range(NamedTuple):
    """One series, limit or integral in a program. `run` computes its term, which takes the values of `names`."""

    node: Ranged
    name: str
    names: tuple[str, ...]
    run: Callable[[Mapping[str, int], Mapping[str, Array], Arithmetic], list[Array]]
    fixed: Callable[[Mapping[str, int], Mapping[str, Array], Arithmetic], list[Array]]  # computes its `fixed_parts`

    def sampled(self, scope: Scope, samples: Array) -> Array:
        """The term at each sample, along a new first axis."""
        points = max([1, *(len(scope.values[name]) for name in self.names)])
        values = {**scope.values, self.name: np.repeat(samples, points)[:, None, None]}
        values |= {name: np.tile(v, (len(samples), 1, 1)) for name in self.names if len(v := scope.values[name]) > 1}
        term = self.run(scope.sizes, values, scope.arithmetic)[0]
        term = np.broadcast_to(term, (*term.shape[:-3], len(samples) * points, *term.shape[-2:]))
        return np.moveaxis(term.reshape(*term.shape[:-3], len(samples), points, *term.shape[-2:]), -4, 0)


def _finite(scope: Scope, part: Range, count: Array) -> Array:
    counts, exists = whole_numbers(count)
    exists &= (counts >= 0) & (counts <= (_MOST_TERMS if count.size == 1 else 200))
    most = int(counts.max(where=exists, initial=0))
    terms = part.sampled(scope, np.arange(max(most, 1)).astype(scope.arithmetic.dtype))
    terms = terms.reshape(len(terms), *[1] * (counts.ndim + 1 - terms.ndim), *terms.shape[1:])
    kept = np.arange(len(terms)).reshape(-1, *[1] * (terms.ndim - 1)) < counts
    if isinstance(part.node, Series):
        total = summed(np.where(kept, terms, 0))
    else:
        spend(terms.size * terms.shape[-1] // (300 if terms.dtype == float else 10))
        total = reduce(operator.matmul, np.where(kept, terms, scope.eye(terms.shape[-1])))
    return np.where(exists, total, np.nan)


def _infinite(scope: Scope, part: Range, fine: bool) -> tuple[Array, Array]:
    """Partial sums at doubling lengths. Aitken's extrapolation takes off a tail that falls as a power."""
    terms = part.sampled(scope, np.arange(float(_TERMS)))
    if isinstance(part.node, SeriesProduct) and not part.node.is_scalar:
        raise NoValue("an infinite product of matrices has no value here")
    partial = (np.add if isinstance(part.node, Series) else np.multiply).accumulate(terms, 0)
    sums = partial[[_TERMS // 8 - 1, _TERMS // 4 - 1, _TERMS // 2 - 1, _TERMS - 1]]
    steps = np.diff(sums, axis=0)
    ratio = np.where(abs(steps[:-1]) > 1e-13 * abs(sums[-1]), steps[1:] / steps[:-1], 0)
    ends = sums[2:] + steps[1:] * ratio / (1 - ratio)
    error = abs(ends[1] - ends[0]) + abs(partial[-1] - partial[-2])
    return ends[1], np.where(abs(ratio[1]) < 0.8, error, np.nan)


def _integral(scope: Scope, part: Range, fine: bool) -> tuple[Array, Array]:
    step = _FINE if fine else _COARSE
    terms = part.sampled(scope, np.arange(-3.75, 3.75 + step / 2, step))
    # Far out, floats overflow or land on an end. Such terms are left out only where their neighbours have died away.
    bad, middle = ~np.isfinite(terms), len(terms) // 2
    outer = np.concatenate([np.logical_or.accumulate(bad[:middle][::-1])[::-1], np.logical_or.accumulate(bad[middle:])])
    terms = np.where(outer, 0, terms)
    rim = np.roll(outer, 1, 0) | np.roll(outer, -1, 0)
    rim[[0, -1]] = True
    total, coarser = step * terms.sum(0), 2 * step * terms[::2].sum(0)
    error = abs(total - coarser) + abs(terms * rim).sum(0)
    return total, np.where(outer[middle - 1 : middle + 1].any(0), np.nan, error)


def _limit(scope: Scope, part: Range, fine: bool) -> tuple[Array, Array]:
    """Three ever closer values on each side, whose differences must shrink fast. Their distances have both parities."""
    node = part.node
    assert isinstance(node, Limit)
    far = [10_007, 100_000_036, 999_999_999_989] if fine else [211, 10_008, 500_009]
    sides = [1] if isinstance(node.point, Infinity) else [node.side] if node.side else [1, -1]
    samples: Array = np.array([Fraction(side, n) for side in sides for n in far], dtype=scope.arithmetic.dtype)
    values = part.sampled(scope, samples)
    first, second = (_floats(values[k::3] - values[k + 1 :: 3]) for k in (0, 1))
    last = _floats(values[2::3])
    shrinks = abs(second) <= abs(first) / (20 if fine else 4) + (1e-30 if fine else 1e-5) * (1 + abs(last))
    error = np.where(shrinks, abs(second) / (5 if fine else 50), np.nan).max(0)
    apart = abs(last[0] - last[-1])
    return last.mean(0), np.where(apart <= 20 * error + 1e-9 * (1 + abs(last[0])), error, np.nan)


def _floats(values: Array) -> Array:
    return values if values.dtype != object else np.asarray(np.frompyfunc(to_float, 1, 1)(values)).astype(float)


def is_tame(values: Array, most: int = _TAME_VALUE) -> bool:
    return bool(((values == 0) | ((abs(values) >= 1 / most) & (abs(values) <= most))).all())


def _tame(scope: Scope, part: Range) -> bool:
    """Whether no number is so large or small that the samples could miss a narrow peak or a late change."""
    values = {name: _floats(scope.values[name]) for name in part.names}
    fixed = part.fixed(scope.sizes, values, FLOATS)
    return all(map(is_tame, values.values())) and all(is_tame(value, _TAME_NUMBER) for value in fixed)


def fixed_parts(node: Ranged) -> list[Node]:
    """The parts of an estimate that do not move with its variable, nor with any within."""
    parts = [part for part in nodes(*node.children) if part.free <= node.free] if is_estimate(node) else []
    return [part for part in parts if isinstance(part, _ARITHMETIC)]


def _enclosure(value: float, error: float) -> Any:
    from symbolic.values.intervals import Interval

    if not math.isfinite(value + error):
        return math.nan
    radius = Fraction(10 * error + 1e-9 * (1 + abs(value)))
    return Interval.between(Fraction(value) - radius, Fraction(value) + radius, BITS)


def ranged(scope: Scope, part: Range, count: Array) -> Array:
    node = part.node
    if not is_estimate(node):
        return _finite(scope, part, count)
    exact = scope.arithmetic.dtype is object
    if exact and (not _tame(scope, part) or any(is_missing(x) for n in part.names for x in scope.values[n].flat)):
        raise Unsure
    if exact and not isinstance(node, Limit):
        scope = Scope(FLOATS, scope.sizes, {name: _floats(scope.values[name]) for name in part.names})
    estimate = _limit if isinstance(node, Limit) else _integral if isinstance(node, Integral) else _infinite
    value, error = estimate(scope, part, exact)
    error = np.where(error <= _SETTLED * (1 + abs(value)), error, np.nan)
    return np.asarray(np.frompyfunc(_enclosure, 2, 1)(value, error)) if exact else value + 0 * error
