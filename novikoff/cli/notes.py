"""`novikoff notes`."""

from __future__ import annotations

import click

from novikoff.cli import fail


@click.command("notes")
@click.argument("source")
@click.option("--out", required=True, metavar="FILE", help="Where the filled-in notes go. It may be SOURCE itself.")
@click.option("--force", is_flag=True, help="Replace FILE even if it holds text that SOURCE lacks.")
def command(source: str, out: str, force: bool) -> None:
    """Fill checked results into your lecture notes.

    SOURCE is Markdown with fenced `novikoff` blocks, or LaTeX with `% novikoff: ...` lines. Each holds the words of a
    command, such as: derive "x^T A x" --wrt x
    """
    from novikoff.documents.console import respell
    from novikoff.documents.inline import harmless
    from novikoff.documents.terminal import output_encoding
    from novikoff.notes.blocks import NotesError
    from novikoff.notes.filling import fill_notes

    try:
        filled = fill_notes(source, out, force)
    except NotesError as error:
        fail(f"{source}:{error.line}: {error}", error.exit_code)
    plots = f" and {_counted(len(filled.plots), 'plot')} beside it" if filled.plots else ""
    said = f"Wrote {out}, with {_counted(filled.results, 'result')}{plots}."
    click.echo(respell(harmless(said), output_encoding()))
    if not filled.results:
        click.echo("note: there is no fenced `novikoff` block (Markdown) or `% novikoff:` line (LaTeX).", err=True)
    if filled.missing_packages:
        click.echo(f"note: the results need \\usepackage{{{','.join(filled.missing_packages)}}}.", err=True)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
