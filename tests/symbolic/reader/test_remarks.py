"""What changes a value is read or asked about, and what only shapes the page is passed over."""

import pytest

from outcomes.errors import InputError
from symbolic.formula import read, read_claim


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("50%", "1/2"),
        (r"12.5\% t", "(1/8) t"),
        ("t^2% a comment", "t^2"),
        ("t + 1 % a comment", "t + 1"),
        (r"\text{2} t + \text{13}", "2 t + 13"),
        (r"\text{so } t \quad \text{(1)} \quad \Box", "t"),
        (r"2 \cdot \frac12 t", "t"),
        (r"{\bf x}_i^T {{\bf{w}}}", "x_i^T w"),
        ("u^{{(i)}^T} v + u^{(i)^{T}} v + {v}{^T} v", "u_i^T v + u_i^T v + v^T v"),
        (r"\sum_i x^c_{i}", "sum_i x_i^c"),
    ],
)
def test_readings(text, meaning):
    assert str(read(text)) == meaning


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (r"2\frac{1}{2}", "mixed number"),
        ("2½", "mixed number"),
        ("7 % 3", "per cent"),
        (r"\text{minus } t", "minus"),
        (r"\text{sinc} t", "sinc"),
        (r"t \text{ squared}", "squared"),
        (r"3 \text{ million}", "million"),
        (r"\text{the inverse of } A", "inverse"),
    ],
)
def test_words_that_may_change_the_value(text, says):
    with pytest.raises(InputError, match=says):
        read(text)


def test_only_a_for_all_without_conditions_goes_without_saying():
    assert str(read_claim(r"x_i^2 \ge 0 \quad \forall i")) == "x_i^2 >= 0"
    with pytest.raises(InputError):
        read_claim(r"t^3 \ge 0 \quad \forall t > 0")
