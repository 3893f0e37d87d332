"""Derivatives by `sigma^2` and by `Sigma^-1`. The formula is written in that value, which then varies by itself."""

from __future__ import annotations

from symbolic.terms import build, walk
from symbolic.terms.shapes import ShapeError
from symbolic.terms.tree import Apply, Inverse, Named, Node, Number, Power, Symbol


def as_variable(node: Node) -> Named | None:
    """The square of a number, or the inverse of a matrix, under a name that reads back as it."""
    match node:
        case Power(Symbol(name) as base, build.TWO) if base.is_scalar:
            return Named(f"{name}^2", node, (), ())
        case Inverse(Symbol(name)):
            return Named(f"{name}^{{-1}}", node, (), ())
    return None


def written_in(root: Node, variable: Named) -> Node:
    """The formula in which the name inside the variable stands only through the variable."""
    symbol = variable.body.children[0]
    assert isinstance(symbol, Symbol)
    squared = isinstance(variable.body, Power)
    inner = Named(symbol.name, Apply("sqrt", variable) if squared else Inverse(variable), (), ())

    def change(node: Node) -> Node:
        match node:
            case Power(base, Number(value)) if base is inner and squared and value % 2 == 0:
                return variable if value == 2 else build.power(variable, value / 2)
            case Inverse(arg) if arg is inner and not squared:
                return variable
            case Named(variable.name, body) if body is variable:
                return variable
        return inner if node is symbol else node

    if squared and not symbol.has("positive"):
        raise ShapeError(f"a derivative by {variable.name} needs {symbol.name} > 0")
    return walk.rewrite(root, change)
