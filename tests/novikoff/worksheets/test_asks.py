"""Answers as students type them, and the kinds of question that ask for more than a formula."""

from functools import cache

import pytest
from click.testing import CliRunner

import novikoff as nk
from novikoff.cli import main
from novikoff.worksheets.sheet import parse_worksheet

LOSS = "given = 'X: n x d; w: d; y: n'\nreference = 'grad_w(||X w - y||^2 / n)'"
FORM = "given = 'A: n x n; x: n'\nreference = 'grad_x(x^T A x)'"
LEAST = "ask = 'optimiser'\ngiven = 'X: n x d; y: n'\nreference = 'argmin_w(||X w - y||^2)'"
LIKELY = "ask = 'maximizer'\ngiven = 'k, m: scalar positive'\nreference = 'argmax_p(k log p + m log(1 - p))'"
NEAREST = "given = 'a, x: n'\nreference = 'argmin_{x: a^T x = 1}(||x||^2)'\nask = "
NUMBER = "given = 'z = 1'\nreference = 'sigmoid(z)'\ndecimals = 3"
BOUND = "ask = 'bound'\nX = [[1, 2], [-1, -1], [1, -2]]\ny = [1, 1, -1]\noffset = true\ndecimals = 1"
SIMPLIFY = "given = 'a, b: scalar; s = exp(a) exp(b)'\nreference = 'log(s) - b'\nfree_of = ['log', 'b']"
MEANS = "ask = 'proof'\ngiven = 'a, b: scalar'\nreference = '2 a b <= a^2 + b^2'"
STEP = """ask = 'proof'
given = 'theta, x: d; y: scalar signs; y theta^T x <= 0; ||x|| <= R'
reference = '||theta + y x||^2 <= ||theta||^2 + R^2'"""
EXPANDED = "||theta + y x||^2 = ||theta||^2 + 2 y theta^T x + ||x||^2"
KINDS = "sign", "factor", "transpose", "order", "assumed-symmetric", "chain-rule", "missing-term", "unfinished"
CREDIT = "\ncredit = {" + ", ".join(f"{kind} = 0.{k}" for k, kind in enumerate(KINDS, 1)) + "}"


@cache
def question(keys):
    return parse_worksheet(f"[[question]]\nid = 'q'\n{keys}", "s.toml").questions[0]


CASES = [
    (LOSS, "The gradient is 2 X^T (X w - y) / n.", "proved"),
    (LOSS, r"So the gradient with respect to $w$ is $\frac{2}{N} X^T (Xw - y)$", "proved"),
    (LOSS, "Answer: (2/N) X^T(Xw - y), by the chain rule", "proved"),
    (LOSS, "let r = X w - y; 2 X^T r / n", "proved"),
    (LOSS, "Let r = Xw - y. Then the gradient is 2 X^T r / n.", "proved"),
    (LOSS, "r = X w - y\ng = X^T r\ngrad = 2 g / n", "proved"),
    (LOSS, "2 X^T r / n, where r = X w - y", "proved"),
    (LOSS, "let r = y - X w, then 2 X^T r / n", "sign"),
    (LOSS, "let y = X w; 2 X^T (X w - y) / n", "unreadable"),
    (LOSS, "The gradient is not 2 X^T (X w - y) / n", "unreadable"),
    (LOSS, "The negative gradient is 2 X^T (X w - y) / n", "unreadable"),
    (FORM, "f = x^T A x => grad f = A x + A^T x => (A + A^T) x", "proved"),
    (FORM, r"x^T A x \to (A + A^T) x", "proved"),
    (FORM, "2 A x -> (A + A^T) x", "assumed-symmetric"),
    (FORM, "(A + A^T) x -> 2 A x", "assumed-symmetric"),
    (FORM, "(A + A^T) x if A is symmetric", "unreadable"),
    ("ask = 'chain'\n" + FORM, "grad_x(x^T A x) -> A x + A^T x -> (A + A^T) x", "proved"),
    (LEAST, "2 X^T (X w - y) = 0 => X^T X w = X^T y => w = (X^T X)^-1 X^T y", "proved"),
    (LEAST, "2 X^T (X w - y) = 0 => X^T X w = X^T y", "unfinished"),
    (LIKELY, "The maximiser is p = k / (k + m).", "proved"),
    (LIKELY, "m / (k + m)", "wrong"),
    (NEAREST + "'optimizer'", "a / ||a||^2", "proved"),
    (NEAREST + "'optimizer'", "0", "wrong"),
    (NEAREST + "'optimizer'", "||x||^2 + mu (a^T x - 1)", "unfinished"),
    (NEAREST + "'lagrangian'", "L = ||x||^2 + mu (a^T x - 1)", "proved"),
    (NEAREST + "'lagrangian'", "||x||^2 + mu a^T x", "wrong"),
    (NEAREST + "'lagrangian'", "a / ||a||^2", "unfinished"),
    (NEAREST + "'dual'", "-mu^2 ||a||^2 / 4 - mu", "proved"),
    (NEAREST + "'formula'", "||x||^2 + mu (a^T x - 1)", "unfinished"),
    (NUMBER, "0.731", "proved"),
    (NUMBER, "sigmoid(z) = 1 / (1 + exp(-1)) ≈ 0.73106", "proved"),
    (NUMBER, "The probability is about 0.731.", "proved"),
    (NUMBER, "0.73", "rounding"),
    (NUMBER, "0.732", "rounding"),
    (NUMBER, "-0.731", "sign"),
    (NUMBER, "0.269", "other"),
    (NUMBER, "sigmoid(1)", "unfinished"),
    (NUMBER, "1 - sigmoid(z) = 0.731", "unreadable"),
    (BOUND, "k <= 8.3", "proved"),
    (SIMPLIFY, "a", "proved"),
    (SIMPLIFY, "log(s) - b", "unfinished"),
    (SIMPLIFY, "a + b - b", "unfinished"),
    (SIMPLIFY, "let t = ln(exp(a)); t", "unfinished"),
    (MEANS, "(a - b)^2 >= 0 => a^2 - 2 a b + b^2 >= 0 => a^2 + b^2 >= 2 a b", "proved"),
    (MEANS, "We have $a^2 + b^2 - 2ab = (a - b)^2 \\ge 0$, which is the claim.", "proved"),
    (MEANS, "2 a b <= a^2 + b^2 <=> 0 <= (a - b)^2", "proved"),
    (MEANS, "2 a b <= a^2 + b^2 => 0 <= (a - b)^2", "undecided"),
    (MEANS, "2 a b <= a^2 + b^2", "unfinished"),
    (MEANS, "1 + 1 = 2\n2 + 2 = 4\n2 a b <= a^2 + b^2", "unfinished"),
    (MEANS, "a^2 >= 0; 2 a b <= a^2 + b^2", "undecided"),
    (MEANS, "Since squares are not negative, (a - b)^2 >= 0. Hence 2 a b <= a^2 + b^2.", "proved"),
    (MEANS, "Let z = a - b. Then 2 a b = a^2 + b^2 - z^2 <= a^2 + b^2.", "proved"),
    (MEANS, "a = b => 2 a b = 2 a^2 => 2 a b <= a^2 + b^2", "undecided"),
    (MEANS, "let a = b\n2 a b = 2 b^2 <= a^2 + b^2", "wrong"),
    (MEANS, "a^2 + b^2 = (a + b)^2 >= 2 a b", "wrong"),
    (MEANS, "It is obvious.", "unreadable"),
    (STEP, EXPANDED + "\n<= ||theta||^2 + ||x||^2 (by the mistake)\n<= ||theta||^2 + R^2", "proved"),
    (STEP, EXPANDED, "unfinished"),
    (STEP, EXPANDED + " >= ||theta||^2 + ||x||^2", "wrong"),
    (FORM, "no idea", "unreadable"),
    (FORM, "grad_x(||" * 8 + "x" + "||^4)" * 8, "unreadable"),
    (FORM, "idk", "unreadable"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("keys", "answer", "label"), CASES, ids=[case[1][:50] for case in CASES])
def test_an_answer_gets_its_verdict(keys, answer, label):
    outcome = question(keys).judge(answer)
    assert label in ({"proved"} if outcome.is_right else {outcome.label, outcome.status}), outcome.message


@pytest.mark.parametrize(
    ("keys", "points", "answers"),
    [
        (FORM, "0", ["0", "(A+A^T)x - (A+A^T)x", "0 A x", "grad_x(x^T x) - 2 x"]),
        (FORM, "0.5", ["2 A x", "A x + A x", "(A + A) x", "3 A x - A x"]),
        (FORM, "0.1", ["A x - A^T x", "2 A x - (A + A^T) x"]),
        (FORM, "0.2", ["2 (A + A^T) x", "A x + A x + 2 A^T x", "3 (A + A^T) x - A x - A^T x"]),
        (FORM, "0.7", ["A x", "(A + A^T) x - A^T x"]),
        (LOSS, "0.2", ["2 X^T (X w - y)", "(n + n) X^T X w / n - 2 X^T y"]),
        ("ask = 'chain'\n" + FORM, "0", ["A x + A^T x = 0", "A x + A^T x = (A+A^T)x - (A+A^T)x"]),
    ],
)
def test_equal_answers_earn_equal_credit(keys, points, answers):
    asked = question(keys + CREDIT)
    assert [str(asked.mark(asked.judge(answer))) for answer in answers] == [points] * len(answers)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        (FORM + "\ndecimals = 2", "must come to a number"),
        (FORM + "\nfree_of = ['sigmod']", "'sigmod', which is not in the reference"),
        ("ask = 'proof'\ngiven = 'a: scalar'\nreference = 'a^2 >= a'", "this claim is false"),
        ("ask = 'maximizer'\n" + FORM, "an argmin or an argmax"),
    ],
)
def test_a_question_that_cannot_be_marked_is_refused(keys, said):
    with pytest.raises(nk.InputError, match=said):
        question(keys)


@pytest.mark.parametrize("suffix", ["md", "tex", "html", "txt"])
def test_a_handout_has_the_questions_and_nothing_else(folder, suffix):
    with open("sheet.toml", "a") as sheet:
        sheet.write(f"[[question]]\nid = 'q3'\n{NUMBER}\n[[question]]\nid = 'q4'\nprompt = 'What is 6 times 789?'\n")
        sheet.write("reference = '4734'")
    assert CliRunner().invoke(main, ["grade", "sheet.toml", "--handout", f"h.{suffix}"]).exit_code == 0
    handout = (folder / f"h.{suffix}").read_text(encoding="utf-8")
    assert all(words in handout for words in ("quadratic form", "Run the perceptron", "3 decimals", "789"))
    assert not any(words in handout for words in ("olution", "symmetric", "-3, 2", "0.731", "4734"))


def test_a_handout_needs_a_prompt_where_the_reference_is_the_answer():
    with pytest.raises(nk.InputError, match="q has no prompt"):
        parse_worksheet("[[question]]\nid = 'q'\nreference = '2 x'", "s.toml").handout()
