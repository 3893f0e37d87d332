"""Answers that a plainer checker gets wrong: tiny differences, empty domains, large sizes and unusual equations."""

import numpy as np
import pytest

import novikoff as nk

SQUARES = "argmin_w(||X w - y||^2)", "X: n x d; y: n; w: d"
LOGISTIC = "argmin_w(sum(log(1 + exp(X w))) - y^T X w)", "X: n x d; y: n binary; w: d"
MNIST = "grad_w(||X w - y||^2 / 60000)", "X: 60000 x 784; w: 784; y: 60000"
HINGE = "grad_w(sum_i max(0, 1 - y_i (w^T x_i + b)))", "X: n x d rows x_i; y: n signs; w: d; b: scalar"
SHRINKAGE = "argmin_x((x - a)^2/2 + lambda |x|)", "x: scalar; a: scalar; lambda: scalar positive"


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("answer", "reference", "given", "expected"),
    [
        ("x^T A x / x^T x", "(x^T A x) / ||x||^2", "", "right"),
        ("x - x^T v / v^T v v", "x - v v^T x / ||v||^2", "x: n; v: n", "right"),
        ("w^T B w / w^T S w", "(w^T S w) / (w^T B w)", "", "other"),
        (r"diag(\sigma'(W x)) W", "jac_x(sigmoid(W x))", "", "right"),
        (r"diag(\sigma'(W x))", "jac_x(sigmoid(W x))", "W: n x n", "chain-rule"),
        ("z + exp(-1000)", "z", "z: scalar", "other"),
        ("sigmoid(min(z, 1000))", "sigmoid(z)", "z: scalar", "other"),
        ("min(x^T x, 10^100)", "x^T x", "x: n", "other"),
        ("x^T x (1 + [x^T x < 10^-50])", "x^T x", "x: n", "other"),
        ("min(sum(y), 15)", "sum(y)", "y: n signs", "other"),
        ("z + arctan(1/0) - pi/2", "z", "z: scalar", "other"),
        ("log(z)^0", "z / z", "z: scalar", "other"),
        ("10^400 x + exp(1000 x)", "x", "x: n", "other"),
        ("[sigmoid(w^T x) >= 0.7]", "[sigmoid(w^T x) > 0.7]", "w: d; x: d", "other"),
        ("[sigmoid(-z) <= 0.1]", "[sigmoid(z) >= 0.9]", "z: scalar", "right"),
        ("log(-1 - x^T x)", "log(-1 - x^T x)", "x: n", "undecided"),
        ("log((z - 10^6) (10^6 + 0.1 - z))", "log(z - 10^6) + log(10^6 + 0.1 - z)", "z: scalar", "right"),
        ("log((x - 500) .* (501 - x))", "log(x - 500) + log(501 - x)", "x: 10", "right"),
        ("-sum_i [y_i w^T x_i < 1] y_i x_i", *HINGE, "missing-term"),
        ("-sum_i [y_i (w^T x_i + b) < 1] x_i", *HINGE, "chain-rule"),
        ("X^T (X w - y) / 60000", *MNIST, "factor"),
        ("B A", "A B", "A: 5000 x 5000; B: 5000 x 5000", "order"),
        ("1 + u^T v", "det(I + u v^T)", "u: 784; v: 784", "right"),
        ("det(A)", "det(-A)", "A: 785 x 785", "sign"),
        ("X^T (X X^T)^-1 y", "(X^T X)^-1 X^T y", "X: 5000 x 10; y: 5000", "other"),
        ("784 (1 + u^T v)", "det(I + u v^T) tr(I + 0 u v^T)", "u: 784; v: 784", "undecided"),
        ("(1 + w^T w) X^T (X w - y) = 0", *SQUARES, "right"),
        ("log(X^T X w) = log(X^T y)", *SQUARES, "other"),
        ("(X^T (X w - y)) .* (X^T (X w - y) - 1000) = 0", *SQUARES, "other"),
        ("X^T sigmoid(-X w) = X^T y", *LOGISTIC, "sign"),
        ("a (1 - p) = b p", "argmin_p(-a log(p) - b log(1 - p))", "p: scalar; a: scalar; b: scalar", "right"),
        ("sign(a) max(0, |a| - 1.000001 lambda)", *SHRINKAGE, "other"),
        ("-1/sqrt(2)", "argmin_x(x^2 - log(x))", "x: scalar", "sign"),
    ],
)
def test_traps(answer, reference, given, expected):
    verdict = nk.check(answer, reference, given)
    assert ("right" if verdict else verdict.mistake or verdict.status) == expected


def test_a_counterexample_at_stand_in_sizes_can_be_evaluated():
    verdict = nk.check("X^T (X w - y) / 60000", *MNIST)
    assert "size 2 in place of 784" in " ".join(str(verdict).split())
    for formula, value in zip((verdict.answer, verdict.solution), verdict.values.values(), strict=True):
        np.testing.assert_allclose(formula.evaluate(verdict.counterexample), np.array(value, float))


@pytest.mark.parametrize(
    "answer", ["2 X^T X w - X^T y", "X^T (2 X w - y)", "X^T X w + X^T (X w - y)", "sum_i (2 w^T x_i - y_i) x_i"]
)
def test_equal_wrong_answers_have_one_diagnosis(answer):
    assert nk.check(answer, "grad_w(||X w - y||^2)", "X: n x d rows x_i; y: n; w: d").mistake == "factor"


def test_a_slip_is_named_though_the_answer_was_rewritten_after_it():
    assert nk.check("1 - tanh(z/2)", "1 + tanh(z/2)", "z: scalar").mistake == "sign"
    assert nk.check("2 / (1 + exp(z))", "1 + tanh(z/2)", "z: scalar").mistake == "sign"
    assert nk.check("(a - b)^2 + 4 a b - 2 b^2", "(a + b)^2", "a: scalar; b: scalar").mistake == "sign"
    assert nk.check("(a + b) (a - b)", "a^2 + b^2", "a: scalar; b: scalar").mistake == "sign"


def test_a_step_between_sides_that_never_both_exist_is_wrong():
    assert nk.check_steps("log(-z) = log(z)", "z: scalar").first_wrong == 1


def test_an_inverse_that_only_the_derivative_needs_is_stated():
    assert nk.check("det(A) A^-T", "grad_A(det(A))").conditions == ("A is invertible",)


def test_a_slip_in_the_other_layout_is_named():
    assert nk.check("2 A^-1", "grad_A(log det(A))", layout="any").mistake == "factor"


@pytest.mark.slow
def test_high_matrix_powers_are_proved():
    assert nk.check("100 (X^99)^T", "grad_X(tr(X^100))").status == "proved"
    assert nk.check("A^998 A", "A^999").status == "proved"


def test_quoted_input_is_code_in_a_page(tmp_path):
    nk.check("2 X (X w - y)", "grad_w(||X w - y||^2)", "X: n x d").save(tmp_path / "verdict.html")
    assert "<code>(X w - y)</code>" in (tmp_path / "verdict.html").read_text(encoding="utf-8")


def test_an_argument_that_a_definition_ignores_ends_in_no_fault():
    given = "X: p x d; x: n; t: scalar; L(X, t) = (prod_i exp(x_i)) prod_{j=1}^{m-n} pi exp(t^2)"
    assert nk.check_steps("log(L(X, t)) = sum_i x_i + sum_{j=1}^{m-n} t^2", given).status == "wrong"
