import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import novikoff as nk
from novikoff.cli import main

CASES = [json.loads(line) for line in (Path(__file__).parents[2] / "cases" / "optima.jsonl").read_text().splitlines()]
DATA = "X: n x d rows x_i; y: n signs"

pytestmark = pytest.mark.slow


def flat(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_courses_optima(case):
    solve = nk.minimize if case["sense"] == "min" else nk.maximize
    question = case["objective"], case["wrt"], case["given"], case["subject_to"]
    if case["answer"] is None:
        with pytest.raises(nk.InputError, match=f"no {case['sense']}imum.*escapes"):
            solve(*question)
        return
    found = solve(*question)
    assert (found.status, found.is_minimum, found.is_maximum) == (
        "proved",
        *(case["sense"] == s for s in ("min", "max")),
    )
    for name, value in case["answer"].items():
        assert nk.check(str(found.solution[name]), value, given=found.given)


@pytest.mark.parametrize(
    ("formula", "wrt", "given", "constraints", "solution"),
    [
        ("sum_i sum_k r_{ik} ||x_i - mu_k||^2", "mu_k", "", "", ["(sum_i R_{ik} x_i) / (sum_i R_{ik})"]),
        ("n log(sigma^2) + s / sigma^2", "sigma^2", "n > 0; s > 0", "", ["s / n"]),
        ("log det(Sigma) + tr(Sigma^-1 S)", "Sigma^-1", "Sigma, S positive definite", "", ["S^-1"]),
        ("w_1^2 + 2 w_2^2", "w_1, w_2", "", "w_1 + w_2 = 3", ["2", "1"]),
        ("||r||^2", "r", "a: n", "r = a", ["a"]),
        ("-sum_k c_k log(p_k)", "p", "c: K positive; p: K probability", "", ["c / sum(c)"]),
        ("||x - U z||^2", "z", "U: d x k; U^T U = I", "", ["U^T x"]),
        ("-3 x - 2 y", "x, y", "x, y: scalar", "x + y <= 4; x <= 3; x >= 0; y >= 0", ["3", "1"]),
        ("x^2 - sqrt(x^2)", "x", "x: scalar", "", ["1/2"]),
    ],
)
def test_unknowns_and_constraints_of_each_kind(formula, wrt, given, constraints, solution):
    found = nk.minimize(formula, wrt, given, constraints)
    assert found.solution.keys() == {name.strip() for name in wrt.split(",")}
    assert (list(map(str, found.solution.values())), found.is_minimum) == (solution, True)


@pytest.mark.parametrize(
    ("formula", "given", "constraints", "reached", "closing"),
    [
        ("||w - a||^2", "", "", "optimum", "and the result is a global minimum."),
        ("w^T A w + b^T w", "", "", "stationary point", "It was not shown to be a minimum."),
        ("sum_i log(1 + exp(-y_i w^T x_i))", DATA, "", "steps", "No minimum was found in closed form."),
        ("w^T S w", "S symmetric", "||w|| = 1", "eigenvalue equation", "which was not solved."),
    ],
)
def test_the_closing_line_says_what_was_proved(formula, given, constraints, reached, closing):
    found = nk.minimize(formula, "w", given, constraints)
    assert (found.status, found.reached) == ("proved", reached)
    assert flat(found).endswith(closing)


def test_a_stationary_point_that_is_beaten_is_no_result():
    found = nk.minimize("x^2 + 5 [x < 1]", "x", "x: scalar")
    assert (found.result, found.is_minimum) == (None, False)


def test_a_solution_at_which_an_unknown_is_zero_is_not_said_to_lie_outside_the_domain():
    found = nk.minimize("x^2 y^2 + (x y - 1)^2", "x, y", "x, y: scalar")
    x, y = (found.solution[name].evaluate({}) for name in "xy")
    assert x * y == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("formula", "wrt", "given", "constraints", "dual"),
    [
        ("||x||^2 / 2", "x", "A: m x n", "A x = b", "-lambda^T b - (1/2) lambda^T A A^T lambda"),
        (
            "||X w - y||^2 / 2 + lambda ||w||^2 / 2",
            "w",
            "lambda > 0",
            "",
            "alpha^T y - (1/2) ||alpha||^2 - alpha^T X X^T alpha / (2 lambda)",
        ),
        (
            "||w||^2 / 2 + C sum_i max(0, 1 - y_i (w^T phi(x_i) + b))",
            "w, b",
            f"{DATA}; C > 0; phi: R^d -> R^m",
            "",
            "sum_i alpha_i - (1/2) sum_i sum_j alpha_i alpha_j y_i y_j k(x_i, x_j)",
        ),
    ],
)
def test_duals(formula, wrt, given, constraints, dual):
    found = nk.minimize(formula, wrt, given, constraints, dual=True)
    assert (str(found.dual), found.status) == (dual, "proved")
    assert "weak duality" in [step.reason for step in found.steps]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["minimize", "x^2", "--given", "x: scalar", "--subject-to", "x >= 2", "--subject-to", "x <= 1"], "no point"),
        (["maximize", "log(p)", "--subject-to", "0 < p < 1"], "as p goes to 1"),
        (
            ["minimize", "sum_i log(1 + exp(-y_i w^T x_i))", "--wrt", "w", "--given", f"{DATA}; y_i u^T x_i > 0"],
            "in the direction u",
        ),
        (["minimize", "||x||^2", "--dual"], "no dual"),
        (["minimize", "a^2 + b^2", "--wrt", "a,"], "an unknown is missing"),
        (["minimize", "a^2 + b^2", "--wrt", "a, a"], "twice"),
        (["maximize", "argmin_x(x^2)"], "Use minimize"),
        (["maximize", "sum_k c_k log(p_k)", "--wrt", "p_k", "--subject-to", "sum(p) = 1"], "whole name"),
    ],
)
def test_refusals_name_their_cause(words, cause):
    run = CliRunner().invoke(main, words)
    assert run.exit_code == 2
    assert cause in run.stderr


def test_json_holds_the_solution_and_the_lagrangian():
    run = CliRunner().invoke(main, ["minimize", "||x||^2", "--subject-to", "a^T x = 1", "--json"])
    found = json.loads(run.output)
    assert found["solution"] == {"x": "a / ||a||^2"}
    assert found["lagrangian"] == "||x||^2 + lambda (a^T x - 1)"


def test_no_dual_is_given_where_the_lagrangian_is_not_convex():
    found = nk.minimize("||w - z||^2", "w", "S positive definite", "w^T S w = 1", dual=True)
    assert (found.dual, found.reached) == (None, "steps")
