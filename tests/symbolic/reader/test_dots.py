"""Dots mean the sum, product or vector that they abbreviate, and a doubtful pattern is asked about."""

import random

import numpy as np
import pytest

from outcomes.errors import InputError
from symbolic.formula import read, read_claim

# Each is a term, with K for its number and M for that number counted from the other end.
PARTS = ["x_{K}", "y_{K}^2", "x_{M}", "A_{K,K}", "A_{1,K}", "K", "t^{K}", "(x_{K} - t)", "exp(y_{K})", "(2*K + 1)"]


def term(pattern, k, n):
    back = n + 1 - k if isinstance(n, int) else {1: "n", 2: "n-1", 3: "n-2", "n-1": 2, "n": 1}[k]
    return pattern.replace("K", f"({k})" if k == "n-1" else str(k)).replace("M", str(back)).replace("(n-1)", "{n-1}")


def value(text, size, values):
    given = f"x, y: {size}; A: {size} x {size}; t: scalar"
    formula = read(f"({text}) + 0 sum(x + y + A x) t", given)
    return np.ravel(formula.evaluate(values))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(24))
def test_dots_equal_their_terms_written_out(seed):
    rng = random.Random(seed)
    pattern = " * ".join(["x_{K}", *rng.sample(PARTS, rng.randint(0, 2))])
    joint, whole, pattern = rng.choice(
        [(" + ", "{}", pattern), (" - ", "t - {}", pattern), (" * ", "{}", f"({pattern})"), (", ", "[{}]^T", pattern)]
    )
    shown = [term(pattern, k, "n") for k in range(1, rng.randint(2, 4))]
    dotted = whole.format(joint.join([*shown, r"\dots", term(pattern, "n", "n")]))
    for n in range(1, 7):
        draw = np.random.default_rng([seed, n]).uniform
        values = {"x": draw(0.5, 2, n), "y": draw(-1, 1, n), "A": draw(-1, 1, (n, n)), "t": draw(0.5, 2)}
        written = whole.format(joint.join(term(pattern, k, n) for k in range(1, n + 1)))
        # A vector of length 1 has no entries to name, so the terms are read with a spare entry.
        padded = {name: np.pad(array, (0, 1)) if np.ndim(array) else array for name, array in values.items()}
        assert value(dotted, "n", values) == pytest.approx(value(written, n + 1, padded)), (dotted, n)


@pytest.mark.parametrize(
    ("text", "given", "meaning"),
    [
        ("x_1 y_1 + x_2 y_2 ... + x_n y_n", "", "sum_i x_i y_i"),
        ("x_n + ... + x_2 + x_1", "x: n", "sum_i x_i"),
        ("x_1 + ... + x_k + ... + x_n", "x: n", "sum_i x_i"),
        ("x_1 + ... + x_{i-1} + x_{i+1} + ... + x_n", "x: n", "sum_{j < i} x_j + sum_{j > i} x_j"),
        ("b + w_1 x_1 + ... + w_d x_d", "w, x: d", "b + sum_i w_i x_i"),
        ("x^{(1)} + ... + x^{(m)}", "X: m x d rows x_i", "sum_i x_i"),
        ("(a_{11} x_1 + ... + a_{1n} x_n) + ... + (a_{n1} x_1 + ... + a_{nn} x_n)", "", "sum_j sum_i A_{ji} x_i"),
        ("a_{11} + a_{22} + ... + a_{nn}", "A: n x n", "sum_i A_{ii}"),
        ("1 + t + ... + t^T", "", "sum_{i=0}^T t^i"),
        ("1 + t + t^2/2! + ...", "", "sum_{i=0}^{infinity} t^i / i!"),
        ("1 + 3 + ... + (2n - 1)", "", "sum_{i=1}^n (2 i - 1)"),
        ("1 + 4 + ... + n^2", "", "sum_{i=1}^n i^2"),
        ("1 + 2 + 4 + ... + 2^n", "", "sum_{i=0}^n 2^i"),
        (r"1 + \frac12 + \dots + \frac1n", "", "sum_{i=1}^n 1 / i"),
        ("10 + 20 + ... + 100", "", "sum_{i=1}^10 10 i"),
        (r"a_1 b_1 \cdots a_n b_n", "", "prod_i a_i b_i"),
        (r"n (n - 1) \cdots 2 \cdot 1", "", "prod_{i=1}^n i"),
        (r"W_L \cdots W_1", "W_l: d x d", "prod_{i=1}^L W_{L-i+1}"),
        (r"\max\{x_1, \dots, x_n\}", "x: n", "max_i(x_i)"),
        (r"\begin{bmatrix} s_1 & & 0 \\ & \ddots & \\ 0 & & s_n \end{bmatrix}", "", "diag([s_1, ..., s_n]^T)"),
        (r"\begin{bmatrix} | & & | \\ a_1 & \dots & a_n \\ | & & | \end{bmatrix}", "a_j: m", "[[a_1, ..., a_n]]"),
        ("[1, ..., 1] x", "x: n", "ones^T x"),
    ],
)
def test_readings(text, given, meaning):
    assert str(read(text, given)) == meaning


def test_a_matrix_with_dots():
    rows = [r"a_{11} & a_{12} & \cdots & a_{1n}", r"\vdots & \vdots & \ddots & \vdots", r"a_{m1} & a_{m2} & & a_{mn}"]
    text = r"\begin{pmatrix}" + r" \\ ".join(rows).replace("& &", r"& \cdots &") + r"\end{pmatrix}"
    matrix = np.arange(6.0).reshape(2, 3)
    assert (read(text).evaluate({"A": matrix}) == matrix).all()


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("1 + ... + n^2", "more than one way"),
        ("2 + ... + 2n", "more than one way"),
        ("2 + 4 + ... + 2^n", "more than one way"),
        ("x_1 + x_3 + ... + x_n", "more than one way"),
        ("x_1 + x_2 + x_4 + ... + x_n", "more than one way"),
        ("a_{11} + a_{12} + ... + a_{nn}", "more than one way"),
        ("a_{11} + ... + a_{mn}", "more than one way"),
        ("x_m + ... + x_n", "more than one way"),
        ("x_1 - x_2 + ... + x_{n-1} - x_n", "more than one way"),
        ("x_1 - x_2 + x_3 + ... + x_n", "more than one way"),
        ("x_1 - x_2 + ... - x_n", "alternate"),
        ("1 + t + t^2/2 + ...", "no last term"),
        ("a + b + ... + z", "no pattern"),
        ("t + ... + t", "how many terms"),
        ("...", "a term on each side"),
    ],
)
def test_doubtful_dots_are_asked_about(text, says):
    with pytest.raises(InputError, match=says) as caught:
        read(text)
    assert text[slice(*caught.value.span)] == "..."


@pytest.mark.parametrize(
    ("text", "claim"), [(r"a = \ldots = b", "a = b"), (r"a \le \dots < b", "a < b"), (r"a = \cdots \ge b", "a >= b")]
)
def test_steps_that_are_left_out(text, claim):
    assert str(read_claim(text)) == claim


def test_a_hessian_with_dots():
    def second(below):
        return rf"\frac{{\partial^2 f}}{{\partial {below}}}"

    rows = [
        [second("x_1^2"), r"\cdots", second(r"x_1 \partial x_n")],
        [r"\vdots", r"\ddots", r"\vdots"],
        [second(r"x_n \partial x_1"), r"\cdots", second("x_n^2")],
    ]
    text = r"\begin{bmatrix}" + r" \\ ".join(map(" & ".join, rows)) + r"\end{bmatrix}"
    matrix = np.array([[1.0, 2.0], [3.0, 4.0]])
    value = read(text, "x: n; f(x) = x^T A x").evaluate({"A": matrix, "x": np.ones(2)})
    assert value == pytest.approx(matrix + matrix.T)
