"""The verdict on one step."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from proofs.answers.equality import STEP, added_conditions, ill_shaped, judge_equality
from proofs.answers.minimiser import Objective
from proofs.answers.verdict import Verdict, unrefuted
from symbolic.formula import Formula
from symbolic.index import Prover
from symbolic.printing.sentence import say
from symbolic.reader import IllShaped
from symbolic.refutation import Side, narrower, refute_claim
from symbolic.terms import build
from symbolic.terms.binders import Optimiser
from symbolic.terms.claims import Claim, Relation

MAX_STEPS = 200


def judge_step(left: Formula | IllShaped, right: Formula | IllShaped, prover: Prover, any_layout: bool) -> Verdict:
    """The verdict on one `=`. A step that only narrows the domain passes, with a warning."""
    if isinstance(right, IllShaped):
        return replace(ill_shaped(right), reference=left if isinstance(left, Formula) else None)
    if isinstance(left, IllShaped):
        return Verdict("wrong", "The shapes of the left side do not fit.", "shape", answer=right)
    if isinstance(left.node, Optimiser) or isinstance(right.node, Optimiser):
        return replace(_judge_minimiser(left, right, prover), answer=right, reference=left)
    before, after = Side(left.node), Side(right.node)
    verdict = judge_equality(after, before, right.glossary, prover, STEP, any_layout and bool(before.derivatives))
    after = after if right.shape == left.shape else Side(build.transpose(right.node))
    if verdict and narrower(after, before):
        warning = say("this step holds only where {}.", added_conditions(after, before, right.glossary))
        verdict = replace(verdict, warnings=(warning,))
    return replace(verdict, answer=right, reference=left)


def _judge_minimiser(left: Formula, right: Formula, prover: Prover) -> Verdict:
    problem, other = (left, right) if isinstance(left.node, Optimiser) else (right, left)
    objective = Objective(problem)
    if not isinstance(other.node, Optimiser):
        return objective.judge(Side(other.node).worked, prover)
    second = Objective(other)
    first, last = (
        (objective.formula, second.formula)
        if prover.equal(objective.formula, second.formula)
        else (objective.solution, second.solution)
    )
    if second.variable is objective.variable and first and last and prover.equal(first, last):
        return Verdict("proved", "The two have the same minimiser.")
    return Verdict("undecided", "The two could not be shown to have the same minimiser.")


def judge_claim(
    claim: Formula, hypotheses: Sequence[Claim], prover: Prover, any_layout: bool, diagnose: bool
) -> Verdict:
    """The verdict on a claim. Only an identity can be proved here; the rest is searched for a counterexample."""
    node, glossary, verdict = claim.node, claim.glossary, None
    assert isinstance(node, Claim)
    known = (*glossary.hypotheses, *hypotheses)
    if isinstance(node, Relation) and node.sign == "=":
        verdict = judge_step(Formula(node.left, glossary), Formula(node.right, glossary), prover, any_layout)
        if verdict.status != "wrong" or not known:
            return verdict
    found = refute_claim(node, known)
    if found.status != "wrong":
        return unrefuted(found, "")
    return Verdict("wrong", "This does not hold.", "other") if verdict is None else verdict
