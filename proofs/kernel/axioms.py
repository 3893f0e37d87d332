"""The facts of analysis that are taken as known. Each gives one instance, and holds where its parts exist."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, Literal

from proofs.kernel.existence import requirements, uncaptured, within
from proofs.kernel.theorem import Theorem, _theorem, require
from symbolic.terms import build, tree
from symbolic.terms.binders import Extremum, Series
from symbolic.terms.build import MINUS_ONE, ONE, ZERO, add, mul, neg, power, sub
from symbolic.terms.claims import OPPOSITE, And, Claim, Implies, Or, Relation, all_of, for_all, has, tested_by
from symbolic.terms.derived import SpectralNorm
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.tree import Apply, Index, Node
from symbolic.terms.walk import substitute

# Each function is strictly so, on all of its domain.
INCREASING = ("exp", "log", "sqrt", "sigmoid", "softplus", "tanh", "arctan", "sinh")
BENDS: dict[str, Literal["<=", ">="]] = {"exp": ">=", "softplus": ">=", "cosh": ">=", "log": "<=", "sqrt": "<="}
_RANGES: dict[str, tuple[Node, Literal["<", "<="], Node]] = {
    "sigmoid": (ZERO, "<", ONE),
    "tanh": (MINUS_ONE, "<", ONE),
    "sin": (MINUS_ONE, "<=", ONE),
    "cos": (MINUS_ONE, "<=", ONE),
    "arctan": (mul(build.number(Fraction(-1, 2)), tree.Pi()), "<", mul(build.HALF, tree.Pi())),
}
_NAMES = {"sqrt": "the square root", "sigmoid": "the sigmoid"}


def _axiom(words: str, conclusion: Claim, *premises: Claim) -> Theorem:
    return _theorem("axiom", conclusion, adding=(*premises, *requirements(conclusion)), words=words)


def _numbers(*parts: Node) -> None:
    require(all(part.is_scalar and not isinstance(part, Claim) for part in parts), "this holds of numbers")


def apart(a: Node, b: Node) -> Theorem:
    _numbers(a, b)
    return _theorem("axiom", Or((Relation("<", a, b), Relation(">", a, b))), adding=[Relation("!=", a, b)])


def distance(a: Node, b: Node) -> Theorem:
    _numbers(a, b)
    return _axiom("", Relation(">", power(a if b is ZERO else sub(a, b), 2), ZERO), Relation("!=", a, b))


def positive_power(base: Node, exponent: Node) -> Theorem:
    _numbers(base, exponent)
    return _theorem("axiom", Relation(">", power(base, exponent), ZERO), adding=[Relation(">", base, ZERO)])


def one_of_two(x: Node, a: Node, b: Node) -> Theorem:
    _numbers(x, a, b)
    return _axiom("", Or((Relation("=", x, a), Relation("=", x, b))), Relation("=", mul(sub(x, a), sub(x, b)), ZERO))


def next_whole(a: Node, b: Node) -> Theorem:
    _numbers(a, b)
    return _axiom("", Relation("<=", add(a, ONE), b), Relation("<", a, b), has(a, "integer"), has(b, "integer"))


def counts(node: Node) -> Theorem:
    """A size is at least 1, and an index lies between 1 and its size."""
    require(isinstance(node, tree.Size | Index), "this is no size and no index")
    top = [Relation("<=", node, build.size(node.size))] if isinstance(node, Index) else []
    return _axiom("", all_of(Relation(">=", node, ONE), *top))


def increasing(function: str, a: Node, b: Node, strictly: bool) -> Theorem:
    _numbers(a, b)
    require(function in INCREASING, "this function is not known to increase")
    sign: Literal["<", "<="] = "<" if strictly else "<="
    words = f"the monotonicity of {_NAMES.get(function, function)}"
    return _axiom(words, Relation(sign, Apply(function, a), Apply(function, b)), Relation(sign, a, b))


def powers_increase(a: Node, b: Node, exponent: Node, strictly: bool) -> Theorem:
    _numbers(a, b, exponent)
    sign: Literal["<", "<="] = "<" if strictly else "<="
    premises: list[Claim] = [Relation(sign, a, b), Relation(">" if strictly else ">=", exponent, ZERO)]
    odd = isinstance(exponent, tree.Number) and exponent.value % 2 == 1
    premises += [] if odd else [Relation(">=", a, ZERO)]
    return _axiom("the monotonicity of powers", Relation(sign, power(a, exponent), power(b, exponent)), *premises)


def exponents_increase(base: Node, p: Node, q: Node) -> Theorem:
    _numbers(base, p, q)
    premises = Relation(">=", base, ONE), Relation("<=", p, q)
    return _axiom("the monotonicity of powers", Relation("<=", power(base, p), power(base, q)), *premises)


def tangent(function: str, u: Node, at: Node) -> Theorem:
    """A convex function lies above its tangents, and a concave one below. They meet at one point."""
    _numbers(u, at)
    require(function in BENDS, "this function is not known to be convex or concave")
    line = add(Apply(function, at), mul(FUNCTIONS[function].derivative(at), sub(u, at)))
    sign = BENDS[function]
    apart = Implies(Relation("!=", u, at), Relation(">" if sign == ">=" else "<", Apply(function, u), line))
    words = f"the {'convexity' if sign == '>=' else 'concavity'} of {_NAMES.get(function, function)}"
    return _axiom(words, And((Relation(sign, Apply(function, u), line), apart)))


def power_tangent(u: Node, at: Node, exponent: Node, convex: bool) -> Theorem:
    _numbers(u, at, exponent)
    line = mul(power(at, exponent), add(ONE, mul(exponent, sub(build.div(u, at), ONE))))
    bend = Relation(">=" if convex else "<=", mul(exponent, sub(exponent, ONE)), ZERO)
    conclusion = Relation(">=" if convex else "<=", power(u, exponent), line)
    words = f"the {'convexity' if convex else 'concavity'} of powers"
    return _axiom(words, conclusion, bend, Relation(">=", u, ZERO), Relation(">", at, ZERO))


def bounds(node: Node) -> Theorem:
    """What a function's value lies above and below."""
    _numbers(node)
    match node:
        case Apply(function) if function in _RANGES:
            low, sign, high = _RANGES[function]
            both = And((Relation(sign, low, node), Relation(sign, node, high)))
            return _axiom(f"the bounds of {_NAMES.get(function, function)}", both)
        case Apply("abs" | "relu" as function, arg):
            below = (arg, neg(arg) if function == "abs" else ZERO)
            return _axiom("", And(tuple(Relation(">=", node, each) for each in below)))
        case tree.Extreme(kind, left, right):
            return _axiom(
                "", And(tuple(Relation(">=" if kind == "max" else "<=", node, each) for each in (left, right)))
            )
    require(isinstance(node, tree.Indicator), "no bounds of this are known")
    return _axiom("", And((Relation(">=", node, ZERO), Relation("<=", node, ONE))))


def pieces(node: Node) -> Theorem:
    """The cases of a function that is defined piece by piece."""
    _numbers(node)
    rows: list[tuple[Claim, Node]] = []
    match node:
        case Apply("abs" | "relu" as function, u):
            rows = [(Relation(">=", u, ZERO), u), (Relation("<", u, ZERO), neg(u) if function == "abs" else ZERO)]
        case Apply("sign", u):
            rows = [(Relation(">", u, ZERO), ONE), (Relation("<", u, ZERO), MINUS_ONE), (Relation("=", u, ZERO), ZERO)]
        case tree.Extreme(kind, a, b):
            rows = [(Relation(">=", a, b), a if kind == "max" else b), (Relation("<", a, b), b if kind == "max" else a)]
        case tree.Indicator(sign, a, b):
            rows = [(tested_by(node), ONE), (Relation(OPPOSITE[sign], a, b), ZERO)]
    require(rows, "this is not defined by cases")
    return _axiom("", Or(tuple(And((case, Relation("=", node, value))) for case, value in rows)))


def cauchy_schwarz(a: Node, b: Node, over: tuple[Index, ...]) -> Theorem:
    """For the vectors whose entries are a and b."""
    _numbers(a, b)

    def total(term: Node) -> Node:
        for index in over:
            term = tree.Sum(index, term, ())
        return term

    product, squares = total(mul(a, b)), [total(power(each, 2)) for each in (a, b)]
    most = mul(*(Apply("sqrt", square) for square in squares))
    forms = (
        Relation("<=", product, most),
        Relation(">=", product, neg(most)),
        Relation("<=", power(product, 2), mul(*squares)),
    )
    return _axiom("Cauchy–Schwarz", And(forms))


def triangle(whole: tree.Norm) -> Theorem:
    """The norm of a sum is at most the sum of the norms."""
    require(type(whole) is tree.Norm and whole.order >= 1, "this is no norm")
    total = whole.arg
    if isinstance(total, tree.Sum):
        most: Node = tree.Sum(total.index, tree.Norm(total.body, whole.order), total.conditions)
    else:
        require(all(term.shape == total.shape for term in build.terms_of(total)), "the terms differ in shape")
        most = add(*(tree.Norm(term, whole.order) for term in build.terms_of(total)))
    return _axiom("the triangle inequality", Relation("<=", whole, most))


def scaled_norm(norm: tree.Norm) -> Theorem:
    """The numbers in a product come out of its norm."""
    require(type(norm) is tree.Norm and isinstance(norm.arg, tree.Mul), "this is no norm of a product")
    numbers = [Apply("abs", factor) for factor in norm.arg.children if factor.is_scalar]
    rest = mul(*(factor for factor in norm.arg.children if not factor.is_scalar))
    require(numbers, "there is no number to take out")
    return _axiom("", Relation("=", norm, mul(*numbers, tree.Norm(rest, norm.order))))


def stretch(matrix: Node, other: Node) -> Theorem:
    """A product is no longer than the spectral norm allows, and that is at most the Frobenius norm."""
    product, two = mul(matrix, other), Fraction(2)
    require(not matrix.is_scalar and not other.is_scalar, "these are no matrices")
    spectral, length = SpectralNorm(matrix), tree.Norm(other, two)
    bounds = (tree.Norm(product, two), mul(spectral, length)), (spectral, tree.Norm(matrix, two))
    conclusion = And((Relation(">=", spectral, ZERO), *(Relation("<=", *pair) for pair in bounds)))
    needed = *requirements(matrix), *requirements(other)
    return _theorem("axiom", conclusion, adding=needed, words="the bound on the norm of a product")


def one_term(total: tree.Sum, at: Index) -> Theorem:
    """A sum of terms that are not negative is at least each of them."""
    require(type(total) is tree.Sum and not total.conditions and at.size == total.index.size, "this is no whole sum")
    _numbers(total)
    signs = for_all(Relation(">=", total.body, ZERO), total.index)
    return _axiom("", Relation("<=", substitute(total.body, {total.index: at}), total), signs)


def summed(total: Series) -> Theorem:
    """A sum over a range of terms that are not negative is not negative."""
    require(type(total) is Series, "this is no sum over a range")
    require(uncaptured(total) is total, "the counter is named in an end")
    _numbers(total)
    signs = for_all(Implies(within(total), Relation(">=", total.body, ZERO)), total.variable)
    return _axiom("adding up the terms", Relation(">=", total, ZERO), signs)


def attainment(node: Extremum, at: Index) -> Claim:
    require(type(node) is Extremum and not node.constraints, "this is no optimum over all values of an index")
    require(isinstance(node.variable, Index) and at.size == node.variable.size, "the index has another range")
    return Relation("=", node, substitute(node.arg, {node.variable: at}))


def attained(node: Extremum, at: Index, theorem: Theorem) -> Theorem:
    """The best of finitely many values is one of them, so what follows whichever it is, follows."""
    kept = [hypothesis for hypothesis in theorem.hypotheses if hypothesis is not attainment(node, at)]
    require(not any(at in part.free for part in (node, theorem.conclusion, *kept)), f"{at.name} is not arbitrary")
    return _theorem("attained", theorem.conclusion, theorem, keeping=kept)


def best(node: Extremum) -> Theorem:
    """No value that is allowed does better than the optimum."""
    require(type(node) is Extremum, "this is no optimum")
    claim: Claim = Relation("<=" if node.sense == "min" else ">=", node, node.arg)
    allowed = [
        *(c for c in node.constraints if isinstance(c, Claim)),
        *(r for c in node.children for r in requirements(c)),
    ]
    require(all(isinstance(constraint, Claim) for constraint in node.constraints), "a constraint is a claim")
    claim = Implies(all_of(*allowed), claim) if allowed else claim
    return _theorem("axiom", for_all(claim, node.variable), adding=requirements(node), words="")


def enclosure(number: Node) -> Theorem:
    """Two fractions round a number such as e, pi or log 2, by interval arithmetic."""
    from mpmath import iv

    def value(node: Node) -> Any:
        match node:
            case tree.Number(exact):
                return iv.mpf(exact.numerator) / exact.denominator
            case tree.Pi():
                return iv.pi
            case tree.Add() | tree.Mul():
                return (iv.fsum if isinstance(node, tree.Add) else iv.fprod)([value(part) for part in node.children])
            case tree.Div(above, below):
                return value(above) / value(below)
            case tree.Power(base, tree.Number(exact)) if exact.denominator == 1 and abs(exact) < 1000:
                return value(base) ** int(exact)
            case tree.Power(base, exponent):
                return value(Apply("exp", mul(exponent, Apply("log", base))))
            case Apply("exp" | "log" | "sqrt" | "sin" | "cos" as function, arg):
                inside = value(arg)
                require(
                    abs(inside) < 1000 if function == "exp" else inside > 0 or function in ("sin", "cos"),
                    "out of range",
                )
                return getattr(iv, function)(inside)
            case Apply(function, arg) if definition := FUNCTIONS[function].definition:
                return value(definition(arg))
        return require(False, "this is no plain number")

    _numbers(number)
    found = value(number)
    require(abs(found) < 1e300, "out of range")
    low, high = (build.number(_fraction(end)) for end in found._mpi_)
    return _axiom("the value of the number", And((Relation("<=", low, number), Relation("<=", number, high))))


def _fraction(raw: tuple[int, int, int, int]) -> Fraction:
    negative, mantissa, exponent, _ = raw
    require(exponent > -2000, "out of range")
    return Fraction(-int(mantissa) if negative else int(mantissa)) * Fraction(2) ** exponent
