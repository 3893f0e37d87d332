from fractions import Fraction

import pytest

from symbolic.calculus.finite_differences import against_differences
from symbolic.formula import read, read_answer
from symbolic.printing.conditions import conditions
from symbolic.refutation import narrower, refute, refute_claim
from symbolic.terms import build
from symbolic.terms.claims import Relation

GIVEN = "A: n x n; B: n x n; X: m x n; x: n; w: n; y: m; z: scalar; S: n x n positive definite"


def sides(left, right, given=GIVEN):
    reference = read(right, given)
    return read_answer(left, reference.glossary, shape=reference.shape).node, reference.node


@pytest.mark.parametrize(
    ("left", "right", "sizes", "values"),
    [
        ("A B", "B A", {"n": 2}, {}),
        ("X^T X + 1e-20 I", "X^T X", {"m": 1, "n": 1}, {}),
        ("0.3333333333333333 z", "z / 3", {}, {"z": 1}),
        ("z + 50", "max(0, z + 50)", {}, {"z": -100}),
        ("[w^T x < 17.3]", "[w^T x <= 17.3]", {"n": 1}, {}),
        ("[(z - 500)^2 < 1e-6]", "0", {}, {"z": 500}),
        ("[z < 1 + 1e-30]", "[z <= 1]", {}, {}),
        ("[z < 0.9999] (1 - z)", "max(0, 1 - z)", {}, {"z": Fraction(9999, 10000)}),
        ("tanh(z) + exp(-100 - z^2)", "tanh(z)", {}, {"z": 0}),
        ("sum_j [j <= 10] x_j", "sum(x)", {"n": 11}, {}),
        ("(n - 1) (n - 2) (n - 3) (n - 4) z", "0", {"n": 5}, {"z": 1}),
        ("min(||x||, 1e9)", "||x||", {"n": 1}, {}),
    ],
)
def test_the_least_counterexample_is_found(left, right, sizes, values):
    found = refute(*sides(left, right)).counterexample
    assert found.sizes == sizes
    assert found.left != found.right
    assert {name: found.values[name] for name in values} == values


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("(z + 1e10)^2 - 1e20 - 2e10 z", "z^2"),
        ("pinv(X) X pinv(X)", "pinv(X)"),
        ("sqrt(2)^2 z", "2 z"),
        ("[z >= 0]", "grad_z(relu(z))"),
        ("1 / |z|", "grad_z(log(z))"),
        ("log(det(S S))", "2 log(det(S))"),
    ],
)
def test_the_search_raises_no_false_alarm(left, right):
    found = refute(*sides(left, right))
    assert found.status == "tested"
    assert "random points" in found.detail


@pytest.mark.parametrize(
    ("left", "right", "given", "cause"),
    [
        ("log(-z) + 1", "log(z)", "z: scalar", "both sides exist"),
        ("[z >= exp(1)]", "[log(z) > 1]", "z: scalar", "at a tie"),
        ("4999 + tr(A)", "tr(I + A)", "A: 5000 x 5000", "would take over"),
    ],
)
def test_what_cannot_be_compared_is_undecided(left, right, given, cause):
    found = refute(*sides(left, right, given))
    assert found.status == "undecided"
    assert cause in found.detail


def test_a_faulty_rule_makes_no_answer_wrong(monkeypatch):
    answer, reference = sides("2 x + w", "grad_x(x^T x)")
    monkeypatch.setattr("symbolic.refutation.sides.work_out", lambda node: build.mul(build.number(3), node.variable))
    for sign in ("=", ">="):
        assert refute_claim(Relation(sign, answer, reference)).status == "undecided"
        assert refute_claim(Relation(sign, answer, reference), glance=True).status == "undecided"


@pytest.mark.parametrize(
    ("left", "right", "is_narrower"),
    [
        ("2 log(z)", "log(z^2)", True),
        ("log(z^2)", "2 log(z)", False),
        ("X^T (X X^T)^-1 y", "(X^T X)^-1 X^T y", True),
        ("A A^-1 x", "x", False),
        ("z / z", "1", False),
        ("relu(z) / relu(z)", "1", True),
        ("0 log(z + 1e15)", "0", True),
        ("x_1 + 0 x_2", "x_1", True),
    ],
)
def test_a_null_set_does_not_narrow_the_domain(left, right, is_narrower):
    assert (narrower(*sides(left, right)) is not None) == is_narrower


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(X^T X)^-1 X^T y", ["X^T X is invertible"]),
        ("log(z) / z", ["z is positive"]),
        ("log(x)", ["each entry of x is positive"]),
        ("(A B)^-1", ["A is invertible", "B is invertible"]),
        ("log(1 + x^T x) + log(det(S)) + tr((X^T X + S)^-1) / n + log(1 - sigmoid(z))", []),
    ],
)
def test_conditions(text, expected):
    assert conditions(read(text, GIVEN)) == expected


@pytest.mark.parametrize(
    ("derivative", "result"),
    [
        ("grad_x(x^T A x)", "(A + A^T) x"),
        ("hess_x(x^T A x)", "A + A^T"),
        ("jac_w(relu(X w))", "diag([X w > 0]) X"),
        ("grad_S(x^T S w)", "(x w^T + w x^T) / 2"),
        ("grad_X(log(det(X X^T)))", "2 (X X^T)^-1 X"),
        ("grad_w(sum(log(y - X w)))", "-X^T (1 ./ (y - X w))"),
        ("grad_z(log(z - 100) + log(101 - z))", "1 / (z - 100) - 1 / (101 - z)"),
        (r"\frac{\partial}{\partial x_j} x^T A x", "((A + A^T) x)_j"),
        ("grad_r(||r||^2)", "2 r"),
        ("grad_x(x^T x)|_{x = A w}", "2 A w"),
    ],
)
def test_finite_differences_tell_a_result_from_a_near_miss(derivative, result):
    result, derivative = sides(result, derivative, GIVEN + "; r = X w - y")
    found = against_differences(derivative, result)
    assert found.status == "tested"
    assert found.error < 1e-7
    assert against_differences(derivative, build.mul(build.number(Fraction("1.001")), result)).status == "wrong"


def test_a_hessian_must_be_symmetric_and_a_formula_must_exist():
    assert against_differences(*sides("2 A", "hess_x(x^T A x)")[::-1]).status == "wrong"
    assert against_differences(*sides("z", "grad_z(log(-1 - z^2))")[::-1]).status == "undecided"
