"""Going through a file's passages in order: declarations are remembered, and each claimed `=` is judged."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from novikoff.homework import claims, prose
from novikoff.homework.descriptions import describe
from novikoff.homework.memory import Memory, without_definition
from novikoff.homework.passages import Passage
from novikoff.homework.premises import Premises
from novikoff.homework.prose import Setting
from novikoff.homework.statements import ARROWS, ORDERS, Statement, in_order, statements_in
from outcomes.errors import InputError
from proofs.answers.chain import Reading, definition_in, judge_step, read_sides
from proofs.answers.equality import ill_shaped
from proofs.answers.verdict import Verdict
from symbolic.formula import Formula, read
from symbolic.index import Prover
from symbolic.reader import Given, IllShaped, Side
from symbolic.reader.grammar.declarations import parse_given
from symbolic.reader.grammar.given import glossary_vocabulary
from symbolic.reader.grammar.parser import parse
from symbolic.refutation import compare
from symbolic.terms.binders import Optimiser
from symbolic.terms.shapes import SCALAR
from symbolic.terms.walk import symbols

Outcome = Literal["proved", "tested", "wrong", "undecided", "skipped"]

_COUNTERS = frozenset("ijklmndtN")
_UNCHECKED = {
    **dict.fromkeys([*ORDERS, "!=", "≻", "≽", "≺", "≼", "≪", "≫"], "an inequality"),
    **dict.fromkeys(["<-", ":="], "an update rule"),
    "≈": "an approximation",
    "∝": "a proportionality",
}


@dataclass(frozen=True)
class Finding:
    """What became of one relation. `verdict` is there for one that was judged."""

    line: int
    status: Outcome
    message: str
    cell: int | None = None
    verdict: Verdict | None = None


def _squared(first: Reading, known: Given) -> Given | None:
    """The declarations with every inferred size made the same, as `det(A B) = det(A) det(B)` means them."""
    guessed = (
        [s for s in symbols(first.node) if s.name in first.glossary.inferred] if isinstance(first, Formula) else []
    )
    letters = [dim for symbol in guessed for dim in symbol.shape if dim != 1]
    if len(set(letters)) < 2:
        return None
    side = next((letter for letter in letters if letter in known.sizes), letters[0])
    shapes = [" x ".join(str(dim if dim == 1 else side) for dim in symbol.shape) for symbol in guessed]
    text = "; ".join(f"{symbol.name}: {shape}" for symbol, shape in zip(guessed, shapes, strict=True))
    with suppress(InputError):
        return known + parse_given(text, known.macros, known.vocabulary)
    return None


def _faults(readings: Sequence[Reading]) -> int:
    return sum(isinstance(reading, InputError) for reading in readings)


class Marker:
    def __init__(self, given: Given, any_layout: bool, hint: bool) -> None:
        self.memory = Memory(given)
        self.premises = Premises()
        self.any_layout, self.hint = any_layout, hint
        self.findings: list[Finding] = []
        self.open: list[Side] = []  # the first and last sides of the chain that a leading `=` would go on from
        self.solving: Passage | None = None
        self.solved_for: set[str] = set()  # the names to which this sentence gives a value

    def mark(self, passages: Sequence[Passage]) -> list[Finding]:
        for run in prose.sentences(passages):
            start = len(self.findings)
            if run[0].kind == "maths":
                self.sentence(run)
            else:
                self.aside(run[0])
            self.findings[start:] = sorted(self.findings[start:], key=lambda finding: finding.line)
        return self.findings

    def skip(self, passage: Passage, offset: int, cause: str) -> None:
        self.findings.append(Finding(passage.line_at(offset), "skipped", cause, passage.cell))

    def aside(self, passage: Passage) -> None:
        memory = self.memory
        if passage.kind == "macro":
            with suppress(InputError):  # a use of it will be reported
                memory.learn_macros(passage.text)
        elif passage.kind == "given":
            if memory.take(passage.text, in_prose=False):
                for part in re.split(r"(?<!\\);(?![^(\[]*[)\]])|\n", passage.text):
                    if error := memory.take(part, in_prose=False):
                        self.skip(passage, passage.text.find(part), f"cannot read this declaration: {error.cause}")
        elif passage.kind == "broken":
            self.skip(passage, 0, f"cannot read: {passage.text}")
        else:
            memory.turn_page(passage.kind == "heading")
            self.premises.next_sentence(carries_on=False)
            if passage.kind == "heading":
                self.premises = Premises()

    def sentence(self, run: list[Passage]) -> None:
        """What a sentence declares after "where" or "for" is taken first, and after "if" it ends with the sentence."""
        statements: list[Statement] = []
        setting: Setting | None = None
        for passage in prose.with_sizes(run):
            setting = Setting(passage, setting)
            try:
                statements += statements_in(passage, setting, self.memory.common.macros)
            except InputError as error:
                offset = error.span[0] if error.span and error.source == passage.text else 0
                self.skip(passage, offset, f"cannot read: {error.cause}")
        self.premises.next_sentence(prose.carries_on(run[0]))
        self.solved_for = {name for statement in statements if (name := statement.solved_for)}
        for statement in in_order(statements):
            try:
                if cause := describe(statement, self.memory, self.premises):
                    self.skip(statement.passage, statement.sides[0].span[0], f"cannot read this declaration: {cause}")
                self.statement(statement)
            except InputError as error:
                self.skip(statement.passage, statement.sides[0].span[0], f"cannot read: {error.cause}")
        self.memory.end_sentence()

    def statement(self, statement: Statement) -> None:
        sides = statement.sides
        if any(side.relation == "<-" for side in sides):
            self.premises.values.clear()
        if statement.is_unclosed:
            self.skip(statement.passage, sides[0].span[0], "cannot read: a bracket is never closed")
        elif sides[0].relation not in ("", *ARROWS):
            self.chain(statement, [*self.open, *sides], max(1, len(self.open)), goes_on=True)
        elif len(sides) > 1 and not (len(sides) == 2 and sides[1].relation in ("in", "notin", "->", "~=")):
            self.chain(statement, sides, 1 + self.opening(statement))

    def opening(self, statement: Statement) -> bool:
        """Deal with a first relation that declares or defines. Gives whether it was one."""
        (left, right), setting, memory = statement.sides[:2], statement.setting, self.memory
        spelled = [token.text for token in right.tokens]
        name = [token.text for token in left.tokens]
        if (right.relation in (">", "≻") and spelled == ["0"]) or statement.is_symmetry:
            text = f"{statement.names}{left.text} {right.relation} {right.text}"
            if len(statement.sides) == 2 and not memory.take(text, True, setting.is_conditional):
                what = "an assumption" if statement.is_symmetry else "an inequality"
                self.skip(statement.passage, right.relation_span[0], f"{what}, which is taken as a declaration")
                return True
        if right.relation not in ("=", ":="):
            return False
        if name[1:] == ["'"] and name[0] in spelled and len(spelled) > 1:
            memory.opaque.add("".join(name))
            self.skip(statement.passage, right.relation_span[0], "an update rule")
            return True
        if "".join(spelled).startswith("argmin") and "argmin" not in "".join(name):
            self.skip(statement.passage, right.relation_span[0], "a name for the minimiser")
            return True
        if len(name) == 1 and name[0] in _COUNTERS and len(spelled) == 1:
            return True  # as in i = 1, ..., n
        if len(name) == 1 and spelled == ["0"]:
            return False  # zero has any shape, so it defines nothing
        known = memory.relevant([left, right])
        try:
            found = definition_in(left, right, known) or self.new_example(left, right, known)
            old = next((n for n in known.defined if not found and n in self._heads(left, right, known, n)), None)
            if old and not self.is_redefinition(statement, old, known):
                return False
            found = definition_in(left, right, without_definition(known, old)) if old else found
            if not found or (
                not old
                and right.relation == "="
                and any(not d.parameters and n in memory.seen for n, d in found.defined.items())
            ):
                return False
            body = read_sides([right], known + found)[0]
            if isinstance(body, IllShaped):
                body = read(right, memory.fresh(known) + found)
            elif isinstance(body, InputError):
                raise body
        except InputError as error:
            return self.unreadable_definition(statement, error)
        (new,) = found.defined
        if unknown := claims.unknown_function(right, body) or self.opaque_name(body):
            return self.unreadable_definition(statement, InputError(f"{unknown} is not defined"))
        if old:
            self.skip(statement.passage, right.relation_span[0], f"a new definition of {new}")
        memory.seen.update(symbol.name for symbol in symbols(body.node))
        memory.declare(found, True, setting.is_conditional and not body.node.free)
        if body.shape == SCALAR and not body.node.free:
            memory.constants.add(new)
        return True

    def new_example(self, left: Side, right: Side, known: Given) -> Given | None:
        """The definition, if numbers are given to a name that only an earlier section declared."""
        found = definition_in(left, right, replace(self.memory.fresh(known), defined=known.defined))
        return found if found and not any(entry.body.names for entry in found.defined.values()) else None

    @staticmethod
    def _heads(left: Side, right: Side, known: Given, name: str) -> Sequence[str]:
        """The name that the equation would define if `name` were new."""
        if not left.tokens or not name.startswith(left.tokens[0].text):
            return ()
        found = definition_in(left, right, without_definition(known, name))
        return list(found.defined) if found else ()

    def is_redefinition(self, statement: Statement, name: str, known: Given) -> bool:
        """Whether `J(w) = ...` gives an old name a new meaning. Close to its definition, it claims to equal that."""
        left, right = read_sides(statement.sides[:2], known)
        if isinstance(left, Formula) and isinstance(right, Formula):
            verdict = judge_step(left, right, Prover(), False)
            if verdict.status != "wrong":
                return False
            used, own = (set(symbols(side.node)) for side in (right, left))
            alike = bool(own) and (used == own or (used < own and verdict.mistake != "other"))
        else:
            alike = isinstance(left, Formula) and isinstance(right, IllShaped)
        home = self.memory.defined_in.get(name, -1)
        near = home == self.memory.part or (home == -1 and self.memory.firm.get(name) in (None, self.memory.section))
        return statement.sides[1].relation == ":=" or statement.setting.introduces or not (alike and near)

    def unreadable_definition(self, statement: Statement, error: InputError) -> bool:
        """If the left side is a name, nothing that uses it can be checked from here on."""
        left, right = statement.sides[:2]
        zero = replace(right, tokens=tuple(token.as_("number", "0") for token in left.tokens[:1]))
        known = replace(self.memory.relevant([left]), defined={})
        with suppress(InputError):
            if found := definition_in(left, zero, known):
                (name,) = found.defined
                self.memory.forget(name)
                self.memory.opaque.add(name)
                if isinstance(error, IllShaped) and self.is_declared(
                    [right], self.memory.fresh(self.memory.relevant([right]))
                ):
                    self.report(statement, right, ill_shaped(error))
                else:
                    self.skip(statement.passage, right.span[0], f"cannot read the definition of {name}: {error.cause}")
                return True
        return False

    def opaque_name(self, formula: Formula) -> str | None:
        names = (symbol.name for symbol in symbols(formula.node))
        return next((name for name in names if name in self.memory.opaque), None)

    def is_declared(self, sides: Sequence[Side], known: Given, glossary: Formula | None = None) -> bool:
        """Whether every name in the sides has a shape that was declared, or that a readable side fixed."""
        vocabulary = known.vocabulary | glossary_vocabulary(glossary.glossary) if glossary else known.vocabulary
        names = [name for side in sides for name in parse(list(side.tokens), side.place, vocabulary).names]
        allowed = {*vocabulary.names, *known.sizes, "I", "e", "pi", "i", "j", "sigma"}
        return all({name.full, name.stem, name.stem.upper()} & allowed for name in names)

    def chain(self, statement: Statement, sides: list[Side], start: int, goes_on: bool = False) -> None:
        """Judge the relations from the one before `sides[start]`."""
        if goes_on and not self.open:
            self.skip(statement.passage, sides[0].relation_span[0], "nothing stands before this relation")
        self.open = [sides[0], sides[-1]] if len(sides) > 1 else sides
        if start >= len(sides):
            return
        known = self.memory.relevant(sides)
        readings = read_sides(sides, known)
        if _faults(readings) and _faults(again := read_sides(sides, self.memory.fresh(known))) < _faults(readings):
            known, readings = self.memory.fresh(known), again
        warnings: tuple[str, ...] = ()
        if any(isinstance(reading, IllShaped) for reading in readings) and (square := _squared(readings[0], known)):
            again = read_sides(sides, square)
            if not any(isinstance(reading, IllShaped) for reading in again):
                readings, warnings = again, ("this fits only if the undeclared matrices are square.",)
        readings = [self.vetted(*pair) for pair in zip(sides, readings, strict=True)]
        prover = Prover()
        for k in range(start, len(sides)):
            side = sides[k]
            outcome: Verdict | str = _UNCHECKED.get(side.relation, "not an equation")
            if side.relation == "=":
                outcome = self.link(statement, sides, readings, k, known, prover)
            if isinstance(outcome, str):
                self.skip(statement.passage, side.relation_span[0], outcome)
            else:
                self.report(statement, side, replace(outcome, warnings=outcome.warnings + warnings * bool(outcome)))
        self.memory.seen.update(s.name for r in readings if isinstance(r, Formula) for s in symbols(r.node))

    def vetted(self, side: Side, reading: Reading) -> Reading:
        for letter, mark in pairwise(token.text for token in side.tokens):
            if letter + mark in self.memory.opaque:
                return InputError(f"{letter}' names a new value here, but a prime is read as a transpose")
        if isinstance(reading, Formula):
            if name := self.opaque_name(reading):
                return InputError(f"the definition of {name} could not be read")
            if name := claims.unknown_function(side, reading):
                return InputError(f"{name} is not defined")
        return reading

    def link(
        self, statement: Statement, sides: list[Side], readings: list[Reading], k: int, known: Given, prover: Prover
    ) -> Verdict | str:
        """The verdict on the `=` before `sides[k]`, or why it is skipped."""
        passage, side, (left, right) = statement.passage, sides[k], readings[k - 1 : k + 1]
        anchor = next((reading for reading in readings if isinstance(reading, Formula)), None)
        for own, reading in (side, right), (sides[k - 1], left):
            if isinstance(reading, InputError):
                if not (isinstance(reading, IllShaped) and self.is_declared([own], known, anchor)):
                    return f"cannot read: {reading.cause}"
                if reading is right or k == 1:
                    return ill_shaped(reading)
                return "the shapes of its left side do not fit"
        assert isinstance(left, Formula) and isinstance(right, Formula)
        earlier = [reading for reading in readings[: k - 1] if isinstance(reading, Formula)]
        is_last = all(other.relation != "=" for other in sides[k + 1 :])
        names = claims.names_in(left, right)
        after_solving = self.solving is passage or statement.has_arrow or (len(names) == 1 and names <= self.solved_for)
        decimals = claims.decimals_in(sides[k - 1], side)
        link = claims.Link(left, right, earlier, is_last, after_solving, statement.setting, decimals)
        try:
            return self.judge(link, statement, sides[k - 1], side, prover)
        except InputError as error:
            return f"cannot check: {error.cause}"

    def judge(self, link: claims.Link, statement: Statement, before: Side, side: Side, prover: Prover) -> Verdict | str:
        left, right = link.left, link.right
        if isinstance(left.node, Optimiser) or isinstance(right.node, Optimiser):
            return judge_step(left, right, prover, self.any_layout)
        excuse = claims.why_no_claim(link)
        if excuse in (None, claims.MAYBE_SOLVED) or compare(left.node, right.node, prover):
            verdict = judge_step(left, right, prover, self.any_layout)
            if verdict or (verdict.status != "wrong" and not excuse):
                return verdict
            if claims.is_slip(link, verdict):
                excuse = None
            elif claims.is_linear_equation(link, verdict):
                excuse = claims.SOLVED
        if claims.is_rounded(link):
            return "a rounded value, which is right to the places shown"
        if (example := self.premises.in_example(link)) is not None:
            return example
        if excuse:
            self.solving = statement.passage
            self.premises.take(link, before, side, statement.line_of(side))
        return excuse or self.premises.revise(verdict, left, right, prover)

    def report(self, statement: Statement, side: Side, verdict: Verdict) -> None:
        verdict = verdict.withholding() if self.hint else verdict
        status: Outcome = "undecided" if verdict.status == "unfinished" else verdict.status
        self.findings.append(Finding(statement.line_of(side), status, verdict.message, statement.passage.cell, verdict))
