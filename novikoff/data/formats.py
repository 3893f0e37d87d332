"""The text formats of Octave, LIBSVM and Weka, as tables. Their numbers stay text, so that they are read exactly."""

from __future__ import annotations

import re

from novikoff.tables import Row, Table
from outcomes.errors import InputError

MAX_CELLS = 20_000_000  # of sparse rows, once they are filled in

_PAIR = r"(?:\d+|qid):[^\s:,;]+"
_LIBSVM = re.compile(rf"([^\s:,(\[]+)((?:\s+{_PAIR})*)")
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)

Lines = list[tuple[int, str]]


def special_table(text: str, name: str) -> Table | None:
    """The table in a text that is in one of these formats.

    >>> special_table("+1 2:0.5\\n-1 1:3", "points").rows
    (Row(number=1, cells=('0', '0.5', '+1')), Row(number=2, cells=('3', '0', '-1')))
    """
    opening = text[:100_000]
    if re.search(r"^[#%] name: .*\n[#%] type: ", opening, re.MULTILINE):
        read = _octave
    elif re.search(r"^\s*@attribute\s", opening, re.MULTILINE | re.IGNORECASE):
        read = _arff
    elif re.search(r"^[ \t]*[-+]?[\d.]+([ \t]+(\d+|qid):[-+.\deE]+)+[ \t]*(#.*)?$", opening, re.MULTILINE):
        read = _libsvm
    else:
        return None
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    table = read([(number, line) for number, line in lines if line and not line.startswith("```")], name)
    if not table.rows:
        raise InputError(f"{name} has no points")
    return table


def _octave(lines: Lines, name: str) -> Table:
    """One matrix, or the points and their labels as two."""
    matrices: dict[str, list[Row]] = {}
    rows: list[Row] = []
    for number, line in lines:
        if said := re.match(r"[#%] (name|type): (.*)", line):
            if said[1] == "name":
                rows = matrices[said[2]] = []
            elif said[2] not in ("matrix", "float matrix", "global matrix"):
                raise InputError(f"{name}, row {number}: Octave's {said[2]} is not read", hint="Save plain matrices.")
        elif re.match("[#%] ndims:", line):
            raise InputError(f"{name}, row {number}: this array has more than rows and columns")
        elif line[0] not in "#%":
            rows.append(Row(number, tuple(line.split())))
    if len(matrices) == 1:
        return Table(name, f"Octave's matrix {next(iter(matrices))}", " ", tuple(rows), is_matrix=True)
    sizes = {key: sum(len(row.cells) for row in rows) for key, rows in matrices.items()}
    y, *_, X = sorted(matrices, key=lambda key: (sizes[key], key.lower() not in ("y", "labels")))
    labels = [cell for row in matrices[y] for cell in row.cells]
    if len(matrices) > 2 or len(labels) != len(matrices[X]):
        hint = "Save one matrix with the labels in a column, or a matrix and a label for each of its rows."
        raise InputError(f"{name} holds the matrices {', '.join(matrices)}, which are not points and labels", hint=hint)
    joined = (Row(row.number, (*row.cells, label)) for row, label in zip(matrices[X], labels, strict=True))
    return Table(name, f"Octave's matrices {X} and {y}", " ", tuple(joined), is_matrix=True)


def _libsvm(lines: Lines, name: str) -> Table:
    points = []
    for number, line in lines:
        if line := line.partition("#")[0].strip():
            if not (found := _LIBSVM.fullmatch(line)):
                raise InputError(f"{name}, row {number}: a line of LIBSVM is a label and then index:value pairs")
            pairs = [pair.split(":") for pair in found[2].split() if not pair.startswith("qid")]
            points.append((number, found[1], _sparse(pairs, f"{name}, row {number}")))
    indices = {index for *_, values in points for index in values}
    columns = range(0 not in indices, max(indices, default=0) + 1)
    _check_size(len(points), len(columns), name)
    rows = (Row(number, (*(values.get(k, "0") for k in columns), label)) for number, label, values in points)
    return Table(name, "LIBSVM, with the labels put last", " ", tuple(rows), is_matrix=True)


def _arff(lines: Lines, name: str) -> Table:
    lines = [(number, line) for number, line in lines if line[0] != "%"]
    start = next((k for k, (_, line) in enumerate(lines) if line.lower().startswith("@data")), None)
    if start is None:
        raise InputError(f"{name} is ARFF, but has no line @data")
    attributes = [found for _, line in lines[:start] if (found := _ATTRIBUTE.fullmatch(line))]
    # What a sparse row leaves out is 0, or the first of a nominal attribute's values.
    zeros = [_values(found[2][1:].partition("}")[0])[0] if found[2].startswith("{") else "0" for found in attributes]
    _check_size(len(lines) - start, len(zeros), name)
    rows = [Row(lines[start][0], tuple(_unquoted(found[1]) for found in attributes))]
    for number, line in lines[start + 1 :]:
        if line.startswith("{"):
            pairs = re.findall(rf"([^\s,]+)\s+({_QUOTED}|[^\s,]+)", line.strip("{}"))
            values = _sparse(pairs, f"{name}, row {number}")
            if max(values, default=0) >= len(zeros):
                raise InputError(f"{name}, row {number}: there is no attribute {max(values)}")
            rows.append(Row(number, tuple(_unquoted(values.get(k, zero)) for k, zero in enumerate(zeros))))
        else:
            rows.append(Row(number, _values(line)))
    return Table(name, "ARFF", " ", tuple(rows))


def _values(line: str) -> tuple[str, ...]:
    words = re.findall(rf"{_QUOTED}|%.*|[^\s,%]+", line)
    return tuple(_unquoted(word) for word in words if word[0] != "%") or ("",)


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if re.fullmatch(_QUOTED, word) else word


def _sparse(pairs: list[list[str]], place: str) -> dict[int, str]:
    values = {int(index): value for index, value in pairs if re.fullmatch(r"\d{1,12}", index)}
    if len(values) != len(pairs):
        raise InputError(f"{place}: an index comes twice, or is no whole number")
    return values


def _check_size(rows: int, columns: int, name: str) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(f"{name} has {rows:,} rows of {columns:,} numbers, over the limit of {MAX_CELLS:,} in all")
