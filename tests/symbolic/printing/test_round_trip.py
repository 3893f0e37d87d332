"""Printing and then reading gives the same tree, in every dialect."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.formula import Formula, read
from symbolic.terms import build, tree
from symbolic.terms.shapes import SCALAR
from tests.cases import each_case
from tests.symbolic.strategies import GLOSSARY, SYMBOLS, VARIABLES, formulas, trees


def assert_reads_back(formula):
    declarations = formula.given
    for text in (str(formula), formula.latex, formula.unicode):
        back = read(text, declarations)
        assert back.node is formula.node, f"{text} came back as {back}"


@pytest.mark.slow
@settings(max_examples=200)
@given(formulas())
def test_random_trees(formula):
    assert_reads_back(formula)


@given(formulas(indices=[tree.Index("i", "n"), tree.Index("j", "d")], depth=2))
def test_free_indices(formula):
    assert_reads_back(formula)


@st.composite
def derivatives(draw):
    variable = draw(st.sampled_from([*VARIABLES, build.entry(SYMBOLS["w"], tree.Index("t", "d"))]))
    by_matrix = 1 not in variable.shape
    arg = draw(trees(SCALAR if by_matrix else draw(st.sampled_from([SCALAR, ("k", 1)])), depth=2))
    order = 1 if by_matrix or not arg.is_scalar else draw(st.integers(1, 2))
    at = draw(st.none() | trees(variable.shape, depth=1)) if isinstance(variable, tree.Symbol) else None
    return tree.Derivative(arg, variable, order, at)


@st.composite
def placed(draw, parts):
    """A part by itself, or where brackets may be needed round it."""
    node, scalar = draw(parts), draw(trees(SCALAR, depth=1))
    places = [node, build.mul(scalar, node), build.mul(node, scalar), build.transpose(node), build.sub(node, node)]
    return Formula(draw(st.sampled_from([*places, build.div(node, scalar), build.power(node, 2)])), GLOSSARY)


@given(placed(derivatives()))
def test_derivatives(formula):
    assert_reads_back(formula)


@given(placed(st.builds(tree.Differential, trees(depth=2), st.sampled_from(VARIABLES))))
def test_differentials(formula):
    assert_reads_back(formula)


@each_case("derivatives")
def test_questions_and_answers(case):
    question = read(case["expr"], case["given"])
    assert_reads_back(question)
    assert_reads_back(read(case["answer"], question.given))


@pytest.mark.parametrize(
    ("text", "declarations"),
    [
        ("argmin_c(||Y c - b||^2)", ""),
        (r"\hat{y}^T w^* + \bar{x}^T x", "x: n"),
        (r"\theta^{(k+1)} - \theta^{(k)} + c_{k+1}", "theta^(k+1): d; theta^(k): d; c_{k+1}: d"),
        (r"\sum_i \hat{y}_i w^*_i", "y_hat: n; w_star: n"),
        ("sum_i sum_j (W_1)_{ij} (b_1)_i", "W_1: m x n; b_1: m"),
        (r"\sum_i \sum_j x_j^{(i)} y^{(i)}", "X: n x d rows x_i; y: n"),
        ("(x)_1 + x_1 + x_2", "x: n; x_1: scalar"),
        (r"\sigma'(z) .* z", "z: n"),
        ("sigma sigmoid(z) + e exp(z)", "z: scalar; sigma: scalar; e: scalar"),
        ("delta I_{ij} + e^T I_{:,j}", "delta: scalar; e: n; i: index n; j: index n"),
        ("prod_{i=1}^k (e_i)_i", "x: k"),
        ("A_{p,i} + A_{i,n}", "A: m x m; p: index m; i: index m; n: index m"),
        ("2 eta d(eta)", "eta: scalar; deta: differential"),
        ("x^{-1 T} + exp(T) + exp(-T)", "x: scalar; T: scalar"),
        (r"\sum_i \hat{y}^{(i)}", r"X: n x d rows x_i; w: d; \hat{y}_i = w^T x_i"),
        ("sum_i x_bar_i x_i", "x: n; x_bar: n"),
        ("grad_x(q(x))", "x: n; q(x) = x^T x"),
        ("I eye(n)", "I: n x n"),
        ("x^{T} + x^{k + 1} + x^k + 2^x", "x: scalar; k: scalar; T: scalar"),
        ("loss (1 + rate)", "loss: scalar; rate: scalar"),
        (r"h_\theta(x) + \ell(v)", r"x: d; v: d; theta: d; h_\theta(x) := \theta^T x; \ell(w) = w^T w"),
        (r"\mathcal{L} (1 + b)", r"w: d; b: scalar; \mathcal{L} = w^T w"),
        ("J * (1 + b)", "w: d; b: scalar; J(w) = w^T w"),
        ("grad_r(r^T r)", "X: n x d; w: d; y: n; r = X w - y"),
        ("grad_{x_i}(w^T x_i)", "X: n x d rows x_i; w: d; i: index n"),
        ("d (1 + b) tr(dX) + d(b tr(X))", "X: d x d; b: scalar; dX: differential"),
        ("norm(x / norm(x)) + abs(abs(b) - 1) + sum(abs(A))", "x: n; b: scalar; A: n x n"),
    ],
)
def test_names_and_notations_that_could_be_mistaken(text, declarations):
    assert_reads_back(read(text, declarations))
