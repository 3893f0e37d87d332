import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import sympy
from click.testing import CliRunner

import novikoff as nk
from novikoff.cli import main
from symbolic.calculus import rules
from symbolic.index import Prover
from symbolic.terms import build
from symbolic.terms.tree import Power
from tests.cases import each_case

SAMPLES = "X: n x d rows x_i; y: n signs; w: d"


def network(layers, activation="tanh"):
    text = "x"
    for k in range(1, layers + 1):
        text = f"{activation}(W_{{{k}}} {text} + b_{{{k}}})"
    return f"||{text} - y||^2"


@pytest.mark.slow
@each_case("derivatives")
@pytest.mark.parametrize("method", ["differentials", "components"])
def test_course_derivatives_are_right_and_read_back(case, method):
    found = nk.derive(case["expr"], case["wrt"], case["given"], case["order"], method)
    assert found.status == "proved" or (method == "components" and found.status == "tested")
    assert found.error < 1e-5
    for text in (str(found.result), found.result.latex):
        value = nk.parse(text, found.given).evaluate(case["values"])
        np.testing.assert_allclose(value, case["expected"], rtol=1e-5, atol=1e-5)
    assert 2 <= len(found.steps) <= 12
    assert all(step.reason for step in found.steps)
    lines = [(str(step.left), str(step.formula)) for step in found.steps]
    assert all(a[1] != b[1] or b[0] != "None" for a, b in pairwise(lines))


def is_as_short(result, answer):
    return len(str(result).replace(" ", "")) <= 1.3 * len(answer.replace(" ", "")) + 4


@pytest.mark.slow
@each_case("derivatives")
def test_results_are_as_short_as_the_textbook(case):
    result = nk.derive(case["expr"], case["wrt"], case["given"], case["order"]).result
    assert is_as_short(result, case["answer"])


@pytest.mark.parametrize(
    ("formula", "wrt", "given", "result"),
    [
        ("x^T A x", "x", "A symmetric", "2 A x"),
        ("x^T A x", "x", "", "(A + A^T) x"),
        ("||Y c - b||^2", "c", "", "2 Y^T (Y c - b)"),
        ("sum_i max(0, -c^T y_i)", "c", "Y: n x d rows y_i", "-sum_{i: c^T y_i <= 0} y_i"),
        ("sum(p)", "p", "p: n probability", "ones(n)"),
        ("x^T A x", "x_k", "x: n; A: n x n symmetric", "2 A_{k,:} x"),
        ("x_1^2 + 3 x_1 x_2", "x", "x: 2", "[2 x_1 + 3 x_2, 3 x_1]^T"),
        ("det(A X B)", "X", "A: n x n; B: n x n", "det(A X B) X^-T"),
        ("log(abs(det(X)))", "X", "", "X^-T"),
        ("sum_i (y_i - sum_j X_{ij} w_j)^2", "w", "X: n x d; w: d", "-2 X^T (y - X w)"),
        ("sum_i sum_j W_{ij} (f_i - f_j)^2", "f", "W: n x n symmetric; f: n", "4 (W ones) .* f - 4 W f"),
        (
            "sum_i sum_j R_{ij} ||x_i - mu_j||^2",
            "mu_j",
            "X: n x d rows x_i; M: k x d rows mu_j",
            "-2 sum_i R_{ij} (x_i - mu_j)",
        ),
        ("x^3 + x^2 + x", "x", "x: scalar", "3 x^2 + 2 x + 1"),
        ("tr(X^40)", "X", "", "40 (X^T)^39"),
        ("||X w - y||^2", "w", "X: 60000 x 784", "2 X^T (X w - y)"),
        ("||X w + b||^2 + sum(X w + b)", "b", "X: 60000 x 784; b: scalar", "2 sum(X w + b) + 60000"),
        ("||r||^2", "r", "r = X w - y", "2 r"),
        ("-log(p_c)", "z", "z: k; c: index k; p = softmax(z)", "p - e_c"),
        ("-log(exp(z_c) / sum_j exp(z_j))", "z", "z: k; c: index k", "softmax(z) - e_c"),
        ("-sum_k y_k log(p_k)", "z_i", "z: n; y: n probability; p_k = exp(z_k) / sum_j exp(z_j)", "p_i - y_i"),
        (
            "-sum_i (y_i log(h(x_i)) + (1 - y_i) log(1 - h(x_i)))",
            "w",
            "X: n x d rows x_i; w: d; h(x) = 1 / (1 + exp(-w^T x))",
            "sum_i (h(x_i) - y_i) x_i",
        ),
        ("y log(1 / (1 + e^{-z})) + (1 - y) log(1 - 1 / (1 + e^{-z}))", "z", "y: scalar; z: scalar", "y - sigmoid(z)"),
        ("1 / (1 + exp(-z))", "z", "z: scalar", "exp(-z) / (1 + exp(-z))^2"),
        ("x / sqrt(1 + x^2)", "x", "x: scalar", "1 / (1 + x^2)^(3/2)"),
        ("x ./ (1 + x)", "x", "x: n", "diag(1 ./ (1 + x) .^ 2)"),
        ("x abs(x)", "x", "x: scalar", "2 abs(x)"),
        ("||relu(A x - b)||^2", "x", "", "2 A^T relu(A x - b)"),
        ("logsumexp(W^T x) - y^T W^T x", "W", "", "x (softmax(W^T x) - y)^T"),
    ],
)
def test_results_are_written_as_the_course_writes_them(formula, wrt, given, result):
    assert str(nk.derive(formula, wrt, given).result) == result


@pytest.mark.parametrize(
    ("formula", "wrt", "given", "method", "reason"),
    [
        ("log det(L L^T)", "L", "L: d x d", "differentials", "invert the product"),
        ("log(p / (1 - p))", "p", "p: scalar", "differentials", "common denominator"),
        ("(y - X w)^T D (y - X w)", "w", "D symmetric", "components", "D is symmetric"),
    ],
)
def test_a_step_names_what_it_rests_on(formula, wrt, given, method, reason):
    assert any(reason in step.reason for step in nk.derive(formula, wrt, given, method=method).steps)


def test_steps_read_back_under_the_reading():
    found = nk.derive("sum_i log(1 + exp(-y_i w^T x_i)) + ||r||^2", "w", SAMPLES + "; r = X w - y")
    for step in found.steps:
        assert nk.parse(str(step.formula), found.given).node is step.formula.node


def test_the_quadratic_form_by_entries_follows_the_notes():
    found = nk.derive("x^T A x", "x", "A symmetric", method="components")
    reasons = " | ".join(step.reason for step in found.steps)
    assert found.status == "proved"
    assert all(idea in reasons for idea in ("write out the entries", "Kronecker", "A is symmetric", "every k"))
    assert str(found.steps[-1].formula) == "2 A x"


def test_the_criterion_has_a_gradient_at_zero():
    found = nk.derive("sum_i max(0, -c^T y_i)", "c", "Y: n x d rows y_i")
    assert list(found.result.evaluate({"Y": [[1, 2], [3, 4]], "c": [0, 0]})) == [-4, -6]
    assert any("tie" in note for note in found.notes)


@pytest.mark.slow
@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_a_deep_network_stays_readable(activation):
    found = nk.derive(network(10, activation), "W_1")
    assert found.status == "proved"
    assert str(found.result) == "delta_1 x^T"
    assert max(len(str(step.formula)) for step in found.steps) < 70
    assert nk.parse(str(found.result), found.given).shape == found.wrt.shape


def test_a_formula_that_is_a_derivative_is_worked_out():
    assert str(nk.derive(r"\nabla_x^2 (x^T A x)").result) == "A + A^T"


def test_the_only_variable_need_not_be_named():
    assert str(nk.derive("||x||^2").result) == "2 x"
    assert str(nk.derive("J(w)", given="J(w) = a^T w").result) == "a"


def test_sympy_goes_in_and_comes_out():
    n = sympy.Symbol("n", integer=True, positive=True)
    A, x = sympy.MatrixSymbol("A", n, n), sympy.MatrixSymbol("x", n, 1)
    result = nk.derive(x.T * A * x, x).result.to_sympy()
    assert str(result.doit().expand()) in ("A*x + A.T*x", "A.T*x + A*x")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"formula": "x^T A x"}, "which variable"),
        ({"formula": "x^T A x", "wrt": "z"}, "z"),
        ({"formula": "A X", "wrt": "X"}, "three or more indices"),
        ({"formula": "A x", "wrt": "x", "order": 2}, "three or more indices"),
        ({"formula": "x^T x", "order": 3}, "order"),
        ({"formula": "x^T x", "method": "guess"}, "components"),
        ({"formula": "tr(X^50)", "method": "components"}, "too large to write out"),
        ({"formula": "a^T X^50 a", "wrt": "X"}, "only up to the exponent 9"),
        ({"formula": "2 + 3"}, "no variable"),
    ],
)
def test_bad_requests_name_their_cause(arguments, cause):
    with pytest.raises(nk.InputError, match=cause):
        nk.derive(**arguments)


def test_a_formula_that_exists_nowhere_has_no_result():
    found = nk.derive("log(-1 - x^T x)", "x")
    assert (found.status, found.result) == ("undecided", None)


@pytest.fixture
def faulty_rule(monkeypatch):
    """The squared norm, without its 2."""

    def halved(rule):
        return replace(rule, rewrite=lambda node, d: (c := rule.rewrite(node, d)) and build.mul(build.HALF, c))

    faulty = [halved(rule) if rule.name == "squared norm" else rule for rule in rules.BY_KIND[Power]]
    monkeypatch.setitem(rules.BY_KIND, Power, faulty)


def test_a_faulty_rule_is_caught_at_its_step(faulty_rule):
    found = nk.derive("||Y c - b||^2", "c")
    assert (found.status, found.result, bool(found), found.exit_code) == ("wrong", None, False, 1)
    assert found.steps[0].status == "wrong"
    assert "Result" not in str(found)


def test_finite_differences_catch_what_a_faulty_prover_lets_through(faulty_rule, monkeypatch):
    monkeypatch.setattr(Prover, "equal", lambda *_: True)
    found = nk.derive("||Y c - b||^2", "c")
    assert (found.status, found.result) == ("wrong", None)
    assert found.error > 0.1


def test_a_step_without_a_proof_says_tested(monkeypatch):
    monkeypatch.setattr(Prover, "equal", lambda *_: False)
    found = nk.derive("x^T A x", "x")
    assert (found.status, str(found.result)) == ("tested", "(A + A^T) x")
    assert "no proof" in str(found)


def test_the_command_shows_reading_steps_result_and_evidence():
    run = CliRunner().invoke(main, ["derive", "x^T A x", "--wrt", "x", "--given", "A symmetric"])
    assert run.exit_code == 0
    words = " ".join(run.output.split())
    assert all(part in words for part in ("n x n matrix", "product rule", "2 A x", "all sizes", "Finite differences"))


def test_the_command_prints_json_and_takes_a_leading_minus():
    run = CliRunner().invoke(main, ["derive", "-x^T x", "--json"])
    found = json.loads(run.output)
    assert (found["result"], found["status"], found["steps"][-1]["formula"]) == ("-2 x", "proved", "-2 x")


@pytest.mark.slow
@each_case("wider")
def test_formulas_beyond_the_course_are_proved_and_read_back(case):
    found = nk.derive(case["expr"], case["wrt"], case["given"], case["order"])
    assert found.status == "proved"
    assert len(found.steps) <= 12
    assert "answer" not in case or is_as_short(found.result, case["answer"])
    assert nk.parse(str(found.result), found.given).shape == found.result.shape


def test_the_spectral_norm_is_refused_by_its_name():
    with pytest.raises(nk.InputError, match="the spectral norm"):
        nk.derive("||A||_2", "A")
