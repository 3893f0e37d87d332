"""Judging a claim about numbers, vectors and functions."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from outcomes.budget import ONE_CLAIM, affordable, budget
from proofs.judge.judgement import Judgement
from proofs.judge.vacuity import contradictory, is_open, unless_vacuous, with_requirements
from proofs.kernel import algebra
from proofs.kernel.theorem import Refusal, Theorem
from proofs.tactics import FULL_SEARCH, SHORT_SEARCH, Lemma, by_lemmas, find_proof
from symbolic import probability
from symbolic.index import Prover
from symbolic.refutation import Comparison, refute_claim, related
from symbolic.terms.binders import Integral, Limit
from symbolic.terms.claims import Claim, Relation


def of_numbers(claim: Claim, hypotheses: tuple[Claim, ...], prover: Prover, lemmas: Sequence[Lemma] = ()) -> Judgement:
    found = settled(claim, hypotheses, prover, lemmas)
    if isinstance(found, Theorem):
        return unless_vacuous(found, claim, hypotheses)
    clash = contradictory(hypotheses) if found.status == "undecided" else None
    return Judgement(found=found) if clash is None else clash


def settled(
    claim: Claim, hypotheses: tuple[Claim, ...], prover: Prover, lemmas: Sequence[Lemma] = ()
) -> Theorem | Comparison:
    """From the cheap to the dear: the index form, a glance at values, a short search of each kind, a long one."""
    theorem = _identity(claim, hypotheses, prover)
    equation = isinstance(claim, Relation) and claim.sign == "=" and not hypotheses
    found = refute_claim(claim, hypotheses, glance=theorem is not None or not equation)
    if found.status == "wrong" or theorem:
        return theorem if theorem and found.status != "wrong" else found
    context = with_requirements(hypotheses, claim)
    theorem = by_lemmas(claim, context, lemmas, prover) if lemmas else None
    theorem = theorem or find_proof(claim, context, prover, SHORT_SEARCH)
    if theorem is None and not (equation and claim.contains(Limit, Integral)):
        with budget(affordable(ONE_CLAIM) // 2):
            if not equation and (found := refute_claim(claim, hypotheses)).status == "wrong":
                return found
        theorem = find_proof(claim, context, prover, FULL_SEARCH // (1 + 2 * equation))
    theorem = as_asked(theorem, claim, context)
    if theorem and theorem.almost and not is_open(hypotheses):
        return refute_claim(claim, hypotheses)
    return theorem or found


def as_asked(theorem: Theorem | None, claim: Claim, context: Sequence[Claim]) -> Theorem | None:
    """The search is not trusted to have proved the very claim, from nothing else."""
    return theorem if theorem and theorem.conclusion is claim and set(theorem.hypotheses) <= set(context) else None


def _identity(claim: Claim, hypotheses: Sequence[Claim], prover: Prover) -> Theorem | None:
    if isinstance(claim, Relation) and claim.sign == "=":
        with suppress(Refusal):
            theorem = algebra.identity(claim.left, claim.right, prover)
            return theorem if not theorem.almost or is_open(hypotheses) else None
    return None


def follows_plainly(claim: Claim, hypotheses: Sequence[Claim], prover: Prover | None = None) -> bool:
    """Whether a short search derives a side condition, without assuming that its own parts exist."""
    if probability.involves(claim):
        return claim in hypotheses
    near = [h for h in related(hypotheses, claim) if not probability.involves(h)]
    return find_proof(claim, with_requirements(near), prover or Prover(), 0) is not None
