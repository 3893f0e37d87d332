"""The search for proofs. None of it is trusted: what it finds, the kernel checks."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from outcomes.budget import OutOfBudget, affordable, budget
from proofs.kernel import logic
from proofs.kernel.existence import requirements
from proofs.kernel.theorem import Refusal, Theorem
from proofs.tactics.induction import by_induction, counters
from proofs.tactics.search import QUICK, Effort, prove, start
from symbolic.index import Prover
from symbolic.index.forms import NoProof
from symbolic.terms.claims import Claim

Lemma = Claim | Theorem

FULL_SEARCH, SHORT_SEARCH, _SIDE_CONDITION = 200_000, 6_000, 10_000  # units of work


def find_proof(
    claim: Claim, hypotheses: Sequence[Claim], prover: Prover, work: int = FULL_SEARCH, inductive: bool = True
) -> Theorem | None:
    """A theorem with this conclusion, and with none but these hypotheses. With no `work`, only what is plain."""
    inductive = inductive and work > SHORT_SEARCH and any(counters(claim))
    with suppress(OutOfBudget, NoProof), budget(affordable(work) // 4 if inductive else work or _SIDE_CONDITION):
        if theorem := prove(start(hypotheses, claim, prover), claim, Effort() if work else QUICK):
            return theorem
    if inductive:
        with suppress(OutOfBudget, NoProof), budget(work):
            plain = logic.plain(claim)
            assert isinstance(plain, Claim)
            theorem = by_induction(start(hypotheses, claim, prover), plain)
            return theorem and logic.restate(theorem, claim)
    return None


def statement(lemma: Lemma) -> Claim:
    return lemma.conclusion if isinstance(lemma, Theorem) else lemma


def by_lemmas(claim: Claim, hypotheses: Sequence[Claim], lemmas: Sequence[Lemma], prover: Prover) -> Theorem | None:
    """The same, by way of other claims. Of a theorem among them, it is the hypotheses that are proved."""
    known, proofs = dict.fromkeys(hypotheses), list[Theorem]()

    def shown(wanted: Claim) -> bool:
        if wanted not in known and (found := find_proof(wanted, list(known), prover)):
            known[wanted] = None
            proofs.append(found)
        return wanted in known

    for lemma in lemmas:
        if not isinstance(lemma, Theorem):
            all(map(shown, (*requirements(lemma), lemma)))
        elif lemma.conclusion not in known and all(map(shown, lemma.hypotheses)):
            known[lemma.conclusion] = None
            proofs.append(lemma)
    theorem = find_proof(claim, list(known), prover)
    with suppress(Refusal):
        for proof in reversed(proofs):
            if theorem and proof.conclusion in theorem.hypotheses:
                theorem = logic.discharge(theorem, proof)
        return theorem
    return None
