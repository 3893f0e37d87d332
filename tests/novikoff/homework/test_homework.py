import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import novikoff as nk
from novikoff.cli import main
from proofs.answers.lines.memory import Memory
from symbolic.reader import read_given, split_chain

SHEETS = Path(__file__).parent


@pytest.fixture
def outcomes(tmp_path):
    def check(text, suffix=".tex", **options):
        path = tmp_path / f"sheet{suffix}"
        path.write_text(text, encoding="utf-8")
        return " ".join(finding.status for finding in nk.check_file(path, **options).findings)

    return check


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "proved", "wrong"),
    [
        ("sheet.tex", 18, {26: "assumed-symmetric", 30: "order", 43: "sign"}),
        ("sheet.md", 4, {22: "missing-term", 34: "chain-rule"}),
        ("sheet.txt", 3, {10: "factor", 16: "other"}),
        ("sheet.ipynb", 1, {32: "sign"}),
    ],
)
def test_each_format_from_a_file_and_from_standard_input(name, proved, wrong):
    report = nk.check_file(SHEETS / name)
    assert {f.line: f.verdict.mistake for f in report.findings if f.status == "wrong"} == wrong
    assert report.counts["proved"] >= proved
    piped = CliRunner().invoke(main, ["check", "--file", "-"], input=(SHEETS / name).read_bytes())
    assert piped.exit_code == 1
    assert f"\n<stdin>:{min(wrong)}: wrong [" in "\n" + piped.output
    assert piped.output.splitlines()[-1] == str(report).splitlines()[-1]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ridge.tex", "exam.tex", "kernels.tex", "backprop.md", "notebook.ipynb"])
def test_just_the_planted_errors_are_wrong(name):
    lines = (SHEETS / name).read_text(encoding="utf-8").splitlines()
    planted = [number for number, line in enumerate(lines, 1) if "planted" in line]
    assert [f.line for f in nk.check_file(SHEETS / name).findings if f.status == "wrong"] == planted


@pytest.mark.slow
@pytest.mark.parametrize(("name", "errors"), [("right.lines", 0), ("one-error.lines", 1)])
def test_steps_are_judged_under_what_the_prose_assumes(name, errors, outcomes):
    texts = (SHEETS / name).read_text(encoding="utf-8").splitlines()
    assert {text: outcomes(text).count("wrong") for text in texts} == dict.fromkeys(texts, errors)


def test_a_counterexample_keeps_the_inequality_of_its_case(tmp_path):
    (tmp_path / "a.tex").write_text(r"If $z < -3$, then $|z| + z^2 = z + z^2$.", encoding="utf-8")
    (verdict,) = [f.verdict for f in nk.check_file(tmp_path / "a.tex").findings if f.status == "wrong"]
    assert float(verdict.counterexample["z"]) < -3


def test_a_formula_is_read_with_only_the_names_that_it_spells():
    memory = Memory(read_given("x: d"))
    for k in range(50):
        memory.declare(memory.parse(f"A_{{{k}}}: d x d; r_{{{k}}} = A_{{{k}}} x"), k, memory.section())
    known = memory.given(memory.relevant(split_chain("r_{17} = x").sides))
    assert (list(known.declared), list(known.defined)) == (["x", "A_17"], ["r_17"])


@pytest.mark.parametrize(("encoding", "ending"), [("utf-16", "\r\n"), ("cp1252", "\r"), ("utf-8-sig", "\r\n")])
def test_encodings_and_line_endings(encoding, ending, tmp_path):
    path = tmp_path / "SHEET.TXT"
    path.write_bytes((SHEETS / "sheet.txt").read_text(encoding="utf-8").replace("\n", ending).encode(encoding))
    assert nk.check_file(path).to_json()["findings"] == nk.check_file(SHEETS / "sheet.txt").to_json()["findings"]


@pytest.mark.parametrize(
    "text",
    [
        r"$2 X^T (X w - y) = 0$",
        r"$X^T X w = X^T y$",
        r"$w = w - \eta X^T (X w - y)$",
        r"$\theta^{(k+1)} = \theta^{(k)} + y x$",
        r"$w \leftarrow w - \eta w$",
        r"$\|u\| = 1$",
        r"$A v = \lambda v$",
        r"Suppose that $A B = B A$.",
        r"$(A B)^T = A^T B^T$ is false.",
        r"Solving, $z^2 = 2 z$.",
        r"$\nabla_w \|X w - y\|^2 = 2 X^T r$",
        r"$x^T y \ge 0$",
        r"$\int x = x$",
        r"$(x + y = x$",
        r"$x = y",
    ],
)
def test_what_is_no_claimed_identity_is_skipped(text, outcomes):
    assert outcomes(text) == "skipped"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("% given: A: n x n symmetric\n$G = 2Ax$\n% given: A: n x n\n$G = 2Ax$", "proved wrong"),
        (
            r"Let $A \in \R^{n \times n}$ be symmetric. $G = 2Ax$ \section{B} $A \in \R^{n \times n}$. $G = 2Ax$",
            "proved wrong",
        ),
        ("% given: A symmetric\nLet $A \\in \\R^{n \\times n}$. Then $G = 2Ax$", "proved"),
        (r"If $A$ is symmetric, $G = 2Ax$. Always $G = 2Ax$.", "proved wrong"),
        (r"Here $A$ is not symmetric, so $G = 2Ax$.", "wrong"),
        (r"$G = 2Ax$, since $A = A^T$.", "proved skipped"),
        (r"For $z > 0$, $\sqrt{z^2} = z + 0$. Always $\sqrt{z^2} = z + 0$.", "skipped proved undecided"),
        (r"$J(x) = x^T x$. Then $J(x) = 2 \|x\|^2$.", "skipped wrong"),
        (r"$J(x) = x^T x$. Now let $J(x) = 2 \|x\|^2$, and $\nabla J(x) = 4 x$.", "skipped skipped proved"),
        (r"$s(z) = 1 / (1 + e^{-z})$, $h(z) = s(z)$, $\frac{d}{dz} h(z) = h(z) (1 - h(z))$", "skipped skipped proved"),
        (r"$r = \int x$. So $r^T r = 2 r^T r$ and $x^T x = \|x\|^2$.", "skipped undecided proved"),
        (r"$A B - A B = 0$", "proved"),
        (r"$\det(C D) = \det(C) \det(D)$", "proved"),
        (r"Let $z \in \R^n$. \section{B} $z^2 = z z$", "proved"),
        ("% given: x: n; A: nonsense\n$x^T x = x x$", "skipped wrong"),
        (r"\iffalse $1 = 2$ \fi \verb|$1 = 2$| $1 + 1 = 2$ % $1 = 2$", "proved"),
    ],
)
def test_declarations_and_definitions(text, expected, outcomes):
    assert outcomes(text.replace("$G", r"$\nabla_x x^T A x")) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("grad_x ||x||^2 = 2 x\n==========", "proved"),
        ("1 + 1 = 2\nStep 1 = expand\naccuracy = 0.93", "proved"),
        ("loss = ||x||^2 = 2 x^T x", "wrong"),
        ("Let v in R^3. Then sum(v)^2 = ||v||^2", "wrong"),
        ("Let w ∈ ℝ^d. ∇_w ‖X w − y‖² = Xᵀ (X w − y)", "wrong"),
        ("Let B be an m x n matrix. Then B B = B^T B", "wrong"),
        ("w <- w - x", "skipped"),
    ],
)
def test_plain_text(text, expected, outcomes):
    assert outcomes(text, ".txt") == expected


def test_the_options_reach_the_file(outcomes):
    text = r"$\nabla_x x^T A x = 2 x^T A$"
    assert outcomes(text, given="A symmetric") == "wrong"
    assert outcomes(text, given="A symmetric", layout="any") == "proved"
    hinted = nk.check_file(SHEETS / "sheet.txt", hint=True)
    assert "should be" not in str(hinted) + json.dumps(hinted.to_json())


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.md", "$x^T x = ||x||^2$ and $x^T x > 0$", 0),
        ("a.md", "", 3),
        ("a.tex", "$x^T y > 0$", 3),
        ("a.ipynb", "{", 2),
        ("a.ipynb", '{"cells": [{"source": 3}]}', 2),
        ("a.pdf", "x", 2),
    ],
)
def test_exit_codes(name, content, code, tmp_path):
    (tmp_path / name).write_text(content, encoding="utf-8")
    result = CliRunner().invoke(main, ["check", "--file", str(tmp_path / name), "--out", str(tmp_path / "out.html")])
    assert result.exit_code == code
    assert (tmp_path / "out.html").exists() == (code != 2)
