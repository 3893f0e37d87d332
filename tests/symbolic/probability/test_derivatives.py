"""Derivatives of log-likelihoods, and under an expectation."""

import pytest

import novikoff as nk

DATA, PAIR = "X: n x d rows x_i", "x is a random vector in R^d; y is a random variable"


@pytest.mark.parametrize(
    ("formula", "wrt", "given", "result"),
    [
        (r"\log \prod_i N(x_i | \mu, \sigma^2)", "sigma", r"\sigma > 0", "sum_i (x_i - mu)^2 / sigma^3 - n / sigma"),
        (r"\log \prod_i N(x_i | \mu, \Sigma)", "mu", DATA, "Sigma^-1 sum_i (x_i - mu)"),
        (r"\log \prod_i Bern(y_i | \sigma(w^T x_i))", "w", DATA, "sum_i (y_i - sigmoid(w^T x_i)) x_i"),
        (r"\log \prod_i Poisson(x_i | \lambda)", "lambda", "", "sum_i x_i / lambda - n"),
        (r"\log \prod_i p(y_i | x_i; w)", "w", "y_i ~ N(w^T x_i, 1)", "sum_i (y_i - w^T x_i) x_i"),
        (r"\log \prod_i p(x_i | a)", "a", "p(x | a) = a exp(-a x); a > 0", "n / a - sum_i x_i"),
        (r"KL(N(\mu, \sigma^2) \| N(0, 1))", "sigma", "", "sigma - 1 / sigma"),
        ("E[X^2]", "mu", "X ~ N(mu, 1)", "2 mu"),
        ("E[(y - w^T x)^2] + a w^T w", "w", PAIR, "2 E[x x^T] w - 2 E[x y] + 2 a w"),
        ("Var(w^T x)", "w", PAIR, "2 Cov(x) w"),
        ("log E[exp(t X)]", "t", "X random", "E[X exp(t X)] / E[exp(t X)]"),
        ("E_{z ~ N(0, 1)}[f(m + s z)]", "s", "", "E_{z ~ N(0, 1)}[z f'(m + s z)]"),
    ],
)
def test_result(formula, wrt, given, result):
    found = nk.derive(formula, wrt, given)
    assert found.status == "proved"
    assert nk.check_steps(f"{found.result} = {result}", given=found.given).status == "proved"


def test_a_hessian_under_an_expectation():
    found = nk.derive("E[(y - w^T x)^2]", "w", PAIR, order=2)
    assert str(found.result) == "2 E[x x^T]"
    assert "the derivative may be taken under the expectation" in found.conditions


@pytest.mark.parametrize(
    ("formula", "wrt", "given", "cause"),
    [
        ("E[1[X > c]]", "c", "X random", "jumps"),
        ("E[f(X)]", "mu", "X ~ N(mu, 1)", "depends on the variable"),
        ("log p(x; theta)", "theta", "", "has no formula"),
    ],
)
def test_what_cannot_be_taken_under_the_expectation_is_refused(formula, wrt, given, cause):
    with pytest.raises(nk.InputError, match=cause):
        nk.derive(formula, wrt, given)
