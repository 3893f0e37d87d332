"""How functions and sequences that have only a name are printed."""

from __future__ import annotations

from symbolic.printing.dialects import Level, Piece, Plain
from symbolic.printing.printer import Printer, prints
from symbolic.terms.calls import Call, FunctionSymbol
from symbolic.terms.shapes import SCALAR


@prints(FunctionSymbol)
def _name(printer: Printer, node: FunctionSymbol) -> Piece:
    return printer.dialect.name(node.name)


@prints(Call)
def _call(printer: Printer, node: Call) -> Piece:
    function, dialect = node.function, printer.dialect
    name = printer.piece(function)
    if function.style == "lower":
        return printer.lowered(name, node.arguments)
    if function.style == "upper":
        return printer.raised(name, "(" + ",".join(map(printer.position, node.arguments)) + ")")
    arguments = dialect.brackets(", ".join(map(printer.text, node.arguments)))
    if function.takes == (SCALAR,) or not any(node.orders):
        primes = "'" * sum(node.orders)
        stem = dialect.pick(name.text, name.text, f"{{{name.text}}}") if primes and "^" in name.text else name.text
        return Piece(stem + primes + arguments)
    operators = [_operator(dialect, function, k, order) for k, order in enumerate(node.orders) if order]
    return Piece("".join(reversed(operators)) + name.text + arguments, Level.LOOSE)


def _operator(dialect: Plain, function: FunctionSymbol, argument: int, order: int) -> str:
    """A derivative by one argument, which is named by its number where there are several."""
    which = dialect.below(str(argument + 1)) if len(function.takes) > 1 else ""
    by_number = function.takes[argument] == SCALAR
    word = "hess" if order == 2 else "grad" if by_number or function.gives == SCALAR else "jac"
    signs = ("∂", r"\partial") if by_number else ("jac", r"\operatorname{jac}") if word == "jac" else ("∇", r"\nabla")
    power = dialect.above(str(order)) if order > 1 else ""
    return dialect.pick(
        f"{word}{which}{power * (order > 2)} ",
        signs[0] + which + power + " " * (signs[0] == "jac"),
        f"{signs[1]}{which}{power} ",
    )
