"""What a person has entered in a saved table of marks, and how it is carried into the next marking."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path

import numpy as np

from novikoff.data.cells import is_number, number
from novikoff.files import FilePath
from novikoff.learning.wording import counted
from novikoff.tables import Row, Table, read_table
from novikoff.worksheets.exports.people import identity, is_summary, unguarded
from novikoff.worksheets.marks import Mark, Student
from novikoff.worksheets.question import BLANK, tidy
from novikoff.worksheets.records import damaged, digest, read_record, write_record
from novikoff.worksheets.sheet import Worksheet, column_key
from outcomes.errors import InputError


@dataclass
class Entry:
    """A student in the record. Marks are decimal text, and an answer is known by its digest."""

    name: str
    details: dict[str, str]
    answers: dict[str, str]  # by question
    written: dict[str, str]  # the row as it was saved, by heading; empty for a student who has since left
    hand: dict[str, dict[str, str]] = field(default_factory=dict)  # by question, and then by answer
    adjustment: str = "0"
    remarks: dict[str, str] = field(default_factory=dict)  # from columns that a person added
    is_added: bool = False  # a person added the row

    @classmethod
    def of(cls, student: Student) -> Entry:
        answers = {name: _answer(mark.answer) for name, mark in student.marks.items()}
        written = {name: "" if mark.points is None else str(mark.points) for name, mark in student.marks.items()}
        return cls(student.name, student.details, answers, written | {"total": str(student.total)})

    @property
    def holds_work(self) -> bool:
        return any(self.hand.values()) or self.adjustment != "0" or any(self.remarks.values()) or self.is_added


class NotOurs(InputError):
    """A file holds something that may be a person's work, and that cannot be carried over."""

    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(cause, hint=f"{hint or 'Choose another name.'} --force replaces the file.")


def record_path(path: FilePath) -> Path:
    real = Path(os.path.realpath(path))
    return real.with_name(f".{real.name}.novikoff")


def save_record(path: FilePath, entries: Sequence[Entry]) -> None:
    write_record(record_path(path), students=[vars(entry) for entry in entries])


def read_entries(path: FilePath, sheet: Worksheet, students: Sequence[Student], trusted: bool) -> list[Entry]:
    """The record of a table of marks, with what a person has changed since.

    With no record, a mark that differs from today's may only be old, so it counts just if the file is `trusted`.
    """
    record = read_record(record_path(path))
    try:
        entries = [Entry(**entry) for entry in record["students"]] if record else list(map(Entry.of, students))
    except (LookupError, TypeError):
        raise damaged(record_path(path)) from None
    known = dict.fromkeys(name for entry in entries for name in entry.answers)
    saved = _Saved(path, sheet, list(known), {name for entry in entries for name in entry.details})
    doubts = []
    for row, entry in saved.paired([entry for entry in entries if entry.written]):
        if entry is None:
            doubts.append(f"row {row.number} is not in the answers")
            blanks = {name: _answer("") for name in saved.marks}
            entries.append(entry := Entry(saved.name(row), saved.details(row), blanks, {}, is_added=True))
        changed = saved.take(row, entry)
        doubts += [f"row {row.number} has another {name}" for name in changed if entry.written.get(name)]
    if doubts and not record and not trusted:
        raise NotOurs(
            f"{path} differs from this marking, and no record says whether by hand: {'; '.join(doubts[:3])}",
            f"--marks {path} keeps all that differs, as marks given by hand.",
        )
    # A row that a person added and then deleted is gone.
    return [entry for entry in entries if not entry.is_added or id(entry) in saved.seen]


class _Saved:
    """A table of marks, as it is now."""

    def __init__(self, path: FilePath, sheet: Worksheet, known: Sequence[str], details: set[str]) -> None:
        self.table, header = _marks_table(path)
        self.rows = [row for row in self.table.rows if row.number > header.number and not is_summary(row)]
        self.most = {question.id: question.points for question in sheet.questions}
        self.seen: set[int] = set()
        width = max(len(row.cells) for row in (header, *self.rows))
        headings = [unguarded(header.cell(k)) for k in range(width)]
        places = {column_key(heading): k for k, heading in reversed(list(enumerate(headings)))}
        self.student, self.total = places["student"], places.get("total")
        self.marks = {name: places[column_key(name)] for name in known if column_key(name) in places}
        self.known = {heading: headings.index(heading) for heading in headings if heading in details}
        self.has_details = len(self.known) == len(details)
        ours = {self.student, self.total, *self.marks.values(), *self.known.values()}
        self.added: dict[str, int] = {}
        for k, heading in enumerate(headings):
            if k not in ours and any(row.cell(k) for row in (header, *self.rows)):
                is_new = heading and heading not in self.added and places[column_key(heading)] == k
                self.added[heading if is_new else f"{heading} column {k + 1}".strip()] = k

    def name(self, row: Row) -> str:
        return unguarded(row.cell(self.student))

    def details(self, row: Row) -> dict[str, str]:
        return {heading: unguarded(row.cell(k)) for heading, k in self.known.items()}

    def paired(self, entries: Sequence[Entry]) -> Iterable[tuple[Row, Entry | None]]:
        """Each row with its entry. Namesakes are taken in order, unless the rows have been sorted."""

        def key(name: str, details: dict[str, str]) -> str:
            return identity(name, details if self.has_details else {})

        def agreement(i: int, j: int) -> int:
            return sum(self.rows[i].cell(k) == entries[j].written.get(name) for name, k in self.marks.items())

        now = [key(self.name(row), self.details(row)) for row in self.rows]
        then = [key(entry.name, entry.details) for entry in entries]
        pairs = {k: k for k in range(len(then))} if now[: len(then)] == then else _pairs(now, then, agreement)
        # A spreadsheet may have rounded a long id, or a person corrected one.
        names = [identity(self.name(row), {}) if i not in pairs else None for i, row in enumerate(self.rows)]
        taken = set(pairs.values())
        rest = [identity(entry.name, {}) if j not in taken else None for j, entry in enumerate(entries)]
        pairs |= _pairs(names, rest, agreement)
        return ((row, entries[pairs[i]] if i in pairs else None) for i, row in enumerate(self.rows))

    def take(self, row: Row, entry: Entry) -> list[str]:
        """Note in the entry what a person changed in its row, and give those columns."""
        self.seen.add(id(entry))
        changed, total = [], Decimal(0)
        for name, answer in entry.answers.items():
            written = entry.written.get(name, "")
            now = self._points(row, self.marks[name]) if name in self.marks else written
            total += Decimal(now or 0)
            if now == written:
                continue
            if now and not 0 <= Decimal(now) <= self.most.get(name, Decimal(now)):
                cause = f"{now} is not a mark from 0 to {self.most.get(name)}"
                hint = "Correct it. For a bonus or a penalty, change the total."
                raise InputError(f"{self.table.place(row, self.marks[name])}: {cause}", hint=hint)
            entry.hand.setdefault(name, {}).pop(answer, None)
            if now:
                entry.hand[name][answer] = now
                changed.append(name)
        if self.total is not None and (now := self._points(row, self.total)) != entry.written.get("total"):
            entry.adjustment = str(tidy(Decimal(now) - total)) if now else "0"
            changed += ["total"] * (entry.adjustment != "0")
        entry.remarks = {heading: unguarded(row.cell(k)) for heading, k in self.added.items()}
        return changed

    def _points(self, row: Row, k: int) -> str:
        text = unguarded(row.cell(k))
        if not text or (k == self.total and text.startswith("=")):
            return ""
        if not is_number(text) or len(text) > 24 or abs(value := number(text, "," if "," in text else ".")) > 10**12:
            hint = "Write a number, or empty the cell. Remarks can go in a column of their own."
            raise InputError(f"{self.table.place(row, k)}: {text[:40]!r} is not a mark", hint=hint)
        return str(tidy(round(Decimal(value.numerator) / value.denominator, 12) + 0))


def _marks_table(path: FilePath) -> tuple[Table, Row]:
    try:
        table = read_table(path, prefer="Marks")
    except InputError as error:
        raise NotOurs(f"{path} is there already, and is no table of marks: {error.cause}") from None
    if strangers := set(table.others) - {"For review"}:
        raise NotOurs(f"{path} has a sheet {min(strangers)!r}, which would be lost")
    header = next((row for row in table.rows[:50] if {"student", "total"} <= set(map(column_key, row.cells))), None)
    if header is None:
        raise NotOurs(f"{path} is there already, and has no columns headed student and total")
    return table, header


def _answer(text: str) -> str:
    return digest(" ".join(text.split()))


def _pairs(
    left: Sequence[str | None], right: Sequence[str | None], agreement: Callable[[int, int], int]
) -> dict[int, int]:
    """Places with equal keys, one to one. Among namesakes the agreement is greatest, and then the order is kept."""
    groups: dict[str | None, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, keys in enumerate((left, right)):
        for k, key in enumerate(keys):
            groups[key][side].append(k)
    groups.pop(None, None)
    pairs = {}
    for ours, theirs in groups.values():
        if len(ours) == len(theirs) == 1:
            pairs[ours[0]] = theirs[0]
        elif ours and theirs:
            from scipy.optimize import linear_sum_assignment

            apart = np.subtract.outer(range(len(ours)), range(len(theirs))) ** 2
            scores = np.array([[agreement(i, j) for j in theirs] for i in ours]) - apart / (apart.sum() + 1)
            pairs |= {ours[i]: theirs[j] for i, j in zip(*linear_sum_assignment(scores, maximize=True), strict=True)}
    return pairs


@dataclass(frozen=True)
class Merged:
    """The class with a person's work in it, the record to save beside it, and what to tell that person."""

    students: tuple[Student, ...]
    entries: tuple[Entry, ...]
    notices: tuple[str, ...]


def merge(sheet: Worksheet, students: Sequence[Student], *sources: Sequence[Entry]) -> Merged:
    """Give the students what was entered for the same answers. Where two sources differ, the later holds."""
    entries = list(map(Entry.of, students))
    lapsed = []
    for source in deepcopy(sources):
        pairs = _same_students(entries, source)
        for i, j in pairs.items():
            new, old = entries[i], source[j]
            for name, marks in old.hand.items():
                new.hand[name] = new.hand.get(name, {}) | marks
                if old.answers.get(name) in marks and new.answers.get(name) not in marks:
                    lapsed.append(f"{name} of {old.name} ({marks[old.answers[name]]})")
            new.adjustment = old.adjustment if old.adjustment != "0" else new.adjustment
            new.remarks = old.remarks | {name: text for name, text in new.remarks.items() if not old.remarks.get(name)}
        taken = set(pairs.values())
        entries += [old for j, old in enumerate(source) if j not in taken and old.holds_work]
    added = [entry for entry in entries[len(students) :] if entry.is_added]
    absent = [replace(entry, written={}) for entry in entries[len(students) :] if not entry.is_added]
    present = [*entries[: len(students)], *added]
    blank = {q.id: replace(Mark.of(q, "", BLANK), points=None) for q in sheet.questions}
    everyone = [*students, *(Student(entry.name, 0, blank, entry.details) for entry in added)]
    marked = tuple(map(_with_work, everyone, present))
    for student, entry in zip(marked, present, strict=True):
        entry.answers, entry.written = (now := Entry.of(student)).answers, now.written
    kept = [f"{name} of {s.called}" for s in marked for name, mark in s.marks.items() if mark.by_hand]
    told = {
        f"Kept {counted(len(kept), 'mark')} given by hand": kept,
        "Kept these changes to a total": [f"{s.called} ({s.adjustment:+})" for s in marked if s.adjustment],
        "Kept these rows, which are not in the answers": [entry.name for entry in added],
        "These marks given by hand no longer count, since the answer or the question has changed": lapsed,
        "What was entered for these students is set aside until they are in the answers again": [
            e.name for e in absent
        ],
    }
    notices = [f"{what}: {', '.join(who[:8])}{', ...' * (len(who) > 8)}." for what, who in told.items() if who]
    return Merged(marked, (*present, *absent), tuple(notices))


def _same_students(new: Sequence[Entry], old: Sequence[Entry]) -> dict[int, int]:
    def agreement(i: int, j: int) -> int:
        return len(new[i].answers.items() & old[j].answers.items())

    now, then = ([identity(entry.name, entry.details) for entry in side] for side in (new, old))
    pairs = _pairs(now, then, agreement)
    # Where only one of the two exports has ids, the names have to do.
    kinds = {tuple(entry.details) for entry in new}
    taken = set(pairs.values())
    ours = [None if i in pairs else identity(entry.name, {}) for i, entry in enumerate(new)]
    theirs = [None if j in taken or tuple(e.details) in kinds else identity(e.name, {}) for j, e in enumerate(old)]
    return pairs | _pairs(ours, theirs, agreement)


def _with_work(student: Student, entry: Entry) -> Student:
    if not entry.holds_work and not entry.remarks:
        return student
    marks = dict(student.marks)
    for name, mark in student.marks.items():
        if (points := entry.hand.get(name, {}).get(_answer(mark.answer))) is not None:
            marks[name] = replace(mark, points=Decimal(points), by_hand=True)
    return replace(student, marks=marks, adjustment=Decimal(entry.adjustment), remarks=entry.remarks)
