"""Proving a sum 0 by its summand: denominators and indicators under a sum can be cleared only there.

Every term is written as a sum over one common index. Which of a term's indices becomes that one is a guess, and any
guess is sound: if the summand is 0 for each value of the index, so is the sum.
"""

from __future__ import annotations

from symbolic.index.algebra import Algebra
from symbolic.index.forms import (
    ABS,
    BASE,
    DIMS,
    STEP,
    SUM,
    TENSOR,
    WAVE,
    Atom,
    Form,
    Token,
    add_into,
    is_count,
)

_Role = tuple[Atom, int]  # an atom, and one of its slots


class Summands:
    def __init__(self, algebra: Algebra) -> None:
        self._algebra = algebra
        self._deep: dict[_Role, frozenset[_Role]] = {}

    def __call__(self, form: Form) -> Form | None:
        """A form with one more free index, whose sum over it is `form`. None if no sum holds an obstacle."""
        algebra = self._algebra
        terms = [(*algebra.opened(monomial), coefficient) for monomial, coefficient in form.items()]
        obstacles = [
            (atom, slot, index)
            for tokens, bound, _ in terms
            for atom, indices, exponent in tokens
            if atom.kind & (STEP | WAVE) or (atom.kind & (BASE | SUM | ABS) and not is_count(exponent))
            for slot, index in enumerate(indices)
            if index in bound
        ]
        if not obstacles:
            return None
        # The newest atom is the outermost.
        atom, slot, example = max(obstacles, key=lambda obstacle: obstacle[0].number)
        dim, obstacle = algebra.dim(example), (atom, 0 if atom.symmetries else slot)
        wanted: set[_Role] = set()
        for tokens, bound, _ in terms:
            for index in bound:
                if obstacle in (roles := self._roles(tokens, index)):
                    wanted |= roles
        common = algebra.fresh(dim, form)
        share = algebra.power(algebra.size(dim), -1)
        summand: Form = {}
        for (monomial, coefficient), (tokens, bound, _) in zip(form.items(), terms, strict=True):
            choices = {i: self._roles(tokens, i) for i in bound if i % DIMS == example % DIMS}
            scores = {i: (obstacle in r, len(r & wanted), -len(r)) for i, r in choices.items() if r & wanted}
            if not scores:
                add_into(summand, algebra.times({monomial: 1}, share), coefficient)
                continue
            chosen = max(scores, key=scores.__getitem__)
            body = algebra.total(algebra.product_of(tokens), tuple([i for i in bound if i != chosen]))
            add_into(summand, algebra.rename(body, {chosen: common}), coefficient)
        return summand

    def _roles(self, tokens: list[Token], index: int) -> frozenset[_Role]:
        """The places that an index fills, at any depth."""
        self._algebra.spend(1)
        found = [self._within(atom, k) for atom, indices, _ in tokens for k, i in enumerate(indices) if i == index]
        return frozenset().union(*found)

    def _within(self, atom: Atom, slot: int) -> frozenset[_Role]:
        if (atom, slot) not in self._deep:
            roles = frozenset([(atom, 0 if atom.symmetries else slot)])
            if atom.kind != TENSOR and slot >= atom.own:
                tokens = [(f.atom, f.indices, e) for arg in atom.args for monomial in arg for f, e in monomial]
                roles |= self._roles(tokens, atom.slots[slot])
            self._deep[atom, slot] = roles
        return self._deep[atom, slot]
