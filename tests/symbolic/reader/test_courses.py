"""Formulas as course notes, code and word processors write them."""

import numpy as np
import pytest

from outcomes.errors import InputError
from symbolic.formula import Formula, read, read_answer
from symbolic.printing.sentence import Sentence
from symbolic.reader import IllShaped, read_variable, split_chain
from symbolic.terms import build, tree
from symbolic.terms.glossary import Glossary

DATA = "X: n x d; w: d; y: n; b: scalar"


@pytest.mark.parametrize(
    ("text", "given", "plain"),
    [
        (r"X w + b\mathbf{1}", DATA, "X w + b ones"),
        ("1^T y + 1' X w", DATA, "ones^T y + ones^T X w"),
        ("b1[b > 0]", DATA, "b [b > 0]"),
        ("X_{tr} w - y_{tr}", "X_{tr}: n x d; y_tr: n", "X_tr w - y_tr"),
        ("max(w_max, tr(X_tr))", "w_max: scalar; X_tr: n x n", "max(w_max, tr(X_tr))"),
        ("X^T 1", DATA, "X^T ones"),
        ("y - 1 1^T y", DATA, "y - ones (ones^T y)"),
        ("X.' * y + X⊤y", DATA, "X^T y + X^T y"),
        ("((X.dot(w) - y)**2).sum()  # the loss", DATA, "sum((X w - y) .^ 2)"),
        ("np.square(y).mean()", DATA, "sum(y .^ 2) / n"),
        ("np.sum(y * np.log(y))", DATA, "sum(y .* log(y))"),
        ("np.linalg.solve(X.T @ X, w)", DATA, "(X^T X)^-1 w"),
        ("np.linalg.norm(X, 'fro')", DATA, "||X||_F"),
        ("∑_(i=1)^n▒〖y_i b〗", DATA, "sum_i y_i b"),
        ("Σᵢ yᵢ + Σ_{i=1}^n y_i", DATA, "sum_i y_i + sum_i y_i"),
        (r"\sum_{i=1,\dots,n} y_i + \sum_{i \in \{1,\ldots,n\}} y_i", DATA, "sum_i y_i + sum_i y_i"),
        (r"\sum_1^n y_i", DATA, "sum_i y_i"),
        (r"\sum y_i \sum y_i", DATA, "sum_i y_i sum_i y_i"),
        (r"\sum_j y_j + \sum_{i<j} y_i y_j", DATA, "sum_j y_j + sum_i sum_{j: i < j} y_i y_j"),
        (r"\text{sech}^2(b) + \sec b", DATA, "(1 / cosh(b))^2 + 1 / cos(b)"),
        ("d(b^2)/db", DATA, "grad_b(b^2)"),
        (r"\nabla_{ww}^2 w^T w", DATA, "hess_w(w^T w)"),
        (r"\arg\min_{w \in \mathbb{R}^d} w^T w", DATA, "argmin_w(w^T w)"),
        (r"\sum_i a_{i1}", "A: n x n", "sum_i A_{i,1}"),
        (r"\bar{x}_1 + x_1", "", "x_bar_1 + x_1"),
        (r"\operatorname{tr} AB", "A: m x n; B: n x m", "tr(A B)"),
        (r"\operatorname{tr} AB", "A, B: n x n", "tr(A) B"),
        (r"\sum_{y \in M} c^T y", "", "sum_{i in M} c^T y_i"),
        (r"\frac{1}{|M|} \sum_{i \in M} x_i", "", "(1 / sum(M)) sum_{i in M} x_i"),
        (r"\sum_{i \in \text{wrong}} x_i", "", "sum_{i in wrong} x_i"),
        ("h(x)", r"h_\theta(x) = \theta^T x", "h_theta(x)"),
        (r"\bar x", r"\bar x=\frac1n\sum_{i=1}^nx_i", "x_bar"),
    ],
)
def test_readings(text, given, plain):
    assert str(read(text, given)) == plain


@pytest.mark.parametrize(
    ("text", "variable", "reading"),
    [
        (r"\frac{\beta}{2} \|t - \Phi w\|^2", "w", "beta: scalar; t: n; Phi: n x d; w: d"),
        (r"\frac{ND}{2} - \frac{N}{2} \ln|\Sigma|", "Sigma", "N: scalar; D: scalar; Sigma: n x n"),
        (r"\frac1n \|W \theta - T\|^2", "theta", "W: n x d; theta: d; T: n"),
        (r"\log \sum_j e^{z_j} - z_k", "z", "z: n; k: index n"),
        ("logsumexp(z) - z_k", "z", "z: n; k: index n"),
        (r"e^{z_k} / \sum_j e^{z_j}", "z_k", "z: n; k: index n"),
        ("x_k^2 + sum(x)", "x_k", "x: n; k: index n"),
        (r"\sigma(wx + b)", "w", "w: d; x: d; b: scalar"),
        (r"\sum_i x_i \log\theta - n \theta", "theta", "x: n; theta: scalar"),
        ("A_{kk} + tr(A)", None, "A: n x n; k: index n"),
        ("||c - c_k||^2", "c", "c: n; c_k: n"),
        (r"\sum_k N_k \log \pi_k", "pi", "N: n; pi: n"),
        (r"\mathrm{tr} AB", "A", "A: n x m; B: m x n"),
        (r"\sum_i y^{(i)} x^{(i)}", None, "y: n; X: n x d rows x_i"),
    ],
)
def test_inferred_shapes(text, variable, reading):
    assert read(text, variable=variable).given == reading


@pytest.mark.parametrize(
    ("given", "reading"),
    [
        (r"A \in \mathbb{R}^{n \times n} \text{ is symmetric}", "A: n x n symmetric"),
        (r"A \in \mathbb{S}^n_{++}", "A: n x n positive definite"),
        ("A ∈ ℝᵐˣⁿ", "A: m x n"),
    ],
)
def test_declarations(given, reading):
    assert read("A", given).given == reading


@pytest.mark.parametrize(
    ("rows", "function"),
    [
        (r"z^2 & \text{if } z > 0 \\ 0 & \text{otherwise}", lambda z: z * z * (z > 0)),
        (r"-1, & z < -1, \\ z, & -1 \le z \le 1, \\ 1, & \text{o.w.}", lambda z: np.clip(z, -1, 1)),
        (r"1 & \text{for $z > 1$} \\ 2 & z > 0 \\", lambda z: 1 if z > 1 else 2 if z > 0 else 0),
        (r"3 & z > -1 \text{ and } z < 1 \\ z & else", lambda z: 3 if abs(z) < 1 else z),
        (r"\log z & z > 0 \\ \sqrt{-z} & z \le 0", lambda z: np.log(z) if z > 0 else np.sqrt(-z)),
    ],
)
@pytest.mark.parametrize("frame", [r"\begin{cases} # \end{cases}", r"\left\{ \begin{array}{ll} # \end{array} \right."])
def test_cases(frame, rows, function):
    formula, points = read(frame.replace("#", rows)), [-2, -1, -0.5, 0, 0.5, 1, 2]
    assert [formula.evaluate({"z": z}) for z in points] == pytest.approx([function(z) for z in points])


@pytest.mark.parametrize("text", ["W_{hh} h + W_{xh} x", "w_{ML}^T x", "tr(X_{tr})"])
def test_a_label_of_two_letters_reads_back(text):
    formula = read(text)
    assert read(str(formula), formula.given).node is read(formula.latex, formula.given).node is formula.node


def test_too_many_cases():
    with pytest.raises(InputError, match="the limit is 20"):
        read(r"\begin{cases}" + r"1 & z > 0 \\" * 21 + r"\end{cases}")


def test_a_defined_function_has_its_derivative_at_each_entry():
    assert read("g'(x)", "x: n; g(z) = z^3").evaluate({"x": [1, 2]}) == pytest.approx([3, 12])


def test_the_gradient_of_a_function_of_several_numbers():
    given = "f(x, y) = x^2 y"
    assert read(r"\nabla f(2, 3)", given).evaluate({}) == pytest.approx([12, 4])
    assert read(r"\nabla^2 f", given).evaluate({"x": 2, "y": 3}) == pytest.approx(np.array([[6, 4], [4, 0]]))


@pytest.mark.parametrize(("variable", "sizes"), [("x_k", ["n"]), ("A_{ij}", ["m", "n"])])
def test_a_variable_with_fresh_indices(variable, sizes):
    formula = read("sum(A x)", "x: n; A: m x n", variable=variable)
    assert [index.size for index in read_variable(variable, formula).children[1:]] == sizes


@pytest.mark.parametrize("answer", [r"\operatorname{tr} XX^T", "sum(y * y)"])
def test_an_answer_gets_none_of_this_lenience(answer):
    with pytest.raises(IllShaped):
        read_answer(answer, read("0", DATA).glossary)


def test_a_term_outside_its_sum_is_pointed_out():
    (note,) = read(r"\sum_i a_i + b_i").glossary.notes
    assert isinstance(note, Sentence)
    assert note.startswith("i also stands outside its sum")
    assert read(r"\sum_i a_i + \sum_i w^T x_i").glossary.notes == ()


def test_a_step_by_definition_is_a_step():
    sides = split_chain(r"a \stackrel{\text{def}}{=} b \stackrel{\text{def}}{=} c").sides
    assert [side.relation for side in sides] == ["", ":=", "="]


def test_a_size_that_no_shape_holds_is_declared():
    formula = read("p x", "x: n; p: size")
    assert read(str(formula), formula.given).node is formula.node


def test_a_number_added_to_a_matrix_prints_as_text_that_reads():
    A = build.symbol("A", 2, 2)
    formula = Formula(tree.Add((A, build.TWO)), Glossary({"A": A}))
    assert read(str(formula), formula.given).evaluate({"A": np.eye(2)}).tolist() == [[3, 2], [2, 3]]
