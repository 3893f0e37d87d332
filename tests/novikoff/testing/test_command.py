import json
import textwrap

import pytest
from click.testing import CliRunner

from novikoff.cli import main


@pytest.fixture
def novikoff_test(tmp_path):
    def run(source, *words, name="fit"):
        path = tmp_path / "my work.py"
        path.write_text(textwrap.dedent(source), encoding="utf-8-sig")
        return CliRunner().invoke(main, ["test", f"{path}:{name}", *words])

    return run


def test_a_right_function_that_prints_and_imports_its_neighbour(novikoff_test, tmp_path):
    (tmp_path / "neighbour.py").write_text("from numpy.linalg import lstsq")
    source = """
        import os
        from neighbour import lstsq
        print("loading")
        def fit(Y, b):
            os.write(1, b"noise")
            return lstsq(Y, b)
        if __name__ == "__main__":
            raise SystemExit
    """
    result = novikoff_test(source, "--as", "least-squares", "--json")
    assert result.exit_code == 0 and json.loads(result.output)["passed"] is True


@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        ("while True: pass", 1, "does not stop"),
        ("import os; os._exit(0)", 1, "ends the whole process"),
        ("sum(range(10**15))", 3, "stuck in compiled code"),
    ],
)
def test_the_command_outlives_the_function(novikoff_test, body, code, words):
    patience = "0.5" if code == 3 else "20"
    result = novikoff_test(f"def fit(X, y):\n    {body}", "--max-lines", "10000", "--patience", patience)
    assert result.exit_code == code and words in result.output and "X = [[" in result.output


@pytest.mark.parametrize(
    ("source", "words", "cause"),
    [
        ("def fit(:", [], "not valid Python"),
        ("def train(X, y): ...", [], "It defines train."),
        ("import sys\nfit = sys.exit(3)", [], "line 2 of my work.py raises SystemExit: 3"),
        ("", ["--as", "gradient"], "needs the formula"),
        ("", ["--full-rank"], "does not go with"),
    ],
)
def test_bad_input(novikoff_test, source, words, cause):
    result = novikoff_test(source, *words)
    assert result.exit_code == 2 and cause in result.stderr and not result.stdout
