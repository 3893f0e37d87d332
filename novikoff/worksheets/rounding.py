"""Questions whose answer is a number, or a list of them, to so many decimals."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from novikoff.documents.inline import math
from novikoff.documents.model import Block, Paragraph, Text
from novikoff.learning.wording import counted
from novikoff.worksheets.formulas import known
from novikoff.worksheets.numbers import Entry, is_written_out, read_numbers, values_of
from novikoff.worksheets.quantities import Quantity, Value
from novikoff.worksheets.question import Outcome, Task, certainty
from outcomes.errors import InputError
from outcomes.status import Status
from symbolic.formula import read
from symbolic.terms.walk import symbols, unfold
from symbolic.values.exact import is_exact, sign

MAX_DECIMALS = 12

_ABOUT = re.compile(r"=?\s*(?:≈|~=?|\\approx|\b(?:is )?(?:about|approx(?:imately|\.)?|roughly)(?![a-z]))", re.I)
_WRITTEN_OUT = re.compile(r"(?:[-+−\d.,;:$&\s()\[\]]|\d[eE]|\^T|\\\\|\\(?:begin|end)\{\w+\})*")


class RoundedTask(Task):
    """Numbers written out, each within half a unit in the last place of the true one."""

    mistakes = ("shape", "sign", "rounding", "other", "unfinished")

    def __init__(self, values: Sequence[Entry], decimals: int, quantity: Quantity, said: Sequence[Block]) -> None:
        self.values, self.decimals, self.quantity, self.said = values, decimals, quantity, said
        self.unit = Fraction(1, 10**decimals)

    def statement(self) -> list[Block]:
        return [*self.said, Paragraph(f"Round to {counted(self.decimals, 'decimal')}.")]

    def solution(self) -> Text:
        return _listed(self.values, self.decimals)

    def judge(self, answer: str) -> Outcome:
        *working, last = _ABOUT.split(answer)
        # What stands before "about" names the quantity or works it out, and is not the number that is marked.
        label = working[0].partition("=")[0] if working else ""
        is_named = working and not re.search(r"\d", re.sub(r"[_^]\{?\d", "", label))
        text = f"{label} = {last}" if is_named else last
        values = read_numbers(text, len(self.values), self.quantity)
        if len(values) != len(self.values):
            message = f"This has {counted(len(values), 'number')}, but it must have {len(self.values)}."
            return self._outcome(values, "wrong", message, "shape")
        if self._within(values, self.unit / 2):
            if not is_written_out(text, len(values), self.quantity):
                return self._outcome(values, "unfinished", "This is right, and is still to be written in decimals.")
            gaps = [(value - true) * (value - true) for value, true in zip(values, self.values, strict=True)]
            status = certainty("<=", gaps, [self.unit**2 / 4] * len(gaps))
            return self._outcome(values, status, f"This is right to {counted(self.decimals, 'decimal')}.")
        if self._within([-value for value in values], self.unit / 2):
            return self._outcome(values, "wrong", "The sign is wrong.", "sign")
        places = [next((k for k in range(self.decimals) if is_exact(v) and v * 10**k % 1 == 0), None) for v in values]
        fewer = max((self.decimals if k is None else k for k in places), default=0)
        if self._within(values, self.unit) or (fewer and self._within(values, Fraction(1, 2 * 10**fewer))):
            return self._outcome(values, "wrong", "This is near, but has too few decimals or is cut off.", "rounding")
        return self._outcome(values, "wrong", "The value is another.", "other")

    def _within(self, values: Sequence[Entry], gap: Fraction) -> bool:
        return all(sign((a - b) * (a - b) - gap**2) != 1 for a, b in zip(values, self.values, strict=True))

    def _outcome(self, values: Sequence[Entry], status: Status, message: str, mistake: str | None = None) -> Outcome:
        reading = re.sub(r"\.?0+(?=[,)]|$)", "", _listed(values, self.decimals + 4))
        blocks = [Paragraph(f"Answer: {reading}"), Paragraph(message, status)]
        blocks += [Paragraph(f"Solution: {self.solution()}")] * (status == "wrong")
        return Outcome(status, message, mistake, reading, reading, message, message, tuple(blocks))


class NumberTask(RoundedTask):
    """The value of a reference whose names all have values."""

    def __init__(self, reference: str, given: str, decimals: int) -> None:
        self.formula = read(reference, given)
        node = unfold(self.formula.worked_out().node)
        if node.free or not all(isinstance(size, int) for size in node.shape) or 1 not in node.shape:
            names = ", ".join(symbol.name for symbol in symbols(node))
            hint = f"Give a value to {names} in given." * bool(names)
            raise InputError("with decimals, the reference must come to a number or a list of numbers", hint=hint)
        super().__init__(values_of(node, {}), decimals, Value(self.formula), known(self.formula))
        self.states_itself = False

    def prompt(self) -> list[Block]:
        is_bare = _WRITTEN_OUT.fullmatch(str(self.formula))
        return [] if is_bare else [Paragraph(["Find ", math(self.formula), "."])]


def _listed(values: Sequence[Entry], decimals: int) -> str:
    words = []
    for value in values:
        exact = Fraction(value if is_exact(value) else float(value))
        digits = int(abs(exact) * 10**decimals + Fraction(1, 2))
        words.append("-" * (exact < 0 < digits) + f"{Decimal(f'{Decimal(digits)}e-{decimals}'):f}")
    return words[0] if len(words) == 1 else f"({', '.join(words)})"
