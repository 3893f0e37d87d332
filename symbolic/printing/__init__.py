"""Trees as text. `printer` decides what needs brackets, and a dialect decides how each construct is spelled."""

from __future__ import annotations

from symbolic.printing import binders, calls, chance, claims, derived  # noqa: F401  (each enters its rows)
from symbolic.printing.given import given_text
from symbolic.printing.printer import latex, plain, unicode
from symbolic.printing.readings import readings

__all__ = ["given_text", "latex", "plain", "readings", "unicode"]
