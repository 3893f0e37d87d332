"""The kernel's expansion, against what terms mean in coordinates; and the brackets that the printer sets."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs.library.calculus.algebra import RING, Algebra
from proofs.library.calculus.terms import Map, Space, number
from proofs.library.evaluation import evaluate
from proofs.library.language import Family, norm, pair, square, total, transpose, unknown, within, zero
from proofs.library.printing import latex

V, W, LONG, LONGER = Space("d"), Space("n"), Space("d", 1), Space("d", 2)
a, b, c = map(unknown, "abc")
A, B = unknown("A", Map(V, W)), unknown("B", Map(V, V))
VECTORS = {V: "uv", W: "w", LONG: "p", LONGER: "q"}
VALUES = {"d": 2, "n": 3, "a": 3, "b": Fraction(-5, 7), "u": [2, -3], "v": [7, 5], "w": [1, -4, 9]}
VALUES |= {"p": [3, 8, -2], "q": [-1, 6, 5, 11], "A": [[1, 2], [-3, 5], [4, 7]], "B": [[2, -9], [3, 1]]}


@st.composite
def vectors(draw, space, depth):
    def vector(space=space):
        return draw(vectors(space, depth - 1))

    def scalar():
        return draw(scalars(depth - 1))

    ways = [lambda: unknown(draw(st.sampled_from(VECTORS[space])), space)]
    if depth > 0:
        ways += [lambda: vector() + vector(), lambda: vector() - vector(), lambda: -vector(), lambda: zero(space)]
        ways += [lambda: scalar() * vector()] + 2 * {
            V: [lambda: transpose(A) * vector(W), lambda: B * vector(), lambda: transpose(B) * vector()],
            W: [lambda: A * vector(V)],
            LONG: [lambda: pair(vector(V), scalar())],
            LONGER: [lambda: pair(vector(LONG), scalar())],
        }[space]
    return draw(st.sampled_from(ways[::-1]))()


@st.composite
def scalars(draw, depth):
    space = draw(st.sampled_from(list(VECTORS)))
    if depth <= 0 or draw(st.integers(0, 4)) == 4:
        return draw(st.sampled_from([a, b, number(2), number(0), number(Fraction(-1, 3))]))
    u, v, s, t = (draw(part) for part in [vectors(space, depth - 1)] * 2 + [scalars(depth - 2)] * 2)
    return draw(st.sampled_from([u @ v, u @ v - s, square(u) + t, (u @ v) * s, -(u @ v) / t, square(s) + v @ u]))


def atom_value(atom):
    """The shorter vector of an inner product lies inside the longer one's space."""
    values = [evaluate(part, VALUES) for part in atom]
    return values[0] if len(atom) == 1 else sum(p * q for p, q in zip(*values, strict=False))


@settings(max_examples=150)
@given(scalars(4))
def test_expanding_keeps_the_value(term):
    algebra = Algebra()
    polynomial = algebra.scalar(term)
    atoms = [atom_value(atom) for _, atom in algebra.atoms.values()]
    value = sum(RING.domain.to_sympy(c) * sympy.prod(map(pow, atoms, powers)) for powers, c in polynomial.terms())
    assert value == evaluate(term, VALUES)


u, v, i = unknown("u", V), unknown("v", V), unknown("i", "natural")
series = total(within(i, unknown("S", "set")), Family("t")[i] + a)


@pytest.mark.parametrize(
    ("term", "printed"),
    [
        (a - (b - c), "a - (b - c)"),
        (a - b - c, "a - b - c"),
        (a - -b, "a - (-b)"),
        (-(a + b), "-(a + b)"),
        (-square(a), "-a^2"),
        (square(-a), "(-a)^2"),
        (square(number(-2)), "(-2)^2"),
        (square(square(a)), "(a^2)^2"),
        (square(a * b), r"(a \, b)^2"),
        (number(2) * 3, r"2 \, (3)"),
        (2 * (a / b), r"2 \, (\frac{a}{b})"),
        (a * (u @ v), r"a \, (u \cdot v)"),
        ((u + v) @ (B * u), r"(u + v) \cdot (B u)"),
        (norm(pair(u, 1)), r"\lVert [u, 1] \rVert"),
        (series * b, r"\left(\sum_{i \in S} (t_{i} + a)\right) \, b"),
        (b * series + c, r"b \sum_{i \in S} (t_{i} + a) + c"),
        (a * (b * series) * c, r"a \, \left(b \sum_{i \in S} (t_{i} + a)\right) \, c"),
    ],
)
def test_brackets(term, printed):
    assert latex(term) == printed
