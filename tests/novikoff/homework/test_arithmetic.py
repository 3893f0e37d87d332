"""A slip in plain numbers is told by the value, and a rounded value is shown as it was written."""

import pytest

from novikoff import check_steps
from novikoff.homework import check_text


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (r"\frac{1}{2} + \frac{1}{3} + 10 = \frac{5}{3}", "The left side comes to 65/6, and not 5/3."),
        (r"\frac{1}{4} (60) + \frac{3}{4} (80) = 75.5", "The left side comes to 75, and not 75.5."),
        (r"3 \log 7 \approx 2.92", "The left side comes to about 5.83773, and not 2.92."),
        (r"[1, 2]^T + [2, 5]^T = [3, 8]^T", "Entry 2 of the left side comes to 7, and not 8."),
        (
            r"\frac{0.213}{0.47} = 4.53",
            "The left side comes to about 0.453191, and not 4.53. The digits agree: is a decimal point misplaced?",
        ),
    ],
)
def test_the_value_is_given(step, message):
    (finding,) = check_text(f"${step}$", format="md").findings
    assert (finding.status, finding.message) == ("wrong", message)


def test_a_wrong_sign_is_still_named():
    assert check_steps("7 - 3 - 2 = 7 - 3 + 2").verdicts[0].mistake == "sign"


@pytest.mark.parametrize(("digits", "status"), [("1.41", "proved"), ("1.43", "wrong"), ("1.4151", "wrong")])
def test_a_rounded_value_keeps_its_sides(digits, status):
    chain = check_steps(f"sqrt(2) ≈ {digits}")
    (step,) = chain.verdicts
    assert (step.status, str(step.reference), str(step.answer)) == (status, "sqrt(2)", digits)
    assert f"sqrt(2) ≈ {digits}" in str(chain)
    assert ("right to the digits shown" if step else f"about 1.41421, and not {digits}") in step.message


def test_no_sign_is_blamed_that_fits_by_chance():
    text = r"$$E[U V] = 2 \cdot 0.25 + 4 \cdot 0.25 + 4 \cdot 0.25 + 8 \cdot 0.25 = 2.5$$"
    assert check_text(text, format="md").findings[-1].message == "The left side comes to 4.5, and not 2.5."
