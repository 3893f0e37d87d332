"""A formula: a tree, together with what its names stand for."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outcomes.errors import InputError
from outcomes.room import room
from symbolic import reader
from symbolic.calculus import work_out
from symbolic.printing.written import Written
from symbolic.reader import Given, Side, redeclared
from symbolic.terms.glossary import Glossary
from symbolic.terms.shapes import Shape
from symbolic.terms.tree import Derivative, Differential, Node
from symbolic.terms.walk import nodes
from symbolic.values import evaluate


def _is_pending(node: Node) -> bool:
    return isinstance(node, Derivative) or (isinstance(node, Differential) and node.arg is not node.variable)


class Formula(Written):
    """A formula with known shapes. Its plain, Unicode and LaTeX texts all read back, under its `given`.

    >>> from symbolic.terms.build import TWO, mul, symbol
    >>> A, x = symbol("A", "n", "n"), symbol("x", "n")
    >>> Formula(mul(TWO, A, x), Glossary({"A": A, "x": x}))
    Formula('2 A x', given='A: n x n; x: n')
    """

    @staticmethod
    def of(written: Written) -> Formula:
        return written if isinstance(written, Formula) else Formula(written.node, written.glossary)

    @room
    def evaluate(self, values: Mapping[str, Any]) -> NDArray[np.float64]:
        """The value at arrays given by name. Vectors are flat, and sizes come from the arrays."""
        return evaluate(self.worked_out().node, values, known=self.glossary.symbols)

    @room
    def worked_out(self) -> Formula:
        """The formula with each derivative in it replaced by its value."""
        if not any(map(_is_pending, nodes(self.node))):
            return self
        return Formula(work_out(self.node), self.glossary)

    @room
    def to_numpy(self, name: str = "f") -> str:
        """The source of a Python function that computes the formula with NumPy."""
        from symbolic.printing.numpy_source import source

        return source(self.worked_out().node, self.glossary, name)

    @room
    def to_sympy(self) -> Any:
        """The formula as a SymPy expression, in which vectors and matrices are MatrixSymbols."""
        from symbolic.sympy_bridge import to_sympy

        return to_sympy(self.worked_out())


def read(text: str | Side, given: str | Given | Glossary = "", *, variable: str | None = None) -> Formula:
    """A question or a reference, as `symbolic.reader.read` reads it."""
    return Formula.of(reader.read(text, given, variable=variable))


def read_answer(text: str | Side, glossary: Glossary, *, shape: Shape | None = None) -> Formula:
    """An answer, as `symbolic.reader.read_answer` reads it."""
    return Formula.of(reader.read_answer(text, glossary, shape=shape))


def read_claim(
    text: str | Sequence[Side], given: str | Given | Glossary = "", *, variable: str | None = None
) -> Formula:
    """A statement, as `symbolic.reader.read_claim` reads it. Its node is a Claim."""
    return Formula.of(reader.read_claim(text, given, variable=variable))


def read_steps(
    text: str | Sequence[Side], given: str | Given | Glossary = "", *, variable: str | None = None
) -> list[Formula]:
    """The steps of a statement, as `symbolic.reader.read_steps` reads them."""
    return [Formula.of(step) for step in reader.read_steps(text, given, variable=variable)]


def other_readings(
    text: str | Sequence[Side],
    given: str | Given | Glossary = "",
    *,
    variable: str | None = None,
    any_layout: bool = False,
) -> Iterator[tuple[Formula, str]]:
    """What else a statement may mean, each reading with a note. Try these before calling it wrong."""
    readings = reader.other_readings(text, given, variable=variable, any_layout=any_layout)
    return ((Formula.of(claim), note) for claim, note in readings)


def other_formulas(text: str, given: str | Given | Glossary = "") -> Iterator[tuple[Formula, str]]:
    """What else a question or a reference may mean, each reading with a note."""
    return ((Formula.of(formula), note) for formula, note in reader.other_formulas(text, given))


def as_formula(formula: object, given: str | Given | Glossary = "", variable: str | None = None) -> Formula:
    """The argument as a Formula. `variable` names what is about to be differentiated by, as a hint for text.

    >>> as_formula(as_formula("x^T A x"), given="A symmetric")
    Formula('x^T A x', given='x: n; A: n x n symmetric')
    """
    if isinstance(formula, Written):
        return Formula.of(redeclared(formula, given))
    if isinstance(formula, str):
        return read(formula, given, variable=variable)
    sympy = sys.modules.get("sympy")  # whoever holds one of its expressions has imported it
    if sympy is not None and isinstance(formula, sympy.Basic | sympy.MatrixBase):
        from symbolic.sympy_bridge import from_sympy

        return Formula.of(from_sympy(formula, given))
    if isinstance(formula, Real | Decimal) and not isinstance(formula, bool):
        if not isinstance(formula, Integral | Fraction) and not math.isfinite(formula):
            raise InputError(f"{formula} is not a real number")
        return read(str(formula), given)
    raise InputError(f"a formula is text, a Formula, a SymPy expression or a number, not {type(formula).__name__}")
