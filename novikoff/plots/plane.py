"""Labelled points laid on a plane, with what can be drawn among them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon

from novikoff.plots import look
from numeric.arrays import Array, largest, to_float
from numeric.points import Points
from outcomes.errors import InputError

_DRAWN = 3000  # points; of more, an even sample is drawn
_NUMBERED = 12  # points up to which each has its number beside it


def floats(values: Any) -> Array:
    """Exact numbers, rounded."""
    return np.array([to_float(value) for value in values])


class Plane:
    """Points of one or two dimensions as they are. Others are projected on a normal, and on the direction of most
    spread at right angles to it: so a hyperplane with that normal is a line, and distances to it are true."""

    def __init__(self, points: Points, normal: Any, name: str = r"$\theta$") -> None:
        try:
            coordinates = points.coordinates()
        except OverflowError:
            coordinates = np.array([np.inf])
        if largest(coordinates) > 1e150:
            raise InputError("the points are too far out to plot")
        self.labels, self.offset, self.dimension = points.labels, points.offset, points.dimension
        self.drawn = np.unique(np.linspace(0, len(points) - 1, min(len(points), _DRAWN)).astype(int))
        if self.dimension <= 2:
            self.basis = np.eye(self.dimension, 2)
            self.names = ("$x_1$", "$x_2$" * (self.dimension == 2))
        else:
            self.basis = _basis(coordinates[self.drawn], _reduced(normal, 0)[0])
            self.names = (f"distance along {name}", "the widest direction across it")
        self.xy = coordinates @ self.basis

    def frame(self, axes: Axes, also: Array | None = None) -> None:
        """Fix the view round the points. Angles are true unless that would squash them."""
        origin = np.zeros((int(not self.offset), 2))
        everything = np.vstack([self.xy, origin, *([] if also is None else [also])])
        low, high = everything.min(axis=0), everything.max(axis=0)
        size = high - low
        true = size.min() > size.max() / 4 or not size.min()
        size = np.full(2, size.max() or 2.0) if true else size
        middle = (low + high) / 2
        half = np.maximum(0.65 * size, 1e-12 * np.abs(middle))
        axes.set(xlim=(middle[0] - half[0], middle[0] + half[0]), ylim=(middle[1] - half[1], middle[1] + half[1]))
        axes.set_box_aspect(0.35 if self.dimension == 1 else 1)
        if self.dimension == 1:
            axes.set_yticks([])
        if not self.offset:
            axes.plot(0, 0, "+", color=look.INK, markersize=9, markeredgewidth=0.8, zorder=4, label="origin")

    def foot(self, theta: Any, b: Any) -> Array:
        """In a projection, which has no fixed view, a spot on the boundary to keep in sight."""
        normal, shift, _ = _reduced(theta, b)
        if self.dimension <= 2 or not normal.any() or abs(shift) > 1e150:
            return np.empty((0, 2))
        return np.array([[-shift / np.linalg.norm(normal), self.xy[0, 1]]])

    def scatter(self, axes: Axes, size: float = 1.0) -> None:
        """The points."""
        area = size * (46 if len(self.xy) <= 60 else 20 if len(self.xy) <= 600 else 7)
        for label in (-1, 1):
            chosen = self.xy[self.drawn[self.labels[self.drawn] == label]]
            style: dict[str, Any] = look.CLASSES[label] | ({"linewidths": 0.5 * (label < 0)} if area < 15 else {})
            if len(chosen):
                name = f"$y = {label:+d}$" + " (a sample)" * (len(self.drawn) < len(self.xy))
                axes.scatter(
                    chosen[:, 0], chosen[:, 1], s=area * (1 if label < 0 else 1.1), zorder=3, label=name, **style
                )

    def number(self, axes: Axes, first: int) -> None:
        """Each point's number, if they are few."""
        if len(self.xy) <= _NUMBERED:
            for spot in np.unique(self.xy, axis=0):
                text = ", ".join(str(i + first) for i in np.flatnonzero((self.xy == spot).all(axis=1)))
                axes.annotate(text, tuple(spot), xytext=(8, 7), textcoords="offset points", fontsize=9, zorder=6)

    def ring(self, axes: Axes, which: Sequence[int], label: str, area: float = 170) -> None:
        """Circle some points."""
        if 0 < len(which) <= 60:
            axes.scatter(self.xy[list(which), 0], self.xy[list(which), 1], s=area, label=label, **look.RING)

    def boundary(self, axes: Axes, theta: Any, b: Any, margin: bool = False) -> None:
        """The line `theta . x + b = 0`, with its positive side tinted or with the band between -1 and +1."""
        normal, shift, unit = _reduced(theta, b)
        normal = normal @ self.basis
        (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
        view = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
        if margin:
            band = _clip(_clip(view, normal, shift + unit), -normal, unit - shift)
            _fill(axes, band, facecolor=look.BAND, edgecolor=look.FAINT, linestyle="--", label="margin")
        else:
            side = _clip(view, normal, shift) if normal.any() or shift else view[:0]
            _fill(axes, side, facecolor=look.COLOURS[1], alpha=0.12, linewidth=0, label="classified $+1$")
        if normal.any():
            axes.plot(*_crossings(view, normal, shift).T, color=look.INK, linewidth=1.4, zorder=2, label="boundary")

    def hull(self, axes: Axes, spots: Array, label: int, name: str) -> None:
        """The convex hull of some spots, in a class's colour and line."""
        from scipy.spatial import ConvexHull, QhullError

        if not len(spots):
            return
        style: dict[str, Any] = {"color": look.COLOURS[label], "linestyle": "-" if label > 0 else "--", "label": name}
        try:
            corners = spots[ConvexHull(spots).vertices]
        except QhullError:  # the spots lie on one line
            axes.plot(*np.unique(spots, axis=0)[[0, -1]].T, linewidth=1.6, zorder=2, **style)
        else:
            _fill(axes, corners, color=look.COLOURS[label], alpha=0.14, linewidth=0)
            axes.plot(*np.vstack([corners, corners[:1]]).T, linewidth=1.3, zorder=2, **style)


def _reduced(theta: Any, b: Any) -> tuple[Array, float, float]:
    """Theta, b and 1, all over theta's largest entry, so that floats hold them."""
    top = max(map(abs, theta)) or 1
    return floats(t / top for t in theta), to_float(b / top), min(to_float(1 / top), 1e300)


def _basis(sample: Array, normal: Array) -> Array:
    centred = sample - sample.mean(axis=0)
    normal = normal if normal.any() else np.linalg.svd(centred, full_matrices=False)[2][0]
    normal = normal / np.linalg.norm(normal)
    rest = centred - np.outer(centred @ normal, normal)
    across = np.linalg.svd(rest[:: len(rest) // 300 + 1], full_matrices=False)[2][0]
    across = across if abs(across @ normal) < 0.5 else np.eye(len(normal))[np.argmin(np.abs(normal))]
    basis = np.linalg.qr(np.column_stack([normal, across]))[0]
    return np.column_stack([normal, basis[:, 1] * np.sign(basis[np.argmax(np.abs(basis[:, 1])), 1])])


def _edges(polygon: Array, normal: Array, shift: float) -> list[tuple[Array, bool, Array | None]]:
    """For each corner: itself, whether it is on the positive side, and where the edge from it meets the line."""
    heights = polygon @ normal + shift
    ends = zip(polygon, np.roll(polygon, -1, axis=0), heights, np.roll(heights, -1), strict=True)
    return [(p, g >= 0, p + (q - p) * g / (g - h) if (g >= 0) != (h >= 0) else None) for p, q, g, h in ends]


def _crossings(polygon: Array, normal: Array, shift: float) -> Array:
    return np.reshape([cut for _, _, cut in _edges(polygon, normal, shift) if cut is not None], (-1, 2))


def _clip(polygon: Array, normal: Array, shift: float) -> Array:
    """The part of a convex polygon where `normal . x + shift >= 0`."""
    corners = []
    for corner, inside, cut in _edges(polygon, normal, shift):
        corners += [corner] * bool(inside) + ([] if cut is None else [cut])
    return np.reshape(corners, (-1, 2))


def _fill(axes: Axes, corners: Array, **style: Any) -> None:
    if len(corners):
        axes.add_patch(Polygon(corners, zorder=1, **style))
