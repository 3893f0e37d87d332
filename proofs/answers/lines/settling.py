"""The mark of a step that did not hold: an error with its repair, a doubt, or no claim at all."""

from __future__ import annotations

from dataclasses import replace

from outcomes.errors import InputError
from proofs.answers.equality import ill_shaped
from proofs.answers.lines import blame, edits, repairs, roles
from proofs.answers.lines.attempts import (
    Attempt,
    derivatives,
    lone_names,
    names_of,
)
from proofs.answers.lines.conditions import slip_under_unsaid
from proofs.answers.lines.marks import UNREAD, Mark
from proofs.answers.lines.numerals import ROUNDED
from proofs.answers.lines.steps import Plan, Step
from symbolic.probability import involves
from symbolic.reader import IllShaped


def settled(step: Step, plan: Plan) -> Mark:
    trial, is_document = step.trial, step.rules.is_document
    best = trial.best
    is_unknown = best is None or best.verdict.status != "wrong" or lone_names(best)
    other = blame.in_other_reading(trial) if is_unknown and plan.slips and is_document else None
    if other and step.grounds.is_slip(other):
        return step.judged(other)
    if best is None or (isinstance(trial.error, IllShaped) and not is_document):
        error = trial.error or InputError(trial.misread or "no reading fits the way that its names are used")
        return _unread(step, plan, error)
    if is_document:
        return _in_a_document(step, step.by_form(plan, best), best)
    return _strictly(step, best) if plan.otherwise == "claim" else step.mark(plan.otherwise, attempt=best)


def _in_a_document(step: Step, plan: Plan, best: Attempt) -> Mark:
    stranger = _stranger(step, best)
    if plan.slips and (slip := _by_repair_alone(step, plan, stranger)):
        return step.judged(slip)
    if plan.slips and not stranger and step.is_rounded():
        return step.judged(replace(best, verdict=ROUNDED))
    attempt = blame.diagnosed(step.trial) if plan.slips and not stranger else None
    if attempt and _is_datum(step, attempt):
        return step.mark("assumption", attempt=best)
    if attempt and (mark := _by_diagnosis(step, plan, attempt)):
        return mark
    if plan.otherwise != "claim":
        return step.mark(plan.otherwise, attempt=best)
    if stranger:
        return _lacking(step, best, stranger, "{} stands on one side only, and what it is was not found")
    if not attempt:
        attempt = blame.open_question(step.trial) or best
        is_opaque = attempt.verdict._detail == "opaque"
        return _lacking(step, attempt, blame.unexplained_name(attempt)) if is_opaque else step.judged(attempt)
    if step.is_opening and not step.link.premise and roles.is_linear(attempt):
        return step.mark("assumption", attempt=best)
    return _unexplained(step, attempt)


def _by_repair_alone(step: Step, plan: Plan, stranger: str | None) -> Attempt | None:
    """A slip that shows even where the step as a whole has no counterexample that counts."""
    trial, grounds = step.trial, step.grounds
    other = repairs.unsolved(trial)
    if other and other.verdict.mistake != "other" and not (step.memory.gap and grounds.is_other_case(other)):
        return other
    other = None if stranger else repairs.in_general(trial)
    other = other or (None if step.is_opening else repairs.by_proof(trial))
    if other and other.verdict.mistake in plan.slips and grounds.is_slip(other):
        return other
    return grounds.uncancelled(stranger) if stranger else None


def _by_diagnosis(step: Step, plan: Plan, attempt: Attempt) -> Mark | None:
    """The mark of a refuted step whose mistake shows that it was meant as a claim."""
    trial, grounds = step.trial, step.grounds
    if _is_renamed(step, attempt):
        return step.judged(replace(attempt, verdict=blame.doubted(attempt.verdict, "it may be a new value")))
    if attempt.verdict.mistake in plan.slips and grounds.is_slip(attempt):
        return step.judged(attempt)
    if plan.slips is not blame.SLIPS:
        return None
    is_counted = not (step.is_opening and step.statement.cue.is_later)
    if is_counted and blame.is_arithmetic(attempt, step.memory.thought):
        return step.judged(attempt)
    if blame.is_misprint(attempt) and grounds.is_slip(attempt):
        return step.judged(attempt)
    if other := repairs.mended(trial, attempt):
        return step.judged(other)
    if trial.is_forgetful and (verdict := grounds.misfit(plan.otherwise == "claim")) is not None:
        return step.mark("claim", verdict)
    is_free = attempt.is_plain and not step.link.is_order and not step.condition(attempt)
    if is_free and (other := slip_under_unsaid(trial, attempt)) and grounds.is_slip(other):
        return step.judged(other)
    if _is_rewriting(step, attempt) and step.condition(attempt):
        return step.judged(replace(attempt, verdict=blame.doubted(attempt.verdict, "the text may assume that")))
    return None


def _unexplained(step: Step, attempt: Attempt) -> Mark:
    """A refuted claim that no small repair mends is wrong only if no assumption can have been missed."""
    why = blame.misreading(attempt)
    is_excused = why or step.is_opening or step.link.is_order or step.statement.cue.justified
    is_conditional = attempt.verdict.mistake == "missing-hypothesis" or attempt.verdict.remarks
    if not is_excused and not is_conditional and blame.is_in_one_number(attempt):
        return step.judged(attempt)
    condition = not why and step.condition(attempt)
    is_sure = not why and not condition
    why = why or blame.unseen(step.trial, attempt, step.statement.cue)
    if condition and not blame.needs_symmetry(attempt):
        why = why or "the text may take that for granted"
    mark = step.judged(attempt)
    assert mark.verdict is not None
    if not why:
        return mark
    if not condition and (name := blame.unexplained_name(attempt)):
        return replace(_lacking(step, attempt, name), refutation=mark.verdict if is_sure else None)
    return replace(mark, verdict=blame.doubted(mark.verdict, why), refutation=mark.verdict if is_sure else None)


def _lacking(step: Step, attempt: Attempt, name: str, words: str = "what {} is was not found") -> Mark:
    unlock = f"{name} = ..." * name.isidentifier()
    return step.mark("claim", words=words.format(name), cause="a name is not defined", unlock=unlock, attempt=attempt)


def _is_datum(step: Step, attempt: Attempt) -> bool:
    """Whether a refuted step gives a number for names that have none, or bounds them. That is a fact or a case."""
    link, mistake = step.link, attempt.verdict.mistake
    if link.premise or all(map(step.memory.names_in, link.sides)) or not names_of(attempt.relation):
        return False
    if derivatives(attempt.relation) or involves(attempt.relation):
        return False
    if blame.is_arithmetic(attempt, step.memory.thought):
        return False
    if link.is_order:
        return not (attempt.is_plain and mistake in ("direction", "strict"))
    return link.right.relation == "≈"


def _is_renamed(step: Step, attempt: Attempt) -> bool:
    """Whether a name that had its numbers from an earlier part is now said to have others."""
    is_old = any(entry.part != step.memory.part for entry in attempt.entries)
    is_lone = step.is_opening and not step.link.is_order and roles.is_lone_name(step.link.left, step.memory)
    return is_old and is_lone and not names_of(attempt.relation)


def _is_rewriting(step: Step, attempt: Attempt) -> bool:
    """Whether what has the form of a condition is more likely one long side rewritten with an unseen one."""
    is_long = min(len(side.tokens) for side in step.link.sides) > 6 and step.link.right.relation == "="
    is_lone = step.is_opening and attempt.is_plain and not step.link.premise and roles.is_condition(attempt)
    return is_long and is_lone and step.statement.cue.stance in ("", "concludes") and not step.statement.after


def _strictly(step: Step, best: Attempt) -> Mark:
    """With all assumptions in sight, the attempt that leans on most decides. Earlier rows explain nothing."""
    sound = [a for a in step.trial.failed if a.is_best and all(f.is_sound for f in a.hypotheses.values())]
    sound.sort(key=lambda attempt: -len(attempt.hypotheses) - len(attempt.premise))
    fullest = sound[0] if sound else best
    if fullest.verdict.status == "wrong" and fullest.premise:
        outer = (a for a in sound if all(fact.thread != step.link.thread for fact in a.hypotheses.values()))
        fullest = next((a for a in outer if a.premise and a.verdict.status == "wrong"), fullest)
    if fullest.verdict.status == "wrong":
        step.trial.diagnose(fullest)
    if fullest.verdict.mistake in (None, "other", "one-way") and (other := repairs.unsolved(step.trial)):
        is_alone = fullest.verdict.status == "wrong" or all(
            fact.thread == step.link.thread or fact.is_shown for fact in fullest.hypotheses.values()
        )
        is_better = other.verdict.mistake != "other" or fullest.verdict.status != "wrong"
        return step.judged(other if is_better and is_alone else fullest)
    return step.judged(fullest)


def _stranger(step: Step, best: Attempt) -> str | None:
    """A name that only one side has, and of which no earlier line speaks."""
    attempts = [attempt for attempt in step.trial.failed if attempt.is_best]
    if not step.link.is_order:
        return min(sorted(map(lone_names, attempts), key=len)[0], default=None)
    spoken = names_of(*(claim for a in attempts for claim in (*a.hypotheses, *a.claim.glossary.hypotheses)))
    new = names_of(best.halves[1]) - names_of(best.halves[0]) if best.halves and not step.link.premise else set()
    return min(new - spoken, default=None)


def _unread(step: Step, plan: Plan, error: InputError) -> Mark:
    if isinstance(error, IllShaped):
        if not step.rules.is_document:
            return step.mark("claim", ill_shaped(error), error=error)
        if plan.slips is blame.SLIPS and step.may_be_turned():
            turned = replace(step.link, right=edits.transposed(step.link.right), any_layout=False, is_turned=True)
            other = Step(step.statement, turned, step.memory, step.rules, step.is_opening)
            if not other.trial.run() and other.trial.failed:
                return settled(other, plan)
        if plan.slips is blame.SLIPS and (verdict := step.grounds.misfit(plan.otherwise == "claim")) is not None:
            return step.mark("claim", verdict)
    if plan.otherwise != "claim" and not (plan.leans and plan.otherwise == "assumption"):
        return step.mark(plan.otherwise, error=error)
    if step.trial.error is None and step.trial.misread:
        return step.mark("claim", words=error.cause, cause=error.cause, error=error)
    cause = "the shapes do not fit as they were guessed" if isinstance(error, IllShaped) else UNREAD
    return step.mark("claim", words=f"cannot read: {error.cause}", cause=cause, error=error)
