"""Each student's row of an export, and what a person should be told about the table."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from novikoff.files import FilePath
from novikoff.tables import Row, Table
from novikoff.worksheets.exports.matching import Match, match
from novikoff.worksheets.exports.people import find_people, identity, is_summary, role, unguarded
from novikoff.worksheets.exports.sites import PLAIN, Slot, as_typed, find_slots
from novikoff.worksheets.exports.table import ERROR, find_header, read_sheet
from novikoff.worksheets.question import Question
from outcomes.errors import InputError

_USUAL = 4  # commonest answers of a column, which show what question it is for
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: [\d:]+)?|\d\d?-[A-Z][a-z]{2}(?:-\d+)?|\d\d?([/.])\d\d?\1\d{4}")


@dataclass(frozen=True)
class Cell:
    """An answer as it was typed. With a `fault`, the table does not show what the student wrote."""

    text: str
    fault: str = ""


@dataclass(frozen=True)
class Script:
    """One student's row, with a cell for each question of the worksheet."""

    name: str
    row: int
    cells: tuple[Cell, ...]
    details: dict[str, str]  # ids, addresses and the like, by their headings


@dataclass(frozen=True)
class Export:
    site: str
    scripts: tuple[Script, ...]
    matches: tuple[Match, ...]
    notices: tuple[str, ...]


def read_export(
    path: FilePath, questions: Sequence[Question], student: str | None, tab: str | None, chosen: Mapping[str, str | int]
) -> Export:
    """The rows under the header. `student` heads the names, and `chosen` gives some questions their columns."""
    table = read_sheet(path, questions, tab)
    header = find_header(table, questions)
    below = [row for row in table.rows if row.number > header.number]
    rows = [row for row in below if row.cells != header.cells and not is_summary(row)]
    site, slots = find_slots(header, rows)
    slots = [slot for slot in slots if not student or slot.heading.casefold() != student.strip().casefold()]

    @cache
    def is_answered(slot: Slot, position: int) -> bool:
        usual = Counter(filter(None, (_cell(row, slot, site, header, table).text for row in rows)))
        return any(questions[position].judge(text).is_right for text, _ in usual.most_common(_USUAL))

    try:
        found = match(site, slots, header, questions, chosen, lambda slot, q: is_answered(slot, questions.index(q)))
    except InputError as error:
        raise InputError(f"{table.place(header)}: {error.cause}", hint=error.hint) from None
    if not found:
        raise InputError(
            f"no column of {table.name} is headed by a question's id or prompt",
            hint=f"The ids are {_listed([q.id for q in questions])}. Row {header.number} has {_listed(header.cells)}. "
            f"--match {questions[0].id}=COLUMN gives a question its column.",
        )
    if not rows:
        raise InputError(f"{table.name} has a header, but no students")
    answers = {slot.column for slot, _ in found.values()}
    people = find_people(header, rows, answers, student, table.name)
    own = [found[q.id][0] if q.id in found else None for q in questions]
    scripts = [
        Script(
            people.name(row),
            row.number,
            tuple(_cell(row, slot, site, header, table) for slot in own),
            {header.cells[k]: unguarded(row.cell(k)) for k in people.details},
        )
        for row in rows
    ]
    notices = []
    used = {*answers, *people.names, *people.details}
    unknown = [repr(slot.heading) for slot in slots if slot.column not in used and not role(slot.heading)]
    if people.is_guess and (unknown or site != PLAIN):
        heading = header.cell(people.names[0])
        notices.append(f"The students' names were taken from the first column, {heading!r}. --student chooses another.")
    if unknown:
        notices.append(f"No question goes with {_some('column', unknown)}, which {_was(unknown)} left out.")
    if missing := [q.id for q in questions if q.id not in found]:
        notices.append(f"There is no column for {_some('question', missing)}, which {_was(missing)} left unmarked.")
    if repeats := [str(row.number) for row in below if row.cells == header.cells]:
        notices.append(f"The header comes again in {_some('row', repeats)}, which {_was(repeats)} left out.")
    if sums := [str(row.number) for row in below if is_summary(row)]:
        notices.append(f"There are sums or means in {_some('row', sums)}, which {_was(sums)} left out.")
    if unanswered := [q.id for k, q in enumerate(questions) if all(script.cells[k] == Cell("") for script in scripts)]:
        notices.append(f"Nobody answered {_some('question', unanswered)}.")
    if silent := [str(script.row) for script in scripts if not any(cell.text for cell in script.cells)]:
        notices.append(f"There is no answer at all in {_some('row', silent)}.")
    matches = [
        Match(q.id, slot.column + 1, slot.heading, found[q.id][1])
        for q, slot in zip(questions, own, strict=True)
        if slot
    ]
    return Export(site, tuple(scripts), tuple(matches), (*notices, *_about_names(scripts)))


def _cell(row: Row, slot: Slot | None, site: str, header: Row, table: Table) -> Cell:
    if slot is None:
        return Cell("", "the table has no column for this question")
    text = as_typed(site, unguarded(row.cell(slot.column)))
    # In a text file, a separator inside an answer that has no quotes pushes the later answers along.
    if table.separator and len(row.cells) > len(header.cells):
        return Cell(
            text, f"row {row.number} has more cells than the header, so its answers may be in the wrong columns"
        )
    if text and slot.asked is not None and row.cell(slot.asked).split() != slot.wording.split():
        return Cell(text, f"this student was asked another question: {row.cell(slot.asked)[:80]}")
    if ERROR.fullmatch(text):
        return Cell(text, "a spreadsheet took the answer for a formula, and left this error in its place")
    return Cell(text, "a spreadsheet has turned the answer into a date" * bool(_DATE.fullmatch(text)))


def _about_names(scripts: list[Script]) -> Iterator[str]:
    same: dict[str, list[Script]] = defaultdict(list)
    for script in scripts:
        same[identity(script.name, script.details)].append(script)
    for key, group in same.items():
        rows = [str(script.row) for script in group]
        if not key:
            yield f"There is no name in {_some('row', rows)}, which {_was(rows)} marked all the same."
        elif len(group) > 1:
            yield f"Duplicate student: {group[0].name[:60]!r} is in {_some('row', rows)}. Each row was marked."


def _listed(words: Sequence[str], most: int = 12) -> str:
    shown = [word if len(word) < 70 else word[:60] + "..." for word in words[:most]]
    return ", ".join(shown) + f" and {len(words) - most} more" * (len(words) > most)


def _some(noun: str, words: Sequence[str]) -> str:
    return f"{noun}{'s' * (len(words) > 1)} {_listed(words)}"


def _was(words: Sequence[str]) -> str:
    return "were" if len(words) > 1 else "was"
