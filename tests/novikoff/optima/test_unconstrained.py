import numpy as np
import pytest
from click.testing import CliRunner

import novikoff as nk
from novikoff.cli import main

random = np.random.default_rng(0)
X, Y, G = random.normal(size=(7, 3)), random.normal(size=(7, 2)), random.normal(size=(4, 3))
y, r, w, g = random.normal(size=7), random.uniform(1, 2, 7), random.normal(size=3), random.normal(size=3)
VALUES = {"X": X, "Y": Y, "G": G, "y": y, "r": r, "w": w, "g": g, "lambda": 0.3}
GIVEN = "X: n x d rows x_i; Y: n x k; G: m x d; y: n; r: n positive; w: d; g: d; lambda: scalar positive"


def fit(*blocks):
    """NumPy's least squares on stacked (matrix, target) pairs."""
    return np.linalg.lstsq(np.vstack([a for a, _ in blocks]), np.concatenate([b for _, b in blocks]))[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "wrt", "expected"),
    [
        ("||X w - y||^2", "w", fit((X, y))),
        ("||X w - y||", "w", fit((X, y))),
        ("sum_i (w^T x_i - y_i)^2", "w", fit((X, y))),
        ("||X w - y||^2 + lambda ||w||^2", "w", fit((X, y), (0.3**0.5 * np.eye(3), np.zeros(3)))),
        ("(1/n) ||X w - y||^2 + lambda w^T w", "w", fit((X, y), (2.1**0.5 * np.eye(3), np.zeros(3)))),
        ("||X w - y||^2 + ||G w||^2", "w", fit((X, y), (G, np.zeros(4)))),
        ("(X w - y)^T diag(r) (X w - y)", "w", fit((X * r[:, None] ** 0.5, y * r**0.5))),
        ("sum_i r_i (y_i - w^T x_i)^2 / 2", "w", fit((X * r[:, None] ** 0.5, y * r**0.5))),
        ("||X W - Y||_F^2", "W", fit((X, Y))),
        ("||X W - Y||_F^2 + lambda ||W||_F^2", "W", fit((X, Y), (0.3**0.5 * np.eye(3), np.zeros((3, 2))))),
        ("||W X^T - Y^T||_F^2 + lambda ||W||_F^2", "W", fit((X, Y), (0.3**0.5 * np.eye(3), np.zeros((3, 2)))).T),
        ("sum_i ||x_i - mu||^2", "mu", X.mean(axis=0)),
        ("sum_i r_i ||x_i - mu||^2", "mu", np.average(X, axis=0, weights=r)),
        ("g^T x + ||x - w||^2 / (2 lambda)", "x", w - 0.3 * g),
        ("||r .* u - y||^2", "u", y / r),
        ("(n/2) log(2 pi v) + ||y - X w||^2 / (2 v)", "v", np.mean((y - X @ w) ** 2)),
        ("-sum_i log(v exp(-v r_i))", "v", 1 / r.mean()),
        ("-sum_i (r_i log(v) - v)", "v", r.mean()),
        ("-2 log(v) - 5 log(1 - v)", "v", 2 / 7),
        ("||[[1, 0], [1, 1], [1, 2]] u - [1, 2, 2]^T||^2", "u", fit(([[1, 0], [1, 1], [1, 2]], [1, 2, 2]))),
        ("||X w + b - y||^2", "b", (y - X @ w).mean()),
        ("||X (w - eta g) - y||^2", "eta", fit(((X @ g)[:, None], X @ w - y))[0]),
    ],
)
def test_minimisers_agree_with_numpy(formula, wrt, expected):
    found = nk.minimize(formula, wrt, GIVEN + "; b: scalar; v: scalar")
    assert (found.status, found.is_minimum) == ("proved", True)
    np.testing.assert_allclose(nk.parse(str(found.result), found.given).evaluate(VALUES), expected)


def test_least_squares_states_its_assumption_and_the_singular_case():
    found = nk.minimize("||Y c - b||^2", "c")
    assert ("Y^T Y c", "Y^T b") in [(str(step.left), str(step.formula)) for step in found.steps]
    assert found.conditions == ("Y^T Y is invertible",)
    assert str(found.singular.ridge) == "(Y^T Y + epsilon I)^-1 Y^T b"
    flat = np.array([[1.0, 2], [2, 4], [3, 6]])
    np.testing.assert_allclose(found.singular.limit.evaluate({"Y": flat, "b": y[:3]}), fit((flat, y[:3])))


def test_the_steps_hold_the_stationarity_equation_and_read_back():
    found = nk.minimize("||Y c - b||^2", "c")
    assert [str(step.left) for step in found.steps if step.reason == "set the gradient to zero"] == ["2 Y^T (Y c - b)"]
    assert all(nk.parse(str(step.formula), found.given).node is step.formula.node for step in found.steps[:3])


def test_an_objective_without_its_variable_has_every_point_as_an_optimiser():
    assert nk.check("z", "argmax_w((a - b)^2)", "w, z: n; a, b: scalar")


def test_a_penalty_of_unknown_sign_is_an_assumption():
    assert nk.minimize("||X w - y||^2 + lambda ||w||^2", "w").conditions == ("lambda is positive",)


def test_the_solution_must_lie_in_the_domain():
    found = nk.minimize("-k log(p) - (1 - k) log(1 - p)", "p", "k: scalar; p: scalar")
    assert (str(found.result), found.conditions) == ("k", ("k is positive", "1 - k is positive"))


def test_a_quadratic_in_numbers_is_solved_exactly():
    found = nk.minimize("x_1^2 + x_1 x_2 + x_2^2 - x_1", "x", "x: 2")
    assert (str(found.result), found.is_minimum, found.conditions) == ("[2/3, -1/3]^T", True, ())


def test_a_matrix_that_cannot_have_an_inverse_is_not_assumed_to():
    found = nk.minimize("||X w - y||^2", "w", "X: 2 x 5")
    assert (str(found.result), found.conditions) == ("pinv(X) y", ())
    assert nk.minimize("(a^T x)^2 + b^T x", "x").result is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "given"),
    [
        ("logsumexp(A x)", ""),
        ("c^T x - sum_i log(b_i - a_i^T x)", "A: m x n rows a_i"),
        ("||K x - y||^2 + x^T K x", "K positive definite"),
    ],
)
def test_convexity_is_seen(formula, given):
    assert nk.minimize(formula, "x", given).is_minimum


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "given"),
    [
        ("x^T A x + b^T x", ""),
        ("||X x - y||^2 - ||G x||^2", ""),
        ("x^T B^T A C x + b^T x", "A positive definite"),
        ("x^2 + sign(x)", "x: scalar"),
        ("sqrt(x^2 - 1)", "x: scalar"),
        ("x^2 + 5 [x < 1]", "x: scalar"),
        ("1/x^2 + (x - 1)^2", "x: scalar invertible"),
    ],
)
def test_a_saddle_a_jump_or_a_gap_is_not_called_a_minimum(formula, given):
    found = nk.minimize(formula, "x", given)
    assert not found.is_minimum
    assert "not shown" in found.why


@pytest.mark.slow
@pytest.mark.parametrize(
    "formula",
    ["sum_i log(1 + exp(-y_i w^T x_i))", "||X w - y||^2 + lambda ||w||_1", "||w||^2 + sum_i max(0, 1 - y_i w^T x_i)"],
)
def test_without_a_closed_form_comes_the_descent_update(formula):
    found = nk.minimize(formula, "w", GIVEN)
    assert found.result is None
    assert "no closed form" in str(found).replace("\n", " ")
    moved = found.update.formula.evaluate(VALUES | {"eta": 1e-3})
    assert found.formula.evaluate(VALUES | {"w": moved}) < found.formula.evaluate(VALUES)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "given", "cause"),
    [
        ("-||x - a||^2", "", "maximum"),
        ("log(x) - x", "x: scalar", "maximum"),
        ("a^T x", "", "no minimum, if a != 0"),
        ("A x - b", "", "only a scalar"),
        ("x_1^2 + 3 x_1 x_2 + x_2^2", "x: 2", "along [1, -1]^T"),
        ("(x + 1)^2", "x: scalar positive", "as x goes to 0"),
        ("x^3", "x: scalar", "as x falls without bound"),
        ("sqrt(x^T x - b^T x)", "", "outside the domain"),
        ("||x - a||^2", "x: n signs", "constraint"),
    ],
)
def test_what_has_no_minimum_is_refused(formula, given, cause):
    run = CliRunner().invoke(main, ["minimize", formula, "--wrt", "x", "--given", given])
    assert run.exit_code == 2
    assert cause in run.stderr
