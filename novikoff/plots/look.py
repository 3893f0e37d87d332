"""The one look of every plot. Shape and fill carry each meaning that colour does, so a grey print loses nothing."""

from __future__ import annotations

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

INK, FAINT, BAND = "#1a1a1a", "#8a8a8a", "#e9e9e9"
COLOURS = {1: "#0b5394", -1: "#d9730d"}
CLASSES: dict[int, dict[str, Any]] = {
    1: {"marker": "o", "facecolors": COLOURS[1], "edgecolors": "white", "linewidths": 0.4},
    -1: {"marker": "s", "facecolors": "white", "edgecolors": COLOURS[-1], "linewidths": 1.2},
}
RING: dict[str, Any] = {"marker": "o", "facecolors": "none", "edgecolors": INK, "linewidths": 1.0, "zorder": 5}


def new_figure(width: float, height: float) -> Figure:
    """A figure of this many inches."""
    return Figure(figsize=(width, height), layout="constrained", facecolor="white")


def dress(axes: Axes, title: str, across: str = "", up: str = "") -> None:
    """Title and label the axes, and quieten their frame."""
    axes.set_title(title, loc="left", fontsize=11, color=INK)
    axes.set_xlabel(across, fontsize=10)
    axes.set_ylabel(up, fontsize=10)
    axes.tick_params(labelsize=8.5, color=FAINT)
    for spine in axes.spines.values():
        spine.set(color=FAINT, linewidth=0.6)


def legend(axes: Axes) -> None:
    """A legend beside the axes, where it hides no point."""
    axes.legend(loc="upper left", bbox_to_anchor=(1.02, 1), frameon=False, fontsize=9, labelspacing=0.9)
