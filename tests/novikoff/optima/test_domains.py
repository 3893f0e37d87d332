"""Where an unknown may lie, and which of the points that are found may be called the result."""

import pytest

import novikoff as nk

pytestmark = pytest.mark.slow


def flat(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize(
    ("likelihood", "wrt", "given", "best"),
    [
        ("Binomial(6 | 10, p)", "p", "", "3/5"),
        ("Binomial(10 | 10, p)", "p", "", "1"),
        ("Binomial(k | n, p)", "p", "", "k / n"),
        ("Beta(theta | 2, 3)", "theta", "", "1/3"),
        ("Exp(x | 2)", "x", "", "0"),
        ("prod_i Exp(x_i | lambda)", "lambda", "", "n / (sum_i x_i)"),
        ("prod_i Laplace(x_i | 0, b)", "b", "", "(1/n) sum_i abs(x_i)"),
        ("prod_i Poisson(x_i | lambda)", "lambda", "", "(1/n) sum_i x_i"),
        ("prod_i Bernoulli(x_i | p)", "p", "x: n binary", "(1/n) sum_i x_i"),
    ],
)
def test_a_named_density_limits_its_unknown(likelihood, wrt, given, best):
    found = nk.maximize(likelihood, wrt, given)
    assert (str(found.result), found.status, found.is_maximum) == (best, "proved", True)


def test_a_support_may_tie_the_unknown_to_the_data():
    found = nk.maximize("prod_i Uniform(x_i | 0, theta)", "theta")
    assert (str(found.result), found.reached) == ("max_i(x_i)", "optimum")


def test_a_product_over_a_size_is_no_problem_in_numbers():
    found = nk.maximize("prod_{i=1}^n (1 / theta)", "theta", "theta > 0")
    assert (found.result, found.is_maximum) == (None, False)


@pytest.mark.parametrize(
    ("answer", "reference", "given", "status"),
    [
        ("3/5", "argmax_p(Binomial(6 | 10, p))", "", "proved"),
        ("1/2", "argmax_p(Binomial(6 | 10, p))", "", "wrong"),
        ("n / sum_i x_i", "argmax_t(prod_i Exp(x_i | t))", "", "proved"),
        ("(1/n) sum_i x_i", "argmax_p(prod_i Bernoulli(x_i | p))", "x: n binary", "proved"),
    ],
)
def test_an_answer_is_judged_within_the_same_limits(answer, reference, given, status):
    assert nk.check(answer, reference, given).status == status


@pytest.mark.parametrize(
    ("solve", "formula", "wrt", "cause"),
    [
        (nk.minimize, "Exp(x | 2)", "x", "no minimum where x >= 0"),
        (nk.maximize, "Binomial(12 | 10, p)", "p", "needs 12 <= 10"),
        (nk.maximize, "Poisson(k | 3)", "k", "whole number"),
        (nk.maximize, "p^6 (1 - p)^4", "p", "If the range p > 0 and p < 1 is meant"),
        (nk.minimize, "E[(Y - c)^2]", "c", "with an expectation"),
    ],
)
def test_a_refusal_names_its_cause(solve, formula, wrt, cause):
    with pytest.raises(nk.InputError, match=cause):
        solve(formula, wrt)


@pytest.mark.parametrize(
    ("solve", "formula", "wrt", "meant", "best"),
    [
        (nk.maximize, "binom(n, k) p^k (1 - p)^(n - k)", "p", "p > 0 and p < 1", "k/n"),
        (nk.maximize, "lambda^k e^(-lambda) / k!", "lambda", "lambda > 0", "k"),
        (nk.maximize, "prod_i lambda e^(-lambda x_i)", "lambda", "lambda > 0", "n / (sum_i x_i)"),
        (nk.minimize, "a / x + b x", "x", "x > 0", "sqrt(a) sqrt(1 / b)"),
        (nk.minimize, "R^2 / (2 eta T) + eta G^2 / 2", "eta", "eta > 0", "abs(R) / (sqrt(T) abs(G))"),
    ],
)
def test_the_range_that_is_suggested_gives_the_optimum(solve, formula, wrt, meant, best):
    found = solve(formula, wrt)
    assert found.result is None
    assert f"If the range {meant} is meant" in found.unsolved
    found = solve(formula, wrt, subject_to=meant)
    assert (str(found.result), found.status, found.reached) == (best, "proved", "optimum")


def test_a_name_under_a_factorial_is_tested_at_whole_numbers():
    found = nk.derive("sum_i (x_i log(lambda) - lambda - log(x_i!))", "lambda")
    assert (str(found.result), found.status) == ("sum_i (x_i / lambda - 1)", "proved")
    assert found.error < 1e-7


@pytest.mark.parametrize(
    ("formula", "constraint", "best"), [("(x - 1)^2", "x <= 0 or x >= 3", "0"), ("x^2", r"x \in \{1, 2\}", "1")]
)
def test_each_alternative_of_a_constraint_is_tried(formula, constraint, best):
    found = nk.minimize(formula, "x", subject_to=constraint)
    assert (str(found.result), found.is_minimum, found.conditions) == (best, True, ())


def test_alternatives_that_the_data_decide_are_a_condition():
    found = nk.minimize("(x - a)^2", "x", subject_to="x <= 0 or x >= 3")
    assert (str(found.result), found.conditions) == ("a", ("a <= 0 or a >= 3",))


def test_other_solutions_are_named_and_those_that_tie_are_told_apart():
    found = nk.minimize("x^4 - 2 x^2", "x")
    assert (str(found.result), found.is_minimum) == ("1", True)
    assert found.why.endswith("The minimum is also reached at x = -1.")
    assert "The conditions also hold at x = −1 and at x = 0." in flat(found)


def test_a_mirror_image_that_is_not_allowed_is_no_tie():
    found = nk.minimize("x^4 - 2 x^2", "x", subject_to="x >= 0")
    assert (str(found.result), "also reached" in flat(found)) == ("1", False)


@pytest.mark.parametrize(("solve", "condition"), [(nk.maximize, "a < 0"), (nk.minimize, "a is positive")])
def test_a_weight_gets_the_sign_that_gives_an_optimum(solve, condition):
    found = solve("a x^2 + b x + c", "x")
    assert (str(found.result), found.reached, found.conditions) == ("-b / (2 a)", "optimum", (condition,))


def test_no_weight_is_given_a_sign_that_its_density_rules_out():
    found = nk.maximize("Gamma(x | a, b)", "x")
    assert str(found.result) == "(a - 1) / b"


def test_capitals_that_must_be_numbers_are_read_so_with_a_note():
    found = nk.minimize("R^2 / t + t G^2", "t", "t > 0")
    assert found.is_minimum
    assert "no matrix is meant by R or G" in flat(found)
    with pytest.raises(nk.InputError, match="only a scalar"):
        nk.minimize("R^2 / t + t G^2", "t", "R: n x n")


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("argmin_x a x^2 = argmin_x (-a x^2)", "undecided"),
        ("argmax_x a (x - 1)^2 = argmin_x a (x - 1)^2", "undecided"),
        ("argmin_x a x^2 = argmax_x (-a x^2)", "proved"),
    ],
)
def test_two_optimisers_are_not_equal_under_signs_that_exclude_each_other(claim, status):
    assert nk.check_steps(claim, given="x: scalar; a: scalar").status == status
