"""What is known at one point of a proof, sorted by how the search can use it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from itertools import count

from outcomes.budget import OutOfBudget, budget
from proofs.kernel import algebra, axioms, logic, meanings
from proofs.kernel.algebra import Summand
from proofs.kernel.theorem import Refusal, Theorem
from proofs.tactics.derivatives import worked_out
from proofs.tactics.facts import Fact, FactorSigns, Kind, Proof
from proofs.tactics.polynomials import Polynomials, generics, unused_generic
from proofs.tactics.products import Product
from proofs.tactics.readback import Readback, Stuck
from symbolic.index import Prover
from symbolic.index.forms import Form
from symbolic.index.signs import UNKNOWN, power_sign
from symbolic.terms import build, tree
from symbolic.terms.claims import And, Claim, ForAll, Has, Implies, Or, Relation, conjuncts
from symbolic.terms.existence import Signs
from symbolic.terms.tree import Index, Node
from symbolic.terms.walk import substitute

_MOST_GENERICS = 3
_ONE_PART = 50_000  # units of work
KINDS: dict[str, Kind] = {"=": "=", "<=": ">=", ">=": ">=", "<": ">", ">": ">"}


@dataclass
class Session:
    """What all parts of one search share. `quickly` proves side conditions."""

    prover: Prover
    quickly: Callable[[Knowledge, Claim], Theorem | None]
    thoroughly: Callable[[Knowledge, Claim], Theorem | None]
    polynomials: Polynomials
    pending: set[Claim] = field(default_factory=set)
    settled: dict[tuple[frozenset[Claim], Claim], Theorem | None] = field(default_factory=dict)  # by what is assumed
    goals: Iterator[int] = field(default_factory=lambda: count(1))
    chaining: bool = False  # whether the premise of an implication is being looked into

    def __post_init__(self) -> None:
        self.readback = Readback(self.polynomials)


@dataclass(frozen=True)
class Item:
    """A theorem whose side conditions are still to be proved, from what was known before it."""

    theorem: Theorem
    before: Knowledge
    cost: int = 0
    goal: int = 0

    @property
    def claim(self) -> Claim:
        return self.theorem.conclusion

    def settled(self) -> Theorem:
        return self.before.settle(self.theorem)


class Knowledge:
    """Never changed once it is made, but for its memory of what has been proved from it."""

    def __init__(self, session: Session, assumed: Iterable[Claim], positive: Sequence[Theorem] = ()) -> None:
        self.session, self.polynomials, self.readback = session, session.polynomials, session.readback
        self.assumed = dict.fromkeys(assumed)
        self.positive = tuple(positive)
        self._twins = algebra.positive_twins(positive)
        self.shown: dict[Claim, Item] = {}
        self.proved: dict[Claim, Theorem | None] = {}
        self.sources: list[Item] = []  # whole, as they came
        self.comparisons: list[Item] = []  # of numbers
        self.equations: list[Item] = []  # of any shape
        self.rules: list[Item] = []  # for all values of a symbol
        self.implications: list[Item] = []
        self.alternatives: list[Item] = []
        self.qualities: list[Item] = []
        self.facts: list[Fact] = []
        self.signs = FactorSigns(session.polynomials)
        self.digested = 0  # the comparisons that are facts by now

    def _child(self) -> Knowledge:
        child = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list | dict | FactorSigns):
                setattr(child, name, value.copy())
        child.proved = {claim: theorem for claim, theorem in self.proved.items() if theorem}
        return child

    def restarted(self, positive: Sequence[Theorem], sources: Iterable[Item]) -> Knowledge:
        """The same assumptions, with other theorems drawn from them."""
        return Knowledge(self.session, self.assumed, positive).with_items(sources)

    def apart_from(self, variable: Node) -> Knowledge:
        """Without what is assumed of a name, so that it can stand for any value."""
        if not any(variable in claim.free for claim in self.assumed):
            return self
        kept = [claim for claim in self.assumed if variable not in claim.free]
        return Knowledge(self.session, ()).assuming(*kept)

    def assuming(self, *claims: Claim, goal: int = 0) -> Knowledge:
        child = self._child()
        child.assumed |= dict.fromkeys(claims)
        before = child._child()
        for claim in claims:
            child._add_source(Item(logic.assume(claim), before, goal=goal))
        return child

    def knowing(self, theorems: Iterable[Theorem], cost: int = 0) -> Knowledge:
        return self.with_items(Item(theorem, self, cost) for theorem in theorems)

    def with_items(self, items: Iterable[Item]) -> Knowledge:
        child = self._child()
        for item in items:
            child._add_source(item)
        return child

    def with_facts(self, facts: Iterable[Fact]) -> Knowledge:
        child = self._child()
        child.facts += facts
        return child

    def _add_source(self, item: Item) -> None:
        if item.claim not in self.shown or item.goal:
            self.sources.append(item)
            self._add(item)

    def _add(self, item: Item) -> None:
        theorem, claim = item.theorem, item.claim
        if claim in self.shown and self.shown[claim].goal >= item.goal:
            return
        self.shown.setdefault(claim, item)

        def then(next_theorem: Theorem) -> None:
            self._add(replace(item, theorem=next_theorem))

        with suppress(Refusal, Stuck):
            if (plain := logic.plain(claim)) is not claim and isinstance(plain, Claim):
                then(logic.restate(theorem, plain))
            elif isinstance(claim, And):
                for part in conjuncts(claim):
                    then(logic.conjunct(theorem, part))
            elif isinstance(claim, ForAll):
                if not isinstance(claim.variable, Index):
                    self.rules.append(item)
                elif self.polynomials.is_listed(claim.variable):
                    for k in range(int(claim.variable.size)):
                        then(logic.instantiate(theorem, build.number(k + 1)))
                elif len(generics(claim)) < _MOST_GENERICS:
                    then(logic.instantiate(theorem, unused_generic(claim.variable.size, claim)))
            elif isinstance(claim, Implies | Or):
                (self.implications if isinstance(claim, Implies) else self.alternatives).append(item)
            elif isinstance(claim, Relation) and claim.contains(tree.Derivative, tree.Differential):
                then(worked_out(theorem, self.session.prover))
            else:
                if isinstance(claim, Has):
                    self.qualities.append(item)
                elif isinstance(claim, Relation) and claim.sign == "=":
                    self.equations.append(item)
                if meanings.meaning(claim):
                    then(meanings.unpack(theorem))
                elif isinstance(claim, Relation):
                    self.comparisons.append(item)
                    if claim.sign == "!=":
                        self._add(Item(logic.discharge(axioms.distance(*claim.children), theorem), item.before, 1))

    def settle(self, theorem: Theorem) -> Theorem:
        """The theorem with no hypothesis but those that are assumed here."""
        for hypothesis in theorem.hypotheses:
            if hypothesis not in self.assumed:
                theorem = logic.discharge(theorem, self.need(hypothesis))
        return theorem

    def need(self, claim: Claim) -> Theorem:
        if (proof := self.session.quickly(self, claim)) is None:
            raise Stuck
        return proof

    def search(self, claim: Claim) -> Theorem:
        """The same, for a claim that may be hard."""
        with suppress(OutOfBudget), budget(_ONE_PART):
            if proof := self.session.thoroughly(self, claim):
                return proof
        raise Stuck

    def form(self, node: Node) -> Form | None:
        declared = substitute(node, self._twins) if self._twins else node
        self.readback.meet(declared)
        return self.polynomials.of(declared)

    def node(self, form: Form) -> Node:
        return self._undeclared(self.readback.form(form))

    def _undeclared(self, node: Node) -> Node:
        return substitute(node, {twin: symbol for symbol, twin in self._twins.items()}) if self._twins else node

    def positive_in(self, *parts: Node) -> list[Theorem]:
        free = frozenset().union(*(part.free for part in parts))
        return [theorem for theorem in self.positive if not free.isdisjoint(theorem.conclusion.free)]

    def identity(self, left: Node, right: Node) -> Theorem:
        return self.settle(algebra.identity(left, right, self.session.prover, self.positive_in(left, right)))

    def combine(self, claim: Relation, products: Iterable[tuple[Fraction, Product]]) -> Theorem:
        """Put a certificate to the kernel."""
        products = [(weight, product) for weight, product in products if all(fact.proof for fact in product.facts)]
        strict = [
            p for _, p in products if all(f.kind == ">" for f in p.facts) and self.signs.of_monomial(p.multiplier)[1]
        ]
        chosen = min(strict, key=lambda p: len(p.multiplier)) if strict and claim.sign in ("<", ">") else None
        certificate = [self._summand(weight, product, product is chosen) for weight, product in products]
        parts = [claim, *(part for s in certificate for part in (s.weight, *(fact.conclusion for fact in s.facts)))]
        return self.settle(algebra.combine(claim, certificate, self.session.prover, self.positive_in(*parts)))

    def deduced(self, form: Form, kind: Kind, products: Sequence[tuple[Fraction, Product]]) -> Proof:
        """The proof of a fact that is a sum of products of others."""
        return cache(lambda: self.combine(Relation(kind, self.node(form), build.ZERO), products))

    def _summand(self, weight: Fraction, product: Product, strictly: bool) -> Summand:
        facts = [fact.proof() for fact in product.facts if fact.proof]
        if any(fact.kind == "=" for fact in product.facts):
            return Summand(self.node({product.multiplier: weight * product.side}), tuple(facts), product.scope)
        parts: list[Node] = [build.number(weight)]
        for factor, exponent in product.multiplier:
            own, sign = power_sign(factor, exponent), self.signs.of(factor)
            if sign and own <= strictly and (sign.strict or own == UNKNOWN):
                if exponent == 1 or not sign.strict:
                    facts.append(sign.proof())
                    exponent -= 1
                else:
                    facts.append(self.power(sign.proof(), Fraction(exponent)))
                    continue
            part = self.readback.power(factor, exponent)
            if Signs().entries(part) > strictly:
                parts.append(self._undeclared(part))
            else:
                facts.append(self.need(Relation(">" if strictly else ">=", self._undeclared(part), build.ZERO)))
        return Summand(build.mul(*parts), tuple(facts), product.scope)

    def power(self, sign: Theorem, exponent: Fraction) -> Theorem:
        base = algebra.gap(sign.conclusion)
        wanted = Relation(">", base, build.ZERO)
        if sign.conclusion is not wanted:
            sign = self.settle(algebra.combine(wanted, [Summand(build.ONE, (sign,))], self.session.prover))
        return logic.discharge(axioms.positive_power(base, build.number(exponent)), sign)
