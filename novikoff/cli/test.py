"""novikoff test"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from novikoff.cli.common import ResultCommand, given_option, offset_option, wrt_option
from novikoff.testing.kinds import OPTIONS, refuse_others
from outcomes.errors import InputError

if TYPE_CHECKING:
    from novikoff.results import Result


def _target(text: str) -> tuple[str, str]:
    path, _, name = text.rpartition(":")
    if not path or not all(part.isidentifier() for part in name.split(".")):
        raise InputError(f"{text} does not name a function", hint="Write it as FILE:NAME, such as mine.py:fit.")
    return path, name


@click.command("test", cls=ResultCommand)
@click.argument("target", metavar="FILE:NAME")
@click.option(
    "--as", "kind", type=click.Choice(list(OPTIONS)), metavar="KIND", help=f"{', '.join(OPTIONS)}. Default: perceptron."
)
@click.option("--strict", is_flag=True, help="Demand the lecture's very algorithm, and no variant.")
@offset_option
@click.option("--loose", is_flag=True, help="Ask only for a separator, or for any minimiser.")
@click.option("--both-classes", is_flag=True, help="Strict perceptrons: leave out data of one class.")
@click.option("--full-rank", is_flag=True, help="Strict least squares: try only independent columns.")
@click.option("--law", "laws", multiple=True, metavar="FILE:NAME", help="A law of your own; may be repeated.")
@click.option("--formula", metavar="TEXT", help="Gradient: the formula whose gradient it computes.")
@wrt_option
@given_option
@click.option("--max-lines", type=click.IntRange(min=1), metavar="N", help="Lines after which a call is endless.")
@click.option("--patience", type=click.FloatRange(0.1, 1e6), metavar="SECONDS", help="Wait for a stuck call.")
def command(target: str, kind: str | None, max_lines: int | None, patience: float | None, **options: Any) -> Result:
    """Test your own perceptron, solver, gradient or other algorithm.

    NAME is a function or a class in FILE, a script or a notebook. This runs it with your rights. It is no sandbox.
    """
    path, name = _target(target)
    kind = kind or ("gradient" if options["formula"] else "perceptron")
    refuse_others(kind, options, lambda option: "--law" if option == "laws" else f"--{option.replace('_', '-')}")
    if kind == "gradient" and not options["formula"]:
        raise InputError("--as gradient needs the formula", hint='Add it, as in --formula "||Y c - b||^2" --wrt c.')
    laws = [_target(law) for law in options.pop("laws")]

    from novikoff.testing.checker import MAX_LINES, PATIENCE
    from novikoff.testing.process import Request, check_file

    return check_file(Request(path, name, kind, laws, options, max_lines or MAX_LINES, patience or PATIENCE))
