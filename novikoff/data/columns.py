"""Which columns of a table are index, coordinates and label."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from novikoff.data.cells import MISSING, TRUTHS, is_number, is_value, whole
from novikoff.data.classes import SIGNS, class_of, synonyms
from novikoff.data.headers import LABELS, LEADING, counts_up, is_comment, may_be_sentence, split, usual_width
from novikoff.data.words import hold_numbers
from novikoff.tables import Row, Table
from outcomes.errors import InputError

_INDEX = re.compile(r"|unnamed: \d+|index|idx|id|#|no\.?|nr\.?|row|point", re.IGNORECASE)
_ALSO_FEATURE = ("no", "row", "point")  # headings of an index that also name things that are measured
_GRIDS = ({"row", "col"}, {"row", "column"}, {"i", "j"})
_COUNTER = re.compile(
    r"[ij]|s\.? ?no\.?|(sample|example|obs\w*|case|instance|row|point|serial)?[ _]?(id|no|num\w*)?\.?", re.I
)
_AXIS = re.compile(r"[abxyz]|(x|f|v|feat\w*?|dim|coord\w*?)[ _]?\d+", re.IGNORECASE)
_CATEGORIES = 20  # different words, above which a column is of names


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
    titles, header, body = ([], None, list(table.rows)) if table.is_matrix else split(table)
    notes = [f"{_rows(titles)} skipped as {'a title' if len(titles) == 1 else 'titles'}"] if titles else []
    if comments := [row for row in body if is_comment(row)]:
        body = [row for row in body if not is_comment(row)]
        notes.append(f"{_rows(comments)} skipped as {'a comment' if len(comments) == 1 else 'comments'}")

    width = len(header.cells) if header else usual_width(body)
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
            if ground := _index_doubt(table, header, body, k):
                doubts[k] = ground
        elif header and k in texts and hold_numbers(header.cell(k), [row.cell(k) for row in body]):
            texts.remove(k)  # it stays a coordinate, whose cells are refused as no numbers
        elif k in texts:
            features.remove(k)
            notes.append(f"{_column(header, k)} skipped as text")
            if 1 < distinct <= min(_CATEGORIES, len(body) - 2) and all(row.cell(k) for row in body):
                doubts[k] = "holds words that repeat, as a category does"
    for k in features if features[1:] and not table.is_matrix else ():
        may_count = not _AXIS.fullmatch(header.cell(k)) if header else k == features[0]
        if may_count and k not in kept and len(body) > (3 if header else 4) and counts_up(body, k, bool(header)):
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


def unsure(table: Table, header: Row | None, k: int, ground: str) -> InputError:
    """The refusal of a column that may or may not be a coordinate."""
    return InputError(
        f"{table.name}: {_column(header, k)} {ground}",
        hint=f"Pass --ignore {k + 1} to leave it out, or --keep {k + 1} to take it for a feature.",
    )


def _refuse_formulas(table: Table, ignore: Sequence[str | int]) -> None:
    ignored = {str(name).casefold() for name in ignore}
    for row in table.rows if not table.separator else ():
        for k, cell in enumerate(row.cells):
            if not re.match(r"=[^=\s]", cell):
                continue
            if ignored.isdisjoint([str(k + 1), *(above.cell(k).casefold() for above in table.rows[:LEADING])]):
                cause = f"the formula {cell[:40]} has no saved value"
                raise InputError(f"{table.place(row, k)}: {cause}", hint="Open and save it in a spreadsheet.")


def _is_index(header: Row, body: Sequence[Row], k: int, is_first: bool) -> bool:
    heading, headings = header.cell(k), {cell.casefold() for cell in header.cells}
    if any(heading.casefold() in grid and grid <= headings for grid in _GRIDS):
        return False
    if heading and _COUNTER.fullmatch(heading):
        numbers = {whole(row.cell(k)) for row in body}
        if any(numbers == set(range(first, first + len(body))) for first in (0, 1)):
            return True
    if not _INDEX.fullmatch(heading) or not (is_first or heading.casefold() in ("id", "index", "idx")):
        return False
    cells = {row.cell(k) for row in body}
    names = all(cell.isdigit() or not is_number(cell) or (heading and whole(cell) is not None) for cell in cells)
    return names and (len(cells) == len(body) or not heading)


def _index_doubt(table: Table, header: Row, body: Sequence[Row], k: int) -> str:
    """Why a column that is headed as an index may be a feature, if it may."""
    numbers = [number for row in body if (number := whole(row.cell(k))) is not None]
    if len(numbers) < len(body):
        return ""
    if len(set(numbers)) < len(body):
        return "has no heading, as an index has, but its numbers repeat"
    if header.cell(k).casefold() in _ALSO_FEATURE and max(numbers) - min(numbers) >= len(body):
        ground = "is headed as an index, but does not count the rows"
        if numbers != sorted(numbers):  # rows that were filtered still rise
            raise unsure(table, header, k, ground)
        return ground
    is_chance = may_be_sentence(table, header) and header.cell(k).casefold() not in ("", "id")
    return "is an index only if the words above it are a header" * is_chance


def _is_truth(body: Sequence[Row], k: int) -> bool:
    """Whether a column holds true and false, and perhaps gaps."""
    cells = (row.cell(k).casefold() for row in body)
    return all(cell in TRUTHS or cell in MISSING for cell in cells) and any(is_value(row.cell(k)) for row in body)


def two_valued(body: Sequence[Row], columns: Sequence[int]) -> list[int]:
    """The columns that could hold labels."""
    return [k for k in columns if len({row.cell(k).casefold() for row in body}) == 2]


def _rivals(body: Sequence[Row], k: int, last: int) -> bool:
    """Whether the labels could as well be in the last column, with column k a coordinate."""
    if not all(is_value(row.cell(k)) for row in body):
        return False
    named, classes = ({class_of(cell) for cell in {row.cell(j) for row in body}} for j in (k, last))
    count = len(set(synonyms(classes).values()))
    return count <= max(2, len(named)) and (count < len(body) or classes <= SIGNS.keys())


def _is_text(body: Sequence[Row], k: int) -> bool:
    """Whether a column holds words, such as names or remarks, and nothing that begins like a number."""
    opens_with_letter = all(row.cell(k)[:1].isalpha() for row in body if row.cell(k))
    return opens_with_letter and any(row.cell(k).casefold() not in MISSING for row in body)


def _label(
    table: Table, header: Row | None, body: Sequence[Row], columns: Sequence[int], label: str | int | None
) -> int:
    if label is not None:
        return _find(table, header, columns, label)
    last = columns[-1]
    # Beside a column headed `label`, one headed `y` is a coordinate.
    for names in (LABELS[:-1], LABELS[-1:]):
        found = [k for k in columns if header and header.cell(k).casefold() in names]
        if header and found and names == LABELS[-1:] and header.cell(found[0] - 1).casefold() == "x":
            # In `x, y, kind`, a y with two values may be either.
            found += two_valued(body, columns[-1:]) if found[0] != last and two_valued(body, found) else []
        if header and len(found) > 1:
            either = " or ".join(_column(header, k) for k in found)
            raise InputError(f"{table.place(header)}: the label could be {either}", hint="Choose with --label.")
        if header and found and found != [last] and may_be_sentence(table, header) and _rivals(body, found[0], last):
            raise InputError(
                f"{table.place(header)}: these words may be a header that puts the labels in column {found[0] + 1}, "
                f"or a remark over points with their labels in column {last + 1}",
                hint=f"Choose with --label {found[0] + 1} or --label {last + 1}.",
            )
        if found:
            return found[0]
    return last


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
