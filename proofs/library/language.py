"""Short ways to write the kernel's terms. A name is LaTeX; a space is named by the letter of its dimension."""

from __future__ import annotations

from dataclasses import dataclass

from proofs.library.calculus.terms import Sort, Space, Symbol, Term, make, number

NO_COORDINATES = Space("0")


def unknown(name: str, sort: Sort = "real") -> Term:
    return Term("symbol", leaf=Symbol(name, sort))


@dataclass(frozen=True)
class Family:
    """An indexed unknown: `x = Family("x", space)`, and then `x[i]`."""

    name: str
    sort: Sort = "real"

    def __getitem__(self, index: Term | int) -> Term:
        return Term("symbol", (number(index) if isinstance(index, int) else index,), Symbol(self.name, self.sort, 1))


def zero(space: Space) -> Term:
    return Term("zero", leaf=space)


def pair(vector: Term, last: Term | int) -> Term:
    """The augmented vector [vector, last]."""
    return make("pair", vector, last)


def point(*coordinates: Term | int) -> Term:
    """The vector with these coordinates."""
    return pair(point(*coordinates[:-1]), coordinates[-1]) if coordinates else zero(NO_COORDINATES)


def norm(vector: Term) -> Term:
    return make("norm", vector)


def square(term: Term) -> Term:
    """The square of a number, or of a vector's norm."""
    return make("square", norm(term) if isinstance(term.sort, Space) else term)


def transpose(linear: Term) -> Term:
    return make("adjoint", linear)


def equal(left: Term, right: Term | int) -> Term:
    return make("=", left, right)


def within(index: Term, domain: Term) -> Term:
    return make("in", index, domain)


def below(bound: Term) -> Term:
    """The set {0, ..., bound - 1}."""
    return make("below", bound)


def upto(bound: Term) -> Term:
    """The set {1, ..., bound}."""
    return make("upto", bound)


def size(domain: Term) -> Term:
    return make("size", domain)


def for_all(membership: Term, claim: Term) -> Term:
    return make("all", *membership.parts, claim)


def total(membership: Term, summand: Term) -> Term:
    return make("sum", *membership.parts, summand)
