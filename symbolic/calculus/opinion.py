"""What SymPy says of a derivative. These records stand apart so that SymPy is imported only when it is asked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from symbolic.printing.written import Written

_TOLERANCE = 1e-7


@dataclass(frozen=True)
class ScalarDerivative:
    """One entry: SymPy's expression, unless it is too long to read, and the three values at one point."""

    derivative: Written
    formula: Written | None
    sympy: float
    ours: float
    differences: float

    @property
    def agrees(self) -> bool:
        values = self.sympy, self.ours, self.differences
        return max(values) - min(values) <= _TOLERANCE * (1 + abs(self.sympy))


@dataclass(frozen=True)
class SecondOpinion:
    """`examples` are the unnamed functions, for which smooth examples stood in. `sizes` holds the free indices too."""

    sizes: Mapping[str, int]
    formula: Written | None
    examples: tuple[str, ...]
    entries: tuple[ScalarDerivative, ...]

    @property
    def agrees(self) -> bool:
        return all(entry.agrees for entry in self.entries)
