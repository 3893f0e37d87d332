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
        (r"\left\langle {{x}, w} \right\rangle + {cos}^2 t", "x^T w + cos(t)^2"),
        (r"t R^2 + tR^2 + Tr(A)", "t R^2 + t R^2 + tr(A)"),
        (r"e^{st} + ste^{st} + abc", "exp(s t) + s t exp(s t) + a b c"),
        (r"(t + \Delta t)^2 - \Delta t^2", "(t + t_Delta)^2 - t_Delta^2"),
        (r"\begin{bmatrix} t_1 \\ \vdots \\ t_N \end{bmatrix}_{N \times 1}", "[t_1, ..., t_N]^T"),
        (r"\Sigma_i x_i + \Sigma_{j}^n y_j", "sum_i x_i + sum_j y_j"),
        (r"\Sigma_j^{-1} + \Sigma_j", "Sigma_j^-1 + Sigma_j"),
        (r"w^{\text{ridge}} + w^{(test)} + g^{\mathcal{D}}(t)", "w^(ridge) + w^(test) + g^(D)(t)"),
        (r"t^{\prime 2} + t^{'} + x^T x", "(t')^2 + t' + x^T x"),
        (r"t^\text{MLE} - t^{\max}", "t^(MLE) - t^(max)"),
        (r"3 + 4 \text{ bits}", "3 + 4"),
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
        (r"5 \text{ cm} + 3 \text{ m}", "cm"),
        (r"\text{the derivative of } t^2", "derivative"),
        (r"(A + \Delta) x - \Delta x", "a change or a matrix"),
        (r"\min_t t^2 \\ \text{s.t. } t", "constraints"),
        (r"t^2 \\ \text{hence } t", "words"),
        ("H[t]", "an argument, or a factor"),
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
