"""What each student earned."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal

from novikoff.worksheets.question import Kind, Outcome, Question, tidy


@dataclass(frozen=True)
class Mark:
    """One answer and its points, which are None if a person has to decide. `reading` is how it was understood."""

    answer: str
    points: Decimal | None
    status: Kind
    mistake: str | None
    reading: str
    message: str
    _outcome: Outcome = field(repr=False, compare=False)
    by_hand: bool = False  # a person gave the points, and the status is still novikoff's

    @classmethod
    def of(cls, question: Question, answer: str, found: Outcome) -> Mark:
        return cls(answer, question.mark(found), found.status, found.mistake, found.reading, found.message, found)

    @property
    def outcome(self) -> Outcome:
        """The verdict, with its explanation."""
        return self._outcome


@dataclass(frozen=True)
class Student:
    """One row of the answers. `marks` goes by question id, and `total` leaves out those that await review."""

    name: str
    row: int
    marks: dict[str, Mark]
    details: dict[str, str] = field(default_factory=dict)  # ids, addresses and the like, by the export's headings
    adjustment: Decimal = Decimal(0)  # by which a person changed the total
    remarks: dict[str, str] = field(default_factory=dict)  # from columns that a person added to the marks

    json_extras = ("total",)

    @property
    def total(self) -> Decimal:
        return tidy(sum(mark.points or 0 for mark in self.marks.values()) + self.adjustment)

    @property
    def pending(self) -> list[str]:
        """The questions that await review."""
        return [name for name, mark in self.marks.items() if mark.points is None]

    @property
    def called(self) -> str:
        """The name, or the row if there is none."""
        return self.name or f"row {self.row}"


@dataclass(frozen=True)
class Review:
    """An answer that a person has to mark."""

    student: str
    row: int
    question: str
    answer: str
    reason: str
