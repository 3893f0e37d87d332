"""The parts of the claims at hand, as numbers. A part under a sum, or an entry of a vector, has a generic index."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from proofs.kernel.existence import Outright
from proofs.kernel.meanings import entry_at
from proofs.tactics.polynomials import generics, unused_generic
from symbolic.terms import build, tree
from symbolic.terms.binders import Infinity, Series
from symbolic.terms.calls import Call
from symbolic.terms.claims import Claim
from symbolic.terms.tree import Apply, Binder, Index, Node, Symbol
from symbolic.terms.walk import map_children, nodes, substitute

_ENTRYWISE = (Apply, tree.Power, tree.Extreme, tree.Indicator)
_MOST = 400

T = TypeVar("T", bound=Node)


def at_generic_entry(node: Node) -> Node:
    rows, columns = node.shape
    row = unused_generic(rows, node) if rows != 1 else None
    column = unused_generic(columns, node, *filter(None, [row])) if columns != 1 else None
    if isinstance(node, _ENTRYWISE):
        return map_children(node, lambda child: entry_at(child, row, column))
    return entry_at(node, row, column)


class Sight:
    def __init__(self, roots: Iterable[Node]) -> None:
        self.parts: dict[Node, None] = {}
        stack = list(roots)[::-1]
        while stack and len(self.parts) < _MOST:
            node = stack.pop()
            if node not in self.parts and len(generics(node)) <= 2:
                self.parts[node] = None
                stack += reversed(_inside(node))

    def of(self, *kinds: type[T]) -> list[T]:
        return [part for part in self.parts if isinstance(part, kinds)]

    def numbers(self, *kinds: type[T]) -> list[T]:
        return [part for part in self.of(*kinds) if part.is_scalar]

    def arguments(self, function: str) -> list[Node]:
        return [part.arg for part in self.numbers(Apply) if part.function == function]


def _at_the_end(term: Node, counter: Node, last: Node) -> list[Node]:
    """The members of sequences that are left when a sum telescopes."""
    members = [
        part
        for part in nodes(term)
        if isinstance(part, Call) and counter in part.arguments[0].free and part.function.is_sequence
    ]
    return [substitute(member, {counter: last}) for member in members]


def _inside(node: Node) -> list[Node]:
    if isinstance(node, tree.Derived):
        return [node.definition()]
    if isinstance(node, Outright):
        return []
    if isinstance(node, Series) and not node.contains(Infinity):
        return [node.start, node.stop, *_at_the_end(node.body, node.variable, node.stop)]
    if isinstance(node, Binder):
        (variable,) = node.bound
        if isinstance(variable, Symbol):
            return [getattr(node, name) for name in node.unbound]
        assert isinstance(variable, Index)
        index = unused_generic(variable.size, node)
        parts = [substitute(child, {variable: index}) for child in node.children if child is not variable]
        return (
            [*parts, *_at_the_end(node.body, variable, build.size(variable.size))]
            if isinstance(node, tree.Sum)
            else parts
        )
    if isinstance(node, tree.Softmax | tree.LogSumExp):
        return [Apply("log", tree.Total(Apply("exp", node.arg)))]
    if isinstance(node, tree.Norm) and node.order != 2:
        return [Apply("abs", node.arg)]
    if isinstance(node, _ENTRYWISE) and not node.is_scalar and not isinstance(node, Claim):
        return [at_generic_entry(node), *node.children]
    return list(node.children)
