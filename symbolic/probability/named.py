"""Means under a named law, from its row of the table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple

from symbolic.probability.polynomials import MAX_DEGREE, pick
from symbolic.probability.world import Parts, World, covered, part_of
from symbolic.terms import build
from symbolic.terms.build import ONE, ZERO, add, mul, sub
from symbolic.terms.chance import Drawn
from symbolic.terms.claims import REVERSED, Claim, Order, Relation
from symbolic.terms.laws import LAWS, Family
from symbolic.terms.tree import Apply, Div, Entry, Extreme, Index, Indicator, Node, Number
from symbolic.terms.walk import substitute

_FEW = 30  # values of a count that are added one by one


class Mean(NamedTuple):
    value: Node
    needs: Sequence[Claim] = ()


def instances(world: World, indices: Sequence[Index], drawn: Drawn, atoms: Sequence[Node]) -> Iterator[Drawn]:
    """The statement of a law, for each member of its subject that stands among the atoms."""
    subject = part_of(drawn.subject)
    assert subject
    for part in sorted((part for part in world.parts(*atoms) if part.name is subject.name), key=repr):
        if not indices:
            yield drawn
            return
        if part.position:
            yield substitute(drawn, {indices[0]: part.position})  # type: ignore[misc]


def conditions(world: World, drawn: Drawn) -> Parts:
    """The parts that must be known for the law to hold."""
    return world.parts(drawn.law, *drawn.given)


def mean(world: World, drawn: Drawn, atoms: Sequence[Node]) -> Mean | None:
    """The mean of a product, if its only chance lies in the subject of the law and the table has a formula."""
    x, family, parameters = drawn.subject, LAWS[drawn.law.name], drawn.law.parameters
    if not covered(world.parts(*atoms), world.parts(x) | conditions(world, drawn)) or len(atoms) > MAX_DEGREE:
        return None
    if not x.is_scalar:
        at = [_position(x, atom) for atom in atoms]
        if not all(at):
            return None
        first, *rest = places = [place for place in at if place]
        if family.name == "Categorical":  # just one entry is 1
            return Mean(mul(pick(parameters[0], first, None), *(Indicator("=", first, other) for other in rest)))
        return Mean(_gaussian(places, *parameters)) if family.name == "Normal" else None
    if family.mean_of:
        return Mean(family.mean_of(lambda value: mul(*(substitute(atom, {x: value}) for atom in atoms)), *parameters))
    if family.moment and all(atom is x for atom in atoms):
        return Mean(family.moment(len(atoms), *parameters))
    if family.deviation and [*atoms] == [Apply("abs", x if parameters[0] is ZERO else sub(x, parameters[0]))]:
        return Mean(family.deviation(*parameters))
    rates = [_rate(world, x, atom) for atom in atoms]
    if family.generating and all(rates):
        return Mean(*family.generating(add(*filter(None, rates)), *parameters))
    bounds = [_bound(world, x, atom) for atom in atoms]
    return _chance(family, [b for b in bounds if b], parameters) if all(bounds) else None


def _position(vector: Node, atom: Node) -> Node | None:
    """Which entry of a vector an atom is, if it is one."""
    at = atom.children[-1] if isinstance(atom, Entry) else None
    fits = isinstance(at, Number) or (isinstance(at, Index) and at.size == vector.shape[0])
    return at if fits and pick(vector, at, None) is atom else None


def _gaussian(at: list[Node], centre: Node, spread: Node) -> Node:
    """The mean of a product of entries, by Stein's identity: E[x_a f] = mu_a E[f] + sum_b Sigma_ab E[df/dx_b]."""
    if not at:
        return ONE
    first, *rest = at
    terms = [] if build.is_zero(centre) else [mul(pick(centre, first, None), _gaussian(rest, centre, spread))]
    for k, other in enumerate(rest):
        terms.append(mul(pick(spread, first, other), _gaussian(rest[:k] + rest[k + 1 :], centre, spread)))
    return add(*terms)


def _rate(world: World, x: Node, atom: Node) -> Node | None:
    """The t of exp(t X)."""
    if not (isinstance(atom, Apply) and atom.function == "exp"):
        return None
    top, *below = atom.arg.children if isinstance(atom.arg, Div) else (atom.arg,)
    factors = (*build.factors_of(top), *(build.div(ONE, each) for each in below))
    constants = [factor for factor in factors if not world.is_random(factor)]
    return mul(*constants) if [factor for factor in factors if factor not in constants] == [x] else None


def _bound(world: World, x: Node, atom: Node) -> tuple[Order, Node] | None:
    """The relation in which an indicator puts the variable to a constant."""
    if not isinstance(atom, Indicator) or x not in atom.children:
        return None
    sign, value = (atom.relation, atom.right) if atom.left is x else (REVERSED[atom.relation], atom.left)
    return None if world.is_random(value) or sign == "!=" else (sign, value)


def _chance(family: Family, bounds: list[tuple[Order, Node]], parameters: tuple[Node, ...]) -> Mean | None:
    """The chance that a variable meets all these bounds."""
    if family.discrete:
        return _chance_of_count(family, bounds, parameters)
    if family.deviation and len(bounds) == 1 and bounds[0][0] != "=" and bounds[0][1] is parameters[0]:
        return Mean(build.HALF, [Relation(">", parameters[1], ZERO)])
    if not family.cumulative or any(sign == "=" for sign, _ in bounds):
        return None
    lows, highs = ([value for sign, value in bounds if sign[0] == way] for way in "><")
    low = reduce(partial(Extreme, "max"), lows) if lows else None
    high = reduce(partial(Extreme, "min"), highs) if highs else None
    below = family.cumulative(low, *parameters) if low else ZERO
    needs = [need for end in (low, high) if end for need in family.support(end, *parameters)]
    needs += [Relation("<=", low, high)] if low and high else []
    return Mean(sub(family.cumulative(high, *parameters) if high else ONE, below), needs)


def _chance_of_count(family: Family, bounds: list[tuple[Order, Node]], parameters: tuple[Node, ...]) -> Mean | None:
    (sign, value), *more = bounds
    if more:
        return None
    if sign == "=":
        return Mean(family.density(value, *parameters).value, family.support(value, *parameters))
    if not (isinstance(value, Number) and 0 <= value.value <= _FEW):
        return None
    below = [build.number(k) for k in range(_FEW + 1) if k < value.value or (k == value.value and sign in ("<=", ">"))]
    total = add(*(family.density(k, *parameters).value for k in below))
    return Mean(total if sign[0] == "<" else sub(ONE, total), family.support(below[-1], *parameters) if below else ())


def pointwise(drawn: Drawn) -> list[Claim]:
    """What a law says of its parameters, and of the value of its subject at any outcome."""
    family, parameters = LAWS[drawn.law.name], drawn.law.parameters
    return [*family.valid(*parameters), *family.support(drawn.subject, *parameters)]
