"""The command line. Each command is the `command` of one module here, loaded only when it is asked for."""

from __future__ import annotations

from importlib import import_module

import click

from numeric.errors import InputError

COMMANDS = (
    "derive",
    "minimize",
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


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"novikoff.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands)
def main() -> None:
    """A verified maths companion for machine-learning courses."""
