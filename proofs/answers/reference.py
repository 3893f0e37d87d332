"""A reference, prepared once, and the verdict on each answer to it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import islice

from outcomes.errors import InputError
from outcomes.status import holds
from proofs.answers import rereading
from proofs.answers.equality import ANSWER, STEP, accepts_transpose, ill_shaped, judge_equality, lacking, too_narrow
from proofs.answers.labels import Label
from proofs.answers.minimiser import Objective
from proofs.answers.names import without_part
from proofs.answers.optimisers import is_best_value, judge_about_value, judge_answer, judge_answered_equation, kind_of
from proofs.answers.verdict import Verdict
from proofs.judge import judge_equal
from symbolic import printing, reader
from symbolic.formula import Formula, as_formula, other_formulas, read_answer
from symbolic.index import Prover
from symbolic.printing.conditions import conditions, in_words
from symbolic.printing.sentence import say
from symbolic.reader import IllShaped, split_chain
from symbolic.reader.meaning.derivatives import is_variable
from symbolic.refutation import Side, narrower
from symbolic.terms import build, tree
from symbolic.terms.binders import Optimiser
from symbolic.terms.existence import needs
from symbolic.terms.glossary import Definition, Glossary
from symbolic.terms.tree import Node
from symbolic.terms.walk import nodes, symbols, unfold

# What may stand before an answer and name it: a derivative, an argmin, or a name with its scripts and arguments.
_CLAUSE = re.compile(r"\\(?:text\w*|mbox)\s*\{[\s,]*(?:where|with)\b(?=.*(?:[=<>≤≥]|\\[lg]eq?\b))", re.S)
_OPERATOR = re.compile(r"^(?:frac \{ )?(?:nabla|partial|arg|grad|hess|jac|d\w* (?:\S+ )*(?:/|\} \{) d)")
_NAME = re.compile(r"\w+(?: [_^] (?:\{[^{}]*\}|\([^()]*\)|\S+)| '| \*| \d)*(?: \( (?:[\w ,;]|\^ \*|\^ \{ \* \})* \))?")
_MAX_READINGS = 4


def _spelling(side: reader.Side) -> str:
    return " ".join(token.text for token in side.tokens)


class Reference:
    """What answers are judged against. What it works out is kept, and no verdict depends on an earlier one."""

    def __init__(self, formula: Formula, others: Iterable[tuple[Formula, str]] = ()) -> None:
        self.formula, self.glossary, self._other_readings = formula, formula.glossary, others
        self._objective = Objective(formula) if isinstance(formula.node, Optimiser) else None
        if self._objective:  # in an answer, w^* and \hat{w} name the minimiser
            variable, taken = self._objective.variable, {*self.glossary.symbols, *self.glossary.definitions}
            aliases = [f"{variable.name}_{mark}" for mark in ("star", "hat")]
            self.glossary = self.glossary.defining(
                *(Definition(name, variable) for name in aliases if name not in taken)
            )
        self._posed = Objective(formula) if is_best_value(formula.node) else None
        self._side = self._objective.gradient if self._objective else Side(formula.node)

    @staticmethod
    def read(formula: object, given: str = "") -> Reference:
        return Reference(as_formula(formula, given), other_formulas(formula, given) if isinstance(formula, str) else ())

    @cached_property
    def _others(self) -> list[Reference]:
        """What else the text of the reference may mean."""
        return [
            Reference(Formula(other.node, replace(other.glossary, notes=(note,))))
            for other, note in islice(self._other_readings, _MAX_READINGS)
        ]

    @cached_property
    def _conditions(self) -> tuple[str, ...]:
        """A derivative's value may need an inverse that the formula does not, as that of a determinant does."""
        worked = needs(self._side.worked) if self.formula.node.contains(tree.Det) else []
        inverses = [in_words(need, self.formula) for need in worked if need.need == "invertible"]
        return (*conditions(self.formula), *inverses)

    def _unfinished(self, node: Node) -> Node | None:
        """The first part that is still to be worked out. `sigmoid'(z)` is, if it is the very thing asked for."""
        asked = [(unfold(d.arg), d.variable) for d in nodes(self.formula.node) if isinstance(d, tree.Derivative)]
        own = {f"{f.function}'" for f, variable in asked if isinstance(f, tree.Apply) and f.arg is unfold(variable)}
        primed = [part for part in nodes(node) if isinstance(part, tree.Named) and part.name.endswith("'")]
        entrywise = set(nodes(*(p.body for p in primed if p.arguments and p.body.contains(tree.Total))))
        for part in nodes(node):
            pending = isinstance(part, tree.Derivative | Optimiser) and part not in entrywise
            if pending or (isinstance(part, tree.Named) and part.name in own):
                return part
        return None

    def _solution(self, prover: Prover) -> Formula | None:
        """The reference worked out, if that says more than the reference and has been checked."""
        if self._objective:
            node = self._objective.solution
        else:
            node = self._side.worked if self._side.derivatives and holds(self._side.status(prover)) else None
        return Formula(node, self.glossary) if node else None

    def judge(self, answer: object, layout: str = "standard", hint: bool = False) -> Verdict:
        """The verdict on an answer: text, a Formula, a SymPy expression or a number."""
        if not isinstance(answer, str):
            return self._judge(answer, layout, hint)
        answer = without_part(answer, self.glossary)
        if derivative := self._asked_by(answer):
            return Reference(derivative).judge(answer, layout, hint)
        verdict = self._judge(answer, layout, hint)
        if verdict.status != "wrong":
            return verdict
        for other in self._others:
            with suppress(InputError):
                if found := other._judge(answer, layout, hint):
                    return found
        if objective := self._objective or self._posed:
            verdict = rereading.with_multipliers(answer, self.glossary, objective, verdict, self._judging(layout, hint))
        doubt = self.excuse(answer, layout) if verdict.status == "wrong" else ""
        return verdict.in_doubt(doubt) if doubt else verdict

    def knowing(self, glossary: Glossary) -> Reference:
        """This reference, for answers that have more names."""
        other = copy(self)
        other.glossary = glossary
        return other

    def excuse(self, answer: str, layout: str = "standard") -> str:
        """A reading under which a wrong answer is right, or ""."""
        return rereading.excuse(answer, self.glossary, self._judging(layout, hint=True))

    def _judging(self, layout: str, hint: bool) -> rereading.Judge:
        return lambda answer, glossary: self.knowing(glossary)._judge(answer, layout, hint)

    def _asked_by(self, answer: str) -> Formula | None:
        """The derivative that a label such as `\\nabla f =` asks for, where the reference only defines f."""
        names = [name for name, each in self.glossary.definitions.items() if each.body is self.formula.node]
        if not names or "=" not in answer:
            return None
        with suppress(InputError):
            label, *rest = split_chain(answer, self.glossary).sides
            asked = read_answer(label, self.glossary)
            if rest and isinstance(asked.node, tree.Derivative) and getattr(asked.node.arg, "name", "") in names:
                return asked
        return None

    def _judge(self, answer: object, layout: str, hint: bool) -> Verdict:
        any_layout, prover = accepts_transpose(layout), Prover()
        try:
            label, sides = self._read(answer if isinstance(answer, str) else str(as_formula(answer, self.glossary)))
        except IllShaped as error:
            verdict, sides = ill_shaped(error), []
        else:
            verdict = self._judge_labelled(label, sides, prover, any_layout)
        glossary = sides[-1].glossary if sides else self.glossary
        shown = [*([] if hint else [self.formula.node]), *(side.node for side in sides)]
        verdict = replace(
            verdict,
            answer=verdict.answer or (sides[-1] if sides else None),
            readings=(*printing.readings(glossary, *shown), *(note for note in glossary.notes if not hint)),
            given=printing.given_text(glossary, *shown),
        )
        if hint:
            return verdict.withholding()
        solution = self._solution(prover) if verdict.status == "wrong" else None
        assumed = tuple(dict.fromkeys(self._conditions + verdict.conditions))
        return replace(verdict, reference=self.formula, solution=solution, conditions=assumed)

    def _read(self, text: str) -> tuple[Label | None, list[Formula]]:
        """A label such as the `\\nabla f` of `\\nabla f = 2 A x`, and the other sides of an answer."""
        shape = self.formula.shape
        if clause := _CLAUSE.search(text):  # the reader would pass over it as a remark
            cause, hint = "an answer cannot define or limit its names", "Write them out in the formula."
            raise InputError(cause, text, clause.span(), hint)
        if "=" not in text and "≔" not in text:
            return None, [read_answer(text, self.glossary, shape=shape)]
        split = split_chain(text, self.glossary)
        sides = list(split.sides)
        if len(sides) < 2 and not any(side.relation for side in sides):
            return None, [read_answer(text, self.glossary, shape=shape)]
        for k, side in enumerate(sides):
            if side.relation not in ("=", ":=") and (k or side.relation):
                span = side.relation_span if side.relation else side.span
                raise InputError("an answer is one formula, or one chain of equals signs", text, span)
        label = None
        if len(sides) > 1 and self._is_label(sides[0], sides[1:]):
            label = Label.read(sides.pop(0), self.glossary)
        elif len(sides) > 1 and _OPERATOR.match(_spelling(sides[-1])) and self._is_label(sides[-1], sides[:-1]):
            label = Label.read(sides.pop(), self.glossary)
        glossary, found = replace(self.glossary, notes=(*self.glossary.notes, *split.notes)), list[Formula]()
        lone_zero = [_spelling(side) == "0" for side in sides]
        for k in sorted(range(len(sides)), key=lone_zero.__getitem__):
            wanted = shape if not self._objective or len(sides) == 1 else found[0].shape if found else None
            found.append(read_answer(sides[k], glossary, shape=wanted))
            glossary = found[-1].glossary
        return label, found

    def _is_label(self, side: reader.Side, rest: list[reader.Side]) -> bool:
        """Whether a side only names what is asked for, and claims nothing of its own."""
        if not self._objective and Label.read(side, self.glossary).is_of_part(self.formula):
            return True
        spelling = _spelling(side)
        operator = _OPERATOR.match(spelling)
        if not operator and not _NAME.fullmatch(spelling):
            return False
        try:
            label = read_answer(side, self.glossary)
        except InputError as error:
            if self._objective and operator and len(rest) == 1 and not spelling.startswith("arg"):
                raise  # "gradient = 0" does not say that 0 is the minimiser
            return not (operator and isinstance(error, IllShaped))
        node = label.node
        if label.glossary.functions.keys() - self.glossary.functions.keys():
            if self._objective and operator and len(rest) == 1 and not spelling.startswith("arg"):
                raise side.place.error("this differentiates a function that the question does not define")
            return True
        if operator:
            return isinstance(node, Optimiser) or not self._unfinished(node)
        if self._objective and self._objective.variable in node.free:
            variable = self._objective.variable
            return unfold(node) is variable and variable not in read_answer(rest[0], self.glossary).node.free
        marked = any(token.accent == "bar" or token.text == "'" for token in side.tokens)
        if isinstance(self.formula.node, tree.Derivative) and not marked and node in nodes(self.formula.node):
            return False  # `w = ...` says something of w, and names no gradient
        names = symbols(node)
        return is_variable(node) or (bool(names) and names[0].name not in self.glossary.symbols)

    def _judge_labelled(self, label: Label | None, sides: list[Formula], prover: Prover, any_layout: bool) -> Verdict:
        """A right formula under a label that names something else, or set to 0, is for a person to mark."""
        is_slope = isinstance(self.formula.node, tree.Derivative) or bool(label and label.order)
        verdict = self._judge_as_named(label, sides, prover, any_layout)
        is_set = len(sides) > 1 and build.is_zero(sides[-1].node) and not self._unfinished(sides[-2].node)
        if verdict.status != "wrong" or not (is_slope and is_set) or self._objective or self._posed:
            return verdict
        before = self._judge_as_named(label, sides[:-1], prover, any_layout)
        message = "The derivative is right, but is then set to 0, which is not asked."
        return before.in_doubt(message) if before else before

    def _judge_as_named(self, label: Label | None, sides: list[Formula], prover: Prover, any_layout: bool) -> Verdict:
        """Under the label of an entry or a transpose, the sides are taken for that first."""
        wholes = label.wholes(sides, self.formula) if label and not self._objective else []
        named = self._judge_all(wholes, prover, any_layout) if wholes else None
        if named:
            return self.under(label, named, is_whole=True)
        verdict = self._judge_all(sides, prover, any_layout)
        if named is not None and not verdict:
            return named
        return self.under(label, replace(verdict, answer=verdict.answer or sides[-1]))

    def under(self, label: Label | None, verdict: Verdict, is_whole: bool = False) -> Verdict:
        """The verdict, in doubt if it is right and the label names something else."""
        if not (label and verdict and verdict.answer):
            return verdict
        objective = self._objective or self._posed
        is_point = bool(objective and verdict.equated and verdict.equated.node is objective.unknown)
        if objective and not is_point and (verdict.equated or kind_of(objective, verdict.answer.node) != "optimiser"):
            return verdict  # an equation, a Lagrangian or a dual has no name in the question
        conflict = label.conflict(self.formula, is_point) or ("" if is_whole else label.part(self.formula))
        message = f"The formula is right, but its label, {label.text}, {conflict}."
        return verdict.in_doubt(message) if conflict else verdict

    def _judge_all(self, sides: list[Formula], prover: Prover, any_layout: bool) -> Verdict:
        """Every side of a short chain must be right, and one at least must be finished."""
        if self._posed and (about := judge_about_value(self._posed, sides, prover)) is not None:
            return about
        finished = [side for side in sides if not self._unfinished(side.node)]
        if self._objective and any(self._objective.holds_unknown(side.node) for side in sides) and len(sides) > 1:
            return self._judge_equation(self._objective, sides, prover)
        if not finished:
            return self._not_done(sides[-1], prover)
        last = replace(self._judge_one(finished[-1], prover, any_layout), answer=finished[-1])
        for side in sides if last else ():
            if side is not finished[-1] and not isinstance(side.node, Optimiser):
                verdict = self._judge_one(side, prover, any_layout)
                if not verdict:
                    message = say("The end is right, but not the side {}. {}", side, verdict.message)
                    return replace(verdict, message=message, answer=side)
        return last

    def _judge_one(self, answer: Formula, prover: Prover, any_layout: bool) -> Verdict:
        if self._objective:
            flip = any_layout and answer.shape != self.formula.shape
            return judge_answer(self._objective, build.transpose(answer.node) if flip else answer.node, prover)
        side = Side(answer.node)
        verdict = judge_equality(side, self._side, answer.glossary, prover, ANSWER, any_layout)
        if verdict.status != "wrong":
            side = Side(build.transpose(side.node)) if side.node.shape != self.formula.shape else side
            if lacking(side.node, self._side.node, answer.glossary, prover) and (found := narrower(side, self._side)):
                return too_narrow(side, self._side, found, answer.glossary)
        return verdict

    def _judge_equation(self, objective: Objective, sides: list[Formula], prover: Prover) -> Verdict:
        """`a = b = 0` is the equation `b = 0`, if a and b are equal."""
        *before, left, right = sides
        if all(self._unfinished(side.node) or not side.node.free for side in (left, right)):
            return self._not_done(left, prover)
        verdict = judge_answered_equation(objective, left.node, right.node, prover)
        for side in before if verdict else ():
            step = judge_equality(Side(left.node), Side(side.node), right.glossary, prover, STEP)
            if not step:
                return replace(
                    step, message=say("The last equation is right, but not the step to {}. {}", left, step.message)
                )
        return replace(verdict, answer=right, equated=left)

    def _not_done(self, answer: Formula, prover: Prover) -> Verdict:
        part = self._unfinished(answer.node)
        assert part
        message = say("The answer still holds {}, which is to be worked out.", Formula(part, answer.glossary))
        if not self._objective and not isinstance(part, Optimiser) and not self._equals(answer, prover):
            return Verdict("unfinished", message, remarks=("As it stands, it does not seem to equal the reference.",))
        return Verdict("unfinished", message)

    def _equals(self, answer: Formula, prover: Prover) -> bool:
        return bool(judge_equal(answer.node, self.formula.node, answer.glossary.hypotheses, prover))
