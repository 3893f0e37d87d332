"""What a formula's value is computed in. An entry that does not exist, such as log(-1), is nan in every arithmetic."""

from __future__ import annotations

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outcomes.errors import InputError
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.tree import Sign

Array = NDArray[Any]  # the last two axes are a matrix's rows and columns

RELATIONS: dict[Sign, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}
ENTRIES = (-2, -1)

_FACTORIALS = np.array([*(float(math.factorial(k)) for k in range(171)), math.inf])
_SINGULAR = 1e11  # the condition number from which a search takes a matrix to be singular


class Unsure(ArithmeticError):
    """A value cannot be had at this point: it is too large, or too near a boundary to tell on which side it lies."""


class NoValue(InputError):
    """No value can be computed for a formula, at any point."""


class Arithmetic(ABC):
    """The operations that `+`, `*` and `@` on arrays do not give."""

    dtype: type
    functions: Mapping[str, Callable[[Array], Array]]  # any other function is computed from its definition

    @abstractmethod
    def number(self, value: Fraction) -> Any: ...

    @abstractmethod
    def pi(self) -> Any: ...

    @abstractmethod
    def divide(self, top: Array, bottom: Array) -> Array: ...

    @abstractmethod
    def power(self, base: Array, exponent: Array) -> Array: ...

    @abstractmethod
    def indicator(self, relation: Sign, left: Array, right: Array) -> Array: ...

    @abstractmethod
    def larger(self, left: Array, right: Array) -> Array: ...

    @abstractmethod
    def inverse(self, matrix: Array) -> Array: ...

    @abstractmethod
    def pseudo_inverse(self, matrix: Array) -> Array: ...

    @abstractmethod
    def det(self, matrix: Array) -> Array: ...

    @abstractmethod
    def spectral_norm(self, matrix: Array) -> Array: ...

    @abstractmethod
    def factorial(self, value: Array) -> Array: ...

    @abstractmethod
    def shift(self, vector: Array) -> Array:
        """A number to take from each entry so that their exponentials do not overflow."""

    def checked(self, value: Array) -> Array:
        """The value of one step, unless it has grown too large to go on with."""
        return value


def to_float(value: Any) -> float:
    """The nearest float, which for a huge number is infinite."""
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _unless_zero(u: Array) -> Array:
    """An infinity would let a later step exist again, as in arctan(1/0)."""
    return u if u.all() else np.where(u == 0, np.nan, u)


def _sigmoid(u: Array) -> Array:
    small = np.exp(-np.abs(u))
    return np.asarray(np.where(u < 0, small, 1.0) / (1 + small))


class Floats(Arithmetic):
    """Double precision. If `wary`, a matrix that is singular but for rounding counts as singular."""

    dtype = float

    def __init__(self, wary: bool = False) -> None:
        self.wary = wary
        self.functions = {name: getattr(np, name) for name in FUNCTIONS if hasattr(np, name)} | {
            "log": lambda u: np.log(_unless_zero(u)),
            "sigmoid": _sigmoid,
            "softplus": lambda u: np.logaddexp(0.0, u),
            "relu": lambda u: np.maximum(u, 0.0),
        }

    def number(self, value: Fraction) -> float:
        return to_float(value)

    def pi(self) -> float:
        return math.pi

    def divide(self, top: Array, bottom: Array) -> Array:
        return top / _unless_zero(bottom)

    def power(self, base: Array, exponent: Array) -> Array:
        if exponent.size == 1 and exponent.ndim <= base.ndim and (times := exponent.item()):
            return np.asarray((base if times > 0 else _unless_zero(base)) ** times)
        missing = np.isnan(base) | np.isnan(exponent) | ((base == 0) & (exponent < 0))
        return np.where(missing, np.nan, base**exponent)

    def indicator(self, relation: Sign, left: Array, right: Array) -> Array:
        return np.where(np.isnan(left - right), np.nan, RELATIONS[relation](left, right))

    def larger(self, left: Array, right: Array) -> Array:
        return np.asarray(np.maximum(left, right))

    def inverse(self, matrix: Array) -> Array:
        try:
            inverse = np.linalg.inv(matrix)
        except np.linalg.LinAlgError:
            regular = (np.abs(np.linalg.slogdet(matrix).sign) == 1)[..., None, None]
            inverse = np.where(regular, np.linalg.inv(np.where(regular, matrix, np.eye(matrix.shape[-1]))), np.nan)
        if self.wary:
            condition = np.abs(matrix).max(ENTRIES, keepdims=True) * np.abs(inverse).max(ENTRIES, keepdims=True)
            return np.where(condition < _SINGULAR, inverse, np.nan)
        return inverse

    def pseudo_inverse(self, matrix: Array) -> Array:
        finite = np.isfinite(matrix).all(ENTRIES, keepdims=True)
        return np.where(finite, np.linalg.pinv(np.where(finite, matrix, 0.0), 1e-15 * max(matrix.shape[-2:])), np.nan)

    def det(self, matrix: Array) -> Array:
        det = np.asarray(np.linalg.det(matrix))[..., None, None]
        if self.wary:
            return np.where(np.isnan(self.inverse(matrix)[..., :1, :1]), 0 * det, det)
        return det

    def spectral_norm(self, matrix: Array) -> Array:
        finite = np.isfinite(matrix).all(ENTRIES, keepdims=True)
        return np.where(finite, np.linalg.norm(np.where(finite, matrix, 0.0), 2, ENTRIES, keepdims=True), np.nan)

    def factorial(self, value: Array) -> Array:
        exists = (value >= 0) & (value == np.rint(value))
        return np.where(exists, _FACTORIALS[np.where(exists, np.minimum(value, 171), 0).astype(int)], np.nan)

    def shift(self, vector: Array) -> Array:
        return np.asarray(vector.max(ENTRIES, keepdims=True))


FLOATS, WARY = Floats(), Floats(wary=True)
