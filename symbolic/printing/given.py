"""A glossary as the declarations that produce it."""

from __future__ import annotations

from typing import get_args

from symbolic.printing.printer import plain
from symbolic.terms import build, walk
from symbolic.terms.binders import Series, SeriesProduct
from symbolic.terms.calls import Call, FunctionSymbol
from symbolic.terms.chance import Random
from symbolic.terms.claims import ForAll, Has, Implies, conjuncts
from symbolic.terms.glossary import Definition, Family, Glossary
from symbolic.terms.names import script
from symbolic.terms.shapes import SCALAR, Shape, summands
from symbolic.terms.tree import Differential, Entry, Index, Named, Node, Property, Size, Symbol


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
    counters = {part.variable for part in parts if isinstance(part, Series | SeriesProduct)}
    counters.difference_update(*(root.free for root in nodes))
    functions = dict(glossary.functions)
    for node in parameters + parts:
        if isinstance(node, Symbol) and node not in counters:
            symbols.setdefault(node.name, node)
        elif isinstance(node, FunctionSymbol):
            functions.setdefault(node.name, node)
    lines = [_declaration(symbol, glossary) for symbol in symbols.values()]
    lines += [_signature(each, glossary) for name, each in functions.items() if name not in glossary.opaque]
    held = {letter for symbol in symbols.values() for size in symbol.shape for letter in summands(size)}
    counted = walk.nodes(*(root for root in (*nodes, *bodies, *glossary.hypotheses) if root.contains(Size)))
    lines += [f"{part.name}: size" for part in counted if isinstance(part, Size) and part.name not in held]
    lines += [f"{index.name}: index {index.size}" for index in walk.free_indices(*nodes, *glossary.hypotheses)]
    moving = glossary.differential or next((part.variable for part in parts if isinstance(part, Differential)), None)
    if moving is not None:
        lines.append(f"d{moving.name}: differential")
    lines += [f"{plain(head(d), glossary)} = {plain(d.body, glossary)}" for d in glossary.definitions.values()]
    lines += [_assumption(hypothesis, glossary) for hypothesis in glossary.hypotheses]
    return "; ".join(filter(None, lines))


def head(definition: Definition) -> Named:
    """The left side of a definition."""
    return Named(definition.name, definition.body, definition.parameters, definition.indices)


def properties(symbol: Symbol | FunctionSymbol) -> list[Property]:
    """The declared properties, in a fixed order."""
    return [word for word in get_args(Property) if word in symbol.properties]


def families(symbol: Symbol, glossary: Glossary) -> list[Family]:
    """The names given to the rows and columns of a matrix."""
    return [family for family in glossary.families.values() if family.matrix is symbol]


def _shape(shape: Shape) -> str:
    rows, columns = shape
    return "scalar" if shape == SCALAR else str(rows) if columns == 1 else f"{rows} x {columns}"


def _space(shape: Shape) -> str:
    return "R" if shape == SCALAR else f"R^{{{_shape(shape)}}}" if len(_shape(shape)) > 1 else f"R^{shape[0]}"


def _declaration(symbol: Symbol, glossary: Glossary) -> str:
    named = [f"{family.axis} {family.name}{script('_', family.letter)}" for family in families(symbol, glossary)]
    return " ".join([f"{symbol.name}:", _shape(symbol.shape), *properties(symbol), *named])


def _signature(function: FunctionSymbol, glossary: Glossary) -> str:
    """`f: R^n -> R`, or the shape of a member of a sequence. The shapes of `w(t)` and `a_{s,t}` are left to habit."""
    name, counter = function.name, glossary.counters.get(function.name, "t")
    if function.style == "function":
        lowered = counter.count(",") + 1 if name.endswith("_") else 0
        name = name[:-1] + script("_", counter) if lowered else name
        said = f"{' x '.join(map(_space, function.takes[lowered:]))} -> {_space(function.gives)}"
    elif function.style == "bracket" or len(function.takes) > 1:
        return ""
    else:
        counter = counter if counter.islower() else "t"
        name += script("_", counter) if function.style == "lower" else f"^({counter})"
        said = _shape(function.gives)
    return " ".join([f"{name}:", said, *properties(function)])


def _assumption(claim: Node, glossary: Glossary) -> str:
    """A hypothesis as `given` takes it. A guess of what is random is left to be made again."""
    ranges: list[str] = []
    while isinstance(claim, ForAll):
        ranges.append(_range(claim.variable, claim.claim))
        claim = claim.claim
    conditions: list[Node] = []
    while isinstance(claim, Implies) and ranges:
        conditions += conjuncts(claim.premise)
        claim = claim.conclusion
    if isinstance(claim, Random) and claim.kind == "guessed":
        return ""
    if isinstance(claim, Has) and claim.of:
        named = [d.name for d in glossary.definitions.values() if d.body is claim.subject]
        claim = Has(build.symbol(named[0]) if named else claim.subject, claim.quality, claim.constant, ())
    limits = "".join(f" with {plain(condition, glossary)}" for condition in dict.fromkeys(conditions))
    return plain(claim, glossary) + (f" for all {', '.join(ranges)}{limits}" if ranges else "")


def _range(variable: Symbol | Index, claim: Node) -> str:
    if isinstance(variable, Index):
        entries = [part for part in walk.nodes(claim) if isinstance(part, Entry) and variable in part.children]
        return variable.name if entries else f"{variable.name} in {{1, ..., {variable.size}}}"
    calls = [part for part in walk.nodes(claim) if isinstance(part, Call) and part.function.is_sequence]
    if variable.has("natural") and any(variable in call.free for call in calls):
        return variable.name
    return " ".join([f"{variable.name} in {_space(variable.shape)}", *properties(variable)])
