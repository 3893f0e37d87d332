"""Habits of real documents that are no mistakes, each beside the mistake that looks like it."""

import pytest

from novikoff.homework import check_text


def claims(text):
    return [finding for finding in check_text(text, format="md").findings if finding.role == "claim"]


def statuses(text):
    return " ".join(finding.status for finding in claims(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$\frac23 \cdot \frac17 = 0.67 \cdot 0.14$", "undecided"),
        (r"$0.971 - 0.551 = 0.421$", "undecided"),
        (r"$0.971 - 0.551 = 0.431$", "wrong"),
        (r"$1.5 \cdot 2.5 = 3.85$", "wrong"),
        (r"$\frac{0.52 x^2 + 0.17 x}{0.31} = 1.68 x^2 + 0.55 x$", "undecided"),
        (r"$\frac{0.52 x^2 + 0.17 x}{0.31} = 1.68 x^2 + 0.85 x$", "wrong"),
        (r"$0.45 \cdot 0.21 = 9.5\%$", "proved"),
        (r"$0.45 \cdot 0.21 = 90.5\%$", "wrong"),
        (r"$2/3 \approx 67\%$", "proved"),
        (r"$2/3 \approx 47\%$", "wrong"),
    ],
)
def test_decimals_may_be_rounded(text, expected):
    assert statuses(text) == expected


@pytest.mark.parametrize(
    ("text", "base"),
    [
        (r"$\log 16 = 4$", 2),
        (r"$-\frac15 \log \frac15 - \frac45 \log \frac45 = 0.722$", 2),
        (r"Let $p = 1/4$. $$-p \log p = 0.5$$", 2),
        (r"$\log(5/3) \approx 0.2218$", 10),
    ],
)
def test_a_logarithm_may_have_another_base(text, base):
    (finding,) = claims(text)
    assert finding.status == "proved"
    assert f"to base {base}." in " ".join(finding.verdict.remarks)


@pytest.mark.parametrize("text", [r"$\ln 16 = 4$", r"$\log 16 = 5$"])
def test_no_base_mends_these(text):
    assert statuses(text) == "wrong"


@pytest.mark.parametrize(
    "text",
    [
        r"$\text{count(cat)} = 4, \text{count(dog)} = 4, \text{count(owl)} = 1$",
        r"$$\begin{align} a &= 0.3 \\ \text{miss rate} &= 0.7 \end{align}$$",
    ],
)
def test_words_on_the_left_do_not_carry_a_chain_on(text):
    assert set(statuses(text).split()) == {"skipped"}


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        (r"$g = a_i b_k - a_k = \sum_i a_i b_k - a_k$", ""),
        (r"$g = -t_k + z_k \sum_i t_i = -t_k + z_k$", "sum(t) = 1"),
        (r"$g = \sum_k \pi_k (x_k - m) = \sum_k \pi_k x_k - m$", "sum(pi) = 1"),
    ],
)
def test_what_goes_unsaid_of_a_sum_is_a_doubt(text, condition):
    assert [(finding.status, finding.condition) for finding in claims(text)] == [("undecided", condition)]


@pytest.mark.parametrize(
    "text",
    [
        r"$\nabla f = 0$",
        r"$\nabla f = 1$",
        r"$\frac{dx}{dx} = 0$",
        r"$\hat w = \arg\max_w (a - b)^2 = \arg\max_w w^T w$",
    ],
)
def test_degenerate_derivatives_are_neither_proved_nor_a_fault(text):
    assert not [finding for finding in claims(text) if finding.status == "proved" or "failed" in finding.message]
