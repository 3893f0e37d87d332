"""The rules of inference. Nothing else makes a Theorem, and no rule admits a claim on trust."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from proofs.library.calculus.algebra import RING, Algebra
from proofs.library.calculus.terms import ORDERS, Refusal, Space, Term, make, number, require, substitute, variable

OPPOSITE = {"<=": ">", ">": "<=", ">=": "<", "<": ">="}


@dataclass(frozen=True, init=False, eq=False)
class Theorem:
    """For all spaces and all values of the unknowns: if the hypotheses hold, so does the conclusion.

    Python cannot seal a class. This one stops mistakes, not code that reaches for `object.__new__` or `_theorem`.
    """

    hypotheses: frozenset[Term]
    conclusion: Term
    rule: str
    premises: tuple[Theorem, ...] = field(repr=False)

    def __new__(cls, *args: object, **kwargs: object) -> Theorem:
        raise Refusal("only the rules make theorems")

    def __init_subclass__(cls) -> None:
        raise Refusal("only the rules make theorems")


def _theorem(rule: str, conclusion: Term, *premises: Theorem, hypotheses: Iterable[Term] | None = None) -> Theorem:
    """Unless a rule says otherwise, a theorem keeps every hypothesis of its premises."""
    require(all(type(premise) is Theorem for premise in premises), "only a theorem can be cited")
    require(type(conclusion) is Term and conclusion.sort == "claim", "a theorem must state a claim")
    kept = frozenset((h for premise in premises for h in premise.hypotheses) if hypotheses is None else hypotheses)
    theorem = object.__new__(Theorem)
    vars(theorem).update(hypotheses=kept, conclusion=conclusion, rule=rule, premises=premises)
    return theorem


def _parts(term: Term, ops: Sequence[str], otherwise: str) -> tuple[Term, ...]:
    require(type(term) is Term and term.op in ops, otherwise)
    return term.parts


def _require_arbitrary(index: Term, terms: Iterable[Term]) -> None:
    symbol = variable(index)
    require(not any(symbol in term.free for term in terms), f"{symbol.name} is not arbitrary: something else holds it")


# Hypotheses


def assume(claim: Term) -> Theorem:
    """P, under the hypothesis P."""
    return _theorem("assume", claim, hypotheses=[claim])


def discharge(theorem: Theorem, proof: Theorem) -> Theorem:
    """The theorem without one of its hypotheses, which `proof` concludes."""
    require(proof.conclusion in theorem.hypotheses, "what was proved is not a hypothesis of the theorem")
    hypotheses = (theorem.hypotheses - {proof.conclusion}) | proof.hypotheses
    return _theorem("discharge", theorem.conclusion, theorem, proof, hypotheses=hypotheses)


def cases(split: Term, if_true: Theorem, if_false: Theorem) -> Theorem:
    """What follows both from an inequality and from its opposite needs neither."""
    sides = _parts(split, ORDERS, "cases are split on an inequality")
    require(if_true.conclusion == if_false.conclusion, "the two cases reach different conclusions")
    hypotheses = (if_true.hypotheses - {split}) | (if_false.hypotheses - {make(OPPOSITE[split.op], *sides)})
    return _theorem("cases", if_true.conclusion, if_true, if_false, hypotheses=hypotheses)


# Algebra


def nonnegative(term: Term) -> Theorem:
    """A square, a norm and a natural number are at least 0."""
    require(term.op in ("square", "norm") or term.sort == "natural", "this is no square, norm or natural number")
    return _theorem("nonnegative", make(">=", term, 0))


def norm_squared(vector: Term) -> Theorem:
    """||v|| ||v|| = v . v."""
    norm = make("norm", vector)
    return _theorem("norm_squared", make("=", norm * norm, vector @ vector))


def reciprocal(positive: Theorem) -> Theorem:
    """From b > 0: b (1 / b) = 1."""
    b, bound = _parts(positive.conclusion, [">"], "cannot divide by what may be zero")
    require(bound == number(0), "cannot divide by what may be zero")
    return _theorem("reciprocal", make("=", b * make("/", 1, b), 1), positive)


def combine(
    claim: Term, certificate: Iterable[tuple[Term, Sequence[Theorem]]], divisors: Iterable[Theorem] = ()
) -> Theorem:
    """A claim whose gap, times the gaps of the `divisors`, equals the certificate as a polynomial.

    The gap of an inequality is its larger side less its smaller; that of an equation is left less right. The
    certificate is a sum. Each summand is the gap of one equation times any weight (a vector, for vectors), or else
    a product of the gaps of inequalities times a number that is at least 0.
    To claim u = v of vectors is to claim ||u - v||^2 <= 0.
    """
    algebra, total, cited = Algebra(), RING.zero, list(divisors)
    left, right = _parts(claim, ["=", *ORDERS], "algebra proves only equations and inequalities")
    goal = make("square", make("norm", left - right)) <= 0 if isinstance(left.sort, Space) else claim
    scaled = algebra.scalar(_gap(goal))
    for divisor in cited:
        require(divisor.conclusion.op in ("<", ">"), "cannot divide by what may be zero")
        scaled *= algebra.scalar(_gap(divisor.conclusion))
    strict = False
    for weight, facts in [(weight, tuple(facts)) for weight, facts in certificate]:
        cited += facts
        relations = [fact.conclusion.op for fact in facts]
        gaps = [_gap(fact.conclusion) for fact in facts]
        if relations == ["="]:
            total += algebra.scalar(make("dot" if isinstance(gaps[0].sort, Space) else "*", weight, gaps[0]))
            continue
        require("=" not in relations, "an equation is multiplied by its weight alone")
        require(goal.op != "=", "an equation cannot follow from inequalities")
        product = algebra.scalar(make("*", weight, 1))
        require(product.is_ground and product.LC >= 0, "an inequality's multiplier must be a number that is at least 0")
        strict = strict or (product.LC > 0 and all(relation in ("<", ">") for relation in relations))
        for gap in gaps:
            product *= algebra.scalar(gap)
        total += product
    require(strict or goal.op not in ("<", ">"), "a strict inequality needs a summand that is strictly positive")
    algebra.require_zero(scaled - total)
    return _theorem("combine", claim, *cited)


def _gap(relation: Term) -> Term:
    left, right = _parts(relation, ["=", *ORDERS], "algebra uses only equations and inequalities")
    return right - left if relation.op in ("<=", "<") else left - right


# Quantifiers


def instantiate(general: Theorem, member: Theorem) -> Theorem:
    """From P(i) for all i in S, and t in S: P(t)."""
    index, domain, body = _parts(general.conclusion, ["all"], "only a claim about all members can be instantiated")
    value, where = _parts(member.conclusion, ["in"], "the value must be shown to lie in the set")
    require(where == domain, "the value must be shown to lie in the set")
    return _theorem("instantiate", substitute(body, {index: value}), general, member)


def generalise(membership: Term, theorem: Theorem) -> Theorem:
    """From P(i), where no hypothesis holds i but `i in S`: P(i) for all i in S."""
    index, domain = _parts(membership, ["in"], "generalising needs the set that the index runs over")
    hypotheses = theorem.hypotheses - {membership}
    _require_arbitrary(index, hypotheses)
    return _theorem("generalise", make("all", index, domain, theorem.conclusion), theorem, hypotheses=hypotheses)


def specialise(theorem: Theorem, values: Mapping[Term, Term], spaces: Mapping[str, Space] | None = None) -> Theorem:
    """The theorem with unknowns and spaces replaced, in its hypotheses as in its conclusion."""
    values, spaces = dict(values), dict(spaces or {})
    hypotheses = [substitute(hypothesis, values, spaces) for hypothesis in theorem.hypotheses]
    return _theorem("specialise", substitute(theorem.conclusion, values, spaces), theorem, hypotheses=hypotheses)


def induction(claim: Term, membership: Term, base: Theorem, step: Theorem) -> Theorem:
    """From P(0), and P(k + 1) under the hypotheses P(k) and k < K: P(K). `membership` is `k in below(K)`."""
    require(type(claim) is Term, "induction proves a claim")
    index, domain = _parts(membership, ["in"], "induction runs over the numbers below a bound")
    (bound,) = _parts(domain, ["below"], "induction runs over the numbers below a bound")
    require(base.conclusion == substitute(claim, {index: number(0)}), "the base case is not the claim at 0")
    require(step.conclusion == substitute(claim, {index: index + 1}), "the step does not reach the next number")
    others = step.hypotheses - {claim, membership}
    _require_arbitrary(index, [*others, bound])
    return _theorem("induction", substitute(claim, {index: bound}), base, step, hypotheses=others | base.hypotheses)


# Finite sums


def bound_sum(each: Theorem) -> Theorem:
    """From a_i <= c for all i in S: the sum of the a_i is <= |S| c. Likewise with >=."""
    index, domain, body = _parts(each.conclusion, ["all"], "a sum is bounded by bounding all its terms")
    summand, bound = _parts(body, ["<=", ">="], "only <= and >= carry over to a sum, which may be empty")
    _require_arbitrary(index, [bound])
    return _theorem("bound_sum", make(body.op, make("sum", index, domain, summand), make("size", domain) * bound), each)


def distribute(vector: Term, total: Term) -> Theorem:
    """v . (the sum of the w_i) = the sum of the v . w_i."""
    index, domain, summand = _parts(total, ["sum"], "an inner product distributes only over a sum")
    _require_arbitrary(index, [vector])
    return _theorem("distribute", make("=", make("dot", vector, total), make("sum", index, domain, vector @ summand)))


def count(subset: Theorem) -> Theorem:
    """From i in {1, ..., n} for all i in S: |S| <= n."""
    index, domain, body = _parts(subset.conclusion, ["all"], "counting needs a subset of {1, ..., n}")
    member, whole = _parts(body, ["in"], "counting needs a subset of {1, ..., n}")
    (n,) = _parts(whole, ["upto"], "counting needs a subset of {1, ..., n}")
    require(member == index, "counting needs a subset of {1, ..., n}")
    _require_arbitrary(index, [n])
    return _theorem("count", make("size", domain) <= n, subset)
