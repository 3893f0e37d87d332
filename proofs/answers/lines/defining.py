"""The statements that give a name its shape, a property or its meaning."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from outcomes.budget import budget
from outcomes.errors import InputError
from proofs.answers.lines import roles
from proofs.answers.lines.attempts import Link, Rules
from proofs.answers.lines.blame import doubted
from proofs.answers.lines.marks import Mark
from proofs.answers.lines.memory import Memory, stems
from proofs.answers.lines.readings import Readings
from proofs.answers.lines.roles import Head
from proofs.answers.lines.statements import (
    Statement,
    is_zero,
    spelling,
)
from proofs.answers.lines.trial import Trial
from proofs.answers.verdict import Verdict
from symbolic.formula import read
from symbolic.reader import Given, Side
from symbolic.terms.claims import Relation

_BESIDE = 2  # lines


def _said(left: Side, right: Side) -> str:
    return f"{left.text} {right.place.source[slice(*right.relation_span)]} {right.text}"


def declare(statement: Statement, memory: Memory) -> InputError | None:
    """Take a membership, a signature or a distribution. Gives the cause if it cannot be read."""
    (subject, space), cue = statement.sides, statement.cue
    said = _said(subject, space)
    line, failure = statement.line_of(space), None
    for text in dict.fromkeys([", ".join([*(name.text for name in statement.names), said]), said]):
        try:
            memory.declare(memory.parse(text), line, memory.lasting(cue.passing), afresh=cue.stance == "introduces")
            return None
        except InputError as error:
            failure = error
    names = memory.names_in(subject, *statement.names)
    for name in filter(memory.laws_of, names) if space.relation == "~=" else ():
        memory.retract(name, everything=True)
    memory.pass_over(names, line)
    for name in names if spelling(space)[:1] == ("C",) and space.tokens[0].font == "mathbb" else ():
        memory.note_loosely(name, ["complex"])
    return failure


def as_property(statement: Statement, left: Side, right: Side, memory: Memory, rules: Rules) -> Mark | None:
    """`A = A^T` and `x > 0`, where they are not concluded, declare a property of a name."""
    own, other = spelling(left), spelling(right)
    is_symmetry = right.relation == "=" and other in ((*own, "^", "T"), (*own, "^", "top"), (*own, "'"))
    is_sign = right.relation in (">", "≻", "≽") and is_zero(right)
    if not (is_symmetry or is_sign) or statement.arrow or statement.cue.stance in ("asks", "concludes"):
        return None
    if statement.cue.is_goal:
        return None
    head = roles.head_of(left, right, memory)
    if head and is_symmetry and _is_past_example(head.name, Link(left, right), memory, rules):
        memory.undefine(head.name)
    if not head or memory.definition_of(head.name) or head.name in memory.base.defined:
        return None
    names = "".join(f"{name.text}, " for name in statement.names)
    try:
        symmetry = f"{names}{left.text} symmetric; " * (right.relation == "≽" and head.name[0].isupper())
        found = memory.parse(symmetry + names + _said(left, right))
    except InputError:
        return None
    if (found.hypotheses and not symmetry) or found.defined:
        return None
    memory.declare(found, statement.line_of(right), memory.lasting(statement.cue.passing))
    return Mark(statement, right, "assumption", words="an assumption, which later lines may use")


def _is_past_example(name: str, link: Link, memory: Memory, rules: Rules) -> bool:
    """Whether a name was given numbers earlier that lack the property. The text has then gone on to another matrix."""
    example = memory.definition_of(name)
    if not example or not example.in_prose or example.names:
        return False
    trial = Trial(link, memory, rules)
    return trial.run(leans=False) is None and trial.best is not None and trial.best.verdict.status == "wrong"


def first_said(head: Head, memory: Memory) -> int | None:
    """The line of the definition that an equation only says again."""
    old = memory.definition_of(head.name)
    if old is None or old.is_stale or head.body is None:
        return None
    texts = {"".join(body.root.place.text.split()) for body in (head.body, old.given.defined[old.name].body)}
    return old.line if len(texts) == 1 and len(head.parameters) == len(old.given.defined[old.name].parameters) else None


def is_definition(statement: Statement, head: Head, left: Side, right: Side, memory: Memory) -> bool:
    """Whether the text says that an equation defines its left side, or that name is new."""
    if head.overwrites or head.is_step or head.is_at_a_point or head.is_value or statement.cue.stance == "asks":
        return False
    if head.is_total or (statement.has_equivalent and right.relation == "=" and not head.parameters):
        return False
    known, stem = memory.given(memory.relevant([left])), head.written.stem
    if stem in known.vocabulary.names and head.written.scripts and head.name == stem:  # an entry
        return False
    if _is_a_product(stem, right, memory):
        return False
    if right.relation == ":=" or statement.cue.stance in ("introduces", "supposes"):
        return True
    spoken = [*(fact.names for fact in memory.facts), *map(stems, memory.base.hypotheses)]
    rules = [Head(name, d.head, d.parameters, d.body, None) for name, d in memory.base.defined.items()]
    spoken.append(frozenset(rule.written.stem for rule in rules if rule.is_step))
    return head.name not in known.vocabulary.names and not any(stem in names for names in spoken)


def _is_a_product(letters: str, right: Side, memory: Memory) -> bool:
    """Whether a run of letters is made of known names, as the left sides of `HHv = ...` and `yz = z` are."""
    if len(letters) < 2 or not all(letter in memory.used or memory.shape_of(letter) for letter in letters):
        return False
    return not letters.islower() or (len(letters) == 2 and not memory.names_in(right).isdisjoint(letters))


def as_negative(mark: Mark, head: Head, memory: Memory) -> Verdict | None:
    """A doubt, if a function is given again with its sign turned, as a likelihood is to make a loss."""
    old, verdict = memory.definition_of(head.name), mark.verdict
    if not (old and old.in_prose and head.parameters and mark.attempt and verdict is not None):
        return None
    is_anew, found = not mark.statement.is_row and len(mark.statement.sides) == 2, mark.attempt.verdict
    is_turned = is_anew and found.mistake == "sign" and found._detail == "whole"
    return doubted(verdict, f"it may define {head.name} anew, as its negative") if is_turned else None


def define(statement: Statement, head: Head, left: Side, side: Side, memory: Memory, rules: Rules) -> Mark:
    """Define a name by a side of its chain. If that cannot be read, the name is left opaque."""
    line, old = statement.line_of(side), memory.definition_of(head.name)
    memory.undefine(head.name)
    if old:
        memory.facts = [fact for fact in memory.facts if head.written.stem not in fact.names]
    if (error := _fault(head, left, side, memory, rules)) or not head.given:
        memory.pass_over([head.name, *memory.letters_in(side)], line)
        memory.note_loosely(head.name, [*memory.letters_in(side), *spelling(side)[:1]])
        cause = f": {error.cause}" if error else ""
        words = f"the definition of {head.name} cannot be read, so it stays a bare name{cause}"
        return Mark(statement, side, "definition", words=words, error=error)
    is_example = head.body is not None and not head.body.names
    is_one_sample = is_example and any(script.islower() for script in head.written.scripts)  # as x_i = [1, 0] is
    passing = (statement.cue.passing or is_one_sample) and not head.parameters
    memory.declare(head.given, line, memory.scope(passing) if is_example else memory.lasting(passing))
    if (new := memory.definition_of(head.name)) and head.parameters:
        new.limits = tuple(_limits(statement, memory, rules))
    if old and new:
        is_alone = len(statement.sides) == 2 and side is statement.sides[-1]
        is_listed = not (statement.is_row or statement.arrow or statement.goes_on)
        new.is_second = True
        new.has_rival = is_alone and is_listed and 0 <= line - old.line <= _BESIDE
    words = f"a new definition of {head.name}" if old else f"the definition of {head.name}"
    shown = None if rules.is_document else Readings(Link(left, replace(side, relation="=")), memory, rules).read()
    return Mark(statement, side, "definition", words=words, attempt=shown)


def _limits(statement: Statement, memory: Memory, rules: Rules) -> Iterator[Relation]:
    """The inequalities that a definition is given for."""
    for left, right in (pair for case in statement.cases for pair in pairwise(case.sides)):
        found = Readings(Link(left, right), memory, rules).read(lambda _: [])
        if found and isinstance(found.relation, Relation):
            yield found.relation


def _fault(head: Head, left: Side, side: Side, memory: Memory, rules: Rules) -> InputError | None:
    """Why a definition has no reading, even without what earlier sections said."""
    if isinstance(error := memory.parsed(side), InputError):
        return error
    found, fault = memory.relevant([left, side]), None
    for entries in (found, [entry for entry in found if not entry.is_stale], []) if head.given else ():
        try:
            with budget(rules.reading):
                read(side, memory.given(entries) + (head.given or Given()))
            return None
        except InputError as failure:
            fault = failure
    return fault
