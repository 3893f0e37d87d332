"""Which sizes a reader can infer, so that the text need not state them."""

from __future__ import annotations

from symbolic.terms import tree
from symbolic.terms.shapes import Dim, is_column
from symbolic.terms.tree import Node


def is_elastic(node: Node) -> bool:
    """Whether the node is a multiple of `I` or `ones`, which can take its size from its place."""
    match node:
        case tree.Transpose(arg):
            return is_elastic(arg)
        case tree.Mul(factors):
            arrays = [factor for factor in factors if not factor.is_scalar]
            return len(arrays) == 1 and is_elastic(arrays[0])
        case tree.Div(numerator, denominator):
            return denominator.is_scalar and is_elastic(numerator)
    return isinstance(node, tree.Identity) or (isinstance(node, tree.Ones) and is_column(node.shape))


def is_solid(node: Node) -> bool:
    """Whether the node's own text gives it a shape that its neighbours can take their size from."""
    return not node.is_scalar and not is_elastic(node)


def is_entrywise(node: Node) -> bool:
    """Whether a matrix comes from an entry-by-entry operation, so that a number may be added to it."""
    if isinstance(node, tree.Named):
        return is_entrywise(node.body)
    if isinstance(node, tree.Add | tree.Mul | tree.Transpose) or (
        isinstance(node, tree.Div) and node.denominator.is_scalar
    ):
        arrays = [child for child in node.children if not child.is_scalar]
        return (isinstance(node, tree.Add) or len(arrays) == 1) and any(map(is_entrywise, dict.fromkeys(arrays)))
    return isinstance(node, tree.Apply | tree.Hadamard | tree.Power | tree.Extreme | tree.Indicator | tree.Div)


def _has_side(node: Node, size: Dim) -> bool:
    return any(size in name.shape for name in node.free)


def is_ranged(index: tree.Index, *parts: Node) -> bool:
    """Whether something in these parts is indexed by the index, and so tells how far that runs."""
    seen: set[Node] = set()
    stack = list(parts)
    while stack:
        part = stack.pop()
        if part in seen or index not in part.free:
            continue
        seen.add(part)
        if isinstance(part, tree.Named):
            if index in part.subscripts:
                return True
            stack += part.arguments
        elif isinstance(part, tree.Entry) and index in part.children and _has_side(part.arg, index.size):
            return True
        else:
            stack += part.children
    return False
