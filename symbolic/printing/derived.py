"""How entries in brackets and the derived kinds of node are printed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeGuard

from symbolic.printing.dialects import Level, Piece
from symbolic.printing.printer import Printer, prints
from symbolic.terms import build, walk
from symbolic.terms.derived import (
    Binomial,
    Factorial,
    MaxNorm,
    PowerNorm,
    RepeatedProduct,
    Root,
    RowSoftmax,
    SpectralNorm,
    Stack,
)
from symbolic.terms.tree import Block, Node, Number


def _is_dotted(node: Node, across: bool) -> TypeGuard[Stack]:
    return isinstance(node, Stack) and node.across == across and node.index in node.body.free


def _folded(node: Node) -> Node:
    """`n + 1 - 1` as n."""
    terms = build.terms_of(node)
    numbers = [term.value for term in terms if isinstance(term, Number)]
    if len(numbers) < 2:
        return node
    rest = [term for term in terms if not isinstance(term, Number)]
    return build.add(*rest, *[build.number(sum(numbers))] * (sum(numbers) != 0))


def _cells(row: Sequence[Node | None]) -> Sequence[Node]:
    """The parts of a row, or of the one written-out row that it holds."""
    only = row[0]
    return only.entries if len(row) == 1 and isinstance(only, Block) and len(only.rows) == 1 else [*filter(None, row)]


def _spread(parts: Iterable[Node], across: bool) -> list[Node | None]:
    """The parts, with each stack as its first entry, a None for the dots, and its last entry."""
    found: list[Node | None] = []
    for part in parts:
        if _is_dotted(part, across):
            ends = [walk.substitute(part.body, {part.index: end}) for end in (build.ONE, build.size(part.index.size))]
            found += [walk.rewrite(ends[0], _folded), None, walk.rewrite(ends[1], _folded)]
        else:
            found.append(part)
    return found


@prints(Block, Stack)
def _entries(printer: Printer, node: Block | Stack) -> Piece:
    dialect = printer.dialect
    if isinstance(node, Stack) and node.index not in node.body.free:
        return printer.piece(node.definition())
    along, down, slant = (dialect.pick("...", "…", dots) for dots in (r"\cdots", r"\vdots", r"\ddots"))
    dotted = isinstance(node, Stack) or node.contains(Stack)
    rows: list[Sequence[Node | None]] = [*node.rows] if isinstance(node, Block) else [[node]]
    if len(rows[0]) == 1:
        rows = [[part] for part in _spread(node.entries if isinstance(node, Block) else [node], across=False)]
    spread = [row if row[0] is None else _spread(_cells(row), across=True) for row in rows]
    if dotted and len({tuple(part is None for part in row) for row in spread if row[0] is not None}) == 1:
        rows = spread
    texts = [
        [along if part is None else printer.text(part) for part in row]
        if row[0] is not None
        else [slant if part is None else down for part in rows[0]]
        for row in rows
    ]
    scalars = len(rows) > 1 and all(len(row) == 1 and (row[0] is None or row[0].is_scalar) for row in rows)
    return dialect.block(texts, column_of_scalars=scalars)


@prints(Factorial)
def _factorial(printer: Printer, node: Factorial) -> Piece:
    return Piece(printer.held(printer.piece(node.arg), Level.LOWERED).text + "!", Level.RAISED)


@prints(Binomial)
def _binomial(printer: Printer, node: Binomial) -> Piece:
    top, bottom = map(printer.text, (node.top, node.bottom))
    called = f"binom({top}, {bottom})"
    return Piece(printer.dialect.pick(called, called, rf"\binom{{{top}}}{{{bottom}}}"))


@prints(RepeatedProduct)
def _repeated(printer: Printer, node: RepeatedProduct) -> Piece:
    return printer.raised(printer.piece(node.arg), printer.position(node.exponent))


@prints(Root)
def _root(printer: Printer, node: Root) -> Piece:
    arg = printer.text(node.arg)
    called = f"cbrt({arg})" if node.degree == 3 else f"sqrt[{node.degree}]({arg})"
    return Piece(printer.dialect.pick(called, called, rf"\sqrt[{node.degree}]{{{arg}}}"), Level.RAISED)


@prints(MaxNorm, SpectralNorm, PowerNorm)
def _norm(printer: Printer, node: MaxNorm | SpectralNorm | PowerNorm) -> Piece:
    dialect = printer.dialect
    order = "2" if isinstance(node, SpectralNorm) else dialect.pick("inf", "∞", r"\infty")
    order = printer.text(node.order) if isinstance(node, PowerNorm) else order
    return Piece(dialect.norm(printer.text(node.arg)) + dialect.below(order), Level.LOWERED)


@prints(RowSoftmax)
def _row_softmax(printer: Printer, node: RowSoftmax) -> Piece:
    return printer.dialect.call("softmax", printer.text(node.arg))
