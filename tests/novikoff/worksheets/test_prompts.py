import pytest

from novikoff.documents.inline import plain
from novikoff.worksheets.prompts import typeset


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (r"Find $\nabla_\theta J$, for $\theta^\top x$.", ["Find ", ", for ", "."]),
        (r"So \(x^2\) and $$\frac12$$ cost \$3", ["So ", " and ", " cost ", "$", "3"]),
        (r"$\begin{bmatrix} 1 & 2 \end{bmatrix}$ $\text{if } x$", [" "]),
    ],
)
def test_mathematics_is_typeset(words, shown):
    pieces = typeset(words)
    assert [piece for piece in pieces if isinstance(piece, str)] == shown
    assert "\\" not in plain(pieces)


@pytest.mark.parametrize(
    "words",
    [
        "$5 or $10, <b>x</b> and $ 3 $",
        r"$\input{x}$",
        r"$\text{\input{x}}$",
        r"$\operatorname\input$",
        r"$\left\input x \right)$",
        r"$\begin{bmatrix} 1 \end{document}$",
        "$^^5cinput$",
        "$x % y$",
        "$a & b$",
        "$x}$",
        r"$\frac{1}$",
    ],
)
def test_anything_else_stays_text(words):
    assert typeset(words) == [words]
