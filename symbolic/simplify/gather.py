"""From entries to matrices: `sum_j A_{ij} x_j` is entry i of `A x`."""

from __future__ import annotations

from collections.abc import Callable

from symbolic.simplify.arithmetic import is_entrywise
from symbolic.simplify.entries import map_operands
from symbolic.simplify.products import Term, split
from symbolic.simplify.shorten import Shortener
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.shapes import SCALAR, is_column, is_matrix, is_row
from symbolic.terms.tree import (
    Add,
    Apply,
    Div,
    Entry,
    Hadamard,
    Index,
    Mul,
    Named,
    Node,
    Norm,
    Power,
    Softmax,
    Sum,
    Symbol,
    Total,
    Transpose,
)
from symbolic.terms.walk import free_indices, nodes, rewrite


class NoMatrixForm(Exception):
    """The entries follow no pattern that matrix notation has a name for."""


def gather(node: Node, tidy: Tidy, wanted: Callable[[Sum], bool]) -> Node:
    """Write each wanted sum over an index as a matrix product, where there is one."""

    original = set(nodes(node))

    def visit(part: Node) -> Node:
        if isinstance(part, Named) and part not in original:
            return part.body
        if isinstance(part, Sum) and wanted(part):
            try:
                return _plainest(part, tidy)
            except NoMatrixForm:
                pass
        return part

    return rewrite(node, visit)


def _plainest(node: Sum, tidy: Tidy) -> Node:
    """A difference such as `f_i - f_j` would become a matrix made with `ones`; multiplied out, it needs none."""
    if any(isinstance(part, Add) and _mixes(part, node.index) for part in nodes(node.body)):
        pieces = Shortener(tidy, build.ONE).multiply_out(tidy(node.body), norms=True)
        node = Sum(node.index, tidy.fill(tidy.add(*pieces), node.shape), node.conditions)
    return contract(node, tidy)


def _mixes(node: Add, index: Index) -> bool:
    """Whether one term runs with this index alone, and another with a different one."""
    indices = [free_indices(term) for term in node.terms]
    return [index] in indices and any(found and index not in found for found in indices)


def contract(node: Sum, tidy: Tidy) -> Node:
    """One sum as a matrix product."""
    index = node.index
    body = tidy(build.mul(*node.conditions, node.body))
    if isinstance(body, Add):
        return tidy.add(*(contract(Sum(index, tidy.fill(term, body.shape), ()), tidy) for term in body.terms))
    if index not in body.free:
        return tidy.sum(index, body)
    term = split(body)
    varying = {base: exponent for base, exponent in term.scalars.items() if index in base.free}
    fixed = tidy.join(Term(term.coefficient, {b: e for b, e in term.scalars.items() if b not in varying}))
    weights = stack(tidy.join(Term(1, varying)), index, tidy)
    inside = [k for k, factor in enumerate(term.chain) if index in factor.free]
    if not inside:
        return tidy.mul(fixed, tidy.total(weights), *term.chain)
    before, run, after = term.chain[: inside[0]], term.chain[inside[0] : inside[-1] + 1], term.chain[inside[-1] + 1 :]
    cut = next((k for k, factor in enumerate(run) if factor.shape[0] == 1), len(run))
    left, right = tidy.mul(*run[:cut]), tidy.transpose(tidy.mul(*run[cut:]))
    if is_matrix(left.shape):
        raise NoMatrixForm
    middle = tidy.mul(tidy.transpose(rows(left, index, tidy)), tidy.diag(weights), rows(right, index, tidy))
    return tidy.mul(fixed, *before, middle, *after)


def stack(node: Node, index: Index, tidy: Tidy) -> Node:
    """The column whose entry `index` is this scalar."""
    return tidy.fill(_stack(node, index, tidy), (index.size, 1))


def _stack(node: Node, index: Index, tidy: Tidy) -> Node:
    """As `stack`, but a constant stays a scalar."""
    if index not in node.free:
        return node
    match node:
        case Entry(_, row, column) if any(at and at is not index and index in at.free for at in (row, column)):
            raise NoMatrixForm
        case Entry(arg, row, column) if index not in arg.free:
            if isinstance(arg, Symbol) and arg.has("subset"):
                raise NoMatrixForm
            if row is column:
                return tidy.diagonal(arg)
            return tidy.entry(arg, None, column) if row is index else tidy.transpose(tidy.entry(arg, row, None))
        case Entry(arg, row, column) if not is_matrix(arg.shape) and index not in (row, column):
            return tidy.entry(rows(tidy.column(arg), index, tidy), None, row or column)
        case Mul(factors) if build.is_inner(node):
            cut = next(k for k, factor in enumerate(factors) if index in factor.free) or 1
            return _pair_rows(tidy.transpose(tidy.mul(*factors[:cut])), tidy.mul(*factors[cut:]), index, tidy)
        case Power(Norm(arg, 2), exponent) if exponent is build.TWO and is_column(arg.shape):
            return _pair_rows(arg, arg, index, tidy)
        case Total(arg) if is_column(arg.shape):
            return _pair_rows(arg, tidy.ones(arg.shape), index, tidy)
        case Mul(factors):
            return tidy.hadamard(*(_stack(factor, index, tidy) for factor in factors))
        case Named(_, body):
            return _stack(body, index, tidy)
        case Sum():
            return _stack(contract(node, tidy), index, tidy)
        case _ if isinstance(node, Add) or is_entrywise(node):
            match found := tidy(map_operands(node, lambda child: _stack(child, index, tidy))):
                case Div(Apply("exp", scores) as top, Total(bottom)) if top is bottom:
                    return Softmax(scores)
            return found
    raise NoMatrixForm


def _pair_rows(left: Node, right: Node, index: Index, tidy: Tidy) -> Node:
    """The column of the inner products of two columns."""
    if index not in left.free:
        left, right = right, left
    if index not in right.free and isinstance(left, Hadamard):
        fixed, varying = ([f for f in left.factors if (index in f.free) is wanted] for wanted in (False, True))
        left, right = tidy.hadamard(*varying), tidy.hadamard(right, *fixed)
    if index not in right.free:
        return tidy.mul(rows(left, index, tidy), right)
    return tidy.diagonal(tidy.mul(rows(left, index, tidy), tidy.transpose(rows(right, index, tidy))))


def rows(node: Node, index: Index, tidy: Tidy) -> Node:
    """The matrix whose row `index` is this column."""
    if node.shape == SCALAR:
        return stack(node, index, tidy)
    if index not in node.free:
        return tidy.mul(build.ones((index.size, 1)), tidy.transpose(node))
    match node:
        case Transpose(Entry(arg, row, None)) if row is index and index not in arg.free:
            return arg
        case Entry(arg, None, column) if column is index and index not in arg.free:
            return tidy.transpose(arg)
        case Named(_, body):
            return rows(body, index, tidy)
        case Sum():
            return rows(contract(node, tidy), index, tidy)
        case Mul() | Div() if (term := split(node)).chain != [node]:
            *matrices, last = term.chain
            if not any(index in matrix.free for matrix in matrices):
                weights = stack(tidy.join(Term(term.coefficient, term.scalars)), index, tidy)
                return tidy.mul(tidy.diag(weights), rows(last, index, tidy), tidy.transpose(tidy.mul(*matrices)))
        case _ if isinstance(node, Add) or is_entrywise(node):
            return tidy(map_operands(node, lambda child: _rows_of_operand(child, node, index, tidy)))
    raise NoMatrixForm


def _rows_of_operand(child: Node, node: Node, index: Index, tidy: Tidy) -> Node:
    if child.shape == SCALAR and index not in child.free:
        return child
    assert not is_row(node.shape)
    return rows(tidy.fill(child, node.shape), index, tidy)
