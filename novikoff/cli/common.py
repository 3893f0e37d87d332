"""What the commands share: their flags, and how a result is printed, saved and turned into an exit code."""

from __future__ import annotations

import re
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


def problem_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """What `minimize` and `maximize` share."""
    unknowns = click.option("--wrt", metavar="NAMES", help="The unknowns, as in 'w, b', or one row, as in 'mu_k'.")
    constraints = click.option("--subject-to", multiple=True, metavar="TEXT", help="Such as 'sum(p) = 1; p >= 0'.")
    return unknowns(constraints(click.option("--dual", is_flag=True, help="Derive the dual problem.")(command)))


class ResultCommand(click.Command):
    """A command whose function returns a Result and prints nothing. It gains --json and --out.

    Use it as `@click.command(cls=ResultCommand)`. An argument may start with a minus sign.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += [
            click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object."),
            click.Option(["--out"], metavar="FILE", help="Also save as .md, .tex, .html, .pdf, .svg or .txt."),
        ]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Set the arguments apart behind `--`, so that click takes none of them for a flag."""
        if args == ["-h"] or not args:
            return super().parse_args(ctx, args)
        options = {
            name: param
            for param in self.get_params(ctx)
            for name in param.opts + param.secondary_opts
            if isinstance(param, click.Option) and name != "-h"
        }
        flags: list[str] = []
        arguments: list[str] = []
        words = iter(args)
        for word in words:
            name, equals, _ = word.partition("=")
            if word == "--":
                arguments += words
            elif name in options:
                flags.append(word)
                if not (equals or options[name].is_flag):
                    flags.append(next(words, "--"))
                    if flags[-1] == "--" or flags[-1] in options:
                        raise click.UsageError(f"{name} needs a value.", ctx)
            elif re.fullmatch(r"--[A-Za-z][\w-]*", name) or re.sub("^[-–—]", "--", name) in options:
                raise _no_such_flag(name, list(options), ctx)
            else:
                arguments.append(word)
        counts = [param.nargs for param in self.params if isinstance(param, click.Argument)]
        if -1 not in counts and len(arguments) > sum(counts):
            if stray := [word for word in arguments if re.fullmatch("-[A-Za-z]+", word)]:
                raise _no_such_flag(stray[-1], list(options), ctx)
            extra = " ".join(arguments[sum(counts) :])
            raise click.UsageError(
                f"{extra!r} is left over. Put quotes round a formula or name with blanks in it.", ctx
            )
        return super().parse_args(ctx, [*flags, "--", *arguments])

    def compute(self, words: Sequence[str], refusing: Sequence[str] = ()) -> Result:
        """The result for a command line's words, with nothing printed or saved.

        The flags in `refusing` are not allowed, and neither are those that only print or save.
        """
        for word in words:
            if (flag := word.partition("=")[0]) in ("--out", "--json", "--help", *refusing):
                raise click.UsageError(f"{flag} cannot be used here.")
        return self._result(self.make_context(self.name, list(words), help_option_names=[]))

    def _result(self, ctx: click.Context) -> Result:
        function: Callable[..., Result] | None = self.callback
        assert function is not None
        return ctx.invoke(function, **{k: v for k, v in ctx.params.items() if k not in ("as_json", "out")})

    def invoke(self, ctx: click.Context) -> None:
        out = ctx.params["out"]
        if out is not None:
            from novikoff.documents.formats import check_destination
            from novikoff.files import check_distinct

            check_destination(out)
            values = (value for name, value in ctx.params.items() if name != "out")
            words = (word for value in values for word in (value if isinstance(value, tuple) else [value]))
            check_distinct(out, [word for word in words if isinstance(word, str)])
        result = self._result(ctx)
        if out is not None:
            result.save(out)
        if ctx.params["as_json"]:
            import json

            click.echo(json.dumps(result.to_json(), indent=2, allow_nan=False))
        else:
            self._show(result, ctx)
        self._exit(result, ctx)

    def _show(self, result: Result, ctx: click.Context) -> None:
        from novikoff.documents.terminal import show

        show(result.document())

    def _exit(self, result: Result, ctx: click.Context) -> None:
        ctx.exit(result.exit_code)


def _no_such_flag(name: str, flags: list[str], ctx: click.Context) -> click.UsageError:
    from difflib import get_close_matches

    meant = "--" + name.lstrip("-–—").lower()
    close = [flag for flag in flags if flag.startswith(meant)] or get_close_matches(meant, flags, n=1, cutoff=0.7)
    hint = f"Did you mean {' or '.join(close)}?" if close else f"The flags are {', '.join(flags)}."
    return click.UsageError(f"there is no flag {name}. {hint}", ctx)
