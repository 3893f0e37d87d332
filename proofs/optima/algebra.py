"""The rearrangements that solving needs. Nothing here is checked."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING

from outcomes.budget import spend
from proofs.optima.linear import in_entries
from proofs.optima.problem import Problem, at, written_in
from symbolic.calculus import work_out
from symbolic.calculus.draft import Draft
from symbolic.index import Prover
from symbolic.simplify.entries import pick
from symbolic.simplify.gather import NoMatrixForm, rows, stack
from symbolic.simplify.products import Term, split, whole_power
from symbolic.simplify.shorten import Shortener
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build, tree
from symbolic.terms.build import ONE, ZERO
from symbolic.terms.claims import Claim
from symbolic.terms.derived import Stack
from symbolic.terms.functions import exp, log
from symbolic.terms.glossary import Definition
from symbolic.terms.tree import Apply, Index, Node, Sum, Symbol
from symbolic.terms.walk import free_indices, fresh_index, map_children, nodes, rewrite

if TYPE_CHECKING:
    from proofs.optima.scalars import Scalars

Spread = dict[Node, Node]  # a sum of products: for each scalar that holds the names, what it multiplies

_LINEAR = (tree.Mul, tree.Hadamard, tree.Transpose, tree.Trace, tree.Total, tree.DiagMatrix, tree.Diagonal)
_MOST_TERMS = 64


class Tangled(Exception):
    """A name cannot be brought out of a sum or a function."""


class Algebra:
    """One for a problem, so that like terms are written alike, and as the author writes them."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.tidy = Tidy(True, frozenset(problem.unknowns)).learn(problem.objective)
        self.shorten = Shortener(self.tidy, problem.objective)
        self.definitions: list[Definition] = []  # of the names that `abbreviated` brought in

    @cached_property
    def scalars(self) -> Scalars:
        from proofs.optima.scalars import Scalars  # SymPy is slow to import

        return Scalars(self.problem, self.tidy, self.shorten)

    def gradient(self, node: Node, name: Symbol) -> Node:
        derivative = tree.Derivative(node, name, 1, None)
        return work_out(derivative) if name in node.free else build.zeros(derivative.shape)

    def deep(self, node: Node) -> Node:
        """Tidy, inside functions too."""
        return self.tidy(rewrite(node, self._inside))

    def _inside(self, node: Node) -> Node:
        tidy = self.tidy
        if isinstance(node, Apply | tree.Norm | tree.Extreme | tree.Det | tree.Indicator | tree.Power):
            node = map_children(node, (lambda n: self.shorten(tidy(n))) if isinstance(node, tree.Extreme) else tidy)
        match node:
            case Apply("log", Apply("exp", inner)) | Apply("exp", Apply("log", inner)):
                return inner
            case Apply("log", build.ONE) | Apply("abs" | "sqrt" | "relu" | "sign", build.ZERO):
                return ZERO
            case Apply("exp", build.ZERO):
                return ONE
            case tree.Mul(factors) if any(map(_is_unit, factors)):
                return _with_columns(node, tidy)
            case tree.Norm(arg) if build.is_zero(arg):
                return ZERO
            case tree.Entry(arg, row, column) if not isinstance(arg, Symbol | tree.Named | tree.Identity):
                return pick(tidy(arg), row, column, tidy)
            case tree.Mul((tree.Transpose(left), right)) if (
                left is right and node.is_scalar and not build.is_zero(left)
            ):
                return node if node in self._written else build.power(tree.Norm(left, Fraction(2)), 2)
        return node

    @cached_property
    def _written(self) -> set[Node]:
        return set(nodes(self.problem.objective))

    def short(self, node: Node) -> Node:
        return in_entries(self.shorten(self.deep(node)), self.shorten)

    def abbreviated(self, x: Symbol, value: Node) -> Node:
        """A value that is about to go under a sum: its means by their bars, or else all of it by a hat."""

        def barred(node: Node) -> Node:
            match node:
                case tree.Total(Symbol() as data) if 1 in data.shape:
                    size, stem = data.shape[data.shape[0] == 1], data.name
                case Sum(index, tree.Entry(Symbol() as data) | tree.Transpose(tree.Entry(Symbol() as data)), ()):
                    families = self.problem.glossary.families.values()
                    size, stem = index.size, next((f.name for f in families if f.matrix is data), data.name)
                case _:
                    return node
            if self.problem.moves(node) or free_indices(node) or not stem.isalpha():
                return node
            return self.tidy.mul(build.size(size), self._named(self.tidy.div(node, build.size(size)), f"{stem}_bar"))

        apart = self.tidy.add(*(rewrite(term, self._outside) for term in self.shorten.multiply_out(value)))
        if (found := self.tidy(rewrite(apart, barred))) is not self.tidy(apart):
            return self.neat(found)
        return self.hatted(x, value)

    def hatted(self, x: Symbol, value: Node) -> Node:
        """A long solution by the name that an estimate has."""
        long = value.contains(Sum, tree.Inverse) and not isinstance(value, tree.Named) and x in self.problem.unknowns
        if not long or self.problem.moves(value) or not (stem := x.name.split("_")[0]).isalpha():
            return value
        return self._named(value, f"{stem}_hat" if free_indices(value) or stem == x.name else f"{x.name}_hat")

    def _named(self, body: Node, wish: str) -> Node:
        glossary, indices = self.problem.glossary.defining(*self.definitions), tuple(free_indices(body))
        for known in glossary.definitions.values():
            alike = not known.parameters and known.indices == indices and known.body.free == body.free
            if alike and Prover().equal(known.body, body):
                return tree.Named(known.name, known.body, (), indices)
        if Draft(glossary).unused(wish) != wish:
            return body
        self.definitions.append(Definition(wish, body, (), indices))
        return tree.Named(wish, body, (), indices)

    def plain(self, claim: Claim) -> Claim:
        """A claim with short sides."""
        return map_children(claim, lambda n: self.plain(n) if isinstance(n, Claim) else self.short(n))  # type: ignore[return-value]

    def neat(self, node: Node) -> Node:
        """Short, and with the scalar factor of each term in its simplest form."""
        tidy, node = self.tidy, self.deep(node)
        if node.is_scalar:
            return self.scalars.simplest(node)
        by_chain: dict[Node, list[Node]] = {}
        for term in map(split, build.terms_of(node)):
            by_chain.setdefault(build.mul(*term.chain), []).append(tidy.join(Term(term.coefficient, term.scalars)))
        terms = (tidy.mul(self.scalars.simplest(tidy.add(*parts)), chain) for chain, parts in by_chain.items())
        return self.short(tidy.fill(tidy.add(*terms), node.shape))

    def put(self, node: Node, values: Mapping[Symbol, Node]) -> Node:
        """With these values, and short."""
        values = {name: value for name, value in values.items() if name in node.free}
        if not values:
            return node
        node = written_in(node, values)
        found = [self.short(at(node, values))]
        if scalars := [name for name, value in values.items() if name.is_scalar and value is not ZERO]:
            found = [self.neat(found[0])]
            try:
                terms = (
                    self.tidy.mul(self.neat(at(f, values)), at(c, values))
                    for f, c in self.spread(node, scalars).items()
                )
                found.append(self.neat(self.tidy.add(*terms)))
            except Tangled:
                pass
        return self.tidy.fill(min(reversed(found), key=self.shorten.cost), node.shape)

    def spread(self, node: Node, names: Collection[Node]) -> Spread:
        """The node multiplied out, with the scalars `names` outside every sum and every vector."""
        found = self._spread(self.deep(written_in(node, names)), frozenset(names))
        return {factor: self.tidy.fill(rest, node.shape) for factor, rest in found.items()}

    def _gathered(self, pairs: Iterable[tuple[Node, Node]]) -> Spread:
        groups: dict[Node, list[Node]] = {}
        for factor, rest in pairs:
            spend(5)
            lead, factor = build.coefficient(self.tidy(factor))
            groups.setdefault(factor, []).append(self.tidy.mul(build.number(lead), rest))
        if len(groups) > _MOST_TERMS:
            raise Tangled
        totals = {factor: self.tidy.add(*parts) for factor, parts in groups.items()}
        return {factor: rest for factor, rest in totals.items() if not build.is_zero(rest)}

    def _spread(self, node: Node, names: frozenset[Node]) -> Spread:
        if node.free.isdisjoint(names):
            return {ONE: node}
        try:
            return self._gathered(self._terms(node, names))
        except Tangled:
            if not node.is_scalar:
                raise
            return {node: ONE}

    def _terms(self, node: Node, names: frozenset[Node]) -> Iterable[tuple[Node, Node]]:
        tidy = self.tidy

        def parts(child: Node) -> list[tuple[Node, Node]]:
            return [(factor, tidy.fill(rest, child.shape)) for factor, rest in self._spread(child, names).items()]

        def single(child: Node) -> tuple[Node, Node]:
            if len(found := parts(child)) == 1:
                return found[0]
            if not child.is_scalar:
                raise Tangled
            return tidy.add(*(tidy.mul(*pair) for pair in found)), ONE

        def multiplied(like: Node, children: Sequence[Node]) -> Iterable[tuple[Node, Node]]:
            for chosen in product(*map(parts, children)):
                yield tidy.mul(*(factor for factor, _ in chosen)), tidy.rebuild(like, [rest for _, rest in chosen])

        match node:
            case tree.Add(terms):
                return [(factor, tidy.fill(rest, node.shape)) for term in terms for factor, rest in parts(term)]
            case tree.Div(top, bottom):
                below, fixed = single(bottom)
                return [(tidy.div(factor, below), tidy.div(rest, fixed)) for factor, rest in parts(top)]
            case Sum(index, body, conditions) if all(c.free.isdisjoint(names) for c in conditions):
                if any(index in factor.free for factor, _ in parts(body)):
                    raise Tangled
                return [(factor, self._summed(index, rest, conditions)) for factor, rest in parts(body)]
            case tree.Entry(arg, row, column):
                return [(factor, pick(rest, row, column, tidy)) for factor, rest in parts(arg)]
            case tree.Power(tree.Norm(arg, 2), build.TWO):
                pairs = product(parts(arg), repeat=2)
                return [(tidy.mul(f, g), self.deep(tidy.pair(a, b))) for (f, a), (g, b) in pairs]
            case tree.Norm(arg, order):
                factor, rest = single(arg)
                lead, rest = build.coefficient(rest)
                return [(Apply("abs", factor), tidy.mul(build.number(abs(lead)), tree.Norm(rest, order)))]
            case tree.Inverse(arg):
                factor, rest = single(arg)
                return [(tidy.div(ONE, factor), tidy.inverse(rest))]
            case tree.Det(arg):
                factor, rest = single(arg)
                return [
                    (
                        build.power(factor, build.size(arg.shape[0])),
                        ONE if isinstance(rest, tree.Identity) else tree.Det(rest),
                    )
                ]
            case tree.Power(base, build.TWO):
                return multiplied(tree.Hadamard((base, base)), [base, base])
            case tree.Power(base, exponent) if exponent.free.isdisjoint(names):
                factor, rest = single(base)
                if whole := whole_power(node):
                    return [(tidy.entrywise((factor, whole[1])), tidy.entrywise((rest, whole[1])))]
                return [(build.power(factor, exponent), rest if rest is ONE else build.power(rest, exponent))]
            case Apply("sqrt", arg):
                factor, rest = self._positive(*single(arg))
                return [(Apply("sqrt", factor), rest if rest is ONE else Apply("sqrt", rest))]
            case Apply("log", arg):
                factor, rest = self._positive(*single(arg))
                return [(log(factor), tidy.ones(arg.shape)), (ONE, self.deep(log(rest)))]
            case Apply("exp", arg):
                return self._exponential(arg, names)
            case _ if isinstance(node, _LINEAR):
                return multiplied(node, node.children)
        raise Tangled

    def _positive(self, factor: Node, rest: Node) -> tuple[Node, Node]:
        """Under a root or a logarithm, a minus sign goes with the part that holds the names."""
        if split(rest).coefficient < 0:
            return build.add(build.neg(factor), ZERO), self.tidy.mul(build.MINUS_ONE, rest)
        return factor, rest

    def _exponential(self, arg: Node, names: frozenset[Node]) -> list[tuple[Node, Node]]:
        tidy, moving, fixed = self.tidy, list[Node](), list[Node]()
        for term in map(split, self.shorten.multiply_out(arg)):
            if len(term.chain) == 1 and isinstance(term.chain[0], tree.Ones):
                term.chain.clear()
            whole = tidy.join(term)
            constant = not any(isinstance(name, Index) for name in whole.free) and whole.is_scalar
            (moving if constant or not whole.free.isdisjoint(names) else fixed).append(whole)
        power, rest = tidy.add(*moving), tidy.fill(self.deep(exp(tidy.add(*fixed))), arg.shape)
        if not power.is_scalar:
            raise Tangled
        return [(exp(power), rest)]

    def _summed(self, index: Index, body: Node, conditions: tuple[Node, ...]) -> Node:
        tidy = self.tidy
        sums = [tidy.sum(index, tidy.fill(term, body.shape), conditions) for term in build.terms_of(body)]
        return tidy.add(*(rewrite(whole, self._outside) for whole in sums))

    def _outside(self, node: Node) -> Node:
        return self.tidy.outside(node) if isinstance(node, Sum) else node

    def indices(self, node: Node, *avoid: Node) -> tuple[Index | None, Index | None]:
        """Indices for the rows and the columns of a node, in the author's letters where those are free."""
        rows, columns = node.shape
        own = [n for n in nodes(self.problem.objective, *self.problem.constraints) if isinstance(n, Index)]
        taken = {n.name for n in nodes(node, *avoid) if isinstance(n, Index)}
        found: list[Index | None] = []
        for size in (rows, columns):
            usable = (index for index in own if index.size == size and index.name not in taken)
            index = next(usable, None) or fresh_index(size, node, *avoid, *filter(None, found), *self.problem.unknowns)
            found.append(None if size == 1 else index)
            taken.add(index.name if size != 1 else "")
        return found[0], found[1]

    def stacked(self, entry: Node, row: Index | None, column: Index | None) -> Node:
        """The vector or matrix with this entry."""
        tidy = self.tidy
        try:
            if column is None:
                return stack(entry, row, tidy) if row else entry
            across = stack(entry, column, tidy)
            return rows(across, row, tidy) if row else tidy.transpose(across)
        except NoMatrixForm:
            entry = Stack(column, entry, True) if column else entry
            return Stack(row, entry, False) if row else entry


def _is_unit(node: Node) -> bool:
    inner = node.arg if isinstance(node, tree.Transpose) else node
    return isinstance(inner, tree.Entry) and isinstance(inner.arg, tree.Identity) and not inner.is_scalar


def _with_columns(product: tree.Mul, tidy: Tidy) -> Node:
    """With a column of X for `X e_j`."""
    factors: list[Node] = []
    for factor in product.factors:
        last = factors[-1] if factors else None
        if (
            last
            and _is_unit(factor)
            and isinstance(factor, tree.Entry)
            and isinstance(last, Symbol)
            and not last.is_scalar
        ):
            factors[-1] = tidy.entry(last, None, factor.column) if factor.column else build.mul(last, factor)
        elif last and _is_unit(last) and isinstance(last, tree.Transpose) and isinstance(factor, tree.Transpose):
            factors[-1] = tidy.entry(factor, last.arg.children[1], None)
        else:
            factors.append(factor)
    return build.mul(*factors)
