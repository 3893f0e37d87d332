"""The class as a whole: a summary for the terminal, and a report in which equal answers are grouped."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from textwrap import shorten

from novikoff.documents.inline import pieces
from novikoff.documents.model import Block, Bullets, Document, Heading, Inline, Paragraph, Strong, Table, Text
from novikoff.learning.wording import counted
from novikoff.worksheets.exports.matching import Match
from novikoff.worksheets.exports.sites import PLAIN
from novikoff.worksheets.marks import Mark, Student
from novikoff.worksheets.question import Question, quoted
from novikoff.worksheets.sheet import Worksheet, column_key, worth
from outcomes.status import Status

_COMMONEST = 8  # mistakes that open the report
_EXPLAINED = 8  # groups of a question that are explained
_LISTED = 20  # the next commonest, which are only listed; the rest are counted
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

    @property
    def why(self) -> str:
        """Why a person has to mark the answer."""
        return self.usual.message.removeprefix("This cannot be read: ").removesuffix(".")

    def names(self, most: int | None = _NAMED) -> str:
        named = [name if len(name) <= 60 else name[:57] + "..." for name in self.students[:most]]
        rest = len(self.students) - len(named)
        return ("; " if any("," in name for name in named) else ", ").join(named) + f" and {rest:,} more" * (rest > 0)


def _commonest_first(groups: Iterable[Group]) -> list[Group]:
    """Of two that are as common, a mistake with a name comes first."""
    return sorted(groups, key=lambda group: (-len(group.marks), group.usual.mistake == "other"))


def grouped(question: Question, students: Sequence[Student], statuses: Sequence[str]) -> list[Group]:
    """The answers with these statuses. Wrong ones share a group if they are proved equal and were marked alike."""
    given = [(s.called, s.marks[question.id]) for s in students]
    given = [(name, mark) for name, mark in given if mark.status in statuses and not mark.by_hand]
    readings = Counter(mark.reading for _, mark in given if mark.status == "wrong" and mark.reading)
    leaders = question.leaders([reading for reading, _ in readings.most_common()])
    groups: dict[object, Group] = defaultdict(lambda: Group(question))
    for name, mark in given:
        same = mark.answer + mark.message if mark.points is None else mark.reading or "".join(mark.answer.split())
        group = groups[mark.status, mark.points, leaders.get(same, same)]
        group.marks.append(mark)
        group.students.append(name)
    return _commonest_first(groups.values())


def overview(sheet: Worksheet, students: Sequence[Student], about: Sequence[Block]) -> list[Block]:
    """The totals, what was odd about the table, and how each question went."""
    totals = sorted(student.total for student in students)
    median = (totals[len(totals) // 2] + totals[(len(totals) - 1) // 2]) / 2
    opening = (
        f"{counted(len(students), 'student')}, {counted(len(sheet.questions), 'question')}, {worth(sheet.points)}. "
        f"The mean total is {sum(totals) / len(totals):.2f}, the median {float(median):g}, "
        f"and the range {totals[0]} to {totals[-1]}."
    )
    rows = []
    by_hand = any(mark.by_hand for student in students for mark in student.marks.values())
    for question in sheet.questions:
        marks = [student.marks[question.id] for student in students]
        count = Counter("hand" if mark.by_hand else mark.status for mark in marks if mark.points is not None)
        earned = [mark.points for mark in marks if mark.points is not None]
        mean = f"{sum(earned) / len(earned):.2f}" if earned else ""
        counts = [count["proved"] + count["tested"], count["wrong"] + count["unfinished"], count["blank"]]
        counts += [*[count["hand"]] * by_hand, len(marks) - len(earned)]
        rows.append([question.id, str(question.points), mean, *map(str, counts)])
    table = Table(["question", "points", "mean", "right", "wrong", "blank", *["by hand"] * by_hand, "to review"], rows)
    return [Paragraph(opening), table, *about]


def about_the_table(site: str, matches: Sequence[Match], notices: Sequence[str]) -> list[Block]:
    """How the columns were matched, unless the ids head them, and what else a person should know."""
    blocks: list[Block] = []
    if site != PLAIN or any(column_key(match.heading) != column_key(match.question) for match in matches):
        rows = [[m.question, str(m.column), shorten(m.heading, 50, placeholder="..."), m.by] for m in matches]
        blocks += [Paragraph(f"This is an export of {site}.")] * (site != PLAIN)
        blocks.append(Table(["question", "column", "heading", "matched by"], rows))
    blocks += [Bullets(notices)] if notices else []
    return [Heading("About the table"), *blocks] if blocks else []


def _for_review(sheet: Worksheet, students: Sequence[Student]) -> list[Group]:
    return [g for question in sheet.questions for g in grouped(question, students, ("unreadable", "undecided"))]


def _unmarked(groups: Sequence[Group], more: str = "") -> Paragraph:
    count = counted(sum(len(group.marks) for group in groups), "answer")
    return Paragraph(
        f"{count} could not be marked. Such an answer has an empty cell, and is in no total.{more}", "undecided"
    )


def review_in_brief(sheet: Worksheet, students: Sequence[Student]) -> list[Block]:
    """The first of the answers that a person has to mark."""
    groups = _for_review(sheet, students)
    items: list[Text] = [
        [Strong(g.question.id), f" from {g.names(4)} ({g.why})", ": " * bool(g.usual.answer), quoted(g.usual.answer)]
        for g in groups[:_TO_REVIEW]
    ]
    blocks: list[Block] = [Heading("For review"), _unmarked(groups), Bullets(items)]
    if len(groups) > _TO_REVIEW or any(len(group.marks) > 4 for group in groups):
        blocks.append(Paragraph("This list is cut short. --review FILE.csv saves all of it."))
    return blocks if groups else []


def report(sheet: Worksheet, students: Sequence[Student], about: Sequence[Block]) -> Document:
    """The overview, the commonest mistakes of all, each question's answers, and the list for review."""
    wrong = {question.id: grouped(question, students, ("wrong", "unfinished")) for question in sheet.questions}
    blocks = overview(sheet, students, about)
    if commonest := _commonest_first(group for groups in wrong.values() for group in groups)[:_COMMONEST]:
        rows: list[list[Text]] = [[str(len(g.marks)), g.question.id, g.shown, g.mistake] for g in commonest]
        blocks += [Heading("Commonest mistakes"), Table(["students", "question", "answer", "mistake"], rows)]
    if review := _for_review(sheet, students):
        blocks.append(_unmarked(review, " The list for review is at the end."))
    for question in sheet.questions:
        blocks += [Heading(f"{question.id} ({worth(question.points)})"), *question.statement]
        blocks += _answers(question, students, wrong[question.id])
    if review:
        rows = [
            [g.question.id, quoted(g.usual.answer, 300), g.why, g.names(None if g.usual.answer else _NAMED)]
            for g in review
        ]
        blocks += [Heading("For review"), Table(["question", "answer", "why", "students"], rows)]
    return Document(f"{sheet.title}: class report", blocks)


def _answers(question: Question, students: Sequence[Student], wrong: list[Group]) -> list[Block]:
    right = grouped(question, students, ("proved", "tested"))
    solution = ["Solution: ", *pieces(question.solution)]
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
    if hand := [s for s in students if s.marks[question.id].by_hand]:
        given: list[list[Text]] = [
            [s.called, quoted(m.answer), str(m.points)] for s in hand for m in [s.marks[question.id]]
        ]
        blocks.append(Table(["marked by hand", "answer", "mark"], given))
    if rare := wrong[explained : explained + _LISTED]:
        rows: list[list[Text]] = [[group.shown, group.mistake, group.names()] for group in rare]
        blocks.append(Table(["rarer answer", "mistake", "students"], rows))
    if rest := wrong[explained + _LISTED :]:
        kinds = Counter(group.mistake for group in rest for _ in group.marks)
        tally = ", ".join(f"{kind} ({count:,})" for kind, count in kinds.most_common())
        blocks.append(Paragraph(f"{counted(kinds.total(), 'more student')} gave answers as rare or rarer: {tally}."))
    return blocks
