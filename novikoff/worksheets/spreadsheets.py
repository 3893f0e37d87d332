"""Rows as a CSV or xlsx file in which text stays text, and whose bytes are the same on every run."""

from __future__ import annotations

import csv
import io
import zipfile
from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from novikoff.documents.inline import harmless
from novikoff.files import FilePath, check_writable, write_whole
from outcomes.errors import InputError

Rows = Sequence[Sequence[str | Decimal | int | None]]

SUFFIXES = (".csv", ".tsv", ".xlsx")

_ACTIVE = tuple("=+-@\t\n＝＋－＠")  # what a spreadsheet may take for the start of a formula
_DATE = 1980, 1, 1, 0, 0, 0  # the earliest that a zip file can hold


def check_destination(path: FilePath) -> str:
    """The suffix of a path that a table can be saved at. Any other path is refused."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"cannot save a table as {path}", hint=f"End the name in one of {' '.join(SUFFIXES)}")
    check_writable(path)
    return suffix


def save(sheets: Mapping[str, Rows], path: FilePath) -> None:
    """Write the sheets as a workbook, or the first of them as text."""
    suffix = check_destination(path)
    first = next(iter(sheets.values()))
    write_whole(path, _workbook(sheets) if suffix == ".xlsx" else _text(first, "\t" if suffix == ".tsv" else ","))


def _text(rows: Rows, separator: str) -> bytes:
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(
        ["'" * cell.startswith(_ACTIVE) + harmless(cell) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    # Without a byte order mark, Excel garbles accents.
    return out.getvalue().encode("ascii" if out.getvalue().isascii() else "utf-8-sig")


def _workbook(sheets: Mapping[str, Rows]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.created = book.properties.modified = datetime(*_DATE)
    bold, waiting = Font(bold=True), PatternFill("solid", fgColor="FFE699")
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "B2"
        for number, row in enumerate(rows, 1):
            for k, value in enumerate(row, 1):
                cell = sheet.cell(number, k, harmless(value) if isinstance(value, str) else value)
                if isinstance(value, str):
                    cell.data_type, cell.quotePrefix = "s", value.startswith(_ACTIVE)
                if value is None:
                    cell.fill = waiting
                if number == 1:
                    cell.font = bold
        for k, column in enumerate(zip(*rows, strict=True), 1):
            sheet.column_dimensions[get_column_letter(k)].width = min(60, 3 + max(len(str(v)) for v in column))
    dated, out = io.BytesIO(), io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(dated, "w")).save()
    with zipfile.ZipFile(dated) as parts, zipfile.ZipFile(out, "w") as archive:
        for name in parts.namelist():
            archive.writestr(zipfile.ZipInfo(name, _DATE), parts.read(name), zipfile.ZIP_DEFLATED)
    return out.getvalue()
