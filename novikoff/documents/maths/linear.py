"""Mathematics as one line of Unicode or ASCII text."""

from __future__ import annotations

import re
from typing import assert_never

from novikoff.documents.maths.symbols import ACCENTS, BLACKBOARD, SUBSCRIPTS, SUPERSCRIPTS, SYMBOLS, Kind, Symbol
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
    ends_operand,
    kind_of,
    parse,
    solid,
)

_CLINGING = ("∇", "∂", "∀", "∃", "¬")
_TERMINAL_FORMS = str.maketrans({"≔": ":=", "ϵ": "ε"})  # the others are missing from many fixed-width fonts


def linear(latex: str, ascii: bool = False) -> str:
    r"""The formula on one line.

    >>> linear(r"\lVert \theta_{k+1} \rVert^2 \le \frac{R^2}{\gamma}")
    '‖θₖ₊₁‖² ≤ R²/γ'
    >>> linear(r"\lVert \theta_{k+1} \rVert^2 \le \frac{R^2}{\gamma}", ascii=True)
    '||theta_{k+1}||^2 <= R^2/gamma'
    >>> linear(r"\mathrm{sign}(x)")
    'sign(x)'
    """
    return _Printer(ascii).row(parse(latex)).translate(_TERMINAL_FORMS)


class _Printer:
    def __init__(self, ascii: bool) -> None:
        self.ascii = ascii

    def row(self, row: Row, tight: bool = False) -> str:
        """A script is `tight`: it has no blanks round its signs."""
        out, blank, apart = "", False, False
        last: Kind | None = None
        for index, (node, _) in enumerate(row):
            if isinstance(node, Space):
                blank, apart = blank or node.ems >= 0, apart or node.ems > 0.2
                out += " " * (node.ems >= 1)
                continue
            kind, text = kind_of(node), self.node(node)
            if _is_fraction(node) and _is_factor(row, index):
                text = f"({text})"
            if kind == "binary" and not ends_operand(last):
                kind = "open"
            if kind in ("binary", "relation") or last in ("binary", "relation", "comma"):
                gap = not tight or (self.ascii and _is_word(text if kind in ("binary", "relation") else out))
                gap = gap and text != ":"
            elif last == "open" or kind in ("close", "comma") or "/" in (text, out[-1:]) or out.endswith(_CLINGING):
                gap = False
            else:
                gap = blank or (text[:1].isalnum() and (last == "large" or _runs_on(out, text, tight)))
                gap = gap or (kind == "large" and ends_operand(last))
            out += " " * bool((gap or apart) and out and text[:1] != " " and (apart or out[-1] != " ")) + text
            last, blank, apart = kind, False, False
        return out

    def node(self, node: Node) -> str:
        match node:
            case Symbol():
                return node.ascii if self.ascii else node.character
            case Sized(symbol):
                return self.node(symbol)
            case Space():
                return " "
            case Words(text) | Operator(text):
                return text
            case Styled(command, body):
                return self.styled(command, body)
            case Stacked(command, first, second):
                return self.stacked(command, first, second)
            case Scripts(base, below, above):
                text = f"({self.node(base.node)})" if _is_fraction(base.node) else self.node(base.node)
                return text + self.script("_", below, SUBSCRIPTS) + self.script("^", above, SUPERSCRIPTS)
            case Fenced(left, body, right):
                return self.bracket(left) + self.row(body) + self.bracket(right)
            case Grid():
                return self.grid(node)
        assert_never(node)

    def bracket(self, token: str) -> str:
        return "" if token == "." else self.node(SYMBOLS[token])

    def styled(self, command: str, body: Row) -> str:
        letters = [node.ascii for node, _ in body if isinstance(node, Symbol) and node.character.isascii()]
        is_word = command == r"\mathrm" and len(letters) == len(body) and "".join(letters).isalpha()
        text = "".join(letters) if is_word else self.row(body)
        if command in ACCENTS:
            mark, word = ACCENTS[command]
            if len(solid(body)) > 1:
                return f"{word}({text})"
            return f"{text}_{word}" if self.ascii else text[:1] + mark + text[1:]
        if command == r"\sqrt":
            return f"sqrt({text})" if self.ascii else "√" + (text if len(solid(body)) == 1 else f"({text})")
        if command == r"\mathbb" and not self.ascii:
            return BLACKBOARD.get(text, text)
        return "" if command == r"\phantom" else text

    def stacked(self, command: str, first: Row, second: Row) -> str:
        if command.endswith("frac"):
            return f"{self.operand(first, products=True)}/{self.operand(second, products=False)}"
        if command == r"\sqrt":
            degree = self.row(first)
            return f"{'cbrt' if degree == '3' else f'sqrt[{degree}]'}({self.row(second)})"
        if command == r"\binom":
            return f"binom({self.row(first)}, {self.row(second)})"
        return self.row(second) + (self.script("_", first, SUBSCRIPTS) if command == r"\underset" else "")

    def operand(self, row: Row, products: bool) -> str:
        """A numerator or a denominator, in brackets unless it holds together without them."""
        depth, outer = 0, []
        for node, source in solid(row):
            kind = kind_of(node)
            depth -= kind == "close"
            if depth == 0 and kind not in ("close", "prefix") and source != r"\mathrm{d}":
                outer.append("binary" if _is_fraction(node) or source == "/" else kind)
            depth += kind == "open"
        whole = len(outer) <= 1 or products
        return self.row(row) if whole and not {"binary", "relation", "large"} & set(outer) else f"({self.row(row)})"

    def script(self, sign: str, row: Row, small: dict[str, str]) -> str:
        text = self.row(row, tight=True)
        if not text or set(text) == {"'"}:
            return text
        if not self.ascii and all(c in small for c in text.replace(" ", "")):
            return "".join(small[c] for c in text.replace(" ", ""))
        bare = len(solid(row)) == 1 and re.fullmatch(r"\w+|.", text)
        return sign + (text if bare or re.fullmatch(r"\([^()]*\)", text) else f"{{{text}}}")

    def grid(self, grid: Grid) -> str:
        cells = [[self.row(cell) for cell in row] for row in grid.rows]
        if grid.environment in ("cases", "aligned", "gathered", "substack"):
            text = "; ".join(" ".join(filter(None, row)) for row in cells)
            return f"{{{text}}}" if grid.environment == "cases" else text
        if len(cells) > 1 and all(len(row) == 1 for row in cells):
            return f"[{', '.join(row[0] for row in cells)}]" + ("^T" if self.ascii else "ᵀ")
        text = ", ".join(f"[{', '.join(row)}]" for row in cells)
        text = text if len(cells) == 1 else f"[{text}]"
        return f"det({text})" if GRIDS[grid.environment][0] == "|" else text


def _is_fraction(node: Node) -> bool:
    return isinstance(node, Stacked) and node.command.endswith("frac")


def _is_factor(row: Row, index: int) -> bool:
    """Whether a fraction needs brackets, since another factor follows it or a slash comes before it."""
    after = [item for item in row[index + 1 :] if not isinstance(item.node, Space) or item.node.ems >= 1]
    follows = bool(after) and not isinstance(after[0].node, Words | Space)
    return (follows and kind_of(after[0].node) in ("plain", "prefix", "large", "open")) or [
        item.source for item in solid(row[:index])[-1:]
    ] == ["/"]


def _is_word(text: str) -> bool:
    return bool(re.search(r"[A-Za-z]$", text))


def _runs_on(before: str, text: str, tight: bool) -> bool:
    """Whether two neighbours would read as one name with nothing between them."""
    return not tight and bool(re.search(r"([A-Za-z]{2}|[_^]\w+|\})$", before) or re.match(r"[A-Za-z]{2}", text))
