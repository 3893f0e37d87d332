"""One relation in its chain: its mark if it holds, and what its form says of its role."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from proofs.answers.lines import blame, edits, repairs, roles
from proofs.answers.lines.attempts import (
    Attempt,
    Link,
    Rules,
    derivatives,
    names_of,
)
from proofs.answers.lines.blame import NO_SLIPS
from proofs.answers.lines.conditions import unsaid
from proofs.answers.lines.grounds import Grounds
from proofs.answers.lines.marks import Mark, as_written, shown
from proofs.answers.lines.memory import Fact, Memory
from proofs.answers.lines.numerals import is_near, is_within_rounding
from proofs.answers.lines.readings import Readings
from proofs.answers.lines.roles import Role
from proofs.answers.lines.statements import EQUALS, Statement, is_derivative, is_zero, spelling
from proofs.answers.lines.trial import Trial
from proofs.answers.verdict import Verdict
from symbolic.reader import IllShaped, Side
from symbolic.terms.claims import conjuncts

LONG = 8  # tokens. Sides this long are not a sign away from each other by chance

_WORDS: dict[Role, str] = {
    "claim": "",
    "definition": "a definition",
    "assumption": "an assumption, or an equation that is being solved",
    "update": "an update rule",
    "question": "asked or denied, and not claimed",
}


@dataclass(frozen=True)
class Plan:
    """What is done with a relation: it is judged as a claim, and if it does not hold it has the role `otherwise`."""

    otherwise: Role = "claim"
    leans: bool = True  # whether it may follow from earlier lines
    slips: frozenset[str] = field(default=blame.SLIPS)  # the mistakes that show that it was a claim all the same
    is_ticked: bool = True  # false for a condition, which is no claim even if it happens to hold


class Step:
    def __init__(self, statement: Statement, link: Link, memory: Memory, rules: Rules, is_opening: bool) -> None:
        self.statement, self.link, self.memory, self.rules = statement, link, memory, rules
        self.is_opening = is_opening
        self.trial = Trial(link, memory, rules)
        self.grounds = Grounds(self.trial, statement, is_opening)
        self._probed: Attempt | None = None

    @property
    def is_worked(self) -> bool:
        """Whether it is offered as a result. A long formula for a derivative is, even after "let" or "setting"."""
        link, stance = self.link, self.statement.cue.stance
        is_slope = is_derivative(link.left) and len(link.right.tokens) >= 2 * LONG and not link.is_order
        return stance in ("", "concludes") or (is_slope and stance in ("supposes", "introduces"))

    def instead(self, link: Link) -> Step:
        """The step with something else in the place of its left side."""
        return Step(self.statement, link, self.memory, self.rules, is_opening=False)

    def mark(self, role: Role, verdict: Verdict | None = None, **more: object) -> Mark:
        words = {"words": _WORDS[role]} | more
        return Mark(self.statement, self.link.right, role, verdict, **words)  # type: ignore[arg-type]

    def labelling(self) -> Mark:
        """The mark of a left side that only names the right. A typed one is read too, to be shown."""
        return self.mark("definition", attempt=None if self.rules.is_document else self.trial.readings.read())

    def judged(self, attempt: Attempt) -> Mark:
        return self.mark("claim", shown(as_written(attempt, self.trial), self.rules.is_document), attempt=attempt)

    def acquit(self, plan: Plan, first: Attempt | None = None, searches: bool = False) -> Mark | None:
        """The mark of a step that holds."""
        attempt = self.trial.run(first, plan.leans)
        if attempt and not plan.is_ticked:
            return self.mark(plan.otherwise, attempt=attempt)
        if searches and plan.leans and self.rules.is_document:
            best = self.trial.best
            is_claimed = (self.by_form(plan, best) if best and not attempt else plan).slips
            attempt = self.trial.search(attempt) if is_claimed or (plan.slips and self.link.is_order) else attempt
        if attempt is None and self.rules.is_document:
            attempt = self._as_rounded() or self._in_other_layout()
        if attempt and (verdict := repairs.untransposed(self.trial, attempt)) is not None:
            return self.mark("claim", verdict)
        is_alone = self.rules.is_document and len(self.statement.sides) == 2  # in a chain, it cites that line
        if attempt and is_alone and (line := _line_assuming(attempt)):
            return self.mark("assumption", words=f"it repeats line {line}", repeats=True)
        return self.judged(self.trial.afresh(attempt)) if attempt else None

    def _variant(self, right: Side, note: str) -> Attempt | None:
        attempt = Trial(replace(self.link, right=right), self.memory, self.rules).run()
        return attempt and replace(attempt, note=f"{note} {attempt.note}".strip())

    def _as_rounded(self) -> Attempt | None:
        numbers = [token.text for token in self.link.right.tokens if token.kind == "number"]
        if self.link.right.relation != "=" or not any("." in number or "e" in number for number in numbers):
            return None
        found = self._variant(replace(self.link.right, relation="≈"), "Here = is read as ≈.")
        is_coarse = len(numbers) == 1 and re.fullmatch(r"0?\.\d", numbers[0])  # 0.99 is not cut off to 0.9
        return None if found and is_coarse and not self.is_rounded() else found

    def _in_other_layout(self) -> Attempt | None:
        if not self.may_be_turned():
            return None
        return self._variant(edits.transposed(self.link.right), "The layout is the other one.")

    def may_be_turned(self) -> bool:
        """Whether the shapes may misfit only by the layout of a derivative. A course may have made gradients rows."""
        if not isinstance(error := self.trial.error, IllShaped) or not self.link.right.tokens or self.link.is_turned:
            return False
        is_other = is_derivative(self.link.left) and error.cause.startswith("cannot compare")
        if is_other and self.rules.is_document and self._is_jacobian():
            return True
        return self.link.any_layout or (is_other and "(row" in error.cause and bool(self.memory.gap))

    def _is_jacobian(self) -> bool:
        left = self.link.left
        alone = Readings(Link(left, replace(left, relation="=")), self.memory, self.rules).best()
        return alone is not None and any(not slope.arg.is_scalar for slope in derivatives(alone.relation))

    def is_rounded(self) -> bool:
        trial = self.trial
        is_close = not self.link.is_order and any(is_near(attempt, self.link) for attempt in trial.failed)
        return is_close or any(is_within_rounding(fullest, trial.readings) for fullest in blame.refuted(trial)[:1])

    def condition(self, attempt: Attempt) -> str:
        """Under which a refuted attempt holds. Its verdict then says so."""
        if attempt is not self._probed:
            self._probed, condition = attempt, unsaid(self.trial, attempt) or attempt.verdict.holds_if
            attempt.verdict = replace(attempt.verdict, holds_if=condition)
        return attempt.verdict.holds_if

    def by_form(self, plan: Plan, best: Attempt) -> Plan:
        """The plan, now that the form of the relation is known."""
        cue, link = self.statement.cue, self.link
        if plan.otherwise not in ("claim", "assumption") or not best.halves:
            return plan
        if link.premise and not all(fact.is_sound and fact.accuses for fact in link.premise):
            return Plan("assumption", slips=NO_SLIPS)
        if link.premise:
            is_sure = self.statement.arrow or (self.statement.is_row and link.premise[0].thread == link.thread)
            return plan if is_sure else replace(plan, otherwise="assumption")
        if cue.general and cue.stance != "supposes" and derivatives(best.relation):
            return plan
        is_drawn = link.is_order and cue.stance == "concludes" and any(a.hypotheses for a in self.trial.failed)
        if is_drawn and all(map(names_of, best.halves)):
            return plan
        ends = link.right is self.statement.sides[-1] or (
            is_derivative(link.left) and is_zero(self.statement.sides[-1])
        )
        if roles.is_pinning(best) and (self.is_opening or (ends and is_zero(link.right))):
            is_example = any(blame.is_arithmetic(attempt, self.memory.thought) for attempt in self.trial.failed)
            is_sure = is_example and cue.stance in ("", "concludes") and not is_zero(link.right)
            is_sure &= not any(map(roles.is_name, best.halves))
            return plan if is_sure else Plan("assumption", slips=NO_SLIPS)
        if self.is_opening and roles.is_symmetry(best):
            return Plan("assumption", slips=NO_SLIPS)
        if link.is_order and all(roles.is_lone_name(side, self.memory) for side in link.sides):
            return Plan("assumption", slips=NO_SLIPS)
        is_order = link.right.relation not in EQUALS and len(self.statement.sides) == 2
        if self.is_opening and ((roles.is_condition(best) and not roles.is_known_mean(self.trial.failed)) or is_order):
            is_plain = all(map(roles.is_expanded, best.halves)) or is_order
            return Plan("assumption", slips=NO_SLIPS if is_plain else plan.slips)
        return plan


def _line_assuming(attempt: Attempt) -> int:
    """The line that takes on trust just what a step says. A tick for the step would be circular."""
    if attempt.premise or attempt.relation not in attempt.verdict._used:
        return 0
    facts = (fact for claim, fact in attempt.hypotheses.items() if attempt.relation in conjuncts(claim))
    return next((fact.line for fact in facts if not fact.is_shown), 0)


def is_restated(link: Link, facts: list[Fact]) -> Fact | None:
    """The fact that a step only says again."""
    own = spelling(link.left), link.right.relation, spelling(link.right)
    return next((f for f in reversed(facts) if (spelling(f.left), f.right.relation, spelling(f.right)) == own), None)
