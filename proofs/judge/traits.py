"""Judging that a formula is convex, concave or monotone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from proofs.judge.judgement import Judgement, undecided
from proofs.judge.numbers import as_asked, follows_plainly, of_numbers
from proofs.judge.vacuity import unless_vacuous, with_requirements
from proofs.kernel.convexity import Bends
from proofs.kernel.existence import requirements
from proofs.kernel.meanings import squared_length
from proofs.tactics import find_proof
from symbolic.index import Prover
from symbolic.refutation import refute_claim
from symbolic.refutation.logic import spelled_out
from symbolic.terms import build
from symbolic.terms.claims import Claim, ForAll, Has, Implies, Order, all_of
from symbolic.terms.tree import Node
from symbolic.terms.walk import substitute
from symbolic.values.arithmetic import NoValue

_BENDS: dict[str, Order] = {
    "convex": ">=", "concave": "<=", "strictly convex": ">", "strictly concave": "<", "strongly convex": ">=",
}  # fmt: skip


def of_a_formula(claim: Has, hypotheses: tuple[Claim, ...], prover: Prover) -> Judgement:
    """A trait such as convexity is claimed on the set where the hypotheses hold, and where the formula exists."""
    domain = [h for h in hypotheses if not h.free.isdisjoint(claim.of)]
    try:
        at_two_points = _at_two_points(claim, domain)
    except NoValue as error:
        return undecided(error.cause)
    if claim.quality.endswith("creasing"):  # two points are the definition
        return of_numbers(at_two_points, hypotheses, prover)
    provable = claim.quality in _BENDS and (claim.quality != "strongly convex" or claim.constant is not None)
    if (found := refute_claim(at_two_points, hypotheses)).status == "wrong" or not provable:
        return Judgement(found=found)
    body = claim.subject
    if claim.constant:
        body = build.sub(body, build.mul(build.HALF, claim.constant, build.add(*map(squared_length, claim.of))))
    for need in requirements(body):
        if not need.free.isdisjoint(claim.of) and not follows_plainly(need, (*hypotheses, *domain), prover):
            domain.append(need)
    bends = Bends(body, claim.of, tuple(domain), _BENDS[claim.quality])
    context = with_requirements(hypotheses, claim)
    theorem = as_asked(find_proof(bends, context, prover), bends, context)
    return unless_vacuous(theorem, claim, hypotheses) if theorem else Judgement(found=found)


def _at_two_points(claim: Has, domain: Sequence[Claim]) -> Claim:
    """What the trait says of the variables, a second point of the domain, and their midpoint."""
    said, names = spelled_out(claim), list[Node]()
    while isinstance(said, ForAll):
        names.append(said.variable)
        said = said.claim
    second: dict[Node, Node] = dict(zip(claim.of, names[len(claim.of) :], strict=True))
    middle = {x: build.mul(build.HALF, build.add(x, y)) for x, y in second.items()}
    points = [second, middle] if claim.quality in _BENDS or claim.quality == "smooth" else [second]
    inside = cast(list[Claim], [substitute(constraint, point) for point in points for constraint in domain])
    return Implies(all_of(*inside), said) if inside else said
