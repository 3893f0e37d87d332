"""A hypothesis says no more and no less than what was typed."""

import pytest

import novikoff as nk


@pytest.mark.parametrize(
    ("given", "true", "false"),
    [
        ("x_1, ..., x_n > 0", "x_1 + ... + x_n > 0", "x_1 > 1"),
        ("y_1, ..., y_n in R; y_i in {-1, 1}", "sum_i y_i^2 = n", "sum_i y_i = n"),
        ("x: 2; x_1 = 3; x_2 = 4", "||x|| = 5", "||x|| = 7"),
        ("x: 2; x_1 > 0", "x^T x > 0", "x_2 > 0"),
        ("x: n; x_n > 0", "x^T x > 0", "x_1 > 0"),
        ("x: 10; x_i > 0 for i = 1, ..., 5", "x_3 > 0", "x_7 > 0"),
        ("x: 3; x_k >= x_i for all i", "x_k >= x_1", "x_1 = x_2"),
        ("A: n x n; A_{ij} = A_{ji}", "A = A^T", "A = -A^T"),
        ("A: n x n; A_{ii} = 1", "tr(A) = n", "A = I"),
        ("A: n x n; A_{ii} > 0 for all i", "tr(A) > 0", "sum_{i,j} A_{ij} > 0"),
        ("A: 2 x 2; a_{ij} > 0", "tr(A) > 0", "det(A) > 0"),
        ("A: 2 x 2; A_{ij} = 0, i < j", "A_{12} = 0", "A_{21} = 0"),
        ("a_k <= 1/k, k >= 2", "a_2 <= 1", "a_1 <= 1"),
        ("a_{k+1} <= a_k; a_K >= 0", "a_K >= 0", "a_{K+1} >= 0"),
        ("a_k > 0 for all k", "a_1 > 0", "a_1 > 1"),
        ("a_n = 2^n", "a_2 = 4", "a_3 = 6"),
        ("a_0 = 1; a_{n+1} = 2 a_n for n >= 0", "a_2 = 4", "a_2 = 3"),
        ("f(x) >= 0 for all x in R, x > 0", "f(1) >= 0", "f(-1) >= 0"),
        ("f(x) <= f(y) for all x, y, x <= y", "f(0) <= f(1)", "f(1) <= f(0)"),
        ("a = 2; f(a) = 5", "f(2) = 5", "f(3) = 5"),
        ("f(x^*) = 0", "f(x^*) = 0", "f(x) >= 0"),
        (r"0 < \beta_1, \beta_2 < 1", r"\beta_1 \beta_2 < 1", r"\beta_1 + \beta_2 < 1"),
        ("-1 <= a, b, c <= 1", "a b <= 1", "a b >= 0"),
        ("0 <= t, s <= t", "s <= t", "s >= 0"),
        (r"a >= 1 \quad b >= 1", "a b >= 1", "a >= b"),
        ("u_i: d; u_i^T u_j = 0 (i != j)", "u_i^T u_j = 0", "||u_1|| = 0"),
        ("for all a, b > 0", "a b > 0", "a > b"),
        ("p: 3; p_i >= 0 for all i such that sum_i p_i = 1", "p_1 <= 1", "p_1 < 1"),
    ],
)
def test_it_bears_on_just_what_it_says(given, true, false):
    assert nk.check_steps(true, given=given).status in ("proved", "tested")
    assert nk.check_steps(false, given=given).status == "wrong"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("a > 0 or b > 0 and c > 0", "grouped in two ways"),
        ("y = +-1", "plus or minus"),
        ("k = 1...5", "a range, or a product"),
        ("a ~= 0", "unequal, or nearly equal"),
        (r"u, v: n; u \perp v", "orthogonal, or independent"),
        ("x: 3; x_i >= 0 for i in {1, 2}", "this set is not read"),
    ],
)
def test_one_with_two_readings_is_asked_about(given, cause):
    with pytest.raises(nk.InputError, match=cause):
        nk.check_steps("1 = 1", given=given)


def test_an_iterate_and_a_constant_function_are_still_definitions():
    assert nk.check("w_1", "w - g", given="w, g: d; w_1 = w - g").status == "proved"
    assert nk.check("f(7)", "5", given="f(t) = 5").status == "proved"
