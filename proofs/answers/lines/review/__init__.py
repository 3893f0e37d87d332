"""A last look before a step of a document is ticked or accused."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofs.answers.lines import blame
from proofs.answers.lines.attempts import Attempt
from proofs.answers.lines.marks import Mark
from proofs.answers.lines.review import context, limits, names, notation, place
from proofs.answers.lines.steps import Step
from proofs.answers.verdict import Verdict
from symbolic.printing.sentence import say


def reviewed(step: Step, mark: Mark) -> Mark:
    """The mark, or a doubt in its place if there is a sign that the step was not read as meant."""
    if (proof := mark.verdict) and mark.attempt and (why := next(_against_the_proof(step, mark.attempt), "")):
        message = say("This holds as it was read, but {}.", why)
        return replace(mark, verdict=Verdict("undecided", message, reference=proof.reference, answer=proof.answer))
    is_suspect = mark.is_wrong or mark.refutation is not None
    if not is_suspect or not (why := next(_doubts(step, mark.attempt), "")):
        return mark
    verdict = mark.verdict if mark.verdict is None else blame.doubted(mark.verdict, why)
    return replace(mark, verdict=verdict, refutation=None)


def _against_the_proof(step: Step, attempt: Attempt) -> Iterator[str]:
    yield from place.cut_short(step)
    yield from limits.against_the_proof(step.trial, attempt, step.statement.cue.base)


def _doubts(step: Step, attempt: Attempt | None) -> Iterator[str]:
    yield from place.cut_short(step)
    yield from place.doubts(step, attempt.verdict if attempt else None)
    yield from context.doubts(step, attempt)
    if attempt:
        yield from limits.against_the_accusation(step.trial, attempt)
        yield from names.doubts(step, attempt)
        yield from notation.doubts(step, attempt)
