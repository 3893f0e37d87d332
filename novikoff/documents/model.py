"""The document that every result is shown as. A `str` in it is always literal text, whatever it holds."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from outcomes.status import Status

if TYPE_CHECKING:
    import matplotlib.figure

MARKS: dict[Status, str] = {"proved": "✓", "tested": "✓", "undecided": "?", "unfinished": "…", "wrong": "✗"}


@dataclass(frozen=True)
class Math:
    """LaTeX that our own code built or vetted. `text` is its terminal form, if the LaTeX should not give it."""

    latex: str
    text: str = ""
    ascii: str = ""  # for a console that cannot show `text`


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Strong:
    text: str


Inline = str | Math | Code | Strong
Text = Inline | Sequence[Inline]


@dataclass(frozen=True)
class Heading:
    text: Text


@dataclass(frozen=True)
class Paragraph:
    """Running text. With a status it is a verdict, and opens with that word."""

    text: Text
    status: Status | None = None


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text]


@dataclass(frozen=True)
class Line:
    """One line of a calculation: `left relation right`, with its reason beside it. `relation` is LaTeX, or empty."""

    right: Math
    left: Math | None = None
    relation: str = "="
    reason: Text = ""
    status: Status | None = None  # marked on the line
    label: str = ""  # the number by which later lines cite it


@dataclass(frozen=True)
class Equations:
    """Lines aligned at their relations."""

    lines: Sequence[Line]


@dataclass(frozen=True)
class Table:
    header: Sequence[Text]
    rows: Sequence[Sequence[Text]]


@dataclass(frozen=True)
class Listing:
    """Text shown exactly as it is, in a fixed-width font."""

    text: str
    language: str = ""


@dataclass(frozen=True)
class Figure:
    """A plot, drawn only by the formats that show pictures."""

    draw: Callable[[], matplotlib.figure.Figure]
    caption: str


Block = Heading | Paragraph | Bullets | Equations | Table | Listing | Figure


@dataclass(frozen=True)
class Document:
    title: Text
    blocks: Sequence[Block]


def prose(template: str) -> tuple[Inline, ...]:
    """Our own sentence, with its mathematics between dollar signs. Never pass a user's text.

    >>> prose("for all $k$")
    ('for all ', Math(latex='k', text='', ascii=''))
    """
    return tuple(Math(part) if k % 2 else part for k, part in enumerate(template.split("$")) if part)


def is_numeric(column: Iterable[str]) -> bool:
    """Whether a table's column, given as plain text, holds numbers, which are set flush right."""
    filled = [cell for cell in column if cell.strip(" .…⋮⋯:")]
    return bool(filled) and all(re.fullmatch(r"[-−+]?\d[\d.,/]*(e[-−+]?\d+)?%?", cell) for cell in filled)
