"""What the plain and the compiled perceptron loops hand to each other."""

from __future__ import annotations

from dataclasses import dataclass

from numeric.arrays import Array


@dataclass
class State:
    """A run in progress, between two epochs."""

    weights: Array
    mistakes: Array
    epochs: int = 0
    clean: bool = False  # the last epoch made no update
