"""One student's feedback, and the name of its file."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from novikoff.documents.inline import pieces
from novikoff.documents.model import Block, Document, Heading, Listing, Paragraph, Strong, Table
from novikoff.worksheets.marks import Mark, Student
from novikoff.worksheets.question import Question, quoted
from novikoff.worksheets.sheet import Worksheet

_LONGEST = 50  # characters of a name, each of which may take four of a file name's 255 bytes
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)  # no file on Windows has these names


def file_stems(students: Sequence[Student]) -> list[str]:
    """A name for each student's file that is safe on any system, and differs from the others in more than case.

    >>> file_stems([Student(name, 2, {}) for name in ("Zoë O'Neil", "../../x", "X", "NUL", "???")])
    ['Zoë-O-Neil', 'x', 'X-2', '_NUL', 'row-2']
    """
    stems, copies = [], dict[str, int]()
    for student in students:
        letters = unicodedata.normalize("NFKC", student.name)
        kept = "".join(c if unicodedata.category(c)[0] in "LMN" or c in "_.@" else " " for c in letters)
        base = re.sub(r"\.+", ".", "-".join(kept.split()))[:_LONGEST].strip("-.@") or f"row-{student.row}"
        stem = base = "_" * bool(_DEVICES.match(base)) + base
        while stem.casefold() in copies:
            copies[base.casefold()] += 1
            stem = f"{base}-{copies[base.casefold()]}"
        copies[stem.casefold()] = 1
        stems.append(stem)
    return stems


def score(sheet: Worksheet, student: Student) -> list[Block]:
    """The student's marks, and their total."""
    rows = [
        [q.id, _verdict(mark), _points(mark), str(q.points)] for q in sheet.questions for mark in [student.marks[q.id]]
    ]
    pending = f" Still to be marked by a person: {', '.join(student.pending)}." if student.pending else ""
    total = Paragraph([Strong(f"Score: {student.total} of {sheet.points}."), pending])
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
    return Document(f"{sheet.title}: {student.called}", blocks)


def explanation(question: Question, mark: Mark) -> list[Block]:
    """All that is known of an answer, the solution included."""
    solution = [Paragraph(["Solution: ", *pieces(question.solution)])]
    return [*mark.outcome.blocks, *(solution if mark.status in ("blank", "unfinished") else [])]


def _verdict(mark: Mark) -> str:
    return f"wrong ({mark.mistake})" if mark.mistake and mark.mistake != "other" else mark.status


def _points(mark: Mark) -> str:
    return "" if mark.points is None else str(mark.points)
