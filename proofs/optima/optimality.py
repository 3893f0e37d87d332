"""Why a point is the global optimum: the proof is put together here, and the judge is handed it as a lemma."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from outcomes.budget import OutOfBudget, budget
from proofs.judge import Judgement, judge
from proofs.kernel import algebra as rules
from proofs.kernel import axioms, convexity, logic, meanings
from proofs.kernel.algebra import Summand
from proofs.kernel.existence import requirements
from proofs.kernel.theorem import Refusal, Theorem
from proofs.optima.algebra import Algebra, Spread, Tangled
from proofs.optima.cases import Outcome, Values, can_bind, demands, fails_somewhere
from proofs.optima.dual import Dual
from proofs.optima.lagrangian import Lagrangian, inner, smooth_relations
from proofs.optima.lemmas import Lemmas, Unproved
from proofs.optima.preparing import Easier
from proofs.optima.problem import Problem, at, written_in
from proofs.optima.working import same
from symbolic.index import Prover
from symbolic.index.forms import NoProof
from symbolic.terms import build, tree
from symbolic.terms.build import MINUS_ONE, ONE, ZERO
from symbolic.terms.claims import Claim, Or, Relation, all_of
from symbolic.terms.functions import exp, log
from symbolic.terms.tree import Node, Symbol
from symbolic.terms.walk import bare, nodes, substitute

Why = Literal["convexity", "squares", "logarithm", "slope", "log det", "in turn", "Cauchy-Schwarz", "directly"]

_ONE_PROOF = 400_000  # units of work
_FAILS = (Refusal, Unproved, OutOfBudget, NoProof)


@dataclass(frozen=True)
class Optimality:
    """`best` is the judgement that no allowed point does better, and `allowed` that this one is allowed."""

    best: Judgement
    allowed: Judgement | None
    why: Why = "directly"
    turns: tuple[tuple[Symbol, Why], ...] = ()  # for each unknown, if they are taken in turn

    @property
    def judgements(self) -> list[Judgement]:
        return [self.best] if self.allowed is None else [self.best, self.allowed]

    @property
    def is_proved(self) -> bool:
        return all(judgement.theorem for judgement in self.judgements)


def unbeaten(problem: Problem, point: Values) -> Relation:
    return problem.no_worse(at(problem.objective, point), problem.objective)


def judged(
    claim: Claim, known: Sequence[Claim], prover: Prover, proof: Callable[[Lemmas], Theorem] | None = None
) -> Judgement:
    """The judge's word on a claim, with our own proof as a hint if we have one."""
    hints = []
    with suppress(*_FAILS), budget(_ONE_PROOF):
        lemmas = Lemmas([*known, *requirements(claim)], prover)
        hints.append(proof(lemmas) if proof else lemmas.prove(claim))
    return judge(claim, known, prover, hints)


def _divides(problem: Problem) -> bool:
    """Whether an unknown stands in a denominator or an inverse."""
    return any(
        isinstance(n, tree.Div | tree.Inverse) and problem.moves(n.children[-1]) for n in nodes(problem.objective)
    )


class Certifier:
    """`lagrangian` is that of the easier problem, if there is one."""

    def __init__(
        self, asked: Problem, easier: Easier | None, lagrangian: Lagrangian, algebra: Algebra, prover: Prover
    ) -> None:
        self.asked, self.easier, self.lagrangian, self.algebra, self.prover = asked, easier, lagrangian, algebra, prover
        self.problem = lagrangian.problem
        self.why: Why = "directly"
        self.turns: list[tuple[Symbol, Why]] = []

    def judge(self, outcome: Outcome, assumed: Sequence[Claim], ours: Outcome | None = None) -> Optimality:
        """Another's point is first compared with `ours`."""
        asked, values = self.asked, outcome.values
        assert values
        point = {x: values[x] for x in asked.unknowns}

        def shown(lemmas: Lemmas, outcome: Outcome) -> Theorem:
            assert outcome.values
            return self._undone(lemmas, self._optimal(lemmas, outcome), {x: outcome.values[x] for x in asked.unknowns})

        def proof(lemmas: Lemmas) -> Theorem:
            if ours and ours.values:
                with suppress(*_FAILS):
                    theorem, x = shown(lemmas, ours), asked.unknowns[0]
                    with suppress(Refusal):
                        equal = lemmas.settle(rules.identity(theorem.conclusion.children[0], claim.left, self.prover))
                        return lemmas.adding_up(
                            claim, theorem, Summand(ONE if asked.sense == "min" else MINUS_ONE, (equal,))
                        )
                    hole = meanings.any_value("#x", x.shape, claim)
                    template = unbeaten(asked, point | {x: hole})
                    return logic.rewrite(theorem, template, hole, lemmas.prove(same(ours.values[x], point[x])))
            with suppress(*_FAILS):
                return shown(lemmas, outcome)
            self.why = "directly"
            if outcome.by_alternatives:
                return lemmas.by_cases(claim, next(c for c in asked.constraints if isinstance(c, Or)))
            return self._by_factor(lemmas, point) if not claim.contains(tree.Extreme) else lemmas.prove(claim)

        given, inside = [*asked.hypotheses, *assumed], asked.met_by(point)
        allowed = judged(all_of(*inside), given, self.prover) if inside else None
        claim, known = unbeaten(asked, point), [*given, *asked.region]
        if (allowed is not None and allowed.status == "wrong") or fails_somewhere(claim, known):
            return Optimality(judge(claim, known, self.prover), allowed)
        best = judged(claim, known, self.prover, proof)
        return Optimality(best, allowed, self.why, tuple(self.turns))

    def bounded_by(self, dual: Dual) -> Judgement:
        """Weak duality: the Lagrangian lies between the dual function and the objective."""
        problem, whole = self.problem, self.lagrangian.node
        claim = problem.no_worse(dual.problem.objective, problem.objective)

        def proof(lemmas: Lemmas) -> Theorem:
            curved = replace(problem, objective=whole, unknowns=tuple(dual.point), constraints=())
            least = [self._least(lemmas, curved, dual.point)] if dual.point else []
            value = lemmas.prove(problem.no_worse(dual.problem.objective, at(whole, dual.point)))
            return lemmas.adding_up(claim, value, *least, lemmas.prove(problem.no_worse(whole, problem.objective)))

        return judged(claim, [*problem.hypotheses, *problem.region, *dual.conditions], self.prover, proof)

    def _undone(self, lemmas: Lemmas, theorem: Theorem, point: Values) -> Theorem:
        """From the easier objective back to the one that was asked for."""
        if self.easier is None:
            return theorem
        asked, easier, by = self.asked.objective, self.easier.problem.objective, self.easier.by
        if by != "expansion":
            low, high = (at(easier, point), easier)[:: 1 if self.problem.sense == "min" else -1]
            order = Relation("<=", low, high)
            rising = axioms.increasing("exp" if by == "logarithm" else "sqrt", low, high, False)
            theorem = lemmas.settle(logic.discharge(rising, lemmas.adding_up(order, theorem)))
        link, way = same(asked, self.easier.undone), 1 if self.problem.sense == "min" else -1
        here, there = (lemmas.with_positive_bases(link, each) for each in ({}, point))
        parts = Summand(build.number(way), (here,)), Summand(build.number(-way), (there,))
        return lemmas.adding_up(unbeaten(self.asked, point), theorem, *parts)

    def _optimal(self, lemmas: Lemmas, outcome: Outcome) -> Theorem:
        """The objective equals the Lagrangian at the point, and is no better than it at any other."""
        problem, values, whole = self.problem, outcome.values, self.lagrangian.node
        assert values
        point = {x: values[x] for x in problem.unknowns}
        multipliers = {m.symbol: values[m.symbol] for m in self.lagrangian.multipliers if m.symbol in values}
        if len(multipliers) < len(self.lagrangian.multipliers) and multipliers:
            raise Unproved
        if not multipliers:
            ways: list[Callable[[], Theorem]] = [
                lambda: self._least(lemmas, problem, point),
                lambda: self._in_turn(lemmas, outcome),
            ]
            first, second = ways[::-1] if _divides(problem) else ways
            with suppress(*_FAILS):
                return first()
            return second()
        bounds = [bound for m in self.lagrangian.multipliers for bound in m.bounds]
        below = lemmas.instance(problem.no_worse(whole, problem.objective), bounds, multipliers)
        least = self._least(lemmas, replace(problem, objective=at(whole, multipliers)), point)
        touches = same(problem.objective, whole)
        try:
            equal = lemmas.settle(rules.identity(at(problem.objective, values), at(whole, values), self.prover))
        except Refusal:
            premises = [claim for m in self.lagrangian.multipliers for claim in demands(m)]
            equal = lemmas.instance(touches, premises, point | multipliers)
        back = Summand(MINUS_ONE if problem.sense == "min" else ONE, (equal,))
        return lemmas.adding_up(unbeaten(problem, point), below, least, back)

    def _least(self, lemmas: Lemmas, problem: Problem, point: Values) -> Theorem:
        """For an objective whose gradient is zero at the point."""
        for why, route in self._routes(lemmas, problem, point):
            with suppress(*_FAILS):
                theorem = route()
                self.why = why
                return theorem
        raise Unproved

    def _routes(self, lemmas: Lemmas, problem: Problem, point: Values) -> Iterator[tuple[Why, Callable[[], Theorem]]]:
        body, (x, *more), goal = problem.objective, problem.unknowns, unbeaten(problem, point)
        fences = tuple(c for c in problem.region if c not in problem.constraints or not can_bind(c))
        others = [c for c in lemmas.known if not problem.moves(c)]
        sign: Literal[">=", "<="] = ">=" if problem.sense == "min" else "<="
        if body.free <= set(problem.unknowns) and body.contains(tree.Block):
            yield "squares", lambda: self._by_squares(lemmas, problem, point)
        if not more and x.has("positive definite") and body.contains(tree.Det) and body.contains(tree.Inverse):
            yield "log det", lambda: self._by_log_det(lemmas, problem, point)
        if not more and (scaled := self._ellipsoid(problem)):
            yield "Cauchy-Schwarz", lambda: self._by_projection(lemmas, problem, point, *scaled)
        terms = self._moving_terms(problem)
        plain = replace(problem, objective=build.add(*(build.mul(rest, factor) for factor, rest in terms.items())))
        changed = not more and x.is_scalar and x.has("positive") and not fences
        scale = changed and _divides(problem) and any(isinstance(n, tree.Apply) and x in n.free for n in nodes(body))
        if scale:
            yield "logarithm", lambda: self._by_logarithm(lemmas, problem, terms, point)
        domains = dict.fromkeys([fences, tuple(problem.region)])
        if (
            domain := next((d for d in domains if not fails_somewhere(plain.curvature, [*others, *d])), None)
        ) is not None:
            bends = convexity.Bends(plain.objective, problem.unknowns, domain, sign)
            yield (
                "convexity",
                lambda: self._by_tangent(lemmas, goal, self._tangent(lemmas, bends, point), problem, point),
            )
        if more:
            return
        if changed and not scale:
            yield "logarithm", lambda: self._by_logarithm(lemmas, problem, terms, point)
        if x.is_scalar:
            rising = plain.objective if problem.sense == "min" else build.neg(plain.objective)
            yield "slope", lambda: lemmas.adding_up(goal, convexity.uphill(rising, (x,), fences, [point[x]]))

    def _moving_terms(self, problem: Problem) -> Spread:
        """The objective with a scalar unknown brought out of its sums, and without its constant terms."""
        parts = [part for part in nodes(problem.objective) if problem.moves(part)]
        curved = _divides(problem) or any(isinstance(part, tree.Apply) for part in parts)
        if (
            problem.unknowns[0].is_scalar
            and not problem.unknowns[1:]
            and (_divides(problem) or (curved and any(isinstance(part, tree.Sum) for part in parts)))
        ):
            with suppress(Tangled):
                terms = self.algebra.spread(problem.objective, problem.unknowns)
                return {factor: rest for factor, rest in terms.items() if problem.moves(factor)}
        return {problem.objective: ONE}

    def _tangent(self, lemmas: Lemmas, bends: convexity.Bends, point: Values) -> Theorem:
        (x, *more), body = bends.of, bends.body
        if more or not body.contains(tree.Det):
            return convexity.tangent(bends, [point[y] for y in bends.of])
        # The index form differentiates a determinant only at a name.
        a = Symbol("#at", x.shape, x.properties)
        line = build.add(at(body, {x: a}), inner(at(self.algebra.gradient(body, x), {x: a}), build.sub(x, a)))
        claim, inside = Relation(bends.sign, body, line), [at(fence, {x: a}) for fence in bends.domain]
        return lemmas.instance(
            claim, inside, {a: point[x]}, lambda apart: apart.adding_up(claim, convexity.tangent(bends, [a]))
        )

    def _by_tangent(self, lemmas: Lemmas, goal: Relation, tangent: Theorem, problem: Problem, point: Values) -> Theorem:
        tangent = lemmas.settle(tangent)
        with suppress(Refusal):
            return lemmas.adding_up(goal, tangent)
        flat = []
        for x, value in point.items():
            gradient, hole = (
                at(self.algebra.gradient(problem.objective, x), point),
                meanings.any_value("#g", x.shape, goal),
            )
            zero, step = build.zeros(x.shape), build.sub(x, value)
            vanishes = lemmas.settle(rules.identity(inner(zero, step), ZERO, self.prover))
            vanishes = logic.rewrite(vanishes, same(inner(hole, step), ZERO), hole, lemmas.prove(same(gradient, zero)))
            flat.append(Summand(ONE if problem.sense == "min" else MINUS_ONE, (vanishes,)))
        return lemmas.adding_up(goal, tangent, *flat)

    def _by_logarithm(self, lemmas: Lemmas, problem: Problem, terms: Spread, point: Values) -> Theorem:
        """A change of variable, for a scale such as sigma."""
        (x,) = problem.unknowns
        u = meanings.any_value("u", x.shape, problem.objective, point[x])
        changed = build.add(
            *(build.mul(rest, self.algebra.neat(at(factor, {x: exp(u)}))) for factor, rest in terms.items())
        )
        if fails_somewhere(
            replace(problem, objective=changed, unknowns=(u,)).curvature,
            [c for c in lemmas.known if not problem.moves(c)],
        ):
            raise Unproved
        bends = convexity.Bends(changed, (u,), (), ">=" if problem.sense == "min" else "<=")
        return lemmas.adding_up(unbeaten(problem, point), convexity.tangent(bends, [log(point[x])], [log(x)]))

    def _by_squares(self, lemmas: Lemmas, problem: Problem, point: Values) -> Theorem:
        from proofs.optima.numbers import squares  # SymPy is slow to import

        goal = unbeaten(problem, point)
        below = bare(problem.objective).children[1] if isinstance(bare(problem.objective), tree.Div) else ONE
        if (found := squares(build.mul(below, rules.gap(goal)))) is None:
            raise Unproved
        scale = lemmas.prove(Relation(">=", build.div(ONE, below), ZERO))
        facts = [
            (lemmas.prove(Relation(">=", weight, ZERO)), rules.evident(Relation(">=", build.power(base, 2), ZERO)))
            for weight, base in found
        ]
        return lemmas.adding_up(goal, *(Summand(ONE, (*pair, scale)) for pair in facts))

    def _by_factor(self, lemmas: Lemmas, point: Values) -> Theorem:
        """A polynomial in one number, less its best value, is a square times what cannot be negative."""
        ((x, value), *more), goal = point.items(), unbeaten(self.asked, point)
        if more or not x.is_scalar:
            raise Unproved
        square = build.power(build.sub(x, value), 2)
        if (rest := self.algebra.scalars.quotient(rules.gap(goal), square, x)) is None:
            raise Unproved
        facts = rules.evident(Relation(">=", square, ZERO)), lemmas.prove(Relation(">=", rest, ZERO))
        return lemmas.adding_up(goal, Summand(ONE, facts))

    def _by_log_det(self, lemmas: Lemmas, problem: Problem, point: Values) -> Theorem:
        """The tangent of log det at the unknown, times the weight that log det has in the objective."""
        (x,), algebra = problem.unknowns, self.algebra
        scale = meanings.any_value("#t", (1, 1), problem.objective)
        hidden = substitute(written_in(problem.objective, [x]), {log(tree.Det(x)): scale})
        weight = algebra.short(build.mul(ONE if problem.sense == "min" else MINUS_ONE, algebra.gradient(hidden, scale)))
        tangent = convexity.tangent(convexity.Bends(log(tree.Det(x)), (x,), (), "<="), [x], [point[x]])
        facts = lemmas.prove(Relation(">=", weight, ZERO)), lemmas.settle(tangent)
        return lemmas.adding_up(unbeaten(problem, point), Summand(ONE, facts))

    def _ellipsoid(self, problem: Problem) -> tuple[Node, Node] | None:
        """For a squared inner product over a quadratic form, or less a multiple of one: the square and the form."""
        match bare(problem.objective):
            case _ if problem.sense == "min" or problem.unknowns[0].is_scalar:
                return None
            case tree.Div(top, form):
                return top, form
            case tree.Add((tree.Power(base, build.TWO) as top, _)) if build.is_inner(base):
                relations = [each for claim in problem.constraints for each, _ in smooth_relations(claim, problem)]
                return (top, relations[0].left) if len(relations) == 1 else None
        return None

    def _by_projection(self, lemmas: Lemmas, problem: Problem, point: Values, top: Node, form: Node) -> Theorem:
        """The form is not negative at what is left of x when its part along the solution is taken away."""
        ((x, direction),), algebra = point.items(), self.algebra
        across = algebra.short(build.mul(build.HALF, inner(x, at(algebra.gradient(form, x), point))))
        v = meanings.any_value("#v", x.shape, form)

        def signed(node: Node, value: Node) -> Theorem:
            return lemmas.instance(Relation(">=", at(node, {x: v}), ZERO), [], {v: value})

        rest, below = build.sub(x, build.mul(build.div(across, at(form, point)), direction)), build.div(ONE, form)
        facts = [signed(form, rest), signed(top, direction), signed(below, direction)]
        facts += [signed(below, x)] if isinstance(bare(problem.objective), tree.Div) else []
        return lemmas.adding_up(unbeaten(problem, point), Summand(ONE, tuple(facts)))

    def _in_turn(self, lemmas: Lemmas, outcome: Outcome) -> Theorem:
        """Each unknown at its best for any values of those after it."""
        problem, found, values = self.problem, list[Theorem](), outcome.values
        if len(outcome.order) < 2 or any(x not in problem.unknowns for x, _ in outcome.order):
            raise Unproved
        for x, value in outcome.order:
            one = replace(problem, unknowns=(x,), constraints=tuple(c for c in problem.constraints if x in c.free))
            found.append(self._least(lemmas, one, {x: value}))
            self.turns.append((x, self.why))
            problem = replace(problem, objective=at(problem.objective, {x: value}))
        assert values
        theorem = lemmas.adding_up(unbeaten(self.problem, values), *found)
        self.why = "in turn"
        return theorem
