"""What a check finds."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from outcomes.status import Status, holds
from proofs.answers.mistakes import HINTS, Detail, Mistake
from proofs.judge import Judgement
from proofs.kernel.theorem import Theorem, require
from symbolic.formula import Formula
from symbolic.terms.claims import Claim
from symbolic.terms.tree import Node
from symbolic.values.pair import Counterexample, as_array


@dataclass(frozen=True)
class Verdict:
    """Whether an answer is right, and if not, why. It is true if the status is proved or tested."""

    status: Status
    message: str
    mistake: Mistake | None = None
    counterexample: dict[str, Any] | None = None  # values by name, as `Formula.evaluate` takes them
    values: dict[str, Any] | None = None  # what was compared there, by what it is; None where it does not exist
    answer: Formula | None = None  # None if its shapes do not fit
    equated: Formula | None = None  # the other side, if the answer is an equation
    reference: Formula | None = None
    solution: Formula | None = None  # the reference, worked out
    correction: Formula | None = None  # the answer, repaired
    conditions: tuple[str, ...] = ()  # under which the reference exists
    warnings: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    readings: tuple[str, ...] = ()
    given: str = ""
    reason: str = ""  # what a proved step follows from
    holds_if: str = ""  # a hypothesis under which a wrong step would be proved
    _by: Node | None = None  # the factor, or the other name, that the repair brings in
    _detail: Detail = ""
    _reading: str = ""  # the reading that was taken, if it is not the first
    _theorem: Theorem | None = None
    _used: tuple[Claim, ...] = ()  # the hypotheses that the proof or the repair needs, or those that clash
    _witness: Counterexample | None = None
    _place: str = ""  # the text whose shapes do not fit, with the spot marked

    def __post_init__(self) -> None:
        require(self.status != "proved" or type(self._theorem) is Theorem, "only a theorem proves")

    def __bool__(self) -> bool:
        return holds(self.status)

    def withholding(self) -> Verdict:
        """The status and the kind of mistake, with nothing that gives the solution away."""
        message = HINTS[self.mistake] if self.mistake else self.message
        kept = "answer", "equated", "warnings", "readings", "given", "_place", "_theorem", "_used"
        own = {name: getattr(self, name) for name in kept}
        return Verdict(self.status, message, self.mistake, **own)

    def in_doubt(self, message: str) -> Verdict:
        """No verdict, on the same reading of the answer, since that reading may not be its author's."""
        kept = "answer", "equated", "reference", "readings", "given"
        return Verdict("undecided", message, **{name: getattr(self, name) for name in kept})

    def with_witness(self, found: Counterexample | None, like: Node, left: str, right: str) -> Verdict:
        """This verdict with a counterexample, whose two values have the shape of `like` and these names."""
        if found is None:
            return self
        values = {left: found.left and as_array(found.left, like), right: as_array(found.right, like)}
        return replace(self, counterexample=found.values, values=values, _witness=found)


def unrefuted(found: Judgement, proved: str) -> Verdict:
    """The verdict for a judgement that is not `wrong`, with this message if it is proved."""
    if found.status == "tested":
        return Verdict("tested", f"No proof was found, but no difference either, in {found.detail}.")
    if found.status == "undecided":
        return Verdict("undecided", f"This could not be decided: {found.detail}.")
    return Verdict(found.status, proved, _theorem=found.theorem, _used=found.used)
