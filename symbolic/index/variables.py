"""Derivative and Differential nodes: what is varied, where the result's indices go, and the point of evaluation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol

from symbolic.index.algebra import Algebra, Tensor
from symbolic.index.derivative import Differentiator
from symbolic.index.existence import Existence
from symbolic.index.forms import (
    ADJUGATE,
    BY_COLUMN,
    BY_ROW,
    COLUMN,
    PSEUDO,
    RECIPROCAL,
    ROW,
    STEP,
    TENSOR,
    WAITING,
    Atom,
    Form,
    NoProof,
    Rational,
    atoms_within,
    factor_of,
    mask_of,
)
from symbolic.index.rewriting import Rewriter, bit_of, substitution
from symbolic.terms import build, tree
from symbolic.terms.members import by_symbol, member_in
from symbolic.terms.shapes import SCALAR, Shape, is_column
from symbolic.terms.tree import Node
from symbolic.terms.walk import free_indices, nodes


class Converter(Protocol):
    """What `convert` lends to these rules."""

    algebra: Algebra
    differentiator: Differentiator
    bound: Mapping[Node, Form]

    def __call__(self, node: Node) -> Form: ...

    def binding(self, node: Node, form: Form) -> Converter: ...

    def position(self, node: Node) -> int: ...


def differential(to: Converter, node: tree.Differential) -> Form:
    variable = _tensor_of(to, node.variable)
    change = to.algebra.tensor(Tensor(node.variable, "change"))
    form = to.differentiator.differential(_smooth(to, to(node.arg)), variable, change)
    if node.variable.has("diagonal") and change.slots:
        diagonal = to.algebra.times(to.algebra.delta(*change.slots), to.algebra.whole(change))
        form = substitution(to.algebra, change, diagonal)(form)
    return _off_kinks(to, form, variable)


def derivative(to: Converter, node: tree.Derivative) -> Form:
    if member := member_in(node.variable):
        if member is not node.variable or member.function.has("diagonal"):
            raise NoProof
        plain, stand_in = by_symbol(node, member, f" member {len(to.bound)}")
        return to(tree.Derivative(plain.arg, stand_in, node.order, node.at or member))
    algebra, by = to.algebra, node.variable.shape
    free = algebra.index(BY_ROW, by[0]), algebra.index(BY_COLUMN, by[1])
    whole, at = _entry_of(to, node.variable, *free)
    if node.at is not None and whole is not node.variable:
        raise NoProof
    moved = node.at is not None or (isinstance(whole, tree.Named) and whole not in to.bound)
    scope = _with_stand_in(to, whole) if moved else to
    variable = _tensor_of(scope, whole)
    form, shape = scope(node.arg), node.arg.shape
    for _ in range(node.order):
        form = to.differentiator.partial(_smooth(to, form), variable, at)
        if isinstance(whole, tree.Symbol) and whole.has("diagonal") and at:
            form = algebra.times(form, algebra.delta(*at))
        form, shape = laid_out(to, form, shape, by)
    if not moved:
        return _off_kinks(to, form, variable)
    value = to(whole if node.at is None else node.at)
    if variable.symmetries and value != algebra.transposed(value, by):
        raise NoProof
    return _at(to, form, variable, value, RECIPROCAL if node.at is None else RECIPROCAL | STEP)


def _entry_of(to: Converter, variable: Node, row: int, column: int) -> tuple[Node, tuple[int, ...]]:
    """The whole that a variable is part of, and where in it the variable's entry (row, column) lies."""
    if isinstance(variable, tree.Transpose):
        return _entry_of(to, variable.arg, column, row)
    if isinstance(variable, tree.Entry):
        row = row if variable.row is None else to.position(variable.row)
        return _entry_of(to, variable.arg, row, column if variable.column is None else to.position(variable.column))
    is_whole = isinstance(variable, tree.Symbol) or (isinstance(variable, tree.Named) and not variable.subscripts)
    if not is_whole or free_indices(variable):
        raise NoProof
    return variable, tuple([index for index, dim in zip((row, column), variable.shape, strict=True) if dim != 1])


def _with_stand_in(to: Converter, whole: Node) -> Converter:
    """A scope in which a name stands for a tensor of which nothing is known but its symmetry."""
    algebra = to.algebra
    symmetric = isinstance(whole, tree.Symbol) and whole.has("symmetric")
    symbol = build.symbol("", *whole.shape, properties=["symmetric"] if symmetric else [])
    tensor = algebra.tensor(Tensor(symbol, "plain", algebra.named((whole, *to.bound), 1)))
    return to.binding(whole, algebra.whole(tensor))


def _tensor_of(to: Converter, variable: Node) -> Atom:
    # A value that an outer derivative holds as its variable no longer shows what it depends on.
    if any(held is not variable and variable in nodes(held) for held in to.bound):
        raise NoProof
    factor = factor_of(to(variable))
    if factor is None or factor.atom.kind != TENSOR or factor.atom.data.role != "plain" or factor.atom.whole:
        raise NoProof
    return factor.atom


def _smooth(to: Converter, form: Form) -> Form:
    """The form with inverses for its adjugates and pseudo-inverses, where the form itself shows that they exist."""
    if not mask_of(form) & (ADJUGATE | PSEUDO):
        return form
    return Existence(to.differentiator, [form]).settle(form)


def laid_out(to: Converter, form: Form, shape: Shape, by: Shape) -> tuple[Form, Shape]:
    """A gradient has its variable's shape, and a Jacobian one row for each output."""
    index = to.algebra.index
    if by == SCALAR:
        return form, shape
    if shape == SCALAR:
        names = {index(BY_ROW, by[0]): index(ROW, by[0]), index(BY_COLUMN, by[1]): index(COLUMN, by[1])}
        return to.algebra.rename(form, names), by
    out, into = (ROW if is_column(side) else COLUMN for side in (shape, by))
    names = {
        index(out, shape[out]): index(ROW, shape[out]),
        index(BY_ROW + into, by[into]): index(COLUMN, by[into]),
    }
    return to.algebra.rename(form, names), (shape[out], by[into])


def _off_kinks(to: Converter, form: Form, variable: Atom) -> Form:
    """Our derivative holds off a null set. A variable with a thin property could lie wholly within that set."""
    if variable.mask & WAITING:
        for atom in atoms_within(STEP | RECIPROCAL, form):
            if atom.mask & bit_of(variable) and not to.differentiator.seldom_zero(atom.args[0]):
                raise NoProof
    return form


def _at(to: Converter, form: Form, variable: Atom, value: Form, kinks: int) -> Form:
    """The derivative at a point, which must almost never lie where an atom of the kinds `kinks` has 0 within."""

    def rule(atom: Atom, args: Sequence[Form], exponent: Rational) -> Form | None:
        if atom.kind & kinks and not to.differentiator.seldom_zero(args[0]):
            raise NoProof
        return to.algebra.power(value, exponent) if atom is variable else None

    return Rewriter(to.algebra, bit_of(variable), rule)(form)
