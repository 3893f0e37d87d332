import inspect
import runpy

import numpy as np
import pytest
from hypothesis import given, settings

from outcomes.errors import InputError
from symbolic.formula import Formula, read
from symbolic.terms import build
from symbolic.terms.functions import FUNCTIONS, Function
from symbolic.terms.names import identifier
from symbolic.terms.tree import Apply
from tests.cases import each_case
from tests.symbolic.agreement import VALUES, reference
from tests.symbolic.strategies import formulas


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Save a formula's source as a user would, and call it with the values that it asks for."""
    path = tmp_path_factory.mktemp("source") / "formula.py"

    def call(formula, values):
        path.write_text(formula.to_numpy(), encoding="utf-8")
        function = runpy.run_path(str(path))["f"]
        by_argument = {identifier(name): value for name, value in values.items()}
        return function(**{name: by_argument[name] for name in inspect.signature(function).parameters})

    return call


@pytest.mark.slow
@settings(max_examples=200)
@given(formula=formulas())
def test_source_computes_the_value(run, formula):
    expected = reference(formula.node)
    found = run(formula, VALUES)
    assert np.shape(found) == expected.shape
    np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-7)


@each_case("derivatives")
def test_source_of_each_textbook_answer(run, case):
    answer = read(case["answer"], read(case["expr"], case["given"]).glossary)
    sizes = {
        letter: size
        for name, symbol in answer.glossary.symbols.items()
        for letter, size in zip(symbol.shape, np.shape(case["values"].get(name, 0)), strict=False)
        if isinstance(letter, str)
    }
    np.testing.assert_allclose(run(answer, sizes | case["values"]), case["expected"], rtol=1e-4, atol=1e-5)


def test_source_reads_as_a_person_would_write_it():
    formula = read("(2/n) X^T r + lambda w", "X: n x d; w: d; y: n; lambda: scalar; r = X w - y")
    lines = formula.to_numpy("gradient").splitlines()
    assert "def gradient(X, w, y, lambda_):" in lines
    assert lines[-3:] == ["    n = X.shape[0]", "    r = X @ w - y", "    return (2 / n) * X.T @ r + lambda_ * w"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sigmoid(z)", [0, 1]),
        ("softmax(z)", [0, 1]),
        ("logsumexp(z)", 1000),
        ("log(1 + exp(z))", [0, 1000]),
        ("log(sigmoid(z))", [-1000, 0]),
        ("log(softmax(z))", [-2000, 0]),
    ],
)
def test_large_arguments_do_not_overflow(run, text, expected):
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        np.testing.assert_allclose(run(read(text, "z: n"), {"z": [-1000, 1000]}), expected)


def test_a_system_is_solved_and_not_inverted():
    source = read("(X^T X)^-1 X^T y", "X: n x d; y: n").to_numpy()
    assert source.endswith("return np.linalg.solve(X.T @ X, X.T @ y)\n")


def test_a_free_index_counts_from_one(run):
    assert run(read("i x_i", "x: n; i: index n"), {"x": [5, 7], "i": 2}) == 14


def test_an_empty_sum_keeps_its_shape(run):
    formula = read("sum_{i: c^T y_i <= 0} y_i", "Y: n x d rows y_i; c: d")
    assert run(formula, {"Y": [[1, 2]], "c": [1, 1]}).tolist() == [0, 0]


def test_a_derivative_is_worked_out(run):
    assert run(read("grad_x(x^T x)", "x: n"), {"x": [1, 2]}).tolist() == [2, 4]


def test_source_of_a_deep_network_grows_with_its_definitions():
    layers = "; ".join(f"a_{k + 1} = tanh(a_{k}) + a_{k}" for k in range(30))
    assert len(read("a_30", f"a_0: n; {layers}").to_numpy()) < 2000


@pytest.mark.parametrize("name", ["np", "lambda", "two words", ""])
def test_the_function_needs_a_usable_name(name):
    with pytest.raises(InputError, match="cannot be the name"):
        read("x").to_numpy(name)


def test_a_new_row_of_the_function_table_needs_nothing_else(run, monkeypatch):
    cube = Function("cube", "", lambda u: build.mul(build.number(3), build.power(u, 2)), lambda u: build.power(u, 3))
    monkeypatch.setitem(FUNCTIONS, "cube", cube)
    assert list(run(Formula(Apply("cube", build.symbol("x", "n"))), {"x": [1, 2]})) == [1, 8]


FURTHER = {"x": [3.0, -4.0, 0.5], "A": [[1.0, -2.0, 0.0], [3.0, 4.0, 1.0], [0.5, 0.0, 2.0]], "t": 0.7, "k": 2}


@pytest.mark.parametrize(
    "text",
    [
        "sum_{i=1}^{n-1} (x_{i+1} - x_i)^2 + x_n + x_{n-1} + x_k",
        "sum_{j=0}^k t^j / j! + prod_{j=k}^{n+1} (t + j) + binom(n, k) + Gamma(t)",
        "sum_{j=3}^k j x + (prod_{j=1}^k (A + j A^T)) x",
        "A^k x",
        "sum_{j=0}^k (exp(j t) + sin(j t)) / (1 + (exp(j t) + sin(j t))^2)",
        "t + int_0^t (exp(-t^2) + sin(t)) (1 + (exp(-t^2) + sin(t))^2) dt + int_0^inf exp(-s) ds",
        "max_i(x_i) - min_{j: j != 2}(x_j) + argmin_i(x_i) + argmax_i(x_i^2)",
        "||x||_inf + ||A||_inf + ||A||_2 + cbrt(-t)",
        "softmax(A) [x_1, ..., x_n]^T",
    ],
)
def test_source_of_ranges_integrals_and_derived_kinds(run, text):
    formula = read(text, "x: n; A: n x n; t: scalar; k: natural")
    np.testing.assert_allclose(run(formula, FURTHER | {"n": 3}), formula.evaluate(FURTHER))


def test_unnamed_functions_and_sequences_are_arguments(run):
    formula = read("grad_t(g(t^2)) + sum_{j=1}^2 tr(A_j)", "A_j: 2 x 2; t: scalar")
    assert run(formula, {"t": 3, "dg": lambda z: z + 1, "A": lambda j: j * np.eye(2)}) == 66


@pytest.mark.parametrize("text", ["lim_{t -> 0} t", "sum_{k=0}^inf t^k", "min_t(t^2)"])
def test_what_has_no_source_is_named(text):
    with pytest.raises(InputError, match="no NumPy form"):
        read(text).to_numpy()
