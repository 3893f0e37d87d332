"""Sums over the steps of a sequence: adding up what holds at each step, and letting the result telescope."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial

from proofs.kernel import algebra, axioms, logic
from proofs.kernel.theorem import Refusal, Theorem
from proofs.tactics.equations import matches
from proofs.tactics.facts import Fact
from proofs.tactics.knowledge import KINDS, Knowledge
from proofs.tactics.polynomials import generics
from proofs.tactics.sight import Sight
from symbolic.index.forms import POSITION, RANGE, SUM, NoProof, mask_of, minus, single
from symbolic.terms import build
from symbolic.terms.binders import Infinity, Series
from symbolic.terms.claims import ForAll, Implies, Relation, conjuncts
from symbolic.terms.tree import Node, Symbol
from symbolic.terms.walk import fresh_like, substitute

_MOST_SUMS = 3


def added_up(known: Knowledge, sight: Sight, goal: int = 0) -> Iterator[Fact]:
    """Sums over the ranges in sight that may turn out not to be negative: of the rules, or else of a goal's terms."""
    found: dict[Series, None] = {}
    for total in [s for s in sight.numbers(Series) if not generics(s) and not s.contains(Infinity)][:_MOST_SUMS]:
        t = fresh_like(total.variable, total, *known.assumed)
        assert isinstance(t, Symbol)
        body = substitute(total.body, {total.variable: t})
        for term in _from_goal(known, total, t, goal) if goal else _from_rules(known, body):
            found[Series(t, total.start, total.stop, term)] = None
    for whole in found:
        if form := known.form(whole):
            yield Fact(form, ">=", (), cache(partial(_summed, known, whole)), 1)


def _summed(known: Knowledge, whole: Series) -> Theorem:
    theorem = axioms.summed(whole)
    return known.settle(logic.discharge(theorem, known.search(theorem.hypotheses[0])))


def _from_rules(known: Knowledge, body: Node) -> Iterator[Node]:
    """The gaps of what holds at every step, at the steps that make its members meet those of the body."""
    for item in known.rules:
        rule = item.claim
        assert isinstance(rule, ForAll)
        if isinstance(rule.variable, Symbol) and rule.variable.is_scalar:
            for value in list(dict.fromkeys(matches(known, Sight([body]), rule, rule.variable)))[:2]:
                said = rule.claim.conclusion if isinstance(rule.claim, Implies) else rule.claim
                for part in conjuncts(said):
                    with suppress(Refusal):
                        gap = substitute(algebra.gap(part), {rule.variable: value})
                        yield from (gap, build.neg(gap)) if part.parts[0] == "=" else (gap,)


def _from_goal(known: Knowledge, total: Series, t: Symbol, goal: int) -> Iterator[Node]:
    """What the goal would say if all the terms were equal."""
    count = build.add(build.sub(total.stop, total.start), build.ONE)
    for item in known.comparisons:
        claim = item.claim
        if item.goal == goal and isinstance(claim, Relation) and claim.sign in KINDS and claim.sign != "=":
            alike = [s for s in Sight([claim]).of(Series) if (s.start, s.stop) == (total.start, total.stop)]
            terms: dict[Node, Node] = {s: build.mul(count, substitute(s.body, {s.variable: t})) for s in alike}
            yield from [build.neg(substitute(algebra.gap(claim), terms))] if total in alike else ()


def aligned(known: Knowledge) -> Iterator[Fact]:
    """What the index form knows by itself of each sum over a range: that it splits, shifts and telescopes."""
    polynomials, forms = known.polynomials, []
    for fact in known.facts:
        if mask_of(fact.form) & (RANGE | POSITION) and len(fact.scope) < 2:
            with suppress(NoProof):
                forms.append(polynomials.total(fact.form, fact.scope))
    for factor in dict.fromkeys(f for form in forms for monomial in form for f, _ in monomial):
        whole = single(factor)
        if factor.atom.kind in (RANGE, SUM) and not factor.indices and mask_of(whole) & (RANGE | POSITION):
            with suppress(NoProof):
                if difference := minus(whole, polynomials.aligned(whole)):
                    yield Fact(difference, "=", (), None, 1)
