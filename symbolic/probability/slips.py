"""The usual mistakes with expectations. Each is a false rule, under which a wrong step would be right."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import cast

from symbolic.probability.world import World
from symbolic.terms import build, tree
from symbolic.terms.chance import Density, Independent, Moment, Outcome, Probability, Random, Sample
from symbolic.terms.claims import Claim, all_of
from symbolic.terms.tree import Index, Node, Symbol
from symbolic.terms.walk import map_children, nodes, rewrite, substitute, unfold

INDEPENDENCE = "independence", "This holds if all its variables are independent, which is not given."
SQUARE = (
    "square",
    "A square does not pass through E: the mean of the square is the square of the mean plus the variance.",
)
FUNCTION = "expectation", "Only sums and constant factors pass through E, and this function does not."
CONSTANT = "variance", "A constant factor comes out of a variance squared, and so a minus sign becomes a plus."
SHIFT = "variance", "Adding a constant does not change a variance."
REVERSED = "conditional", "The two sides of the bar are swapped. Bayes' rule turns one conditional into the other."


def named(
    claim: Claim, hypotheses: Sequence[Claim], holds: Callable[[Claim, Sequence[Claim]], bool]
) -> tuple[str, str] | None:
    """The first slip that explains a wrong claim."""
    claim = cast(Claim, unfold(claim))
    world = World(hypotheses, claim)
    more = [each for each in _independent(world, claim) if each not in hypotheses]
    if more and holds(claim, [*hypotheses, *more]):  # it comes first, since a false rule may also fit a true claim
        return INDEPENDENCE
    for slip, rule in ((CONSTANT, _unsquared), (SHIFT, _shifted), (SQUARE, _squared), (FUNCTION, _through)):
        changed = rewrite(claim, lambda node: (isinstance(node, Moment) and rule(world, node)) or node)  # noqa: B023
        if changed is not claim and holds(cast(Claim, changed), hypotheses):
            return slip
    return REVERSED if any(holds(cast(Claim, changed), hypotheses) for changed in _swapped(claim)) else None


def _like(node: Moment, body: Node) -> Node:
    return Moment(node.kind, (body,), node.given, node.over)


def _unsquared(world: World, node: Moment) -> Node | None:
    """Var(a X + b Y) as a Var(X) + b Var(Y)."""
    if node.kind != "Var" or not node.is_scalar:
        return None
    terms = []
    for term in filter(world.is_random, build.terms_of(node.arguments[0])):
        if isinstance(term, tree.Div) and not world.is_random(term.children[1]):
            term = build.mul(build.div(build.ONE, term.children[1]), term.children[0])
        fixed = [factor for factor in build.factors_of(term) if factor.is_scalar and not world.is_random(factor)]
        terms.append((fixed, build.mul(*(factor for factor in build.factors_of(term) if factor not in fixed))))
    scaled = any(fixed for fixed, _ in terms)
    return build.add(*(build.mul(*fixed, _like(node, rest)) for fixed, rest in terms)) if scaled else None


def _shifted(world: World, node: Moment) -> Node | None:
    """Var(X + b) as Var(X) + b."""
    fixed = [term for term in build.terms_of(node.arguments[0]) if not world.is_random(term)]
    return build.add(node, *fixed) if node.kind == "Var" and node.is_scalar and fixed else None


def _squared(world: World, node: Moment) -> Node | None:
    body = node.arguments[0]
    return _through(world, node) if isinstance(body, tree.Power) and body.exponent is build.TWO else None


def _through(world: World, node: Moment) -> Node | None:
    """E[g(X)] as g(E[X])."""
    body = node.arguments[0]
    if node.kind != "E" or not isinstance(body, tree.Power | tree.Apply | tree.Div | tree.Extreme | tree.Norm):
        return None
    return map_children(body, lambda part: _like(node, part) if world.is_random(part) else part)


def _swapped(claim: Claim) -> Iterator[Node]:
    found = [part for part in nodes(claim) if isinstance(part, Probability | Density) and part.given]
    for part in found[:3]:
        if isinstance(part, Density):
            yield substitute(claim, {part: Density(part.name, part.given, part.of, part.parameters)})
        elif all(isinstance(each, Claim) for each in part.given):
            yield substitute(claim, {part: Probability(all_of(*cast(tuple[Claim], part.given)), (part.event,))})


def _independent(world: World, claim: Claim) -> Iterator[Claim]:
    labels = {part.name for part in nodes(claim) if isinstance(part, Outcome)}
    names = [part for part in nodes(claim) if part in world.kinds or (isinstance(part, Symbol) and part.name in labels)]
    yield from (Random(name, "random") for name in names if name not in world.kinds)
    if len(names) > 1:
        yield Independent(tuple(names), ())
    entries = [part for part in nodes(claim) if isinstance(part, tree.Entry) and isinstance(part.row, Index)]
    for entry in {part.arg: part for part in entries if part.arg in world.kinds and part.column is None}.values():
        if not any(entry.arg in members and kind != "identical" for members, kind in world.samples):
            yield Sample(cast(Index, entry.row), (entry,), "independent")
