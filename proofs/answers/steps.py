"""The verdict on one step: a relation, an arrow between two, or a property."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from outcomes.budget import OutOfBudget, budget
from outcomes.room import room
from proofs.answers.equality import STEP, added_conditions, judge_equality, lacking
from proofs.answers.optimisers import judge_optimiser
from proofs.answers.reasons import conditions_of, in_words_of
from proofs.answers.slips import slip_in
from proofs.answers.verdict import Verdict
from proofs.judge import judge
from symbolic.formula import Formula
from symbolic.index import Prover
from symbolic.printing.sentence import listed, say
from symbolic.refutation import Counterexample, Side, narrower
from symbolic.terms import build
from symbolic.terms.claims import And, Claim, Has, Implies, Relation, conjuncts
from symbolic.terms.tree import Symbol
from symbolic.values.arithmetic import NoValue


@room
def judge_claim(
    claim: Formula,
    hypotheses: Sequence[Claim] = (),
    prover: Prover | None = None,
    any_layout: bool = False,
    diagnose: bool = True,
) -> Verdict:
    """Under these hypotheses and the claim's own. Without `diagnose`, no mistake is named and no condition listed.

    >>> from symbolic.formula import read_claim
    >>> judge_claim(read_claim("u^T x <= ||x||", "u, x: d; ||u|| = 1")).reason
    'Cauchy–Schwarz, and ||u|| = 1'
    >>> judge_claim(read_claim("u^T x <= ||x||", "u, x: d")).holds_if
    '||u|| = 1'
    """
    glossary = replace(claim.glossary, hypotheses=tuple(dict.fromkeys([*claim.glossary.hypotheses, *hypotheses])))
    node, prover = claim.node, prover or Prover()
    claim = Formula(node, glossary)
    with budget():
        if (
            isinstance(node, Relation)
            and node.sign == "="
            and node.left.shape in (node.right.shape, node.right.shape[::-1])
        ):
            verdict = _equation(
                Formula(node.left, glossary), Formula(node.right, glossary), prover, any_layout, diagnose
            )
        else:
            verdict = _other(claim, prover, diagnose)
        if verdict and diagnose:
            with suppress(OutOfBudget):
                verdict = _with_conditions(verdict, claim)
    if isinstance(node, Relation | Implies):
        reference, answer = (Formula(side, glossary) for side in node.children)
        return replace(verdict, reference=reference, answer=answer)
    return replace(verdict, answer=claim)


def _equation(left: Formula, right: Formula, prover: Prover, any_layout: bool, diagnose: bool) -> Verdict:
    """A step that only narrows the domain passes, with a warning."""
    glossary = right.glossary
    if (best := judge_optimiser(left, right, prover)) is not None:
        return best
    before, after = Side(left.node), Side(right.node)
    verdict = judge_equality(after, before, glossary, prover, STEP, any_layout and bool(before.derivatives), diagnose)
    after = after if right.shape == left.shape else Side(build.transpose(right.node))
    with suppress(NoValue, OutOfBudget):
        if verdict and diagnose and lacking(after.node, before.node, glossary, prover) and narrower(after, before):
            warning = say("this step holds only where {}.", added_conditions(after, before, glossary))
            return replace(verdict, warnings=(warning,))
    return verdict


def _other(claim: Formula, prover: Prover, diagnose: bool) -> Verdict:
    node, glossary = claim.node, claim.glossary
    assert isinstance(node, Claim)
    found = judge(node, glossary.hypotheses, prover)
    verdict = in_words_of(found, glossary, [node], "This holds for all sizes and values.")
    if verdict.status == "tested":
        return replace(verdict, message=f"No proof was found, but no counterexample either, in {found.detail}.")
    point = found.counterexample
    if verdict.status != "wrong" or point is None:
        return verdict
    if isinstance(node, Has) and node.of and point.relation and node.quality.endswith(("convex", "concave")):
        ends = [
            listed([Formula(Symbol(x.name + mark, x.dims, x.properties), glossary) for x in node.of])
            for mark in ("", "'")
        ]
        verdict = replace(
            verdict, message=say(f"It is not {node.quality}: see the midpoint between {{}} and {{}}.", *ends)
        )
        mean = "the mean of the values at the two points" + ", less the bend that is asked for" * bool(node.constant)
        return verdict.with_witness(point, node.subject, "the value at the midpoint", mean)
    if diagnose and not found.refutation:
        verdict = _explained(verdict, claim, point, prover)
    if point.relation is None:
        return replace(verdict, counterexample=point.values, _witness=point)
    like = max(point.relation.children, key=lambda side: not side.is_scalar)
    return verdict.with_witness(point, like, "the left side", "the right side")


def _explained(verdict: Verdict, claim: Formula, point: Counterexample, prover: Prover) -> Verdict:
    node, glossary = claim.node, claim.glossary
    arrows = [part for part in conjuncts(node) if isinstance(part, Implies)] if isinstance(node, Claim) else []
    if len(arrows) == 2 and arrows[0].children == arrows[1].children[::-1]:
        forward, backward = (judge(arrow, glossary.hypotheses, prover) for arrow in arrows)
        failing, other = (forward, backward) if forward.status == "wrong" else (backward, forward)
        slip = slip_in(Formula(arrows[failing is backward], glossary), failing.counterexample or point, prover)
        if other and (slip is None or slip.mistake != "division"):
            message: str = say("The arrow holds one way only: {}.", Formula(arrows[other is backward], glossary))
            return replace(
                verdict, message=message, mistake="one-way", holds_if=slip.holds_if if slip is not None else ""
            )
        return verdict if slip is None else slip
    slip = slip_in(claim, point, prover)
    vague = slip is None or slip.mistake == "missing-hypothesis"
    if (
        vague
        and isinstance(node, Implies)
        and judge(Implies(node.conclusion, node.premise), glossary.hypotheses, prover).theorem
    ):
        message = "The arrow holds the other way only: the first statement can hold without the second."
        return replace(verdict, message=message, mistake="one-way", holds_if=slip.holds_if if slip is not None else "")
    return verdict if slip is None else slip


def _with_conditions(verdict: Verdict, claim: Formula) -> Verdict:
    """What the first side needs is a condition. What only the conclusion of an arrow needs is a warning too."""
    node, glossary = claim.node, claim.glossary
    arrow = node.claims[0] if isinstance(node, And) and isinstance(node.claims[0], Implies) else node
    needed = conditions_of([node], glossary)
    if isinstance(arrow, Implies):
        under = replace(glossary, hypotheses=(*glossary.hypotheses, arrow.premise))
        if added := conditions_of([arrow.conclusion], under):
            verdict = replace(verdict, warnings=(say("this step holds only where {}.", listed(added)),))
    return replace(verdict, conditions=tuple(dict.fromkeys([*needed, *verdict.conditions])))
