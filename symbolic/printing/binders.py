"""How ranges, limits, integrals and optima are printed."""

from __future__ import annotations

from symbolic.printing.dialects import Level, Piece
from symbolic.printing.implied import is_ranged
from symbolic.printing.printer import Printer, prints
from symbolic.terms.binders import Extremum, Infinity, Integral, Limit, Optimiser, Series, SeriesProduct
from symbolic.terms.tree import Index, Node


@prints(Infinity)
def _infinity(printer: Printer, node: Infinity) -> Piece:
    piece = Piece(printer.dialect.pick("infinity", "∞", r"\infty"))
    return printer.negated(piece) if node.sign < 0 else piece


def _applied(printer: Printer, operator: str, body: Node) -> Piece:
    return Piece(f"{operator} {printer.held(printer.piece(body), Level.QUOTIENT).text}", Level.LOOSE, open=True)


def _end(printer: Printer, mark: str, node: Node) -> str:
    text = printer.position(node)
    return mark + (text if len(text) == 1 else f"{{{text}}}")


@prints(Series, SeriesProduct)
def _series(printer: Printer, node: Series | SeriesProduct) -> Piece:
    sign = printer.dialect.operators["sum" if isinstance(node, Series) else "prod"]
    start = f"_{{{printer.text(node.variable)}={printer.position(node.start)}}}"
    return _applied(printer, sign + start + _end(printer, "^", node.stop), node.body)


@prints(Integral)
def _integral(printer: Printer, node: Integral) -> Piece:
    dialect = printer.dialect
    sign = dialect.pick("int", "∫", r"\int") + _end(printer, "_", node.start) + _end(printer, "^", node.stop)
    differential = dialect.pick(" ", " ", r" \, ") + dialect.differential(printer.text(node.variable))
    return Piece(_applied(printer, sign, node.body).text + differential, Level.LOOSE, open=True)


@prints(Limit)
def _limit(printer: Printer, node: Limit) -> Piece:
    dialect, point = printer.dialect, printer.piece(node.point)
    if node.side and not isinstance(node.point, Infinity):
        point = printer.raised(point, "+" if node.side > 0 else "-")
    arrow = dialect.pick(" -> ", " → ", r" \to ")
    sign = f"{dialect.function('lim')}_{{{printer.text(node.variable)}{arrow}{point.text}}}"
    return _applied(printer, sign, node.body)


@prints(Extremum, Optimiser)
def _optimum(printer: Printer, node: Extremum | Optimiser) -> Piece:
    dialect, variable = printer.dialect, node.variable
    below = printer.text(variable)
    if isinstance(variable, Index) and not is_ranged(variable, node.arg, *node.constraints):
        at_most = f" {dialect.relations.get('<=', '<=')} "
        below = at_most.join(["1", below, printer.size(variable.size)])
    if node.constraints:
        below += dialect.such_that + ", ".join(map(printer.condition, node.constraints))
    return dialect.optimum("arg" * isinstance(node, Optimiser) + node.sense, below, printer.piece(node.arg))
