import dataclasses
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings, target
from hypothesis import strategies as st

from numeric.batch import batch_perceptron
from proofs.properties import laws as properties
from proofs.properties.laws import exact_run
from proofs.properties.planted import SeparableData, fractions
from proofs.properties.strategies import inseparable_data, linear_systems, separable_data

SEPARABLE = separable_data(offset=None, max_bound=3000)
ANY_DATA = SEPARABLE | inseparable_data(offset=None)


def ordered(strategy):
    return strategy.flatmap(lambda data: st.tuples(st.just(data), st.permutations(range(len(data.y)))))


@settings(max_examples=100)
@given(ordered(SEPARABLE))
def test_novikoff_in_any_order(case):
    properties.updates_within_bound(*case)


@given(ordered(SEPARABLE))
def test_both_inequalities_after_every_update(case):
    properties.proof_inequalities_hold(*case)


@given(ordered(ANY_DATA))
def test_theta_is_the_sum_of_mistakes(case):
    properties.theta_is_sum_of_mistakes(*case)


@given(ANY_DATA)
def test_offset_equals_augmentation(data):
    properties.offset_equals_augmentation(data)


@given(SEPARABLE, st.sampled_from([Fraction(1), Fraction(1, 10), Fraction(7)]))
def test_the_batch_bound(data, step):
    properties.batch_steps_within_bound(data, step)


@given(inseparable_data(offset=None))
def test_inseparable_data_is_never_separated(data):
    properties.inseparable_never_converges(data)


@given(linear_systems())
def test_least_squares(system):
    properties.residual_is_orthogonal(*system)
    properties.ridge_tends_to_pseudoinverse(*system)


def test_hypothesis_refutes_the_bound_without_its_square():
    def refutes(data):
        run = exact_run(data)
        return run.updates**2 > run.separability.bound

    pairs = separable_data(values="integer", min_points=2, max_points=2, max_features=2, max_bound=50)
    assert len(find(pairs, refutes, settings=settings(max_examples=2000, phases=[Phase.generate])).X) == 2


def test_hypothesis_refutes_the_batch_bound_without_its_n():
    @settings(max_examples=3000, phases=[Phase.generate, Phase.target])
    @given(separable_data(values="integer", max_points=2, max_features=2, max_bound=200), st.integers(1, 200))
    def claim(data, copies):
        taken = [0] * copies + [len(data.y) - 1]
        run = batch_perceptron(fractions(data.X[taken]), data.y[taken], max_epochs=201)
        target(float(run.updates / run.separability.bound))
        assert run.updates <= run.separability.bound

    with pytest.raises(AssertionError):
        claim()


COURSE = SeparableData(np.array([[1.0, 2], [-1, -1], [1, -2]]), np.array([1, 1, -1]), False, (-3, 2))


@pytest.mark.parametrize(
    ("solver", "spoil", "check"),
    [
        ("perceptron", lambda run: {"updates": 66}, lambda: properties.updates_within_bound(COURSE)),
        ("perceptron", lambda run: {"theta": -run.theta}, lambda: properties.theta_is_sum_of_mistakes(COURSE)),
        ("perceptron", lambda run: {"b": 99}, lambda: properties.offset_equals_augmentation(COURSE)),
        ("batch_perceptron", lambda run: {"updates": 196}, lambda: properties.batch_steps_within_bound(COURSE)),
        (
            "least_squares",
            lambda c: {"solution": c.solution + 1},
            lambda: properties.residual_is_orthogonal([[1]], [1]),
        ),
        (
            "least_squares",
            lambda found: {"solution": found.solution + np.array([1, -1]) * (found.rank == 1)},
            lambda: properties.ridge_tends_to_pseudoinverse([[1, 1]], [1]),
        ),
    ],
)
def test_a_faulty_solver_breaks_its_property(monkeypatch, solver, spoil, check):
    check()
    solve = getattr(properties, solver)
    monkeypatch.setattr(properties, solver, lambda *a, **k: dataclasses.replace(r := solve(*a, **k), **spoil(r)))
    with pytest.raises(AssertionError, match="it is false"):
        check()


def test_the_inequalities_need_a_start_at_zero(monkeypatch):
    solve = properties.perceptron
    monkeypatch.setattr(properties, "perceptron", lambda *a, **k: solve(*a, **k, start=[9, -9]))
    with pytest.raises(AssertionError, match="after update 1"):
        properties.proof_inequalities_hold(COURSE)
