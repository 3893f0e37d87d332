"""novikoff perceptron"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from novikoff.cli.common import ResultCommand
from novikoff.cli.points import EPILOG, float_option, listed, on_points
from outcomes.errors import InputError

if TYPE_CHECKING:
    from novikoff.learning.shown import OnPoints


@click.command("perceptron", cls=ResultCommand, epilog=EPILOG)
@on_points
@click.option("--order", metavar="3,2,1", help="The order in which the points are visited.")
@click.option("--start", metavar="2,2", help="The first theta; with --offset, b may follow. Default: zero.")
@click.option("--batch", is_flag=True, help="Add all the misclassified points at once.")
@click.option("--step", metavar="ETA", help="With --batch, the constant step. Default: 1.")
@click.option("--max-epochs", type=click.IntRange(0), metavar="N", help="Stop after this many passes over the points.")
@click.option("--trace", type=click.IntRange(0), metavar="N", help="Show this many updates.")
@float_option
def command(
    X: Any, y: Any, order: str | None, start: str | None, batch: bool, step: str | None, floats: bool, **options: Any
) -> OnPoints:
    """Run the perceptron, and show each update."""
    from novikoff.learning import batch_perceptron, perceptron

    options |= {"start": None if start is None else listed(start), "exact": not floats}
    if batch:
        if order is not None:
            raise InputError("--order does not apply to --batch, which takes all the points at once")
        return batch_perceptron(X, y, step=1 if step is None else step, **options)
    if step is not None:
        raise InputError("--step applies only to --batch")
    if order is not None and sorted(listed(order)) != sorted(str(i + 1) for i in range(len(X))):
        raise InputError(f"--order must list each of the points 1 to {len(X)} once, not {order[:60]}")
    return perceptron(X, y, order=None if order is None else [int(i) - 1 for i in listed(order)], **options)
