"""`novikoff derive`."""

from __future__ import annotations

import click

from novikoff.cli.common import ResultCommand, given_option, wrt_option
from novikoff.results import Result


@click.command("derive", cls=ResultCommand)
@click.argument("formula")
@wrt_option
@given_option
@click.option("--order", type=click.IntRange(1, 2), help="2 for the Hessian.")
@click.option(
    "--method",
    type=click.Choice(["differentials", "components", "sympy"]),
    default="differentials",
    help="components goes through the entries, as course notes do; sympy adds SymPy's scalar derivatives.",
)
def command(formula: str, wrt: str | None, given: str, order: int | None, method: str) -> Result:
    """Derive a gradient, Jacobian or Hessian in checked steps.

    \b
    novikoff derive 'x^T A x' --wrt x --given 'A symmetric'
    """
    from novikoff.derivations import derive

    return derive(formula, wrt, given, order, method)
