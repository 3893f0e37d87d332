"""Judging a claim about chance: it is proved as one about numbers, and refuted by a distribution."""

from __future__ import annotations

from proofs.judge.judgement import Judgement, undecided
from proofs.judge.numbers import settled
from proofs.judge.vacuity import NO_POINT, contradictory
from proofs.kernel.theorem import Theorem
from symbolic import probability
from symbolic.index import Prover
from symbolic.refutation import Comparison, related, witness
from symbolic.terms.build import ZERO
from symbolic.terms.claims import Claim, Relation


def of_chance(claim: Claim, hypotheses: tuple[Claim, ...], prover: Prover) -> Judgement:
    lowered, proved, glance = probability.lower(claim, hypotheses), None, None
    if lowered.claim is not None:
        near = related(lowered.hypotheses, lowered.claim)
        # A look at one small table comes first, since the search for a proof could use up the work that it needs.
        glance = None if _is_identity(lowered.claim, prover) else probability.refute(claim, hypotheses, glance=True)
        is_hopeless = glance is not None and glance.status == "wrong"
        if not is_hopeless and isinstance(theorem := settled(lowered.claim, near, prover), Theorem):
            used = tuple(hypothesis for hypothesis in hypotheses if hypothesis in theorem.hypotheses)
            proved = Judgement(theorem, used=used, conditions=lowered.needs, lowered=lowered)
        if (clash := contradictory(lowered.hypotheses)) is not None:
            if contradictory(probability.lower(Relation("=", ZERO, ZERO), hypotheses).hypotheses) is None:
                return undecided(NO_POINT)  # the clash is with what the claim's parts need
            return undecided(clash.detail, [h for h in hypotheses if h in clash.used] or hypotheses)
    is_proved = proved is not None
    refutation = glance if glance and is_proved else probability.refute(claim, hypotheses, glance=is_proved)
    if proved is not None and refutation.status != "wrong":
        if lowered.claim and witness(lowered.hypotheses, lowered.claim):
            return proved
        if (refutation := probability.refute(claim, hypotheses)).status == "tested":
            return proved
    outcome = Comparison(refutation.status, refutation.counterexample, refutation.detail)
    return Judgement(found=outcome, refutation=refutation)


def _is_identity(claim: Claim, prover: Prover) -> bool:
    return isinstance(claim, Relation) and claim.sign == "=" and bool(prover.equal(claim.left, claim.right))
