"""`novikoff check` on several files, and as a pre-commit hook."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from novikoff.cli import main

HOOKS = Path(__file__).parents[3] / ".pre-commit-hooks.yaml"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"right": "$2 + 2 = 4$", "wrong": "$2 + 2 = 5$", "prose": "No formula."}.items():
        Path(f"{name}.md").write_text(text, encoding="utf-8")


def run(line):
    return CliRunner().invoke(main, shlex.split(line))


@pytest.mark.parametrize(
    ("names", "plain", "hooked"), [("right.md", 0, 0), ("prose.md", 3, 0), ("right.md wrong.md", 1, 1)]
)
def test_the_hook_fails_only_on_an_error(names, plain, hooked):
    entry = re.search(r"entry: novikoff (.*)", HOOKS.read_text(encoding="utf-8"))[1]
    assert (run(f"check --file {names}").exit_code, run(f"{entry} {names}").exit_code) == (plain, hooked)


def test_a_missing_file_does_not_stop_the_others():
    result = run("check --file missing.md --file wrong.md")
    assert result.exit_code == 2 and "missing.md" in result.stderr and "wrong.md:1: wrong" in result.stdout


def test_a_report_is_not_saved_over_any_of_the_files():
    result = run("check --file right.md --file wrong.md --out wrong.md")
    assert result.exit_code == 2 and "also an input" in result.stderr
    assert Path("wrong.md").read_text(encoding="utf-8") == "$2 + 2 = 5$"
