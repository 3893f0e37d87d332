"""A proposed minimiser, checked by substitution, and where that is not enough by a search for a lower value."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from outcomes.errors import InputError
from proofs.answers.diagnosis import diagnose
from proofs.answers.equality import too_narrow
from proofs.answers.verdict import Verdict, unrefuted
from proofs.derivations.minimum import minimize
from symbolic.formula import Formula
from symbolic.index import Prover
from symbolic.printing.conditions import in_words
from symbolic.printing.sentence import say
from symbolic.refutation import Comparison, Side, compare, narrower, refute
from symbolic.terms import build, tree
from symbolic.terms.binders import Optimiser
from symbolic.terms.existence import Signs, needs
from symbolic.terms.shapes import describe, is_matrix
from symbolic.terms.tree import Derivative, Inverse, Node, Symbol
from symbolic.terms.walk import substitute, unfold
from symbolic.values.kinks import kinks
from symbolic.values.pair import guarded
from symbolic.values.points import least_size, wild
from symbolic.values.program import Program
from symbolic.values.search import NOWHERE

_HAIR = build.number(Fraction(1, 10**20))  # a step so short that it finds any slope that is left


class Objective:
    """A formula to be minimised, with what is worked out from it once for all answers."""

    def __init__(self, reference: Formula) -> None:
        assert isinstance(reference.node, Optimiser) and isinstance(reference.node.variable, tree.Symbol)
        self.reference, self.glossary = reference, reference.glossary
        self.formula, self.variable = reference.node.arg, reference.node.variable
        self.gradient = Side(Derivative(self.formula, self.variable, 1, None))

    def show(self, node: Node) -> Formula:
        return Formula(node, self.glossary)

    @cached_property
    def solution(self) -> Node | None:
        """The minimiser in closed form, checked, if there is one."""
        with suppress(InputError):
            result = minimize(self.reference).result if self.is_free else None
            return result.node if result else None
        return None

    @cached_property
    def is_free(self) -> bool:
        """Whether the gradient must be zero at a minimiser: there is no kink, and no equation binds the variable."""
        bound = self.variable.properties - {"symmetric", "positive", "positive definite", "invertible"}
        bends = kinks(Program(Side(self.formula).worked))
        return not bound and not any(self.variable in gap.free for gap in bends)

    @cached_property
    def curvatures(self) -> list[Node]:
        """The Hessian, proved. For a matrix variable, those along the changes `v u^T` with u or with v fixed."""
        x = self.variable
        if x.has("symmetric") and not x.is_scalar:
            return []
        seconds = [Derivative(self.formula, x, 2, None)] if not is_matrix(x.shape) else []
        if not seconds:
            u, v = build.symbol("u'", x.shape[1]), build.symbol("v'", x.shape[0])
            moved = substitute(self.formula, {x: build.add(x, build.mul(v, build.transpose(u)))})
            seconds = [Derivative(moved, along, 2, None) for along in (v, u)]
        sides = [Side(second) for second in seconds]
        return [side.worked for side in sides] if all(side.status(Prover()) == "proved" for side in sides) else []

    @cached_property
    def is_quadratic(self) -> bool:
        return bool(self.curvatures) and not any(self.variable in hessian.free for hessian in self.curvatures)

    @cached_property
    def is_convex(self) -> bool:
        """Whether the form of the Hessian shows that, on a domain with no gaps."""
        if is_matrix(self.variable.shape) or any(self.variable in need.subject.free for need in needs(self.formula)):
            return False
        signs = Signs()
        return any((signs.entries if h.is_scalar else signs.definite)(h) for h in self.curvatures)

    @cached_property
    def curves_up_somewhere(self) -> bool:
        """Whether a quadratic has a minimum for some values of the other names."""
        program = Program(self.curvatures[0], small=True)
        sizes = program.in_proportion(dict.fromkeys(program.letters, least_size(program)))
        (rows,) = wild(program.symbols, sizes, 64, np.random.default_rng(3), 1).run(program)
        side = round(rows.shape[1] ** 0.5)
        hessians = rows[np.isfinite(rows).all(axis=1), : side * side].reshape(-1, side, side)
        return bool((np.linalg.eigvalsh(hessians)[:, 0] > 0).any())

    def judge(self, answer: Node, prover: Prover) -> Verdict:
        """The verdict on a proposed minimiser."""
        x = self.variable
        if answer.shape != x.shape:
            message = f"This {describe(answer.shape)} cannot be the {describe(x.shape)} that is asked for."
            return self._explained(Verdict("wrong", message, "shape"), answer, prover)
        if x in answer.free:
            return Verdict("unfinished", say("The answer still holds {}, which is to be solved for.", self.show(x)))
        if (outside := self._outside(answer, prover)) is not None:
            return outside
        if not self.is_free:
            return self._undercut(answer)
        slope = compare(Derivative(self.formula, x, 1, answer), build.zeros(x.shape), prover)
        if slope.status == "wrong":
            verdict = Verdict("wrong", "The gradient is not zero at this point, so it is no minimiser.", "other")
            verdict = verdict.with_witness(slope.counterexample, x, "the gradient at the answer", "what it must be")
            return self._explained(verdict, answer, prover)
        if self.is_quadratic:
            unique = Side(guarded(build.zeros(x.shape), *map(Inverse, self.curvatures)))
            if found := narrower(answer, unique):
                verdict = too_narrow(Side(answer), Side(self.formula), found, self.glossary, "minimiser")
                return replace(verdict, values={"the answer": None})
        assumed = tuple(in_words(need, self.reference) for need in needs(answer))
        if slope and not x.has("positive") and (self.is_convex or (self.is_quadratic and self.curves_up_somewhere)):
            why = "the formula is convex" if self.is_convex else "a quadratic that has a minimum has it there"
            verdict = unrefuted(slope, f"The gradient is zero at this point, and {why}.")
            return replace(verdict, conditions=assumed + ("a minimum exists",) * (not self.is_convex))
        verdict = self._undercut(answer)
        return replace(verdict, conditions=assumed + verdict.conditions) if verdict else verdict

    def _explained(self, verdict: Verdict, answer: Node, prover: Prover) -> Verdict:
        diagnosis = self.solution and diagnose(Side(answer), Side(self.solution), self.glossary, prover)
        if not diagnosis:
            return verdict
        correction = self.show(diagnosis.correction) if diagnosis.correction else None
        return replace(verdict, message=diagnosis.message, mistake=diagnosis.mistake, correction=correction)

    def _outside(self, answer: Node, prover: Prover) -> Verdict | None:
        """The verdict on an answer that breaks an equation that the variable's declaration implies."""
        has, square = self.variable.has, build.hadamard(answer, answer)
        rules: list[tuple[bool, str, Node, Node]] = [
            (has("probability"), "the sum of its entries", tree.Total(answer), build.ONE),
            (has("signs"), "the square of each entry", square, build.ones(answer.shape)),
            (has("binary"), "the square of each entry", square, answer),
        ]
        if has("symmetric"):
            rules.append((True, "its transpose", build.transpose(answer), answer))
        if has("diagonal") and not answer.is_scalar:
            rules.append((True, "the answer", answer, tree.DiagMatrix(tree.Diagonal(answer))))
        if has("orthogonal"):
            rules.append((True, "its Gram matrix", build.dot(answer, answer), build.identity(answer.shape[1])))
        for applies, name, left, right in rules:
            if applies and (found := compare(left, right, prover).counterexample):
                verdict = Verdict("wrong", f"This is not a value that {self.variable.name} may take.", "other")
                return verdict.with_witness(found, left, name, "what it must be")
        return None

    def _weights(self) -> list[Symbol]:
        """The names that multiply whole terms. With a negative weight there is seldom a minimum to ask about."""
        found: list[Symbol] = []
        stack = [unfold(self.formula)]
        while stack:
            node = stack.pop()
            if isinstance(node, tree.Mul | tree.Hadamard | tree.Div):
                linear = any(part is self.variable for part in map(_whole, node.children))
                names = [part for part in map(_whole, node.children) if isinstance(part, Symbol) and not linear]
                found += [name for name in names if not name.properties and not is_matrix(name.shape)]
            if isinstance(node, tree.Add | tree.Mul | tree.Hadamard | tree.Div | tree.Sum | tree.Total):
                stack += [child for child in node.children if self.variable in child.free]
        return list(dict.fromkeys(found))

    def _undercut(self, answer: Node) -> Verdict:
        """Search for a lower value of the formula, anywhere and close to the answer."""
        x, weights = self.variable, self._weights()
        positive: dict[Node, Node] = {name: build.symbol(name.name, *name.shape, ["positive"]) for name in weights}
        formula, answer = substitute(Side(self.formula).valued, positive), substitute(answer, positive)
        there = substitute(formula, {x: answer})
        there = guarded(there, tree.Apply("log", answer)) if x.has("positive") else there
        rivals = [(f"the formula at {x.name}", formula)]
        if not x.properties:
            step = build.symbol("step", *x.shape)
            for name, move in (("one step", step), ("10^-20 of a step", build.mul(_HAIR, step))):
                rivals.append((f"the formula {name} on", substitute(formula, {x: build.add(answer, move)})))
        searched = Comparison("undecided")
        for name, rival in rivals:
            searched = refute(there, tree.Extreme("min", there, rival))
            if searched.counterexample:
                verdict = Verdict(
                    "wrong", "The formula takes a lower value elsewhere, so this is no minimiser.", "other"
                )
                return verdict.with_witness(searched.counterexample, there, "the formula at the answer", name)
            if searched.detail == NOWHERE and (found := narrower(guarded(answer, there), answer)):
                verdict = Verdict("wrong", "The formula does not exist at this point, so it is no minimiser.", "other")
                return verdict.with_witness(found, answer, "the formula at the answer", "the answer")
            if not searched:
                return unrefuted(searched, "")
        assumed = tuple(say("{} is positive", self.show(name)) for name in weights)
        return Verdict(
            "tested", f"No proof was found, but no lower value either, in {searched.detail}.", conditions=assumed
        )


def _whole(node: Node) -> Node:
    """The name that a node is an entry or the transpose of."""
    while isinstance(node, tree.Entry | tree.Transpose):
        node = node.arg
    return node
