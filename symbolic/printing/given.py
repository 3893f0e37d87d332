"""A glossary as the declarations that produce it."""

from __future__ import annotations

from typing import get_args

from symbolic.printing.printer import plain
from symbolic.terms import walk
from symbolic.terms.glossary import Definition, Family, Glossary
from symbolic.terms.names import script
from symbolic.terms.shapes import summands
from symbolic.terms.tree import Differential, Named, Node, Property, Size, Symbol


def given_text(glossary: Glossary, *nodes: Node) -> str:
    """Declarations that read back as the glossary, with any more that the nodes need, such as their free indices.

    >>> from symbolic.terms.build import symbol
    >>> X, y = symbol("X", "n", "d"), symbol("y", "n", properties=["signs"])
    >>> given_text(Glossary({"X": X, "y": y}, families={"x": Family("x", X, "rows", "i")}))
    'X: n x d rows x_i; y: n signs'
    """
    parts = list(walk.nodes(*nodes))
    symbols = dict(glossary.symbols)
    bodies = [definition.body for definition in glossary.definitions.values()]
    parameters = [parameter for definition in glossary.definitions.values() for parameter in definition.parameters]
    for node in parameters + parts:
        if isinstance(node, Symbol):
            symbols.setdefault(node.name, node)
    lines = [_declaration(symbol, glossary) for symbol in symbols.values()]
    held = {letter for symbol in symbols.values() for size in symbol.shape for letter in summands(size)}
    counted = walk.nodes(*(root for root in (*nodes, *bodies) if root.contains(Size)))
    lines += [f"{part.name}: size" for part in counted if isinstance(part, Size) and part.name not in held]
    lines += [f"{index.name}: index {index.size}" for index in walk.free_indices(*nodes)]
    moving = glossary.differential or next((part.variable for part in parts if isinstance(part, Differential)), None)
    if moving is not None:
        lines.append(f"d{moving.name}: differential")
    lines += [f"{plain(head(d), glossary)} = {plain(d.body, glossary)}" for d in glossary.definitions.values()]
    return "; ".join(lines)


def head(definition: Definition) -> Named:
    """The left side of a definition."""
    return Named(definition.name, definition.body, definition.parameters, definition.indices)


def properties(symbol: Symbol) -> list[Property]:
    """The declared properties, in a fixed order."""
    return [word for word in get_args(Property) if word in symbol.properties]


def families(symbol: Symbol, glossary: Glossary) -> list[Family]:
    """The names given to the rows and columns of a matrix."""
    return [family for family in glossary.families.values() if family.matrix is symbol]


def _declaration(symbol: Symbol, glossary: Glossary) -> str:
    rows, columns = symbol.shape
    shape = "scalar" if symbol.is_scalar else str(rows) if columns == 1 else f"{rows} x {columns}"
    named = [f"{family.axis} {family.name}{script('_', family.letter)}" for family in families(symbol, glossary)]
    return " ".join([f"{symbol.name}:", shape, *properties(symbol), *named])
