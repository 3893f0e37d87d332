"""A claim about the k-th member of a sequence, from its start and its step."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from proofs.kernel import logic
from proofs.kernel.theorem import Refusal, Theorem
from proofs.tactics.derivatives import with_sides
from proofs.tactics.knowledge import Knowledge
from proofs.tactics.readback import Stuck
from proofs.tactics.search import Effort, prove
from symbolic.terms import build, tree
from symbolic.terms.binders import Series, SeriesProduct
from symbolic.terms.calls import Call
from symbolic.terms.claims import Claim, ForAll, Implies, Relation, all_of
from symbolic.terms.tree import Node, Symbol
from symbolic.terms.walk import fresh_like, nodes, rewrite, substitute

_COUNTER = build.symbol("#count", properties=["natural"])


def _with_ranges(claim: Claim) -> Claim:
    """A relation with each sum over the members of a sequence as one whose end can move."""

    def ranged(node: Node) -> Node:
        if isinstance(node, tree.Sum) and not node.conditions and node.contains(Call):
            lengths = {size for part in nodes(claim) for size in part.shape}
            if node.index.size not in lengths:
                t = fresh_like(build.symbol("t", properties=["integer"]), claim, node)
                assert isinstance(t, Symbol)
                return Series(t, build.ONE, build.size(node.index.size), substitute(node.body, {node.index: t}))
        return node

    changed = rewrite(claim, ranged) if isinstance(claim, Relation) else claim
    assert isinstance(changed, Claim)
    return changed


def counters(claim: Claim) -> Iterator[Node]:
    """The whole numbers that say which member of a sequence, how many terms or which power."""
    claim = _with_ranges(claim)
    places: list[Node] = []
    for part in nodes(claim):
        if isinstance(part, Call) and part.function.is_sequence:
            places += part.arguments
        elif isinstance(part, Series | SeriesProduct | tree.Power):
            places.append(part.exponent if isinstance(part, tree.Power) else part.stop)
    sizes = {size for part in nodes(claim) for size in (*part.shape, getattr(part, "size", 1))}
    for name in nodes(*places):
        counts = isinstance(name, Symbol) and name in claim.free and name.is_scalar and name.has("integer")
        if counts or (isinstance(name, tree.Size) and name.name not in sizes):
            yield name


def by_induction(known: Knowledge, claim: Claim) -> Theorem | None:
    ranged = _with_ranges(claim)
    for name in list(counters(ranged))[:2]:
        with suppress(Refusal, Stuck):
            if theorem := _up_to(known, ranged, name) or _on(known, ranged, name):
                return (
                    known.settle(with_sides(theorem, claim, known.session.prover))
                    if isinstance(claim, Relation)
                    else theorem
                )
    return None


def _up_to(known: Knowledge, claim: Claim, last: Node) -> Theorem | None:
    """Where the hypotheses hold only before step K, the claim is carried up to K, which stays as it is."""
    if not any(isinstance(assumed, ForAll) and last in nodes(assumed) for assumed in known.assumed):
        return None
    k = fresh_like(_COUNTER, claim, *known.assumed)
    assert isinstance(k, Symbol)
    at_k, following = substitute(claim, {last: k}), build.add(k, build.ONE)
    assert isinstance(at_k, Claim)
    whole = Implies(Relation("<=", k, last), at_k)
    at_start, at_next = (cast(Implies, substitute(whole, {k: value})) for value in (build.ZERO, following))
    base = prove(known, at_start, Effort())
    before = base and known.assuming(at_next.premise)
    step = before and prove(before.assuming(at_k), at_next.conclusion, Effort())
    if not base or not before or not step:
        return None
    earlier = logic.discharge(logic.consequence(logic.assume(whole)), before.need(whole.premise))
    step = logic.implication(at_next.premise, logic.discharge(step, earlier))
    theorem = known.settle(logic.consequence(logic.instantiate(logic.induction(ForAll(k, whole), base, step), last)))
    return theorem if theorem.conclusion is claim else None


def _on(known: Knowledge, claim: Claim, name: Node) -> Theorem | None:
    """What is assumed of the counter becomes part of the claim that is carried from step to step."""
    k = name if isinstance(name, Symbol) and name.properties == {"natural"} else _COUNTER
    own = [
        assumed
        for assumed in known.assumed
        if name in assumed.free or (name in nodes(assumed) and isinstance(assumed, Relation))
    ]
    if k is not name and known.session.quickly(known, least := Relation(">=", name, build.ONE)):
        own.append(least)
    rest = Knowledge(known.session, ()).assuming(*(assumed for assumed in known.assumed if assumed not in own))
    whole = substitute(Implies(all_of(*own), claim) if own else claim, {name: k})
    at_start, at_next = (substitute(whole, {k: value}) for value in (build.ZERO, build.add(k, build.ONE)))
    assert isinstance(whole, Claim) and isinstance(at_start, Claim) and isinstance(at_next, Claim)
    base = prove(rest, at_start, Effort())
    step = base and prove(rest.assuming(whole), at_next, Effort())
    if not base or not step:
        return None
    theorem = logic.instantiate(logic.induction(ForAll(k, whole), base, step), name)
    theorem = known.settle(logic.consequence(theorem) if own else theorem)
    return theorem if theorem.conclusion is claim else None
