"""A parser for the amsmath LaTeX that our own code writes. A command that it does not know is an error."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from novikoff.documents.maths.symbols import ACCENTS, OPERATORS, SPACES, SYMBOLS, Kind, Symbol


class Space(NamedTuple):
    """A width of 0 is a blank in the source, which plain text keeps: `y (a + b)`, but `f(a)`."""

    ems: float


class Words(NamedTuple):
    text: str


class Operator(NamedTuple):
    name: str
    limits: bool


class Styled(NamedTuple):
    """A command with one argument: a font, an accent, a root. A group in braces has no command."""

    command: str
    body: Row


class Stacked(NamedTuple):
    """A command with two arguments: a fraction, a root of some degree, `\\binom`, `\\overset`, `\\underset`."""

    command: str
    first: Row
    second: Row


class Scripts(NamedTuple):
    base: Item
    below: Row
    above: Row


class Fenced(NamedTuple):
    """Brackets that grow with what they hold. Each is its LaTeX token, and `.` is no bracket."""

    left: str
    body: Row
    right: str


class Sized(NamedTuple):
    """A bracket of a fixed larger size."""

    symbol: Symbol
    ems: float


class Grid(NamedTuple):
    environment: str
    rows: tuple[tuple[Row, ...], ...]


Node = Symbol | Space | Words | Operator | Styled | Stacked | Scripts | Fenced | Sized | Grid


class Item(NamedTuple):
    node: Node
    source: str


Row = tuple[Item, ...]

FONTS = (r"\mathrm", r"\mathbf", r"\boldsymbol", r"\mathit", r"\mathsf", r"\mathtt", r"\mathcal", r"\mathbb")
CLASSES: dict[str, Kind] = {r"\mathbin": "binary", r"\mathrel": "relation", r"\mathop": "large", r"\mathord": "plain"}
GRIDS = {
    **dict.fromkeys(["matrix", "smallmatrix", "array", "aligned", "gathered", "substack"], (".", ".")),
    "bmatrix": ("[", "]"),
    "pmatrix": ("(", ")"),
    "vmatrix": ("|", "|"),
    "cases": (r"\{", "."),
}
_UNARY = {*FONTS, *ACCENTS, *CLASSES, r"\mathfrak", r"\sqrt", r"\boxed", r"\underline", r"\underbrace", r"\phantom"}
_BINARY = {r"\frac", r"\tfrac", r"\dfrac", r"\binom", r"\overset", r"\stackrel", r"\underset"}
_TEXT = {r"\text", r"\textrm", r"\textit", r"\textbf", r"\texttt", r"\mbox"}
_SILENT = {r"\displaystyle", r"\textstyle", r"\scriptstyle", r"\limits", r"\nolimits", r"\allowbreak", r"\middle"}
_SIZES = {"big": 1.2, "Big": 1.8, "bigg": 2.4, "Bigg": 3.0}
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_NUMBER = re.compile(r"\d+(\.\d+)?")


@lru_cache(maxsize=512)
def parse(latex: str) -> Row:
    r"""The items of a formula, each with the LaTeX that it was read from.

    >>> [item.source for item in parse(r"\frac{1}{2}x^2+1")]
    ['\\frac{1}{2}', 'x^2', '+', '1']
    """
    return _Parser(latex).row("")


def kind_of(node: Node) -> Kind:
    """How a node is spaced from its neighbours."""
    match node:
        case Symbol(kind=kind) | Sized(symbol=Symbol(kind=kind)):
            return kind
        case Scripts(base=base) | Stacked(command=r"\overset" | r"\stackrel" | r"\underset", second=(base,)):
            return kind_of(base.node)
        case Operator():
            return "large"
        case Styled(command=command):
            return CLASSES.get(command, "plain")
    return "plain"


def solid(row: Row) -> Row:
    """The row without the blanks of its source."""
    return tuple(item for item in row if not (isinstance(item.node, Space) and item.node.ems == 0))


def ends_operand(kind: Kind | None) -> bool:
    """Whether a sign after something of this kind stands between two operands."""
    return kind in ("plain", "close")


class _Parser:
    def __init__(self, latex: str) -> None:
        self.latex, self.at = latex, 0

    def peek(self) -> str:
        found = _TOKEN.match(self.latex, self.at)
        return found[0] if found else ""

    def skip_blanks(self) -> None:
        while self.peek().isspace():
            self.at += len(self.peek())

    def take(self) -> str:
        self.skip_blanks()
        if not (token := self.peek()):
            raise ValueError(f"the LaTeX {self.latex!r} ends too soon")
        self.at += len(token)
        return token

    def row(self, *ends: str) -> Row:
        items: list[Item] = []
        bars: list[str] = []
        last: Kind | None = None
        while (token := self.peek()) not in ends:
            start = self.at
            node = self.atom()
            if isinstance(node, Symbol) and node.kind == "bar":
                closes = (bars[-1:] == [token] and ends_operand(last)) or self.peek() in ("_", "^")
                bars = bars[:-1] if closes else [*bars, token]
                node = node._replace(kind="close" if closes else "open")
            if not isinstance(node, Space):
                node = self.scripts(Item(node, self.latex[start : self.at]))
                last = kind_of(node)
            items.append(Item(node, self.latex[start : self.at]))
        return tuple(items)

    def scripts(self, base: Item) -> Node:
        below: Row = ()
        above: Row = ()
        while True:
            before = self.at
            self.skip_blanks()
            if self.peek() not in ("_", "^", "'", r"\limits", r"\nolimits"):
                self.at = before
                return Scripts(base, below, above) if below or above else base.node
            token = self.take()
            if token == "_":
                below += self.argument()
            elif token == "^":
                above += self.argument()
            elif token == "'":
                above += (Item(SYMBOLS[r"\prime"], token),)

    def argument(self) -> Row:
        self.skip_blanks()
        start = self.at
        node = _character(self.take()) if self.peek().isdigit() else self.atom()
        if isinstance(node, Styled) and not node.command:
            return node.body
        return (Item(node, self.latex[start : self.at]),)

    def verbatim(self) -> str:
        """An argument in braces that is not mathematics."""
        depth, tokens = int(self.take() == "{"), []
        while depth:
            tokens.append(self.peek() or self.take())
            self.at += len(tokens[-1])
            depth += (tokens[-1] == "{") - (tokens[-1] == "}")
        return "".join(" " if t in SPACES else t.removeprefix("\\") for t in tokens[:-1] if t not in ("{", "}"))

    def atom(self) -> Node:
        if self.peek().isspace():
            self.skip_blanks()
            return Space(0)
        if number := _NUMBER.match(self.latex, self.at):
            self.at = number.end()
            return _character(number[0])
        if self.peek() in ("_", "^"):
            return Styled("", ())
        token = self.take()
        if token == "{":
            body = self.row("}")
            self.take()
            return Styled("", body)
        if token == ":" and self.peek() == "=":
            self.take()
            return Symbol("≔", ":=", "relation")
        if token in SYMBOLS:
            return SYMBOLS[token]
        if token in SPACES or token in _SILENT:
            return Space(SPACES.get(token, 0))
        return self.command(token) if token.startswith("\\") else _character(token)

    def command(self, token: str) -> Node:
        if token == r"\sqrt" and self.peek() == "[":
            self.take()
            degree = self.row("]")
            self.take()
            return Stacked(token, degree, self.argument())
        if token in _UNARY:
            return Styled(token, self.argument())
        if token in _BINARY:
            return Stacked(token, self.argument(), self.argument())
        if token in _TEXT:
            return Words(self.verbatim())
        if token[1:] in OPERATORS:
            return Operator(token[1:], OPERATORS[token[1:]])
        if token == r"\operatorname":
            starred = self.peek() == "*" and bool(self.take())
            return Operator(self.verbatim(), starred)
        if token == r"\left":
            left, body = self.take(), self.row(r"\right")
            self.take()
            return Fenced(left, body, self.take())
        if size := re.fullmatch(r"\\([bB]igg?)([lrm]?)", token):
            symbol = SYMBOLS[self.take()]
            if symbol.kind == "bar":
                symbol = symbol._replace(kind="open" if size[2] == "l" else "close")
            return Sized(symbol, _SIZES[size[1]])
        if token == r"\not":
            symbol = SYMBOLS[self.take()]
            return Symbol(symbol.character + "\u0338", "not " + symbol.ascii, symbol.kind)
        if token == r"\substack":
            self.take()
            return self.grid("substack", "}")
        if token == r"\begin" and (environment := self.verbatim()) in GRIDS:
            if environment == "array":
                self.verbatim()
            grid = self.grid(environment, r"\end")
            self.verbatim()
            return grid
        raise ValueError(f"documents do not know {token} in the LaTeX {self.latex!r}")

    def grid(self, environment: str, end: str) -> Grid:
        rows: list[list[Row]] = [[]]
        while True:
            rows[-1].append(self.row("&", r"\\", end))
            token = self.take()
            if token == end:
                return Grid(environment, tuple(tuple(row) for row in rows if any(map(solid, row))))
            if token != "&":
                rows.append([])


def _character(text: str) -> Symbol:
    return Symbol(text, text, "plain")
