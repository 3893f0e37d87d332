import json
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest

from novikoff.documents.console import cells
from novikoff.documents.jsonable import attributes, jsonable
from novikoff.documents.model import Document, Equations, Line, Math, Table
from novikoff.documents.terminal import to_text
from tests.novikoff.documents.samples import saying

STEPS = Equations(
    [
        Line(Math(r"\bar{x} + \bar{x}"), Math(r"f(\bar{x})"), reason="by definition", status="proved"),
        Line(Math(r"2 \bar{x}"), reason="collect terms", status="tested"),
    ]
)


def test_relations_and_reasons_align():
    assert to_text(Document("", [STEPS])).replace("\u0304", "").split("\n") == [
        "  f(x) = x + x   ✓ by definition",
        "       = 2 x     ✓ tested: collect terms",
    ]


def test_a_reason_goes_below_when_it_does_not_fit():
    step = Line(Math("a + b + c + d + e + f + g + h"), reason="a reason that is too long")
    assert to_text(Document("", [Equations([step])]), width=40).split("\n") == [
        "  = a + b + c + d + e + f + g + h",
        "               a reason that is too long",
    ]


def test_numbers_are_flush_right():
    table = Table(["name", "n"], [["日本", "5"], ["a", "120"]])
    assert to_text(Document("", [table])).split("\n") == ["  name    n", "  ────  ───", "  日本    5", "  a     120"]


@pytest.mark.parametrize("width", [60, 80, 100])
@pytest.mark.parametrize("colour", [False, True])
def test_no_line_is_too_long(width, colour):
    text = to_text(saying("few words"), width, colour=colour)
    assert max(map(cells, text.split("\n"))) <= width
    assert ("\x1b" in text) == colour


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_small_encodings(encoding):
    text = to_text(saying("θ ≤ 日"), encoding=encoding).encode(encoding).decode(encoding)
    assert "grad x^2 = 2 x" in text
    assert r"\u65e5" in text


def test_control_characters_are_spelled_out():
    text = to_text(saying("a\x1b[2J\x07\r\x9b\u202e\x00b"))
    assert all(c.isprintable() for c in text.replace("\n", ""))
    assert r"a\x1b[2J" in text


def test_json_holds_public_fields_and_extras():
    @dataclass
    class Sample:
        theta: object
        losses: object
        count: object
        _hidden: int = 0
        json_extras = ("bound",)
        bound = Fraction(65)

    sample = Sample(np.array([Fraction(1, 3)], dtype=object), np.array([[0.5, np.nan, np.inf]]), np.int64(3))
    expected = {"theta": ["1/3"], "losses": [[0.5, None, "inf"]], "count": 3, "bound": "65"}
    assert json.loads(json.dumps(attributes(sample), allow_nan=False)) == expected


def test_json_holds_a_huge_fraction():
    assert jsonable(Fraction(1, 10**5000)) == "1/1" + "0" * 5000
