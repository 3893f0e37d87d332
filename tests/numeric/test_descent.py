import math
from fractions import Fraction

import numpy as np
import pytest

from numeric.descent import gradient_descent
from outcomes.errors import InputError


def bowl(c):
    return 2 * (c - 3)


def test_it_stops_at_the_first_step_under_the_threshold():
    descent = gradient_descent(bowl, [0, 7], 0.25, threshold=0.5, loss=lambda c: (c - 3) @ (c - 3))
    assert descent.converged
    assert [entry.step_norm for entry in descent.history] == [None, 2.5, 1.25, 0.625, 0.3125]
    assert [entry.loss for entry in descent.history[:2]] == [25, 6.25]


def test_a_schedule_counts_from_one_and_can_be_exact():
    descent = gradient_descent(lambda c: c, 1, lambda k: Fraction(1, k + 1), max_steps=3, exact=True)
    assert [entry.point for entry in descent.history] == [1, Fraction(1, 2), Fraction(1, 3), Fraction(1, 4)]
    assert descent.outcome == "exhausted"


@pytest.mark.parametrize(
    ("gradient", "step"),
    [(bowl, 1.5), (bowl, 1.001), (lambda c: -math.exp(c), 1), (np.sqrt, 3), (lambda c: 4 * c**3, 1)],
)
def test_divergence_is_reported_with_a_finite_point(gradient, step):
    descent = gradient_descent(gradient, 1, step, max_steps=200)
    assert descent.diverged and not descent.converged
    assert math.isfinite(descent.solution)


@pytest.mark.parametrize(
    "loss", [lambda x: x - np.log(x), lambda x: x - math.log(x), lambda x: x - math.log(x) if x > 0 else math.inf]
)
def test_it_ends_at_the_last_point_in_the_domain_of_the_loss(loss):
    descent = gradient_descent(lambda x: 1 - 1 / x, 10, 5, loss=loss)
    assert (descent.outcome, descent.steps) == ("diverged", 2)
    assert descent.solution == pytest.approx(31 / 22)
    assert descent.loss == pytest.approx(31 / 22 - math.log(31 / 22))
    assert gradient_descent(lambda x: 1 - 1 / x, -1, loss=loss).diverged


def test_a_gradient_with_no_value_diverges_but_its_other_errors_pass_through():
    assert gradient_descent(math.sqrt, 1, 3).diverged
    with pytest.raises(ValueError, match="could not convert"):
        gradient_descent(lambda x: float("x"), 1)


def test_a_loss_that_only_overflows_does_not_end_it():
    descent = gradient_descent(bowl, 900, 0.25, loss=lambda c: (c - 3) ** 2 + 0 * np.exp(c))
    assert math.isnan(descent.history[0].loss)
    assert descent.converged and descent.solution == pytest.approx(3)


def test_going_to_and_fro_is_neither():
    assert gradient_descent(bowl, 0, 1, max_steps=50).outcome == "exhausted"


def test_a_gradient_that_changes_its_argument_does_no_harm():
    def careless(c):
        c -= 3
        return 2 * c

    start = np.zeros((2, 2))
    assert gradient_descent(careless, start).solution == pytest.approx(np.full((2, 2), 3))
    assert not start.any() and start.flags.writeable


def test_a_long_history_is_thinned_but_keeps_its_ends():
    descent = gradient_descent(np.ones_like, np.zeros(5000), max_steps=777)
    assert len(descent.history) <= 200
    assert (descent.history[0].steps, descent.history[-1].steps) == (0, 777)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"gradient": lambda c: c @ c}, "Pass the gradient first"),
        ({"step": 0}, "above 0"),
        ({"step": lambda k: 2 - k}, r"step\(2\)"),
        ({"start": [1, float("nan")]}, r"start\[1\]"),
        ({"loss": bowl}, "one number"),
        ({"gradient": lambda c: c**3, "exact": True}, "digits"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        gradient_descent(**{"gradient": bowl, "start": [1, 2]} | arguments)
