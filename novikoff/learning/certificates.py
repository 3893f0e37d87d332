"""Separability, with its certificate explained in words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

import numeric.separability
from novikoff.documents.model import Block, Document, Equations, Math, Paragraph, Table, prose
from novikoff.learning import wording
from novikoff.learning.shown import OnPoints
from numeric.arrays import Array
from outcomes.status import Status

if TYPE_CHECKING:
    import matplotlib.figure

_ROWS = 12  # of the table of weights


@dataclass(frozen=True, eq=False)
class Separability(OnPoints, numeric.separability.Separability):
    """An exact verdict on whether a hyperplane separates the points. It is true if one does."""

    json_extras = ("radius", "margin", "bound", "explanation")

    @property
    def exit_code(self) -> int:
        return int(not self.separable)

    @property
    def explanation(self) -> str:
        """Why the verdict holds, in words."""
        if self.separable:
            return (
                "The hyperplane below has every point strictly on its own side, and no other has a wider margin. "
                f"It rests on {self.named(self.support)}."
            )
        return self._overlap() if self.offset else self._balance()

    @property
    def overlap(self) -> Array | None:
        """If the points are not separable with offset: a point in the convex hulls of both classes."""
        if self.weights is None or not self.offset:
            return None
        return np.asarray(sum(2 * self.weights[i] * self._points.point(i) for i in self._side(1)))

    def _side(self, label: int) -> list[int]:
        return [i for i in self.support if self._points.labels[i] == label]

    def _overlap(self) -> str:
        (few, label), (many, other) = sorted([(self._side(1), "+1"), (self._side(-1), "-1")], key=lambda s: len(s[0]))
        at, sizes = wording.vector(self.overlap), (len(few), len(many))
        first, second = f"{self.named(few)} (labelled {label})", f"{self.named(many)} (labelled {other})"
        if sizes == (1, 1):
            return f"Both {first} and {second} are at {at}, and no point lies on both sides of a hyperplane."
        if sizes == (2, 2):
            fact = f"The two diagonals cross: the segment between {first} meets the one between {second} at {at}."
        elif len(few) == 1:
            shape = {2: "on the segment between", 3: "in the triangle of"}.get(len(many), "in the convex hull of")
            fact = f"{first.capitalize()} lies {shape} {second}, at {at}."
        else:
            fact = f"The convex hulls overlap: {at} is a weighted mean of {first}, and also of {second}."
        return f"{fact} A separating hyperplane would need that spot on both of its sides."

    def _balance(self) -> str:
        if len(self.support) == 1:
            return f"{self.named(self.support).capitalize()} is the origin, which lies on every such hyperplane."
        return (
            f"Multiplied by their labels, {self.named(self.support)} have the origin as a weighted mean. "
            "So for any hyperplane through the origin their margins average zero, and cannot all be positive."
        )

    def verdict(self, status: Status | None = "proved") -> Paragraph:
        """The verdict and its reason."""
        words = "separable" if self.separable else "not separable"
        return Paragraph(f"The points are {words} {wording.kind(self.offset)}. {self.explanation}", status)

    def certificate(self) -> list[Block]:
        """What a reader can check by hand."""
        if self.weights is not None:
            return self._weights(self.weights)
        assert self.b is not None
        of = " of the points $[x, 1]$" * self.offset
        sizes = [
            wording.equation("R^2", self.radius_squared, prose(f"the radius{of} is {wording.number(self.radius)}")),
            wording.equation(
                r"\gamma^2", self.margin_squared, prose(f"the margin{of} is {wording.number(self.margin or 0.0)}")
            ),
            wording.equation(r"(R/\gamma)^2", self.bound, "Novikoff's bound on the perceptron's updates from zero"),
        ]
        return [
            wording.weights(self.theta, self.b, self.offset),
            *wording.boundary(self.theta, self.b),
            Equations(sizes),
        ]

    def _weights(self, weights: Array) -> list[Block]:
        points = self._points
        rows = [
            [
                str(i + self.first),
                wording.vector(points.point(i), 4),
                f"{points.labels[i]:+d}",
                wording.number(weights[i]),
            ]
            for i in self.support[:_ROWS]
        ]
        rest = len(self.support) - len(rows)
        more = f" The table leaves out {rest} of them; the JSON form has them all." * bool(rest)
        sums = r"$\sum_i w_i y_i x_i = 0$" + r" and $\sum_i w_i y_i = 0$" * self.offset
        return [
            Table(["point", Math("x"), Math("y"), ["weight ", Math("w")]], rows),
            Paragraph(prose(f"The weights sum to 1, and exactly {sums}.{more}")),
        ]

    def document(self) -> Document:
        caption = (
            "The widest separator and its margin." if self.separable else "Why no hyperplane separates the points."
        )
        return self.page(f"Separability {wording.kind(self.offset)}", [self.verdict(), *self.certificate()], caption)

    def figure(self) -> matplotlib.figure.Figure:
        from novikoff.plots.separators import separability_figure

        return separability_figure(self, self.first)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"support": self.renumbered(self.support)}


def separability(X: Any, y: Any, offset: bool = False, *, exact: bool | None = None) -> Separability:
    """Decide exactly whether a hyperplane separates the points, with a checked certificate either way.

    A NumPy float stands for its binary value, or with `exact=True` for the decimal that it prints as.

    >>> found = separability([[1, 2], [-1, -1], [1, -2]], [1, 1, -1])
    >>> found.separable, found.bound
    (True, Fraction(65, 1))
    """
    return Separability.of(numeric.separability.separability(X, y, offset, exact=exact))
