"""Declarations are printed so that they read back, and those that an earlier release printed still do."""

import pytest

import novikoff as nk
from symbolic.formula import read_claim
from tests.cases import load


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ("f: R^n -> R; f convex; x, y: n", r"f(y) >= f(x) + \nabla f(x)^T (y - x)"),
        (r"f is L-smooth; 0 < \eta <= 1/L", r"f(x - \eta \nabla f(x)) <= f(x)"),
        ("f is m-strongly convex", "f(x) >= 0"),
        ("f(z) >= 0 for all z", "f(a) >= 0"),
        ("f(x) <= f(y) for all x, y in R^n with ||x|| <= ||y||", "f(u) >= 0"),
        ("J(w) = ||Xw - y||^2; J convex", "J(w) >= 0"),
        (r"\theta_0 = 0; \theta_{k+1} = \theta_k + g_k; g_k: d", r"||\theta_k|| <= k"),
        (r"theta^(k+1) = theta^(k) - \eta g^(k); ||g^(k)|| <= G", r"\sum_{k=0}^{T} ||theta^(k)|| >= 0"),
        ("W_l: d x d", r"\prod_{l=1}^L W_l = I"),
        ("k(x, x') = (x^T x')^2", "k(u, v) = k(v, u)"),
        ("a_1, ..., a_n > 0", r"\sum_i a_i > 0"),
        (r"h_\theta: R^d -> R", r"h_\theta(x) = h_\theta(x)"),
        ("f_i convex", r"\sum_i f_i(x) >= 0"),
        ("k: R^d x R^d -> R; x, x': d", "k(x, x') = k(x', x)"),
        (r"y \in \{1, 2, 3\}; x < 0 or x > 2", "y x != 1"),
        (r"X^T X invertible; U^T U = I; A \succeq 0", "X^T X = U A"),
        ("x_i != x_j for all i != j", "x_1 != x_2"),
        (r"p \in \Delta^n; u unit", "p^T u <= 1"),
        ("w(t+1) = w(t) + x", r"\sum_{t=0}^{5} w(t) = 0"),
        ("g increasing; g: R -> R positive", "g(a) > 0"),
        ("f: R^{m x n} -> R^m", "f(A) = 0"),
        ("", r"\sum_{i=0}^{n} i = n(n+1)/2"),
        ("", "dL/dw = 2 dL/dw"),
        ("g is 1-Lipschitz; f is (2L)-smooth", "g(a) = f(a)"),
        ("X_1, ..., X_n iid with mean m and variance s", "E[X_1 + X_2] = 2 m"),
        ("x ~ N(mu, Sigma); y | x ~ N(w^T x, 1)", "E[y] = w^T mu"),
        (r"A, B, C are events; A \perp B | C", r"P(A \cup B^c | C) <= 1"),
        ("x, z are discrete random variables", "sum_z p(x, z; theta) = p(x; theta)"),
        ("X, Y are discrete random variables", "P(X = x) = sum_y P(X = x, Y = y)"),
        ("", "E[a X] = a E[X]"),
    ],
)
def test_hypotheses_and_functions_read_back(given, text):
    claim = read_claim(text, given)
    back = read_claim(str(claim), claim.given)
    assert back.node is claim.node
    assert set(back.glossary.hypotheses) == set(claim.glossary.hypotheses)


def test_the_counter_of_a_range_is_not_declared():
    assert "i:" not in nk.parse("sum_{i=-2}^{5} i x").given


def test_released_declarations_open_whole():
    """Each case has a `given` text that the release took, and the text that it printed for it."""
    for case in load("released_given"):
        for text in case.values():
            assert nk.parse("0", given=text).given == case["read"], text
