"""One equation, solved for one unknown."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from proofs.optima.algebra import Algebra, Tangled
from proofs.optima.linear import LinearEquation, in_entries, inverse_of, linear_equation, shortest_solution
from proofs.optima.problem import at, written_in
from proofs.optima.working import Row, for_each, same
from symbolic.calculus.draft import Draft
from symbolic.printing.sentence import say
from symbolic.refutation import refute_claim
from symbolic.simplify.entries import pick
from symbolic.simplify.gather import gather
from symbolic.simplify.products import split
from symbolic.terms import build, tree
from symbolic.terms.build import ONE
from symbolic.terms.claims import Relation
from symbolic.terms.functions import exp, log
from symbolic.terms.shapes import is_matrix
from symbolic.terms.tree import Apply, Index, Node, Symbol
from symbolic.terms.walk import nodes, rewrite, substitute

_UNDONE: dict[str, Callable[[Node], Node]] = {
    "exp": log,
    "log": exp,
    "sigmoid": lambda p: log(build.div(p, build.sub(ONE, p))),
}


@dataclass(frozen=True)
class Isolated:
    """A value for the unknown. It may hold a new scalar unknown `scale`, which `rest = 0` is to settle."""

    value: Node
    rows: list[Row] = field(default_factory=list)
    linear: LinearEquation | None = None
    scale: Symbol | None = None
    rest: Node | None = None


class Isolator:
    """Each way gives the list of all solutions, or None if it does not apply."""

    def __init__(self, algebra: Algebra, unknowns: frozenset[Node]) -> None:
        self.algebra, self.tidy, self.unknowns = algebra, algebra.tidy, unknowns
        self.show = algebra.problem.show

    def plainly(self, zero: Node, x: Symbol) -> list[Isolated] | None:
        """The ways that cost little."""
        return self._linear(zero, x)

    def somehow(self, zero: Node, x: Symbol) -> list[Isolated] | None:
        ways = (
            [self._scalar]
            if x.is_scalar
            else [self._by_entries, self._inside_out, self._between_inverses, self._direction]
        )
        return next((found for way in ways if (found := way(zero, x)) is not None), None)

    def _solved(self, zero: Node, x: Symbol, value: Node, reason: str = "solve") -> Row:
        claim = same(at(zero, {x: value}), build.zeros(zero.shape))
        return Row(x, value, f"{reason}; checked by substitution", claim)

    def _linear(self, zero: Node, x: Symbol) -> list[Isolated] | None:
        tidy, shorten = self.tidy, self.algebra.shorten
        if zero.shape != x.shape or (zero.contains(tree.Indicator, tree.Extreme) and x in _switched(zero)):
            return None
        if (equation := linear_equation(zero, x, shorten)) is None or len(equation.sides) > 1:
            return None
        equation = replace(
            equation, sides=[(self._by_hypotheses(equation.sides[0][0]), self._by_hypotheses(equation.sides[0][1]))]
        )
        equation = equation.merged(tidy).with_positive_lead(tidy)
        applied = equation.applied_to(x, tidy)
        eigen = build.is_zero(equation.constant) and not (applied.free - {x}).isdisjoint(self.unknowns)
        if build.is_zero(applied) or eigen:
            return None
        way = []
        if applied is not x and not build.is_zero(equation.constant):
            products = (term for side in equation.sides[0] for term in build.terms_of(side))
            normal = (
                not x.is_scalar
                and zero.free & self.unknowns == {x}
                and x in self.algebra.problem.unknowns
                and any(split(t).chain[1:] or (t.contains(tree.Sum) and t.contains(tree.Transpose)) for t in products)
            )
            rebuilt = build.mul(equation.scale, build.sub(applied, equation.constant))
            way.append(
                Row(applied, equation.constant, "rearrange" + ": the normal equations" * normal, same(zero, rebuilt))
            )
        left, right = (inverse_of(side, tidy) for side in equation.sides[0])
        if left and right:
            value = in_entries(shorten(tidy.mul(left, equation.constant, right)), shorten)
            if x.is_scalar and (len(self.unknowns) > 1 or any(side.contains(tree.Div) for side in equation.sides[0])):
                value = self.algebra.neat(value)
            if is_matrix(x.shape) and value.contains(tree.Sum) and value.contains(tree.DiagMatrix):
                value = self._by_rows(value)
            last = self._solved(zero, x, value)
        else:
            value = shortest_solution(equation, tidy)
            last = self._solved(zero, x, value, "there is no inverse, so take the shortest of many solutions")
            assert last.claim
            if refute_claim(last.claim).status != "tested":
                return None
        return [Isolated(tidy.fill(value, x.shape), [*way, last], equation)]

    def _by_hypotheses(self, matrix: Node) -> Node:
        """With `I` for `U^T U`, if that is given."""
        given = (c for c in self.algebra.problem.hypotheses if isinstance(c, Relation) and c.sign == "=")
        changes = {claim.left: claim.right for claim in given if isinstance(claim.right, tree.Identity)}
        return self.tidy(substitute(matrix, changes)) if changes else matrix

    def _by_rows(self, value: Node) -> Node:
        """With a sum of diagonal matrices as one, so that each row is seen to be divided by its own weight."""
        tidy = self.tidy

        def merged(node: Node) -> Node:
            match node:
                case tree.Inverse(tree.Sum(index, tree.DiagMatrix(weights), conditions)):
                    return tree.DiagMatrix(build.div(ONE, tree.Sum(index, weights, conditions)))
            return node

        return tidy(gather(rewrite(value, merged), tidy, lambda _: True))

    def _scalar(self, zero: Node, x: Symbol) -> list[Isolated] | None:
        try:
            terms = self.algebra.spread(zero, [x])
        except Tangled:
            return None
        if not zero.is_scalar:  # multiples of one vector
            parts = {factor: split(rest) for factor, rest in terms.items()}
            if len({tuple(part.chain) for part in parts.values()}) > 1:
                return None
            terms = {factor: self.tidy.join(replace(part, chain=[])) for factor, part in parts.items()}
        roots = self.algebra.scalars.roots(build.add(*(build.mul(rest, factor) for factor, rest in terms.items())), x)
        if roots is None or any(root.value is x for root in roots):
            return None
        found = []
        for value, way in roots:
            shown = [Row(left, right, why, at(same(left, right), {x: value})) for left, right, why in way]
            found.append(Isolated(value, [*shown, self._solved(zero, x, value)]))
        claims, known = (row.claim for root in found for row in root.rows if row.claim), self.algebra.problem.hypotheses
        false = any(refute_claim(claim, known, glance=True).status == "wrong" for claim in claims)
        return None if false else found  # squaring may have brought in a root that is none

    def _stand_in(self, like: Node, *beside: Node) -> Symbol:
        positive = isinstance(like, tree.Entry) and isinstance(like.arg, Symbol) and like.arg.has("positive")
        count = sum(isinstance(part, Symbol) and part.name.startswith("#") for part in nodes(*beside))
        return build.symbol(f"#{count}", *like.shape, ["positive"] * positive)

    def _by_entries(self, zero: Node, x: Symbol) -> list[Isolated] | None:
        """Each entry of the equation holds one entry of the unknown."""
        if zero.shape != x.shape:
            return None
        row, column = self.algebra.indices(zero)
        own = tree.Entry(x, row, column)
        entry, t = (
            pick(self.algebra.deep(written_in(zero, [x])), row, column, self.tidy),
            self._stand_in(own, zero),
        )
        if x in (scalar := substitute(entry, {own: t})).free or (roots := self._scalar(scalar, t)) is None:
            return None
        each = for_each([index for index in (row, column) if index])
        found = []
        for root in roots:
            value = self.algebra.short(self.algebra.stacked(root.value, row, column))
            last = replace(self._solved(zero, x, value), left=own, right=root.value)
            way = [
                replace(r, left=r.left and at(r.left, {t: own}), right=at(r.right, {t: own})) for r in root.rows[:-1]
            ]
            first = Row(entry, build.ZERO, each, same(entry, tree.Entry(zero, row, column)))
            found.append(Isolated(value, [first, *way, last]))
        return found

    def _inside_out(self, zero: Node, x: Symbol) -> list[Isolated] | None:
        """The unknown stands only inside one function that can be undone, as `Lambda^-1` or `softmax(z)`."""
        for part in nodes(zero):
            if x not in part.free or part.is_scalar or not (undo := _undoing(part, self.algebra)):
                continue
            u = self._stand_in(part, zero)
            if x in (outer := substitute(zero, {part: u})).free or not (first := self._linear(outer, u)):
                continue
            inner = self.algebra.short(build.sub(part.children[0], undo(first[0].value)))
            if second := self._linear(inner, x):
                value = second[0].value
                way = Row(part, first[0].value, "rearrange", at(same(part, first[0].value), {x: value}))
                return [Isolated(value, [way, self._solved(zero, x, value)])]
        return None

    def _between_inverses(self, zero: Node, x: Symbol) -> list[Isolated] | None:
        if zero.shape != x.shape or not any(isinstance(part, tree.Inverse) and part.arg is x for part in nodes(zero)):
            return None
        tidy, side = self.tidy, x if x.has("symmetric") else build.transpose(x)
        pieces = self.algebra.shorten.multiply_out(tidy(zero), only=x)
        outside = (
            tidy(substitute(p, {s: tidy.outside(s) for s in nodes(p) if isinstance(s, tree.Sum)})) for p in pieces
        )
        cleared = tidy.add(*(tidy.mul(side, piece, side) for piece in outside))
        # Sums over the data stay as they are written, as the scatter matrix should.
        sums = [
            part
            for part in nodes(cleared)
            if isinstance(part, tree.Sum) and x not in part.free and is_matrix(part.shape)
        ]
        names = {build.symbol(f"#sum{k}", *part.shape, ["symmetric"]): part for k, part in enumerate(sums)}
        if not (found := self._linear(substitute(cleared, {part: name for name, part in names.items()}), x)):
            return None
        found = [Isolated(tidy(at(found[0].value, names)))]
        first = Row(
            cleared,
            build.ZERO,
            say("multiply by {} on both sides", self.show(side)),
            same(build.mul(side, zero, side), cleared),
        )
        return [Isolated(found[0].value, [first, self._solved(zero, x, found[0].value)])]

    def _direction(self, zero: Node, x: Symbol) -> list[Isolated] | None:
        """But for scalar factors that hold the unknown the equation is linear, and so it gives a direction."""
        algebra, tidy = self.algebra, self.tidy
        zero = written_in(zero, [x])
        factors: dict[Node, Node] = {}
        for part in _outer_scalars(zero, x):
            factors.setdefault(part, self._stand_in(part, zero, *factors.values()))
        if (
            not factors
            or zero.shape != x.shape
            or not (found := Isolator(algebra, frozenset([x]))._linear(substitute(zero, factors), x))
        ):
            return None
        with suppress(Tangled):
            scalars = [*factors.values(), *(name for name in self.unknowns if name.is_scalar)]
            if len(terms := algebra.spread(found[0].value, scalars)) == 1:
                ((factor, direction),) = terms.items()
                lead, direction = build.coefficient(direction)
                t = build.symbol(Draft(algebra.problem.glossary).unused("t", "c", "s"))
                value = tidy.mul(t, direction)
                length = at(
                    substitute(build.mul(build.number(lead), factor), {s: part for part, s in factors.items()}),
                    {x: value},
                )
                rest = build.sub(t, length)
                reason = say(
                    "the other factors are numbers, so {} is a multiple of {}", self.show(x), self.show(direction)
                )
                return [Isolated(value, [Row(x, value, reason)], scale=t, rest=rest)]
        return None


def _switched(node: Node) -> set[Node]:
    return {name for part in nodes(node) if isinstance(part, tree.Indicator | tree.Extreme) for name in part.free}


def _undoing(part: Node, algebra: Algebra) -> Callable[[Node], Node] | None:
    match part:
        case tree.Inverse():
            return algebra.tidy.inverse
        case tree.Softmax():
            return log
        case Apply(function):
            return _UNDONE.get(function)
    return None


def _outer_scalars(node: Node, x: Symbol) -> Iterator[Node]:
    if node.is_scalar and x in node.free and not any(isinstance(name, Index) for name in node.free):
        yield node
    elif x in node.free:
        for child in node.children:
            yield from _outer_scalars(child, x)
