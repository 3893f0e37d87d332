"""A slip in a part that a step only carries over is found, though the rest of the step needs what was not read."""

import pytest

from novikoff.homework import check_text


def steps(chain):
    return check_text(f"$$m = {chain}$$", format="md").findings[1:]


@pytest.mark.parametrize(
    ("chain", "mistake", "change"),
    [
        ("a - 2 x y = b + 2 x y", "sign", "-2 x y is carried over as 2 x y"),
        ("a + 2 u^T v = b + u^T v", "factor", "2 u^T v is carried over as u^T v"),
        ("a + 2 c (u - v) = b + c u - 2 c v", "factor", "2 c u is carried over as c u"),
        (r"a - \frac{1}{N} p q = b - p q", "factor", "is carried over as -p q"),
        ("(n - 2) p + a = (n - 1) p + b", "factor", "(n - 2) p is carried over as (n - 1) p"),
        ("a + p q^2 = b + p q", "exponent", "p q^2 is carried over as p q"),
        (r"a \log(1 - p q) = b \log(1 + p q)", "sign", "log(1 - p q) is carried over as log(1 + p q)"),
    ],
)
def test_the_part_and_its_copy_are_named(chain, mistake, change):
    (finding,) = steps(chain)
    assert (finding.status, finding.verdict.mistake) == ("wrong", mistake) and change in finding.message


@pytest.mark.parametrize(
    "chain",
    [
        "a - 2 x y = b - 2 x y",
        "s - 2 c p + p q = s - p q",  # if c is q, a term is collected
        "a + p q = b + 2 p q",  # and here one may have come out of a
        "a - 9 p q = b + 4 p q - 9 p q",
        r"a t^{k - 1} = b t^{k + 1}",
        r"a e^{p q} = b e^{-p q}",
        "a (p - q) = b (p - q) (p + q)",
        "a - x = b + x",
        "a + c (p - q) + 2 c q = b + c (p + q)",
        "a (1 - y p) = b (1 + y p) - 2 b y p",
        "a + Var(X - Y) = b + Var(X + Y)",
        "a + (x + y)^2 - 2 x y = b + (x - y)^2 + 2 x y",
        "a + c f(k - 1) = b + c f(k - 2)",
        r"\frac{d}{dt} (a + c (e^t - e^{-t})) = b + c (e^t + e^{-t})",
    ],
)
def test_what_an_unread_fact_may_change_is_not_accused(chain):
    assert [finding.status for finding in steps(chain)] != ["wrong"]


def test_the_step_that_undoes_the_slip_is_not_accused_again():
    first, second = steps("a + E[p q] = b - E[p q] = E[b] + E[p] q - E[p] q + b + E[p q] - E[b]")
    assert (first.status, second.status) == ("wrong", "undecided") and "undo" in second.verdict.remarks[0]


def test_a_slip_may_lie_in_a_side_that_was_not_checked():
    _, after_an_open_step = steps("k = (a + b)^2 = a^2 - 2 a b + b^2")
    (after_a_definition,) = steps("(a + b)^2 = a^2 - 2 a b + b^2")
    assert after_an_open_step.verdict.remarks == ("The left side was not checked, so the slip may lie there.",)
    assert (after_a_definition.status, after_a_definition.verdict.remarks) == ("wrong", ())
