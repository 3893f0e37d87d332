"""SymPy's scalar derivatives of formulas that are written out."""

import json

import pytest

import novikoff as nk
from symbolic.calculus.second_opinion import second_opinion
from symbolic.terms import build
from symbolic.terms.tree import Derivative
from tests.cases import each_case


@pytest.mark.slow
@each_case("derivatives")
def test_sympy_agrees_with_each_course_derivative(case):
    found = nk.derive(case["expr"], case["wrt"], case["given"], case["order"], "sympy")
    assert found.status == "proved"
    assert found.second_opinion.entries


def test_a_missing_transpose_is_seen():
    x, matrix = build.symbol("x", "n"), build.symbol("A", "n", "n")
    goal = Derivative(build.dot(x, build.mul(matrix, x)), x, 1, None)
    opinion = second_opinion(goal, build.mul(build.TWO, matrix, x))
    assert not opinion.agrees
    assert all(entry.sympy == pytest.approx(entry.differences) for entry in opinion.entries)


def test_shows_the_scalar_derivatives_at_unequal_sizes():
    found = nk.derive("y^T X w", "w", "X: n x d", method="sympy")
    assert sorted(found.second_opinion.sizes.values()) == [2, 3]
    first = json.loads(json.dumps(found.to_json()))["second_opinion"]["entries"][0]
    assert "X_{1,1}" in first["formula"]
    assert "Finite differences" in str(found).split("By SymPy")[1]


def test_refuses_sizes_that_cannot_be_written_out():
    with pytest.raises(nk.InputError, match="too large"):
        nk.derive("||X w||^2", "w", "X: 100 x 20", method="sympy")
