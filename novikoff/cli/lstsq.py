"""novikoff lstsq"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from novikoff.cli.common import ResultCommand
from novikoff.cli.points import EPILOG, float_option, listed, on_points

if TYPE_CHECKING:
    from novikoff.learning.shown import OnPoints


@click.command("lstsq", cls=ResultCommand, epilog=EPILOG)
@on_points
@click.option("--margins", default="1", metavar="1,2,1", help="One margin for all the points, or one each. Default: 1.")
@float_option
def command(X: Any, y: Any, offset: bool, margins: str, floats: bool) -> OnPoints:
    """Fit a hyperplane by least squares, and say whether it separates."""
    from novikoff.learning import least_squares_fit

    return least_squares_fit(X, y, offset, margins=listed(margins), exact=not floats)
