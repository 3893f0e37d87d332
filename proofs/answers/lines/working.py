"""The loop: each statement is given its role and judged, and what it assumes or shows is kept for the next ones."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from outcomes.errors import InputError
from proofs.answers.lines import roles
from proofs.answers.lines.marks import Mark
from proofs.answers.lines.memory import Fact, Memory
from proofs.answers.lines.roles import Head
from proofs.answers.lines.statements import EQUALS, JUDGED, Statement, is_zero, opening, spelling
from proofs.answers.lines.steps import Plan, Step, is_restated
from proofs.answers.lines.trial import Attempt, Link, Rules, Trial, read_chain
from symbolic.formula import read
from symbolic.reader import Given, Side
from symbolic.reader.grammar.syntax import Parsed, letter_of
from symbolic.reader.lexing.sides import depths

_NOT_JUDGED = {"∝": "a proportionality", "in": "a membership", "notin": "a membership", "->": "a mapping or a limit"}
_CONSTANTS = frozenset(["i", "e", "pi", "n", "m"])  # that a solved row may bring in: the identity, and counts
_MISCOPIED = frozenset(["sign", "factor"])
_LONG = 8  # tokens. Sides this long are not a sign away from each other by chance
_SLOPES = frozenset(["nabla", "partial", "grad"])


@dataclass
class Label:
    """What a side that cannot be worked out was last said to equal."""

    side: Side
    line: int
    part: int
    is_sound: bool
    term: tuple[str, ...]  # its spelling, if it is a call that can stand inside another side


@dataclass
class Run:
    """A chain so far. It may go on in a later formula."""

    sides: list[Side]
    marks: list[Mark] = field(default_factory=list)
    anchor: int = 0  # the last side that is known to follow from the first
    head: Head | None = None  # the name that the chain defines, while no side has given it a meaning


class Working:
    def __init__(self, given: Given, rules: Rules) -> None:
        self.memory, self.rules = Memory(given), rules
        self.run: Run | None = None
        self.labels: dict[tuple[str, ...], Label] = {}
        self.last: tuple[Fact, ...] = ()  # what the statement before this one assumed or showed
        self.equation: tuple[Fact, ...] = ()  # the last one that was being solved
        self.gradient: tuple[Fact, ...] = ()  # the last derivative, set to zero
        self.thread = 0

    def begin(self, level: int, is_problem: bool = False) -> None:
        self.memory.begin(level, is_problem)
        self.last, self.run = (), None
        if is_problem:
            self.labels.clear()
        if self.memory.scope() is self.memory.section():
            self.equation = self.gradient = ()

    def take(self, statement: Statement) -> list[Mark]:
        """The marks of a statement's relations."""
        sides = [side for side in statement.sides if side.tokens or side is not statement.sides[-1]]
        if statement.declares:
            return self._declare(statement)
        if not statement.goes_on:
            if not sides or (len(sides) == 1 and len(sides[0].tokens) < 4 and sides == list(statement.sides)):
                return []
            self.run, sides = Run([opening(sides[0])]), sides[1:]
        elif not self.run:
            words = "nothing stands before this relation"
            self.run, sides = Run([opening(side) for side in sides[:1]]), sides[1:]
            return [
                Mark(statement, statement.sides[0], "claim", words=words, cause=words),
                *self._chain(statement, sides),
            ]
        if len(statement.sides) > 1 and not statement.goes_on and roles.is_counting(statement):
            return []
        return self._chain(statement, sides)

    def _declare(self, statement: Statement) -> list[Mark]:
        memory, (subject, space) = self.memory, statement.sides
        if statement.cue.stance in ("asks", "denies"):
            return []
        said = f"{subject.text} {subject.place.source[slice(*space.relation_span)]} {space.text}"
        line = statement.line_of(space)
        for text in dict.fromkeys([", ".join([*(name.text for name in statement.names), said]), said]):
            try:
                scope = memory.scope(True) if statement.cue.passing else memory.section()
                memory.declare(memory.parse(text), line, scope, afresh=statement.cue.stance == "introduces")
                return []
            except InputError as error:
                failure = error
        if not self.rules.is_document:
            raise failure
        memory.pass_over(memory.names_in(subject, *statement.names), line)
        return []

    def _chain(self, statement: Statement, sides: list[Side]) -> list[Mark]:
        run = self.run
        assert run
        start = len(run.sides)
        run.sides += sides
        if not sides:
            return []
        premise = self._premise(statement, run) if start == 1 else ()
        if not statement.goes_on and not (premise and (statement.arrow or statement.is_row)):
            self.thread += 1
        readings: dict[int, Attempt] | None = None
        for k in range(start, len(run.sides)):
            if k == 1 and (mark := self._unjudged(statement, run, premise)):
                run.marks.append(mark)
                continue
            readings = self._readings(run, k) if readings is None else readings
            run.marks.append(self._relation(statement, run, k, premise, readings.get(k)))
        self._keep(statement, run, start)
        self.memory.used.update(map(letter_of, self.memory.names_in(*run.sides[start - 1 :])))
        return run.marks[start - 1 :]

    def _readings(self, run: Run, start: int) -> dict[int, Attempt]:
        """The steps under shapes that suit the whole chain, for each stretch of it that can be read."""
        found: dict[int, Attempt] = {}
        stretch: list[int] = []
        for k in [*range(start - 1, len(run.sides)), None]:
            is_read = k is not None and isinstance(self.memory.parsed(run.sides[k]), Parsed)
            if not is_read or (k is not None and run.sides[k].relation not in JUDGED - {"≈"}):
                if len(stretch) > 2 and (attempts := read_chain([run.sides[j] for j in stretch], self.memory)):
                    found.update(zip(stretch[1:], attempts, strict=True))
                stretch = []
            stretch += [k] if is_read and k is not None else []
        return found

    def _premise(self, statement: Statement, run: Run) -> tuple[Fact, ...]:
        """What the statement is said to follow from: by an arrow, or by being the same equation rearranged."""
        if statement.arrow:
            return self.last
        cue, (left, right) = statement.cue, run.sides[:2]
        if cue.stance in ("supposes", "introduces", "denies", "asks") or cue.explains or right.relation == ":=":
            return ()
        own = {letter_of(name).lower() for name in self.memory.names_in(left, right)}
        head = roles.head_of(left, right, self.memory) if right.relation == "=" else None
        if head and (head.parameters or head.overwrites or head.is_step):
            return ()
        if _SLOPES & set(spelling(left)) and not is_zero(run.sides[-1]):
            return ()
        is_marked = bool(head and roles.as_unknown(left, head, self.gradient, self.memory))
        at_zero = is_marked or cue.stance == "solves" or (bool(head) and cue.stance == "concludes")
        near = self.last if statement.is_row or cue.stance in ("concludes", "solves") else ()
        for facts in near, self.equation, self.gradient if at_zero else ():
            known = {letter_of(name).lower() for fact in facts for name in fact.names}
            is_alike = all((fact.right.relation in EQUALS) == (right.relation in EQUALS) for fact in facts)
            is_other = all(
                (not fact.value_of and spelling(fact.left) != spelling(left)) or is_zero(left) for fact in facts
            )
            if own & known and own <= known | _CONSTANTS and is_alike and (is_other or statement.is_row):
                return facts if not any(fact.value_of for fact in facts) else ()
        return ()

    def _unjudged(self, statement: Statement, run: Run, premise: tuple[Fact, ...]) -> Mark | None:
        """The mark of a chain's first relation, if its role is plain without judging it."""
        memory, (left, right), stance = self.memory, run.sides[:2], statement.cue.stance
        if stance == "denies":
            if spelling(right)[: len(spelling(left))] == spelling(left):
                for name in memory.names_in(left):
                    memory.retract(name)
            return Mark(statement, right, "question", words="denied, and not claimed")
        if right.relation == "<-":
            self._overwrite(left)
            return Mark(statement, right, "update", words="an update rule")
        if (mark := self._as_property(statement, run)) or right.relation not in EQUALS:
            return mark
        head = roles.head_of(left, right, memory)
        if not head or head.overwrites or head.is_step or head.is_at_a_point or head.is_value or stance == "asks":
            return None
        known = memory.given(memory.relevant([left])).vocabulary.names
        is_entry = head.written.stem in known and bool(head.written.scripts) and head.name == head.written.stem
        is_used = head.name in known or any(head.written.stem in fact.names for fact in memory.facts)
        is_new = right.relation == ":=" or stance in ("introduces", "supposes")
        if (is_new and not is_entry and not premise) or not (is_used or premise or is_entry):
            return self._define(statement, run, head)
        return None

    def _as_property(self, statement: Statement, run: Run) -> Mark | None:
        """`A = A^T` and `x > 0`, where they are not concluded, declare a property of a name."""
        left, right = run.sides[:2]
        own, other = spelling(left), spelling(right)
        is_symmetry = right.relation == "=" and other in ((*own, "^", "T"), (*own, "^", "top"), (*own, "'"))
        is_sign = right.relation in (">", "≻") and is_zero(right)
        if len(run.sides) > 2 or not (is_symmetry or is_sign) or statement.arrow or not self.rules.is_document:
            return None
        if statement.cue.stance in ("asks", "concludes") or not roles.head_of(left, right, self.memory):
            return None
        names = "".join(f"{name.text}, " for name in statement.names)
        try:
            found = self.memory.parse(f"{names}{left.text} {right.relation} {right.text}")
        except InputError:
            return None
        if (
            found.hypotheses
            or found.defined
            or any(name in self.memory.given(self.memory.relevant([left])).defined for name in found.declared)
        ):
            return None
        scope = self.memory.scope(True) if statement.cue.passing else self.memory.section()
        self.memory.declare(found, statement.line_of(right), scope)
        return Mark(statement, right, "assumption", words="an assumption, which is taken as a declaration")

    def _overwrite(self, left: Side) -> None:
        """A name gets a new value, so what was known of the old one is past."""
        names = self.memory.names_in(left)
        self.memory.facts = [fact for fact in self.memory.facts if not fact.names & names]
        self.last = self.equation = ()

    def _define(self, statement: Statement, run: Run, head: Head, k: int = 1) -> Mark:
        """Define a name by a side of its chain. If that cannot be read, the name is left opaque."""
        memory, side, line = self.memory, run.sides[k], statement.line_of(run.sides[k])
        is_anew = memory.definition_of(head.name) is not None
        self.last = ()
        memory.undefine(head.name)
        self.labels = {key: label for key, label in self.labels.items() if head.written.stem not in key}
        if is_anew:
            memory.facts = [fact for fact in memory.facts if head.written.stem not in fact.names]
        error = memory.parsed(side)
        for entries in (found := memory.relevant([run.sides[0], side])), [e for e in found if not e.is_stale], []:
            if not head.given or (not isinstance(error, Parsed) and entries is found):
                break
            try:
                read(side, memory.given(entries) + head.given)
            except InputError as failure:
                error = failure
                continue
            is_example = head.body is not None and not head.body.names
            memory.declare(
                head.given,
                line,
                memory.scope(statement.cue.passing) if is_example or statement.cue.passing else memory.section(),
            )
            run.head = None
            words = f"a new definition of {head.name}" if is_anew else f"the definition of {head.name}"
            link = Link(run.sides[0], replace(side, relation="="))
            shown = None if self.rules.is_document else Trial(link, memory, self.rules).read()
            return Mark(statement, side, "definition", words=words, attempt=shown)
        assert isinstance(error, InputError) or not head.given
        cause = error if isinstance(error, InputError) else InputError("this is no definition")
        run.head = head
        memory.pass_over([head.name, *memory.letters_in(side)], line)
        words = f"the definition of {head.name} cannot be read, so it stays a bare name: {cause.cause}"
        return Mark(statement, side, "definition", words=words, error=cause)

    def _relation(
        self, statement: Statement, run: Run, k: int, premise: tuple[Fact, ...], first: Attempt | None
    ) -> Mark:
        memory, sides, right = self.memory, run.sides, run.sides[k]
        if right.relation not in JUDGED:
            words = _NOT_JUDGED.get(right.relation, "this relation is not judged")
            run.anchor = k
            return Mark(statement, right, "claim", words=words, cause=words)
        if run.head and all(side.relation in EQUALS for side in sides[1 : k + 1]):
            again = roles.head_of(sides[0], right, memory)
            if again and again.given and not again.overwrites:
                self._define(statement, run, again, k)
        left = self._left_of(run, k)
        head = roles.head_of(left, right, memory) if k == 1 and right.relation in EQUALS else None
        unknown = roles.as_unknown(left, head, premise, memory) if head and premise else None
        is_two_way = statement.arrow is not None and statement.arrow.relation == "<=>" and right is sides[-1]
        link = Link(
            unknown or left,
            replace(right, relation="=") if right.relation == ":=" else right,
            premise if k == 1 or statement.arrow else (),
            (unknown or sides[0], *sides[1:]) if is_two_way and premise else (),
            self.thread,
            any_layout=self.rules.is_document and _is_fraction_of_differentials(sides[0]),
        )
        self.rules.earn()
        plan = self._plan(statement, run, k, head, link)
        step = Step(statement, link, memory, self.rules, is_opening=k == 1)
        if self.rules.is_document and k == 1 and len(sides) == 2 and (fact := is_restated(link, memory.facts)):
            return Mark(statement, right, "assumption", words=f"it repeats line {fact.line}")
        is_label = k == 1 and right.relation in EQUALS and not is_zero(right) and roles.is_label(left, right, memory)
        mark = None if is_label else step.acquit(plan, first if link.left is sides[k - 1] else None)
        mark = mark or self._by_another_way(statement, run, k, step, is_label)
        mark = replace(mark or (step.mark("definition") if is_label else step.settle(plan)), side=right)
        if mark.holds and (run.anchor == k - 1 or run.marks[-1].is_wrong):
            run.anchor = k
        if head and not head.is_at_a_point and not head.is_step and not head.is_value and mark.role != "question":
            if head.overwrites and mark.role == "update":
                self._overwrite(left)
            elif mark.role == "definition" or (unknown and head.given):
                defined = self._define(statement, run, head)
                return defined if mark.role == "definition" else mark
        if head and head.is_value and not head.parameters and mark.role == "assumption":
            memory.undefine(head.name)
        if mark.error and self.rules.is_document:
            memory.pass_over(memory.letters_in(left, right), statement.line_of(right))
        return mark

    def _left_of(self, run: Run, k: int) -> Side:
        """The side before, or if that cannot be read, the nearest equal one that can."""
        for j in reversed(range(k)):
            if isinstance(self.memory.parsed(run.sides[j]), Parsed):
                return run.sides[j] if self.rules.is_document and (j or not run.head) else run.sides[k - 1]
            if run.sides[j].relation not in EQUALS:
                break
        return run.sides[k - 1]

    def _plan(self, statement: Statement, run: Run, k: int, head: Head | None, link: Link) -> Plan:
        """Role first: what the relation is, if it turns out not to hold."""
        stance, right, quiet = statement.cue.stance, run.sides[k], frozenset[str]()
        is_last = right is run.sides[-1]
        if stance in ("asks", "denies"):
            return Plan("question", slips=quiet)
        if right.relation == ":=":
            return Plan("update" if head and head.overwrites else "assumption", leans=False, slips=quiet)
        if head and (head.overwrites or head.is_step) and not link.premise:
            is_claim = not self.rules.is_document and not statement.after and is_last
            return Plan() if is_claim else Plan("update", leans=head.overwrites and not is_last, slips=quiet)
        if not self.rules.is_document:
            follows = statement.after is not None and statement.after.arrow is not None
            is_open = not link.premise and not statement.arrow
            if is_open and follows and (is_last or right.relation not in EQUALS or is_zero(run.sides[0])):
                return Plan("assumption", leans=False)
            if (
                is_open
                and (is_last or (is_zero(run.sides[0]) and k == 1))
                and roles.is_solved_below(statement, self.memory)
            ):
                return Plan("assumption", leans=False)
            is_start = head and statement.after and not link.premise and head.name not in self.memory.base.defined
            return Plan("assumption", leans=False) if is_start and head and head.is_value else Plan()
        if stance in ("supposes", "introduces") and not statement.arrow and (k == 1 or len(right.tokens) < _LONG):
            is_long = not head and right.relation == "=" and min(len(side.tokens) for side in link.sides) >= _LONG
            return Plan("assumption", leans=False, slips=_MISCOPIED if is_long else quiet)
        if head and head.is_value and not head.parameters and not link.premise and is_last:
            return Plan("assumption", leans=stance == "concludes", slips=quiet)
        if head and not head.is_at_a_point and not head.is_value and not link.premise:
            old = self.memory.definition_of(head.name)
            is_near = old is not None and old.part == self.memory.part and (stance == "concludes" or not is_last)
            is_firm = head.name in self.memory.base.defined or (old is not None and not old.in_prose)
            if old or is_firm:
                return Plan("definition", slips=Plan().slips if is_firm else _MISCOPIED if is_near else quiet)
            return Plan("assumption" if self._is_variable(head) else "definition", slips=quiet)
        is_premise = statement.after is not None and statement.after.arrow is not None and not statement.arrow
        if k == 1 and not link.premise and (stance in ("cites", "solves") or (is_premise and is_last)):
            return Plan("assumption")
        return (
            Plan("assumption")
            if k == 1 and not link.premise and roles.is_solved_below(statement, self.memory)
            else Plan()
        )

    def _is_variable(self, head: Head) -> bool:
        """Whether a name cannot take a definition: it is an entry, or a definition of its own names uses it."""
        given = self.memory.given(self.memory.relevant([]))
        known = self.memory.shape_of(head.written.stem) or self.memory.definition_of(head.written.stem)
        if head.written.scripts and head.name == head.written.stem and (known or head.name in given.declared):
            return True
        used = (self.memory.definition_of(name.full) for name in (head.body.names if head.body else ()))
        return any(
            entry and letter_of(head.name).lower() in entry.mentions and not entry.given.defined[entry.name].parameters
            for entry in used
        )

    def _by_another_way(self, statement: Statement, run: Run, k: int, step: Step, is_label: bool) -> Mark | None:
        """A step that follows from the side before a slip, or from what its left side was last said to equal."""
        link, quiet = step.link, Plan(leans=True)
        if k == 1 and link.right.relation == "=" and (label := self.labels.get(spelling(link.left))):
            is_unknown = is_label or not step.trial.failed
            other = Step(statement, replace(link, left=label.side), self.memory, self.rules, is_opening=False)
            if spelling(label.side) == spelling(link.right) and is_unknown:
                return other.mark("assumption", words=f"it repeats line {label.line}")
            if (is_unknown or (not label.is_sound and self.rules.is_document)) and (mark := other.acquit(quiet)):
                return _remarking(mark, f"It agrees with line {label.line}.")
            if is_unknown and label.part == self.memory.part and statement.cue.stance in ("", "concludes"):
                mark = other.settle(Plan("definition" if self.rules.is_document else "claim", slips=_MISCOPIED))
                return mark if mark.is_wrong else None
        if self.rules.is_document and (found := self._spelled_out(link, k)):
            other = Step(statement, found[0], self.memory, self.rules, is_opening=False)
            mark = other.acquit(quiet) or other.settle(Plan("assumption", slips=_MISCOPIED))
            if mark.verdict is not None:
                return _remarking(mark, f"It uses line {found[1]}.")
        between = run.sides[run.anchor + 1 : k]
        if not (self.rules.is_document and between) or link.left is run.sides[run.anchor]:
            return None
        if all(side.relation in ("=", link.right.relation) for side in between) and run.marks[-1].role == "claim":
            relation = next((s.relation for s in (link.right, *between) if s.relation != "="), "=")
            bridge = replace(link, left=run.sides[run.anchor], right=replace(link.right, relation=relation))
            if mark := Step(statement, bridge, self.memory, self.rules, False).acquit(quiet):
                run.anchor = k
                if len(between) == 1 and (verdict := run.marks[-1].refutation):
                    run.marks[-1] = replace(run.marks[-1], verdict=verdict)
                return _remarking(mark, "It follows from the last side that was found right.")
        return None

    def _spelled_out(self, link: Link, k: int) -> tuple[Link, int] | None:
        """The step with what an earlier line says of a term such as `log p(y | w)` put in for it, and that line."""
        for label in reversed(self.labels.values()):
            if label.is_sound and label.term:
                left, right = (_replaced(side, label.term, label.side) for side in (link.left, link.right))
                if (left is link.left) != (right is link.right) and len(link.left.tokens) > len(label.term):
                    return replace(link, left=left, right=right), label.line
        return None

    def _keep(self, statement: Statement, run: Run, start: int) -> None:
        """Remember what the chain has assumed or shown."""
        memory, marks, sides = self.memory, run.marks, run.sides
        if any(mark.role == "question" for mark in marks):
            self.last = ()
            return
        is_sound = not any(mark.is_wrong for mark in marks)
        facts = [
            self._fact(statement, sides[k - 1], sides[k], marks[k - 1], is_sound)
            for k in range(start, len(sides))
            if marks[k - 1].role in ("assumption", "update") and sides[k].relation in JUDGED
            if marks[k - 1].attempt or marks[k - 1].words.startswith("it repeats")
            if marks[k - 1].role == "assumption" or not _overwrites(sides[k - 1], sides[k], memory)
        ]
        if whole := self._summary(run, len(facts)):
            is_assumed = bool(facts) and marks[-1].role == "assumption"
            facts.append(self._fact(statement, sides[0], whole, marks[-1], is_sound or is_assumed))
            facts[-1].is_shown = not is_assumed
        for fact in facts:
            same = spelling(fact.left), fact.right.relation
            is_replaced = fact.value_of or (fact.right.relation in EQUALS and not is_zero(fact.left) and fact.is_sound)
            memory.facts = [
                old
                for old in memory.facts
                if (spelling(old.left), old.right.relation) != same
                or not (is_replaced or spelling(old.right) == spelling(fact.right))
            ]
            memory.remember(fact)
            memory.introduce(fact.names if statement.cue.stance in ("supposes", "introduces") else ())
        self.last = tuple(
            facts[-1:]
            if whole and not (facts[0].right is sides[-1] and len(facts) > 1)
            else facts[: len(facts) - bool(whole)]
        )
        if self.last and self.last[-1].right.relation in EQUALS and not self.last[-1].value_of:
            is_solved = (
                is_zero(self.last[-1].right)
                or is_zero(self.last[-1].left)
                or (marks[0].attempt and marks[0].attempt.premise)
            )
            if is_solved and statement.cue.stance != "supposes":
                self.equation = self.last[-1:]
        self._note_label(statement, run, is_sound)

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
        return Fact(
            opening(left),
            right,
            line,
            names,
            scope,
            self.thread,
            is_sound,
            False,
            cue.general,
            value_of,
            memory.thought,
        )

    def _note_label(self, statement: Statement, run: Run, is_sound: bool) -> None:
        sides, memory = run.sides, self.memory
        equal = next((k for k, side in enumerate(sides) if k and side.relation not in EQUALS), len(sides))
        known = [side for side in sides[1:equal] if isinstance(memory.parsed(side), Parsed) and not is_zero(side)]
        if not known or statement.cue.passing:
            return
        line = statement.line_of(known[-1]) if known[-1] in statement.sides else statement.line_of(sides[-1])
        self.labels[spelling(sides[0])] = Label(known[-1], line, memory.part, is_sound, _as_term(sides[0]))
        if (_SLOPES & set(spelling(sides[0])) or _is_fraction_of_differentials(sides[0])) and equal == len(sides):
            zero = replace(
                sides[-1], relation="=", tokens=(sides[-1].tokens[0].as_("number", "0")._replace(font="", accent=""),)
            )
            self.gradient = (
                Fact(opening(known[-1]), zero, line, memory.names_in(known[-1]), memory.section(), is_sound=is_sound),
            )


def _as_term(side: Side) -> tuple[str, ...]:
    words, levels = spelling(side), depths(list(side.tokens))
    outside = [token for token, level in zip(side.tokens, levels, strict=True) if not level]
    is_call = words[-1:] in ((")",), ("]",)) and side.tokens[0].kind != "sign" and not _SLOPES & set(words)
    return words if is_call and all(token.text not in ("+", "-", "/") for token in outside) else ()


def _replaced(side: Side, term: tuple[str, ...], value: Side) -> Side:
    """The side with a value in brackets in the place of a term."""
    shown = [k for k, token in enumerate(side.tokens) if token.text not in "{}"]
    words = spelling(side)
    at = next((k for k in range(len(words)) if words[k : k + len(term)] == term), None)
    if at is None:
        return side
    start, end = shown[at], shown[at + len(term) - 1] + 1
    inside = [token.text for token in side.tokens[start:end]]
    end += inside.count("{") - inside.count("}")
    opening, closing = (side.tokens[start].as_("sign", sign)._replace(font="", accent="") for sign in "()")
    moved = (token._replace(place=opening.place) for token in value.tokens)
    return replace(side, tokens=(*side.tokens[:start], opening, *moved, closing, *side.tokens[end:]))


def _overwrites(left: Side, right: Side, memory: Memory) -> bool:
    return bool((head := roles.head_of(left, right, memory)) and head.overwrites)


def _is_fraction_of_differentials(side: Side) -> bool:
    """Whether a side is a derivative written as a fraction, which courses lay out in either way."""
    words = spelling(side)
    return words[:1] == ("frac",) and len(words) > 2 and (words[1] == "partial" or words[1].startswith("d"))


def _remarking(mark: Mark, remark: str) -> Mark:
    assert mark.verdict is not None
    return replace(mark, verdict=replace(mark.verdict, remarks=(*mark.verdict.remarks, remark)))
