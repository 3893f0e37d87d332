"""`novikoff maximize`."""

from __future__ import annotations

import click

from novikoff.cli.common import ResultCommand, given_option, problem_options
from novikoff.results import Result


@click.command("maximize", cls=ResultCommand)
@click.argument("formula")
@problem_options
@given_option
def command(formula: str, wrt: str | None, given: str, subject_to: tuple[str, ...], dual: bool) -> Result:
    """Find the maximiser, and show that it is one.

    \b
    novikoff maximize 'sum_k c_k log(p_k)' --wrt p --subject-to 'sum(p) = 1'
    """
    from novikoff.optima import maximize

    return maximize(formula, wrt, given, "; ".join(subject_to), dual)
