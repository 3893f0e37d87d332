"""The class as a whole: a summary for the terminal, and a report in which equal answers are grouped."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from novikoff.documents.inline import pieces
from novikoff.documents.model import Block, Bullets, Document, Heading, Inline, Paragraph, Strong, Table, Text
from novikoff.learning.wording import counted
from novikoff.worksheets.marks import Mark, Student
from novikoff.worksheets.question import Question, quoted
from novikoff.worksheets.sheet import Worksheet, worth
from numeric.status import Status

_COMMONEST = 8  # mistakes that open the report
_EXPLAINED = 8  # groups of a question that are explained; the others are only listed
_LISTED = 40  # of those, how many are typeset
_TYPESET = 200  # characters of an answer
_NAMED = 8  # students of a group
_TO_REVIEW = 15  # groups that the summary lists

_MISTAKES = {
    "layout": "transposed layout",
    "shape": "wrong shape",
    "sign": "wrong sign",
    "factor": "wrong factor",
    "transpose": "misplaced transpose",
    "order": "wrong order",
    "assumed-symmetric": "symmetry assumed",
    "chain-rule": "chain rule",
    "missing-term": "missing term",
    "other": "other mistake",
}


@dataclass
class Group:
    """The students who gave one answer to a question, in whatever spelling."""

    question: Question
    marks: list[Mark] = field(default_factory=list)
    students: list[str] = field(default_factory=list)

    @property
    def usual(self) -> Mark:
        """The answer in its commonest reading."""
        reading = Counter(mark.reading for mark in self.marks).most_common(1)[0][0]
        return next(mark for mark in self.marks if mark.reading == reading)

    @property
    def shown(self) -> list[Inline]:
        mark = self.usual
        return pieces((len(mark.reading) <= _TYPESET and mark.outcome.shown) or quoted(mark.answer))

    @property
    def mistake(self) -> str:
        return _MISTAKES.get(self.usual.outcome.label, self.usual.outcome.label)

    def names(self, most: int | None = _NAMED) -> str:
        named = [name if len(name) <= 60 else name[:57] + "..." for name in self.students[:most]]
        rest = len(self.students) - len(named)
        return ("; " if any("," in name for name in named) else ", ").join(named) + f" and {rest:,} more" * (rest > 0)


def _commonest_first(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: -len(group.marks))


def grouped(question: Question, students: Sequence[Student], statuses: Sequence[str]) -> list[Group]:
    """The answers with these statuses. Wrong ones share a group if they are proved equal and were marked alike."""
    given = [(s.called, s.marks[question.id]) for s in students if s.marks[question.id].status in statuses]
    readings = Counter(mark.reading for _, mark in given if mark.status == "wrong" and mark.reading)
    leaders = question.leaders([reading for reading, _ in readings.most_common()])
    groups: dict[object, Group] = defaultdict(lambda: Group(question))
    for name, mark in given:
        same = mark.answer + mark.message if mark.points is None else mark.reading or "".join(mark.answer.split())
        group = groups[mark.status, mark.points, leaders.get(same, same)]
        group.marks.append(mark)
        group.students.append(name)
    return _commonest_first(groups.values())


def overview(sheet: Worksheet, students: Sequence[Student], notices: Sequence[str]) -> list[Block]:
    """The totals, what was odd about the table, and how each question went."""
    totals = sorted(student.total for student in students)
    median = (totals[len(totals) // 2] + totals[(len(totals) - 1) // 2]) / 2
    opening = (
        f"{counted(len(students), 'student')}, {counted(len(sheet.questions), 'question')}, {worth(sheet.points)}. "
        f"The mean total is {sum(totals) / len(totals):.2f}, the median {float(median):g}, "
        f"and the range {totals[0]} to {totals[-1]}."
    )
    rows = []
    for question in sheet.questions:
        marks = [student.marks[question.id] for student in students]
        count = Counter(mark.status for mark in marks)
        earned = [mark.points for mark in marks if mark.points is not None]
        mean = f"{sum(earned) / len(earned):.2f}" if earned else ""
        counts = count["proved"] + count["tested"], count["wrong"] + count["unfinished"], count["blank"]
        rows.append([question.id, str(question.points), mean, *map(str, (*counts, len(marks) - len(earned)))])
    table = Table(["question", "points", "mean", "right", "wrong", "blank", "to review"], rows)
    oddities: list[Block] = [Heading("About the table"), Bullets(notices)] if notices else []
    return [Paragraph(opening), table, *oddities]


def to_review(sheet: Worksheet, students: Sequence[Student], brief: bool = False) -> list[Block]:
    """The answers that a person has to mark."""
    groups = [g for question in sheet.questions for g in grouped(question, students, ("unreadable", "undecided"))]
    if not groups:
        return []
    rows: list[list[Text]] = []
    for group in groups[: _TO_REVIEW if brief else None]:
        mark = group.usual
        names = group.names(_NAMED if brief or not mark.answer else None)
        why = mark.message.removeprefix("This cannot be read: ").removesuffix(".")
        rows.append([group.question.id, names, quoted(mark.answer, 60 if brief else 300), why])
    count = sum(len(group.marks) for group in groups)
    left_out = len(groups) - len(rows)
    more = [Paragraph(f"{left_out:,} more are not shown. --review FILE.csv saves the whole list.")] * (left_out > 0)
    why = f"{counted(count, 'answer')} could not be marked. Such an answer has an empty cell, and is in no total."
    return [
        Heading("For review"),
        Paragraph(why, "undecided"),
        Table(["question", "students", "answer", "why"], rows),
        *more,
    ]


def report(sheet: Worksheet, students: Sequence[Student], notices: Sequence[str]) -> Document:
    """The overview, the commonest mistakes of all, the list for review, and each question's answers."""
    wrong = {question.id: grouped(question, students, ("wrong", "unfinished")) for question in sheet.questions}
    blocks = overview(sheet, students, notices)
    if commonest := _commonest_first(group for groups in wrong.values() for group in groups)[:_COMMONEST]:
        rows: list[list[Text]] = [[str(len(g.marks)), g.question.id, g.shown, g.mistake] for g in commonest]
        blocks += [Heading("Commonest mistakes"), Table(["students", "question", "answer", "mistake"], rows)]
    blocks += to_review(sheet, students)
    for question in sheet.questions:
        blocks += [Heading(f"{question.id} ({worth(question.points)})"), *question.statement()]
        blocks += _answers(question, students, wrong[question.id])
    return Document(f"{sheet.title}: class report", blocks)


def _answers(question: Question, students: Sequence[Student], wrong: list[Group]) -> list[Block]:
    right = grouped(question, students, ("proved", "tested"))
    solution = ["Solution: ", *pieces(question.solution())]
    blocks: list[Block] = [Paragraph(solution)]
    explained = min(_EXPLAINED, max(3, sum(len(group.marks) > 1 for group in wrong)))
    for group in wrong[:explained]:
        mark = group.usual
        status: Status = "unfinished" if mark.status == "unfinished" else "wrong"
        earned = f" It earns {worth(mark.points)}." if mark.points else ""
        said = [Strong(counted(len(group.marks), "student")), " wrote ", *group.shown, ". ", *pieces(mark.outcome.said)]
        blocks.append(Paragraph([*said, f"{earned} Given by {group.names()}."], status))
    for status in ("proved", "tested"):
        if forms := [group for group in right if group.usual.status == status]:
            listed = [p for g in forms[:4] for p in ("; ", *g.shown, f" ({len(g.marks):,})" * (len(forms) > 1))][1:]
            others = f"; and {counted(len(forms) - 4, 'other form')}" * (len(forms) > 4)
            count = Strong(counted(sum(len(group.marks) for group in forms), "student"))
            blocks.append(Paragraph([count, " had it right: ", *listed, others], status))
    if rare := wrong[explained:]:
        rows: list[list[Text]] = [
            [g.shown if k < _LISTED else quoted(g.usual.answer), g.mistake, g.names()] for k, g in enumerate(rare)
        ]
        blocks.append(Table(["rarer answer", "mistake", "students"], rows))
    return blocks
