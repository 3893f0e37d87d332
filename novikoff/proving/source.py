"""A theorem and its proof as they were written: the entries for the checker, and the text to set round them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from novikoff.homework.passages import Passage
from outcomes.errors import InputError
from proofs.library.script import Entry, Said, Script
from symbolic.reader import Side, read_given, split_chain

LEAD = re.compile(r"\s*((?:[\w'-]+ ){0,3}[\w'-]+\.)(?=\s+\S)")  # such as "Slow growth."
PROVISO = re.compile(r"\s*\\text\s*\{\s*(?:for|if|is)\b")

_NOTE = re.compile(r"(?:&|\\q?quad)[&\s]*\\(?:text\w*|mbox)\s*\{(?!\s*(?:for|if)\b)((?:[^{}]|\{[^{}]*\})*)\}[\s.,]*$")
_LAYOUT = re.compile(r"\\(?:begin|end)\{(?:aligned|gathered|split)\}|\\(?:label|tag)\*?\{[^{}]*\}|\\qedhere")
_ARROWS = ("=>", "<=>")


@dataclass(frozen=True)
class Inline:
    """A formula in a sentence."""

    text: str


Words = list[str | Inline]
Parts = list[str | Passage]  # of a paragraph: words and formulas in turn, with words first and last


@dataclass
class Source:
    """`text` is the proof in the order of its page: paragraphs, and the entries that are displayed."""

    title: str = ""
    entries: list[Entry] = field(default_factory=list)
    text: list[Words | Entry] = field(default_factory=list)
    kinds: list[Said] = field(default_factory=list)
    _numbers: Counter[str] = field(default_factory=Counter)

    def add(self, entry: Entry, series: str | None = None) -> Entry:
        """Add an entry, with the next label of its series if it has one."""
        if series is not None:
            self._numbers[series] += 1
            entry = replace(entry, label=f"{series}{self._numbers[series]}")
        self.entries.append(entry)
        return entry

    def script(self, place: str) -> Script:
        return Script(self.title or "A theorem", tuple(self.entries), place, tuple(self.kinds))


def chains_of(formula: Passage) -> Iterator[tuple[str, tuple[str, ...], int]]:
    """The separate statements of a formula, each with the note at the end of each of its rows, and its line."""
    text, notes, line = "", list[str](), 0
    for start, end in formula.rows:
        row = _LAYOUT.sub("", formula.text[start:end])
        note = _NOTE.search(row)
        row = (row[: note.start()] if note else row).replace("&", " ") if "begin{" not in row else _NOTE.sub("", row)
        row = row.strip().rstrip(".,; ")
        if not row:
            continue
        sides = sides_of(row)
        opening = sides[0].relation if sides else ""
        if text and (opening in _ARROWS or not (opening or row[0] in "+-")):
            yield text, tuple(notes), line
            text, notes = "", []
        if not text:
            line = formula.line_at(end - len(formula.text[start:end].lstrip()))
            row = row[sides[0].span[0] :] if opening in _ARROWS else row
        count = sum(side.relation not in ("", *_ARROWS) for side in sides_of(PROVISO.split(row)[0]))
        notes += [""] * count
        notes[-1:] = [" ".join(note[1].split())] if note else notes[-1:]
        text = f"{text} {row}".strip()
    if text:
        yield text, tuple(notes), line


def sides_of(text: str) -> Sequence[Side]:
    """None if the text cannot be split, which is reported when it is read."""
    try:
        return split_chain(text).sides
    except InputError:
        return ()


def relations_of(text: str) -> list[str]:
    return [side.relation for side in sides_of(text) if side.relation]


def is_given(text: str) -> bool:
    with suppress(InputError):
        return bool(read_given(text))
    return False
