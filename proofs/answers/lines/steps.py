"""The role and the verdict of one relation in its chain."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from outcomes.errors import InputError
from proofs.answers.equality import ill_shaped
from proofs.answers.lines import blame, edits, repairs, roles
from proofs.answers.lines.attempts import (
    Attempt,
    Link,
    Rules,
    derivatives,
    lone_names,
    names_of,
)
from proofs.answers.lines.blame import NO_SLIPS
from proofs.answers.lines.conditions import slip_under_unsaid, unsaid
from proofs.answers.lines.grounds import Grounds
from proofs.answers.lines.marks import UNREAD, Mark, as_written, shown
from proofs.answers.lines.memory import Fact, Memory
from proofs.answers.lines.numerals import ROUNDED, is_near, is_within_rounding
from proofs.answers.lines.readings import Readings
from proofs.answers.lines.roles import Role
from proofs.answers.lines.statements import EQUALS, Statement, is_derivative, is_zero, spelling
from proofs.answers.lines.trial import Trial
from proofs.answers.verdict import Verdict
from symbolic.probability import involves
from symbolic.reader import IllShaped, Side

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
        if searches and plan.leans and self.rules.is_document:
            best = self.trial.best
            is_claimed = (self._by_form(plan, best) if best and not attempt else plan).slips
            attempt = self.trial.search(attempt) if is_claimed or (plan.slips and self.link.is_order) else attempt
        if attempt is None and self.rules.is_document:
            attempt = self._as_rounded() or self._in_other_layout()
        if attempt and (verdict := repairs.untransposed(self.trial, attempt)) is not None:
            return self.mark("claim", verdict)
        return self.judged(attempt) if attempt else None

    def _variant(self, right: Side, note: str) -> Attempt | None:
        attempt = Trial(replace(self.link, right=right), self.memory, self.rules).run()
        return attempt and replace(attempt, note=f"{note} {attempt.note}".strip())

    def _as_rounded(self) -> Attempt | None:
        numbers = [token.text for token in self.link.right.tokens if token.kind == "number"]
        if self.link.right.relation != "=" or not any("." in number or "e" in number for number in numbers):
            return None
        found = self._variant(replace(self.link.right, relation="≈"), "Here = is read as ≈.")
        is_coarse = len(numbers) == 1 and re.fullmatch(r"0?\.\d", numbers[0])  # 0.99 is not cut off to 0.9
        return None if found and is_coarse and not self._is_rounded() else found

    def _in_other_layout(self) -> Attempt | None:
        if not self._may_be_turned():
            return None
        return self._variant(edits.transposed(self.link.right), "The layout is the other one.")

    def _may_be_turned(self) -> bool:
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

    def settle(self, plan: Plan) -> Mark:
        """The mark of a step that did not hold."""
        trial = self.trial
        best = trial.best
        is_unknown = best is None or best.verdict.status != "wrong" or lone_names(best)
        other = blame.in_other_reading(trial) if is_unknown and plan.slips and self.rules.is_document else None
        if other and self.grounds.is_slip(other):
            return self.judged(other)
        if best is None or (isinstance(trial.error, IllShaped) and not self.rules.is_document):
            error = trial.error or InputError(trial.misread or "no reading fits the way that its names are used")
            return self._unread(plan, error)
        if not self.rules.is_document:
            return self.mark(plan.otherwise, attempt=best) if plan.otherwise != "claim" else self._strictly(best)
        plan = self._by_form(plan, best)
        other = repairs.unsolved(trial) if plan.slips else None
        if other and other.verdict.mistake != "other" and not (self.memory.gap and self.grounds.is_other_case(other)):
            return self.judged(other)
        stranger = self._stranger(best)
        other = repairs.in_general(trial) if plan.slips and not stranger else None
        other = other or (repairs.by_proof(trial) if plan.slips and not self.is_opening else None)
        if other and other.verdict.mistake in plan.slips and self.grounds.is_slip(other):
            return self.judged(other)
        if stranger:
            if plan.slips and (other := self.grounds.uncancelled(stranger)):
                return self.judged(other)
            if plan.otherwise != "claim":
                return self.mark(plan.otherwise, attempt=best)
            return self._lacking(best, stranger, "{} stands on one side only, and what it is was not found")
        if plan.slips and self._is_rounded():
            return self.judged(replace(best, verdict=ROUNDED))
        attempt = blame.diagnosed(trial) if plan.slips else None
        if attempt and self._is_datum(attempt):
            return self.mark("assumption", attempt=best)
        if attempt and self._is_renamed(attempt):
            return self.judged(replace(attempt, verdict=blame.doubted(attempt.verdict, "it may be a new value")))
        is_strict, is_claim = plan.slips is blame.SLIPS, plan.otherwise == "claim"
        if attempt and attempt.verdict.mistake in plan.slips and self.grounds.is_slip(attempt):
            return self.judged(attempt)
        is_counted = is_strict and not (self.is_opening and self.statement.cue.is_later)
        if attempt and is_counted and blame.is_arithmetic(attempt, self.memory.thought):
            return self.judged(attempt)
        if attempt and is_strict and blame.is_misprint(attempt) and self.grounds.is_slip(attempt):
            return self.judged(attempt)
        if attempt and is_strict and (other := repairs.mended(trial, attempt)):
            return self.judged(other)
        if attempt and is_strict and trial.is_forgetful and (verdict := self.grounds.misfit(is_claim)) is not None:
            return self.mark("claim", verdict)
        is_free = attempt and is_strict and attempt.is_plain and not self.link.is_order and not self._condition(attempt)
        if attempt and is_free and (other := slip_under_unsaid(trial, attempt)) and self.grounds.is_slip(other):
            return self.judged(other)
        if attempt and is_strict and self._is_rewriting(attempt) and self._condition(attempt):
            return self.judged(replace(attempt, verdict=blame.doubted(attempt.verdict, "the text may assume that")))
        if plan.otherwise != "claim":
            return self.mark(plan.otherwise, attempt=best)
        if not attempt:
            attempt = blame.open_question(trial) or best
            is_opaque = attempt.verdict._detail == "opaque"
            return self._lacking(attempt, blame.unexplained_name(attempt)) if is_opaque else self.judged(attempt)
        if self.is_opening and not self.link.premise and roles.is_linear(attempt):
            return self.mark("assumption", attempt=best)
        return self._unexplained(attempt)

    def _unexplained(self, attempt: Attempt) -> Mark:
        """A refuted claim that no small repair mends is wrong only if no assumption can have been missed."""
        why = blame.misreading(attempt)
        is_excused = why or self.is_opening or self.link.is_order or self.statement.cue.justified
        is_conditional = attempt.verdict.mistake == "missing-hypothesis" or attempt.verdict.remarks
        if not is_excused and not is_conditional and blame.is_in_one_number(attempt):
            return self.judged(attempt)
        condition = not why and self._condition(attempt)
        is_sure = not why and not condition
        why = why or blame.unseen(self.trial, attempt, self.statement.cue)
        if condition and not blame.needs_symmetry(attempt):
            why = why or "the text may take that for granted"
        mark = self.judged(attempt)
        assert mark.verdict is not None
        if not why:
            return mark
        if not condition and (name := blame.unexplained_name(attempt)):
            return replace(self._lacking(attempt, name), refutation=mark.verdict if is_sure else None)
        return replace(mark, verdict=blame.doubted(mark.verdict, why), refutation=mark.verdict if is_sure else None)

    def _is_rounded(self) -> bool:
        trial = self.trial
        is_close = not self.link.is_order and any(is_near(attempt, self.link) for attempt in trial.failed)
        return is_close or any(is_within_rounding(fullest, trial.readings) for fullest in blame.refuted(trial)[:1])

    def _lacking(self, attempt: Attempt, name: str, words: str = "what {} is was not found") -> Mark:
        unlock = f"{name} = ..." * name.isidentifier()
        return self.mark(
            "claim", words=words.format(name), cause="a name is not defined", unlock=unlock, attempt=attempt
        )

    def _condition(self, attempt: Attempt) -> str:
        """Under which a refuted attempt holds. Its verdict then says so."""
        if attempt is not self._probed:
            self._probed, condition = attempt, unsaid(self.trial, attempt) or attempt.verdict.holds_if
            attempt.verdict = replace(attempt.verdict, holds_if=condition)
        return attempt.verdict.holds_if

    def _is_datum(self, attempt: Attempt) -> bool:
        """Whether a refuted step gives a number for names that have none, or bounds them. That is a fact or a case."""
        link, mistake = self.link, attempt.verdict.mistake
        if link.premise or all(map(self.memory.names_in, link.sides)) or not names_of(attempt.relation):
            return False
        if derivatives(attempt.relation) or involves(attempt.relation):
            return False
        if blame.is_arithmetic(attempt, self.memory.thought):
            return False
        if link.is_order:
            return not (attempt.is_plain and mistake in ("direction", "strict"))
        return link.right.relation == "≈"

    def _is_renamed(self, attempt: Attempt) -> bool:
        """Whether a name that had its numbers from an earlier part is now said to have others."""
        is_old = any(entry.part != self.memory.part for entry in attempt.entries)
        is_lone = self.is_opening and not self.link.is_order and roles.is_lone_name(self.link.left, self.memory)
        return is_old and is_lone and not names_of(attempt.relation)

    def _is_rewriting(self, attempt: Attempt) -> bool:
        """Whether what has the form of a condition is more likely one long side rewritten with an unseen one."""
        is_long = min(len(side.tokens) for side in self.link.sides) > 6 and self.link.right.relation == "="
        is_lone = self.is_opening and attempt.is_plain and not self.link.premise and roles.is_condition(attempt)
        return is_long and is_lone and self.statement.cue.stance in ("", "concludes") and not self.statement.after

    def _strictly(self, best: Attempt) -> Mark:
        """With all assumptions in sight, the attempt that leans on most decides. Earlier rows explain nothing."""
        sound = [a for a in self.trial.failed if a.is_best and all(f.is_sound for f in a.hypotheses.values())]
        sound.sort(key=lambda attempt: -len(attempt.hypotheses) - len(attempt.premise))
        fullest = sound[0] if sound else best
        if fullest.verdict.status == "wrong" and fullest.premise:
            outer = (a for a in sound if all(fact.thread != self.link.thread for fact in a.hypotheses.values()))
            fullest = next((a for a in outer if a.premise and a.verdict.status == "wrong"), fullest)
        if fullest.verdict.status == "wrong":
            self.trial.diagnose(fullest)
        if fullest.verdict.mistake in (None, "other", "one-way") and (other := repairs.unsolved(self.trial)):
            is_alone = fullest.verdict.status == "wrong" or all(
                fact.thread == self.link.thread or fact.is_shown for fact in fullest.hypotheses.values()
            )
            is_better = other.verdict.mistake != "other" or fullest.verdict.status != "wrong"
            return self.judged(other if is_better and is_alone else fullest)
        return self.judged(fullest)

    def _by_form(self, plan: Plan, best: Attempt) -> Plan:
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

    def _stranger(self, best: Attempt) -> str | None:
        """A name that only one side has, and of which no earlier line speaks."""
        attempts = [attempt for attempt in self.trial.failed if attempt.is_best]
        if not self.link.is_order:
            return min(sorted(map(lone_names, attempts), key=len)[0], default=None)
        spoken = names_of(*(claim for a in attempts for claim in (*a.hypotheses, *a.claim.glossary.hypotheses)))
        new = names_of(best.halves[1]) - names_of(best.halves[0]) if best.halves and not self.link.premise else set()
        return min(new - spoken, default=None)

    def _unread(self, plan: Plan, error: InputError) -> Mark:
        if isinstance(error, IllShaped):
            if not self.rules.is_document:
                return self.mark("claim", ill_shaped(error), error=error)
            if plan.slips is blame.SLIPS and self._may_be_turned():
                turned = replace(self.link, right=edits.transposed(self.link.right), any_layout=False, is_turned=True)
                step = Step(self.statement, turned, self.memory, self.rules, self.is_opening)
                if not step.trial.run() and step.trial.failed:
                    return step.settle(plan)
            if plan.slips is blame.SLIPS and (verdict := self.grounds.misfit(plan.otherwise == "claim")) is not None:
                return self.mark("claim", verdict)
        if plan.otherwise != "claim" and not (plan.leans and plan.otherwise == "assumption"):
            return self.mark(plan.otherwise, error=error)
        if self.trial.error is None and self.trial.misread:
            return self.mark("claim", words=error.cause, cause=error.cause, error=error)
        cause = "the shapes do not fit as they were guessed" if isinstance(error, IllShaped) else UNREAD
        return self.mark("claim", words=f"cannot read: {error.cause}", cause=cause, error=error)


def is_restated(link: Link, facts: list[Fact]) -> Fact | None:
    """The fact that a step only says again."""
    own = spelling(link.left), link.right.relation, spelling(link.right)
    return next((f for f in reversed(facts) if (spelling(f.left), f.right.relation, spelling(f.right)) == own), None)
