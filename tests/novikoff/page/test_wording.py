"""The page offers no option of the command line."""

import re
from pathlib import Path

import pytest

import novikoff.data
from novikoff.page import jobs
from novikoff.page.wording import INSTEAD


def test_each_hint_about_points_that_offers_an_option_has_other_words():
    sources = "".join(path.read_text(encoding="utf-8") for path in Path(novikoff.data.__file__).parent.glob("*.py"))
    lines = [line for line in sources.splitlines() if re.search(r"[ (]--[a-z]{3}", line)]
    assert lines
    assert [line for line in lines if not any(option in line for option in INSTEAD)] == []


@pytest.mark.parametrize(
    ("job", "fields", "words"),
    [
        ("derive", {"formula": "argmax_x(-x^T x)", "find": "minimiser"}, "Choose “Maximiser”."),
        ("perceptron", {"points": "a, 1, +1\nb, 2, -1"}, "Delete any column"),
        ("homework", {"text": '{"cells": [\n?', "kind": "ipynb"}, "line 2: this is not a notebook"),
        ("decode", {"bytes": "é"}, "did not arrive whole"),
    ],
)
def test_an_error_speaks_of_the_page(job, fields, words):
    assert words in "{cause} {hint}".format(**jobs.answer(job, fields)["error"])
