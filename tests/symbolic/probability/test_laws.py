"""Each row of the table of distributions, against scipy.stats."""

import math

import numpy as np
import pytest
from scipy import stats

from symbolic.formula import read
from symbolic.probability import lower
from symbolic.terms.claims import Relation
from symbolic.terms.laws import LAWS
from symbolic.values import evaluate

# A law, SciPy's own, a value within its support, and one outside.
ROWS = {
    "Normal": ("N(1, 9/4)", stats.norm(1, 1.5), "-0.3", None),
    "Bernoulli": ("Bernoulli(0.3)", stats.bernoulli(0.3), "1", "2"),
    "Binomial": ("Binomial(7, 0.3)", stats.binom(7, 0.3), "3", "8"),
    "Categorical": ("Categorical([0.2; 0.5; 0.3])", stats.rv_discrete(values=([1, 2, 3], [0.2, 0.5, 0.3])), "2", "4"),
    "Poisson": ("Poisson(2.5)", stats.poisson(2.5), "4", "0.5"),
    "Exponential": ("Exponential(2.5)", stats.expon(scale=0.4), "0.7", "-1"),
    "Uniform": ("Uniform(-1, 3)", stats.uniform(-1, 4), "0.5", "4"),
    "Laplace": ("Laplace(1, 0.6)", stats.laplace(1, 0.6), "-0.2", None),
    "Beta": ("Beta(2, 5)", stats.beta(2, 5), "0.3", "1.5"),
    "Gamma": ("Gamma(3, 2)", stats.gamma(3, scale=0.5), "1.2", "-1"),
}
each_law = pytest.mark.parametrize("name", LAWS)


def lowered(text, given=""):
    formula = read(text, given)
    found = lower(Relation("=", formula.node, formula.node), formula.glossary.hypotheses)
    assert found.closed
    return found


def value(text, given="", **values):
    return evaluate(lowered(text, given).claim.left, values)


@each_law
def test_density(name):
    law, theirs, x, _ = ROWS[name]
    expected = (theirs.pmf if LAWS[name].discrete else theirs.pdf)(float(x))
    density = law.replace("(", f"({x} | ", 1)
    assert value(density) == pytest.approx(expected)
    assert value(f"log {density}") == pytest.approx(math.log(expected))


@each_law
def test_support(name):
    law, theirs, inside, outside = ROWS[name]
    parameters = read("0", f"X ~ {law}").glossary.hypotheses[-1].law.parameters

    def allowed(x):
        def holds(claim):
            if not isinstance(claim, Relation):
                return float(x) in {"binary": (0, 1), "natural": range(100)}[claim.quality]
            gap = float(evaluate(claim.left, {}) - evaluate(claim.right, {}))
            return {"<": gap < 0, "<=": gap <= 0, ">": gap > 0, ">=": gap >= 0}[claim.sign]

        return all(map(holds, LAWS[name].support(read(x).node, *parameters)))

    for x in filter(None, (inside, outside, "-20", "2", "0.25")):
        assert allowed(x) == ((theirs.pmf if LAWS[name].discrete else theirs.pdf)(float(x)) > 0)


@each_law
def test_moments(name):
    law, theirs, *_ = ROWS[name]
    assert value("Var(X)", f"X ~ {law}") == pytest.approx(theirs.var())
    for k in range(1, 6):
        assert value(f"E[X^{k}]", f"X ~ {law}") == pytest.approx(theirs.moment(k))


@pytest.mark.parametrize("name", [name for name in LAWS if name != "Beta"])
def test_generating_function(name):
    law, theirs, *_ = ROWS[name]
    ends = {} if LAWS[name].discrete else dict(zip(("lb", "ub"), theirs.interval(1 - 1e-14), strict=True))
    assert value("E[exp(X / 4)]", f"X ~ {law}") == pytest.approx(theirs.expect(lambda x: np.exp(x / 4), **ends))


@pytest.mark.parametrize("name", ["Bernoulli", "Binomial", "Categorical", "Poisson", "Exponential", "Uniform"])
def test_chances(name):
    law, theirs, x, _ = ROWS[name]
    assert value(f"P(X <= {x})", f"X ~ {law}") == pytest.approx(theirs.cdf(float(x)))
    assert value(f"P(X > {x})", f"X ~ {law}") == pytest.approx(theirs.sf(float(x)))


@pytest.mark.parametrize("name", ["Normal", "Laplace"])
def test_a_symmetric_law_about_its_centre(name):
    law, theirs, *_ = ROWS[name]
    assert value("E[|X - 1|]", f"X ~ {law}") == pytest.approx(2 * theirs.expect(lambda x: x - 1, lb=1))
    assert value("P(X < 1)", f"X ~ {law}") == pytest.approx(theirs.cdf(1))


@pytest.mark.parametrize("name", ["Normal", "Bernoulli", "Exponential", "Categorical"])
def test_entropy(name):
    law, theirs, *_ = ROWS[name]
    assert value(f"H({law})") == pytest.approx(theirs.entropy())


def test_probability_vectors():
    p, q, given = np.array([0.2, 0.5, 0.3]), np.array([0.6, 0.1, 0.3]), "p, q: K probability"
    assert value("H(p)", given, p=p) == pytest.approx(stats.entropy(p))
    assert value("KL(p || q)", given, p=p, q=q) == pytest.approx(stats.entropy(p, q))
    assert value("H(p, q)", given, p=p, q=q) == pytest.approx(stats.entropy(p) + stats.entropy(p, q))


def test_the_gaussian_in_many_dimensions():
    m, u, x = np.array([1.0, -2.0]), np.array([0.5, 0.0]), np.array([0.3, -1.0])
    S, T = np.array([[2.0, 0.6], [0.6, 1.0]]), np.array([[1.0, -0.2], [-0.2, 3.0]])
    given, p, q = "m, u, x: d; S, T: d x d", stats.multivariate_normal(m, S), stats.multivariate_normal(u, T)
    assert value("N(x | m, S)", given, x=x, m=m, S=S) == pytest.approx(p.pdf(x))
    assert value("log N(x | m, 2 I)", given, x=x, m=m) == pytest.approx(stats.multivariate_normal(m, 2).logpdf(x))
    assert value("H(N(m, S))", given, m=m, S=S) == pytest.approx(p.entropy())

    nodes, weights = np.polynomial.hermite_e.hermegauss(4)  # exact up to degree 7
    points = m + np.array([(a, b) for a in nodes for b in nodes]) @ np.linalg.cholesky(S).T
    weights = np.outer(weights, weights).ravel() / (2 * np.pi)
    divergence = weights @ (p.logpdf(points) - q.logpdf(points))
    assert value("KL(N(m, S) || N(u, T))", given, m=m, S=S, u=u, T=T) == pytest.approx(divergence)
    quartic = weights @ np.einsum("ki,ij,kj->k", points, T, points) ** 2
    assert value("E[(x^T T x)^2]", given + "; x ~ N(m, S)", m=m, S=S, T=T) == pytest.approx(quartic)
