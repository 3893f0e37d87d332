"""The mathematics in a file, with its lines and the words round it, whatever the file's format."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

Kind = Literal["maths", "prose", "given", "macro", "heading", "item", "begin", "end", "broken"]

_ENVIRONMENTS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math|dmath|IEEEeqnarray|aligned"
_DEFINERS = r"(?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator|DeclarePairedDelimiter"
_HEADINGS = r"(?:sub)*section|chapter|problem|question|exercise|begin\{(?:problem|question|exercise)\}"
_QUOTING = r"[Vv]erbatim\*?|lstlisting|minted|comment|alltt|filecontents\*?|tikzpicture|algorithmic"

_GIVEN_LINE = r"^[ \t]*(?:%+|\#+|//)?[ \t]*(?i:given)[ \t]*:"
_MARK = re.compile(
    rf"(?P<environment>\\begin\{{(?P<name>(?:{_ENVIRONMENTS})\*?)\}})"
    rf"|(?P<macro>\\(?:{_DEFINERS}|def|let)(?![A-Za-z]))"
    rf"|(?P<heading>\\(?:{_HEADINGS})(?![A-Za-z])|^\#{{1,6}}[ \t]|^\W*(?:Problem|Exercise|Question)[ ~]\d)"
    r"|(?P<item>\\(?:item|part)(?![A-Za-z])|^[ \t*]*\(?(?:\d{1,2}|[a-h])[.)][ \t*])"
    r"|(?P<bare>(?<![\w\\])[A-Z])(?=[*}]* (?:be|is) (?:an? )?(?:symmetric|invertible|positive definite))"
    r"|(?P<opening>\$\$?|\\\[|\\\()|\\[\\$]",
    re.MULTILINE,
)
_ABBREVIATION = re.compile(
    rf"\\(?:{_DEFINERS}|def)\*?\{{?(?P<name>\\[A-Za-z]+)\}}?"
    rf"\{{(?P<body>\\(?:begin|end)\{{(?:{_ENVIRONMENTS})\*?\}}|\\[][])\}}"
)
_CLOSING = {"$$": "$$", "$": "$", r"\[": r"\]", r"\(": r"\)"}
_ASIDES_IN_TEX = re.compile(
    rf"\\begin\{{(?P<quoted>{_QUOTING})\}}.*?(?:\\end\{{(?P=quoted)\}}|\Z)|\\iffalse\b.*?(?:\\fi\b|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s{])[^\n]*?(?P=mark)|\\(?:url|href)\{[^}\n]*\}|\\end\{document\}.*"
    r"|(?P<kept>\\[\\%])|%+[ \t]*(?i:given)[ \t]*:(?P<given>[^\n]*)|%[^\n]*",
    re.DOTALL,
)
_ASIDES_IN_MARKDOWN = re.compile(
    r"(?P<kept>\$`[^`\n]*`\$)|(?P<ticks>`+)[^\n]*?(?P=ticks)"
    r"|(?:<!--\s*(?i:given)\s*:|^[ \t]*%+[ \t]*(?i:given)[ \t]*:(?=(?P<line>)))"
    r"(?P<given>(?(line)[^\n]*|.*?))(?(line)|-->)"
    r"|<!--.*?(?:-->|\Z)|~~[^~\n]+~~",
    re.DOTALL | re.MULTILINE,
)
_SENTENCE_END = re.compile(r"(?<!\bs\.t)(?<!\bi\.e)(?<!\be\.g)(?<!\bw\.r\.t)[.?!](?=\s|$)|\n[ \t]*\n")
_FULL_STOP = re.compile(r"(?<!right)\.(?:\s|\\[,;!\\]|\\(?:end|label|tag)\{[^{}]*\})*$")
_LONGEST = 100_000  # characters of a display; a macro or an inline formula may take a fiftieth
_NEAR = 400  # characters of prose that are looked at on each side


@dataclass(frozen=True)
class Passage:
    """One formula, declaration, macro or heading. `before` and `after` are the words up to its neighbours."""

    kind: Kind
    text: str
    lines: Sequence[int]  # the file's line for each line of the text
    before: str = ""
    after: str = ""
    opens_sentence: bool = True
    cell: int | None = None
    display: bool = False
    level: int = 0  # of a heading, 1 for a chapter to 6; of an item, its depth in lists, from 1

    def file_at(self, offset: int = 0) -> str:
        """The included file that holds this position, or "" for the document itself."""
        return ""

    def line_at(self, offset: int = 0) -> int:
        return self.lines[min(self.text.count("\n", 0, offset), len(self.lines) - 1)]


@dataclass(frozen=True)
class _Span:
    kind: Kind
    start: int
    end: int
    text: str


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _without(asides: re.Pattern[str], text: str, given: list[_Span]) -> str:
    """The text with blanks for its comments and code. The declarations among them are added to `given`."""

    def blank(found: re.Match[str]) -> str:
        if found["given"] is not None:
            given.append(_Span("given", found.start("given"), found.start("given"), found["given"]))
        return found[0].replace("`", " ") if found["kept"] else _blank(found[0])

    return asides.sub(blank, text)


def _without_code(text: str) -> str:
    """Markdown with blanks for its code blocks and quotation marks, and dollars round its `math` blocks."""
    from markdown_it import MarkdownIt

    lines = text.split("\n")
    for token in MarkdownIt("commonmark").disable(["inline", "code"]).parse(text):
        if token.type == "fence" and token.map:
            first, last = token.map[0], token.map[1] - 1
            if token.info.strip(" {}") == "math" and last > first:
                lines[first] = lines[last] = "$$"
            else:
                lines[first : last + 1] = [""] * (last + 1 - first)
    return re.sub(r"(?m)^[ \t]*(?:>[ \t]?)+", lambda found: _blank(found[0]), "\n".join(lines))


def _end_of_macro(text: str, start: int) -> int:
    """Where a definition ends whose defining command is at `start`."""
    definer = re.compile(r"\\[A-Za-z]+").match(text, start)
    assert definer
    if definer[0] == r"\let":
        found = re.compile(r"\s*\\[A-Za-z]+\s*=?\s*(?:\\[A-Za-z]+|\S)").match(text, definer.end())
        return found.end() if found else definer.end()
    wanted, depth = 3 if "Paired" in definer[0] else 2, 0
    for part in re.compile(r"\[[^\]\n]*\]|\\[A-Za-z]+|\\.|[{}]|\n\s*\n").finditer(
        text, definer.end(), start + _LONGEST // 50
    ):
        if part[0].isspace() and not depth:
            return part.start()
        depth += part[0].count("{") - part[0].count("}") if part[0][0] != "\\" else 0
        wanted -= not depth and part[0][0] != "["
        if not wanted:
            return part.end()
    return definer.end()


def _closing(text: str, start: int, closer: str, in_markdown: bool) -> int | None:
    """Where the closer stands. Dollars inside braces belong to a remark, and a paragraph's end ends the search."""
    if closer not in ("$", r"\)"):
        end = text.find(closer, start, start + _LONGEST)
        return end if end >= 0 else None
    depth, first = 0, None
    for found in re.compile(rf"{re.escape(closer)}|\\.|[{{}}]|\n[ \t]*\n").finditer(
        text, start, start + _LONGEST // 50
    ):
        if found[0] == closer:
            if depth <= 0 or closer != "$":
                first = found.start()
                break
            first = first or found.start()
        elif found[0].isspace():
            break
        depth += (found[0] == "{") - (found[0] == "}")
    if first and in_markdown and closer == "$" and text[start].isdigit() and text[first + 1 : first + 2].isdigit():
        return None  # from $5 to $10
    return first


def _with_displays(text: str) -> str:
    r"""The text with its own abbreviations for displays, such as `\be` and `\ee`, written out."""
    short = {found["name"]: found["body"] for found in _ABBREVIATION.finditer(text)}
    if not short:
        return text
    text = _ABBREVIATION.sub(lambda found: _blank(found[0]), text)
    return re.sub(r"\\(?:[A-Za-z]+|.)", lambda found: short.get(found[0], found[0]), text)


def _marked(text: str, in_markdown: bool) -> Iterator[_Span]:
    at = 0
    while found := _MARK.search(text, at):
        start, at = found.span()
        if found["heading"] or found["item"]:
            yield _Span("heading" if found["heading"] else "item", start, at, "")
        elif found["bare"]:
            yield _Span("maths", start, at, found[0])
        elif found["macro"]:
            at = _end_of_macro(text, start)
            yield _Span("macro", start, at, text[start:at])
        elif found["environment"] or found["opening"]:
            closer = _CLOSING[found[0]] if found["opening"] else rf"\end{{{found['name']}}}"
            end = _closing(text, at, closer, in_markdown)
            if end is None:
                if not (in_markdown and closer == "$"):
                    yield _Span("broken", start, at, f"{found[0]} is never closed")
                continue
            inside = _blank(found[0]) + text[at:end] if found["opening"] else text[start : end + len(closer)]
            at = end + len(closer)
            yield from (_Span("macro", start, start, macro) for macro in _macros_in(inside))
            yield _Span("maths", start, at, inside)


def _macros_in(maths: str) -> Iterator[str]:
    """Definitions inside mathematics, where a notebook keeps them."""
    for found in _MARK.finditer(maths):
        if found["macro"]:
            yield maths[found.start() : _end_of_macro(maths, found.start())]


def _ends_sentence(maths: str, following: str) -> bool:
    """A display often holds its own full stop, and as often lacks one."""
    return bool(_FULL_STOP.search(maths[-80:]) or re.match(r"[ \t]*\n\s*[A-Z][a-z]", following))


def _placed(text: str, spans: list[_Span], lines: Sequence[int] | None, cell: int | None) -> list[Passage]:
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    lines = lines or range(1, len(starts) + 1)
    spans = sorted(spans, key=lambda span: span.start)
    passages, previous = [], _Span("heading", 0, 0, "")
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        first = bisect_right(starts, span.start) - 1
        before = _SENTENCE_END.split(text[max(previous.end, span.start - _NEAR) : span.start])
        after = _SENTENCE_END.split(text[span.end : min(following.start if following else len(text), span.end + _NEAR)])
        after = [""] if _ends_sentence(span.text, after[0]) else after
        opens = len(before) > 1 or previous.kind != "maths" or _ends_sentence(previous.text, before[0])
        own = lines[first : first + span.text.count("\n") + 1]
        passages.append(Passage(span.kind, span.text, own, before[-1], after[0], opens, cell))
        previous = span
    return passages


def in_latex(text: str) -> list[Passage]:
    r"""The passages of a LaTeX file.

    >>> [(p.kind, p.text.strip(), p.line_at()) for p in in_latex("% given: x: n\nSo $a = b$. % $c$")]
    [('given', 'x: n', 1), ('maths', 'a = b', 2)]
    """
    spans: list[_Span] = []
    text = _without(_ASIDES_IN_TEX, _with_displays(text), spans)
    return _placed(text, [*spans, *_marked(text, in_markdown=False)], None, None)


def in_markdown(text: str, lines: Sequence[int] | None = None, cell: int | None = None) -> list[Passage]:
    """The passages of Markdown, or of a notebook's cell that stands on these lines of its file."""
    spans: list[_Span] = []
    text = _without(_ASIDES_IN_MARKDOWN, _without_code(text), spans)
    return _placed(text, [*spans, *_marked(text, in_markdown=True)], lines, cell)


def in_plain_text(text: str) -> list[Passage]:
    """The passages of plain text, in which mathematics may stand between dollars or by itself."""
    from novikoff.homework.plain import formulas

    spans: list[_Span] = []
    asides = re.compile(rf"{_GIVEN_LINE}(?P<given>[^\n]*)|^[ \t]*%[^\n]*|\x1b\[[\d;]*m|(?P<kept>(?!))", re.MULTILINE)
    text = _without(_ASIDES_IN_MARKDOWN, _without(asides, text, spans), spans)
    marked = list(_marked(text, in_markdown=True))
    rest = list(text)
    for span in marked:
        if span.kind != "item":
            rest[span.start : span.end] = _blank(text[span.start : span.end])
    spans += [_Span("maths", start, end, found) for start, end, found in formulas("".join(rest))]
    return _placed(text, [*spans, *marked], None, None)
