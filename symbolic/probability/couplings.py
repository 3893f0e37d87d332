"""How variables with named laws may depend on each other. A law says nothing of that."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple, cast

from symbolic.probability.world import Part, Parts, Unsupported, World, covered, part_of
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.chance import Drawn, Independent, Law, Moment, Probability, Sample
from symbolic.terms.claims import Claim, Relation, for_all
from symbolic.terms.laws import LAWS
from symbolic.terms.tree import Index, Node, Symbol
from symbolic.terms.walk import nodes, substitute


class Coupling(NamedTuple):
    """One variable as a function of others. It keeps its law if the parameters meet the `needs`."""

    name: Node
    value: Node
    told: Claim
    needs: Sequence[Claim]
    new: Sequence[Drawn] = ()


def name_of(drawn: Drawn) -> Node:
    return cast(Part, part_of(drawn.subject)).name


def apart(world: World, laws: Sequence[Drawn]) -> list[Claim]:
    """That the variables with these laws are independent, as far as their laws allow."""
    names = [name_of(drawn) for drawn in laws if not world.parts(drawn.law, *drawn.given)]
    below = set(map(name_of, laws)).difference(names)
    said = [part.name for each in world.independences for group in (*each.groups, each.given) for part in group]
    if not below.isdisjoint(said) or any(
        group for group in world.alike if len({d.law for d in laws if d.subject in group}) > 1
    ):
        raise Unsupported("no distribution was built that has both these laws and these assumptions")
    found: list[Claim] = [Independent(tuple(names), ())] * (len(names) > 1)
    for drawn in laws:
        part = cast(Part, part_of(drawn.subject))
        if isinstance(part.position, Index) and part.name in names:
            found.append(Sample(part.position, (drawn.subject,), "independent"))
    return found


def taken_apart(world: World, laws: Sequence[Drawn], claim: Claim) -> list[Node]:
    """The names under one mean of a claim that `apart` makes independent, though the hypotheses do not."""
    if not laws:
        return []
    drawn = {name_of(each): each for each in laws if not world.parts(each.law, *each.given)}
    below = set(map(name_of, laws)).difference(drawn)
    for mean in (node for node in nodes(claim) if isinstance(node, Moment | Probability)):
        is_linear = isinstance(mean, Moment) and mean.kind == "E" and not mean.given
        for term in build.terms_of(mean.children[0]) if is_linear else [mean]:
            parts = frozenset(part for part in world.parts(term) if part.name not in below)
            if loose := _unseparated(world, drawn, parts):
                return sorted({part.name for part in loose}, key=repr)
    return []


def _unseparated(world: World, drawn: dict[Node, Drawn], parts: Parts) -> Parts:
    """Some of the parts, with a law among them, whose joint distribution the hypotheses leave open."""
    names = {part.name for part in parts}
    if names.isdisjoint(drawn):
        return frozenset()
    for groups, given in world.independences:
        pieces = [piece for group in groups if (piece := frozenset(p for p in parts if covered([p], group)))]
        if not given and len(pieces) > 1 and sum(map(len, pieces)) == len(parts):
            return next(filter(None, (_unseparated(world, drawn, piece) for piece in pieces)), frozenset())
    if len(names) > 1:
        return parts
    (name,) = names
    is_one = drawn[name].subject is name or (len(parts) == 1 and Part(name) not in parts)
    is_sample = any(name in members and kind != "identical" for members, kind in world.samples)
    return frozenset() if is_one or is_sample else parts


def couplings(world: World) -> Iterator[Coupling]:
    """One variable is a copy of another that has a named law, or all the members of a sample are one."""
    laws = {name_of(drawn): drawn for _, drawn in world.laws}
    if any(world.parts(drawn.law, *drawn.given) for drawn in laws.values()) or world.alike:
        return
    if any(each.given for each in world.independences):
        return
    groups = [[{part.name for part in group} for group in each.groups] for each in world.independences]
    for source, copy in permutations(world.kinds, 2):
        if any(source in a and copy in b for each in groups for a, b in permutations(each, 2)):
            continue
        if source in laws and laws[source].subject is source and isinstance(copy, Symbol):
            sampled = any(copy in names or source in names for names, _ in world.samples)
            if copy.shape == source.shape and not sampled:
                yield from _copied(laws[source], copy, laws.get(copy))
    for name, drawn in laws.items():
        at = cast(Part, part_of(drawn.subject)).position
        if isinstance(at, Index) and all(kind == "identical" for names, kind in world.samples if name in names):
            first, law = (
                Symbol(world.name("Z"), drawn.subject.shape, frozenset()),
                substitute(drawn.law, {at: build.ONE}),
            )
            assert isinstance(law, Law)
            value = build.mul(build.ones((name.shape[0], 1)), build.transpose(first))
            told = for_all(Relation("=", drawn.subject, substitute(drawn.subject, {at: build.ONE})), at)
            needs = [for_all(each, at) for each in _alike(drawn.law, law)]
            yield Coupling(name, value, told, needs, [Drawn(first, law, ())])


def _copied(source: Drawn, name: Symbol, copy: Drawn | None) -> Iterator[Coupling]:
    """A function of the source that has the copy's law."""
    value, needs = source.subject, []
    if copy is None and name.properties:
        return
    if copy and copy.law is not source.law:
        if copy.law.name != source.law.name or copy.subject is not name:
            return
        if (placed := LAWS[copy.law.name].placed) and value.is_scalar:
            (old, was), (new, scale) = placed(*source.law.parameters), placed(*copy.law.parameters)
            value = Tidy()(build.add(new, build.mul(build.div(scale, was), build.sub(value, old))))
        else:
            needs = _alike(source.law, copy.law)
    yield Coupling(name, value, Relation("=", name, value), needs)


def _alike(law: Law, other: Law) -> list[Claim]:
    return [Relation("=", a, b) for a, b in zip(law.parameters, other.parameters, strict=True) if a is not b]
