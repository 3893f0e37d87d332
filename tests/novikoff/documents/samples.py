"""Documents that use every block, for the tests of each format."""

import shutil
import subprocess

import pytest

from novikoff.documents.model import (
    Bullets,
    Code,
    Document,
    Equations,
    Figure,
    Heading,
    Line,
    Listing,
    Math,
    Paragraph,
    Strong,
    Table,
)

LONG_SUM = " + ".join(rf"\left(A_{{{k}}} x - b\right)^{{\top}} W \left(A_{{{k}}} x - b\right)" for k in range(9))

needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not on PATH")
needs_pdftotext = pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not on PATH")


def plot():
    from matplotlib.figure import Figure

    figure = Figure(figsize=(2, 1.5))
    figure.subplots().plot([1, 2, 4])
    return figure


def saying(words, figure=False):
    """A document with these words in every place that holds text."""
    line = Line(Math("2 x"), Math(r"\nabla x^2"), reason=words, status="proved", label="1")
    blocks = [
        Heading(words),
        Paragraph([words, " ", Math("x"), " ", Strong(words), " ", Code(words)], status="wrong"),
        Paragraph(words),
        Bullets([words]),
        Equations([line, Line(Math(LONG_SUM), reason=words)]),
        Table([words, "n"], [[words, "1"]]),
        Listing(words),
    ]
    return Document(words, blocks + [Figure(plot, words)] * figure)


def pdflatex(path):
    """Compile a file, and give TeX's log."""
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", path.name]
    done = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    return done.stdout


def pandoc(path):
    """Convert Markdown for Word, and give the warnings."""
    command = ["pandoc", path.name, "--output", "-", "--to", "docx"]
    return subprocess.run(command, cwd=path.parent, capture_output=True, check=True).stderr.decode()


def pdftotext(path):
    return subprocess.run(["pdftotext", path, "-"], capture_output=True, encoding="utf-8", check=True).stdout
