import re

import pytest
from hypothesis import given

from symbolic.formula import Formula, read
from symbolic.printing import readings
from symbolic.terms import build, names, tree
from symbolic.terms.glossary import Definition, Glossary
from tests.cases import load
from tests.symbolic.strategies import formulas

GIVEN = "X: n x d rows x_i; A: d x d; w: d; v: d; y: n; b: scalar; lambda: scalar; M: n subset"

SPELLINGS = [
    ("2 X^T (X w - y) + 2 lambda w", "2 Xᵀ (X w − y) + 2 λ w", r"2 X^\top (X w - y) + 2 \lambda w"),
    ("-(1/2) A^-1", "−(1/2) A⁻¹", r"-\frac{1}{2} A^{-1}"),
    ("(A + A^T) / 2", "(A + Aᵀ) / 2", r"\frac{A + A^\top}{2}"),
    ("w / ||w||", "w / ‖w‖", r"\frac{w}{\lVert w \rVert}"),
    ("||A||_F^2", "‖A‖_F²", r"\lVert A \rVert_F^2"),
    ("det(A) A^-T", "det(A) A⁻ᵀ", r"\det(A) A^{-\top}"),
    ("log det(A)", "log det(A)", r"\log \det(A)"),
    ("-sum_{i: w^T x_i <= 0} x_i", "−∑_{i: wᵀ xᵢ ≤ 0} xᵢ", r"-\sum_{i \,:\, w^\top x_i \le 0} x_i"),
    ("sum_{i in M} y_i w^T x_i", "∑_{i ∈ M} yᵢ wᵀ xᵢ", r"\sum_{i \in M} y_i w^\top x_i"),
    ("(sum_i y_i) w", "(∑ᵢ yᵢ) w", r"\left( \sum_{i=1}^n y_i \right) w"),
    ("y .* [X w > 0]", "y ⊙ [X w > 0]", r"y \odot \mathbf{1}[X w > 0]"),
    ("1 - sigmoid(y) .^ 2", "1 − σ(y) .^ 2", r"1 - \sigma(y)^{\circ 2}"),
    ("X^T X + (1/n) I", "Xᵀ X + (1/n) I", r"X^\top X + \frac{1}{n} I"),
    ("(w^T v) w", "(wᵀ v) w", r"(w^\top v) w"),
    ("0.01 exp(-b)", "0.01 exp(−b)", "0.01 e^{-b}"),
    ("I_d", "I_d", "I_d"),
    ("X^T ones", "Xᵀ ones", r"X^\top \mathbf{1}"),
    ("3 * 2^b", "3 · 2^b", r"3 \cdot 2^b"),
]


@pytest.mark.parametrize(("plain", "unicode", "latex"), SPELLINGS)
def test_spelling(plain, unicode, latex):
    formula = read(plain, GIVEN)
    assert (str(formula), formula.unicode, formula.latex) == (plain, unicode, latex)


def test_textbook_answers_print_no_longer_than_they_were_written():
    cases = load("derivatives")
    printed = [str(read(case["answer"], read(case["expr"], case["given"]).glossary)) for case in cases]
    lengths = [[len(t.replace(" ", "")) for t in (text, c["answer"])] for text, c in zip(printed, cases, strict=True)]
    assert all(ours <= theirs + 2 for ours, theirs in lengths)
    assert sum(ours for ours, _ in lengths) <= sum(theirs for _, theirs in lengths)


def test_latex_keeps_the_authors_dress_without_double_scripts():
    formula = read(r"\sum_i y^{(i)} \bar{\theta}^T x^{(i)} {x^{(i)}}^T w^*", "X: n x d rows x_i; y: n")
    assert formula.latex == r"\sum_{i=1}^n y^{(i)} (\bar{\theta}^\top x^{(i)}) ((x^{(i)})^\top w^*)"


def test_sigma_is_not_the_sigmoid_where_it_is_a_name():
    assert read("sigmoid(sigma)", "sigma: scalar").latex == r"\operatorname{sigmoid}(\sigma)"


@given(formulas())
def test_plain_text_and_latex_are_ascii_and_latex_is_balanced(formula):
    latex = formula.latex
    assert (str(formula) + latex).isascii()
    assert (latex.count("{"), latex.count(r"\left")) == (latex.count("}"), latex.count(r"\right"))
    assert not re.search(r"\^(\w|\\top|\{[^{}]*\})\^|_(\w|\{[^{}]*\})_", latex)


def test_a_definition_prints_without_being_written_out():
    node, glossary = build.symbol("x", "n"), Glossary()
    for layer in range(200):
        definition = Definition(f"a_{layer}", build.add(node, tree.Apply("tanh", node)))
        node, glossary = tree.Named(definition.name, definition.body, (), ()), glossary.defining(definition)
    formula = Formula(node, glossary)
    assert str(formula) == "a_199"
    assert formula.given.endswith("a_199 = a_198 + tanh(a_198)")


def test_readings_say_what_was_declared_and_what_was_inferred():
    formula = read("r^T B r + y_i", "X: n x d rows x_i; w: d; y: n signs; r = X w - y")
    assert readings(formula.glossary, formula.node) == [
        "X is an n x d matrix; x_i is its row i, as a column",
        "w is a vector of length d",
        "y is a vector of length n, with entries +1 or -1",
        "B is an n x n matrix (shape inferred)",
        "i is any index from 1 to n",
        "r stands for X w - y, a vector of length n",
    ]


@pytest.mark.parametrize(
    ("name", "latex", "unicode", "identifier"),
    [
        ("lambda", r"\lambda", "λ", "lambda_"),
        ("W_12", "W_{12}", "W₁₂", "W_12"),
        ("x_bar", r"\bar{x}", "x̄", "x_bar"),
        ("theta_old", r"\theta_{\mathrm{old}}", "θ_{old}", "theta_old"),
        ("c_{k+1}", "c_{k+1}", "cₖ₊₁", "c_k_plus_1"),
        ("h_theta", r"h_{\theta}", "h_θ", "h_theta"),
    ],
)
def test_names(name, latex, unicode, identifier):
    assert (names.latex(name), names.unicode(name), names.identifier(name)) == (latex, unicode, identifier)
