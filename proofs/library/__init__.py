"""The theorems of the course. Each is a function that writes its script."""

from __future__ import annotations

from collections.abc import Callable

from proofs.library.batch import batch_perceptron
from proofs.library.geometry import cauchy_schwarz, xor
from proofs.library.least_squares import normal_equations, ridge_limit
from proofs.library.perceptron import novikoff, novikoff_offset, update_progress
from proofs.library.script import Script

THEOREMS: dict[str, Callable[[], Script]] = {
    "cauchy-schwarz": cauchy_schwarz,
    "novikoff": novikoff,
    "novikoff-offset": novikoff_offset,
    "batch-perceptron": batch_perceptron,
    "update-progress": update_progress,
    "xor": xor,
    "normal-equations": normal_equations,
    "ridge-limit": ridge_limit,
}
