"""One student at a terminal: the questions in turn, with hints, and then the score."""

from __future__ import annotations

import sys
from contextlib import suppress

import click

from novikoff.documents.console import respell
from novikoff.documents.inline import harmless, pieces
from novikoff.documents.model import Block, Document, Paragraph, Text
from novikoff.documents.terminal import output_encoding, show
from novikoff.files import as_text
from novikoff.worksheets.feedback import explanation, score
from novikoff.worksheets.grades import Grades
from novikoff.worksheets.marks import Mark, Student
from novikoff.worksheets.prompts import typeset
from novikoff.worksheets.question import BLANK, Question
from novikoff.worksheets.sheet import Worksheet, worth

TRIES = 3

_NO_HINT = "Try an answer, and the hint will fit it."


class _Keyboard:
    """Lines that are typed, or piped in. Piped ones are echoed, so that the output reads as a dialogue."""

    def __init__(self) -> None:
        self.is_terminal = bool(sys.stdin and sys.stdin.isatty())
        if self.is_terminal:
            with suppress(ImportError):
                import readline  # noqa: F401  # gives input() arrow keys, and the last answer to edit

    def line(self, prompt: str) -> str:
        if self.is_terminal:
            try:
                return input(prompt).strip()
            except EOFError:
                click.echo("\n")  # Ctrl-D leaves the cursor beside the prompt
                raise
        if not sys.stdin or not (raw := sys.stdin.buffer.readline()):
            raise EOFError
        text = as_text(raw, "standard input").strip()
        click.echo(respell(prompt + harmless(text), output_encoding()))
        return text

    def answer(self) -> str:
        """An answer, which goes on to the next line if it ends in an equals sign."""
        text = self.line("> ")
        with suppress(EOFError):
            while text.endswith("=") and (more := self.line("  ")):
                text += " " + more
        return text


def _say(*blocks: Block, title: Text = "") -> None:
    show(Document(title, blocks))
    click.echo()


def practise(sheet: Worksheet, tries: int | None = None) -> Grades:
    """Ask each question. Piped input has one try unless told otherwise, so that line k answers question k."""
    keyboard = _Keyboard()
    tries = tries or (TRIES if keyboard.is_terminal else 1)
    marks = {question.id: Mark.of(question, "", BLANK) for question in sheet.questions}
    each = "one try" if tries == 1 else f"{tries} tries"
    how = f"You have {each} at each question. Type ? for a hint, nothing to move on, or quit to stop."
    _say(Paragraph(how), title=sheet.title)
    with suppress(EOFError):
        for number, question in enumerate(sheet.questions, 1):
            title = f"Question {number} of {len(marks)}: {question.id} ({worth(question.points)})"
            _say(*question.statement, title=title)
            _ask(question, keyboard, tries, marks)
    student = Student("you", 1, marks)
    show(Document(sheet.title, score(sheet, student)))
    return Grades((student,), (), sum(mark.status != "blank" for mark in marks.values()), sheet, ())


def _ask(question: Question, keyboard: _Keyboard, tries: int, marks: dict[str, Mark]) -> None:
    """Keep the best try in `marks`, where it stands even if the input then ends."""
    left, mark = tries, marks[question.id]
    while left and (answer := keyboard.answer()):
        click.echo()
        if answer.lower() in ("quit", "exit"):
            raise EOFError
        if answer.lower() in ("?", "hint"):
            _say(Paragraph(typeset(f"Hint: {question.hint}") if question.hint else _NO_HINT))
            continue
        mark, best = Mark.of(question, answer, question.judge(answer)), marks[question.id]
        outcome = mark.outcome
        if best.status == "blank" or _rank(mark) >= _rank(best):
            marks[question.id] = mark
        if outcome.is_right or tries == 1:
            break
        if outcome.status == "unreadable":
            _say(*outcome.blocks, Paragraph("That does not count as a try."))
        elif left := left - 1:
            read = [Paragraph(["Answer: ", *pieces(outcome.shown)])] if outcome.shown else []
            assert outcome.status != "blank"
            _say(*read, Paragraph(f"{outcome.hint} Tries left: {left}.", outcome.status))
    else:
        click.echo("\n" * bool(left), nl=False)
    if mark.status != "blank":
        _say(*explanation(question, mark))


def _rank(mark: Mark) -> tuple[bool, float]:
    return mark.outcome.is_right, -1 if mark.points is None else float(mark.points)
