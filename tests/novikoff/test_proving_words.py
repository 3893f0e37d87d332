"""The words of a theorem and of its proof are read, or refused."""

import pytest

import novikoff as nk

REAL = r"Let $x \in \mathbb{R}$. Then $|x| \ge x$."


@pytest.fixture
def proved(tmp_path):
    def prove(statement, proof="Plain."):
        (path := tmp_path / "proof.md").write_text(f"Theorem. {statement}\n\nProof. {proof}", encoding="utf-8")
        return nk.prove(path)

    return prove


@pytest.mark.parametrize(
    ("hypotheses", "true", "false"),
    [
        (r"Let $A \in \mathbb{R}^{n \times n}$ be symmetric.", "$A = A^T$", "$A = -A^T$"),
        (r"Let $A$ be symmetric and positive definite, and $x \ne 0$.", "$x^T A x > 0$", "$x^T A x > 1$"),
        (r"Let $a$ and $b$ be positive reals.", "$a b > 0$", "$a > b$"),
        (r"Let $x \in \mathbb{R}$ and $b$ be positive.", "$b + x^2 > 0$", "$b x > 0$"),
        (r"Let $x$ be a real number.", r"$x^2 + 1 \ge 2 x$", r"$x^2 \ge x$"),
        (r"Let $u, v \in \mathbb{R}^d$ be unit vectors.", r"$u^T v \le 1$", r"$u^T v \ge 0$"),
        (r"Consider a symmetric matrix $A$.", "$x^T A y = y^T A x$", r"$x^T A x \ge 0$"),
        (r"Suppose $x^*$ minimizes $f$.", r"$f(x^*) \le f(y)$", r"$f(x^*) \ge f(y)$"),
        (
            r"Let $f: \mathbb{R}^n \to \mathbb{R}$ be $L$-smooth.",
            r"$\|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|$",
            r"$\|\nabla f(x) - \nabla f(y)\| \le \|x - y\|$",
        ),
        (r"Suppose $a_{k+1} \le a_k$ for $k \ge 5$.", r"$a_7 \le a_5$", r"$a_2 \le a_1$"),
        (r"Suppose $a_k \ge 0$ and $a_{k+1} \le a_k$ for all $k \ge 5$.", r"$a_6 \ge 0$", r"$a_1 \ge 0$"),
        (r"Suppose that for all $k \ge 5$, $a_{k+1} \le a_k$.", r"$a_7 \le a_5$", r"$a_2 \le a_1$"),
        (r"Suppose that for all $t$ we have $f(t) \ge t$.", r"$f(3) \ge 3$", r"$f(3) \ge 4$"),
        (r"Suppose $f(t) \le 1$ for all $t$ with $t \ge 0$.", r"$f(3) \le 1$", r"$f(-3) \le 1$"),
        (r"Consider positive numbers $a$ and $b$.", "$a b > 0$", "$a > b$"),
        (r"Let $A$ be an $m \times n$ matrix.", r"$x^T A^T A x \ge 0$", "$x^T A^T A x > 0$"),
        (r"Let $p$ be a probability vector.", r"$p_1 \ge 0$", "$p_1 > 0$"),
        (r"Let $$a_k > 0$$ $$a_{k+1} \le a_k \text{ for all } k \ge 5$$", "$a_1 > 0$", r"$a_2 \le a_1$"),
        (r"Suppose $$a = 2 \qquad b = 4$$", "$a = 2$", "$a = 4$"),
        (r"Let $$a_{k+1} \le a_k, \quad k \ge 5$$", r"$a_7 \le a_5$", r"$a_2 \le a_1$"),
        (r"Let $a > 0$.", r"$$a s > 0, \quad s > 0$$", r"$$a s > 0, \quad s > -1$$"),
        (r"Let $a > 0$.", r"$$b > a \text{ where } b = 2 a$$", r"$$b > a \text{ where } b = a$$"),
        (r"Let $a > 0$.", r"$a r s > 0$ for all $r, s > 0$", r"$a r s > 0$ for all $r, s \ge 0$"),
        (r"Let $a > 0$.", r"$a s > 0$ for all $s$ such that $s > 0$", r"$a s > 1$ for all $s$ such that $s > 0$"),
        (
            r"Let $a > 0$.",
            r"for all $r > 0$ and $s > 0$ we have $r s > 0$",
            r"for all $r > 0$ and $s$ we have $r s > 0$",
        ),
        (r"Let $a > 0$.", r"$a s > 0$ for all $s > 0$", r"$a s > 0$ for all $s$"),
        (r"Let $a > 0$.", r"for all $s > 1$, $a s > a$", r"for all $s > 0$, $a s > a$"),
        (r"Let $a > 0$.", r"$a s > 0$ and $s + a > 0$ for $s > 0$", r"$a s > 0$ and $s + a > 0$ for $s > -1$"),
    ],
)
def test_the_words_of_a_statement_count(proved, hypotheses, true, false):
    assert proved(f"{hypotheses} Then {true}.").status == "proved"
    assert proved(f"{hypotheses} Then {false}.").status in ("wrong", "undecided")


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (r"Suppose $y > 0$ whenever $x > 0$. Then $y > 0$.", "a condition of its own"),
        (r"Suppose $x > 0$ implies $y > 0$. Then $y > 0$.", "“implies”"),
        (r"Suppose $x_i > 0$ for at least one $i$. Then $\sum_i x_i > 0$.", "“at least one”"),
        (r"Suppose $a_k \le 1$ for large $k$. Then $a_1 \le 1$.", "“large”"),
        (r"Suppose $a_k \le 1$ eventually. Then $a_1 \le 1$.", "“eventually”"),
        (r"Suppose $x > 1$ is violated. Then $x > 0$.", "“violated”"),
        (r"Let $z$ be a complex number. Then $z^2 \ge 0$.", "“a complex number”"),
        (r"Let $u, v$ be orthogonal. Then $u^T v = 0$.", "“orthogonal”"),
        (r"Let $a$ and $b$ be square matrices. Then $a b = b a$.", "a is called a matrix"),
        (r"Fix $j$ with $x_j > 0$. Then $\sum_i x_i > 0$.", "whether j is one index or any"),
        (r"Let $k \ge 5$. Suppose $a_{k+1} \le a_k$. Then $a_2 \le a_1$.", "whether k is one index or any"),
        (r"Suppose $\|x\| \le R$ for $R > 0$. Then $x = 0$.", "for all, or for some"),
        (r"Suppose $x_i \ge g$ for all $i$ and $g > 0$. Then $x_1 > 0$.", "whether `g > 0` belongs"),
        (r"Let $k \in \mathbb{N}$ and $a_k = 0$. Then $a_{k+1} = 0$.", "whether k is one index or any"),
        (r"Let $a$, $b > 0$. Then $a b > 0$.", "whether `b > 0` is said of a too"),
        (r"Let $a > 0$. Then $s^2 > 0$. Also $|s| = s$ when $s > 0$.", "which conclusions this condition is for"),
        (r"Let $a > 0$. Then $s^2 \le s$ for all $s \in [0, 1]$, and $s^3 \le s$.", "which conclusions"),
        (r"Let $a > 0$. Then $a + 1 > 0$ and $f \text{ is convex}$.", "a conclusion is a relation"),
        (r"Let $a > 0$. Then $$a \ge 0 \quad \text{and is whole}$$", "“and is whole”"),
        (r"For all $s$, $s^3 \ge 0$. If $s > 1$ then $s^3 > 1$.", "supposed, or claimed"),
        (r"Suppose $f(t) \ge 0$. Then $f(t) \ge 0$ for all $t$.", "a hypothesis fixes t"),
        (r"Let $a > 0$. Then $$a + 1 \ge 2 \sqrt{a}, \text{ with equality iff } a = 1$$", "“with equality"),
    ],
)
def test_words_that_are_not_read_are_refused(proved, statement, cause):
    with pytest.raises(nk.InputError, match=f"line 1: .*{cause}"):
        proved(statement)


@pytest.mark.parametrize(
    ("proof", "slip"),
    [
        (r"If $x \ge 0$, then $|x| = x$. If $x < 0$, then $|x| = -x$.", "$|x| = 7$"),
        (r"If $x \ge 0$, then $|x| = x$. Otherwise $|x| = -x$.", "$|x| = x$"),
        ("If $x \\ge 0$, then $|x| = x$.\n\nOtherwise $|x| = -x$.", "$|x| = x$"),
        ("Case 1: $x \\ge 0$. Then $|x| = x$.\n\nCase 2: $x < 0$. Then $|x| = -x$.", "$|x| = x$"),
        (r"We have $|x| = x$ if $x \ge 0$, and $|x| = -x$ if $x < 0$.", "$|x| = x$"),
        (r"Suppose, for contradiction, that $x < 0$. Then $|x| = -x$.", "$|x| = x$"),
        (r"If $x \ge 0$ then $|x| = x$, and otherwise $|x| = -x$.", "$|x| = x$"),
        (r"If $x < 1$, $x < 0$ then $|x| = -x$.", "$|x| = x$"),
        (r"Without loss of generality $x \le 0$. Then $|x| = -x$.", "$|x| = x$"),
    ],
)
def test_a_case_holds_until_the_next(proved, proof, slip):
    assert proved(REAL, proof).status == "proved"
    assert proved(REAL, proof.replace("$|x| = -x$", slip)).status == "wrong"


@pytest.mark.parametrize(("opening", "status"), [("Then", "proved"), ("Now", "wrong")])
def test_a_case_of_one_value_ends_with_its_train_of_thought(proved, opening, status):
    assert proved(REAL, f"Both sides agree if $x = 0$. {opening} $(x + 1)^2 = x^2 + 1$.").status == status


def test_suppose_not_denies_the_conclusion(proved):
    assert proved(r"Let $x > 0$. Then $x^3 > 0$.", r"Suppose not. Then $x^3 \le 0$.").status == "proved"
    assert proved(r"Let $x > 0$. Then $x^3 > 0$.", r"Plainly $x^3 \le 0$.").status == "wrong"


@pytest.mark.parametrize(
    "statement",
    [
        r"$\log s \le s - {}$ for all $s > 0$.",
        r"For all $s > 0$, $\log s \le s - {}$.",
        r"Show that if $s > 0$, then $\log s \le s - {}$.",
    ],
)
def test_a_statement_needs_no_let_and_then(proved, statement):
    assert [proved(statement.format(number)).status for number in (1, 2)] == ["proved", "wrong"]


def test_a_line_under_a_case_in_words_is_not_called_wrong(proved):
    assert proved(REAL, "If $x$ is positive, $|x| = x$.").status == "undecided"
    assert proved(REAL, "Plainly $|x| = x$.").status == "wrong"
