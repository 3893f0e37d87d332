"""Notation that usually leaves something unsaid, so that a counterexample to it would show nothing."""

from __future__ import annotations

from itertools import combinations

from symbolic.probability.world import World
from symbolic.terms import build, chance
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.chance import Density, Marginal, Moment, Probability
from symbolic.terms.claims import Claim, Relation
from symbolic.terms.tree import Binder, Indicator, Node, Product, Symbol
from symbolic.terms.walk import free_indices, nodes


def unsaid(world: World, claim: Claim) -> str:
    """What the claim takes for granted, if it is written so."""
    parts = list(nodes(claim))
    densities = [part for part in parts if isinstance(part, Density)]
    if densities and isinstance(claim, Relation) and claim.sign == "=":
        plain = [side for side in claim.children if not side.contains(Density)]
        if plain and plain[0].free:
            return "nothing says what this density is"
    means = [part for part in parts if isinstance(part, Moment | Probability)]
    sides = [side for side in claim.children if isinstance(claim, Relation) and not side.contains(Moment, Probability)]
    said = [*(side for side in claim.children if side not in sides), *world.others, *(law for _, law in world.laws)]
    known = frozenset(world.kinds).union(*(each.free for each in said))
    for name in nodes(*sides) if means else ():
        if isinstance(name, Symbol | FunctionSymbol) and name in claim.free - known:
            return f"nothing says what {name.name.rstrip('_')} has to do with the distribution"
    jumps: list[Node] = [part for part in nodes(claim, *world.others) if isinstance(part, Probability | Indicator)]
    jumps += [each for mean in means for each in mean.given if isinstance(each, Claim)]
    if any(world.kinds.get(name) == "continuous" and name not in world.named for part in jumps for name in part.free):
        return "a table cannot show the chance of an event about a continuous variable"
    for mean in means:
        indices = [index for index in free_indices(mean) if index in claim.free]
        if indices and all(world.kinds.get(name, "guessed") == "guessed" for name in mean.free):
            return f"the index {indices[0].name} may be what is random here"
    if any(isinstance(part, Binder) and _lists_values(world, part) for part in parts):
        return "nothing says that this sum runs over all the values of its variable"
    together = [{outcome.name for outcome in each.of + each.given} for each in densities]
    for pair in combinations(sorted(set[str]().union(*together)), 2):
        alike = len({name.partition("_")[0] for name in pair}) == 1 and all("_" in name for name in pair)
        if alike and not any(names.issuperset(pair) for names in together):
            return f"{pair[0]} and {pair[1]} may be two values of one variable"
    return ""


def _lists_values(world: World, node: Binder) -> bool:
    """Whether this is `sum_k k P(X = k)` or `sum_i x_i p(x_i)`, of a variable whose values are not known."""
    body: Node | None = getattr(node, "body", None)
    if body is None or isinstance(node, Marginal | Product | chance.Average):
        return False
    for factor in build.factors_of(body):
        if isinstance(factor, Density) and any(not each.value.free.isdisjoint(node.bound) for each in factor.of):
            return True
        for event in nodes(factor.event) if isinstance(factor, Probability) else ():
            if isinstance(event, Relation) and not event.right.free.isdisjoint(node.bound):
                return not (isinstance(event.left, Symbol) and event.left in world.named)
    return False
