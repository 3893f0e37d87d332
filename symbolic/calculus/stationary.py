"""A gradient that is linear in its variable, as the equation `left X right = constant`."""

from __future__ import annotations

from dataclasses import dataclass

from symbolic import build
from symbolic.algebra.shorten import Shortener
from symbolic.algebra.terms import Powers, Term, split
from symbolic.algebra.tidy import Tidy
from symbolic.build import ONE
from symbolic.calculus.differentials import Differentiator
from symbolic.calculus.isolate import Isolator, read_off, without_units
from symbolic.shapes import is_matrix, is_row
from symbolic.tree import Differential, Named, Node, Size, Sum, Symbol
from symbolic.walk import rewrite, substitute


@dataclass(frozen=True)
class LinearEquation:
    """The gradient is `scale` times (the sum of `left X right` over `sides`, less `constant`). `scale` is positive."""

    scale: Node
    sides: list[tuple[Node, Node]]
    constant: Node

    def applied_to(self, value: Node, tidy: Tidy) -> Node:
        return tidy.add(*(tidy.mul(left, value, right) for left, right in self.sides))


def linear_equation(gradient: Node, variable: Symbol, shorten: Shortener) -> LinearEquation | None:
    """None if the gradient is not linear in the variable."""
    tidy = shorten.tidy
    gradient = tidy(rewrite(gradient, lambda n: n.body if isinstance(n, Named) and variable in n.free else n))
    differentiator = Differentiator(gradient, variable, tidy)
    stages = differentiator.stages(gradient)
    if differentiator.kinks or any(stage.rules for stage in stages):
        return None
    target, change = Differential(variable, variable), stages[-1].node
    if is_matrix(variable.shape):
        sides = _sides(change, target, shorten)
    else:
        hessian = without_units(tidy.add(*read_off(change, Isolator(tidy, target))), tidy)
        sides = [(ONE, hessian) if is_row(variable.shape) else (hessian, ONE)]
    if not sides:
        return None
    lead = split(build.terms_of(sides[0][sides[0][0] is ONE])[0])
    sizes: Powers = {
        base: exponent for base, exponent in lead.scalars.items() if isinstance(base, Size) and exponent < 0
    }
    scale = tidy.join(Term(max(lead.coefficient, -lead.coefficient) or 1, sizes))

    def reduced(node: Node) -> Node:
        return shorten(tidy.add(*(tidy.div(tidy.fill(term, node.shape), scale) for term in build.terms_of(node))))

    at_zero = tidy(substitute(gradient, {variable: build.zeros(variable.shape)}))
    sides = [
        (left, reduced(right)) if left is ONE and right is not ONE else (reduced(left), right) for left, right in sides
    ]
    return LinearEquation(
        scale, sides, reduced(tidy.add(*(tidy.mul(build.MINUS_ONE, t) for t in build.terms_of(at_zero))))
    )


def _sides(change: Node, target: Node, shorten: Shortener) -> list[tuple[Node, Node]] | None:
    """A matrix's differential as a sum of `left dX right`, in as few terms as are found."""
    tidy = shorten.tidy
    triples: list[tuple[Node, Node, Node]] = []
    for piece in shorten.multiply_out(change):
        term = split(tidy.replace(piece, lambda part: tidy.outside(part) if isinstance(part, Sum) else None))
        if target not in term.chain:
            return None
        k = term.chain.index(target)
        left = tidy.mul(build.identity(target.shape[0]), *term.chain[:k])
        right = tidy.mul(build.identity(target.shape[1]), *term.chain[k + 1 :])
        triples.append((tidy.join(Term(term.coefficient, term.scalars)), left, right))
    return _merged(triples, tidy)


def _merged(triples: list[tuple[Node, Node, Node]], tidy: Tidy) -> list[tuple[Node, Node]]:
    def plain(node: Node) -> Node:
        return ONE if node is build.identity(node.shape[0]) else node

    if len({left for _, left, _ in triples}) == 1 and (plain(triples[0][1]) is ONE or len(triples) > 1):
        return [(plain(triples[0][1]), tidy.add(*(tidy.mul(factor, right) for factor, _, right in triples)))]
    by_right: dict[Node, list[Node]] = {}
    for factor, left, right in triples:
        by_right.setdefault(right, []).append(tidy.mul(factor, left))
    return [(tidy.add(*lefts), plain(right)) for right, lefts in by_right.items()]
