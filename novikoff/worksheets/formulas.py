"""Questions whose answer is a formula, a minimiser or a worked chain."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import get_args

from novikoff.documents.inline import math, pieces, text
from novikoff.documents.model import Block, Bullets, Paragraph, Text
from novikoff.verdicts import Chain, Verdict
from novikoff.worksheets.question import Outcome, Task
from outcomes.errors import InputError
from outcomes.status import weakest
from proofs.answers import verdict
from proofs.answers.chain import MAX_STEPS, judge_step
from proofs.answers.diagnosis import Mistake
from proofs.answers.minimiser import Objective
from proofs.answers.probe import Probe
from proofs.answers.reference import Reference
from symbolic import printing
from symbolic.calculus.finite_differences import pending
from symbolic.formula import Formula, read_answer
from symbolic.index import Prover
from symbolic.printing.sentence import say
from symbolic.reader import IllShaped, Side, read_macros, split_chain
from symbolic.refutation import compare
from symbolic.simplify.shorten import Shortener
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build, walk
from symbolic.terms.binders import Optimiser
from symbolic.terms.shapes import Shape
from symbolic.terms.tree import Derivative, Node, Symbol

_SMALL = 50  # a fixed size, up to which values can surely be computed
_LABEL = 16  # tokens, up to which a first side that cannot be read is taken for a name


class FormulaTask(Task):
    """Any formula that `check` accepts against the reference."""

    mistakes = (*get_args(Mistake), "unfinished")
    states_itself = False

    def __init__(self, reference: str, given: str) -> None:
        self.reference = Reference.read(reference, given)
        self.formula, self.glossary = self.reference.formula, self.reference.glossary
        self.is_argmin = isinstance(self.formula.node, Optimiser)
        self.readings = printing.readings(self.glossary, self.formula.node)
        self.worked = self._work_out()

    def _work_out(self) -> Formula | None:
        """The reference's own answer, which has to pass. A minimiser may have no closed form."""
        if self.is_argmin:
            node = Objective(self.formula).solution
            return Formula(node, self.glossary) if node else None
        worked = self.formula.worked_out()
        if not (found := self.reference.judge(worked)):
            raise InputError(f"no answer could be marked against this reference. {found.message}")
        is_small = all(isinstance(k, str) or k <= _SMALL for name in walk.symbols(worked.node) for k in name.shape)
        if is_small and compare(build.add(worked.node, build.ONE), worked.node).status == "undecided":
            raise InputError("no answer could be marked against this reference. Does it exist anywhere?")
        if worked == self.formula:  # no derivative was worked out, so nothing has simplified it yet
            tidy = Tidy(properties=True)
            short = Formula(Shortener(tidy, build.ZERO)(tidy(worked.node)), self.glossary)
            return short if self.reference.judge(short) else worked
        return worked

    def prompt(self) -> list[Block]:
        """A reference with nothing to work out would give its answer away."""
        return [] if _is_plain(self.formula.node) else [Paragraph(["Find ", math(self.formula), "."])]

    def statement(self) -> list[Block]:
        return [Bullets([text(reading) for reading in self.readings])] if self.readings else []

    def solution(self) -> Text:
        return math(self.worked) if self.worked else [math(self.formula), ", which has no closed form"]

    def judge(self, answer: str) -> Outcome:
        self._refuse_redefinition(answer)
        return self._outcome(self.reference.judge(answer))

    def _outcome(self, found: verdict.Verdict) -> Outcome:
        sides = [side for side in (found.equated, found.answer) if side]
        shown = [piece for side in sides for piece in (" = ", math(side))][1:]
        surprises = tuple(reading for reading in found.readings if reading not in self.readings)
        solution = self.worked if found.status == "wrong" else None
        blocks = tuple(Verdict.of(found, readings=surprises, solution=solution).document().blocks)
        reading, hint = " = ".join(map(str, sides)), str(found.withholding().message)
        message = found.message
        return Outcome(found.status, str(message), found.mistake, reading, shown, text(message), hint, blocks)

    def _refuse_redefinition(self, answer: str) -> None:
        """Names are fixed by the glossary. Macros are expanded before names are looked up, so they are checked here."""
        for command in read_macros(answer) if "\\" in answer else ():
            if command in self.glossary.macros or (len(command) > 2 and command[1:] in self._names):
                raise InputError(f"an answer cannot redefine {command}, which the question uses")

    @property
    def _names(self) -> set[str]:
        return {name.partition("_")[0] for name in (*self.glossary.symbols, *self.glossary.definitions)}

    def leaders(self, readings: Sequence[str]) -> dict[str, str]:
        """Floats sort the readings into heaps, so that each needs one proof and not one for every other reading."""
        by_shape: dict[Shape, dict[str, Node]] = defaultdict(dict)
        for reading in readings:
            with suppress(InputError):
                node = read_answer(reading, self.glossary).node
                if _is_plain(node):
                    by_shape[node.shape][reading] = node
        found = {}
        for nodes in by_shape.values():
            probe = Probe.round(next(iter(nodes.values())), *self.glossary.symbols.values()) if len(nodes) > 1 else None
            heaps: dict[str, str] = {}
            for reading, node in nodes.items() if probe else ():
                assert probe
                first = heaps.setdefault(" ".join(f"{value + 0.5:.6g}" for value in probe.value(node)[:24]), reading)
                if first != reading and Prover().equal(nodes[first], node):
                    found[reading] = first
        return found


def _is_plain(node: Node) -> bool:
    return not node.contains(Optimiser, Derivative)


class MinimiserTask(FormulaTask):
    """The minimiser itself. An equation that it satisfies is only half of the work."""

    def __init__(self, reference: str, given: str) -> None:
        super().__init__(reference, given)
        if not self.is_argmin:
            raise InputError("a minimiser's reference is an argmin", hint="For example: argmin_c(||Y c - b||^2)")

    def judge(self, answer: str) -> Outcome:
        self._refuse_redefinition(answer)
        found = self.reference.judge(answer)
        if found and found.equated:
            found = replace(found, status="unfinished", message="This equation is right, and is still to be solved.")
        return self._outcome(found)


class ChainTask(FormulaTask):
    """Working that leads from the reference to a finished answer, in at least so many steps, each of them right."""

    states_itself = True

    def __init__(self, reference: str, given: str, steps: int) -> None:
        super().__init__(reference, given)
        self.steps = steps

    def statement(self) -> list[Block]:
        steps = "one step" if self.steps == 1 else f"{self.steps} steps"
        how: Text = ["Start from ", math(self.formula), f" and take at least {steps}, joined by equals signs."]
        return [*super().statement(), Paragraph(how)]

    def solution(self) -> Text:
        if not (pending(self.formula.node) or isinstance(self.formula.node, Optimiser)):
            return ["any chain of formulas that equal ", math(self.formula)]
        return ["a chain that ends at ", *pieces(super().solution())]

    def judge(self, answer: str) -> Outcome:
        self._refuse_redefinition(answer)
        sides, notes = self._read(answer)
        prover = Prover()
        steps = [judge_step(left, right, prover, False) for left, right in pairwise([self.formula, *sides])]
        found = self._conclusion(steps, sides)
        first_wrong = next((k for k, step in enumerate(steps, 1) if step.status == "wrong"), None)
        chain = Chain(tuple(map(Verdict.of, steps)), found.status, first_wrong, found.message, (), notes)
        where = f"Step {first_wrong} is wrong. " if first_wrong else ""
        plain = " = ".join(str(side) if isinstance(side, Formula) else "(ill-shaped)" for side in sides)
        slip = steps[first_wrong - 1] if first_wrong else steps[-1]
        shown: Text = [math(slip.reference), " = ", math(slip.answer)] if slip.reference and slip.answer else ""
        said = say(where + "{}", slip.message) if first_wrong else found.message
        hint = where + found.withholding().message
        blocks = tuple(chain.document().blocks)
        return Outcome(found.status, str(said), found.mistake, f"= {plain}", shown, text(said), hint, blocks)

    def _read(self, answer: str) -> tuple[list[Formula | IllShaped], tuple[str, ...]]:
        """The sides that follow the reference, under the question's own names, and notes on how they were read."""
        split = split_chain(answer, self.glossary)
        sides, notes = list(split.sides), split.notes
        for k, side in enumerate(sides):
            if side.relation != "=" and (k or side.relation):
                span = side.relation_span if side.relation else side.span
                raise InputError("an answer is one chain of equals signs", answer, span)
        if not 0 < len(sides) <= MAX_STEPS:
            raise InputError(f"a chain has from 1 to {MAX_STEPS} sides")
        if len(sides) > 1 and not sides[0].relation and self._is_start(sides[0]):
            notes += (say("{} was taken to mean {}", sides.pop(0).text, self.formula),)
        found: list[Formula | IllShaped] = []
        for side in sides:
            try:
                found.append(read_answer(side, self.glossary, shape=self.formula.shape))
            except IllShaped as error:
                found.append(error)
        return found, notes

    def _is_start(self, side: Side) -> bool:
        r"""Whether a first side is the reference, or only a name for it such as `\nabla f`."""
        try:
            node = read_answer(side, self.glossary).node
        except InputError as error:
            return not isinstance(error, IllShaped) and len(side.tokens) <= _LABEL
        asked = self.formula.node
        if node is asked or (isinstance(asked, Optimiser) and node is asked.variable):
            return True
        is_new = any(symbol.name not in self.glossary.symbols for symbol in walk.symbols(node))
        return is_new and isinstance(node, Symbol | Derivative)

    def _conclusion(self, steps: list[verdict.Verdict], sides: list[Formula | IllShaped]) -> verdict.Verdict:
        for k, step in enumerate(steps, 1):
            if step.status == "wrong":
                return verdict.Verdict("wrong", f"Step {k} is the first that is wrong.", step.mistake)
        assert isinstance(sides[-1], Formula)
        end = self.reference.judge(sides[-1])
        status = weakest([end.status, *(step.status for step in steps)])
        if not end:
            return end
        if status == "undecided":
            return verdict.Verdict(status, "A step could be neither proved nor refuted.")
        taken = len({side.node for side in sides if isinstance(side, Formula)} - {self.formula.node})
        if taken < self.steps:
            return verdict.Verdict("unfinished", f"This is right, but shows {taken} of the {self.steps} steps wanted.")
        return verdict.Verdict(status, "Every step is right, and the last one finishes the work.")
