"""Canonical names for the indices of a summed product, by colour refinement.

Any naming gives a sum of the same value, so a fault here could lose a proof but never make one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from symbolic.index.forms import DIMS, Token


def orders(tokens: Sequence[Token], bound: set[int], spend: Callable[[int], None]) -> Iterator[list[int]]:
    """Orders of the indices, the free ones first. The set of orders does not depend on the indices' present names."""
    colours = {i: i % DIMS + DIMS * (i in bound) for _, indices, _ in tokens for i in indices if i >= 0}
    return _search(tokens, bound, colours, spend)


def _search(
    tokens: Sequence[Token], bound: set[int], colours: dict[int, int], spend: Callable[[int], None]
) -> Iterator[list[int]]:
    classes = len(set(colours.values()))
    while classes < len(colours):
        spend(len(tokens))
        colours = _refined(tokens, colours)
        before, classes = classes, len(set(colours.values()))
        if classes == before:
            break
    order = sorted(colours, key=colours.__getitem__)
    if classes == len(colours):
        yield order
        return
    tied = next(colours[a] for a, b in zip(order, order[1:], strict=False) if colours[a] == colours[b])  # noqa: RUF007
    alike = [index for index in order if colours[index] == tied]
    # Summed indices that refinement cannot tell apart can be swapped, in all but some highly regular graphs.
    for chosen in alike[:1] if alike[0] in bound else alike:
        yield from _search(tokens, bound, {i: 2 * colour + (i != chosen) for i, colour in colours.items()}, spend)


def _refined(tokens: Sequence[Token], colours: Mapping[int, int]) -> dict[int, int]:
    """Colours that also tell apart indices whose neighbours differ."""
    uses: dict[int, list[Any]] = {index: [] for index in colours}
    for atom, indices, exponent in tokens:
        around = [colours.get(index, index) for index in indices]
        if atom.symmetries:
            around.sort()
        for position, index in enumerate(indices):
            if index >= 0:
                uses[index].append((atom.number, 0 if atom.symmetries else position, exponent, around))
    refined = {}
    rank, last = 0, None
    for *signature, index in sorted([(colours[index], sorted(found), index) for index, found in uses.items()]):
        rank += signature != last
        refined[index], last = rank, signature
    return refined
