"""A class's answers, from a table as a form or a course site exports it."""

from __future__ import annotations

import csv
import io
import os
import re
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from novikoff.files import MAX_BYTES, FilePath, as_text, read_bytes
from novikoff.tables import Row, Table, parse_table, read_table
from novikoff.worksheets.question import Question
from novikoff.worksheets.sheet import column_key
from novikoff.worksheets.syntax import unfenced
from outcomes.errors import InputError

_TITLE_ROWS = 50  # within which the header stands
_AFTER_ID = re.compile(r"[:)]|\.(?:\s|$)|\s+[-–—(\[]")
_ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|DIV/0!|NUM!|NULL!|N/A|ERROR!|SPILL!)|Err:\d{3}")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: [\d:]+)?|\d\d?-[A-Z][a-z]{2}(?:-\d+)?|\d\d?([/.])\d\d?\1\d{4}")


@dataclass(frozen=True)
class Cell:
    """An answer as it was typed. With a `fault`, the table does not show what the student wrote."""

    text: str
    fault: str = ""


@dataclass(frozen=True)
class Script:
    """One student's row, with a cell for each question of the worksheet."""

    name: str
    row: int
    cells: tuple[Cell, ...]


def read_answers(
    path: FilePath, questions: Sequence[Question], student: str | None = None, tab: str | None = None
) -> tuple[list[Script], list[str]]:
    """The rows under the header, and what a person should be told about the table."""
    table = _table(path, questions, tab)
    header = max(table.rows[:_TITLE_ROWS], key=lambda row: _fit(row, questions))
    if not _fit(header, questions)[0]:
        raise InputError(
            f"no column of {table.name} is headed by a question's id",
            hint=f"The ids are {_listed([q.id for q in questions])}. The first row has {_listed(table.rows[0].cells)}.",
        )
    rows = [row for row in table.rows if row.number > header.number]
    notices: list[str] = []
    columns = _columns(table, header, questions, notices)
    names = _name_column(table, header, rows, columns, student, notices)
    if unknown := [repr(text) for k, text in enumerate(header.cells) if text and k not in (names, *columns)]:
        notices.append(f"No question goes with {_some('column', unknown)}, which {_was(unknown)} left out.")
    if missing := [q.id for q, k in zip(questions, columns, strict=True) if k is None]:
        notices.append(f"There is no column for {_some('question', missing)}, which {_was(missing)} left unmarked.")
    if repeats := [str(row.number) for row in rows if row.cells == header.cells]:
        notices.append(f"The header comes again in {_some('row', repeats)}, which {_was(repeats)} left out.")
    scripts = [_script(row, header, names, columns, table) for row in rows if row.cells != header.cells]
    if not scripts:
        raise InputError(f"{table.name} has a header, but no students")
    if unanswered := [q.id for k, q in enumerate(questions) if all(script.cells[k] == Cell("") for script in scripts)]:
        notices.append(f"Nobody answered {_some('question', unanswered)}.")
    if silent := [str(script.row) for script in scripts if not any(cell.text for cell in script.cells)]:
        notices.append(f"There is no answer at all in {_some('row', silent)}.")
    return scripts, [*notices, *_about_names(scripts)]


def _table(path: FilePath, questions: Sequence[Question], tab: str | None) -> Table:
    """Formulas are full of commas, bars and blanks, so the separator is the one under which the header makes sense."""
    name = "standard input" if os.fspath(path) == "-" else os.fspath(path)
    content = read_bytes(path)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or tab is not None:
        if os.fspath(path) == "-":
            raise InputError("a workbook cannot come through standard input", hint="Give its name.")
        return _with_formulas(read_table(path, tab), content)
    text = unfenced(as_text(content, name))
    limit = csv.field_size_limit(MAX_BYTES)  # one endless answer is no reason to refuse the others
    try:
        fits = {separator: _header_fit(text, separator, questions) for separator in "\t;,|"}
        best = max(fits, key=fits.__getitem__)
        if fits[best][1] < 2 or text.lstrip('"').startswith("sep="):
            return parse_table(text, name)
        return _split(text, best, name)
    finally:
        csv.field_size_limit(limit)


def _split(text: str, separator: str, name: str) -> Table:
    """The table under this separator. The line that declares it is not in the file, so row numbers go back by one."""
    try:
        table = parse_table(f"sep={separator}\n{text}", name)
    except InputError as error:
        cause = re.sub(r"(?<=, row )\d+(?=[,:])", lambda number: str(int(number[0]) - 1), error.cause)
        raise InputError(cause, hint=error.hint) from None
    return replace(table, rows=tuple(Row(row.number - 1, row.cells) for row in table.rows))


def _header_fit(text: str, separator: str, questions: Sequence[Question]) -> tuple[int, int]:
    fits = [(0, 0)]
    with suppress(csv.Error):
        lines = csv.reader(io.StringIO(text[:100_000]), delimiter=separator, skipinitialspace=True)
        for number, cells in zip(range(_TITLE_ROWS), lines, strict=False):
            row = Row(number, tuple(cell.strip() for cell in cells))
            if (fit := _fit(row, questions))[0]:
                fits.append((fit[0], row.filled))
    return max(fits)


def _with_formulas(table: Table, content: bytes) -> Table:
    """An answer that starts with = or - becomes a formula with no value, or an error. Its text is still in the file."""
    import openpyxl

    rows = {row.number: list(row.cells) for row in table.rows}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True)
        sheet = next(sheet for sheet in book.worksheets if table.form.startswith(f"sheet {sheet.title!r}"))
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.iter_rows(), 1):
            for k, cell in enumerate(row):
                if cell.data_type == "f":
                    cells = rows.setdefault(number, [])
                    cells += [""] * (k + 1 - len(cells))
                    if not cells[k] or _ERROR.fullmatch(cells[k]):
                        cells[k] = str(getattr(cell.value, "text", cell.value))
    return replace(table, rows=tuple(Row(number, tuple(cells)) for number, cells in sorted(rows.items())))


def _match(heading: str, question: Question) -> int:
    """3 for the id itself, 2 for the prompt, 1 for `q1: Find the gradient` or `Q1 (4 points)`, and 0 for no match."""
    key, wanted = column_key(heading), column_key(question.id)
    if key == wanted or (key and key == column_key(question.prompt)):
        return 3 if key == wanted else 2
    return int(
        key.startswith(wanted) and any(column_key(heading[: m.start()]) == wanted for m in _AFTER_ID.finditer(heading))
    )


def _fit(row: Row, questions: Sequence[Question]) -> tuple[int, bool]:
    """How many questions a row has headings for. A title such as `q1: Gradients` has one too, but stands alone."""
    headings = [cell[:2000] for cell in row.cells if cell]
    return sum(any(_match(cell, question) for cell in headings) for question in questions), len(headings) > 1


def _columns(table: Table, header: Row, questions: Sequence[Question], notices: list[str]) -> list[int | None]:
    ranks = [[_match(heading, question) for heading in header.cells] for question in questions]
    claims = [max(column) for column in zip(*ranks, strict=True)]
    columns: list[int | None] = []
    for question, own in zip(questions, ranks, strict=True):
        candidates = [k for k, rank in enumerate(own) if rank and rank == claims[k]]
        best = [k for k in candidates if own[k] == max(own[j] for j in candidates)]
        if len(best) > 1:
            cause = f"columns {best[0] + 1} and {best[1] + 1} could both hold the answers to {question.id}"
            raise InputError(f"{table.place(header)}: {cause}", hint="Rename or delete one of them.")
        if best and best[0] in columns:
            cause = f"this column could be for {questions[columns.index(best[0])].id} or for {question.id}"
            raise InputError(f"{table.place(header, best[0])}: {cause}", hint="Head it with one id.")
        columns.append(best[0] if best else None)
    if loose := [
        f"{header.cells[k][:40]!r} as {q.id}"
        for q, k in zip(questions, columns, strict=True)
        if k is not None and _match(header.cells[k], q) < 3
    ]:
        notices.append(f"Headings were matched to ids: {_listed(loose)}.")
    return columns


def _name_column(
    table: Table, header: Row, rows: list[Row], columns: list[int | None], student: str | None, notices: list[str]
) -> int:
    keys = [column_key(heading) for heading in header.cells]
    if (wanted := column_key(student or "student")) in keys:
        return keys.index(wanted)
    if student:
        raise InputError(f"{table.name} has no column {student!r}", hint=f"Its columns are {_listed(header.cells)}.")
    first = min(next(k for k, cell in enumerate(row.cells) if cell) for row in (header, *rows))
    if first in columns:
        raise InputError(f"{table.name} has no column of students", hint="Head one with the word student.")
    others = any(key and k != first and k not in columns for k, key in enumerate(keys))
    if others:
        notices.append(
            f"The students' names were taken from the first column, {header.cell(first)!r}. --student chooses another."
        )
    return first


def _script(row: Row, header: Row, names: int, columns: list[int | None], table: Table) -> Script:
    # In a text file, a separator inside an answer that has no quotes pushes the later answers along.
    shifted = bool(table.separator) and len(row.cells) > len(header.cells)
    cells = []
    for k in columns:
        text = _unguarded(row.cell(k)) if k is not None else ""
        if k is None:
            fault = "the table has no column for this question"
        elif shifted:
            fault = f"row {row.number} has more cells than the header, so its answers may be in the wrong columns"
        elif _ERROR.fullmatch(text):
            fault = "a spreadsheet took the answer for a formula, and left this error in its place"
        else:
            fault = "a spreadsheet has turned the answer into a date" * bool(_DATE.fullmatch(text))
        cells.append(Cell(text, fault))
    return Script(_unguarded(row.cell(names)), row.number, tuple(cells))


def _unguarded(text: str) -> str:
    """The text without the apostrophe that an export puts before what would pass for a formula."""
    return text[1:] if re.match("'[-=+@]", text) else text


def _about_names(scripts: list[Script]) -> Iterator[str]:
    same: dict[str, list[Script]] = defaultdict(list)
    for script in scripts:
        same[" ".join(unicodedata.normalize("NFKC", script.name).casefold().split())].append(script)
    for key, group in same.items():
        rows = [str(script.row) for script in group]
        if not key:
            yield f"There is no name in {_some('row', rows)}, which {_was(rows)} marked all the same."
        elif len(group) > 1:
            yield f"Duplicate student: {group[0].name[:60]!r} is in {_some('row', rows)}. Each row was marked."


def _listed(words: Sequence[str], most: int = 12) -> str:
    shown = [word if len(word) < 70 else word[:60] + "..." for word in words[:most]]
    return ", ".join(shown) + f" and {len(words) - most} more" * (len(words) > most)


def _some(noun: str, words: Sequence[str]) -> str:
    return f"{noun}{'s' * (len(words) > 1)} {_listed(words)}"


def _was(words: Sequence[str]) -> str:
    return "were" if len(words) > 1 else "was"
