"""Marking a class, and saving its marks, feedback and report."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import ClassVar

from novikoff import files
from novikoff.documents import formats
from novikoff.documents.model import Block, Document, Heading, Table
from novikoff.documents.progress import tracked
from novikoff.files import FilePath
from novikoff.results import Result
from novikoff.worksheets import feedback, report, spreadsheets
from novikoff.worksheets.answers import Cell, read_answers
from novikoff.worksheets.judging import cores, judge_all
from novikoff.worksheets.marks import Mark, Review, Student
from novikoff.worksheets.question import unreadable
from novikoff.worksheets.sheet import Worksheet, read_worksheet
from numeric.arrays import count
from outcomes.errors import InputError


def grade(
    sheet: FilePath | Worksheet,
    answers: FilePath,
    *,
    student: str | None = None,
    tab: str | None = None,
    jobs: int | None = 1,
    progress: bool = False,
) -> Grades:
    """Mark a table of answers, CSV or xlsx, against a worksheet. Each distinct answer is judged once.

    `student` is the heading of the names' column, and `tab` a workbook's sheet. `jobs` is the most processes to use,
    and None means one for each core; a script that asks for several needs `if __name__ == "__main__":`.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (table := pathlib.Path(folder, "answers.csv")).write_text("student,q1\\nAda,2 A x\\nBo,A x\\nCy,2 A (x")
    ...     [student.marks["q1"].points for student in grade("course", table).students]
    [Decimal('1'), Decimal('0.5'), None]
    """
    processes = cores() if jobs is None else count(jobs, "jobs", 1)
    worksheet = sheet if isinstance(sheet, Worksheet) else read_worksheet(sheet)
    questions = worksheet.questions
    scripts, notices = read_answers(answers, questions, student, tab)
    cells = dict.fromkeys(pair for script in scripts for pair in enumerate(script.cells))
    distinct = [(k, cell.text) for k, cell in cells if not cell.fault]
    judged = tracked(judge_all(worksheet, distinct, processes), len(distinct), "Judging distinct answers", progress)
    outcomes = dict(zip(distinct, list(judged), strict=True))

    def mark(k: int, cell: Cell) -> Mark:
        outcome = unreadable(InputError(cell.fault)) if cell.fault else outcomes[k, cell.text]
        return Mark.of(questions[k], cell.text, outcome)

    marks = {pair: mark(*pair) for pair in cells}
    students = tuple(
        Student(script.name, script.row, {questions[k].id: marks[k, cell] for k, cell in enumerate(script.cells)})
        for script in scripts
    )
    return Grades(students, tuple(notices), len(distinct), worksheet, (answers,))


@dataclass(frozen=True, repr=False)
class Grades(Result):
    """The marks of a class, in the order of its table. `judged` counts the distinct answers."""

    students: tuple[Student, ...]
    notices: tuple[str, ...]  # duplicate students, and unknown or missing columns
    judged: int
    _sheet: Worksheet
    _inputs: tuple[FilePath, ...] = field(compare=False)

    json_extras: ClassVar[tuple[str, ...]] = ("title", "points", "review")

    def __post_init__(self) -> None:
        # Resolved now, so that a change of folder does not leave the inputs unprotected.
        object.__setattr__(self, "_inputs", (self._sheet.path, *map(os.path.abspath, self._inputs)))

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
        """The table of marks, with its header. A mark that awaits review is None."""
        marks = [[s.name, *(mark.points for mark in s.marks.values()), s.total] for s in self.students]
        return [["student", *self.points, "total"], *marks]

    def _review_rows(self) -> spreadsheets.Rows:
        rows: spreadsheets.Rows = [[r.student, r.row, r.question, r.answer, r.reason] for r in self.review]
        return [["student", "row", "question", "answer", "reason"], *rows]

    def summary(self, marks: bool = True) -> Document:
        """How the class did and what awaits review, with or without each student's marks."""
        blocks: list[Block] = report.overview(self._sheet, self.students, self.notices)
        if marks:
            header, *rows = [["" if cell is None else str(cell) for cell in row] for row in self.rows()]
            blocks += [Heading("Marks"), Table(header, rows)]
        return Document(self.title, [*blocks, *report.review_in_brief(self._sheet, self.students)])

    def document(self) -> Document:
        return self.summary()

    def save(self, path: FilePath) -> None:
        """Write the marks as .csv, .tsv or .xlsx. Under a document's suffix, such as .html, write the class report."""
        if Path(path).suffix.lower() in formats.SUFFIXES:
            return self.save_report(path)
        files.check_distinct(path, self._inputs)
        review = {"For review": self._review_rows()} if self.review else {}
        return spreadsheets.save({"Marks": self.rows(), **review}, path)

    def save_review(self, path: FilePath) -> None:
        """Write the list for review as .csv, .tsv or .xlsx."""
        files.check_distinct(path, self._inputs)
        spreadsheets.save({"For review": self._review_rows()}, path)

    def save_report(self, path: FilePath) -> None:
        """Write the class report, in which equal answers are grouped and the commonest mistakes come first."""
        files.check_distinct(path, self._inputs)
        formats.save(report.report(self._sheet, self.students, self.notices), path)

    def feedback_paths(self, folder: FilePath, suffix: str = "txt", avoiding: Sequence[FilePath] = ()) -> list[Path]:
        """Where each student's feedback would go. It is refused if that is an input, or one of `avoiding`."""
        if f".{suffix}" not in formats.SUFFIXES:
            raise InputError(
                f"feedback cannot be saved as {suffix}", hint=f"The formats are {' '.join(formats.SUFFIXES)}"
            )
        check_folder(folder)
        paths = [Path(folder, f"{stem}.{suffix}") for stem in feedback.file_stems(self.students)]
        check_outputs([*paths, *avoiding], self._inputs)
        return paths

    def save_feedback(self, folder: FilePath, suffix: str = "txt", *, progress: bool = False) -> list[Path]:
        """Write a file for each student, and give their paths. The folder is made if it is not there."""
        paths = self.feedback_paths(folder, suffix)
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
        pairs = zip(self.students, paths, strict=True)
        with files.together():
            for student, path in tracked(pairs, len(paths), "Writing feedback", progress):
                formats.save(feedback.feedback(self._sheet, student), path)
        return paths


def check_folder(folder: FilePath) -> None:
    """Refuse a path that is not a folder and cannot become one."""
    nearest = next(path for path in (Path(folder).absolute(), *Path(folder).absolute().parents) if os.path.exists(path))
    if not nearest.is_dir():
        raise InputError(f"cannot write feedback in {folder}: {nearest.name} is a file, not a folder")


def check_outputs(outputs: Sequence[FilePath], inputs: Sequence[FilePath]) -> None:
    """Refuse outputs that would overwrite an input, or each other."""
    seen = set()
    for path in outputs:
        files.check_distinct(path, inputs)
        if (key := os.path.realpath(path).casefold()) in seen:
            raise InputError(f"cannot write {path}: two outputs have that name")
        seen.add(key)
