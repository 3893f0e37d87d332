"""Checking an answer, or each step of a worked solution."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest
from typing import Any

from novikoff.documents.inline import math, said, text
from novikoff.documents.model import (
    Block,
    Bullets,
    Document,
    Equations,
    Heading,
    Inline,
    Line,
    Listing,
    Math,
    Paragraph,
)
from novikoff.results import Result
from outcomes.room import room
from proofs.answers import reference, verdict
from proofs.answers.lines import chain
from symbolic.formula import Formula
from symbolic.terms import names
from symbolic.values.pair import Rows, abridged

_SHOWN = 12  # rows or columns of a matrix; a larger one is only in the result's attributes
_DOTS = r"\cdots", "..."
_RELATIONS = {
    "<=": r"\le", ">=": r"\ge", "!=": r"\ne", "≈": r"\approx", "=>": r"\implies", "<=>": r"\iff", "<-": r"\leftarrow",
    "≻": r"\succ", "≽": r"\succeq", "≺": r"\prec", "≼": r"\preceq", "∝": r"\propto", ":=": "=",
}  # fmt: skip


@room
def check(answer: Any, reference: Any, given: str = "", *, layout: str = "standard", hint: bool = False) -> Verdict:
    """Whether an answer is right. The reference may be a formula, a derivative or an `argmin`.

    `layout="any"` accepts the transpose too. With `hint` the verdict names the kind of mistake and no more.

    >>> found = check("2 A x", "grad_x(x^T A x)", given="A: n x n")
    >>> found.status, found.mistake, str(found.solution)
    ('wrong', 'assumed-symmetric', '(A + A^T) x')
    >>> check("2 A x", "grad_x(x^T A x)", given="A symmetric").status
    'proved'
    """
    return Reference(reference, given).check(answer, layout=layout, hint=hint)


@room
def check_steps(text: str, given: str = "", *, layout: str = "standard", hint: bool = False) -> Chain:
    """Judge each relation or arrow of a worked solution, so that two errors that cancel are both found.

    >>> found = check_steps("(x + y)^2 = x^2 + y^2 = x^2 + 2 x y + y^2", given="x: scalar; y: scalar")
    >>> found.first_wrong, [step.status for step in found.verdicts]
    (1, ['wrong', 'wrong'])
    """
    found = chain.check_steps(text, given, layout, hint)
    return Chain.of(found, verdicts=tuple(map(Verdict.of, found.verdicts)))


class Reference:
    """A reference that is read and worked out once, for checking many answers. Their order changes no verdict.

    >>> ridge = Reference("argmin_w(||X w - y||^2 + lambda ||w||^2)", given="X: n x d; lambda: scalar positive")
    >>> [ridge.check(answer).status for answer in ("(X^T X + lambda I)^-1 X^T y", "X^T X w = X^T y")]
    ['proved', 'wrong']
    """

    @room
    def __init__(self, formula: Any, given: str = "") -> None:
        self._prepared = reference.Reference.read(formula, given)
        self.formula = self._prepared.formula

    @room
    def check(self, answer: Any, *, layout: str = "standard", hint: bool = False) -> Verdict:
        """The verdict on one answer, as `check` gives it."""
        return Verdict.of(self._prepared.judge(answer, layout, hint))


def _number(value: int | Fraction | Decimal) -> tuple[str, str]:
    """A number in LaTeX and in plain text. A fraction that is a decimal of fair length is written as one."""
    if isinstance(value, Fraction):
        places = next((k for k in range(1, 400) if 10**k % value.denominator == 0), None)
        if places is None or value.denominator < 10:
            top, bottom = Decimal(abs(value.numerator)), Decimal(value.denominator)
            sign = "-" * (value < 0)
            return rf"{sign}\tfrac{{{top}}}{{{bottom}}}", f"{sign}{top}/{bottom}"
        value = Decimal(f"{Decimal(value.numerator * 10**places // value.denominator)}e-{places}")
    plain = str(Decimal(value)).lower().replace("e+", "e")
    digits, _, power = plain.partition("e")
    return rf"{digits} \cdot 10^{{{power}}}".removeprefix(r"1 \cdot ") if power else plain, plain


def _matrix(rows: Rows) -> Math:
    shown = abridged(rows)
    if max(len(shown), len(shown[0])) > _SHOWN:
        size = f"{len(rows)} x {len(rows[0])}"
        return Math(rf"\text{{a {size} array}}", f"a {size} array", f"a {size} array")
    cells = [[_DOTS if entry is None else _number(entry) for entry in row] for row in shown]
    if len(rows) == len(rows[0]) == 1:
        return Math(cells[0][0][0], cells[0][0][1], cells[0][0][1])
    body = r" \\ ".join(" & ".join(latex for latex, _ in row) for row in cells)
    lists = ["[" + ", ".join(plain for _, plain in row) + "]" for row in cells]
    plain = lists[0] if len(rows) == 1 else f"[{', '.join(lists)}]"
    if len(rows[0]) == 1:
        plain = f"[{', '.join(row[0][1] for row in cells)}]^T"
    return Math(rf"\begin{{bmatrix}} {body} \end{{bmatrix}}", plain.replace("^T", "ᵀ"), plain)


def _name(name: str) -> Math:
    return Math(names.latex(name), names.unicode(name), name)


def _joined(items: list[list[Inline]], joint: str) -> list[Inline]:
    return [piece for k, item in enumerate(items) for piece in [joint * (k > 0), *item]]


def example(found: verdict.Verdict) -> tuple[list[Inline], list[list[Inline]]]:
    """A verdict's counterexample in words: the point, and a clause for each value there."""
    witness = found._witness
    if witness is None:
        return [], []
    point: list[list[Inline]] = [
        [f"size {k} in place of {name}"] if name in witness.stand_ins else [_name(name), f" = {k}"]
        for name, k in {**witness.sizes, **witness.positions}.items()
    ]
    for symbol, rows in witness.symbols.items():
        members = ", ".join(str(k) for k, row in enumerate(rows, start=1) if row[0])
        equals = " is about " if _is_rounded(rows) else " = "
        point.append([_name(symbol.name), equals, f"{{{members}}}" if symbol.has("subset") else _matrix(rows)])
    values: list[list[Inline]] = [
        [f"{label} does not exist"]
        if rows is None
        else [f"{label} is ", *["about "] * _is_rounded(rows), _matrix(rows)]
        for label, rows in zip(found.values or (), (witness.left, witness.right), strict=False)
    ]
    return _joined(point, ", "), values


def _is_rounded(rows: Rows) -> bool:
    return any(isinstance(entry, Decimal) for row in rows for entry in row)


def _finding(found: verdict.Verdict) -> Iterator[Block]:
    """What a verdict says beyond its message."""
    if found._place:
        yield Listing(found._place)
    yield from (Paragraph(text(remark)) for remark in found.remarks)
    yield from (Paragraph(["Warning: ", *text(warning)]) for warning in found.warnings)
    point, values = example(found)
    if point:
        yield Paragraph(["Counterexample: ", *point, ". There:" if values else "."])
    if values:
        yield Bullets(values)


def _side(side: Formula | None) -> Math:
    return math(side) if side else Math(r"\text{(ill-shaped)}", "(ill-shaped)", "(ill-shaped)")


def _assuming(conditions: tuple[str, ...]) -> list[Block]:
    clauses = _joined([list(text(condition)) for condition in conditions], ", and that ")
    return [Paragraph(["This assumes that ", *clauses, "."])] if conditions else []


@dataclass(frozen=True, repr=False)
class Verdict(Result, verdict.Verdict):
    """Whether an answer is right, and if not, where and why."""

    def __repr__(self) -> str:
        return f"<Verdict: {self.status}{f' ({self.mistake})' if self.mistake else ''}: {self.message}>"

    def document(self) -> Document:
        left: list[Inline] = [math(self.equated), " = "] if self.equated else []
        blocks: list[Block] = [Paragraph(["Answer: ", *left, math(self.answer)])] if self.answer else []
        if self.reference:
            blocks.append(Paragraph(["Reference: ", math(self.reference)]))
        if self.readings:
            blocks.append(Bullets([said(reading) for reading in self.readings]))
        blocks += [Paragraph(said(self.message), self.status), *_finding(self)]
        if self.status == "wrong" and (right := self.correction or self.solution):
            blocks.append(Paragraph(["Repaired: " if self.correction else "Solution: ", math(right)]))
        return Document("Check", [*blocks, *_assuming(self.conditions if self else ())])


@dataclass(frozen=True, repr=False)
class Chain(Result, chain.Chain):
    """A verdict for each step of a worked solution."""

    def __repr__(self) -> str:
        return f"<Chain: {', '.join(step.status for step in self.verdicts)}>"

    def document(self) -> Document:
        lines: list[Line] = []
        steps = list(zip_longest(self.verdicts, self.relations, self.roles))
        noun, numbers = chain.numbered(self.lines, len(steps))
        for k, (step, relation, role) in enumerate(steps):
            opens = k == 0 or str(step.reference) != str(self.verdicts[k - 1].answer)
            left = _side(step.reference) if opens and relation != "" else None
            sign, is_claim = _RELATIONS.get(relation, "=" if relation is None else relation), role in ("claim", None)
            why = text(step.reason) if step and sign != "=" else ""
            reason = (step.mistake or why) if is_claim else role
            label = "" if k and numbers[k] == numbers[k - 1] else str(numbers[k])
            lines.append(Line(_side(step.answer), left, sign, reason, step.status if is_claim else None, label))
        blocks: list[Block] = [
            Equations(lines),
            *([Bullets([said(r) for r in self.readings])] if self.readings else []),
        ]
        for k, (step, _, role) in zip(numbers, steps, strict=True):
            if role in ("claim", None) and (step.status != "proved" or step.warnings or step.remarks):
                blocks += [Heading(f"{noun} {k}"), Paragraph(said(step.message), step.status), *_finding(step)]
        blocks += [Heading("Verdict"), Paragraph(self.message, self.status)]
        return Document("Check of a worked solution", [*blocks, *_assuming(self.conditions if self else ())])
