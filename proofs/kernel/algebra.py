"""The rules that rest on the index form: identities, and certificates for inequalities."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from proofs.kernel.existence import requirements
from proofs.kernel.theorem import Theorem, _theorem, require
from symbolic.index import Prover
from symbolic.terms import build, tree
from symbolic.terms.binders import Series
from symbolic.terms.calls import Call, FunctionSymbol
from symbolic.terms.claims import Claim, Has, Relation
from symbolic.terms.existence import Condition, Signs
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.tree import Index, Node, Symbol
from symbolic.terms.walk import nodes, substitute

# The kinds of node that have no jump or corner where they exist, whatever their parts are. Roots have neither within
# their domain, and where one side has a derivative at its edge, the other side's continuity settles the value.
_SMOOTH = (
    Symbol, Index, tree.Block, tree.Add, tree.Mul, tree.Hadamard, tree.Div, tree.Power, tree.Transpose, tree.Inverse,
    tree.MatrixPower, tree.Trace, tree.Det, tree.DiagMatrix, tree.Diagonal, tree.Total, tree.Softmax, tree.LogSumExp,
    tree.Entry, tree.Sum, tree.Product, tree.Named, tree.Derivative, tree.Differential, Call, FunctionSymbol, Series,
)  # fmt: skip
_SMOOTH_KINDS = sum(kind.bit for kind in (*_SMOOTH, tree.Number, tree.Size, tree.Identity, tree.Ones))


class Summand(NamedTuple):
    """The weight times the gaps of the facts, summed over some indices for each value of which the facts hold."""

    weight: Node
    facts: tuple[Theorem, ...] = ()
    over: tuple[Index, ...] = ()


def is_smooth(node: Node, variables: frozenset[Node]) -> bool:
    """Whether no part that depends on these names has a jump or a corner."""
    for part in nodes(node):
        if part.free.isdisjoint(variables) or isinstance(part, _SMOOTH):
            continue
        if isinstance(part, tree.Derived) and is_smooth(part.definition(), variables):
            continue
        if not (
            (isinstance(part, tree.Apply) and not FUNCTIONS[part.function].kink)
            or (isinstance(part, tree.Norm) and part.order == 2)
        ):
            return False
    return True


def _holds_almost(*sides: Node) -> bool:
    if not any(side.contains(tree.Derivative, tree.Differential) for side in sides):
        return False
    if not any(side.kinds & ~_SMOOTH_KINDS for side in sides):
        return False
    varied = [part.variable for part in nodes(*sides) if isinstance(part, tree.Derivative | tree.Differential)]
    names = frozenset(name for variable in varied for name in variable.free if isinstance(name, Symbol))
    return not all(is_smooth(side, names) for side in sides)


def positive_twins(positive: Iterable[Theorem]) -> dict[Node, Node]:
    """For each symbol that is shown to be positive, one that is declared so."""
    twins: dict[Node, Node] = {}
    for theorem in positive:
        claim = theorem.conclusion
        require(isinstance(claim, Has) and claim.quality == "positive", "this does not say that a symbol is positive")
        assert isinstance(claim, Has)
        symbol = claim.subject
        require(isinstance(symbol, Symbol) and not symbol.has("diagonal"), "only a symbol can be declared positive")
        assert isinstance(symbol, Symbol)
        twins[symbol] = twin_of(symbol)
    return twins


def twin_of(symbol: Symbol) -> Symbol:
    return Symbol(f"{symbol.name}>0", symbol.dims, symbol.properties | {"positive"})


def _declared(positive: Sequence[Theorem], *parts: Node) -> Sequence[Node]:
    twins = positive_twins(positive)
    require(not twins or set(twins.values()).isdisjoint(nodes(*parts)), "a twin's name is taken")
    return [substitute(part, twins) for part in parts] if twins else parts


def identity(left: Node, right: Node, prover: Prover, positive: Sequence[Theorem] = ()) -> Theorem:
    """Two formulas with one index form are equal where both exist."""
    require(type(prover) is Prover and not isinstance(left, Claim), "an identity is between values")
    require(left is right or prover.equal(*_declared(positive, left, right)), "the index forms differ")
    needed = (*requirements(left), *requirements(right))
    almost = left is not right and _holds_almost(left, right)
    return _theorem("identity", Relation("=", left, right), *positive, adding=needed, almost=almost)


def evident(claim: Claim, positive: Sequence[Theorem] = ()) -> Theorem:
    """A sign or a property that the form of a formula shows, as that a square is not negative."""
    (declared,), signs = _declared(positive, claim), Signs()
    match declared:
        case Relation(">" | ">=" as sign, subject, build.ZERO):
            shown = signs.meets(Condition(subject, "positive" if sign == ">" else "nonnegative"))
        case Relation("!=", subject, build.ZERO):
            shown = signs.meets(Condition(subject, "nonzero"))
        case Has(subject, "invertible"):
            shown = subject.shape[0] == subject.shape[1] and signs.meets(Condition(subject, "invertible"))
        case Has(subject, "positive definite"):
            shown = (signs.entries(subject) if subject.is_scalar else signs.definite(subject)) == 2
        case Relation(">>=" | ">>" as sign, subject, other) if build.is_zero(other):
            shown = signs.definite(subject) > (sign == ">>")
        case Has(subject, "integer"):
            shown = tree.is_whole(subject)
        case Has(subject, "positive"):
            shown = signs.entries(subject) == 2
        case Has(Symbol() as subject, quality):
            shown = subject.has(quality)  # type: ignore[arg-type]
        case _:
            shown = False
    require(shown, "the form of the formula does not show this")
    return _theorem("evident", claim, *positive, adding=requirements(claim))


def gap(claim: Claim) -> Node:
    """The larger side less the smaller, or the left side of an equation less the right."""
    fits = isinstance(claim, Relation) and claim.compares_scalars and claim.sign in ("=", "<", "<=", ">", ">=")
    require(fits, "algebra takes equations and inequalities between numbers")
    assert isinstance(claim, Relation)
    larger, smaller = (claim.right, claim.left) if claim.sign in ("<", "<=") else (claim.left, claim.right)
    return larger if smaller is build.ZERO else build.sub(larger, smaller)


def combine(
    claim: Relation, certificate: Iterable[Summand], prover: Prover, positive: Sequence[Theorem] = ()
) -> Theorem:
    """A claim whose gap is identically the sum of the certificate.

    A summand with an equation among its facts is 0, whatever its weight. Any other has a weight whose form shows that
    it is not negative.
    """
    signs, terms, cited, strict = Signs(), list[Node](), list[Theorem](), False
    for weight, facts, over in certificate:
        term = build.mul(weight, *(gap(fact.conclusion) for fact in facts))
        require(weight.is_scalar and not isinstance(weight, Claim), "a weight is a number")
        relations = {fact.conclusion.parts[0] for fact in facts}
        if "=" not in relations:
            require(claim.sign != "=", "an equation does not follow from inequalities")
            sign = signs.entries(*_declared(positive, weight))
            require(sign, "the weight of an inequality must not be negative")
            strict = strict or (sign == 2 and relations <= {"<", ">"})
        for index in over:
            require(not any(index in h.free for f in facts for h in f.hypotheses), f"{index.name} is not arbitrary")
            term = tree.Sum(index, term, ())
        terms.append(term)
        cited += facts
    require(strict or claim.sign not in ("<", ">"), "a strict inequality needs a summand that is positive")
    return _theorem("combine", claim, *cited, identity(gap(claim), build.add(*terms), prover, positive))
