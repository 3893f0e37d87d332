"""Naming the mistake in a claim: its neighbours are judged, and the first that is proved explains it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, islice, product

import numpy as np

from outcomes.budget import OutOfBudget, budget
from outcomes.errors import InputError
from proofs.answers.mistakes import Mistake
from proofs.answers.probe import Probe, close
from proofs.answers.repairs import Site, entries_in_reach, sites, times
from proofs.answers.verdict import Verdict
from proofs.judge import Judgement, judge
from symbolic.formula import Formula
from symbolic.index import Prover
from symbolic.printing.sentence import say
from symbolic.refutation import Counterexample, Side, related
from symbolic.terms import build, tree
from symbolic.terms.binders import Extremum
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.claims import REVERSED, Claim, Has, Implies, Order, Relation, all_of, has
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.shapes import SCALAR, is_matrix
from symbolic.terms.tree import Node
from symbolic.terms.walk import free_indices, nodes, symbols
from symbolic.values import evaluate

_MOST_JUDGED = 12  # neighbours of each kind
_EASY, _ONE_NEIGHBOUR, _ALL = 1_200, 20_000, 90_000  # units of work
_WEAK: dict[Order, Order] = {"<": "<=", ">": ">=", "<<": "<<=", ">>": ">>="}
_TESTS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}


@dataclass(frozen=True)
class _Neighbour:
    """A changed conclusion, or the same one under one more hypothesis."""

    mistake: Mistake
    message: str
    conclusion: Claim
    assuming: Claim | None = None
    by: Node | None = None  # the factor that it brings in


def slip_in(claim: Formula, point: Counterexample, prover: Prover) -> Verdict | None:
    """Why a relation, or an arrow between two, fails at the point. None if no small change makes it a theorem."""
    with suppress(OutOfBudget), budget(_ALL):
        return _Search(claim, point, prover).run()
    return None


class _Search:
    def __init__(self, claim: Formula, point: Counterexample, prover: Prover) -> None:
        self.glossary, self.prover = claim.glossary, prover
        self.points = [point]  # the hypotheses and the premise hold at each, and the conclusion fails
        self.others: list[Counterexample] = []  # the hypotheses and the premise hold at these too
        self.refuted: set[_Neighbour] = set()
        whole = claim.node
        assert isinstance(whole, Claim)
        self.premise: Claim | None
        self.premise, self.conclusion = (
            (whole.premise, whole.conclusion) if isinstance(whole, Implies) else (None, whole)
        )

    @cached_property
    def probe(self) -> Probe | None:
        """Random points, if the claim is an equation that must hold at all of them."""
        claim = self.conclusion
        if self.premise or claim.parts[0] != "=" or related(self.glossary.hypotheses, claim):
            return None
        with suppress(InputError):
            return Probe.round(*(Side(side).worked for side in claim.children))
        return None

    def show(self, node: Node) -> Formula:
        return Formula(node, self.glossary)

    def run(self) -> Verdict | None:
        if not isinstance(self.conclusion, Relation):
            return None
        for kind in (self.signs, self.divisions, self.repairs, self.missing):
            likely = list(islice(filter(self.is_likely, kind(self.conclusion)), _MOST_JUDGED))
            for work, neighbour in _in_turn(likely):
                if self.is_standing(neighbour) and (proof := self.proof_of(neighbour, work)) is not None:
                    verdict = Verdict("wrong", neighbour.message, neighbour.mistake, _by=neighbour.by, _used=proof.used)
                    if neighbour.assuming:
                        return replace(verdict, holds_if=say("{}", self.show(neighbour.assuming)))
                    return replace(verdict, correction=self.show(neighbour.conclusion))
        return None

    def is_standing(self, neighbour: _Neighbour) -> bool:
        """Whether it is left after what the judgements of its fellows have shown."""
        if neighbour in self.refuted:
            return False
        if neighbour.assuming:
            return self.is_likely(neighbour)
        return all(self.holds_at(point, neighbour.conclusion) is not False for point in self.others)

    def proof_of(self, neighbour: _Neighbour, work: int) -> Judgement | None:
        hypotheses = [*self.glossary.hypotheses, *filter(None, [self.premise, neighbour.assuming])]
        with budget(work):
            if (found := judge(neighbour.conclusion, hypotheses, self.prover)).status != "proved":
                if found.counterexample:
                    self.refuted.add(neighbour)
                    (self.points if neighbour.assuming else self.others).append(found.counterexample)
                return None
            if neighbour.mistake not in ("sign", "factor") or neighbour.conclusion.parts[0] == "=" or not self.premise:
                return found
            # An inequality that was merely loosened no longer gives its premise back.
            back = judge(self.premise, [*self.glossary.hypotheses, neighbour.conclusion], self.prover)
            return found if back.status == "proved" else None

    def is_likely(self, neighbour: _Neighbour) -> bool:
        """Whether floats leave it standing. Most neighbours fall here, at a small part of a judgement's cost."""
        if neighbour.assuming:
            return all(self.holds_at(point, neighbour.assuming) is not True for point in self.points)
        if self.probe:
            with suppress(InputError):
                left, right = (self.probe.value(Side(side).worked) for side in neighbour.conclusion.children)
                if np.isfinite(left - right).all():
                    return close(left, right)
        return self.holds_at(self.points[0], neighbour.conclusion) is not False

    def holds_at(self, point: Counterexample, claim: Claim) -> bool | None:
        """Whether a relation holds there, in floats. None if that cannot be told so."""
        if not isinstance(claim, Relation) or claim.contains(FunctionSymbol) or claim.sign not in ("=", "!=", *_TESTS):
            return None
        try:
            left, right = (
                evaluate(Side(side).worked, point.values, known=self.glossary.symbols) for side in claim.children
            )
        except InputError:
            return None
        same = np.isclose(left, right, rtol=1e-9, atol=1e-12)
        if claim.sign in _TESTS:
            return bool(np.where(same, "=" in claim.sign, _TESTS[claim.sign](left, right)).all())
        return bool(same.all()) == (claim.sign == "=")

    def signs(self, claim: Relation) -> Iterator[_Neighbour]:
        if claim.sign in _WEAK:
            weak = Relation(_WEAK[claim.sign], claim.left, claim.right)
            yield _Neighbour("strict", say("The two sides can be equal. What holds is {}.", self.show(weak)), weak)
        for sign in dict.fromkeys([REVERSED[claim.sign], _WEAK.get(REVERSED[claim.sign], claim.sign)]):
            if sign != claim.sign:
                turned = Relation(sign, claim.left, claim.right)
                yield _Neighbour(
                    "direction", say("The direction is wrong. What holds is {}.", self.show(turned)), turned
                )

    def divisions(self, claim: Relation) -> Iterator[_Neighbour]:
        """A factor or a denominator that stands on one side of the arrow only."""
        if self.premise is None:
            return
        before, after = _factors(self.premise), _factors(claim)
        sign: Order = "!=" if claim.sign in ("=", "!=") else ">"
        for factor in [*(f for f in before if f not in after), *(f for f in after if f not in before), *before]:
            needed = Relation(sign, factor, build.ZERO)
            message = say(
                f"This divides or multiplies by {{}}, which may be 0{' or negative' * (sign == '>')}.",
                self.show(factor),
            )
            yield _Neighbour("division", message, claim, needed)

    def repairs(self, claim: Relation) -> Iterator[_Neighbour]:
        """Any inequality can be loosened until it holds, so one that stands alone has only its exponents changed."""
        parts = [site for site in sites(claim)[1:] if site.parent]
        parts.sort(key=lambda site: _side_of(site) == 0)
        exact = claim.sign == "=" or self.premise is not None
        terms = [site for site in parts if site.is_term or site.node in claim.children]
        sizes = dict.fromkeys(dim for name in symbols(claim) for dim in name.shape if isinstance(dim, str))
        counts = [factor for size in map(build.size, sizes) for factor in (size, build.div(build.ONE, size))]
        lost = [name for name in symbols(self.premise or claim) if name.is_scalar and name not in claim.free]
        factors = (build.MINUS_ONE, build.TWO, build.HALF, *counts, *lost) if exact else ()
        changes = [(factor, site) for factor in factors for site in terms if not build.is_zero(site.node)]
        changes = [(factor, site) for factor, site in changes if factor not in lost or site.node not in claim.children]
        changes.sort(key=lambda change: change[0] is not build.MINUS_ONE and _side_of(change[1]) == 0)
        for factor, site in changes:
            mistake: Mistake = "sign" if factor is build.MINUS_ONE else "factor"
            yield from (replace(each, by=factor) for each in self.changed(site, times(factor, site.node), mistake))
        if claim.sign == "=" and not self.probe:
            yield from self.lost_entries(claim, [site for site in parts if _side_of(site)])
        is_by_sign = any(build.coefficient(side)[0] <= 0 for side in claim.children)  # then any square would do
        for site in parts if exact or not (is_by_sign or any(map(build.is_zero, claim.children))) else ():
            node, above = site.node, site.parent.node if site.parent else None
            is_number = isinstance(node, tree.Size | tree.Symbol) and node.is_scalar
            if self.premise and is_number and isinstance(above, tree.Mul):
                yield from self.changed(site, build.div(build.ONE, node), "exponent")
            if isinstance(node, tree.Power):
                for step in (-1, 1) if exact else (-1,) * isinstance(node.exponent, tree.Number):
                    yield from self.changed(site, _raised(node, step), "exponent")
            elif isinstance(node, tree.Apply) and node.function == "sqrt":
                yield from self.changed(site, node.arg, "exponent")
            elif (
                node.is_scalar
                and node.free
                and not isinstance(node, tree.Index | FunctionSymbol)
                and not isinstance(above, tree.Power)
                and (exact or above is claim or isinstance(node, tree.Norm | tree.Symbol))
            ):
                yield from self.changed(site, build.power(node, 2), "exponent")

    def lost_entries(self, claim: Relation, parts: list[Site]) -> Iterator[_Neighbour]:
        """A term under a sum, times an entry of a vector that the claim or an earlier line holds."""
        earlier = all_of(claim, *filter(None, [self.premise]), *related(self.glossary.hypotheses, claim))
        for site, entry in entries_in_reach(parts, earlier):
            if not entry.free <= earlier.free:
                for neighbour in self.changed(site, build.mul(site.node, entry), "factor"):
                    yield replace(neighbour, by=entry)

    def changed(self, site: Site, new: Node, mistake: Mistake) -> Iterator[_Neighbour]:
        factor = "A factor" if site.parent and isinstance(site.parent.node, tree.Sum) else "A constant factor"
        what = {"sign": "A sign", "factor": factor, "exponent": "An exponent"}[mistake]
        if isinstance(whole := site.put(new), Relation) and whole.left is not whole.right:
            around = site.parent if site.is_term else None
            where = say("in {}, ", self.show(around.node)) if around and around.parent and around.parent.parent else ""
            message = say(f"{what} is wrong: {{}}{{}} should be {{}}.", where, self.show(site.node), self.show(new))
            yield _Neighbour(mistake, message, whole)

    def missing(self, claim: Relation) -> Iterator[_Neighbour]:
        roots = [claim, *filter(None, [self.premise])]
        is_smooth = self.probe and not _has_branches(claim)
        for wanted in _usual_hypotheses(*roots):
            if wanted is not claim and (not is_smooth or _is_thin(wanted)):
                yield _Neighbour(
                    "missing-hypothesis",
                    say("This is true if {}, which is not given.", self.show(wanted)),
                    claim,
                    wanted,
                )


def _in_turn(neighbours: list[_Neighbour]) -> Iterator[tuple[int, _Neighbour]]:
    """Those of one mistake each get a little work, and then more. A true one seldom needs what a false one takes."""
    for _, group in groupby(neighbours, key=lambda neighbour: neighbour.mistake):
        alike = list(group)
        yield from product((_EASY, _ONE_NEIGHBOUR) if len(alike) > 1 else (_ONE_NEIGHBOUR,), alike)


def _has_branches(root: Node) -> bool:
    """Whether a formula may follow one rule where its names are positive, and another elsewhere."""
    for node in nodes(root):
        if isinstance(node, tree.Apply) and (FUNCTIONS[node.function].kink or node.function == "sqrt"):
            return True
        if isinstance(node, tree.Power) and not (
            isinstance(node.exponent, tree.Number) and node.exponent.value % 1 == 0
        ):
            return True
    return root.contains(tree.Extreme, tree.Indicator, tree.Norm, tree.PseudoInverse, Extremum)


def _is_thin(hypothesis: Claim) -> bool:
    """Whether it leaves no open set of points. Only such a one can mend an equation that has no branches."""
    return hypothesis.parts[0] in ("=", ">>=") or (isinstance(hypothesis, Has) and hypothesis.quality == "symmetric")


def _raised(node: tree.Power, step: int) -> Node:
    if not isinstance(node.exponent, tree.Number):
        return build.power(node.base, build.add(node.exponent, build.number(step)))
    return node.base if node.exponent.value + step == 1 else build.power(node.base, node.exponent.value + step)


def _side_of(site: Site) -> int:
    while site.parent and site.parent.parent:
        site = site.parent
    return site.position


def _factors(claim: Claim) -> list[Node]:
    found: list[Node] = []
    for part in nodes(claim):
        if isinstance(part, tree.Mul | tree.Div):
            found += [part.denominator] if isinstance(part, tree.Div) else part.factors
        elif isinstance(part, tree.Power):
            found.append(part.base)
    return [part for part in dict.fromkeys(found) if part.is_scalar and part.free and not free_indices(part)]


def _usual_hypotheses(*roots: Node) -> Iterator[Claim]:
    """The weakest first."""
    names = symbols(*roots)[:6]
    numbers = [name for name in names if name.is_scalar]
    sign: Order
    for sign in (">=", ">"):
        yield from (Relation(sign, name, build.ZERO) for name in numbers)
    for name in names:
        if is_matrix(name.shape) and name.shape[0] == name.shape[1]:
            yield from (has(name, "symmetric"), has(name, "invertible"), Relation(">>=", name, build.zeros(name.shape)))
        elif not name.is_scalar and 1 in name.shape:
            yield Relation("=", tree.Norm(name, build.TWO.value), build.ONE)
    for function in (part for part in nodes(*roots) if isinstance(part, FunctionSymbol)):
        if len(function.takes) == 1 and function.gives == SCALAR and not function.is_sequence:
            yield from (has(function, "convex"), has(function, "concave"))
            if function.takes[0] == SCALAR:
                yield has(function, "increasing")
    yield from (Relation(">=", name, build.ZERO) for name in names if not name.is_scalar and 1 in name.shape)
    for sign in (">=", "<="):
        yield from (Relation(sign, name, build.ONE) for name in numbers)
