from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_wine

from numeric.hull import nearest
from numeric.linear import solve
from numeric.points import Points
from numeric.separability import certifies, separability
from outcomes.errors import InputError
from tests.cases import each_case


def assert_certified(found, X, y):
    """The certificate holds in plain Fractions, and gamma and R are what they are said to be."""
    rows = np.array([[Fraction(v) for v in [*x, *[1] * found.offset]] for x in np.array(X, dtype=object).tolist()])
    rows = rows * np.array(y, dtype=object)[:, None]
    assert found.radius_squared == max((rows * rows).sum(axis=1))
    if found.separable:
        c = np.array([*found.theta, *[found.b] * found.offset])
        assert min(rows @ c) == 1 and all(rows[list(found.support)] @ c == 1)
        assert found.margin_squared * (c @ c) == 1
    else:
        assert min(found.weights) >= 0 and sum(found.weights) == 1 and not any(found.weights @ rows)
        assert found.bound is None


@each_case("datasets")
def test_cases(case):
    found = separability(case["X"], case["y"], case["offset"])
    assert found.separable == bool(found) == case["separable"]
    assert_certified(found, case["X"], case["y"])
    if "bound" in case:
        assert float(found.bound) == pytest.approx(case["bound"], rel=1e-9)


@given(st.integers(0, 10**6), st.sampled_from([3, 9, 25]), st.sampled_from([1, 2, 4, 12]), st.booleans())
def test_degenerate_grids_agree_with_a_linear_program(seed, n, d, offset):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-1, 2, (n, d)), rng.choice([-1, 1], n)
    found = separability(X, y, offset)
    assert_certified(found, X, y.tolist())
    rows = np.column_stack([X, np.full(n, int(offset))]) * y[:, None]
    assert found.separable == linprog(np.zeros(d + 1), A_ub=-rows, b_ub=-np.ones(n), bounds=(None, None)).success


@given(st.integers(0, 10**6), st.sampled_from([(0, 7), (8, 7), (8, 2), (300, 2)]))
def test_floats_of_any_size_are_taken_at_their_binary_values(seed, sizes):
    spread, d = sizes
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((2 * d, d)) * 10.0 ** rng.integers(-spread, spread + 1, d)
    y = rng.choice([-1, 1], 2 * d).tolist()
    assert_certified(separability(X, y, seed % 2 == 0), X, y)


@pytest.mark.parametrize("gap", [Fraction(1, 10**40), 0, Fraction(-1, 10**40)])
def test_a_margin_far_below_rounding_decides(gap):
    rng = np.random.default_rng(0)
    base = rng.integers(-9, 10, (30, 7)).astype(object)
    X = np.column_stack([np.vstack([base, base]), np.tile(base.sum(axis=1), 2)])
    X[:30, -1] += abs(gap)
    X[0, -1] += gap - abs(gap)
    y = [1] * 30 + [-1] * 30
    found = separability(X, y, True)
    assert found.separable == (gap > 0)
    assert_certified(found, X, y)


def test_wine():
    X, y = load_wine(return_X_y=True)
    assert float(separability(X, y == 0, True, exact=True).bound) == pytest.approx(4.110135e8, rel=1e-6)


def test_badly_scaled_real_data():
    X, y = load_breast_cancer(return_X_y=True)
    assert separability(X, y, True, exact=True).separable


def test_the_radius_of_normalised_points_is_exact():
    X = np.random.default_rng(0).standard_normal((200, 3))
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    y = np.where(X[:, 0] > 0, 1, -1).tolist()
    assert_certified(separability(X, y), X, y)


def test_sizes_past_the_range_of_floats():
    found = separability([[10**200, 0], [0, 10**200]], [1, 1])
    assert (found.radius, found.bound) == (pytest.approx(1e200), 2)


def test_a_false_certificate_is_refused():
    points = Points.of([[1, 2], [-1, -1], [1, -2]], [1, 1, -1])
    true = nearest(points)
    corner = replace(
        true, corners=[0], shares=np.array([1], dtype=object), total=1, point=np.array([1, 2], dtype=object)
    )
    assert certifies(true, points)
    for false in (corner, replace(true, point=true.point * 0), replace(true, total=true.total * 2)):
        assert not certifies(false, points)


def test_past_the_limit_comes_a_refusal(monkeypatch):
    monkeypatch.setattr("numeric.hull.MAX_WORK", 1000)
    with pytest.raises(InputError, match="limit"):
        separability(np.eye(10), [1] * 10)


@given(st.integers(0, 10**6), st.sampled_from([1, 5, 11, 14]), st.sampled_from([1, 8_388_593, 10**30]))
def test_exact_solve(seed, size, factor):
    rng = np.random.default_rng(seed)
    matrix = rng.integers(-1, 2, (size, size)).astype(object)
    singular = np.linalg.matrix_rank(matrix.astype(float)) < size
    matrix[0] *= factor
    right = rng.integers(-9, 10, size).astype(object) * factor**2
    found = solve(matrix, right)
    assert (found is None) == singular
    assert singular or (found[1] > 0 and all(matrix @ found[0] == right * found[1]))
