"""Questions whose answer is a worked chain."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from novikoff.documents.inline import math, pieces, text
from novikoff.documents.model import Block, Paragraph, Text
from novikoff.verdicts import Chain, Verdict
from novikoff.worksheets.formulas import FormulaTask
from novikoff.worksheets.question import Outcome
from novikoff.worksheets.typed import Typed, refuse_words, statements
from outcomes.errors import InputError
from outcomes.status import weakest
from proofs.answers import verdict
from proofs.answers.equality import ill_shaped, judge_equality
from proofs.answers.labels import Label
from proofs.answers.lines.chain import MAX_STEPS
from proofs.answers.steps import judge_claim
from symbolic import reader
from symbolic.formula import Formula, read_answer
from symbolic.index import Prover
from symbolic.printing.sentence import say
from symbolic.reader import IllShaped, split_chain
from symbolic.refutation import Side
from symbolic.terms import walk
from symbolic.terms.binders import Optimiser
from symbolic.terms.claims import Relation
from symbolic.terms.tree import Derivative, Symbol

_SLIPS = 3  # wrong steps, after which the rest are not judged
_LABEL = 16  # tokens, up to which a first side that cannot be read is taken for a name


class ChainTask(FormulaTask):
    """Working that leads from the reference to a finished answer, in at least so many steps, each of them right."""

    states_itself = True

    def __init__(
        self, reference: str, given: str, credit: Mapping[str, Decimal], free_of: Sequence[object], steps: int
    ) -> None:
        super().__init__(reference, given, credit, free_of)
        self.steps = steps

    def statement(self) -> list[Block]:
        steps = "one step" if self.steps == 1 else f"{self.steps} steps"
        how: Text = ["Start from ", math(self.formula), f" and take at least {steps}, joined by equals signs."]
        return [*super().statement(), Paragraph(how)]

    def solution(self) -> Text:
        if not self.is_problem:
            return ["any chain of formulas that equal ", math(self.formula)]
        return ["a chain that ends at ", *pieces(super().solution())]

    def judge(self, answer: str) -> Outcome:
        typed = self._understand(answer)
        parts = statements(typed.text)
        if self.is_argmin and len(parts) > 1:
            return self._solving(typed, len(set(parts)))
        label, sides, notes = self._read(replace(typed, text=" = ".join(part.removeprefix("=") for part in parts)))
        formulas = [side for side in sides if isinstance(side, Formula)]
        wholes = label.wholes(formulas, self.formula) if label and formulas == sides and not self.is_argmin else []
        sides = [*wholes] or sides
        prover = Prover()
        steps: list[verdict.Verdict] = []
        for left, right in pairwise([self.formula, *sides]):
            if sum(step.status == "wrong" for step in steps) < _SLIPS:
                steps.append(self._step(left, right, prover))
        first_wrong = next((k for k, step in enumerate(steps, 1) if step.status == "wrong"), None)
        if first_wrong:  # the side before it equals the reference
            refuse_words(typed, steps[first_wrong - 1].answer)
            steps[first_wrong - 1] = self._by_value(steps[first_wrong - 1])
        found = self._conclusion(steps, sides)
        found = self.reference.under(label or self._worded(typed), found, is_whole=bool(wholes))
        if first_wrong and (doubt := self._knowing(typed).excuse(typed.text)):
            found, first_wrong = found.in_doubt(doubt), None
        chain = Chain(tuple(map(Verdict.of, steps)), found.status, first_wrong, found.message, (), typed.notes + notes)
        where = f"Step {first_wrong} is wrong. " if first_wrong else ""
        plain = " = ".join(str(side) if isinstance(side, Formula) else "(ill-shaped)" for side in sides)
        slip = steps[first_wrong - 1] if first_wrong else steps[-1]
        shown: Text = [math(slip.reference), " = ", math(slip.answer)] if slip.reference and slip.answer else ""
        said = say(where + "{}", slip.message) if first_wrong else found.message
        hint = where + found.withholding().message
        blocks = tuple(chain.document().blocks)
        return Outcome(found.status, str(said), found.mistake, f"= {plain}", shown, text(said), hint, blocks)

    def _solving(self, typed: Typed, taken: int) -> Outcome:
        """Equations for an optimiser, joined by arrows."""
        found = self._verdict(typed)
        if found and found.equated:
            found = replace(found, status="unfinished", message="The last equation is still to be solved.")
        return self._outcome(self._counted(found, taken), typed)

    def _step(self, left: Formula | IllShaped, right: Formula | IllShaped, prover: Prover) -> verdict.Verdict:
        if isinstance(right, IllShaped):
            return replace(ill_shaped(right), reference=left if isinstance(left, Formula) else None)
        if isinstance(left, IllShaped) or left.shape != right.shape:
            before = left if isinstance(left, Formula) else None
            return replace(self.reference.judge(right), reference=before, answer=right)
        if isinstance(left.node, Optimiser) or isinstance(right.node, Optimiser):
            return judge_claim(Formula(Relation("=", left.node, right.node), right.glossary), prover=prover)
        names = "this side", "the side before"
        found = judge_equality(Side(right.node), Side(left.node), right.glossary, prover, names)
        return replace(found, reference=left, answer=right)

    def _read(self, typed: Typed) -> tuple[Label | None, list[Formula | IllShaped], tuple[str, ...]]:
        """A label, the sides that follow the reference, and notes on how they were read."""
        split = split_chain(typed.text, typed.glossary)
        sides, notes = list(split.sides), split.notes
        for k, side in enumerate(sides):
            if side.relation != "=" and (k or side.relation):
                span = side.relation_span if side.relation else side.span
                raise InputError("an answer is one chain of equals signs", typed.text, span)
        if not 0 < len(sides) <= MAX_STEPS:
            raise InputError(f"a chain has from 1 to {MAX_STEPS} sides")
        label = None
        if len(sides) > 1 and not sides[0].relation and self._is_start(sides[0], typed):
            label = Label.read(sides[0], self.glossary)
            notes += (say("{} was taken to mean {}", sides.pop(0).text, self.formula),)
        found: list[Formula | IllShaped] = []
        for side in sides:
            try:
                found.append(read_answer(side, typed.glossary, shape=self.formula.shape))
            except IllShaped as error:
                found.append(error)
        return label, found, notes

    def _is_start(self, side: reader.Side, typed: Typed) -> bool:
        r"""Whether a first side is the reference, or only a name for it such as `\nabla f`."""
        if not self.is_argmin and Label.read(side, self.glossary).is_of_part(self.formula):
            return True
        try:
            first = read_answer(side, typed.glossary)
        except InputError as error:
            return not isinstance(error, IllShaped) and len(side.tokens) <= _LABEL
        asked, node = self.formula.node, first.node
        if node is asked or (isinstance(asked, Optimiser) and node is asked.variable):
            return True
        is_new = any(symbol.name not in self.glossary.symbols for symbol in walk.symbols(node))
        is_call = bool(first.glossary.functions.keys() - self.glossary.functions.keys())
        return (is_new and isinstance(node, Symbol | Derivative)) or (is_call and len(side.tokens) <= _LABEL)

    def _conclusion(self, steps: list[verdict.Verdict], sides: list[Formula | IllShaped]) -> verdict.Verdict:
        for k, step in enumerate(steps, 1):
            if step.status == "wrong":
                return verdict.Verdict("wrong", f"Step {k} is the first that is wrong.", step.mistake)
        assert isinstance(sides[-1], Formula)
        if not (end := self._in_form(self.reference.judge(sides[-1]))):
            return end
        status = weakest([end.status, *(step.status for step in steps)])
        if status not in ("proved", "tested"):
            return verdict.Verdict("undecided", "A step could be neither proved nor refuted.")
        found = replace(end, status=status, message="Every step is right, and the last one finishes the work.")
        return self._counted(found, len({s.node for s in sides if isinstance(s, Formula)} - {self.formula.node}))

    def _counted(self, found: verdict.Verdict, taken: int) -> verdict.Verdict:
        if found and taken < self.steps:
            message = f"This is right, but shows {taken} of the {self.steps} steps wanted."
            return replace(found, status="unfinished", message=message)
        return found
