"""Claims: the nodes that are true or false. Hypotheses, steps and theorems are all written in them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from symbolic.terms.interning import fields_by_position
from symbolic.terms.shapes import SCALAR, Shape, ShapeError, broadcast, with_article
from symbolic.terms.tree import Binder, Index, Indicator, Node, Property, Sign, Symbol

# The last four compare symmetric matrices: A >>= B says that A - B is positive semidefinite, and A >> B definite.
Order = Sign | Literal[">>=", ">>", "<<=", "<<"]

Trait = Literal[
    "convex", "concave", "strictly convex", "strictly concave", "strongly convex", "smooth", "lipschitz",
    "increasing", "decreasing", "strictly increasing", "strictly decreasing", "differentiable",
]  # fmt: skip

REVERSED: dict[Order, Order] = {
    "<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!=",
    ">>=": "<<=", ">>": "<<", "<<=": ">>=", "<<": ">>",
}  # fmt: skip
OPPOSITE: dict[Order, Order] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}


@fields_by_position
class Claim(Node):
    """A statement about the values of its free names. Nothing is claimed of a point where a part does not exist."""


@fields_by_position
class Relation(Claim):
    """Holds if it holds of every pair of entries, a scalar serving each entry. But `!=` says that some pair differs."""

    sign: Order
    left: Node
    right: Node

    def _shape(self) -> Shape:
        rows, columns = shape = broadcast([self.left.shape, self.right.shape], "compare")
        if self.sign not in OPPOSITE and rows != columns:
            raise ShapeError(f"only square matrices are ordered so, and this is {with_article(shape)}")
        return SCALAR

    @property
    def compares_scalars(self) -> bool:
        return self.left.is_scalar and self.right.is_scalar

    def reversed(self) -> Relation:
        """The same claim, read from the right."""
        return Relation(REVERSED[self.sign], self.right, self.left)


@fields_by_position
class And(Claim):
    claims: tuple[Claim, ...]


@fields_by_position
class Or(Claim):
    claims: tuple[Claim, ...]


@fields_by_position
class Implies(Claim):
    premise: Claim
    conclusion: Claim


@fields_by_position
class ForAll(Claim, Binder):
    """The claim for each value of an index, or for each value of a symbol that has its shape and properties.

    A free index stands for one fixed value, so a hypothesis "for all i" must say so with this.
    """

    variable: Symbol | Index
    claim: Claim

    @property
    def bound(self) -> tuple[Symbol | Index, ...]:
        return (self.variable,)


@fields_by_position
class Has(Claim):
    """A formula has a property, as `X^T X invertible`, or a function has a trait, as `f convex`.

    A function is a FunctionSymbol, or a formula `of` these variables. `constant` is the L of L-smooth and of
    L-Lipschitz, and the m of m-strongly convex.
    """

    subject: Node
    quality: Property | Trait
    constant: Node | None
    of: tuple[Symbol, ...]


def has(subject: Node, quality: Property | Trait, constant: Node | None = None) -> Has:
    return Has(subject, quality, constant, ())


def conjuncts(*claims: Claim) -> Iterator[Claim]:
    for claim in claims:
        if isinstance(claim, And):
            yield from conjuncts(*claim.claims)
        else:
            yield claim


def all_of(*claims: Claim) -> Claim:
    parts = tuple(dict.fromkeys(conjuncts(*claims)))
    return parts[0] if len(parts) == 1 else And(parts)


def iff(left: Claim, right: Claim) -> Claim:
    return And((Implies(left, right), Implies(right, left)))


def for_all(claim: Claim, *variables: Symbol | Index) -> Claim:
    for variable in reversed(variables):
        claim = ForAll(variable, claim)
    return claim


def tested_by(indicator: Indicator) -> Relation:
    """The claim that an indicator is 1."""
    return Relation(indicator.relation, indicator.left, indicator.right)
