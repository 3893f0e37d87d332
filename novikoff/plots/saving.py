"""A plot as a file."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, get_args

from novikoff.documents.figures import Picture, picture
from novikoff.documents.model import Figure
from novikoff.files import FilePath, check_writable, write_whole
from outcomes.errors import InputError

if TYPE_CHECKING:
    import matplotlib.figure


def plot_format(path: FilePath) -> Picture:
    """The format that a path's suffix asks for. A path that a plot cannot be saved at is refused."""
    kinds: dict[str, Picture] = {f".{kind}": kind for kind in get_args(Picture)}
    if (suffix := Path(path).suffix.lower()) not in kinds:
        raise InputError(f"cannot save a plot as {path}", hint=f"End the name in one of {' '.join(kinds)}")
    check_writable(path)
    return kinds[suffix]


def save_plot(figure: matplotlib.figure.Figure, path: FilePath) -> None:
    """Write the figure, whole or not at all."""
    write_whole(path, picture(Figure(lambda: figure, ""), plot_format(path)))
