"""The attempts at one step: under each plausible reading, first by itself and then with what came before."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from outcomes.budget import ONE_CLAIM, OutOfBudget, budget
from outcomes.errors import InputError
from proofs.answers.lines.memory import Entry, Fact, Memory
from proofs.answers.lines.statements import is_zero, opening
from proofs.answers.steps import judge_claim
from proofs.answers.verdict import Verdict
from symbolic.formula import Formula, other_readings, read_claim, read_steps
from symbolic.index import Prover
from symbolic.reader import Given, Side, read_given
from symbolic.reader.grammar.syntax import Parsed, letter_of
from symbolic.reader.meaning.habits import is_bold
from symbolic.terms.calls import Call, FunctionSymbol
from symbolic.terms.chance import Density, Probability, Random
from symbolic.terms.claims import Claim, Implies, Relation, all_of, for_all, iff
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.tree import Apply, Binder, Derivative, Extreme, Index, Indicator, Node, Norm, Power, Size, Symbol
from symbolic.terms.walk import free_indices, nodes

MAX_HYPOTHESES = 8  # of the lines before an equation, the newest that bear on it. An inequality takes twice as many
MAX_READINGS = 6  # of the reader's other readings
MAX_SEARCHES = 3  # attempts that get all the work

GLANCE, SEARCH, LONG_SEARCH, RESERVE = 4_000, 30_000, 180_000, 250_000  # units of work

_USUAL = (
    ("g", "g(z) = sigmoid(z)"),
    ("s", "s(z) = sigmoid(z)"),
    ("h_", "h_{0}(x) = sigmoid({0}^T x)"),
    ("h_", "h_{0}(x) = {0}^T x"),
)

View = Callable[[list[Entry]], list[Entry]]


@dataclass
class Rules:
    """How steps are judged. In a document there may always be an assumption that was not seen.

    A document also holds many relations that are no claims. So each attempt first gets only a glance, and the
    searches that find nothing are paid from a reserve, which each step adds to.
    """

    is_document: bool
    any_layout: bool
    prover: Prover = field(default_factory=Prover)
    reserve: int = RESERVE

    @property
    def glance(self) -> int:
        return GLANCE if self.is_document else ONE_CLAIM

    def affordable(self, work: int) -> int:
        return min(work, max(self.reserve, 3 * GLANCE)) if self.is_document else ONE_CLAIM

    def earn(self) -> None:
        self.reserve = min(RESERVE, max(self.reserve, 0) + GLANCE // 2)


@dataclass(frozen=True)
class Link:
    """One relation, with the statement from which it is said to follow."""

    left: Side
    right: Side
    premise: tuple[Fact, ...] = ()
    whole: tuple[Side, ...] = ()  # its statement, if the premise is said to follow from that too
    thread: int = -1
    any_layout: bool = False

    @property
    def sides(self) -> list[Side]:
        return [opening(self.left), self.right]

    @property
    def is_order(self) -> bool:
        return self.right.relation not in ("=", "≈")


@dataclass
class Attempt:
    """One reading of a step. `claim` is what is judged: the step's relation, or its following from the premise."""

    claim: Formula
    relation: Claim
    entries: list[Entry]
    hypotheses: dict[Claim, Fact] = field(default_factory=dict)
    premise: tuple[Fact, ...] = ()
    verdict: Verdict = field(default_factory=lambda: Verdict("undecided", "This was not judged."))
    is_best: bool = True  # a fallback can acquit a step, but not accuse it
    is_diagnosed: bool = False
    note: str = ""

    @property
    def is_plain(self) -> bool:
        return not self.hypotheses and not self.premise

    @property
    def halves(self) -> tuple[Node, Node] | None:
        return (self.relation.left, self.relation.right) if isinstance(self.relation, Relation) else None


def names_of(*roots: Node) -> frozenset[str]:
    """The names that values depend on, those inside definitions included."""
    found = {free for root in roots for free in root.free}
    found |= {node.variable for node in nodes(*roots) if isinstance(node, Derivative) and node.at is None}
    return frozenset(node.name for node in found if isinstance(node, Symbol | FunctionSymbol))


def lone_names(attempt: Attempt) -> set[str]:
    """What the right side of an equation brings in, or the unknowns that it is rid of, and no hypothesis speaks of."""
    if not attempt.halves:
        return set()
    left, right = attempt.halves
    known = [*attempt.hypotheses, *attempt.claim.glossary.hypotheses]
    known += [attempt.claim.node.children[0]] if attempt.premise else []
    known = [claim for claim in known if not isinstance(claim, Random)]
    lone = (names_of(right) - names_of(left)) | (_unknowns(left) ^ _unknowns(right))
    return set(lone - names_of(*known) - _unknowns(*known)) if is_equation(attempt.relation) else set()


def _unknowns(*roots: Node) -> set[str]:
    """The functions that have only a name."""
    found = {node.name for node in nodes(*roots) if isinstance(node, FunctionSymbol) and not node.is_sequence}
    return found | {"the density" for root in roots if root.contains(Density, Probability)}


def is_equation(claim: Node) -> bool:
    return isinstance(claim, Relation) and claim.sign == "="


def has_kink(root: Node) -> bool:
    """Whether a formula goes by cases, of which a text often treats one at a time."""
    functions = (FUNCTIONS[node.function] for node in nodes(root) if isinstance(node, Apply))
    return root.contains(Extreme, Indicator) or any(function.kink for function in functions)


def has_sizes(*roots: Node) -> bool:
    return any(isinstance(node, Size) or any(isinstance(dim, str) for dim in node.shape) for node in nodes(*roots))


def derivatives(root: Node) -> list[Derivative]:
    return [node for node in nodes(root) if isinstance(node, Derivative)]


def _counters(claim: Node) -> list[Symbol | Index]:
    """What counts the steps of the sequences in a claim."""
    calls = [node for node in nodes(claim) if isinstance(node, Call) and node.function.is_sequence]
    used = {free for call in calls for argument in call.arguments for free in argument.free} & claim.free
    return sorted((node for node in used if isinstance(node, Symbol | Index)), key=lambda node: node.name)


class Trial:
    def __init__(self, link: Link, memory: Memory, rules: Rules) -> None:
        self.link, self.memory, self.rules = link, memory, rules
        self.failed: list[Attempt] = []
        self.error: InputError | None = None  # of the best reading
        self.is_complete = True  # whether every line that bears on the step was used
        self._tried: set[tuple[Node, tuple[Claim, ...]]] = set()

    def run(self, first: Attempt | None = None, leaning: bool = True, searching: bool = True) -> Attempt | None:
        """The first attempt that holds. With `leaning` it may use earlier lines, and with `searching` take long."""
        for side in self.link.left, self.link.right:
            if isinstance(error := self.memory.parsed(side), InputError):
                self.error = error
                return None
        found = next((attempt for attempt in self._attempts(first, leaning) if self.holds(attempt)), None)
        if not searching or not self.rules.is_document or (found and found.verdict.status == "proved"):
            return found
        open_ones = [a for a in self.failed if a.verdict.status == "undecided" and not lone_names(a)]
        open_ones.sort(key=lambda attempt: not attempt.is_best)
        for attempt in [found] if found else open_ones[: MAX_SEARCHES if self.link.is_order else 2]:
            verdict = self._search(attempt, SEARCH if attempt.is_best or attempt.note else LONG_SEARCH)
            if verdict.status != "undecided" or not attempt.verdict:
                attempt.verdict = verdict
            if attempt.verdict:
                return attempt
        self.failed += [found] if found else []
        return None

    def holds(self, attempt: Attempt) -> bool:
        key = attempt.claim.node, (*attempt.claim.glossary.hypotheses, *attempt.hypotheses)
        if key in self._tried:
            return False
        self._tried.add(key)
        attempt.verdict = self.judge(attempt, self.rules.glance)
        attempt.is_diagnosed = not self.rules.is_document
        if not attempt.verdict:
            self.failed.append(attempt)
        return bool(attempt.verdict)

    def diagnose(self, attempt: Attempt) -> None:
        """Name the mistake of a refuted attempt, if that can be done."""
        if not attempt.is_diagnosed:
            work = LONG_SEARCH if self.link.is_order and not attempt.is_plain else SEARCH // (1 + attempt.is_plain)
            verdict = self._search(attempt, work, diagnose=True)
            attempt.verdict = verdict if verdict.status == "wrong" else attempt.verdict
        attempt.is_diagnosed = True

    def _search(self, attempt: Attempt, work: int, diagnose: bool = False) -> Verdict:
        allowed = self.rules.affordable(work)
        with budget(allowed) as account:
            verdict = self.judge(attempt, allowed, diagnose)
        if verdict.status != "proved" and verdict.correction is None:
            self.rules.reserve -= allowed - account.left
        return verdict

    def judge(self, attempt: Attempt, work: int, diagnose: bool = False) -> Verdict:
        any_layout = self.rules.any_layout or self.link.any_layout
        diagnose |= not self.rules.is_document
        try:
            with budget(work):
                return judge_claim(attempt.claim, tuple(attempt.hypotheses), self.rules.prover, any_layout, diagnose)
        except OutOfBudget:
            return Verdict("undecided", "No proof and no counterexample was found with the work that is allowed.")
        except InputError as error:
            return Verdict("undecided", f"This cannot be judged: {error.cause}.")

    def _attempts(self, first: Attempt | None, leaning: bool) -> Iterator[Attempt]:
        link, seen, has_leaned = self.link, list[list[Entry]](), False
        entries = self.memory.relevant(link.sides)
        for view, is_best in self._views():
            if view(entries) in seen:
                continue
            seen.append(view(entries))
            plain = first if first and seen == [entries] else self.read(view)
            if plain is None:
                continue
            is_fallback = bool(self.failed)
            plain.is_best = is_best or not is_fallback
            self.is_complete &= is_best or is_fallback
            if not link.whole:
                yield plain
            if leaning and (not has_leaned or (link.premise and plain.relation is not self.failed[0].relation)):
                for attempt in self._leaning(view, plain):
                    attempt.is_best &= plain.is_best
                    has_leaned = True
                    yield attempt
        yield from self._other_readings()
        yield from self._with_usual_functions()

    def _views(self) -> Iterator[tuple[View, bool]]:
        """Less and less of what was said before, since a letter may have been given a new use without a word."""
        if not self.rules.is_document:
            yield list, True
            return
        yield self._with_free_variables, True
        yield (lambda entries: self._fresh(self._with_free_variables(entries))), True
        yield list, False
        yield self._without_definitions, False
        yield self._as_spelled, False
        yield self._recent, False

    @property
    def _parts(self) -> list[Parsed]:
        return [part for side in self.link.sides if isinstance(part := self.memory.parsed(side), Parsed)]

    def _with_free_variables(self, entries: list[Entry]) -> list[Entry]:
        """Without the definitions of what is differentiated by."""
        moving = {name.stem for part in self._parts for name in part.variables}
        return [e for e in entries if not any(defined.head.stem in moving for defined in e.given.defined.values())]

    def _without_definitions(self, entries: list[Entry]) -> list[Entry]:
        """Only those stay through which a name depends on what is differentiated by."""
        moving = {letter_of(name.stem).lower() for part in self._parts for name in part.variables}
        entries = self._with_free_variables(entries)
        defined = [entry for entry in entries if entry.slot[0] == "definition"]
        kept: list[Entry] = []
        while more := [entry for entry in defined if entry not in kept and entry.mentions & moving]:
            kept += more
            moving |= {letter_of(entry.name).lower() for entry in more}
        return [entry for entry in entries if entry.slot[0] != "definition" or entry in kept]

    def _as_spelled(self, entries: list[Entry]) -> list[Entry]:
        """Without what prose said of `X`, where the step has only `x_i`."""
        entries = self._with_free_variables(entries)
        names = [name for part in self._parts for name in (*part.names, *part.variables)]
        kept: list[Entry] = []
        while more := [e for e in entries if e not in kept and any(e.name in (n.stem, n.full) for n in names)]:
            kept += more
            names += [name for e in more for defined in e.given.defined.values() for name in defined.body.names]
        return [entry for entry in entries if entry in kept or not entry.in_prose]

    def _with_usual_functions(self) -> Iterator[Attempt]:
        """A solution often differentiates the `g` or the `h_theta` that only its problem sheet defines."""
        best = next((a for a in self.failed if a.is_best and a.is_plain), None)
        if best is None or not self.rules.is_document or self.link.is_order or not derivatives(best.relation):
            return
        called = {node.name for node in nodes(best.relation) if isinstance(node, FunctionSymbol)}
        for name, meaning in _USUAL:
            if name in called and not self.memory.shape_of(name):
                weights = best.claim.glossary.counters.get(name, "theta")
                text = meaning.format(weights)
                with suppress(InputError):
                    entries = self._fresh(best.entries)
                    claim = read_claim(self.link.sides, self.memory.given(entries) + read_given(text))
                    assert isinstance(claim.node, Claim)
                    note = f"The text does not define {name.rstrip('_')}, so it is read as `{text}`."
                    yield Attempt(claim, claim.node, entries, is_best=False, note=note)

    def _recent(self, entries: list[Entry]) -> list[Entry]:
        """Without what prose said before this part."""
        return [e for e in self._without_definitions(entries) if not e.in_prose or e.part == self.memory.part]

    def _other_readings(self) -> Iterator[Attempt]:
        link = self.link
        if link.premise or not (self.rules.is_document or all(a.verdict.status == "wrong" for a in self.failed)):
            return
        entries = self._fresh(self.memory.relevant(link.sides))
        any_layout = self.rules.any_layout or link.any_layout
        for claim, note in islice(
            other_readings(link.sides, self.memory.given(entries), any_layout=any_layout), MAX_READINGS
        ):
            assert isinstance(claim.node, Claim)
            yield Attempt(claim, claim.node, entries, is_best=False, note=note)

    def _fresh(self, entries: list[Entry]) -> list[Entry]:
        """Without what an earlier section said, and the shapes of bold letters that are plain here."""
        written = {(name.stem, is_bold(name)) for part in self._parts for name in (*part.names, *part.variables)}

        def is_other(entry: Entry) -> bool:
            names = [declared.name for declared in entry.given.declared.values()]
            return any(is_bold(name) and (name.stem, True) not in written for name in names)

        return [entry for entry in entries if not entry.in_prose or not (entry.is_stale or is_other(entry))]

    def read_best(self) -> Attempt | None:
        return next(filter(None, (self.read(view) for view, is_best in self._views() if is_best)), None)

    def read(self, view: View = list) -> Attempt | None:
        """The step by itself."""
        entries = view(self.memory.relevant(self.link.sides))
        try:
            claim = read_claim(self.link.sides, self.memory.given(entries))
        except InputError as error:
            self.error = self.error or error
            return None
        assert isinstance(claim.node, Claim)
        return Attempt(claim, claim.node, entries)

    def _leaning(self, view: View, plain: Attempt) -> Iterator[Attempt]:
        """The step with more and more of what came before. All lines of a list share one reading."""
        link = self.link
        bearing = self._bearing(plain)
        sound = [fact for fact in bearing if fact.is_sound]
        outer = [fact for fact in sound if fact.thread != link.thread]
        blamed = [fact for fact in bearing if not fact.is_sound][:1]
        ladder: list[tuple[tuple[Fact, ...], list[Fact]]] = [(link.premise, [])]
        known = self._letters(plain)
        ladder += [(link.premise, [f for f in outer if set(map(letter_of, f.names)) <= known]), (link.premise, outer)]
        if not link.whole:
            ladder.append((tuple(fact for fact in link.premise if fact.is_sound), sound))
            if blamed:
                ladder.append(((), [*blamed, *(fact for fact in sound if fact.line < blamed[0].line)]))
        for k, (premise, facts) in enumerate(ladder):
            is_new = (premise or facts) and (premise, facts) not in ladder[:k]
            if is_new and (attempt := self._read_with(view, premise, facts)) and not lone_names(attempt):
                yield attempt
                yield from _for_every_step(attempt)

    def _letters(self, plain: Attempt) -> set[str]:
        """Those of the step, of its definitions and of its premise."""
        names = [*names_of(plain.relation), *self.memory.names_in(*self.link.sides)]
        return set(map(letter_of, [*names, *(name for fact in self.link.premise for name in fact.names)]))

    def _bearing(self, plain: Attempt) -> list[Fact]:
        """The facts that share a name with the step, and then those that speak only of the names so far."""
        link = self.link
        facts = [fact for fact in reversed(self.memory.facts) if fact not in link.premise]
        known = self._letters(plain)

        def letters(fact: Fact) -> set[str]:
            return set(map(letter_of, fact.names))

        most = MAX_HYPOTHESES * (1 + link.is_order)
        if not link.is_order:  # an inequality seldom makes two things equal, unless it picks a case
            is_cased = has_kink(plain.relation) or plain.relation.contains(Power, Apply, Norm)
            facts = [fact for fact in facts if fact.right.relation == "=" or (is_cased and letters(fact) <= known)]
        near = [fact for fact in facts if letters(fact) & known]
        inside = [fact for fact in near if letters(fact) <= known]
        chosen = list(dict.fromkeys([*near[:2], *inside, *near]))
        known = known.union(*map(letters, chosen[:most]))
        chosen += [fact for fact in facts if fact not in chosen and letters(fact) and letters(fact) <= known]
        self.is_complete &= len(chosen) <= most
        return [fact for fact in facts if fact in chosen[:most]]

    def _together(self, view: View, facts: Sequence[Fact]) -> tuple[list[Claim], Formula, list[Entry]]:
        """The step and then each fact, under one reading."""
        link = self.link
        statements = [list(link.whole) or link.sides, *([fact.left, fact.right] for fact in facts)]
        sides = [side for first, *rest in statements for side in (replace(first, relation="=>"), *rest)]
        entries = view(self.memory.relevant(sides))
        arrows = read_steps(sides, self.memory.given(entries))
        steps = [arrow.node for arrow in arrows if isinstance(arrow.node, Implies)]
        return [steps[0].premise, *(step.conclusion for step in steps)], arrows[0], entries

    def _read_with(self, view: View, premise: tuple[Fact, ...], facts: list[Fact]) -> Attempt | None:
        try:
            (relation, *claims), formula, entries = self._together(view, [*premise, *facts])
        except InputError as error:
            self.is_complete = False
            if not facts:
                self.error = self.error or error
                return None
            fitting = [fact for fact in facts if len(facts) > 1 and self._fits(view, fact)]
            fitting = fitting if len(fitting) < len(facts) else fitting[: len(facts) // 2]
            return self._read_with(view, premise, fitting) if premise or fitting else None
        given, claims = claims[: len(premise)], claims[len(premise) :]
        hypotheses = {
            _for_every_index(claim, relation) if fact.is_general else claim: fact
            for claim, fact in zip(claims, facts, strict=True)
            if self._serves(claim, fact, relation)
        }
        if self.rules.is_document and not all(map(self._serves, given, premise, [relation] * len(given))):
            given, premise = [], ()
        claim = (iff if self.link.whole else Implies)(all_of(*given), relation) if given else relation
        return Attempt(Formula(claim, formula.glossary), relation, entries, hypotheses, premise)

    def _fits(self, view: View, fact: Fact) -> bool:
        try:
            self._together(view, [fact])
        except InputError:
            return False
        return True

    def _serves(self, hypothesis: Claim, fact: Fact, relation: Claim) -> bool:
        """Whether a fact may be used. One that pins a name down would hide a slip in a step that is meant generally."""
        if not isinstance(relation, Relation) or relation.sign != "=" or fact.right.relation not in ("=", ":="):
            return True
        moving = {derivative.variable for derivative in derivatives(relation.left)}
        if moving & hypothesis.free and not is_zero(self.link.right):
            return False
        changed = names_of(relation.left) ^ names_of(relation.right)
        return not fact.value_of or bool(names_of(hypothesis) & changed) or not names_of(hypothesis)


def _for_every_index(claim: Claim, step: Claim) -> Claim:
    """A hypothesis about every i. A step about one i, with no sum in it, needs only that instance."""
    loose = free_indices(claim)
    if set(loose) <= step.free and not any(isinstance(node, Binder) for node in nodes(step)):
        return claim
    return for_all(claim, *loose)


def _for_every_step(attempt: Attempt) -> Iterator[Attempt]:
    """The attempt with what was said of one step of a sequence said of all, so that induction can be tried.

    What was shown of a step comes first. What was assumed of it may name that step's own sample, as the update does.
    """
    if not any(isinstance(node, Call) and node.function.is_sequence for node in nodes(attempt.relation)):
        return
    for assumed_too in False, True:
        hypotheses: dict[Claim, Fact] = {}
        for claim, fact in attempt.hypotheses.items():
            counters = _counters(claim)
            if not counters:
                hypotheses[claim] = fact
            elif (fact.is_shown or assumed_too) and set(free_indices(claim)) <= set(counters):
                hypotheses[for_all(claim, *counters)] = fact
        if hypotheses.keys() - attempt.hypotheses.keys():
            yield replace(attempt, hypotheses=hypotheses, is_best=False)


def read_chain(sides: Sequence[Side], memory: Memory) -> list[Attempt] | None:
    """Each step of a chain, with shapes that suit all its sides."""
    entries = memory.relevant(sides)
    given: Given = memory.given(entries)
    try:
        steps = read_steps(sides, given)
    except InputError:
        return None
    return [Attempt(step, step.node, entries) for step in steps if isinstance(step.node, Claim)]
