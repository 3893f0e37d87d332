"""Notation that has a tempting other reading. A line is judged under the one that its author meant."""

import pytest

from novikoff import InputError, check_steps
from novikoff.homework import check_text

UNREAD = r"We have $\oint q = \oint r$." + "\n\n"  # after this, the text may assume more than was understood


def last(text):
    return check_text(text, format="md").findings[-1]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (r"$\nabla_B \det|B| = \det|B| B^{-T}$", "grad_B(det(B))"),
        (r"$\frac{d}{dt} f \circ g(t) = f'(g(t)) g'(t)$", "grad_t(f(g(t)))"),
        (r"$B [v_1 \cdots v_k] = [B v_1, \dots, B v_k]$", "B [[v_1, ..., v_k]]"),
        (r"$\forall a, b \quad (a - b)^2 = a^2 - 2 a b + b^2$", "(a - b)^2"),
        (r"$\forall a, b, c: (a - b) c = a c - b c$", "(a - b) c"),
        (r"$c^T \beta (u + v) = \beta (c^T u + c^T v)$", "beta c^T (u + v)"),
        (r"$\sum_i (g(X_i \cdot w) + y_i) X_i = \sum_i y_i X_i + \sum_i g(X_i \cdot w) X_i$", "X_{i,:} w"),
        (r"$E_x E_D[2 h(x)] = 2 E_x E_D[h(x)]$", "E_{x}["),
        (r"$$|\vec a| |\vec b| \cos t \le |\vec a| |\vec b|$$", "||a|| ||b|| cos(t)"),
        (r"$\left| \begin{bmatrix} 5 \\ 12 \end{bmatrix} \right| = 13$", "||[5, 12]^T||"),
        (r"$(m_+ - m_{-})^T v = m_+^T v - m_-^T v$", "(m_plus - m_minus)^T v"),
        (r"$\hat\mu_+^T B = (B^T \hat\mu_+)^T$", "mu_hat_plus^T B"),
        (r"$$(a - b)^2 = a^2 - \\ - 2 a b + b^2$$", "(a - b)^2"),
        (r"$$\begin{align} (a - b)^2 &= (a - b) \cdot \\ &\quad \cdot (a - b) \end{align}$$", "(a - b)^2"),
        (
            r"$$\log \frac{\exp(w^{(\ell)} \cdot x)}{\sum_i \exp(w^{(i)} \cdot x)}"
            r"= w^{(\ell)} \cdot x - \log \sum_i \exp(w^{(i)} \cdot x)$$",
            "exp(w_ell",
        ),
        (r"$v^T (x_+ - x_-) = v^T x_+ - v^T x_-$", "x_plus"),
        (r"$V (D + D) U^t = 2 V D U^t$", "U^T"),
        (r"$z_+ \ge z$", "relu(z)"),
        (r"$2 (e^{(t)} + y^{(t)}) = 2 e^{(t)} + 2 y^{(t)}$", "e^(t) + y^(t)"),
        (r"$\frac{d}{dt} e^{(t)} = e^t$", "exp(t)"),
        (r"$\log_2{8 - \log_2{4}} = 1$", "log(8)"),
        (r"$E\left((u - v)^T (u - v)\right) = E(u^T u) - 2 E(u^T v) + E(v^T v)$", "E[(u - v)^T (u - v)]"),
        (r"We have $E(c) = c$. So $E(3 X - 8) = 3 E(X) - E(8)$.", "E[3 X - 8]"),
        (r"$\sum_i (x_i - c)^2 = \sum_i x_i^2 - 2 c \sum_i x_i + \sum_i c^2$", "sum_i (x_i - c)^2"),
        (r"$$m = \arg\max_w \prod_i p(y_i | x_i, w) = \arg\min_w -\sum_i \log p(y_i | x_i, w)$$", "prod_i"),
        (r"$$m = \arg\max_t p(D | t) p(t) = \arg\max_t \log p(D | t) + \log p(t)$$", "p(D | t) p(t)"),
        (r"Let $Z = a X + b$. $Z$ is a random variable. Then $E[Z] = a E[X] + b$.", "E[Z]"),
        (r"$$\text{Check } a + a = 2 a$$", "a + a"),
        (r"Let $w_{ij}, x_j$ be independent. Then $E[2 w_{ij}] = 2 E[w_{ij}]$.", "E[2 "),
        (r"$$m = E_{\mathcal T}(2 \hat y) = 2 E_{\mathcal T}(\hat y)$$", "[2 y_hat]"),
        (r"We have max$(a, a) = a$.", "max(a, a)"),
        (r"$$a (b - c) = a b - a c ---(1)$$", "a (b - c)"),
        (r"$$a (b - c) = a b - a c \; (ii)$$", "a (b - c)"),
    ],
)
def test_it_is_proved_as_it_was_meant(text, left):
    finding = last(text)
    assert finding.status == "proved" and left in str(finding.verdict.reference)


def test_a_reason_in_brackets_is_no_factor():
    finding = last(r"$$t^2 + 1 \ge 1 \qquad (\text{Since } t^2 \ge 0, s = 0)$$")
    assert finding.status == "proved" and str(finding.verdict.answer) == "1"


@pytest.mark.parametrize(
    "text",
    [
        r"$$\text{drift($t$)} = E[t] - t$$" + "\n\n" + r"$$\text{spread($t$)} = E[(t - E[t])^2]$$",
        r"$(w^c)^T x = x w^c$",
        r"$e_k^T B^T e_k = b_{kk}$",
        r"$w(0) + y x = y x$",
        r"We have $$m = U^t U = U U^t$$",
        r"Let $a$ be the activation function. Then $a(u + v) + a(u - v) = a(2 u + 0)$.",
        r"We have $\Phi(-t/s) = -\Phi(t/s)$.",
        r"We have $H(1/2, 1/2) - H(3/4, 1/4) = H(1/4, 3/4) - H(1/2, 1/2)$.",
        r"Let $\sigma$ be the ReLU. Then $\sigma'(z) = \sigma(z) (1 - \sigma(z))$.",
        r"Let $\delta_{nk} = y_{nk} - t_{nk}$. Then $\sum_k \delta_{nk} w_{kj} = w_{nj}$.",
        r"Let $S, T$ be linear maps. Then $S \circ T = T \circ S$.",
        r"Let $[x]$ denote the integer part of $x$. Then $[x + y] = [x] + [y]$.",
        r"We have $\mathbb{E}_i[2 x_i y_i] = 2 x_i y_i$.",
        r"We have $E[E_t[X]^2] = E[X]^2$.",
        r"We have $W^2 W^1 = W^1 W^2$.",
        r"$\sin(\phi + \varphi) = \sin 2 \phi$",
        r"Let $g(x_i) = c_j$. Note that $\mathrm{Var}(c_j) = s^2$. $$q = 3 \mathrm{Var}(c_j) = 3 s$$",
        r"Let $f = (u + v)^2$ and $u = w^2$. "
        r"$$\frac{df}{dw} = \frac{df}{du} \frac{du}{dw} - \frac{df}{dv} \frac{dv}{dw}$$",
        r"$$g = \frac{d}{d b} [b^2 + y \log p] = 2 b - \frac{d}{d b} [y \log p]$$",
        r"$$q = \sum_i \lambda_i (x^T e_i)^2 \ge 0$$",
        r"Let $f(x_0) = x + 1$. Then $$m = 2 f(2) = f(2) + f(3)$$",
        r"Let $g(x) = \log \sum_i \exp x_i$. Then $g(x + b) = g(x)$.",
        r"We have $E(c) = c$. Then $E(XY) = E(X) E(Y)$.",
        r"$$S = \frac{1}{n} X^T X = S$$",
        r"$$\text{Loss}[a + b] = a + b$$",
        r"$$\text{Spread}\big(a + b\big) = a + b$$",
        r"We have rank$(A + A) = 2 A$.",
        r"$$m = \arg\max_w -\sum_i (y_i - x_i)^2 = \arg\min_w \sum_i (y_i - x_i)$$",
        r"Let $Y = 1$ and $E[Y] = 0.5$. $$m = E[Y^2] - (E[Y])^2 = 0.5 + 0.25$$",
        r"$$m = \arg\max_t \prod_i p(x_i | t) = \arg\min_t \sum_i \log p(x_i | t)$$",
        r"$$m = \arg\max_t p(D | t) p(t) = \arg\max_t \log p(D | t) - \log p(t)$$",
        r"Let $Z = a - b$. $Z$ is a random variable. Then $E[Z^2] = E[Z]^2$.",
        r"Let $r = t - w^T u$. Suppose $r \sim N(0, 1)$. Then $E[r^2] = E[r]^2$.",
        r"Let $Z_k = L(h_k) - M(h_k)$. $Z_k$ has zero mean. Then $E[\exp(s Z_k)] = 1$.",
        r"Let $\hat w = (X^T X)^{-1} X^T y$. Then $E[\hat w] = \hat w$.",
        r"$$\text{Rank} \, A = A$$",
        r"$$\text{Entropy} \frac{1}{2} = 0.5$$",
        r"$p(B_1 + B_2) = p(B_1) + p(B_2)$",
        r"$(x_i \cdot x_j)^2 = (x_i \cdot x_i) (x_j \cdot x_j)$",
        r"$(\phi(x) \cdot \phi(z))^2 = (\phi(x) \cdot \phi(x)) (\phi(z) \cdot \phi(z))$",
        r"$\mathcal{R}(2 w + 2 v) = 2 \mathcal{R}(w + v)$",
        r"$$W' W'^T = W^T W$$",
        r"$$m = \sum_i E (y_i - E y_i) = E (\sum_i (y_i - E y_i))$$",
        r"$\Phi(\sqrt{n} (c - 1)) = \Phi(\sqrt{n} c) - \Phi(\sqrt{n})$",
        r"$Q(\frac{a - c}{s}) = Q(\frac{a}{s}) - Q(\frac{c}{s})$",
        r"$(r \cdot s)^2 = (r \cdot r) (s \cdot s)$",
        r"$(u \cdot v)^2 = (u \cdot u) (v \cdot v)$",
        r"Take the plane $w^T x + b = 0$. Another is $w^T x + b_1 = 0$.",
        r"$E(a + b) + E(a - b) = E(2 a)$",
        r"$s[i]^2 + s[i]^2 = 2 i^2 s$",
        r"$x[1]^T (u + v) = x (u + v)$",
        r"Let $w, x \in R^d$. $$m = c x^T + 2 \lambda w = x^T c + 2 \lambda w$$",
        r"$$X^T \Lambda X w - X^T \Lambda Y - Y^T \Lambda X = 0$$ "
        r"So $$X^T \Lambda X w = X^T \Lambda Y + Y^T \Lambda X$$",
    ],
)
def test_what_holds_only_as_nobody_means_it_is_not_proved(text):
    assert last(text).status not in ("proved", "tested")


@pytest.mark.parametrize(
    "text",
    [
        UNREAD + r"$\|u_i - v_i\|^2 = \|u_i\|^2 + \|v_i\|^2 - 2 (u_i \cdot v_i^T)$",
        r"Let $t = \frac{a}{a + b}$. $$\frac{a}{a + b} = t \equiv \frac{a}{a + b} - t = 0$$",
        r"$$\sqrt{t^2} = t \; t > 0$$",
        r"$\nabla (x^2 + 3 y) = 2 x \mathbf{i} + 3 \mathbf{j}$",
        r"$(A B)^T = A^T B^T$: **False.**",
        r"$\|(3, -4)\| = 7$ in the L1 norm.",
        r"The Laplacian is $\nabla^2 (x^2 + y^2) = 4$.",
        r"Down: $$v^{(k+1)} = v^{(k)} - c \frac{dJ}{dv}$$ Up: $$v^{(k+1)} = v^{(k)} + c \frac{dJ}{dv}$$",
        UNREAD + "# One\n\nLet $k(u, v) = (u^T v)^2$.\n\n# Two" + "\n" * 30 + r"$$m = c + 3 z^T x = c + 3 k(z, x)$$",
        r"Let $A \in R^{n \times n}$. We have $$\det(e^A) = e^{\mathrm{tr}(A)}$$",
        r"Let $k$ be a stationary kernel. Then $k(x - y) = k(y - x)$.",
        r"Let $\sigma = \tanh$. Then $\sigma'(z) = 1 - \sigma(z)^2$.",
        r"Let $A, B \in R^{n \times n}$, and let $*$ denote the Hadamard product. Then $(A * B)^T = A^T * B^T$.",
        r"Let $X \sim N(\mu, \tau)$ with precision $\tau$. Then $Var(X) = 1/\tau$.",
        r"Let $X \sim Exp(2)$, the exponential distribution with mean 2. Then $E[X] = 2$.",
        r"We have $\log \text{softmax}(z_i) = z_i - \log \sum_j e^{z_j}$.",
        r"Note: $$Z^T M Z = \sum_{ij} M_{ij} Z_i Z_j$$",
        UNREAD + r"$$m = (I - H)^2 = I + H^2 - 2 H = I + H - 2 H$$",
        r"This gives $w = [-2, 1]^T$. Then I halved it until I got $w = [-0.5, 0.25]^T$.",
        UNREAD + r"Let $X, Y$ be random variables. $$m = Var(X + 2 Y) = Var(X) + Var(2 Y)$$",
        r"That is $7 \cdot 2^{30} \approx 10^9$ bytes.",
        r"$$g < 0 \implies y_1 = 0 \land y_2 = 0$$",
        UNREAD + r"$$\sum_{i=1}^N (x_i - c) = 0 \\ \sum_{i=1}^N x_i - c = 0$$",
        UNREAD + r"$$m = X^T X = X X^T$$",
        UNREAD + r"$$m = Q^T Q = Q Q$$",
        UNREAD + r"Assume that $s^2 = t^2$ and $E[X^2] = 0$. $$q = Var(X) + E[X]^2 = s^2 + t^2$$",
        r"Working mod 2, $1 + 1 = 0$.",
        r"Let $t = 30$ degrees. Then $\sin t = 0.5$.",
        r"Let $v \in R^k$. Let $B \in R^{d \times d}$."
        + "\n\n"
        + r"Now let $v \in N(B)$, then for any $u \in R^d$ we get $v \cdot Bu = v^T B u = Bv \cdot u$.",
    ],
)
def test_a_right_line_is_not_accused(text):
    assert not [finding for finding in check_text(text, format="md").findings if finding.status == "wrong"]


def test_a_row_may_follow_from_one_that_was_taken_on_trust():
    rows = (
        r"$\frac{dL}{dq} = \sum_i \frac{y_i}{q} - c = 0$",
        r"$\frac{1}{q} \sum_i y_i = -c$",
        r"$q = -\frac1c \sum_i y_i$",
    )
    assert last(UNREAD + "\n\n".join(rows)).status == "proved"


def test_a_slip_in_mid_chain_is_blamed_once():
    first = r"$$g'(z) = g(z) (1 - g(z))$$"
    second = r"$$g''(z) = \frac{d}{dz} g(z) = g'(z) (1 - g(z)) - g(z) g'(z)$$"
    text = "\n\n".join([r"Let $g(z) = \frac{1}{1 + e^{-z}}$.", first, second])
    assert check_text(text, format="md").findings[-1].status == "proved"


def test_a_kink_whose_index_is_both_bound_and_free_ends_in_no_fault():
    first = r"$$f(w) = \sum_{i=1}^N \max\{0, |w^T x_i - y_i| - c\} + \|w\|^2$$"
    text = "\n\n".join([first, "So $f(w)$ is convex.", r"$$f(w) = \max_{ijk} \{|x_i| + |x_j| + |x_k|\}$$"])
    assert "failed on" not in last(text).message


@pytest.mark.parametrize(
    "text",
    [
        r"\frac{d}{d(1 + t)} (1 + t)^2 = 1 + t",
        r"\frac{d (w^T x)^2}{d(w^T x)} = w^T x",
        r"\frac{d}{d \log t} t = t / \log t",
        "d/d(1 + t) (1 + t)^2 = (1 + t)^3",
    ],
)
def test_the_d_of_a_derivative_by_a_formula_does_not_cancel(text):
    with pytest.raises(InputError, match="a derivative is taken by a name"):
        check_steps(text)


@pytest.mark.parametrize(
    "text",
    [
        r"\frac{d}{d(d + 1)} = \frac{1}{d + 1}",
        r"\frac{d + 1}{d(n + 1)} = (1 + 1/d) / (n + 1)",
        r"\frac{d(t^3)}{d(t)} = 3 t^2",
    ],
)
def test_a_d_before_a_bracket_may_still_be_read(text):
    assert check_steps(text).status == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $t > 0$. $$b = 1 + t \log t$$ Then $$b = b(t) = 1 + t \log t$$",
        r"Let $J(w) = (w - u)^T (w - u)$. Set $w = 0$. Then $\nabla J(w) = -2 u$.",
        r"The ten errors have the total $\sum_{i=1}^{10} e^i = 27.5$",
        r"$$m = 2 \int_0^\infty r e^{-r^2} dr = \int_0^\infty e^{-r^2} \, dr^2$$",
        r"$$m = V^{\pi}(s) + V^{\pi}(t) = V^{\pi}(s + t)$$",
        r"Let $Z \sim N(c, \sigma)$. $$Var(Z) = \sigma^2$$",
        r"$$(u + v, u + v) = (u, u) + 2 (u, v) + (v, v)$$",
        r"$$m = a_t^0 + (1 - a_t^0) g^2 = 1 - (1 - a_t^0) g$$",
        r"Let $f(x) = h(x)$. $$m = a + b \, 1\{f(x) \ne h(x)\} = a - b \, 1\{f(x) \ne h(x)\}$$",
        r"$$m = \frac{5}{-2^2 + 3^2} = \frac{5}{13}$$",
        r"Let $\|v\| = 1$. $$m = \frac{12}{4} = 3 v$$",
        r"Let $W$ be orthogonal. $$m = \|(I - W W^T) x\|^2 = 3 \|x\|^2 - 3 \|W^T x\|^2$$",
        r"$$m = \mu(x) + \sigma(x) + \sigma(-x) = \mu(x) + 1$$",
        r"$$m = w^T(0) u + c = c$$",
        r"$$m = (T_a^b)^{-1} = (T_a^b)^T$$",
        r"$$m = \frac{1}{|S|} \sum_{i \in S} y_i = \frac{\sum_{i \in S} y_i}{|\{ i \in S \}|}$$",
        r"This holds since $I(s)^2 = I(s)$.",
        r"$$m = x[0,1] h[1,0] + x[1,1] h[0,0] = x[0,2] h[1,-1] + x[1,2] h[0,-1]$$",
        r"$$m = \delta(t - a) + \delta(t + a) = \delta(t + t)$$",
    ],
)
def test_a_reading_that_nobody_means_neither_proves_nor_accuses(text):
    assert check_text(text, format="md").findings[-1].status in ("skipped", "undecided")


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        (r"$$V^\pi(s) + V^\pi(s) = 2 V^\pi(s) + 1$$", "may be a function"),
        (r"$$E[d(X Y)] = E[dX Y + X dY]$$", "differential"),
        (r"$$m = (T_a^b)^{-1} = (T_a^b)^T$$", "transpose is one of numbers"),
    ],
)
def test_a_step_that_is_set_aside_says_which_sign_was_seen(text, sign):
    finding = last(text)
    assert finding.status == "skipped"
    assert sign in finding.message and sign in finding.cause


def test_a_dot_that_holds_of_vectors_too_is_proved():
    assert last(r"$(r + s) \cdot (r + s) = r \cdot r + 2 r \cdot s + s \cdot s$").status == "proved"


def test_a_doubted_proof_shows_its_sides():
    assert str(last(r"$(r \cdot s)^2 = (r \cdot r) (s \cdot s)$").verdict.reference) == "(r s)^2"


def test_the_t_of_subject_to_is_no_factor():
    finding = last(r"$$\min f \\ s.t\quad a \ge 1$$ Hence $a > 0$.")
    assert (finding.status, finding.message) == ("proved", "This follows from a >= 1.")


@pytest.mark.parametrize(
    ("then", "mean", "is_proved"),
    [
        (r"\text{Binomial}(n, q)", "n q", True),
        (r"\text{Binomial}(n, q)", "p", False),
        (r"\text{Poisson}(r)", "r", True),
        (r"\text{Weibull}(r)", "p", False),
        (r"\mathrm{Bernoulli}(p)", "p", True),
    ],
)
@pytest.mark.parametrize("lead", ["Let", "Now let"])
def test_a_new_distribution_replaces_the_old_one(lead, then, mean, is_proved):
    text = r"Let $X \sim \text{Bernoulli}(p)$." + "\n\n" + rf"{lead} $X \sim {then}$. Then $E[X] = {mean}$."
    assert (last(text).status == "proved") == is_proved


def test_another_member_keeps_its_own_distribution():
    text = r"Let $X_1 \sim N(a, 1)$. Let $X_2 \sim N(b, 1)$. Then $E[X_1 + X_2] = a + b$."
    assert last(text).status == "proved"


@pytest.mark.parametrize(
    ("first", "then", "claim"),
    [
        (r"$x > 0$", "Now let $x < 0$", "|x| = x"),
        (r"$A$ be symmetric", "Now let $A$ be upper triangular", "x^T A y = y^T A x"),
        (r"$f(x) = x^2$", "Next, let $f$ be any convex function", "f(2) = 4"),
        (r"$X \sim N(0, 1)$", "Now let $X$ be uniform on $[0, 1]$", "E[X] = 0"),
        (r"$X \sim N(0, 1)$", "Now let $X = Y + 1$", "E[X] = 0"),
        ("$X, Y$ be independent", "Now let $Y = X$", "E[X Y] = E[X] E[Y]"),
        ("$X, Y$ be independent", "Now let $Y$ be an arbitrary random variable", "E[X Y] = E[X] E[Y]"),
        ("$X, Y$ be independent", "Suppose that $Y$ is not independent of $X$", "E[X Y] = E[X] E[Y]"),
        (r"$y \in \{-1, 1\}$", r"For regression, $y \in \mathbb{R}$", "y^2 = 1"),
    ],
)
def test_a_name_that_is_used_again_starts_afresh(first, then, claim):
    assert last(f"Let {first}.\n\nThen ${claim}$.").status == "proved"
    assert last(f"Let {first}.\n\n{then}. Then ${claim}$.").status not in ("proved", "tested")
