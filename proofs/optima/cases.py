"""Solving the optimality conditions: each bounded multiplier is at an end of its range, or else its gap is 0."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod

from proofs.optima.algebra import Algebra
from proofs.optima.elimination import Equation, Solution, solve_system
from proofs.optima.lagrangian import Lagrangian, Multiplier
from proofs.optima.linear import LinearEquation, is_affine
from proofs.optima.problem import Problem, at, opened
from proofs.optima.working import Row, Section, same, stated
from symbolic.printing.sentence import Sentence, listed, say
from symbolic.refutation import refute_claim, witness
from symbolic.simplify.products import Term, split
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build, tree
from symbolic.terms.build import ONE, ZERO
from symbolic.terms.claims import And, Claim, Or, Relation, for_all
from symbolic.terms.existence import Signs
from symbolic.terms.tree import Apply, Extreme, Node, Symbol
from symbolic.terms.walk import free_indices, nodes, rewrite, substitute

_MOST_CASES = 32

Ends = tuple[Node | None, ...]  # for each bounded multiplier, the end that it is at, or None if its gap is 0
Values = dict[Symbol, Node]


@dataclass(frozen=True)
class Spectral:
    """What is left of an eigenvalue problem: `bound` holds under `given`, of which the last says which one it is."""

    bound: Claim
    given: tuple[Claim, ...]


@dataclass(frozen=True)
class Outcome:
    """`values` has the multipliers too. It is None if none were found, and `impossible` says that there are none."""

    values: Values | None = None
    impossible: bool = False
    outside: bool = False  # whether the equations have solutions, but none that is allowed
    linear: LinearEquation | None = None
    order: tuple[tuple[Symbol, Node], ...] = ()
    free: tuple[Symbol, ...] = ()  # unknowns for which any value will do
    spectral: Spectral | None = None
    others: list[Values] = field(default_factory=list)  # stationary points that do no better
    by_alternatives: bool = False  # whether it is the best of the optima under each side of an "or"


@dataclass(frozen=True)
class Case:
    ends: Ends
    solution: Solution
    open: tuple[Claim, ...]  # those of its conditions that hold for some values of the other names, but not for all


def fails_somewhere(claim: Claim, hypotheses: Sequence[Claim]) -> bool:
    return refute_claim(claim, hypotheses, glance=True).status == "wrong"


def needed(problem: Problem, values: Mapping[Symbol, Node]) -> list[Claim]:
    """What must hold for the values to exist, and to lie in the open part of the domain."""
    inside = replace(problem, objective=ZERO, constraints=fences(problem))
    return [*problem.existence(*values.values()), *inside.met_by(values)]


def fences(problem: Problem) -> tuple[Claim, ...]:
    """The part of the region that no multiplier keeps a solution in."""
    held = [c for c in problem.constraints if isinstance(opened(c)[0], Relation) and can_bind(c)]
    return tuple(c for c in problem.region if c not in held)


def can_bind(claim: Claim) -> bool:
    if isinstance(claim, And | Or):
        return any(map(can_bind, claim.claims))
    while not isinstance(claim, Relation) and claim.children and isinstance(claim.children[-1], Claim):
        claim = claim.children[-1]
    return isinstance(claim, Relation) and claim.sign in ("=", "<=", ">=")


class Conditions:
    """The optimality conditions of one problem."""

    def __init__(self, lagrangian: Lagrangian, algebra: Algebra, gradients: Values) -> None:
        self.lagrangian, self.algebra, self.gradients = lagrangian, algebra, gradients
        self.problem, self.bounded = lagrangian.problem, lagrangian.bounded
        self.show = self.problem.show

    def solve(self, section: Section) -> Outcome:
        options: list[list[Node | None]] = [[*filter(None, [m.low, m.high]), None] for m in self.bounded]
        if not (apart := all(map(self._is_apart, self.bounded))):
            options = [[m.low] * (m.kind == "inequality") for m in self.bounded]
        if prod(map(len, options)) > _MOST_CASES:
            return Outcome()
        patterns = sorted(product(*options), key=lambda ends: ends.count(None))
        solved = {ends: self._solutions(ends) for ends in patterns}
        cases = [case for ends, found in solved.items() for s in found or () if (case := self._admitted(ends, s))]
        if sure := [case for case in cases if not case.open]:
            best = self._best(sure)
            for ends in patterns[: patterns.index(best.ends)] if len(patterns) <= 3 else ():
                self._dismiss(section, ends, solved[ends])
            self._write(section, best)
            others = [case.solution.values for case in sure if case is not best]
            return Outcome(
                best.solution.values,
                linear=best.solution.linear,
                order=best.solution.order,
                free=best.solution.free,
                others=others,
            )
        if self.bounded and apart and (merged := self._merged(section, cases, solved) or self._vertex(section)):
            return Outcome(merged)
        whole = all(m.symbol.is_scalar for m in self.bounded) and None not in solved.values()
        return Outcome(impossible=whole and not cases, outside=whole and not cases and any(solved.values()))

    def _is_apart(self, m: Multiplier) -> bool:
        """Whether each entry of the gap holds one entry of an unknown. If not, the data decide which of them bind."""
        if m.symbol.is_scalar or m.kind == "norm":
            return True
        gap = m.whole_gap(self.algebra)
        moving = [part for part in nodes(gap) if self.problem.moves(part)]
        chains = [split(part).chain for part in moving if isinstance(part, tree.Mul)]
        return all(part.shape == gap.shape for part in moving) and all(len(chain) == 1 for chain in chains)

    def _equations(self, fixed: Values, closed: Sequence[Multiplier]) -> list[Equation]:
        algebra, alone = self.algebra, len(self.gradients) == 1
        equations = [
            Equation(
                algebra.put(gradient, fixed), x, "stationarity" if alone else say("the equation for {}", self.show(x))
            )
            for x, gradient in self.gradients.items()
        ]
        for m in closed:
            name = "the constraint" if m in self.lagrangian.of_constraints else say("{} = 0", self.show(m.gap))
            equations.append(Equation(m.whole_gap(algebra), m.symbol, name))
        return equations

    def _solutions(self, ends: Ends, held: bool = False) -> list[Solution] | None:
        """With `held`, the bounded multipliers stay as names."""
        pairs = list(zip(self.bounded, ends, strict=False))
        fixed = {m.symbol: self.algebra.tidy.fill(end, m.symbol.shape) for m, end in pairs if end}
        closed = [m for m in self.lagrangian.multipliers if m.kind == "equation" or not (held or m.symbol in fixed)]
        unknowns = [*self.problem.unknowns, *(m.symbol for m in closed)]
        found = solve_system(self.algebra, self._equations(fixed, closed), unknowns)
        return found and [replace(solution, values=solution.values | fixed) for solution in found]

    def _conditions(self, ends: Ends, values: Values) -> Iterator[Claim]:
        for m, end in zip(self.bounded, ends, strict=True):
            if end is None:
                yield from (at(bound, values) for bound in m.bounds)
            else:
                gap = self.algebra.put(m.gap, values)
                yield for_all(Relation("<=" if end is m.low else ">=", gap, ZERO), *m.indices)

    def _admitted(self, ends: Ends, solution: Solution) -> Case | None:
        known = list(self.problem.hypotheses)
        for claim in needed(self.problem, solution.values):  # a solution that exists only on a boundary is none
            weak = isinstance(claim, Relation) and claim.sign == ">=" and fails_somewhere(claim, known)
            known.append(_strictly(claim) if weak else claim)
        conditions = tuple(dict.fromkeys(self._conditions(ends, solution.values)))
        strict = [_strictly(claim) if refute_claim(claim, known).status == "wrong" else None for claim in conditions]
        if (known or conditions) and witness([*known, *filter(None, strict)]) is None:
            return None
        return Case(ends, solution, tuple(claim for claim, doubt in zip(conditions, strict, strict=True) if doubt))

    def _best(self, cases: list[Case]) -> Case:
        problem, best = self.problem, cases[0]
        for case in cases[1:]:
            here, there = (at(problem.objective, c.solution.values) for c in (best, case))
            known = [
                *problem.hypotheses,
                *(claim for c in (best, case) for claim in needed(problem, c.solution.values)),
            ]
            if fails_somewhere(problem.no_worse(here, there), known):
                best = case
        return best

    def _supposing(self, ends: Ends) -> Sentence:
        said = [same(m.entry, end) if end else binding(m) for m, end in zip(self.bounded, ends, strict=True)]
        return listed([self.show(claim) for claim in said])

    def _dismiss(self, section: Section, ends: Ends, solutions: list[Solution] | None) -> None:
        if solutions is not None:
            section.say(say("With {}, no point was found that meets all the conditions.", self._supposing(ends)))

    def _write(self, section: Section, case: Case) -> None:
        if self.bounded:
            section.say(say("Suppose that {}.", self._supposing(case.ends)))
        section.show(*case.solution.rows)
        if free := [self.show(x) for x in case.solution.free if x in self.problem.unknowns]:
            section.say(say("The equations leave {} free, and one value is taken.", listed(free)))
        if case.open:
            section.say(
                say("This is the case if {}.", listed([self.show(self.algebra.plain(claim)) for claim in case.open]))
            )
        elif self.bounded:
            section.say("The other conditions hold too:")
            claims = self._conditions(case.ends, case.solution.values)
            section.show(*(replace(stated(self.algebra.plain(claim)), claim=claim) for claim in claims))

    def _merged(self, section: Section, cases: list[Case], solved: dict[Ends, list[Solution] | None]) -> Values | None:
        """One formula for all cases: each multiplier takes the value that closes its gap, clipped to its range."""
        algebra, held = self.algebra, self._solutions((), held=True)
        if not held or len(held) > 1:
            return None
        clipped: Values = {}
        for m in self.bounded:
            alone = tuple(None if other is m else other.low for other in self.bounded)
            options = [case.solution for case in cases if case.ends == alone] or solved.get(alone)
            clipped[m.symbol] = _clipped(m, options[0].values[m.symbol]) if options else build.zeros(m.symbol.shape)
        general = {x: algebra.put(value, clipped) for x, value in held[0].values.items()}
        values = general | {x: self._prettiest(x, general[x], cases) for x in self.problem.unknowns} | clipped
        if not self._meets_all(values):
            return None
        if all(m.symbol.is_scalar for m in self.bounded):
            for case in cases:
                self._write(section, case)
            section.say("One formula covers the cases:")
        else:
            section.show(*held[0].rows)
            section.say(
                "A multiplier takes the value that makes its term vanish, or else the nearest that it may take:"
            )
        rows = [Row(name, value) for name, value in clipped.items()]
        hypotheses = tuple(needed(self.problem, values))
        for x in self.problem.unknowns:
            rows.append(
                Row(x, values[x], "substitute back", same(at(held[0].values[x], clipped), values[x]), given=hypotheses)
            )
        section.show(*rows)
        return values

    def _meets_all(self, values: Values) -> bool:
        claims: list[Claim] = [
            at(same(gradient, build.zeros(x.shape)), values) for x, gradient in self.gradients.items()
        ]
        claims += [at(claim, values) for m in self.lagrangian.multipliers for claim in demands(m)]
        known = [*self.problem.hypotheses, *needed(self.problem, values)]
        return not any(fails_somewhere(claim, known) for claim in claims) and all(
            refute_claim(claim, known) for claim in claims
        )

    def _prettiest(self, x: Symbol, general: Node, cases: list[Case]) -> Node:
        """A customary form with the same values: a soft threshold, or the cases' own values under max and min."""
        algebra = self.algebra
        options = [algebra.short(rewrite(general, lambda part: _absorbed(part, algebra)))]
        by_ends = {case.ends: case.solution.values[x] for case in cases}
        values = [by_ends[ends] for ends in by_ends if ends.count(None) < 2]
        values = [value if not build.is_zero(value) else ZERO for value in map(_unfilled, values)]
        if len(values) == 2:
            options += [Extreme(kind, *values[::-1]) for kind in ("max", "min")]
        elif len(values) == 3:
            options += [Extreme("min", Extreme("max", values[0], a), b) for a, b in (values[1:], values[:0:-1])]
            if (soft := _soft_threshold(values[0], values[1], algebra)) and self._agree(soft, general):
                return soft
        return next((o for o in sorted(options, key=algebra.shorten.cost) if self._agree(o, general)), general)

    def _agree(self, one: Node, other: Node) -> bool:
        return one.shape == other.shape and bool(refute_claim(same(one, other), self.problem.hypotheses))

    def at_a_kink(self, section: Section) -> Outcome:
        """For one number: a point at which two pieces of the objective meet, and that a search cannot beat."""
        problem, (x, *more) = self.problem, self.problem.unknowns
        kinks = [
            n for n in nodes(problem.objective) if isinstance(n, Extreme) and problem.moves(n) and not free_indices(n)
        ]
        for kink in kinks if x.is_scalar and not more else ():
            bars = [n for n in nodes(kink) if isinstance(n, Apply) and n.function == "abs"][:3]
            for sides in product(*((bar.arg, build.neg(bar.arg)) for bar in bars)):
                left, right = (substitute(side, dict(zip(bars, sides, strict=True))) for side in kink.children)
                for found in solve_system(self.algebra, [Equation(build.sub(left, right), x, "")], [x]) or ():
                    point = {x: self.algebra.neat(found.values[x])}
                    claims = [*problem.met_by(point), problem.no_worse(at(problem.objective, point), problem.objective)]
                    if all(refute_claim(claim, [*problem.hypotheses, *problem.region]) for claim in claims):
                        section.say("The best point is one at which two pieces meet:")
                        section.show(Row(left, right), Row(x, point[x], "solve", at(same(left, right), point)))
                        return Outcome(point)
        return Outcome()

    def _vertex(self, section: Section) -> Values | None:
        """A linear objective on a box: each entry goes to the end that its coefficient favours."""
        algebra, tidy, (x, *more) = self.algebra, self.algebra.tidy, self.problem.unknowns
        if more or len(self.lagrangian.multipliers) != 2 or not is_affine(self.problem.objective, x):
            return None
        ends: dict[bool, tuple[Symbol, Node]] = {}
        for m in self.bounded:
            found = solve_system(algebra, [Equation(m.whole_gap(algebra), x, "")], [x])
            if not found or m.symbol.shape != x.shape:
                return None
            ends[split(algebra.gradient(tree.Total(m.whole_gap(algebra)), x)).coefficient > 0] = (
                m.symbol,
                found[0].values[x],
            )
        if len(ends) < 2:
            return None
        gain = algebra.short(
            build.mul(
                ONE if self.problem.sense == "max" else build.MINUS_ONE, algebra.gradient(self.problem.objective, x)
            )
        )
        (up, high), (down, low) = ends[True], ends[False]
        middle, half = (
            _unfilled(algebra.short(build.mul(build.HALF, join(high, low)))) for join in (build.add, build.sub)
        )
        lead, rest = build.coefficient(gain)
        value = tidy.add(middle, tidy.hadamard(half, build.number(1 if lead > 0 else -1), Apply("sign", rest)))
        values = {x: value, up: Extreme("max", gain, ZERO), down: Extreme("max", tidy(build.neg(gain)), ZERO)}
        if not self._meets_all(values):
            return None
        section.say("The objective is linear, so each entry goes to the end that its coefficient favours:")
        claim = same(at(self.gradients[x], values), build.zeros(x.shape))
        section.show(Row(up, values[up]), Row(down, values[down]), Row(x, value, "checked by substitution", claim))
        return values


def binding(m: Multiplier) -> Claim:
    """That the gap is 0, in the constraint's own words."""
    claim = m.source
    while not isinstance(claim, Relation) and isinstance(claim, Claim):
        claim = claim.children[-1]
    return same(*claim.children) if isinstance(claim, Relation) else same(m.gap, ZERO)


def demands(m: Multiplier) -> list[Claim]:
    """What the optimality conditions ask of one multiplier and its gap."""
    if m.kind == "norm":
        return [
            *m.bounds,
            same(
                build.dot(m.symbol, m.gap) if m.gap.shape[1] == 1 else tree.Total(build.hadamard(m.symbol, m.gap)),
                m.source,
            ),
        ]
    if m.kind == "equation":
        assert isinstance(m.source, Claim)
        return [m.source]
    if m.kind == "inequality":
        assert isinstance(m.source, Claim)
        return [m.source, *m.bounds, for_all(same(build.hadamard(m.entry, m.gap), ZERO), *m.indices)]
    top = Apply("relu" if m.low is ZERO else "abs", m.gap)
    return [*m.bounds, for_all(same(build.hadamard(m.entry, m.gap), top), *m.indices)]


def _strictly(claim: Claim) -> Claim:
    """A case that holds only on a boundary is covered by its neighbour."""
    if isinstance(claim, Relation):
        return Relation(claim.sign[0], claim.left, claim.right)  # type: ignore[arg-type]
    return claim


def _soft_threshold(upper: Node, lower: Node, algebra: Algebra) -> Node:
    """`sign(z) max(|z| - t, 0) / a`, from its two linear pieces `(z + t) / a` and `(z - t) / a`."""
    tidy = algebra.tidy
    middle, half = (algebra.neat(build.mul(build.HALF, join(upper, lower))) for join in (build.add, build.sub))
    below = tidy.join(Term(1, {base: -power for base, power in split(half).scalars.items() if power < 0}))
    middle, half = (algebra.neat(tidy.mul(below, part)) for part in (middle, half))
    shrunk = build.hadamard(
        Apply("sign", middle), Extreme("max", build.sub(Apply("abs", middle), _unfilled(half)), ZERO)
    )
    return shrunk if below is ONE else build.div(shrunk, below)


def _unfilled(node: Node) -> Node:
    """A multiple of the vector of ones as the number, which serves for each entry."""
    term = split(node)
    if len(term.chain) == 1 and isinstance(term.chain[0], tree.Ones):
        return build.mul(*(factor for factor in build.factors_of(node) if factor.is_scalar))
    return node


def _clipped(m: Multiplier, value: Node) -> Node:
    if m.kind == "norm":
        top, bottom = value.children if isinstance(value, tree.Div) and value.denominator.is_scalar else (value, ONE)
        return build.div(top, Extreme("max", bottom, tree.Norm(top, build.TWO.value)))
    assert m.low
    if not m.high and (lead := abs(split(value).coefficient)) not in (0, 1):
        return build.mul(build.number(lead), Extreme("max", ZERO, Tidy().div(value, build.number(lead))))
    above = Extreme("max", m.low, value)
    return Extreme("min", m.high, above) if m.high else above


def _absorbed(node: Node, algebra: Algebra) -> Node:
    """`a + c max(p, q)` as `max(a + c p, a + c q)`, if that is shorter."""
    if not isinstance(node, tree.Add) or not node.contains(Extreme):
        return node
    for term in node.terms:
        parts = split(term)
        for found in [*parts.scalars, *parts.chain]:
            if isinstance(found, Extreme) and found.shape == node.shape:
                factor = algebra.tidy.div(term, found)
                positive = Signs().entries(algebra.tidy.mul(build.number(1 if parts.coefficient > 0 else -1), factor))
                if positive and not factor.contains(Extreme):
                    rest = [other for other in node.terms if other is not term]
                    sides = (algebra.neat(build.add(*rest, build.hadamard(factor, side))) for side in found.children)
                    kind = found.kind if parts.coefficient > 0 else "min" if found.kind == "max" else "max"
                    return min(node, Extreme(kind, *sides), key=algebra.shorten.cost)
    return node
