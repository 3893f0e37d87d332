"""Questions whose answer is a formula, a rounded number or an optimiser."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import get_args

from novikoff.documents.inline import math, text
from novikoff.documents.model import Block, Bullets, Paragraph, Text
from novikoff.verdicts import Verdict
from novikoff.worksheets import forms
from novikoff.worksheets.evaluating import evaluated, is_operation, left_to_do
from novikoff.worksheets.question import Outcome, Task
from novikoff.worksheets.typed import Typed, refuse_bulk, refuse_words, statements, understand
from outcomes.budget import OutOfBudget, budget
from outcomes.errors import InputError
from proofs.answers import verdict
from proofs.answers.by_value import diagnose_value
from proofs.answers.labels import Label
from proofs.answers.minimiser import Objective
from proofs.answers.mistakes import Mistake
from proofs.answers.optimisers import is_best_value, kind_of
from proofs.answers.probe import Probe
from proofs.answers.reference import Reference
from proofs.judge import judge_equal
from symbolic import printing
from symbolic.formula import Formula, read_answer
from symbolic.printing.sentence import listed, say
from symbolic.reader import split_chain
from symbolic.simplify.shorten import Shortener
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build, walk
from symbolic.terms.binders import Optimiser
from symbolic.terms.shapes import Shape
from symbolic.terms.tree import Derivative, Node

_SMALL = 50  # a fixed size, up to which values can surely be computed
_GROUPING = 20_000  # the work in which two answers have to be proved equal, to share a group in the report


class FormulaTask(Task):
    """Any formula that `check` accepts against the reference, and that is free of the parts in `free_of`."""

    mistakes = (*get_args(Mistake), "unfinished")
    states_itself = False
    kind = "optimiser"  # of the answers that a problem can have

    def __init__(
        self, reference: str, given: str, credit: Mapping[str, Decimal], free_of: Sequence[object] = ()
    ) -> None:
        self.reference, self.credit = Reference.read(reference, given), credit
        self.formula, self.glossary = self.reference.formula, self.reference.glossary
        self.is_argmin = isinstance(self.formula.node, Optimiser)
        self.readings = printing.readings(self.glossary, self.formula.node)
        self.objective = Objective(self.formula) if self.is_argmin or is_best_value(self.formula.node) else None
        self.worked = self._work_out()
        value = self._evaluate(self.worked) if self.worked and self.kind == "optimiser" else None
        self.free_of = forms.parts_named(free_of, [self.formula, *filter(None, [self.worked, value])])
        self.worked, self.is_problem = value or self.worked, bool(value) or not is_plain(self.formula.node)

    def _work_out(self) -> Formula | None:
        """The reference's own answer, which has to pass. An optimiser may have no closed form."""
        if self.is_argmin and self.objective:
            node = self.objective.solution
            return Formula(node, self.glossary) if node else None
        worked = self.formula.worked_out()
        if not (found := self.reference.judge(worked)):
            raise InputError(f"no answer could be marked against this reference. {found.message}")
        is_small = all(isinstance(k, str) or k <= _SMALL for name in walk.symbols(worked.node) for k in name.shape)
        other = build.add(worked.node, build.ONE)
        if is_small and judge_equal(other, worked.node, self.glossary.hypotheses).status == "undecided":
            raise InputError("no answer could be marked against this reference. Does it exist anywhere?")
        if worked == self.formula:  # no derivative was worked out, so nothing has simplified it yet
            return short if self.reference.judge(short := _shortened(worked)) else worked
        return worked

    def _evaluate(self, worked: Formula) -> Formula | None:
        """The solution with its means, integrals, limits and optima worked out, if any can be and the result passes."""
        with suppress(InputError, OutOfBudget):
            if (value := evaluated(worked)).node not in (worked.node, walk.bare(worked.node)):
                return next((each for each in (_shortened(value), value) if self.reference.judge(each)), None)
        return None

    def prompt(self) -> list[Block]:
        """A reference with nothing to work out would give its answer away, unless it is barred as an answer."""
        if self.is_problem:
            return [Paragraph(["Find ", math(self.formula), "."])]
        return [Paragraph(["Simplify ", math(self.formula), "."])] if self._barred(self.formula) else []

    def statement(self) -> list[Block]:
        return known(self.formula) + [Paragraph(f"The answer must be free of: {', '.join(self.free_of)}.")] * bool(
            self.free_of
        )

    def solution(self) -> Text:
        if not self.worked:
            return [math(self.formula), ", which has no closed form"]
        barred = self._barred(self.worked)
        return [math(self.worked), f", written without {', '.join(barred)}"] if barred else math(self.worked)

    def warning(self) -> Text:
        parts = [] if self.is_problem or self._barred(self.formula) else walk.nodes(self.formula.node)
        if not (part := next(filter(is_operation, parts), None)):
            return ""
        said = "{} was not worked out, so a copy of the reference gets full marks. To ask for its value, use free_of."
        return text(say(said, Formula(part, self.glossary)))

    def _barred(self, formula: Formula) -> list[str]:
        return [part for part in self.free_of if forms.holds(formula, part)]

    def judge(self, answer: str) -> Outcome:
        typed = self._understand(answer)
        return self._outcome(self.reference.under(self._worded(typed), self._in_form(self._verdict(typed))), typed)

    def _worded(self, typed: Typed) -> Label | None:
        """Against an optimum, "the gradient is" opens the working."""
        return typed.label if isinstance(self.formula.node, Derivative) else None

    def _understand(self, answer: str) -> Typed:
        typed = understand(answer, self.glossary)
        refuse_bulk(typed.text, Formula(self.formula.node, typed.glossary))
        return typed

    def _knowing(self, typed: Typed) -> Reference:
        """The reference, with the names that the answer defines."""
        return self.reference if typed.glossary is self.glossary else self.reference.knowing(typed.glossary)

    def _verdict(self, typed: Typed) -> verdict.Verdict:
        """The last statement is the answer. One before it that seems wrong may be working of another kind."""
        *working, last = statements(typed.text)
        reference = self._knowing(typed)
        found = self._by_value(reference.judge(last))
        if found.status == "wrong":
            refuse_words(typed, found.answer)
        for part in working if found else ():
            try:
                step = reference.judge(part)
            except InputError:
                continue
            if step.status == "wrong" and not self._is_the_problem(part, typed):
                message = say("The end is right, but not the step {}. {}", part, step.message)
                is_sure = step.equated or (step.answer and "=" not in part and step.mistake != "shape")
                return replace(self._by_value(step), message=message) if is_sure else _doubting(found, part)
        return found

    def _is_the_problem(self, part: str, typed: Typed) -> bool:
        """Whether a statement only repeats the formula that is to be differentiated or optimised."""
        asked = self.formula.node
        with suppress(InputError):
            node = read_answer(split_chain(part, typed.glossary).sides[-1], typed.glossary).node
            if isinstance(asked, Derivative | Optimiser) and node.shape == asked.arg.shape:
                return bool(judge_equal(node, asked.arg, typed.glossary.hypotheses))
        return False

    def _by_value(self, found: verdict.Verdict) -> verdict.Verdict:
        """The verdict, with the mistake that the answer's value shows wherever that bears on its credit."""
        answer, target = found.answer, self.worked if self.is_argmin else self.formula
        if not any(self.credit.values()) or not answer or found.equated or not target:
            return found
        if found.status == "unfinished" and not self.is_argmin and not answer.node.contains(Optimiser):
            done = self.reference.judge(answer.worked_out())
            return self._by_value(done) if done.status == "wrong" else found
        if found.status != "wrong" or answer.shape != target.shape:
            return found
        own = diagnose_value(answer, target.node)
        if self.credit.get(own.mistake, 0) == self.credit.get(found.mistake or "other", 0):
            return found
        return replace(found, mistake=own.mistake, message=own.message, correction=None)

    def _in_form(self, found: verdict.Verdict) -> verdict.Verdict:
        if found and self.objective and found.answer and not found.equated:
            kind = kind_of(self.objective, found.answer.node)
            if kind != self.kind:
                return replace(found, status="unfinished", message=f"This is the {kind}, which is not what is asked.")
        is_value = found and self.kind == "optimiser" and not found.equated
        if is_value and found.answer and self.worked and (part := left_to_do(found.answer, self.formula, self.worked)):
            message = say("The answer still holds {}, which is to be worked out.", Formula(part, found.answer.glossary))
            return replace(found, status="unfinished", message=message)
        if found and found.answer and (barred := self._barred(found.answer)):
            return replace(found, status="unfinished", message=say("This is right, but still has: {}.", listed(barred)))
        return found

    def _outcome(self, found: verdict.Verdict, typed: Typed) -> Outcome:
        sides = [side for side in (found.equated, found.answer) if side]
        shown = [piece for side in sides for piece in (" = ", math(side))][1:]
        surprises = [reading for reading in found.readings if reading not in self.readings]
        surprises += [note for note in typed.notes if " = " not in note]
        solution = self.worked if found.status == "wrong" else None
        blocks = tuple(Verdict.of(found, readings=tuple(surprises), solution=solution).document().blocks)
        reading, hint = " = ".join(map(str, sides)), str(found.withholding().message)
        reading += "".join(f", where {note}" for note in typed.notes if " = " in note)
        message = found.message
        return Outcome(found.status, str(message), found.mistake, reading, shown, text(message), hint, blocks)

    def leaders(self, readings: Sequence[str]) -> dict[str, str]:
        """Floats sort the readings into heaps, so that each needs one proof and not one for every other reading."""
        by_shape: dict[Shape, dict[str, Node]] = defaultdict(dict)
        for reading in readings:
            with suppress(InputError):
                node = read_answer(reading, self.glossary).node
                if is_plain(node):
                    by_shape[node.shape][reading] = node
        found = {}
        for nodes in by_shape.values():
            probe = Probe.round(next(iter(nodes.values())), *self.glossary.symbols.values()) if len(nodes) > 1 else None
            heaps: dict[str, str] = {}
            for reading, node in nodes.items() if probe else ():
                assert probe
                first = heaps.setdefault(" ".join(f"{value + 0.5:.6g}" for value in probe.value(node)[:24]), reading)
                with budget(_GROUPING):
                    if first != reading and judge_equal(nodes[first], node, self.glossary.hypotheses).theorem:
                        found[reading] = first
        return found


def known(formula: Formula) -> list[Block]:
    """What a question's names stand for, and what is assumed of them."""
    readings = printing.readings(formula.glossary, formula.node)
    return [Bullets([text(reading) for reading in readings])] if readings else []


def is_plain(node: Node) -> bool:
    """Whether a tree holds no derivative and no optimiser."""
    return not node.contains(Optimiser, Derivative)


def _shortened(formula: Formula) -> Formula:
    tidy = Tidy(properties=True)
    return Formula(Shortener(tidy, build.ZERO)(tidy(formula.node)), formula.glossary)


def _doubting(found: verdict.Verdict, part: str) -> verdict.Verdict:
    return replace(found, status="undecided", message=say("The end is right, but the step {} needs a reader.", part))


class OptimiserTask(FormulaTask):
    """The optimiser itself. An equation that it satisfies is only half of the work."""

    def _work_out(self) -> Formula | None:
        if not self.is_argmin:
            hint = "For example: argmin_c(||Y c - b||^2)"
            raise InputError("an optimiser's reference is an argmin or an argmax", hint=hint)
        return super()._work_out()

    def _in_form(self, found: verdict.Verdict) -> verdict.Verdict:
        if found and found.equated:
            return replace(found, status="unfinished", message="This equation is right, and is still to be solved.")
        return super()._in_form(found)


class LagrangianTask(OptimiserTask):
    """The Lagrangian of a constrained problem, with multipliers under any names."""

    kind = "lagrangian"
    name = "Lagrangian"

    def _work_out(self) -> Formula:
        if not self.objective:
            raise InputError("the reference is a problem", hint="For example: argmin_{x: a^T x = 1}(||x||^2)")
        if not (found := self.objective.lagrangian if self.kind == "lagrangian" else self.objective.dual):
            raise InputError(f"no {self.name} was found for this problem")
        return found

    def prompt(self) -> list[Block]:
        return [Paragraph([f"Find the {self.name} of ", math(self.formula), "."])]

    def _by_value(self, found: verdict.Verdict) -> verdict.Verdict:
        """An answer names its own multipliers, so its value cannot be set beside ours."""
        return found


class DualTask(LagrangianTask):
    kind = "dual"
    name = "dual function"
