"""The loop: each statement is given its role and judged, and what it assumes or shows is kept for the next ones."""

from __future__ import annotations

from dataclasses import replace

from outcomes.errors import InputError
from proofs.answers.lines import defining, roles
from proofs.answers.lines.attempts import Attempt, Link, Rules, is_equation, lone_names
from proofs.answers.lines.blame import MISCOPIED, NO_SLIPS, doubted
from proofs.answers.lines.copies import miscopied
from proofs.answers.lines.grounds import is_bridged
from proofs.answers.lines.ledger import Ledger, Premise
from proofs.answers.lines.marks import UNREAD, Mark, Run
from proofs.answers.lines.memory import Memory
from proofs.answers.lines.plans import plan_for
from proofs.answers.lines.readings import Readings, read_chain
from proofs.answers.lines.review import reviewed
from proofs.answers.lines.roles import Head
from proofs.answers.lines.settling import settled
from proofs.answers.lines.statements import (
    EQUALS,
    JUDGED,
    Statement,
    has_words,
    is_derivative,
    is_fraction_of_differentials,
    is_unclosed,
    is_zero,
    opening,
    spelling,
)
from proofs.answers.lines.steps import Plan, Step, is_restated
from symbolic.reader import Given, IllShaped, Side
from symbolic.reader.grammar.syntax import Parsed, letter_of

_NOT_JUDGED = {"∝": "a proportionality", "in": "a membership", "notin": "a membership", "->": "a mapping or a limit"}


def _is_after_an_aside(statement: Statement, run: Run) -> bool:
    """Whether a formula carries on what stood before a case, as in "f(x), when $x = 0$, $= 1$"."""
    last = run.marks[-1].statement if run.marks else statement
    return last.source is not statement.source and len(run.sides) == 2 and (last.cue.passing or last.cue.explains)


class Working:
    def __init__(self, given: Given, rules: Rules) -> None:
        self.memory, self.rules = Memory(given), rules
        self.ledger = Ledger(self.memory)
        self.run: Run | None = None

    def begin(self, level: int, is_problem: bool = False) -> None:
        """Start a section, or an item of a list."""
        self.memory.begin(level, is_problem)
        self.ledger.begin(is_problem)
        self.run = None

    def take(self, statement: Statement) -> list[Mark]:
        """The marks of a statement's relations."""
        sides = [side for side in statement.sides if side.tokens or side is not statement.sides[-1]]
        if statement.declares:
            error = None if statement.cue.stance in ("asks", "denies") else defining.declare(statement, self.memory)
            if error and not self.rules.is_document:
                raise error
            return []
        is_hidden = len(sides) == 1 and not statement.goes_on and is_unclosed(sides[0])
        if is_hidden and isinstance(fault := self.memory.parsed(sides[0]), InputError):
            return [Mark(statement, sides[0], "claim", words=f"cannot read: {fault.cause}", cause=UNREAD, error=fault)]
        if statement.goes_on and self.run and not _is_after_an_aside(statement, self.run):
            return self._chain(statement, self.run, sides)
        if not sides or (len(statement.sides) == 1 and len(sides[0].tokens) < 4):
            return []
        self.run = Run([opening(sides[0])])
        if statement.goes_on:
            words = "nothing stands before this relation"
            headless = Mark(statement, sides[0], "claim", words=words, cause=words)
            return [headless, *self._chain(statement, self.run, sides[1:])]
        is_counting = self.rules.is_document and len(sides) > 1 and roles.is_counting(statement)
        return [] if is_counting else self._chain(statement, self.run, sides[1:])

    def _chain(self, statement: Statement, run: Run, sides: list[Side]) -> list[Mark]:
        start = len(run.sides)
        run.sides += sides
        if not sides:
            return []
        premise = self.ledger.premise(statement, run) if start == 1 else ()
        if not statement.goes_on and not (premise and (statement.arrow or statement.is_row)):
            self.ledger.thread += 1
        if start == 1 and (mark := self._unjudged(statement, run, premise)):
            run.marks.append(mark)
        readings = self._readings(run, len(run.marks) + 1)
        for k in range(len(run.marks) + 1, len(run.sides)):
            self.rules.earn()
            run.marks.append(self._relation(statement, run, k, premise, readings.get(k)))
        self.ledger.keep(statement, run, start)
        if any(not (mark.holds or mark.is_wrong) and (mark.role == "claim" or mark.error) for mark in run.marks):
            self.memory.gap = statement.line_of(run.sides[-1])
        self.memory.used.update(map(letter_of, self.memory.names_in(*run.sides[start - 1 :])))
        return run.marks[start - 1 :]

    def _readings(self, run: Run, start: int) -> dict[int, Attempt]:
        """The steps under shapes that suit the whole chain, for each stretch of it that can be read."""
        stretches: list[list[int]] = [[]]
        for k in range(start - 1, len(run.sides)):
            is_read = isinstance(self.memory.parsed(run.sides[k]), Parsed)
            if not is_read or run.sides[k].relation not in JUDGED - {"≈"}:
                stretches.append([])
            stretches[-1] += [k] * is_read
        found: dict[int, Attempt] = {}
        for stretch in (stretch for stretch in stretches if len(stretch) > 2):
            attempts = read_chain([run.sides[k] for k in stretch], self.memory, self.rules) or []
            found.update(zip(stretch[1:], attempts, strict=False))
        return found

    def _unjudged(self, statement: Statement, run: Run, premise: Premise) -> Mark | None:
        """The mark of a chain's first relation, if its role is plain without judging it."""
        memory, (left, right) = self.memory, run.sides[:2]
        if statement.cue.stance == "denies":
            for name in memory.names_in(left) if spelling(right)[: len(spelling(left))] == spelling(left) else ():
                memory.retract(name)
            return Mark(statement, right, "question", words="denied, and not claimed")
        if right.relation == "<-":
            self.ledger.overwrite(left)
            return Mark(statement, right, "update", words="an update rule")
        is_alone = self.rules.is_document and len(run.sides) == 2
        if is_alone and (mark := defining.as_property(statement, left, right, memory, self.rules)):
            return mark
        head = roles.head_of(left, right, memory) if right.relation in EQUALS and not premise else None
        if head and self.rules.is_document and (line := defining.first_said(head, memory)):
            return Mark(statement, right, "definition", words=f"it repeats line {line}")
        if head and defining.is_definition(statement, head, left, right, memory):
            return self._define(statement, run, head, right)
        return None

    def _define(self, statement: Statement, run: Run, head: Head, side: Side) -> Mark:
        self.ledger.last, run.defines = (), True
        self.ledger.labels.forget(head.written.stem)
        return defining.define(statement, head, run.sides[0], side, self.memory, self.rules)

    def _relation(self, statement: Statement, run: Run, k: int, premise: Premise, first: Attempt | None) -> Mark:
        memory, sides, right = self.memory, run.sides, run.sides[k]
        if statement.cue.stance == "denies":
            return Mark(statement, right, "question", words="denied, and not claimed")
        if right.relation not in JUDGED:
            words = _NOT_JUDGED.get(right.relation, "this relation is not judged")
            run.anchor = k
            return Mark(statement, right, "claim", words=words, cause=words)
        left = self._left_of(run, k)
        head = roles.head_of(left, right, memory) if k == 1 and right.relation in EQUALS else None
        unknown = roles.as_unknown(left, head, premise, memory) if head and premise else None
        is_two_way = statement.arrow is not None and statement.arrow.relation == "<=>" and right is sides[-1]
        link = Link(
            unknown or left,
            replace(right, relation="=") if right.relation == ":=" else right,
            premise if k == 1 or statement.arrow else (),
            (unknown or sides[0], *sides[1:]) if is_two_way and premise else (),
            self.ledger.thread,
            any_layout=self.rules.is_document and is_fraction_of_differentials(sides[0]),
            is_leap=left is not sides[k - 1],
            read_as=run.marks[-1].attempt.note if k > 1 and run.marks[-1].attempt else "",
        )
        step = Step(statement, link, memory, self.rules, is_opening=k == 1)
        if self.rules.is_document and len(sides) == 2 and (fact := is_restated(link, memory.facts)):
            return step.mark("assumption", words=f"it repeats line {fact.line}", repeats=True)
        if self.rules.is_document and run.defines and k == 2 and spelling(right) == spelling(sides[0]):
            return step.mark("assumption", words="it repeats the definition", repeats=True)
        if self.rules.is_document and roles.is_listing(link, memory):
            return step.mark("assumption")
        plan = plan_for(step, run, head)
        is_label = k == 1 and right.relation in EQUALS and not is_zero(right) and roles.is_label(left, right, memory)
        mark = None if is_label else step.acquit(plan, first if link.left is sides[k - 1] else None, searches=True)
        mark = mark or self._by_label(step, is_label)
        if mark is None or mark.is_wrong:
            mark = self._by_bridge(step, run, k) or mark
        mark = mark or (step.labelling() if is_label else settled(step, plan))
        if self.rules.is_document and k > 1 and plan.slips and not mark.holds:
            mark = self._by_copy(step, mark, run.marks[-1])
        if mark.is_wrong and not plan.leans and self.rules.is_document:  # its other readings have not been tried
            mark = step.acquit(Plan()) or mark
        mark = replace(reviewed(step, mark) if self.rules.is_document else mark, side=right)
        is_algebra = k > 1 and self.rules.is_document and memory.names_in(left)
        if mark.is_wrong and is_algebra and run.marks[-1].is_unchecked:
            mark = mark.remarking("The left side was not checked, so the slip may lie there.")
        if (mark.verdict is None and mark.refutation is None) or mark.holds or (link.is_order and not mark.is_wrong):
            run.anchor = k
        if mark.role == "assumption" and statement.cue.stance == "supposes" and self.rules.is_document:
            self.ledger.suppose(step)
        if mark.error and mark.role != "claim" and self.rules.is_document:
            memory.pass_over(memory.letters_in(left, right), statement.line_of(right))
        if head:
            return self._after_head(mark, run, head, is_solution=unknown is not None)
        if run.defines and mark.verdict is None and all(side.relation in EQUALS for side in sides[1 : k + 1]):
            self._define_better(statement, run, right)
        return mark

    def _by_copy(self, step: Step, mark: Mark, before: Mark) -> Mark:
        """An open step is wrong if it miscopies a part, unless it only undoes what the step before it miscopied."""
        best = step.trial.best
        if before.is_wrong:
            is_undone = before.verdict is not None and before.verdict._detail == "copy"
            why = "it may only undo the slip before it"
            if is_undone and mark.verdict is not None and mark.is_wrong:
                return replace(mark, verdict=doubted(mark.verdict, why))
            return mark
        is_open = mark.role == "claim" and not mark.is_wrong and not step.link.is_leap
        found = (
            miscopied(step.trial, best) if is_open and best and best.is_plain and is_equation(best.relation) else None
        )
        return step.judged(found) if found else mark

    def _after_head(self, mark: Mark, run: Run, head: Head, is_solution: bool) -> Mark:
        """Give the name on the left what the equation has turned out to give it."""
        if head.is_value and not head.parameters and mark.role == "assumption":
            self.memory.undefine(head.name)
        if head.is_at_a_point or head.is_step or head.is_value or mark.role == "question":
            return mark
        if self.rules.is_document and (verdict := defining.as_negative(mark, head, self.memory)) is not None:
            self._define(mark.statement, run, head, mark.side)
            return replace(mark, verdict=verdict)
        if head.overwrites and mark.role == "update":
            self.ledger.overwrite(run.sides[0])
        elif mark.role == "definition" or (is_solution and head.given):
            defined = self._define(mark.statement, run, head, mark.side)
            return defined if mark.role == "definition" else mark
        return mark

    def _define_better(self, statement: Statement, run: Run, side: Side) -> None:
        """In `J = -log p(y) = ...`, the side that says what the unknown one is defines the name."""
        head = roles.head_of(run.sides[0], side, self.memory)
        if head and head.given and not head.overwrites and not head.is_value:
            self._define(statement, run, head, side)

    def _left_of(self, run: Run, k: int) -> Side:
        """The side before, or in a document, if that cannot be read, the nearest equal one that can."""
        for j in reversed(range(run.defines, k) if self.rules.is_document else ()):
            is_suspect = j > run.defines and isinstance(run.marks[j - 1].error, IllShaped)
            if isinstance(self.memory.parsed(run.sides[j]), Parsed) and (not is_suspect or self._fits(run.sides[j])):
                return run.sides[j]
            if run.sides[j].relation not in EQUALS or has_words(run.sides[j]):
                break
        return run.sides[k - 1]

    def _fits(self, side: Side) -> bool:
        """Whether a side has a reading by itself."""
        return Readings(Link(side, replace(side, relation="=")), self.memory, self.rules).best() is not None

    def _by_label(self, step: Step, is_label: bool) -> Mark | None:
        """A step that follows from what its left side, or a term of it, was last said to equal."""
        link, is_document = step.link, self.rules.is_document
        if step.is_opening and not link.is_order and (label := self.ledger.labels.of(link.left)):
            is_unknown = is_label or not step.trial.failed or bool(lone_names(step.trial.failed[0]))
            other = step.instead(replace(link, left=label.side))
            if is_unknown and spelling(label.side) == spelling(link.right):
                return other.mark("assumption", words=f"it repeats line {label.line}", repeats=True)
            if (is_unknown or (is_document and not label.is_sound)) and (mark := other.acquit(Plan())):
                return mark.remarking(f"It agrees with line {label.line}.")
            is_near = (
                label.part == self.memory.part
                and (label.is_sound or not is_document)
                and bool(self.memory.names_in(link.right))
            )
            if is_document:  # a value may be that of one case, but a derivative is being worked out
                is_near &= is_derivative(link.left) and not roles.is_lone_name(link.right, self.memory)
            if is_unknown and is_near and step.is_worked:
                mark = settled(other, Plan("definition" if is_document else "claim", slips=MISCOPIED))
                return mark.remarking(f"It is compared with line {label.line}.") if mark.is_wrong else None
        if is_document and (found := self.ledger.labels.spelled_out(link)):
            other = step.instead(found[0])
            is_near = found[1].part == self.memory.part and step.is_worked
            mark = other.acquit(Plan()) or settled(other, Plan("assumption", slips=MISCOPIED if is_near else NO_SLIPS))
            if spelling(other.link.left)[1:-1] == spelling(other.link.right):
                return other.mark("assumption", words=f"it repeats line {found[1].line}", repeats=True)
            if mark.verdict is not None:
                return mark.remarking(f"It uses line {found[1].line}.")
        return None

    def _by_bridge(self, step: Step, run: Run, k: int) -> Mark | None:
        """A step that follows from the side before a slip. That also shows the slip to be one."""
        link, between, sound = step.link, run.sides[run.anchor + 1 : k], run.sides[run.anchor]
        if not (self.rules.is_document and between) or link.left is sound or run.marks[-1].role != "claim":
            return None
        if any(side.relation not in ("=", link.right.relation) for side in between):
            return None
        mark = step.instead(replace(link, left=sound)).acquit(Plan(leans=run.marks[-1].is_wrong))
        if mark is None:
            return None
        run.anchor = k
        is_equated = is_zero(between[0]) and any(map(is_zero, run.sides[: k - 2]))  # each row ends with its = 0
        odd = run.marks[-1]
        is_slip = odd.refutation is not None and odd.attempt and mark.attempt and is_bridged(odd.attempt, mark.attempt)
        if len(between) == 1 and not is_equated and is_slip:
            run.marks[-1] = replace(odd, verdict=odd.refutation)
        return mark.remarking("It follows from the last side that was found right.")
