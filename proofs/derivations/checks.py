"""The checks on a derivation, none of which takes the rules' word for anything."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from outcomes.status import Status
from proofs.judge import judge_equal, judge_rewriting
from symbolic.calculus.draft import Line
from symbolic.calculus.finite_differences import against_differences
from symbolic.calculus.methods import work_out
from symbolic.index import Prover
from symbolic.terms.tree import Derivative, Differential, Node
from symbolic.terms.walk import nodes

LARGE = 30  # above this size, finite differences may be out of reach, and then the proof stands alone
MOST_FAILED_PROOFS = 2  # after so many have run into the prover's limit, the other lines are only tested


def check_lines(lines: Iterable[Line]) -> Iterator[Status]:
    """Each line is proved equal to the one before, or else tested."""
    prover, failed = Prover(), 0
    opening: Node | None = None
    for line in lines:
        before, after = line.claim
        opening = before if line.left else opening
        if failed < MOST_FAILED_PROOFS:
            if found := judge_rewriting(before, after, prover):
                yield found.status
                continue
            failed += prover.exhausted
        if isinstance(opening, Derivative | Differential):
            # The line equals the one before if both equal the derivative that their equation opens with.
            yield against_differences(opening, work_out(after)).status
        else:
            yield judge_equal(before, after, (), prover).status


def check_result(goal: Derivative, result: Node) -> tuple[list[Status], float | None]:
    """The objection that finite differences raise, if any, and their relative error if they have one."""
    evidence = against_differences(goal, result)
    large = any(isinstance(size, int) and size > LARGE for node in nodes(goal) for size in node.shape)
    if evidence.status == "undecided":
        return [] if large else ["undecided"], None
    return [] if evidence.status == "tested" else ["wrong"], evidence.error
