from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numeric.least_squares import fit, least_squares
from outcomes.errors import InputError


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(
    ("Y", "b", "case", "rank", "solution"),
    [
        ([[2, 0], [0, 4]], [1, 1], "square", 2, [0.5, 0.25]),
        ([[1], [1]], [1, 2], "overdetermined", 1, [1.5]),
        ([[1, 1], [1, 1]], [1, 3], "singular", 1, [1, 1]),
        ([[3, 4]], [25], "singular", 1, [3, 4]),
        ([[0, 0]], [1], "singular", 0, [0, 0]),
    ],
)
def test_the_three_cases(Y, b, case, rank, solution, exact):
    found = least_squares(Y, b, exact=exact)
    assert (found.case, found.rank) == (case, rank)
    assert found.solution.tolist() == (solution if exact else pytest.approx(solution))


@given(st.integers(0, 10**6), st.integers(1, 13), st.integers(1, 13), st.integers(1, 13))
def test_the_solution_is_the_pseudo_inverses(seed, n, d, rank):
    rng = np.random.default_rng(seed)
    Y, b = rng.integers(-3, 4, (n, rank)) @ rng.integers(-3, 4, (rank, d)) / 10, rng.integers(-9, 10, n)
    exactly, rounded = least_squares(Y.tolist(), b), least_squares(Y, b)
    assert not any(exactly.residual @ np.rint(Y * 10).astype(int))
    assert exactly.squared_error == exactly.residual @ exactly.residual
    assert exactly.rank == rounded.rank == np.linalg.matrix_rank(Y)
    for found in (exactly, rounded):
        assert found.solution.astype(float) == pytest.approx(np.linalg.pinv(Y, 1e-12) @ b, abs=1e-7, rel=1e-7)


@pytest.mark.parametrize("small", [1e-8, 1e-20])
@pytest.mark.parametrize("doubled", [[], [0], [2]])
def test_a_small_column_is_kept(small, doubled):
    rng = np.random.default_rng(0)
    Y, b = rng.standard_normal((30, 3)) * [1, 1, small], rng.standard_normal(30)
    Y = np.column_stack([Y, 2 * Y[:, doubled]])
    found = least_squares(Y, b)
    truth = least_squares([[Fraction(v) for v in row] for row in Y], [Fraction(v) for v in b])
    assert found.rank == 3
    assert found.solution == pytest.approx(truth.solution.astype(float), rel=1e-9)


def test_floats_survive_where_the_normal_equations_are_singular():
    Y = np.array([[1, 1], [1e-9, 0], [0, 1e-9]])
    assert least_squares(pd.DataFrame(Y), pd.Series(Y @ [1, 2])).solution == pytest.approx([1, 2], rel=1e-5)


def test_the_procedure_may_miss_a_separator():
    X, y = [[1], [2], [3], [4], [40]], [-1, -1, 1, 1, 1]
    assert fit(X, y, True).misclassified == (2,)
    assert fit(X, y, True, margins=[3, 1, 1, 3, 75]).separates
    assert fit(np.array(X, dtype=float), y, True).misclassified == (2,)


def test_bad_input():
    for call, message in [
        (lambda: least_squares([1, 2], [1, 2]), "matrix"),
        (lambda: least_squares([[1, 2]], [1, 2]), "each of Y's 1 rows"),
        (lambda: least_squares([[1]], [float("inf")]), r"b\[0\]"),
        (lambda: least_squares(np.ones((500, 500), dtype=int), [1] * 500), "limit"),
        (lambda: fit([[1], [2]], [1, -1], margins=[1, 0]), "above 0"),
        (lambda: fit([[1], [2]], [1, -1], margins=[1, 1, 1]), "one margin"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
