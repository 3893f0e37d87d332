"""Users' numbers as arrays: exact ones as integers over one denominator, the rest as float64."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outcomes.errors import InputError

Array = NDArray[Any]
Number = Fraction | float

WHOLE = 2**53  # float64 holds every integer below this
EPS = 2.0**-52
MAX_DIGITS = 1000  # of one number, its exponent counted, and of a common denominator

_NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE]([-+]?\d+))?|\d+/\d+)", re.ASCII)


@dataclass(frozen=True, eq=False)
class Scaled:
    """The numbers `values / scale`. Exact values are integers: in float64 if it holds them all, else Python's."""

    values: Array
    scale: int
    exact: bool

    def numbers(self) -> Array:
        """Fractions if exact, and floats if not."""
        return fractions(integers(self.values)[0], self.scale) if self.exact else self.values

    def over(self, scale: int) -> Array:
        """The values over a multiple of the scale."""
        factor = scale // self.scale
        if factor == 1:
            return self.values
        if self.values.dtype != object and max(1, int(largest(self.values))) * factor < WHOLE:
            return self.values * float(factor)
        return integers(self.values)[0] * factor


def to_fraction(value: object) -> Fraction:
    """A number exactly, a float being the decimal that it prints as.

    >>> to_fraction(0.1), to_fraction("−1/2"), to_fraction("2.5e-1")
    (Fraction(1, 10), Fraction(-1, 2), Fraction(1, 4))
    """
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, np.bool_):
        return Fraction(int(value))
    text = str(value).strip().replace("−", "-")
    if not isinstance(value, str | float | Decimal | np.floating) or not (match := _NUMBER.fullmatch(text)):
        raise InputError(f"{text[:40]!r} is not a finite number")
    if len(text) > MAX_DIGITS or abs(int(match[1] or 0)) > MAX_DIGITS:
        raise InputError(f"{text[:40]!r} is over the limit of {MAX_DIGITS} digits")
    try:
        return Fraction(text) if "/" in text else Fraction(*Decimal(text).as_integer_ratio())
    except ZeroDivisionError:
        raise InputError(f"{text!r} divides by zero") from None


def to_float(value: Number | int) -> float:
    """The nearest float, which is infinite past float64's range."""
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def root(value: Fraction) -> float:
    """The square root, even where the square is out of float64's range."""
    shift = Fraction(2) ** ((value.numerator.bit_length() - value.denominator.bit_length()) // 2)
    return to_float(Fraction(math.sqrt(value / shift**2)) * shift)


def as_array(data: Any, name: str) -> Array:
    """A list, array or pandas object as an array, with no number rounded."""
    if hasattr(data, "toarray"):
        data = data.toarray()
    if np.ma.is_masked(data):
        raise InputError(f"{name} has masked entries")
    if hasattr(data, "__array__"):
        array = np.asarray(data)
        # A DataFrame brings its columns to one type, which may be float though they hold integers.
        whole = (
            [getattr(kind, "kind", "") in ("i", "u") for kind in data.dtypes]
            if hasattr(data, "iloc") and array.ndim == 2
            else []
        )
        if array.dtype.kind == "f" and any(whole) and (all(whole) or largest(array[:, whole]) >= WHOLE):
            return np.asarray(data.astype(object))
        return array
    try:
        array = np.array(data, dtype=object)
    except ValueError:
        raise InputError(f"the rows of {name} differ in shape") from None
    if array.ndim == 1:
        lengths = [len(row) if isinstance(row, list | tuple | np.ndarray) else None for row in array]
        for i, length in enumerate(lengths):
            if length != lengths[0]:
                raise InputError(f"{name}[{i}] has length {length or 1}, but {name}[0] has length {lengths[0] or 1}")
    rows_of_floats = array.ndim == 2 and all(isinstance(row, np.ndarray) and not is_exact(row) for row in data)
    return np.array(data, dtype=float) if rows_of_floats else array


def is_exact(array: Array) -> bool:
    """Whether these numbers are computed exactly unless the caller says otherwise."""
    return array.dtype.kind != "f"


def scaled(array: Array, name: str, exact: bool) -> Scaled:
    """Check that every entry is a finite number, and convert it."""
    kind = array.dtype.kind
    if kind == "f" and not np.isfinite(array).all():
        index = np.argwhere(~np.isfinite(array))[0]
        raise InputError(f"{_place(name, index)} is {array[tuple(index)]}, not a finite number")
    if kind in "fiub" and not exact:
        return Scaled(np.asarray(array, dtype=float), 1, False)
    if kind in "iub" and largest(array) < WHOLE:
        return Scaled(array.astype(float), 1, True)
    if array.dtype == float and (decimals := _short_decimals(array)):
        return decimals
    numbers = _each_exactly(array, name)
    if not exact:
        return scaled(np.array([to_float(v) for v in numbers]).reshape(array.shape), name, False)
    scale = 1
    for denominator in {v.denominator for v in numbers}:
        scale = math.lcm(scale, denominator)
        if scale.bit_length() > 8 * MAX_DIGITS:
            raise InputError(f"the common denominator of {name} has too many digits", hint="Use floats instead.")
    values = np.array([v.numerator * (scale // v.denominator) for v in numbers], dtype=object).reshape(array.shape)
    return Scaled(values.astype(float) if largest(values) < WHOLE else values, scale, True)


def _each_exactly(array: Array, name: str) -> list[Fraction]:
    numbers: list[Fraction] = []
    try:
        for value in array.flat:
            numbers.append(value if type(value) is Fraction else to_fraction(value))
    except InputError as error:
        raise InputError(f"{_place(name, np.unravel_index(len(numbers), array.shape))}: {error.cause}") from None
    return numbers


def _short_decimals(array: Array) -> Scaled | None:
    """Floats that print with at most 15 digits, without printing each: no two such decimals share a float."""
    top = largest(array)
    for places in range(16):
        scale = 10**places
        if top * scale >= 1e15:
            break
        values = np.rint(array * scale)
        if np.array_equal(values / scale, array):
            return Scaled(values, scale, True)
    return None


def _place(name: str, index: Any) -> str:
    return f"{name}[{', '.join(map(str, index))}]" if len(index) else name


def largest(array: Array) -> Any:
    """The largest absolute value, as a Python number."""
    if not array.size:
        return 0
    number = float if array.dtype.kind == "f" else int
    return max(abs(number(array.min())), abs(number(array.max())))


def integers(array: Array) -> tuple[Array, int]:
    """The exact values of an array, as Python integers and the power of two that they stand over.

    >>> integers(np.array([0.5, -3.0]))
    (array([1, -6], dtype=object), 2)
    """
    if array.dtype == object:
        return array, 1
    if largest(array) < WHOLE and np.array_equal(array, np.rint(array)):
        return array.astype(np.int64).astype(object), 1
    ratios = [value.as_integer_ratio() for value in array.ravel().tolist()]
    scale = max(q for _, q in ratios)
    return np.array([p * (scale // q) for p, q in ratios], dtype=object).reshape(array.shape), scale


def fractions(numerators: Array, denominator: int) -> Array:
    """Integers over one denominator, as Fractions."""
    values = [Fraction(v, denominator) for v in numerators.flat]
    return np.array(values, dtype=object).reshape(numerators.shape)


def frozen(array: Array) -> Array:
    """The same array, read-only."""
    array.flags.writeable = False
    return array


def count(value: object, name: str, least: int = 0) -> int:
    """An option that counts something. `1e6` will do."""
    if isinstance(value, int | float | np.integer | np.floating) and least <= value < 2**62 and value == int(value):
        return int(value)
    raise InputError(f"{name} must be a whole number, at least {least}, not {value!r}")


def positive(value: object, name: str) -> Fraction:
    """An option that must be a number above zero."""
    try:
        number = to_fraction(value)
    except InputError as error:
        raise InputError(f"{name}: {error.cause}") from None
    if number <= 0:
        raise InputError(f"{name} must be above 0, not {value}")
    return number
