"""The conditions on the parameters of a concrete function under which it has a trait, everywhere."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from symbolic.refutation.logic import square
from symbolic.terms import tree
from symbolic.terms.build import TWO, ZERO, add, mul, neg, number, power
from symbolic.terms.claims import Claim, Order, Relation
from symbolic.terms.shapes import SCALAR
from symbolic.terms.tree import Node
from symbolic.values.arithmetic import NoValue
from symbolic.values.functions import ABSOLUTE, Bounds, Concrete


def _throughout(base: Node, weight: Node, bounds: Bounds, sign: Order, least: Node) -> Iterator[Claim]:
    """`base + weight * y` is above `least` for each y within the bounds."""
    for end in dict.fromkeys(bounds):
        if isinstance(end, Fraction):
            yield Relation(sign, add(base, mul(number(end), weight)), least)
        else:
            yield Relation(">=" if end > 0 else "<=", weight, ZERO)
    if not any(isinstance(end, Fraction) for end in bounds):
        yield Relation(sign, base, least)


def _lipschitz(f: Concrete, constant: Node) -> Iterator[Claim]:
    yield Relation(">=", constant, ZERO)
    yield Relation("=", f.q, ZERO)
    ends = [end for end in f.profile.slopes if isinstance(end, Fraction)]
    if len(ends) < 2:
        yield Relation("=", f.a, ZERO)
    if f.function.gives == SCALAR:
        for end in ends or [Fraction(0)]:
            slope = add(*(square(add(mul(number(end), f.a, v), w)) for v, w in zip(f.v, f.w, strict=True)))
            yield Relation("<=", slope, power(constant, 2))
    else:  # no profile with bounded slopes has one above 1
        parts = [mul(square(scale), add(*map(square, way))) for scale, way in ((f.a, f.v), (f.b, f.w))]
        yield Relation("<=", add(*(tree.Apply("sqrt", part) for part in parts)), constant)


def having(f: Concrete, quality: str, constant: Node | None = None) -> Iterator[Claim]:
    """Claims that suffice."""
    profile, scalar = f.profile, f.function.gives == SCALAR
    strict = quality.startswith("strictly")
    sign: Order = ">" if strict else ">="
    bend, even = mul(f.a, add(*map(square, f.v))), mul(TWO, f.q)  # the Hessian is h'' a v v^T + 2 q I
    curvatures = profile.curvatures
    if f.function.takes != (SCALAR,):  # across v, the profile adds nothing
        curvatures = min(curvatures[0], Fraction(0)), curvatures[1]
    if quality in ("differentiable", "smooth") and profile is ABSOLUTE:
        yield Relation("=", f.a, ZERO)
    match quality.removeprefix("strictly "):
        case "differentiable" | "symmetric" | "diagonal" | "signs" | "binary" | "probability":
            pass
        case "convex" if scalar:
            yield from _throughout(even, bend, curvatures, sign, ZERO)
        case "concave" if scalar:
            yield from _throughout(neg(even), neg(bend), curvatures, sign, ZERO)
        case "strongly convex" if scalar:
            yield from _throughout(even, bend, curvatures, ">=" if constant else ">", constant or ZERO)
        case "smooth" if scalar and constant:
            yield from _throughout(even, bend, curvatures, ">=", neg(constant))
            yield from _throughout(neg(even), neg(bend), curvatures, ">=", neg(constant))
        case "smooth" if not constant:
            if not all(isinstance(end, Fraction) for end in curvatures):
                yield Relation("=", f.a, ZERO)
        case "lipschitz":
            yield from _lipschitz(f, constant or number(100))
        case "increasing" | "decreasing" as way if f.function.is_entrywise:
            up = number(1 if way == "increasing" else -1)
            yield Relation("=", f.q, ZERO)
            yield from _throughout(mul(up, f.w[0]), mul(up, f.a, f.v[0]), profile.slopes, sign, ZERO)
        case "positive":
            yield Relation(">=", f.q, ZERO)
            yield from (Relation("=", w, ZERO) for w in f.w)
            yield from _throughout(f.c, f.a, profile.values, ">", ZERO)
        case _:
            raise NoValue(f"no function was found that is {quality}, as {f.function.name} is")
