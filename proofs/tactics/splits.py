"""Where a search that has failed can be split: into cases, or into the terms of a sum."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from proofs.kernel import axioms, logic
from proofs.kernel.theorem import Refusal, Theorem
from proofs.tactics.knowledge import Knowledge
from proofs.tactics.polynomials import generic, generics
from proofs.tactics.readback import Stuck
from proofs.tactics.sight import Sight
from symbolic.index.forms import Form, NoProof, add_into, single
from symbolic.terms import build, tree
from symbolic.terms.claims import Claim, Implies, Relation, conjuncts
from symbolic.terms.tree import Apply


def called_for(known: Knowledge, sight: Sight) -> Iterator[Theorem]:
    """The alternatives that the claims themselves hold."""
    for attempt in _alternatives(known, sight):
        options = attempt.conclusion.children
        if not generics(attempt.conclusion) and not any(
            option in known.assumed or option in known.shown for option in options
        ):
            with suppress(Stuck):
                yield known.settle(attempt)


def _alternatives(known: Knowledge, sight: Sight) -> Iterator[Theorem]:
    yield from (item.theorem for item in known.alternatives)
    for part in reversed(sight.numbers(Apply, tree.Extreme, tree.Indicator)):
        with suppress(Refusal):
            yield axioms.pieces(part)
    for item in known.implications:
        claim = item.claim
        assert isinstance(claim, Implies)
        for premise in conjuncts(claim.premise) if not item.cost and claim.conclusion not in known.shown else ():
            if (opposite := logic.negation(premise)) and not any(
                known.session.quickly(known, c) for c in (premise, opposite)
            ):
                yield logic.either(premise)
    yield from (axioms.apart(claim.left, claim.right) for claim in unequal(known))


def unequal(known: Knowledge) -> Iterator[Relation]:
    """The claims that two numbers differ, where it is not known which is the larger."""
    for item in known.comparisons:
        claim = item.claim
        assert isinstance(claim, Relation)
        form = known.form(build.sub(claim.left, claim.right)) if claim.sign == "!=" and not item.cost else None
        if form and not (len(form) == 1 and known.signs.of_monomial(next(iter(form)))[1]):
            yield claim


def guessed(known: Knowledge, goal: int) -> Iterator[Theorem]:
    """On the value of a factor that has just two, or on whether one is 0."""
    facts = sorted((f for f in known.facts if not f.cost and not f.scope), key=lambda fact: fact.goal != goal)
    powers = [(f, e) for fact in facts for m in fact.form for f, e in m if len(m) > 1 or e != 1 or f.special]
    for factor, exponent in sorted(dict.fromkeys(powers), key=lambda power: (not power[0].special, power[1] % 1 == 0)):
        with suppress(Stuck):
            node = known.node(single(factor, 1 if exponent % 1 == 0 else exponent % 1))
            if factor.special:
                split = axioms.one_of_two(node, build.ONE, build.MINUS_ONE if factor.atom.unit else build.ZERO)
            elif not known.signs.of_power(factor, 1)[1]:
                split = logic.either(Relation("=", node, build.ZERO))
            else:
                continue
            if not any(option in known.assumed for option in split.conclusion.children):
                yield known.settle(split)


def term_by_term(known: Knowledge, goal: int) -> Iterator[Claim]:
    """A claim about each term of some sums, from which the goal would follow."""
    polynomials = known.polynomials
    goals = [fact for fact in known.facts if fact.goal == goal and not fact.scope and fact.kind != "="]
    for fact in sorted(goals, key=lambda fact: any(e < 0 and not f.atom.args for m in fact.form for f, e in m))[:1]:
        sizes = dict.fromkeys(index.size for monomial in fact.form for index in polynomials.summed(monomial))
        for size in sizes:
            with suppress(Stuck, NoProof):
                term: Form = {}
                share = polynomials.algebra.power(polynomials.algebra.size(size), -1)
                for monomial, coefficient in fact.form.items():
                    views = polynomials.views(monomial, (generic(0, size),))
                    add_into(term, {views[0]: 1} if views else polynomials.times({monomial: 1}, share), -coefficient)
                yield Relation(">=" if fact.kind == ">" else ">", known.node(term), build.ZERO)
