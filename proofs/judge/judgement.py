"""What the judge finds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from outcomes.status import Status, holds
from proofs.kernel.theorem import Refusal, Theorem
from symbolic import probability
from symbolic.refutation import Comparison, Counterexample
from symbolic.terms.claims import Claim

_UNKNOWN = Comparison("undecided")


@dataclass(frozen=True)
class Judgement:
    """What is known of a claim. It is proved exactly if there is a `theorem`; else `found` is the search's outcome."""

    theorem: Theorem | None = None
    found: Comparison = _UNKNOWN
    used: tuple[Claim, ...] = ()  # the hypotheses that the proof needs, or those that contradict each other
    conditions: tuple[Claim, ...] = ()  # what else the theorem assumes: that the claim's parts exist
    lowered: probability.Lowered | None = None  # for a claim about chance, what the theorem is about
    refutation: probability.Refutation | None = None  # and what the search among distributions found

    def __post_init__(self) -> None:
        if (self.theorem is not None and type(self.theorem) is not Theorem) or self.found.status == "proved":
            raise Refusal("only a theorem proves")

    @property
    def status(self) -> Status:
        return "proved" if self.theorem else self.found.status

    @property
    def counterexample(self) -> Counterexample | None:
        return self.found.counterexample

    @property
    def detail(self) -> str:
        """What was searched if the claim is tested, and what stood in the way if it is undecided."""
        return self.found.detail

    @property
    def is_contradictory(self) -> bool:
        return self.theorem is None and bool(self.used)

    def __bool__(self) -> bool:
        return holds(self.status)


def undecided(why: str, used: Sequence[Claim] = ()) -> Judgement:
    return Judgement(found=Comparison("undecided", detail=why), used=tuple(used))
