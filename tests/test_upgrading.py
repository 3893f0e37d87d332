"""What programs may rely on beyond the manual's examples, and that the changelog's upgrade steps work."""

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import novikoff as nk
from novikoff.cli import main
from novikoff.testing import check_least_squares
from symbolic.index import Prover
from symbolic.reader import read, read_answer

SHEET = Path(__file__).parent / "novikoff" / "homework" / "sheet.txt"


@pytest.mark.parametrize(
    ("formula", "wrt", "given", "minimiser"),
    [
        ("(n/2) log(v) + sum_i (x_i - mu)^2 / (2 v)", "v", "x: n; mu, v: scalar", "(1/n) sum_i (x_i - mu)^2"),
        ("x_1^2 + x_1 x_2 + x_2^2 - x_1", "x", "x: 2", "[2/3, -1/3]^T"),
    ],
)
def test_minimize_takes_its_arguments_by_position(formula, wrt, given, minimiser):
    found = nk.minimize(formula, wrt, given)
    assert (str(found.result), found.is_minimum) == (minimiser, True)


def test_a_finding_opens_with_its_place_status_and_mistake():
    run = CliRunner().invoke(main, ["check", "--file", str(SHEET)])
    assert run.exit_code == 1 and f"\n{SHEET}:10: wrong [factor]: " in run.output


@pytest.mark.parametrize(
    ("formula", "given", "reading"),
    [
        ("f(x)", "f: scalar", "f x"),
        ("J(w)", "J: n x d", "J w"),
        ("E(x)", "E: n x n", "E x"),
        ("P(A)", "P: n x n", "P A"),
        ("p(x)", "p: scalar", "p x"),
        ("w^{t+1}", "w: scalar", "w^{t + 1}"),
        (r"\log(a) b", "", "log(a) b"),
    ],
)
def test_a_declared_letter_is_a_factor_or_a_base(formula, given, reading):
    assert str(nk.parse(formula, given)) == reading


def test_a_declared_bar_is_no_mean():
    assert nk.check_steps(r"\sum_i (x_i - \bar x) = 0", r"x: n").status == "proved"
    assert nk.check(r"\sum_i (x_i - \bar x)", "0", r"x: n; \bar x: scalar").status == "wrong"


def test_only_a_strict_check_demands_the_pseudo_inverse():
    def solve(Y, b):
        return np.linalg.solve(Y.T @ Y, Y.T @ b)

    options = [{}, {"strict": True}, {"strict": True, "full_rank": True}]
    assert [check_least_squares(solve, **each).passed for each in options] == [True, False, True]


def test_an_answer_is_read_with_the_questions_glossary():
    root = read("sqrt(z^2)", "z: scalar")
    answers = [read_answer(text, root.glossary) for text in ("abs(z)", "z")]
    assert [Prover().equal(root.node, answer.node) for answer in answers] == [True, False]
