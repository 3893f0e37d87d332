"""Mathematics in Typst's syntax. Nothing is copied through: each character is a letter, a digit or escaped."""

from __future__ import annotations

from typing import assert_never

from novikoff.documents.maths.symbols import ACCENTS, SYMBOLS, Symbol
from novikoff.documents.maths.syntax import (
    GRIDS,
    Fenced,
    Grid,
    Node,
    Operator,
    Row,
    Scripts,
    Sized,
    Space,
    Stacked,
    Styled,
    Words,
    parse,
    solid,
)

_NOTHING = '""'
_CLASSES = {"open": "opening", "close": "closing", "relation": "relation", "binary": "binary", "prefix": "normal"}
_FORMS = {
    "": "{}",
    r"\mathrm": "upright({})",
    r"\mathbf": "upright(bold({}))",
    r"\boldsymbol": "bold({})",
    r"\mathit": "italic({})",
    r"\mathsf": "upright(sans({}))",
    r"\mathtt": "mono({})",
    r"\mathcal": "cal({})",
    r"\mathbb": "bb({})",
    r"\mathfrak": "frak({})",
    r"\mathbin": 'class("binary", {})',
    r"\mathrel": 'class("relation", {})',
    r"\mathord": 'class("normal", {})',
    r"\mathop": "op({})",
    r"\sqrt": "sqrt({})",
    r"\overline": "overline({})",
    r"\underline": "underline({})",
    r"\underbrace": "limits(underbrace({}))",
    r"\phantom": "#hide(${}$)",
    r"\boxed": "#box(stroke: 0.4pt, inset: (x: 3pt), outset: (y: 4pt), $display({})$)",
    r"\frac": "frac({}, {})",
    r"\tfrac": "inline(frac({}, {}))",
    r"\dfrac": "display(frac({}, {}))",
    r"\binom": "binom({}, {})",
    r"\overset": "attach(limits({1}), t: {0})",
    r"\stackrel": "attach(limits({1}), t: {0})",
    r"\underset": "attach(limits({1}), b: {0})",
}


def to_typst_math(latex: str) -> str:
    r"""What stands between Typst's dollar signs.

    >>> print(to_typst_math(r"\frac{1}{2} x^2"))
    frac(1, 2) attach(x, t: 2)
    """
    return _row(parse(latex))


def string(text: str) -> str:
    """A Typst string literal."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _row(row: Row) -> str:
    return " ".join(_node(item.node) for item in solid(row)) or _NOTHING


def _escaped(text: str) -> str:
    if text.replace(".", "", 1).isdigit():
        return text
    return " ".join(c if c.isalpha() else f"\\u{{{ord(c):x}}}" for c in text)


def _symbol(symbol: Symbol, glyph: str = "") -> str:
    glyph = glyph or _escaped(symbol.character.replace("·", "⋅"))
    if symbol.character in "ΓΔΘΛΞΠΣΥΦΨΩ":
        return f"upright({glyph})"
    # Typst finds out for itself whether these have one operand or two.
    kind = None if symbol.character in "+−±∓∗" else _CLASSES.get(symbol.kind)
    kind = "normal" if symbol.character in "⊤⊥/†" and symbol.kind == "plain" else kind
    return f'class("{kind}", {glyph})' if kind else glyph


def _fenced(left: str, body: str, right: str) -> str:
    ends = ["" if token == "." else _escaped(SYMBOLS[token].character) for token in (left, right)]
    return f"lr({ends[0]} {body} {ends[1]})"


def _node(node: Node) -> str:
    match node:
        case Symbol():
            return _symbol(node)
        case Sized(symbol, ems):
            return _symbol(symbol, f"stretch({_escaped(symbol.character)}, size: #{ems}em)")
        case Space(ems):
            return f"#h({ems}em)"
        case Words(text):
            return f'#h(0pt) class("normal", op({string(text)})) #h(0pt)'  # or Typst adds blanks of its own
        case Operator(name, limits):
            return f"op({string(name)}, limits: #{str(limits).lower()})"
        case Styled(command, body) if command in _FORMS:
            return _FORMS[command].format(_row(body)) if solid(body) else 'class("normal", zws)'
        case Styled(command, body):
            return f"accent({_row(body)}, {_escaped(ACCENTS[command][0])})"
        case Stacked(r"\sqrt", degree, body):
            return f"root({_row(degree)}, {_row(body)})"
        case Stacked(command, first, second):
            return _FORMS[command].format(_row(first), _row(second))
        case Scripts(base, below, above):
            scripts = "".join(f", {place}: {_row(row)}" for place, row in (("b", below), ("t", above)) if row)
            return f"attach({_node(base.node)}{scripts})"
        case Fenced(left, body, right):
            return _fenced(left, _row(body), right)
        case Grid():
            return _grid(node)
    assert_never(node)


def _grid(grid: Grid) -> str:
    if grid.environment == "substack":
        return " \\ ".join(_row(row[0]) for row in grid.rows)
    if grid.environment in ("aligned", "gathered"):
        return "#box($" + " \\ ".join(" & ".join(map(_row, row)) for row in grid.rows) + "$)"
    if grid.environment == "cases":
        return "cases(" + ", ".join(" & quad ".join(map(_row, row)) for row in grid.rows) + ")"
    left = GRIDS[grid.environment][0]
    cells = "; ".join(", ".join(map(_row, row)) for row in grid.rows)
    return f"mat(delim: #{'none' if left == '.' else string(left)}, column-gap: #0.9em, {cells or _NOTHING})"
