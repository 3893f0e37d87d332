"""novikoff prove"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from novikoff.cli.common import ResultCommand
from novikoff.cli.points import EPILOG, on_points
from outcomes.errors import InputError

if TYPE_CHECKING:
    from novikoff.proving import Proof
    from novikoff.results import Result


@click.command()
@on_points
def _at_work(X: Any, y: Any, offset: bool, theorem: str) -> Proof:
    from novikoff.proving import prove

    return prove(theorem, X, y, offset=offset)


# Here DATA is an option, and the rest is as in the other commands on points.
_ON_POINTS = [parameter for parameter in _at_work.params if isinstance(parameter, click.Option)]
_DATA = click.Option(["--data"], metavar="DATA", help="Show Novikoff's proof at work on these points.")


@click.command("prove", cls=ResultCommand, epilog=EPILOG, params=[_DATA, *_ON_POINTS])
@click.argument("theorem", required=False)
def command(theorem: str | None, data: str | None, offset: bool, **options: Any) -> Result:
    """Check a proof and print it, or list the theorems. THEOREM is a name from that list, or a file of your own."""
    from novikoff.proving import catalogue, prove
    from novikoff.proving.results import theorem_named

    if data is not None:
        name = theorem_named("novikoff" if theorem is None else theorem, offset, with_data=True)
        assert _at_work.callback is not None
        result: Result = _at_work.callback(data=data, theorem=name, offset=offset, **options)
        return result
    if given := [name for name, value in options.items() if value]:
        raise InputError(f"--{given[0]} needs points", hint="Add --data FILE.")
    if theorem is None and not offset:
        return catalogue()
    return prove("novikoff" if theorem is None else theorem, offset=offset)
