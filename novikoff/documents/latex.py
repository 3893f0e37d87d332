"""A document as LaTeX that needs amsmath and amssymb, and graphicx if it has a plot."""

from __future__ import annotations

import re
import unicodedata
from typing import assert_never

from novikoff.documents.arrangement import PAGE, SMALL, annotation, columns, inline_width, lay_out, rows_of
from novikoff.documents.console import respell
from novikoff.documents.figures import Place
from novikoff.documents.inline import harmless, opening, pieces
from novikoff.documents.maths.symbols import SUBSCRIPTS, SUPERSCRIPTS, SYMBOLS
from novikoff.documents.model import (
    Block,
    Bullets,
    Code,
    Document,
    Equations,
    Figure,
    Heading,
    Listing,
    Math,
    Paragraph,
    Strong,
    Table,
    Text,
)

ARTICLE = 34.0  # ems of a line in the standard classes

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage{amsmath,amssymb%s}
\setlength{\textwidth}{16cm}
\setlength{\oddsidemargin}{0cm}
\setlength{\textheight}{22cm}
\setlength{\topmargin}{-1cm}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\setlength{\emergencystretch}{3em}
"""
_CLOSE = r"\setlength{\itemsep}{0pt}\setlength{\parskip}{0pt}"
_SLACK = 1.0  # ems kept free, since widths are estimated and TeX shrinks nothing to fit
_TABLE_ROWS = 24  # a tabular cannot break across pages
_COMMANDS = {symbol.character: command for command, symbol in reversed(SYMBOLS.items())}
_ESCAPES = {
    **{c: f"${command}$" for c, command in _COMMANDS.items() if not c.isascii()},
    **{small: f"${{}}^{{{_COMMANDS.get(c, c)}}}$" for c, small in SUPERSCRIPTS.items() if not small.isascii()},
    **{small: f"${{}}_{{{_COMMANDS.get(c, c)}}}$" for c, small in SUBSCRIPTS.items()},
    **{c: "\\" + c for c in "#%&_"},
    **{c: f"$\\{c}$" for c in "${}"},
    "\\": r"$\backslash$",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "`": "{`}",
    '"': "''",
    "[": "{[}",
    "*": "{*}",
    "\xa0": "~",
    "—": "---",
    "–": "--",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "…": r"\ldots{}",
    "✗": r"$\times$",
    **{c: c for c in "ßæÆœŒøØłŁ§°£€¿¡"},
}
_ACCENTS = "\u0300\u0301\u0302\u0303\u0306\u0307\u0308\u030a\u030b\u030c\u0327"  # those that every TeX has


def to_latex(document: Document, place: Place) -> str:
    """A whole file, which pdflatex compiles."""
    plots = any(isinstance(block, Figure) for block in document.blocks)
    parts = [rf"\section*{{{_text(document.title)}}}", *(_block(block, place, PAGE, True) for block in document.blocks)]
    body = _joined(parts)
    return (
        _PREAMBLE % (",graphicx" * plots) + f"\\allowdisplaybreaks\n\\begin{{document}}\n\n{body}\n\\end{{document}}\n"
    )


def to_latex_fragment(document: Document, place: Place, page: float = ARTICLE) -> str:
    r"""The document as part of someone's own.

    >>> print(to_latex_fragment(Document("", [Paragraph([r"50% of \input ", Math("x")])]), str))
    \noindent 50\% of $\backslash$input $x$
    <BLANKLINE>
    """
    return _joined([_block(block, place, page, False) for block in [Heading(document.title), *document.blocks]])


def _joined(parts: list[str]) -> str:
    # A blank line before a display would leave an empty line on the page.
    return re.sub(r"\n\n(?=\\begingroup|\\begin\{align|\\\[)", "\n", "\n\n".join(filter(None, parts))) + "\n"


def _block(block: Block, place: Place, page: float, whole: bool) -> str:
    flush = "" if whole else r"\noindent "
    match block:
        case Heading(text):
            command = r"\subsection*" if whole else r"\medskip\noindent\textbf"
            return f"{command}{{{_text(text)}}}" + r"\nopagebreak" * (not whole) if pieces(text) else ""
        case Paragraph(text):
            return flush + _text([*opening(block), *pieces(text)])
        case Bullets(items):
            return _environment("itemize", [rf"\item {_text(item)}" for item in items], _CLOSE) if items else ""
        case Equations():
            display = _equations(block, page)
            return (
                display if whole or len(block.lines) < 4 else f"\\begingroup\\allowdisplaybreaks\n{display}\\endgroup"
            )
        case Table():
            return _table(block, page - _SLACK)
        case Listing(text):
            lines = harmless(text).expandtabs(4).rstrip().split("\n")
            typed = [r"\mbox{}" + _typed(line).replace(" ", r"\ ") + r"\par" for line in lines]
            return _environment("flushleft", [r"\footnotesize\ttfamily\setlength{\parskip}{0pt}", *typed])
        case Figure(_, caption):
            picture = rf"\includegraphics[width=0.8\linewidth,height=0.6\textheight,keepaspectratio]{{{place(block)}}}"
            return _environment("center", [picture + r"\\*", rf"{{\small {_text(caption)}}}"])
    assert_never(block)


def _environment(name: str, lines: list[str], argument: str = "") -> str:
    return "\n".join([rf"\begin{{{name}}}{argument}", *lines, rf"\end{{{name}}}"])


def _character(character: str) -> str:
    if character in _ESCAPES or character.isascii():
        return _ESCAPES.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    if len(parts) == 2 and parts[0].isascii() and parts[1] in _ACCENTS and character < "\u0180":
        return character
    return _escaped(respell(character, "ascii"))


def _escaped(text: str) -> str:
    return re.sub("-(?=-)", "-\0", text).translate({ord(c): _character(c) for c in set(text)} | {0: "{}"})


def _typed(text: str) -> str:
    """Text for the typewriter font, which has every ASCII character at its own code."""
    return "".join(rf"\symbol{{{ord(c)}}}" if c in '\\{}_^~"$' else _character(c) for c in text)


def _math(latex: str) -> str:
    latex = re.sub(r"\\begin\{bmatrix\}((?:(?!\\begin).)*?)\\end\{bmatrix\}", _any_width, latex)
    return "".join(c if c.isascii() else rf"\text{{{_character(c)}}}" for c in latex)


def _any_width(matrix: re.Match[str]) -> str:
    """A bmatrix has at most ten columns, and an array any number."""
    count = matrix[1].partition("\\\\")[0].count("&") + 1
    return matrix[0] if count <= 10 else rf"\left[\begin{{array}}{{*{{{count}}}{{c}}}}{matrix[1]}\end{{array}}\right]"


def _text(text: Text) -> str:
    out = ""
    for piece in pieces(text):
        match piece:
            case Math(latex):
                out += f"${_math(latex)}$" if latex.strip() else ""
            case Code(words):
                out += rf"\texttt{{{_typed(words)}}}"
            case Strong(words):
                out += rf"\textbf{{{_escaped(words)}}}"
            case str():
                out += _escaped(piece)
    return out


def _equations(block: Equations, page: float) -> str:
    layout = lay_out(block, page - _SLACK)
    if layout.formula:
        return rf"\[ {_math(layout.formula)} \]"
    rows = []
    for step in layout.steps:
        cells = [f"{_math(left)} &{_math(right).removeprefix('{}')}".lstrip() for left, right in step.rows]
        if said := annotation(step.line):
            wraps = SMALL * inline_width(said) > layout.room - 1
            box = rf"\parbox[t]{{{layout.room:.1f}em}}{{\raggedright\small" if wraps else r"\text{\small"
            reason = rf"{box} {_text(said)}" + r"\strut" * wraps + "}"
            if layout.beside:
                cells[-1] += rf" &\qquad& {reason}"
            else:
                cells.append(rf"&\qquad {reason}")
        labels = [rf"\text{{({_text(step.line.label)})}}\quad" * bool(step.line.label), *[""] * (len(cells) - 1)]
        cells = [f"&{label} & " * layout.labelled + row for label, row in zip(labels, cells, strict=True)]
        rows.append(" \\\\*\n".join(cells))
    return _environment("alignat*", [" \\\\\n".join(rows)], f"{{{2 + layout.labelled}}}") if rows else ""


def _table(block: Table, page: float) -> str:
    table = columns(block, page)

    def line(row: list[Text]) -> str:
        cells = [r"\raggedright " * column.wraps + _text(cell) for column, cell in zip(table, row, strict=True)]
        return " & ".join(cells) + (r" \tabularnewline" if table[-1].wraps else r" \\")

    header, rows = rows_of(table)
    spec = "".join(f"p{{{c.ems:.1f}em}}" if c.wraps else "r" if c.numeric else "l" for c in table)
    top = [r"\hline", line(header), r"\hline"] if header else [r"\hline"]
    parts = [
        _environment("tabular", [*top, *map(line, rows[start : start + _TABLE_ROWS]), r"\hline"], f"{{{spec}}}")
        for start in range(0, len(rows) or 1, _TABLE_ROWS)
    ]
    crowded = sum(column.ems + 1.2 for column in table) > page - 1
    spacing = r"\renewcommand{\arraystretch}{1.2}" + r"\setlength{\tabcolsep}{0.35em}" * crowded
    return _environment("center", [spacing, "\n\n".join(parts)]) if table else ""
