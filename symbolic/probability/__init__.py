"""Probability. `lower` turns a claim into one about numbers, and `refute` looks for a distribution that breaks it."""

from symbolic.probability.counterexamples import Refutation, refute
from symbolic.probability.lowering import Lowered, involves, lower

__all__ = ["Lowered", "Refutation", "involves", "lower", "refute"]
