"""Going through a file's passages in order: declarations are remembered, and each claimed `=` is judged."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from novikoff.homework import claims, prose
from novikoff.homework.memory import Assumption, Memory, without_definition
from novikoff.homework.passages import Passage
from novikoff.homework.prose import Setting
from numeric.errors import InputError
from symbolic.checking.chain import Reading, definition_in, judge_step, read_sides
from symbolic.checking.equality import ill_shaped
from symbolic.checking.verdict import Verdict
from symbolic.compare import compare
from symbolic.formula import Formula
from symbolic.index import Prover
from symbolic.reader import Given, IllShaped, Side, read, read_macros, split_chain
from symbolic.reader.declarations import parse_given
from symbolic.reader.given import context_vocabulary
from symbolic.reader.parser import parse
from symbolic.tree import Argmin, Symbol
from symbolic.walk import symbols

Outcome = Literal["proved", "tested", "wrong", "undecided", "skipped"]

_ARROWS = ("=>", "<=>")
_SPACE = re.compile(r"\bR\b|⦃ (?:[-+] |± )?[01] , [-+ ]*1 ⦄|⦃ ± 1")
_COUNTERS = frozenset("ijklmndtN")
_UNCHECKED = {
    **dict.fromkeys(["<", "<=", ">", ">=", "!=", "≻", "≽", "≺", "≼", "≪", "≫"], "an inequality"),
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


@dataclass(frozen=True, eq=False)
class _Statement:
    """A chain, or the part of one between two arrows."""

    sides: list[Side]
    passage: Passage
    setting: Setting
    names: str = ""  # the `x, ` of `x, y \in R^n`
    has_arrow: bool = False


def _squared(first: Reading, known: Given) -> Given | None:
    """The declarations with every inferred size made the same, as `det(A B) = det(A) det(B)` means them."""
    guessed = [s for s in symbols(first.node) if s.name in first.context.inferred] if isinstance(first, Formula) else []
    letters = [dim for symbol in guessed for dim in symbol.shape if dim != 1]
    if len(set(letters)) < 2:
        return None
    side = next((letter for letter in letters if letter in known.sizes), letters[0])
    shapes = [" x ".join(str(dim if dim == 1 else side) for dim in symbol.shape) for symbol in guessed]
    text = "; ".join(f"{symbol.name}: {shape}" for symbol, shape in zip(guessed, shapes, strict=True))
    with suppress(InputError):
        return known + parse_given(text, known.macros, known.vocabulary)
    return None


class Marker:
    def __init__(self, given: Given, any_layout: bool, hint: bool) -> None:
        self.memory = Memory(given, firm=dict.fromkeys(given.declared))
        self.any_layout, self.hint = any_layout, hint
        self.findings: list[Finding] = []
        self.open: list[Side] = []  # the first and last sides of the chain that a leading `=` would go on from
        self.solving: Passage | None = None
        self.undo: list[tuple[Given, Given]] = []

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
                memory.given = replace(memory.given, macros=read_macros(passage.text, memory.given.macros))
        elif passage.kind == "given":
            if self.declare(passage.text, in_prose=False):
                for part in re.split(r"(?<!\\);(?![^(\[]*[)\]])|\n", passage.text):
                    if error := self.declare(part, in_prose=False):
                        self.skip(passage, passage.text.find(part), f"cannot read this declaration: {error.cause}")
        elif passage.kind == "broken":
            self.skip(passage, 0, f"cannot read: {passage.text}")
        else:
            memory.turn_page(passage.kind == "heading")

    def declare(self, text: str, in_prose: bool, for_now: bool = False) -> InputError | None:
        known = self.memory.given
        try:
            more = parse_given(text, known.macros, known.vocabulary)
        except InputError as error:
            return error
        self.remember(more, in_prose, for_now)
        return None

    def remember(self, more: Given, in_prose: bool, for_now: bool) -> None:
        if for_now:
            self.undo.append((self.memory.given, more))
        self.memory.declare(more, in_prose)

    def sentence(self, run: list[Passage]) -> None:
        """What a sentence declares after "where" or "for" is taken first, and after "if" it ends with the sentence."""
        statements: list[_Statement] = []
        setting: Setting | None = None
        for passage in run:
            setting = Setting(passage, setting)
            statements += self.statements(passage, setting)
        shapes = [s for s in statements if any(side.relation == "in" for side in s.sides)]
        for statement in dict.fromkeys([*shapes, *(s for s in statements[::-1] if s.setting.explains), *statements]):
            self.statement(statement)
        for before, more in reversed(self.undo):
            now, names = self.memory.given, {*more.declared, *more.defined}
            declared = {n: e for n, e in now.declared.items() if n not in names} | {
                n: e for n, e in before.declared.items() if n in names
            }
            defined = {n: e for n, e in now.defined.items() if n not in names} | {
                n: e for n, e in before.defined.items() if n in names
            }
            self.memory.given = replace(now, declared=declared, defined=defined)
        self.undo.clear()

    def statements(self, passage: Passage, setting: Setting) -> Iterator[_Statement]:
        try:
            chains = split_chain(passage.text, macros=self.memory.given.macros).chains
        except InputError as error:
            self.skip(
                passage,
                error.span[0] if error.span and error.source == passage.text else 0,
                f"cannot read: {error.cause}",
            )
            return
        names = ""
        for k, chain in enumerate(chains, start=1):
            if len(chain) == 1 and not chain[0].relation and k < len(chains):
                names += chain[0].text + ", "
                continue
            cuts = [0, *(k for k, side in enumerate(chain) if k and side.relation in _ARROWS), len(chain)]
            for start, end in pairwise(cuts):
                arrow = len(cuts) > 2 or chain[0].relation in _ARROWS
                yield _Statement(chain[start:end], passage, setting, names, arrow)
            names = ""

    def statement(self, statement: _Statement) -> None:
        sides, setting = statement.sides, statement.setting
        is_member = len(sides) == 2 and sides[1].relation == "in"
        if is_member and _SPACE.search(" ".join(token.text for token in sides[1].tokens)):
            shape = rf"{sides[0].text} \in {sides[1].text}"
            if self.declare(statement.names + shape, True) and (error := self.declare(shape, True)):
                self.skip(statement.passage, sides[1].span[0], f"cannot read this declaration: {error.cause}")
        if (len(sides) == 1 or is_member) and (said := setting.properties()):
            self.declare(f"{statement.names}{sides[0].text}: {' '.join(said)}", True, setting.is_conditional)
        signs = [token.text for token in sides[0].tokens if token.kind == "sign"]
        if len(sides) == 1 and "=" in signs and sum(map(signs.count, "([{")) > sum(map(signs.count, ")]}")):
            self.skip(statement.passage, sides[0].span[0], "cannot read: a bracket is never closed")
        elif sides[0].relation not in ("", *_ARROWS):
            self.chain(statement, [*self.open, *sides], max(1, len(self.open)), goes_on=True)
        elif len(sides) > 1 and not (len(sides) == 2 and sides[1].relation in ("in", "notin", "->", "~=")):
            self.chain(statement, sides, 1 + self.opening(statement))

    def opening(self, statement: _Statement) -> bool:
        """Deal with a first relation that declares or defines. Gives whether it was one."""
        (left, right), setting, memory = statement.sides[:2], statement.setting, self.memory
        spelled = [token.text for token in right.tokens]
        name = [token.text for token in left.tokens]
        turned = spelled[: len(name)] == name and "".join(spelled[len(name) :]).replace("{", "").rstrip("}") in (
            "^T",
            "^top",
            "'",
        )
        if (right.relation in (">", "≻") and spelled == ["0"]) or (right.relation == "=" and turned):
            text = f"{statement.names}{left.text} {right.relation} {right.text}"
            if len(statement.sides) == 2 and not self.declare(text, True, setting.is_conditional):
                what = "an assumption" if turned else "an inequality"
                self.skip(statement.passage, right.relation_span[0], f"{what}, which is taken as a declaration")
                return True
        if right.relation not in ("=", ":="):
            return False
        if name[1:] == ["'"] and name[0] in spelled and len(spelled) > 1:
            memory.opaque.add("".join(name))
            self.skip(statement.passage, right.relation_span[0], "an update rule")
            return True
        if len(name) == 1 and name[0] in _COUNTERS and len(spelled) == 1:
            return True  # as in i = 1, ..., n
        known = memory.relevant([left, right])
        try:
            found = definition_in(left, right, known)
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
        self.remember(found, True, setting.is_conditional and not body.node.free)
        return True

    @staticmethod
    def _heads(left: Side, right: Side, known: Given, name: str) -> Sequence[str]:
        """The name that the equation would define if `name` were new."""
        if not left.tokens or not name.startswith(left.tokens[0].text):
            return ()
        found = definition_in(left, right, without_definition(known, name))
        return list(found.defined) if found else ()

    def is_redefinition(self, statement: _Statement, name: str, known: Given) -> bool:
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

    def unreadable_definition(self, statement: _Statement, error: InputError) -> bool:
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

    def is_declared(self, sides: Sequence[Side], known: Given, context: Formula | None = None) -> bool:
        """Whether every name in the sides has a shape that was declared, or that a readable side fixed."""
        vocabulary = known.vocabulary | context_vocabulary(context.context) if context else known.vocabulary
        names = [name for side in sides for name in parse(list(side.tokens), side.place, vocabulary).names]
        allowed = {*vocabulary.names, *known.sizes, "I", "e", "pi", "i", "j", "sigma"}
        return all({name.full, name.stem, name.stem.upper()} & allowed for name in names)

    def chain(self, statement: _Statement, sides: list[Side], start: int, goes_on: bool = False) -> None:
        """Judge the relations from the one before `sides[start]`."""
        if goes_on and not self.open:
            self.skip(statement.passage, sides[0].relation_span[0], "nothing stands before this relation")
        self.open = [sides[0], sides[-1]] if len(sides) > 1 else sides
        if start >= len(sides):
            return
        known = self.memory.relevant(sides)
        readings = read_sides(sides, known)
        if isinstance(readings[0], IllShaped):
            known = self.memory.fresh(known)
            readings = read_sides(sides, known)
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
        self, statement: _Statement, sides: list[Side], readings: list[Reading], k: int, known: Given, prover: Prover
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
        link = claims.Link(
            left, right, earlier, is_last, self.solving is passage or statement.has_arrow, statement.setting
        )
        minimises = isinstance(left.node, Argmin) or isinstance(right.node, Argmin)
        if isinstance(right.node, Argmin) and isinstance(left.node, Symbol):
            return "a name for the minimiser"
        try:
            excuse = None if minimises else claims.why_no_claim(link)
            if excuse and not compare(left.node, right.node, prover):
                self.solving = passage
                self.memory.assume(Assumption(sides[k - 1], side, passage.line_at(side.relation_span[0])))
                return excuse
            verdict = judge_step(left, right, prover, self.any_layout)
            refuted = verdict.status == "wrong" and not minimises
            if refuted and (used := claims.leaned_on(left, right, self.memory.assumptions, prover)):
                return f"it holds given the equation on line {used.line}"
        except InputError as error:
            return f"cannot check: {error.cause}"
        return verdict

    def report(self, statement: _Statement, side: Side, verdict: Verdict) -> None:
        verdict = verdict.withholding() if self.hint else verdict
        status: Outcome = "undecided" if verdict.status == "unfinished" else verdict.status
        line = statement.passage.line_at(side.relation_span[0])
        self.findings.append(Finding(line, status, verdict.message, statement.passage.cell, verdict))
