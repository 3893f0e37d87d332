"""A file with a theorem and its proof, as a script for the checker and as the text to set round its lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NoReturn

from novikoff.homework.passages import Passage
from outcomes.errors import InputError
from proofs.library.script import Entry, Role, Script
from symbolic.reader import Side, read_given, split_chain

_THEOREM = re.compile(r"\s*(?:theorem|lemma|claim|proposition|corollary)\b[ \d]*(?:\((?P<title>[^()$]*)\))?[.:]?", re.I)
_PROOF = re.compile(r"\s*proof\b[.:]?", re.I)
_THEN = re.compile(r"\b(?:then|(?:show|prove) that|we have)\b", re.I)
_BEYOND = re.compile(
    r"\b(?:or|not|no|never|unless|except|some|exists?|either|only|iff|conversely|there (?:is|are))\b", re.I
)
_JOINING = re.compile(
    r"and|also|we|have|it|holds|follows|that|for|all|any|each|every|where|if|when(?:ever)?|provided", re.I
)
_EVERY = re.compile(r"\bfor (?:all|any|each|every)\W*$", re.I)
_WHERE = re.compile(r"\b(?:where|with|if|when(?:ever)?|provided)(?: that)?\W*$", re.I)
_DESCRIPTION = re.compile(r"\s*(?:is|are|be) ([^,.;:]*?)(?=[,.;:]|\s+(?:and|with|such)\b|\s*$)")
_SUPPOSING = re.compile(r"\b(?:let|suppose|assume|if|when|for(?: all| any| each| every)?|case)(?: that)?\W*$", re.I)
_ALSO = re.compile(r"\W*(?:and(?: that)?)?\W*")
_CASE = re.compile(r"\b(?:case|hypothesis|assumption)$")
_AFRESH = re.compile(r"\s*(?:let|suppose|assume|if|case|otherwise|in (?:both|all|either|each|any) cases?)\b", re.I)
LEAD = re.compile(r"\s*((?:[\w'-]+ ){0,3}[\w'-]+\.)(?=\s+\S)")  # such as "Slow growth."
_NOTE = re.compile(r"(?:&|\\q?quad)[&\s]*\\(?:text\w*|mbox)\s*\{(?!\s*(?:for|if)\b)((?:[^{}]|\{[^{}]*\})*)\}[\s.,]*$")
_LAYOUT = re.compile(r"\\(?:begin|end)\{(?:aligned|gathered|split)\}|\\(?:label|tag)\*?\{[^{}]*\}|\\qedhere")
PROVISO = re.compile(r"\s*\\text\s*\{\s*(?:for|if|is)\b")
_ARROWS = ("=>", "<=>")


@dataclass(frozen=True)
class Inline:
    """A formula in a sentence."""

    text: str


Words = list[str | Inline]


@dataclass
class Source:
    """`text` is the proof in the order of its page: paragraphs, and the entries that are displayed."""

    title: str = ""
    entries: list[Entry] = field(default_factory=list)
    text: list[Words | Entry] = field(default_factory=list)

    def script(self, place: str) -> Script:
        return Script(self.title or "A theorem", tuple(self.entries), place)


def _paragraphs(passages: Sequence[Passage]) -> Iterator[tuple[Passage, list[str | Passage]]]:
    """Each paragraph as its words and formulas in turn. Any other passage has no parts."""
    for k, passage in enumerate(passages):
        if passage.kind != "maths":
            parts: list[str | Passage] = []
            rest = passage.text if passage.kind == "prose" else ""
            for formula in passages[k + 1 :] if passage.kind == "prose" else ():
                if formula.kind != "maths":
                    break
                shown = re.search(r"\$\s*" + r"\s*".join(map(re.escape, formula.text.split())) + r"\s*\$", rest)
                parts += [rest[: shown.start()], formula] if shown else ["", formula]
                rest = rest[shown.end() :] if shown else rest
            yield passage, [*parts, rest]


def _chains(formula: Passage) -> Iterator[tuple[str, tuple[str, ...], int]]:
    """The separate statements of a formula, each with the note at the end of each of its rows, and its line."""
    text, notes, line = "", list[str](), 0
    for start, end in formula.rows:
        row = _LAYOUT.sub("", formula.text[start:end])
        note = _NOTE.search(row)
        row = (row[: note.start()] if note else row).replace("&", " ") if "begin{" not in row else _NOTE.sub("", row)
        row = row.strip().rstrip(".,; ")
        if not row:
            continue
        sides = _sides(row)
        opening = sides[0].relation if sides else ""
        if text and (opening in _ARROWS or not (opening or row[0] in "+-")):
            yield text, tuple(notes), line
            text, notes = "", []
        if not text:
            line = formula.line_at(end - len(formula.text[start:end].lstrip()))
            row = row[sides[0].span[0] :] if opening in _ARROWS else row
        count = sum(side.relation not in ("", *_ARROWS) for side in _sides(PROVISO.split(row)[0]))
        notes += [""] * count
        notes[-1:] = [" ".join(note[1].split())] if note else notes[-1:]
        text = f"{text} {row}".strip()
    if text:
        yield text, tuple(notes), line


def _sides(text: str) -> Sequence[Side]:
    """None if the text cannot be split, which is reported when it is read."""
    try:
        return split_chain(text).sides
    except InputError:
        return ()


def _relations(text: str) -> list[str]:
    return [side.relation for side in _sides(text) if side.relation]


class _Reader:
    def __init__(self, place: str) -> None:
        self.place, self.source = place, Source()
        self.has_concluded = self.afresh = False
        self.numbers = {"H": 0, "": 0}

    def add(self, role: Role, text: str, line: int, notes: tuple[str, ...] = (), series: str | None = None) -> Entry:
        label = ""
        if series is not None:
            self.numbers[series] += 1
            label = f"{series}{self.numbers[series]}"
        self.source.entries.append(Entry(role, text, line, notes, label, self.afresh))
        self.afresh = False
        return self.source.entries[-1]

    def statement(self, paragraph: Passage, parts: list[str | Passage]) -> None:
        entries = self.source.entries
        for k, part in enumerate(parts):
            if isinstance(part, str):
                self.vet(part, paragraph.line_at())
                continue
            before, after = str(parts[k - 1]), _DESCRIPTION.match(str(parts[k + 1]))
            for text, notes, line in _chains(part):
                relations = _relations(text)
                if _EVERY.search(before) and k > 1 and "." not in before and entries and entries[-1].role != "declares":
                    last = entries.pop()
                    if last.role == "assumes":
                        entries.append(replace(last, text=rf"{last.text} \text{{ for all }} {text}"))
                    elif relations and "in" not in relations:
                        entries.append(replace(last, text=rf"{text} \implies {last.text}"))
                    else:
                        entries.append(last)
                        self.add("declares", text, line) if relations else None
                elif not relations and ":" not in text:
                    if after and not self.has_concluded and _is_given(described := rf"{text} \text{{ is {after[1]}}}"):
                        self.add("assumes", described, line, series="H")
                elif self.has_concluded and not _WHERE.search(before) and not _EVERY.search(before):
                    if entries and entries[-1].role == "assumes" and any(e.role == "concludes" for e in entries):
                        self.refuse("it is unclear which conclusions the condition before this one is for", line)
                    self.add("concludes", text, line, notes)
                elif not part.display and (relations == ["in"] or ":" in text.replace(":=", "")):
                    self.add("declares", text, line)
                else:
                    self.add("assumes", text, line, notes, "H")

    def vet(self, words: str, line: int) -> None:
        """No words may say more than the formulas do. After "then", only those that join formulas are allowed."""
        then = None if self.has_concluded else _THEN.search(words)
        joining = words[then.end() :] if then else words if self.has_concluded else ""
        stray = _BEYOND.search(words) or next(
            (w for w in re.finditer(r"[^\W\d]+", joining) if not _JOINING.fullmatch(w[0])), None
        )
        self.has_concluded |= bool(then)
        if stray or (self.has_concluded and re.search(r"\.\s*(?:if|when|for|where)", joining, re.I)):
            self.refuse(f"a statement cannot hold the words “{stray[0] if stray else joining.strip(' .')}” here", line)

    def refuse(self, cause: str, line: int) -> NoReturn:
        hint = "Write it as: Let ... Suppose that ... Then ..., with a formula for each part."
        raise InputError(f"{self.place}, line {line}: {cause}", hint=hint)

    def proof(self, parts: list[str | Passage]) -> None:
        words: Words = []
        self.afresh |= bool(_AFRESH.match(str(parts[0])) or LEAD.match(str(parts[0])))
        supposing = False
        for part in parts:
            if isinstance(part, str):
                words.append(part)
                supposing = bool(_SUPPOSING.search(part) or (supposing and _ALSO.fullmatch(part) and "and" in part))
                continue
            if part.display:
                self.source.text.append(words)
                words = []
            else:
                words.append(Inline(part.text))
            for text, notes, line in _chains(part):
                relations = _relations(text)
                if relations == ["in"] or self.defines(text):
                    role: Role = "defines"
                else:
                    role = "supposes" if supposing or any(map(_CASE.search, notes)) else "claims"
                    self.afresh |= any(note.endswith("case") for note in notes)
                if part.display or relations:
                    entry = self.add(role, text, line, notes, "" if part.display else None)
                    self.source.text += [entry] * part.display
        self.source.text.append(words)

    def defines(self, text: str) -> bool:
        """Whether it gives a value to a name whose letter the statement and the lines so far do not use."""
        sides = _sides(text)
        if len(sides) != 2 or sides[1].relation not in ("=", ":=") or not _is_given(text):
            return False
        used = {token.text for entry in self.source.entries for side in _sides(entry.text) for token in side.tokens}
        return bool(read_given(text).defined) and sides[0].tokens[0].text not in used


def _is_given(text: str) -> bool:
    with suppress(InputError):
        return bool(read_given(text))
    return False


def _opens_a_theorem(passage: Passage, opening: str) -> bool:
    """Whether it starts as "Lemma 2." does, and not as "Lemma 2 gives"."""
    marker = _THEOREM.match(opening)
    return marker is not None and (passage.kind in ("heading", "begin") or marker[0].endswith((".", ":", ")")))


def source_in(passages: Sequence[Passage], place: str) -> Source:
    """The one theorem of a document, and the proof that follows it."""
    reader, part = _Reader(place), "opening"
    for passage, parts in _paragraphs(passages):
        opening = passage.text if passage.kind in ("heading", "begin") else str(parts[0])
        marker = (_THEOREM if part == "opening" else _PROOF).match(opening)
        if passage.kind == "broken":
            raise InputError(f"{place}, line {passage.line_at()}: {passage.text}")
        if part != "opening" and _opens_a_theorem(passage, opening) and reader.source.entries:
            cause = f"{place}, line {passage.line_at()}: a second theorem starts here"
            raise InputError(cause, hint="Give each theorem a file of its own.")
        if part == "over" or (part == "proof" and passage.kind == "end" and passage.text == "proof"):
            part = "over"
            continue
        if marker and part != "proof":
            part = "statement" if part == "opening" else "proof"
            reader.source.title = marker.groupdict().get("title") or reader.source.title
            parts[0] = str(parts[0])[marker.end() :]
        elif passage.kind == "heading" and part == "opening":
            reader.source.title = re.sub(r"[*_`$]", "", passage.text)
        elif passage.kind == "given":
            reader.add("declares", passage.text, passage.line_at())
        if part == "statement":
            if title := re.match(r"\s*\[([^\]$]*)\]", str(parts[0])):
                reader.source.title, parts[0] = title[1], str(parts[0])[title.end() :]
            reader.statement(passage, parts)
        elif part == "proof" and passage.kind == "prose":
            reader.proof(parts)
    entries = reader.source.entries
    stated = [k for k, entry in enumerate(entries) if entry.role == "assumes"]
    if not reader.has_concluded and len(stated) == 1:
        entries[stated[0]] = replace(entries[stated[0]], role="concludes", label="")
    if not any(entry.role == "concludes" for entry in entries):
        what = "no theorem" if part == "opening" else "a theorem with no formula for a conclusion"
        raise InputError(f"{place} has {what}", hint="Write: Theorem. Let ... Suppose that ... Then ... Proof. ...")
    return reader.source
