"""A CSV, TSV, whitespace or xlsx file as rows of text cells. What the cells mean is for the caller to say."""

from __future__ import annotations

import csv
import io
import os
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from novikoff.files import MAX_BYTES, FilePath, as_text, read_bytes
from outcomes.errors import InputError

# In the order that breaks a tie: a file with tabs or semicolons may well have commas inside its cells.
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}

_SAMPLE = 200  # rows that the separator is told from
_END = "\x00"  # a last line, which only a quote that is never closed can swallow
_WORD = re.compile(r'"((?:[^"]|"")*)"|([^ \t]+)')
_NUMERIC = re.compile(r"[-+−–]?[.,]?\d+([.,/'’\xa0\u202f]\d+)*\.?([eE][-+−]?\d+)?")
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060\x1a"


class Row(NamedTuple):
    """A row's number as a spreadsheet shows it, and its cells, trimmed. `cells[k]` is column k + 1."""

    number: int
    cells: tuple[str, ...]  # with no empty ones at the end

    def cell(self, k: int) -> str:
        """The text at an index, which is empty past the row's end."""
        return self.cells[k] if k < len(self.cells) else ""

    @property
    def filled(self) -> int:
        """How many cells hold something."""
        return len(self.cells) - self.cells.count("")


@dataclass(frozen=True)
class Table:
    """The rows that are not empty, titles and header included. `form` says how they were read."""

    name: str
    form: str
    separator: str  # empty for a workbook
    rows: tuple[Row, ...]
    others: tuple[str, ...] = ()  # a workbook's other sheets that hold something
    is_matrix: bool = False  # its format has no titles, header or index

    def place(self, row: Row, k: int | None = None) -> str:
        """Where a row is, or its cell at index k, for a message."""
        return f"{self.name}, row {row.number}" + ("" if k is None else f", column {k + 1}")


def read_table(
    path: FilePath, sheet: str | None = None, prefer: str = "", parse: Callable[[str, str], Table] | None = None
) -> Table:
    """The table in a file, or on standard input for `-`. A workbook gives `sheet`, or `prefer`, or its fullest.

    A formula with no saved value, or with an error for one, gives its own text. `parse` stands in for `parse_table`.
    """
    name = "standard input" if os.fspath(path) == "-" else os.fspath(path)
    content = read_bytes(path)
    if content.startswith(b"PK\x03\x04"):
        return _workbook(content, name, sheet, prefer)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or password-protected workbook", hint="Save it as plain .xlsx or .csv.")
    if sheet is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheet {sheet!r}")
    return (parse or parse_table)(as_text(content, name), name)


def parse_table(text: str, name: str) -> Table:
    r"""The table in a text, whose separator is found from its rows.

    >>> table = parse_table('Marks\n\nname;answer\nAda;"f(a; b)"\n', "marks.csv")
    >>> table.form, table.rows[-1]
    ('separated by semicolons', Row(number=4, cells=('Ada', 'f(a; b)')))
    """
    if _END in text:
        raise InputError(f"{name} is not a text file or an xlsx workbook")
    if declared := re.match(r'"?sep=([^"\n])"?[,;\t]*(?=\n)', text):  # Excel's own hint
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _fit(text[:1_000_000], candidate))
    rows = tuple(_rows(text, separator, name))
    if not rows:
        raise InputError(f"{name} is empty")
    return Table(name, f"separated by {SEPARATORS.get(separator, repr(separator))}", separator, rows)


def _row(number: int, cells: list[str]) -> Row:
    cells = [cell.strip().strip(_INVISIBLE).strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return Row(number, tuple(cells))


def _rows(text: str, separator: str, name: str) -> Iterator[Row]:
    lines = io.StringIO(f"{text}\n{_END}")
    if separator == " ":
        records = ([quoted.replace('""', '"') or bare for quoted, bare in _WORD.findall(x.strip())] for x in lines)
    else:
        records = (record for record in csv.reader(lines, delimiter=separator, skipinitialspace=True))
    number = 0
    try:
        for number, record in enumerate(records, 1):
            if record == [_END]:
                return
            if record and record[-1].endswith(_END):
                raise InputError(f"{name}, row {number}, column {len(record)}: this quote is never closed")
            row = _row(number, record)
            if row.cells and not _is_markdown(row, separator):
                yield row
    except csv.Error:
        raise InputError(f"{name}, row {number + 1}: a cell is too long, or a quote is never closed") from None


def _is_markdown(row: Row, separator: str) -> bool:
    """Whether this is a code fence, or the rule under a table's header."""
    if len(row.cells) == 1 and re.fullmatch(r"```\w*", row.cells[0]):
        return True
    return separator in "| " and all(re.fullmatch(r"(:?-{3,}:?)?", cell) for cell in row.cells)


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows a separator splits into numbers, and how many into the usual count of cells."""
    rows: list[Row] = []
    try:
        for row in islice(_rows(text, separator, ""), _SAMPLE):
            rows.append(row)
    except InputError:
        pass  # the rows so far still tell, and the fault is reported if this separator is the one
    numeric = 0
    for row in rows:
        words = [cell for cell in row.cells if cell and not _NUMERIC.fullmatch(cell)]
        numeric += row.filled > 1 and len(words) <= 1 and not re.search(r"[,;|\t]|\d \s*[-+]?\d", "".join(words))
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    usual = max(widths.values(), default=0)
    return numeric * (3 * numeric >= len(rows)), usual + widths.total() * (separator not in "| ")


def _workbook(content: bytes, name: str, wanted: str | None, prefer: str) -> Table:
    import openpyxl

    sheets: dict[str, tuple[Row, ...]] = {}
    hidden = set()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings():
            if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
                raise InputError(f"{name} unpacks to over the limit of {MAX_BYTES // 10**6} MB")
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            parts = (archive.read(part) for part in archive.namelist() if "worksheets/" in part)
            is_plain = not any(re.search(rb"<(\w+:)?(f|mergeCell)[ >/]", part) for part in parts)
            # Only a slower, full reading shows formulas and merged cells.
            full = None if is_plain else openpyxl.load_workbook(io.BytesIO(content))
            for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some writers record them wrongly
                grid = _filled_in(sheet, full[sheet.title]) if full else sheet.iter_rows(values_only=True)
                rows = (_row(number, [_text(value) for value in row]) for number, row in enumerate(grid, 1))
                sheets[sheet.title] = tuple(row for row in rows if row.cells)
                hidden |= {sheet.title} if sheet.sheet_state != "visible" else set()
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        raise InputError(f"{name} is not an xlsx workbook that can be read", hint="Save it as .xlsx or .csv.") from None
    if wanted is not None and wanted not in sheets:
        raise InputError(f"{name} has no sheet {wanted!r}", hint=f"Its sheets are {', '.join(map(repr, sheets))}.")
    wanted = wanted or (prefer if prefer in sheets else None)
    title = wanted or max(sheets, key=lambda t: (t not in hidden, sum(row.filled for row in sheets[t])), default="")
    if not sheets.get(title):
        raise InputError(f"{name} is empty" if wanted is None else f"sheet {wanted!r} of {name} is empty")
    among = f" (the fullest of {len(sheets)})" * (wanted is None and len(sheets) > 1)
    return Table(
        name, f"sheet {title!r}{among}", "", sheets[title], tuple(t for t in sheets if t != title and sheets[t])
    )


def _filled_in(saved: Any, full: Any) -> list[list[object]]:
    """A sheet's values, with a formula's text where it has none, and a merged cell's value in each of its rows."""
    grid: list[list[object]] = []
    for row in saved.iter_rows():
        grid.append([cell.value for cell in row])
        for k, cell in enumerate(row):
            is_unsaved = cell.data_type == "e" or (cell.value is None and cell.data_type == "n")
            if is_unsaved and hasattr(cell, "row") and (own := full.cell(len(grid), k + 1)).data_type == "f":
                grid[-1][k] = getattr(own.value, "text", own.value)
    for merged in full.merged_cells.ranges:
        if merged.min_col == merged.max_col and full.cell(merged.min_row, merged.min_col).value is not None:
            value = grid[merged.min_row - 1][merged.min_col - 1]
            for cells in grid[merged.min_row : merged.max_row]:
                cells += [None] * (merged.min_col - len(cells))
                cells[merged.min_col - 1] = value
    return grid


def _text(value: object) -> str:
    return "" if value is None else repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
