"""A theorem's statement as words and single formulas in turn, and what the spelling of such a formula shows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from novikoff.homework.passages import Passage
from novikoff.proving.source import Parts, chains_of, relations_of, sides_of
from symbolic.reader.grammar.subjects import plain_name
from symbolic.reader.lexing.sides import depths

THEN = re.compile(r"\b(?:then|(?:show|prove) that(?! if\b)|we have|it follows that|the following holds)\b", re.I)

_OPENING = re.compile(r"\W*(?:let|suppose|assume|given|consider|fix|define|if)\b", re.I)
_CLAUSE = re.compile(
    r"(?:,|\\q?quad|&|\s)*(?:\\text\s*\{(?P<words>[\s,]*(?:for|where|if|when|provided|with|such)[^{}$]*)\}|\\forall)"
)
_APART = re.compile(r",\s*\\q?quad\b")
_SCRIPT = re.compile(r"_\s*(\{[^{}]*\}|\w)|\^\{\(([^()]*)\)\}")


@dataclass(frozen=True)
class Formula:
    text: str
    line: int
    is_display: bool = False
    notes: tuple[str, ...] = ()
    has_clause: bool = False  # whether the condition after it stood inside it, and so is for it alone

    @property
    def declares(self) -> bool:
        return relations_of(self.text) == ["in"] or ":" in self.text.replace(":=", "")

    @property
    def subject(self) -> str:
        r"""What it speaks of: the `a, b` of `a, b \in R`, the f of `f: R \to R`, the k of `0 \le k < K`."""
        related = [side for side in sides_of(self.text) if side.relation]
        if len(related) > 1 and "," in self.text[: related[-1].relation_span[0]] and self.text[0].isalpha():
            return ", ".join(Formula(part.strip(), 0).subject for part in self.text.split(","))
        if related and (len(related) == 2 or re.match(r"-?\d", self.text)):
            return self.text[related[0].span[0] : related[1].relation_span[0] if related[1:] else None].strip()
        return (self.text[: related[0].relation_span[0]] if related else self.text).partition(":")[0].strip()

    @property
    def is_of_names(self) -> bool:
        """Whether it only lists names, or bounds them."""
        sides = [side for side in sides_of(self.subject) if [token.text for token in side.tokens] != ["dots"]]
        return bool(sides) and r"\text{ " not in self.subject and all(plain_name(list(side.tokens)) for side in sides)

    @property
    def is_mention(self) -> bool:
        return not relations_of(self.text) and not self.declares


Piece = str | Formula


def letters_of(text: str) -> set[str]:
    tokens = [token for side in sides_of(text) for token in side.tokens if token.font != "mathbb"]
    runs = (token.text for token in tokens if token.kind == "letters")
    return {token.text for token in tokens if token.kind == "name"}.union(*runs)


def indices_of(text: str) -> set[str]:
    scripts = re.sub(r"\\[a-zA-Z]+", "", " ".join(map(" ".join, _SCRIPT.findall(text))))
    return set(scripts).intersection("ijklmnt")


def pieces_of(parts: Parts) -> list[Piece]:
    """Words come first and last. A statement with no "then" gets one before its last sentence."""
    pieces: list[Piece] = [""]
    for piece in (each for part in parts for each in ([part] if isinstance(part, str) else _split(part))):
        if isinstance(piece, Formula):
            pieces += [piece, ""]
        else:
            pieces[-1] = f"{pieces[-1]}{piece}"
    if not any(THEN.search(words) for words in pieces if isinstance(words, str)):
        at = max((k for k, words in enumerate(pieces[:-1]) if isinstance(words, str) and "." in words), default=0)
        head, stop, tail = str(pieces[at]).rpartition(".")
        pieces[at] = pieces[at] if _OPENING.match(tail) else f"{head}{stop} then {tail}"
    return pieces


def _split(passage: Passage) -> Iterator[Piece]:
    r"""The formulas of a passage. The `\text{for all}` of one is words like any others."""
    for text, notes, line in chains_of(passage):
        first, *rest = _clauses(text)
        yield Formula(first.strip(), line, passage.display, notes, bool(rest))
        for k, piece in enumerate(rest):
            yield Formula(piece.strip(" ,"), line) if k % 2 else piece


def _clauses(text: str) -> Sequence[str]:
    """The formulas of a text, and the words between them. A bound that is set apart is said "for" its name."""
    tokens = [token for side in sides_of(text) for token in side.tokens]
    inner = [token.place.start for token, level in zip(tokens, depths(tokens), strict=True) if level]
    for cut in sorted([*_CLAUSE.finditer(text), *_APART.finditer(text)], key=lambda found: found.start()):
        head, tail = text[: cut.start()], text[cut.end() :]
        is_inside = "cases}" in text or head.count("{") > head.count("}") or cut.start() in inner
        if is_inside or not head.strip() or not tail.strip():
            continue
        if cut.re is _CLAUSE:
            return [head, f" {cut['words'] or 'for all'} ", *_clauses(tail)]
        bound = Formula(tail.strip(), 0)
        is_bound = bound.is_of_names and (relations_of(tail) != ["="] or "dots" in tail)
        if is_bound and letters_of(bound.subject) <= letters_of(head):
            return [head, " for ", *_clauses(tail)]
    return [text]
