"""Where the parts of a calculation go on a typeset page. Every typeset format follows the same plan."""

from __future__ import annotations

import re
from dataclasses import dataclass
from math import ceil

from novikoff.documents.inline import pieces, plain
from novikoff.documents.maths.breaking import break_lines
from novikoff.documents.maths.measure import text_width, width
from novikoff.documents.model import Equations, Inline, Line, Math, Table, Text, is_numeric
from outcomes.status import Status

PAGE = 41.0  # ems of a line of 16 cm in type of 11 points
SMALL = 0.9  # of the size of reasons to that of the text
GAP = 2.0  # ems between the mathematics and the reasons

_NARROWEST = 11.0  # ems of a column that reasons are wrapped in
_SIGNS: dict[Status, str] = {
    "proved": r"\checkmark",
    "tested": r"\checkmark",
    "undecided": r"\mathord{?}",
    "unfinished": r"\ldots",
    "wrong": r"\mathord{\times}",
}


@dataclass(frozen=True)
class Step:
    """A line of a calculation as rows of LaTeX: what stands before the point of alignment, and what after."""

    line: Line
    rows: list[tuple[str, str]]


@dataclass(frozen=True)
class Layout:
    steps: list[Step]
    beside: bool  # whether reasons have a column of their own, or stand under their steps
    room: float  # the ems that a reason may take
    labelled: bool

    @property
    def formula(self) -> str:
        """The LaTeX of a lone line with nothing beside it, which needs no alignment. Otherwise it is empty."""
        if len(self.steps) != 1 or len(self.steps[0].rows) != 1 or self.labelled or annotation(self.steps[0].line):
            return ""
        line = self.steps[0].line
        return f"{line.left.latex if line.left else ''} {line.relation} {line.right.latex}".strip()


def lay_out(block: Equations, page: float = PAGE) -> Layout:
    """The most compact of a few arrangements: left sides in a column or above, and reasons beside or below."""
    labelled = any(line.label for line in block.lines)
    page -= 2.5 * labelled
    reasons = [SMALL * inline_width(annotation(line)) for line in block.lines]
    lefts = sorted({0.0} | {width(line.left.latex) for line in block.lines if line.left})
    lefts = [left for left in lefts if left <= 0.55 * page]
    choices = []
    for left in sorted({0.0, *lefts[:: ceil(len(lefts) / 6)], lefts[-1]}, reverse=True):
        for beside in (True, False):
            column = page - GAP - min(max(reasons, default=0), _NARROWEST) if beside else page
            if column - left < 8 and (beside or left):
                continue
            steps = [Step(line, _rows(line, left, column - left, block)) for line in block.lines]
            used = left + max((width(right) for step in steps for _, right in step.rows), default=0)
            room = max(page - GAP - (used if beside else left), _NARROWEST / 2)
            lines = [ceil(reason / room) for reason in reasons]
            cost = 1.3 * sum(len(step.rows) for step in steps) + 5 * max(used - column, 0)
            cost += sum(bool(line.left and width(line.left.latex) > left) for line in block.lines)
            cost += 0.45 * sum(max(n - 1, 0) for n in lines) if beside else sum(lines)
            choices.append((cost, Layout(steps, beside, room, labelled)))
    return min(choices, key=lambda choice: choice[0])[1]


def _rows(line: Line, left_room: float, room: float, block: Equations) -> list[tuple[str, str]]:
    left = line.left.latex if line.left else ""
    above = break_lines(left, room) if width(left) > left_room else []
    rows = [("", r"\quad " * bool(number) + part) for number, part in enumerate(above)]
    # With nothing in the left column, the signs are set in under the expression that they continue.
    hanging = not left_room and any(other.left or not other.relation for other in block.lines)
    lead = r"\quad " * (hanging and bool(line.relation)) + (f"{{}}{line.relation} " if line.relation else "")
    first, *rest = break_lines(line.right.latex, room - width(lead))
    indent = r"\qquad " if line.relation else r"\quad "
    return [*rows, ("" if above else left, lead + first), *(("", r"\quad " * hanging + indent + part) for part in rest)]


def mark(status: Status) -> list[Inline]:
    """The sign of a line's status. Anything short of a proof is also named."""
    return [Math(_SIGNS[status]), *([] if status == "proved" else [f" {status}"])]


def separator(line: Line) -> str:
    """What stands between a line's mark and its reason."""
    return "" if not (line.status and pieces(line.reason)) else " " if line.status == "proved" else ": "


def annotation(line: Line) -> list[Inline]:
    """All that is said beside a line."""
    return pieces([*(mark(line.status) if line.status else []), separator(line), *pieces(line.reason)])


def inline_width(text: Text) -> float:
    """The width of a text on one line, in ems."""
    return sum(width(p.latex) if isinstance(p, Math) else text_width(plain(p)) for p in pieces(text))


@dataclass(frozen=True)
class Column:
    cells: list[Text]  # the header's is the first
    numeric: bool
    ems: float
    wraps: bool


def columns(table: Table, page: float = PAGE) -> list[Column]:
    """A table's columns. If they are too wide together, the widest ones are narrowed and wrap."""
    rows = [table.header, *table.rows]
    cells = [[_signed(row[k]) if k < len(row) else "" for row in rows] for k in range(max(map(len, rows)))]
    natural = [max(map(inline_width, column)) for column in cells]
    most = page
    while most > 5 and sum(min(ems, most) + 1.2 for ems in natural) > page:
        most -= 0.5
    return [
        Column(column, is_numeric(map(plain, column[1:])), min(ems, most), ems > most)
        for column, ems in zip(cells, natural, strict=True)
    ]


def _signed(cell: Text) -> Text:
    """A number or a vector of numbers has minus signs, not hyphens."""
    return (
        re.sub(r"(?<!\d)-", "−", cell) if isinstance(cell, str) and re.fullmatch(r"[-+\d.,/e()\[\] ]+", cell) else cell
    )


def rows_of(table: list[Column]) -> tuple[list[Text], list[list[Text]]]:
    """The header, which is empty if it says nothing, and the other rows."""
    header, *rows = [list(row) for row in zip(*(column.cells for column in table), strict=True)] or [[]]
    return header if any(map(pieces, header)) else [], rows
