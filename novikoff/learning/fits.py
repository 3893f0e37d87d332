"""Least squares, and the least-squares procedure for labelled points, as they are shown."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numeric.least_squares
from novikoff.documents.model import Block, Document, Equations, Math, Paragraph, Table, prose
from novikoff.learning import wording
from novikoff.learning.certificates import Separability
from novikoff.learning.shown import OnPoints
from novikoff.results import Result
from numeric.separability import decide, decide_briefly

if TYPE_CHECKING:
    import matplotlib.figure

_ROWS = 20  # points up to which each has a row in the table

_CASES = {
    "square": "$Y$ is square and invertible, so $c = Y^{-1} b$.",
    "overdetermined": r"$Y$ is tall and $Y^\top Y$ is invertible, so $c = (Y^\top Y)^{-1} Y^\top b$.",
    "singular": r"$Y^\top Y$ is singular, so $c = Y^{+} b$: the limit of $(Y^\top Y + \epsilon I)^{-1} Y^\top b$ "
    r"as $\epsilon$ falls to 0, and the shortest of the minimisers.",
}


def _solved(found: numeric.least_squares.LeastSquares) -> list[Block]:
    shape = rf"${len(found.residual)} \times {len(found.solution)}$, rank {found.rank}"
    return [
        Paragraph(prose(f"The {found.case} case ({shape}): {_CASES[found.case]}")),
        Equations([wording.equation("c", found.solution), wording.equation(r"\|Y c - b\|^2", found.squared_error)]),
    ]


@dataclass(frozen=True, eq=False)
class LeastSquares(Result, numeric.least_squares.LeastSquares):
    """The shortest c that minimises `||Y c - b||`."""

    @property
    def exit_code(self) -> int:
        return 0

    def document(self) -> Document:
        return Document("Least squares" + ", in floats" * (not self.exact), _solved(self))


@dataclass(frozen=True, eq=False)
class Fit(OnPoints, numeric.least_squares.Fit):
    """The hyperplane of the least-squares procedure, and whether it separates the points."""

    @property
    def exit_code(self) -> int:
        return int(not self.separates)

    @cached_property
    def separability(self) -> Separability:
        """Whether any hyperplane separates the points. Computed on first use."""
        return Separability.of(decide(self._points), _source=self._source)

    def document(self) -> Document:
        row = "y_i [x_i, 1]" if self.offset else "y_i x_i"
        parts = r" Its last entry is the offset, and the rest is $\theta$." * self.offset
        blocks: list[Block] = [
            Paragraph(prose(f"Row $i$ of $Y$ is ${row}$, $b$ holds the margins asked for, and $c$ is sought.{parts}")),
            *_solved(self),
            *wording.boundary(self.theta, self.b),
            *([self._table()] if len(self._points) <= _ROWS else []),
            Paragraph(self._verdict()),
        ]
        title = f"Least squares {wording.kind(self.offset)}" + ", in floats" * (not self.exact)
        return self.page(title, blocks, "The least-squares boundary.")

    def _table(self) -> Table:
        points = self._points
        rows = [
            [
                str(i + self.first),
                wording.vector(points.point(i), 5),
                f"{points.labels[i]:+d}",
                wording.number((points.numbers(points.rows[i]) * self.solution).sum()),
                "misclassified" * (i in self.misclassified),
            ]
            for i in range(len(points))
        ]
        return Table(["point", Math("x"), Math("y"), Math("(Y c)_i"), ""], rows)

    def _verdict(self) -> str:
        if self.separates:
            return "The result separates the points."
        wrong = (
            f"it misclassifies {len(self.misclassified):,} of {len(self._points):,} ({self.named(self.misclassified)})"
        )
        found = decide_briefly(self._points)
        other = " Yet they are separable." if found else " No hyperplane of this kind separates them."
        return f"The result does not separate the points: {wrong}.{other * (found is not None)}"

    def figure(self) -> matplotlib.figure.Figure:
        from novikoff.plots.separators import fit_figure

        return fit_figure(self, self.first)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"misclassified": self.renumbered(self.misclassified)}


def least_squares(Y: Any, b: Any, *, exact: bool | None = None) -> LeastSquares:
    """The shortest c that minimises `||Y c - b||`, and which of the three cases gave it.

    >>> found = least_squares([[1, 0], [0, 1], [1, 1]], [1, 1, 1])
    >>> found.case, found.solution.tolist()
    ('overdetermined', [Fraction(2, 3), Fraction(2, 3)])
    """
    return LeastSquares.of(numeric.least_squares.least_squares(Y, b, exact=exact))


def least_squares_fit(X: Any, y: Any, offset: bool = False, *, margins: Any = 1, exact: bool | None = None) -> Fit:
    """The least-squares procedure: ask for `y_i (theta . x_i + b) = margins_i`, and come as near as possible.

    >>> least_squares_fit([[1, 2], [2, 0], [3, 1], [2, 3]], [1, 1, -1, -1], offset=True).separates
    True
    """
    return Fit.of(numeric.least_squares.fit(X, y, offset, margins=margins, exact=exact))
