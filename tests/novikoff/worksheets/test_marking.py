"""What stands round a right value: its dress, its label, its names, and work that is left in it."""

import pytest

import novikoff as nk
from novikoff.worksheets.sheet import parse_worksheet
from tests.novikoff.worksheets.test_asks import question

ROWS = "given = 'X: n x d rows x_i; y: n'\nreference = 'grad_w(sum_i (w^T x_i - y_i)^2)'"
NAMED = "given = 'X: n x d; y: n; w: d; J(w) = ||X w - y||^2'\nreference = 'grad_w(J)'"
CHAIN = ROWS + "\nask = 'chain'"
HESSIAN = "given = 'A: n x n; x: n'\nreference = 'hess_x(x^T A x)'"
OUTER = "given = 'W: n x n; a, b: n'\nreference = 'grad_W(a^T W b)'"
MIXED = "given = 'x, y: scalar'\nreference = 'd/dy(d/dx(x^2 y))'"
FIRST = "given = 'w: 3'\nreference = '\\frac{\\partial}{\\partial w_1} w^T w'"
LEAST = "ask = 'minimizer'\ngiven = 'X: n x d; y: n'\nreference = 'argmin_w(||X w - y||^2)'"
COIN = """ask = 'maximizer'
given = '0 < p < 1; 0 < k < n; n, k, p: scalar'
reference = 'argmax_p(k log(p) + (n - k) log(1 - p))'"""
LOWEST = "given = 'x: scalar'\nreference = 'min_x(x^2 - 2 x)'"
PLANE = "ask = 'lagrangian'\ngiven = 'w, a: d'\nreference = 'min_{w: a^T w = 1} 1/2 ||w||^2'"
BERNOULLI = "given = 'X ~ Bernoulli(p)'\nreference = 'Var(X)'"
SCALED = "given = 'X random; a, b: scalar'\nreference = 'Var(a X + b)'"
SPREAD = "given = 'X random'\nreference = 'Var(X)'"
INTEGRAL = "given = 'a > 0'\nreference = '\\int_0^\\infty x e^{-a x} dx'"
LIMIT = "reference = 'lim_{h -> 0} sin(h)/h'"
CUBE = "given = 'x: scalar'\nreference = 'd/dx(x^3)'"
LOG = "reference = 'log(2)'\ndecimals = 3"
PAIR = "reference = '[1/3, -2/3]'\ndecimals = 2"
SLOPE = "2 X^T (X w - y)"
ENTRY = r"2 \sum_i (w^T x_i - y_i) x_{ij}"


def mark(keys, answer):
    outcome = question(keys).judge(answer)
    return "right" if outcome.is_right else outcome.label


@pytest.mark.parametrize(
    ("keys", "answer", "expected"),
    [
        (LOG, r"\boxed{0.693}", "right"),
        (LOG, r"\mathbf{0.693}", "right"),
        (LOG, r"0.693 \text{ nats}", "right"),
        (LOG, r"0.693 \text{ (3 d.p.)}", "right"),
        (LOG, r"0.693 \quad", "right"),
        (LOG, r"6.93 \times 10^{-1}", "right"),
        (LOG, r"\ln 2 \approx \boxed{0.693}", "right"),
        (LOG, r"0.693\,147", "right"),
        (LOG, r"\boxed{0.69}", "rounding"),
        (LOG, r"\boxed{\ln 2}", "unfinished"),
        (LOG, r"\frac{693}{1000}", "unfinished"),
        (LOG, "693/1000", "unfinished"),
        (LOG, "0.7 - 0.007", "unfinished"),
        (LOG, "2 (0.3465)", "unfinished"),
        ("reference = '1234.5 * 2'\ndecimals = 0", r"2\,469", "right"),
        (PAIR, r"\boxed{\begin{pmatrix} 0.33 \\ -0.67 \end{pmatrix}}", "right"),
        (PAIR, r"\left[0.33, -6.7 \cdot 10^{-1}\right]^\top", "right"),
        (PAIR, r"\mathbf{0.33}, \mathbf{-0.67}", "right"),
        (PAIR, r"[0.33, -\frac23]", "unfinished"),
    ],
)
def test_decimals_are_told_by_what_was_read(keys, answer, expected):
    assert mark(keys, answer) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "copies", "solution"),
    [
        (BERNOULLI, ["Var(X)", "E[X^2] - E[X]^2", "let v = Var(X); v"], "p (1 - p)"),
        (SCALED, ["Var(aX+b)", "Var(b + a X)", "Var(a X)"], "a^2 Var(X)"),
        (SCALED, [], "a^2 (E[X^2] - E[X]^2)"),
        ("given = 'X, Y independent'\nreference = 'Var(X - Y)'", ["Var(X - Y)"], "Var(X) + Var(Y)"),
        ("given = 'x: d; x random; A: m x d'\nreference = 'Var(A x)'", ["Var(A x)"], "A Var(x) A^T"),
        ("given = 'X ~ Bernoulli(p); V = Var(X)'\nreference = 'V'", ["V"], "p - p^2"),
        ("given = 'X ~ Bernoulli(p); m = E[X]'\nreference = 'Var(X)'", [], "m (1 - m)"),
        ("given = 'X ~ Bernoulli(p)'\nreference = 'P(X = 0)'", ["P(X = 0)"], "1 - p"),
        ("given = 'x ~ N(mu, S); x: d; A: m x d'\nreference = 'Var(A x)'", ["A Var(x) A^T"], "A S A^T"),
        (INTEGRAL, [r"\int_0^\infty t e^{-a t} dt"], "1/a^2"),
        (LIMIT, ["lim_{h -> 0} sin(h)/h"], "1"),
        (LOWEST, ["min_x(x^2 - 2x)"], "-1"),
        (CUBE, ["lim_{h -> 0} ((x+h)^3 - x^3)/h"], "3 x^2"),
    ],
)
def test_a_copy_of_the_question_is_unfinished(keys, copies, solution):
    assert [mark(keys, answer) for answer in (*copies, solution)] == ["unfinished"] * len(copies) + ["right"]
    assert question(keys).is_stated
    assert not question(keys).warning


def key(keys):
    return " ".join(str(parse_worksheet(f"[[question]]\nid = 'q'\n{keys}", "s.toml")).split())


@pytest.mark.slow
def test_the_key_has_the_value_or_a_warning():
    assert key(LOWEST).endswith("Solution: −1")
    assert "Var" not in key(BERNOULLI).partition("Solution:")[2]
    assert "a copy of the reference gets full marks" in key(SPREAD)
    assert mark(SPREAD, "Var(X)") == "right"
    barred = SPREAD + "\nfree_of = ['Var']"
    assert "Warning" not in key(barred)
    assert [mark(barred, answer) for answer in ("Var(X)", "E[X^2] - E[X]^2")] == ["unfinished", "right"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "answer", "cause"),
    [
        (ROWS, rf"\nabla_X L = {SLOPE}", "speaks of X, and the derivative is by w"),
        (ROWS, rf"{SLOPE} = \frac{{\partial L}}{{\partial y}}", "speaks of y"),
        (ROWS, rf"\frac{{\partial^2 L}}{{\partial w^2}} = {SLOPE}", "of order 2"),
        (ROWS, f"Hessian = {SLOPE}", "of order 2"),
        (ROWS, rf"\hat y = {SLOPE}", "speaks of y"),
        (ROWS, rf"\nabla L^T = {SLOPE}", "names a transpose"),
        (ROWS, rf"\partial L / \partial w_j = {SLOPE}", "names one entry"),
        (ROWS, rf"\nabla L = {SLOPE} = 0", "set to 0"),
        (ROWS, f"(d) {SLOPE}", "(d) marks a part"),
        (ROWS, f"(3) {SLOPE}", "(3) marks a part"),
        (ROWS, "2 X^T (X W - Y)", "W means w and Y means y"),
        (CHAIN, rf"\nabla_X L = 2 X^T X w - 2 X^T y = {SLOPE}", "speaks of X"),
        (CHAIN, "2 X^T X w - 2 X^T Y = 2 X^T (X w - Y)", "Y means y"),
        (ROWS, f"The gradient with respect to y is {SLOPE}", "speaks of y"),
        (ROWS, rf"\partial L / \partial y_j = {ENTRY}", "speaks of y"),
        (ROWS, r"\nabla_X L^T = 2 (X w - y)^T X", "speaks of X"),
        (MIXED, r"\partial^2 f / \partial x^2 = 2 x", "by x and y"),
        (FIRST, r"\partial f / \partial w_2 = 2 w_1", "speaks of w_2"),
        (HESSIAN, r"\nabla f = A + A^T", "of order 1"),
        (OUTER, r"(\nabla f)^T = a b^T", "names a transpose"),
        (CUBE, "f''(x) = 3 x^2", "of order 2"),
        (LEAST, r"\hat{y} = (X^T X)^{-1} X^T y", "speaks of y, and the unknown is w"),
        (COIN, "n = k/n", "speaks of n"),
        (COIN, "k/N", "N means n"),
        (LOWEST, "x = -1", "does not name the best value"),
        (LOWEST, "x^* = -1", "does not name the best value"),
    ],
)
def test_a_right_formula_that_may_mean_something_else_goes_to_review(keys, answer, cause):
    outcome = question(keys).judge(answer)
    assert (outcome.status, outcome.mistake) == ("undecided", None)
    assert cause in outcome.message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "answer", "expected"),
    [
        (ROWS, rf"\nabla_{{\mathbf w}} L(w) = {SLOPE}", "right"),
        (ROWS, rf"\nabla_\theta J = {SLOPE}", "right"),
        (ROWS, rf"\nabla J_p = {SLOPE}", "right"),
        (ROWS, rf"\bar w = {SLOPE}", "right"),
        (ROWS, r"\nabla_X L = X^T (X w - y)", "factor"),
        (ROWS, r"\nabla L = X^T (X w - y) = 0", "factor"),
        (ROWS, r"\nabla L = 0", "other"),
        (ROWS, rf"\frac{{\partial L}}{{\partial w_j}} = {ENTRY}", "right"),
        (ROWS, rf"(\nabla L)_j = {ENTRY}", "right"),
        (ROWS, rf"g_j = {ENTRY}", "right"),
        (ROWS, rf"\frac{{\partial L}}{{\partial w_j}} = -{ENTRY}", "sign"),
        (ROWS, rf"\frac{{\partial L}}{{\partial w_k}} = {ENTRY}", "other"),
        (ROWS, r"\nabla L^T = 2 (X w - y)^T X", "right"),
        (ROWS, r"\nabla L^T = (X w - y)^T X", "factor"),
        (ROWS, r"\nabla L = 2 (X w - y)^T X", "layout"),
        (NAMED, r"\nabla J^T = 2 (X w - y)^T X", "right"),
        (NAMED, r"\partial J / \partial w_j = 2 (X^T (X w - y))_j", "right"),
        (CHAIN, rf"\partial L / \partial w_j = \sum_i 2 x_{{ij}} (w^T x_i - y_i) = {ENTRY}", "right"),
        (CHAIN, f"(b) 2 X^T X w - 2 X^T y = {SLOPE}", "right"),
        (CHAIN, "X^T X w - 2 X^T Y = 2 X^T (X w - Y)", "other"),
        (HESSIAN, r"\frac{\partial^2 f}{\partial x_i \partial x_j} = A_{ij} + A_{ji}", "right"),
        (OUTER, r"\frac{\partial f}{\partial W_{ij}} = a_i b_j", "right"),
        (OUTER, r"\frac{\partial f}{\partial W_{ij}} = a_j b_i", "layout"),
        (OUTER, r"(\nabla f)^T = b a^T", "right"),
        (MIXED, r"\frac{\partial^2 f}{\partial y \partial x} = 2 x", "right"),
        (FIRST, r"\partial f / \partial w_1 = 2 w_1", "right"),
        (CUBE, "y' = 3 x^2", "right"),
        (ROWS, f"(b) {SLOPE}", "right"),
        (ROWS, f"ii) The gradient is {SLOPE}", "right"),
        (ROWS, rf"Part (a): \nabla L = {SLOPE}", "right"),
        (ROWS, "(b) X^T (X w - y)", "factor"),
        (ROWS, "(2) X^T (X w - y)", "right"),
        (LEAST, r"\hat\beta = (X^T X)^{-1} X^T y", "right"),
        (LEAST, r"w_{LS} = (X^T X)^{-1} X^T y", "right"),
        (COIN, r"\hat p_{MLE} = k/n", "right"),
        (COIN, "2 k/N", "other"),
        (LOWEST, "f(x^*) = -1", "right"),
        (LOWEST, "x = 1", "other"),
        (PLANE, "1/2 ||w||^2 + v (a^T w - 1)", "right"),
        (PLANE, "L(w, M) = 1/2 ||w||^2 - M (a^T w - 1)", "right"),
        (PLANE, "1/2 ||w||^2 + v (a^T w + 1)", "sign"),
    ],
)
def test_an_answer_is_judged_as_what_its_label_and_names_say(keys, answer, expected):
    assert mark(keys, answer) == expected


def test_check_has_the_same_doubts_and_its_hint_keeps_them():
    reference = nk.Reference("grad_x(x^T A x)", "A: n x n; x: n")
    assert reference.check("(b) (A + A^T) x").status == "proved"
    for answer, cause in ((r"\nabla_A f = (A + A^T) x", "speaks of A"), ("(A + A^T) X", "X means x")):
        verdict = reference.check(answer, hint=True)
        assert (verdict.status, verdict.reference, verdict.counterexample) == ("undecided", None, None)
        assert cause in verdict.message


@pytest.mark.parametrize(
    "clause", [r"\text{ where } r = Xw {} y", r"\quad (\text{with } r = Xw {} y)", r"\text{ where $r = Xw {} y$}"]
)
def test_a_definition_in_latex_words_counts(clause):
    assert question(ROWS).judge("2 X^T r " + clause.replace("{}", "-")).status == "proved"
    assert question(ROWS).judge("2 X^T r " + clause.replace("{}", "+")).status == "wrong"
    with pytest.raises(nk.InputError, match="cannot define or limit"):
        nk.check("2 X^T r " + clause.replace("{}", "-"), "grad_w(||X w - y||^2)")
