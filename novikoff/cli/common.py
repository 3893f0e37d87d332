"""What the commands share: their flags, and how a result is printed, saved and turned into an exit code."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from novikoff.results import Result

given_option = click.option(
    "--given", default="", metavar="TEXT", help="Declarations, such as 'A: n x n symmetric; x: n'."
)
wrt_option = click.option("--wrt", metavar="NAME", help="The variable. Not needed where only one name can be meant.")
offset_option = click.option("--offset", is_flag=True, help="Allow an offset b, so the boundary may miss the origin.")


class ResultCommand(click.Command):
    """A command whose function returns a Result and prints nothing. It gains --json and --out.

    Use it as `@click.command(cls=ResultCommand)`. An argument may start with a minus sign.
    """

    ignore_unknown_options = True

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += [
            click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object."),
            click.Option(["--out"], metavar="FILE", help="Also save as .md, .tex, .html, .pdf, .svg or .txt."),
        ]

    def compute(self, words: Sequence[str]) -> Result:
        """The result for a command line's words, with nothing printed or saved."""
        return self._result(self.make_context(self.name, list(words)))

    def _result(self, ctx: click.Context) -> Result:
        function: Callable[..., Result] | None = self.callback
        assert function is not None
        return ctx.invoke(function, **{k: v for k, v in ctx.params.items() if k not in ("as_json", "out")})

    def invoke(self, ctx: click.Context) -> None:
        result = self._result(ctx)
        if ctx.params["out"]:
            result.save(ctx.params["out"])
        if ctx.params["as_json"]:
            click.echo(json.dumps(result.to_json(), indent=2))
        else:
            from novikoff.documents.terminal import show

            show(result.document())
        ctx.exit(result.exit_code)
