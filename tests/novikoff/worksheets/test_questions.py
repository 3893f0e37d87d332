import pytest

from novikoff.documents.model import Document
from novikoff.documents.terminal import to_text
from novikoff.worksheets.formulas import FormulaTask
from novikoff.worksheets.sheet import parse_worksheet


@pytest.fixture
def judge(every_key):
    questions = {question.id: question for question in every_key.questions}
    return lambda name, answer: questions[name].judge(answer)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "answer", "label"),
    [
        ("theta", "2 -1 -1", "proved"),
        ("theta", "b = -1; w = (2, -1)", "proved"),
        ("theta", r"$\theta = \begin{pmatrix} 2 \\ -1 \end{pmatrix},\ \theta_0 = -1$", "proved"),
        ("theta", "theta = [1, 1] - [-1, 2] = [2, -1], b = 0 - 1", "proved"),
        ("theta", "[2, -1]", "shape"),
        ("theta", "[-2, 1, 1]", "sign"),
        ("theta", "[4, -2, -2]", "factor"),
        ("theta", "[2, -1, -1.0000000000000000001]", "other"),
        ("theta", "[0, 0, 0] = [2, -1, -1]", "unreadable"),
        ("theta", "theta = [0, 0, 0] or theta = [2, -1, -1]", "unreadable"),
        ("theta", "[1/0, 1, 1]", "unreadable"),
        ("theta", "[exp(exp(30)), 1, 1]", "unreadable"),
        ("theta", "(b, theta_1, theta_2) = (-1, 2, -1)", "proved"),
        ("theta", r"[\theta_0, \theta] = [-1, 2, -1]", "proved"),
        ("theta", "theta_2 = -1, theta_0 = -1 and theta_1 = 2", "proved"),
        ("theta", r"So the final \mathbf{w}^{(4)} is (2, -1) with bias = -1", "proved"),
        ("theta", "(theta_0, theta_1, theta_2) = (2, -1, -1)", "other"),
        ("theta", "(b, b, theta_2) = (2, -1, -1)", "unreadable"),
        ("theta", "-theta = (2, -1, -1)", "unreadable"),
        ("theta", "2 theta = (2, -1), b = -1", "unreadable"),
        ("theta", "x = (2, -1, -1)", "unreadable"),
        ("updates", "The number of updates is 13.", "proved"),
        ("theta", "theta_4 = (2, -1), b = -1", "proved"),
        ("theta", "θ̂ = <2, -1> b = -1", "proved"),
        ("mistakes", "1: 2, 3: 1, 2: 4", "proved"),
        ("updates", "k = 13", "proved"),
        ("updates", "updates != 13", "unreadable"),
        ("updates", "k >= 13", "unreadable"),
        ("updates", "epochs = 13", "unreadable"),
        ("updates", "k + 1 = 13", "unreadable"),
        ("updates", "It is not 13", "unreadable"),
        ("bound", r"k \le R^2 / \gamma^2 = 65", "proved"),
        ("bound", "at most 65 updates", "proved"),
        ("bound", "k >= 65", "unreadable"),
        ("bound", "R / gamma = 65", "unreadable"),
        ("boundary", "[-0.3, 0.2]", "proved"),
        ("boundary", "[-3, 2] / sqrt(13)", "tested"),
        ("boundary", "3x1 - 2x2 = 0", "proved"),
        ("boundary", "y = 1.5 x", "proved"),
        ("boundary", "[3, -2]", "sign"),
        ("boundary", "[0, 0]", "other"),
        ("boundary", "x = x", "other"),
        ("boundary", "y = 1.5 x + 1", "other"),
        ("boundary", "2 x_2 = 3 x_1^2", "unreadable"),
        ("boundary", "-3 u + 2 v = 0", "unreadable"),
        ("updates", "13 updates", "proved"),
        ("updates", "5 + 8", "proved"),
        ("updates", "12", "other"),
        ("updates", "13,0", "unreadable"),
        ("mistakes", "x1: 2, x3: 1, x2: 4", "proved"),
        ("mistakes", "[1, 4, 2]", "order"),
        ("bound", "(R / gamma)^2 = 5 / (1/13)", "proved"),
        ("bound", "64", "other"),
        ("separator", "Yes: theta = (1, 1), b = -0.5", "proved"),
        ("separator", "1 = x + y", "proved"),
        ("separator", "[-1, -1, 1]", "sign"),
        ("separator", "[1, 0, -1]", "other"),  # a point on the boundary
        ("separator", "Not separable.", "other"),
        ("separator", "No, because it is XOR.", "other"),
        ("separator", "No, the points are separable", "unreadable"),
        ("separator", "yes", "unfinished"),
        ("least", "c = pinv(Y) b", "proved"),
        ("least", "Y^T Y c = Y^T b", "unfinished"),
        ("chain", r"\nabla J = 2 X^T X w - 2 X^T y = 2 X^T r", "proved"),
        ("chain", "= 2 X^T X w - 2 X^T y = 2 X^T r", "proved"),
        ("chain", "grad_w(r^T r) = 2 X^T r = 2 X^T r", "unfinished"),
        ("chain", "grad_w(||r||^2) = grad_w(||X w - y||^2)", "unfinished"),
        ("chain", "X^T r = 2 X^T r", "factor"),
        ("chain", "2 X r = 2 X^T r", "shape"),
        ("chain", "0 = 0 = 0", "other"),
        ("form", "x + " * 3000 + "x", "unreadable"),
    ],
    ids=lambda value: value[:40],
)
def test_an_answer_gets_its_verdict(judge, name, answer, label):
    assert judge(name, answer).label == label


def test_a_chain_whose_errors_cancel_is_wrong_at_the_first(judge):
    outcome = judge("chain", "2 X^T r = -2 X^T r = 2 X^T X w - 2 X^T y")
    assert (outcome.mistake, outcome.hint[:16]) == ("sign", "Step 2 is wrong.")


def test_a_false_separator_comes_with_the_point_that_it_misses(judge):
    assert "at point 3, (0, 0)," in to_text(Document("", judge("separator", "[1, 1, 1]").blocks))


@pytest.mark.parametrize(
    "answer",
    ["A = I; 2 x", "r := 0 = 0", "r = x; 2 r", r"\def\half{2} \half r", r"\def\theta{A x} \theta + A^T x"],
)
@pytest.mark.parametrize("ask", ["formula", "chain"])
def test_an_answer_cannot_redefine_a_name(ask, answer):
    given = r"A: n x n; x: n; theta: n; r = A x + A^T x; \newcommand{\half}{\frac12}"
    text = f"[[question]]\nid = 'q'\nask = '{ask}'\ngiven = '{given}'\nreference = 'grad_x(x^T A x)'"
    (question,) = parse_worksheet(text, "s.toml").questions
    assert question.judge("A x + A^T x = r").is_right
    assert question.judge(answer).status in ("unreadable", "wrong")


def test_a_fault_in_judging_goes_to_review(judge, monkeypatch):
    monkeypatch.setattr(FormulaTask, "judge", lambda self, answer: 1 / 0)
    outcome = judge("form", "2 A x")
    assert outcome.needs_review and "ZeroDivisionError" in outcome.message
