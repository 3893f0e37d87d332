"""Finding the one theorem of a document, and its proof."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from novikoff.homework.passages import Passage
from novikoff.proving.argument import Argument
from novikoff.proving.source import Parts, Source
from novikoff.proving.statement import Statement
from outcomes.errors import InputError
from proofs.library.script import Entry

_THEOREM = re.compile(
    r"\s*(?:theorem|lemma|claim|proposition|corollary)\b(?: ?\d+(?:\.\d+)*)? ?(?:\((?P<title>[^()$]*)\))?[.:]?", re.I
)
_PROOF = re.compile(r"\s*proof\b[.:]?", re.I)


def _paragraphs(passages: Sequence[Passage]) -> Iterator[tuple[Passage, Parts]]:
    """Each paragraph as its words and formulas in turn. Any other passage has no parts."""
    for k, passage in enumerate(passages):
        if passage.kind != "maths":
            parts: Parts = []
            rest = passage.text if passage.kind == "prose" else ""
            for formula in passages[k + 1 :] if passage.kind == "prose" else ():
                if formula.kind != "maths":
                    break
                shown = re.search(r"\$\s*" + r"\s*".join(map(re.escape, formula.text.split())) + r"\s*\$", rest)
                parts += [rest[: shown.start()], formula] if shown else ["", formula]
                rest = rest[shown.end() :] if shown else rest
            yield passage, [*parts, rest]


def _opens_a_theorem(passage: Passage, opening: str) -> bool:
    """Whether it starts as "Lemma 2." does, and not as "Lemma 2 gives"."""
    marker = _THEOREM.match(opening)
    return marker is not None and (passage.kind in ("heading", "begin") or marker[0].endswith((".", ":", ")")))


def source_in(passages: Sequence[Passage], place: str) -> Source:
    """The one theorem of a document, and the proof that follows it."""
    source, part, line = Source(), "opening", 0
    statement, argument = Statement(source, place), Argument(source)
    for passage, parts in _paragraphs(passages):
        opening = passage.text if passage.kind in ("heading", "begin") else str(parts[0])
        marker = (_THEOREM if part == "opening" else _PROOF).match(opening)
        if passage.kind == "broken":
            raise InputError(f"{place}, line {passage.line_at()}: {passage.text}")
        if (
            part != "opening"
            and _opens_a_theorem(passage, opening)
            and any(isinstance(p, Passage) for p in statement.parts)
        ):
            cause = f"{place}, line {passage.line_at()}: a second theorem starts here"
            raise InputError(cause, hint="Give each theorem a file of its own.")
        if part == "over" or (part == "proof" and passage.kind == "end" and passage.text == "proof"):
            part = "over"
            continue
        if marker and part != "proof":
            if part == "statement":
                statement.read(line)
            part = "statement" if part == "opening" else "proof"
            source.title = marker.groupdict().get("title") or source.title
            parts[0] = str(parts[0])[marker.end() :]
        elif passage.kind == "heading" and part == "opening":
            source.title = re.sub(r"[*_`$]", "", passage.text)
        elif passage.kind == "given":
            source.add(Entry("declares", passage.text, passage.line_at()))
        if part == "statement":
            if title := re.match(r"\s*\[([^\]$]*)\]", str(parts[0])):
                source.title, parts[0] = title[1], str(parts[0])[title.end() :]
            statement.parts += [*parts, " "]
            line = line or passage.line_at()
        elif part == "proof" and passage.kind == "prose":
            argument.take(parts)
    if part == "statement":
        statement.read(line)
    if not any(entry.role == "concludes" for entry in source.entries):
        what = "no theorem" if part == "opening" else "a theorem with no formula for a conclusion"
        raise InputError(f"{place} has {what}", hint="Write: Theorem. Let ... Suppose that ... Then ... Proof. ...")
    return source
