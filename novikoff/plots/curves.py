"""The curves of a descent."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from novikoff.plots import look
from numeric.arrays import Array
from numeric.descent import Descent


def descent_figure(descent: Descent) -> Figure:
    """The loss, if it is known, and the length of each step against the threshold."""
    steps = np.array([entry.steps for entry in descent.history])
    with_loss = descent.loss is not None
    figure = look.new_figure(7.2 if with_loss else 4.6, 3.2)
    outcome = "Not converged" if descent.outcome == "exhausted" else descent.outcome.capitalize()
    figure.suptitle(f"{outcome} after {descent.steps:,} step{'s' * (descent.steps != 1)}", color=look.INK)
    if with_loss:
        losses = np.array([entry.loss for entry in descent.history], dtype=float)
        _curve(figure.add_subplot(1, 2, 1), steps, losses, "Loss")
    axes = figure.add_subplot(1, 1 + with_loss, 1 + with_loss)
    lengths = np.array([entry.step_norm or np.nan for entry in descent.history], dtype=float)
    _curve(axes, steps, lengths, "Length of the step")
    if descent.threshold and not descent.diverged and axes.get_yscale() == "log":
        axes.axhline(descent.threshold, color=look.FAINT, linestyle="--", linewidth=1, label="threshold")
        axes.legend(frameon=False, fontsize=9)
    return figure


def _curve(axes: Axes, steps: Array, values: Array, title: str) -> None:
    plottable = np.abs(values) < 1e200
    steps, values = steps[plottable], values[plottable]
    axes.plot(steps, values, color=look.COLOURS[1], linewidth=1.5, marker="o" * (len(steps) <= 40), markersize=3.5)
    if len(values) and values.min() > 0 and values.max() > 100 * values.min():
        axes.set_yscale("log")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.grid(color=look.BAND, linewidth=0.6)
    look.dress(axes, title, "steps taken")
