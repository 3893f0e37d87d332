"""The Lagrangian. A constraint gets a multiplier, and so does a kink: |u| is s u at the best s from -1 to 1."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from proofs.optima.algebra import Algebra
from proofs.optima.problem import Problem, opened
from symbolic.calculus.draft import Draft
from symbolic.terms import build, tree
from symbolic.terms.binders import Extremum
from symbolic.terms.build import MINUS_ONE, ONE, ZERO
from symbolic.terms.claims import Claim, Relation, for_all
from symbolic.terms.derived import MaxNorm
from symbolic.terms.existence import Signs
from symbolic.terms.shapes import is_matrix
from symbolic.terms.tree import Apply, Index, Node, Symbol
from symbolic.terms.walk import bare, map_children

Kind = Literal["equation", "inequality", "kink", "norm"]


@dataclass(frozen=True)
class Multiplier:
    """It lies from `low` to `high`. It may be above `low` only if `gap >= 0`, and below `high` only if `gap <= 0`.

    With `indices` there is one for each value of them, and `gap` is written for that one.
    That of a norm has a length of at most 1, and points along its gap.
    """

    symbol: Symbol
    kind: Kind
    gap: Node
    indices: tuple[Index, ...]
    source: Node  # the constraint, or the part with the kink
    low: Node | None = None
    high: Node | None = None

    @property
    def entry(self) -> Node:
        return tree.Entry(self.symbol, *self.places) if self.indices else self.symbol

    @property
    def places(self) -> tuple[Index | None, Index | None]:
        return (*self.indices, None, None)[:2]  # type: ignore[return-value]

    def whole_gap(self, algebra: Algebra) -> Node:
        return algebra.stacked(self.gap, *self.places) if self.indices else self.gap

    @property
    def bounds(self) -> list[Claim]:
        if self.kind == "norm":
            return [Relation("<=", tree.Norm(self.symbol, build.TWO.value), ONE)]
        ends = [Relation(">=", self.entry, self.low)] if self.low else []
        ends += [Relation("<=", self.entry, self.high)] if self.high else []
        return [for_all(end, *self.indices) for end in ends]


@dataclass(frozen=True)
class Lagrangian:
    """`problem` knows the multipliers' names. Strict inequalities only fence the domain, and get none."""

    problem: Problem
    node: Node
    multipliers: tuple[Multiplier, ...]

    @property
    def of_constraints(self) -> list[Multiplier]:
        return [m for m in self.multipliers if m.kind in ("equation", "inequality")]

    @property
    def bounded(self) -> list[Multiplier]:
        return [m for m in self.multipliers if m.kind != "equation"]


def inner(left: Node, right: Node) -> Node:
    """The sum of the products of matching entries."""
    if is_matrix(left.shape):
        return tree.Trace(build.dot(left, right))
    return build.dot(left, right) if left.shape[1] == 1 else build.mul(left, build.transpose(right))


def smooth_relations(constraint: Claim, problem: Problem) -> Iterator[tuple[Relation, tuple[Index, ...]]]:
    """The constraint without a norm's root or an absolute value, if it can bind."""
    claim, indices = opened(constraint)
    if not isinstance(claim, Relation) or claim.sign not in ("=", "<=", ">="):
        return
    claim = claim if problem.moves(claim.left) else claim.reversed()
    sign, left, right = claim.sign, bare(claim.left), claim.right
    scalar = left.is_scalar and right.is_scalar
    if (
        (indices and not scalar)
        or len(indices) > 2
        or (sign == ">=" and build.is_zero(right) and Signs().entries(left))
    ):
        return
    match left:
        case Symbol() if len(indices) == 1 and sign != "=" and not problem.moves(right):
            yield Relation(sign, left, Extremum(right, indices[0], "max" if sign == ">=" else "min", ())), ()
        case tree.Norm(_, 2) if not problem.moves(right):
            yield (
                Relation(sign, build.power(left, 2), right if right in (ZERO, ONE) else build.power(right, 2)),
                indices,
            )
        case MaxNorm(arg) | Apply("abs", arg) if sign == "<=" and not (
            is_matrix(arg.shape) and isinstance(left, MaxNorm)
        ):
            yield Relation(">=", arg, build.neg(right)), indices
            yield Relation("<=", arg, right), indices
        case _:
            yield claim, indices


class _Builder:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.multipliers: list[Multiplier] = []

    def name(self, like: Node, indices: tuple[Index, ...], *wishes: str) -> Symbol:
        rows, columns = (*(index.size for index in indices), 1)[:2] if indices else like.shape
        symbol = build.symbol(Draft(self.problem.glossary).unused(*wishes), rows, columns)
        self.problem = self.problem.knowing(symbol)
        return symbol

    def without_kinks(self, node: Node, indices: tuple[Index, ...] = ()) -> Node:
        """Only kinks that stand as whole terms are taken."""
        moves = self.problem.moves
        if not moves(node) or not node.contains(Apply, tree.Norm, tree.Extreme):
            return node
        match node:
            case tree.Named(_, body):
                return node if (changed := self.without_kinks(body, indices)) is body else changed
            case tree.Add() | tree.Mul() if isinstance(node, tree.Add) or sum(map(moves, node.children)) == 1:
                return map_children(
                    node, lambda child: self.without_kinks(child, indices) if child.is_scalar else child
                )
            case tree.Div(top, bottom) if not moves(bottom):
                return build.div(self.without_kinks(top, indices), bottom)
            case tree.Sum(index, body, conditions) if len(indices) < 2:
                return tree.Sum(index, self.without_kinks(body, (*indices, index)), conditions)
            case tree.Total(Apply("abs" | "relu") | tree.Extreme("max") as each) if not indices:
                return self._kink(each, ())
            case tree.Norm(arg, 1) if not indices:
                return self._kink(Apply("abs", arg), (), node)
            case tree.Norm(arg, 2) if not indices:
                slope = self.name(arg, (), "s", "u", "g")
                self.multipliers.append(Multiplier(slope, "norm", arg, (), node))
                return inner(slope, arg)
            case Apply("abs" | "relu") | tree.Extreme("max"):
                return self._kink(node, indices)
        return node

    def _kink(self, node: Node, indices: tuple[Index, ...], source: Node | None = None) -> Node:
        base, low = ZERO, MINUS_ONE if isinstance(node, Apply) and node.function == "abs" else ZERO
        gap = node.children[0]
        if isinstance(node, tree.Extreme):
            base, top = node.children if self.problem.moves(node.right) else node.children[::-1]  # type: ignore[assignment]
            gap = top if build.is_zero(base) else build.sub(top, base)
        slope = self.name(gap, indices, "s", "u", "g")
        self.multipliers.append(found := Multiplier(slope, "kink", gap, indices, source or node, low, ONE))
        term = inner(found.entry, gap)
        if build.is_zero(base):
            return term
        return build.add(base if node.is_scalar else tree.Total(build.hadamard(base, build.ones(node.shape))), term)

    def term(self, claim: Relation, indices: tuple[Index, ...], wishes: tuple[str, ...]) -> Node:
        excess = (
            claim.left
            if build.is_zero(claim.right)
            else build.add(claim.left, *map(build.neg, build.terms_of(claim.right)))
        )
        symbol, source = self.name(excess, indices, *wishes), for_all(claim, *indices)
        if claim.sign == "=":
            found = Multiplier(symbol, "equation", excess, indices, source)
        else:
            gap = excess if claim.sign == "<=" else build.add(*map(build.neg, build.terms_of(excess)))
            found = Multiplier(symbol, "inequality", gap, indices, source, ZERO)
        self.multipliers.append(found)
        term = inner(found.entry, excess)
        for index in reversed(indices):
            term = tree.Sum(index, term, ())
        return term if (claim.sign == ">=") == (self.problem.sense == "max") else build.neg(term)


def lagrangian(problem: Problem, wishes: tuple[str, ...] = ()) -> Lagrangian:
    """For a maximum the signs are turned, so that the multiplier of an inequality is never negative."""
    builder = _Builder(problem)
    terms = [builder.without_kinks(problem.objective)]
    relations = [pair for constraint in problem.constraints for pair in smooth_relations(constraint, problem)]
    single = [claim for claim, indices in relations if claim.sign != "=" and claim.compares_scalars and not indices]
    mixed = any(claim.sign != "=" for claim, _ in relations)
    for claim, indices in relations:
        names: tuple[str, ...]
        if claim.sign == "=":
            names = ("nu", "eta", "rho") if mixed else ("lambda", "nu", "eta")
        elif claim not in single:
            names = ("alpha", "mu", "beta", "gamma")
        elif len(single) > 1 and "lambda" not in problem.glossary.symbols:
            names = (f"lambda_{single.index(claim) + 1}",)
        else:
            names = ("lambda", "mu", "alpha")
        terms.append(builder.term(claim, indices, (*wishes, *names)))
    node = build.add(*terms)
    return Lagrangian(builder.problem, node, tuple(builder.multipliers))
