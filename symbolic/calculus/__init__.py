"""Derivatives, step by step. `derivation.derive` checks the steps; `work_out` gives only the unchecked value."""

from symbolic.calculus.methods import work_out

__all__ = ["work_out"]
