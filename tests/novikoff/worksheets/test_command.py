import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from novikoff.cli import main


@pytest.fixture
def run(folder):
    Path("answers.csv").write_text("student,q1,q2\nAda,A x + A^T x,-3 2\nBo,2 A (x,3 -2\n")
    return lambda *words, typed=None: CliRunner().invoke(main, ["grade", *words], input=typed)


def test_marks_are_printed_unless_they_are_saved(run):
    printed, saved = run("sheet.toml", "answers.csv"), run("sheet.toml", "answers.csv", "--out", "marks.csv")
    assert (printed.exit_code, saved.exit_code) == (0, 0)
    assert "Ada" in printed.stdout and "Ada" not in saved.stdout
    assert "2 A (x" in printed.stdout and "2 A (x" in saved.stdout
    assert Path("marks.csv").read_text() == "student,q1,q2,total\nAda,4,1,5\nBo,,0,0\n"


def test_every_output_at_once(run):
    flags = "--out m.xlsx --review r.csv --report c.md --feedback f --feedback-as md --json"
    found = json.loads(run("sheet.toml", "answers.csv", *flags.split()).stdout)
    assert [student["total"] for student in found["students"]] == ["5", "0"]
    assert (found["students"][1]["marks"]["q1"]["points"], found["review"][0]["student"]) == (None, "Bo")
    assert all(map(os.path.isfile, ["m.xlsx", "r.csv", "c.md", "f/Ada.md", "f/Bo.md"]))


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("sheet.toml answers.csv --out answers.csv", "also an input"),
        ("sheet.toml answers.csv --out m.csv --review ./m.csv", "two outputs"),
        ("sheet.toml answers.csv --out m.csv --report Ada.txt --feedback .", "two outputs"),
        ("sheet.toml answers.csv --out m.pdf", ".csv .tsv .xlsx"),
        ("sheet.toml answers.csv --out m.csv --report nowhere/c.html", "no folder"),
        ("sheet.toml answers.csv --out m.csv --feedback answers.csv/f", "not a folder"),
        ("sheet.toml answers.csv --out m.csv --student email", "no column 'email'"),
        ("answers.csv sheet.toml", "worksheet comes first"),
        ("corse", "or course"),
        ("sheet.toml --report c.html", "for use with ANSWERS"),
    ],
)
def test_bad_input_writes_nothing(run, words, said):
    done = run(*words.split())
    assert (done.exit_code, done.stdout, sorted(os.listdir())) == (2, "", ["answers.csv", "sheet.toml"])
    assert said in done.stderr


def test_the_key_has_the_computed_solutions(run):
    assert "Solution: (-3, 2)" in run("sheet.toml", "--key").stdout


def test_piped_lines_answer_the_questions_in_turn(run):
    done = run("sheet.toml", typed="2 (A + A^T) x\r\n[-3, 2]\r\n")
    assert (done.exit_code, done.stdout.splitlines()[-1]) == (0, "Score: 3 of 5.")


def test_a_hint_withholds_the_solution_and_the_best_try_counts(run):
    said = run("sheet.toml", "--tries", "2", typed="?\n2 A (x\n2 (A + A^T) x\n2 A x\nquit\n").stdout
    first, last = said.split("> 2 A x\n")
    assert "Hint: Is A symmetric?" in first and "does not count as a try" in first and "Tries left: 1" in first
    assert "Counterexample" not in first and "Counterexample" in last
    assert said.endswith("Score: 2 of 5.\n")


def test_input_that_ends_early_still_gives_the_score(run):
    done = run("sheet.toml", "--json", typed="A x + A^T x =\n(A + A^T) x")
    assert json.loads(done.stdout)["students"][0]["total"] == "4"
    assert "Score: 4 of 5." in done.stderr
