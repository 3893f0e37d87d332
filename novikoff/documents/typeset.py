"""A document as Typst source, and from that as PDF, SVG or PNG. Text enters the source only as string literals."""

from __future__ import annotations

import re
from typing import Literal, assert_never

from novikoff.documents.arrangement import GAP, SMALL, columns, lay_out, mark, rows_of, separator
from novikoff.documents.figures import picture
from novikoff.documents.inline import harmless, opening, pieces, plain
from novikoff.documents.maths.typst import string, to_typst_math
from novikoff.documents.model import (
    Block,
    Bullets,
    Code,
    Document,
    Equations,
    Figure,
    Heading,
    Line,
    Listing,
    Math,
    Paragraph,
    Strong,
    Table,
    Text,
)
from outcomes.status import Status

Output = Literal["pdf", "svg", "png"]

_COLOURS: dict[Status, str] = {
    "proved": "#1a6b3c",
    "tested": "#15607a",
    "undecided": "#8a5a00",
    "unfinished": "#8a5a00",
    "wrong": "#b3261e",
}
_APOSTROPHE = r"(?<=[a-z]{2})'(?=[st]\b)"
_PAPER = 'paper: "a4", margin: 2.5cm, footer: context if counter(page).final().first() > 1 {\n'
_PAPER += "  align(center, counter(page).display()) }"
_STRIP = "width: 17.2cm, height: auto, margin: 0.6cm, fill: white"
_STYLE = """
#set text(font: "New Computer Modern", size: 11pt)
#set par(leading: 0.6em, spacing: 1.15em)
#set list(indent: 0.8em, spacing: 0.8em)
#show heading: set block(above: 1.5em, below: 0.9em)
#show heading.where(level: 1): set text(size: 14pt)
#show heading.where(level: 2): set text(size: 11.5pt)
#show math.equation: set text(weight: 400)
#show raw: set text(size: 8.8pt)
#set table(stroke: none, inset: (x: 0.6em, y: 0.42em))
// What cannot be broken to the width of the page is scaled down to it.
#let fitted(body, side: center) = layout(page => {
  let width = measure(body).width
  let shrunk() = scale(page.width / width * 100%, reflow: true, box(width: width, body))
  let indent = if side == left { calc.min(1.5em.to-absolute(), page.width - width) } else { 0pt }
  block(width: 100%, if width > page.width { shrunk() } else { pad(left: indent, align(side, body)) })
})
// A displayed formula with its true height, on the baseline of its row.
#let shown(body) = box(text(top-edge: "bounds", bottom-edge: "bounds", math.equation(math.display(body))))
// The cells of a row stand on one baseline, since each opens with a strut as high as the highest.
#let level(..cells) = {
  let rise(body) = measure(body).height - (measure(box(height: 500pt) + body).height - 500pt)
  box(height: calc.max(0.7em.to-absolute(), ..cells.pos().map(rise)))
}
"""


def typeset(document: Document, output: Output) -> bytes:
    """The content of a PDF file of A4 pages, or of a picture as long as the document."""
    import typst

    source = to_typst(document, paged=output == "pdf")
    # The bundled fonts give the same result everywhere; the system's are wanted only for other scripts.
    bundled = not re.search("[\u0530-\u1cff\u2e80-\ufdff\U0001f000-\U0003ffff]", source)
    content = typst.compile(source.encode(), format=output, ppi=170, ignore_system_fonts=bundled)
    assert isinstance(content, bytes)
    return content


def to_typst(document: Document, paged: bool = True) -> str:
    """The document's Typst source."""
    head = f"#set document(title: {string(plain(document.title))}, date: none)\n"
    head += f"#set page({_PAPER if paged else _STRIP}){_STYLE}"
    title = f"#heading(level: 1)[{_text(document.title)}]" if pieces(document.title) else ""
    parts = [head, title]
    for block, following in zip(document.blocks, [*document.blocks[1:], None], strict=False):
        leads = isinstance(block, Paragraph) and isinstance(following, Equations)  # so they share a page
        parts.append(f"#block(sticky: true)[{_block(block)}]" if leads else _block(block))
    return "\n\n".join(parts)


def _text(text: Text) -> str:
    out = ""
    for piece in pieces(text):
        match piece:
            case Math(latex):
                formula = f"${to_typst_math(latex)}$"
                if "\\\\" in latex:  # a matrix pushes the lines apart
                    formula = f'#text(top-edge: "bounds", bottom-edge: "bounds", {formula});'
                out += f"#box[{formula}];" if len(latex) < 50 else formula
            case Code(words):
                out += f"#raw({string(words)});"
            case Strong(words):
                out += f"#strong({string(words)});"
            case str():
                out += f"#{string(re.sub(_APOSTROPHE, '’', piece))};"
    return out


def _coloured(status: Status, text: Text) -> str:
    return f'#text(fill: rgb("{_COLOURS[status]}"))[{_text(text)}];'


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"#heading(level: 2)[{_text(text)}]"
        case Paragraph(text, status):
            return (_coloured(status, opening(block)) if status else "") + _text(text)
        case Bullets(items):
            return "#list(" + "".join(f"[{_text(item)}], " for item in items) + ")"
        case Equations():
            return _equations(block) if block.lines else ""
        case Table():
            return _table(block)
        case Listing(text):
            listing = f"raw({string(harmless(text).expandtabs(4).rstrip())}, block: true)"
            return f"#block(fill: luma(247), inset: 0.8em, radius: 2pt, width: 100%, {listing})"
        case Figure(_, caption):
            drawing = string(picture(block, "svg").decode())
            words = string(plain(caption))
            return (
                f'#{{ let plot = image(bytes({drawing}), format: "svg", alt: {words})\n'
                "layout(page => { let size = measure(plot)\n"
                "let factor = calc.min(0.85, page.width / size.width, 16cm / size.height)\n"
                f"figure(scale(factor * 100%, reflow: true, box(width: size.width, plot)), numbering: none,\n"
                f"caption: text(size: {SMALL}em, {words})) }}) }}"
            )
    assert_never(block)


def _reason(line: Line) -> str:
    sign = _coloured(line.status, [*mark(line.status), separator(line)]) if line.status else ""
    return f"text(size: {SMALL}em, fill: luma(70))[{sign}{_text(line.reason)}]"


def _equations(block: Equations) -> str:
    layout = lay_out(block)
    rows = []
    for step in layout.steps:
        said = bool(step.line.status or pieces(step.line.reason))
        for number, sides in enumerate(step.rows, start=1):
            label = _text(f"({step.line.label})") + "#h(1em)" if step.line.label and number == 1 else ""
            left, right = (f"shown(${to_typst_math(side)}$)" if side else "[]" for side in sides)
            reason = _reason(step.line) if said and layout.beside and number == len(step.rows) else "none"
            rows.append(f"([{label}], {left}, {right}, {reason}, {0.85 if number == 1 else 0.55}em)")
        if said and not layout.beside:
            below = f"pad(left: {GAP}em, box(width: {layout.room}em, {_reason(step.line)}))"
            rows.append(f"([], [], {below}, none, 0.55em)")
    return f"""#context {{
  let rows = ({", ".join(rows)},)
  let room = calc.min({layout.room}em.to-absolute(), calc.max(..rows.map(row => measure(row.at(3)).width)) + 1pt)
  let cells = rows.enumerate().map(((number, (label, left, right, reason, gap))) => {{
    let strut = if right.func() == pad {{ none }} else {{ level(left, right) }}
    let said = if reason == none {{ [] }} else {{ pad(left: {GAP}em, block(width: room, strut + reason)) }}
    (strut + label, strut + left, strut + right, said).map(
      cell => grid.cell(breakable: false, inset: (top: if number == 0 {{ 0pt }} else {{ gap }}), cell))
  }})
  let lines = grid(columns: 4, align: (left, right, left, left), ..cells.flatten())
  block(above: 1.2em, below: 1.4em, breakable: rows.len() > 4, fitted(lines, side: left))
}}"""


def _table(block: Table) -> str:
    table = columns(block)
    header, rows = rows_of(table)
    if not table:
        return ""
    sizes = "".join(f"{column.ems}em + 1.2em, " if column.wraps else "auto, " for column in table)
    aligns = "".join("right, " if column.numeric else "left, " for column in table)
    top = "".join(f"[{_text(cell)}], " for cell in header) + "table.hline(stroke: 0.4pt), " * bool(header)
    body = "".join(f"[{_text(cell)}], " for row in rows for cell in row)
    rule = "table.hline(stroke: 0.8pt), "
    head = f"table.header({rule}{top}), " if header else rule
    return f"#fitted(table(columns: ({sizes}), align: ({aligns}), {head}{body}{rule}))"
