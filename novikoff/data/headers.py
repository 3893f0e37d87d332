"""Which rows of a table are titles, header and points."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from novikoff.data.cells import MISSING, is_number, is_value, whole
from novikoff.data.classes import SIGNS, class_of, is_letter, synonyms
from novikoff.data.words import is_formula
from novikoff.tables import Row, Table
from outcomes.errors import InputError

LABELS = ("label", "class", "target", "y")
LEADING = 50  # rows among which the header is looked for

_NAME = re.compile(r"|.|.+[\d_].*|id|idx|index", re.IGNORECASE)  # no word of a sentence
_PROSE = re.compile(r"is|are|of|the|for|with|data(set)?|points|problem|function|examples?|training", re.IGNORECASE)


def split(table: Table) -> tuple[list[Row], Row | None, list[Row]]:
    """The titles, the header and the rest."""
    rows = list(table.rows)
    numeric = [row for row in rows[: 4 * LEADING] if not is_comment(row) and any(map(is_number, row.cells))]
    numeric = numeric or [row for row in rows[: 4 * LEADING] if sum(map(is_value, row.cells)) > 1]
    if not numeric:
        raise InputError(f"{table.name} has no row of numbers")
    width = usual_width(numeric)
    typical = next(row for row in reversed(numeric) if len(row.cells) == width)
    start = next((i for i, row in enumerate(rows[:LEADING]) if _may_be_point(row, typical, rows[i + 1 :])), 0)
    leading, body = rows[:start], rows[start:]
    headers = [header for row in leading if (header := _as_header(row, typical, body, table.separator))]
    is_headed = bool(headers) and not may_be_sentence(table, headers[-1])
    if _is_numbered_header(table, body[0], [row for row in body[1:] if not is_comment(row)], is_headed):
        return leading, body[0], body[1:]
    comments = {row.number for row in leading if is_comment(row)}
    headers = [row for row in headers if not (is_headed and row.number in comments and may_be_sentence(table, row))]
    # Of several, such as names and then units, the header is the one that names the label.
    header = max(reversed(headers), key=_names_label, default=None)
    return [row for row in leading if not header or row.number != header.number], header, body


def may_be_sentence(table: Table, header: Row) -> bool:
    """Whether a header may be a comment or a title that happens to have a word for each column."""
    words = [cell for cell in header.cells if cell.casefold() not in LABELS and not _NAME.fullmatch(cell)]
    if table.separator != " " or not words or header.cells[-1].casefold() in LABELS:
        return False
    written = next(row for row in table.rows if row.number == header.number)
    buried = header.cells[0] in words and _names_label(header)  # people put labels first or last
    return is_comment(written) or buried or any(map(_PROSE.fullmatch, words))


def _may_be_point(row: Row, typical: Row, later: Sequence[Row]) -> bool:
    if is_comment(row):
        return False
    filled = [cell for cell in row.cells if cell]
    if not any(map(is_number, filled)) and sum(map(is_value, filled)) < 2:
        slots = [row.cell(k) for k, cell in enumerate(typical.cells) if is_number(cell)]
        known = any(row.cells[-1] == other.cells[-1] for other in later if any(map(is_number, other.cells)))
        label = class_of(row.cells[-1])
        is_worked = label in SIGNS and not is_letter(label) and all(map(is_formula, slots))
        return known or (any(slots) and (is_worked or all(cell.casefold() in MISSING for cell in slots)))
    width, wordy = len(typical.cells), filled[0][0].isalpha() and filled[0].casefold() not in MISSING
    above_header = any(len(r.cells) == width and not is_comment(r) and _is_wordy(r) for r in later[:3])
    if above_header and (wordy or len(row.cells) != width):
        return False
    if len(row.cells) == width or not wordy:
        return True
    return any(filled[0] in other.cells for other in later)  # it opens with a label, not with a title's first word


def _is_numbered_header(table: Table, row: Row, body: Sequence[Row], is_headed: bool) -> bool:
    """Whether the first row with numbers is a header, as in `2019,2020,label` or the `0,1,2` that pandas writes.

    It is one only if it cannot be a point. `is_headed` says that a header stands above it.
    """
    numbers = [cell for cell in row.cells if is_number(cell)]
    is_counting = numbers == [str(k) for k in range(len(numbers))]
    named = [k for k, cell in enumerate(row.cells) if cell.casefold() in LABELS]
    if not body or not (named or (is_counting and (len(numbers) > 1 or not row.cells[0]))):
        return False
    k = named[-1] if named else len(row.cells) - 1
    label, labels = row.cells[k], {other.cell(k) for other in body}
    is_index = not row.cells[0] and all(other.cells[0] for other in body)
    if is_index and (label not in labels or (not is_headed and counts_up(body, 0))):
        return True
    if named and label in labels:
        return False
    if label.casefold() in ("label", "class") or (named and not is_headed and all(map(is_number, labels))):
        return True
    if is_headed:
        return False
    before = {class_of(cell) for cell in labels}
    kinds, with_it = (len(set(synonyms(keys).values())) for keys in (before, before | {class_of(label)}))
    if with_it > max(kinds, 2) or _are_floats(body, k):
        return True
    # A workbook keeps no trace of how a number was written, so only in text can the row be seen to match the others.
    stands_out = named or not table.separator or any(_are_floats(body, j) for j in range(len(row.cells)))
    if is_counting and stands_out and label != "Y":
        raise InputError(
            f"{table.place(row)}: {', '.join(row.cells[:6])} may be a point, or the header that pandas gives to "
            "columns with no names",
            hint="If it is a point, add a header above it, such as x1 and label. If not, delete it.",
        )
    return False


def _are_floats(body: Sequence[Row], k: int) -> bool:
    return all(re.fullmatch(r"-?\d+([.,]\d+|(\.\d+)?e[-+]\d+)", row.cell(k)) for row in body)


def _as_header(row: Row, typical: Row, body: Sequence[Row], separator: str) -> Row | None:
    cells = row.cells
    if is_comment(row) and (
        cells[0] != "#" or len(cells) > len(typical.cells) or separator == " "
    ):  # as numpy.savetxt writes one
        cells = cells[1:] if cells[0] == "#" else (cells[0].lstrip("# "), *cells[1:])
    elif separator in (" ", "\t") and len(cells) == len(typical.cells) - 1 and row.filled > 1 and counts_up(body, 0):
        cells = ("", *cells)  # R and pandas print no heading over the index
    header = Row(row.number, cells)
    if header.filled < 2 and not (_names_label(header) and len(cells) == len(typical.cells)):
        return None
    fits = len(cells) == len(typical.cells) and not any(map(is_number, cells))
    fits |= separator != " " and len(cells) > len(typical.cells) and any(len(r.cells) == len(cells) for r in body)
    return header if fits or (_names_label(header) and separator != " ") else None


def _is_wordy(row: Row) -> bool:
    """Whether a row is words alone, and not a point whose numbers are all missing."""
    return (
        sum(map(is_value, row.cells)) < 2
        and not any(is_number(cell) or (cell and cell.casefold() in MISSING) for cell in row.cells)
        and row.filled > 1
    )


def _names_label(row: Row) -> bool:
    return any(cell.casefold() in LABELS for cell in row.cells)


def is_comment(row: Row) -> bool:
    return row.cells[0].startswith("#") and not re.fullmatch(r"#([A-Z/0]{3,}[!?]?|#+|\d+)", row.cells[0])


def usual_width(rows: Sequence[Row]) -> int:
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width))


def counts_up(body: Sequence[Row], k: int, any_start: bool = False) -> bool:
    first = whole(body[0].cell(k))
    if first is None or not (any_start or first in (0, 1)):
        return False
    return all(whole(row.cell(k)) == first + i for i, row in enumerate(body))
