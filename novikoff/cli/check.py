"""`novikoff check`."""

from __future__ import annotations

import click

from novikoff.cli.common import ResultCommand, given_option
from novikoff.results import Result


class _Check(ResultCommand):
    """A file's findings are printed as a linter prints them, one to a line, so that an editor can jump to each."""

    def invoke(self, ctx: click.Context) -> None:
        file, out = ctx.params["file"], ctx.params["out"]
        if file is None or ctx.params["as_json"]:
            super().invoke(ctx)
            return
        result = self._result(ctx)
        if out is not None:
            from novikoff.files import check_distinct

            check_distinct(out, [file])
            result.save(out)
        click.echo(str(result))
        ctx.exit(result.exit_code)


@click.command("check", cls=_Check)
@click.argument("answer", required=False)
@click.argument("reference", required=False)
@click.option(
    "--file", metavar="FILE", help="Check every chain in a .tex, .md, .ipynb or .txt file; - reads standard input."
)
@given_option
@click.option(
    "--layout", type=click.Choice(["standard", "any"]), default="standard", help="any accepts the transpose too."
)
@click.option("--hint", is_flag=True, help="Name the kind of mistake, and withhold the solution.")
def command(answer: str | None, reference: str | None, file: str | None, given: str, layout: str, hint: bool) -> Result:
    """Check an answer, a worked solution or a whole file.

    \b
    novikoff check '2 A x' 'grad_x(x^T A x)' --given 'A: n x n'
    novikoff check '||x + y||^2 = (x + y)^T (x + y) = x^T x + y^T y'
    novikoff check --file homework.tex
    """
    if file is not None:
        if answer is not None:
            raise click.UsageError("give either --file or a formula, not both.")
        from novikoff.homework import check_file

        return check_file(file, given, layout=layout, hint=hint)
    if answer is None or (reference is None and "=" not in answer):
        raise click.UsageError("give an answer and a reference, a chain a = b = c, or --file FILE.")
    from novikoff.verdicts import check, check_steps

    if reference is None:
        return check_steps(answer, given, layout=layout, hint=hint)
    return check(answer, reference, given, layout=layout, hint=hint)
