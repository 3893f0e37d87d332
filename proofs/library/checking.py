"""Checking a proof strictly: each line from the hypotheses and the lines before it, and then the conclusions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from outcomes.budget import budget
from outcomes.errors import InputError
from outcomes.room import room
from outcomes.status import Status, weakest
from proofs.answers.reasons import in_words_of, rules_in
from proofs.answers.steps import judge_claim
from proofs.answers.verdict import Verdict
from proofs.judge import judge
from proofs.judge.vacuity import contradictory, with_requirements
from proofs.kernel import logic
from proofs.kernel.existence import requirements
from proofs.kernel.theorem import Theorem
from proofs.library.script import Entry, Script
from proofs.tactics import FULL_SEARCH, SHORT_SEARCH, find_proof
from symbolic import probability
from symbolic.formula import Formula, read, read_claim, read_steps
from symbolic.index import Prover
from symbolic.printing import given_text
from symbolic.printing.sentence import say
from symbolic.reader import read_given, split_chain
from symbolic.refutation import refute_claim
from symbolic.terms import build, tree
from symbolic.terms.claims import REVERSED, Claim, ForAll, Implies, Relation, all_of, for_all
from symbolic.terms.glossary import Definition, Glossary
from symbolic.terms.shapes import is_matrix
from symbolic.terms.tree import Index, Symbol
from symbolic.terms.walk import links_steps, nodes, symbols

MOST_STEPS = 200
_UNSURE = "This does not follow from the formulas. If the words before it open a case, give that as one relation."
_RECENT = 4  # lines that are tried before all of them are


@dataclass(frozen=True)
class Step:
    """One relation of an entry. `failure` says why it is not proved, if it is not."""

    claim: Formula
    rules: tuple[str, ...] = ()
    cited: tuple[Entry, ...] = ()
    failure: Verdict | None = None


@dataclass(frozen=True)
class Checked:
    """`verdicts` are the judge's on the conclusions, once every step is proved. `glossary` is the statement's."""

    script: Script
    glossary: Glossary
    steps: dict[Entry, list[Step]]
    verdicts: tuple[Verdict, ...]

    @property
    def conclusions(self) -> list[Claim]:
        return [_claim(step.claim) for entry in self.script.having("concludes") for step in self.steps[entry]]

    @property
    def failures(self) -> list[tuple[Entry, Step]]:
        return [(entry, step) for entry, steps in self.steps.items() for step in steps if step.failure is not None]

    @property
    def status(self) -> Status:
        failed = [step.failure for _, step in self.failures if step.failure is not None]
        return weakest(verdict.status for verdict in (*self.verdicts, *failed))


@dataclass(frozen=True)
class _Fact:
    """A line as it stands, and for all its steps and suppositions. One that failed is assumed, to be blamed once."""

    entry: Entry
    local: Theorem
    general: Theorem

    def usable_with(self, supposed: Sequence[Claim], ever: set[Claim], counters: set[Symbol | Index]) -> Theorem:
        fits = ever.intersection(self.local.hypotheses) <= set(supposed)
        return (
            self.local
            if fits and self.local.conclusion.free - self.general.conclusion.free <= counters
            else self.general
        )


@dataclass
class _Checker:
    script: Script
    glossary: Glossary
    given: Glossary  # with the proof's own definitions
    fixed: frozenset[tree.Node]  # the statement's own names
    sources: dict[Claim, Entry]  # of the hypotheses
    prover: Prover = field(default_factory=Prover)
    facts: list[_Fact] = field(default_factory=list)
    supposed: dict[Claim, Entry] = field(default_factory=dict)  # for the line that is being proved
    suppositions: dict[Entry, list[Claim]] = field(default_factory=dict)
    ever: set[Claim] = field(default_factory=set)  # all that has been supposed

    def take(self, entry: Entry) -> list[Step]:
        if entry.role == "defines":
            self.given = _extended(self.given, entry.text)
            return []
        steps = [
            Formula(_claim(step), replace(step.glossary, hypotheses=self.glossary.hypotheses))
            for step in read_steps(entry.text, self.given)
        ]
        if entry.role in ("supposes", "denies"):
            claims = [logic.negation(_claim(step)) if entry.role == "denies" else _claim(step) for step in steps]
            self.suppositions[entry] = [claim for claim in claims if claim]
            self.ever.update(self.suppositions[entry])
            return []
        self.supposed = self.in_force(entry)
        before = len(self.facts)
        found = [self.prove(entry, step) for step in steps]
        if (whole := _end_to_end(steps)) and all(step.failure is None for step in found):
            self.prove(entry, whole)
            del self.facts[before:-1]
        return found

    def in_force(self, entry: Entry) -> dict[Claim, Entry]:
        """What a line may suppose. A new case ends one that it contradicts, or else anything would follow."""
        kept: dict[Claim, Entry] = {}
        for earlier in reversed(entry.under):
            claims = self.suppositions[earlier]
            if not kept or contradictory([*claims, *kept]) is None:
                kept = dict.fromkeys(claims, earlier) | kept
        return kept

    def counters(self, claim: Claim) -> list[Symbol | Index]:
        """The steps and indices that only the proof names. A line holds for all their values."""
        names = [name for name in nodes(claim) if name in claim.free - self.fixed]
        return [name for name in names if isinstance(name, Index) or (isinstance(name, Symbol) and name.has("integer"))]

    def prove(self, entry: Entry, step: Formula) -> Step:
        claim = _claim(step)
        counters = set(self.counters(claim))
        supposed = [each for each in self.supposed if set(self.counters(each)) <= counters]
        nearest = [fact.usable_with(supposed, self.ever, counters) for fact in self.facts]
        existing = self.existing(claim, supposed)
        theorem = self.search(claim, [*supposed, *existing], [proof.conclusion for proof in nearest], supposed)
        for proof in existing.values():
            theorem = theorem and (
                logic.discharge(theorem, proof) if proof.conclusion in theorem.hypotheses else theorem
            )
        if theorem is None:
            said = for_all(Implies(all_of(*supposed), claim) if supposed else claim, *self.counters(claim))
            self.facts.append(_Fact(entry, logic.assume(said), logic.assume(said)))
            failure = self.why_not(step, supposed)
            is_excused = failure.status == "wrong" and not entry.is_sure
            return Step(step, failure=Verdict("undecided", _UNSURE) if is_excused else failure)
        lines = [*zip(nearest, self.facts, strict=True), *((fact.general, fact) for fact in self.facts)]
        entries = self.sources | self.supposed | {proof.conclusion: fact.entry for proof, fact in lines}
        named = _named(claim).union(*(_named(h) for h in theorem.hypotheses if h in self.sources))
        named = named if theorem.hypotheses != (claim,) else set()
        cited = [source for source in self.script.having("assumes") if _defined_by(source, self.glossary) & named]
        cited += filter(None, map(entries.get, theorem.hypotheses))
        found = Step(step, tuple(dict.fromkeys(rules_in(theorem))), tuple(e for e in cited if e is not entry))
        for proof, _ in lines:
            theorem = logic.discharge(theorem, proof) if proof.conclusion in theorem.hypotheses else theorem
        general = _implying([each for each in supposed if each in theorem.hypotheses], theorem)
        for counter in self.counters(claim):
            general = logic.generalise(counter, general)
        self.facts.append(_Fact(entry, theorem, general))
        return found

    def existing(self, claim: Claim, supposed: Sequence[Claim]) -> dict[Claim, Theorem]:
        """That the parts of a line and of those before it exist, as far as the hypotheses show. It is never assumed."""
        stated = [*with_requirements(self.glossary.hypotheses), *supposed]
        parts = claim, *(fact.local.conclusion for fact in self.facts[-_RECENT:])
        needed = dict.fromkeys(need for part in parts for need in requirements(part) if need not in stated)
        usable = () if probability.involves(*parts, *stated) else needed
        return {need: proof for need in usable if (proof := find_proof(need, stated, self.prover, 0))}

    def search(
        self, claim: Claim, local: Sequence[Claim], lines: Sequence[Claim], supposed: Sequence[Claim]
    ) -> Theorem | None:
        """From few facts if they suffice. `local` has the suppositions, and what is known to exist."""
        stated = [*with_requirements(self.glossary.hypotheses), *local]
        if probability.involves(claim, *stated):
            return None
        names, recent = claim.free.union(*(each.free for each in supposed)), lines[-_RECENT:]
        akin = [each for each in (*lines, *stated) if each.free <= names]
        steady = [each for each in akin if not links_steps(each)]
        near, everything = [*stated, *recent], [*stated, *(fact.general.conclusion for fact in self.facts)]
        starts = [each for each in stated if not isinstance(each, ForAll)]
        plans = {
            0: [[], [*local, *recent], steady, near],
            SHORT_SEARCH: [steady, akin, [*steady, *recent], near, everything],
            FULL_SEARCH // 5: [steady, akin, near]
            if self.counters(claim)
            else [[*starts, *lines[-1:]], near, everything],
            FULL_SEARCH: [near, everything, stated],
        }
        for work, plan in plans.items():
            inductive = work == FULL_SEARCH or not self.counters(claim)
            for known in dict.fromkeys(map(tuple, plan)):
                if (theorem := find_proof(claim, known, self.prover, work, inductive)) and not theorem.almost:
                    return theorem
            if (not work or work == FULL_SEARCH // 5) and refute_claim(
                claim, stated, glance=not work
            ).status == "wrong":
                break
        return None

    def why_not(self, step: Formula, supposed: Sequence[Claim]) -> Verdict:
        verdict = judge_claim(step, supposed, self.prover)
        if verdict._theorem and verdict._theorem.almost:
            return Verdict("undecided", "This is proved only away from the kinks of what is differentiated.")
        if verdict.status == "proved" and verdict.conditions:
            return Verdict("undecided", say("This needs that {}, which does not follow.", verdict.conditions[0]))
        if verdict:
            return Verdict("undecided", "No counterexample was found, but no proof either. Put a line before this one.")
        return verdict

    def verdict_on(self, step: Formula) -> Verdict:
        found = judge(_claim(step), self.glossary.hypotheses, self.prover, lemmas=[self.facts[-1].local])
        return in_words_of(found, self.glossary, [step.node], "")


def _claim(formula: Formula) -> Claim:
    assert isinstance(formula.node, Claim)
    return formula.node


def _extended(glossary: Glossary, text: str) -> Glossary:
    """With one more name, declared or defined. A plain definition is read with the statement's own names."""
    defined = read_given(text).defined
    if [bool(each.parameters or each.indices) for each in defined.values()] == [False]:
        body = read(split_chain(text).sides[1], glossary)
        return body.glossary.defining(Definition(next(iter(defined)), body.node))
    more = read("0", f"{given_text(glossary)}; {text}").glossary
    return replace(
        glossary, symbols={**more.symbols, **glossary.symbols}, definitions={**more.definitions, **glossary.definitions}
    )


def _implying(supposed: Sequence[Claim], theorem: Theorem) -> Theorem:
    whole = logic.assume(all_of(*supposed))
    for part in supposed:
        theorem = logic.discharge(theorem, logic.conjunct(whole, part))
    return logic.implication(whole.conclusion, theorem) if supposed else theorem


def _end_to_end(steps: Sequence[Formula]) -> Formula | None:
    """What a chain of several relations says of its first and last sides."""
    relations = [step.node for step in steps if isinstance(step.node, Relation)]
    signs = {relation.sign for relation in relations} - {"="}
    if (
        len(steps) < 2
        or len(relations) < len(steps)
        or "!=" in signs
        or any(REVERSED[sign][0] == other[0] for sign in signs for other in signs)
    ):
        return None
    return Formula(
        Relation(min(signs, key=len, default="="), relations[0].left, relations[-1].right), steps[0].glossary
    )


def _named(node: tree.Node) -> set[str]:
    return {node.name} if isinstance(node, tree.Named) else set().union(*map(_named, node.children))


def _defined_by(entry: Entry, glossary: Glossary) -> set[str]:
    with suppress(InputError):
        return set(read_given(entry.text).defined) & set(glossary.definitions)
    return set()


@contextmanager
def _placed(script: Script, entry: Entry) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        cause = f"{script.place}, line {entry.line}: {error.cause}"
        raise InputError(cause, error.source, error.span, error.hint) from None


def _sources(script: Script, glossary: Glossary) -> dict[Claim, Entry]:
    """The entry that each hypothesis comes from, which is the one that reads as its core."""

    def core(claim: Claim) -> Claim:
        return core(claim.children[1]) if isinstance(claim, ForAll | Implies) else claim  # type: ignore[arg-type]

    cores: dict[Claim, Entry] = {}
    for entry in script.having("assumes"):
        with suppress(InputError):
            bare = entry.text.partition(r"\text")[0]
            cores |= {core(_claim(step)): entry for step in read_steps(bare, glossary)}
    return {claim: cores[core(claim)] for claim in glossary.hypotheses if core(claim) in cores}


def _check_kinds(script: Script, glossary: Glossary) -> None:
    """What is proved of numbers is not proved of the vectors or matrices that the statement's words speak of."""
    for said in script.kinds:
        with _placed(script, Entry("declares", said.name, said.line)):
            value = read(said.name, glossary).node
            kind = "number" if value.is_scalar else "matrix" if is_matrix(value.shape) else "vector"
            if kind != said.kind and all(name.name in glossary.symbols for name in symbols(value)):
                space = r"\mathbb{R}^n" if said.kind == "vector" else r"\mathbb{R}^{m \times n}"
                cause = f"{said.name} is called a {said.kind}, but its formulas are read with a {kind}"
                raise InputError(cause, hint=rf"Give its shape, as in {said.name} \in {space}.")


@room
def check(script: Script) -> Checked:
    """The conclusions are read with the statement alone, so nothing in the proof can change what they say."""
    stated, given = script.having("declares", "assumes"), ""
    for entry in stated:
        with _placed(script, entry):
            read_given(given := "; ".join(filter(None, [given, entry.text])))
    conclusions: dict[Entry, Formula] = {}
    for entry in script.having("concludes"):
        with _placed(script, entry):
            first = next(iter(conclusions.values()), None)
            conclusions[entry] = read_claim(entry.text, first.glossary if first else given)
    glossary = list(conclusions.values())[-1].glossary
    _check_kinds(script, glossary)
    fixed = frozenset().union(*(part.free for part in (*glossary.hypotheses, *(c.node for c in conclusions.values()))))
    steps_by = {
        letter: build.symbol(letter, properties=["natural"])
        for name, letter in glossary.counters.items()
        if getattr(glossary.functions.get(name), "is_sequence", False)
    }
    checker = _Checker(
        script, glossary, replace(glossary, symbols={**steps_by, **glossary.symbols}), fixed, _sources(script, glossary)
    )
    steps: dict[Entry, list[Step]] = {}
    for entry in script.having("defines", "supposes", "denies", "claims"):
        with _placed(script, entry), budget(20 * FULL_SEARCH):
            steps[entry] = checker.take(entry)
            if sum(map(len, steps.values())) > MOST_STEPS:
                raise InputError(
                    f"a proof may have up to {MOST_STEPS} steps", hint="Prove a part as a theorem of its own."
                )
    sound, verdicts = all(step.failure is None for each in steps.values() for step in each), []
    checker.supposed = {}
    for entry, conclusion in conclusions.items():
        steps[entry] = [checker.prove(entry, conclusion)]
        if sound and steps[entry][0].failure is None:
            verdicts.append(checker.verdict_on(conclusion))
        sound = sound and steps[entry][0].failure is None
    return Checked(script, glossary, steps, tuple(verdicts))
