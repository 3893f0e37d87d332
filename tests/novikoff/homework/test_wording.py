"""The words and the form round a step can change what it claims."""

import pytest

from novikoff.homework import check_text

CHAIN_RULE = r"Let $a = u + v$ and $f = a u$. "


def statuses(text):
    return [finding.status for finding in check_text(text, format="md").findings]


@pytest.mark.parametrize(
    ("excused", "accused"),
    [
        (r"$$p \propto e^{-(u - m)^2} = e^{2 u m - m^2}$$", r"$$p \propto e^{-(u - m)^2} = e^{-u^2 - 2 u m - m^2}$$"),
        (
            CHAIN_RULE + r"Holding $a$ fixed, $\frac{\partial f}{\partial u} = a$.",
            CHAIN_RULE + r"Then $\frac{\partial f}{\partial u} = a$.",
        ),
        (
            r"Let $g(w) = w^2$. We minimise its negative, so $g'(w) = -2 w$.",
            r"Let $g(w) = w^2$. We minimise it, so $g'(w) = -2 w$.",
        ),
        (
            r"Let $v = (3, 4)$. We normalise it. Then $\|v\| = 1$.",
            r"Let $v = (3, 4)$. Then $\|v\| = 1$.",
        ),
        (r"The shapes are $(4 \times 3)(3 \times 2) = 4 \times 2$.", r"We get $(4 \times 3)(3 \times 2) = 8$."),
        (r"We need $\ln(40)/0.02 = 185$ samples.", r"We need $\ln(40)/0.02 = 187$ samples."),
        (r"We check $2 - 5 = -3 > 0$, which is false.", r"We check $2 - 5 = -4$."),
        (r"We get $(a + b)^2 = a^2 - 2 a b + b^2$? No.", r"We get $(a + b)^2 = a^2 - 2 a b + b^2$."),
        (
            r"Find the error in this: $$\frac{d}{dw} (y - w u)^2 = 2 (y - w u) u$$",
            r"We find $$\frac{d}{dw} (y - w u)^2 = 2 (y - w u) u$$",
        ),
        (r"We use ReLU activations. Then $\sigma(2) = 2$.", r"We use sigmoid activations. Then $\sigma(2) = 2$."),
        (
            r"$$(p + q) + s(r) = s(p + (q + r)) = p + s(q + r)$$",
            r"$$s (p + q) + s r = s(p + (q + r)) = p + s(q + r)$$",
        ),
        (
            r"Let $d$ be a vector of ones. $$a r^T d = a \sum_j r_j$$",
            r"Let $d$ be a vector. $$a r^T d = \sum_j a r_j d_j = a \sum_j r_j$$",
        ),
    ],
)
def test_a_step_is_excused_only_where_the_text_gives_cause(excused, accused):
    assert "wrong" not in statuses(excused)
    assert "wrong" in statuses(accused)


@pytest.mark.parametrize(
    ("false", "true"),
    [
        (r"The entropy is $-\log 0.5 = 0.693$ bits.", r"The entropy is $-\log 0.5 = 0.693$ nats."),
        (r"The entropy is $-\log 0.5 = 1$ nat.", r"The entropy is $-\log 0.5 = 1$ bit."),
        (r"The rate is $\frac{5}{100} = 0.05\%$.", r"The rate is $\frac{80 + 90}{2} = 85\%$."),
        (
            r"Let $Z \sim N(m, t)$, where $t$ is the precision. Then $Var(Z) = t$.",
            r"Let $Z \sim N(m, t)$, where $t$ is the variance. Then $Var(Z) = t$.",
        ),
        (
            r"Let $Z \sim Gamma(a, b)$ with shape $a$ and scale $b$. Then $E[Z] = a/b$.",
            r"Let $Z \sim Gamma(a, b)$ with shape $a$ and rate $b$. Then $E[Z] = a/b$.",
        ),
        (
            r"Let $\sigma$ be an arbitrary activation function. Then $\sigma(-z) = 1 - \sigma(z)$.",
            r"Let $\sigma$ be the logistic function. Then $\sigma(-z) = 1 - \sigma(z)$.",
        ),
    ],
)
def test_a_unit_or_a_parameter_is_taken_at_its_word(false, true):
    assert statuses(false)[-1] not in ("proved", "tested")
    assert statuses(true)[-1] == "proved"


def test_a_supposed_approximation_is_compared_with_what_was_known():
    assert statuses(r"Let $t > 0$. Suppose $t \approx 0.5$. Then $|t| = t$.")[-1] == "proved"


def test_an_open_question_takes_its_formula_as_given():
    assert statuses("What is the solution of $2 u + 1 = 7$?\n\nWe get $4 u = 12$.") == ["skipped", "proved"]


def test_an_induction_hypothesis_is_assumed():
    (finding,) = check_text("The induction hypothesis is that $(I - H)^{k-1} = I - H$.", format="md").findings
    assert finding.role == "assumption"
