"""Closed forms that SymPy proposes for limits, integrals and series."""

import pytest

from outcomes.budget import budget
from symbolic.formula import read_claim
from symbolic.index import Prover
from symbolic.sympy_bridge import analysis
from symbolic.sympy_bridge.analysis import closed

pytestmark = pytest.mark.slow


def sides(text, given=""):
    claim = read_claim(text, given)
    return closed(claim.node.left, claim.glossary.hypotheses), claim.node.left, claim.node.right


@pytest.mark.parametrize(
    ("text", "given"),
    [
        (r"\lim_{x \to 0} \sin(a x) / x = a", "a: scalar"),
        (r"\lim_{n \to \infty} (1 - 1/n)^n = e^{-1}", ""),
        (r"\lim_{p \to 0^+} p \log p = 0", ""),
        (r"\lim_{z \to \infty} \sigma(z) = 1", ""),
        (r"\lim_{x \to \infty} 1 / \log x = 0", ""),
        (r"\lim_{t \to 0} (e^{t w^T v} - 1) / t = w^T v", "w, v: d"),
        (r"\int_0^\infty x \lambda e^{-\lambda x} dx = 1 / \lambda", "lambda > 0"),
        (r"\int_{-\infty}^\infty e^{-x^2 / 2} dx = \sqrt{2 \pi}", ""),
        (r"\int_0^1 \log x \, dx = -1", ""),
        (r"\sum_{k=1}^\infty 1 / k^2 = \pi^2 / 6", ""),
        (r"\sum_{k=0}^\infty x^k / k! = e^x", "x: scalar"),
        (r"\sum_{t=0}^\infty \gamma^t = 1 / (1 - \gamma)", r"0 < \gamma < 1"),
    ],
)
def test_finds_the_closed_form(text, given):
    found, original, expected = sides(text, given)
    assert found is not original
    assert Prover().equal(found, expected)


@pytest.mark.parametrize(
    "text",
    [
        r"\lim_{x \to 0} |x| / x = 1",
        r"\lim_{x \to 0} 1 / x^2 = 1",
        r"\lim_{x \to \infty} \sin x = 0",
        r"\lim_{x \to \infty} e^{-a x} = 0",
        r"\int_{-1}^1 1 / x \, dx = 0",
        r"\int_0^\infty e^{-a x} dx = 1 / a",
        r"\sum_{k=0}^\infty (-1)^k = 1/2",
        r"\sum_{k=1}^\infty 1 / k = 0",
        r"\lim_{x \to 0} g(x) = g(0)",
    ],
)
def test_leaves_what_has_no_one_value(text):
    found, original, _ = sides(text, "a: scalar")
    assert found is original


def test_a_wrong_proposal_is_not_taken(monkeypatch):
    monkeypatch.setattr(analysis.sympy.Integral, "doit", lambda self: analysis.sympy.Rational(2, 3))
    found, original, _ = sides(r"\int_0^1 \sin x \, dx = 0")
    assert found is original


def test_stops_when_the_budget_is_spent():
    with budget(50) as allowed:
        found, original, _ = sides(r"\int_0^2 x^5 e^{-x} \cos x \, dx = 0")
    assert found is original
    assert allowed.left == 0
