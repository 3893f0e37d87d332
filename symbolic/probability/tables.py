"""Small joint distributions that have the assumed independences by construction. Each is a Bayesian network."""

from __future__ import annotations

import math
import random
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Literal, NamedTuple

from outcomes.budget import spend
from symbolic.probability.world import Unsupported, World
from symbolic.terms import build
from symbolic.terms.build import ONE, ZERO, add, mul, number, sub
from symbolic.terms.claims import Claim, Relation
from symbolic.terms.tree import Node, Number

MAX_ROWS = 250


class Plan(NamedTuple):
    """A kind of table. Its chances are "even", "uneven", or "open" for the search to choose.

    Variables that may depend on each other are "tied", so that one fixes the others, or "linked", or kept "apart".
    """

    levels: int
    chances: Literal["even", "uneven", "open"]
    ties: Literal["tied", "linked", "apart"]
    members: int = 2  # of a sample


class Variable(NamedTuple):
    """A name, or with a position from 1 a member of a sample. Those of one `law` share their chances."""

    name: Hashable
    position: int
    levels: int
    law: Hashable


class Separation(NamedTuple):
    groups: Sequence[frozenset[Variable]]
    given: frozenset[Variable]


Levels = Mapping[Variable, int]


def times(*factors: Node) -> Node:
    """A product with its numbers multiplied."""
    numbers = [factor.value for factor in factors if isinstance(factor, Number)]
    rest = [factor for factor in factors if not isinstance(factor, Number)]
    whole = math.prod(numbers, start=Fraction(1))
    return mul(number(whole), *rest)


def total(terms: Iterable[Node]) -> Node:
    terms = list(terms)
    numbers = [term.value for term in terms if isinstance(term, Number)]
    return number(sum(numbers)) if len(numbers) == len(terms) else add(*terms)


class Network:
    def __init__(self, world: World, plan: Plan, variables: Sequence[Variable], apart: Sequence[Separation]) -> None:
        self.world, self.plan = world, plan
        causes = {variable for separation in apart for variable in separation.given}
        parted = {variable for separation in apart for group in separation.groups for variable in group}
        # The others come last, so that each can depend on several that are independent.
        self.variables = sorted(variables, key=lambda variable: (variable not in causes, variable not in parted))
        self.parents: dict[Variable, list[Variable]] = {variable: [] for variable in self.variables}
        self.hypotheses: list[Claim] = []  # that the open chances are chances
        self._chances: dict[tuple[Hashable, tuple[int, ...]], list[Node]] = {}
        self._random = random.Random(world.name("table") + repr(plan))
        names = dict.fromkeys(variable.name for variable in self.variables)
        for cause, effect in combinations(names, 2) if plan.ties != "apart" else ():
            self._link(cause, effect, apart)

    def _link(self, cause: Hashable, effect: Hashable, apart: Sequence[Separation]) -> None:
        """Let one name depend on another, member by member, unless that breaks an assumption."""
        causes, effects = ([each for each in self.variables if each.name == name] for name in (cause, effect))
        pairs = [(a, b) for a in causes for b in effects if a.position == b.position or not a.position * b.position]
        shared = any(other.law == effects[0].law and other.name != effect for other in self.variables)
        if self.plan.ties == "tied":
            first = pairs[0][0]
            if len(pairs) > len(effects) or self.parents[effects[0]] or first.levels != effects[0].levels:
                return
            shared &= first.law != effects[0].law
        if shared or (len({each.law for each in effects}) < len({each.law for each in causes}) and len(effects) > 1):
            return
        for a, b in pairs:
            self.parents[b].append(a)
        if not all(map(self._separated, apart)):
            for a, b in pairs:
                self.parents[b].remove(a)

    def _ancestry(self, variables: Iterable[Variable]) -> list[Variable]:
        found = set(variables)
        for variable in reversed(self.variables):
            if variable in found:
                found.update(self.parents[variable])
        return [variable for variable in self.variables if variable in found]

    def _components(self, variables: Iterable[Variable], cut: frozenset[Variable]) -> list[set[Variable]]:
        """The connected parts of the graph in which each variable and its parents are all joined."""
        parts: list[set[Variable]] = []
        for variable in self._ancestry(variables):
            family = {variable, *self.parents[variable]} - cut
            met = [part for part in parts if part & family]
            parts = [*(part for part in parts if part not in met), family.union(*met)]
        return parts

    def _separated(self, separation: Separation) -> bool:
        groups, given = separation
        parts = self._components(given.union(*groups), given)
        return all(sum(not part.isdisjoint(group) for group in groups) < 2 for part in parts)

    def independent_parts(self) -> list[list[Variable]]:
        parts = self._components(self.variables, frozenset())
        return [[variable for variable in self.variables if variable in part] for part in parts]

    def chances(self, variable: Variable, at: Levels) -> list[Node]:
        """Those of its levels, given the levels of its parents."""
        above, count = tuple(at[parent] for parent in self.parents[variable]), variable.levels
        if above and self.plan.ties == "tied":
            return [ONE if level == above[0] else ZERO for level in range(count)]
        if (key := (variable.law, above)) not in self._chances:
            if self.plan.chances == "open":
                found: list[Node] = [
                    build.symbol(self.world.name("c"), properties=["positive"]) for _ in range(count - 1)
                ]
                self.hypotheses.append(Relation("<", add(*found), ONE))
                found.append(sub(ONE, add(*found)))
            elif self.plan.chances == "even" and not above:
                found = [number(Fraction(1, count))] * count
            else:
                found = self._uneven(count, [old for (law, _), old in self._chances.items() if law == variable.law])
            self._chances[key] = found
        return self._chances[key]

    def _uneven(self, count: int, taken: Sequence[list[Node]]) -> list[Node]:
        whole = 3 * count - 1
        for _ in range(20):
            cuts = [0, *sorted(self._random.sample(range(1, whole), count - 1)), whole]
            found: list[Node] = [number(Fraction(cuts[k + 1] - cuts[k], whole)) for k in range(count)]
            if found not in taken:
                break
        return found

    def rows(self, variables: Iterable[Variable], known: Levels) -> list[tuple[Levels, Node]]:
        """The levels that can occur beside the known ones, each with the chance of all these together."""
        rows: list[tuple[Levels, Node]] = [({}, ONE)]
        for variable in self._ancestry([*variables, *known]):
            rows = [
                ({**at, variable: level}, times(weight, chance))
                for at, weight in rows
                for level, chance in enumerate(self.chances(variable, at))
                if chance is not ZERO and known.get(variable, level) == level
            ]
            if len(rows) > MAX_ROWS:
                raise Unsupported(f"a table of these variables has more than {MAX_ROWS} rows")
            spend(len(rows))
        return rows
