"""Formulas and sentences as pieces of a document, and those pieces as plain text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from novikoff.documents.model import Code, Inline, Math, Paragraph, Strong, Text
from symbolic.printing.sentence import Sentence

if TYPE_CHECKING:
    from symbolic.printing.written import Written

# Control characters, line separators, the marks that reorder text, and halves of surrogate pairs.
_HIDDEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_SIZES = re.compile(r"(\b(?:[a-zA-Z]|[0-9]+) x (?:[a-zA-Z]|[0-9]+)(?= matrix)|(?<=of length )[b-zA-Z]\b)")


def math(formula: Written) -> Math:
    """A formula, in the spelling of its own printers."""
    return Math(formula.latex, formula.unicode, str(formula))


def text(sentence: str) -> tuple[Inline, ...]:
    """A `Sentence` with its formulas typeset. Any other string is literal text."""
    if not isinstance(sentence, Sentence):
        return (sentence,) if sentence else ()
    out: list[Inline] = []
    for part in sentence.parts:
        out += _with_sizes(part) if isinstance(part, str) else [math(part)]
        match out[-3:]:
            case [Math() as a, " = ", Math() as b]:
                out[-3:] = [Math(f"{a.latex} = {b.latex}", f"{a.text} = {b.text}", f"{a.ascii} = {b.ascii}")]
    return tuple(out)


def _with_sizes(words: str) -> list[Inline]:
    """The sizes in `an n x d matrix` and `a vector of length n` are mathematics too."""
    parts = _SIZES.split(words)
    return [
        Math(part.replace(" x ", r" \times "), part, part) if k % 2 else part for k, part in enumerate(parts) if part
    ]


def said(sentence: str) -> list[Inline]:
    """A message, with the input that it quotes in backticks set as code."""
    parts: list[Inline] = []
    for piece in text(sentence):
        if isinstance(piece, str) and piece.count("`") % 2 == 0:
            parts += [Code(words) if k % 2 else words for k, words in enumerate(piece.split("`")) if words]
        else:
            parts.append(piece)
    return parts


def pieces(text: Text) -> list[Inline]:
    """The pieces of a text, with its words on one line and safe to show."""
    if isinstance(text, Math):
        return [text]
    if isinstance(text, Code | Strong):
        return [type(text)(words) for words in pieces(text.text) if isinstance(words, str)]
    if isinstance(text, str):
        return [re.sub(r"[ \t]*\n\s*|\t", " ", harmless(text))] if text else []
    return [piece for part in text for piece in pieces(part)]


def opening(paragraph: Paragraph) -> list[Inline]:
    """The word that a verdict opens with, in a typeset document."""
    return [Strong(paragraph.status.capitalize() + ":" * bool(pieces(paragraph.text))), " "] if paragraph.status else []


def harmless(text: str) -> str:
    r"""The text with each character that could drive a terminal, or hide other text, spelled out.

    >>> print(harmless("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return _HIDDEN.sub(lambda found: ascii(found[0])[1:-1], text)


def spelled(math: Math, ascii: bool = False) -> str:
    """Mathematics as one line of Unicode, or of ASCII."""
    if given := math.ascii if ascii else math.text:
        return harmless(given)
    from novikoff.documents.maths.linear import linear

    return harmless(linear(math.latex, ascii) or math.text)


def plain(text: Text) -> str:
    """A text with no markup.

    >>> plain(["for all ", Math(r"\\theta_k")])
    'for all θₖ'
    """
    return "".join(p if isinstance(p, str) else spelled(p) if isinstance(p, Math) else p.text for p in pieces(text))
