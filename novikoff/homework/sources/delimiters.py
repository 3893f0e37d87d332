"""Where a formula starts and ends in Markdown or plain text, in the dialects of the common renderers."""

from __future__ import annotations

import re
from typing import NamedTuple

from novikoff.homework.sources.macros import DEFINERS
from novikoff.homework.sources.vocabulary import DISPLAYS, INNER

LONGEST = 20_000  # characters of a display
_LONGEST_INLINE = 2_000

DISPLAY = re.compile(rf"\$\$|\\?\\\[|\\begin ?\{{((?:{'|'.join(sorted(DISPLAYS | INNER))})\*?)\}}")
DEFINITION = re.compile(rf"(?:{'|'.join(map(re.escape, DEFINERS))}|\\let)(?![A-Za-z])")
_INLINE = re.compile(r"\$`|\$|\\?\\\(")
_SIGNS = re.compile(r"[\\^_=<>]")
_PROSE = re.compile(r"\n[ \t>]*\n[ \t>]*(?:#+ |```|[A-Z][a-z]+,? [a-z$])")
_PAIRS = re.compile(r"\\\\|\\.")


class Found(NamedTuple):
    """`end` is None for a display that is never closed."""

    start: int  # of the formula's own text
    text: str
    end: int | None
    display: bool = False


def formula_at(text: str, at: int) -> Found | None:
    r"""The formula that opens here, if one does.

    >>> formula_at("$ x = 1 $", 0).text, formula_at("$5 or $6", 0), formula_at(r"\\(x\\_1\\)", 0).text
    (' x = 1 ', None, 'x\\_1')
    """
    if opening := DISPLAY.match(text, at):
        return _display(text, opening)
    if not (opening := _INLINE.match(text, at)):
        return None
    start = opening.end()
    if opening[0] == "$":
        end = _closing_dollar(text, start)
        return (
            Found(start, unescaped(text[start:end]), end + 1) if end > start and _is_maths(text, start, end) else None
        )
    closer = "`$" if opening[0] == "$`" else opening[0][:-1] + ")"
    end = text.find(closer, start, start + _LONGEST_INLINE)
    return Found(start, unescaped(text[start:end], len(closer) == 3), end + len(closer)) if end >= 0 else None


def _display(text: str, opening: re.Match[str]) -> Found | None:
    at, start = opening.span()
    if opening[1]:
        depth = 0
        for mark in re.compile(rf"\\(begin|end) ?\{{{re.escape(opening[1])}\}}").finditer(text, at, at + LONGEST):
            if not (depth := depth + (1 if mark[1] == "begin" else -1)):
                return Found(at, unescaped(text[at : mark.end()]), mark.end(), True)
        return Found(at, opening[0], None)
    closer = opening[0].replace("[", "]")
    end = text.find(closer, start, start + LONGEST)
    if end < 0 or _PROSE.search(text, start, end):
        return Found(at, opening[0], None) if _SIGNS.search(text, start, start + 80) else None
    if closer != "$$" and not _SIGNS.search(text, start, end):
        return None  # brackets that are only escaped, as in \[1\]
    # kramdown marks a formula inside a sentence with two dollars too.
    inline = "\n" not in text[start:end] and re.search(r"\w[^\n]*\Z", text[max(0, at - 8) : at])
    return Found(start, unescaped(text[start:end], len(closer) == 3), end + len(closer), not inline)


def _closing_dollar(text: str, start: int) -> int:
    """Dollars inside braces belong to a remark, unless the braces are never closed."""
    depth, first = 0, -1
    for found in re.compile(r"\\.|[${}]|\n[ \t]*\n").finditer(text, start, start + _LONGEST_INLINE):
        if found[0] == "$":
            if depth <= 0:
                return found.start()
            first = found.start() if first < 0 else first
        elif found[0].isspace():
            break
        depth += (found[0] == "{") - (found[0] == "}")
    return first


def _is_maths(text: str, start: int, end: int) -> bool:
    """Pandoc's rule tells prices from formulas. Jupyter allows blanks inside the dollars, and then prose decides."""
    inside, following = text[start:end], text[end + 1 : end + 2]
    if inside.count("`") % 2 and "`" in text[end : end + _LONGEST_INLINE].partition("\n")[0]:
        return False  # the second dollar stands in a span of code
    if inside == inside.strip() and not following.isdigit():
        return True
    is_price = inside[0].isdigit() or text[max(0, start - 2) : start - 1].isdigit()
    opens_another = following.isalnum() or following == "\\"
    if _SIGNS.search(inside):
        return not (is_price and opens_another and re.search(r"(?<![\\\w])[a-z]{2,} [a-z]{2,}", inside))
    return not (re.search(r"[A-Za-z]{3}|[a-z]{2} ", inside) or (is_price and opens_another))


def unescaped(maths: str, doubled: bool = False) -> str:
    r"""A formula without the escapes that keep Markdown out of it.

    >>> print(unescaped(r"\\|x\\| \* 2 &lt; 3"), unescaped(r"a &= b \\|c| &= d"))
    \|x\| * 2 < 3 a &= b \\|c| &= d
    """
    for entity, sign in (("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")):
        maths = maths.replace(entity, sign)
    pairs = [(found[0], maths[found.end() : found.end() + 1]) for found in _PAIRS.finditer(maths)]
    after = [following for pair, following in pairs if pair == "\\\\"]
    has_rows = "&" in maths or r"\begin" in maths
    if after and len(after) == len(pairs) and (doubled or r"\\frac" in maths or re.search(r"\\\\[a-z]{3}", maths)):
        return maths.replace("\\\\", "\\")
    signs = "_" + ("{}" if "}" in after else "") + ("" if has_rows and not doubled else ",;!")
    signs += "|" * (after.count("|") % 2 == 0 and not (has_rows and re.search(r"\\\\\|[^|]*[^\\]\|", maths)))
    maths = re.sub(
        r"\\\\\\\\|\\\\(?=(.?))|\\.",
        lambda found: (
            "\\\\" if len(found[0]) == 4 else "\\" if found[1] and found[1] in signs else found[0].replace(r"\*", "*")
        ),
        maths,
    )
    return re.sub(r"(?<=\d)%", r"\\%", maths)


def end_of_definition(text: str, at: int) -> int:
    """A definition outside any formula runs to the first end of a line outside braces."""
    depth = 0
    for found in re.compile(r"\\.|[{}\n]").finditer(text, at, at + LONGEST):
        depth += (found[0] == "{") - (found[0] == "}")
        if depth <= 0 and (
            found[0] == "\n" or (found[0] == "}" and not re.match(r" ?[{\[\\]", text[found.end() : found.end() + 2]))
        ):
            return found.end() - (found[0] == "\n")
    return min(len(text), at + LONGEST)
