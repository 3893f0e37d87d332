"""Instances of the facts about vectors, for the vectors that are in sight."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from proofs.kernel import algebra, axioms, logic, meanings
from proofs.kernel.theorem import Refusal, Theorem
from proofs.tactics.knowledge import Knowledge
from proofs.tactics.lemmas import distinct
from proofs.tactics.polynomials import Scope, generic, generics
from proofs.tactics.readback import Stuck
from proofs.tactics.sight import Sight
from symbolic.index.forms import SUM, Factor, exact, factors_in, plus, scaled
from symbolic.terms import build, tree
from symbolic.terms.claims import Has, Relation
from symbolic.terms.derived import SpectralNorm
from symbolic.terms.shapes import Dim, is_matrix
from symbolic.terms.tree import Index, Node, Symbol
from symbolic.terms.walk import substitute

_MOST_VECTORS = 7


def _running(*sizes: Dim) -> Scope:
    return tuple(Index(f"#entry{k}", size) for k, size in enumerate(sizes))


def _entries(known: Knowledge, sight: Sight, factors: list[Factor]) -> Iterator[tuple[Scope, Node]]:
    """The vectors whose length is in sight, each as its entry at running indices."""
    for norm in sight.of(tree.Norm):
        over = _running(*(size for size in norm.arg.shape if size != 1))
        places = iter(over)
        entry = meanings.entry_at(norm.arg, *(next(places) if size != 1 else None for size in norm.arg.shape))
        yield over, entry if norm.order == 2 else tree.Apply("abs", entry)
    for total in sight.numbers(tree.Sum):
        if isinstance(total.body, tree.Power) and total.body.exponent is build.TWO and not total.conditions:
            over = _running(total.index.size)
            yield over, substitute(total.body.base, {total.index: over[0]})
    yield from ((over, tree.Apply("sqrt", weight)) for over, weight in _weights(sight))
    polynomials = known.polynomials
    for factor in factors:
        sizes = [index.size for index in polynomials.summed(((factor, 1),))] if factor.atom.kind == SUM else []
        for over in dict.fromkeys(
            [*(_running(size) for size in sizes), *([_running(*sizes)] if len(sizes) == 2 else [])]
        ):
            for view in polynomials.views(((factor, 1),), over)[:2]:
                if all(e % 2 == 0 or known.signs.of_power(f, 1)[0] > 0 for f, e in view):
                    with suppress(Stuck):
                        yield over, known.node({tuple((f, exact(Fraction(e) / 2)) for f, e in view): 1})


def cauchy_schwarz(known: Knowledge, sight: Sight) -> Iterator[Theorem]:
    factors = list(dict.fromkeys(f for fact in known.facts if not fact.cost for f in factors_in(fact.form)))
    vectors: dict[Scope, list[Node]] = {}
    for over, entry in _entries(known, sight, factors):
        vectors.setdefault(over, []).append(entry)
    for over, entries in vectors.items():
        for a, b in combinations([*distinct(known, entries, _MOST_VECTORS), build.ONE], 2):
            product = known.form(build.mul(a, b)) if len(generics(a, b)) <= 1 else None
            terms = known.polynomials.total(product, over) if product else {}
            sums = [[f for f, _ in monomial if f.atom.kind == SUM] for monomial in terms]
            if any(set(factors).issuperset(found) for found in sums):
                yield axioms.cauchy_schwarz(a, b, over)


def triangles(known: Knowledge, sight: Sight) -> Iterator[Theorem]:
    norms = sight.of(tree.Norm)
    for norm in norms:
        for term in build.terms_of(norm.arg):
            if isinstance(term, tree.Mul) and any(f.is_scalar and f.free for f in term.factors):
                with suppress(Refusal):
                    yield axioms.scaled_norm(tree.Norm(term, norm.order))
        if isinstance(norm.arg, tree.Add | tree.Sum):
            with suppress(Refusal):
                yield axioms.triangle(norm)
        elif isinstance(norm.arg, tree.Mul) and isinstance(last := norm.arg.factors[-1], tree.Add | tree.Sum):
            with suppress(Refusal):
                yield axioms.triangle(tree.Norm(last, norm.order))
    for order, shape in dict.fromkeys((norm.order, norm.arg.shape) for norm in norms):
        sides = distinct(known, (n.arg for n in norms if n.order == order and n.arg.shape == shape), _MOST_VECTORS)
        for (a, b), way in ((pair, way) for pair in combinations(sides, 2) for way in (1, -1)):
            third = plus(known.form(a) or {}, known.form(b) or {}, way)
            if any(known.form(c) in (third, scaled(third, -1)) for c in sides):
                yield axioms.triangle(
                    tree.Norm(tree.Add((a, b if way == 1 else tree.Mul((build.MINUS_ONE, b)))), order)
                )


def single_terms(known: Knowledge, sight: Sight) -> Iterator[Theorem]:
    """A sum of terms of one sign bounds each of them."""
    polynomials = known.polynomials
    factors = dict.fromkeys(f for fact in known.facts for f in factors_in(fact.form))
    terms = list(_weights(sight))
    for factor in [factor for factor in factors if factor.atom.kind == SUM and not factor.indices]:
        over = _running(*(index.size for index in polynomials.summed(((factor, 1),))))
        for view in polynomials.views(((factor, 1),), over)[:1] if len(over) == 1 else ():
            if side := known.signs.of_monomial(view)[0]:
                with suppress(Stuck):
                    terms.append((over, known.node({view: side})))
    for (index,), term in terms[:6]:
        yield axioms.one_term(tree.Sum(index, term, ()), generic(0, index.size))


def _weights(sight: Sight) -> Iterator[tuple[Scope, Node]]:
    """The entries of probability vectors, whose sum the index form has replaced by 1."""
    for name in sight.of(Symbol):
        if name.has("probability") and 1 in name.shape and not name.is_scalar:
            over = _running(name.shape[name.shape[0] == 1])
            yield over, build.entry(name, over[0])


def distances(known: Knowledge, sight: Sight) -> Iterator[Theorem]:
    """The squared length of the difference, and of the sum, of two vectors whose own is in sight."""
    squared = [m.factors[-1] for m in sight.of(tree.Mul) if build.transpose(m.factors[-1]) in m.factors[-2:-1]]
    vectors = [*(norm.arg for norm in sight.of(tree.Norm) if norm.order == 2), *squared]
    for a, b in combinations(distinct(known, (v for v in vectors if not v.is_scalar), 5), 2):
        for whole in (build.sub(a, b), build.add(a, b)) if a.shape == b.shape and len(generics(a, b)) <= 1 else ():
            yield algebra.evident(Relation(">=", meanings.squared_length(whole), build.ZERO))


def stretches(sight: Sight) -> Iterator[Theorem]:
    """For the products under a norm, where the norm of the first factor is in sight."""
    measured = {norm.children[0] for norm in sight.of(tree.Norm, SpectralNorm)}
    products = [norm.arg for norm in sight.of(tree.Norm) if isinstance(norm.arg, tree.Mul) and norm.order == 2]
    for product in [*products, *(m for m in sight.of(tree.Mul) if build.is_inner(m))]:
        chain = [factor for factor in product.children if not factor.is_scalar]
        for k, matrix in enumerate(chain[:-1]):
            if matrix in measured and is_matrix(matrix.shape):
                yield axioms.stretch(matrix, build.mul(*chain[k + 1 :]))


def columns(known: Knowledge, sight: Sight, variable: Symbol) -> list[Node]:
    """The values at which to try what holds of all vectors, as that a quadratic form is not negative."""
    chains = [[f for f in m.factors if not f.is_scalar] for m in sight.of(tree.Mul) if build.is_inner(m)]
    quadratic = [chain[-1] for chain in chains if len(chain) > 2 and not isinstance(chain[-2], tree.Inverse)]
    products = [build.mul(*chain[k:]) for chain in chains for k in range(1, len(chain) - 1)]
    solved = [product for product in products if isinstance(product.children[0], tree.Inverse)]
    parts = [*quadratic, *solved, *(norm.arg for norm in sight.of(tree.Norm)), *sight.of(Symbol, tree.Ones)]
    fitting = distinct(known, (part for part in [*parts, *products] if part.shape == variable.shape))
    mixed = [
        build.add(a, build.mul(way, b)) for a, b in combinations(fitting[:3], 2) for way in (build.ONE, build.MINUS_ONE)
    ]
    places = [at for entry in sight.of(tree.Entry) for at in (entry.row, entry.column) if isinstance(at, Index)]
    units = [tree.Entry(tree.Identity(at.size), None, at) for at in places if (at.size, 1) == variable.shape]
    return distinct(known, [*fitting, *mixed, *units], 2 * _MOST_VECTORS)


def solved_by_inverses(known: Knowledge, sight: Sight) -> Iterator[Theorem]:
    """An equation between vectors or matrices, times the inverse of a matrix that has one."""
    matrices = [
        i.claim.subject for i in known.qualities if isinstance(i.claim, Has) and i.claim.quality == "invertible"
    ]
    equations = [item for item in known.equations if not item.cost and isinstance(item.claim, Relation)]
    named = [
        s for i in equations for s in i.claim.free if isinstance(s, Symbol) and s.has("invertible") and not s.is_scalar
    ]
    for matrix in dict.fromkeys(
        [
            *matrices,
            *(inverse.arg for inverse in sight.of(tree.Inverse)),
            *sorted(named, key=lambda symbol: symbol.name),
        ]
    ):
        for item in equations[:4]:
            assert isinstance(item.claim, Relation)
            side = item.claim.left
            if side.shape == item.claim.right.shape and side.shape[0] == matrix.shape[0] != 1:
                for inverse in (tree.Inverse(matrix), build.transpose(tree.Inverse(matrix))):
                    hole = meanings.any_value("#hole", side.shape, item.claim, matrix)
                    product = build.mul(inverse, side)
                    same = algebra.identity(product, product, known.session.prover)
                    with suppress(Refusal):
                        yield logic.rewrite(same, Relation("=", product, build.mul(inverse, hole)), hole, item.theorem)
