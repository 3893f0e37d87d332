"""Terms as polynomials. Inner products expand by bilinearity into real atoms, so no dimension appears."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from typing import Any

from sympy.polys.domains import QQ
from sympy.polys.rings import ring

from proofs.library.calculus.terms import Refusal, Space, Term, make, require

MAX_ATOMS = 32  # in one step
RING = ring(f"a:{MAX_ATOMS}", QQ)[0]

Polynomial = Any  # an element of RING
Atom = tuple[Term, ...]  # a number that is not looked into, or two such vectors for their inner product
Combination = list[tuple[Polynomial, Term]]  # a vector, as a sum of multiples of vectors that are not looked into


class Mismatch(Refusal):
    """A certificate does not add up to its claim. `left_over` lists coefficients, with their atoms' powers."""

    def __init__(self, left_over: list[tuple[str, list[tuple[Atom, int]]]]) -> None:
        super().__init__("the certificate does not add up to the claim")
        self.left_over = left_over


class Algebra:
    """Expands the terms of one step. Terms that expand alike are equal, whatever their unknowns are."""

    def __init__(self) -> None:
        self.atoms: dict[Hashable, tuple[Polynomial, Atom]] = {}

    def scalar(self, term: Term) -> Polynomial:
        match term.op, term.parts:
            case "number", _ if isinstance(term.leaf, Fraction):
                return RING(QQ(term.leaf.numerator, term.leaf.denominator))
            case "+", (a, b):
                return self.scalar(a) + self.scalar(b)
            case "-", (a, b):
                return self.scalar(a) - self.scalar(b)
            case "negative", (a,):
                return -self.scalar(a)
            case "*", (a, b):
                return self.scalar(a) * self.scalar(b)
            case "/", (a, b):  # 1/b is an atom, of which nothing is known until b is shown to be positive
                below = self.scalar(b)
                inverse = RING(1 / below.LC) if below and below.is_ground else self.atom(make("/", 1, b))
                return self.scalar(a) * inverse
            case "square", (Term(op="norm", parts=(v,)),):
                return self.scalar(v @ v)
            case "square", (a,):
                return self.scalar(a) ** 2
            case "dot", (u, v):
                right = self.vector(v)
                return sum((p * q * self.inner(a, b) for p, a in self.vector(u) for q, b in right), RING.zero)
        return self.atom(term)

    def vector(self, term: Term) -> Combination:
        match term.op, term.parts:
            case "zero", _:
                return []
            case "+", (u, v):
                return self.vector(u) + self.vector(v)
            case "-", (u, v):
                return self.vector(u) + self.vector(-v)
            case "negative", (v,):
                return [(-p, a) for p, a in self.vector(v)]
            case "*", (t, v):
                return [(self.scalar(t) * p, a) for p, a in self.vector(v)]
            case "apply", (linear, v):
                return [(p, linear * a) for p, a in self.vector(v)]
            case "pair", (v, t):  # [v, t] = v + t [0, 1], taking v's space to lie inside the larger one
                return [*self.vector(v), (self.scalar(t), make("pair", Term("zero", leaf=_space(v)), 1))]
        return [(RING.one, term)]

    def inner(self, a: Term, b: Term) -> Polynomial:
        """The inner product of two vectors that `vector` gave. The only pairs among those are the axes [0, 1]."""
        if a.sort != b.sort:
            larger = max(a, b, key=lambda v: _space(v).extra)
            return RING.zero if larger.op == "pair" else self.atom(a, b, key=frozenset([a, b]))
        if a == b and a.op == "pair":
            return RING.one
        return self.atom(a, b, key=frozenset([_maps_moved(a, b), _maps_moved(b, a)]))

    def atom(self, *atom: Term, key: Hashable = None) -> Polynomial:
        key = key or atom
        if key not in self.atoms:
            require(len(self.atoms) < MAX_ATOMS, f"a step may hold at most {MAX_ATOMS} different quantities")
            self.atoms[key] = RING.gens[len(self.atoms)], atom
        return self.atoms[key][0]

    def require_zero(self, difference: Polynomial) -> None:
        if difference:
            atoms = [atom for _, atom in self.atoms.values()]
            raise Mismatch([(str(c), list(zip(atoms, powers, strict=False))) for powers, c in difference.terms()])


def _space(vector: Term) -> Space:
    assert isinstance(vector.sort, Space)
    return vector.sort


def _maps_moved(a: Term, b: Term) -> tuple[Term, Term]:
    """The same inner product with no map on its left, by (A a) . b = a . (A^T b)."""
    while a.op == "apply":
        linear, a = a.parts
        b = (linear.parts[0] if linear.op == "adjoint" else make("adjoint", linear)) * b
    return a, b
