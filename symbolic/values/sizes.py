"""Sizes in a search. A large fixed size, such as the 784 of `x: 784`, may have a small one stand in for it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping

from symbolic.terms import shapes, tree
from symbolic.terms.claims import Relation
from symbolic.terms.shapes import Dim
from symbolic.terms.tree import Node
from symbolic.terms.walk import nodes

Sizes = Mapping[str, int]  # of each letter, and under "784" of what stands in for 784

LARGE = 30


def length(dim: Dim, sizes: Sizes) -> int:
    """The value of a size, or of its stand-in.

    >>> length("d+1", {"d": 2}), length(784, {}), length(784, {"784": 4})
    (3, 784, 4)
    """
    if isinstance(dim, str):
        return shapes.length(dim, sizes)
    return sizes.get(str(dim), dim) if dim > LARGE else dim


def is_large(dim: Dim) -> bool:
    return isinstance(dim, int) and dim > LARGE


def in_proportion(sizes: Sizes, floor: int) -> Sizes:
    """The sizes with their stand-ins raised above `floor`, and to the order and parity of what they stand for.

    Order decides which inverses exist, and parity the sign of `det(-A)`.

    >>> in_proportion({"60000": 1, "784": 1, "k": 1}, 1)
    {'60000': 4, '784': 2, 'k': 1}
    """
    raised = dict(sizes)
    for name in sorted(filter(str.isdigit, sizes), key=int):
        floor = max(floor + 1, sizes[name])
        floor = raised[name] = floor + (floor + int(name)) % 2
    return raised


def to_scale(fixed: Collection[int], more: int = 0) -> Sizes:
    """Stand-ins for the large ones among some sizes, in nearly their ratios, which decide the ranks of sums.

    >>> to_scale([1, 40, 100, 60000])
    {'40': 4, '100': 10, '60000': 16}
    """
    large = sorted(filter(is_large, fixed))
    floor = max([1, *(size for size in fixed if not is_large(size))])
    least = max(4, 3 * floor) + more
    scaled = in_proportion({str(size): min(size * least // large[0], 4 * least) for size in large}, floor)
    return {name: min(size, int(name)) for name, size in scaled.items()}


def size_bounds(parts: Iterable[Node]) -> Iterator[int]:
    """The numbers with which sizes and indices alone are compared, as in `i <= 500`. A search must pass them."""
    for part in parts:
        compares = isinstance(part, tree.Indicator | tree.Extreme | Relation)
        if compares and part.contains(tree.Size, tree.Index) and not part.contains(tree.Symbol):
            yield from (int(abs(n.value)) for n in nodes(part) if isinstance(n, tree.Number) and abs(n.value) >= 3)


def may_count(parts: Iterable[Node]) -> bool:
    """Whether a number among the parts may be tied to a large size, as in `tr(I) - 784` or `28^2`."""
    return any(
        max(abs(part.value.numerator), part.value.denominator) > LARGE // 3
        if isinstance(part, tree.Number)
        else isinstance(part, tree.Power | tree.Mul | tree.Apply) and not part.free
        for part in parts
    )
