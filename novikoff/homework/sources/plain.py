"""Finding formulas in plain text, where nothing marks them but their signs."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator

from novikoff.homework.sources.delimiters import DEFINITION, end_of_definition, formula_at
from novikoff.homework.sources.latex import Typesetter
from novikoff.homework.sources.tokens import Token, tokenize

_NEAR = 400  # characters that are looked at after a word

_MARK = re.compile(
    r"^[ \t]*(?:%+|\#+|//)?[ \t]*(?i:given)[ \t]*:(?P<given>.*)|<!--\s*(?i:given)\s*:(?P<hidden>(?s:.{0,2000}?))-->"
    r"|(?P<aside>^[ \t]*%.*|<!--(?s:.{0,2000}?)-->|`[^`\n]*`|~~[^~\n]+~~)|^(?P<heading>\#{1,6})[ \t]|\$|\\.",
    re.MULTILINE,
)
_RELATION = re.compile(r"[=<>≤≥≠←]|\\(?:in|leq?|geq?)\b|∈")
_GOES_ON = re.compile(r"\s*(?:&?\s*[=≤≥<>]|\+)|\s+-")
_LABEL = re.compile(r"\s*(?:\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})[.)]|[*•])\s+(?![=+*/^-])")
_SHORT_WORDS = (
    "a an as at be by do if in is it of on or so to we and are but for get has its let not now our set the use"
)
_FOREIGN = "À-ÖØ-öø-ſЀ-ӿ\u3040-\ud7a3"  # letters that no formula uses
_WORD = re.compile(rf"(?<![^\s(])\(?([A-Za-z][a-z]*(?:['-][a-z]{{2,}})?|[\w'-]*[{_FOREIGN}][\w'-]*)[,.:;)]*(?!\S)")
_DESCRIBED = re.compile(r"\s*(?:[A-Za-z]\w?|\w+ [x×] \w+)")  # a name or a size, of which the words may speak
_RULE = re.compile(r"(?m)^[ \t]*[-=_*]{3,}[ \t]*$")
_SPACE = re.compile(r"(?<=\b[A-Za-z] )in(?= +[Rℝ]\b)")
_ARROW = re.compile(r"(?<=\s)<-(?=\s)")
_FULL_STOP = re.compile(r"(?<=[^\s.])\.\s+")
_BETWEEN = re.compile(r"[\s,;:.]*")


def _is_prose(word: str, following: str) -> bool:
    from symbolic.reader.lexing.tables import FUNCTION_NAMES, GREEK

    if word.lower() in FUNCTION_NAMES and re.match(r"[,.;:]?\s+(?:and|of|the|is|to|in)\s", following):
        return True  # as in "expand the square, and ..."
    if word in GREEK or word.lower() in FUNCTION_NAMES or word in ("sum", "prod", "ones", "zeros", "pi"):
        return False
    if not word.isascii():
        return word != "ŷ"
    if len(word) == 1:
        return word in "aAI" and bool(re.match(r"\s[a-z]{3,}\b", following)) and _is_prose(following.split()[0], "")
    return len(word) > 3 or word.lower() in _SHORT_WORDS.split()


def _stretches(line: str) -> Iterator[tuple[int, int]]:
    """The parts of a line between its words. Inside brackets a word, such as the `in` of `i in M`, divides nothing."""
    label = _LABEL.match(line)
    start = label.end() if label else 0
    counted, depth = start, 0
    for word in _WORD.finditer(line, start):
        passed, counted = line[counted : word.start()], max(counted, word.start())
        depth += sum(map(passed.count, "([{")) - sum(map(passed.count, ")]}"))
        if depth <= 0 and _is_prose(word[1], line[word.end() : word.end() + _NEAR]):
            yield start, word.start()
            closing = line.find(")", word.start(), word.start() + _NEAR) if word[0].startswith("(") else -1
            start = max(start, word.end(), closing + 1)
            counted, depth = start, 0
    yield start, len(line)


def _sentences(line: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A stretch cut at each full stop that follows a whole statement."""
    signs = [sign.start() for sign in _RELATION.finditer(line, start, max(start, end))]
    for stop in _FULL_STOP.finditer(line, start, max(start, end)):
        if bisect_left(signs, start) < bisect_left(signs, stop.start()) < len(signs):
            yield start, stop.start()
            start = stop.end()
    yield start, end


def _trimmed(line: str, start: int, end: int) -> tuple[int, int]:
    """A stretch without an `=` whose other side is a word, as in `accuracy = 0.9`."""
    if re.search(r"\w\w\s*$", line[max(0, start - 8) : start]) and (
        found := re.match(r"\s*=(?![=>])", line[start:end])
    ):
        start += found.end()
    if end < len(line) and line[end] != "(" and line[start:end].rstrip().endswith("="):
        end = line.rindex("=", start, end)
    return start, end


def formulas(text: str) -> Iterator[tuple[int, int, str]]:
    r"""The start, end and text of each formula with a relation. A line that starts with `=` goes on from the last.

    >>> [found for _, _, found in formulas("We get (x + y)^2 = x^2\n  = y^2   (by magic)\nDone.")]
    ['(x + y)^2 = x^2\n  = y^2']
    """
    groups: list[list[tuple[int, int]]] = []
    offset, is_open = 0, False
    text = _ARROW.sub("← ", _SPACE.sub("∈ ", _RULE.sub(lambda found: " " * len(found[0]), text)))
    for line in text.split("\n"):
        parts = [
            (offset + a, offset + len(line[:b].rstrip()))
            for a, b in (_trimmed(line, *stretch) for words in _stretches(line) for stretch in _sentences(line, *words))
            if not _BETWEEN.fullmatch(line, a, max(a, b))
        ]
        offset += len(line) + 1
        hanging = is_open and text[groups[-1][-1][1] - 1] in "=+-"
        joins = bool(parts) and is_open and (hanging or bool(_GOES_ON.match(line)))
        for k, part in enumerate(parts):
            if joins and k == 0:
                groups[-1].append(part)
            elif k == 0 or (not joins and (_RELATION.search(text, *part) or _DESCRIBED.fullmatch(text, *part))):
                groups.append([part])
        is_open = bool(parts)
    for group in groups:
        start, end = group[0][0], group[-1][1]
        start += len(text[start:end]) - len(text[start:end].lstrip())
        kept = [c if c == "\n" else " " for c in text[start:end]]
        for a, b in group:
            kept[max(a, start) - start : b - start] = text[max(a, start) : b]
        yield start, end, "".join(kept).rstrip(",;:")


def read_plain(text: str, tex: Typesetter) -> None:
    """Read plain text, in which mathematics may stand between dollars or by itself."""
    text = re.sub(r"\x1b\[[\d;]*m", "", text)
    text = re.sub("[A-Za-z\u0300-\u036f]{4,}", lambda word: unicodedata.normalize("NFC", word[0]), text)
    parts: list[tuple[int, int, str, str]] = []  # the start, end, kind and text of all but the words
    at = 0
    while mark := _MARK.search(text, at):
        start, at = mark.span()
        if kind := mark.lastgroup:
            parts.append((start, at, kind, mark[kind]))
        elif found := formula_at(text, start):
            at = found.end or start + len(found.text)
            parts.append(
                (start, at, "broken" if not found.end else "display" if found.display else "maths", found.text)
            )
        elif DEFINITION.match(text, start):
            at = end_of_definition(text, start)
            parts.append((start, at, "definition", text[start:at]))
    rest = list(text)
    for start, end, _, _ in parts:
        rest[start:end] = re.sub(r"[^\n]", " ", text[start:end])
    parts += [(start, end, "bare", found) for start, end, found in formulas("".join(rest))]
    at, line = 0, 1
    for start, end, kind, content in sorted([*parts, (len(text), len(text), "aside", "")]):
        for words in text[at:start].splitlines(keepends=True):
            tex.flow.words(words, Token(" ", line))
            line += words.count("\n")
        line -= text.count("\n", start, at)  # a bare formula may run round a marked one
        lines = range(line, line + content.count("\n") + 1)
        if kind in ("given", "hidden"):
            tex.given(content, lines)
        elif kind == "heading":
            tex.flow.mark("heading", "", Token(" ", line), len(content))
        elif kind == "broken":
            tex.flow.mark("broken", f"{content} is never closed", Token(" ", line))
        elif kind == "definition":
            tex.read(tokenize(content, lines))
        elif kind == "bare" and "\\" not in content:  # no macro, and its runs of blanks set remarks apart
            rows = content.splitlines(keepends=True)
            tex.flow.formula([Token(row, number) for row, number in zip(rows, lines, strict=False)], display=True)
        elif kind != "aside":
            tex.formula(content, lines, display=kind != "maths")
        at, line = end, line + text.count("\n", start, end)
