"""Ranges, limits, integrals, optima and the derived nodes, from text to tree and back."""

import math

import numpy as np
import pytest

from outcomes.errors import InputError
from symbolic.formula import other_readings, read, read_claim
from tests.symbolic.notation import EVERY_KIND


@pytest.mark.parametrize(("text", "given"), EVERY_KIND)
def test_each_kind_reads_back(text, given):
    formula = read(text, given)
    for printed in str(formula), formula.unicode, formula.latex:
        assert read(printed, formula.given) == formula, printed


@pytest.mark.parametrize(
    ("text", "given", "meaning"),
    [
        (r"\sum_{0 \le i < n} 2^i", "", "sum_{i=0}^{n-1} 2^i"),
        (r"\sum_{i \in \{0, 1, \dots, n\}} i", "", "sum_{i=0}^n i"),
        (r"\sum^N_{n=1} x_n", "x: N", "sum_n x_n"),
        (r"\sum_{i=1}^k x_i", "x: n", "sum_{i=1}^k x_i"),
        (r"\sum_{i=2}^n (x_i - x_{i-1})", "x: n", "sum_{i=2}^n (x_i - x_{i-1})"),
        (r"\lim_{h \downarrow 0} 2 t + h", "", "lim_{h -> 0^+} (2 t + h)"),
        (r"\lim_{h \to 0} |h| / h", "h > 0", "lim_{h -> 0^+} abs(h) / h"),
        ("lim_{t -> 1-} t + lim_{t -> -inf} e^t", "", "lim_{t -> 1^-} t + lim_{t -> -infinity} exp(t)"),
        (r"\int_1^t \frac{ds}{s} + 1", "", "int_1^t 1 / s ds + 1"),
        (r"\int_{\mathbb{R}} s + 1 \,\mathrm{d}s", "", "int_{-infinity}^{infinity} (s + 1) ds"),
        (r"\int_0^1 \int_0^t s\,ds\,dt", "", "int_0^1 int_0^t s ds dt"),
        (r"\max_i x_i - \min_i x_i", "x: n", "max_i(x_i) - min_i(x_i)"),
        (r"2 \max_i x_i + t", "x: n", "2 max_i(x_i) + t"),
        (r"\min_t (t - 1)^2 + R", "R = t^2", "min_t((t - 1)^2 + R)"),
        (r"\underset{w \in R^d, b}{\text{minimize}} (w^T x + b)^2", "", "min_w(min_b((w^T x + b)^2))"),
        (r"\max_{t \in (0, 1]} t", "", "max_{t: 0 < t, t <= 1}(t)"),
        (r"\int_{s=0}^1 ds \, s", "", "int_0^1 s ds"),
        (r"\left[ a t^3 \right]_{t=1}^2", "", "a * 2^3 - a * 1^3"),
        (r"\left. t^2 + t \right|^b_a", "", "b^2 + b - (a^2 + a)"),
        (r"\int_0^1 s ds - e^{-t} \Big|_1^\infty", "", "int_0^1 s ds - ((lim_{t -> infinity} exp(-t)) - exp(-1))"),
        (r"t^2 + t \big|_{t=s} + 1", "", "s^2 + s + 1"),
        (r"[A]_{ij}^2 + [t]_+^2 + \left|t\right|^2", "", "A_{ij}^2 + relu(t)^2 + abs(t)^2"),
        (r"\sum_{i=1}^n \sum_{i'=1}^n x_i y_{i^\prime}", "", "sum_i sum_j x_i y_j"),
        (r"\Gamma (x + y) + \Gamma x", "", "Gamma (x + y) + Gamma x"),
        (r"f(t) + f\left[2 t\right]", "", "f(t) + f(2 t)"),
        (r"(t^2)^\prime", "", "grad_t(t^2)"),
        (r"{n \choose 2} + {t \over 2}", "", "binom(n, 2) + t / 2"),
    ],
)
def test_readings(text, given, meaning):
    assert str(read(text, given)) == meaning


A, X = np.array([[1.0, -2.0], [3.0, 4.0]]), np.array([3.0, -4.0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"5! + 0! + \binom{5}{2}", 131),
        (r"\sqrt[3]{-8} + \sqrt[5]{32}", 0),
        ("(-8)^{1/3} + (-8)^{2/3} + (-8)^{-1/3}", 1.5),
        (r"\Gamma(5) + \Gamma(1/2)^2", 24 + math.pi),
        (r"\left[ t^3 / 3 \right]_0^3 + \|A x + x\|_{1} |_{x = 0}", 9),
        (r"\|x\|_\infty", 4),
        (r"\|x\|_0", 2),
        (r"\|A\|_\infty", 7),
        (r"\|A\|_2", np.linalg.norm(A, 2)),
        ("softmax(A)_{1,2}", 1 / (1 + math.exp(3))),
        (r"\arg\min_i x_i", 2),
        ("tr(A^n)", np.trace(A @ A)),
    ],
)
def test_values(text, expected):
    assert read(text, "A: n x n; x: n").evaluate({"A": A, "x": X}) == pytest.approx(expected)


def test_a_factorial_before_an_equals_sign():
    assert str(read_claim("n!=n(n-1)!")) == "n! = n (n - 1)!"
    assert str(read_claim("a!=b")) == "a != b"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (r"\int t \, dt", "without both its ends"),
        (r"\int_0^1 t", "no dx"),
        (r"\sup_t t", r"\\sup is not supported"),
        (r"\limsup_n a_n", "limsup is not supported"),
        (r"t + \infty", "infinity is supported only"),
        (r"\max_{t \in S} t", "this set is not supported"),
        (r"\arg\min_{a, b} a b", "several variables"),
        (r"\int_{s=0}^1 t dt", "over t, and not over s"),
        ("1 + t^2 |_0^1", "how far back"),
        ("[a b]_0^1", "which name"),
        (r"\left. t + \frac{d}{dt} t^3 \right|_{t=2}", "cannot be taken at a point"),
        (r"\int_0^1 x_t dt", "as a subscript"),
        (r"\lim_{n \to \infty} \|ones(n)\|^2 / n", "also the size"),
        (r"\frac{\partial}{\partial t^2} t^3", "orders"),
        pytest.param("[" * 40 + "t" + "]_{t=cos(t)}^{t+sin(t)}" * 40, "20,000 parts", id="ends inside ends"),
        ("n!!", "double factorial"),
        ("2.5!", "whole number"),
        (r"\mu_{y_i}", "itself an entry"),
        ("A^{1/2}", "only if it is a whole number"),
    ],
)
def test_what_is_not_supported_is_named(text, says):
    with pytest.raises(InputError, match=says):
        read(text)


def test_a_chain_prints_as_one():
    assert str(read_claim(r"a = b \le c")) == "a = b <= c"
    assert str(read_claim("a = b and c = t")) == "a = b and c = t"


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("(A B)_{ij} = A_{ik} B_{kj}", "(A B)_{ij} = sum_k A_{ik} B_{kj}"),
        ("x^T A x = x_i A_{ij} x_j", "x^T A x = sum_i sum_j x_i A_{ij} x_j"),
        ("tr(A) = A_{ii}", "tr(A) = sum_i A_{ii}"),
        ("t = 1/2s", "t = 1 / (2 s)"),
        (r"\sum_i t - s x_i + 1 = 0", "sum_i (t - s x_i) + 1 = 0"),
        (r"\nabla_x x^T A x - t x^T x + \nabla_x t = x", "grad_x(x^T A x - t x^T x) + grad_x(t) = x"),
        ("||A||_1 >= 0", "||A^T||_{inf} >= 0"),
        ("||A||_2 >= 0", "||A||_F >= 0"),
    ],
)
def test_other_readings(text, other):
    assert other in [str(claim) for claim, _ in other_readings(text, "A, B: n x n; x: n")]


@pytest.mark.parametrize(
    "text", [r"\sum_i x_i y_i = x_i y_i", "1/2 t = t", r"\sum_i x_i + t = t", r"\frac{d}{dt} (t^2) + 1 = 2 t"]
)
def test_readings_that_nobody_means(text):
    assert not list(other_readings(text, "x, y: n; t: scalar"))
    assert not list(other_readings("||A||_2 >= ||A||_F", "A: n x n"))


def test_the_summation_convention_can_be_declared():
    assert str(read("x_i A_{ij} x_j", "Einstein summation")) == "sum_i sum_j x_i A_{ij} x_j"
    assert str(read("x_i A_{ij} x_j")) == "x_i A_{ij} x_j"


def test_a_sum_with_nothing_to_size_it_runs_to_the_only_size():
    assert read(r"\sum_{i < j} 1 + 0 sum(x)", "x: n").evaluate({"x": np.ones(5)}) == 10
