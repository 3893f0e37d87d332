"""Kronecker deltas: where they come from, and how they remove sums."""

from __future__ import annotations

from itertools import product

from symbolic.simplify.products import split
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.tree import Add, Div, Entry, Identity, Mul, Node, Sum
from symbolic.terms.walk import nodes


class KeepingDeltas(Tidy):
    """For the line that still shows them."""

    collapses = False


def has_delta(*roots: Node) -> bool:
    return any(map(_is_delta, nodes(*(root for root in roots if root.contains(Identity)))))


def _is_delta(node: Node) -> bool:
    return isinstance(node, Entry) and isinstance(node.arg, Identity) and node.is_scalar


def collapse(node: Node, tidy: Tidy) -> Node:
    """The formula multiplied out just far enough for each delta to meet its sum."""
    return tidy.fill(tidy.add(*_pieces(node, tidy)), node.shape)


def _pieces(node: Node, tidy: Tidy) -> list[Node]:
    if not has_delta(node):
        return [node]
    if isinstance(node, Add):
        return [tidy.fill(piece, node.shape) for term in node.terms for piece in _pieces(term, tidy)]
    if isinstance(node, Sum):
        return [_deltas_outside(tidy.sum(node.index, p, node.conditions), tidy) for p in _pieces(node.body, tidy)]
    if isinstance(node, Div):
        return [tidy.div(piece, node.denominator) for piece in _pieces(node.numerator, tidy)]
    if isinstance(node, Mul):
        choices = [_pieces(factor, tidy) for factor in node.factors]
        return [tidy.mul(*factors) for factors in product(*(c if has_delta(*c) else [tidy.add(*c)] for c in choices))]
    return [node]


def _deltas_outside(node: Node, tidy: Tidy) -> Node:
    lead, inner = build.coefficient(node)
    if isinstance(inner, Sum) and any(map(_is_delta, split(inner.body).scalars)):
        return tidy.mul(build.number(lead), tidy.outside(inner))
    return node
