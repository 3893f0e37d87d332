import pickle

import pytest

import novikoff as nk
from novikoff.documents.inline import plain
from novikoff.worksheets.sheet import parse_worksheet

RIGHT = {
    "form": "(A + A^T) x",
    "2": "2 theta",
    "chain": "grad_w(w^T X^T X w - 2 y^T X w + y^T y) = 2 X^T r",
    "least": "(Y^T Y)^-1 Y^T b",
    "theta": "theta = [2, -1], b = -1",
    "boundary": "[-6, 4]",
    "updates": "13",
    "mistakes": "2, 4, 1",
    "still wrong": "2",
    "bound": "65",
    "separator": "[1, 1, -1]",
}
POINTS = "id = 'q'\nX = [[1, 2], [-1, -1], [1, -2]]\ny = [1, 1, -1]\n"
XOR = "id = 'q'\nX = [[0, 0], [0, 1], [1, 0], [1, 1]]\ny = [-1, 1, 1, -1]\noffset = true\n"
FORMULA = "id = 'q'\nreference = 'x^T x'\n"


@pytest.mark.slow
def test_format_1_keeps_opening(every_key):
    assert (every_key.title, every_key.points) == ("Every key", 15.5)
    assert {q.id: q.judge(RIGHT[q.id]).status for q in every_key.questions} == dict.fromkeys(RIGHT, "proved")
    form = every_key.questions[0]
    answers = "2 (A + A^T) x", "x^T (A + A^T)", "grad_x(x^T A x)", "2 A x", "", "2 A (x"
    assert [str(form.mark(form.judge(answer))) for answer in answers] == ["2", "4", "0.4", "0", "0", "None"]


def test_a_worksheet_goes_to_another_process_whole(every_key):
    assert pickle.loads(pickle.dumps(every_key)) == every_key


def test_a_later_format_is_refused_before_its_keys_are_read():
    with pytest.raises(nk.InputError, match=r"format 2, .* only format 1\nUpgrade"):
        parse_worksheet("format = 2\nsections = []", "s.toml")


@pytest.mark.slow
def test_the_course_worksheet_computes_the_known_answers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answers = [
        *("2 A x", "(A + A^T) x", "-sum_{i in M} y_i", "2 Y^T Y c - 2 Y^T b = 2 Y^T (Y c - b)", "(Y^T Y)^-1 Y^T b"),
        *("[3, 0]", "0", "||x||^2", "||x||^2 + 1", "2", "5 8 0", "2 4 1", "[-3, 2]", "65", "[1, 0]", "[1, 1]", "no"),
    ]
    questions = nk.read_worksheet("course").questions
    assert {q.judge(answer).status for q, answer in zip(questions, answers, strict=True)} == {"proved"}
    assert all(q.prompt and q.hint for q in questions)
    assert "θ" not in plain(questions[7].solution)


@pytest.mark.parametrize("latex", [r"\theta", r"\nabla", r"\frac", r"\beta", r"\rho", r"\lambda", r"\|", r"\upsilon"])
@pytest.mark.parametrize("quote", ['"', '"""'])
def test_latex_in_double_quotes_is_named_as_the_cause(latex, quote):
    with pytest.raises(nk.InputError) as caught:
        parse_worksheet(f"[[question]]\nid = 'q' # it's \"first\nreference = {quote}2 {latex} x{quote}", "s.toml")
    assert f"s.toml, line 3: double quotes mangle the LaTeX {latex}:" in str(caught.value)


def test_escapes_that_are_meant_are_let_through():
    text = r"""[[question]]
id = "q"
prompt = "Say \"\u03b8\" \\ again"
given = "A: n x n\nx: n\ntheta: n"
reference = "\\nabla_x x^T A x"
"""
    (question,) = parse_worksheet(text, "s.toml").questions
    assert (question.prompt, question.judge("A x + A^T x").status) == ('Say "θ" \\ again', "proved")


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("reference = 'x'", "question 1: it has no id"),
        ("id = 'q'", "it has no reference"),
        ("id = 'Total'\nreference = 'x'", "cannot be an id"),
        ("id = 'q'\nrefrence = 'x'", "Did you mean reference?"),
        ("id = 'q'\nreference = 'x^T (x'", "question 1 (q): this bracket is never closed"),
        ("id = 'q'\ngiven = 'A: m x n'\nreference = 'A A'", "cannot multiply"),
        ("id = 'q'\nreference = 'log(-1 - x^T x)'", "no answer could be marked"),
        ("id = 'q'\nreference = 'x' A x'", "three on each side"),
        ("id\xa0= 'q'", "not a plain space"),
        ("id = “q”", "curled"),
        (FORMULA + "points = -1", "points must be a number from 0"),
        (FORMULA + "points = nan", "points must be a number from 0"),
        (FORMULA + "points = true", "points must be a number from 0"),
        (FORMULA + "credit = { factor = 50 }", "a share of the points"),
        (FORMULA + "credit = { signs = 0.5 }", "Did you mean sign?"),
        (FORMULA + "ask = 'minimiser'", "is an argmin"),
        (FORMULA + "[[question]]\nid = 'Q'\nreference = 'x'", "question 2 (Q): an earlier question has the id q"),
        ("id = 'a'\n[[question]]\nid = 'b'", "2 questions of s.toml have faults"),
        (POINTS, "but no ask"),
        (POINTS + "ask = 'theta'\nanswer = [-3, 2]", "the right answer is computed"),
        (POINTS + "ask = 'theta'\norder = [0, 1, 2]", "points 1 to 3 once"),
        (POINTS + "ask = 'theta'\nafter = 14", "the run ends after 13 updates"),
        (POINTS + "ask = 'theta'\nstart = [1, 2, 3]", "start must have 2 numbers"),
        (POINTS + "ask = 'updates'\nafter = 1", "'after' is not a key"),
        (POINTS.replace("[1, 1, -1]", "[1, 1, 0]") + "ask = 'theta'", "a label, 1 or -1"),
        (POINTS.replace("[1, 2]", "[1]") + "ask = 'theta'", "equally many coordinates"),
        (XOR + "ask = 'theta'", "does not stop"),
        (XOR + "ask = 'bound'", "there is no bound"),
        (XOR + "ask = 'boundary'\nafter = 1", "there is no boundary"),
    ],
)
def test_a_faulty_question_is_refused_with_its_cause(keys, said):
    with pytest.raises(nk.InputError) as caught:
        parse_worksheet(f"[[question]]\n{keys}\n", "s.toml")
    assert said in str(caught.value)
