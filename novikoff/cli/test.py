"""novikoff test"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from novikoff.cli.common import ResultCommand, given_option, offset_option, wrt_option
from outcomes.errors import InputError

if TYPE_CHECKING:
    from novikoff.results import Result

_PERCEPTRON = ("offset", "loose", "both_classes")
_OPTIONS = {
    "perceptron": _PERCEPTRON,
    "batch-perceptron": _PERCEPTRON,
    "least-squares": ("loose", "full_rank"),
    "gradient": ("formula", "wrt", "given"),
}


@click.command("test", cls=ResultCommand)
@click.argument("target", metavar="FILE.py:FUNCTION")
@click.option("--as", "kind", type=click.Choice(list(_OPTIONS)), help="What it claims to be. Default: perceptron.")
@offset_option
@click.option("--loose", is_flag=True, help="Ask only for a separator, or for any minimiser.")
@click.option("--both-classes", is_flag=True, help="Perceptrons: leave out data of one class.")
@click.option("--full-rank", is_flag=True, help="Least squares: try only independent columns.")
@click.option("--formula", metavar="TEXT", help="Gradient: the formula whose gradient it computes.")
@wrt_option
@given_option
@click.option("--max-lines", type=click.IntRange(min=1), metavar="N", help="Lines after which a call is endless.")
@click.option("--patience", type=click.FloatRange(0.1, 1e6), metavar="SECONDS", help="Wait for a stuck call.")
def command(target: str, kind: str | None, max_lines: int | None, patience: float | None, **options: Any) -> Result:
    """Test your own perceptron, least squares or gradient.

    This runs FILE.py with your rights. It is no sandbox.
    """
    path, _, name = target.rpartition(":")
    if not path or not all(part.isidentifier() for part in name.split(".")):
        raise InputError(
            f"{target} does not name a function", hint="Write it as FILE.py:FUNCTION, such as mine.py:fit."
        )
    if path.lower().endswith(".ipynb"):
        raise InputError(f"{path} is a notebook", hint="Call a checker from novikoff.testing in one of its cells.")
    kind = kind or ("gradient" if options["formula"] else "perceptron")
    for option, value in options.items():
        if value and option not in _OPTIONS[kind]:
            raise InputError(f"--{option.replace('_', '-')} does not go with --as {kind}")
    if kind == "gradient" and not options["formula"]:
        raise InputError("--as gradient needs the formula", hint='Add it, as in --formula "||Y c - b||^2" --wrt c.')

    from novikoff.testing.checker import MAX_LINES, PATIENCE
    from novikoff.testing.process import Request, check_file

    return check_file(
        Request(path, name, kind, max_lines=max_lines or MAX_LINES, patience=patience or PATIENCE, **options)
    )
