"""How functions and sequences that have only a name are printed."""

from __future__ import annotations

from symbolic.printing.dialects import Latex, Level, Piece, Plain
from symbolic.printing.printer import Printer, prints
from symbolic.terms.calls import Call, FunctionSymbol
from symbolic.terms.members import Varied
from symbolic.terms.shapes import SCALAR


@prints(FunctionSymbol)
def _name(printer: Printer, node: FunctionSymbol) -> Piece:
    spelled = node.name in printer.glossary.spellings and isinstance(printer.dialect, Latex)
    return printer.dialect.name(node.name if spelled else node.name.removesuffix("_"))


@prints(Varied)
def _varied(printer: Printer, node: Varied) -> Piece:
    return printer.piece(node.member)


@prints(Call)
def _call(printer: Printer, node: Call) -> Piece:
    function, dialect = node.function, printer.dialect
    name = printer.piece(function)
    if function.style == "lower":
        return printer.lowered(name, node.arguments)
    if function.style == "upper":
        return printer.raised(name, "(" + ",".join(map(printer.position, node.arguments)) + ")")
    lowered = _lowered(printer, function)
    if lowered:
        name = printer.lowered(name, node.arguments[:lowered])
    first, *others = map(printer.text, node.arguments[lowered:])
    marks = printer.glossary.marks.get(function.name) or "," * len(others)
    bars = {"|": dialect.pick(" | ", " | ", r" \mid "), "||": dialect.pick(" || ", " ‖ ", r" \,\|\, ")}
    listed = (bars.get(mark, mark + " ") + other for mark, other in zip(marks, others, strict=True))
    arguments = dialect.brackets(first + "".join(listed))
    if not any(node.orders) or (function.takes[lowered:] == (SCALAR,) and not any(node.orders[:lowered])):
        primes = "'" * sum(node.orders)
        stem = dialect.pick(name.text, name.text, f"{{{name.text}}}") if primes and "^" in name.text else name.text
        return Piece(stem + primes + arguments)
    operators = [
        _operator(dialect, function, k, order, _which(printer, node, k)) for k, order in enumerate(node.orders) if order
    ]
    return Piece("".join(reversed(operators)) + name.text + arguments, Level.LOOSE, open=any(node.orders[:lowered]))


def _lowered(printer: Printer, function: FunctionSymbol) -> int:
    """How many arguments are written as subscripts, as the theta of `h_theta(x)` is."""
    return len(printer.glossary.counters.get(function.name, "").split(",")) if function.name.endswith("_") else 0


def _which(printer: Printer, node: Call, argument: int) -> str:
    """The subscript of a derivative: a subscript of the function itself, or the number of one of several arguments."""
    lowered = _lowered(printer, node.function)
    if argument < lowered:
        return printer.dialect.below(printer.text(node.arguments[argument]))
    several = len(node.arguments) > lowered + 1 or printer.glossary.counters.get(node.function.name) in ("theta", "w")
    return printer.dialect.below(str(argument - lowered + 1)) if several else ""


def _operator(dialect: Plain, function: FunctionSymbol, argument: int, order: int, which: str) -> str:
    by_number = function.takes[argument] == SCALAR
    word = "hess" if order == 2 else "grad" if by_number or function.gives == SCALAR else "jac"
    signs = ("∂", r"\partial") if by_number else ("jac", r"\operatorname{jac}") if word == "jac" else ("∇", r"\nabla")
    power = dialect.above(str(order)) if order > 1 else ""
    return dialect.pick(
        f"{word}{which}{power * (order > 2)} ",
        signs[0] + which + power + " " * (signs[0] == "jac"),
        f"{signs[1]}{which}{power} ",
    )
