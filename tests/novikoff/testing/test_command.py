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


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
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


SOLVER = "def fit(X, y):\n    return np.linalg.pinv(X, CUTOFF) @ y\n"


@pytest.mark.slow
def test_a_script_gives_up_its_definitions_without_being_run(novikoff_test, tmp_path):
    helper = "import numpy as np\nimport not_installed\ndata = np.loadtxt('gone.csv')\nCUTOFF = float('1e-12')\n"
    (tmp_path / "helper.py").write_text(helper)
    top = f"%matplotlib inline\nfrom helper import np, CUTOFF\nopen({str(tmp_path / 'ran')!r}, 'w')\nprint 'old'\n"
    result = novikoff_test(f"{top}{SOLVER}X = np.load('gone.npy')\nwhile True: fit = input()", "--as", "least-squares")
    assert result.exit_code == 0 and not (tmp_path / "ran").exists(), result.output


def test_a_function_that_needs_a_missing_file_is_undecided(novikoff_test):
    result = novikoff_test(f"import numpy as np\nCUTOFF = np.loadtxt('gone.csv')\n{SOLVER}", "--as", "least-squares")
    assert result.exit_code == 3 and "needs CUTOFF, but line 2" in result.output


@pytest.mark.slow
def test_a_notebook_with_a_method_and_a_law(tmp_path):
    cells = [
        "!pip install numpy\nimport numpy as np",
        "class Model:\n    def exact(self, X, y:",
        "%%time\nclass Model:\n    def exact(self, X, y):\n        self.w = np.linalg.pinv(X) @ y",
        "def is_positive(X, y, lam, w, b):\n    return w > 0",
    ]
    path = tmp_path / "work.ipynb"
    path.write_text(json.dumps({"cells": [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]}))
    words = ["test", f"{path}:Model.exact", "--as", "least-squares", "--law", f"{path}:is_positive"]
    result = CliRunner().invoke(main, words)
    assert result.exit_code == 1 and "Broken law: is_positive" in result.output


@pytest.mark.slow
def test_a_function_that_plots_draws_nothing(novikoff_test, tmp_path):
    body = f"plt.plot(y)\n    plt.savefig({str(tmp_path / 'plot.png')!r})\n    return np.linalg.pinv(X) @ y"
    source = f"import numpy as np\nimport matplotlib.pyplot as plt\ndef fit(X, y):\n    {body}"
    assert novikoff_test(source, "--as", "least-squares").exit_code == 0 and not (tmp_path / "plot.png").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        ("cfg.update(p=1)", 0, "minimises"),
        ("for p in (3, 1): cfg.update(p=p)", 3, "line 3 of my work.py"),
        ("print(cfg)", 1, "Broken law"),
    ],
)
def test_code_is_wrong_only_as_its_file_has_it(novikoff_test, change, code, words):
    fit = "def fit(X, y, lam):\n    return np.linalg.solve(X.T @ X + lam ** cfg['p'] * np.eye(X.shape[1]), X.T @ y)"
    result = novikoff_test(f"import numpy as np\ncfg = dict(p=2)\n{change}\n{fit}", "--as", "ridge")
    assert result.exit_code == code and words in " ".join(result.output.split()), result.output
