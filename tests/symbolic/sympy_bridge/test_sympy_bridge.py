import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings

from outcomes.errors import InputError
from symbolic.formula import as_formula, read
from symbolic.terms import tree, walk
from tests.cases import each_case
from tests.symbolic.agreement import VALUES, reference
from tests.symbolic.strategies import formulas

n, m = sympy.symbols("n m", integer=True, positive=True)
i, j, t, s = sympy.symbols("i j t s")
A, B = sympy.MatrixSymbol("A", n, n), sympy.MatrixSymbol("B", m, n)
x, y = sympy.MatrixSymbol("x", n, 1), sympy.MatrixSymbol("y", n, 1)


@pytest.mark.slow
@settings(max_examples=100)
@given(formulas())
def test_out_and_in_again_keeps_the_value(formula):
    assume(not any(isinstance(node, tree.PseudoInverse) for node in walk.nodes(formula.node)))
    expected = reference(formula.node)
    back = as_formula(formula.to_sympy())
    assert back.shape == formula.shape
    np.testing.assert_allclose(back.evaluate(VALUES), expected, rtol=1e-6, atol=1e-7)


@each_case("derivatives")
def test_each_textbook_answer_goes_out_and_in(case):
    question = read(case["expr"], case["given"])
    back = as_formula(read(case["answer"], question.glossary).to_sympy(), question.glossary)
    np.testing.assert_allclose(back.evaluate(case["values"]), case["expected"], rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize(
    "text",
    [
        "2 X^T (X w - y) + b",
        "||X w - y||^2 / n + ||w||_1",
        "log det(X^T X) + tr((X^T X)^-2)",
        "sigmoid(X w) .* y ./ (1 + y .^ 2)",
        "diag(softmax(w)) - diag(diag(X^T X))",
        "sum_i max(0, 1 - y_i w^T x_i)",
        "sum_{i: w^T x_i <= 0} y_i x_i",
        "sum_i sum_{j: j < i} y_i y_j + prod_i y_i",
        "[X w > y] + relu(y) + max(y, X w)",
        "dot([w, b], [w, 1]) + y_2",
    ],
)
def test_sympy_itself_finds_the_same_value(text):
    formula = read(text, "X: 3 x 2 rows x_i; w: 2; y: 3; b: scalar; n: scalar")
    values = {"X": [[1, 2], [-3, 1], [0, -2]], "w": [2, -1], "y": [1, -2, 3], "b": 4, "n": 3}
    expr = formula.to_sympy()
    numbers = {
        v: sympy.ImmutableMatrix(values[v.name]) if v.is_Matrix else sympy.Integer(values[v.name])
        for v in expr.free_symbols
    }
    found = expr.xreplace(numbers).doit()
    found = np.array(found if formula.node.is_scalar else found.as_explicit().doit(), dtype=float)
    np.testing.assert_allclose(found.squeeze(), formula.evaluate(values))


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (x.T * A * x, "x^T A x"),
        ((x.T * y)[0, 0], "sum_i x_i y_i"),
        (sympy.Trace(B.T * B) / 2, "(1/2) tr(B^T B)"),
        (sympy.log(sympy.Determinant(A)), "log det(A)"),
        (A**-2 * x, "(A^-1)^2 x"),
        ((x.T * x) ** -1, "(x^T x)^-1"),
        (x.applyfunc(sympy.exp), "exp(x)"),
        (x.applyfunc(lambda v: v * sympy.sin(v)), "x .* sin(x)"),
        (sympy.Sum(x[i, 0] ** 2, (i, 0, n - 1)), "sum_i x_i^2"),
        (sympy.Sum(x[i - 1, 0], (i, 1, n)), "sum_i x_i"),
        (sympy.Sum(A[i, j], (j, 0, i - 1), (i, 0, n - 1)), "sum_i sum_{j < i} A_{ij}"),
        (sympy.Sum(A[i, j], (j, 0, i), (i, 0, n - 1)), "sum_i sum_{j <= i} A_{ij}"),
        (A[0, 1], "A_{1,2}"),
        (1 / (1 + sympy.exp(-t)), "1 / (1 + exp(-t))"),
        (0.1 * sympy.sqrt(t), "0.1 sqrt(t)"),
        (sympy.Piecewise((t, t > 0), (0, True)), "[t > 0] t"),
        (sympy.Matrix([[1, t], [s, 2]]), "[[1, t], [s, 2]]"),
        (sympy.Derivative(sympy.sin(t), t), "grad_t(sin(t))"),
        (sympy.Symbol(r"\theta_{0}") + sympy.Symbol("x1") * sympy.Symbol("λ"), "theta_0 + x_1 lambda"),
    ],
    ids=str,
)
def test_expressions_come_in_as_they_were_written(expr, text):
    formula = as_formula(expr)
    assert str(formula) == text
    assert read(str(formula), formula.given) == formula


def test_assumptions_and_declarations_become_properties():
    assert as_formula(sympy.log(sympy.Symbol("v", positive=True))).given == "v: scalar positive"
    assert as_formula(x.T * A * x, "A symmetric").glossary.symbols["A"].has("symmetric")
    assert read("log(v)", "v: scalar positive").to_sympy().args[0].is_positive


@pytest.mark.parametrize(
    ("expr", "cause"),
    [
        (sympy.I * t, "ImaginaryUnit has no meaning"),
        (sympy.oo, "Infinity has no meaning"),
        (sympy.gamma(t), "gamma has no meaning"),
        (sympy.Function("f")(t), "f has no meaning"),
        (sympy.Integral(t, t), "Integral has no meaning"),
        (sympy.Eq(t, 1), "Equality has no meaning"),
        (A**sympy.S.Half, "MatPow has no meaning"),
        (sympy.MatrixSymbol("Z", n**2, 1), "a size is a symbol"),
        (sympy.Sum(1 / i**2, (i, 1, sympy.oo)), "a size is a symbol"),
        (sympy.Piecewise((t, t > 0)), "needs a last branch"),
        (t + sympy.Symbol("t", positive=True), "both named t"),
        (sympy.Symbol("a + b"), "needs a name"),
        (sympy.Matrix([]), "has no meaning"),
    ],
    ids=str,
)
def test_what_has_no_meaning_here_is_refused(expr, cause):
    with pytest.raises(InputError, match=cause):
        as_formula(expr)


def test_a_pseudo_inverse_is_refused_with_a_way_out():
    with pytest.raises(InputError, match="full column rank"):
        read("pinv(A)", "A: m x n").to_sympy()


@pytest.mark.parametrize("half", ["1/2", 0.5, np.float32(0.5), Fraction(1, 2), Decimal("0.5"), sympy.S.Half], ids=repr)
def test_any_kind_of_number_is_a_formula(half):
    assert as_formula(half) == read("1/2")


@pytest.mark.parametrize("thing", [None, True, [1, 2], b"x", float("nan"), 1j], ids=repr)
def test_other_things_are_not_formulas(thing):
    with pytest.raises(InputError):
        as_formula(thing)


def test_text_does_not_load_sympy():
    code = (
        "import sys; from symbolic.formula import as_formula; as_formula('x^T x').latex; print('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "False"
