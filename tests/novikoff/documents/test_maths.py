import re

import pytest
from hypothesis import given

from novikoff.documents.glyphs import draw
from novikoff.documents.maths.breaking import break_lines
from novikoff.documents.maths.linear import linear
from novikoff.documents.maths.measure import width
from novikoff.documents.maths.symbols import ACCENTS, OPERATORS, SYMBOLS
from novikoff.documents.maths.syntax import FONTS, parse
from tests.novikoff.documents.samples import LONG_SUM
from tests.symbolic.strategies import formulas as random_formulas

FORMS = [
    (r"x^{\top} A x", "xᵀ A x", "x^T A x"),
    (r"-\frac{1}{2} x - y", "−(1/2) x − y", "-(1/2) x - y"),
    (r"\frac{a + b}{2 n}", "(a + b)/(2 n)", "(a + b)/(2 n)"),
    (r"\frac{a}{\lVert x + y \rVert^2}", "a/‖x + y‖²", "a/||x + y||^2"),
    (r"\frac{\frac{a}{b}}{c}", "(a/b)/c", "(a/b)/c"),
    (r"\left(\frac{R}{\gamma}\right)^2", "(R/γ)²", "(R/gamma)^2"),
    (r"|a| - |-b|", "|a| − |−b|", "|a| - |-b|"),
    (r"\sum_{i \in M} y_i", "∑_{i∈M} yᵢ", "sum_{i in M} y_i"),
    (r"\hat{y}_i \ne \sigma'(z)", "y\u0302ᵢ ≠ σ′(z)", "y_hat_i != sigma'(z)"),
    (r"\log\det A", "log det A", "log det A"),
    (r"e^{-\theta x}", "e^{−θ x}", "e^{-theta x}"),
    (r"\sqrt{a + b}", "√(a + b)", "sqrt(a + b)"),
    (r"\begin{bmatrix} 1 \\ -2 \end{bmatrix}", "[1, −2]ᵀ", "[1, -2]^T"),
    (r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}", "[[1, 2], [3, 4]]", "[[1, 2], [3, 4]]"),
    (r"A \in \mathbb{R}^{m \times n}", "A ∈ ℝ^{m×n}", "A in R^{m x n}"),
    (r"k \le K \text{ for all } k", "k ≤ K for all k", "k <= K for all k"),
]


@pytest.mark.parametrize(("latex", "unicode", "ascii"), FORMS)
def test_linear_forms(latex, unicode, ascii):
    assert (linear(latex), linear(latex, ascii=True)) == (unicode, ascii)


@pytest.mark.parametrize("latex", [r"\input{secret}", r"\frac{1}", r"\left( x", "{x", r"\begin{tikzpicture}"])
def test_what_is_not_understood_is_an_error(latex):
    with pytest.raises(ValueError, match="LaTeX"):
        parse(latex)


def test_every_symbol_is_typeset():
    formulas = [f"a {command} b" for command in SYMBOLS] + [f"\\{name}_n x" for name in OPERATORS]
    formulas += [command + "{x}" for command in [*ACCENTS, *FONTS, r"\boxed", r"\underbrace", r"\mathbin"]]
    formulas += [r"\sum_{\substack{i \\ j}} \binom{n}{k} \overset{?}{=} \not\in \bigl| x \bigr|", "{}^2 x"]
    pictures = draw([(formula, True) for formula in formulas])
    assert len(pictures.formulas) == len(formulas)
    assert all("<use" in picture for picture in pictures.formulas)
    assert all(linear(formula, ascii=True).isascii() for formula in formulas)


def typeset_widths(formulas):
    pictures = draw([(formula, True) for formula in formulas]).formulas
    return [float(re.search(r'viewBox="0 0 ([\d.]+)', picture)[1]) / 10 for picture in pictures]


def test_estimated_widths_are_near_the_true_ones():
    formulas = [LONG_SUM, " + ".join(latex for latex, _, _ in FORMS)]
    for formula, true in zip(formulas, typeset_widths(formulas), strict=True):
        assert 0.97 < width(formula) / true < 1.2


@pytest.mark.parametrize(
    "latex",
    [
        LONG_SUM,
        rf"2 \operatorname{{tr}}\left({LONG_SUM}\right)^2",
        rf"\frac{{{LONG_SUM}}}{{\sqrt{{{LONG_SUM}}}}}",
        " ".join([r"\left(A + B\right)^{-1}"] * 14),
    ],
    ids=["sum", "bracket", "fraction", "product"],
)
def test_broken_lines_fit_and_lose_nothing(latex):
    lines = break_lines(latex, 25)
    assert max(typeset_widths(lines)) <= 25
    assert re.findall("[ABWx+-]", re.sub(r"\\\w+", "", "".join(lines))) == re.findall("[ABWx+-]", latex)


@pytest.mark.slow
@given(random_formulas(depth=4))
def test_any_formula_is_typeset_however_it_is_broken(formula):
    assert min(typeset_widths(break_lines(formula.latex, 12))) > 0


def test_lines_break_outside_brackets_first():
    assert all(line.startswith("{}+ \\left(") for line in break_lines(LONG_SUM, 25)[1:])
