"""One student's feedback."""

from __future__ import annotations

from novikoff.documents.inline import pieces
from novikoff.documents.model import Block, Document, Heading, Listing, Paragraph, Strong, Table
from novikoff.worksheets.exports.people import IDENTIFYING, detail
from novikoff.worksheets.marks import Mark, Student
from novikoff.worksheets.question import Question, quoted
from novikoff.worksheets.sheet import Worksheet


def score(sheet: Worksheet, student: Student) -> list[Block]:
    """The student's marks, and their total."""
    rows = [
        [q.id, _verdict(mark), _points(mark), str(q.points)] for q in sheet.questions for mark in [student.marks[q.id]]
    ]
    pending = f" Still to be marked by a person: {', '.join(student.pending)}." if student.pending else ""
    adjusted = f" This includes {student.adjustment:+}, given by hand." if student.adjustment else ""
    total = Paragraph([Strong(f"Score: {student.total} of {sheet.points}."), adjusted, pending])
    return [Table(["question", "verdict", "mark", "out of"], rows), total]


def feedback(sheet: Worksheet, student: Student) -> Document:
    """The score, and for each answer how it was read, the mistake and the counterexample."""
    blocks = score(sheet, student)
    for question in sheet.questions:
        mark = student.marks[question.id]
        earned = "to be marked by a person" if mark.points is None else f"{mark.points} of {question.points}"
        blocks += [Heading(f"{question.id}: {earned}"), *question.statement]
        if mark.answer:
            typed = quoted(mark.answer, 2000)
            is_long = len(mark.answer) > 60 or "\n" in mark.answer
            blocks += [Paragraph("You wrote:"), Listing(typed.text)] if is_long else [Paragraph(["You wrote: ", typed])]
        blocks += explanation(question, mark)
    known = detail(student.details, *IDENTIFYING)
    return Document(f"{sheet.title}: {student.called}" + f" ({known})" * (known not in ("", student.name)), blocks)


def explanation(question: Question, mark: Mark) -> list[Block]:
    """All that is known of an answer, the solution included."""
    solution = [Paragraph(["Solution: ", *pieces(question.solution)])]
    if mark.by_hand:
        return [Paragraph("This was marked by hand."), *solution]
    return [*mark.outcome.blocks, *(solution if mark.status in ("blank", "unfinished") else [])]


def _verdict(mark: Mark) -> str:
    if mark.by_hand:
        return "marked by hand"
    return f"wrong ({mark.mistake})" if mark.mistake and mark.mistake != "other" else mark.status


def _points(mark: Mark) -> str:
    return "" if mark.points is None else str(mark.points)
