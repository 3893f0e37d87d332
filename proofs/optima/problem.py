"""A problem: an objective, its unknowns, and what they must meet."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from symbolic.formula import Formula
from symbolic.terms import build
from symbolic.terms.binders import Sense
from symbolic.terms.claims import Claim, ForAll, Has, Relation, for_all, has
from symbolic.terms.existence import Condition, Signs, needs
from symbolic.terms.glossary import Glossary
from symbolic.terms.tree import Index, Named, Node, Symbol
from symbolic.terms.walk import free_indices, rewrite, substitute

N = TypeVar("N", bound=Node)


@dataclass(frozen=True)
class Problem:
    """The glossary's hypotheses are about the other names alone. An index that is free in the objective is fixed."""

    objective: Node
    sense: Sense
    unknowns: tuple[Symbol, ...]
    constraints: tuple[Claim, ...]
    glossary: Glossary

    @property
    def hypotheses(self) -> tuple[Claim, ...]:
        return self.glossary.hypotheses

    @property
    def noun(self) -> str:
        return f"{self.sense}imum"

    @property
    def curvature(self) -> Has:
        """That the objective bends the way that makes a stationary point the optimum."""
        return Has(self.objective, "convex" if self.sense == "min" else "concave", None, self.unknowns)

    def moves(self, node: Node) -> bool:
        """Whether an unknown stands in it."""
        return not node.free.isdisjoint(self.unknowns)

    def show(self, node: Node) -> Formula:
        return Formula(node, self.glossary)

    def no_worse(self, value: Node, other: Node, strictly: bool = False) -> Relation:
        if self.sense == "min":
            return Relation("<" if strictly else "<=", value, other)
        return Relation(">" if strictly else ">=", value, other)

    def existence(self, *roots: Node) -> list[Claim]:
        """Where these exist, as claims."""
        fixed = set(free_indices(self.objective))
        return [as_claim(condition, fixed) for condition in domain(*roots)]

    @property
    def region(self) -> list[Claim]:
        """The constraints, and what the objective asks of the unknowns in order to exist."""
        return list(dict.fromkeys([*self.constraints, *filter(self.moves, self.existence(self.objective))]))

    def met_by(self, point: Mapping[Symbol, Node]) -> list[Claim]:
        """What must hold for a point to be allowed."""
        declared = [has(point[x], quality) for x in self.unknowns for quality in sorted(x.properties)]
        plain = [Relation(">", c.subject, build.ZERO) if c.quality == "positive" else c for c in declared]
        return list(dict.fromkeys([*plain, *(at(claim, point) for claim in self.region)]))

    def assuming(self, claims: Iterable[Claim]) -> Problem:
        hypotheses = tuple(dict.fromkeys([*self.hypotheses, *claims]))
        return replace(self, glossary=replace(self.glossary, hypotheses=hypotheses))

    def redeclaring(self, changes: Mapping[Symbol, Symbol]) -> Problem:
        """The problem with other properties for some names."""

        def changed(node: N) -> N:
            return rewrite(node, lambda part: changes.get(part, part))  # type: ignore[return-value, call-overload]

        old = self.glossary
        glossary = replace(
            old,
            symbols={name: changed(symbol) for name, symbol in old.symbols.items()},
            definitions={
                name: replace(d, body=changed(d.body), parameters=tuple(map(changed, d.parameters)))
                for name, d in old.definitions.items()
            },
            families={name: replace(family, matrix=changed(family.matrix)) for name, family in old.families.items()},
            hypotheses=tuple(map(changed, old.hypotheses)),
        )
        unknowns, constraints = tuple(map(changed, self.unknowns)), tuple(map(changed, self.constraints))
        return Problem(changed(self.objective), self.sense, unknowns, constraints, glossary)

    def knowing(self, *symbols: Symbol) -> Problem:
        """The problem with names of ours in its glossary."""
        known = {**self.glossary.symbols, **{symbol.name: symbol for symbol in symbols}}
        return replace(self, glossary=replace(self.glossary, symbols=known))


def written_in(node: N, names: Collection[Node]) -> N:
    """With the definitions that hold these names written out."""
    return rewrite(node, lambda n: n.body if isinstance(n, Named) and not n.free.isdisjoint(names) else n)  # type: ignore[return-value]


def at(node: N, point: Mapping[Symbol, Node]) -> N:
    """A formula or a claim, with values for some names."""
    return substitute(node, dict(point.items())) if point else node  # type: ignore[return-value]


def opened(claim: Claim) -> tuple[Claim, tuple[Index, ...]]:
    """A claim about each value of some indices, and those."""
    indices: list[Index] = []
    while isinstance(claim, ForAll) and isinstance(claim.variable, Index):
        indices.append(claim.variable)
        claim = claim.claim
    return claim, tuple(indices)


def domain(*roots: Node) -> list[Condition]:
    """Where the trees exist, with positive factors left out: `2 pi v` is positive, and not 0, if `v` is positive."""
    signs = Signs()

    def plainer(condition: Condition) -> Condition:
        factors = build.factors_of(condition.subject)
        kept = [factor for factor in factors if not (factor.is_scalar and signs.entries(factor) == 2)]
        return Condition(build.mul(*kept), condition.need) if kept else condition

    found = dict.fromkeys(map(plainer, needs(*roots)))
    return [c for c in found if c.need != "nonzero" or Condition(c.subject, "positive") not in found]


def as_claim(condition: Condition, fixed: set[Index]) -> Claim:
    subject, need = condition
    claim: Claim
    if need == "invertible":
        claim = has(subject, "invertible")
    elif need != "nonzero":
        claim = Relation(">" if need == "positive" else ">=", subject, build.ZERO)
    elif subject.is_scalar:
        claim = Relation("!=", subject, build.ZERO)
    else:
        claim = Relation(">", build.power(subject, 2), build.ZERO)
    return for_all(claim, *(index for index in free_indices(subject) if index not in fixed))
