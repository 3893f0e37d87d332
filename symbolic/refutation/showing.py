"""A point that a search found, in the names of the claim."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from symbolic.refutation.grounding import Grounding, is_auxiliary
from symbolic.refutation.system import Values
from symbolic.terms import build, tree
from symbolic.terms.calls import FunctionSymbol, call
from symbolic.terms.claims import Claim, Relation
from symbolic.terms.shapes import SCALAR
from symbolic.terms.tree import Index, Node, Symbol
from symbolic.terms.walk import nodes
from symbolic.values.exact import sign
from symbolic.values.functions import ABSOLUTE, SQUARE, Concrete
from symbolic.values.pair import Counterexample, Point, Rows, rows_of, told_apart
from symbolic.values.sizes import Sizes, length


def _written(function: Concrete, found: dict[Symbol, Rows], sizes: Sizes) -> Relation:
    """The function as its definition, entry by entry, with terms that are 0 left out."""
    symbol = function.function
    gives, *takes = ((length(rows, sizes), length(columns, sizes)) for rows, columns in (symbol.gives, *symbol.takes))
    letters = (
        ["t" if takes == [SCALAR] else "z"] if len(takes) == 1 else [*"uvw", *(f"z{k}" for k in range(len(takes)))]
    )
    variables = [Symbol(letter, shape, frozenset()) for letter, shape in zip(letters, takes, strict=False)]

    def numbers(parameter: Node, count: int) -> list[Fraction]:
        if isinstance(parameter, tree.Number):
            return [parameter.value] * count
        rows = found.get(parameter) if isinstance(parameter, Symbol) else None
        return [Fraction(entry) for row in rows for entry in row] if rows else [Fraction(0)] * count

    def line(weights: Sequence[Node], even: bool = False) -> Node:
        parts = [(_entries(x), w) for x, w in zip(variables, weights, strict=True)]
        terms = [pair for entries, w in parts for pair in zip(numbers(w, len(entries)), entries, strict=True)]
        way = -1 if even and next((weight for weight, _ in terms if weight), 0) < 0 else 1
        return _combined((way * weight, entry) for weight, entry in terms)

    inner, count = line(function.v, function.profile in (SQUARE, ABSOLUTE)), gives[0] * gives[1]
    squares = [build.power(x if x.is_scalar else tree.Norm(x, Fraction(2)), 2) for x in variables]
    parts = [function.profile.derivative(inner, 0), build.add(*squares), line(function.w), build.ONE]
    weights = zip(*(numbers(p, count) for p in (function.a, function.q, function.b, function.c)), strict=True)
    entries = [_combined(zip(each, parts, strict=True)) for each in weights]
    value = entries[0] if count == 1 else tree.Block(tuple(entries), gives[1])
    sized = FunctionSymbol(symbol.name, tuple(takes), gives, symbol.style, symbol.properties)
    return Relation("=", call(sized, *variables), function.finished(value))


def _entries(array: Symbol) -> list[Node]:
    rows, columns = ([build.number(k + 1) for k in range(int(side))] if side != 1 else [None] for side in array.shape)
    return [tree.Entry(array, i, j) for i in rows for j in columns] if not array.is_scalar else [array]


def _combined(terms: Iterable[tuple[Fraction, Node]]) -> Node:
    kept = [(weight, part) for weight, part in terms if weight and not _vanishes(part)]
    return build.add(*(build.mul(build.number(weight), part) for weight, part in kept)) if kept else build.ZERO


def _vanishes(node: Node) -> bool:
    match node:
        case tree.Power(base) | tree.Apply("abs" | "sin", base):
            return base is build.ZERO
    return node is build.ZERO


def _relations(claim: Claim) -> list[Relation]:
    return [node for node in nodes(claim) if isinstance(node, Relation)]


def point_at(ground: Grounding, values: Values, claim: Claim | None) -> Point:
    """A Counterexample if there is a claim."""
    found = {
        name: rows_of(values[ground.definitions.get(name, name)].reshape(_lengths(name, ground)))
        for name in ground.names
    }
    counts = ground.setting.counts
    symbols: dict[Symbol, Rows] = {name: ((value,),) for name, value in counts.items() if isinstance(name, Symbol)}
    symbols |= {name: rows for name, rows in found.items() if not is_auxiliary(name)}
    positions = {name.name: value for name, value in counts.items() if isinstance(name, Index)}
    functions = tuple(_written(function, found, ground.sizes) for function in ground.functions.values())
    if claim is None:
        return Point(symbols, ground.sizes, positions, functions=functions)
    said, computed = _relations(claim), _relations(ground.goal)
    shown = next((relation for relation in computed if {relation.left, relation.right} <= values.keys()), None)
    sides: tuple[Rows, Rows] = ((0,),), ((0,),)
    if shown:
        left, right = (values[side].reshape(-1, *values[side].shape[-2:])[0] for side in (shown.left, shown.right))
        wide = np.broadcast_arrays(left, right)
        places = [k for k, gap in enumerate((left - right).flat) if not isinstance(gap, float) and sign(gap)]
        sides = (
            told_apart(wide[0], wide[1], places[0])
            if places and left.shape == right.shape
            else (rows_of(left), rows_of(right))
        )
    return Counterexample(
        symbols, ground.sizes, positions, *sides, functions=functions, relation=said[0] if said else None
    )


def _lengths(node: Node, ground: Grounding) -> tuple[int, int]:
    return length(node.shape[0], ground.sizes), length(node.shape[1], ground.sizes)
