"""A point that a search found, in the names of the claim."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from symbolic.refutation.grounding import Grounding, is_auxiliary
from symbolic.refutation.system import Values
from symbolic.terms import build, tree
from symbolic.terms.calls import call
from symbolic.terms.claims import Claim, Relation
from symbolic.terms.shapes import SCALAR
from symbolic.terms.tree import Index, Node, Symbol
from symbolic.terms.walk import nodes, rewrite
from symbolic.values.exact import sign
from symbolic.values.functions import Concrete
from symbolic.values.pair import Counterexample, Point, Rows, rows_of, told_apart
from symbolic.values.sizes import Sizes, length


def _written(function: Concrete, found: dict[Symbol, Rows], sizes: Sizes) -> Relation:
    """The function as its definition, with vectors at the sizes of the point and terms that are 0 left out."""
    symbol = function.function
    shapes = [(length(rows, sizes), length(columns, sizes)) for rows, columns in (symbol.gives, *symbol.takes)]
    sized = type(symbol)(symbol.name, tuple(shapes[1:]), shapes[0], symbol.style, symbol.properties)
    letters = (
        ["t" if symbol.takes == (SCALAR,) else "z"] if len(shapes) == 2 else [f"z{k}" for k in range(1, len(shapes))]
    )
    variables = [Symbol(letter, shape, frozenset()) for letter, shape in zip(letters, shapes[1:], strict=True)]
    values = {parameter.name: found.get(parameter) for parameter in function.parameters}

    def rule(node: Node) -> Node:
        if isinstance(node, Symbol) and node not in variables:
            rows = values.get(node.name, ((1,),))
            entries = [build.number(Fraction(entry)) for row in rows or () for entry in row]
            if all(entry is build.ZERO for entry in entries):
                return build.zeros(node.shape)
            return entries[0] if node.is_scalar else tree.Block(tuple(entries), int(node.shape[1]))
        return _tidied(node)

    at = call(sized, *variables)
    return Relation("=", at, rewrite(Concrete(sized, function.profile).at(at), rule))


def _tidied(node: Node) -> Node:
    zeros = [build.is_zero(child) for child in node.children]
    match node:
        case tree.Add(terms) if any(zeros):
            return build.add(*[term for term in terms if not build.is_zero(term)] or [build.zeros(node.shape)])
        case tree.Mul() | tree.Hadamard() | tree.Transpose() | tree.Total() if any(zeros):
            return build.zeros(node.shape)
        case tree.Mul((tree.Number(), _, *_)) if node.factors[0] is build.ZERO:
            return build.zeros(node.shape)
        case tree.Power(base) | tree.Apply("abs" | "sin", base) if build.is_zero(base):
            return base
    return node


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
