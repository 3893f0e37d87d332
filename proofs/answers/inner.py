"""What a derivative comes to when one link of the chain rule is forgotten."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice

from outcomes.errors import InputError
from proofs.answers.repairs import Site, without
from symbolic.calculus import work_out
from symbolic.calculus.finite_differences import pending
from symbolic.terms import build, tree
from symbolic.terms.calls import Call
from symbolic.terms.shapes import SCALAR, ShapeError
from symbolic.terms.tree import Derivative, Node, Symbol
from symbolic.terms.walk import free_indices, nodes, rewrite

MAX_LINKS = 8

_OUTER = (
    tree.Apply | tree.Power | tree.MatrixPower | tree.Norm | tree.Softmax | tree.LogSumExp | tree.Det | tree.Inverse
)


def _links(root: Node) -> list[tuple[Node, Node, Symbol]]:
    """Each function under a derivative, with its argument, if that moves with the variable, and the variable."""
    found: list[tuple[Node, Node, Symbol]] = []
    for derivative in pending(root):
        variable = next((node for node in nodes(derivative.variable) if isinstance(node, Symbol)), None)
        if variable and isinstance(derivative, Derivative) and not derivative.variable.contains(tree.Named, Call):
            for node in nodes(derivative.arg):
                arguments = node.children[1:] if isinstance(node, tree.Div) else node.children
                if isinstance(node, _OUTER | tree.Div | tree.Extreme):
                    found += [(node, argument, variable) for argument in arguments if variable in argument.free]
    return found[:MAX_LINKS]


def _held(root: Node, part: Node, moving: Node) -> Node | None:
    """The worked-out tree, with `part` keeping its value but changing only as `moving` does."""
    indices = free_indices(part)
    if moving.shape not in (part.shape, SCALAR) or len(indices) > 1 or (indices and not part.is_scalar):
        return None
    still = build.symbol(" still", *((indices[0].size, 1) if indices else part.shape))
    here = build.entry(still, indices[0]) if indices else still
    with suppress(InputError, ShapeError):
        worked = work_out(rewrite(root, lambda node: build.add(moving, here) if node is part else node))
        rest = build.sub(part, moving)
        if indices:  # the vector whose entries are the rest
            rest = tree.Sum(
                indices[0], build.mul(rest, tree.Entry(tree.Identity(indices[0].size), None, indices[0])), ()
            )
        return rewrite(worked, lambda node: rest if node is still else node)
    return None


def forgetting_a_link(root: Node) -> Iterator[tuple[Node, Node]]:
    """Pairs of a part of the formula, and the result if that part's own derivative is taken to be 1."""
    for outer, inner, variable in _links(root):
        if inner is not variable and (result := _held(root, inner, variable)):
            yield inner, result
        if inner.shape == outer.shape and outer is not root.children[0] and (result := _held(root, outer, inner)):
            yield outer, result


def forgetting_a_factor(root: Node, parts: list[Site]) -> Iterator[tuple[Node, Node]]:
    """The same where the worked-out tree, whose parts are given, lacks constant factors of an inner function."""
    inners = [(inner, variable, set(nodes(inner))) for _, inner, variable in _links(root) if inner is not variable]
    for site in parts if inners else ():
        if isinstance(site.node, tree.Mul | tree.Hadamard):
            factors = [f.arg if isinstance(f, tree.Transpose) else f for f in site.node.children]
            for inner, variable, within in inners[::-1]:
                own = [k for k, factor in enumerate(factors) if factor in within and variable not in factor.free]
                for dropped in islice((c for size in (1, 2) for c in combinations(own, size)), 6):
                    if (rest := without(site.node, dropped)) and (result := site.put(rest)):
                        yield inner, result
