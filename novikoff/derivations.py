"""Reading formulas and deriving their gradients."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from novikoff.documents.inline import math, said, text
from novikoff.documents.model import Block, Bullets, Document, Equations, Heading, Line, Math, Paragraph, Table, Text
from novikoff.results import Result
from outcomes.room import room
from proofs.derivations import chance, derivation
from symbolic.formula import Formula, as_formula
from symbolic.printing.sentence import joined, listed, say
from symbolic.probability import involves
from symbolic.terms.tree import Derivative, Named

_MOST_ROWS = 6  # entries that are shown of SymPy's derivative


def parse(formula: Any, given: str = "") -> Formula:
    """Read a formula: plain text, LaTeX, Unicode or a SymPy expression.

    >>> parse(r"\\|Y c - b\\|^2", given="Y: n x d").given
    'Y: n x d; c: d; b: n'
    """
    return as_formula(formula, given)


@room
def derive(
    formula: Any, wrt: Any = None, given: str = "", order: int | None = None, method: str = "differentials"
) -> Derivation:
    """The gradient or Jacobian of a formula, or with `order=2` its Hessian, in checked steps.

    `method="components"` goes through the entries, as course notes do. `method="sympy"` sets SymPy's derivatives of
    the formula, written out at small sizes, beside the result.

    >>> found = derive("x^T A x", wrt="x", given="A symmetric")
    >>> print(found.result, found.status)
    2 A x proved
    """
    name = variable_name(wrt)
    asked = as_formula(formula, given, name)
    return Derivation.of((chance if involves(asked.node) else derivation).derive(asked, name, order, method))


def variable_name(wrt: Any) -> str | None:
    """A variable as text, whether it came as text, a Formula or a SymPy symbol."""
    return None if wrt is None else str(wrt)


def line_of(step: derivation.Step) -> Line:
    """A step as a line of a document, marked unless it was proved."""
    mark = None if step.status == "proved" else step.status
    return Line(math(step.formula), math(step.left) if step.left else None, "=", text(step.reason), mark)


@dataclass(frozen=True, repr=False)
class Derivation(Result, derivation.Derivation):
    """A derivative with its steps and the evidence for them."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.result} ({self.status})>"

    def document(self) -> Document:
        node, variable = self.formula.node, self.wrt.node
        kind = ("Derivative", "Second derivative") if variable.is_scalar else ("Gradient", "Hessian")
        word = "Jacobian" if not (node.is_scalar or variable.is_scalar) else kind[self.order - 1]
        goal = Formula(Derivative(self.name.node, variable, self.order, None), self.name.glossary)
        answer = (
            [Heading("Result"), Equations([Line(math(self.result), math(goal))]), *self._assumptions()]
            if self.result
            else []
        )
        title: Text = [f"{word} of ", math(self.name), " with respect to ", math(self.wrt)]
        return Document(title, [*self._working(), *answer, *self._by_sympy(), *self._evidence()])

    def _working(self) -> list[Block]:
        """The formula, how its names were read, and the steps up to the first that failed its check."""
        assert isinstance(self.name.node, Named)
        body = Formula(self.name.node.body, self.name.glossary)
        groups: list[list[Line]] = [[]]
        for step in self.steps:
            if self._sets_apart(step):
                groups.append([])
            groups[-1].append(line_of(step))
            if step.status == "wrong":
                break
        blocks: list[Block] = [Equations([Line(math(body), math(self.name))])]
        own = say("{} stands for ", self.name.node.name)
        readings = [r for r in self.readings if not r.startswith((own, f"{self.name} stands for "))]
        blocks.append(Bullets([said(reading) for reading in readings]))
        shown = self or any(step.status == "wrong" for step in self.steps)
        return [*blocks, Heading("Steps"), *map(Equations, groups)] if shown else blocks

    def _sets_apart(self, step: derivation.Step) -> bool:
        """Whether the step begins a calculation that is aligned by itself."""
        return False

    def _assumptions(self) -> list[Block]:
        assumed = [say("This assumes that {}.", joined(self.conditions, ", and that "))] if self.conditions else []
        return [Paragraph(text(sentence)) for sentence in [*assumed, *self.notes]]

    def _by_sympy(self) -> list[Block]:
        if (opinion := self.second_opinion) is None:
            return []
        sizes = listed([f"{name} = {size}" for name, size in opinion.sizes.items()]) if opinion.sizes else ""
        setting = f"The formula written out with {sizes}." if sizes else "The formula as SymPy has it."
        if opinion.examples:
            setting += f" A smooth example stands in for {listed(opinion.examples)}."
        shown = sorted(opinion.entries, key=lambda entry: entry.agrees)[:_MOST_ROWS]
        labels = [math(Formula.of(entry.derivative)) for entry in shown]
        sides = [(opinion.formula, self.name), *((entry.formula, entry.derivative) for entry in shown)]
        lines = [Line(math(Formula.of(right)), math(Formula.of(left))) for right, left in sides if right]
        if not all(entry.formula for entry in shown):
            setting += " Derivatives that are too long to read are left out."
        values = [[f"{value:.9g}" for value in (entry.sympy, entry.ours, entry.differences)] for entry in shown]
        count = len(opinion.entries)
        verdict = f"agree in all {count} entries" if count > len(shown) else "agree"
        return [
            Heading("By SymPy"),
            Paragraph(setting),
            *([Equations(lines)] if lines else []),
            Table(
                ["Entry", "SymPy", "Result", "Finite differences"],
                [[[label], *row] for label, row in zip(labels, values, strict=True)],
            ),
            Paragraph(f"At this random point the three {verdict if opinion.agrees else 'disagree'}."),
        ]

    def _evidence(self) -> list[Block]:
        return [Paragraph(self._verdict(), self.status)]

    def _verdict(self) -> Text:
        if self.status == "wrong":
            return "The working failed its own check, so no result is given. Please report this fault in novikoff."
        if self.error is None and not self:
            return "Finite differences could not test the result, so none is given. Does the formula exist anywhere?"
        if not self:
            return "A step could be neither proved nor tested, so no result is given."
        unproved = sum(step.status != "proved" for step in self.steps)
        steps = "One step has" if unproved == 1 else f"{unproved} steps have"
        proof = f"{steps} no proof, but agreed in value at random points."
        proof = proof if unproved else "Every step holds for all sizes and values."
        if self.error is None and involves(self.formula.node):
            return proof
        if self.error is None:
            return f"{proof} The sizes are too large for finite differences."
        error = f"{max(self.error, 1e-16):.0e}"
        digit, exponent = error.split("e")
        typeset = Math(rf"{digit} \times " * (digit != "1") + f"10^{{{int(exponent)}}}", error, error)
        return [f"{proof} Finite differences of the formula agree, to a relative error of ", typeset, "."]
