"""The values of formulas: in floats, exactly or within rigorous bounds, at given points or at random ones."""

from symbolic.values.given import evaluate

__all__ = ["evaluate"]
