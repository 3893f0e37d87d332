"""The one judge. Tactics propose, the kernel checks, and the refuter cross-checks. See docs/trust.md."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import cast

from outcomes.budget import ONE_CLAIM, OutOfBudget, budget
from outcomes.room import room
from outcomes.status import Status, holds
from proofs.kernel import algebra, logic
from proofs.kernel.convexity import Bends
from proofs.kernel.existence import requirements
from proofs.kernel.meanings import squared_length
from proofs.kernel.theorem import Refusal, Theorem
from proofs.tactics import FULL_SEARCH, SHORT_SEARCH, Lemma, by_lemmas, find_proof, statement
from symbolic import probability
from symbolic.index import Prover
from symbolic.refutation import Comparison, Counterexample, refute_claim, related, witness
from symbolic.refutation.logic import spelled_out
from symbolic.terms import build
from symbolic.terms.claims import And, Claim, ForAll, Has, Implies, Order, Relation, all_of, conjuncts
from symbolic.terms.tree import Node
from symbolic.terms.walk import substitute
from symbolic.values.arithmetic import NoValue

MOST_HYPOTHESES = 100  # that bear on one claim

NO_POINT = "no point was found that meets the hypotheses and at which all parts exist"
_BENDS: dict[str, Order] = {
    "convex": ">=", "concave": "<=", "strictly convex": ">", "strictly concave": "<", "strongly convex": ">=",
}  # fmt: skip
_UNKNOWN = Comparison("undecided")


@dataclass(frozen=True)
class Judgement:
    """What is known of a claim. It is proved exactly if there is a `theorem`; else `found` is the search's outcome."""

    theorem: Theorem | None = None
    found: Comparison = _UNKNOWN
    used: tuple[Claim, ...] = ()  # the hypotheses that the proof needs, or those that contradict each other
    conditions: tuple[Claim, ...] = ()  # what else the theorem assumes: that the claim's parts exist
    lowered: probability.Lowered | None = None  # for a claim about chance, what the theorem is about
    refutation: probability.Refutation | None = None  # and what the search among distributions found

    def __post_init__(self) -> None:
        if (self.theorem is not None and type(self.theorem) is not Theorem) or self.found.status == "proved":
            raise Refusal("only a theorem proves")

    @property
    def status(self) -> Status:
        return "proved" if self.theorem else self.found.status

    @property
    def counterexample(self) -> Counterexample | None:
        return self.found.counterexample

    @property
    def detail(self) -> str:
        """What was searched if the claim is tested, and what stood in the way if it is undecided."""
        return self.found.detail

    @property
    def is_contradictory(self) -> bool:
        return self.theorem is None and bool(self.used)

    def __bool__(self) -> bool:
        return holds(self.status)


def _undecided(why: str, used: Sequence[Claim] = ()) -> Judgement:
    return Judgement(found=Comparison("undecided", detail=why), used=tuple(used))


@room
def judge(
    claim: Claim, hypotheses: Sequence[Claim] = (), prover: Prover | None = None, lemmas: Sequence[Lemma] = ()
) -> Judgement:
    """Whether a claim holds at every point that meets the hypotheses, and at which its parts exist.

    Lemmas are hints. Each is proved in turn, and may then be used; one that cannot be proved is passed over.

    >>> from symbolic.terms.build import ONE, power, symbol
    >>> x = symbol("x")
    >>> judge(Relation(">=", power(x, 2), x), [Relation(">=", x, ONE)]).status
    'proved'
    >>> judge(Relation(">=", power(x, 2), x)).status
    'wrong'
    """
    stated = tuple(dict.fromkeys(conjuncts(*hypotheses)))
    near, prover = related(stated, claim, *map(statement, lemmas)) if stated else (), prover or Prover()
    if len(near) > MOST_HYPOTHESES:
        return _undecided(f"more than {MOST_HYPOTHESES} hypotheses bear on it")
    try:
        with budget(ONE_CLAIM + FULL_SEARCH * len(lemmas)):
            if clash := _clash(tuple(h for h in stated if h not in near and not probability.involves(h))):
                return _undecided("the hypotheses contradict each other", clash)
            if probability.involves(claim, *near):
                return _of_chance(claim, near, prover)
            if isinstance(claim, Has) and claim.of:
                return _of_a_formula(claim, near, prover)
            return _of_numbers(claim, near, prover, lemmas)
    except OutOfBudget:
        return _undecided("the work that one claim is allowed has been done")
    except RecursionError:
        return _undecided("it is nested too deeply")


def judge_equal(left: Node, right: Node, hypotheses: Sequence[Claim] = (), prover: Prover | None = None) -> Judgement:
    """The same for an equation, of which sides of two shapes are wrong."""
    if left.shape != right.shape:
        return Judgement(found=Comparison("wrong"))
    return judge(Relation("=", left, right), hypotheses, prover)


def judge_rewriting(before: Node, after: Node, prover: Prover) -> Judgement:
    """Whether the index form shows a line of a derivation to equal the one before. Nothing is searched for."""
    with suppress(Refusal):
        return Judgement(algebra.identity(before, after, prover))
    return _undecided("the index forms differ")


def follows_plainly(claim: Claim, hypotheses: Sequence[Claim], prover: Prover | None = None) -> bool:
    """Whether a short search derives a side condition, without assuming that its own parts exist."""
    if probability.involves(claim):
        return claim in hypotheses
    near = [h for h in related(hypotheses, claim) if not probability.involves(h)]
    return find_proof(claim, _with_requirements(near), prover or Prover(), 0) is not None


def _with_requirements(hypotheses: Sequence[Claim], *more: Claim) -> list[Claim]:
    return list(dict.fromkeys([*hypotheses, *(r for claim in (*hypotheses, *more) for r in requirements(claim))]))


def _of_chance(claim: Claim, hypotheses: tuple[Claim, ...], prover: Prover) -> Judgement:
    lowered = probability.lower(claim, hypotheses)
    if lowered.claim is not None:
        found = _of_numbers(lowered.claim, related(lowered.hypotheses, lowered.claim), prover)
        if found.theorem:
            used = tuple(h for h in found.used if h in hypotheses)
            return replace(found, used=used, conditions=lowered.needs, lowered=lowered)
        if found.is_contradictory:
            return _undecided(found.detail, hypotheses)
    refutation = probability.refute(claim, hypotheses)
    outcome = Comparison(refutation.status, refutation.counterexample, refutation.detail)
    return Judgement(found=outcome, refutation=refutation)


def _of_a_formula(claim: Has, hypotheses: tuple[Claim, ...], prover: Prover) -> Judgement:
    """A trait such as convexity is claimed on the set where the hypotheses hold, and where the formula exists."""
    domain = [h for h in hypotheses if not h.free.isdisjoint(claim.of)]
    try:
        at_two_points = _at_two_points(claim, domain)
    except NoValue as error:
        return _undecided(error.cause)
    if claim.quality.endswith("creasing"):  # two points are the definition
        return _of_numbers(at_two_points, hypotheses, prover)
    if (found := refute_claim(at_two_points, hypotheses)).status == "wrong" or claim.quality not in _BENDS:
        return Judgement(found=found)
    body = claim.subject
    if claim.constant:
        body = build.sub(body, build.mul(build.HALF, claim.constant, build.add(*map(squared_length, claim.of))))
    for need in requirements(body):
        if not need.free.isdisjoint(claim.of) and not follows_plainly(need, (*hypotheses, *domain), prover):
            domain.append(need)
    bends = Bends(body, claim.of, tuple(domain), _BENDS[claim.quality])
    theorem = find_proof(bends, _with_requirements(hypotheses, claim), prover)
    return _unless_vacuous(theorem, claim, hypotheses) if theorem else Judgement(found=found)


def _of_numbers(claim: Claim, hypotheses: tuple[Claim, ...], prover: Prover, lemmas: Sequence[Lemma] = ()) -> Judgement:
    """From the cheap to the dear: the index form, a glance at values, a short search of each kind, a long one."""
    theorem = _identity(claim, hypotheses, prover)
    equation = isinstance(claim, Relation) and claim.sign == "=" and not hypotheses
    found = refute_claim(claim, hypotheses, glance=theorem is not None or not equation)
    if found.status == "wrong":
        return Judgement(found=found)
    if theorem is None:
        context = _with_requirements(hypotheses, claim)
        theorem = by_lemmas(claim, context, lemmas, prover) if lemmas else None
        theorem = theorem or find_proof(claim, context, prover, SHORT_SEARCH)
        if theorem is None and not equation:
            if (found := refute_claim(claim, hypotheses)).status == "wrong":
                return Judgement(found=found)
            theorem = find_proof(claim, context, prover, FULL_SEARCH)
        if theorem and theorem.almost and not _is_open(hypotheses):
            theorem = None
        if theorem and (theorem.conclusion is not claim or not set(theorem.hypotheses) <= set(context)):
            raise Refusal("the theorem is not the one that was asked for")
    if theorem:
        return _unless_vacuous(theorem, claim, hypotheses)
    if found.status == "undecided" and (clash := _clash(hypotheses)):
        return _undecided("the hypotheses contradict each other", clash)
    return Judgement(found=found)


def _at_two_points(claim: Has, domain: Sequence[Claim]) -> Claim:
    """What the trait says of the variables, a second point of the domain, and their midpoint."""
    said, names = spelled_out(claim), list[Node]()
    while isinstance(said, ForAll):
        said, names = said.claim, [*names, said.variable]
    second: dict[Node, Node] = dict(zip(claim.of, names[len(claim.of) :], strict=True))
    middle = {x: build.mul(build.HALF, build.add(x, y)) for x, y in second.items()}
    points = [second, middle] if claim.quality in _BENDS or claim.quality == "smooth" else [second]
    inside = cast(list[Claim], [substitute(constraint, point) for point in points for constraint in domain])
    return Implies(all_of(*inside), said) if inside else said


def _identity(claim: Claim, hypotheses: Sequence[Claim], prover: Prover) -> Theorem | None:
    if isinstance(claim, Relation) and claim.sign == "=":
        with suppress(Refusal):
            theorem = algebra.identity(claim.left, claim.right, prover)
            return theorem if not theorem.almost or _is_open(hypotheses) else None
    return None


def _is_open(hypotheses: Sequence[Claim]) -> bool:
    """Whether the hypotheses leave more than a null set, so that what holds almost everywhere says something."""

    def strict(claim: Claim) -> Claim | None:
        match claim:
            case ForAll(variable, body):
                return (inner := strict(body)) and ForAll(variable, inner)
            case Relation(sign, left, right) if sign != "=":
                return Relation(sign if sign == "!=" else sign.rstrip("="), left, right)  # type: ignore[arg-type]
            case Has(_, quality) if quality not in ("binary", "signs", "integer", "natural", "probability", "diagonal"):
                return claim
        return None

    inside = [strict(claim) for claim in hypotheses]
    return not inside or (all(inside) and witness([claim for claim in inside if claim]) is not None)


def _unless_vacuous(theorem: Theorem, claim: Claim, hypotheses: tuple[Claim, ...]) -> Judgement:
    assumed = {*theorem.hypotheses, *getattr(theorem.conclusion, "domain", ())}
    used = tuple(
        h for h in hypotheses if h in assumed or not assumed.isdisjoint(set(requirements(h)) - set(requirements(claim)))
    )
    conditions = tuple(c for c in requirements(claim) if c in assumed and c not in hypotheses)
    proved = Judgement(theorem, used=used, conditions=conditions)
    if _is_met(claim, hypotheses):
        return proved
    if clash := _clash(hypotheses):
        return _undecided("the hypotheses contradict each other", clash)
    return proved if len(used) < len(hypotheses) and _is_met(claim, used) else _undecided(NO_POINT)


def _is_met(claim: Claim, hypotheses: Sequence[Claim]) -> bool:
    """Whether the claim speaks of some point. An arrow from what never holds is right, unless that is our own doing."""
    if isinstance(claim, And):
        return all(_is_met(part, hypotheses) for part in claim.claims)
    if isinstance(claim, Implies) and set(requirements(claim.conclusion)) - set(requirements(claim.premise)):
        return _is_met(claim.conclusion, (*hypotheses, claim.premise))
    return not (hypotheses or requirements(claim)) or witness(hypotheses, claim) is not None


def _clash(hypotheses: tuple[Claim, ...]) -> tuple[Claim, ...]:
    """Some of the hypotheses that are shown to contradict each other, if there are any."""
    found: tuple[Claim, ...] = ()
    left = list(hypotheses)
    while left and not found:
        group = related(left, left[0]) or (left[0],)
        left = [claim for claim in left if claim not in group]
        found = _clash_within(group) if len(group) <= MOST_HYPOTHESES else ()
    return found


@lru_cache(maxsize=256)
def _clash_within(group: tuple[Claim, ...]) -> tuple[Claim, ...]:
    if witness(group) is not None:
        return ()
    for claim in group:  # the search starts from the opposite of its goal
        opposite = logic.negation(claim)
        others = [other for other in group if other is not claim]
        if opposite and (theorem := find_proof(opposite, _with_requirements(others, claim), Prover(), SHORT_SEARCH)):
            return tuple(other for other in group if other is claim or other in theorem.hypotheses)
    false = find_proof(logic.FALSE, _with_requirements(group), Prover(), SHORT_SEARCH)
    return tuple(claim for claim in group if claim in false.hypotheses) if false else ()
