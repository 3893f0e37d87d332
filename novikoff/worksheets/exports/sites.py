"""Where each course site puts the answers in its export."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from novikoff.tables import Row
from novikoff.worksheets.exports.people import role

PLAIN = "a table"


@dataclass(frozen=True)
class Slot:
    """A column that may hold the answers to one question."""

    column: int
    heading: str
    wording: str = ""  # of the question, as the export has it
    number: str = ""  # of the question on the site
    asked: int | None = None  # the column that has the wording, in each student's row


def _canvas(header: Row, rows: Sequence[Row]) -> list[Slot]:
    """A classic quiz has `id: wording` and then the points. A new one has the wording after the item's type."""
    return [
        Slot(k, heading, classic[1] if classic else heading)
        for k, heading in enumerate(header.cells)
        if ((classic := re.fullmatch(r"\d+:(.*)", heading, re.S)) and "n correct" in header.cells[k:])
        or (classic and re.fullmatch(r"\d+([.,]\d+)?", header.cell(k + 1)))
        or (k and header.cells[k - 1] == "ItemType")
    ]


def _moodle(header: Row, rows: Sequence[Row]) -> list[Slot]:
    slots = []
    for k, heading in enumerate(header.cells):
        if found := re.fullmatch(r"(?:Response|Antwort|Réponse|Respuesta) (\S{1,16})", heading, re.I):
            is_asked = k and re.fullmatch(rf"(Question|Frage|Pregunta) {re.escape(found[1])}", header.cell(k - 1), re.I)
            wordings = Counter(row.cell(k - 1) for row in rows if is_asked and row.cell(k - 1) not in ("", "-"))
            usual = max(wordings, key=wordings.__getitem__, default="")
            slots.append(Slot(k, heading, usual, found[1], k - 1 if is_asked else None))
    return slots


def _gradescope(header: Row, rows: Sequence[Row]) -> list[Slot]:
    headed = ((k, re.fullmatch(r"Question ([\d.]+) Response", heading, re.I)) for k, heading in enumerate(header.cells))
    return [Slot(k, found[0], number=found[1]) for k, found in headed if found]


def _forms(header: Row, rows: Sequence[Row]) -> list[Slot]:
    if not re.fullmatch("timestamp|zeitstempel|horodateur|marca temporal", next(filter(None, header.cells)), re.I):
        return []
    extra = re.compile(r"(total )?score|.*\[(score|feedback)\]", re.I | re.S)
    return [slot for slot in _plain(header)[1:] if not role(slot.heading) and not extra.fullmatch(slot.heading)]


def _plain(header: Row) -> list[Slot]:
    return [Slot(k, heading, heading) for k, heading in enumerate(header.cells) if heading]


_SITES: dict[str, Callable[[Row, Sequence[Row]], list[Slot]]] = {
    "Canvas": _canvas,
    "Moodle": _moodle,
    "Gradescope": _gradescope,
    "Google Forms": _forms,
}


def find_slots(header: Row, rows: Sequence[Row] = ()) -> tuple[str, list[Slot]]:
    """The site that writes such a header, and its columns of answers. In any other table, each column may be one."""
    for site, find in _SITES.items():
        if slots := find(header, rows):
            return site, sorted(slots, key=lambda slot: [part.zfill(4) for part in slot.number.split(".")])
    return PLAIN, _plain(header)


def as_typed(site: str, text: str) -> str:
    r"""An answer without what the site puts round it, or in place of a blank.

    >>> as_typed("Moodle", "-"), as_typed("Gradescope", r'{"0"=>"\\theta"}')
    ('', '\\theta')
    """
    if site == "Gradescope" and (boxed := re.fullmatch(r'\{"\d+" ?=> ?"((?:[^"\\]|\\.)*)"\}', text, re.S)):
        return re.sub(r"\\(.)", lambda escape: {"n": "\n", "r": "", "t": " "}.get(escape[1], escape[1]), boxed[1])
    return "" if (site, text) in (("Moodle", "-"), ("Gradescope", "{}")) else text
