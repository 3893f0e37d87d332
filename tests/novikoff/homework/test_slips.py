"""Slips in a text that was not all understood. Each is found by its repair, whatever else the text has assumed."""

import pytest

from novikoff.homework import check_text

UNREAD = r"We have $\oint q = \oint r$." + "\n\n"
FAR_BELOW = "\n" * 30


def last(text):
    return check_text(UNREAD + text, format="md").findings[-1]


@pytest.mark.parametrize(
    ("step", "repair"),
    [
        (r"$$m = E[\frac{1}{L} g(X)^2] = \frac{1}{L} E[g(X)]$$", "`(X)` is squared"),
        (r"$$m = E[(Y - Z)^2] = E[Y^2 - Y Z + Z^2]$$", "with a 2"),
        (r"$$\sigma'(t) = \sigma(t) (1 + \sigma(t))$$", "sign"),
        (r"$$A = I - 4 u u^T + 4 u u^T u u^T = I - 4 u u^T - 4 u (u^T u) u^T$$", "sign"),
        (r"Dropping constants, $$p = \exp(-(a - b)^2) = \exp(-(a^2 - a b + b^2))$$", "-2 a b"),
        (f"Assume that $a b = c + 1$.{FAR_BELOW}$$m = 3 a b + 2 c d = 3 c + 3 - 2 c d$$", "sign"),
        (f"Let $v = [1.25, 3.5]^T$.{FAR_BELOW}$$m = -0.1 v = 0.1 [1.25, 3.5]^T$$", "sign"),
        (r"$$m = \sum_n a_n \sum_k b_k = -\sum_n \sum_{n'} a_n b_{n'}$$", "sign"),
        (r"$$m = E[(x^T w + \epsilon - x^T w)^2] = E[\epsilon]$$", "is squared"),
        (r"$$m = U (\Lambda_p U^T + \Lambda_q U^T) = U (\Lambda_p + \Lambda_q) U$$", "a transpose on the U"),
        (r"$$\nabla_x (f + g) = \nabla_x f - \nabla_x g$$", "sign"),
        (r"$$J = (Xw - y)^T (Xw - y) = w^TXX^Tw - 2y^TXw + y^Ty$$", "the transpose in `XX^T`"),
        (f"Assume that $a b = c + 1$.{FAR_BELOW}$$m = 3 a b + 2 c q^2 = 3 c + 3 + c q^2$$", "2 c q^2"),
        ("Let $B = u u^T$." + "\n" * 8 + r"$$m = \sum_{ij} B_{ij} x_i x_j = \sum_{ij} u_i u_i x_i x_j$$", "u_j"),
        (r"Let $$s = 7 a b + 2 a b - 3 c = 9 a b + 3 c$$", "sign"),
        (r"$$Var(Z) = E[Z^2] - E[Z]$$", "`E[Z]` is squared"),
        (r"$$Var(c + Z) = E[c + Z - E[c + Z]]$$", "`c + Z - E[c + Z]` is squared"),
        (r"$$m = (2 \pi s)^{1/2} e^{(a + b) c} = (\pi s)^{1/2} e^{a c + b c}$$", "should be 2 pi s"),
        (r"$$m = 2 B_{kk} v_k + 2 \sum_{j \ne k} B_{kj} v_j = \sum_j B_{kj} v_j$$", "multiplied by 2"),
        (r"$$m = R(a) - R(b) = R(a) + R(c) + R(c) - R(b)$$", "should be -R(c)"),
        (r"Let $w = (X^T X)^{-1} X^T y$. $$m = y - X w = (I - X (X^T X) X^T) y$$", "`(X^T X)` is inverted"),
        (r"$$\text{tanh}(t) = \frac{e^t + e^{-t}}{e^t + e^{-t}}$$", "sign"),
        (
            r"Let $f$ and $g$ be convex. $$(f + g)(t u + (1 - t) v) = f(t u + (1 - t) v) + g(t u - (1 - t) v) \le c$$",
            "sign",
        ),
        (
            r"$$m = \frac{\partial}{\partial x_k} (a^T x) + a_j b_j = a_j + b_j a_j$$",
            "a_k",
        ),
        (r"$$m = y + \frac{d}{dt} (a t) = y + y a$$", "y a should be a"),
        (r"$$x^T A x = \sum_{i=1}^n \sum_{j=1}^n A_{ij} x_i$$", "should be A_{ij} x_i x_j"),
        (r"$$m = \sum_i a_i (t_i (u_i + b) - 1) = \sum_i a_i t_i u_i + \sum_i a_i b - \sum_i a_i$$", "a_i b t_i"),
        (r"$$m = s^2 u^T u + c = s^2 \|u\|^3 + c$$", "3 should be 2"),
        (r"$$m = -\frac{n}{2} \log(2 \pi s) - \frac{n}{2} \log(2 \pi s) = -n \log(3 \pi s)$$", "A number is wrong"),
        (r"$$m = \log \frac{e^{-a} a^k}{z} = k a - a - \log z$$", "a should be log(a)"),
        (r"$$Var(a Z + b) = a^3 Var(Z)$$", "with a 2 in the place of the 3"),
        (r"$$m = X^T (X w - y) + \lambda w = X^T X w - X^T y + w$$", "w should be lambda w"),
        (r"$$m = 2 b - 6 d s + 6 c s + 6 d s = 2 b + 7 c s$$", "7 c s should be 6 c s"),
        (r"$$m = u^T (v + w) - u^T w - u^T v = u^T v + v^T u = 0$$", "sign"),
        (r"Assume that $p + q = 0$ and $a b = b^2$. $$m = b^2 - 2 a b + c (p + q) + k = b^2 + k$$", "should be -b^2"),
        (r"Suppose that $$E[(Z - c)^2] = E[Z - 2 c Z + c^2] = k$$", "squared"),
        (r"Is it convex? $$m = -a (1 - s) + (1 - a) s = -a + a s - s - a s$$", "sign"),
    ],
)
def test_the_repair_is_named(step, repair):
    (finding,) = [each for each in check_text(UNREAD + step, format="md").findings if each.status == "wrong"]
    assert repair in finding.message


@pytest.mark.parametrize(
    ("far", "near"),
    [
        ("$a b = c + 1$", r"Assume that $p + q = 1$. $$m = p a + q a + c b = a - c b$$"),
        ("$E[W S] = 2$", r"Assume that $E[W] = 0$. $$m = E[3 + 2 W + S] = 3 - E[S]$$"),
    ],
)
def test_a_far_line_that_the_repair_does_not_need_is_no_excuse(far, near):
    finding = last(f"Assume that {far}.{FAR_BELOW}{near}")
    assert (finding.status, finding.verdict.mistake) == ("wrong", "sign")


@pytest.mark.parametrize(
    ("rows", "repair"),
    [
        (r"\sum_{n=1}^N x_n - N c = 0 \Leftrightarrow c = \sum_{n=1}^N x_n", "should be (1/N) sum_n x_n"),
        (r"-\frac{n}{2 s^2} + \frac{1}{2 s^4} \sum_i r_i^2 = 0 \\ s^2 = \sum_i r_i^2", "should be (1/n) sum_i"),
        (r"\sum_i \frac{x_i}{t} - n = 0 \\ t = n \sum_i x_i", "n should be 1/n"),
        (r"\sum_{i=1}^n 1\{y_i = 1\} - n q = 0 \\ q = \sum_{i=1}^n 1\{y_i = 1\}", "should be (1/n) sum_i"),
        (r"w - \sum_n a_n y_n x_n = 0 \Rightarrow w = \sum_n a_n x_n", "should be a_n x_n y_n"),
        (r"X^T (X w - y) + \lambda w = 0 \\ X^T X w + w = X^T y", "w should be lambda w"),
        (r"\frac{k}{p} - \frac{n - k}{1 - p} = 0 \\ k (1 - p) = (n + k) p", "in n + k, k should be -k"),
    ],
)
def test_a_row_that_solves_an_equation_is_mended(rows, repair):
    finding = last(f"$${rows}$$")
    assert finding.status == "wrong" and repair in finding.message


@pytest.mark.parametrize(
    "text",
    [
        r"Let $f(x) = v^T x + b$. $$m = \frac{f(x)}{\|v\|} = \frac{v x + b}{\|v\|}$$",
        r"$$m = x^TAx = x (Ax)$$",
    ],
)
def test_a_lost_transpose_is_found_where_the_author_writes_them(text):
    assert last(text).verdict.mistake == "shape"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $L(w) = \frac12 \sum_n (y_n - w^T x_n)^2$. Start by taking the gradient of the loss with respect to our "
        r"parameter: $$\nabla L(w) = \sum_n (y_n + w^T x_n) (-x_n)$$",
        r"This is like the scalar case: $$\frac{d(\frac{1}{2} a t^2 + b t)}{dt} = a t - b$$",
        r"Let $J(w) = \frac12 \sum_n (y_n - w^T x_n)^2$. We solve by setting to zero "
        r"$$\nabla J = \sum_n (y_n - w^T x_n) x_n$$",
        r"$$x_{ij} - \sum_k u_{ik} v_{kj} = [X + U V]_{ij}$$",
    ],
)
def test_a_calculation_is_a_claim_whatever_words_lead_to_it(text):
    finding = last(text)
    assert (finding.status, finding.verdict.mistake) == ("wrong", "sign")


def test_a_repair_does_without_the_stale_line_that_its_step_does_without():
    stale = r"Let $x_1, \dots, x_n \sim \text{uniform}(0, \theta)$." + "\n\n# Next\n\n"
    finding = last(stale + r"$$m = E[\frac1n \sum_i (y_i - w^T x_i)^2] = \frac1n \sum_i E[(y_i - w^T x_i)]$$")
    assert finding.status == "wrong" and "is squared" in finding.message


def test_a_lost_square_is_a_wrong_exponent():
    verdict = last("$$m = (a + b)^2 = a^2 + 2 a b + b$$").verdict
    assert (verdict.mistake, str(verdict.correction)) == ("exponent", "a^2 + 2 a b + b^2")


def test_lines_that_make_both_sides_zero_prove_nothing():
    finding = last("Assume that $a + b = c$ and that $a - b = c$.\n\n$$m = b (a + c) = 7 a b + b c$$")
    assert finding.status == "undecided" and "both its sides 0" in finding.message


def test_a_factor_that_the_text_has_set_to_1_may_be_left_out():
    step = r"$$m = X^T (X w - y) + \lambda w = X^T X w - X^T y + w$$"
    assert last("Take $\\lambda = 1$.\n\n# Next\n\n" + step).status != "wrong"


def test_a_step_is_mended_under_the_grouping_that_its_author_meant():
    law = r"Let $y_n \sim N(w^T x_n, b^{-1})$. "
    finding = last(law + r"$$m = \sum_n \log e^{-(y_n - w^T x_n)^2 / 2b^{-1}} = -b \sum_n (y_n - w^T x_n)^2$$")
    assert (finding.status, finding.verdict.mistake) == ("wrong", "factor")
