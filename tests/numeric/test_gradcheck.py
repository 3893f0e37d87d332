import numpy as np
import pytest

import novikoff as nk
from tests.numeric.hard_gradients import HARD, POINT, A, logistic, logistic_gradient


@pytest.mark.slow
@pytest.mark.parametrize("name", HARD)
def test_hard_gradients(name):
    f, right, wrong, x = HARD[name]
    assert nk.gradcheck(f, right, x).status == "tested"
    check = nk.gradcheck(f, wrong, x)
    assert check.status == "wrong" and not check
    assert np.asarray(wrong(np.array(x)))[check.worst] != np.asarray(right(np.array(x)))[check.worst]


def test_the_worst_is_the_largest_relative_error():
    check = nk.gradcheck(lambda X: (X**2).sum(), lambda X: 2 * X * [[1.01, 1], [1.5, 1]], [[1e3, 2], [1e-3, 4]])
    assert check.worst == (1, 0)
    assert "x[1, 0]" in str(check) and check.to_json()["status"] == "wrong"


@pytest.mark.parametrize("f", [np.abs, lambda x: 5 + np.maximum(x, 0), lambda x: np.abs(np.tanh(x))])
@pytest.mark.parametrize("claim", [0.0, 0.5, 1.0])
def test_a_kink_is_undecided(f, claim):
    check = nk.gradcheck(f, lambda x: claim, 0.0)
    assert check.status == "undecided" and "kink" in check.message


@pytest.mark.parametrize("factor", [1, 1.001])
@pytest.mark.parametrize("kind", ["random", "rounded", "swamped"])
def test_too_much_noise_is_undecided(kind, factor):
    rng = np.random.default_rng(0)
    spoil = {
        "random": lambda v: v + 0.01 * rng.normal(),
        "rounded": lambda v: round(v, 1),
        "swamped": lambda v: v + 1e17,
    }
    check = nk.gradcheck(lambda x: spoil[kind](np.sin(x).sum()), lambda x: factor * np.cos(x), POINT)
    assert check.status == "undecided"


def test_noise_does_not_hide_a_gross_error():
    rng = np.random.default_rng(0)
    assert nk.gradcheck(lambda w: logistic(w) + 1e-5 * rng.normal(), lambda w: -logistic_gradient(w), POINT).worst


def test_a_saturated_loss_is_no_false_alarm():
    assert nk.gradcheck(lambda x: np.log(1 + np.exp(-x)), lambda x: -1 / (1 + np.exp(x)), 40.0).status != "wrong"


def test_a_gradient_that_is_rounding_alone_passes():
    b = np.arange(12.0)
    best = np.linalg.lstsq(A, b)[0]
    assert nk.gradcheck(lambda x: ((A @ x - b) ** 2).sum(), lambda x: 2 * A.T @ (A @ x - b), best)


def test_an_unused_variable():
    assert nk.gradcheck(lambda x: x[0] ** 2, lambda x: [2 * x[0], 0], [1, 2])
    assert nk.gradcheck(lambda x: x[0] ** 2, lambda x: 2 * x, [1, 2]).status == "wrong"


def test_a_gradient_wrong_at_x_alone():
    check = nk.gradcheck(lambda x: x if x > 0 else np.expm1(x), lambda x: (x > 0) + (x < 0) * np.exp(x), 0.0)
    assert check.status == "wrong"


def test_a_value_may_stand_for_the_gradient():
    assert nk.gradcheck(lambda x: x @ x, [2, 4], [1, 2])
    assert nk.gradcheck(lambda x: x @ x, [2, np.nan], [1, 2]).worst == (1,)


def test_a_transposed_gradient_is_wrong():
    assert "shape (4, 12)" in nk.gradcheck(np.sum, lambda X: np.ones_like(X).T, A).message


def test_functions_that_change_their_argument_change_nothing():
    def f(x):
        x *= x
        return x.sum()

    x = np.array(POINT)
    assert nk.gradcheck(f, lambda x: np.multiply(x, 2, out=x), x) and x.tolist() == POINT


def test_past_the_limit_is_a_refusal():
    check = nk.gradcheck(np.sum, np.ones_like, np.ones(20_001))
    assert (check.status, check.calls) == ("undecided", 1)


@pytest.mark.parametrize(
    ("f", "x", "cause"),
    [(np.sin, [1, 2], "one number"), (np.sum, [], "at least one"), (np.sum, "ab", "real numbers"), (3, 1, "function")],
)
def test_bad_input(f, x, cause):
    with pytest.raises(nk.InputError, match=cause):
        nk.gradcheck(f, np.cos, x)
