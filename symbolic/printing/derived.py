"""How the derived kinds of node are printed."""

from __future__ import annotations

from symbolic.printing.dialects import Level, Piece
from symbolic.printing.printer import Printer, prints
from symbolic.terms import build, walk
from symbolic.terms.derived import Binomial, Factorial, MaxNorm, PowerNorm, Root, RowSoftmax, SpectralNorm, Stack
from symbolic.terms.tree import Node


def _ends(node: Stack) -> list[Node]:
    return [walk.substitute(node.body, {node.index: end}) for end in (build.ONE, build.size(node.index.size))]


@prints(Stack)
def _stack(printer: Printer, node: Stack) -> Piece:
    if node.index not in node.body.free:
        return printer.piece(node.definition())
    pick = printer.dialect.pick
    along, down = pick("...", "…", r"\cdots"), pick("...", "…", r"\vdots")

    def row(part: Node) -> list[str]:
        if not (isinstance(part, Stack) and part.across and part.index in part.body.free):
            return [printer.text(part)]
        return [along if end is None else printer.text(end) for end in (_ends(part)[0], None, _ends(part)[1])]

    if node.across:
        return printer.dialect.block([row(node)], column_of_scalars=False)
    first, last = map(row, _ends(node))
    between = [down] if len(first) == 1 else [down, pick("...", "…", r"\ddots"), down]
    return printer.dialect.block([first, between, last], column_of_scalars=node.body.is_scalar)


@prints(Factorial)
def _factorial(printer: Printer, node: Factorial) -> Piece:
    return Piece(printer.held(printer.piece(node.arg), Level.LOWERED).text + "!", Level.RAISED)


@prints(Binomial)
def _binomial(printer: Printer, node: Binomial) -> Piece:
    top, bottom = map(printer.text, (node.top, node.bottom))
    called = f"binom({top}, {bottom})"
    return Piece(printer.dialect.pick(called, called, rf"\binom{{{top}}}{{{bottom}}}"))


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
