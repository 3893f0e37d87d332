"""Minima and maxima: closed forms, optimality conditions and duals."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from novikoff.derivations import Derivation, variable_name
from novikoff.documents.inline import math, said, text
from novikoff.documents.model import Block, Bullets, Document, Equations, Heading, Line, Math, Paragraph, Text
from outcomes.room import room
from proofs.optima import optimum
from proofs.optima.posing import read_problem
from proofs.optima.working import Row, Section, stated
from symbolic.formula import Formula
from symbolic.printing.sentence import listed, say
from symbolic.terms.tree import Named

_SIGNS = {
    "<=": r"\le",
    ">=": r"\ge",
    "!=": r"\ne",
    ">>=": r"\succeq",
    ">>": r"\succ",
    "<<=": r"\preceq",
    "<<": r"\prec",
}
_ENDS: dict[optimum.Reached, str] = {
    "steps": ". No {} was found in closed form.",
    "dual": ", and the dual bounds the {0}. No {0} was found in closed form.",
    "eigenvalue equation": ". They lead to an eigenvalue equation, which was not solved.",
    "stationary point": ", and the result is a stationary point. It was not shown to be a {}.",
    "optimum": ", and the result is a global {}.",
}


@room
def minimize(formula: Any, wrt: Any = None, given: str = "", subject_to: str = "", dual: bool = False) -> Optimum:
    """The minimiser, with why it is one. `.result` is None if there is no closed form. `dual=True` derives the dual.

    >>> print(minimize("||Y c - b||^2", wrt="c").result)
    (Y^T Y)^-1 Y^T b
    """
    return Optimum.of(optimum.optimise(read_problem(formula, "min", _names(wrt), given, subject_to), dual))


@room
def maximize(formula: Any, wrt: Any = None, given: str = "", subject_to: str = "", dual: bool = False) -> Optimum:
    """The same for a maximum. A likelihood that is a product is taken through its logarithm.

    >>> best = maximize("sum_k c_k log(p_k)", wrt="p", given="c: K positive", subject_to="sum(p) = 1")
    >>> print(best.result, best.is_maximum)
    c / sum(c) True
    """
    return Optimum.of(optimum.optimise(read_problem(formula, "max", _names(wrt), given, subject_to), dual))


def _names(wrt: Any) -> str | None:
    return ", ".join(map(str, wrt)) if isinstance(wrt, list | tuple) else variable_name(wrt)


@dataclass(frozen=True, repr=False)
class Optimum(Derivation, optimum.Optimum):
    """A solution with its derivation, and why it is the optimum."""

    def document(self) -> Document:
        title: Text = [f"{self.sense.capitalize()}imising ", math(self.name), " over ", *text(listed(self._unknowns))]
        assert isinstance(self.name.node, Named)
        blocks: list[Block] = [Equations([self._line(Row(self.name.node, self.name.node.body))])]
        if self.constraints:
            rows = [stated(constraint.node) for constraint in self.constraints]  # type: ignore[arg-type]
            blocks += [Paragraph("subject to"), Equations(list(map(self._line, rows)))]
        own = say("{} stands for ", self.name.node.name), f"{self.name} stands for "
        blocks.append(Bullets([said(reading) for reading in self.readings if not reading.startswith(own)]))
        if self or self.status == "wrong":
            blocks += [block for section in self._sections for block in self._section(section)]
        if self:
            blocks += [*self._outcome(), *self._section(self._reasons)]
        return Document(title, [*blocks, *self._evidence()])

    def _line(self, row: Row) -> Line:
        left, right = (node and math(Formula(node, self._glossary)) for node in (row.left, row.right))
        mark = None if row.status == "proved" else row.status
        return Line(right, left, _SIGNS.get(row.sign or "", row.sign or ""), text(row.reason), mark)  # type: ignore[arg-type]

    def _section(self, section: Section) -> Iterator[Block]:
        yield Heading(section.title)
        for part in section.parts:
            yield Paragraph(text(part)) if isinstance(part, str) else Equations(list(map(self._line, part)))

    def _outcome(self) -> list[Block]:
        variable, blocks = math(self.wrt), list[Block]()
        if self.solution:
            pairs = zip(self._unknowns, self._results, strict=True)
            blocks.append(Equations([Line(math(value), math(name)) for name, value in pairs]))
        if self.update:
            line = Line(math(self.update.formula), variable, r"\leftarrow", text(self.update.reason))
            blocks += [Paragraph([*text(self.unsolved), " One way to a solution is to repeat:"]), Equations([line])]
        elif self.unsolved and self.reached == "steps":
            blocks.append(Paragraph(text(self.unsolved)))
        blocks += [Paragraph(text(self._ties))] if self._ties else []
        blocks += self._assumptions()
        if singular := self.singular:
            epsilon, ridge = math(singular.epsilon), math(singular.ridge)
            limit = Math(
                rf"\lim_{{{epsilon.latex} \to 0^+}} {ridge.latex}",
                f"lim({epsilon.text} → 0⁺) {ridge.text}",
                f"lim({epsilon.ascii} -> 0+) {ridge.ascii}",
            )
            many = "there are many solutions." if singular.always else "the equations may still have solutions."
            blocks += [
                Paragraph(["If ", math(singular.matrix), f" is singular, {many} The shortest is the ridge limit:"]),
                Equations([Line(limit, variable), Line(math(singular.limit), reason="the pseudo-inverse")]),
            ]
        return [Heading("Result"), *blocks] if blocks else []

    def _verdict(self) -> Text:
        if not self:
            return super()._verdict()
        noun, unproved = f"{self.sense}imum", sum(step.status != "proved" for step in self.steps)
        steps = "Every step holds for all sizes and values"
        if unproved:
            count = "One step has" if unproved == 1 else f"{unproved} steps have"
            steps = f"{count} no proof, but agreed in value at random points"
        if self.reached == "optimum" and not (self.is_minimum or self.is_maximum):
            return f"{steps}. That the result is a {noun} has no proof, but no better point was found."
        return steps + _ENDS[self.reached].format(noun)
