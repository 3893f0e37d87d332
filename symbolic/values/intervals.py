"""Irrational numbers, each held between two bounds that rounding never crosses."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from mpmath import libmp

from symbolic.values.arithmetic import Unsure

_TAME = frozenset(["log", "sqrt", "arctan"])
_LARGEST_ARGUMENT = 40  # bits; exp or sin of more than this would take too long


def _operation(name: str, swapped: bool = False) -> Callable[[Interval, Any], Any]:
    combine = getattr(libmp, f"mpi_{name}")

    def method(self: Interval, other: Any) -> Any:
        if isinstance(other, float):
            return math.nan
        if name == "mul" and other == 0:
            return 0
        pair = self.bounds, Interval.around(other, self.bits).bounds
        return Interval(combine(*(pair[::-1] if swapped else pair), self.bits), self.bits)

    return method


class Interval:
    """A real number to about `bits` bits. It mixes with whole numbers, Fractions and nan."""

    __slots__ = ("bits", "bounds")

    def __init__(self, bounds: tuple[Any, Any], bits: int) -> None:
        self.bounds, self.bits = bounds, bits

    @staticmethod
    def around(value: Interval | Fraction | int, bits: int) -> Interval:
        if isinstance(value, Interval):
            return value
        top, bottom = value.numerator, value.denominator
        if bottom == 1:
            return Interval((libmp.from_int(top),) * 2, bits)
        return Interval(
            (libmp.from_rational(top, bottom, bits, "f"), libmp.from_rational(top, bottom, bits, "c")), bits
        )

    @staticmethod
    def between(low: Fraction | int, high: Fraction | int, bits: int) -> Interval:
        return Interval((Interval.around(low, bits).bounds[0], Interval.around(high, bits).bounds[1]), bits)

    @staticmethod
    def pi(bits: int) -> Interval:
        return Interval((libmp.mpf_pi(bits, "f"), libmp.mpf_pi(bits, "c")), bits)

    __add__ = __radd__ = _operation("add")
    __mul__ = __rmul__ = _operation("mul")
    __sub__, __rsub__ = _operation("sub"), _operation("sub", swapped=True)
    __truediv__, __rtruediv__ = _operation("div"), _operation("div", swapped=True)

    def __neg__(self) -> Interval:
        return Interval(libmp.mpi_neg(self.bounds), self.bits)

    def __abs__(self) -> Interval:
        return Interval(libmp.mpi_abs(self.bounds), self.bits)

    def __pow__(self, exponent: int) -> Interval:
        return Interval(libmp.mpi_pow_int(self.bounds, exponent, self.bits), self.bits)

    def __float__(self) -> float:
        return float(libmp.to_float(libmp.mpi_mid(self.bounds, self.bits)))

    def __lt__(self, other: int) -> bool:
        if (side := (self - other).sign()) is None:
            raise Unsure
        return bool(side < 0)

    def sign(self) -> int | None:
        """1, 0 or -1, or None if the bounds leave it open."""
        low, high = map(libmp.mpf_sign, self.bounds)
        return low if low == high else None

    def apply(self, *names: str) -> Interval:
        """The function that mpmath knows by one of these names."""
        if _TAME.isdisjoint(names) and any(e + n > _LARGEST_ARGUMENT for _, _, e, n in self.bounds):
            if "exp" in names and (self + 2**16).sign() == -1:
                return Interval((libmp.fzero, libmp.from_man_exp(1, -(2**16))), self.bits)
            raise Unsure
        function = next(getattr(libmp, f"mpi_{name}") for name in names if hasattr(libmp, f"mpi_{name}"))
        return Interval(function(self.bounds, self.bits), self.bits)

    def digits(self, count: int) -> str:
        """The number to so many significant digits, or 0 if the bounds do not tell it from 0."""
        return str(libmp.to_str(libmp.mpi_mid(self.bounds, self.bits), count)) if self.sign() else "0"
