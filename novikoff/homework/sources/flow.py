"""A document as its reader meets it, words and formulas in turn, and the passages that this makes."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from novikoff.homework.passages import Kind, Passage
from novikoff.homework.sources.tokens import PARAGRAPH, Token
from novikoff.homework.sources.vocabulary import PROBLEM_LEVEL
from outcomes.errors import InputError

MAX_FORMULAS = 20_000

_IN_WORDS = re.compile(
    r"(?P<heading>^[^\w\n]{0,12}(?:Problem|Exercise|Question)[ ~]\d+)"
    r"|(?P<item>^[ \t*]{0,12}\(?(?:\d{1,2}|[a-h])[.)](?=[ \t*\n]))"
    r"|(?P<maths>(?<![\w\\])[A-Z])(?= (?:be|is) (?:an? |not )?(?:symmetric|invertible|positive definite))",
    re.MULTILINE,
)
_SENTENCE_END = re.compile(
    r"(?<!\bs\.t)(?<!\bi\.e)(?<!\be\.g)(?<!\bw\.r\.t)(?!(?<=i\.i\.d)\.\s+[a-z$])[.?!](?=\s|$)|\n[ \t]*\n"
)
_FULL_STOP = re.compile(r"(?<!right)\.(?:\s|\\[,;!\\]|\\(?:end|label|tag)\{[^{}]*\})*$")
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n|\Z")
_BRACKET, _LAST_WORD = re.compile(r"(?:\\left|\\[bB]igg?l?)?[(\[]"), re.compile(r"\b[A-Za-z]+\Z")
_NEAR = 400  # characters of prose that are looked at on each side


class _Span(NamedTuple):
    start: int
    end: int
    passage: Passage


def _ends_sentence(maths: str, following: str) -> bool:
    """A display often holds its own full stop, and as often lacks one."""
    return bool(_FULL_STOP.search(maths[-80:]) or re.match(r"[ \t]*\n\s*[A-Z][a-z]", following))


def _unwrapped(maths: str) -> str:
    """A display of LaTeX in one line, if it has no rows and its source is broken after `=`, and so anywhere."""
    is_wrapped = "\\" in maths and re.search(r"=[ \t]*\n\s*[^=\s]", maths) and not re.search(r"\\\\|[&%#]", maths)
    return maths.replace("\n", " ") if is_wrapped else maths


def _run_on(words: str, follows_display: bool, precedes_display: bool) -> str:
    """The words between formulas. The blank lines that set a display apart do not end its sentence."""
    if follows_display and words.lstrip()[:1].islower():
        words = " " + words.lstrip()
    return words.rstrip() + " " if precedes_display and words.strip() else words


class Flow:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.starts: list[int] = []
        self.places: list[tuple[Token, int | None]] = []  # of each piece, with its cell
        self.length = 0
        self.spans: list[_Span] = []
        self.cell: int | None = None
        self.formulas = 0
        self.is_apart = False

    def words(self, text: str, at: Token) -> None:
        self.pieces.append(text)
        self.starts.append(self.length)
        self.places.append((at, self.cell))
        self.length += len(text)

    def end_line(self, at: Token) -> None:
        """Each row of a table is a paragraph."""
        self.words(PARAGRAPH if self.is_apart else "\n", at)

    def mark(self, kind: Kind, text: str, at: Token, level: int = 0) -> None:
        """Add what is not a formula. A boundary ends the paragraph."""
        if kind in ("heading", "item", "begin", "end"):
            self.words(PARAGRAPH, at)
        passage = Passage(kind, text, (at.line,), cell=self.cell, level=level, files=(at.file,))
        self.spans.append(_Span(self.length, self.length, passage))

    def formula(self, tokens: Sequence[Token], display: bool = False, kind: Kind = "maths") -> None:
        parts: list[str] = []
        places: list[tuple[int, int, str]] = []
        length, glues = 0, False
        for token in [*self._name_before(tokens), *tokens] if kind == "maths" else tokens:
            text = "\n" if token.text == PARAGRAPH else " " * (glues and token.text[0].isalpha()) + token.text
            if not places or places[-1][1:] != (token.line, token.file):
                places.append((length, token.line, token.file))
            parts.append(text)
            length += len(text)
            glues = token.is_command and text[-1].isalpha()
        if not (text := "".join(parts)).strip():
            return
        text = _unwrapped(text) if display else text
        self.formulas += 1
        if self.formulas > MAX_FORMULAS:
            raise InputError(f"the document is over the limit of {MAX_FORMULAS:,} formulas")
        starts, lines, files = zip(*places, strict=True)
        start = self.length
        if kind == "maths":
            self.words(f"${' '.join(text.split())}$", tokens[0])
        passage = Passage(
            kind, text, lines, cell=self.cell, display=display, is_apart=self.is_apart, starts=starts, files=files
        )
        self.spans.append(_Span(start, self.length, passage))

    def _name_before(self, tokens: Sequence[Token]) -> list[Token]:
        """The function of `Var$(X)$`, whose name was typed outside its formula."""
        is_bracket = _BRACKET.match("".join(token.text for token in tokens[:2]))
        found = is_bracket and _LAST_WORD.search("".join(self.pieces[-20:])[-20:])
        return [tokens[0].as_(rf"\operatorname{{{found[0]}}}")] if found else []

    def _at(self, kind: Kind, text: str, offset: int, level: int = 0) -> Passage:
        token, cell = self.places[bisect_right(self.starts, offset) - 1]
        return Passage(kind, text, (token.line,), cell=cell, level=level, files=(token.file,))

    def _with_unmarked(self, text: str) -> Iterator[_Span]:
        """The spans, and between them the headings, items and names that only the words show."""
        end = 0
        for span in (*self.spans, None):
            for found in _IN_WORDS.finditer(text, end, span.start if span else len(text)):
                kind: Kind = "heading" if found["heading"] else "item" if found["item"] else "maths"
                level = {"heading": PROBLEM_LEVEL, "item": 1}.get(kind, 0)
                yield _Span(*found.span(), self._at(kind, found[0].strip(), found.end() - 1, level))
            if span:
                yield span
                end = span.end

    def _paragraphs(self, text: str) -> Iterator[_Span]:
        start = 0
        for found in _PARAGRAPH_END.finditer(text):
            paragraph = text[start : found.start()]
            if words := " ".join(paragraph.split()):
                start += len(paragraph) - len(paragraph.lstrip())
                yield _Span(start, start, self._at("prose", words, start))
            start = found.end()

    def passages(self) -> list[Passage]:
        text = "".join(self.pieces)
        spans = list(self._with_unmarked(text))
        placed = list(self._paragraphs(text))
        end, last = 0, None
        for k, (start, stop, passage) in enumerate(spans):
            limit = spans[k + 1].start if k + 1 < len(spans) else len(text)
            is_led = last is not None and last.display
            before = _SENTENCE_END.split(_run_on(text[max(end, start - _NEAR) : start], is_led, passage.display))
            following = _run_on(text[stop : min(limit, stop + _NEAR)], passage.display, False)
            after = "?" if following.lstrip().startswith("?") else _SENTENCE_END.split(following)[0]
            after = "" if passage.kind == "maths" and _ends_sentence(passage.text, after) else after
            is_tail = last is not None and last.kind == "maths" and not _ends_sentence(last.text, before[0])
            earlier, opens = ". ".join(before[is_tail:-1]), len(before) > 1 or not is_tail
            worded = replace(passage, before=before[-1], after=after, earlier=earlier, opens_sentence=opens)
            placed.append(_Span(start, stop, worded))
            end, last = stop, passage
        # A paragraph comes after the boundary that opens it, and before its formulas.
        order = {"prose": 1, "maths": 2}
        return [s.passage for s in sorted(placed, key=lambda span: (span.start, order.get(span.passage.kind, 0)))]
