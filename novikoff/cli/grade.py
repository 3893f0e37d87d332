"""`novikoff grade`."""

from __future__ import annotations

import sys
from contextlib import nullcontext, redirect_stdout
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from novikoff.cli.common import ResultCommand

if TYPE_CHECKING:
    from novikoff.results import Result
    from novikoff.worksheets import Grades


class _GradeCommand(ResultCommand):
    """It reads its words as the other commands do, but has several outputs, and prints and saves them itself."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        click.Command.__init__(self, *args, **kwargs)

    def compute(self, *args: Any, **kwargs: Any) -> Result:
        raise click.UsageError("grade cannot be used here.")

    def invoke(self, ctx: click.Context) -> None:
        click.Command.invoke(self, ctx)


@click.command("grade", cls=_GradeCommand)
@click.argument("sheet")
@click.argument("answers", required=False)
@click.option("--out", metavar="FILE", help="Save the marks as .csv, .tsv or .xlsx. Without it they are printed.")
@click.option("--report", metavar="FILE", help="Save the class report as .html (or .pdf, .md, .tex, .txt).")
@click.option("--review", metavar="FILE", help="Save the list of answers for a person to mark, as .csv or .xlsx.")
@click.option("--feedback", metavar="DIR", help="Save a file for each student in this folder.")
@click.option(
    "--feedback-as", type=click.Choice(["txt", "html", "pdf", "md", "tex"]), help="Those files' format; txt by default."
)
@click.option("--student", metavar="HEADING", help="The column of names, if it is not `student` or the first.")
@click.option("--tab", metavar="NAME", help="The sheet of a workbook, if it is not the fullest.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="The most processes to use; all cores by default.")
@click.option("--tries", type=click.IntRange(1), metavar="N", help="With no ANSWERS: tries at each question.")
@click.option("--key", is_flag=True, help="Validate the worksheet, and print its questions with their solutions.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(sheet: str, answers: str | None, key: bool, as_json: bool, **options: Any) -> None:
    """Mark a class, or work through a worksheet yourself.

    SHEET is a TOML worksheet, or `course` for the one that comes with novikoff. ANSWERS is a CSV or xlsx table with a
    row for each student and a column for each question. With no ANSWERS, the questions are asked in turn.

    \b
    novikoff grade course
    novikoff grade sheet.toml --key
    novikoff grade sheet.toml answers.csv --out marks.csv --report class.html --feedback feedback
    """
    from novikoff.documents.model import Paragraph
    from novikoff.documents.terminal import show
    from novikoff.worksheets import grade, read_worksheet
    from novikoff.worksheets.practice import practise

    _check_options(answers, key, options)
    _check_destinations([sheet, *([answers] if answers else [])], options)
    worksheet = read_worksheet(sheet)
    result: Result = worksheet
    if key:
        document = worksheet.document()
    elif answers is None:
        with redirect_stdout(sys.stderr) if as_json else nullcontext():
            result = practise(worksheet, options["tries"])
        _save(result, options)
        document = None
    else:
        chosen = {name: options[name] for name in ("student", "tab", "jobs")}
        result = grade(worksheet, answers, progress=True, **chosen)
        saved = _save(result, options)
        document = result.summary(marks=options["out"] is None)
        document = replace(document, blocks=[*document.blocks, *([Paragraph(saved)] if saved else [])])
    if as_json:
        import json

        click.echo(json.dumps(result.to_json(), indent=2))
    elif document:
        show(document)


def _check_options(answers: str | None, key: bool, options: dict[str, Any]) -> None:
    """Refuse a flag that would do nothing."""
    given = [name for name, value in options.items() if value is not None]
    if key and (answers is not None or given):
        raise click.UsageError("--key takes only a worksheet.")
    idle = ("student", "tab", "jobs", "report", "review") if answers is None else ("tries",)
    if unused := [name for name in given if name in idle]:
        raise click.UsageError(f"--{unused[0]} is for use {'with' if answers is None else 'without'} ANSWERS.")
    if "feedback_as" in given and "feedback" not in given:
        raise click.UsageError("--feedback-as needs --feedback DIR.")
    if empty := [name for name in given if options[name] == ""]:
        raise click.UsageError(f"--{empty[0]} needs a value.")


def _files(options: dict[str, Any]) -> list[str]:
    return [options[name] for name in ("out", "review", "report") if options[name]]


def _check_destinations(inputs: list[str], options: dict[str, Any]) -> None:
    """Refuse a bad output before any work is done, or any other output written."""
    from novikoff.documents import formats
    from novikoff.worksheets import grades, spreadsheets

    grades.check_outputs([*_files(options), *([options["feedback"]] if options["feedback"] else [])], [])
    grades.check_outputs(_files(options), inputs)
    checks = {
        "out": spreadsheets.check_destination,
        "review": spreadsheets.check_destination,
        "report": formats.check_destination,
        "feedback": grades.check_folder,
    }
    for name, check in checks.items():
        if options[name]:
            check(options[name])


def _save(grades: Grades, options: dict[str, Any]) -> str:
    """Write what was asked for, and say so."""
    from novikoff.files import together

    folder, suffix = options["feedback"], options["feedback_as"] or "txt"
    if folder:
        grades.feedback_paths(folder, suffix, avoiding=_files(options))
    saved = []
    with together():
        for name, what, save in (
            ("out", "the marks", grades.save),
            ("review", "the list for review", grades.save_review),
            ("report", "the report", grades.save_report),
        ):
            if options[name]:
                save(options[name])
                saved.append(f"{what} as {options[name]}")
        if folder:
            grades.save_feedback(folder, suffix, progress=True)
            saved.append(f"the feedback in {folder}")
    return f"Saved {', '.join(saved)}." if saved else ""
