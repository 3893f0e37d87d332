"""What an answer has that the question lacks: new names, and the mark of a question's part."""

from __future__ import annotations

import re

from outcomes.errors import InputError
from symbolic import reader
from symbolic.reader.grammar.given import glossary_vocabulary
from symbolic.reader.grammar.parser import parse
from symbolic.reader.grammar.syntax import Name, Parsed, Slope, Use
from symbolic.terms.glossary import Glossary

# Such as `(b)`, `ii)` and `Part 2:`. A sign after it would make it a factor or a term.
_PART = re.compile(
    r"\s*(?:(?i:part|problem|question) \(?\w{1,3}\)?[.:]?|\(?(?P<mark>[a-h]|[iv]{1,3}|\d\d?)\)[.:]?)"
    r"\s+(?![\s*/^_=+.@·×]|\\(?:cdot|times)\b|$)"
)


def known_names(glossary: Glossary) -> set[str]:
    """The names of a question, those of its sizes included."""
    names = (*glossary.symbols, *glossary.definitions, *glossary.functions, *glossary.families)
    return {*names, *sizes_of(glossary)}


def sizes_of(glossary: Glossary) -> set[str]:
    """The size letters of a question."""
    shapes = (size for symbol in glossary.symbols.values() for size in symbol.shape)
    return {*glossary.sizes, *(size for size in shapes if isinstance(size, str))}


def syntax_of(side: reader.Side, glossary: Glossary) -> Parsed | None:
    """What a side says, even if its names have no meaning or its shapes do not fit."""
    try:
        return parse(list(side.tokens), side.place, glossary_vocabulary(glossary)) if side.tokens else None
    except InputError:
        return None


def new_names(answer: str, glossary: Glossary) -> list[Name]:
    """The names in an answer that are not the question's, one for each stem. A label's are left out."""
    sides, known = reader.split_chain(answer, glossary).sides, {*known_names(glossary), *glossary.indices}
    parsed = [found for side in sides if (found := syntax_of(side, glossary))]
    parsed = parsed[1:] if len(parsed) > 1 and isinstance(parsed[0].root, Name | Use | Slope) else parsed
    names = [name for each in parsed for name in each.names if known.isdisjoint([name.stem, name.full])]
    return list({name.stem: name for name in names}.values())


def split_part(text: str, glossary: Glossary) -> tuple[str, str, bool]:
    """The mark of a question's part that opens an answer, the rest, and whether the mark can be no factor.

    >>> split_part("(b) 2 x", Glossary()), split_part("(2) x", Glossary())
    (('(b)', '2 x', True), ('(2)', 'x', False))
    """
    if not (found := _PART.match(text)):
        return "", text, False
    part, mark = found[0].strip(), found["mark"] or ""
    has_value = mark.isdigit() or mark in {"e", *known_names(glossary), *glossary.indices}
    return part, text[found.end() :], not (has_value and part == f"({mark})")


def without_part(text: str, glossary: Glossary) -> str:
    """An answer less a mark that can only be that of a question's part."""
    _, rest, is_sure = split_part(text, glossary)
    return rest if is_sure else text
