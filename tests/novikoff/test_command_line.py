"""What all the commands share: flags, messages, exit codes, and leaving cleanly."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

import novikoff
from novikoff.cli import COMMANDS, main


def run(*words):
    return CliRunner().invoke(main, words)


def python(*words, **options):
    return subprocess.run([sys.executable, *words], capture_output=True, text=True, **options)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["derve", "x"], "no command 'derve'. Did you mean derive?"),
        (["minimise", "x"], "Did you mean minimize?"),
        (["frobnicate"], "The commands are derive, "),
        (["derive", "x^T x", "--wtr", "x"], "no flag --wtr. Did you mean --wrt?"),
        (["derive", "--givn=x: n", "-x^T x"], "Did you mean --given?"),
        (["derive", "x^T x", "-wrt", "x"], "no flag -wrt. Did you mean --wrt?"),
        (["derive", "x^T x", "—wrt", "x"], "Did you mean --wrt?"),
        (["derive", "-x^T x", "-w", "x"], "no flag -w. Did you mean --wrt?"),
        (["derive", "x^T x", "--colour"], "The flags are --wrt, "),
        (["derive", "x^T", "A", "x"], "'A x' is left over. Put quotes"),
        (["derive", "x^T x", "--wrt", "--json"], "--wrt needs a value"),
        (["derive", "x^T x", "--order", "3"], "--order"),
        (["derive"], "Missing argument"),
        (["derive", "(", "--out", "notes.docx"], ".docx is not one of the formats"),
        (["derive", "(", "--out", "no/such/notes.md"], "there is no folder"),
    ],
)
def test_misuse_gets_one_message(words, message):
    done = run(*words)
    assert (done.exit_code, done.stdout) == (2, "")
    assert done.stderr.startswith("error: ")
    assert done.stderr.count("error: ") == 1
    assert message in done.stderr


@pytest.mark.parametrize(
    "words",
    [["-h^T h", "--json"], ["--json", "-h^T h", "--wrt=h"], ["--json", "--given", "h: n", "--", "-h^T h"]],
)
def test_a_formula_may_start_with_a_minus_sign(words):
    done = run("derive", *words)
    assert (done.exit_code, json.loads(done.stdout)["result"]) == (0, "-2 h")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert f"Usage: novikoff {name} " in run(name, "-h").stdout
    assert f"\n  {name} " in run("--help").stdout


def test_an_input_is_not_written_over(tmp_path):
    data = tmp_path / "points.txt"
    data.write_text("1,2,1\n-1,-1,-1\n")
    done = run("perceptron", str(data), "--out", str(data))
    assert (done.exit_code, data.read_text()) == (2, "1,2,1\n-1,-1,-1\n")


@pytest.mark.parametrize(("error", "code"), [(KeyboardInterrupt, 130), (ZeroDivisionError, 70)])
def test_neither_an_interruption_nor_a_fault_exits_like_a_verdict(monkeypatch, error, code):
    def derive(*arguments):
        raise error

    monkeypatch.setattr("novikoff.derivations.derive", derive)
    done = run("derive", "x^T x")
    assert done.exit_code == code
    assert ("Traceback" in done.stderr) == (code == 70)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="a closed pipe is another error on Windows")
def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "novikoff", "derive", "x^T x"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.slow
def test_a_console_with_a_small_encoding():
    done = python("-m", "novikoff", "derive", r"\|\theta\|^2", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stdout.isascii()) == (0, True)
    assert "2 theta" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("name", ["numeric.py", "symbolic.py", "proofs/__init__.py"])
def test_a_hidden_package_is_named(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("print('this must not run')")
    said = f"{tmp_path / name.removesuffix('/__init__.py')} has that name and hides it"
    command = python("-m", "novikoff", "derive", "x^T x", cwd=tmp_path)
    assert (command.returncode, command.stdout) == (2, "")
    assert said in command.stderr
    assert "Traceback" not in command.stderr
    for code in ["import novikoff; novikoff.InputError", "import novikoff.testing"]:
        assert said in python("-c", code, cwd=tmp_path).stderr


def test_a_plain_folder_hides_nothing(tmp_path):
    (tmp_path / "proofs").mkdir()
    assert python("-c", "import novikoff; novikoff.InputError", cwd=tmp_path).returncode == 0


def test_type_checkers_are_shown_every_public_name():
    with open(novikoff.__file__, encoding="utf-8") as file:
        source = file.read()
    assert [name for name in novikoff.__all__ if f" {name} as {name}" not in source] == []
