"""A gradient that is linear in its variable, as the equation `left X right = constant`."""

from __future__ import annotations

from dataclasses import dataclass

from symbolic.calculus.differentials import Differentiator
from symbolic.calculus.isolate import Isolator, read_off, without_units
from symbolic.simplify import explicit
from symbolic.simplify.explicit import written_out
from symbolic.simplify.products import Powers, Term, split
from symbolic.simplify.shorten import Shortener
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.build import ONE
from symbolic.terms.shapes import is_matrix, is_row
from symbolic.terms.tree import Block, DiagMatrix, Differential, Entry, Named, Node, PseudoInverse, Size, Sum, Symbol
from symbolic.terms.walk import nodes, rewrite, substitute, unfold


@dataclass(frozen=True)
class LinearEquation:
    """The gradient is `scale` times (the sum of `left X right` over `sides`, less `constant`)."""

    scale: Node
    sides: list[tuple[Node, Node]]
    constant: Node

    def applied_to(self, value: Node, tidy: Tidy) -> Node:
        return tidy.add(*(tidy.mul(left, value, right) for left, right in self.sides))

    def merged(self, tidy: Tidy) -> LinearEquation:
        """With `(1 + lambda) I` for `I + lambda I`."""

        def one(side: Node) -> Node:
            terms = list(map(split, build.terms_of(side)))
            if side.is_scalar or len(terms) < 2 or any(term.chain != terms[0].chain for term in terms):
                return side
            return tidy.mul(tidy.add(*(tidy.join(Term(t.coefficient, t.scalars)) for t in terms)), *terms[0].chain)

        return LinearEquation(self.scale, [(one(left), one(right)) for left, right in self.sides], self.constant)

    def with_positive_lead(self, tidy: Tidy) -> LinearEquation:
        """Of an equation with one pair of sides: negated, if every term of its matrix has a minus sign."""
        ((left, right),) = self.sides
        if any(split(term).coefficient > 0 for term in build.terms_of(right if left is ONE else left)):
            return self

        def negated(node: Node) -> Node:
            return tidy.fill(tidy.add(*(tidy.mul(build.MINUS_ONE, term) for term in build.terms_of(node))), node.shape)

        sides = (left, negated(right)) if left is ONE else (negated(left), right)
        return LinearEquation(build.neg(self.scale), [sides], negated(self.constant))


def is_affine(node: Node, variable: Symbol) -> bool:
    """Whether linearity alone differentiates it."""
    differentiator = Differentiator(node, variable, Tidy())
    return variable not in node.free or (differentiator.is_affine(node) and not differentiator.kinks)


def linear_equation(gradient: Node, variable: Symbol, shorten: Shortener) -> LinearEquation | None:
    """None if the gradient is not linear in the variable, or cannot be written with matrices on its two sides."""
    tidy = shorten.tidy
    gradient = tidy(_opened(gradient, variable))
    if not is_affine(gradient, variable):
        return None
    target = Differential(variable, variable)
    change = Differentiator(gradient, variable, tidy).stages(gradient)[-1].node
    if is_matrix(variable.shape):
        sides = _sides(change, target, shorten)
    else:
        hessian = without_units(tidy.add(*read_off(change, Isolator(tidy, target))), tidy)
        hessian = in_entries(hessian, shorten)
        sides = [(ONE, hessian) if is_row(variable.shape) else (hessian, ONE)]
    if not sides:
        return None
    lead = split(build.terms_of(sides[0][sides[0][0] is ONE])[0])
    sizes: Powers = {
        base: exponent for base, exponent in lead.scalars.items() if isinstance(base, Size) and exponent < 0
    }
    scale = tidy.join(Term(max(lead.coefficient, -lead.coefficient) or 1, sizes))

    def reduced(node: Node) -> Node:
        terms = (tidy.div(tidy.fill(term, node.shape), scale) for term in build.terms_of(node))
        return in_entries(shorten(tidy.add(*terms)), shorten)

    at_zero = tidy(substitute(gradient, {variable: build.zeros(variable.shape)}))
    sides = [
        (left, reduced(right)) if left is ONE and right is not ONE else (reduced(left), right) for left, right in sides
    ]
    return LinearEquation(
        scale, sides, reduced(tidy.add(*(tidy.mul(build.MINUS_ONE, t) for t in build.terms_of(at_zero))))
    )


def in_entries(node: Node, shorten: Shortener) -> Node:
    """A small formula that holds entries in brackets, as one pair of brackets."""
    block = written_out(shorten.tidy(unfold(node)), shorten) if node.contains(Block) else None
    picked = (part.arg for part in nodes(block or ONE) if isinstance(part, Entry))
    return block if block and all(isinstance(whole, Symbol) for whole in picked) else node


def _opened(node: Node, variable: Symbol) -> Node:
    return rewrite(node, lambda part: part.body if isinstance(part, Named) and variable in part.free else part)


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


def inverse_of(matrix: Node, tidy: Tidy) -> Node | None:
    """None if its numbers, or the sizes of its factors, show that it has none."""
    if rows := explicit.numbers(matrix):
        return explicit.inverse(rows)
    term, side = split(matrix), matrix.shape[0]
    for inner in (factor.shape[1] for factor in term.chain[:-1]):
        if inner == 1 or (isinstance(inner, int) and isinstance(side, int) and inner < side):
            return None
    if len(term.chain) == 1 and isinstance(term.chain[0], DiagMatrix):
        return tidy.diag(tidy.div(ONE, tidy.diagonal(matrix)))
    return tidy.inverse(matrix)


def shortest_solution(equation: LinearEquation, tidy: Tidy) -> Node:
    """By pseudo-inverses. It solves the equation if anything does."""
    ((left, right),) = equation.sides
    chain, constant = split(left).chain, split(equation.constant)
    if right is ONE and chain[1:] and left is build.dot(chain[-1], chain[-1]) and constant.chain[:1] == chain[:1]:
        return tidy.scaled(constant, build.mul(PseudoInverse(chain[-1]), *constant.chain[1:]))
    left, right = (tidy.inverse(side) if side.is_scalar else PseudoInverse(side) for side in (left, right))
    return tidy.mul(left, equation.constant, right)
