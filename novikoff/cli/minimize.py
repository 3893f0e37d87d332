"""`novikoff minimize`."""

from __future__ import annotations

import click

from novikoff.cli.common import ResultCommand, given_option, problem_options
from novikoff.results import Result


@click.command("minimize", cls=ResultCommand)
@click.argument("formula")
@problem_options
@given_option
def command(formula: str, wrt: str | None, given: str, subject_to: tuple[str, ...], dual: bool) -> Result:
    """Find the minimiser, and show that it is one.

    \b
    novikoff minimize '||Y c - b||^2' --wrt c
    novikoff minimize '||w||^2 / 2' --wrt 'w, b' --subject-to 'y_i (w^T x_i + b) >= 1' --dual
    """
    from novikoff.optima import minimize

    return minimize(formula, wrt, given, "; ".join(subject_to), dual)
