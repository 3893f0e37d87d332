"""Marking a class, and saving its marks, feedback and report."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import ClassVar

from novikoff import files
from novikoff.documents import formats
from novikoff.documents.model import Block, Document, Heading, Table
from novikoff.documents.progress import tracked
from novikoff.files import FilePath
from novikoff.results import Result
from novikoff.tables import read_table
from novikoff.worksheets import by_hand, feedback, gradebooks, report, spreadsheets
from novikoff.worksheets.exports import Cell, read_export
from novikoff.worksheets.exports.matching import Match
from novikoff.worksheets.exports.sites import PLAIN
from novikoff.worksheets.folder import check_folder, file_stems, fill
from novikoff.worksheets.judging import cores, judge_all
from novikoff.worksheets.marks import Mark, Review, Student
from novikoff.worksheets.question import unreadable
from novikoff.worksheets.sheet import Worksheet, read_worksheet
from numeric.arrays import count
from outcomes.errors import InputError

_REVIEW = ("student", "row", "question", "answer", "reason")


def grade(
    sheet: FilePath | Worksheet,
    answers: FilePath,
    *,
    student: str | None = None,
    tab: str | None = None,
    match: Mapping[str, str | int] | None = None,
    marks: FilePath | None = None,
    jobs: int | None = 1,
    progress: bool = False,
) -> Grades:
    """Mark a table of answers, CSV or xlsx, against a worksheet. Each distinct answer is judged once.

    `student` is the heading of the names' column, and `tab` a workbook's sheet. `match` gives questions their columns,
    by heading or number. `marks` is a saved table of marks, whose marks by hand are to count. `jobs` is the most
    processes to use, and None means one for each core; a script that asks for several needs a `__main__` guard.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (table := pathlib.Path(folder, "answers.csv")).write_text("student,q1\\nAda,2 A x\\nBo,A x\\nCy,2 A (x")
    ...     [student.marks["q1"].points for student in grade("course", table).students]
    [Decimal('1'), Decimal('0.5'), None]
    """
    processes = cores() if jobs is None else count(jobs, "jobs", 1)
    worksheet = sheet if isinstance(sheet, Worksheet) else read_worksheet(sheet)
    questions = worksheet.questions
    export = read_export(answers, questions, student, tab, match or {})
    scripts = export.scripts
    cells = dict.fromkeys(pair for script in scripts for pair in enumerate(script.cells))
    distinct = [(k, cell.text) for k, cell in cells if not cell.fault]
    judged = tracked(judge_all(worksheet, distinct, processes), len(distinct), "Judging distinct answers", progress)
    outcomes = dict(zip(distinct, list(judged), strict=True))

    def mark(k: int, cell: Cell) -> Mark:
        outcome = unreadable(InputError(cell.fault)) if cell.fault else outcomes[k, cell.text]
        return Mark.of(questions[k], cell.text, outcome)

    given = {pair: mark(*pair) for pair in cells}
    students = tuple(
        Student(s.name, s.row, {questions[k].id: given[k, cell] for k, cell in enumerate(s.cells)}, s.details)
        for s in scripts
    )
    grades = Grades(students, export.notices, len(distinct), worksheet, (answers,), export.site, export.matches)
    return grades if marks is None else grades.with_marks(marks)


@dataclass(frozen=True, repr=False)
class Grades(Result):
    """The marks of a class, in the order of its table. `judged` counts the distinct answers."""

    students: tuple[Student, ...]
    notices: tuple[str, ...]  # duplicate students, and unknown or missing columns
    judged: int
    _sheet: Worksheet
    _inputs: tuple[FilePath, ...] = field(compare=False)
    site: str = PLAIN  # whose export the answers are
    matches: tuple[Match, ...] = ()
    _bare: Grades | None = field(default=None, compare=False)  # the same, before any marks by hand
    _sources: Mapping[str, Sequence[by_hand.Entry]] = field(default_factory=dict, compare=False)  # by path

    json_extras: ClassVar[tuple[str, ...]] = ("title", "points", "review")

    def __post_init__(self) -> None:
        # Resolved now, so that a change of folder does not leave the inputs unprotected.
        object.__setattr__(self, "_inputs", tuple({self._sheet.path, *map(os.path.abspath, self._inputs)}))

    def __repr__(self) -> str:
        return f"<Grades for {self.title!r}: {len(self.students)} students, {len(self.review)} answers for review>"

    @property
    def title(self) -> str:
        return self._sheet.title

    @property
    def points(self) -> dict[str, Decimal]:
        """What each question is worth."""
        return {question.id: question.points for question in self._sheet.questions}

    @property
    def review(self) -> tuple[Review, ...]:
        """The answers that were unreadable or undecided, for a person to mark."""
        return tuple(
            Review(student.name, student.row, name, student.marks[name].answer, student.marks[name].message)
            for student in self.students
            for name in student.pending
        )

    @property
    def exit_code(self) -> int:
        return 0

    def rows(self) -> spreadsheets.Rows:
        """The table of marks, with its header. A mark that awaits review is None. Ids and remarks follow the total."""
        more = [student.details | student.remarks for student in self.students]
        headings = dict.fromkeys(heading for cells in more for heading in cells if heading not in self.points)
        marks = [
            [s.name, *(mark.points for mark in s.marks.values()), s.total, *(cells.get(name, "") for name in headings)]
            for s, cells in zip(self.students, more, strict=True)
        ]
        return [["student", *self.points, "total", *headings], *marks]

    def with_marks(self, path: FilePath) -> Grades:
        """These marks, with what a person has entered in a saved table of them, wherever the answer is the same."""
        files.read_bytes(path)  # a file that is missing is refused as that
        return self._merged(path, trusted=True)

    def keeping(self, path: FilePath, force: bool = False) -> Grades:
        """The marks as `save` would write them at this path."""
        if os.path.isfile(path) and os.path.getsize(path):
            try:
                return self._merged(path, trusted=os.path.realpath(path) in self._sources)
            except by_hand.NotOurs:
                if not force:
                    raise
        return self

    def _merged(self, path: FilePath, trusted: bool) -> Grades:
        bare = self._bare or self
        with files.LOCK:
            entries = by_hand.read_entries(path, self._sheet, bare.students, trusted)
        sources = {**self._sources, os.path.realpath(path): entries}
        merged = by_hand.merge(self._sheet, bare.students, *sources.values())
        notices = (*bare.notices, *merged.notices)
        return replace(bare, students=merged.students, notices=notices, _bare=bare, _sources=sources)

    @property
    def _about(self) -> list[Block]:
        return report.about_the_table(self.site, self.matches, self.notices)

    def _review_rows(self) -> spreadsheets.Rows:
        rows: spreadsheets.Rows = [[r.student, r.row, r.question, r.answer, r.reason] for r in self.review]
        return [_REVIEW, *rows]

    def summary(self, marks: bool = True) -> Document:
        """How the class did and what awaits review, with or without each student's marks."""
        blocks: list[Block] = report.overview(self._sheet, self.students, self._about)
        if marks:
            header, *rows = [["" if cell is None else str(cell) for cell in row] for row in self.rows()]
            blocks += [Heading("Marks"), Table(header, rows)]
        return Document(self.title, [*blocks, *report.review_in_brief(self._sheet, self.students)])

    def document(self) -> Document:
        return self.summary()

    def save(self, path: FilePath, *, force: bool = False) -> None:
        """Write the marks as .csv, .tsv or .xlsx, keeping what a person has entered in that file.

        Any other table there is replaced only by `force`. Under a document's suffix, write the class report.
        """
        if Path(path).suffix.lower() in formats.SUFFIXES:
            return self.save_report(path)
        files.check_distinct(path, self._inputs)
        spreadsheets.check_destination(path)
        with files.LOCK, files.together():
            kept = self.keeping(path, force)
            review = {"For review": kept._review_rows()} if kept.review else {}
            spreadsheets.save({"Marks": kept.rows(), **review}, path)
            merged = by_hand.merge(self._sheet, (kept._bare or kept).students, *kept._sources.values())
            return by_hand.save_record(path, merged.entries)

    def save_review(self, path: FilePath, *, force: bool = False) -> None:
        """Write the list for review as .csv, .tsv or .xlsx."""
        self._save_table("For review", self._review_rows(), path, force)

    def save_gradebook(
        self, path: FilePath, site: str, *, attempt: gradebooks.Attempt | None = None, force: bool = False
    ) -> list[Student]:
        """Write the totals for `canvas` or `moodle` to import. Gives the students left out, who await review."""
        layout = {"canvas": gradebooks.canvas, "moodle": gradebooks.moodle}.get(site.lower())
        if layout is None or attempt not in (None, "best", "first", "last"):
            raise InputError("the site is canvas or moodle, and the attempt is best, first or last")
        if Path(path).suffix.lower() != ".csv":
            raise InputError(f"cannot save a gradebook as {path}", hint="End the name in .csv")
        done, waiting = gradebooks.finished(self.students, attempt)
        self._save_table("Totals", layout(self._sheet, done, self.site), path, force)
        return waiting

    def _save_table(self, title: str, rows: spreadsheets.Rows, path: FilePath, force: bool) -> None:
        files.check_distinct(path, self._inputs)
        if not force and os.path.isfile(path) and os.path.getsize(path):
            old = read_table(path).rows
            if old[0].cells != tuple(rows[0]) or any(len(row.cells) > len(rows[0]) for row in old):
                hint = "Marks by hand go in the table of marks. Choose another name."
                raise by_hand.NotOurs(f"{path} is there already, with columns that would be lost", hint)
        spreadsheets.save({title: rows}, path)

    def save_report(self, path: FilePath) -> None:
        """Write the class report, in which equal answers are grouped and the commonest mistakes come first."""
        files.check_distinct(path, self._inputs)
        formats.save(report.report(self._sheet, self.students, self._about), path)

    def feedback_paths(self, folder: FilePath, suffix: str = "txt", avoiding: Sequence[FilePath] = ()) -> list[Path]:
        """Where each student's feedback would go. It is refused if that is an input, or one of `avoiding`."""
        if f".{suffix}" not in formats.SUFFIXES:
            raise InputError(
                f"feedback cannot be saved as {suffix}", hint=f"The formats are {' '.join(formats.SUFFIXES)}"
            )
        check_folder(folder)
        paths = [Path(folder, f"{stem}.{suffix}") for stem in file_stems(self.students)]
        check_outputs([*paths, *avoiding], self._inputs)
        return paths

    def save_feedback(
        self, folder: FilePath, suffix: str = "txt", *, progress: bool = False, force: bool = False
    ) -> list[Path]:
        """Write a file for each student, and give their paths. Files of an earlier run that are left over go.

        A file that novikoff did not write, or that was edited since, is replaced only by `force`.
        """
        paths = self.feedback_paths(folder, suffix)
        pairs = tracked(zip(self.students, paths, strict=True), len(paths), "Writing feedback", progress)
        made = {path.name: formats.content(feedback.feedback(self._sheet, s), path.suffix) for s, path in pairs}
        with files.LOCK:
            fill(folder, made, force)
        return paths


def check_outputs(outputs: Sequence[FilePath], inputs: Sequence[FilePath]) -> None:
    """Refuse outputs that would overwrite an input, or each other."""
    seen = set()
    for path in outputs:
        files.check_distinct(path, inputs)
        if (key := os.path.realpath(path).casefold()) in seen:
            raise InputError(f"cannot write {path}: two outputs have that name")
        seen.add(key)
