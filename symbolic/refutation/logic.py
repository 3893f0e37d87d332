"""What claims say, in relations alone: properties and traits written out, and a claim split into cases."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symbolic.refutation.sides import Side
from symbolic.terms import build, tree
from symbolic.terms.build import HALF, ONE, ZERO, add, div, mul, power, sub, transpose
from symbolic.terms.calls import FunctionSymbol, call
from symbolic.terms.claims import And, Claim, ForAll, Has, Implies, Relation, all_of, conjuncts, for_all
from symbolic.terms.tree import Node, Property, Symbol
from symbolic.terms.walk import fresh_like, substitute
from symbolic.values.arithmetic import NoValue


class Case(NamedTuple):
    """A claim that must hold wherever the hypotheses do."""

    claim: Claim
    hypotheses: tuple[Claim, ...]


def cases(claim: Claim, hypotheses: tuple[Claim, ...]) -> Iterator[Case]:
    """Cases that all hold just if the claim does. A premise joins the hypotheses, and a bound name is set free."""
    match claim:
        case And(claims):
            for part in claims:
                yield from cases(part, hypotheses)
        case Implies(premise, conclusion):
            yield from cases(conclusion, (*hypotheses, *conjuncts(premise)))
        case ForAll(variable, inner):
            taken = {getattr(name, "name", None) for part in (claim, *hypotheses) for name in part.free}
            free = fresh_like(variable, claim, *hypotheses) if variable.name in taken else variable
            yield from cases(replaced(inner, {variable: free}), hypotheses)
        case Has():
            yield from cases(spelled_out(claim), hypotheses)
        case _:
            yield Case(claim, hypotheses)


def replaced(claim: Claim, changes: dict[Node, Node]) -> Claim:
    changed = substitute(claim, changes) if any(old is not new for old, new in changes.items()) else claim
    assert isinstance(changed, Claim)
    return changed


def _property(subject: Node, quality: Property) -> Claim | None:
    rows, columns = subject.shape
    match quality:
        case "symmetric":
            return Relation("=", subject, transpose(subject))
        case "positive definite":
            return And((Relation("=", subject, transpose(subject)), Relation(">>", subject, ZERO)))
        case "diagonal":
            return Relation("=", subject, subject if subject.is_scalar else tree.DiagMatrix(tree.Diagonal(subject)))
        case "orthogonal":
            return Relation("=", mul(transpose(subject), subject), build.identity(columns))
        case "invertible":
            return Relation("!=", subject if rows == 1 else tree.Det(subject), ZERO)
        case "positive":
            return Relation(">", subject, ZERO)
        case "signs":
            return Relation("=", power(subject, 2), ONE)
        case "binary" | "subset":
            return Relation("=", power(subject, 2), subject)
        case "probability":
            return And((Relation(">", subject, ZERO), Relation("=", tree.Total(subject), ONE)))
    return None


def spelled_out(claim: Has) -> Claim:
    """The relations that a property or a trait stands for. Convexity is that at midpoints."""
    subject, quality, constant, variables = claim.subject, claim.quality, claim.constant, claim.of
    if isinstance(subject, FunctionSymbol):
        variables = tuple(Symbol(f"t{k + 1}", shape, frozenset()) for k, shape in enumerate(subject.takes))
        subject = call(subject, *variables)
        if found := _property(subject, quality):  # type: ignore[arg-type]
            return for_all(found, *variables)
    if found := _property(subject, quality):  # type: ignore[arg-type]
        return found
    others = [fresh_like(variable, claim, subject) for variable in variables]
    pairs = list(zip(variables, others, strict=True))
    there = substitute(subject, dict(pairs))
    worked = Side(subject).valued  # only a name can take the place of a derivative's variable
    middle = substitute(worked, {x: mul(HALF, add(x, y)) for x, y in pairs})
    mean = mul(HALF, add(subject, there))
    distance = add(*(square(sub(x, y)) for x, y in pairs))
    apart, ordered = Relation(">", distance, ZERO), all_of(*(Relation("<", x, y) for x, y in pairs))
    said: Claim
    match quality:
        case "convex" | "concave":
            said = Relation("<=" if quality == "convex" else ">=", middle, mean)
        case "strictly convex" | "strictly concave":
            said = Implies(apart, Relation("<" if quality == "strictly convex" else ">", middle, mean))
        case "strongly convex" if constant:
            said = Relation("<=", middle, sub(mean, div(mul(constant, distance), build.number(8))))
        case "smooth" if constant:
            slack = div(mul(constant, distance), build.number(8))
            said = And((Relation("<=", sub(mean, middle), slack), Relation("<=", sub(middle, mean), slack)))
        case "lipschitz" if constant:
            said = Relation("<=", square(sub(subject, there)), mul(power(constant, 2), distance))
        case "increasing" | "decreasing":
            said = Implies(ordered, Relation("<=" if quality == "increasing" else ">=", subject, there))
        case "strictly increasing" | "strictly decreasing":
            said = Implies(ordered, Relation("<" if quality == "strictly increasing" else ">", subject, there))
        case _:
            raise NoValue(f"values cannot show whether a formula is {quality}")
    if not pairs:
        raise NoValue(f"it is not said in which variables the formula is {quality}")
    return for_all(said, *variables, *others)


def square(node: Node) -> Node:
    """The squared length."""
    return power(node, 2) if node.is_scalar else tree.Total(power(node, 2))
