"""Visiting and rewriting trees. Shared parts are visited once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import chain, count

from symbolic import build
from symbolic.shapes import Dim
from symbolic.tree import Add, Div, Hadamard, Index, Mul, Named, Node, Over, Symbol, Transpose

_CONSTRUCTORS: dict[type[Node], Callable[..., Node]] = {
    Add: build.add,
    Mul: build.mul,
    Hadamard: build.hadamard,
    Div: build.div,
    Transpose: build.transpose,
}


def nodes(*roots: Node) -> Iterator[Node]:
    """Each distinct node once, in reading order, the bodies of definitions included."""
    seen: set[Node] = set()
    stack = list(reversed(roots))
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            yield node
            stack += reversed(node.children)


def symbols(*roots: Node) -> list[Symbol]:
    """The symbols, in reading order."""
    return [node for node in nodes(*roots) if isinstance(node, Symbol)]


def free_indices(*roots: Node) -> list[Index]:
    """The indices that no sum binds, by name."""
    found = {node for root in roots for node in root.free if isinstance(node, Index)}
    return sorted(found, key=lambda index: (index.name, str(index.size)))


def map_children(node: Node, change: Callable[[Node], Node]) -> Node:
    """The same operation on changed children."""
    changed = tuple([change(child) for child in node.children])
    if changed == node.children:
        return node
    if constructor := _CONSTRUCTORS.get(type(node)):
        return constructor(*changed)
    new = dict(zip(node.children, changed, strict=True))
    return type(node)(
        *(
            tuple([new.get(p, p) for p in part]) if isinstance(part, tuple) else new.get(part, part)
            for part in node.parts
        )
    )


def rewrite(root: Node, rule: Callable[[Node], Node]) -> Node:
    """Apply `rule` to every node, from the leaves up."""
    memo: dict[Node, Node] = {}

    def visit(node: Node) -> Node:
        if node not in memo:
            memo[node] = rule(map_children(node, visit))
        return memo[node]

    return visit(root)


def unfold(root: Node) -> Node:
    """The formula with every definition written out."""
    return rewrite(root, lambda node: node.body if isinstance(node, Named) else node)


def fresh_index(size: Dim, *avoid: Node, letters: str = "ijklpqrst") -> Index:
    """An index whose letter is no name in `avoid`."""
    taken = {getattr(node, "name", None) for node in nodes(*avoid)} | {d for n in nodes(*avoid) for d in n.shape}
    names = chain(letters, (f"i{k}" for k in count(1)))
    return Index(next(name for name in names if name not in taken and name != size), size)


def substitute(root: Node, changes: Mapping[Node, Node]) -> Node:
    """Replace parts, all at once, renaming a sum's index where it would capture a free one.

    A definition whose meaning changes other than through its arguments and subscripts loses its name.
    The variable of a Derivative is replaced like any other part, so work derivatives out first, or use their `at`.
    """
    incoming = {index.name for index in free_indices(*changes.values())}
    watched = frozenset().union(*(old.free for old in changes))
    everywhere = not all(old.free for old in changes)
    memo: dict[Node, Node] = dict(changes)

    def visit(node: Node) -> Node:
        if node not in memo:
            memo[node] = replace(node) if everywhere or not watched.isdisjoint(node.free) else node
        return memo[node]

    def replace(node: Node) -> Node:
        if isinstance(node, Over) and (node.index in watched or node.index.name in incoming):
            inner = {old: new for old, new in changes.items() if node.index not in old.free}
            if node.index.name in incoming:
                inner[node.index] = fresh_index(node.index.size, node, *changes.values())
            return map_children(node, lambda child: substitute(child, inner))
        changed = map_children(node, visit)
        if isinstance(node, Named) and isinstance(changed, Named) and changed is not node:
            handles = {old: visit(old) for old in node.arguments + node.subscripts if visit(old) is not old}
            if not handles or (handles != changes and substitute(node.body, handles) is not changed.body):
                return changed.body
        return changed

    return visit(root)
