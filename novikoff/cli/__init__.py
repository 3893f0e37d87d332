"""The command line. Each command is the `command` of one module here, loaded only when it is asked for."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from novikoff import packages
from outcomes.room import room

COMMANDS = (
    "derive",
    "minimize",
    "maximize",
    "check",
    "notes",
    "perceptron",
    "separable",
    "lstsq",
    "prove",
    "test",
    "grade",
    "serve",
)

# Beside 0, 1 and 3, which are verdicts. The last two are what a shell reports for those signals.
BAD_INPUT, FAULT, INTERRUPTED, PIPE_CLOSED = 2, 70, 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            command: click.Command = import_module(f"novikoff.cli.{cmd_name}").command
            return command
        if ctx.resilient_parsing:
            return None
        from difflib import get_close_matches

        close = get_close_matches(cmd_name.lower(), COMMANDS, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"The commands are {', '.join(COMMANDS)}."
        raise click.UsageError(f"there is no command {cmd_name!r}. {hint}", ctx)

    def invoke(self, ctx: click.Context) -> object:
        # Left to click, both would exit with 1, which means "wrong".
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more at exit
            ctx.exit(PIPE_CLOSED)

    def main(self, *args: Any, **kwargs: Any) -> NoReturn:
        try:
            packages.check()
        except ImportError as error:
            click.echo(f"error: {error}", err=True)
            sys.exit(BAD_INPUT)
        from outcomes.errors import InputError

        try:
            # On Windows click would expand the * and ~ of a formula as a shell does for file names.
            kwargs.update(standalone_mode=False, windows_expand_args=False)
            code: object = super().main(*args, **kwargs)
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            code = BAD_INPUT
        except click.UsageError as error:
            path = error.ctx.command_path if error.ctx else "novikoff"
            fail(f"{error.format_message()}\nSee `{path} --help`.")
        except click.ClickException as error:
            fail(error.format_message(), error.exit_code)
        except InputError as error:
            fail(str(error))
        except click.Abort:
            code = INTERRUPTED
        except Exception:
            import traceback

            fail(f"this is a fault in novikoff, and no verdict on your input.\n{traceback.format_exc()}", FAULT)
        sys.exit(code if isinstance(code, int) else 0)


def fail(message: str, code: int = BAD_INPUT) -> NoReturn:
    """Leave with one message on standard error."""
    from novikoff.documents.inline import harmless

    click.echo(f"error: {harmless(message)}", err=True)
    sys.exit(code)


@click.group("novikoff", cls=_Commands, context_settings={"help_option_names": ["--help", "-h"]})
@click.version_option(package_name="novikoff", message="novikoff %(version)s")
def main() -> None:
    """A verified maths companion for machine-learning courses.

    Exit codes: 0 done, right or true; 1 wrong, unfinished, not separable or not converged; 2 bad input; 3 undecided.
    """
    click.get_current_context().with_resource(room)
