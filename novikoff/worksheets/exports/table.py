"""The table of an export, and its header."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from novikoff.files import MAX_BYTES, FilePath
from novikoff.tables import Row, Table, parse_table, read_table
from novikoff.worksheets.exports.matching import rank
from novikoff.worksheets.exports.people import role
from novikoff.worksheets.exports.sites import PLAIN, find_slots
from novikoff.worksheets.question import Question
from novikoff.worksheets.syntax import unfenced
from outcomes.errors import InputError

ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|DIV/0!|NUM!|NULL!|N/A|ERROR!|SPILL!)|Err:\d{3}")

_TITLE_ROWS = 50  # within which the header stands


def find_header(table: Table, questions: Sequence[Question]) -> Row:
    """The row that best heads the questions. A student's row can hold their prompts, so a site's own header wins."""
    rows = table.rows[:_TITLE_ROWS]
    if own := next((row for row in rows if row.filled > 1 and find_slots(row)[0] != PLAIN), None):
        return own
    best = max(rows, key=lambda row: (_fit(row, questions), row.filled > 1))
    is_found = _fit(best, questions)
    headers = (row for row in rows if any(map(role, row.cells)) and (row.filled >= best.filled or not is_found))
    return min(next(headers, best), best if is_found else rows[-1], key=lambda row: row.number)


def _fit(row: Row, questions: Sequence[Question]) -> int:
    """How many questions a row has headings for. A title such as `q1: Gradients` has one too, but stands alone."""
    site, slots = find_slots(row)
    named = sum(any(rank(slot, question) for slot in slots) for question in questions)
    return named if site == PLAIN else max(named, len(slots))


def read_sheet(path: FilePath, questions: Sequence[Question], tab: str | None) -> Table:
    """The table in a file, however long its cells are."""
    return read_table(path, tab, parse=lambda text, name: _parse(unfenced(text), name, questions))


def _parse(text: str, name: str, questions: Sequence[Question]) -> Table:
    """Formulas are full of commas, bars and blanks, so the separator is the one under which the header makes sense."""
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
            if row.filled and (fit := _fit(row, questions)):
                fits.append((fit, row.filled))
    return max(fits)
