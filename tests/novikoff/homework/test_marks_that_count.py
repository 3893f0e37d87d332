"""Marks that change what a formula says. One that is dropped would prove a false step."""

import pytest

from novikoff import derive
from novikoff.homework import check_text


def statuses(text):
    return [finding.status for finding in check_text(text, format="md").findings]


@pytest.mark.parametrize(
    "text",
    [
        r"$$\overline{z^2} = \bar z^2$$",
        r"$$\sum_i (z_i - \bar z_0) = \sum_i (z_i - z_0)$$",
        r"$$(\sum (z_i - c)^2)^{'} = \sum (z_i - c)^2$$",
        r"$$v^+ \ge 0$$",
        r"$$1 + 1 = 3 \Rightarrow 2 + 2 = 7$$",
        r"$$\frac{\partial L}{\partial b} = 0$$",
        r"$$\frac{\partial}{\partial b} \log(1 - q) = \frac{1}{1 - q} \frac{\partial q}{\partial b}$$",
        r"$$\nabla_\theta \log \pi_\theta = 0$$",
        r"$$(x_i - \mu) (x_i - \mu)^T = (x_i - \mu)^T (x_i - \mu)$$",
        r"$$(X^T X)^{-1} X^T y = X^{-1} y$$",
        r"$$g(a | b) = g(a, b)$$",
        r"$$(\epsilon(H - I))^T (\epsilon(H - I)) = \epsilon^T(H - I)^T \epsilon(H - I)$$",
        r"Let $c > 0$. $$c(z) c(u) = c^2 z u$$",
        r"$$Z'^T Z' = Z Z^T$$",
        r"$$p(a, b) > 0$$",
        r"Let $S = \sum_i z_i^2$. $$\frac{\partial S}{\partial m} = 0$$",
        r"$$\mathcal{L} - L = 0$$",
        r"$$\frac{TP}{TP + FP} = \frac{TN}{TN + FN}$$",
        r"$$\sum_{i \text{ odd}} z_i = \sum_i z_i$$",
        r"$$\Phi^{-1}(a / 2) = \Phi^{-1}(a) / 2$$",
        r"$$1 - 0.01 = 0.9$$",
        r"Let $Z \sim N(m, 1)$. $$E(Z - m)^2 = 0$$",
        r"Let $U \in R^{5 \times 2}$ be orthonormal. $$U U^T z = z$$",
        r"The columns of $Q$ are orthonormal. $$Q Q^T = I$$",
        r"The eigenvectors of $B$ are orthogonal. $$B^T B = I$$",
        r"Let $B$ be the product of two symmetric matrices. Then $B^T = B$.",
        r"Let $B$ be block diagonal. Then $B^T = B$.",
        r"$X$ and $Y$ are independent given $Z$. $$E[X Y] = E[X] E[Y]$$",
        r"Let $X$ and $Y$ be independent. Now suppose $X$ and $Y$ are correlated. $$E[X Y] = E[X] E[Y]$$",
        r"Let $B$ be symmetric. For general $B$, $\nabla_u u^T B u = 2 B u$.",
        r"Suppose $t \ge 0$. We are done. Otherwise, $|t| = t$.",
        r"The labels are $y = 0$ or $y = 1$. $$y \log q = \log q$$",
        r"Let $a$ and $b$ be vectors. $$(a \cdot b)^2 = (a \cdot a) (b \cdot b)$$",
        r"Let $v$ be a function of $t$. $$\frac{d}{dt} (t^2 + v^2) = 2 t$$",
        r"Let $z^*$ be the minimizer of $f$ on $[0, 1]$. $$f(z^*) \le f(2)$$",
    ],
)
def test_a_false_step_is_not_proved(text):
    assert not {"proved", "tested"} & set(statuses(text))


@pytest.mark.parametrize(
    "text",
    [
        r"$$\sum_{i=1}^n (z_i - \bar z_0) = \sum_{i=1}^n z_i - n \bar z_0$$",
        r"$$(v^+ - v)^2 = (v - v^+)^2$$",
        r"The columns of $Q$ are orthonormal. $$(Q z)^T Q z = z^T z$$",
        r"$$E(Z - EZ)^2 = EZ^2 - (EZ)^2$$",
        r"$$\frac{TP}{TP + FP} + \frac{FP}{TP + FP} = 1$$",
        r"Let $H$ be symmetric. Let $H \in R^{n \times m}$. $$u^T (2 H) v = 2 u^T H v$$",
        r"$$\log(1 - q)^3 = 3 \log(1 - q)$$",
        r"$$(1 - c)^+ \ge 0$$",
        r"$$1^T B1 + 1^T B 1 = 2 \cdot 1^T B 1$$",
        r"$$\begin{aligned} E[Y E[Z]] &= E[Y] E[Z] & (E[Z] \text{ is fixed}) \end{aligned}$$",
        r"$$p(a \le Z \le b) = p(a \le Z, Z \le b)$$",
        r"$$\vert \vert u + v \vert \vert^2 = \vert \vert u \vert \vert^2 + 2 u^T v + v^T v$$",
        r"$$\begin{aligned} 2 b &= 2 B u^* \\ b &= B u^* \end{aligned}$$",
        r"$$E_\theta(2 Z + 1) = 2 E_\theta(Z) + 1$$",
    ],
)
def test_a_right_one_is(text):
    assert statuses(text)[-1] == "proved"


@pytest.mark.parametrize(
    "reason", [r"(\because u > 0)", r"\; (\text{since } u > 0)", r"\quad \because u > 0", "∵ u > 0"]
)
def test_a_reason_is_no_factor(reason):
    rows = r"$$\begin{aligned} (u + v)^2 &= u^2 + 2 u v + v^2 REASON \\ &= u^2 + v^2 + 2 u v \end{aligned}$$"
    assert statuses(rows.replace("REASON", reason)) == ["proved", "proved"]
    assert statuses(rows.replace("REASON", reason).replace("+ v^2 + 2", "+ v^2 - 2")) == ["proved", "wrong"]


@pytest.mark.parametrize(
    "step",
    [
        r"\bigtriangledown_w (w^T w) = 2 w",
        r"\varSigma \varSigma^{-1} = I",
        r"\Hat{u} + \Tilde{u} = \tilde{u} + \hat{u}",
        r"\operatornamewithlimits{arg\,min}_u (u - 1)^2 = 1",
    ],
)
def test_other_spellings_of_the_ams_packages(step):
    assert statuses(f"$${step}$$") == ["proved"]


def test_an_abbreviation_by_itself_is_a_product():
    assert str(derive("tr(FP)", wrt="P").result) == "F^T"
