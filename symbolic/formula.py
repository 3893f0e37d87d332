"""A formula: a tree, together with what its names stand for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from symbolic import printing
from symbolic.context import Context
from symbolic.shapes import Shape
from symbolic.tree import Derivative, Differential, Node
from symbolic.walk import nodes

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def _is_pending(node: Node) -> bool:
    return isinstance(node, Derivative) or (isinstance(node, Differential) and node.arg is not node.variable)


@dataclass(frozen=True, repr=False)
class Formula:
    """A formula with known shapes. Its plain, Unicode and LaTeX texts all read back, under its `given`.

    >>> from symbolic.build import TWO, mul, symbol
    >>> A, x = symbol("A", "n", "n"), symbol("x", "n")
    >>> Formula(mul(TWO, A, x), Context({"A": A, "x": x}))
    Formula('2 A x', given='A: n x n; x: n')
    """

    node: Node
    context: Context = field(default_factory=Context, compare=False)

    def __str__(self) -> str:
        return printing.plain(self.node, self.context)

    def __repr__(self) -> str:
        given = self.given
        return f"Formula({str(self)!r}, given={given!r})" if given else f"Formula({str(self)!r})"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex}$"

    @property
    def latex(self) -> str:
        """The formula in LaTeX, which needs only amsmath and amssymb."""
        return printing.latex(self.node, self.context)

    @property
    def unicode(self) -> str:
        """The formula for a terminal."""
        return printing.unicode(self.node, self.context)

    @property
    def shape(self) -> Shape:
        """Rows and columns, each a letter or a number: a scalar is (1, 1) and a vector ("n", 1)."""
        return self.node.shape

    @property
    def given(self) -> str:
        """The declarations under which the formula's text reads back."""
        return printing.given_text(self.context, self.node)

    def evaluate(self, values: Mapping[str, Any]) -> NDArray[np.float64]:
        """The value at arrays given by name. Vectors are flat, and sizes come from the arrays."""
        from symbolic.values import evaluate

        return evaluate(self.worked_out().node, values, known=self.context.symbols)

    def worked_out(self) -> Formula:
        """The formula with each derivative in it replaced by its value."""
        if not any(map(_is_pending, nodes(self.node))):
            return self
        from symbolic.calculus import work_out

        return Formula(work_out(self.node), self.context)

    def to_numpy(self, name: str = "f") -> str:
        """The source of a Python function that computes the formula with NumPy."""
        from symbolic.printing.numpy_source import source

        return source(self.worked_out().node, self.context, name)

    def to_sympy(self) -> Any:
        """The formula as a SymPy expression, in which vectors and matrices are MatrixSymbols."""
        from symbolic.sympy_bridge import to_sympy

        return to_sympy(self)
