"""Formulas as they are typed at a keyboard, or pasted from code."""

import pytest

import novikoff as nk

DATA = "X: n x d; y, s: n; w: d"


@pytest.mark.parametrize(
    ("written", "meant", "given"),
    [
        ("exp{-x^2/2}", "exp(-x^2/2)", "x: scalar"),
        ("2exp{-a-b}", "2 exp(-a-b)", ""),
        ("e^−2x", "exp(-2 x)", "x: scalar"),
        ("e^-λx", "exp(-lambda x)", "x: scalar"),
        ("e^-x^2", "exp(-x^2)", "x: scalar"),
        ("e^-xe^-t", "exp(-x - t)", "x: scalar"),
        ("e^-x/2", "exp(-x)/2", "x: scalar"),
        ("1/(1+e^-yw^Tx)", "sigmoid(y w^T x)", "w, x: d"),
        ("(1/2n) sum(x)", "sum(x) / (2 n)", "x: n"),
        ("1/2 n", "n/2", "x: n"),
        ("σ(x) - σ²(x)", "sigmoid(x) (1 - sigmoid(x))", "x: scalar"),
        (r"x - \bar x", "x - mean(x)", "x: n"),
        (r"A + \lambda Id", "A + lambda I", "A: d x d"),
        ("X.T @ (s * y)", "X^T (s .* y)", DATA),
        ("(s*y).sum()", "s^T y", DATA),
        ("np.exp(X@w)/(1+np.exp(X@w))", "sigmoid(X w)", DATA),
        ("np.sum(X**2)", "||X||_F^2", DATA),
        ("2 * (X @ w - y) @ X / n", "(2/n) X^T (X w - y)", DATA),
        ("np.dot(y, X)", "X^T y", DATA),
        ("t(X) %*% y", "X^T y", DATA),
        (r"\lambda \ w", "lambda w", DATA),
        ("||X||_F^2 / (n d)", "mean(X^2)", DATA),
    ],
)
def test_it_is_read_as_meant(written, meant, given):
    assert nk.check(written, meant, given=given).status == "proved"


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("s^-1/2", "past the slash"),
        ("e^-t^2/2", "past the slash"),
        ("sum(y_i - 1)^2", "each term, or of the sum"),
        (r"(X'*X) \ (X'*y)", "solve a system"),
        (r"X \ y", "solve a system"),
        ("X^t y", "may be a transpose"),
        ("w^t w", "may be a transpose"),
        ("y / len(y)", "len is not read"),
        (r"w \text{ + 2λw}", "may change the value"),
        (r"w \text{ averaged over n}", "may change the value"),
        (r"\begin{cases} t & t > 0 \\ -t & t > 0 \end{cases}", "the condition of an earlier one"),
        (r"tr(\sqrt{X^T X})", "sqrt of a matrix"),
        ("e^{t A} w", "exponential of a matrix"),
    ],
)
def test_what_has_two_readings_is_asked_about(written, cause):
    with pytest.raises(nk.InputError, match=cause):
        nk.parse(written, given=f"{DATA}; A: d x d")


def test_a_result_after_a_reason_is_no_remark():
    with pytest.raises(nk.InputError):
        nk.check(r"2 w \text{ by expanding we get } 3 w", "2 w")


@pytest.mark.parametrize(("formula", "wrt"), [(r"J(\theta) = \theta_0^2 + \theta_1^2", None), ("w_0 + w_1 t", "w")])
def test_an_entry_0_is_not_left_out_of_a_gradient(formula, wrt):
    with pytest.raises(nk.InputError, match="_0 would be left out"):
        nk.derive(formula, wrt=wrt)


def test_an_offset_beside_its_vector_is_a_name_of_its_own():
    assert str(nk.derive("w_0 + w^T x", wrt="w").result) == "x"
    assert str(nk.derive(r"J(\theta) = \theta_0^2 + \theta_1^2", wrt="theta_0").result) == "2 theta_0"


def test_no_derivative_is_taken_by_a_transpose():
    with pytest.raises(nk.InputError, match="not taken by a transpose"):
        nk.derive("a^T x", wrt="x^T")


@pytest.mark.parametrize(("space", "status"), [("_+", "wrong"), ("_{++}", "proved"), ("^+", "proved")])
def test_a_half_line_with_a_lower_plus_holds_zero(space, status):
    assert nk.check_steps("t > 0", given=rf"t \in \mathbb{{R}}{space}").status == status


def test_a_decimal_comma_is_no_list_of_bounds():
    with pytest.raises(nk.InputError, match="one number, or two"):
        nk.parse("t", given="t >= 0,5")
