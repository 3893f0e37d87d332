"""Small changes to a tree, of the kinds that undo a slip. Nothing here knows whether a change helps."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import combinations, pairwise, product
from math import prod

from symbolic.terms import build, tree
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.shapes import SCALAR, ShapeError
from symbolic.terms.tree import Add, Mul, Named, Node, Symbol
from symbolic.terms.walk import free_indices, map_children, nodes, symbols

MAX_SITES = 120  # the parts of one tree that are tried, outermost first
MAX_TERMS = 24  # of a product that is multiplied out

_SMALL = 100  # a number that is written without decimals
_LISTS: dict[type[Node], Callable[..., Node]] = {
    Add: build.add,
    Mul: build.mul,
    tree.Hadamard: build.hadamard,
    tree.Div: build.div,
}


class Site:
    """One occurrence of a part in a tree."""

    def __init__(self, node: Node, parent: Site | None = None, position: int = 0) -> None:
        self.node, self.parent, self.position = node, parent, position

    @cached_property
    def is_term(self) -> bool:
        """Whether a sign or a factor can stand here: before the whole, a term, an argument or an exponent."""
        above = self.parent.node if self.parent else None
        if isinstance(above, tree.Power):
            return self.position == 1
        return above is None or isinstance(above, Add | tree.Apply | tree.Extreme | tree.Indicator | tree.Softmax)

    @property
    def is_exponent(self) -> bool:
        return self.parent is not None and isinstance(self.parent.node, tree.Power) and self.position == 1

    def put(self, new: Node) -> Node | None:
        """The whole tree with `new` here, or None if the shapes then do not fit."""
        site = self
        try:
            while site.parent:
                new, site = _with_child(site.parent.node, site.position, new), site.parent
        except ShapeError:
            return None
        return new


def _with_child(node: Node, position: int, new: Node) -> Node:
    if isinstance(node, Named):
        return new
    if rebuild := _LISTS.get(type(node)):
        return rebuild(*node.children[:position], new, *node.children[position + 1 :])
    if isinstance(node, tree.Derivative) and position == 0:  # the variable stays, even if it is the same name
        return tree.Derivative(new, node.variable, node.order, node.at)
    return map_children(node, lambda child: new if child is node.children[position] else child)


def sites(root: Node, definitions: bool = False) -> list[Site]:
    """The parts of a tree, with or without those inside its definitions."""
    found: list[Site] = []
    queue = deque([Site(root)])
    while queue and len(found) < MAX_SITES:
        site = queue.popleft()
        found.append(site)
        node = site.node
        for position, child in enumerate(node.children):
            own = position == 0 if isinstance(node, tree.Entry | Named) else position or not isinstance(node, tree.Over)
            named = isinstance(node, tree.Derivative | tree.Differential) and position == 1
            named |= isinstance(node, tree.Indicator) and isinstance(child, tree.Index)  # a position has no sign
            own = own and not (named or child in getattr(node, "bound", ()) or isinstance(child, FunctionSymbol))
            if own and (definitions or not isinstance(node, Named)):
                queue.append(Site(child, site, position))
    return found


def times(factor: Node, node: Node) -> Node:
    """A multiple as a person would write it: with the signs of a difference turned, and with a divisor cancelled."""
    if factor is build.MINUS_ONE and isinstance(node, Add):
        return build.add(*map(build.neg, node.terms))
    if isinstance(factor, tree.Div) and isinstance(node, Mul) and factor.denominator in node.factors:
        k = node.factors.index(factor.denominator)
        return build.mul(factor.numerator, *node.factors[:k], *node.factors[k + 1 :])
    return build.mul(factor, node)


def without(node: Node, dropped: tuple[int, ...]) -> Node | None:
    """A sum or product with some of its parts left out."""
    try:
        return _LISTS[type(node)](*(child for k, child in enumerate(node.children) if k not in dropped))
    except ShapeError:
        return None


def reorderings(node: Mul) -> Iterator[Node]:
    """The product with two factors swapped, with a run of them moved to an end, or backwards."""
    scalars = [factor for factor in node.factors if factor.shape == SCALAR]
    chain = [factor for factor in node.factors if factor.shape != SCALAR][:8]
    orders = [chain[::-1]]
    for a, b in combinations(range(len(chain)), 2):
        orders.append([*chain[:a], chain[b], *chain[a + 1 : b], chain[a], *chain[b + 1 :]])
        orders.append([*chain[:a], *chain[b:], *chain[a:b]])
        orders.append([*chain[a + 1 : b + 1], *chain[: a + 1], *chain[b + 1 :]])
    for order in dict.fromkeys(map(tuple, orders)):
        if list(order) != chain and all(a.shape[1] == b.shape[0] for a, b in pairwise(order)):
            yield build.mul(*scalars, *order)


def misprinted(parts: list[Site], other: Node) -> Iterator[tuple[Site, Node]]:
    """Each name and index of a tree, with another in its place. It keeps both, so neither stands for the other."""
    own = Counter[Node](site.node for site in parts if isinstance(site.node, Symbol | Named))
    shared = [name for name in nodes(other) if name in own]
    for site in parts:
        node = site.node
        if own[node] > 1 and node in shared:
            yield from ((site, name) for name in shared if name is not node and name.shape == node.shape)
        elif isinstance(node, tree.Entry):
            known = dict.fromkeys([*_indices_at(site), *free_indices(other)])
            for old in [index for index in node.children[1:] if isinstance(index, tree.Index)]:
                for new in (index for index in known if index is not old and index.size == old.size):
                    yield site, tree.Entry(node.arg, *(new if at is old else at for at in (node.row, node.column)))


def renumbered(parts: list[Site]) -> Iterator[tuple[Site, Node]]:
    """Each small whole number, and the lower part of each fraction, one more and one less."""
    for site in parts:
        if isinstance(site.node, tree.Number) and site.parent:
            top, bottom = site.node.value.as_integer_ratio()
            for step in (-1, 1):
                value = Fraction(top + step) if bottom == 1 else Fraction(top, bottom + step)
                if value * top > 0 and max(abs(top), bottom) < _SMALL:
                    yield site, build.number(value)


def entries_in_reach(parts: list[Site], other: Node) -> Iterator[tuple[Site, Node]]:
    """Each term, with each entry of a vector of the other tree that it may have lost as a factor."""
    vectors = [name for name in symbols(other) if name.shape[1] == 1 and not name.is_scalar]
    for site in parts:
        if site.is_term or (site.parent and isinstance(site.parent.node, tree.Sum)):
            for index, vector in product(dict.fromkeys([*_indices_at(site), *free_indices(other)]), vectors):
                if index.size == vector.shape[0]:
                    yield site, tree.Entry(vector, index, None)


def _indices_at(site: Site) -> list[tree.Index]:
    """Those that are bound round a part, or free in the whole."""
    found: list[Node] = []
    while site.parent:
        site = site.parent
        found += getattr(site.node, "bound", ())
    return [index for index in dict.fromkeys([*found, *free_indices(site.node)]) if isinstance(index, tree.Index)]


def multiplied_out(root: Node, definitions: bool = True) -> list[Node]:
    """Terms that add up to the tree. A part that would give too many stays whole."""
    memo: dict[Node, list[Node]] = {}

    def terms(node: Node) -> list[Node]:
        if node not in memo:
            found = split(node)
            memo[node] = found if 1 < len(found) <= MAX_TERMS else [node]
        return memo[node]

    def products(combine: Callable[..., Node], *factors: Node) -> list[Node]:
        choices = [terms(factor) for factor in factors]
        return [combine(*choice) for choice in product(*choices)] if 1 < prod(map(len, choices)) <= MAX_TERMS else []

    def split(node: Node) -> list[Node]:
        match node:
            case Add():
                filled = [t if t.shape == node.shape else build.mul(t, build.ones(node.shape)) for t in node.terms]
                return [part for term in filled for part in terms(term)]
            case Mul() | tree.Hadamard():
                return products(_LISTS[type(node)], *node.children)
            case tree.Power(tree.Norm(vector, 2), build.TWO) if vector.shape[1] == 1:
                return products(build.dot, vector, vector)
            case tree.Power(base, build.TWO):
                return products(build.hadamard, base, base)
            case tree.MatrixPower(base, 2):
                return products(build.mul, base, base)
            case Named() if definitions:
                return terms(node.body)
            case tree.Sum(index, body, conditions):
                return [tree.Sum(index, part, conditions) for part in terms(body)]
            case tree.Transpose() | tree.Trace() | tree.Total() | tree.DiagMatrix() | tree.Entry() | tree.Div():
                parts = terms(node.children[0])
                return [_with_child(node, 0, part) for part in parts] if len(parts) > 1 else []
        return []

    return terms(root)
