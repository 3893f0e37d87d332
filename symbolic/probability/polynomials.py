"""One entry of a random formula, multiplied out: a sum of constants times products of random scalars."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from outcomes.budget import spend
from symbolic.probability.world import Unsupported, World
from symbolic.terms import build, tree
from symbolic.terms.build import ONE, mul
from symbolic.terms.functions import exp
from symbolic.terms.tree import Apply, Entry, Index, Indicator, Node, Number, Sum
from symbolic.terms.walk import nodes, renamed, substitute

MAX_DEGREE = 8
MAX_TERMS = 2_000


class Term(NamedTuple):
    """The sum, over the `bound` indices, of a constant times the product of the atoms."""

    constant: Node
    atoms: tuple[Node, ...] = ()
    bound: tuple[Index, ...] = ()


def pick(node: Node, row: Node | None, column: Node | None) -> Node:
    """An entry. A scalar serves as each of its own."""
    rows, columns = node.shape
    if isinstance(node, tree.Transpose):
        return pick(node.arg, column, row)
    if isinstance(node, Entry) and not node.is_scalar:
        return pick(node.arg, node.row or row, node.column or column)
    return node if node.is_scalar else Entry(node, None if rows == 1 else row, None if columns == 1 else column)


def summed(body: Node, indices: Iterable[Index]) -> Node:
    for index in indices:
        body = Sum(index, body, ())
    return body


def assembled(entry: Node, row: Index | None, column: Index | None) -> Node:
    """The vector or matrix that has this entry at each row and column."""
    units = [Entry(tree.Identity(row.size), None, row)] if row else []
    units += [Entry(tree.Identity(column.size), column, None)] if column else []
    return summed(mul(entry, *units), filter(None, (row, column)))


def product(factors: Iterable[list[Term]], *bound: Index | None) -> list[Term]:
    found = [Term(ONE, (), tuple(filter(None, bound)))]
    for factor in factors:
        if len(found) * len(factor) > MAX_TERMS:
            raise Unsupported(f"multiplied out, this expectation has more than {MAX_TERMS:,} terms")
        spend(len(found) * len(factor))
        found = [Term(mul(a.constant, b.constant), a.atoms + b.atoms, a.bound + b.bound) for a in found for b in factor]
    return found


def expand(world: World, node: Node, row: Node | None = None, column: Node | None = None) -> list[Term]:
    """The terms of one entry. What is no polynomial in its random parts, as `log(X)` is not, stays whole as an atom."""

    def entry(part: Node, at_row: Node | None = row, at_column: Node | None = column) -> list[Term]:
        return expand(world, part, at_row, at_column)

    def chain(factors: list[Node]) -> list[Term]:
        arrays = [factor for factor in factors if not factor.is_scalar]
        links = [world.position(factor.shape[1]) for factor in arrays[:-1]]
        ends = [row, *links, column]
        scalars = [entry(factor) for factor in factors if factor.is_scalar]
        return product([*scalars, *(entry(factor, *ends[k : k + 2]) for k, factor in enumerate(arrays))], *links)

    if not world.is_random(node):
        return [Term(pick(node, row, column))]
    match node:
        case tree.Add(terms):
            return [term for part in terms for term in entry(part)]
        case tree.Mul(factors):
            return chain(list(factors))
        case tree.MatrixPower(arg, exponent) if exponent <= MAX_DEGREE:
            return chain([arg] * exponent)
        case tree.Hadamard(factors):
            return product(map(entry, factors))
        case tree.Div(top, bottom) if top is not ONE:
            return product([entry(top), entry(tree.Div(ONE, pick(bottom, row, column)))])
        case tree.Power(tree.Norm(arg, 2) | Apply("abs", arg) as base, Number(by)) if by in range(2, MAX_DEGREE + 1, 2):
            square = tree.Hadamard((arg, arg))
            return product(entry(square if isinstance(base, Apply) else tree.Total(square)) for _ in range(by // 2))
        case tree.Power(base, Number(by)) if by in range(1, MAX_DEGREE + 1):
            return product(entry(base) for _ in range(int(by)))
        case tree.Transpose(arg):
            return entry(arg, column, row)
        case Entry(arg, at_row, at_column) if not any(map(world.is_random, node.children[1:])):
            return entry(arg, at_row or row, at_column or column)
        case tree.Trace(arg):
            k = world.position(arg.shape[0])
            return product([entry(arg, k, k)], k)
        case tree.Total(arg):
            at = [*map(world.position, arg.shape)]
            return product([entry(arg, *at)], *at)
        case tree.Diagonal(arg):
            return entry(arg, row, row)
        case tree.DiagMatrix(arg) if row and column:
            return product([[Term(Indicator("=", row, column))], entry(arg, row, row)])
        case Sum(index):
            fresh = renamed(node, {index: world.index(index.size)})
            assert isinstance(fresh, Sum)
            return product(map(entry, (fresh.body, *fresh.conditions)), fresh.index)
        case tree.Block(entries, width) if all(part.is_scalar for part in entries):
            places = [zip((row, column), divmod(k, width), node.shape, strict=True) for k in range(len(entries))]
            tests = [[Indicator("=", at, build.number(k + 1)) for at, k, side in p if at and side != 1] for p in places]
            return [term for test, part in zip(tests, entries, strict=True) for term in entry(mul(*test, part))]
        case Apply("exp", tree.Add(terms)):
            return product(entry(exp(term)) for term in terms)
        case Apply("exp", tree.Mul((factor, tree.Add(terms)))) if factor.is_scalar:
            return product(entry(exp(mul(factor, term))) for term in terms)
        case Apply("exp", Sum(index, body, ()) | tree.Mul((*_, Sum(index, body, ())))) if (
            node.is_scalar and body.is_scalar
        ):
            scale = build.factors_of(node.arg)[:-1]
            if all(index not in factor.free for factor in scale):
                return [Term(ONE, (tree.Product(index, exp(mul(*scale, body)), ()),))]
    bits = [name for name in nodes(node) if name in world.bits and name in node.free and name is not node]
    if bits and not node.contains(tree.Derivative, tree.Differential):  # g(B) is B g(1) + (1 - B) g(0)
        cases = (bits[0], ONE), (build.sub(ONE, bits[0]), build.ZERO)
        return [t for test, bit in cases for t in product([entry(test), entry(substitute(node, {bits[0]: bit}))])]
    return [Term(ONE, (pick(node, row, column),))]
