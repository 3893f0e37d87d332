"""novikoff separable"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from novikoff.cli.common import ResultCommand
from novikoff.cli.points import EPILOG, on_points

if TYPE_CHECKING:
    from novikoff.learning.shown import OnPoints


@click.command("separable", cls=ResultCommand, epilog=EPILOG)
@on_points
def command(X: Any, y: Any, offset: bool) -> OnPoints:
    """Decide exactly whether a hyperplane separates the points."""
    from novikoff.learning import separability

    return separability(X, y, offset)
