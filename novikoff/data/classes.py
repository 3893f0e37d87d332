"""What a label's cell stands for: its class, and the sign that it states."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from fractions import Fraction

from novikoff.data.cells import is_number, number, signed

Class = Fraction | str

_MINUS: frozenset[Class] = frozenset([Fraction(-1), *"-➖⊖", "-ve", "minus", "neg", "negative"])
SIGNS: dict[Class, int] = {
    **dict.fromkeys([Fraction(1), *"+➕⊕", "+ve", "plus", "pos", "positive"], 1),
    **dict.fromkeys(["yes", "y", "true", "t", "wahr", "vrai", "ja", "oui", *"✓✔✅"], 1),
    **dict.fromkeys([Fraction(0), "no", "n", "false", "f", "falsch", "faux", "nein", "non", *"✗✘❌"], -1),
    **dict.fromkeys(_MINUS, -1),
}

# Markdown, LaTeX, quotes, brackets, and the end of a row in code. An accountant's (1) is not 1.
_DRESS = re.compile(
    r"""(?P<mark>[$*_`'"])(.+)(?P=mark)|b?['‘“](.+?)['’”]?|(?:\\\w+)?\{(.+)\}|\[(.+)\]|\\\((.+)\\\)|\((\D.*)\)"""
    r"|(.+?)(?:\]?[;,]|\\\\|\ufe0f)"
)
_PART = re.compile(r"(?:(?<!\w)[-+])?(?:\d+\.?\d*|ve\b)|[^\W\d_]+|(?<!\w)-|-(?!\w)|[^\w\s-]")


def class_of(cell: str) -> Class:
    """A number, or a text with no regard to case. Markup round a number or a sign is no part of it.

    >>> class_of("$+1$"), class_of("(−)"), class_of("*Big  Cat*")
    (Fraction(1, 1), '-', '*big cat*')
    """
    text = bare = " ".join(signed(unicodedata.normalize("NFKC", cell)).casefold().split())
    while len(bare) < 40 and (dressed := _DRESS.fullmatch(bare)):
        bare = next(filter(None, reversed(dressed.groups()))).strip()
    if is_number(bare):
        return number(bare, "," if "," in bare and "." not in bare else ".")
    return bare if bare in SIGNS else text


def is_letter(key: Class) -> bool:
    """Whether a class is one letter, which may be short for anything."""
    return isinstance(key, str) and len(key) == 1 and key.isalpha()


def synonyms(classes: Collection[Class]) -> dict[Class, Class]:
    """For each class, the first that spells the same. Only where all are signs: beside 2 and 3, a + is not 1."""
    first = {key: key for key in classes}
    for sign in (1, -1) if all(key in SIGNS for key in classes) else ():
        same = [key for key in classes if SIGNS[key] == sign]
        if Fraction(0) not in same or _MINUS.isdisjoint(same):  # -, 0 and + are three classes
            initials = {str(key)[0] for key in same if not is_letter(key)}
            same = [key for key in same if not is_letter(key) or key in initials]
            first.update((key, same[0]) for key in same)
    return first


def stated_sign(key: Class, other: Class) -> int:
    """The sign of a class, or of the part in which it differs from the other, as in `y=+1` and `y=-1`; or else 0."""
    if key in SIGNS:
        return SIGNS[key]
    own, others = ({class_of(part) for part in _PART.findall(str(name))} for name in (key, other))
    found = {SIGNS[part] for part in own - others if part in SIGNS and not is_letter(part)}
    return found.pop() if len(found) == 1 else 0
