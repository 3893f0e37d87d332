"""What each statement leaves for the next ones: its facts, the equation being solved, the last gradient."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from outcomes.budget import OutOfBudget, budget
from outcomes.errors import InputError
from proofs.answers.lines import roles
from proofs.answers.lines.attempts import SEARCH
from proofs.answers.lines.labels import Labels
from proofs.answers.lines.marks import Mark, Run
from proofs.answers.lines.memory import THOUGHT, Fact, Memory
from proofs.answers.lines.statements import (
    EQUALS,
    JUDGED,
    Statement,
    is_derivative,
    is_zero,
    opening,
    spelling,
)
from proofs.answers.lines.steps import Step
from proofs.judge.vacuity import contradictory
from symbolic.reader import Side
from symbolic.reader.grammar.syntax import Parsed, letter_of
from symbolic.reader.lexing.tokens import Token

_CONSTANTS = frozenset(["i", "e", "pi", "n", "m"])  # that a solved row may bring in: the identity, and counts

Premise = tuple[Fact, ...]


def _has_passed(fact: Fact) -> bool:
    return fact.scope.level == THOUGHT and not fact.scope.is_open


def _is_of_a_case(mark: Mark) -> bool:
    """Whether a step holds by what was assumed only in passing, as after "if"."""
    if not (attempt := mark.attempt) or not mark.verdict:
        return False
    facts = [*attempt.premise, *attempt.needing(mark.verdict._used).hypotheses.values()]
    scopes = [fact.scope for fact in facts] + [entry.scope for entry in attempt.entries if entry.slot[0] == "property"]
    return any(scope.level == THOUGHT for scope in scopes)


class Ledger:
    def __init__(self, memory: Memory) -> None:
        self.memory, self.labels = memory, Labels()
        self.last: Premise = ()  # what the statement before this one assumed or showed
        self.equation: Premise = ()  # the last one that was being solved
        self.gradient: Premise = ()  # the last derivative, set to zero
        self.thread = 0  # counts the runs of rows or arrows that follow from each other

    def begin(self, is_problem: bool) -> None:
        self.last = ()
        if is_problem:
            self.labels = Labels()
        if self.memory.scope() is self.memory.section():
            self.equation = self.gradient = ()

    def overwrite(self, left: Side) -> None:
        """A name gets a new value, so what was known of the old one is past."""
        names = self.memory.names_in(left)
        self.memory.facts = [fact for fact in self.memory.facts if not fact.names & names]
        self.last = self.equation = ()

    def suppose(self, step: Step) -> None:
        """A new case for a name, as `x < 0` after `x > 0`, takes the place of what it contradicts."""
        memory, best = self.memory, step.trial.best
        if len(names := memory.names_in(*step.link.sides)) != 1 or best is None or not best.is_plain:
            return
        is_passing, properties = step.statement.cue.passing, [e for e in best.entries if e.slot[0] == "property"]
        with suppress(OutOfBudget), budget(SEARCH):
            if properties and contradictory([best.relation]) is not None:
                memory.forget([entry for entry in properties if entry.in_prose], (), is_passing)
            rivals = [fact for fact in memory.facts if fact.names == names]
            both = step.trial.leaning.read_with(list, (), rivals) if rivals else None
            if both and (clash := contradictory([both.relation, *both.hypotheses])) is not None:
                memory.forget((), [fact for claim, fact in both.hypotheses.items() if claim in clash.used], is_passing)

    def premise(self, statement: Statement, run: Run) -> Premise:
        """What the statement is said to follow from: by an arrow, or by being the same equation rearranged."""
        if statement.arrow:
            return self.last
        cue, (left, right) = statement.cue, run.sides[:2]
        if cue.stance in ("supposes", "introduces", "denies", "asks") or cue.explains or right.relation == ":=":
            return ()
        if right.relation not in EQUALS and not statement.is_row:  # an earlier inequality is one hypothesis of many
            return ()
        own = {letter_of(name).lower() for name in self.memory.names_in(left, right)}
        head = roles.head_of(left, right, self.memory) if right.relation == "=" else None
        if head and (head.parameters or head.overwrites or head.is_step):
            return ()
        if (is_derivative(left) and not is_zero(run.sides[-1])) or roles.gives_a_chance(left, right, self.memory):
            return ()
        is_marked = bool(head and roles.as_unknown(left, head, self.gradient, self.memory))
        at_zero = is_marked or cue.stance == "solves" or (bool(head) and cue.stance == "concludes")
        near = self.last if statement.is_row or cue.stance in ("concludes", "solves") else ()
        for facts in near, self.equation, self.gradient if at_zero else ():
            known = {letter_of(name).lower() for fact in facts for name in fact.names if not _has_passed(fact)}
            is_alike = all((fact.right.relation in EQUALS) == (right.relation in EQUALS) for fact in facts)
            is_other = all(
                (not fact.value_of and spelling(fact.left) != spelling(left)) or is_zero(left) for fact in facts
            )
            is_alike &= statement.is_row or head is not None or all(fact.is_sound for fact in facts)
            if own & known and own <= known | _CONSTANTS and is_alike and (is_other or statement.is_row):
                is_listed = self._gives_a_value(left, right) and all(
                    self._gives_a_value(f.left, f.right) for f in facts
                )
                return () if is_listed or any(fact.value_of for fact in facts) else facts
        return ()

    def _gives_a_value(self, left: Side, right: Side) -> bool:
        return right.relation == "=" and roles.is_lone_name(left, self.memory) and not self.memory.names_in(right)

    def keep(self, statement: Statement, run: Run, start: int) -> None:
        """Remember what the chain has assumed or shown, from this side on."""
        sides, marks = run.sides, run.marks
        if any(mark.role == "question" for mark in marks):
            self.last = ()
            return
        is_sound = not any(mark.is_wrong for mark in marks)
        links = [(sides[k - 1], sides[k], marks[k - 1]) for k in range(start, len(sides))]
        facts = [self._fact(statement, *link, is_sound) for link in links if self._is_assumed(*link)]
        self.last = tuple(facts)
        if whole := self._summary(run, len(facts)):
            is_assumed = bool(facts) and marks[-1].role == "assumption"
            facts.append(self._fact(statement, sides[0], whole, marks[-1], is_sound or is_assumed))
            facts[-1].is_shown = not is_assumed
            if any(map(_is_of_a_case, marks)):
                facts[-1].scope = self.memory.scope(passing=True)
            self.last = self.last if self.last and self.last[0].right is sides[-1] else (facts[-1],)
        is_unproved = statement.cue.is_goal and not all(mark.holds for mark in marks)  # its proof must not use it
        if is_unproved and facts:
            self.memory.pass_over(self.memory.names_in(*sides), facts[-1].line)
        for fact in facts if not (statement.cue.is_option or is_unproved) else ():
            self.memory.remember(fact)
            self.memory.introduce(fact.names if statement.cue.stance in ("supposes", "introduces") else ())
        if self.last and (last := self.last[-1]).right.relation in EQUALS and not last.value_of:
            is_solved = is_zero(last.right) or is_zero(last.left) or (marks[0].attempt and marks[0].attempt.premise)
            if is_solved and statement.cue.stance != "supposes":
                self.equation = (last,)
        if not statement.cue.passing:
            self._note_label(statement, run, is_sound)

    def _is_assumed(self, left: Side, right: Side, mark: Mark) -> bool:
        """Whether a relation is taken as true from here on. An update that overwrites its name is no equation."""
        if right.relation not in JUDGED or not (mark.attempt or mark.repeats):
            return False
        head = roles.head_of(left, right, self.memory) if mark.role == "update" else None
        return mark.role == "assumption" or (mark.role == "update" and not (head and head.overwrites))

    def _summary(self, run: Run, assumed: int) -> Side | None:
        """The last side, with the relation in which the first stands to it, if that is worth knowing."""
        marks, relations = run.marks, {side.relation for side in run.sides[1:]} - set(EQUALS)
        if (
            assumed > 1
            or assumed == len(marks)
            or not (relations <= {"<", "<="} or relations <= {">", ">="} or len(marks) == 1)
        ):
            return None
        if any(isinstance(self.memory.parsed(side), InputError) for side in (run.sides[0], run.sides[-1])):
            return None
        if not relations:
            claims = [mark for mark in marks if mark.role == "claim"]
            follows = any(mark.attempt and (mark.attempt.premise or mark.statement.arrow) for mark in claims)
            is_doubtful = any(not mark.holds for mark in claims) and not follows and not assumed
            if is_doubtful or (not assumed and all(mark.is_identity for mark in claims)):
                return None
            if assumed and marks[-1].role == "assumption" and not any(mark.is_wrong for mark in marks):
                return None
        relation = min(relations, key=len, default="=")
        return replace(run.sides[-1], relation=relation) if relation in JUDGED - {"≈"} else None

    def _fact(self, statement: Statement, left: Side, right: Side, mark: Mark, is_sound: bool) -> Fact:
        memory, cue = self.memory, statement.cue
        head = roles.head_of(left, right, memory) if right.relation in EQUALS else None
        value_of = head.name if head and head.is_value and not head.is_step and not head.parameters else ""
        scope = memory.scope(cue.passing) if cue.passing or value_of else memory.section()
        right = replace(right, relation="=") if right.relation == ":=" else right
        names, line = memory.names_in(left, right), statement.line_of(mark.side)
        fact = Fact(opening(left), right, line, names, scope, self.thread, is_sound=is_sound, is_general=cue.general)
        return replace(fact, value_of=value_of, thought=memory.thought)

    def _note_label(self, statement: Statement, run: Run, is_sound: bool) -> None:
        sides, memory = run.sides, self.memory
        equal = next((k for k, side in enumerate(sides) if k and side.relation not in EQUALS), len(sides))
        known = [side for side in sides[1:equal] if isinstance(memory.parsed(side), Parsed) and not is_zero(side)]
        if not known:
            return
        value = known[-1]
        line = statement.line_of(value if value in statement.sides else sides[-1])
        self.labels.note(sides[0], value, line, memory.part, is_sound)
        if is_derivative(sides[0]) and equal == len(sides):
            value = value if is_sound else sides[run.anchor]
            zero = replace(value, relation="=", tokens=(Token("number", "0", value.place),))
            names = memory.names_in(value)
            self.gradient = (Fact(opening(value), zero, line, names, memory.section(), accuses=is_sound),)
