"""A document as text for a terminal."""

from __future__ import annotations

import os
import re
import shutil
import sys
from typing import assert_never

from novikoff.documents.console import can_encode, cells, pad, respell, wrap, wrap_formula
from novikoff.documents.inline import harmless, pieces, plain, spelled
from novikoff.documents.model import (
    MARKS,
    Block,
    Bullets,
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
    is_numeric,
)
from outcomes.status import Status

WIDTH = 100  # wherever the output is not a terminal, so that it is the same on every machine

_BOLD, _DIM = 1, 2
_COLOURS: dict[Status, int] = {"proved": 32, "tested": 36, "undecided": 33, "unfinished": 33, "wrong": 31}
_INDENT = "  "
_GAP = 3  # between a step and its reason
_NARROWEST = 30  # a column that reasons are wrapped in
_TIE = "\x00"  # a blank at which no line breaks; `harmless` keeps it out of users' text


def to_text(document: Document, width: int = WIDTH, encoding: str = "utf-8", colour: bool = False) -> str:
    """The document in lines of about this width, with only characters that the encoding has.

    >>> step = Line(Math("2 x"), left=Math(r"\\nabla x^2"), reason="power rule", status="proved")
    >>> print(to_text(Document("A gradient", [Equations([step])])))
    A gradient
    <BLANKLINE>
      ∇x² = 2 x   ✓ power rule
    """
    printer = _Printer(width, encoding, colour)
    parts = [printer.block(block) for block in [Heading(document.title), *document.blocks]]
    text = "\n\n".join("\n".join(line.rstrip() for line in part) for part in parts if any(part))
    return text.replace(_TIE, " ")


def output_encoding() -> str:
    """The encoding of standard output."""
    return getattr(sys.stdout, "encoding", None) or "utf-8"


def show(document: Document) -> None:
    """Print the document, at the terminal's width and in colour if there is a terminal."""
    import click

    terminal = sys.stdout.isatty()
    width = max(40, min(shutil.get_terminal_size().columns - 1, 120)) if terminal else WIDTH
    colour = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    click.echo(to_text(document, width, output_encoding(), colour))


class _Printer:
    def __init__(self, width: int, encoding: str, colour: bool) -> None:
        self.width, self.encoding, self.colour = width, encoding, colour
        self.ascii = not can_encode("θ✓ᵀ", encoding)

    def paint(self, text: str, code: int) -> str:
        """Each word is painted by itself, so that lines may break anywhere."""
        return re.sub(r"[^ ]+", f"\x1b[{code}m\\g<0>\x1b[0m", text) if self.colour else text

    def math(self, math: Math | None) -> str:
        return respell(spelled(math, self.ascii), self.encoding).replace("\n", " ") if math else ""

    def text(self, text: Text) -> str:
        out = ""
        for piece in pieces(text):
            if isinstance(piece, Math):
                formula = self.math(piece)
                out += formula.replace(" ", _TIE) if cells(formula) <= _NARROWEST else formula
            else:
                words = respell(plain(piece), self.encoding)
                out += self.paint(words, _BOLD) if isinstance(piece, Strong) else words
        return out

    def status(self, status: Status, word: str) -> str:
        text = f"[{word or 'ok'}]" if self.ascii else f"{MARKS[status]}{_TIE}{word}".rstrip(_TIE)
        return self.paint(text, _COLOURS[status])

    def block(self, block: Block) -> list[str]:
        match block:
            case Heading(text):
                return wrap(self.paint(self.text(text), _BOLD), self.width)
            case Paragraph(text, None):
                return wrap(self.text(text), self.width)
            case Paragraph(text, status):
                assert status
                words = self.text(text)
                word = self.paint(self.paint(status + ":" * bool(words), _COLOURS[status]), _BOLD)
                return wrap(f"{word} {words}", self.width)
            case Bullets(items):
                bullet = _INDENT + ("- " if self.ascii else "• ")
                return [line for item in items for line in _hang(bullet, wrap(self.text(item), self.width - 4))]
            case Equations():
                return self.equations(block)
            case Table():
                return self.table(block)
            case Listing(text):
                lines = respell(harmless(text.replace("\r\n", "\n")), self.encoding).expandtabs(4).rstrip().split("\n")
                return [_INDENT * 2 + line for line in lines]
            case Figure():
                return []
        assert_never(block)

    def equations(self, block: Equations) -> list[str]:
        steps = self.steps(block)
        reasons = [self.reason(line) for line in block.lines]
        ends = [cells(step[-1]) + _GAP for step in steps]
        longest = max(map(cells, reasons), default=0)
        column = max((end for end in ends if end + min(longest, _NARROWEST) <= self.width), default=0)
        column = column or max(self.width // 4, min(self.width - longest, self.width // 2))
        out: list[str] = []
        for step, end, reason in zip(steps, ends, reasons, strict=True):
            start = column if end <= column else max(self.width // 5, min(column, self.width - cells(reason)))
            said = wrap(reason, self.width - start - 2) if start + cells(reason) > self.width else [reason]
            said[1:] = [_INDENT + line for line in said[1:]]
            if not reason:
                out += step
            elif end <= column:
                out += step[:-1] + _hang(pad(step[-1], column), said)
            else:
                out += step + _hang(" " * start, said)
        return out

    def steps(self, block: Equations) -> list[list[str]]:
        """Each line's mathematics, with the relations in one column. A long left side takes lines of its own."""
        labels = [f"({self.text(line.label)}) " if line.label else "" for line in block.lines]
        lefts = [self.math(line.left) for line in block.lines]
        relations = [self.math(Math(line.relation)) if line.relation != "=" else "=" for line in block.lines]
        margin = len(_INDENT) + max(map(cells, labels), default=0)
        left_width = max((cells(left) for left in lefts if cells(left) <= self.width * 0.3), default=0)
        left_width = left_width or 2 * any(lefts)
        sign_width = max(map(cells, relations), default=0)
        steps = []
        for line, label, left, relation in zip(block.lines, labels, lefts, relations, strict=True):
            own = wrap_formula(left, self.width - margin) if cells(left) > left_width else []
            lead = pad("" if own else left, left_width, right=True) + " " * bool(left_width)
            lead += pad(relation, sign_width, right=True) + " " * bool(sign_width)
            right = wrap_formula(self.math(line.right), max(self.width - margin - cells(lead), 20))
            steps.append(_hang(pad(_INDENT + label, margin), own + _hang(lead, right)))
        return steps

    def reason(self, line: Line) -> str:
        mark = self.status(line.status, "" if line.status == "proved" else line.status) if line.status else ""
        words = self.paint(self.text(line.reason), _DIM)
        colon = ":" * bool(words and mark and line.status != "proved" and not self.ascii)
        return f"{mark}{colon} {words}".strip(" ")

    def table(self, table: Table) -> list[str]:
        texts = [[self.text(cell) for cell in row] for row in [table.header, *table.rows]]
        count = max(map(len, texts))
        columns = [[row[k] if k < len(row) else "" for row in texts] for k in range(count)]
        widths = [max(map(cells, column)) for column in columns]
        while count and sum(widths) + 2 * count > self.width and max(widths) > _NARROWEST:
            widths[widths.index(max(widths))] -= 1
        wrapped = [[wrap(cell, width) for cell in column] for column, width in zip(columns, widths, strict=True)]
        widths = [max(cells(line) for cell in column for line in cell) for column in wrapped]
        rights = [is_numeric(cell.replace(_TIE, " ") for cell in column[1:]) for column in columns]
        out = []
        for number, row in enumerate(zip(*wrapped, strict=True)):
            if number == 0 and not any(texts[0]):
                continue
            for k in range(max(map(len, row))):
                parts = map(pad, (cell[k] if k < len(cell) else "" for cell in row), widths, rights)
                line = (_INDENT + "  ".join(parts)).rstrip()
                out.append(line if number else self.paint(line, _BOLD))
            if number == 0:
                out.append(_INDENT + self.paint("  ".join(("-" if self.ascii else "─") * w for w in widths), _DIM))
        return out


def _hang(lead: str, lines: list[str]) -> list[str]:
    """The lines with `lead` before the first, and as many blanks before the others."""
    return [(" " * cells(lead) if number else lead) + line for number, line in enumerate(lines)]
