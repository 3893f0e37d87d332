"""Minimising a formula in closed form."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from novikoff.derivations import Derivation, line_of, variable_name
from novikoff.documents.inline import math, text
from novikoff.documents.model import Block, Document, Equations, Heading, Line, Math, Paragraph, Text
from outcomes.room import room
from proofs.derivations import minimum
from proofs.derivations.derivation import Step
from symbolic.formula import as_formula


@room
def minimize(formula: Any, wrt: Any = None, given: str = "") -> Minimum:
    """Set the gradient to zero and solve. `.result` is the minimiser, or None if there is no closed form.

    >>> print(minimize("||Y c - b||^2", wrt="c").result)
    (Y^T Y)^-1 Y^T b
    """
    name = variable_name(wrt)
    return Minimum.of(minimum.minimize(as_formula(formula, given, name), name))


@dataclass(frozen=True, repr=False)
class Minimum(Derivation, minimum.Minimum):
    """A minimiser with its derivation, and why it is a minimum."""

    def document(self) -> Document:
        title: Text = ["Minimising ", math(self.name), " over ", math(self.wrt)]
        return Document(title, [*self._working(), *(self._outcome() if self else []), *self._evidence()])

    def _sets_apart(self, step: Step) -> bool:
        return step.reason == minimum.SET_TO_ZERO

    def _outcome(self) -> list[Block]:
        variable = math(self.wrt)
        blocks: list[Block] = [Heading("Result")]
        if self.result:
            blocks.append(Equations([Line(math(self.result), variable)]))
        if self.update:
            line = Line(math(self.update.formula), variable, r"\leftarrow", text(self.update.reason))
            blocks += [Paragraph([*text(self.unsolved), " One way to a solution is to repeat:"]), Equations([line])]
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
        blocks.append(Heading("Is it a minimum?"))
        return [*blocks, *([Equations([line_of(self.hessian)])] if self.hessian else []), Paragraph(text(self.why))]
