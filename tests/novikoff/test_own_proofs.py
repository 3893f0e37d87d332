"""`novikoff prove FILE`, and the library, which is checked in the same way."""

import pytest
from click.testing import CliRunner

import novikoff as nk
from novikoff.cli import main
from proofs.library import text_of

MEANS = r"""
\documentclass{article}
\begin{document}
\begin{theorem}[Two means] Let $a, b \in \mathbb{R}$, and suppose that $a \ge 0$ and $b \ge 0$. Then
\[ \sqrt{a b} \le \frac{a + b}{2}. \]
\end{theorem}
\begin{proof} Write $s = \sqrt{a} - \sqrt{b}$. Then
\begin{align} 0 &\le s^2 && \text{a square} \\ &= a + b - 2 \sqrt{a b}. \end{align}
\end{proof}
\end{document}
"""


@pytest.fixture
def proved(tmp_path):
    def prove(text, suffix="md"):
        (path := tmp_path / f"proof.{suffix}").write_text(text, encoding="utf-8")
        return nk.prove(path)

    return prove


def test_a_users_theorem_is_checked_and_typeset(proved, tmp_path):
    proof = proved(MEANS, "tex")
    assert (proof.status, proof.title, len(proof.hypotheses)) == ("proved", "Two means", 2)
    assert [step.label for step in proof.steps] == ["1.1", "1.2"]
    result = CliRunner().invoke(main, ["prove", str(tmp_path / "proof.tex"), "--out", str(tmp_path / "notes.pdf")])
    assert result.exit_code == 0 and (tmp_path / "notes.pdf").read_bytes().startswith(b"%PDF")


def test_a_wrong_line_is_named_though_the_theorem_is_true(proved):
    proof = proved(MEANS.replace("a + b - 2", "a + b + 2"), "tex")
    assert (proof.status, proof.exit_code) == ("wrong", 1)
    assert "(1), on line 8" in str(proof) and "Counterexample" in str(proof)


@pytest.mark.parametrize(
    "proof",
    [
        r"Suppose that $t > 1$. Then $$t^2 > t$$",
        r"Let $t = 2$. Then $$t^2 > t$$",
        r"Let $t \in \{-1, -2\}$. Then $$t^2 > t$$",
        r"$$t > 1 && \text{assumption}$$ $$t^2 > t$$",
        r"Since $t > 1$, $$t^2 > t$$",
    ],
)
def test_nothing_in_the_proof_adds_to_the_hypotheses(proved, proof):
    assert proved(r"Theorem. Let $t \in \mathbb{R}$. Then $$t^2 > t$$" + f"\n\nProof. {proof}").status == "wrong"


def test_a_line_must_exist_wherever_the_hypotheses_hold(proved):
    found = proved("Theorem. Let $t \\in \\mathbb{R}$. Then $$t^2 \\ge 0$$\n\nProof. $$t^2 = t^3 / t$$")
    assert found.status == "undecided" and "t is not 0" in str(found)


def test_contradictory_hypotheses_prove_nothing(proved):
    found = proved("Theorem. Suppose $t > 1$ and $t < 0$. Then $$t = 5$$\n\nProof. Plain.")
    assert found.status == "undecided" and "contradict" in str(found)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Theorem. Suppose $a > 0$ or $b > 0$. Then $a + b > 0$.", "line 1: a statement cannot hold the words “or”"),
        ("Theorem. Let $f(x) = x^3$. Then $f$ is convex and $f(0) = 0$.", "a conclusion is a relation"),
        ("Theorem. Let $a > 0$. Then $a^2 \\ge 0$, with equality when $a = 1$.", "the words “with equality"),
        ("Theorem. If $a > 1$ then $a > 0$. If $a > -1$ then $a + 1 > 2$.", "the words “If”"),
        ("Theorem. Let $a > 0$. Then $a b > 0$ if $b > 1$, and $b > 0$.", "belongs to the condition"),
        ("Some notes: $a = a$.", "has no theorem"),
        ("Theorem. Let $a > 0$. Then $a + 1 > 0$.\n\nProof. $$a + \\foo > 0$$", "line 3"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_place(proved, text, cause):
    with pytest.raises(nk.InputError, match=cause):
        proved(text)


@pytest.mark.parametrize(
    ("text", "suffix", "line"),
    [
        (MEANS.replace(r"\end{document}", r"\begin{lemma} Then $1 > 2$. \end{lemma} \end{document}"), "tex", 10),
        ("Theorem. Then $$a^2 >= 0$$\n\nProof. Plain.\n\n**Theorem 2.** Then $$a^2 >= 1$$", "md", 5),
        ("Theorem. Then $$a^2 >= 0$$\n\n## Corollary\n\nThen $$a^2 >= 1$$", "md", 3),
    ],
)
def test_a_second_theorem_is_not_passed_over(proved, text, suffix, line):
    with pytest.raises(nk.InputError, match=f"line {line}: a second theorem"):
        proved(text, suffix)


def test_a_proof_goes_on_after_citing_a_lemma(proved):
    assert proved("Theorem. Then $$a^2 >= 0$$\n\nProof.\n\nLemma 2 gives $$a^2 < a^2$$").status == "wrong"


def test_a_property_in_words_is_a_hypothesis(proved):
    text = r"Theorem. Let $f: \mathbb{R} \to \mathbb{R}$, and suppose $f$ is convex. Then $$2 f(0) \le f(1) + f(-1)$$"
    assert proved(text).status == "proved"
    assert proved(text.replace("convex", "concave")).status == "wrong"


@pytest.mark.slow
def test_novikoffs_proof_fails_at_the_line_that_is_spoiled(proved):
    spoiled = text_of("novikoff").replace(
        r"$$ K \le (R/\gamma)^2 && \text{dividing}", r"$$ K \le R/\gamma && \text{dividing}"
    )
    ((entry, _),) = proved(spoiled)._checked.failures
    assert entry.label == "7"


def test_the_proof_of_cauchy_schwarz_does_not_cite_itself():
    assert not any(
        step.words == "Cauchy–Schwarz" for step in nk.prove("cauchy-schwarz")._checked.verdicts[0]._theorem.steps()
    )
