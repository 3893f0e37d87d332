"""Parsed LaTeX, written again in a form that pdflatex and Pandoc both take. MathJax forgives much that they do not."""

from __future__ import annotations

import re
from typing import assert_never

from novikoff.documents.maths.symbols import OPERATORS, SPACES, SYMBOLS, Symbol
from novikoff.documents.maths.syntax import (
    GRIDS,
    Fenced,
    Grid,
    Item,
    Operator,
    Row,
    Scripts,
    Sized,
    Space,
    Stacked,
    Styled,
    Words,
)

# TeX has no command for a Greek letter that looks like a Latin one.
_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
_FENCES = {token for token, symbol in SYMBOLS.items() if symbol.kind in ("open", "close", "bar")} - {"!"} | {"/"}
_IDLE = re.compile(r"\s*(?:\\(?:no)?limits|[_^]\s*\{\})")  # what the parser passes over after a symbol
_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_COLUMNS = {"cases": 2, "array": 0, "substack": 1}  # the most that each holds; a matrix holds ten


def standard(row: Row) -> str:
    r"""Every argument has its braces, every base one script of each kind, and every grid its columns.

    >>> from novikoff.documents.maths.syntax import parse
    >>> print(standard(parse(r"\hat\mathbf x^a^b + \frac12")))
    \hat{\mathbf{x}}^{ab} + \frac{1}{2}
    """
    out = ""
    for text in map(_item, row):
        out += " " * bool(text[:1].isalpha() and re.search(r"\\[A-Za-z]+$", out[-30:])) + text
    return out


def words(text: str, command: str = r"\text") -> str:
    """Text, with the signs that a text font or Markdown would change set as mathematics."""
    parts = re.split(r"([*|<>])", re.sub(r"[\\{}$^_#%&~]", " ", text))
    return "".join(f"{{{part}}}" if k % 2 else f"{command}{{{part}}}" for k, part in enumerate(parts) if part)


def _item(item: Item) -> str:
    source = _IDLE.sub("", item.source)
    match node := item.node:
        case Symbol(character):
            return _LATIN.get(character, r"\prime" if source == "'" else source)
        case Space(ems):
            return r"\ " if source == r"\enspace" else source if ems and source in SPACES else " "
        case Words(text):
            return words(text) or "{}"
        case Operator(name, limits):
            name = re.sub(r"[^A-Za-z0-9 -]", "", name).strip().replace(" ", r"\,")
            return f"\\{name}" if name in OPERATORS else rf"\operatorname{'*' * limits}{{{name}}}" if name else "{}"
        case Styled(command, body):
            return f"{command}{{{standard(body)}}}"
        case Stacked(r"\sqrt", degree, body):
            return rf"\sqrt[{{{standard(degree)}}}]{{{standard(body)}}}"
        case Stacked(command, first, second):
            return f"{command}{{{standard(first)}}}{{{standard(second)}}}"
        case Scripts(base, below, above):
            return _item(base) + f"_{{{standard(below)}}}" * bool(below) + f"^{{{standard(above)}}}" * bool(above)
        case Fenced(left, body, right):
            return _fenced(left, standard(body), right)
        case Sized():
            size, token = re.split(r"(?<=g)(?!g)[lrm]?\s*", source, maxsplit=1)
            return size + token if token in _FENCES else token
        case Grid():
            return _grid(node)
    assert_never(node)


def _fenced(left: str, body: str, right: str) -> str:
    left, right = (token if token in _FENCES else _ANGLES.get(token, ".") for token in (left, right))
    return rf"\left{left} {body} \right{right}"


def _grid(grid: Grid) -> str:
    name, width = grid.environment, max(map(len, grid.rows), default=0)
    if not width:
        return "{}"
    rows = [" & ".join(standard(cell).strip() for cell in row) for row in grid.rows]
    body = r" \\ ".join("{}" * row.startswith(("[", "*")) + row for row in rows)
    if width <= _COLUMNS.get(name, 10):
        return rf"\substack{{{body}}}" if name == "substack" else rf"\begin{{{name}}} {body} \end{{{name}}}"
    array = rf"\begin{{array}}{{{('l' if width < 3 or name == 'cases' else 'c') * width}}} {body} \end{{array}}"
    left, right = GRIDS[name]
    return array if left == right == "." else _fenced(left, array, right)
