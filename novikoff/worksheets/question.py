"""A question, what it asks for, and what becomes of an answer to it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal

import numpy as np

from novikoff.documents.model import Block, Code, Listing, Paragraph, Text
from novikoff.worksheets.prompts import typeset
from outcomes.budget import OutOfBudget, budget
from outcomes.errors import InputError
from outcomes.status import Status
from proofs.judge import judge
from symbolic.terms import build
from symbolic.terms.claims import Order, Relation, all_of
from symbolic.values.exact import is_exact

MAX_ANSWER = 10_000  # characters

Kind = Status | Literal["blank", "unreadable"]


@dataclass(frozen=True)
class Outcome:
    """The verdict on one answer. It is plain data, so that it can come back from another process."""

    status: Kind
    message: str
    mistake: str | None = None
    reading: str = ""  # the answer as it was understood, in plain text
    shown: Text = ""  # the same, typeset
    said: Text = ""  # the message, typeset
    hint: str = ""  # what can be said without giving the solution away
    blocks: tuple[Block, ...] = ()  # the full explanation

    @property
    def is_right(self) -> bool:
        return self.status in ("proved", "tested")

    @property
    def needs_review(self) -> bool:
        """Whether a person has to mark the answer."""
        return self.status in ("undecided", "unreadable")

    @property
    def label(self) -> str:
        """The kind of mistake, or else the status."""
        return self.mistake or self.status


BLANK = Outcome("blank", "No answer was given.", blocks=(Paragraph("No answer was given."),))


def unreadable(error: InputError) -> Outcome:
    """The outcome for an answer that has no reading."""
    message = f"This cannot be read: {error.cause}."
    place = [Listing(str(InputError("", error.source, error.span)).strip("\n"))] if error.span and error.source else []
    advice = f"{message} {error.hint}".strip()
    return Outcome("unreadable", message, said=message, hint=advice, blocks=(Paragraph(advice), *place))


def _undecided(message: str) -> Outcome:
    return Outcome("undecided", message, said=message, hint=message, blocks=(Paragraph(message, "undecided"),))


class Task(ABC):
    """What a question asks for. Making one computes its reference, and raises InputError if there is none."""

    mistakes: tuple[str, ...]  # the kinds that it can find
    states_itself = True  # even with no prompt
    work = 100_000  # that one answer may take, so that none holds up a class

    def prompt(self) -> list[Block]:
        """What stands in for a prompt that the worksheet leaves out."""
        return []

    @abstractmethod
    def statement(self) -> list[Block]:
        """What a student has to know beside the prompt."""

    @abstractmethod
    def solution(self) -> Text:
        """A right answer."""

    def warning(self) -> Text:
        """What the author should know before the question is set."""
        return ""

    @abstractmethod
    def judge(self, answer: str) -> Outcome:
        """The outcome for an answer that is not blank. Raises InputError if it cannot be read."""

    def leaders(self, readings: Sequence[str]) -> dict[str, str]:
        """For each of these readings that equals an earlier one, that earlier one."""
        return {}


@dataclass(frozen=True)
class Question:
    """One question of a worksheet. `credit` is the share of the points that each kind of mistake still earns."""

    id: str
    ask: str
    prompt: str
    hint: str
    points: Decimal
    credit: Mapping[str, Decimal]
    _task: Task = field(repr=False, compare=False)

    @cached_property
    def statement(self) -> list[Block]:
        """The question as a student sees it."""
        prompt: list[Block] = [Paragraph(typeset(part)) for part in self.prompt.split("\n\n") if part.strip()]
        return [*(prompt or self._task.prompt()), *self._task.statement()]

    @property
    def is_stated(self) -> bool:
        """Whether the statement says what is asked."""
        return bool(self.prompt or self._task.prompt() or self._task.states_itself)

    @cached_property
    def solution(self) -> Text:
        """A right answer, computed."""
        return self._task.solution()

    @property
    def warning(self) -> Text:
        """What the key tells the author beside the solution."""
        return self._task.warning()

    def leaders(self, readings: Sequence[str]) -> dict[str, str]:
        """For each of these readings that is proved equal to an earlier one, that earlier one."""
        return self._task.leaders(readings)

    def judge(self, answer: str) -> Outcome:
        """The outcome for any text at all."""
        if not answer.strip():
            return BLANK
        if len(answer) > MAX_ANSWER:
            return unreadable(InputError(f"the answer is over the limit of {MAX_ANSWER:,} characters"))
        try:
            # A wild answer overflows, which is no news to whoever marks it.
            with np.errstate(all="ignore"), budget(self._task.work):
                return self._task.judge(answer)
        except InputError as error:
            return unreadable(error)
        except OutOfBudget:
            return _undecided("Judging this answer is over the limit of work.")
        except Exception as error:  # one answer must not cost a class its marks
            return _undecided(f"A fault in novikoff ({type(error).__name__}) left this unjudged. Please report it.")

    def mark(self, outcome: Outcome) -> Decimal | None:
        """The points that an outcome earns, or None if a person has to decide."""
        if outcome.needs_review:
            return None
        return tidy(self.points * (1 if outcome.is_right else self.credit.get(outcome.label, 0)))


def certainty(sign: Order, left: Sequence[Any], right: Sequence[Any]) -> Status:
    """How sure it is that these numbers stand in a relation, as they were found to.

    Irrational numbers are compared to some ninety digits, which is no proof.
    """
    if not all(map(is_exact, (*left, *right))):
        return "tested"
    pairs = zip(left, right, strict=True)
    return judge(all_of(*(Relation(sign, build.number(a), build.number(b)) for a, b in pairs))).status


def tidy(number: Decimal | int) -> Decimal:
    """The number with no exponent and no zeros to spare.

    >>> print(tidy(Decimal("20.0")), tidy(Decimal("0.50")))
    20 0.5
    """
    return Decimal(f"{Decimal(number).normalize():f}")


def quoted(answer: str, longest: int = 80) -> Code:
    """An answer as it was typed, cut short if it is long."""
    return Code(answer if len(answer) <= longest else answer[: longest - 3] + "...")
