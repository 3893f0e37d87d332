import io
import json
import sys
from fractions import Fraction

import numpy as np
import pytest
from click.testing import CliRunner

import novikoff as nk
from novikoff.cli import main
from novikoff.learning.progress import progress_bar
from novikoff.plots.plane import Plane
from numeric.points import Points

THREE, XOR = "1,2:+ -1,-1:+ 1,-2:-", "0,0:- 0,1:+ 1,0:+ 1,1:-"


def run(*words):
    done = CliRunner().invoke(main, words, catch_exceptions=False)
    return done.exit_code, " ".join(done.output.split())


def test_the_table_the_boundary_and_the_bound():
    code, text = run("perceptron", THREE)
    assert code == 0
    assert "2 1 2 (-1, -1) +1 -3 (1, 2) (0, 1)" in text
    assert "−3 x₁ + 2 x₂ = 0" in text
    assert "13 updates, within Novikoff's bound (R/γ)² = 65" in text


def test_no_bound_is_claimed_from_another_start():
    code, text = run("perceptron", "1,-2:+", "--start", "2,2")
    assert code == 0 and "θ = (3, 0)" in text and "bound (" not in text


def test_json_numbers_points_from_one():
    found = json.loads(run("perceptron", THREE, "--order", "3,2,1", "--json")[1])
    assert (found["theta"], found["b"], found["mistakes"]) == (["-3", "2"], "0", [2, 4, 1])
    assert (found["trace"][0]["point"], found["separability"]["support"]) == (3, [1, 2])
    assert found["separability"]["bound"] == "65"
    assert nk.perceptron(*nk.read_data(THREE)).to_json()["trace"][0]["point"] == 0


@pytest.mark.parametrize(
    ("words", "code", "phrase"),
    [
        (["perceptron", XOR, "--offset"], 1, "The two diagonals cross"),
        (["perceptron", THREE, "--max-epochs", "2"], 1, "are separable, so a longer run converges"),
        (["perceptron", THREE, "--batch", "--step", "1/2"], 0, "n (R/γ)² = 195"),
        (["perceptron", "-1,2:+", "--float"], 0, "in floats"),
        (["perceptron", THREE, "--order", "0,1,2"], 2, "points 1 to 3"),
        (["perceptron", THREE, "--step", "2"], 2, "only to --batch"),
        (["separable", THREE], 0, "(R/γ)² = 65"),
        (["separable", "0,0:+ 1,1:+"], 1, "Point 1 is the origin"),
        (["separable", "1,1:+ 2,2:-"], 1, "origin as a weighted mean"),
        (["separable", "1,1:+ 1,1:-", "--offset"], 1, "are at (1, 1)"),
        (["separable", "0:+ 1:- 3:+", "--offset"], 1, "Point 2 (labelled -1) lies on the segment between"),
        (["separable", THREE, "--plot", "plot.bmp"], 2, ".png"),
        (["lstsq", THREE, "--offset"], 0, "The square case"),
        (["lstsq", XOR, "--offset"], 1, "No hyperplane of this kind"),
        (["lstsq", "1:- 2:- 3:+ 4:+ 40:+", "--offset"], 1, "(point 3). Yet they are separable"),
        (["lstsq", "1:- 2:- 3:+ 4:+ 40:+", "--offset", "--margins", "3,1,1,3,75"], 0, "separates the points"),
    ],
)
def test_commands(words, code, phrase):
    found, text = run(*words)
    assert found == code
    assert phrase in text


@pytest.mark.slow
def test_large_results_stay_readable():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((300, 25))
    for y in (np.sign(X[:, 0]), rng.choice([-1, 1], 300)):
        for result in (nk.perceptron(X, y, True), nk.separability(X, y), nk.least_squares_fit(X, y)):
            lines = str(result).splitlines()
            assert len(lines) < 60 and max(map(len, lines)) <= 100
            assert len(json.dumps(result.to_json())) < 300_000


def test_a_run_on_data_too_large_to_decide_still_ends(monkeypatch):
    monkeypatch.setattr("numeric.hull.MAX_WORK", 0)
    monkeypatch.setattr("numeric.hull.BRIEF_WORK", 0)
    monkeypatch.setattr("numeric.perceptron.WORK", 0)
    found = nk.perceptron(*nk.read_data(XOR), True)
    assert (found.converged, found.epochs, found.to_json()["separability"]) == (False, 1000, None)
    assert "undecided" in str(found) and "over the limit" in str(found)


@pytest.mark.parametrize("algorithm", [nk.perceptron, nk.batch_perceptron])
@pytest.mark.parametrize("unit", [1, "1e-400", "1e400"])
def test_a_report_does_not_wait_for_a_costly_margin(monkeypatch, algorithm, unit):
    monkeypatch.setattr("numeric.hull.BRIEF_WORK", 0)
    X, y = nk.read_data("1,0:+ 1,1:+ -3,1:-")
    found = algorithm(X * Fraction(unit), y)
    assert "for the margin of this boundary" in " ".join(str(found).split())
    assert found.to_json()["separability"] is None
    rows = X * y[:, None]
    own = 10 * (found.theta @ found.theta) / min(rows @ found.theta) ** 2
    assert found.separability.bound <= own <= found.own_bound < own * Fraction("1.000001")
    assert "this boundary" not in " ".join(str(found).split())


def test_numbers_too_long_for_str_are_shown():
    found = nk.separability([["1e-990", "1"], ["1/7", "-1e990"], ["3e990", "1e-990"]], [1, -1, 1], True)
    assert "e1980" in found.to_json()["explanation"] + str(found).replace(" ", "")


def test_an_interrupt_wipes_the_progress_bar(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    monkeypatch.setattr("novikoff.learning.progress.DELAY", 0)
    with pytest.raises(KeyboardInterrupt), progress_bar(True) as tell:
        tell(1200, 5000)
        raise KeyboardInterrupt
    assert "epoch 1,200 of at most 5,000" in terminal.getvalue()
    assert "\x1b[?25h" in terminal.getvalue() and terminal.getvalue().endswith("\x1b[2K")


def test_descent_on_a_formula_reaches_the_least_squares_solution():
    values = {"Y": [[1, 0], [0, 1], [1, 1]], "b": [1, 1, 1]}
    descent = nk.gradient_descent("||Y c - b||^2", [0, 0], wrt="c", values=values)
    assert descent.solution == pytest.approx([2 / 3, 2 / 3], abs=1e-6)
    assert descent.loss == pytest.approx(1 / 3)
    assert "Converged" in str(descent) and descent.to_json()["gradient"] == str(descent.gradient)


@pytest.mark.parametrize(
    ("loss", "start"), [("x - log(x)", 3), ("x - log(x)", -1), ("(x + 1)^2 / 10 - log(x) / 100", 1)]
)
def test_descent_on_a_formula_does_not_leave_its_domain(loss, start):
    descent = nk.gradient_descent(loss, [start], step=5, wrt="x")
    assert (descent.outcome, descent.steps, descent.solution.tolist()) == ("diverged", 0, [start])
    assert "outside the loss's domain" in " ".join(str(descent).split())


def test_descent_goes_on_where_a_formula_only_overflows():
    descent = nk.gradient_descent("(x - 3)^2 + log(exp(x)) - x", [900], step=0.25, wrt="x")
    assert not np.isfinite(descent.history[0].loss)
    assert descent.converged and descent.solution == pytest.approx([3])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "label"),
    [
        (lambda: nk.separability(*nk.read_data(THREE)), "margin"),
        (lambda: nk.separability(*nk.read_data(XOR), True), "in both hulls"),
        (lambda: nk.separability([[0, 0, 0]], [1]), "weighted mean"),
        (lambda: nk.least_squares_fit([1, 2, 3], [1, -1, 1], True), "misclassified"),
        (lambda: nk.batch_perceptron(np.eye(3), [1, -1, 1]), "boundary"),
        (lambda: nk.gradient_descent(lambda c: c, 1, loss=lambda c: c * c / 2), "threshold"),
    ],
)
def test_plots(make, label, tmp_path):
    pyplot = "matplotlib.pyplot" in sys.modules
    figure = make().plot(tmp_path / "plot.png")
    assert any(label in axes.get_legend_handles_labels()[1] for axes in figure.axes)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert ("matplotlib.pyplot" in sys.modules) == pyplot


def test_a_run_has_a_panel_for_each_update(tmp_path):
    assert len(nk.perceptron(*nk.read_data(THREE), True).plot().axes) == 1 + 4
    assert run("separable", THREE, "--plot", str(tmp_path / "plot.svg"))[0] == 0
    assert "<svg" in (tmp_path / "plot.svg").read_text(encoding="utf-8")


def test_a_projection_keeps_distances_to_the_boundary():
    X, theta = np.random.default_rng(0).standard_normal((20, 3)), np.array([1.0, -2, 2])
    plane = Plane(Points.of(X, [1, -1] * 10), theta)
    assert plane.xy[:, 0] == pytest.approx(X @ theta / 3)
    assert plane.basis.T @ plane.basis == pytest.approx(np.eye(2))
