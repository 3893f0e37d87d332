"""Counterexamples and witnesses under hypotheses, and what the search must have done before it says `tested`."""

from fractions import Fraction

import numpy as np
import pytest

from outcomes.budget import budget
from symbolic.formula import read, read_claim
from symbolic.printing.written import Written
from symbolic.refutation import refute_claim, witness
from symbolic.refutation.logic import spelled_out
from symbolic.values import evaluate

LAGRANGE = "x, y, l: scalar; 1 = 2 l x; 1 = 2 l y; x^2 + y^2 = 1"
UPDATES = "g > 0; R > 0; a_0 = 0; a_{k+1} >= a_k + g; b_0 = 0; b_{k+1} <= b_k + R^2; a_k^2 <= b_k"
SMOOTH = "f: R^n -> R; f is L-smooth; L > 0; x, y: n"


def searched(text, given):
    claim = read_claim(text, given)
    return refute_claim(claim.node, claim.glossary.hypotheses)


@pytest.mark.parametrize(
    ("text", "given", "point"),
    [
        ("x^2 > x", "x: scalar; x >= 1", {"x": 1}),
        ("(x - 37.123)^2 > 0", "x: scalar", {"x": Fraction(37123, 1000)}),
        (r"x^2 = 4 \implies x = 2", "x: scalar", {"x": -2}),
        ("k^2 <= 2^k", "k natural", {"k": 3}),
        ("k > 40", "k integer; 2 k + 1 = 75", {"k": 37}),
        ("U U^T = I", "U: n x k; U^T U = I", {"U": [[1], [0]]}),
        (r"\sum_{i=1}^n 1/i <= 4", "n: size", {"n": 50}),
    ],
)
def test_a_counterexample_is_plain(text, given, point):
    values = searched(text, given).counterexample.values
    assert {name: np.asarray(value).tolist() for name, value in values.items()} == point


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("x^2 > x + 0.000001", "x: scalar; x > 1"),
        ("x^2 < 1000001", "x: scalar; 1000 < x < 1000.001"),
        ("x + y <= 1.414", "x, y: scalar; x^2 + y^2 = 1"),
        (r"x = 1/\sqrt{2}", LAGRANGE),
        ("l > 1", "A = [[2, 1], [1, 1]]; v: 2; l: scalar; A v = l v; ||v|| = 1"),
        (r"A^2 \succeq B^2", r"A, B: n x n; A \succeq B; B \succeq 0"),
        ("||x||_1 <= 30 ||x||", "x: n"),
        ("sum_{i: i <= 5000} x_i^2 >= ||x||^2", "x: n"),
        (r"f(y) <= f(x) + \nabla f(x)^T (y - x) + L/4 ||y - x||^2", SMOOTH),
        (r"\sum_{k=0}^\infty g^k r_k = r_0 + \sum_{k=0}^\infty g^k r_{k+1}", r"0 <= g < 1; r_k \in R"),
        ("a_k >= 0.001", "a_0 = 1; a_{k+1} = a_k / 2"),
        ("k <= R / g", UPDATES),
        ("e_t <= (1 - m)^{t+1} e_0", "e_t > 0; e_{t+1} <= (1 - m) e_t; 0 < m < 1"),
        (r"\min_x (a x^2 + b x) = -b^2/(2a)", "a, b: scalar; a > 0"),
    ],
)
def test_a_false_claim_is_wrong(text, given):
    assert searched(text, given).status == "wrong"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("x + y <= 1.415", "x, y: scalar; x^2 + y^2 = 1"),
        ("x = y", LAGRANGE),
        ("k <= R^2 / g^2", UPDATES),
        (r"\sum_{t=1}^T a_t <= b_1", "T: size; a_t <= b_t - b_{t+1}; b_t >= 0"),
        ("x^T y < 1", r"x, y: n; ||x|| = 1; ||y|| = 1; x \ne y"),
        (r"\log(1 + e^x) > x", "x: scalar"),
        (r"a (y (w^T x + b) - 1) = 0 \implies y (w^T x + b) = 1", r"w, x: d; b: scalar; y \in \{-1,1\}; a > 0"),
        (r"f(y) <= f(x) + \nabla f(x)^T (y - x) + L/2 ||y - x||^2", SMOOTH),
        (r"\lim_{h \to 0} (f(x + h) - f(x))/h = f'(x)", "f: R -> R; x: scalar"),
    ],
)
def test_a_true_claim_is_tested(text, given):
    assert searched(text, given).status == "tested"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("x = 5", "x: scalar; x > 1; x < 0"),
        ("x = 1", "x: scalar; e^{-200 x^2} = 0"),
        ("x = 1", "x: scalar; x^2 = 2; x^2 = 2 + 10^{-30}"),
        ("x = 1", "x: scalar; sign(x^2 - 2) + 0.5 = 0"),
        ("c t <= 0", "a_{t+1} <= a_t - c; a_t >= 0"),
        ("U = 0", "U: 10 x 100; U^T U = I"),
        ("sum_{i: i <= 50000000} x_i = sum(x)", "x: n"),
        ("sum_{i: i <= 50000000} x_i^2 >= ||x||^2", "x: n"),
        (r"\int_{-1}^1 1/x^2 dx = -2", ""),
    ],
)
def test_what_the_search_cannot_reach_is_undecided(text, given):
    assert searched(text, given).status == "undecided"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "given", "status"),
    [
        (r"\sum_{k=1}^\infty 1/k^2 = \pi^2/6", "", "tested"),
        (r"\sum_{k=1}^\infty 1/k^2 = 1.6449", "", "wrong"),
        (r"\lim_{x \to \infty} 1/\log(x) = 0", "", "tested"),
        (r"\int_0^\infty x l e^{-l x} dx = 1/l", "l > 0", "tested"),
        (r"\int_{-\infty}^\infty e^{-x^2/(2 s^2)} dx = \sqrt{2 \pi s}", "s > 0", "wrong"),
    ],
)
def test_limits_integrals_and_series(text, given, status):
    assert searched(text, given).status == status


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("det(x x^T + y y^T) = 0", "x, y: 100"),
        ("det(x x^T + y y^T) = 0", "x, y: 784"),
        ("det(X X^T + Y Y^T) = 0", "X, Y: 1000 x 400"),
    ],
)
def test_what_holds_by_rank_at_the_declared_size_is_not_wrong(text, given):
    with budget(60_000):
        assert searched(text, given).status != "wrong"


def test_a_counterexample_has_the_declared_size():
    found = searched("det(2 A) = 2 det(A)", "A: 100 x 100").counterexample
    determinant = round(np.linalg.det(found.values["A"]))
    assert found.values["A"].shape == (100, 100)
    assert (found.left, found.right) == (((2**100 * determinant,),), ((2 * determinant,),))


@pytest.mark.parametrize(
    "given",
    [
        "f: R -> R; x, y: scalar; f(0) = 0; f(-x) = -f(x)",
        "f: R^n -> R; x, y: n; f is 2-strongly convex; f(0 x) = 0",
        "f: R^3 -> R; x, y: 3; f convex; f is 1-Lipschitz; f(0 x) = 0",
        "f: R^2 -> R^2; x, y: 2; f(0 x) = 0",
    ],
)
def test_the_function_that_is_shown_gives_the_values_that_are(given):
    found = searched("f(x + y) = f(x) + f(y)", given).counterexample
    (function,) = found.functions
    x, y = (np.asarray(found.values[name], dtype=float) for name in "xy")

    def f(at):
        return evaluate(function.right, {function.left.arguments[0].name: at}).ravel()

    for shown, value in ((found.left, f(x + y)), (found.right, f(x) + f(y))):
        np.testing.assert_allclose(np.array(shown, dtype=float).ravel(), value, atol=1e-4)


def test_a_function_is_named_simply_and_each_name_has_a_value():
    found = searched(r"v^T \nabla^2 f(x) v >= 0", "f: R^n -> R; x, v: n").counterexample
    assert [str(Written(function)) for function in found.functions] == ["f(t) = -t^2"]
    assert set(found.values) == {"x", "v"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "given", "met"),
    [
        ("(X^T X)^-1 X^T y = X^+ y", "X: 60000 x 784; y: 60000", True),
        ("(X^T X)^-1 X^T y = X^+ y", "X: 784 x 60000; y: 784", False),
        ("(X^T X)^-1 X^T y = X^+ y", "X: 20 x 100; y: 20", False),
        ("(X X^T + Y Y^T)^-1 = I", "X, Y: 1000 x 600", True),
        ("(X X^T + Y Y^T)^-1 = I", "X, Y: 1000 x 400", False),
        ("(A + B)^-1 = (A - B)^-1", "A, B: 50 x 50", True),
        ("log((z - 10^6) (10^6 + 0.1 - z)) = 0", "z: scalar", True),
        ("log(-1 - x^T x) = 0", "x: n", False),
        ("x > 0", "x, y: scalar; e^x + y = 5; x^2 + y^3 = 3", True),
    ],
)
def test_a_witness_is_found_just_where_there_is_one(text, given, met):
    claim = read_claim(text, given)
    assert (witness(claim.glossary.hypotheses, claim.node) is not None) == met


def test_the_search_stops_at_the_budget():
    with budget(500) as allowed:
        found = searched("sum_{i: i <= 50000} x_i = sum(x)", "x: n")
    assert found.status == "undecided"
    assert "ran out of work" in found.detail
    assert 0 <= allowed.left < 500


@pytest.mark.parametrize("text", [r"\lim_{x \to \infty} x/(x + 10^{50}) = 1", r"\sum_{k=1}^\infty [k = 10^3] = 1"])
def test_an_estimate_that_may_miss_a_late_change_refutes_nothing(text):
    assert refute_claim(read_claim(text).node, glance=True).status != "wrong"


@pytest.mark.parametrize(("power", "status"), [(3, "tested"), (4, "wrong")])
def test_the_convexity_of_a_derivative_is_that_of_its_value(power, status):
    (claim,) = read("0", f"f(x) = d/dx x^{power}; f convex").glossary.hypotheses
    assert refute_claim(spelled_out(claim)).status == status


def test_an_integral_over_a_moving_jump_is_not_tested_where_it_is_0():
    given = "psi(x) = [0 <= x][x <= 1/2] - [1/2 < x][x <= 1]; k: scalar integer; j: scalar natural"
    assert searched("int_0^1 psi(2^j x - k)^2 dx = int_0^1 psi(2^j x - k) dx", given).status in ("wrong", "undecided")
