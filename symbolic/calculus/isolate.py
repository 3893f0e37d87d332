"""Reading a derivative off a differential, by moving `dx` to one side."""

from __future__ import annotations

from typing import Literal

from symbolic.simplify.gather import gather
from symbolic.simplify.products import Term, split
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.binders import Integral, Series
from symbolic.terms.build import ONE
from symbolic.terms.shapes import SCALAR, is_column, is_matrix, is_row
from symbolic.terms.tree import (
    Add,
    Block,
    DiagMatrix,
    Diagonal,
    Differential,
    Div,
    Entry,
    Hadamard,
    Identity,
    Mul,
    Node,
    Sum,
    Total,
    Trace,
    Transpose,
)
from symbolic.terms.walk import fresh_index, fresh_like, nodes, renamed, substitute

Move = Literal[
    "transpose", "cycle", "entrywise", "diagonal", "trace of diagonal", "total", "entries", "regroup", "scalar"
]


class Isolator:
    """For formulas that are linear in `target`, a differential. `moves` records the identities that were needed."""

    def __init__(self, tidy: Tidy, target: Node) -> None:
        self.tidy, self.target = tidy, target
        self.moves: dict[Move, None] = {}
        self._in_trace = False
        self._holds: dict[Node, bool] = {target: True}

    def holds(self, node: Node) -> bool:
        """Whether the target stands in the node."""
        if node not in self._holds:
            self._holds[node] = node.contains(Differential) and any(map(self.holds, node.children))
        return self._holds[node]

    def gradient(self, node: Node, weight: Node = ONE) -> list[Node]:
        """The terms of the G for which the inner product of `weight` and `node` is that of G and the target."""
        tidy = self.tidy
        if node is self.target:
            return [weight]
        if not self.holds(node):
            return []
        match node:
            case Add(terms):
                return [part for term in terms for part in self._broadcast(term, weight)]
            case Mul(factors):
                return self._through_product(factors, weight)
            case Div(numerator, denominator):
                self._note("entrywise", not denominator.is_scalar)
                return self._broadcast(numerator, tidy.div(weight, denominator))
            case Hadamard(factors):
                self._note("entrywise")
                inner = next(filter(self.holds, factors))
                return self.gradient(inner, tidy.hadamard(weight, *(f for f in factors if f is not inner)))
            case Transpose(arg):
                self._note("transpose")
                return self.gradient(arg, tidy.transpose(weight))
            case Trace(arg):
                outside, self._in_trace = self._in_trace, True
                found = self.gradient(arg, tidy.mul(weight, build.identity(arg.shape[0])))
                self._in_trace = outside
                return found
            case Total(arg):
                self._note("total")
                return self.gradient(arg, tidy.fill(weight, arg.shape))
            case DiagMatrix(arg):
                self._note("diagonal" if any(1 in f.shape for f in split(weight).chain) else "trace of diagonal")
                diagonal = tidy.diagonal(weight)
                return self.gradient(arg, diagonal if is_column(arg.shape) else tidy.transpose(diagonal))
            case Diagonal(arg):
                self._note("trace of diagonal")
                return self.gradient(arg, tidy.diag(weight))
            case Entry(arg, row, column):
                self._note("entries")
                left = tidy.unit(arg.shape[0], row) if row else ONE
                right = tidy.unit(arg.shape[1], column) if column else ONE
                return self.gradient(arg, tidy.mul(left, weight, tidy.transpose(right)))
            case Sum():
                node = apart_from(node, weight)
                outer = split(weight)
                inner = tidy.add(*self.gradient(node.body, tidy.mul(*outer.chain)))
                return [tidy.scaled(outer, tidy.sum(node.index, inner, node.conditions))]
            case Series() | Integral():
                node = _over_new_variable(node, weight)
                outer = split(weight)
                inner = tidy.add(*self.gradient(node.body, tidy.mul(*outer.chain)))
                return [tidy.scaled(outer, tidy.between(node, inner))]
            case Block():
                self._note("entries")
                return self._through_block(node, weight)
        raise TypeError(f"{type(node).__name__} is not linear")

    def _note(self, move: Move, needed: bool = True) -> None:
        if needed:
            self.moves[move] = None

    def _broadcast(self, node: Node, weight: Node) -> list[Node]:
        if not self.holds(node):
            return []
        self._note("total", node.shape != weight.shape)
        return self.gradient(node, weight if node.shape == weight.shape else self.tidy.total(weight))

    def _through_product(self, factors: tuple[Node, ...], weight: Node) -> list[Node]:
        tidy = self.tidy
        k = next(k for k, factor in enumerate(factors) if self.holds(factor))
        if factors[k].shape == SCALAR:
            rest = tidy.mul(*factors[:k], *factors[k + 1 :])
            self._note("regroup", not rest.is_scalar)
            return self.gradient(factors[k], tidy.pair(weight, rest))
        scalars = [factor for factor in factors if factor.shape == SCALAR]
        before, after = ([f for f in side if f.shape != SCALAR] for side in (factors[:k], factors[k + 1 :]))
        self._note("cycle" if self._in_trace else "scalar", bool(after) and is_matrix(self.target.shape))
        left, right = tidy.transpose(tidy.mul(*before)), tidy.transpose(tidy.mul(*after))
        return self.gradient(factors[k], tidy.mul(*(_outer(left, weight, right)), *scalars))

    def _through_block(self, node: Block, weight: Node) -> list[Node]:
        tidy, found = self.tidy, []
        heights, widths = [row[0].shape[0] for row in node.rows], [part.shape[1] for part in node.rows[0]]
        for k, part in enumerate(node.entries):
            if self.holds(part):
                left, right = _selector(heights, k // node.width), _selector(widths, k % node.width)
                found += self.gradient(part, tidy.mul(tidy.transpose(left), weight, right))
        return found

    def jacobian(self, node: Node) -> Node:
        """The J for which a column equals J times the target, which is a vector."""
        tidy = self.tidy
        if not self.holds(node):
            return build.zeros((node.shape[0], tidy.column(self.target).shape[0]))
        if node.shape == SCALAR:
            return tidy.transpose(tidy.column(tidy.add(*self.gradient(node))))
        if node is self.target or (isinstance(node, Transpose) and node.arg is self.target):
            return Identity(node.shape[0])
        match node:
            case Add(terms):
                return tidy.add(*(self.jacobian(tidy.fill(term, node.shape)) for term in terms if self.holds(term)))
            case Sum(index, body, conditions):
                return tidy.sum(index, self.jacobian(body), conditions)
            case Series() | Integral():
                return tidy.between(node, self.jacobian(node.body))
            case Mul() | Div() if (term := split(node)).chain != [node]:
                if (found := self._jacobian_of_product(term)) is not None:
                    return found
            case Hadamard(factors):
                self._note("diagonal")
                inner = next(filter(self.holds, factors))
                weights = tidy.hadamard(*(factor for factor in factors if factor is not inner))
                return tidy.mul(tidy.diag(weights), self.jacobian(inner))
            case Div(numerator, denominator):
                self._note("diagonal")
                return tidy.mul(tidy.diag(tidy.div(ONE, denominator)), self.jacobian(tidy.fill(numerator, node.shape)))
            case Block(entries, 1):
                return Block(tuple(map(self.jacobian, entries)), 1)
        return self._row_by_row(node)

    def _jacobian_of_product(self, term: Term) -> Node | None:
        tidy = self.tidy
        if (scalar := next(filter(self.holds, term.scalars), None)) is not None:
            self._note("regroup")
            del term.scalars[scalar]
            return tidy.mul(tidy.join(term), self.jacobian(scalar))
        k = next(k for k, factor in enumerate(term.chain) if self.holds(factor))
        inner, rest = term.chain[k], tidy.mul(*term.chain[k + 1 :])
        if k + 1 == len(term.chain):
            found = self.jacobian(inner)
        elif isinstance(inner, Add):
            found = tidy.add(*(self.jacobian(tidy.mul(tidy.fill(t, inner.shape), rest)) for t in inner.terms))
        elif isinstance(inner, DiagMatrix):
            found = self.jacobian(tidy.hadamard(rest, inner.arg))
        else:
            return None
        return tidy.scaled(term, tidy.mul(*term.chain[:k], found))

    def _row_by_row(self, node: Node) -> Node:
        self._note("entries")
        tidy, index = self.tidy, fresh_index(node.shape[0], node, letters="klpqrst")
        unit = tidy.unit(index.size, index)
        row = tidy.transpose(tidy.column(tidy.add(*self.gradient(node, unit))))
        return tidy.sum(index, tidy.mul(unit, row))


def _outer(left: Node, weight: Node, right: Node) -> tuple[Node, ...]:
    """The three factors in order, a scalar weight first so that it does not part a column from a row."""
    return (weight, left, right) if weight.shape == SCALAR else (left, weight, right)


def _selector(sizes: list[int | str], chosen: int) -> Node:
    """The block column of zeros with an identity in one place."""
    if len(sizes) == 1:
        return ONE
    side = sizes[chosen]
    return Block(tuple(build.identity(side) if k == chosen else build.zeros((s, side)) for k, s in enumerate(sizes)), 1)


def apart_from(node: Sum, other: Node) -> Sum:
    """The sum under an index that is not free in `other`."""
    if not any(getattr(free, "name", "") == node.index.name for free in other.free):
        return node
    change = {node.index: fresh_index(node.index.size, node, other)}
    return Sum(change[node.index], substitute(node.body, change), tuple(substitute(c, change) for c in node.conditions))  # type: ignore[arg-type]


def _over_new_variable(node: Series | Integral, other: Node) -> Series | Integral:
    if not any(getattr(free, "name", "") == node.variable.name for free in other.free):
        return node
    found = renamed(node, {node.variable: fresh_like(node.variable, node, other)})
    assert isinstance(found, Series | Integral)
    return found


def without_units(node: Node, tidy: Tidy) -> Node:
    """The formula with its sums over unit vectors gathered into vectors and matrices."""

    def has_unit(part: Sum) -> bool:
        return any(isinstance(n, Entry) and isinstance(n.arg, Identity) and part.index in n.free for n in nodes(part))

    return tidy(gather(node, tidy, has_unit))


def read_off(change: Node, isolator: Isolator) -> list[Node]:
    """The terms of the derivative whose differential is `change`."""
    tidy, target = isolator.tidy, isolator.target
    if target.shape == SCALAR:
        return [tidy.replace(change, lambda node: ONE if node is target else None)]
    if change.shape == SCALAR:
        return isolator.gradient(change) or [build.zeros(target.shape)]
    return [isolator.jacobian(tidy(tidy.transpose(change)) if is_row(change.shape) else change)]
