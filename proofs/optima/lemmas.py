"""Small proofs that the argument for an optimum is put together from. The kernel checks each step."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from proofs.kernel import algebra, axioms, logic, meanings
from proofs.kernel.algebra import Summand
from proofs.kernel.convexity import Bends
from proofs.kernel.existence import requirements
from proofs.kernel.theorem import Refusal, Theorem
from proofs.optima.problem import at
from proofs.tactics import find_proof
from proofs.tactics.derivatives import with_sides
from symbolic.index import Prover
from symbolic.refutation import refute_claim
from symbolic.simplify.entries import pick
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build, tree
from symbolic.terms.claims import And, Claim, ForAll, Has, Or, Relation, conjuncts
from symbolic.terms.existence import Signs
from symbolic.terms.tree import Node, Symbol
from symbolic.terms.walk import nodes, rewrite, substitute

_ONE_LEMMA = 20_000  # units of work


class Unproved(Exception):
    """No proof of a lemma was found."""


class Lemmas:
    """Each theorem that it gives has no hypothesis but those that are `known`."""

    def __init__(self, known: Sequence[Claim], prover: Prover) -> None:
        self.known = dict.fromkeys([*conjuncts(*known), *(need for claim in known for need in requirements(claim))])
        self.prover = prover
        self._shown: dict[Claim, Theorem | None] = {}

    def assuming(self, *claims: Claim) -> Lemmas:
        more = Lemmas([*self.known, *claims], self.prover)
        more._shown = {claim: theorem for claim, theorem in self._shown.items() if theorem}
        return more

    def prove(self, claim: Claim) -> Theorem:
        if claim in self.known:
            return logic.assume(claim)
        if claim not in self._shown:
            self._shown[claim] = None  # also while it is being proved
            with suppress(Refusal, Unproved):
                self._shown[claim] = self._found(claim)
        if (theorem := self._shown[claim]) is None:
            raise Unproved
        return theorem

    def shows(self, claim: Claim) -> bool:
        """Whether it is proved. What fails at a glance is not searched for."""
        with suppress(Unproved):
            return refute_claim(claim, list(self.known), glance=True).status != "wrong" and bool(self.prove(claim))
        return False

    def settle(self, theorem: Theorem) -> Theorem:
        """The theorem with each hypothesis proved that is not known."""
        for needed in theorem.hypotheses:
            if needed not in self.known:
                theorem = logic.discharge(theorem, self.prove(needed))
        return theorem

    def _found(self, claim: Claim) -> Theorem | None:
        if isinstance(claim, Has) and claim.quality == "positive" and (meant := meanings.meaning(claim)):
            return self.settle(meanings.pack(claim, self.prove(meant)))
        if isinstance(claim, And):
            return logic.conjunction(claim, *map(self.prove, conjuncts(claim)))
        if isinstance(claim, Or) and (option := next(filter(self.shows, claim.claims), None)):
            return logic.disjunction(claim, self.prove(option))
        if isinstance(claim, Relation) and claim.sign == "=":
            with suppress(Refusal, Unproved):
                return self.settle(algebra.identity(claim.left, claim.right, self.prover))
            with suppress(Refusal, Unproved):
                if claim.right.contains(tree.Apply) and not any(map(_is_piecewise, nodes(claim))):
                    return self.with_positive_bases(claim, {})
        if isinstance(claim, Relation) and (plain := rewrite(claim, _without_zeros)) is not claim:
            return self.settle(with_sides(self.prove(plain), claim, self.prover))  # type: ignore[arg-type]
        if isinstance(claim, Relation) and claim.sign in (">", ">=", "!=") and claim.right is build.ZERO:
            with suppress(Refusal, Unproved):
                return self._by_factors(claim)
        if isinstance(claim, Relation | ForAll) and any(map(_is_piecewise, nodes(claim))):
            with suppress(Refusal, Unproved):
                return self._by_pieces(claim)
        return self._searched(claim, _ONE_LEMMA * (3 if isinstance(claim, Bends) else 1))

    def _searched(self, claim: Claim, work: int) -> Theorem | None:
        helpful = {
            c: t
            for c, t in self._shown.items()
            if t and isinstance(c, Relation) and c.sign != "=" and c.left in set(nodes(claim))
        }
        theorem = find_proof(claim, [*self.known, *helpful], self.prover, work)
        return theorem and self.settle(theorem)

    def _by_factors(self, claim: Relation) -> Theorem:
        """A product, a quotient or a power is positive if its parts are."""
        names: dict[Node, Node] = {}

        def hide(node: Node) -> None:
            if Signs().entries(node) == 2:
                return
            known = node is not claim.left and Relation(">", node, build.ZERO) in self.known
            inner = node.children[:1] if isinstance(node, tree.Power) else node.children
            root = isinstance(node, tree.Apply) and node.function == "sqrt"
            if (
                not known
                and (root or isinstance(node, tree.Mul | tree.Div | tree.Power))
                and all(c.is_scalar for c in inner)
            ):
                for child in inner:
                    hide(child)
            else:
                names.setdefault(node, build.symbol(f"#factor{len(names)}", properties=["positive"]))

        hide(claim.left)
        if (
            claim.left in names
            or not names
            or not all(self._is_plain(Relation(">", part, build.ZERO)) for part in names)
        ):
            return self.settle(algebra.evident(claim))
        return self.instance(substitute(claim, names), [], {name: part for part, name in names.items()})  # type: ignore[arg-type, misc]

    def _by_pieces(self, claim: Claim) -> Theorem:
        """Entry by entry, with each max, min, sign and absolute value replaced by what it is in each case."""
        if isinstance(claim, ForAll):
            return logic.generalise(claim.variable, self.prove(claim.claim))
        assert isinstance(claim, Relation)
        if not claim.compares_scalars and (meant := meanings.meaning(claim)):
            return self.settle(meanings.pack(claim, self.prove(meant)))
        if (entries := rewrite(claim, _entered)) is not claim:
            return self.settle(with_sides(self.prove(entries), claim, self.prover))  # type: ignore[arg-type]
        outer = (n for n in nodes(claim) if _is_piecewise(n) and n.is_scalar and n.free <= claim.free)
        part = next((n for n in outer if not any(map(_is_piecewise, nodes(*n.children)))), None)
        if part is None:
            raise Unproved
        split, hole = self.settle(axioms.pieces(part)), meanings.any_value("#piece", part.shape, claim)
        template, options = substitute(claim, {part: hole}), split.conclusion.children
        if part in nodes(template):  # a sum binds an index of it that is also free, so no case is rid of it
            raise Unproved
        settled = next((o for o in options if self._is_plain(o.children[0])), None)  # type: ignore[arg-type]
        branches = []
        for option in options:
            (case, value), chosen = option.children, logic.assume(option)  # type: ignore[arg-type]
            assert isinstance(case, Claim) and isinstance(value, Relation) and isinstance(template, Claim)
            inner = self.assuming(case)
            if settled not in (None, option) and (opposite := logic.negation(case)) and self._is_plain(opposite):
                theorem = logic.absurd(claim, logic.clash(logic.assume(case), self.prove(opposite)))
            else:
                there = inner.prove(substitute(template, {hole: value.right}))  # type: ignore[arg-type]
                theorem = logic.rewrite(there, template, hole, logic.conjunct(chosen, value))
            branches.append(
                logic.discharge(theorem, logic.conjunct(chosen, case)) if case in theorem.hypotheses else theorem
            )
        return self.settle(logic.cases(split, *branches))

    def by_cases(self, claim: Claim, choice: Or) -> Theorem:
        """Under each alternative of a known "or". Where that gives a name its value, the value is put in."""
        branches = []
        for option in choice.claims:
            if isinstance(option, Relation) and option.sign == "=" and isinstance(x := option.left, Symbol):
                hole, there = meanings.any_value("#x", x.shape, claim), self.prove(at(claim, {x: option.right}))
                branches.append(logic.rewrite(there, at(claim, {x: hole}), hole, logic.assume(option)))
                continue
            theorem = self.assuming(option).prove(claim)
            for part in conjuncts(option):
                if part is not option and part in theorem.hypotheses:
                    theorem = logic.discharge(theorem, logic.conjunct(logic.assume(option), part))
            branches.append(theorem)
        return logic.cases(logic.assume(choice), *branches)

    def _is_plain(self, claim: Claim) -> bool:
        if claim not in self.known and not self._shown.get(claim) and (theorem := self._searched(claim, 0)):
            self._shown[claim] = theorem
        return claim in self.known or bool(self._shown.get(claim))

    def with_positive_bases(self, link: Relation, point: Mapping[Symbol, Node]) -> Theorem:
        """An identity between powers and logarithms at a point, which holds since their bases are positive."""
        logarithms = (n.arg for n in nodes(link.right) if isinstance(n, tree.Apply) and n.function == "log")
        wholes = (
            base.arg if isinstance(base, tree.Entry) and not base.free <= link.free else base for base in logarithms
        )
        bases = [base for base in wholes if base.free <= link.free and Signs().entries(base) < 2]
        names = {base: build.symbol(f"#base{k}", *base.shape, ["positive"]) for k, base in enumerate(bases)}
        general = substitute(link, dict(names.items()))
        assert isinstance(general, Relation)
        values = {name: at(base, point) for base, name in names.items()} | dict(point)
        values = {name: value for name, value in values.items() if name in general.free}
        return self.instance(
            general, [], values, lambda apart: apart.settle(algebra.identity(general.left, general.right, self.prover))
        )

    def adding_up(self, claim: Relation, *parts: Theorem | Summand) -> Theorem:
        """A claim whose gap is identically the sum of these theorems' gaps."""
        certificate = [part if isinstance(part, Summand) else Summand(build.ONE, (part,)) for part in parts]
        return self.settle(algebra.combine(claim, certificate, self.prover))

    def instance(
        self,
        claim: Claim,
        premises: Sequence[Claim],
        values: Mapping[Symbol, Node],
        proof: Callable[[Lemmas], Theorem] | None = None,
    ) -> Theorem:
        """The claim at these values. It is proved for any that meet the premises, which hides their form."""
        apart = Lemmas([c for c in self.known if c.free.isdisjoint(values)], self.prover)
        premises = list(dict.fromkeys([*premises, *(c for c in requirements(claim) if c not in apart.known)]))
        general = proof(apart.assuming(*premises)) if proof else apart.assuming(*premises).prove(claim)
        used = [c for c in general.hypotheses if not c.free.isdisjoint(values)]
        for premise in used:
            general = logic.implication(premise, general)
        for name in reversed(list(values)):
            general = logic.generalise(name, general)
        for value in values.values():
            general = logic.instantiate(general, value)
        for _ in used:
            general = logic.consequence(general)
        return self.settle(general)


def is_evident(claim: Claim) -> bool:
    with suppress(Refusal):
        return not algebra.evident(claim).hypotheses
    return False


def _is_piecewise(node: Node) -> bool:
    return isinstance(node, tree.Extreme) or (isinstance(node, tree.Apply) and node.function in ("abs", "sign", "relu"))


def _without_zeros(node: Node) -> Node:
    """A tangent's conditions come with the term `0 (x - a)`."""
    kept = [term for term in build.terms_of(node) if build.coefficient(term)[0] != 0]
    return kept[0] if len(kept) == 1 and kept[0].shape == node.shape else node


def _entered(node: Node) -> Node:
    if isinstance(node, tree.Entry) and not isinstance(node.arg, Symbol):
        return pick(node.arg, node.row, node.column, Tidy())
    return node
