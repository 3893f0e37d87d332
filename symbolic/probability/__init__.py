"""Probability. `lower` turns a claim into one about numbers, for the provers. See docs/probability.md."""

from symbolic.probability.lowering import Lowered, involves, lower

__all__ = ["Lowered", "involves", "lower"]
