"""The perceptron's loop compiled by numba, making the very updates of the textbook's.

A dot product is first summed in any order, with SIMD. Only if that leaves its sign in doubt is it summed again: from
left to right for floats, and exactly for integers. And while the weights stay within a cone, the rows that the whole
cone classifies are not visited at all.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from numeric.arrays import WHOLE, Array, largest
from numeric.points import TINY, Points
from numeric.state import State

F = TypeVar("F", bound=Callable[..., Any])

_ANY_ORDER = {"reassoc", "contract"}
_NARROWEST = 1e-4  # a cone's opening, far above what rounding does to its test
_CROWDED = 0.35  # the share of the rows near a cone, above which it is not worth having
_LIFE = 6  # a cone is drawn afresh once it has visited this many epochs' worth of rows


def _compile(**options: Any) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        try:
            return cast(F, numba.njit(cache=True, nogil=True, **options)(function))
        except RuntimeError:  # no folder for the cache can be written
            return cast(F, numba.njit(nogil=True, **options)(function))

    return decorate


def _prefetch_type(_: Any, rows: Any, i: Any) -> tuple[Any, Callable[..., Any]]:
    """Ask for the cache lines 4 kB past row i. A mistake is a mispredicted branch, which cancels the processor's own
    reading ahead. A prefetch is only a hint, so an address past the array's end is harmless."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        tools: Any = cgutils  # which has no annotations
        kind, word = signature.args[0], ir.IntType(32)
        array = context.make_array(kind)(context, builder, arguments[0])
        row = tools.get_item_pointer(context, builder, kind, array, [arguments[1], arguments[1].type(0)])
        shape = ir.FunctionType(ir.VoidType(), [tools.voidptr_t, word, word, word])
        prefetch = tools.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for ahead in (4096, 4160, 4224):
            address = tools.pointer_add(builder, row, ahead, tools.voidptr_t)
            builder.call(prefetch, [address, word(0), word(3), word(1)])  # to read, to keep near, as data
        return context.get_dummy_value()

    return numba.types.none(rows, i), generate


_prefetch: Any = intrinsic(_prefetch_type)


@_compile(fastmath=_ANY_ORDER, inline="always")
def _estimate(rows: Array, i: int, weights: Array) -> float:
    total = 0.0
    for j in range(len(weights)):
        total += rows[i, j] * weights[j]
    return total


@_compile(fastmath=_ANY_ORDER)
def _within(axis: Array, cosine: float, weights: Array) -> bool:
    along = square = 0.0
    for j in range(len(weights)):
        along += axis[j] * weights[j]
        square += weights[j] * weights[j]
    return square > 1e-200 and along > cosine * math.sqrt(square)


@_compile(fastmath=False)  # said outright, or it would be inherited from the caller
def _is_mistake(rows: Array, i: int, weights: Array, exact: bool) -> bool:
    if exact:
        # The product is known to be small, so its value modulo 2^64 gives it, however large its terms are.
        wrapped = np.uint64(0)
        for j in range(len(weights)):
            wrapped += np.uint64(np.int64(rows[i, j])) * np.uint64(np.int64(weights[j]))
        return bool(np.int64(wrapped) <= 0)
    total = 0.0
    for j in range(len(weights)):
        total += rows[i, j] * weights[j]
    return total <= 0


@_compile(fastmath=_ANY_ORDER)
def _sweep(
    rows: Array, weights: Array, mistakes: Array, epochs: int, doubt: float, exact: bool, axis: Array, cosine: float
) -> tuple[int, bool, int]:
    """The epochs completed; whether the last was clean; and the row whose update left the cone, or -1."""
    for epoch in range(epochs):
        clean = True
        for i in range(len(rows)):
            _prefetch(rows, i)
            margin = _estimate(rows, i, weights)
            if margin <= doubt and (margin < -doubt or _is_mistake(rows, i, weights, exact)):
                for j in range(len(weights)):
                    weights[j] += rows[i, j]
                mistakes[i] += 1
                clean = False
                if cosine > 0 and not _within(axis, cosine, weights):
                    return epoch, False, i
        if clean:
            return epoch + 1, True, -1
    return epochs, False, -1


@_compile(fastmath=_ANY_ORDER)
def _near(rows: Array, lengths: Array, axis: Array, opening: float, stride: int) -> Array:
    """The rows that some unit vector within `opening` of the axis might not classify, with room for rounding."""
    found = np.empty(len(rows) // stride + 1, dtype=np.int64)
    count = 0
    for i in range(0, len(rows), stride):
        found[count] = i
        count += _estimate(rows, i, axis) <= 1.01 * opening * lengths[i]
    return found[:count]


class Compiled:
    """Advances one run. Integers are held in float64, for as long as it holds them exactly."""

    def __init__(self, points: Points, state: State) -> None:
        self.points, self.state = points, state
        self.radius = float(points.lengths.max())
        self.opening = 0.0  # of the next cone; zero until the weights' direction settles
        self.wait = 1  # full epochs before the next try at a cone
        self.doubt = 0.0

    def advance(self, epochs: int) -> bool:
        """Run up to this many epochs. False, with nothing done, if the numbers have outgrown the machine's."""
        points, state = self.points, self.state
        if points.floats is not points.rows or (points.exact and largest(state.weights) >= WHOLE):
            return False
        weights = state.weights.astype(float)
        # An update adds at most R^2 to the weights' squared length, which bounds them for all of these epochs.
        longest = 2 * math.hypot(*weights, self.radius * math.sqrt(epochs * len(points)))
        self.doubt = points.rounding * self.radius * longest + TINY
        if points.exact and (longest >= WHOLE or self.doubt >= 2**61):
            return False
        end = state.epochs + epochs
        while state.epochs < end and not state.clean:
            if not (self.opening and self.in_cone(weights, end - state.epochs)):
                self.in_full(weights, min(self.wait, end - state.epochs))
        state.weights = weights.astype(np.int64).astype(object) if points.exact else weights
        return True

    def sweep(self, rows: Array, weights: Array, mistakes: Array, epochs: int, axis: Array, cosine: float = 0.0) -> int:
        done, self.state.clean, left = _sweep(
            rows, weights, mistakes, epochs, self.doubt, self.points.exact, axis, cosine
        )
        self.state.epochs += done
        return left

    def in_full(self, weights: Array, epochs: int) -> None:
        """Visit every row, and size the next cone by how far the weights turned."""
        before = _direction(weights)
        self.sweep(self.points.rows, weights, self.state.mistakes, epochs, before)
        self.opening = max(_NARROWEST, 1.5 * float(np.linalg.norm(_direction(weights) - before)))
        self.wait += self.wait // 2 + 1

    def in_cone(self, weights: Array, epochs: int) -> bool:
        """Visit only the rows near a cone round the weights, while they stay in it. False if no cone would pay."""
        rows, lengths, state = self.points.rows, self.points.lengths, self.state
        axis, cosine, stride = _direction(weights), 1 - self.opening**2 / 2, len(rows) // 256 + 1
        if cosine <= 0 or not _within(axis, cosine, weights):
            return False
        if len(_near(rows, lengths, axis, self.opening, stride)) * stride > _CROWDED * len(rows):
            return False
        near = _near(rows, lengths, axis, self.opening, 1)
        if len(near) > 2 * _CROWDED * len(rows):
            return False
        # Drawing a cone costs an epoch, and as much again as a few thousand rows for the calls.
        life = _LIFE * (len(rows) + 5000) // (len(near) + 1) + 1
        chosen, mistakes, began = rows[near], np.zeros(len(near), dtype=np.int64), state.epochs
        chosen.flags.writeable = False  # so that one compiled version serves both
        left = self.sweep(chosen, weights, mistakes, min(epochs, life), axis, cosine)
        state.mistakes[near] += mistakes
        if left < 0:
            self.opening = max(_NARROWEST, 0.75 * self.opening)
        else:
            self.opening *= 1.5 if state.epochs - began < life / 3 else 1.0
            rest = near[left] + 1
            self.sweep(rows[rest:], weights, state.mistakes[rest:], 1, axis)
            state.clean = False
        self.wait = 1 if state.epochs - began > 1 else self.wait
        return True


def _direction(weights: Array) -> Array:
    return weights / (math.hypot(*weights) or 1.0)
