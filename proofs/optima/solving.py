"""From a problem to its solution and its working. No row is checked here."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from outcomes.budget import OutOfBudget, budget
from proofs.judge import Judgement
from proofs.optima.algebra import Algebra
from proofs.optima.alternatives import by_alternatives
from proofs.optima.cases import Conditions, Outcome, Values, needed
from proofs.optima.dual import Dual, dual_of, lifted
from proofs.optima.lagrangian import Lagrangian, lagrangian
from proofs.optima.lemmas import Lemmas, is_evident
from proofs.optima.optimality import Certifier, Optimality
from proofs.optima.preparing import easier, granted
from proofs.optima.problem import Problem, at
from proofs.optima.spectral import on_its_ellipsoid, solve_spectral
from proofs.optima.working import Section
from symbolic.index import Prover
from symbolic.printing.sentence import say
from symbolic.refutation import refute_claim
from symbolic.simplify.products import split
from symbolic.terms import tree
from symbolic.terms.build import ZERO
from symbolic.terms.claims import Claim, Or, Relation
from symbolic.terms.existence import Signs
from symbolic.terms.tree import Node, Symbol
from symbolic.terms.walk import nodes

_MOST_WORK = 400_000  # for solving, checks aside
_MOST_NUMBERS = 60  # unknowns and multipliers, of a problem that is solved entry by entry


class Solver:
    """`asked` has what is taken for granted among its hypotheses, and `problem` is the one that is solved."""

    def __init__(self, problem: Problem, for_dual: bool = False) -> None:
        self.granted = granted(problem)
        self.asked = problem.assuming(self.granted)
        self.easier = easier(self.asked)
        problem = self.easier.problem if self.easier else self.asked
        self.added: list[Symbol] = []
        if for_dual:
            problem, self.added = lifted(problem)
        self.lagrangian: Lagrangian = lagrangian(problem, ("alpha",) * bool(self.added))
        self.problem, self.prover = self.lagrangian.problem, Prover()
        self.algebra = Algebra(self.problem)
        self.section = Section("Solving")

    @cached_property
    def gradients(self) -> Values:
        return {x: self.algebra.gradient(self.lagrangian.node, x) for x in self.problem.unknowns}

    @cached_property
    def outcome(self) -> Outcome:
        try:
            with budget(_MOST_WORK):
                return self._solved()
        except OutOfBudget:
            return Outcome()

    def _solved(self) -> Outcome:
        conditions = Conditions(self.lagrangian, self.algebra, self.gradients)
        eigen = Section("")
        if (spectral := solve_spectral(conditions, eigen)) and spectral.values:
            self.section.parts += eigen.parts
            return spectral
        many = sum(1 if m.symbol.is_scalar else 2 for m in self.lagrangian.bounded) > 1
        found = Outcome() if self._in_numbers and (many or spectral) else conditions.solve(self.section)
        if found.values is None and (chosen := by_alternatives(self.asked, lambda p: Solver(p).outcome, self.section)):
            return chosen
        if found.values is None and (scaled := on_its_ellipsoid(self.problem)):
            return self._rescaled(scaled)
        if found.values is None and spectral:
            self.section.parts += eigen.parts
            return spectral
        if found.values is None and self._in_numbers:
            from proofs.optima.numbers import solve_numbers  # SymPy is slow to import

            found = replace(solve_numbers(conditions, self.section), outside=found.outside)
        return conditions.at_a_kink(self.section) if found.values is None and not found.impossible else found

    def _rescaled(self, scaled: Problem) -> Outcome:
        other, show = Solver(scaled), scaled.show
        self.section.say(
            say(
                "The ratio does not change with the length of {}, so fix {}.",
                *map(show, (*scaled.unknowns, *scaled.constraints)),
            )
        )
        values = other.outcome.values
        self.section.parts += other.section.parts
        return Outcome(values and {x: values[x] for x in scaled.unknowns}, spectral=other.outcome.spectral)

    @cached_property
    def _in_numbers(self) -> bool:
        names = {*self.problem.unknowns, *(m.symbol for m in self.lagrangian.multipliers)}
        parts = list(nodes(self.lagrangian.node))
        sizes = [size for part in parts for size in ([part.size] if isinstance(part, tree.Index) else part.shape)]
        if not self.lagrangian.node.free <= names or any(isinstance(size, str) for size in sizes):
            return False
        return (
            not self.lagrangian.node.contains(tree.Size)
            and sum(int(x.shape[0]) * int(x.shape[1]) for x in names) <= _MOST_NUMBERS
        )

    def needs(self, values: Values) -> list[Claim]:
        """What has to be assumed for these values to exist and lie in the domain."""
        asked = self.asked
        wanted = [*needed(asked, values), *(c for c in asked.existence(asked.objective) if not asked.moves(c))]
        wanted = [c for c in wanted if c.free or not (isinstance(c, Or) and Lemmas([], self.prover).shows(c))]
        return [claim for claim in dict.fromkeys(wanted) if claim not in asked.hypotheses and not is_evident(claim)]

    def unproved(self, assumed: list[Claim]) -> list[Claim]:
        """Those that follow neither from the hypotheses nor from the others, in their plainest form."""
        known, kept = self.asked.hypotheses, list[Claim]()
        positive = [c.left for c in known if isinstance(c, Relation) and c.sign == ">" and c.right is ZERO]
        twins = {x: Symbol(x.name, x.shape, x.properties | {"positive"}) for x in positive if isinstance(x, Symbol)}
        for claim in sorted(
            dict.fromkeys(_core(self.algebra.plain(claim)) for claim in assumed),
            key=lambda c: isinstance(c, Relation) and c.sign == "!=",
        ):
            if not is_evident(at(claim, twins)) and not Lemmas([*known, *kept], self.prover).shows(claim):
                kept.append(claim)
        return kept

    @cached_property
    def assumed(self) -> list[Claim]:
        return self.needs(self.outcome.values) if self.outcome.values else []

    @property
    def known(self) -> list[Claim]:
        return [*self.asked.hypotheses, *self.assumed]

    def certify(self, outcome: Outcome, assumed: list[Claim], ours: Outcome | None = None) -> Optimality:
        return Certifier(self.asked, self.easier, self.lagrangian, self.algebra, self.prover).judge(
            outcome, assumed, ours
        )

    @cached_property
    def optimality(self) -> Optimality | None:
        return self.certify(self.outcome, self.assumed) if self.outcome.values else None

    def dual(self, name: Node, section: Section) -> Dual | None:
        """None also if the Lagrangian's stationary point is not its best, as where it is not convex."""
        problem, found = self.problem, None
        with suppress(OutOfBudget), budget(_MOST_WORK):
            found = dual_of(self.lagrangian, name, self.algebra, self.gradients, section)
        if found is None or not self.lagrangian.multipliers:
            return None
        bound = problem.no_worse(found.problem.objective, self.lagrangian.node)
        return found if refute_claim(bound, [*problem.hypotheses, *found.conditions]) else None

    def weak_duality(self, dual: Dual) -> Judgement:
        return Certifier(self.problem, None, self.lagrangian, self.algebra, self.prover).bounded_by(dual)


def _core(claim: Claim) -> Claim:
    """`s > 0` for `sqrt(s / n) > 0`."""
    if not (isinstance(claim, Relation) and claim.sign in (">", ">=", "!=") and claim.right is ZERO):
        return claim
    if isinstance(claim.left, tree.Apply) and claim.left.function == "sqrt":
        return _core(Relation(">" if claim.sign == "!=" else claim.sign, claim.left.arg, ZERO))
    term, signs = split(claim.left), Signs()
    unsure = [(base, power) for base, power in term.scalars.items() if signs.entries(base) < 2]
    if term.chain or term.coefficient <= 0 or len(unsure) != 1 or unsure[0][0] is claim.left or unsure[0][1] % 2 == 0:
        return claim
    return _core(Relation(claim.sign, unsure[0][0], ZERO)) if unsure[0][1] > 0 or claim.sign != ">=" else claim
