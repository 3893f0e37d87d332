"""A node for which the index form has no rule is a call of a function of the node's free names.

Two such nodes call the same function if they differ only in the names that they bind, and in equal parts.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from itertools import count

from symbolic.index.calls import Head
from symbolic.index.forms import Form, NoProof
from symbolic.index.variables import Converter
from symbolic.terms.binders import Infinity, Integral, Limit, Series, SeriesProduct
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.existence import needs
from symbolic.terms.tree import Binder, Derivative, Derived, Differential, Entry, Index, Node, Number, Over, Symbol
from symbolic.terms.walk import nodes, renamed, rewrite, substitute, unfold


def opaque(to: Converter, node: Node, plainly: Callable[[Node], Form]) -> Form:
    """`plainly` converts in a scope that binds nothing."""
    if isinstance(node, Infinity | FunctionSymbol):
        raise NoProof
    parts = list(nodes(node))
    if any(held in parts for held in to.bound if not isinstance(held, Symbol)):
        raise NoProof
    free = [part for part in parts if isinstance(part, Symbol | Index) and part in node.free]
    passed = [name for name in free if isinstance(name, Index) or name in to.bound]
    kept = sorted(set(free).difference(passed), key=lambda name: name.name)
    template = substitute(node, dict(zip(passed, _unused(passed, node), strict=True)))
    arguments = [*passed, *kept]
    key = _key(template, plainly), tuple(kept)
    head = Head(key, tuple([name.shape for name in arguments]), node.shape)
    return to.algebra.call(head, [to(name) for name in arguments])


def _unused(names: list[Symbol | Index], node: Node) -> Iterator[Symbol | Index]:
    """Names of the same kinds, which no text can spell."""
    taken = {getattr(part, "name", None) for part in nodes(node)}
    spare = (name for k in count() if (name := f"#{k}") not in taken)
    return (type(old)(name, *old.parts[1:]) for old, name in zip(names, spare, strict=False))


def _with_standard_names(node: Node) -> Node:
    if not isinstance(node, Binder):
        return node
    return renamed(node, dict(zip(node.bound, _unused(list(node.bound), node), strict=True)))


def _key(node: Node, plainly: Callable[[Node], Form]) -> Hashable:
    if node.contains(Derivative, Differential):
        return rewrite(node, _with_standard_names)  # their forms hold only almost everywhere
    if _has_a_domain(node):
        return rewrite(unfold(node), _with_standard_names)

    def key(part: object) -> Hashable:
        if isinstance(part, tuple):
            return tuple(map(key, part))
        if isinstance(part, Node) and not isinstance(part, Infinity | FunctionSymbol):
            return part.shape, frozenset(plainly(part).items())
        return part

    return type(node).__name__, key(_with_standard_names(node).parts)


def _has_a_domain(node: Node) -> bool:
    """Whether the value may depend on where the parts exist: (sqrt(x)^2 + 1)^2 and (x + 1)^2 have different minima."""
    if not isinstance(node, Binder) or isinstance(node, Limit | Integral | Series | SeriesProduct):
        return False
    if any(not need.subject.free.isdisjoint(node.bound) for need in needs(*node.children)):
        return True
    return any(_may_be_partial(part) for part in nodes(*node.children) if not part.free.isdisjoint(node.bound))


def _may_be_partial(node: Node) -> bool:
    if isinstance(node, Entry):
        return not all(at is None or isinstance(at, Index | Number) for at in (node.row, node.column))
    return isinstance(node, Binder | Derived) and not isinstance(node, Over)
