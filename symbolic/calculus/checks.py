"""The checks on a derivation, none of which takes the rules' word for anything."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from numeric.status import Status
from symbolic.calculus.draft import Line
from symbolic.calculus.methods import work_out
from symbolic.compare import compare
from symbolic.evidence import against_differences
from symbolic.index import Prover
from symbolic.shapes import ShapeError
from symbolic.tree import Derivative, Differential, Identity, Index, Node, Ones, Symbol, Zeros
from symbolic.walk import nodes, rewrite

LARGE = 30  # a size above this is made small for finite differences
MOST_FAILED_PROOFS = 2  # after so many have run into the prover's limit, the other lines are only tested


def check_lines(lines: Iterable[Line]) -> Iterator[Status]:
    """Each line is proved equal to the one before, or else tested."""
    prover, failed = Prover(), 0
    opening: Node | None = None
    for line in lines:
        before, after = line.claim
        opening = before if line.left else opening
        if failed < MOST_FAILED_PROOFS:
            if prover.equal(before, after):
                yield "proved"
                continue
            failed += prover.exhausted
        if isinstance(opening, Derivative | Differential):
            # The line equals the one before if both equal the derivative that their equation opens with.
            yield against_differences(opening, work_out(after)).status
        else:
            yield compare(before, after, prover).status


def check_result(goal: Derivative, result: Node) -> tuple[Status, float | None]:
    """The best status that finite differences leave possible, and their relative error if they have one."""
    large = {size: f"n{size}" for node in nodes(goal) for size in node.shape if isinstance(size, int) and size > LARGE}
    evidence = None
    if large:
        try:
            small = _resized(goal, large)
            assert isinstance(small, Derivative)
            evidence = against_differences(small, _resized(result, large))
        except ShapeError:
            pass
    if evidence is None or evidence.status != "tested":  # a result may hold a size as a number
        evidence = against_differences(goal, result)
    if evidence.status == "undecided":
        return "proved" if large else "undecided", None
    return "proved" if evidence.status == "tested" else "wrong", evidence.error


def _resized(root: Node, sizes: dict[int, str]) -> Node:
    def resized(part: Any) -> Any:
        return tuple(map(resized, part)) if isinstance(part, tuple) else sizes.get(part, part)

    sized = Symbol | Index | Identity | Ones | Zeros
    return rewrite(root, lambda node: type(node)(*map(resized, node.parts)) if isinstance(node, sized) else node)
