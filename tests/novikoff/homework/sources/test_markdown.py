import json

import pytest

from novikoff.homework.sources import passages_in
from tests.novikoff.homework.sources.test_latex import seen


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5, or $ 6 and then $a=b$.",
        "$`a=b`$",
        "It is $25 used. Write `$x$` for $a=b$.",
        r"\\(a=b\\)",
        r"\\[ a=b \\]",
        "```math\na=b\n```",
        "```{math}\n:label: one\na=b\n```",
        "{math}`a=b`",
        "```{note}\nSo $a=b$.\n```",
        "::: {.callout-note}\n$a=b$\n:::",
        "```{=latex}\n\\[a=b\\]\n```",
        "> $$\n> a\n> =b\n> $$",
        "- item\n\n    $$a=b$$",
        "$$\na\n=\nb\n$$ {#eq-one}",
        "`$x$` ~~$y$~~ <!-- $z$ --> <code>$u$</code> $a=b$\n```python\n$v$\n```",
        "---\ntitle: $x$\n---\n$a=b$",
        "$\\newcommand{\\v}{b}\\require{cancel}$\n\n$a=\\v$",
        "| one | two |\n|---|---|\n| 1 | $a=b$ |",
        "<div>\n$$a=b$$\n</div>",
    ],
)
def test_each_dialect_is_read(text):
    assert seen(text, "md") == ["a=b"]


@pytest.mark.parametrize("formula", ["a~~=~~b", "a*b*c_1+d_2", "a\n- b\n+ c", "[a](b)", "a<b>c"])
def test_markup_does_not_reach_inside_a_formula(formula):
    assert seen(f"$$\n{formula}\n$$", "md") == ["".join(formula.split())]


def test_escapes_are_undone():
    assert seen(r"$$a_1 \* b &lt; c \\\\ d$$", "md") == [r"a_1*b<c\\d"]


def test_a_notebook_gives_the_cell_and_the_line_as_saved():
    cells = [
        {"cell_type": "code", "source": ["'$x$'"]},
        {"cell_type": "markdown", "source": ["Thus\n", "$a=b$"]},
        {"cell_type": "code", "source": "%%latex\n\\begin{split}c=d\\end{split}"},
    ]
    text = json.dumps({"cells": cells, "nbformat": 4}, indent=1)
    found = [p for p in passages_in(text) if p.kind == "maths"]
    assert [p.cell for p in found] == [2, 3]
    assert all(part in text.split("\n")[p.line_at() - 1] for part, p in zip(["a=b", "c=d"], found, strict=True))


@pytest.mark.parametrize("word", ["Zo\u00eb", "Zoe\u0308"])
def test_a_word_with_an_accent_is_no_part_of_a_plain_formula(word):
    assert seen(f"a = b {word}", "txt") == ["a=b"]
