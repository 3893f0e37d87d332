"""Contradictory hypotheses prove anything, so a theorem counts only once a point is found that meets them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import lru_cache

from outcomes.budget import ONE_CLAIM, Budget, affordable, budget
from proofs.judge.judgement import Judgement, undecided
from proofs.kernel import logic
from proofs.kernel.existence import requirements
from proofs.kernel.theorem import Theorem
from proofs.tactics import SHORT_SEARCH, find_proof
from symbolic.index import Prover
from symbolic.refutation import related, witness
from symbolic.terms.claims import And, Claim, ForAll, Has, Implies, Or, Relation, conjuncts
from symbolic.terms.tree import Derivative, Differential, Index

MOST_HYPOTHESES = 100  # that bear on one claim
_AMPLE = 2**17  # units of work, for finding a clash

NO_POINT = "no point was found that meets the hypotheses and at which all parts exist"


def with_requirements(hypotheses: Sequence[Claim], *more: Claim) -> list[Claim]:
    """The hypotheses, that their parts exist, and that those of the other claims do."""
    implied = (need for hypothesis in hypotheses for need in _implied(hypothesis))
    return list(dict.fromkeys([*hypotheses, *implied, *(need for claim in more for need in requirements(claim))]))


def _implied(hypothesis: Claim) -> Sequence[Claim]:
    """One alternative can hold where another does not exist, and a premise need not hold at all."""
    if isinstance(hypothesis, Implies):
        return [Implies(hypothesis.premise, need) for need in _implied(hypothesis.conclusion)]
    if isinstance(hypothesis, ForAll) and isinstance(hypothesis.variable, Index):
        index = hypothesis.variable
        return [ForAll(index, need) if index in need.free else need for need in _implied(hypothesis.claim)]
    return () if hypothesis.contains(Or, Implies) else requirements(hypothesis)


def is_open(hypotheses: Sequence[Claim]) -> bool:
    """Whether the hypotheses leave more than a null set, so that what holds almost everywhere says something."""

    def strict(claim: Claim) -> Claim | None:
        match claim:
            case ForAll(variable, body):
                return (inner := strict(body)) and ForAll(variable, inner)
            case Relation(sign, left, right) if sign != "=":
                return Relation(sign if sign == "!=" else sign.rstrip("="), left, right)  # type: ignore[arg-type]
            case Has(_, quality) if quality not in ("binary", "signs", "integer", "natural", "probability", "diagonal"):
                return claim
        return None

    inside = [strict(claim) for claim in hypotheses]
    return not inside or (all(inside) and witness([claim for claim in inside if claim]) is not None)


def unless_vacuous(theorem: Theorem, claim: Claim, hypotheses: tuple[Claim, ...]) -> Judgement:
    assumed = {*theorem.hypotheses, *getattr(theorem.conclusion, "domain", ())}
    used = tuple(
        h for h in hypotheses if h in assumed or not assumed.isdisjoint(set(requirements(h)) - set(requirements(claim)))
    )
    conditions = tuple(c for c in requirements(claim) if c in assumed and c not in hypotheses)
    proved = Judgement(theorem, used=used, conditions=conditions)
    plain = [c for c in conditions if isinstance(c, Relation | Has) and not c.contains(Derivative, Differential)]
    with _leaving_some():
        if _is_met(claim, (*hypotheses, *plain)):
            return proved
    if (clash := contradictory(hypotheses)) is not None:
        return clash
    needed = dict.fromkeys([*used, *related(hypotheses, *conditions)])
    return proved if len(needed) < len(hypotheses) and _is_met(claim, (*needed, *plain)) else undecided(NO_POINT)


def _leaving_some() -> AbstractContextManager[Budget]:
    """Where no point exists, the search for one would use up the work that can show why."""
    left = affordable(ONE_CLAIM)
    return budget(left - min(left // 3, SHORT_SEARCH))


def _is_met(claim: Claim, hypotheses: Sequence[Claim]) -> bool:
    """Whether the claim speaks of some point. An arrow from what never holds is right, unless that is our own doing."""
    if isinstance(claim, And):
        return all(_is_met(part, hypotheses) for part in claim.claims)
    if isinstance(claim, Implies) and set(requirements(claim.conclusion)) - set(requirements(claim.premise)):
        return _is_met(claim.conclusion, (*hypotheses, claim.premise))
    return not (hypotheses or requirements(claim)) or witness(hypotheses, claim) is not None


def contradictory(hypotheses: Sequence[Claim]) -> Judgement | None:
    """The judgement that names some hypotheses that are shown to contradict each other, if there are any."""
    found: tuple[Claim, ...] = ()
    left = list(conjuncts(*hypotheses))
    while left and not found:
        group = related(left, left[0]) or (left[0],)
        left = [claim for claim in left if claim not in group]
        found = _clash_within(group, affordable(_AMPLE).bit_length()) if len(group) <= MOST_HYPOTHESES else ()
    return undecided("the hypotheses contradict each other", found) if found else None


@lru_cache(maxsize=256)
def _clash_within(group: tuple[Claim, ...], allowance: int) -> tuple[Claim, ...]:
    """The `allowance` is only part of the key: a search that was cut short must not answer for a longer one."""
    with _leaving_some():
        if witness(group) is not None:
            return ()
    for claim in group:  # the search starts from the opposite of its goal
        opposite = logic.negation(claim)
        others = [other for other in group if other is not claim]
        if opposite and (theorem := find_proof(opposite, with_requirements(others, claim), Prover(), SHORT_SEARCH)):
            return tuple(other for other in group if other is claim or other in theorem.hypotheses)
    false = find_proof(logic.FALSE, with_requirements(group), Prover(), SHORT_SEARCH)
    return tuple(claim for claim in group if claim in false.hypotheses) if false else ()
