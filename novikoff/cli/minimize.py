"""`novikoff minimize`."""

from __future__ import annotations

import click

from novikoff.cli.common import ResultCommand, given_option, wrt_option
from novikoff.results import Result


@click.command("minimize", cls=ResultCommand)
@click.argument("formula")
@wrt_option
@given_option
def command(formula: str, wrt: str | None, given: str) -> Result:
    """Set the gradient to zero, solve, and show that it is a minimum.

    \b
    novikoff minimize '||Y c - b||^2' --wrt c
    """
    from novikoff.minimizers import minimize

    return minimize(formula, wrt, given)
