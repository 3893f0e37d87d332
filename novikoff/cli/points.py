"""What the commands on labelled points share: the DATA argument, the options that say how to read it, and --plot."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from novikoff.cli.common import offset_option

if TYPE_CHECKING:
    from novikoff.learning.shown import OnPoints

EPILOG = """DATA is a CSV, TSV, whitespace, xlsx, Octave, LIBSVM or ARFF file, - for standard input, or typed points
such as '1,2:+ -1,-1:+ 1,-2:-'. Points are numbered from 1."""

float_option = click.option("--float", "floats", is_flag=True, help="Compute in float64 instead of exactly.")

_READING = {
    "label": click.option("--label", metavar="COLUMN", help="The labels' column, by heading or number."),
    "positive": click.option("--positive", metavar="CLASS", help="The class or classes that are +1."),
    "negative": click.option("--negative", metavar="CLASS", help="The class or classes that are -1."),
    "ignore": click.option("--ignore", metavar="COLUMN", multiple=True, help="A column to leave out. May be repeated."),
    "keep": click.option("--keep", metavar="COLUMN", multiple=True, help="A doubtful column that is a feature."),
    "decimal": click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, if it is in doubt."),
    "sheet": click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
}


def on_points(function: Callable[..., OnPoints]) -> Callable[..., OnPoints]:
    """Give a command's function `X`, `y` and `offset`, and plot its result if asked."""

    @functools.wraps(function)
    def command(data: str, plot: str | None, **options: Any) -> OnPoints:
        from novikoff.data import read_data
        from novikoff.plots.saving import plot_format

        if plot is not None:
            plot_format(plot)  # a bad name is refused before the work, not after
        dataset = read_data(data, **{name: options.pop(name) for name in _READING})
        result = function(dataset.X, dataset.y, **options).read_from(dataset)
        if plot is not None:
            result.plot(plot)
        return result

    plot_option = click.option("--plot", metavar="FILE", help="Save a picture as .png, .pdf or .svg.")
    decorated: Callable[..., OnPoints] = command
    for decorate in [*reversed(_READING.values()), plot_option, offset_option, click.argument("data")]:
        decorated = decorate(decorated)
    return decorated


def listed(text: str) -> list[str]:
    """The numbers of an option such as `--start 2,2`, still as text."""
    return text.strip(" ()[]").replace(",", " ").split()
