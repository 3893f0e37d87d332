"""Which column answers which question: by id, by prompt, or else by position, if the answers bear that out."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from novikoff.tables import Row
from novikoff.worksheets.exports.sites import PLAIN, Slot
from novikoff.worksheets.question import Question
from novikoff.worksheets.sheet import column_key
from outcomes.errors import InputError

_AFTER_ID = re.compile(r"[:)]|\.(?:\s|$)|\s+[-–—(\[]")
_HOW = {4: "id", 3: "prompt", 2: "id", 1: "prompt"}


@dataclass(frozen=True)
class Match:
    """A question's column, counted from 1, and how it was found: by id, prompt, number, position or choice."""

    question: str
    column: int
    heading: str
    by: str


@lru_cache(1024)
def _wording(text: str) -> str:
    """A prompt less its numbering, its points and the marks round its mathematics, which each site writes its way."""
    text = re.sub(r"</?(?:p|br|span|div|em|strong)\b[^<>]*>|\$|\\[()\[\]]", "", html.unescape(text[:4000]))
    text = re.sub(r"^\s*(?:q(?:uestion)? ?)?\d+[.:)]\s|[(\[][\d.]+ (?:points?|pts?|marks?)[)\]]", "", text, flags=re.I)
    return re.sub(r"[\s{}]", "", text).rstrip(".?:*")


def rank(slot: Slot, question: Question) -> int:
    """4 for the id, 3 for the prompt, 2 for `Q1: Gradients`, 1 for the prompt and a further sentence, or else 0."""
    wanted, prompt, wording = column_key(question.id), _wording(question.prompt), _wording(slot.wording)
    texts = slot.heading[:200], slot.wording[:200]
    if wanted in map(column_key, texts):
        return 4
    if prompt and prompt.casefold() == wording.casefold():
        return 3
    if any(column_key(text[: end.start()]) == wanted for text in texts for end in _AFTER_ID.finditer(text)):
        return 2
    return int(len(prompt) > 12 and bool(re.match(rf"{re.escape(prompt)}[.?]\D", wording)))


def match(
    site: str,
    slots: Sequence[Slot],
    header: Row,
    questions: Sequence[Question],
    chosen: Mapping[str, str | int],
    answers: Callable[[Slot, Question], bool],
) -> dict[str, tuple[Slot, str]]:
    """The slot of each question that has one, and how it was found. `answers` says if a slot's usual answers do."""
    found = _chosen(slots, header, questions, chosen)
    left = [question for question in questions if column_key(question.id) not in map(column_key, chosen)]
    found |= _named(_free(slots, found), left, site == PLAIN)
    left, free = [question for question in left if question.id not in found], _free(slots, found)
    if site == PLAIN or not left or not free:
        return found
    by_number = {q.id: slot for q in left for slot in free if slot.number == re.sub(r"^\D+", "", q.id) != ""}
    by_position = {q.id: slot for q, slot in zip(left, free, strict=False)} if len(left) == len(free) else {}
    is_numbered = len(set(by_number.values())) == len(left)
    guess = by_position or (by_number if is_numbered else {})
    by = "position" if by_position else "number"
    # Nothing else speaks against the order if the counts agree, and neither numbers nor wordings differ.
    in_order = all(found[q.id][0] == slot for q, slot in zip(questions, slots, strict=False) if q.id in found)
    is_clear = by_position and in_order and by_number.items() <= by_position.items()
    for question in left:
        if not (slot := guess.get(question.id)):
            cause = f"there are {len(free)} columns of answers for {len(left)} questions"
        elif answers(slot, question):
            continue
        elif other := next((q for q in left if q is not question and answers(slot, q)), None):
            cause = f"the usual answers in column {slot.column + 1} are right for {other.id}, and not for {question.id}"
        elif not is_clear or (slot.wording and question.prompt):
            cause = f"neither the heading of column {slot.column + 1} nor its answers show that it is for {question.id}"
        else:
            continue
        raise _unsure(cause, left, free)
    return found | {name: (slot, by) for name, slot in guess.items()}


def _free(slots: Sequence[Slot], found: Mapping[str, tuple[Slot, str]]) -> list[Slot]:
    taken = {slot.column for slot, _ in found.values()}
    return [slot for slot in slots if slot.column not in taken]


def _unsure(cause: str, questions: Sequence[Question], slots: Sequence[Slot]) -> InputError:
    columns = "".join(
        f"\n  {slot.column + 1}: {' '.join((slot.wording or slot.heading).split())[:70]}" for slot in slots[:30]
    )
    flags = " ".join(f"--match {question.id}=COLUMN" for question in questions[:3])
    hint = f"Which is which? Pass {flags}, by number or heading, or with nothing after = for no column.{columns}"
    return InputError(f"the questions cannot be matched for sure: {cause}", hint=hint)


def _chosen(
    slots: Sequence[Slot], header: Row, questions: Sequence[Question], chosen: Mapping[str, str | int]
) -> dict[str, tuple[Slot, str]]:
    ids = {column_key(question.id): question.id for question in questions}
    found: dict[str, tuple[Slot, str]] = {}
    for name, column in chosen.items():
        if column_key(name) not in ids:
            raise InputError(f"there is no question {name} to match", hint=f"The ids are {', '.join(ids.values())}.")
        if column == "":
            continue
        places = [k for k in range(len(header.cells)) if str(k + 1) == str(column)]
        places = places or [k for k, text in enumerate(header.cells) if column_key(text) == column_key(str(column))]
        if len(places) != 1 or any(slot.column == places[0] for slot, _ in found.values()):
            raise _unsure(f"{column!r} does not name one free column", questions, slots)
        slot = next((slot for slot in slots if slot.column == places[0]), Slot(places[0], header.cells[places[0]]))
        found[ids[column_key(name)]] = slot, "choice"
    return found


def _named(slots: Sequence[Slot], questions: Sequence[Question], strict: bool) -> dict[str, tuple[Slot, str]]:
    """The matches by id or prompt. A tie is refused if `strict`, and else left for the position to settle."""
    ranks = [[rank(slot, question) for slot in slots] for question in questions]
    claims = [max(column) for column in zip(*ranks, strict=True)]
    found = {}
    for question, own in zip(questions, ranks, strict=True):
        candidates = [k for k, points in enumerate(own) if points and points == claims[k]]
        if not (best := [k for k in candidates if own[k] == max(own[j] for j in candidates)]):
            continue
        rivals = [q.id for q, theirs in zip(questions, ranks, strict=True) if theirs[best[0]] == own[best[0]]]
        columns = [slots[k].column + 1 for k in best]
        if len(best) == len(rivals) == 1:
            found[question.id] = slots[best[0]], _HOW[own[best[0]]]
        elif strict and len(best) > 1:
            cause = f"columns {columns[0]} and {columns[1]} could both hold the answers to {question.id}"
            raise _unsure(cause, [question], [slots[k] for k in best])
        elif strict:
            raise _unsure(f"column {columns[0]} could be for {rivals[0]} or for {rivals[1]}", questions, slots)
    return found
