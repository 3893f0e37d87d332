"""Whether a formula with no value in floats lacks one in truth, or has lost it to rounding."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from numeric.arrays import Array
from symbolic.formula import Formula
from symbolic.values import evaluate
from symbolic.values.arithmetic import Floats

_LEAST, _LARGEST_EXPONENT = 1e-100, 200  # so that a few products of them stay finite


class _Saturating(Floats):
    """Floats that stop short of zero and infinity, where `1 - sigmoid(50)` and `exp(900)` would arrive."""

    def __init__(self) -> None:
        super().__init__()
        self.functions = {
            **self.functions,
            "log": lambda u: np.log(_off_zero(u)),
            "exp": lambda u: np.exp(np.clip(u, -_LARGEST_EXPONENT, _LARGEST_EXPONENT)),
        }

    def divide(self, top: Array, bottom: Array) -> Array:
        return top / _off_zero(bottom)


def _off_zero(u: Array) -> Array:
    return np.where(u == 0, _LEAST, u)


def is_outside(formula: Formula, values: Mapping[str, Any]) -> bool:
    """Whether the values lie beyond the formula's domain. Its edge cannot be told from rounding, so is not beyond."""
    return bool(np.isnan(evaluate(formula.worked_out().node, values, _Saturating(), formula.glossary.symbols)).any())
