"""What became of one relation."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from outcomes.errors import InputError
from proofs.answers.arithmetic import in_numbers
from proofs.answers.lines.attempts import (
    SEARCH,
    Attempt,
    names_of,
)
from proofs.answers.lines.readings import Readings
from proofs.answers.lines.roles import Role
from proofs.answers.lines.statements import Statement
from proofs.answers.lines.trial import Trial
from proofs.answers.verdict import Verdict
from symbolic.formula import Formula
from symbolic.printing.sentence import listed, say
from symbolic.probability import involves
from symbolic.reader import Side
from symbolic.terms.claims import And, Claim, Relation, conjuncts
from symbolic.terms.tree import Symbol
from symbolic.terms.walk import nodes

UNREAD = "it cannot be read"


@dataclass(frozen=True)
class Mark:
    """A claim has a verdict, unless it could not be judged. Then, and for the other roles, `words` say why."""

    statement: Statement
    side: Side  # the one after the relation
    role: Role
    verdict: Verdict | None = None
    words: str = ""
    cause: str = ""  # of a claim that is not judged, in words that all of its kind share
    unlock: str = ""  # the declaration that it lacks
    repeats: bool = False  # whether an earlier line said just this
    error: InputError | None = None
    attempt: Attempt | None = None
    refutation: Verdict | None = None  # of a doubted step; it stands if the sides round the new one are equal

    @property
    def halves(self) -> tuple[Formula, Formula] | None:
        if self.attempt is None or not (halves := self.attempt.halves):
            return None
        return Formula(halves[0], self.attempt.claim.glossary), Formula(halves[1], self.attempt.claim.glossary)

    @property
    def holds(self) -> bool:
        return bool(self.verdict)

    @property
    def is_wrong(self) -> bool:
        return self.verdict is not None and self.verdict.status == "wrong"

    @property
    def is_unchecked(self) -> bool:
        """Whether its side may be wrong for all that was found. That of a definition cannot be."""
        return not (self.holds or self.is_wrong) and self.role in ("claim", "assumption")

    @property
    def is_identity(self) -> bool:
        """Whether it is an equation that holds whatever was assumed, and so tells a later line nothing."""
        return self.holds and self.side.relation == "=" and self.attempt is not None and self.attempt.is_plain

    def remarking(self, remark: str) -> Mark:
        if self.verdict is None:
            return self
        return replace(self, verdict=replace(self.verdict, remarks=(*self.verdict.remarks, remark)))


@dataclass
class Run:
    """A chain so far. It may go on in a later formula."""

    sides: list[Side]
    marks: list[Mark] = field(default_factory=list)  # one for each side but the first
    anchor: int = 0  # the last side that is known to follow from the first
    defines: bool = False  # whether the first side is a name that the chain gives its meaning


def as_written(attempt: Attempt, trial: Trial) -> Attempt:
    """A rounded value is judged as a pair of bounds, but shown as the equation that its author wrote."""
    if not isinstance(attempt.relation, And) or attempt.premise or trial.link.is_order:
        return attempt
    link, value = trial.link, attempt.relation.claims[0].children[1]
    exact = Readings(replace(link, right=replace(link.right, relation="=")), trial.memory, trial.rules).best()
    if not exact or not exact.halves or {half.shape for half in exact.halves} != {value.shape}:
        return attempt
    left, right = exact.halves
    equation = Relation("=", left, value) if value is right else Relation("=", value, right)
    written = replace(attempt, claim=Formula(equation, attempt.claim.glossary), relation=equation)
    if attempt.verdict.status == "proved":
        message, reason = "This is right to the digits shown.", "to the digits shown"
        return replace(written, verdict=replace(attempt.verdict, message=message, reason=reason))
    refuted = trial.judge(written, SEARCH, diagnose=True) if attempt.verdict.status == "wrong" else attempt.verdict
    return replace(written, verdict=in_numbers(refuted, refuted._witness) if refuted._witness else attempt.verdict)


def shown(attempt: Attempt, is_document: bool) -> Verdict:
    """An attempt's verdict, with its sides, and with what it took from the lines before it."""
    verdict, glossary = attempt.verdict, attempt.claim.glossary
    if halves := attempt.halves:
        verdict = replace(verdict, reference=Formula(halves[0], glossary), answer=Formula(halves[1], glossary))
    remarks = [attempt.note] if attempt.note else []
    if verdict:
        remarks += _taken(attempt) if is_document else []
        facts = [*attempt.premise, *(fact for claim, fact in attempt.hypotheses.items() if _is_used(claim, verdict))]
        if blamed := next((fact for fact in facts if not fact.is_sound), None):
            remarks.append(f"It follows from the wrong step on line {blamed.line}.")
        elif facts and is_document:
            lines = sorted({fact.line for fact in facts})
            remarks.append(say("It uses line{} {}.", "s" * (len(lines) > 1), listed(list(map(str, lines)))))
    return replace(verdict, remarks=(*verdict.remarks, *remarks), _reading=attempt.note)


def _is_used(claim: Claim, verdict: Verdict) -> bool:
    return verdict.status != "proved" or any(part in verdict._used for part in conjuncts(claim))


def _taken(attempt: Attempt) -> list[str]:
    """The properties that prose gave the step's names, and the definitions that an earlier section gave them."""
    used = {getattr(node, "name", None) for node in nodes(attempt.relation)}
    symbols = {node.name for node in nodes(attempt.relation) if isinstance(node, Symbol)}
    if attempt.verdict.status == "proved":
        needed = names_of(*(claim for claim in attempt.verdict._used if claim not in attempt.hypotheses))
    else:
        needed = names_of(attempt.relation)
    needed = frozenset(name for name in used if name) if involves(attempt.relation) else needed
    taken = []
    for entry in attempt.entries:
        kind, name, said = entry.slot
        if kind == "property" and entry.in_prose and said and name in symbols:
            taken.append(f"{name} is {_SAID.get(said, said)} (line {entry.line})")
        elif kind == "hypothesis" and entry.in_prose and said and name in needed:
            taken.append(f"`{said}` (line {entry.line})")
        elif kind == "definition" and entry.is_stale and name in used:
            taken.append(f"{name} is still as line {entry.line} defines it")
    return [say("It takes from the text that {}.", listed(list(dict.fromkeys(taken))))] if taken else []


_SAID = {"signs": "-1 or 1", "binary": "0 or 1", "probability": "a probability vector", "subset": "a set of indices"}
