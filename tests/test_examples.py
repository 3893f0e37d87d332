"""The examples are current, and they run."""

import re
import runpy
import shutil
from pathlib import Path

import nbclient
import nbformat
import pytest
from click.testing import CliRunner

from novikoff.cli import main
from tests.novikoff.documents.samples import needs_pandoc, pandoc

EXAMPLES = Path(__file__).parents[1] / "examples"


def without_rounding(path):
    """The last digits of a rounding error differ between processors."""
    return re.sub(r"relative error of \$.*?\$", "", path.read_text(encoding="utf-8"))


@pytest.mark.slow
def test_the_course_notes_are_what_the_product_writes(tmp_path):
    notes = Path(shutil.copy(EXAMPLES / "course.md", tmp_path))
    run = CliRunner().invoke(main, ["notes", str(notes), "--out", str(notes)])
    assert run.exit_code == 0, run.output
    assert without_rounding(notes) == without_rounding(EXAMPLES / "course.md")
    assert {p.name for p in tmp_path.glob("*.png")} == {p.name for p in EXAMPLES.glob("*.png")}


@needs_pandoc
def test_pandoc_converts_the_course_notes():
    assert pandoc(EXAMPLES / "course.md") == ""


@pytest.mark.slow
def test_the_notebook_runs_and_displays_its_results():
    notebook = nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=120).execute()
    shown = "".join(o.get("data", {}).get("text/markdown", "") for c in notebook.cells for o in c.get("outputs", []))
    assert all(part in shown for part in ("product rule", "Counterexample", "13 updates", "image/png"))


@pytest.mark.slow
def test_the_derivations_of_optima_are_proved():
    found = runpy.run_path(str(EXAMPLES / "optima.py"))["DERIVATIONS"]
    assert {name: (each.status, each.reached) for name, each in found.items()} == {
        "svm-dual": ("proved", "dual"),
        "gaussian-estimators": ("proved", "optimum"),
        "mixture-m-step": ("proved", "optimum"),
    }
