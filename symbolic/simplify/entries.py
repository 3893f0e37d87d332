"""From matrices to entries: entry i of `A x` is `sum_j A_{ij} x_j`."""

from __future__ import annotations

from collections.abc import Callable

from outcomes.errors import InputError
from symbolic.simplify.arithmetic import is_entrywise
from symbolic.simplify.products import Term, split
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.binders import Series
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.functions import exp, log
from symbolic.terms.shapes import SCALAR, Dim
from symbolic.terms.tree import (
    Add,
    Apply,
    Block,
    Derived,
    DiagMatrix,
    Diagonal,
    Div,
    Entry,
    Identity,
    Index,
    LogSumExp,
    MatrixPower,
    Mul,
    Named,
    Node,
    Norm,
    Number,
    Power,
    Softmax,
    Sum,
    Total,
    Trace,
    Transpose,
)
from symbolic.terms.walk import fresh_index, map_children, substitute

MOST_PARTS = 2_000
MOST_SUMS = 12  # one inside another


def map_operands(node: Node, change: Callable[[Node], Node]) -> Node:
    """An entry-by-entry operation on changed operands."""
    return map_children(node, lambda child: child if isinstance(child, FunctionSymbol) else change(child))


def pick(node: Node, row: Node | None, column: Node | None, tidy: Tidy) -> Node:
    """An entry, row or column, taken as far inside the formula as it goes without a new sum."""
    row, column = (None if side == 1 else at for at, side in zip((row, column), node.shape, strict=True))
    if row is None and column is None:
        return node
    match node:
        case Transpose(arg):
            return tidy.transpose(pick(arg, column, row, tidy))
        case Mul() | Div() if (term := split(node)).chain != [node]:
            chain = term.chain
            if len(chain) == 1:
                return tidy.scaled(term, pick(chain[0], row, column, tidy))
            ends = pick(chain[0], row, None, tidy), pick(chain[-1], None, column, tidy)
            return tidy.scaled(term, tidy.mul(ends[0], *chain[1:-1], ends[1]))
        case Sum(index, body, conditions) if index.name not in [
            at.name for at in (row, column) if isinstance(at, Index)
        ]:
            return tidy.sum(index, pick(body, row, column, tidy), conditions)
        case Series() if not any(
            at and node.variable.name in [getattr(n, "name", "") for n in at.free] for at in (row, column)
        ):
            return tidy.between(node, pick(node.body, row, column, tidy))
        case DiagMatrix(vector):
            weight = pick(tidy.column(vector), row or column, None, tidy)
            return tidy.mul(weight, tidy.entry(Identity(node.shape[0]), row, column))
        case Block(entries, 1) if isinstance(row, Number) and len(entries) == node.shape[0]:
            return pick(entries[int(row.value) - 1], None, column, tidy)
        case Diagonal(matrix):
            return pick(matrix, row, row, tidy)
    if isinstance(node, Add) or is_entrywise(node):
        return tidy(map_operands(node, lambda child: pick(child, row, column, tidy)))
    return tidy.entry(node, row, column)


class Expander:
    """Writes out in entries every part of a formula that depends on `variable`, with a new index for each sum."""

    def __init__(self, tidy: Tidy, variable: Node, avoid: tuple[Node, ...]) -> None:
        self.tidy, self.variable, self.avoid = tidy, variable, avoid
        self._written = 0

    def __call__(self, node: Node, row: Node | None = None, column: Node | None = None, *bound: Node) -> Node:
        """The scalar at this position. `bound` are the indices of the sums round it."""
        row, column = (None if side == 1 else at for at, side in zip((row, column), node.shape, strict=True))
        tidy = self.tidy
        self._written += 1
        if self._written > MOST_PARTS or len(bound) > MOST_SUMS:
            raise InputError("this formula is too large to write out in entries", hint="Use the usual method.")
        if node.shape == SCALAR and self.variable not in node.free:
            return node
        match node:
            case Named(_, body) if self.variable in node.free:
                return self(body, row, column, *bound)
            case Transpose(arg):
                return self(arg, column, row, *bound)
            case Entry(arg, outer_row, outer_column):
                return self(arg, outer_row or row, outer_column or column, *bound)
            case Mul() | MatrixPower():
                return self._product(node, row, column, bound)
            case Sum(index, body, conditions):
                if index.name in [at.name for at in (*bound, *self.avoid) if isinstance(at, Index)]:
                    renamed = self._index(index.size, (*bound, node))
                    body, *tests = (substitute(part, {index: renamed}) for part in (body, *conditions))
                    index, conditions = renamed, tuple(tests)
                return tidy.sum(index, self(body, row, column, *bound, index), conditions)
            case Series():
                return tidy.between(node, self(node.body, row, column, *bound, node.variable))
            case Derived() if not is_entrywise(node):
                return self(node.definition(), row, column, *bound)
            case DiagMatrix(vector):
                return tidy.mul(tidy.entry(Identity(node.shape[0]), row, column), self(vector, row, row, *bound))
            case Diagonal(matrix):
                return self(matrix, row, row, *bound)
            case Trace(matrix):
                return self(Total(Diagonal(matrix)), None, None, *bound)
            case Total(array):
                return self._total(array, bound)
            case Power(Norm(array, order), Number(exponent)) if exponent == order:
                return self._total(_entry_powers(array, node.exponent), bound)
            case Norm(array, order):
                inner = self._total(_entry_powers(array, Number(order)), bound)
                return inner if order == 1 else Apply("sqrt", inner) if order == 2 else build.power(inner, 1 / order)
            case LogSumExp(vector):
                return log(self._total(exp(vector), bound))
            case Softmax(vector) if self.variable in node.free:
                return self(Div(exp(vector), Total(exp(vector))), row, column, *bound)
        if isinstance(node, Add) or is_entrywise(node):
            return tidy(map_operands(node, lambda child: self(child, row, column, *bound)))
        return tidy.entry(node, row, column)

    def _index(self, size: Dim, bound: tuple[Node, ...]) -> Index:
        return fresh_index(size, *self.avoid, *bound, letters="ijlpqrstuv")

    def _indices(self, sizes: list[Dim], bound: tuple[Node, ...]) -> list[Index | None]:
        made: list[Index | None] = []
        for size in sizes:
            made.append(None if size == 1 else self._index(size, (*bound, *filter(None, made))))
        return made

    def _summed(self, indices: list[Index | None], body: Node) -> Node:
        for index in reversed(indices):
            body = self.tidy.sum(index, body) if index else body
        return body

    def _total(self, array: Node, bound: tuple[Node, ...]) -> Node:
        row, column = indices = self._indices(list(array.shape), bound)
        return self._summed(indices, self(array, row, column, *bound, *filter(None, indices)))

    def _product(self, node: Node, row: Node | None, column: Node | None, bound: tuple[Node, ...]) -> Node:
        factors = (node.arg,) * node.exponent if isinstance(node, MatrixPower) else node.children
        term = Term(chain=[factor for factor in factors if factor.shape != SCALAR])
        scalars = [self(factor, None, None, *bound) for factor in factors if factor.shape == SCALAR]
        indices = self._indices([factor.shape[1] for factor in term.chain[:-1]], bound)
        places, inner = [row, *indices, column], (*bound, *filter(None, indices))
        entries = [self(factor, places[k], places[k + 1], *inner) for k, factor in enumerate(term.chain)]
        return self.tidy.mul(*scalars, self._summed(indices, self.tidy.mul(*entries)))


def _entry_powers(array: Node, order: Node) -> Node:
    """What a norm sums."""
    if order is build.TWO:
        return Power(array, order)
    return Apply("abs", array) if order is build.ONE else Power(Apply("abs", array), order)
