"""Text on a fixed grid of cells: its width, its wrapping, and its spelling where the encoding is a small one."""

from __future__ import annotations

import re
import unicodedata

_STYLE = re.compile(r"\x1b\[\d+m")
_LOOKALIKES = {
    "—": "--",
    "–": "-",
    "‘": "'",
    "’": "'",
    "“": '"',
    "”": '"',
    "•": "-",
    "─": "-",
    "√": "sqrt",
    "\xa0": " ",
}


def cells(text: str) -> int:
    """How many columns the text takes, colour codes aside.

    >>> cells("x\u0304 + 日本")
    8
    """
    text = _STYLE.sub("", text)
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else unicodedata.category(c) not in ("Mn", "Me", "Cf")
        for c in text
    )


def pad(text: str, width: int, right: bool = False) -> str:
    """The text filled out to a width with blanks, on its left if it is to stand to the `right`."""
    blanks = " " * (width - cells(text))
    return blanks + text if right else text + blanks


def wrap(text: str, width: int) -> list[str]:
    """Lines of whole words. A word longer than a line is left whole, so that it can be copied."""
    lines: list[str] = []
    used = 0
    for word in text.split(" "):
        size = cells(word)
        if lines and (used + 1 + size <= width or not word):
            lines[-1] += " " + word
            used += 1 + size
        else:
            lines.append(word)
            used = size
    return lines


def wrap_formula(text: str, width: int) -> list[str]:
    """A formula's lines, each broken as late as possible before a sign, inside as few brackets as possible.

    >>> wrap_formula("a b + (c + d) e - f", 12)
    ['a b', '+ (c + d) e', '- f']
    """
    words = text.split(" ")
    costs, depth = [], 0
    for before, word in zip(["", *words], words, strict=False):
        sign = 0 if word in ("+", "-", "−", "=", "≤", "≥", "<=", ">=") or before.endswith(",") else 5
        costs.append(2 * depth + sign + 20 * (before in ("+", "-", "−")))
        depth += sum(map(word.count, "([{⟨")) - sum(map(word.count, ")]}⟩"))
    lines, start = [], 0
    while start < len(words):
        end, used = start + 1, cells(words[start])
        while end < len(words) and (used := used + 1 + cells(words[end])) <= width:
            end += 1
        if end < len(words):
            early = start + (end - start) // 3
            end = min(range(start + 1, end + 1), key=lambda k: (costs[k] + 6 * (k <= early), -k))
        lines.append(" ".join(words[start:end]))
        start = end
    return lines


def can_encode(text: str, encoding: str) -> bool:
    """Whether the encoding has every character of the text."""
    try:
        text.encode(encoding)
    except (UnicodeError, LookupError):
        return text.isascii()
    return True


def respell(text: str, encoding: str) -> str:
    """The text with each character that the encoding lacks spelled in ASCII.

    >>> respell("café: θ ≤ x²", "cp1252"), respell("café: θ ≤ x²", "ascii")
    ('café: theta <= x²', 'cafe: theta <= x^2')
    """
    if can_encode(text, encoding):
        return text
    from novikoff.documents.maths.symbols import SYMBOLS

    spellings = {symbol.character: symbol.ascii for symbol in SYMBOLS.values()} | _LOOKALIKES

    def spell(character: str) -> str:
        bare = unicodedata.normalize("NFKD", character)[0]
        sign = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).partition(" ")[0], "")
        if character in spellings or bare in spellings:
            return sign + spellings.get(character, spellings.get(bare, ""))
        return sign + bare if bare.isascii() else ascii(character)[1:-1]

    return "".join(c if can_encode(c, encoding) else spell(c) for c in text)
