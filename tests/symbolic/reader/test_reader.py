"""Each spelling of the notation reads as the tree that it means."""

import pytest

from symbolic.formula import read, read_answer
from symbolic.reader import IllShaped, read_given, read_variable
from symbolic.terms import build, tree, walk
from tests.cases import each_case

GIVEN = (
    "A, B: n x n; V: m x n rows v_i; x, y, z: n; u: m; s, t: scalar; theta: n; i: index m; j, k: index n; "
    "f(x) = x^T A x; r = A x - y"
)


def node(text, given=GIVEN):
    return read(text, given).node


def test_the_tree_itself():
    A, x, s = build.symbol("A", "n", "n"), build.symbol("x", "n"), build.symbol("s")
    assert node("2 x^T A x - s") is build.sub(build.mul(build.TWO, build.transpose(x), A, x), s)
    assert node("1/2 x") is build.mul(build.HALF, x)
    assert node("0.5") is build.HALF
    assert node("A^-T") is tree.Transpose(tree.Inverse(A))
    assert node("A^2") is tree.MatrixPower(A, 2)
    assert node("s x / s s") is build.mul(build.div(build.mul(s, x), s), s)
    assert node("-s^2") is build.neg(build.power(s, 2))
    assert node("|A|") is tree.Det(A)
    assert node("1/n") is build.div(build.ONE, tree.Size("n"))
    assert node("v_i") is build.sample(build.symbol("V", "m", "n"), tree.Index("i", "m"))


# The first of each row is the plain form, and the others must give the same tree.
SAME = [
    [
        "A x",
        "Ax",
        "A*x",
        "A @ x",
        r"A \cdot x",
        r"\mathbf{A}\vec{x}",
        r"\bm{Ax}",
        r"{\bf A} \bar x",
        "𝐀𝐱",
        r"\textbf{A}x",
    ],
    ["2 x", r"2 \times x", "2x", "x 2", "2·x", "+2 x", "--2 x"],
    [
        "A^T",
        "A'",
        "A.T",
        r"A^\top",
        r"A^{\mathsf{T}}",
        r"A^\intercal",
        "Aᵀ",
        r"A\T",
        r"A^\T",
        r"A^{\text{T}}",
        r"A^{\rm T}",
    ],
    ["x^T y", "dot(x, y)", r"x \cdot y", r"\langle x, y \rangle", "x·y", "<x, y>", "⟨x,y⟩", "x^Ty", "x @ y", "x y"],
    ["A^-1", "inv(A)", "A^{-1}", "A⁻¹", "A^(-1)", "np.linalg.inv(A)"],
    ["A^-T", r"A^{-\top}", "A⁻ᵀ", r"A^{-\mathsf{T}}", "inv(A)'"],
    ["pinv(V)", "V^+", r"V^\dagger", "V^{+}"],
    ["x .* y", r"x \odot y", r"x \circ y", "x⊙y"],
    ["x .^ ((A x)_j)", "x .^ (A x)_j"],
    ["x ./ y", r"x \oslash y"],
    ["x .^ 2", r"x^{\circ 2}", "x**2"],
    [
        "||x||^2",
        r"\|x\|_2^2",
        r"\|x\|^2_2",
        r"\lVert x \rVert^2",
        r"\|x\|_{L_2}^{2}",
        "‖x‖²",
        "norm(x)^2",
        r"\norm{x}^2",
    ],
    ["||x||_1", r"\left\| x \right\|_{1}", r"\left|\left| x \right|\right|_1", "norm(x, 1)", r"\|x\|_{\ell_1}"],
    ["||A||_F", r"\|A\|_{\mathrm{F}}", "||A||", "norm(A, fro)"],
    ["tr(A)^2", r"\operatorname{tr}(A)^2", r"(\mathrm{Tr}\, A)^2", "trace(A)^2", r"\tr(A)^2", r"\text{tr}(A)^2"],
    ["log det(A)", r"\log\det A", r"\ln|A|", "logdet(A)", r"\log \left| A \right|"],
    ["exp(s)", "e^s", "e^{s}", r"\exp\{s\}", r"\exp s", r"\mathrm{e}^{s}", r"\exp{\left(s \right)}"],
    ["sigmoid(z)", r"\sigma(z)", "σ(z)", r"\sigma\left(z\right)"],
    ["relu(z)", "(z)_+", "[z]_{+}", r"\mathrm{ReLU}(z)", "ReLU(z)", r"\text{relu}(z)"],
    ["abs(s)", "|s|", r"\lvert s \rvert", r"\abs{s}"],
    ["abs(abs(s) - abs(t))", "||s| - |t||"],
    ["abs(abs(s) + 1) + norm(x)", "||s|+1| + ||x||"],
    ["norm(x) norm(y)", "||x|| ||y||", r"\|x\|\|y\|", r"\|x \|\| y\|"],
    ["norm(2 norm(x) y)", "||2 ||x|| y||"],
    ["max(0, s)", r"\max\{0, s\}", r"\max\left(0,s\right)", "np.maximum(0, s)"],
    ["sin(s)^2", r"\sin^2 s", r"\sin^{2}(s)"],
    ["log(s) / log(2)", r"\log_2 s", "log2(s)"],
    ["s log(s) t", r"s \log s t"],
    [
        "sum_j x_j^2",
        r"\sum_{j=1}^{n} x_j^2",
        r"\sum\limits_j x^2_j",
        "∑ⱼ xⱼ²",
        r"\sum_{1 \le j \le n} x_j^2",
        r"\sum x_j^2",
    ],
    ["(sum_j x_j y_j) + s", "sum_j x_j y_j + s", r"\sum_jx_jy_j + s", r"\sum_{j \in [n]} x_j y_j + s"],
    ["sum_j sum_k A_{jk}", r"\sum_{j,k} a_{jk}", r"\sum_{j,k=1}^n A_{j,k}", "sum_j sum_k A_jk"],
    [
        "sum_{k: k < j} x_k",
        r"\sum_{k=1}^{j-1} x_k",
        r"\sum_{k<j} x_k",
        r"\sum_{k | k < j} x_k",
        r"\sum_{\{k: k < j\}} x_k",
    ],
    ["sum_{k: k != j} x_k", r"\sum_{k \ne j} x_k", r"\sum_{\substack{k=1 \\ k \neq j}}^n x_k"],
    ["V_{ij}", "v_j^{(i)}", "v^{(i)}_j", "v_{ij}"],
    ["v_i^T", "V_{i,:}", "v^{(i)T}", r"{v^{(i)}}^\top", "v^T_i"],
    ["(A^-1)_{jk}", "A^{-1}_{jk}"],
    ["u_i", "u^{(i)}"],
    ["I_{jk}", r"\delta_{jk}", "delta_{jk}"],
    ["[s > 0]", r"\mathbb{1}[s > 0]", r"\mathbf{1}\{s > 0\}", r"[\![ s > 0 ]\!]", "1_{s>0}", "I(s > 0)", "⟦s > 0⟧"],
    ["[0 < s] [s <= 1]", r"[0 < s \le 1]"],
    ["A + s I", r"A + s \mathbf{I}", "A + s I_n", "A + s 1", "A + s eye(n)"],
    ["ones^T x", r"\mathbf{1}^\top x", r"\mathbf{1}_n^T x", "ones(n)' x"],
    ["(1/2) s", r"\frac12 s", r"\tfrac{1}{2}s", "½ s", "0.5 s", ".5s", "5e-1 s"],
    ["[1, -2]^T", "[1; −2]", r"\begin{bmatrix} 1 \\ -2 \end{bmatrix}", "[[1], [-2]]", "(1, -2)^T", "[1, -2]"],
    ["[[1, 2], [3, 4]]", r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \\ \end{pmatrix}", "[1, 2; 3, 4]"],
    ["[[1, 2]] [3; 4]", "[1, 2] [3, 4]^T"],
    ["dot([theta, s], [x, 1])", r"[\theta, s] \cdot [x, 1]", r"[\theta, s]^T [x, 1]"],
    ["argmin_x(f + s)", r"\arg\min_x f + s", r"\operatorname*{argmin}_{x} f + s", r"\underset{x}{\arg\min}\; f + s"],
    [
        "grad_x(f)",
        r"\nabla_x f",
        r"\nabla f",
        r"\frac{\partial f}{\partial x}",
        r"\pdv{f}{x}",
        "df/dx",
        "∂f/∂x",
        r"\frac{d}{dx} f",
    ],
    ["hess_x(f)", r"\nabla_x^2 f", r"\nabla^2 f", r"\frac{\partial^2 f}{\partial x \partial x^T}", r"\pdv[2]{f}{x}"],
    ["grad_x(f)^T", "jac_x(f)"],
    ["grad_x(f(x))|_{x = y}", r"\nabla f(y)", r"\nabla_x f(y)", r"\left. \nabla_x f(x) \right|_{x=y}"],
    ["grad_x(f(x))^T y", r"\nabla f(x)^T y", r"\nabla_x f(x)^\top y"],
    ["grad_x(s x^T x) + y", r"\nabla_x s x^T x + y"],
    ["y .* (A x)", r"y \odot A x"],
    ["theta", r"\theta", "θ", r"\bar{\theta}", r"\vec\theta", r"\mathbf{\theta}", r"\boldsymbol{\theta}", r"\vartheta"],
    [
        "A x + y",
        "$$Ax + y.$$",
        r"\[ \boxed{A\,x} + \underbrace{y}_{\text{bias}} \tag{1} \label{eq:a} \] % a comment",
        "\\begin{align*} & A x \\\\[2pt] &\\quad {} + y && \\text{(by $a = b$)} \\end{align*}",
        r"\newcommand{\m}[2][A]{#1 #2} \def\v#1{\mathbf{#1}} \m{x} + \v y",
        r"Ax + y \quad \text{since } A = A^T",
        "\ufeffA x\u00a0+\r\n y",
    ],
]


@pytest.mark.parametrize("spellings", SAME, ids=lambda spellings: spellings[0])
def test_spellings(spellings):
    plain, *others = spellings
    assert [other for other in others if node(other) is not node(plain)] == []


@pytest.mark.parametrize(
    ("given", "reading"),
    [
        (r"A \in \mathbb{R}^{m \times n}, x \in \R^n", "A: m x n; x: n"),
        ("A: 3x3 symmetric, invertible\nx in R^3", "A: 3 x 3 symmetric invertible; x: 3"),
        ("A is positive-definite; lambda > 0", "A: n x n positive definite; lambda: scalar positive"),
        (r"A = A^T; y \in \{-1, +1\}^n", "A: m x m symmetric; y: n signs"),
        ("X: nxd rows x^{(i)} columns a_j; w: 1 x d", "X: n x d rows x_i columns a_j; w: 1 x d"),
        ("x, theta: d+1; lr: scalar", "x: d+1; theta: d+1; lr: scalar"),
        (r"b = 2 a; a = x^T x; \bar{x} := sum(x) / n; x: n", "x: n; a = x^T x; b = 2 a; x_bar = sum(x) / n"),
    ],
)
def test_declarations(given, reading):
    assert read("0", given).given == reading


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("x^T A x", "x: n; A: n x n"),
        ("||X w - y||^2", "X: n x d; w: d; y: n"),
        ("w^T x + b", "w: d; x: d; b: scalar"),
        ("A x - b", "A: m x n; x: n; b: m"),
        ("(1/n) ||X w + b - y||^2", "X: n x d; w: d; b: scalar; y: n"),
        ("sum_i max(0, 1 - y_i w^T x_i)", "y: n; w: d; X: n x d rows x_i"),
        ("sum_i (w^T x_i - y_i)^2", "w: d; X: n x d rows x_i; y: n"),
        (r"\sum -\vec{c} y_i", "c: d; Y: n x d rows y_i"),
        (r"\sum_{i \in M} -c^T y_i", "M: n subset; c: d; Y: n x d rows y_i"),
        ("W_2 relu(W_1 x + b_1)", "W_2: m x k; W_1: k x n; x: n; b_1: k"),
        ("x^2 sin(x)", "x: scalar"),
        ("x log x", "x: scalar"),
        ("sum_i (x_i - mu)^2", "x: n; mu: scalar"),
        ("sum_i ||x_i - mu||^2", "X: n x d rows x_i; mu: d"),
        (r"\sum_i (x_i - \bar{x})^2", "x: n; x_bar = (1/n) sum_i x_i"),
        ("x - eta g", "x: n; eta: scalar; g: n"),
        ("||w||^2 + C w^T x", "w: d; C: scalar; x: d"),
        ("w_1 x_1 + w_2 x_2", "w_1: scalar; x_1: scalar; w_2: scalar; x_2: scalar"),
        ("n^T A y + m", "n: k; A: k x d; y: d; m: scalar"),
        ("J(w) = w^T w", "w: d; J(w) = w^T w"),
    ],
)
def test_inference(text, reading):
    assert set(read(text).given.split("; ")) == set(reading.split("; "))


def test_numbered_entries_of_the_variable():
    assert node("x_1^2 + 3 x_1 x_2", "x: 2") is read("x_1^2 + 3 x_1 x_2", variable="x").node


def test_a_declared_name_wins():
    assert node("w_1", "w: d; w_1: scalar") is build.symbol("w_1")
    assert node("sigma (z)", "sigma, z: scalar") is build.mul(build.symbol("sigma"), build.symbol("z"))
    assert node("e^2", "e: scalar") is build.power(build.symbol("e"), 2)


def test_iterates_are_whole_vectors():
    step = read(r"c_k - \eta \nabla J(c_k)", "c: d; J(c) = c^T c")
    assert step.glossary.symbols["c_k"].shape == ("d", 1)
    assert node(r"\theta^{(k+1)}", "theta: d") is build.symbol("theta^(k+1)", "d")
    assert node("2 c_k", "c: d; k: index d").is_scalar


def test_a_raised_index_is_never_a_power():
    formula = read(r"\sum_i h(x^{(i)})", r"h(x) = \theta_0 + \theta_1 x")
    assert str(formula) == "sum_i h(x_i)"
    assert str(read("x^(2)", "x: scalar")) == "x^2"


def test_definitions_stay_whole():
    assert (node("f").name, node("f").arguments) == ("f", ())
    assert node("f(y)").body is node("y^T A y")
    assert walk.unfold(node("sum_j g_j", "x: n; g_i = x_i^2")) is node("sum_j x_j^2", "x: n")
    assert node("g(x)", "x: n; g(t) = t exp(t)").body is node("x .* exp(x)", "x: n")
    assert node(r"\sigma'(s)").body is node("sigmoid(s) (1 - sigmoid(s))")
    assert node(r"\frac{\partial r^T r}{\partial r}").variable is node("r")
    assert node("G(y)", "x, y: n; G(x) = grad_x(x^T x)").body is node("grad_x(x^T x)|_{x = y}", "x, y: n")


def test_the_context_keeps_the_authors_ways():
    glossary = read(
        r"\sum_i \bar{\theta} \mathbf{x}^{(i)} + \|\hat{\mathbf{y}}\|", "theta: d; X: n x d rows x_i"
    ).glossary
    assert glossary.spellings == {"theta": r"\bar{\theta}", "x": r"\mathbf{x}", "y_hat": r"\hat{\mathbf{y}}"}
    assert (glossary.raised, glossary.inferred, glossary.juxtaposes) == ({"x"}, {"y_hat"}, True)
    assert any("inner product" in note for note in glossary.notes)


@pytest.mark.parametrize("answer", ["x A x", "x y", "x / y", "sum(x^2)", "A + s", "u^T x"])
def test_an_answer_gets_no_lenience(answer):
    with pytest.raises(IllShaped):
        read_answer(answer, read("0", GIVEN).glossary)


def test_an_answer_may_write_products_as_its_question_does():
    question = read("x y", "x, y: n")
    assert str(read_answer("y x", question.glossary)) == "y^T x"


def test_an_answer_may_have_its_own_letter_for_an_inferred_size():
    assert str(read_answer("sum_{i=1}^N x_i^2", read("x^T x").glossary)) == "sum_i x_i^2"
    with pytest.raises(IllShaped):
        read_answer("sum_{i=1}^N x_i^2", read("x^T x", "x: n").glossary)


def test_an_answer_never_steers_shapes():
    question = read("A x")
    with pytest.raises(IllShaped):
        read_answer("A^T x", question.glossary)
    answer = read_answer("A q", question.glossary)
    assert set(answer.glossary.symbols) - set(question.glossary.symbols) == {"q"}


@pytest.mark.parametrize(("text", "shape"), [("0", ("m", "n")), ("-2 I", ("m", "m")), ("ones / 2", (1, "n"))])
def test_constants_take_the_expected_shape(text, shape):
    assert read_answer(text, read("A x").glossary, shape=shape).shape == shape


def test_later_declarations_win():
    given = read_given("x: m; r: m", read_given("x: n positive; y: n; r = 2 x"))
    assert read("r", given).given == "x: m; y: n; r: m"


def test_variables():
    formula = read("r^T r + w_1", "A: n x n; x: n; r = A x")
    assert read_variable(r"\vec{x}", formula) is build.symbol("x", "n")
    assert read_variable("x_k", formula) is build.entry(build.symbol("x", "n"), tree.Index("k", "n"))
    assert [read_variable(text, formula).name for text in ("r", "w_{1}")] == ["r", "w_1"]


@each_case("derivatives")
def test_course_questions(case):
    question = read(case["expr"], case["given"], variable=case["wrt"])
    goal = tree.Derivative(question.node, read_variable(case["wrt"], question), case["order"], None)
    assert read_answer(case["answer"], question.glossary, shape=goal.shape).shape == goal.shape


@each_case("answers")
def test_course_answers(case):
    reference = read(case["reference"], case["given"])
    try:
        fits = read_answer(case["answer"], reference.glossary, shape=reference.shape).shape == reference.shape
    except IllShaped:
        fits = False
    assert fits or not case["right"]
    assert not fits or case["mistake"] != "shape"
