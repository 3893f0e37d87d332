"""The settings in which a claim is searched, from the smallest."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, product

from symbolic.refutation.grounding import Setting
from symbolic.refutation.sequences import members, truth
from symbolic.terms import build, tree
from symbolic.terms.binders import Series, SeriesProduct
from symbolic.terms.calls import Call, FunctionSymbol
from symbolic.terms.claims import And, Claim, ForAll, Relation
from symbolic.terms.shapes import Dim, summands
from symbolic.terms.tree import Index, Node, Symbol
from symbolic.terms.walk import free_indices, nodes, substitute
from symbolic.values.functions import ABSOLUTE, CUBE, EXPONENTIAL, SINE, SOFTPLUS, SQUARE
from symbolic.values.sizes import Sizes, length, size_bounds

_FAR = 50, 1000, 10**6
_COUNTED = 200  # the largest number in a claim that sizes are chosen to pass


def letters_in(*roots: Node) -> list[str]:
    dims: set[Dim] = set()
    for node in nodes(*roots):
        dims.update(node.shape)
        if type(node) is Index:
            dims.add(node.size)
        elif type(node) is tree.Size:
            dims.add(node.name)
        elif type(node) is FunctionSymbol:
            dims.update(dim for shape in (node.gives, *node.takes) for dim in shape)
    return sorted({part for dim in dims for part in summands(dim) if isinstance(part, str)})


def counters(roots: Sequence[Node]) -> list[Symbol]:
    """The free names that say which members of a sequence are meant."""
    places: list[Node] = [position for member in members(*roots) for position in member.arguments]
    for node in nodes(*(root for root in roots if members(root))):
        if isinstance(node, Series | SeriesProduct) and members(node):
            places += [node.start, node.stop]
        elif isinstance(node, Relation) and not members(node) and any(name in node.free for name in _bound(roots)):
            places.append(node)
    free = frozenset().union(*(root.free for root in roots))
    found = [name for name in nodes(*places) if isinstance(name, Symbol) and name in free and name.is_scalar]
    return [name for name in found if name.has("integer") or not name.properties - {"positive"}]


def _bound(roots: Sequence[Node]) -> list[Node]:
    each = [node.variable for node in nodes(*roots) if isinstance(node, ForAll)]
    return [variable for variable in each if isinstance(variable, Symbol) and variable.has("integer")]


def _numbers(roots: Sequence[Node], names: Sequence[Node]) -> list[int]:
    """The numbers with which a size or a counter is compared."""
    found: set[int] = set()
    for node in nodes(*roots):
        counts = node.contains(tree.Size, Index, tree.Total, tree.Norm) or not node.free.isdisjoint(names)
        if counts and isinstance(node, Relation | tree.Indicator | tree.Extreme):
            found |= {int(abs(part.value)) for part in nodes(node) if isinstance(part, tree.Number)}
    return sorted({*(number for number in found if 2 < number <= _COUNTED), *size_bounds(nodes(*roots))})[-3:]


def _all_sizes(letters: Sequence[str], least: int, numbers: Sequence[int], arrays: bool) -> Iterator[Sizes]:
    """Equal small sizes, unequal ones in each order, and then larger ones: huge ones unless there are `arrays`."""
    choices = [(least + more,) * len(letters) for more in (0, 1)]
    choices += islice(sorted(product((least, least + 1), repeat=len(letters)), key=sum), 7) if len(letters) < 8 else ()
    rising = [least + 1 + k % 3 for k in range(len(letters))]
    choices += [(least + 2,) * len(letters), tuple(rising), tuple(rising[::-1]), (least + 4,) * len(letters)]
    if not arrays:  # counts far apart, as the n and k of a binomial coefficient may be
        choices += [tuple(least + 1 + 3 * (own == k) for own in range(len(letters))) for k in range(len(letters))]
    for number in numbers:
        choices += [(number + more,) * len(letters) for more in (0, 1)]
        choices += [tuple(number + 1 if own == k else 2 for own in range(len(letters))) for k in range(len(letters))]
    choices.append((least + 8,) * len(letters))
    choices += [(far,) * len(letters) for far in _FAR[: 2 if arrays else None]]
    return (dict(zip(letters, choice, strict=True)) for choice in dict.fromkeys(choices))


def _values(name: Node, sizes: Sizes, numbers: Sequence[int]) -> list[int]:
    if isinstance(name, Index):
        last = length(name.size, sizes)
        return list(dict.fromkeys([1, min(2, last), last]))
    assert isinstance(name, Symbol)
    return list(dict.fromkeys([1, 2, *[0] * (not name.has("positive")), 3, 5, *(n + 1 for n in numbers if n < 30), 15]))


def _shuffled(options: list[list[int]]) -> Iterator[tuple[int, ...]]:
    """All choices, those of earlier options first."""
    places = islice(product(*(range(len(each)) for each in options)), 500)
    return (tuple(each[k] for each, k in zip(options, at, strict=True)) for at in sorted(places, key=sum))


def settings(claim: Claim | None, hypotheses: Sequence[Claim]) -> Iterator[Setting]:
    """Those that no hypothesis on sizes and counters alone rules out. Sizes, counts and functions all grow in turn."""
    roots = [*([claim] if claim else []), *hypotheses]
    names: list[Node] = [*free_indices(*roots), *counters(roots)]
    entries = [node for node in nodes(*roots) if isinstance(node, tree.Entry)]
    sides = [side for node in entries for side in zip((node.row, node.column), node.arg.shape, strict=True)]
    least = max((int(at.value) for at, dim in sides if isinstance(at, tree.Number) and isinstance(dim, str)), default=1)
    numbers = _numbers(roots, names)
    calls = [node for node in nodes(*roots) if isinstance(node, Call)]
    profiles = [SQUARE]
    if any(isinstance(node, FunctionSymbol) and not node.is_sequence for node in nodes(*roots)):
        profiles += [CUBE, *[ABSOLUTE] * (not any(any(call.orders) for call in calls)), EXPONENTIAL, SINE, SOFTPLUS]
    plain = And(tuple(part for part in hypotheses if part.free <= set(names)))

    @cache
    def at_counts(*values: int) -> Node:
        return substitute(plain, dict(zip(names, map(build.number, values), strict=True))) if plain.free else plain

    waiting: dict[int, list[Setting]] = defaultdict(list)  # by rank
    rank = 0
    for sizes in _all_sizes(letters_in(*roots), least, numbers, not all(node.is_scalar for node in nodes(*roots))):
        choices = _shuffled([_values(name, sizes, numbers) for name in names])
        allowed = list(islice((at for at in choices if truth(at_counts(*at), sizes) is not False), 9))
        for (j, at), (k, profile) in product(enumerate(allowed), enumerate(profiles)):
            waiting[rank + j + k].append(Setting(sizes, dict(zip(names, at, strict=True)), profile))
        if allowed:
            yield from waiting.pop(rank)
            rank += 1
    for rank in sorted(waiting):
        yield from waiting[rank]
