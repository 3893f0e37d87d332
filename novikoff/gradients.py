"""Gradient checks by finite differences."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from novikoff.documents.model import Block, Document, Paragraph, Table
from novikoff.results import Result
from numeric import gradcheck as checks

_ROWS = 10


@dataclass(frozen=True, eq=False)
class GradientCheck(Result, checks.GradientCheck):
    """The verdict on a gradient, which is true if it is `tested`."""

    def document(self) -> Document:
        blocks: list[Block] = [Paragraph(self.message, self.status)]
        if self.worst is not None:
            others = [index for index in np.ndindex(self.claimed.shape) if index != self.worst]
            rows = [self._row(index) for index in sorted([self.worst, *others[: _ROWS - 1]])]
            blocks.append(Table(["component", "gradient", "slope of f", "give or take"], rows))
            if len(others) >= _ROWS:
                blocks.append(Paragraph(f"{_ROWS} of {self.claimed.size:,} components are shown."))
        return Document("Gradient check", blocks)

    def _row(self, index: tuple[int, ...]) -> list[str]:
        known = np.isfinite(self.error[index])
        slope = [f"{self.numeric[index]:.8g}", f"{self.error[index]:.0e}"] if known else ["unknown", ""]
        return [checks.component_name(index), f"{self.claimed[index]:.8g}", *slope]


def gradcheck(f: Callable[[Any], Any], grad: Callable[[Any], Any] | ArrayLike, x: ArrayLike) -> GradientCheck:
    """Whether `grad` (a function, or its value at x) is the gradient of `f` at `x`, an array of any shape.

    The status is `tested`, `wrong`, or `undecided` if f is too noisy or has a kink at x.

    >>> gradcheck(lambda X: (X**3).sum(), lambda X: 3 * X**2, [[1, 2], [3, 4]]).status
    'tested'
    >>> check = gradcheck(lambda x: np.sin(x).sum(), lambda x: np.abs(np.cos(x)), [1, 2])
    >>> check.status, check.worst
    ('wrong', (1,))
    """
    return GradientCheck.of(checks.gradcheck(f, grad, x))
