"""The shortest of a few equal forms: as it stands, with common factors taken out, and multiplied out first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import gcd, prod
from typing import Literal

from outcomes.budget import spend
from symbolic.simplify.products import Exact, Powers, Term, exact, root_or_power, split
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.build import terms_of
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.shapes import is_row
from symbolic.terms.tree import (
    Add,
    Apply,
    DiagMatrix,
    Diagonal,
    Div,
    Entry,
    Hadamard,
    Index,
    Indicator,
    Inverse,
    Mul,
    Named,
    Node,
    Norm,
    Number,
    Over,
    Power,
    Sum,
    Symbol,
    Total,
    Trace,
    Transpose,
)
from symbolic.terms.walk import bare, free_indices, nodes, substitute

MOST_TERMS = 16  # a product that would multiply out to more is left alone
MOST_TRIES = 400  # groups of terms that one search may try to factor

Way = Literal["multiplied", "denominator", "opened", "named"]

_LINEAR = (Mul, Hadamard, Transpose, Trace, Total, DiagMatrix, Diagonal, Sum)


class Shortener:
    """Call it on a tidy tree. Sums that stand in `question` count as shorter, so that its residuals survive."""

    def __init__(self, tidy: Tidy, question: Node) -> None:
        self.tidy = tidy
        parts = list(nodes(bare(question)))
        self.familiar = {tidy(node) for node in parts if isinstance(node, Add)}
        self._quotients = [n for n in parts if isinstance(n, Named) and isinstance(n.body, Div) and n.is_scalar]
        self.ways: set[Way] = set()  # what it has done besides taking out factors
        self._tries = 0
        self._costs: dict[Node, float] = {}
        self._shortest: dict[Node, Node] = {}

    def cost(self, node: Node) -> float:
        """Roughly how much there is to read."""
        if node not in self._costs:
            self._costs[node] = self._cost(node)
        return self._costs[node]

    def _cost(self, node: Node) -> float:
        match node:
            case Number(value):
                return 0.4 if value == -1 else 1 if value.denominator == 1 else 2.5
            case Named():
                return 2 + sum(map(self.cost, node.arguments))
            case Index() | FunctionSymbol():
                return 0.5
        inner = sum(map(self.cost, node.children))
        match node:
            case Add():
                return (inner + len(node.terms) - 1) * (0.6 if node in self.familiar else 1)
            case Mul() | Hadamard() | Div() | Transpose() | Power():
                return inner + sum(isinstance(child, Add) for child in node.children) + (not isinstance(node, Mul))
        return inner + (4 if isinstance(node, Over) else 0 if isinstance(node, Entry) else 2)

    def __call__(self, node: Node) -> Node:
        if not node.contains(Add, Sum, Inverse):
            return node
        if node not in self._shortest:
            self._shortest[node] = node  # what a search that comes back here must make do with
            self._shortest[node] = self._search(node)
        return self._shortest[node]

    def _search(self, node: Node) -> Node:
        tidy = self.tidy
        spend(5)
        if node in self.familiar or not (operands := tidy.operands(node)):
            return node
        parts = [self(operand) for operand in operands]
        best = node if tuple(parts) == operands else tidy.rebuild(node, parts)
        if isinstance(best, Sum):
            best = self._plain_sum(best)
        best = self._factor(self._with_names(best) if self._quotients else best)
        cancelled = tidy.cancellations
        pieces = () if self._is_settled(node) else self.multiply_out(node)
        if len(pieces) > len(terms_of(node)):
            collected = tidy.fill(tidy.add(*pieces), node.shape)
            undone = tidy.cancellations > cancelled  # a product such as Q^T Q should be seen to go
            allowed = self.cost(best) * (1.2 if undone else 1)
            if undone or len(terms_of(collected)) < len(pieces) or self.cost(collected) < 0.75 * allowed:
                collected = self._factor(tidy.add(*map(self, terms_of(collected))))
                if self.cost(collected) < allowed:
                    best = tidy.fill(collected, node.shape)
                    self.ways.add("multiplied")
        if best.contains(Div):
            best = self._shorter(best, self._one_fraction(best), "denominator")
        if best.contains(Inverse):
            best = self._shorter(best, self._open_inverses(best), "opened")
        return self._positive_first(best)

    def _is_settled(self, node: Node) -> bool:
        """Whether multiplying out would only break up one of the author's sums, with nothing to cancel against."""
        if isinstance(node, Add) or node.contains(Inverse, Div):
            return False
        if any(isinstance(name, Symbol) and name.has("orthogonal") for name in node.free):
            return False
        holding = [part for part in self.tidy.operands(node) if part.contains(Add)]
        return len(holding) < 2 and all(part in self.familiar or self._is_settled(part) for part in holding)

    def _shorter(self, node: Node, other: Node, way: Way) -> Node:
        if other is node or self.cost(other) >= self.cost(node):
            return node
        self.ways.add(way)
        return other

    def _with_names(self, node: Node) -> Node:
        """A fraction with the author's name for a part of it: `p_i` for `exp(z_i) / sum_j exp(z_j)`."""
        for named in self._quotients if node.contains(Div) and isinstance(node, Div | Mul) else ():
            own = free_indices(named)
            for others in product(*([i for i in free_indices(node) if i.size == index.size] for index in own[:1])):
                used = substitute(named, dict(zip(own, others, strict=False)))
                body, has = self.tidy(bare(used)), split(node).scalars
                if all(has.get(base, 0) / exponent >= 1 for base, exponent in split(body).scalars.items()):
                    node = self._shorter(node, self.tidy.mul(used, self.tidy.div(node, body)), "named")
        return node

    def _one_fraction(self, node: Node) -> Node:
        """A sum of fractions over their common denominator, if terms then cancel, or the numerator does."""
        tidy = self.tidy
        top = node.numerator if isinstance(node, Div) else node
        if not (isinstance(top, Add) and top.contains(Div)) or top in self.familiar:
            return node
        lowest = Powers()
        for term in map(split, top.terms):
            for base, exponent in [*term.scalars.items(), *_entries(term).items()]:
                if isinstance(base, Apply) and base.function == "sqrt":
                    base, exponent = base.arg, Fraction(exponent, 2)
                lowest[base] = min(lowest.get(base, 0), exponent)
        below = [root_or_power(base, -exponent) for base, exponent in lowest.items() if exponent]
        if not below:
            return node
        denominator = tidy.hadamard(*below)
        products = [tidy(tidy.hadamard(term, denominator)) for term in top.terms]
        pieces = [piece for term in products for piece in self.multiply_out(term)]
        numerator = tidy.add(*pieces)
        found = tidy.fill(tidy.div(self._positive_first(self._factor(numerator)), denominator), top.shape)
        if isinstance(node, Div):
            return tidy.div(found, node.denominator) if numerator in split(node.denominator).scalars else node
        return found if len(terms_of(numerator)) < len(pieces) else node

    def _open_inverses(self, node: Node) -> Node:
        """`B^-1 A^-1` for `(A B)^-1` where the factors are square, so that each may cancel."""
        tidy = self.tidy
        if isinstance(node, Inverse):
            chain = split(node.arg).chain
            square = len(chain) > 1 and all(factor.shape == node.shape for factor in chain)
            return tidy.mul(*map(tidy.inverse, reversed(chain))) if square else node
        if not isinstance(node, Add | Mul | Transpose) or not node.contains(Inverse):
            return node
        parts = [self._open_inverses(child) for child in node.children]
        return node if tuple(parts) == node.children else tidy.rebuild(node, parts)

    def _plain_sum(self, node: Sum) -> Node:
        """Indicators become the sum's conditions, and constant factors leave it."""
        term = split(node.body)
        tests = [b for b, e in term.scalars.items() if isinstance(b, Indicator) and e == 1 and node.index in b.free]
        for test in tests:
            del term.scalars[test]
        conditions = tuple(dict.fromkeys([*node.conditions, *tests]))
        return self.tidy.outside(Sum(node.index, self.tidy.join(term), conditions))

    def _positive_first(self, node: Node) -> Node:
        """`b - a` for `-a + b`, and `(b - a) x` for `-(a - b) x`, unless the difference is the author's."""
        if isinstance(node, Add) and node not in self.familiar:
            signs = [split(term).coefficient < 0 for term in node.terms]
            return build.add(*node.terms[::-1]) if signs == [True, False] else node
        lead, rest = build.coefficient(node)
        if lead >= 0:
            return node
        factors = list(build.factors_of(rest))
        for k, factor in enumerate(factors):
            if (flipped := self._negated(factor)) is not None:
                return build.mul(build.number(-lead), *factors[:k], flipped, *factors[k + 1 :])
        return node

    def _negated(self, node: Node) -> Node | None:
        if isinstance(node, Sum):
            body = self._positive_first(build.neg(node.body))
            return Sum(node.index, body, node.conditions) if build.coefficient(body)[0] > 0 else None
        if isinstance(node, Add) and node not in self.familiar and len(node.terms) == 2:
            first, second = node.terms
            if split(second).coefficient < 0 and not isinstance(first, Number):
                return build.add(build.neg(second), build.neg(first))
        return None

    def multiply_out(self, node: Node, norms: bool = False, only: Node | None = None) -> Sequence[Node]:
        """The terms of a tidy tree, with `norms` those of a squared norm too. Parts without `only` stay whole."""
        tidy, out = self.tidy, partial(self.multiply_out, norms=norms, only=only)
        if not node.contains(Add) or (only and only not in node.free):
            return [node]
        if isinstance(node, Add):
            return [tidy.fill(piece, node.shape) for term in node.terms for piece in out(term)]
        if isinstance(node, Power) and node.exponent is build.TWO:
            if norms and isinstance(node.base, Norm) and node.base.order == 2:
                pieces = out(tidy(node.base.arg))
                return [tidy.pair(left, right) for left in pieces for right in pieces]
            choices, node = [out(node.base)] * 2, Hadamard((node.base, node.base))
        elif isinstance(node, Div):
            choices = [out(node.numerator), [node.denominator]]
        elif isinstance(node, _LINEAR):
            choices = [out(operand) for operand in tidy.operands(node)]
        else:
            return [node]
        if 1 < prod(map(len, choices)) <= MOST_TERMS:
            return [tidy.rebuild(node, list(parts)) for parts in product(*choices)]
        return [tidy(node)]

    def _factor(self, node: Node) -> Node:
        """Take out common factors, the best way first, for as long as that shortens the sum."""
        while isinstance(node, Add) and node not in self.familiar:
            terms = [split(self.tidy.fill(term, node.shape)) for term in node.terms]
            groupings = dict.fromkeys(_groups(terms, key) for key in _groupers(terms))
            merged = (self._merge_groups(node, terms, groups) for groups in groupings if len(groups) < len(terms))
            found = min(merged, key=self.cost, default=node)
            if self.cost(found) >= self.cost(node):
                break
            node = found
        return node

    def _merge_groups(self, node: Add, terms: list[Term], groups: tuple[tuple[int, ...], ...]) -> Node:
        parts: list[Node] = []
        for group in groups:
            apart = [node.terms[k] for k in group]
            merged = self._merge([terms[k] for k in group]) if len(group) > 1 else None
            bracket = isinstance(merged, Add) and len(groups) == 1
            shorter = merged is not None and self.cost(merged) - bracket < sum(map(self.cost, apart)) + len(group) - 1
            parts += [merged] if merged is not None and shorter else apart
        return node if len(parts) == len(terms) else self.tidy.fill(self.tidy.add(*parts), node.shape)

    def _merge(self, terms: list[Term]) -> Node | None:
        """The terms as one product, if they have anything in common."""
        self._tries += 1
        if self._tries > MOST_TRIES:
            return None
        tidy = self.tidy
        sums = [_lone_sum(term) for term in terms]
        if sums[0] and len({(s.index, s.conditions) if s else None for s in sums}) == 1:
            bodies = [tidy.mul(*(_put_in(t, s, tidy))) for t, s in zip(terms, sums, strict=True) if s]
            return self(tidy.sum(sums[0].index, tidy.add(*bodies), sums[0].conditions))
        if all(len(term.chain) == 1 and isinstance(term.chain[0], DiagMatrix) for term in terms):
            return tidy.diag(self(tidy.add(*(tidy.diagonal(tidy.join(term)) for term in terms))))
        common = Term(_common_number([term.coefficient for term in terms]), _common_powers([t.scalars for t in terms]))
        start, stop = _common_ends([term.chain for term in terms])
        chain = terms[0].chain
        entries = self._common_entries(terms) if chain and not start + stop else None
        if not (start or stop or entries or common.scalars or abs(common.coefficient) != 1):
            return None
        shared = tidy.join(common)
        rests = [tidy.join(Term(t.coefficient, t.scalars, t.chain[start : len(t.chain) - stop])) for t in terms]
        rests = [tidy.div(tidy.div(rest, entries) if entries else rest, shared) for rest in rests]
        if len({split(rest).coefficient for rest in rests}) == 1:
            rests.sort(key=lambda rest: isinstance(rest, Transpose))
        inner = self(tidy.add(*rests))
        if is_row(inner.shape) and all(isinstance(split(rest).chain[-1], Transpose | Entry) for rest in rests):
            inner = build.transpose(self(tidy.transpose(inner)))
        if entries:
            return tidy.hadamard(shared, entries, inner)
        return tidy.mul(shared, *chain[:start], inner, *chain[len(chain) - stop :])

    def _common_entries(self, terms: list[Term]) -> Node | None:
        powers = _common_powers([_entries(term) for term in terms])
        shape = build.mul(*terms[0].chain).shape
        powers.pop(self.tidy.ones(shape), None)
        return self.tidy.from_entries(powers, shape) if powers else None


def _entries(term: Term) -> Powers:
    powers = Powers()
    Term().include_entries(powers, build.mul(*term.chain))
    return powers


def _lone_sum(term: Term) -> Sum | None:
    """The sum over an index that this term is a plain multiple of."""
    found = [factor for factor in [*term.scalars, *term.chain] if isinstance(factor, Sum)]
    if len(found) != 1 or term.scalars.get(found[0], 1) != 1:
        return None
    return None if any(found[0].index in other.free for other in [*term.scalars, *term.chain]) else found[0]


def _put_in(term: Term, inner: Sum, tidy: Tidy) -> list[Node]:
    """The factors of the term, with the body of its sum in the sum's place."""
    scalars = {base: exponent for base, exponent in term.scalars.items() if base is not inner}
    chain = [inner.body if factor is inner else factor for factor in term.chain]
    return [tidy.join(Term(term.coefficient, scalars)), *([inner.body] if inner.is_scalar else []), *chain]


def _groupers(terms: list[Term]) -> list[Callable[[Term], Hashable]]:
    """Ways to tell which terms might share a factor."""

    def bases(term: Term) -> list[Node]:
        """Not plain letters, or a polynomial would be nested: `1 + x (2 + 3 x)`."""
        return [base for base in [*term.scalars, *_entries(term)] if not (base.is_scalar and not base.children)]

    counts = Counter(base for term in terms for base in bases(term))
    return [
        lambda term: (found.index, found.conditions) if (found := _lone_sum(term)) else None,
        lambda term: term.chain[0] if term.chain else None,
        lambda term: term.chain[-1] if term.chain else None,
        lambda term: max(bases(term), key=counts.__getitem__, default=None),
        lambda term: True,
    ]


def _groups(terms: list[Term], key: Callable[[Term], Hashable]) -> tuple[tuple[int, ...], ...]:
    groups: dict[Hashable, list[int]] = {}
    for k, term in enumerate(terms):
        found = key(term)
        groups.setdefault((k,) if found is None else found, []).append(k)
    return tuple(map(tuple, groups.values()))


def _common_number(numbers: list[Exact]) -> Exact:
    size = Fraction(gcd(*(n.numerator for n in numbers)), gcd(*(n.denominator for n in numbers)))
    return exact(-size if all(n < 0 for n in numbers) else size)


def _common_powers(all_powers: list[Powers]) -> Powers:
    """The lowest whole power of each base that every term has."""
    common = {base: min(p[base] for p in all_powers) for base in all_powers[0] if all(base in p for p in all_powers)}
    return {base: exponent for base, exponent in common.items() if exponent.denominator == 1}


def _common_ends(chains: list[list[Node]]) -> tuple[int, int]:
    """How many factors the chains share at the start and at the end, short of leaving a bare identity matrix."""
    first = chains[0]
    if all(chain == first for chain in chains):
        return len(first), 0
    room = min(map(len, chains)) - 1
    start = stop = 0
    while start < room and all(chain[start] is first[start] for chain in chains):
        start += 1
    while start + stop < room and all(chain[-1 - stop] is first[-1 - stop] for chain in chains):
        stop += 1
    return start, stop
