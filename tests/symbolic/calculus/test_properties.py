"""The rules and the simplifier, on random well-shaped trees."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from symbolic.calculus import work_out
from symbolic.calculus.differentials import Differentiator
from symbolic.calculus.draft import Draft
from symbolic.calculus.methods import write
from symbolic.calculus.rules import apply_rule
from symbolic.simplify.gather import gather
from symbolic.simplify.shorten import Shortener
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.shapes import SCALAR
from symbolic.terms.tree import Apply, Derivative, Differential
from symbolic.terms.walk import bare, free_indices
from symbolic.values import evaluate
from symbolic.values.points import mild
from tests.symbolic.strategies import GLOSSARY, SIZES, SYMBOLS, VARIABLES, trees

POINT = {name: value[0] for name, value in mild(SYMBOLS.values(), SIZES, 1, np.random.default_rng(5)).values().items()}
STEP = 1e-5


def value(node, **changes):
    with np.errstate(all="ignore"):
        found = evaluate(node, SIZES | POINT | changes)
    return np.asarray(found)


def same(found, expected, tolerance=1e-8):
    assume(np.isfinite(expected).all() and abs(expected).max() < 1e6)
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance * (1 + abs(expected).max()))


def slope(node, variable, direction, **more):
    """The oracle: central differences, which know no rule. Two step lengths must agree, or it has no opinion."""

    def at(step):
        ahead, behind = (
            value(node, **more, **{variable.name: POINT[variable.name] + s * direction}) for s in (step, -step)
        )
        return (ahead - behind) / (2 * step)

    fine = at(STEP)
    assume(
        np.isfinite(fine).all() and abs(value(node, **more)).max() < 1e4 and np.allclose(fine, at(3 * STEP), 1e-6, 1e-6)
    )
    return fine


def direction_for(variable):
    direction = np.random.default_rng(1).uniform(-1, 1, POINT[variable.name].shape)
    return direction + direction.T if variable.has("symmetric") else direction


@st.composite
def with_variable(draw, shape=None, among=VARIABLES, **options):
    node = draw(trees(shape, everywhere=True, **options))
    present = [variable for variable in among if variable in node.free]
    assume(present)
    return node, draw(st.sampled_from(present))


@settings(max_examples=150)
@given(trees(everywhere=True))
def test_simplifying_keeps_shape_and_value(node):
    tidy = Tidy(True)
    plain = tidy(node)
    for form in (plain, Shortener(tidy, build.ONE)(plain), gather(node, tidy, lambda _: True)):
        assert form.shape == node.shape
        same(value(form), value(node))


@pytest.mark.slow
@settings(max_examples=150)
@given(with_variable())
def test_every_rule_keeps_shape_and_value(pair):
    node, variable = pair
    assume(bare(node) is not variable)
    _, change = apply_rule(bare(node), Differentiator(node, variable, Tidy()).d)
    direction = direction_for(variable)
    assert change.shape == node.shape
    same(value(work_out(change), **{f"d{variable.name}": direction}), slope(node, variable, direction), 1e-5)


@pytest.mark.slow
@settings(max_examples=150)
@given(with_variable(SCALAR))
def test_gradients_match_the_oracle(pair):
    node, variable = pair
    gradient, direction = work_out(Derivative(node, variable, 1, None)), direction_for(variable)
    assert gradient.shape == variable.shape
    same(value(gradient).ravel() @ direction.ravel(), slope(node, variable, direction), 1e-5)


@settings(max_examples=100)
@given(st.sampled_from([("d", 1), ("n", 1), (1, "d"), (2, 1)]).flatmap(lambda s: with_variable(s, VARIABLES[:3])))
def test_jacobians_match_the_oracle(pair):
    node, variable = pair
    goal, direction = Derivative(node, variable, 1, None), direction_for(variable).ravel()
    jacobian = work_out(goal)
    assert jacobian.shape == goal.shape
    expected = slope(node, variable, direction_for(variable))
    same(value(jacobian).reshape(-1, len(direction)) @ direction, expected, 1e-5)


@pytest.mark.slow
@settings(max_examples=60)
@given(with_variable(SCALAR, VARIABLES[:3], smooth=True, depth=2))
def test_hessians_match_the_oracle(pair):
    node, variable = pair
    gradient, hessian = (work_out(Derivative(node, variable, order, None)) for order in (1, 2))
    direction = direction_for(variable)
    found = value(hessian).reshape(direction.size, -1) @ direction.ravel()
    same(found, slope(gradient, variable, direction).ravel(), 1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["differentials", "components"])
@settings(max_examples=60)
@given(pair=with_variable(SCALAR, smooth=True, depth=2))
def test_every_line_equals_the_one_before(pair, method):
    node, variable = pair
    draft = Draft(GLOSSARY)
    write(draft, Derivative(draft.define(node, "f"), variable, 1, None), method)
    change = {f"d{variable.name}": direction_for(variable)}
    for line in draft.lines:
        indices = {index.name: 1 + k % 2 for k, index in enumerate(free_indices(*line.claim))}
        before, after = (value(work_out(side), **change, **indices) for side in line.claim)
        same(after, before, 1e-7)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_has_the_derivative_in_its_row(name):
    v = SYMBOLS["v"]
    node, direction = Apply(name, v), direction_for(v)
    ahead, behind = (value(node, v=POINT["v"] + step * direction) for step in (STEP, -STEP))
    found = value(work_out(Differential(node, v)), dv=direction)
    np.testing.assert_allclose(found, (ahead - behind) / (2 * STEP), rtol=1e-5, atol=1e-8)
