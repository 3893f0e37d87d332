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
@click.option("--marks", metavar="FILE", help="Saved marks whose entries by hand count; the --out file's always do.")
@click.option("--canvas", metavar="FILE", help="Save the totals as a .csv that Canvas imports.")
@click.option("--moodle", metavar="FILE", help="Save the totals as a .csv that Moodle imports.")
@click.option("--attempt", type=click.Choice(["best", "first", "last"]), help="Which of several goes in those.")
@click.option("--report", metavar="FILE", help="Save the class report as .html (or .pdf, .md, .tex, .txt).")
@click.option("--review", metavar="FILE", help="Save the list of answers for a person to mark, as .csv or .xlsx.")
@click.option("--feedback", metavar="DIR", help="Save a file for each student in this folder.")
@click.option(
    "--feedback-as", type=click.Choice(["txt", "html", "pdf", "md", "tex"]), help="Those files' format; txt by default."
)
@click.option("--student", metavar="HEADING", help="The column of names, if it is not `student` or the first.")
@click.option("--match", metavar="ID=COLUMN", multiple=True, help="A question's column, by heading or number.")
@click.option("--tab", metavar="NAME", help="The sheet of a workbook, if it is not the fullest.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="The most processes to use; all cores by default.")
@click.option("--tries", type=click.IntRange(1), metavar="N", help="With no ANSWERS: tries at each question.")
@click.option("--key", is_flag=True, help="Validate the worksheet, and print its questions with their solutions.")
@click.option("--handout", metavar="FILE", help="Save the questions alone, as .pdf, .tex, .md, .html or .txt.")
@click.option("--force", is_flag=True, default=None, help="Replace files that novikoff did not write.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(sheet: str, answers: str | None, key: bool, as_json: bool, **options: Any) -> None:
    """Mark a class, or work through a worksheet yourself.

    SHEET is a TOML worksheet, or `course` for the one that comes with novikoff. ANSWERS is an export of Canvas,
    Moodle, Gradescope or Google Forms, or any table with a row for each student. With no ANSWERS, the questions are
    asked in turn.

    \b
    novikoff grade course
    novikoff grade sheet.toml --key
    novikoff grade sheet.toml answers.csv --out marks.csv --report class.html --feedback feedback
    """
    from novikoff.documents.model import Document, Paragraph
    from novikoff.documents.terminal import show
    from novikoff.worksheets import grade, read_worksheet
    from novikoff.worksheets.practice import practise

    options["match"] = _matches(options["match"])
    _check_options(answers, key, options)
    _check_destinations([sheet, *([answers] if answers else [])], options)
    worksheet = read_worksheet(sheet)
    result: Result = worksheet
    if key:
        document = worksheet.document()
    elif options["handout"]:
        worksheet.save_handout(options["handout"])
        document = Document("", [Paragraph(f"Saved the questions as {options['handout']}.")])
    elif answers is None:
        with redirect_stdout(sys.stderr) if as_json else nullcontext():
            result = practise(worksheet, options["tries"])
        _save(result, options)
        document = None
    else:
        chosen = {name: options[name] for name in ("student", "tab", "jobs", "match", "marks")}
        result = grade(worksheet, answers, progress=True, **chosen)
        if options["out"]:
            result = result.keeping(options["out"], bool(options["force"]))
        saved = _save(result, options)
        document = result.summary(marks=options["out"] is None)
        document = replace(document, blocks=[*document.blocks, *([Paragraph(saved)] if saved else [])])
    if as_json:
        import json

        click.echo(json.dumps(result.to_json(), indent=2))
    elif document:
        show(document)


def _matches(words: tuple[str, ...]) -> dict[str, str] | None:
    if bad := [word for word in words if "=" not in word]:
        raise click.UsageError(f"--match takes ID=COLUMN, such as q1=5, and not {bad[0]!r}.")
    return {name.strip(): column.strip() for name, _, column in (word.partition("=") for word in words)} or None


def _check_options(answers: str | None, key: bool, options: dict[str, Any]) -> None:
    """Refuse a flag that would do nothing."""
    given = [name for name, value in options.items() if value is not None]
    if key and (answers is not None or given):
        raise click.UsageError("--key takes only a worksheet.")
    if "handout" in given and (answers is not None or len(given) > 1):
        raise click.UsageError("--handout takes only a worksheet.")
    if "attempt" in given and not {"canvas", "moodle"} & set(given):
        raise click.UsageError("--attempt needs --canvas or --moodle.")
    idle = (
        ("student", "tab", "jobs", "report", "review", "match", "marks", "canvas", "moodle")
        if answers is None
        else ("tries",)
    )
    if unused := [name for name in given if name in idle]:
        raise click.UsageError(f"--{unused[0]} is for use {'with' if answers is None else 'without'} ANSWERS.")
    if "feedback_as" in given and "feedback" not in given:
        raise click.UsageError("--feedback-as needs --feedback DIR.")
    if empty := [name for name in given if options[name] == ""]:
        raise click.UsageError(f"--{empty[0]} needs a value.")


def _files(options: dict[str, Any]) -> list[str]:
    return [options[name] for name in ("out", "review", "report", "canvas", "moodle", "handout") if options[name]]


def _check_destinations(inputs: list[str], options: dict[str, Any]) -> None:
    """Refuse a bad output before any work is done, or any other output written."""
    from novikoff.documents import formats
    from novikoff.worksheets import folder, grades, spreadsheets

    grades.check_outputs([*_files(options), *([options["feedback"]] if options["feedback"] else [])], [])
    grades.check_outputs(_files(options), inputs)
    if options["marks"]:
        grades.check_outputs(_files(options | {"out": None}), [options["marks"]])
    checks = {
        "out": spreadsheets.check_destination,
        "review": spreadsheets.check_destination,
        "report": formats.check_destination,
        "canvas": spreadsheets.check_destination,
        "moodle": spreadsheets.check_destination,
        "feedback": folder.check_folder,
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
    saved, waiting, force = [], [], bool(options["force"])
    with together():
        if options["out"]:
            grades.save(options["out"], force=force)
            saved.append(f"the marks as {options['out']}")
        if options["review"]:
            grades.save_review(options["review"], force=force)
            saved.append(f"the list for review as {options['review']}")
        if options["report"]:
            grades.save_report(options["report"])
            saved.append(f"the report as {options['report']}")
        for site in ("canvas", "moodle"):
            if options[site]:
                waiting = grades.save_gradebook(options[site], site, attempt=options["attempt"], force=force)
                saved.append(f"the totals for {site.title()} as {options[site]}")
        if folder:
            grades.save_feedback(folder, suffix, progress=True, force=force)
            saved.append(f"the feedback in {folder}")
    names = ", ".join(student.called for student in waiting[:8]) + f" and {len(waiting) - 8} more" * (len(waiting) > 8)
    left_out = f" The totals leave out those who await review: {names}." * bool(waiting)
    return f"Saved {', '.join(saved)}.{left_out}" if saved else ""
