"""`nk.prove` and `novikoff prove`, as a student meets them."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
from click.testing import CliRunner

import novikoff as nk
from novikoff.cli import main

NAMES = [
    *["cauchy-schwarz", "novikoff", "novikoff-offset", "batch-perceptron"],
    *["update-progress", "xor", "normal-equations", "ridge-limit"],
]
X, Y, TYPED = [[1, 2], [-1, -1], [1, -2]], [1, 1, -1], "1,2:+ -1,-1:+ 1,-2:-"
XOR = "0,0:- 0,1:+ 1,0:+ 1,1:-"


def prove(*words):
    return CliRunner().invoke(main, ["prove", *map(str, words)])


def test_the_command_alone_lists_the_theorems():
    assert nk.theorems() == NAMES == json.loads(prove("--json").stdout)["theorems"]
    result = prove()
    assert result.exit_code == 0
    assert all(name in result.stdout for name in NAMES)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_proof_is_proved_and_saves_in_every_format(name, tmp_path):
    proof = nk.prove(name)
    assert proof
    assert (proof.name, proof.to_json()["status"]) == (name, "proved")
    for suffix, mark in {
        "txt": b"Proof.",
        "md": b"Proof.",
        "tex": b"Proof.",
        "html": b"Proof.",
        "pdf": b"%PDF",
    }.items():
        proof.save(tmp_path / f"proof.{suffix}")
        assert mark in (tmp_path / f"proof.{suffix}").read_bytes()


def test_the_command_saves_a_picture_of_the_proof(tmp_path):
    assert prove("xor", "--out", tmp_path / "xor.svg").exit_code == 0
    assert b"<svg" in (tmp_path / "xor.svg").read_bytes()


def test_the_statement_shows_every_hypothesis():
    assert [hypothesis.formula.split("  ")[0] for hypothesis in nk.prove("ridge-limit").hypotheses] == [
        "epsilon > 0",
        "Y^T Y c_epsilon + epsilon c_epsilon = Y^T b",
        "Y^T Y c^+ = Y^T b",
        "c^+ = Y^T w",
    ]
    statement = prove("novikoff").stdout.split("Proof.")[0]
    assert all(f"(H{number})" in statement for number in range(1, 9))
    assert "K ≤ (R/γ)²" in statement


def test_the_stages_of_the_course_example():
    run = nk.prove("novikoff", X, Y).run
    assert (run.updates, run.bound, len(run.stages)) == (13, 65, 13)
    assert run.direction == pytest.approx([-3 / math.sqrt(13), 2 / math.sqrt(13)])
    for stage, update in zip(run.stages, nk.perceptron(X, Y).trace, strict=True):
        theta = update.after.astype(float)
        assert (stage.along, stage.least_along) == pytest.approx((theta @ run.direction, stage.k / math.sqrt(13)))
        assert (stage.length_squared, stage.most_length_squared) == (theta @ theta, 5 * stage.k)
        assert stage.holds


def test_a_stage_can_fail(monkeypatch):
    from numeric.perceptron import perceptron

    monkeypatch.setattr("proofs.library.squeeze.perceptron", lambda *a, **k: perceptron(*a, **k, start=[30, -20]))
    assert "An inequality fails after update 1." in str(nk.prove("novikoff", X, Y))


def test_with_offset_the_run_is_that_of_the_augmented_points():
    proof = nk.prove("novikoff", np.array(X, dtype=float), Y, offset=True)
    augmented = nk.prove("novikoff", [[*x, 1] for x in X], Y).run
    assert proof.name == "novikoff-offset"
    assert (proof.run.stages, proof.run.direction) == (augmented.stages, augmented.direction)
    assert "‖θₖ‖² + bₖ²" in str(proof)


def test_points_are_numbered_from_one_by_the_command_only():
    stages = json.loads(prove("novikoff", "--data", TYPED, "--json").stdout)["run"]["stages"]
    assert [stage["point"] - 1 for stage in stages] == [stage.point for stage in nk.prove("novikoff", X, Y).run.stages]
    assert stages[0]["point"] == 1


def test_the_plot_has_the_run_between_the_bounds():
    upper, run, lower, crossing = nk.prove("novikoff", X, Y).plot().axes[0].lines
    assert upper.get_ydata() == pytest.approx(np.sqrt(5 * upper.get_xdata()))
    assert lower.get_ydata() == pytest.approx(lower.get_xdata() / math.sqrt(13))
    assert run.get_xydata()[-1] == pytest.approx([13, math.sqrt(13)])
    assert crossing.get_xdata() == [65]


def test_a_long_run_shows_its_beginning_and_its_end():
    proof = nk.prove("novikoff", [[40], [41]], [1, -1], offset=True)
    *traced, last = proof.run.stages
    assert (len(traced), last.k, last.point) == (1000, proof.run.updates, None)
    assert "the first 1,000 updates and the last" in " ".join(str(proof).split())
    assert proof.plot().axes[0].get_xscale() == "log"


@pytest.mark.slow
@pytest.mark.parametrize("scale", [Fraction(10) ** 400, Fraction(10) ** -400, Fraction(10) ** 200])
def test_data_at_any_scale(scale, tmp_path):
    proof = nk.prove("novikoff", [[scale * entry for entry in x] for x in X], Y)
    proof.plot(tmp_path / "plot.svg")
    assert "Both inequalities hold, exactly, after every update" in str(proof)


@pytest.mark.slow
def test_inseparable_points_do_not_meet_the_hypotheses(tmp_path):
    result = prove("novikoff", "--data", XOR, "--offset", "--plot", tmp_path / "why.png")
    assert result.exit_code == 1
    assert "not separable with offset" in result.stdout
    assert (tmp_path / "why.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_a_file_is_read_with_the_usual_options(tmp_path):
    (data := tmp_path / "points.csv").write_text("kind,a,b\ncat,1,2\ncat,-1,-1\ndog,1,-2\n", encoding="utf-8")
    result = prove("--data", data, "--label", "kind", "--positive", "cat", "--plot", tmp_path / "squeeze.pdf")
    assert result.exit_code == 0
    assert "converged after 13 updates, and the bound is 65" in " ".join(result.stdout.split())
    assert (tmp_path / "squeeze.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["novikov"], "Did you mean novikoff?"),
        (["ridge"], "Did you mean ridge-limit?"),
        ([""], "no theorem called ''"),
        (["xor", "--data", TYPED], "xor takes no data"),
        (["xor", "--offset"], "xor takes no offset"),
        (["novikoff", "--plot", "plot.png"], "--plot needs points"),
        (["novikoff", "--data", TYPED, "--plot", "plot.gif"], "cannot save a plot"),
        (["novikoff", "--data", "missing.csv"], "missing.csv"),
    ],
)
def test_bad_input(words, message):
    result = prove(*words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_bad_input_in_python():
    with pytest.raises(nk.InputError, match="both the points X and their labels y"):
        nk.prove("novikoff", X)
    with pytest.raises(nk.InputError, match="no theorem called None"):
        nk.prove(None)
    with pytest.raises(nk.InputError, match="without points"):
        nk.prove("novikoff").plot()
