"""A proposed optimiser: the claim that it is allowed, and that no allowed point does better."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from outcomes.errors import InputError
from proofs.answers.diagnosis import diagnose
from proofs.answers.verdict import Verdict, unrefuted
from proofs.judge import Judgement, judge
from proofs.kernel.algebra import is_smooth
from proofs.optima.cases import Outcome, Values, can_bind, fails_somewhere
from proofs.optima.dual import Dual
from proofs.optima.linear import inverse_of, is_affine
from proofs.optima.optimality import Optimality, judged, unbeaten
from proofs.optima.optimum import said
from proofs.optima.posing import DISCRETE, pose
from proofs.optima.problem import at
from proofs.optima.solving import Solver
from proofs.optima.working import Section, same
from symbolic.formula import Formula
from symbolic.index import Prover
from symbolic.printing.sentence import say
from symbolic.refutation import Side, refute_claim, witness
from symbolic.terms import build, tree
from symbolic.terms.binders import Extremum, Optimiser
from symbolic.terms.claims import Claim, Has, Relation, all_of
from symbolic.terms.shapes import describe, is_matrix
from symbolic.terms.tree import Derivative, Node, Symbol
from symbolic.values.pair import Counterexample


class Objective:
    """An `argmin`, `argmax`, `min` or `max`, with what is worked out from it once for all answers."""

    def __init__(self, reference: Formula) -> None:
        assert isinstance(reference.node, Optimiser | Extremum)
        if not isinstance(reference.node.variable, Symbol):
            raise InputError("an answer cannot be compared with the best value of an index")
        self.reference, self.glossary, self.variable = reference, reference.glossary, reference.node.variable
        self.problem = pose(reference, exactly=True).problem
        self.unknown = self.problem.unknowns[0]  # the variable, with constraints in place of some properties
        self.noun = f"{self.problem.sense}imiser"
        self.gradient = Side(Derivative(self.problem.objective, self.unknown, 1, None))

    def show(self, node: Node) -> Formula:
        return Formula(node, self.glossary)

    def holds_unknown(self, node: Node) -> bool:
        return not node.free.isdisjoint([self.variable, *self.problem.unknowns])

    @cached_property
    def solver(self) -> Solver:
        """A quadratic has an optimum only if it curves the right way, so the question takes that for granted."""
        problem, x, solver = self.problem, self.unknown, Solver(self.problem)
        if problem.unknowns[1:] or problem.constraints or is_matrix(x.shape) or not self.is_free:
            return solver
        if not is_affine(gradient := solver.algebra.gradient(problem.objective, x), x):
            return solver
        hessian = solver.algebra.short(solver.algebra.gradient(gradient, x))
        hessian = hessian if problem.sense == "min" else solver.algebra.short(build.neg(hessian))
        curved, known = (
            Relation(">" if x.is_scalar else ">>", hessian, build.zeros(hessian.shape)),
            solver.asked.hypotheses,
        )
        if fails_somewhere(Relation(">=" if x.is_scalar else ">>=", *curved.children), known) and witness(
            [*known, curved]
        ):
            solver = Solver(problem.assuming([*solver.granted, curved]))
        return solver

    @cached_property
    def is_free(self) -> bool:
        """Whether the gradient must be zero at an optimiser: there is no kink, and no constraint can bind."""
        problem = self.problem
        smooth = is_smooth(problem.objective, frozenset(problem.unknowns))
        return smooth and not self.unknown.properties & DISCRETE and not any(map(can_bind, problem.region))

    @cached_property
    def _ours(self) -> Outcome:
        with suppress(InputError):
            if not self.unknown.properties & DISCRETE:
                return self.solver.outcome
        return Outcome()

    @cached_property
    def best(self) -> Values | None:
        """Our own solution, if a search finds no fault with it."""
        if not (values := self._ours.values):
            return None
        asked, known = self.solver.asked, [*self.solver.asked.hypotheses, *self.solver.assumed]
        if any(fails_somewhere(claim, known) for claim in asked.met_by(values)):
            return None
        return values if refute_claim(unbeaten(asked, values), [*known, *asked.region]) else None

    @property
    def solution(self) -> Node | None:
        return self.best[self.unknown] if self.best else None

    @cached_property
    def lagrangian(self) -> Formula | None:
        found = self.solver.lagrangian
        return found.problem.show(found.node) if found.of_constraints else None

    @cached_property
    def dualised(self) -> tuple[Solver, Dual | None]:
        solver = Solver(self.solver.asked, for_dual=True)
        return solver, solver.dual(solver.lagrangian.node, Section(""))

    @property
    def dual(self) -> Formula | None:
        """The dual function."""
        found = self.dualised[1]
        return found.problem.show(found.problem.objective) if found else None

    @cached_property
    def granted(self) -> list[Claim]:
        """What is assumed beyond the question: what it takes for granted, and that our solution lies in the domain."""
        inside = [c for c in self.solver.assumed if not _is_invertible(c)] if self.best else []
        return [*(claim for claim in self.solver.asked.hypotheses if claim not in self.problem.hypotheses), *inside]

    @property
    def known(self) -> list[Claim]:
        return [*self.problem.hypotheses, *self.granted]

    def conditions(self, *more: Claim) -> tuple[str, ...]:
        taken = [claim for claim in self.granted if claim in self.solver.asked.hypotheses]
        rest = self.solver.unproved([*(claim for claim in self.granted if claim not in taken), *more])
        return tuple(dict.fromkeys(said(claim, self.problem) for claim in (*taken, *rest)))

    def judge(self, answer: Node, prover: Prover) -> Verdict:
        """The verdict on a proposed optimiser. Where there are several, any is right."""
        x, problem = self.unknown, self.problem
        if answer.shape != x.shape:
            message = f"This {describe(answer.shape)} cannot be the {describe(x.shape)} that is asked for."
            return self._explained(Verdict("wrong", message, "shape"), answer, prover)
        if self.holds_unknown(answer):
            return Verdict("unfinished", say("The answer still holds {}, which is to be solved for.", self.show(x)))
        if len(problem.unknowns) > 1 and not self.best:
            return Verdict(
                "undecided", "The other unknowns have no closed form that was found, so this could not be judged."
            )
        values, exists = {**(self._ours.values or {}), x: answer}, problem.existence(answer)
        for claim in filter(_is_invertible, exists):
            matrix, tidy = claim.children[0], self.solver.algebra.tidy
            if isinstance(matrix.shape[0], int) and inverse_of(tidy(matrix), tidy) is None:
                return Verdict(
                    "wrong", say("The answer exists nowhere: {} has no inverse.", self.show(matrix)), "other"
                )
        for message, point in self._objections(values, exists):
            return self._refuted(answer, message, point, prover)
        found = self.solver.certify(
            replace(self._ours, values=values), [*self.granted, *exists], self._ours if self.best else None
        )
        if found.allowed is not None and found.allowed.status == "wrong":
            return self._refuted(
                answer, f"This is not a value that {x.name} may take.", found.allowed.counterexample, prover
            )
        if found.best.status == "wrong":
            return self._refuted(answer, self._beaten, found.best.counterexample, prover)
        return replace(self._unrefuted(found), conditions=self.conditions(*exists))

    def judge_value(self, answer: Node, prover: Prover) -> Verdict | None:
        """The verdict on a proposed best value, if we know where it is taken."""
        if not self.best or not answer.is_scalar or self.holds_unknown(answer):
            return None
        problem, ours = self.problem, self.solver.optimality
        assert ours
        equal, known = (
            same(answer, at(problem.objective, self.best)),
            [*self.solver.asked.hypotheses, *self.solver.assumed],
        )
        found, conditions = judged(equal, known, prover), self.conditions(*self.solver.assumed)
        if found.status == "wrong":
            verdict = Verdict("wrong", f"This is not the formula's value at the {self.noun}.", "other")
            return verdict.with_witness(found.counterexample, answer, "the answer", f"the {problem.noun}")
        if found.theorem and ours.is_proved:
            claim = all_of(equal, *problem.met_by(self.best), unbeaten(problem, self.best))
            found = judge(
                claim,
                [*known, *problem.region],
                prover,
                [found.theorem, *filter(None, (j.theorem for j in ours.judgements))],
            )
        elif found:
            return Verdict(
                "tested", "This is the value at a point that no other was found to beat.", conditions=conditions
            )
        return replace(
            unrefuted(found, "The formula takes this value, and no allowed point does better."), conditions=conditions
        )

    @property
    def _beaten(self) -> str:
        better = "lower" if self.problem.sense == "min" else "higher"
        return f"The formula takes a {better} value elsewhere, so this is no {self.noun}."

    def _objections(self, values: Values, exists: Sequence[Claim]) -> Iterator[tuple[str, Counterexample]]:
        """What a search that knows our solution finds more surely than the judge's own."""
        problem, x = self.problem, self.unknown
        tests: list[tuple[str, Claim, list[Claim]]] = []
        tests += [(f"This is not a value that {x.name} may take.", claim, []) for claim in problem.met_by(values)]
        if self.is_free:
            slope = same(
                Derivative(at(problem.objective, {y: values[y] for y in problem.unknowns[1:]}), x, 1, values[x]),
                build.zeros(x.shape),
            )
            tests.append((f"The gradient is not zero at this point, so it is no {self.noun}.", slope, []))
        if self.best:
            rival = at(unbeaten(problem, values), self.best)
            tests.append((self._beaten, rival, problem.met_by(self.best)))
            for claim in exists if not self.best[x].contains(tree.PseudoInverse) else ():
                if _is_invertible(claim) or (isinstance(claim, Relation) and claim.sign != "!="):
                    message = say(
                        f"The answer exists only where {{}}, but the {self.noun} exists elsewhere too.",
                        said(claim, problem),
                    )
                    wide = Relation(">=", *claim.children) if isinstance(claim, Relation) else claim
                    tests.append((message, wide, self.solver.assumed))
        for words, claim, given in tests:
            if claim not in given and (point := refute_claim(claim, [*self.known, *given]).counterexample):
                yield words, point

    def _refuted(self, answer: Node, message: str, point: Counterexample | None, prover: Prover) -> Verdict:
        x, ours = self.unknown, self._ours
        if message == self._beaten:
            stationary = ours.values and not self.best and judge(same(answer, ours.values[x]), self.known, prover)
            if stationary and not self.problem.objective.free <= set(self.problem.unknowns):
                return Verdict(
                    "undecided", f"This is a stationary point, but for some values of the names no {self.noun}."
                )
        if len(self.problem.unknowns) > 1 and (ours.others or ours.free):
            return Verdict("undecided", "This is not the solution that was found, but there are several.")
        verdict = Verdict("wrong", message, "other")
        if point and point.relation:
            names = (
                ("the formula at the answer", "the formula elsewhere")
                if message == self._beaten
                else ("what it is at the answer", "what it must be")
            )
            verdict = verdict.with_witness(
                point, max(point.relation.children, key=lambda side: not side.is_scalar), *names
            )
        elif point:
            verdict = replace(verdict, counterexample=point.values, _witness=point)
        return verdict if "exists only" in message else self._explained(verdict, answer, prover)

    def _unrefuted(self, found: Optimality) -> Verdict:
        weakest: Judgement = min(found.judgements, key=lambda each: (bool(each), each.status == "proved"))
        if weakest.status == "tested":
            return Verdict("tested", f"No proof was found, but no better point either, in {weakest.detail}.")
        return unrefuted(
            weakest,
            "This point is allowed, and no allowed point does better."
            if found.allowed
            else "No point does better than this one.",
        )

    def _explained(self, verdict: Verdict, answer: Node, prover: Prover) -> Verdict:
        diagnosis = self.solution and diagnose(Side(answer), Side(self.solution), self.glossary, prover)
        if not diagnosis:
            return verdict
        correction = self.show(diagnosis.correction) if diagnosis.correction else None
        return replace(verdict, message=diagnosis.message, mistake=diagnosis.mistake, correction=correction)


def _is_invertible(claim: Claim) -> bool:
    return isinstance(claim, Has) and claim.quality == "invertible"
