"""Messages in the page's own terms. It has boxes where the command line has options."""

from __future__ import annotations

import re
import shlex
from dataclasses import replace
from typing import Any

from novikoff.documents.inline import pieces, said
from novikoff.documents.model import Block, Bullets, Code, Document, Equations, Inline, Paragraph, Strong, Text
from outcomes.errors import InputError

# What to do on the page, in place of a hint that offers the option.
INSTEAD = {
    "--wrt": "Name one under “With respect to”.",
    "--positive": "Give each point one of two labels, such as +1 and -1, at the end of its line.",
    "--label": "Keep only the coordinates on each line, and then the label.",
    "--ignore": "Delete any column that is not a coordinate or the label, and head the others x1, x2 and label.",
    "--decimal": "Write numbers with no mark between thousands, and add a 0 to the end of a decimal such as 1.234.",
}
_OPTION = re.compile("|".join(INSTEAD))
_ASIDE = re.compile(rf" \((?:{_OPTION.pattern})[^()]*\)")
_TAG = re.compile(r"(?:wrong|undecided|skipped|tested)(?: \[[\w-]+\])?: ")  # a report's heading says as much
_PLACE = re.compile(r"<text>:(\d+):")


def problem(error: InputError) -> dict[str, Any]:
    """An error as the page shows it. Between backticks stands code."""
    option = _OPTION.search(error.hint)
    hint = INSTEAD[option[0]] if option else error.hint.replace("in `given`", "under “Declarations”")
    hint = re.sub(r"^Use (m..)imize\.$", lambda use: f"Choose “{use[1].capitalize()}imiser”.", hint)
    cause = _PLACE.sub(r"line \1:", error.cause).replace("<text>", "the text")
    return {"cause": cause, "source": error.source, "span": error.span, "hint": hint}


def reworded(document: Document) -> Document:
    """The document with no option and no backtick in its sentences, and a text's places as lines."""
    return Document(document.title, list(map(_block, document.blocks)))


def _block(block: Block) -> Block:
    match block:
        case Paragraph(text):
            return replace(block, text=_text(text))
        case Bullets(items):
            return Bullets(list(map(_text, items)))
        case Equations(lines):
            return Equations([replace(line, reason=_text(line.reason)) for line in lines])
    return block


def _text(text: Text) -> list[Inline]:
    parts = [part for piece in pieces(text) for part in (said(piece) if isinstance(piece, str) else [piece])]
    return list(map(_piece, parts))


def _piece(piece: Inline) -> Inline:
    match piece:
        case Code(words) if place := _PLACE.fullmatch(words):
            return Strong(f"Line {place[1]}:")
        case Code(words) if words.startswith("--given "):
            return Code(" ".join(shlex.split(words)[1:]))
        case str() if _TAG.fullmatch(piece):
            return ""
        case str():
            return _ASIDE.sub("", piece)
    return piece
