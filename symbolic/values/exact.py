"""Arithmetic that confirms. Entries are whole numbers and Fractions as far as they can be, and Intervals beyond."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from outcomes.budget import spend
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.tree import Sign
from symbolic.values.arithmetic import RELATIONS, Arithmetic, Array, Unsure, to_float

BITS = 320
MAX_BITS = 60_000  # of one exact number

_RATIONAL = {("exp", 0): 1, ("log", 1): 0, ("sin", 0): 0, ("cos", 0): 1, ("arctan", 0): 0}


def is_exact(value: Any) -> bool:
    return isinstance(value, int | Fraction)


def is_missing(value: Any) -> bool:
    """Whether an entry does not exist. The only float among exact entries is nan."""
    return isinstance(value, float)


def sign(value: Any) -> int | None:
    """1, 0 or -1 for an entry that exists, or None if rounding leaves it open."""
    return (value > 0) - (value < 0) if is_exact(value) else value.sign()  # type: ignore[no-any-return]


def _sure_sign(value: Any) -> int:
    found = sign(value)
    if found is None:
        raise Unsure
    return found


def _plain(value: Fraction) -> int | Fraction:
    """Whole numbers are kept as ints, which are thirty times as fast."""
    return value.numerator if value.denominator == 1 else value


def _bits(value: int | Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _cost(value: Any) -> int:
    """Of one step of elimination with a number of this size, in units of the budget."""
    return 1 + _bits(value) // 256 if is_exact(value) else 8


def _divide(top: Any, bottom: Any) -> Any:
    if is_missing(top) or is_missing(bottom) or _sure_sign(bottom) == 0:
        return math.nan
    return _plain(Fraction(top, bottom)) if is_exact(top) and is_exact(bottom) else top / bottom


def _indicator(relation: Sign, left: Any, right: Any) -> Any:
    gap = left - right
    return gap if is_missing(gap) else int(RELATIONS[relation](_sure_sign(gap), 0))


def _larger(left: Any, right: Any) -> Any:
    gap = left - right
    if is_missing(gap):
        return gap
    side = sign(gap)
    return (left + right + abs(gap)) / 2 if side is None else left if side > 0 else right


def _each(function: Callable[..., Any], *arrays: Array) -> Array:
    return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays))


def _reduce(rows: list[list[Any]], width: int) -> tuple[list[int], Any]:
    """Gauss-Jordan elimination in place, over the first columns. Gives the pivot columns and the pivots' product."""
    pivots: list[int] = []
    product: Any = 1
    for column in range(width):
        top = len(pivots)
        found = next((k for k in range(top, len(rows)) if sign(rows[k][column])), None)
        if found is None:
            for row in rows[top:]:
                _sure_sign(row[column])
            continue
        rows[top], rows[found] = rows[found], rows[top]
        pivot = rows[top][column]
        product *= pivot if found == top else -pivot
        rows[top] = [_divide(entry, pivot) for entry in rows[top]]
        for k, row in enumerate(rows):
            if k != top and not (is_exact(row[column]) and row[column] == 0):
                spend(_cost(pivot) * len(row) // 2)
                rows[k] = [entry - row[column] * lead for entry, lead in zip(row, rows[top], strict=True)]
        pivots.append(column)
    return pivots, product


def _inverse(matrix: Array) -> Any:
    side = len(matrix)
    rows = np.hstack([matrix, np.eye(side, dtype=object)]).tolist()
    return np.array(rows, dtype=object)[:, side:] if len(_reduce(rows, side)[0]) == side else matrix * math.nan


def _det(matrix: Array) -> Any:
    pivots, product = _reduce(matrix.tolist(), len(matrix))
    return product if len(pivots) == len(matrix) else 0


def _pseudo_inverse(matrix: Array) -> Any:
    """From the rank factorisation A = C F: the pivot columns, and the nonzero rows of the echelon form."""
    rows = matrix.tolist()
    pivots, _ = _reduce(rows, matrix.shape[1])
    if not pivots:
        return 0
    columns, echelon = matrix[:, pivots], np.array(rows[: len(pivots)], dtype=object)
    return echelon.T @ _inverse(columns.T @ matrix @ echelon.T) @ columns.T


def least_eigenvalue_sign(matrix: Array) -> int | None:
    """Of a symmetric matrix, by elimination on its diagonal. None if rounding leaves it open."""
    while len(matrix):
        signs = [sign(entry) for entry in matrix.diagonal()]
        if -1 in signs:
            return -1
        if 1 not in signs:
            others = [sign(entry) for entry in matrix.flat]
            return None if None in others else -1 if any(others) else 0
        k = signs.index(1)
        spend(_cost(matrix[k, k]) * matrix.size)
        rest = np.arange(len(matrix)) != k
        matrix = matrix[rest][:, rest] - np.outer(
            matrix[rest, k], _each(_divide, matrix[k, rest], matrix[k, k : k + 1])
        )
    return 1


def _factorial(value: Any) -> Any:
    if is_missing(value) or (is_exact(value) and (value < 0 or value.denominator > 1)):
        return math.nan
    if not is_exact(value) or value > MAX_BITS // 16:
        raise Unsure
    return math.factorial(int(value))


def _each_matrix(function: Callable[[Array], Any], stack: Array, shape: tuple[int, ...]) -> Array:
    result = np.empty(stack.shape[:-2] + shape, dtype=object)
    for place in np.ndindex(stack.shape[:-2]):
        result[place] = math.nan if any(map(is_missing, stack[place].flat)) else function(stack[place])
    return result


class Exact(Arithmetic):
    """Exact where the value is rational, and otherwise within bounds `bits` bits apart. May raise Unsure."""

    dtype = object

    def __init__(self, bits: int = BITS) -> None:
        self.bits = bits
        self.functions = {
            name: partial(_each, partial(self._apply, name)) for name, row in FUNCTIONS.items() if not row.definition
        }

    def _interval(self, value: Any) -> Any:
        from symbolic.values.intervals import Interval

        spend(self.bits // 50)
        return Interval.around(value, self.bits)

    def _apply(self, name: str, value: Any) -> Any:
        row = FUNCTIONS[name]
        if is_missing(value) or (row.domain != "real" and _sure_sign(value) < (row.domain == "positive")):
            return math.nan
        if is_exact(value):
            if (name, value) in _RATIONAL:
                return _RATIONAL[name, value]
            if name == "sqrt":
                root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
                if root * root == value:
                    return _plain(root)
        return self._interval(value).apply(name, *row.aliases)

    def _power(self, base: Any, exponent: Any) -> Any:
        if is_missing(base) or is_missing(exponent):
            return math.nan
        if is_exact(exponent) and exponent.denominator == 1:
            times = abs(int(exponent))
            if times.bit_length() > 64:
                raise Unsure
            large = is_exact(base) and (_bits(base) - 1) * times > MAX_BITS // 4
            whole = (self._interval(base) if large else base) ** times
            return whole if exponent >= 0 else _divide(1, whole)
        if is_exact(exponent) and exponent.denominator == 2:
            return self._power(self._apply("sqrt", base), exponent.numerator)
        if _sure_sign(base) == 0:
            return 0 if _sure_sign(exponent) > 0 else math.nan
        return self._apply("exp", exponent * self._apply("log", base))

    def number(self, value: Fraction) -> int | Fraction:
        return _plain(value)

    def pi(self) -> Any:
        from symbolic.values.intervals import Interval

        return Interval.pi(self.bits)

    def divide(self, top: Array, bottom: Array) -> Array:
        return _each(_divide, top, bottom)

    def power(self, base: Array, exponent: Array) -> Array:
        return _each(self._power, base, exponent)

    def indicator(self, relation: Sign, left: Array, right: Array) -> Array:
        return _each(partial(_indicator, relation), left, right)

    def larger(self, left: Array, right: Array) -> Array:
        return _each(_larger, left, right)

    def inverse(self, matrix: Array) -> Array:
        return _each_matrix(_inverse, matrix, matrix.shape[-2:])

    def pseudo_inverse(self, matrix: Array) -> Array:
        return _each_matrix(_pseudo_inverse, matrix, (matrix.shape[-1], matrix.shape[-2]))

    def det(self, matrix: Array) -> Array:
        return _each_matrix(_det, matrix, (1, 1))

    def _spectral_norm(self, matrix: Array) -> Any:
        """Floats propose the largest eigenvalue of the Gram matrix, and elimination confirms bounds on it."""
        from symbolic.values.intervals import Interval

        gram, eye = matrix.T @ matrix, np.eye(matrix.shape[1], dtype=object)
        rounded = _each(to_float, gram).astype(float)
        if not np.isfinite(rounded).all():
            raise Unsure
        top = Fraction(np.linalg.eigvalsh(rounded)[-1])
        if least_eigenvalue_sign((simple := top.limit_denominator(10**4)) * eye - gram) == 0:
            return self._apply("sqrt", _plain(simple))
        low, high = top * (1 - Fraction(1, 10**12)), top * (1 + Fraction(1, 10**12))
        if [least_eigenvalue_sign(bound * eye - gram) for bound in (low, high)] != [-1, 1]:
            raise Unsure
        return self._apply("sqrt", Interval.between(low, high, self.bits))

    def spectral_norm(self, matrix: Array) -> Array:
        return _each_matrix(self._spectral_norm, matrix, (1, 1))

    def factorial(self, value: Array) -> Array:
        return _each(_factorial, value)

    def shift(self, vector: Array) -> Array:
        """Nothing overflows here, but taking off the first entry keeps softmax rational where all are equal."""
        return vector[..., :1, :1]

    def checked(self, value: Array) -> Array:
        if any(is_exact(entry) and _bits(entry) > MAX_BITS for entry in (value.flat[0], value.flat[-1])):
            raise Unsure
        return value


def exactly(values: Array) -> Array:
    """Floats as the rational numbers that they are."""
    if values.dtype == object:
        return values
    return _each(lambda value: int(value) if value.is_integer() else Fraction(value), values)


EXACT = Exact()
