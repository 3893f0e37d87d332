"""A document as Markdown that GitHub and Jupyter render and Pandoc converts."""

from __future__ import annotations

import re
from typing import assert_never
from urllib.parse import quote

from novikoff.documents.arrangement import Step, annotation, columns, inline_width, lay_out, rows_of
from novikoff.documents.figures import Place, embedded
from novikoff.documents.inline import harmless, opening, pieces, plain
from novikoff.documents.maths.breaking import on_one_line
from novikoff.documents.model import (
    Block,
    Bullets,
    Code,
    Document,
    Equations,
    Figure,
    Heading,
    Inline,
    Listing,
    Math,
    Paragraph,
    Strong,
    Table,
    Text,
)

_PAGE = 44.0  # ems, as a notebook or a repository's page shows them

# Markdown takes the backslash off punctuation, and reads `*` and `|`, before the mathematics is typeset.
_RESPELLED = {
    r"\,": r"\ ",
    r"\:": r"\ ",
    r"\;": r"\ ",
    r"\!": " ",
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\|": r"\Vert ",
    "|": r"\vert ",
    "*": r"\ast ",
    "<": "< ",
    "\n": " ",
}
# What cannot stand inside \text{} for both MathJax and KaTeX.
_IN_MATH = {
    **{c: "\\" + c for c in "#$%&_"},
    "\\": r"\backslash ",
    "{": r"\lbrace ",
    "}": r"\rbrace ",
    "[": r"\lbrack ",
    "]": r"\rbrack ",
    "<": "{< }",
    ">": "{>}",
    "*": r"{\ast}",
    "^": r"{\wedge}",
    "~": r"{\sim}",
    "`": r"\text{‘}",
}


def to_markdown(document: Document, place: Place = embedded, headings: bool = True) -> str:
    r"""The document's Markdown. Without `headings` its title is bold text, to stand inside someone's own section.

    >>> print(to_markdown(Document("Note", [Paragraph(["*not bold*, and ", Math(r"\|x\|")])])))
    ## Note
    <BLANKLINE>
    \*not bold\*, and $\Vert x\Vert$
    <BLANKLINE>
    """
    parts = [_heading(document.title, "##" * headings)]
    parts += [_block(block, place, headings) for block in document.blocks]
    return "\n\n".join(filter(None, parts)) + "\n"


def _heading(text: Text, hashes: str) -> str:
    if hashes:
        return f"{hashes} {_text(text)}" if pieces(text) else ""
    return _text([Strong(piece) if isinstance(piece, str) else piece for piece in pieces(text)])


def _block(block: Block, place: Place, headings: bool) -> str:
    match block:
        case Heading(text):
            return _heading(text, "###" * headings)
        case Paragraph(text):
            return _text([*opening(block), *pieces(text)])
        case Bullets(items):
            return "\n".join(f"- {_text(item)}" for item in items)
        case Equations():
            return _equations(block)
        case Table():
            table = columns(block)
            header, rows = rows_of(table)
            lines = [[_text(cell, in_table=True) for cell in row] for row in [header or [""] * len(table), *rows]]
            lines.insert(1, ["---:" if column.numeric else ":---" for column in table])
            return "\n".join(f"| {' | '.join(line)} |" for line in lines)
        case Listing(text, language):
            fence = _backticks(text, 3)
            return f"{fence}{re.sub(r'[^A-Za-z]', '', language)}\n{harmless(text).rstrip()}\n{fence}"
        case Figure(_, caption):
            address = quote(place(block), safe="/:;,+=")
            return f"![{_text(caption)}]({address})\n\n*{_text(caption)}*" if caption else f"![]({address})"
    assert_never(block)


def _backticks(text: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def _escaped(text: str) -> str:
    # Jupyter looks for mathematics after Markdown's escapes are gone, but not across a tag.
    text = re.sub(r"[\\`*\[\]|~#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text.replace("&", "&amp;"))
    return text.replace("<", "&lt;").replace(">", "&gt;").replace("$", "<span>&#36;</span>")


def _text(text: Text, in_table: bool = False) -> str:
    out = ""
    for piece in pieces(text):
        if isinstance(piece, Math):
            formula = _math(on_one_line(piece.latex)).replace("](", "] (").strip()
            joined = out.endswith("$")
            out = (out[:-1] + " " if joined else out + "$") + formula + "$" if formula else out
        elif isinstance(piece, Code):
            ticks, blank = _backticks(piece.text, 1), " " * ("`" in piece.text)
            out += ticks + blank + (piece.text.replace("|", r"\|") if in_table else piece.text) + blank + ticks
        elif isinstance(piece, Strong):
            out += re.sub(r"\S(.*\S)?", r"**\g<0>**", _escaped(piece.text))
        else:
            out += _escaped(piece)
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=](?:[-= ]|$)))", r"\1\\", out.strip())


def _math(latex: str) -> str:
    latex = re.sub(r"\\Big([lr])(?![a-z])", r"\\bigg\1", latex).replace(r"\,:\,", ":")  # Pandoc 2 lacks \Bigl
    # GitHub refuses \operatorname.
    latex = re.sub(
        r"\\operatorname(\*?)\{([^{}]*)\}",
        lambda found: rf"\mathop{{\mathrm{{{found[2]}}}}}" + ("" if found[1] else r"\nolimits "),
        latex,
    )
    latex = re.sub(r"\\.|.", lambda found: _RESPELLED.get(found[0], found[0]), latex, flags=re.DOTALL)
    # With a blank after it, an underscore cannot open emphasis.
    return re.sub(" +", " ", re.sub(r"(?<![A-Za-z0-9\\])_", "_ ", latex))


def _words(text: Text) -> str:
    """A text inside displayed mathematics."""
    out = ""
    for piece in pieces(text):
        if isinstance(piece, Math):
            out += f"{{{_math(piece.latex)}}}" if len(piece.latex) < 12 else rf"{{\textstyle {_math(piece.latex)}}}"
        else:
            parts = re.split(f"([{re.escape(''.join(_IN_MATH))}])", plain(piece))
            out += "".join(_IN_MATH.get(part, rf"\text{{{part}}}") for part in parts if part)
    return out


def _wrapped(text: Text, room: float) -> list[list[Inline]]:
    lines: list[list[Inline]] = [[]]
    for piece in pieces(text):
        words: list[Inline] = [piece] if isinstance(piece, Math) else re.findall(r"\S+ *| +", plain(piece))
        for word in words:
            last = lines[-1][-1] if lines[-1] else None
            if isinstance(last, str) and last.endswith(" ") and inline_width([*lines[-1], word]) > room:
                lines.append([word])
            elif isinstance(last, str) and isinstance(word, str):
                lines[-1][-1] = last + word
            else:
                lines[-1].append(word)
    return [line for line in lines if line]


def _guarded(row: str) -> str:
    """A row that neither Markdown takes for a list or a quotation, nor TeX for an optional argument."""
    return re.sub(r"^(?=[\[>]|[-+] )", "{}", row)


def _equations(block: Equations) -> str:
    layout = lay_out(block, _PAGE)
    if layout.formula:
        return f"$$\n{_guarded(_math(layout.formula))}\n$$"

    def rows(step: Step) -> list[str]:
        cells = [f"{_math(left)} &{_math(right).removeprefix('{}')}".lstrip() for left, right in step.rows]
        reasons = [_words(line) for line in _wrapped(annotation(step.line), layout.room)]
        if layout.beside and reasons:
            cells[-1] += f" && {reasons[0]}"
            cells += [rf"&&& \quad {reason}" for reason in reasons[1:]]
        else:
            cells += [rf"&\qquad {reason}" for reason in reasons]
        labels = [_words(f"({step.line.label})") if step.line.label else "", *[""] * (len(cells) - 1)]
        return [f"&{label} & " * layout.labelled + row for label, row in zip(labels, cells, strict=True)]

    body = " \\\\\n".join(_guarded(row) for step in layout.steps for row in rows(step))
    return f"$$\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}\n$$" if body else ""
