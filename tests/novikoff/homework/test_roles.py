"""What a line is there for, what it may lean on, and when a refuted one is called wrong."""

import json
from pathlib import Path

import pytest

from novikoff.homework import check_text

CASES = [json.loads(line) for line in (Path(__file__).parents[2] / "cases" / "documents.jsonl").open(encoding="utf-8")]
BEYOND_REACH = {"application-read-as-product-4", "assumption-in-context-1", "assumption-in-context-5"}


def marks(text):
    findings = check_text(text, format="tex").findings
    return " ".join(f.role if f.status == "skipped" and f.role != "claim" else f.status for f in findings)


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_small_documents(case):
    findings = check_text(case["text"], format=case["suffix"][1:]).findings
    accused = {finding.line for finding in findings if finding.status == "wrong"}
    if case["id"] in BEYOND_REACH:
        assert not accused
        return
    assert accused == set(case["wrong_lines"])
    assert accused or sum(f.status in ("proved", "tested") for f in findings) >= case["min_checked"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\begin{align} 3 x + 1 &= 7 \\ 3 x &= 6 \\ x &= 2 \end{align}", "assumption proved proved"),
        (r"\begin{align} 3 x + 1 &= 7 \\ 3 x &= 6 \\ x &= -2 \end{align}", "assumption proved wrong"),
        (r"$\nabla_w \|X w - y\|^2 = 2 X^T (X w - y)$. So $w^* = (X^T X)^{-1} X^T y$.", "proved proved"),
        (r"$\nabla_w \|X w - y\|^2 = 2 X^T (X w - y)$. So $w^* = -(X^T X)^{-1} X^T y$.", "proved wrong"),
        (
            r"Let $c > 0$. $\nabla_w (\|X w - y\|^2 + c \|w\|^2) = 2 X^T (X w - y) + 2 c w$. "
            r"Setting it to zero gives $w^* = (X^T X - c I)^{-1} X^T y$.",
            "assumption proved wrong",
        ),
        (r"$r = X w - y$. Again, $r = X w - y$.", "definition definition"),
        (r"Let $g(t) = t^4$. Then $\frac{dg}{dt} = 4 t^4$.", "definition wrong"),
        (r"\[ \|r\|^2 = r^T X w - r^T y, \]" "\n\n" r"where $r = X w - y$.", "proved definition"),
        (r"Let $v$ be an eigenvector of $A$ with eigenvalue $\lambda$. Then $A^2 v = \lambda^2 v$.", "proved"),
        (r"Let $X$ and $Y$ be independent random variables. Then $E[X Y] = E[X] E[Y]$.", "proved"),
        (r"$\frac{d}{dz} \log g(z) = 1 - g(z)$", "proved"),
        (r"$\frac{d}{dz} \log g(z) = g(z) - 1$", "wrong"),
        (r"Let $x \in \R^n$. $\frac{\partial}{\partial x_k} \sum_j x_j^2 = 2 x_i$", "wrong"),
        (r"Let $u, v \in \R^n$. $(u + v)^T u = u^T u + v u$", "wrong"),
        (r"$(a + b)^2 = a^2 + b^2 + a b = a^2 + 2 a b + b^2$", "wrong proved"),
    ],
)
def test_each_line_is_judged_in_its_role(text, expected):
    assert marks(text) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        r"A matrix $Q$ is called orthogonal if its columns are orthonormal. This means $Q^T Q = Q Q^T = I$.",
        r"$w = [3, 2]$. \[ \text{Her height} = 3 + 2 (5) = 13 \]",
        r"The margin $m = 1$ is reached, and the slack is $\le 0$.",
        r"$\frac{d}{dx_k} \sum_{k=1}^n b_k x_k = \sum_{k=1}^n \frac{d}{dx_k} b_k x_k = b_k$",
        r"Let $w, x \in \R^2$. With the last weights, $f(x) = \mathrm{sign}(w^T x) = \mathrm{sign}([1, -4] x)$.",
        r"For a positive example, $\ln(1 + \exp(-y s)) = \ln(1 + \exp(-s))$.",
        r"As $H$ projects, we get $H v = \lambda v = \lambda^2 v$.",
        r"There are two classes, $y = 1, y = -1$.",
        r"With $D = 4$ inputs, if we triple them, then $M = 3 D = 12$.",
        r"Minimise it \[ \text{subject to } t w^T x \ge 1 - \xi \\ \xi \ge 0 \]",
        r"$\nabla_z \left( -\sum_j y_j \log \mathrm{softmax}(z)_j \right) = \mathrm{softmax}(z) - y$",
        r"Let $x, y \in \R^n$ be perpendicular. $\|x + y\|^2 = x^T x + 2 x^T y + y^T y = \|x\|^2 + \|y\|^2$",
        r"Let $g(u) = 1 / (1 + e^{-u})$. $\frac{\partial g}{\partial z} = \frac{d}{dz} (1 + e^{-z})^{-1}$",
    ],
)
def test_what_may_be_right_is_not_called_wrong(text):
    assert "wrong" not in marks(text)


def test_a_doubt_names_the_condition_under_which_it_holds():
    text = r"\[ a - \frac{N_1 a + N_2 b}{N} = \frac{N a - N_1 a - N_2 b}{N} = \frac{N_2}{N} (a - b) \]"
    doubt = check_text(text, format="tex").findings[-1]
    assert (doubt.status, doubt.condition) == ("undecided", "N = N_1 + N_2")
    assert doubt.verdict.counterexample


def test_a_verdict_shows_what_it_took_from_prose():
    (finding,) = check_text(r"Let $A$ be symmetric. $\nabla_x x^T A x = 2 A x$", format="tex").findings
    assert finding.verdict.remarks == ("It takes from the text that A is symmetric (line 1).",)
