"""Whatever a caller may pass as a formula: text, a Formula, a SymPy expression or a number."""

from __future__ import annotations

import math
import sys
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real

from numeric.errors import InputError
from symbolic.context import Context
from symbolic.formula import Formula
from symbolic.printing import given_text
from symbolic.reader import Given, read, read_given


def as_formula(formula: object, given: str | Given | Context = "", variable: str | None = None) -> Formula:
    """The argument as a Formula. `variable` names what is about to be differentiated by, as a hint for text.

    >>> as_formula(as_formula("x^T A x"), given="A symmetric")
    Formula('x^T A x', given='x: n; A: n x n symmetric')
    """
    if isinstance(formula, Formula):
        return declared(formula, given)
    if isinstance(formula, str):
        return read(formula, given, variable=variable)
    sympy = sys.modules.get("sympy")  # whoever holds one of its expressions has imported it
    if sympy is not None and isinstance(formula, sympy.Basic | sympy.MatrixBase):
        from symbolic.sympy_bridge import from_sympy

        return from_sympy(formula, given)
    if isinstance(formula, Real | Decimal) and not isinstance(formula, bool):
        if not isinstance(formula, Integral | Fraction) and not math.isfinite(formula):
            raise InputError(f"{formula} is not a real number")
        return read(str(formula), given)
    raise InputError(f"a formula is text, a Formula, a SymPy expression or a number, not {type(formula).__name__}")


def declared(formula: Formula, given: str | Given | Context) -> Formula:
    """The formula under its own declarations and these as well. Where both give a shape, these win."""
    if given is formula.context or given == "":
        return formula
    more = given_text(given) if isinstance(given, Context) else given
    own = read_given(formula.given)
    found = read(str(formula), own + more if isinstance(more, Given) else read_given(more, own))
    spellings = {**formula.context.spellings, **found.context.spellings}
    return Formula(found.node, replace(found.context, spellings=spellings, raised=formula.context.raised))
