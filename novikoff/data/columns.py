"""Which rows of a table are titles, header and points, and which columns are index, coordinates and label."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from novikoff.data.cells import MISSING, TRUTHS, is_number, number
from novikoff.tables import Row, Table
from outcomes.errors import InputError

LABELS = ("label", "class", "target", "y")

_INDEX = re.compile(r"|unnamed: \d+|index|idx|id|#|no\.?|nr\.?|row|point", re.IGNORECASE)
_COUNTER = re.compile(
    r"[ij]|s\.? ?no\.?|(sample|example|obs\w*|case|instance|row|point|serial)?[ _]?(id|no|num\w*)?\.?", re.I
)
_AXIS = re.compile(r"[abxyz]|(x|f|v|feat\w*?|dim|coord\w*?)[ _]?\d+", re.IGNORECASE)
_CATEGORIES = 20  # different words, above which a column is of names
_LEADING = 50  # rows among which the header is looked for


@dataclass(frozen=True)
class Layout:
    """Columns are indices into a row's cells."""

    header: Row | None
    body: Sequence[Row]
    features: Sequence[int]
    label: int
    notes: Sequence[str]  # what was left out, and why
    truths: Sequence[int] = ()  # features that are true or false
    categories: Sequence[int] = ()  # columns of words that were asked for
    doubts: Mapping[int, str] = field(default_factory=dict)  # columns taken or left on a guess, and why

    def column(self, k: int) -> str:
        """A column, as a message names it."""
        return _column(self.header, k)


def lay_out(
    table: Table, label: str | int | None, ignore: Sequence[str | int], keep: Sequence[str | int] = ()
) -> Layout:
    """Find the parts of a table. A row that may be a point is never passed over."""
    _refuse_formulas(table, ignore)
    titles, header, body = ([], None, list(table.rows)) if table.is_matrix else _split(table)
    notes = [f"{_rows(titles)} skipped as {'a title' if len(titles) == 1 else 'titles'}"] if titles else []
    if comments := [row for row in body if _is_comment(row)]:
        body = [row for row in body if not _is_comment(row)]
        notes.append(f"{_rows(comments)} skipped as {'a comment' if len(comments) == 1 else 'comments'}")

    width = len(header.cells) if header else _usual_width(body)
    columns = [k for k in range(width) if (header and header.cell(k)) or any(row.cell(k) for row in body)]
    truths = {k for k in columns if _is_truth(body, k)}
    texts = {k for k in columns if header and _is_text(body, k)} - truths
    for row in body:
        if len(row.cells) > width or not texts.issuperset(range(len(row.cells), width)):
            k, like = min(len(row.cells), width), "the header" if header else "other rows"
            fault = (
                f"the cell is missing, as the row ends before {like}" if k < width else f"the row runs on past {like}"
            )
            commas = table.separator == "," and k == width and not any("." in cell for cell in row.cells)
            hint = "Decimal commas need semicolons between the cells." * commas
            raise InputError(f"{table.place(row, k)}: {fault}", hint=hint)

    left_out = {_find(table, header, columns, name) for name in ignore}
    kept = {_find(table, header, columns, name) for name in keep}
    if both := kept & left_out:
        raise InputError(f"{_column(header, min(both))} cannot be both kept and ignored")
    chosen = _label(table, header, body, [k for k in columns if k not in left_out | kept] or columns, label)
    notes += [f"{_column(header, k)} ignored" for k in sorted(left_out)]
    features = [k for k in columns if k != chosen and k not in left_out]
    doubts = {}
    for k in [k for k in features if k not in kept and not table.is_matrix]:
        distinct = len({row.cell(k) for row in body})
        if header and features[1:] and k not in truths and _is_index(header, body, k, k == features[0]):
            features.remove(k)
            notes.append(f"{_column(header, k)} skipped as an index")
            if distinct < len(body) and k not in texts and all(row.cell(k).isdigit() for row in body):
                doubts[k] = "has no heading, as an index has, but its numbers repeat"
        elif k in texts:
            features.remove(k)
            notes.append(f"{_column(header, k)} skipped as text")
            if 1 < distinct <= min(_CATEGORIES, len(body) - 2) and all(row.cell(k) for row in body):
                doubts[k] = "holds words that repeat, as a category does"
    for k in features if features[1:] and not table.is_matrix else ():
        may_count = not _AXIS.fullmatch(header.cell(k)) if header else k == features[0]
        if may_count and k not in kept and len(body) > (3 if header else 4) and _counts_up(body, k, bool(header)):
            notes.append(f"column {k + 1} counts up but is read as a coordinate (--ignore leaves it out)")
            doubts[k] = "counts the rows, as an index does"
            break
    categories = [k for k in features if k in texts]
    notes += [f"{_column(header, k)} read as 1 for true and 0 for false" for k in features if k in truths]
    notes += [f"{_column(header, k)} read as a coordinate for each of its words" for k in categories]
    if not features:
        raise InputError(f"{table.name} needs a column of numbers beside its labels")
    features = [k for k in features if k not in texts]
    return Layout(header, body, features, chosen, notes, [k for k in features if k in truths], categories, doubts)


def _refuse_formulas(table: Table, ignore: Sequence[str | int]) -> None:
    ignored = {str(name).casefold() for name in ignore}
    for row in table.rows if not table.separator else ():
        for k, cell in enumerate(row.cells):
            if not re.match(r"=[^=\s]", cell):
                continue
            if ignored.isdisjoint([str(k + 1), *(above.cell(k).casefold() for above in table.rows[:_LEADING])]):
                cause = f"the formula {cell[:40]} has no saved value"
                raise InputError(f"{table.place(row, k)}: {cause}", hint="Open and save it in a spreadsheet.")


def _split(table: Table) -> tuple[list[Row], Row | None, list[Row]]:
    """The titles, the header and the rest."""
    rows = list(table.rows)
    numeric = [row for row in rows[: 4 * _LEADING] if not _is_comment(row) and any(map(is_number, row.cells))]
    numeric = numeric or [row for row in rows[: 4 * _LEADING] if sum(map(_is_value, row.cells)) > 1]
    if not numeric:
        raise InputError(f"{table.name} has no row of numbers")
    width = _usual_width(numeric)
    typical = next(row for row in reversed(numeric) if len(row.cells) == width)
    start = next((i for i, row in enumerate(rows[:_LEADING]) if _may_be_point(row, typical, rows[i + 1 :])), 0)
    leading, body = rows[:start], rows[start:]
    if _is_numbered_header(body[0], body[1:]):
        return leading, body[0], body[1:]
    headers = [header for row in leading if (header := _as_header(row, typical, body, table.separator))]
    # Of several, such as names and then units, the header is the one that names the label.
    header = max(reversed(headers), key=_names_label, default=None)
    return [row for row in leading if not header or row.number != header.number], header, body


def _may_be_point(row: Row, typical: Row, later: Sequence[Row]) -> bool:
    if _is_comment(row):
        return False
    filled = [cell for cell in row.cells if cell]
    if not any(map(is_number, filled)) and sum(map(_is_value, filled)) < 2:
        slots = [row.cell(k) for k, cell in enumerate(typical.cells) if is_number(cell)]
        known = any(row.cells[-1] == other.cells[-1] for other in later if any(map(is_number, other.cells)))
        return known or (any(slots) and all(cell.casefold() in MISSING for cell in slots))
    width, wordy = len(typical.cells), filled[0][0].isalpha() and filled[0].casefold() not in MISSING
    above_header = any(len(r.cells) == width and not _is_comment(r) and _is_wordy(r) for r in later[:3])
    if above_header and (wordy or len(row.cells) != width):
        return False
    if len(row.cells) == width or not wordy:
        return True
    return any(filled[0] in other.cells for other in later)  # it opens with a label, not with a title's first word


def _is_numbered_header(row: Row, body: Sequence[Row]) -> bool:
    """Whether this is a header with numbers for names, such as the `0,1,2` that pandas writes."""
    if not body or any(row.cells[-1] == other.cells[-1] for other in body):
        return False
    numbers = [cell for cell in row.cells if is_number(cell)]
    counting = numbers == [str(k) for k in range(len(numbers))]
    classes = len({other.cells[-1] for other in body})
    return _names_label(row) or (counting and (not row.cells[0] or (len(numbers) > 1 and classes > 1)))


def _as_header(row: Row, typical: Row, body: Sequence[Row], separator: str) -> Row | None:
    cells = row.cells
    if _is_comment(row) and (
        cells[0] != "#" or len(cells) > len(typical.cells) or separator == " "
    ):  # as numpy.savetxt writes one
        cells = cells[1:] if cells[0] == "#" else (cells[0].lstrip("# "), *cells[1:])
    elif separator in (" ", "\t") and len(cells) == len(typical.cells) - 1 and row.filled > 1 and _counts_up(body, 0):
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
        sum(map(_is_value, row.cells)) < 2
        and not any(is_number(cell) or (cell and cell.casefold() in MISSING) for cell in row.cells)
        and row.filled > 1
    )


def _names_label(row: Row) -> bool:
    return any(cell.casefold() in LABELS for cell in row.cells)


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("#") and not re.fullmatch(r"#([A-Z/0]{3,}[!?]?|#+|\d+)", row.cells[0])


def _usual_width(rows: Sequence[Row]) -> int:
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width))


def _whole(cell: str) -> Fraction | None:
    with suppress(InputError):
        if (value := number(cell, "," if "," in cell else ".")).denominator == 1 and value >= 0:
            return value
    return None


def _counts_up(body: Sequence[Row], k: int, any_start: bool = False) -> bool:
    first = _whole(body[0].cell(k))
    if first is None or not (any_start or first in (0, 1)):
        return False
    return all(_whole(row.cell(k)) == first + i for i, row in enumerate(body))


def _is_index(header: Row, body: Sequence[Row], k: int, is_first: bool) -> bool:
    heading = header.cell(k)
    if heading and _COUNTER.fullmatch(heading):
        numbers = {_whole(row.cell(k)) for row in body}
        if any(numbers == set(range(first, first + len(body))) for first in (0, 1)):
            return True
    if not _INDEX.fullmatch(heading) or not (is_first or heading.casefold() in ("id", "index", "idx")):
        return False
    cells = {row.cell(k) for row in body}
    names = all(cell.isdigit() or not is_number(cell) or (heading and _whole(cell) is not None) for cell in cells)
    return names and (len(cells) == len(body) or not heading)


def _is_value(cell: str) -> bool:
    return is_number(cell) or cell.casefold() in TRUTHS


def _is_truth(body: Sequence[Row], k: int) -> bool:
    """Whether a column holds true and false, and perhaps gaps."""
    cells = (row.cell(k).casefold() for row in body)
    return all(cell in TRUTHS or cell in MISSING for cell in cells) and any(_is_value(row.cell(k)) for row in body)


def two_valued(body: Sequence[Row], columns: Sequence[int]) -> list[int]:
    """The columns that could hold labels."""
    return [k for k in columns if len({row.cell(k).casefold() for row in body}) == 2]


def _is_text(body: Sequence[Row], k: int) -> bool:
    """Whether a column holds words, such as names or remarks, and nothing that begins like a number."""
    opens_with_letter = all(row.cell(k)[:1].isalpha() for row in body if row.cell(k))
    return opens_with_letter and any(row.cell(k).casefold() not in MISSING for row in body)


def _label(
    table: Table, header: Row | None, body: Sequence[Row], columns: Sequence[int], label: str | int | None
) -> int:
    if label is not None:
        return _find(table, header, columns, label)
    # Beside a column headed `label`, one headed `y` is a coordinate.
    for names in (LABELS[:-1], LABELS[-1:]):
        found = [k for k in columns if header and header.cell(k).casefold() in names]
        if header and found and names == LABELS[-1:] and header.cell(found[0] - 1).casefold() == "x":
            # In `x, y, kind`, a y with two values may be either.
            found += two_valued(body, columns[-1:]) if found[0] != columns[-1] and two_valued(body, found) else []
        if header and len(found) > 1:
            either = " or ".join(_column(header, k) for k in found)
            raise InputError(f"{table.place(header)}: the label could be {either}", hint="Choose with --label.")
        if found:
            return found[0]
    return columns[-1]


def _find(table: Table, header: Row | None, columns: Sequence[int], name: str | int) -> int:
    """The column with this heading, or else with this number, counted from 1."""
    text = str(name).strip()
    if header and isinstance(name, str):
        found = [k for k in columns if header.cell(k) == text]
        found = found or [k for k in columns if header.cell(k).casefold() == text.casefold()]
        if len(found) > 1:
            raise InputError(
                f"{table.place(header)}: {len(found)} columns are headed {text!r}", hint="Give its number."
            )
        if found:
            return found[0]
    if text in [str(k + 1) for k in columns]:
        return int(text) - 1
    choices = ", ".join(repr(header.cell(k)) if header else str(k + 1) for k in columns[:12])
    raise InputError(
        f"{table.name} has no column {text!r}", hint=f"Its columns: {choices}{', ...' * (len(columns) > 12)}"
    )


def _column(header: Row | None, k: int) -> str:
    return f"column {k + 1}" + (f" ({header.cell(k)[:40]!r})" if header and header.cell(k) else "")


def _rows(rows: Sequence[Row]) -> str:
    numbers = ", ".join(str(row.number) for row in rows[:5]) + ", ..." * (len(rows) > 5)
    return f"row{'s' * (len(rows) > 1)} {numbers}"
