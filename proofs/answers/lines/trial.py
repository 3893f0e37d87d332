"""The attempts at one step: under each plausible reading, first by itself and then with what came before."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from outcomes.budget import OutOfBudget, budget
from outcomes.errors import InputError
from proofs.answers.lines.attempts import (
    DIAGNOSIS,
    GLANCE,
    LONG_SEARCH,
    SEARCH,
    Attempt,
    Link,
    Rules,
    derivatives,
    is_equation,
    lone_names,
    names_of,
)
from proofs.answers.lines.leaning import Leaning, sums_a_rule
from proofs.answers.lines.memory import Entry, Memory
from proofs.answers.lines.misreadings import why_misread
from proofs.answers.lines.numerals import by_convention, in_other_bases
from proofs.answers.lines.readings import Readings
from proofs.answers.steps import judge_claim
from proofs.answers.verdict import Verdict
from proofs.judge import judge
from proofs.judge.vacuity import contradictory
from proofs.kernel.logic import negation
from symbolic.formula import Formula
from symbolic.probability import involves
from symbolic.terms.build import zeros
from symbolic.terms.claims import Claim, Implies, Relation, conjuncts
from symbolic.terms.shapes import ShapeError
from symbolic.terms.tree import Node, Norm
from symbolic.terms.walk import symbols

MAX_SEARCHES = 3  # attempts at an inequality that get more than a glance. An equation gets one fewer

_VACUOUS = Verdict("undecided", "The statement before this contradicts what was assumed, so anything would follow.")


def _is_vacuous(attempt: Attempt, verdict: Verdict, is_document: bool) -> bool:
    """Whether a row follows from the one before only since that cannot hold, as `2 x = 6` after `x = 1`."""
    claim = attempt.claim.node
    if not isinstance(claim, Implies):
        return False
    if not (is_document or verdict._used or any(name.properties for name in symbols(claim))):
        return False
    with suppress(OutOfBudget):
        if involves(claim.premise, *verdict._used) and (opposite := negation(claim.premise)):
            return judge(opposite, verdict._used).status == "proved"
        return contradictory([*conjuncts(claim.premise), *verdict._used]) is not None
    return False


def _may_vanish(attempt: Attempt) -> bool:
    """Whether a misreading may make both sides 0: a flat derivative, or `I - W W^T` if W is taken to be square."""
    is_projected = attempt.relation.contains(Norm) and any(name.has("orthogonal") for name in symbols(attempt.relation))
    return is_projected or bool(derivatives(attempt.relation))


class Trial:
    def __init__(self, link: Link, memory: Memory, rules: Rules) -> None:
        self.link, self.memory, self.rules = link, memory, rules
        self.readings, self.leaning = Readings(link, memory, rules), Leaning(link, memory, rules)
        self.failed: list[Attempt] = []
        self.is_forgetful = False  # whether the step reads only without some of what was said
        self.misread = ""  # why the first reading that was set aside cannot have been meant
        self._tried: set[tuple[Node, tuple[Claim, ...]]] = set()

    @property
    def error(self) -> InputError | None:
        """Why the step has no reading."""
        parts = [self.memory.parsed(side) for side in (self.link.left, self.link.right)]
        return next((part for part in parts if isinstance(part, InputError)), self.readings.error or self.leaning.error)

    @property
    def is_complete(self) -> bool:
        """Whether all that bears on the step was used."""
        return self.leaning.is_complete and not self.is_forgetful

    @property
    def best(self) -> Attempt | None:
        """The first failed attempt under the likeliest reading."""
        return next((attempt for attempt in self.failed if attempt.is_best), None)

    def run(self, first: Attempt | None = None, leans: bool = True) -> Attempt | None:
        """The first attempt that holds at a glance. It may lean on earlier lines if it `leans`."""
        if any(isinstance(self.memory.parsed(side), InputError) for side in (self.link.left, self.link.right)):
            return None
        return next((attempt for attempt in self._attempts(first, leans) if self.holds(attempt)), None)

    def search(self, found: Attempt | None) -> Attempt | None:
        """The same after more work on what a glance has left in doubt, or has only tested, as it may have `found`."""
        if found and found.verdict.status == "proved":
            return found
        doubts = [a for a in self.failed if a.verdict.status == "undecided" and not lone_names(a)]
        doubts.sort(key=lambda attempt: (bool(attempt.note), not sums_a_rule(attempt), len(attempt.hypotheses)))
        for attempt in [found] if found else doubts[: MAX_SEARCHES - (not self.link.is_order)]:
            if self.rules.reserve > GLANCE:
                verdict = self._search(attempt, LONG_SEARCH if self.link.is_order and attempt.hypotheses else SEARCH)
                attempt.verdict = verdict if verdict.status != "undecided" or not attempt.verdict else attempt.verdict
            if attempt.verdict:
                return attempt
        self.failed += [found] if found else []
        return None

    def afresh(self, found: Attempt) -> Attempt:
        """A step that holds, without the definitions of earlier sections if it does not need them."""
        if not found.is_plain or found.note or not any(entry.is_stale for entry in found.prose_definitions):
            return found
        other = self.readings.read(lambda _: [e for e in found.entries if not (e.is_stale and e.given.defined)])
        if other is None or other.relation is found.relation or why_misread(other, self.link, self.memory):
            return found
        other.verdict = self.judge(other, GLANCE)
        return other if other.verdict.status == "proved" else found

    def holds(self, attempt: Attempt) -> bool:
        key = attempt.claim.node, (*attempt.claim.glossary.hypotheses, *attempt.hypotheses)
        if key in self._tried:
            return False
        if self.rules.is_document and (why := why_misread(attempt, self.link, self.memory)):
            self.misread = self.misread or why
            return False
        self._tried.add(key)
        is_first_of_many = attempt.is_plain and bool(self.memory.facts)
        attempt.is_diagnosed = not self.rules.is_document and not is_first_of_many
        attempt.verdict = self.judge(attempt, self._glance_at(attempt), attempt.is_diagnosed)
        if attempt.verdict and not self.rules.is_document and is_first_of_many:
            attempt.verdict = self.judge(attempt, self.rules.glance, diagnose=True)  # for its conditions and warnings
        if attempt.verdict and self.rules.is_document and _may_vanish(attempt) and self.is_hollow(attempt):
            self.misread = self.misread or "both its sides are 0 as they were read"
            return False
        if not attempt.verdict and not (attempt.hypotheses and attempt.verdict is _VACUOUS):
            self.failed.append(attempt)
        return bool(attempt.verdict)

    def _glance_at(self, attempt: Attempt) -> int:
        """Less is spent where only plain algebra has a chance: with a stranger, or on a fallback of an open step."""
        is_open = any(earlier.verdict.status == "undecided" for earlier in self.failed)
        is_remote = self.rules.is_document and (lone_names(attempt) or (is_open and not attempt.is_best))
        return self.rules.glance // (3 if is_remote else 1)

    def is_hollow(self, attempt: Attempt) -> bool:
        """Whether the left side of an equation is 0 throughout, though both have names. Then any factor would do."""
        if not is_equation(attempt.relation):
            return False
        if not attempt.halves or not all(map(names_of, attempt.halves)) or involves(attempt.relation):
            return False
        bare = Formula(attempt.relation, replace(attempt.claim.glossary, hypotheses=()))
        return self.vanishes(Attempt(bare, attempt.relation, []))

    def vanishes(self, attempt: Attempt) -> bool:
        """Whether its left side is 0 under its hypotheses."""
        return self.is_zero(attempt.relation.children[0], attempt)

    def is_zero(self, part: Node, attempt: Attempt) -> bool:
        zero = Formula(Relation("=", part, zeros(part.shape)), attempt.claim.glossary)
        return bool(self.judge(replace(attempt, claim=zero), GLANCE))

    def diagnose(self, attempt: Attempt) -> None:
        """Name the mistake of a refuted attempt, if that can be done."""
        if not attempt.is_diagnosed and attempt.verdict.mistake != "probability":
            work = DIAGNOSIS if attempt.is_plain else SEARCH if self.link.is_order else 3 * DIAGNOSIS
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
        try:
            with budget(work):
                verdict = judge_claim(attempt.claim, tuple(attempt.hypotheses), self.rules.prover, any_layout, diagnose)
            with budget(work):
                return _VACUOUS if verdict and _is_vacuous(attempt, verdict, self.rules.is_document) else verdict
        except OutOfBudget:
            return Verdict("undecided", "This could not be decided with the work that is allowed.")
        except ShapeError as error:  # such as an entry 0, once a counter is given its values
            return Verdict("undecided", f"This cannot be judged as it was read: {error}.")
        except InputError as error:
            return Verdict("undecided", f"This cannot be judged: {error.cause}.")

    def _attempts(self, first: Attempt | None, leans: bool) -> Iterator[Attempt]:
        link, entries = self.link, self.readings.entries
        seen: list[list[Entry]] = []
        leaned: list[Claim] = []
        for view, is_best in self.readings.views():
            if view(entries) in seen:
                continue
            seen.append(view(entries))
            if first and seen == [entries] and not link.whole:
                yield first
            if (plain := self.readings.read(view)) is None:
                continue
            plain.is_best = is_best or not self.failed
            self.is_forgetful |= plain.is_best and not is_best
            if not link.whole:
                yield plain
            if not leans:
                return
            if not leaned or (link.premise and plain.relation not in leaned):
                for attempt in self.leaning.attempts(view, plain):
                    attempt.is_best &= plain.is_best
                    leaned.append(plain.relation)
                    yield attempt
        is_refuted = all(attempt.verdict.status == "wrong" for attempt in self.failed)
        if leans and (self.rules.is_document or (is_refuted and not link.premise)):
            yield from self.readings.others()
        if leans and self.rules.is_document and self.failed:
            yield from self.readings.with_usual_functions(self.failed[0])
            yield from in_other_bases([attempt for attempt in self.failed if attempt.is_best], link)
            yield from by_convention(self.failed[0], self.readings)
