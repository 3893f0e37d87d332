"""Each closed form against SciPy's constrained solver. The peer's objectives are written here, in NumPy."""

import numpy as np
import pytest
from numpy import exp, log
from scipy.optimize import minimize

import novikoff as nk

pytestmark = pytest.mark.slow


def instance(seed):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(3, 3))
    return {
        **{name: rng.normal(size=3) for name in "uvz"},
        "X": rng.normal(size=(6, 3)),
        "A": rng.normal(size=(2, 3)),
        "S": root @ root.T + np.eye(3),
        "b": rng.normal(size=2),
        "c": rng.uniform(0.5, 2, 3),
        "r": rng.uniform(0.5, 2, 6),
        "t": rng.normal(size=6),
        "q": rng.uniform(0.2, 0.8),
        "s": rng.uniform(0.5, 1.5),
    }


GIVEN = "X: n x d rows x_i; A: m x d; b: m; S: d x d positive definite; c: d positive; r: n positive; t: n; u, v, z: d"
GIVEN += "; 0 < q < 1; s > 0"
SIMPLEX = [("eq", lambda w, **_: w.sum() - 1)]
TINY = 1e-9

# The formula, the constraints, the peer's objective (to minimise), its constraints, and the bounds of each entry.
VECTORS = [
    ("max sum_k c_k log(w_k)", "sum(w) = 1", lambda w, c, **_: -c @ log(w), SIMPLEX, (TINY, None)),
    ("max prod_k w_k^{c_k}", "sum(w) = 1; w > 0", lambda w, c, **_: -c @ log(w), SIMPLEX, (TINY, None)),
    (
        "max z^T w - s sum_k w_k log(w_k)",
        "sum(w) = 1; w >= 0",
        lambda w, z, s, **_: s * w @ log(w) - z @ w,
        SIMPLEX,
        (TINY, None),
    ),
    ("min w^T S w", "sum(w) = 1", lambda w, S, **_: w @ S @ w, SIMPLEX, None),
    (
        "min w^T S w / 2 + z^T w",
        "A w = b",
        lambda w, S, z, **_: w @ S @ w / 2 + z @ w,
        [("eq", lambda w, A, b, **_: A @ w - b)],
        None,
    ),
    ("min ||w||", "A w = b", lambda w, **_: w @ w, [("eq", lambda w, A, b, **_: A @ w - b)], None),
    (
        "min ||w - v||^2 / 2",
        "u^T w >= 1",
        lambda w, v, **_: (w - v) @ (w - v),
        [("ineq", lambda w, u, **_: u @ w - 1)],
        None,
    ),
    (
        "min ||w - z||^2",
        "||w|| <= s",
        lambda w, z, **_: (w - z) @ (w - z),
        [("ineq", lambda w, s, **_: s**2 - w @ w)],
        None,
    ),
    ("max u^T w", "w^T S w <= 1", lambda w, u, **_: -u @ w, [("ineq", lambda w, S, **_: 1 - w @ S @ w)], None),
    ("min ||w - z||^2", "0 <= w_k <= 1", lambda w, z, **_: (w - z) @ (w - z), [], (0, 1)),
    ("max u^T w", "||w||_inf <= 2", lambda w, u, **_: -u @ w, [], (-2, 2)),
    (
        "min ||w - z||^2 / 2 + q ||w||_1",
        "",
        lambda w, z, q, **_: (w - z) @ (w - z) / 2 + q * np.sqrt(w**2 + 1e-10).sum(),
        [],
        None,
    ),
    (
        "max -sum_i r_i (x_i - w)^T S^-1 (x_i - w)",
        "",
        lambda w, X, r, S, **_: r @ np.sum((X - w) @ np.linalg.inv(S) * (X - w), axis=1),
        [],
        None,
    ),
]
SCALARS = [
    ("min (1 - q) exp(-w) + q exp(w)", "", lambda w, q, **_: (1 - q) * exp(-w) + q * exp(w), [], None),
    (
        "min q log(1 + exp(-w)) + (1 - q) log(1 + exp(w))",
        "",
        lambda w, q, **_: q * log(1 + exp(-w)) + (1 - q) * log(1 + exp(w)),
        [],
        None,
    ),
    ("max prod_i w exp(-w r_i)", "w > 0", lambda w, r, **_: np.sum(w * r - log(w)), [], (TINY, None)),
    ("max w^s (1 - w)^q", "0 < w < 1", lambda w, s, q, **_: -s * log(w) - q * log(1 - w), [], (TINY, 1 - TINY)),
    ("max -n log(w) - ||t||^2 / (2 w^2)", "w > 0", lambda w, t, **_: 6 * log(w) + t @ t / (2 * w**2), [], (0.01, None)),
    ("min q w^4 + s / w", "w > 0", lambda w, q, s, **_: q * w**4 + s / w, [], (0.01, None)),
    (
        "min (w - q)^2 + s max(0, w)",
        "",
        lambda w, q, s, **_: (w - q) ** 2 + s * (w + np.sqrt(w**2 + 1e-10)) / 2,
        [],
        None,
    ),
    ("max w - s w^2 / 2", "0 <= w <= 1", lambda w, s, **_: s * w**2 / 2 - w, [], (0, 1)),
]


def by_scipy(objective, start, rules=(), bounds=None):
    limits = bounds and [bounds] * len(start)
    found = minimize(
        objective, start, method="SLSQP", constraints=rules, bounds=limits, tol=1e-13, options={"maxiter": 900}
    )
    return found.x


@pytest.mark.parametrize(
    ("size", "problem"),
    [*((3, p) for p in VECTORS), *((1, p) for p in SCALARS)],
    ids=lambda p: p[0] if p not in (1, 3) else "",
)
def test_a_closed_form_is_what_scipy_finds(size, problem):
    text, constraints, objective, rules, bounds = problem
    solve = nk.minimize if text.startswith("min") else nk.maximize
    found = solve(text[4:], "w", f"{GIVEN}; w: {'d' if size == 3 else 'scalar'}", constraints)
    assert (found.status, found.reached, found.is_minimum or found.is_maximum) == ("proved", "optimum", True)
    result = nk.parse(str(found.result), found.given)
    for values in map(instance, range(3)):
        peer = by_scipy(
            lambda w, v=values: np.sum(objective(w, **v)),
            np.full(size, 1 / 3),
            [{"type": kind, "fun": lambda w, rule=rule, v=values: rule(w, **v)} for kind, rule in rules],
            bounds,
        )
        np.testing.assert_allclose(np.ravel(result.evaluate(values)), peer, atol=2e-4)


def test_the_m_step_of_a_mixture_is_what_scipy_finds():
    formula = "sum_i sum_k r_{ik} (-log det(Sigma_k) - (x_i - mu_k)^T Sigma_k^-1 (x_i - mu_k))"
    found = nk.maximize(
        formula, "mu_k, Sigma_k", "X: n x d rows x_i; R: n x K positive; Sigma_k: d x d positive definite"
    )
    assert found.is_maximum
    rng = np.random.default_rng(1)
    X, R = rng.normal(size=(8, 2)), rng.uniform(0.1, 1, (8, 3))

    def unpacked(p):
        root = np.array([[exp(p[2]), 0], [p[3], exp(p[4])]])
        return p[:2], root @ root.T

    def loss(p):
        mu, Sigma = unpacked(p)
        return R[:, 1] @ (log(np.linalg.det(Sigma)) + np.sum((X - mu) @ np.linalg.inv(Sigma) * (X - mu), axis=1))

    for name, peer in zip(("mu_k", "Sigma_k"), unpacked(by_scipy(loss, np.zeros(5))), strict=True):
        np.testing.assert_allclose(found.solution[name].evaluate({"X": X, "R": R, "k": 2}), peer, atol=2e-4)


@pytest.mark.parametrize("soft", [False, True])
def test_the_svms_dual_value_is_its_primal_one(soft):
    formula, margin = ("||w||^2 / 2 + C sum_i xi_i", "1 - xi_i; xi_i >= 0") if soft else ("||w||^2 / 2", "1")
    given, names = "X: n x d rows x_i; y: n signs; C > 0", "w, b, xi" if soft else "w, b"
    found = nk.minimize(formula, names, given, f"y_i (w^T x_i + b) >= {margin}", dual=True)
    assert (found.status, found.reached) == ("proved", "dual")
    upper = ["alpha_i <= C for all i"] * soft
    assert list(map(str, found.dual_constraints)) == ["alpha_i >= 0 for all i", *upper, "sum_i alpha_i y_i = 0"]
    y = np.array([1.0, 1, 1, -1, -1, -1])
    X = np.random.default_rng(2).normal(size=(6, 2)) + y[:, None] * (0.3 if soft else 3)

    def primal(p):
        return p[:2] @ p[:2] / 2 + 1.5 * p[3:].sum()

    def dual(alpha):
        return float(found.dual.evaluate({"alpha": alpha, "X": X, "y": y}))

    margins = {"type": "ineq", "fun": lambda p: np.r_[y * (X @ p[:2] + p[2]) - 1 + soft * p[3:], p[3:]]}
    best = by_scipy(lambda a: -dual(a), np.zeros(6), {"type": "eq", "fun": lambda a: a @ y}, (0, 1.5 if soft else None))
    assert dual(best) == pytest.approx(primal(by_scipy(primal, np.zeros(9), margins)), rel=1e-5)


def test_the_three_points_have_the_margin_that_separable_gives():
    points, labels = [[1, 2], [-1, -1], [1, -2]], [1, 1, -1]
    found = nk.minimize("||w||^2 / 2", "w", f"X = {points}; y = {labels}^T", "y .* (X w) >= 1")
    assert (str(found.result), found.is_minimum) == ("[-3, 2]^T", True)
    margin = 1 / np.linalg.norm(found.result.evaluate({}))
    assert margin == pytest.approx(float(nk.separability(points, labels).margin))
