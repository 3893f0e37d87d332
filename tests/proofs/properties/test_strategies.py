import math
import random
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings

from novikoff.testing import check_perceptron
from outcomes.errors import InputError
from proofs.properties import planted
from proofs.properties.laws import exact_run
from proofs.properties.strategies import inseparable_data, separable_data
from tests.cases import perceptrons


@given(separable_data(offset=None, min_points=2, max_points=6, max_features=3, max_bound=50))
def test_separable_data_keeps_its_promises(data):
    X, y = data
    assert 2 <= len(X) <= 6 and X.shape[1] <= 3 and set(y) <= {1, -1}
    assert min(data.signed @ planted.fractions(data.separator)) > 0
    assert 1 <= data.bound <= 50


@given(inseparable_data(offset=None))
def test_inseparable_data_has_its_certificate(data):
    assert min(data.weights) >= 0 and sum(data.weights) == 1
    assert not any(planted.fractions(data.weights) @ data.signed)


@pytest.fixture(scope="module")
def sample():
    choose = random.Random(0).randint
    sizes = [(choose(1, 8), choose(1, 3), bool(choose(0, 1))) for _ in range(300)]
    return [planted.separable(choose, *size, "integer", 100_000) for size in sizes]


CORNERS = {
    "one point": lambda data: len(data.y) == 1,
    "one class": lambda data: len(data.y) > 3 and len(set(data.y)) == 1,
    "duplicates": lambda data: len(np.unique(data.X, axis=0)) < len(data.X),
    "thin margin": lambda data: data.bound > 1000,
    "far from the origin": lambda data: len(set(data.y)) == 2 and np.abs(data.X).max(axis=1).min() > 30,
    "ties": lambda data: data.bound < 200 and any(update.margin == 0 for update in exact_run(data).trace[1:]),
    "tight": lambda data: 2 <= data.bound < 5 and exact_run(data).updates == data.bound,
}


@pytest.mark.parametrize("offset", [False, True])
@pytest.mark.parametrize("corner", CORNERS)
def test_the_hard_corners_are_reached(sample, corner, offset):
    assert any(CORNERS[corner](data) for data in sample if data.offset == offset)


@pytest.mark.parametrize(
    ("values", "least", "most"), [("integer", 1, 1), ("dyadic", 2, 16), ("float", 2**20, math.inf)]
)
def test_kinds_of_values(values, least, most):
    choose = random.Random(0).randint
    sets = [planted.separable(choose, 4, 2, True, values, 1e5) for _ in range(20)]
    assert least <= max(Fraction(v).denominator for data in sets for v in data.X.flat) <= most


def test_failures_shrink_to_tiny_sets():
    data = find(
        separable_data(max_points=5, max_bound=50),
        lambda data: (data.signed @ data.signed[0] <= 0).any(),  # the first update is not the last
        settings=settings(max_examples=200, phases=[Phase.generate, Phase.shrink]),
    )
    assert len(data.X) == 2 and np.abs(data.X).max() <= 3 and not (data.X % 1).any()


@pytest.mark.slow
@settings(max_examples=10)
@given(separable_data(offset=True, max_bound=100))
def test_drawn_data_can_be_given_to_a_checker(data):
    report = check_perceptron(perceptrons.textbook, offset=True, examples=[data])
    assert report.passed, report.message


@pytest.mark.parametrize("options", [{"values": "real"}, {"min_points": 5, "max_points": 2}, {"max_bound": 0.5}])
def test_bad_arguments(options):
    with pytest.raises(InputError):
        find(separable_data(**options), bool)
