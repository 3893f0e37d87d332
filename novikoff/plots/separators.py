"""Pictures of a separability verdict, of a perceptron's run, and of a least-squares fit."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from novikoff.plots import look
from novikoff.plots.plane import Plane, floats
from numeric.least_squares import Fit
from numeric.perceptron import Training
from numeric.points import Points
from numeric.separability import Separability

_PANELS, _ACROSS = 15, 5  # small multiples


def separability_figure(found: Separability, first: int) -> Figure:
    """The widest separator with its margin, or the overlap that forbids one. Points are numbered from `first`."""
    figure = _sized(found._points)
    axes = figure.add_subplot()
    if found.separable:
        plane = Plane(found._points, found.theta)
        plane.frame(axes)
        plane.boundary(axes, found.theta, found.b, margin=True)
        plane.ring(axes, found.support, "holds it in place")
        _finish(axes, plane, first, "The widest separator" + " of the points $[x, 1]$" * found.offset)
    else:
        _overlap(axes, found, first)
    return figure


def fit_figure(fit: Fit, first: int) -> Figure:
    """The boundary of the least-squares procedure, with the points that it gets wrong."""
    figure = _sized(fit._points)
    axes, plane = figure.add_subplot(), Plane(fit._points, fit.theta)
    plane.frame(axes)
    plane.boundary(axes, fit.theta, fit.b)
    plane.ring(axes, fit.misclassified, "misclassified")
    _finish(axes, plane, first, f"Least squares: {len(fit.misclassified):,} of {len(plane.xy):,} misclassified")
    return figure


def run_figure(run: Training, trace: Sequence[Any], found: Separability | None, first: int) -> Figure:
    """The last boundary, or the overlap if `found` says there can be none, over a panel for each early update."""
    points = run._problem.points
    shown = trace[: _PANELS if run.converged else 2 * _ACROSS]
    lines = math.ceil(len(shown) / _ACROSS)
    heights = (2.4, 0.85) if points.dimension == 1 else (4.4, 1.62)
    figure = look.new_figure(7.2, heights[0] + (heights[1] * lines + 0.3) * bool(lines))
    top: Figure | SubFigure = figure
    if shown:
        grid = figure.add_gridspec(2, 1, height_ratios=[heights[0], heights[1] * lines + 0.3])
        top, bottom = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
        which = "each update" if len(shown) == run.updates else f"the first {len(shown)} of {run.updates:,} updates"
        bottom.suptitle(f"The boundary after {which}; the mistake is circled", fontsize=10, color=look.INK)
        for k, update in enumerate(shown, 1):
            _panel(bottom.add_subplot(lines, _ACROSS, k), points, update, k, first)
    axes = top.add_subplot()
    if found is not None and not found.separable:
        _overlap(axes, found, first)
    else:
        plane = Plane(points, run.theta)
        plane.frame(axes, also=plane.foot(run.theta, run.b))
        plane.boundary(axes, run.theta, run.b)
        outcome = "Converged" if run.converged else "Not converged"
        _finish(axes, plane, first, f"{outcome} after {run.updates:,} update{'s' * (run.updates != 1)}")
    return figure


def _panel(axes: Axes, points: Points, update: Any, k: int, first: int) -> None:
    plane = Plane(points, update.after)
    plane.frame(axes, also=plane.foot(update.after, update.b_after))
    plane.boundary(axes, update.after, update.b_after)
    plane.scatter(axes, size=0.35)
    single = hasattr(update, "point")
    plane.ring(axes, [update.point] if single else update.points, "", area=75)
    look.dress(axes, "")
    cause = f"point {update.point + first}" if single else f"{update.misclassified:,} missed"
    axes.set_title(f"{k}: {cause}", loc="left", fontsize=8.5, pad=3)
    axes.set(xticks=[], yticks=[])


def _overlap(axes: Axes, found: Separability, first: int) -> None:
    points, support = found._points, list(found.support)
    assert found.weights is not None
    # A projection keeps the overlap. The least-squares normal shows how little of it there is.
    plane = Plane(points, np.linalg.lstsq(points.floats, np.ones(len(points)))[0][: points.dimension], "the best fit")
    labels, weights = plane.labels, floats(found.weights[support])
    if found.offset:
        plane.frame(axes)
        for label in (1, -1):
            plane.hull(axes, plane.xy[labels == label], label, f"hull of ${label:+d}$")
        shared, title = weights @ plane.xy[support], "Not separable: the convex hulls overlap"
    else:
        signed = plane.xy * labels[:, None]
        plane.frame(axes, also=signed)
        plane.hull(axes, signed, 1, "hull of the $y_i x_i$")
        mirrored = signed[plane.drawn[labels[plane.drawn] < 0]]
        if len(mirrored):
            across, up = mirrored.T
            axes.scatter(across, up, marker="x", s=24, color=look.COLOURS[-1], zorder=3, label="$-x$, for $y = -1$")
        shared, title = np.zeros(2), "Not separable: the hull holds the origin"
    name = "in both hulls" if found.offset else "weighted mean"
    axes.plot(*shared, "*", color=look.INK, markeredgecolor="white", markersize=16, zorder=6, label=name)
    plane.ring(axes, support, "in the certificate")
    _finish(axes, plane, first, title)


def _sized(points: Points) -> Figure:
    return look.new_figure(6.6, 2.4 if points.dimension == 1 else 4.8)


def _finish(axes: Axes, plane: Plane, first: int, title: str) -> None:
    plane.scatter(axes)
    plane.number(axes, first)
    look.dress(axes, title, *plane.names)
    look.legend(axes)
