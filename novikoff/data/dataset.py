"""A table, or a typed text, as exact points and labels."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from novikoff.data.cells import MISSING, TRUTHS, decimal_mark, is_number, number, signed, whole
from novikoff.data.columns import Layout, lay_out, two_valued, unsure
from novikoff.data.doubts import indicators, matters
from novikoff.data.formats import special_table
from novikoff.data.labels import signs
from novikoff.data.typed import EXAMPLE, typed_points, typed_table
from novikoff.files import FilePath
from novikoff.tables import Row, Table, parse_table, read_table
from numeric.arrays import Array
from outcomes.errors import InputError


@dataclass(frozen=True, eq=False)
class Dataset:
    """Unpacks as `X, y`: an array of Fractions with a row for each point, and an array of +1 and -1."""

    X: Array
    y: Array
    columns: tuple[str, ...]  # the coordinates' headings, if there are any
    reading: str  # how the source was read, in words

    def __iter__(self) -> Iterator[Array]:
        return iter((self.X, self.y))

    def __getitem__(self, index: int) -> Array:
        return (self.X, self.y)[index]

    def __repr__(self) -> str:
        return f"<Dataset: {self.reading}>"


def read_data(
    source: FilePath,
    label: str | int | None = None,
    *,
    positive: Any = None,
    negative: Any = None,
    ignore: Sequence[str | int] | str = (),
    keep: Sequence[str | int] | str = (),
    decimal: str | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Read labelled points from a CSV, TSV, xlsx, Octave, LIBSVM or ARFF file, from `-` (standard input), or as typed.

    `label`, `ignore` and `keep` give columns by heading, or by number from 1. `positive` and `negative` pick classes.

    >>> X, y = read_data("1,2:+ -1,-1/2:-")
    >>> X[1].tolist(), y.tolist()
    ([Fraction(-1, 1), Fraction(-1, 2)], [1, -1])
    """
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"read_data takes a file's name or typed points, not a {type(source).__name__}")
    if decimal not in (None, ".", ","):
        raise InputError(f"the decimal mark is . or , but not {decimal!r}")
    if isinstance(source, str) and re.match(r"\s*[(\[]?\s*[-+]?\.?\d.*[:,]", signed(source), re.DOTALL):
        is_file = os.path.exists(source) or re.search(r"\.[a-zA-Z]{3,4}$", source)
        if not is_file:
            if label is not None or ignore or keep or sheet or decimal == ",":
                raise InputError("typed points have no columns, sheets or decimal commas to choose", hint=EXAMPLE)
            return _typed(source, positive, negative)
    table = read_table(source, sheet, parse=partial(_parse, has_columns=bool(label is not None or ignore or keep)))
    layout = lay_out(table, label, *([names] if isinstance(names, str | int) else names for names in (ignore, keep)))
    return _tabled(table, layout, positive, negative, decimal)


def parse_data(text: str, name: str) -> Dataset:
    """Typed points, or a pasted table that messages call `name`. The text is never taken for a file's name.

    >>> parse_data("1 2 +\\n3 4 -", "the box").y.tolist()
    [1, -1]
    """
    special = special_table(text, name)
    if not special and (":" in text or text.lstrip().startswith(("(", "["))):
        return _typed(text, None, None)
    table = special or parse_table(text, name)
    return _tabled(table, lay_out(table, None, []), None, None, None)


def _parse(text: str, name: str, has_columns: bool) -> Table:
    return special_table(text, name) or (None if has_columns else typed_table(text, name)) or parse_table(text, name)


def _tabled(table: Table, layout: Layout, positive: Any, negative: Any, decimal: str | None) -> Dataset:
    labels = [row.cell(layout.label) for row in layout.body]
    y, meaning = signs(
        labels, positive, negative, lambda i: table.place(layout.body[i], layout.label), partial(_other_label, layout)
    )
    rows = [row for row, sign in zip(layout.body, y, strict=True) if sign]
    cells = [row.cell(k) for row in rows for k in layout.features]
    for k in layout.truths:
        own = slice(layout.features.index(k), None, len(layout.features))
        cells[own] = [TRUTHS.get(text.casefold(), text) for text in cells[own]]

    def first(text: str) -> tuple[Row, int]:
        i, j = divmod(cells.index(text), len(layout.features))
        return rows[i], layout.features[j]

    distinct = dict.fromkeys(cells)
    mark = decimal or decimal_mark(distinct, table.separator, lambda text: table.place(*first(text)))
    values: dict[str, Fraction] = {}
    for text in distinct:
        try:
            values[text] = number(text, mark)
        except InputError as error:
            row, k = first(text)
            words = text.casefold() not in MISSING and not any(is_number(other.cell(k)) for other in rows)
            hint = f"If that column is no coordinate, pass --ignore {k + 1} or --label {k + 1}." * words
            raise InputError(f"{table.place(row, k)}: {error.cause}", hint=error.hint or hint) from None

    header, left_out = layout.header, len(y) - len(rows)
    columns = tuple(header.cell(k) for k in layout.features) if header else ()
    X = np.array([values[text] for text in cells], dtype=object).reshape(len(rows), len(layout.features))
    for k in layout.categories:
        kinds, more = indicators([row.cell(k) for row in rows])
        X, columns = np.hstack([X, more]), (*columns, *(f"{header and header.cell(k)}={kind}" for kind in kinds))
    signed_labels = np.array([sign for sign in y if sign])
    _settle_doubts(table, layout, rows, X, signed_labels)
    names = ", ".join(repr(name[:30]) for name in columns[:4]) + ", ..." * (len(columns) > 4)
    facts = [
        table.form + ", with decimal commas" * (mark == ","),
        f"header in row {header.number}" if header else "no header",
        *layout.notes,
        *[f"coordinates {names}"] * bool(header),
        f"labels in {layout.column(layout.label)}, where {meaning}",
        *[f"{left_out:,} of other classes left out, and not numbered"] * bool(left_out),
    ]
    reading = f"Read {_size(X)} from {table.name}: {'; '.join(facts)}."
    return Dataset(X, signed_labels, columns, reading)


def _other_label(layout: Layout) -> str:
    width = max(len(row.cells) for row in layout.body)
    found = two_valued(layout.body, range(width))
    if len(found) != 1:
        return ""
    heading = layout.header.cell(found[0]) if layout.header else ""
    flag = f"--label {shlex.quote(heading) if heading else found[0] + 1}"
    return f"Only {layout.column(found[0])} has two values. Pass {flag}, or pick classes with --positive."


def _settle_doubts(table: Table, layout: Layout, rows: Sequence[Row], X: Array, y: Array) -> None:
    """Refuse a guess about columns on which the verdict hangs."""
    taken = [layout.features.index(k) for k in layout.doubts if k in layout.features]
    doubtful = [X[:, taken]]
    for k in layout.doubts.keys() - set(layout.features):
        cells = [row.cell(k) for row in rows]
        numbers = [whole(cell) for cell in cells]
        doubtful.append(indicators(cells)[1] if None in numbers else np.array(numbers, dtype=object)[:, None])
    if layout.doubts and matters(np.delete(X, taken, axis=1), np.hstack(doubtful), y):
        k, ground = next(iter(layout.doubts.items()))
        raise unsure(table, layout.header, k, f"{ground}, and whether the points are separable may depend on it")


def _typed(text: str, positive: Any, negative: Any) -> Dataset:
    points, labels = typed_points(text)
    signed_labels, meaning = signs(labels, positive, negative, lambda i: f"point {i + 1}")
    y = np.array(signed_labels)
    X = np.array(points, dtype=object)[y != 0]
    plain = set(labels) <= {"+", "-", "+1", "-1", "1"} and positive is None and negative is None
    return Dataset(X, y[y != 0], (), f"Read {_size(X)}, as typed{'' if plain else f': {meaning}'}.")


def _size(X: Array) -> str:
    n, d = X.shape
    return f"{n:,} point{'s' * (n > 1)} in {d:,} dimension{'s' * (d > 1)}"
