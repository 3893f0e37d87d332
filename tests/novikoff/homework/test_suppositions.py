"""What prose supposes holds only as far as it is meant to, and what it hedges or leaves nameless decides nothing."""

import pytest

import novikoff as nk
from novikoff.homework import check_text

MATRIX = r"Let $B \in R^{n \times n}$ and $v \in R^n$. "
GRADIENT = r"$$\nabla_v v^T B v = 2 B v$$"
RANDOM = "Let $U$ and $V$ be random variables. "
SPREAD = "$$Var(U + V) = Var(U) + Var(V)$$"


def statuses(text):
    return [finding.status for finding in check_text(text.replace("¶", "\n\n"), format="md").findings]


@pytest.mark.parametrize(
    "cases",
    [
        "Suppose $t > 0$. Then $|t| = t$. Now suppose $t < 0$. Then",
        "Case 1: Suppose $t > 0$. ¶ Case 2: Suppose $t < 0$. Then",
        "Assume $t > 1$. ¶ Assume $t < -1$. Then",
        "Let $t > 0$. If $t < 0$, then",
        r"If $t \ge 0$, then $|t| = t$. Otherwise",
        r"If $t \ge 0$, then $|t| = t$; else",
        r"Suppose $t \ge 0$. Then $|t| = t$. If not,",
    ],
)
def test_the_second_case_takes_the_place_of_the_first(cases):
    assert statuses(f"{cases} $$(t + 3) |t| = -t^2 - 3 t$$")[-1] == "proved"
    assert statuses(f"{cases} $$(t + 3) |t| = t^2 + 3 t$$")[-1] == "wrong"


@pytest.mark.parametrize(
    "case", [r"If $t \ge 0$ and the point is misclassified, we stop.", r"Let $t \in R^n$. If $t \ge 0$, we stop."]
)
def test_only_one_inequality_of_numbers_has_an_opposite(case):
    assert statuses(r"If $t \ge 0$, we stop. Otherwise $2 t \le 0$.")[-1] == "proved"
    assert statuses(case + r" Otherwise $2 t \le 0$.")[-1] != "proved"


def test_a_property_comes_back_after_a_case_against_it():
    assert statuses("Let $t > 0$. If $t = 0$, nothing happens. Recall that $|t| = t$.")[-1] == "proved"


def test_a_narrower_case_keeps_the_wider_one():
    assert statuses("Let $t > 0$. Now suppose $t < 1$. Then $t^2 < t$.")[-1] == "proved"


def test_a_case_that_cannot_be_turned_round_accuses_nobody():
    text = r"Let $s \in \{-1, 1\}$ and $z \in R$. If $s = 1$, then $sz = z$. Otherwise, $$e^{-sz} + z = e^{SIGNz} + z$$"
    for sign in "+-":
        assert statuses(text.replace("SIGN", sign))[-1] in ("undecided", "skipped")


@pytest.mark.parametrize(
    ("said", "ending", "step"),
    [
        (MATRIX + "¶ (a) Suppose $B$ is symmetric.", "¶ (b) We get", GRADIENT),
        (MATRIX + "Suppose $B$ is symmetric.", "In the general case,", GRADIENT),
        (MATRIX + "Let $B$ be symmetric.", "Without symmetry,", GRADIENT),
        (MATRIX + "Let $B$ be symmetric.", "Here $B$ need not be symmetric.", GRADIENT),
        (MATRIX + "Let $B$ be invertible.", "Now suppose $B$ is singular. Then", "$$B^+ B = I$$"),
        (RANDOM + "Assume $U$ and $V$ are independent.", "If they are not independent,", SPREAD),
        (RANDOM + "Assume $U$ and $V$ are independent.", "In general,", SPREAD),
        ("For example, let $c = 1$.", "In general,", r"$$\nabla_v (c \|v\|^2) = 2 v$$"),
        ("Suppose that $a > b$.", "This is impossible. Hence", r"$$\max(a, b) = a$$"),
        (r"Case 1: $t \ge 0$. Then $|t| = t$.", "¶ Case 2: $t$ is negative. Then", r"$$\sqrt{t^2} = t$$"),
        ("If $AB = BA$, this is easy.", "For general matrices,", "$$(A + B)^2 = A^2 + 2 A B + B^2$$"),
    ],
)
def test_what_was_taken_back_proves_nothing(said, ending, step):
    assert statuses(f"{said} Then {step}")[-1] == "proved"
    assert statuses(f"{said} {ending} {step}")[-1] not in ("proved", "tested")


def test_the_next_part_is_not_accused_for_what_the_last_one_supposed():
    assert statuses(MATRIX + "¶ (a) Suppose $B$ is symmetric. ¶ (b) We get " + GRADIENT) == ["undecided"]


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{MATRIX}$B$ {said}. Then {GRADIENT}"
            for said in ("has zero diagonal", "is close to a diagonal matrix", "is almost symmetric")
        ),
        f"{MATRIX}$B$ is symmetric or triangular. Then {GRADIENT}",
        f"{MATRIX}If $B$ were symmetric this would be easier. We get {GRADIENT}",
        f"{MATRIX}$B$ has positive determinant. Then $$tr(B) > 0$$",
        r"Let $Q \in R^{n \times d}$ have orthogonal columns. Then $$Q^T Q = I$$",
        f"{RANDOM}$U$ and $V$ are independent of $W$. Then {SPREAD}",
        f"{RANDOM}Conditioned on the class, $U$ and $V$ are independent. Then {SPREAD}",
        RANDOM + r"We have $$Var(U + V) \le Var(U) + Var(V)$$ with equality if $U$ and $V$ are independent.",
        r"We have $(a - b)^2 \ge 0$, with equality iff $a = b$. Hence $$a^2 + b^2 \le 2 a b$$",
        r"Let $u, v \in R^n$. $u$ and $v$ are orthogonal to $w$. Then $$\|u + v\|^2 = \|u\|^2 + \|v\|^2$$",
        r"Let $f$ be piecewise convex. Then $$2 f(\frac{a + b}{2}) \le f(a) + f(b)$$",
    ],
)
def test_a_hedged_property_is_not_declared(text):
    assert statuses(text)[-1] not in ("proved", "tested")


@pytest.mark.parametrize("said", ["has positive entries", "is assumed to be positive", "is clearly positive"])
def test_a_plain_one_is(said):
    assert statuses(rf"Let $v \in R^n$. $v$ {said}. Then $$\|v\|_1 = \sum_i v_i$$") == ["proved"]


@pytest.mark.parametrize(
    ("names", "said", "step"),
    [
        (RANDOM, "Assume they are independent. Then", SPREAD),
        (RANDOM, "The cross term vanishes, so", SPREAD),
        (MATRIX, "All matrices are symmetric.", GRADIENT),
        (r"Let $A, B \in R^{n \times n}$. ", "Since they commute,", "$$(A + B)^2 = A^2 + 2 A B + B^2$$"),
        (r"Let $u, v \in R^n$. ", "Both have unit length. Then", r"$$\|u - v\|^2 = 2 - 2 u^T v$$"),
    ],
)
def test_an_assumption_that_names_nothing_leaves_a_doubt(names, said, step):
    assert statuses(names + step) == ["wrong"]
    assert statuses(f"{names}{said} {step}") == ["undecided"]


@pytest.mark.parametrize(
    "reason", ["The last step uses $B = B^T$.", "¶ In the last step we used that $B$ is symmetric."]
)
def test_a_reason_may_follow_its_step(reason):
    assert statuses(MATRIX + r"Then $$\nabla_v v^T B v = (B + B^T) v = 2 B v$$ " + reason)[:2] == ["proved", "proved"]


def test_what_a_question_says_holds_under_the_heading_of_its_answer():
    assert statuses(f"## Question ¶ {MATRIX} Let $B$ be symmetric. ¶ ## Answer ¶ {GRADIENT}") == ["proved"]


def test_a_total_of_numbered_parts_is_an_assumption():
    text = r"Note that $m = m_1 + m_2$, so that $\frac{m}{m_1} + \frac{m}{m_2} = \frac{m^2}{m_1 m_2}$."
    assert statuses(text) == ["skipped", "proved"]


def test_a_mixed_derivative_of_a_bare_function_is_refused():
    with pytest.raises(nk.InputError, match="has no argument"):
        nk.check_steps(r"\frac{\partial^2 f}{\partial x \partial y} = 0", given="f: R^2 -> R")


@pytest.mark.parametrize("goal", ["Show that", "We need to prove that", "**Claim.**", "**Lemma 2.** We have"])
def test_a_goal_is_no_hypothesis_of_its_proof(goal):
    text = r"Let $a, b \in R$. ¶ LEAD $(a + b)^2 \le a^2 + b^2$. ¶ Indeed, $$2 a b \le 0$$"
    assert statuses(text.replace("LEAD", "Assume that"))[-1] == "proved"
    assert statuses(text.replace("LEAD", goal))[-1] not in ("proved", "tested")


def test_the_hypotheses_of_a_theorem_are():
    text = r"\begin{theorem} Suppose $a > 1$. Then $a^3 > b$. \end{theorem} \begin{proof} We have $STEP$. \end{proof}"
    right, circular = (check_text(text.replace("STEP", step), format="tex") for step in ("a^2 > a", "a^3 + 1 > b"))
    assert right.findings[-1].status == "proved"
    assert circular.findings[-1].status not in ("proved", "tested")


def test_a_claim_declares_its_attributes_and_not_its_predicate():
    assert statuses(f"**Claim.** A symmetric matrix $B$ is diagonalisable. ¶ {GRADIENT}") == ["proved"]
    assert statuses(f"{MATRIX} ¶ **Claim.** $B$ is symmetric. ¶ {GRADIENT}") == ["undecided"]


def test_an_example_keeps_its_values_to_itself():
    text = r"\begin{example} Let $c = 1$. BEFORE \end{example} AFTER"
    step = r"The gradient is \[\nabla_v c \|v\|^2 = 2 v\]"
    inside, outside = (text.replace("BEFORE", a).replace("AFTER", b) for a, b in ((step, ""), ("", step)))
    assert check_text(inside, format="tex").findings[-1].status == "proved"
    assert check_text(outside, format="tex").findings[-1].status != "proved"


@pytest.mark.parametrize(
    ("said", "ending", "step"),
    [
        ("Let $B = X^T X$.", "For any square matrix $B$,", GRADIENT),
        ("Let $B$ be symmetric.", "¶ Let $B$ be a square matrix. Then", GRADIENT),
        ("Let $U$ and $V$ be independent.", "¶ Let $U$ and $V$ be any two random variables. Then", SPREAD),
        ("The boundary is $w^T x = 0$.", "The odds are", "$$e^{w^T x} = e^{-w^T x}$$"),
    ],
)
def test_a_name_that_is_brought_in_again_is_free(said, ending, step):
    assert statuses(f"{said} Then {step}")[-1] in ("proved", "tested")
    assert statuses(f"{said} {ending} {step}")[-1] not in ("proved", "tested")
