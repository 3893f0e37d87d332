"""Numbers as people write them: with a decimal point or comma, in groups of thousands, or as fractions."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from fractions import Fraction

from numeric.arrays import to_fraction
from outcomes.errors import InputError

MISSING = frozenset({"", "na", "n/a", "nan", "-nan", "#n/a", "<na>", "null", "?"})

TRUTHS = {"true": "1", "false": "0", "yes": "1", "no": "0", "wahr": "1", "falsch": "0", "vrai": "1", "faux": "0"}

_SIGNS = str.maketrans({"−": "-", "–": "-", "‐": "-", "‑": "-", "＋": "+", "⁄": "/"})
_GAPS = " \xa0\u202f\u2009'’"


def _spelling(mark: str, group: str) -> re.Pattern[str]:
    digits = rf"[1-9]\d{{0,2}}(?:[{group}{_GAPS}]\d{{3}})+|\d+"
    return re.compile(rf"[-+]?(?:(?:(?:{digits})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?|\d+/\d+)", re.ASCII)


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_PLAIN = {".": str.maketrans("", "", "," + _GAPS), ",": str.maketrans(",", ".", "." + _GAPS)}


def signed(text: str) -> str:
    """The text with ASCII signs."""
    return text if text.isascii() else text.translate(_SIGNS)


def is_number(text: str, marks: str = ".,") -> bool:
    """Whether the text is a number under one of these decimal marks."""
    return any(_SPELLINGS[mark].fullmatch(signed(text)) for mark in marks)


def is_value(text: str) -> bool:
    """Whether the text is a number, or true or false."""
    return is_number(text) or text.casefold() in TRUTHS


def whole(text: str) -> Fraction | None:
    """The value of a cell that holds one of 0, 1, 2, ..."""
    if text.isdecimal() and len(text) < 20:  # quicker, for a long index
        return Fraction(int(text))
    with suppress(InputError):
        if (value := number(text, "," if "," in text else ".")).denominator == 1 and value >= 0:
            return value
    return None


def number(text: str, mark: str) -> Fraction:
    """The value of a cell.

    >>> number("−1.234,5", ","), number("1/2", ".")
    (Fraction(-2469, 2), Fraction(1, 2))
    """
    if is_number(text, mark):
        return to_fraction(signed(text).translate(_PLAIN[mark]))
    if text.casefold() in MISSING:
        raise InputError(f"the value is missing ({text})" if text else "the cell is empty")
    if is_number(text):
        raise InputError(f"{text[:40]!r} is not a number with a decimal {'point' if mark == '.' else 'comma'}")
    if re.fullmatch(r"\d{4}-\d\d-\d\d[ \d:]*", text):
        raise InputError(f"{text!r} is a date", hint="A spreadsheet turns 1/2 into one; type =1/2 or 0.5 there.")
    raise InputError(f"{text[:40]!r} is not a number")


def decimal_mark(texts: Collection[str], separator: str, place: Callable[[str], str]) -> str:
    """The decimal mark of a file with these cells. `place` says where a text first stands."""
    commas = [text for text in texts if "," in text and is_number(text)]
    if not commas:
        return "."
    points = [text for text in texts if "." in text and is_number(text)]
    sure = {
        mark: next((text for text in having if not is_number(text, other)), None)
        for mark, other, having in ((",", ".", commas), (".", ",", points))
    }
    if sure[","] and sure["."]:
        raise InputError(
            f"{place(sure[','])}: {sure[',']!r} has a decimal comma, but {sure['.']!r} has a decimal point "
            f"({place(sure['.'])})"
        )
    mark = "," if sure[","] or (separator == ";" and not sure["."]) else "."
    grouped = points if mark == "," else commas
    # 1,234 is a thousand only if some other cell shows that this file groups its digits.
    if grouped and all(is_number(text, ".") and is_number(text, ",") for text in grouped):
        raise InputError(
            f"{place(grouped[0])}: {grouped[0]!r} could be a decimal, or a whole number in groups of thousands",
            hint="Name the decimal mark: --decimal . or --decimal ,",
        )
    return mark
