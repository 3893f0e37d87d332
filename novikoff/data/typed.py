"""Points as they are typed, such as `1,2:+ -1,-1:-`, on a command line or in a file."""

from __future__ import annotations

import re
from fractions import Fraction

from novikoff.data.cells import signed
from novikoff.tables import Row, Table
from numeric.arrays import to_fraction
from outcomes.errors import InputError

EXAMPLE = "Type points like '1,2:+ -1,-1:+ 1,-2:-'."

_TYPED = re.compile(r"[(\[]?([^:()\[\]]+?)(?:[)\]]?\s*:|[)\]][ \t]*,?)\s*([^\s;,:()\[\]]+)[\s;,]*")
# A line of points, though perhaps with faulty numbers. Two digits after a colon are a time's minutes.
_LINE = re.compile(
    r"(?:(?:[-+.\d][-+.,;/\deE \t]*+:(?!\d\d)|[(\[][-+.,/\deE ]++[)\]]\s*+[:,]?)\s*+[^\s;,:()\[\]]++[\s;,]*+)++(#.*)?"
)
_NUMERIC = re.compile(r"[(\[]?\s*[-+]?\.?\d")


def typed_points(text: str) -> tuple[list[list[Fraction]], list[str]]:
    """The coordinates and the label of each point."""
    points: list[list[Fraction]] = []
    labels, at = [], len(text) - len(text.lstrip())
    while at < len(text):
        place = f"point {len(points) + 1}"
        if not (match := _TYPED.match(text, at)):
            raise InputError(f"{place} needs its coordinates, a colon and a label", text, (at, len(text)), EXAMPLE)
        try:
            points.append([to_fraction(signed(part)) for part in match[1].split(",")])
        except InputError as error:
            raise InputError(f"{place}: {error.cause}", text, match.span(1), EXAMPLE) from None
        if len(points[-1]) != len(points[0]):
            cause = f"{place} is in {len(points[-1])} dimensions, but point 1 is in {len(points[0])}"
            raise InputError(cause, text, match.span(1))
        labels.append(match[2])
        at = match.end()
    return points, labels


def typed_table(text: str, name: str) -> Table | None:
    r"""The table in a file of typed points, which may follow titles and hold `#` comments.

    >>> typed_table("# two points\n1,0:+\n(2, 0.5) -", "points").rows
    (Row(number=2, cells=('1', '0', '+')), Row(number=3, cells=('2', '1/2', '-')))
    """
    sample = [line for line in map(str.strip, signed(text[:100_000]).split("\n")) if _NUMERIC.match(line)]
    if not sample or 2 * sum(bool(_LINE.fullmatch(line)) for line in sample) < len(sample):
        return None
    rows: list[Row] = []
    for number, written in enumerate(text.split("\n"), 1):
        line = re.split(r"(?:^|\s)#", written)[0].strip()
        is_title = not rows and not _NUMERIC.match(signed(line)) and not re.search(r",.*:\s*[-+\d]", signed(line))
        if not line or is_title or line.startswith("```"):
            continue
        try:
            points, labels = typed_points(line)
        except InputError as error:
            raise InputError(f"{name}, row {number}: {error.cause}", error.source, error.span, error.hint) from None
        rows += [Row(number, (*map(str, point), label)) for point, label in zip(points, labels, strict=True)]
    return Table(name, "typed points", " ", tuple(rows), is_matrix=True)
