"""A report holds its author's formulas, and must still compile and convert."""

from pathlib import Path

import pytest

from novikoff.documents.formats import save
from novikoff.documents.maths.symbols import ACCENTS, OPERATORS, SPACES, SYMBOLS
from novikoff.documents.model import Document, Equations, Line
from novikoff.homework import check_file
from novikoff.homework.report.vetting import vetted
from tests.novikoff.documents.samples import needs_pandoc, needs_pdflatex, pandoc, pdflatex

# What MathJax, or a TeX that is told to go on, lets through.
LOOSE = [
    r"\begin{cases} a & \text{if } b & \text{no change} \\ [c] & d \end{cases}",
    r"\left\{ \begin{array}{l} a & \mbox{if $b > 1$} \end{array} \right.",
    r"\left[ \begin{array}{@{}cc|c} 1 & 2 & 3 \end{array} \right] \begin{matrix} \end{matrix}",
    r"\begin{pmatrix}" + "&".join("a" * 12) + r"\end{pmatrix}",
    r"\frac \binom{a}{b} 2 + \hat\mathbf x + x^\frac12 + x_\max + \sqrt[3]x",
    r"x^a^b + x_a_b + x^2' + x\limits + x^{}^{}",
    r"\left< a \middle| b \right> \bigm| \big + \left a b \right c \allowbreak",
    r"\texttt{a*b | c < d} \operatorname*{arg\,min}_x \text{é} α² ≤ ∑",
    "{ unbalanced * <",
]


@pytest.fixture(scope="module")
def report():
    commands = [*SYMBOLS, *SPACES, *ACCENTS, *(f"\\{name}" for name in OPERATORS)]
    sources = [*LOOSE, *(f"a {command} b" for command in commands)]
    own = check_file(Path(__file__).with_name("ridge.tex")).document().blocks
    return Document("Report", [*own, *(Equations([Line(vetted(source))]) for source in sources)])


@needs_pdflatex
@pytest.mark.slow
def test_it_compiles(tmp_path, report):
    save(report, tmp_path / "report.tex")
    assert "Output written" in pdflatex(tmp_path / "report.tex")


@needs_pandoc
@pytest.mark.slow
def test_pandoc_converts_it(tmp_path, report):
    save(report, tmp_path / "report.md")
    assert pandoc(tmp_path / "report.md") == ""


def test_loose_formulas_are_typeset_and_lose_nothing():
    assert [source for source in LOOSE if vetted(source).text] == LOOSE[-1:]
    assert vetted(r"\mbox{if $b_i > 1$}").latex == r"{\text{if }b_{i} > 1}"
