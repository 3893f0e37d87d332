"""Formulas to and from SymPy expressions, node by node: no text is handed to SymPy."""

from __future__ import annotations

from symbolic.sympy_bridge.inward import from_sympy
from symbolic.sympy_bridge.outward import to_sympy

__all__ = ["from_sympy", "to_sympy"]
