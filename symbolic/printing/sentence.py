"""Sentences with formulas in them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from string import Formatter
from typing import Any

from symbolic.printing.written import Written


class Sentence(str):
    """Plain text that remembers which parts of it are formulas, so that a document can typeset them."""

    parts: tuple[str | Written, ...]

    def __new__(cls, *parts: str | Written) -> Sentence:
        sentence = super().__new__(cls, "".join(map(str, parts)))
        sentence.parts = tuple(p for part in parts for p in (part.parts if isinstance(part, Sentence) else [part]))
        return sentence

    def __reduce__(self) -> tuple[Any, ...]:
        return Sentence, self.parts


def say(template: str, *values: str | Written) -> Sentence:
    """Fill the template's `{}` in turn, or its `{0}` by number."""
    parts: list[str | Written] = []
    for position, (text, field, _, _) in enumerate(Formatter().parse(template)):
        parts += [text] if field is None else [text, values[int(field or position)]]
    return Sentence(*parts)


def listed(items: Sequence[str | Written], last: str = " and ") -> Sentence:
    """`a`, `a and b`, `a, b and c`."""
    return Sentence(joined(items[:-1], ", "), last * (len(items) > 1), *items[-1:])


def joined(items: Iterable[str | Written], between: str = "; ") -> Sentence:
    return Sentence(*[part for item in items for part in (between, item)][1:])
