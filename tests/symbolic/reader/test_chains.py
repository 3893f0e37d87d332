"""Chains are split at their relations, whatever their layout."""

import pytest

from outcomes.errors import InputError
from symbolic.formula import read, read_answer
from symbolic.reader import IllShaped, read_macros, split_chain
from tests.cases import each_case


def outline(text):
    return [" ".join(f"{s.relation} {s.text}".strip() for s in chain) for chain in split_chain(text).chains]


@pytest.mark.parametrize(
    ("text", "chains"),
    [
        ("a = b\n  = c", ["a = b = c"]),
        ("a = b\nc = d", ["a = b", "c = d"]),
        (r"a &= b \\ c &= d \\ -e &= f", ["a = b", "c = d", "-e = f"]),
        (r"a &= b \\ & + c = d", [r"a = b \\ & + c = d"]),
        (r"a = \\ = b", ["a = b"]),
        (r"a = b, \quad c = d \quad e = f.", ["a = b", "c = d", "e = f"]),
        (r"a \le b \implies c \approx d", ["a <= b => c ≈ d"]),
        (r"a \overset{(1)}{=} b \stackrel{\text{def}}{=} c", ["a = b = c"]),
        ("<x, y> = sum_{i=1}^n [x_i > 0] < 1", ["<x, y> = sum_{i=1}^n [x_i > 0] < 1"]),
        (r"a = b \quad \text{since } c = d \\ = e", ["a = b = e"]),
        (r"\boxed{a = b}", ["a = b"]),
        ("a = 0,5 b", ["a = 0,5 b"]),
        ("= b", ["= b"]),
    ],
)
def test_layouts(text, chains):
    assert outline(text) == chains


def test_a_faulty_side_leaves_the_others_readable():
    text = "A x &= \\foo x \\\\ &= (x A \\\\ &= x A \\\\ &= 2 A x"
    first, unknown, unclosed, misshapen, last = split_chain(text).sides
    glossary = read(first, "A: n x n; x: n").glossary
    for side, marked in (unknown, "\\foo"), (unclosed, "("), (misshapen, "x A"):
        with pytest.raises(InputError) as caught:
            read_answer(side, glossary)
        assert text[slice(*caught.value.span)] == marked
        assert isinstance(caught.value, IllShaped) == (side is misshapen)
    assert str(read_answer(last, glossary)) == "2 A x"


def test_macros_from_elsewhere():
    macros = read_macros(r"\newcommand{\eq}{&=} \DeclareMathOperator{\Sp}{tr} \DeclarePairedDelimiter\len\lVert\rVert")
    sides = split_chain(r"\len*{A}_F^2 \eq \Sp(A^T A)", macros=macros).sides
    assert [str(read(side)) for side in sides] == ["||A||_F^2", "tr(A^T A)"]


@each_case("worked")
def test_worked_solutions(case):
    (chain,) = split_chain(case["text"], case["given"]).chains
    first = read(chain[0], case["given"])
    assert {side.relation for side in chain[1:]} == {"="}
    for side in chain[1 : case["first_wrong"]]:
        assert read_answer(side, first.glossary, shape=first.shape).shape == first.shape
