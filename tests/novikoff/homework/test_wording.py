"""The words and the form round a step can change what it claims."""

import pytest

from novikoff.homework import check_text

CHAIN_RULE = r"Let $a = u + v$ and $f = a u$. "
CLAIMS = "2 (f(s) + f(t)) = 2 f(s) + 2 f(t)", "f(2 t) + f(t) = 5 t^2"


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
        (r"The height is $(10 - 5)/2 + 1 = 3$.", r"The height is $(10 - 5)/2 + 1 = 5$."),
        (r"$$(a - b)^2 = a^2 + b^2$$ $$- 2 a b$$", r"$$(a - b)^2 = a^2 + b^2$$"),
        (
            r"$$\sum_{t=1}^T \frac12 \cdot 0 + \frac12 \cdot 1 = \frac{T}{2}$$",
            r"$$\sum_{t=1}^T (\frac12 \cdot 0 + \frac12 \cdot 1) = \sum_{t=1}^T \frac12 = -\frac{T}{2}$$",
        ),
        (r"We have $\oint q = 1$. $$\max_u (1 - u^2) = \frac12$$", r"$$\max_u (1 - u^2) = \frac12$$"),
        (r"$$g = \max_u <u, v> - u \log u = e^{v - 1}$$", r"$$g = v e^{v - 1} - (v - 1) e^{v - 1} = -e^{v - 1}$$"),
        (r"$$8 \to 2 \cdot 3$$ $$= 2 \cdot 4$$", r"$$6 = 2 \cdot 3$$ $$= 2 \cdot 4$$"),
        (
            r"Let $v \in R^m$. Then $v = \begin{pmatrix} v_1 & \dots & v_m \end{pmatrix}$.",
            r"Let $v \in R^m$. Then $v^T v = v v^T$.",
        ),
        (r"We check $2 - 5 = -3 > 0$, which is false.", r"We check $2 - 5 = -4$."),
        (r"We get $(a + b)^2 = a^2 - 2 a b + b^2$? No.", r"We get $(a + b)^2 = a^2 - 2 a b + b^2$."),
        (
            r"Find the error in this: $$\frac{d}{dw} (y - w u)^2 = 2 (y - w u) u$$",
            r"We find $$\frac{d}{dw} (y - w u)^2 = 2 (y - w u) u$$",
        ),
        (
            r"$$\begin{aligned} s(u) &= 1 \text{ if } u > 0 \\ &= -1 \text{ if } u < 0 \end{aligned}$$",
            r"$$\begin{aligned} s(u) &= 1 + 2 \\ &= -3 \end{aligned}$$",
        ),
        (r"$$\|u\|^2 = \sum_{i=1}{n} u_i^2$$", r"$$\|u\|^2 = \sum_{i=1}^{n} 2 u_i^2$$"),
        (
            r"Take $A = [[3, 1], [7, 3]]$. Now suppose $A = A^T$. Then $A^{-T} A = I$.",
            r"Take $A = [[3, 1], [7, 3]]$. Then $A^{-T} A = I$.",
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


@pytest.mark.parametrize(
    ("false", "true"),
    [
        (r"$$\frac{9}{10} = 100\%$$", r"$$\frac{9}{10} = 90\%$$"),
        (r"$$\frac{89}{100} = 80\%$$", r"$$\frac{799}{1000} = 80\%$$"),
        (r"$$190 \approx 100$$", r"$$190 \approx 200$$"),
        (r"$$a = b \iff a^2 = b^2$$", r"$$a = b \iff 2 a = 2 b$$"),
        (r"$$(a + b)^2 = a^2 + 2 a b + b^2 {+ 1}$$", r"$$(a + b)^2 = a^2 + 2 a b {\color{red} + b^2}$$"),
        (r"$$X^T X w = X^T y \implies w = X^{-1} y$$", r"$$X^T X w = X^T y \implies w = (X^T X)^{-1} X^T y$$"),
        (r"$$x^T \Sigma x = \Sigma x^T x$$", r"$$x^T \Sigma x = tr(\Sigma x x^T)$$"),
        ("$$Var(x) = E[x^2] - x^2$$", "$$Var(x) = E[x^2] - E[x]^2$$"),
        (
            "We fit $y = w u$. $$(y - w u)^2 = y^2 - w^2 u^2$$",
            "We fit $y = w u$. $$(y - w u)^2 = y^2 - 2 y w u + w^2 u^2$$",
        ),
        (
            r"The estimate is $p = k/n$. $$\frac{d}{dp} ((k - n p)^2 + p^2) = 2 n (k - n p) + 2 p$$",
            r"The estimate is $p = k/n$. $$\frac{d}{dp} ((k - n p)^2 + p^2) = -2 n (k - n p) + 2 p$$",
        ),
        (
            r"For logistic regression, $$\nabla_\theta \log h_\theta(x) = \frac{x}{h_\theta(x)}$$",
            r"For logistic regression, $$\nabla_\theta \log h_\theta(x) = (1 - h_\theta(x)) x$$",
        ),
    ],
)
def test_no_lenient_reading_ticks_a_usual_mistake(false, true):
    assert statuses(false)[-1] not in ("proved", "tested")
    assert statuses(true)[-1] == "proved"


def test_a_paragraph_heading_may_start_a_problem():
    text = r"\paragraph{Problem 1} Let $B$ be symmetric. \paragraph{NEXT} \[\nabla_v v^T B v = 2 B v\]"
    found = [check_text(text.replace("NEXT", title), format="tex").findings for title in ("Gradient", "Problem 2")]
    assert [findings[-1].status == "proved" for findings in found] == [True, False]


def test_a_supposed_approximation_is_compared_with_what_was_known():
    assert statuses(r"Let $t > 0$. Suppose $t \approx 0.5$. Then $|t| = t$.")[-1] == "proved"


def test_an_open_question_takes_its_formula_as_given():
    assert statuses("What is the solution of $2 u + 1 = 7$?\n\nWe get $4 u = 12$.") == ["skipped", "proved"]


def test_an_induction_hypothesis_is_assumed():
    (finding,) = check_text("The induction hypothesis is that $(I - H)^{k-1} = I - H$.", format="md").findings
    assert finding.role == "assumption"


@pytest.mark.parametrize(
    ("unclaimed", "claimed"),
    [
        (r"Let $t = 0$. We are done, since $t < 1$.", r"Let $t > 2$. Hence $t > 1$."),
        (r"Let $f(t) = t^2$. It is convex if $f''(t) \ge 0$.", r"Let $f(t) = t^2$. We see that $f''(t) \ge 0$."),
        (r"Assume $a b \le c$. Later, $$a \cdot b \le c$$", r"Assume $a b \le c$. Later, $$2 a b \le 2 c$$"),
        (r"$$A x = b \implies x = b / A$$", r"$$a x = b \implies x = b / a$$"),
    ],
)
def test_a_condition_a_repetition_or_a_misreading_gets_no_tick(unclaimed, claimed):
    assert statuses(unclaimed)[-1] == "skipped"
    assert statuses(claimed)[-1] == "proved"


@pytest.mark.parametrize(
    ("aside", "is_used"),
    [
        (r"\begin{figure}\caption{The loss with $c = 1$.}\end{figure}", False),
        (r"We use a penalty\footnote{In the code, $c = 1$.}.", False),
        (r"In the code, $c = 1$.", True),
    ],
)
def test_a_value_in_a_caption_or_a_footnote_holds_there_alone(aside, is_used):
    found = check_text(aside + r" Next we differentiate: \[ \frac{d}{dt} c t^2 = 2 t \]", format="tex").findings
    assert (found[-1].status == "proved") == is_used


def test_a_definition_from_an_earlier_section_is_cited_only_where_it_is_needed():
    opening = "# One\n\nLet $f(t) = t^2$.\n\n# Two\n\n"
    general, special = (check_text(f"{opening}$${claim}$$", format="md").findings[-1] for claim in CLAIMS)
    assert (general.status, general.verdict.remarks) == ("proved", ())
    assert special.status == "proved" and "still as line 3" in special.verdict.remarks[0]


def test_a_declared_label_beside_iterates_is_a_sequence_too():
    text = r"Let $y \in \{-1, 1\}$. $$(w(t-1) + y(t-1) x(t-1))^T u = w(t-1)^T u + y(t-1) x(t-1)^T u$$"
    assert "y(t - 1)" in str(check_text(text, format="md").findings[-1].verdict.answer)


def test_a_number_beyond_the_floats_is_no_fault():
    (finding,) = check_text("There are $50^{N} = 50^{1000}$ points.", format="md").findings
    assert finding.status != "wrong" and "failed" not in finding.message
