import numpy as np
import pytest

from numeric.differences import directional

X = np.random.default_rng(0).normal(size=500)


@pytest.mark.parametrize("scale", [1, 30, 1000])
@pytest.mark.parametrize("order", [1, 2])
def test_the_error_covers_the_truth_and_is_small(scale, order):
    x = scale * X
    truth = x * np.cos(x) + np.sin(x) if order == 1 else 2 * np.cos(x) - x * np.sin(x)
    value, error = directional(lambda x: x * np.sin(x), x, np.ones_like(x), order=order, batched=True)
    assert (np.abs(value - truth) <= error).all()
    assert np.median(error) < 1e-5 * scale


@pytest.mark.parametrize(
    ("f", "x", "slope"),
    [
        (np.abs, 1e-5, 1),
        (np.log, 1e-6, 1e6),
        (lambda x: np.maximum(x, 0), -1e-3, 0),
        (lambda x: np.sin(1e4 * x), 1, 1e4 * np.cos(1e4)),
        (lambda x: (1e8 + np.sin(x)) - 1e8, 1, np.cos(1)),
        (lambda x: np.float32(np.sin(x)), 1, np.cos(1)),
    ],
)
def test_the_step_adapts(f, x, slope):
    value, error = directional(f, x, 1)
    assert abs(value - slope) <= error <= 2e-3 * abs(slope)


@pytest.mark.parametrize(
    ("f", "x", "order"),
    [(np.abs, 0, 1), (np.abs, 0, 2), (lambda x: 1 + np.maximum(x, 0) ** 2, 0, 2), (np.log, -1, 1), (np.sqrt, 0, 1)],
)
def test_no_derivative_is_an_infinite_error(f, x, order):
    assert directional(f, x, 1, order=order).error == np.inf


def test_a_kink_in_one_entry_leaves_the_others():
    value, error = directional(np.abs, [0, -2], [1, 3])
    assert error[0] == np.inf and abs(value[1] + 3) <= error[1] < 1e-9


def test_the_easy_case_is_one_batch_of_thirteen():
    batches = []
    directional(lambda points: batches.append(points.shape) or np.exp(points), np.eye(2), np.eye(2), batched=True)
    assert batches == [(13, 2, 2)]
