import csv
from pathlib import Path

import pytest

import novikoff as nk

SHEET = """
title = "Discussion <2>"
[[question]]
id = "q1"
prompt = "Find the gradient of the quadratic form."
hint = "Is A symmetric?"
given = "A: n x n; x: n"
reference = 'grad_x(x^T A x)'
points = 4
credit = { factor = 0.5, layout = 1 }
[[question]]
id = "q2"
ask = "theta"
X = [[1, 2], [-1, -1], [1, -2]]
y = [1, 1, -1]
"""


@pytest.fixture(scope="session")
def every_key():
    return nk.read_worksheet(Path(__file__).with_name("format-1.toml"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with sheet.toml in it."""
    monkeypatch.chdir(tmp_path)
    Path("sheet.toml").write_text(SHEET, encoding="utf-8")
    return tmp_path


@pytest.fixture
def marked(folder):
    """Marks answers.csv, made of the rows under the usual header, or of a text."""

    def mark(rows, **options):
        with open("answers.csv", "w", encoding="utf-8", newline="") as file:
            if isinstance(rows, str):
                file.write(rows)
            else:
                csv.writer(file).writerows([["student", "q1", "q2"], *rows])
        return nk.grade("sheet.toml", "answers.csv", **options)

    return mark
