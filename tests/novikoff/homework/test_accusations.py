"""Right lines that fail as they are first read, each beside a mistake that looks like it."""

import pytest

from novikoff.homework import check_text

UNREAD = r"We have $\oint q = \oint r$." + "\n\n"  # after this, the text may assume more than was understood
FAR = "\n\nMore.\n\n" * 5

PAIRS = {
    "a case resumes a chain": (
        "$$a (1 + 2) = 3 a$$\n\nFor the other class\n\n$$= a (2 + 2)$$",
        "$$a (1 + 2) = 3 a$$\n\nand so\n\n$$= a (2 + 2)$$",
    ),
    "words before a blank line": (
        "Is it true that\n\n$$(a + b)^2 = a^2 + b^2$$\n\nin general?",
        "Is it true?\n\n$$(a + b)^2 = a^2 + b^2$$",
    ),
    "words after a blank line": (
        "$$(a + b)^2 = a^2 + b^2$$\n\nis false.",
        "$$(a + b)^2 = a^2 + b^2$$\n\nIs false a word?",
    ),
    "two definitions in a list": (
        "Take $g(t) = t^2$ or else\n$g(t) = -t^2$.\n\nFor the first,\n$$g(1) + g(2) = 1 + 4$$",
        "Take $g(t) = -t^2$.\n\nSo\n$$g(1) + g(2) = 1 + 4$$",
    ),
    "several lines in a sentence": (
        UNREAD + "We find the lines $y = 2 x + 3$, $y = 2 x + 6$.",
        "Let $y = 2 x + 3$. Then $y = 2 x + 6$.",
    ),
    "equal chances": (
        "$$P(X = 1) = P(X = 2) = P(X = 3)$$",
        r"Let $X \sim N(0, 1)$. $$E[(X + 1)^2] = E[X^2] + 2 E[X] + 2$$",
    ),
    "two sizes are compared": (
        r"Let $B \in R^{k \times m}$ have rank $B = k < m$.",
        r"$$(k + 1)^2 = k^2 + 2 k + 1 < k^2 + 2 k$$",
    ),
    "orders of growth": (
        r"$$\frac{\Theta(n^3)}{\Theta(n)} = \Theta(n^2)$$",
        r"$$\frac{(n + 1)^3}{n + 1} = (n + 1)^3$$",
    ),
    "a slash before glued factors": (
        r"$$\frac{1}{\sigma} e^{-(t/\sigma)^2/2} = \frac{1}{\sqrt{\sigma^2}} e^{-t^2/2\sigma^2}$$",
        r"$$\frac{1}{\sigma} e^{-(t/\sigma)^2/2} = \frac{1}{\sigma} e^{t^2/(2\sigma^2)}$$",
    ),
    "an arrow from words": (
        r"Independence $\Rightarrow P(X, Y) = P(X) P(Y)$.",
        r"Expanding $\Rightarrow (a + b)^2 = a^2 - 2 a b + b^2$.",
    ),
    "a point that is put in later": (
        r"Let $m(t) = e^{c t}$. $$m'(0) = c e^{c t} = c$$",
        r"Let $m(t) = e^{c t}$. $$m'(0) = 2 c$$",
    ),
    "a chain up to a factor": (
        r"$$q \propto t (2 t + 6) = t^2 + 3 t$$",
        r"$$q = t (2 t + 6) = t^2 + 3 t$$",
    ),
    "a product by entries": (
        r"Let $u, v \in R^n$. $$u^T v = \text{sum}(u \times v)$$",
        r"Let $u, v \in R^n$ and $B \in R^{n \times n}$. $$(B u)^T v = u B^T v$$",
    ),
    "differentials": (
        r"Let $x \in R^d$ and $C = A B$. $$dC = dA B + A dB$$",
        r"$$(d + 1) (d - 1) = d^2 + 1$$",
    ),
    "entries counted from zero": (
        r"Let $L = \sum_{j=0}^m c_j t^j$. $$\frac{\partial L}{\partial c_i} = t^i$$",
        r"Let $L = \sum_{j=1}^m c_j t_j$. $$\frac{\partial L}{\partial c_i} = -t_i$$",
    ),
    "degrees": (r"$$4 \cos(60) = 2$$", r"$$4 \cos(\pi / 3) = 3$$"),
    "a vector that is a row throughout": (
        UNREAD + r"Let $v \in R^n$. $$\|v\|^2 + 1 = v v^T + 1$$",
        UNREAD + r"Let $u, v \in R^n$. $$\|v + u\|^2 = v v^T + 2 v^T u + u^T u$$",
    ),
    "a case that the next sentence carries on": (
        r"For a symmetric $B$, $B u = B^T u$. This implies that $$\nabla_u (u^T B u) = 2 B u$$",
        r"For a symmetric $B$, $B u = B^T u$. For a square $C$, $$\nabla_u (u^T C u) = 2 C u$$",
    ),
    "clauses with their own definitions": (
        "So $g(t)^2 = 4$ where $g(t) = 2$; $g(t)^2 = t^2$ where $g(t) = t$.",
        "So $g(t)^2 = 4$ where $g(t) = 2$; $g(t)^2 + 1 = t^2 - 1$ where $g(t) = t$.",
    ),
    "cells of a table": (r"$$\text{hits} = 4 & & \text{misses} = 2$$ $$4 = 2$$", "$$3 + 1 = 2$$"),
    "a recurring decimal": (r"$$2/3 = 0.\bar{6}$$", "$$2/3 = 0.$$"),
    "a chain that is 0": (r"$$0 = -2 a (b - c) = a b - a c$$", r"$$q = -2 a (b - c) = a b - a c$$"),
    "a vector called d": (
        r"$$\nabla_w \|d - w\|^2 = \nabla_w d^T d - 2 d^T w + w^T w$$",
        r"$$\nabla_w \|d - w\|^2 = 2 d + 2 w$$",
    ),
    "a definition in a side that is not read": (
        r"Let $g(t) = t$. $$(a b)^2 = \oint q = g(a) g(b)$$",
        r"Let $g(t) = t$. $$(a b)^2 = g(a) g(b)$$",
    ),
    "a product over two lines of the source": (
        "$$(\\mu + 1)^2 =\n(\\mu + 1)\n(1 + \\mu) =\n(1 + \\mu)^2$$",
        "$$(\\mu + 1)^2 =\n(\\mu + 1)\n(1 - \\mu) =\n(1 - \\mu^2)$$",
    ),
    "a name that is added and taken away": (
        "$$(t - m)^2 + 1 = (t - c)^2 + c + 1$$",
        "$$(t - m)^2 + 1 = (t + c + c - m)^2 + 1$$",
    ),
    "a short statement after one that was not read": (
        "Let $g(t) = 2 t$. " + UNREAD + "So $$g(1) + g(2) = 2 - 4$$",
        "Let $g(t) = 2 t$. So $$g(1) + g(2) = 2 - 4$$",
    ),
    "chances of opposite values": ("$$P(X = 1) = P(X = -1)$$", "$$P(A | B) = P(B | A)$$"),
    "a chain that ends in an order of growth": (
        r"$$q = n + n + 1 = n + 1 = \Theta(n)$$",
        r"$$q = n + n + 1 = n + 1 = r$$",
    ),
    "pi as a function": (r"$$(1 - (1 - \pi_1(t)))^2 = \pi_1(t)^2$$", r"$$\pi (t + 1) = \pi t - \pi$$"),
    "a symmetric product": (
        UNREAD + r"Let $B, C \in R^{n \times n}$. $$(B C)^T = B C$$",
        UNREAD + r"Let $B, C \in R^{n \times n}$. $$(B C + C)^T = B^T C^T + C^T$$",
    ),
    "a system to be solved": (
        "Let $t = 2$.\n\nNext, the linear equations $$3 t + 1 = 10$$",
        "Let $t = 2$. Then $$3 t + 1 = 10$$",
    ),
    "the quotient rule": (
        r"$$\frac{d}{dt} \frac{t + 1}{t - 2} = \frac{\frac{d}{dt}(t + 1) (t - 2) - \frac{d}{dt}(t - 2) (t + 1)}"
        r"{(t - 2)^2}$$",
        r"$$\frac{d}{dt} \frac{t + 1}{t - 2} = \frac{(t - 2) + (t + 1)}{(t - 2)^2}$$",
    ),
    "e as a name": ("$$3 e = 12$$", "$$3 e^0 = 12$$"),
    "constraints on the next row": (
        r"$$\min_t t^2 + 1 = 5 \\ s.t. \; t \ge 2$$",
        r"$$\min_t (t^2 + 1) = 5$$",
    ),
    "numbers of equations": ("$$q = (1) + (2) = 0.5$$", "$$q = (1) (2) = 0.5$$"),
    "a quiz": (
        "Say whether each is right.\n\n- $(a + b)^2 = a^2 + b^2$\n- $(a - b)^2 = a^2 - b^2$",
        "Say whether each is right.\n\n# Answers\n\n- $(a + b)^2 = a^2 - 2 a b + b^2$",
    ),
    "a convolution": ("$$[1, 2, 3] * [1, 1] = [3, 5]$$", "$$[1, 2] + [1, 1] = [3, 5]$$"),
    "equations in a list": ("Now $2 s - 6 = 0, 4 t = 0$.", r"Now $2 s - 6 = 0 \Rightarrow s = -3$."),
    "angles for brackets": (
        r"$$q = \sup_t <t, s> - t^2 = s^2 - 3 t^2$$",
        r"$$q = (s - t) (s + t) - s^2 = -3 t^2$$",
    ),
    "the root of a matrix": (
        r"Let $B \in R^{n \times n}$. $$(\sqrt{B} u)^T v + 1 = u^T \sqrt{B} v + 1$$",
        r"Let $B \in R^{n \times m}$. $$(B u)^T v + 1 = u^T B^T v - 1$$",
    ),
    "diagonal matrices": (
        r"$$\Gamma (\Gamma + \Lambda)^{-1} \Gamma = \Gamma^2 (\Gamma + \Lambda)^{-1}$$",
        r"$$B (B + C)^{-1} B = B^2 (B + C)^{-1}$$",
    ),
    "a condition of symmetry": (
        r"Let $B \in R^{m \times n}$, $C \in R^{n \times m}$. Third, $(B C)^T = B C$.",
        r"Let $B \in R^{n \times n}$, $C \in R^{n \times n}$. Third, $(B C)^T = B^T C^T$.",
    ),
    "a second prime": (r"$$(x^3)'' = 6 x$$", r"$$(x^3)'' = 3 x^2$$"),
    "row reduction": (
        r"$$\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix} = \begin{bmatrix} 1 & 2 \\ 0 & -2 \end{bmatrix}$$",
        r"$$2 \begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix} = \begin{bmatrix} 2 & 4 \\ 6 & 6 \end{bmatrix}$$",
    ),
    "pi as a name": (
        r"$$\frac{3}{\pi} - \frac{2}{1 - \pi} = \frac{1}{2}$$",
        r"$$2 \pi + \pi = 4 \pi$$",
    ),
    "a power after a logarithm": (
        r"$$\log(t + 1)^2 = 2 \log(t + 1)$$",
        r"$$\log((t^2 + 1)^2) = 3 \log(t^2 + 1)$$",
    ),
    "a second solution": (
        r"$$t^2 = 4 \\ t = 2 \\ t = -2$$",
        r"$$2 t + 3 = 7 \\ 2 t = 4 \\ t = -2$$",
    ),
    "an entry as code writes it": (
        r"$$(a + b)[2] = a + b$$",
        r"$$(a + b) \cdot 2 = a + 2 b$$",
    ),
    "stressed digits": (
        r"$$\mathbf{3} + \mathbf{1} = \mathbf{4}$$",
        r"$$\mathbf{3} + \mathbf{1} = \mathbf{5}$$",
    ),
    "chains side by side": (
        r"\begin{align} (a + 1)^2 &= a^2 + 2 a + 1 & (b - 1)^2 &= b^2 - 2 b + 1 \\"
        r" &= a (a + 2) + 1 & &= b (b - 2) + 1 \end{align}",
        r"\begin{align} (a + 1)^2 &= a^2 + 2 a + 1 & (b - 1)^2 &= b^2 - 2 b + 1 \\"
        r" &= a (a + 2) + 1 & &= b (b + 2) + 1 \end{align}",
    ),
    "cases in rows": (
        r"$$s = 1 ~~\text{if}~~ t > 0 \\ = -1 ~~\text{if}~~ t < 0$$",
        r"$$2 - 2 = 0 < 0$$",
    ),
    "a typed part ends a value": (
        "(a) Let $c = 2$. So $c^2 = 4$.\n\n(b) Now $c^2 = 9$.",
        "Let $c = 2$. So $c^2 = 9$.",
    ),
    "a derivative of one bracket": (
        r"$$\frac{d}{dt} (t^2 \sin t) = \frac{d}{dt} (t^2) \sin t + t^2 \frac{d}{dt} (\sin t)$$",
        r"$$\frac{d}{dt} (t^2 \sin t) = 2 t \sin t - t^2 \cos t$$",
    ),
    "a power of ten": (
        r"$$1 / 3000 \approx 3 \times 10^{-4}$$",
        r"$$1 / 3000 \approx 3 \times 10^{-3}$$",
    ),
    "one digit in an exponent": (
        r"$$\int_0^1 t^23t \, dt = \frac{3}{4}$$",
        r"$$\int_0^1 t^23t \, dt = \frac{3}{5}$$",
    ),
    "a slash before a name and one before a bracket": (
        r"$$\frac{1/2(1 - 1/2)}{(1/2c)^2} = c^2$$",
        r"$$\frac{1/2(1 - 1/2)}{(1/2c)^2} = -c^2$$",
    ),
    "a denied relation": (
        r"$$2 - 3 = -1 \not\ge 0$$",
        r"$$2 - 3 = -1 \ge 0$$",
    ),
    "a denied arrow": (
        r"$$t^2 = 4 \not\Rightarrow t = 2$$",
        r"$$2 t = 4 \Rightarrow 2 t + t^2 = t^2 - 4$$",
    ),
    "pi at numbers": (
        r"$$3 \pi(1) = 2 \pi(2)$$",
        r"$$2 \pi(3) = 5 \pi$$",
    ),
    "pi as a rate": (
        r"$$q = \pi = 0.2$$",
        r"$$2 \pi + \pi = 4 \pi$$",
    ),
    "V for a variance": (
        r"$$V(\frac{1}{n} \sum_i Z_i) = \frac{1}{n^2} V(\sum_i Z_i)$$",
        r"Let $Z \sim N(0, 1)$. $$V(3 Z + 1) = 3$$",
    ),
    "a capital that is always called": (
        "$$H(2 a + 2 b) = 4 H(a + b)$$",
        "$$H(2 a + 2 b) = 4 H a + 2 H b$$",
    ),
    "a sum after a product": (
        r"$$\log (\prod t_i \exp(-\sum t_i)) = \sum \log t_i - \sum t_i$$",
        r"$$\log (\prod t_i \exp(-\sum t_i)) = \sum \log t_i + \sum t_i$$",
    ),
    "a small t for a transpose": (
        r"Let $B, C \in R^{n \times n}$. $$(B C)^t = C^t B^t$$",
        r"Let $B, C \in R^{n \times n}$. $$(B C)^T = B^T C^T$$",
    ),
    "a Jacobian in the other layout": (
        r"For all $B \in R^{m \times n}$ we have $\nabla_u B u = B^T$.",
        r"For all $B \in R^{m \times n}$ we have $\nabla_u B u = 2 B$.",
    ),
    "values that a sum does not list": (
        r"Let $g(v) = v^2$. $$\sum_v v g(v) = -1 + 0 + 1$$",
        r"Let $g(v) = v^2$. $$\sum_{v=1}^2 v g(v) = 1 + 4$$",
    ),
    "a result after a setting": (
        r"At $t = 0.1$ $\approx 0.52$.",
        r"$1 / 10 \approx 0.52$.",
    ),
    "the value of a mean": (
        r"$$\bar z = \frac{\sum_{i=1}^4 z_i}{4} = 3$$ $$S = \sum_{i=1}^4 (z_i - \bar z)^2 = 7$$",
        "Let $z = 3$. Then $z^2 + 1 = 7$.",
    ),
    "a rounded logarithm to base 10": (
        r"$$-\log 0.99 - \log 0.49 = 0.31$$",
        r"$$-\log 0.99 - \log 0.49 = 0.41$$",
    ),
    "a gradient by a covariance": (
        r"$$\nabla_\Sigma \log |\Sigma| = \Sigma^{-1}$$",
        r"$$\nabla_\Sigma \log |\Sigma| = -\Sigma^{-T}$$",
    ),
    "per cent after the formula": (
        "The error rate is $9/300 = 3$%.",
        "The error rate is $9/300 = 3$.",
    ),
    "a word of scale": (
        r"There are $2000 \times 3000 = 6$ million weights.",
        r"There are $2000 \times 3000 = 6$ weights.",
    ),
    "a constant that is dropped": (
        "Ignoring terms without $m$, $$(z - m)^2 = m^2 - 2 z m$$",
        "Ignoring terms without $m$, $$(z - m)^2 = z^2 + m^2 + 2 z m$$",
    ),
    "a condition in words": (
        r"For directions of unit size, $\|u - v\|^2 = 2 - 2 u^T v$.",
        r"So $\|u - v\|^2 = \|u\|^2 + \|v\|^2 - u^T v$.",
    ),
    "a slope at a point": (
        r"Let $g(t) = t^3$. In the first step, $\frac{dg}{dt} = 12$.",
        r"Let $g(t) = t^3$. In the first step, $\frac{dg}{dt} = 2 t^2$.",
    ),
    "a fraction under a logarithm": (
        r"$$-\log_2 1/2 - \log_2 1/4 = 3$$",
        r"$$-\log_2 1/2 - \log_2 1/4 = 4$$",
    ),
    "a binomial in a matrix": (
        r"$$\begin{pmatrix}4\\2\end{pmatrix} \begin{pmatrix}3\\1\end{pmatrix} = 18$$",
        r"$$\begin{pmatrix}4\\2\end{pmatrix} \begin{pmatrix}3\\1\end{pmatrix} = 19$$",
    ),
    "a kernel matrix": (
        r"For the kernel matrix $K$, $\nabla_u u^T K u = 2 K u$.",
        r"For the kernel matrix $K$, $\nabla_u u^T K u = K u$.",
    ),
    "what one might expect": (
        "One might expect $(B C)^T = B^T C^T$.",
        "One has $(B C)^T = B^T C^T$.",
    ),
    "a question mark": (
        r"$$2 + 2 \stackrel{?}{=} 5$$",
        r"$$2 + 2 \stackrel{(a)}{=} 5$$",
    ),
    "an operation in words": (
        "$$(t - 1)^2$$" + "\n\n" + "Its logarithm is" + "\n\n" + r"$$= 2 \log(t - 1)$$",
        "$$(t - 1)^2$$" + "\n\n" + "That is" + "\n\n" + "$$= t^2 + 2 t + 1$$",
    ),
    "small spaces between statements": (
        r"$1 + 1 = 2 \;\;\; 2 + 2 = 4$",
        r"$1 + 1 = 2 \;\;\; 2 + 2 = 5$",
    ),
    "a raised power of ten": (
        r"$0.03 \times 0.04 = 1.2e^{-3}$",
        "$e^{-1} e^{-2} = 2e^{-3}$",
    ),
    "a saturated value": (
        r"$\frac{1}{1 + e^{-20}} = 1$",
        r"$\frac{1}{1 + e^{-2}} = 1$",
    ),
    "sigma as a value": (
        r"$\sigma(1 - \sigma) = \sigma - \sigma^2$",
        r"$\sigma(1 - \sigma) = \sigma + \sigma^2$",
    ),
    "a mean without brackets": (
        "$E(Z - EZ)^2 = EZ^2 - (EZ)^2$",
        "$E(Z - EZ)^2 = EZ^2 + (EZ)^2$",
    ),
    "a term marked as zero": (
        r"$$(a + b)^2 = a^2 + \underbrace{2 a b}_{=0} + b^2 = a^2 + b^2$$",
        r"$$(a + b)^2 = a^2 - \underbrace{2 a b}_{=0} + b^2 = a^2 + b^2$$",
    ),
    "a display that goes on with a plus": (
        "$$1 + 2$$ $$+ 3 + 4 = 10$$",
        "$$1 + 2$$ $$3 + 4 = 10$$",
    ),
    "a rule after a definition": (
        "Let $v = B u$."
        + "\n\n"
        + "Some rules follow."
        + "\n\n"
        + "They are general."
        + "\n\n"
        + r"$$\nabla_u v^T B u = B^T v$$",
        r"Let $v = B u$. $$\nabla_u v^T B u = -B^T v$$",
    ),
    "a slope set to zero in each row": (
        r"$$\frac{d}{dt} t (1 - t) = \frac{d}{dt} (t - t^2) = 0 \\ = 1 - 2 t = 0$$",
        r"$$\frac{d}{dt} t (1 - t) = \frac{d}{dt} (t + t^2) = 0$$",
    ),
    "two values of one formula": (
        r"$$\log 0.5 - (t - 1)^2 = \log 0.5 - (t - 3)^2$$",
        r"$$\log 0.5 - (t - 1)^2 = \log 0.5 - t^2 - 2 t - 1$$",
    ),
    "orders in probability": (
        "$$1 + o_p(1) + o_p(1) = 1 + o_p(1)$$",
        "$$1 + g(1) + g(1) = 1 - 2 g(1)$$",
    ),
    "a divisor that is positive": (
        r"$$B = \frac{1}{c} - \frac{t^2}{c} \le \frac{1}{c}$$",
        r"$$B = \frac{1}{c^2} + \frac{t^2}{c^2} \le \frac{1}{c^2}$$",
    ),
    "a case of two indices": (
        "If $i = j$, $$s = a_i (1 - a_i) + b_i = a_i - a_i a_j + b_i$$",
        "If $i = j$, $$s = a_i (1 - a_i) + b_i = a_i + a_i a_i + b_i$$",
    ),
    "a condition after a comma": (
        r"$$\nabla \log \det B = B^{-1}, \quad B \succ 0$$",
        r"$$\nabla \log \det B = -B^{-1}, \quad B \succ 0$$",
    ),
    "a number after an empty delimiter": (
        r"$$\int_0^1 4 t \, dt = \left.2 t^2\right|_0^1$$",
        r"$$\int_0^1 4 t \, dt = \left.4 t^2\right|_0^1$$",
    ),
    "a matrix of an earlier example": (
        UNREAD
        + "Let $B = [[1, 2], [3, 4]]$."
        + "\n\n"
        + "Now to theory."
        + "\n\n"
        + "Take any singular one."
        + "\n\n"
        + r"Then $\det(B) + \det(B^T) = 0$.",
        UNREAD + r"Let $B = [[1, 2], [3, 4]]$. Then $\det(B) + \det(B^T) = 4$.",
    ),
    "a prime for another matrix": (
        r"Swap two columns of $B$. Then $\det(B') = -\det(B)$.",
        r"Then $\det(B^T C^T) = -\det(B) \det(C)$.",
    ),
    "a quiz of sentences": (
        "## True/False" + "\n\n" + "1. If $B$ and $C$ are square, $(B C)^T = B^T C^T$.",
        "## Rules" + "\n\n" + "1. We have $(B C)^T = B^T C^T$.",
    ),
    "a name is given after its formula": (
        "$$(a + b)^2 = a^2 + 2 a b + b^2 =: s$$" + "\n\n" + "$$s - a^2 - b^2 = 2 a b$$",
        r"$$(a + b)^2 \eqqcolon s$$" + "\n\n" + "$$s - a^2 - b^2 = (a + b)^2 + a^2 - b^2$$",
    ),
    "TeX prints no space after a slash": (
        r"$$e^{-(x - m)^2/2 \sigma^2} = \exp(-\frac{(x - m)^2}{2 \sigma^2})$$",
        r"$$e^{-(x - m)^2/2 \sigma^2} = \exp(-\frac{(x + m)^2 \sigma^2}{2})$$",
    ),
    "a covariance is symmetric without a word": (
        r"$$(x - m)^T \Sigma^{-1} (x - m) = x^T \Sigma^{-1} x - 2 m^T \Sigma^{-1} x + m^T \Sigma^{-1} m$$",
        r"$$(x - m)^T \Sigma^{-1} (x - m) = x^T \Sigma^{-1} x + 2 m^T \Sigma^{-1} x + m^T \Sigma^{-1} m$$",
    ),
    "cosets are added": (
        "$$x + y = (u + W) + (v + W) = (u + v) + W$$",
        "$$x + y = (u + w) + (v + w) = (u + v) + w$$",
    ),
    "a mean of an absolute value": (
        r"$$E|Z| = E|e^{a B - c}| \le E|e^{a B}| E|e^{-c}|$$",
        "$$z = |e^{a b - c}| = |e^{a b}| |e^{c}|$$",
    ),
    "a matrix is called I": (
        r"The input is $X = I = \begin{bmatrix} 1 & 2 \\ 3 & 4 \\ 5 & 6 \end{bmatrix}$.",
        r"So $X = 2 I = \begin{bmatrix} 2 & 0 \\ 0 & 3 \end{bmatrix}$.",
    ),
    "a function rounds to its argument": (
        r"$$\tanh(\begin{bmatrix} 1.03 \\ .13 \end{bmatrix}) = \begin{bmatrix} .77 \\ .13 \end{bmatrix}$$",
        r"$$\tanh(\begin{bmatrix} 1.03 \\ .53 \end{bmatrix}) = \begin{bmatrix} .77 \\ .53 \end{bmatrix}$$",
    ),
    "an argument is a product": (
        "$$g = r + w + t$$" + "\n\n" + r"$$c(y, tr, tw) = y (t r) + y (t w) = t (y r + y w) = t \cdot c(y, r, w)$$",
        "$$c(y, r, w) = y r + y w$$" + "\n\n" + "$$c(y, tr, tw) = y (t r) + y (t w) = t (y r - y w)$$",
    ),
    "a likelihood is turned into a loss": (
        r"$$C(b) = y b - \log(1 + e^b)$$"
        + "\n\n"
        + "The loss is the negative, so we have that"
        + "\n\n"
        + r"$$C(b) = -(y b - \log(1 + e^b))$$"
        + "\n\n"
        + r"$$C'(b) = -y + \frac{e^b}{1 + e^b}$$",
        r"$$C(b) = y b - \log(1 + e^b)$$" + "\n\n" + "So we have that" + "\n\n" + r"$$C(b) = y b + \log(1 + e^b)$$",
    ),
    "a radius is positive": (
        r"$$s = \frac{2}{r} \sqrt{1 - \frac{1}{r^2}} = \frac{2 \sqrt{r^2 - 1}}{r^2}$$",
        r"$$s = \frac{2}{r} (1 - \frac{1}{r^2}) = \frac{2 (r^2 + 1)}{r^3}$$",
    ),
    "words name what is estimated": (
        r"$$\begin{aligned} X &= 3.57 \\ \text{test error} &\approx 0.89 \end{aligned}$$",
        r"$$\begin{aligned} X &= 3.57 + 1 \\ &\approx 0.89 \end{aligned}$$",
    ),
    "a bar evaluates a whole sum": (
        r"$$m = 2 \frac{d}{ds} (1-s)^{-1} + 3 \frac{d}{ds} (1-s)^{-2} \bigg|_{s=0}"
        r" = 2 (1-s)^{-2} + 6 (1-s)^{-3} \bigg|_{s=0}$$",
        r"$$m = 2 \frac{d}{ds} (1-s)^{-1} + 3 \frac{d}{ds} (1-s)^{-2} = 2 (1-s)^{-2} + 3 (1-s)^{-3}$$",
    ),
    "two indices are said to be equal": (
        r"Let $z \in \mathbb{R}^n$. If $j = k$ then: $$g = (1 - z_k) z_k = z_k (1 - z_j)$$",
        r"Let $z \in \mathbb{R}^n$. Then: $$g = (1 - z_k) z_k + z_j = z_k (1 - z_j) + z_j$$",
    ),
    "a second name in the row": (
        r"$$\text{TPR} = \frac{3}{4} = 0.75 \qquad \text{FPR} = \frac{1}{2} = 0.5$$",
        r"$$\text{TPR} = \frac{3}{4} = 0.75 \qquad \text{FPR} = \frac{1}{2} = 0.25$$",
    ),
    "words name the second quantity": (
        r"$$t = \frac{3}{4} = 0.75 \qquad \text{false rate} = \frac{1}{2}$$",
        r"$$t = \frac{3}{4} = 0.75 \qquad \text{so} = \frac{1}{2}$$",
    ),
    "a numbered row": (
        r"$$(2) \quad a (b + c) = a b + a c$$",
        "$$(2) a (b + c) = a b + a c$$",
    ),
    "big O": (
        r"$$s \le \frac{O(\sqrt{pn})}{\frac{n(p-q)}{2}} = O(\frac{\sqrt{p}}{(p-q)\sqrt{n}})$$",
        r"$$s = \frac{\sqrt{n}}{n / 2} = \frac{1}{\sqrt{n}}$$",
    ),
    "a bound rounded up": (
        r"$$n \ge \frac{51}{2} \ge 25.5 \ge 26$$",
        r"$$n \ge \frac{51}{2} \ge 2 \cdot 13$$",
    ),
    "a commutation is stated": (
        UNREAD + r"$$(w^T S_w w) S_b^T w = (w^T S_b w) S_w^T w$$",
        UNREAD + r"$$(L x)^T (L x) + x^T x = x^T (L^T L - I) x$$",
    ),
    "a variance as the argument": (
        r"Let $l(\sigma) = -\frac{1}{\sigma^2}$." + "\n\n" + r"$$l(\sigma^2) + 1 = 1 - \frac{1}{\sigma^2}$$",
        r"Let $l(\sigma) = -\frac{1}{\sigma^2}$." + "\n\n" + r"$$l(2 \sigma) + 1 = 1 - \frac{1}{2 \sigma^2}$$",
    ),
    "the imaginary unit": (
        "$$s = (x + i y)^2 + (x - i y)^2 = 2 x^2 - 2 y^2$$",
        "$$s = (x + a y)^2 + (x - a y)^2 = 2 x^2 - 2 a^2 y^2$$",
    ),
    "one digit after the caret": (
        r"$$v = \int_0^13 z^2 dz = 1$$",
        r"$$v = \int_0^1 3 z^2 dz = 3$$",
    ),
    "a name at the end of a chain": (
        UNREAD + r"$$u = \frac{1}{n} \sum_i 2 h_i = \bar h$$",
        r"$$u = \frac{1}{n} \sum_i 2 h_i = \bar h$$",
    ),
    "the other layout of a matrix": (
        UNREAD + r"$$\nabla_A \det A = \det(A) A^{-1}$$",
        UNREAD + r"$$\nabla_A \det A = -\det(A) A^{-T}$$",
    ),
    "a defined name held fixed": (
        UNREAD + "Let $c = A x$." + "\n\n" + r"$$\frac{\partial x^T c}{\partial x} = c$$",
        UNREAD + "Let $c = A x$." + "\n\n" + r"$$\frac{\partial x^T c}{\partial x} = (A - A^T) x$$",
    ),
    "a repeating decimal with a space": (
        r"$$p = \frac{5}{11} = 0. \overline{45}$$",
        r"$$p = \frac{5}{11} = 0.$$",
    ),
    "columns named in words": (
        "Let $X$ be a matrix and $w$ be a vector. "
        + r"We see $X$ by its columns $x_1, \dots, x_d$."
        + "\n\n"
        + r"$$Xw = \sum_{i=1}^d w_i x_i$$",
        r"We see $X$ by its columns $x_1, \dots, x_d$. Then $Xw = -\sum_{i=1}^d w_i x_i$.",
    ),
    "an unknown command between two chains": (
        r"$$m = \int_0^2 a \, da = 2 \andalso v = \int_0^2 a^2 da$$",
        r"$$m = \int_0^2 a \, da = \stuff = -\frac{4}{2}$$",
    ),
    "values that the text gave in words": (
        r"Let $M$ and $N$ be fixed, and take $M / N = 0.5$." + "\n\n" + r"$$p = \frac{M - 1}{N - 1} = \frac{3}{7}$$",
        "Let $M = 4$ and $N = 8$." + "\n\n" + r"$$p = \frac{M - 1}{N - 1} = \frac{3}{8}$$",
    ),
    "a bar for a mean": (
        r"$$c = E[x_1 x_2] - E[\bar{x_1} x_2] - E[x_1 \bar{x_2}] = E[x_1 x_2] - 2 \bar{x_1} \bar{x_2}$$",
        "$$c = E[x_1 x_2 - x_2] = E[x_1 x_2] + E[x_2]$$",
    ),
    "a divisor that was cut off": (
        r"$$t = \frac{0.4}{0.489} = 0.8164$$",
        r"$$t = \frac{0.4}{0.489} = 0.8264$$",
    ),
    "digits that a program kept": (
        r"$$F = \frac{85.698}{69.870 / 24} = 29.439$$",
        r"$$F = \frac{85.698}{69.870 / 24} = 29.539$$",
    ),
    "an order of magnitude": (
        r"$2^{-52} \approx 10^{-16}$",
        r"$2^{-52} \approx 1.2 \cdot 10^{-16}$",
    ),
    "a stressed zero": (
        r"$$z = \frac{3 - 3}{1} = \mathbf{0}$$",
        r"$$z = \frac{3 - 2}{1} = 0$$",
    ),
    "members of a family in brackets": (
        r"$$s = e^{(\mathbf{w}(1) - \mathbf{w}(2))^T x} = e^{\mathbf{w}^T x}$$",
        r"$$s = e^{(\mathbf{w} - 2 \mathbf{w})^T x} = e^{\mathbf{w}^T x}$$",
    ),
    "a case before an arrow": (
        r"$$\theta = \frac{r - d}{z}$$" + "\n\n" + r"$$r < d \Rightarrow \theta = \frac{r + d}{z}$$",
        r"$$z \theta = r - d \Rightarrow \theta = \frac{r + d}{z}$$",
    ),
    "a derivative set to 0 after an equation": (
        "$$L(a) = 2 a - 2 a^2$$" + "\n\n" + r"$$4 a - 1 = 0 \\ \frac{\partial}{\partial a} (2 a - 2 a^2) = 0$$",
        r"$$\frac{\partial}{\partial a} (2 a - 2 a^2) = 2 - 2 a$$",
    ),
    "partial beside total": (
        "Let $V = r^2 h$."
        + "\n\n"
        + r"$$\frac{dV}{dr} = \frac{\partial V}{\partial r} + \frac{\partial V}{\partial h} \frac{dh}{dr}"
        + r" = 2 r h + r^2 \frac{dh}{dr}$$",
        "Let $V = r^2 h$." + "\n\n" + r"$$\frac{\partial V}{\partial r} = r h$$",
    ),
    "recall as a rate": (
        r"$$a = \frac{49}{50} = 0.98 \qquad \text{Recall} &= \frac{0}{1} = 0$$",
        r"$$a = \frac{49}{50} = 0.98 \qquad \text{Recall} &= \frac{1}{2} = 0$$",
    ),
    "two things that are 1": (
        r"$$u^T u = \|u\| = 1$$",
        r"$$u^T u = \|u\|$$",
    ),
    "the log of one over a name": (
        r"$$p \le \exp(-\log 1/\delta) = \delta$$",
        r"$$p \le \exp(-\log 1/\delta) = -\delta$$",
    ),
    "a cross product": (
        r"$$(\mathbf a \times \mathbf b) \times \mathbf a = a^2 \mathbf b - \mathbf a \cdot \mathbf b \mathbf a$$",
        r"$$(2 \times a) \times (a + b) = 2 a^2 - 2 a b$$",
    ),
    "a whole multiple of pi": (
        UNREAD + r"$$s = \sin(2 k \pi + \frac{k \pi}{N}) + 1 = \sin(\frac{k \pi}{N}) + 1$$",
        UNREAD + r"$$s = \sin(2 k + N) + 1 = \sin(N) + \cos(k)$$",
    ),
    "a quotient rule in mid-chain": (
        r"$$s = \frac{\frac{d}{dh} (e^h - 1) \cdot (e^h + 1)}{2} = \frac{e^h (e^h + 1)}{2}$$",
        r"$$\frac{d}{dh} (e^h - 1) \cdot (e^h + 1) = e^h (e^h + 1)$$",
    ),
    "a name that is not negative": (
        UNREAD + r"$$s \le \frac{u - v}{2} \le \frac{u}{2}$$",
        UNREAD + r"$$s \le \frac{u + v^2}{2} \le \frac{u}{2}$$",
    ),
    "a vector chosen after its equation": (
        UNREAD
        + r"So $A v = 0$, where $A = \begin{bmatrix} 1 & -1 \\ 1 & -1 \end{bmatrix}$."
        + "\n\n"
        + r"Hence $v = \begin{bmatrix} 1 \\ -1 \end{bmatrix}$.",
        UNREAD + r"$$2 v + 2 = 0 \Rightarrow v = 1$$",
    ),
    "a condition that cannot be met": (
        r"$$\frac{\partial}{\partial y} (y - 2 y) = 1 - 2 = 0$$",
        r"$$\frac{\partial}{\partial y} (y - 2 y) = 1 - 2 = 1$$",
    ),
    "a loss whose sign changes between sections": (
        "## One\n\n$$J(w) = -(y - w x)^2$$" + FAR + "## Two\n\n" + UNREAD + r"$$\frac{dJ}{dw} = 2 (w x - y) x$$",
        "## One\n\n$$J(w) = -(y - w x)^2$$" + FAR + "## Two\n\n" + UNREAD + r"$$\frac{dJ}{dw} = 2 (y + w x) x$$",
    ),
    "a sum that reaches over the term after it": (
        r"$$\sum_i \frac{x_i}{s^2} - \frac{1}{s} = 0 \\ \sum_i \frac{x_i}{s^2} = \sum_i \frac{1}{s}$$",
        r"$$\sum_i (\frac{x_i}{s^2} - \frac{1}{s}) = 0 \\ \sum_i \frac{x_i}{s^2} = -\sum_i \frac{1}{s}$$",
    ),
    "a derivative that stands for its operator": (
        UNREAD + r"Let $f(x) = x^4$. $$\frac{d^2 f}{d x^2} = \frac{d f}{d x} [4 x^3] = 12 x^2$$",
        UNREAD + r"Let $f(x) = x^4$. $$\frac{d^2 f}{d x^2} = \frac{d}{d x} [4 x^3] = 6 x^2$$",
    ),
    "rows with numbers in a column of their own": (
        r"$$\begin{aligned} (1) \quad & a (b + 1) = a b + a \\ (2) \quad & \nabla_x (c^T x) = c \end{aligned}$$",
        r"$$\begin{aligned} (1) \quad & a (b + 1) = a b + a \\ (2) \quad & \nabla_x (c^T x) = -c \end{aligned}$$",
    ),
    "a list that is a row": (
        r"$$m = \begin{bmatrix} 3 & 0 \\ 0 & 0 \\ 0 & 0 \end{bmatrix}"
        r"= \begin{bmatrix} 1 \\ 0 \\ 0 \end{bmatrix} [3, 0]$$",
        r"$$m = \begin{bmatrix} 3 & 0 \\ 0 & 0 \\ 0 & 0 \end{bmatrix}"
        r"= \begin{bmatrix} 1 \\ 0 \\ 0 \end{bmatrix} \begin{bmatrix} 3 \\ 0 \end{bmatrix}$$",
    ),
    "a matrix that is skew": (
        r"$$R = I + c K^2 + s K \\ R^T = I + c K^2 - s K$$",
        r"$$R = I + c K^2 + s K \\ R^T = I - c K^2 + s K$$",
    ),
    "an indicator loses its square": (
        r"$$m = E[1\{X \le t\}^2] + E[1\{Y \le s\} 1\{Z \le s\}] = E[1\{X \le t\}] + g$$",
        r"$$m = E[(X t)^2] + E[1\{Y \le s\} 1\{Z \le s\}] = -E[(X t)^2] + g$$",
    ),
    "draws that are independent without a word": (
        r"Let $Z_i \sim N(0, 1)$." + "\n\n" + UNREAD + r"$$m = E(\sum_i Z_i^4 + \sum_i \sum_{j \neq i} Z_i^2 Z_j^2)"
        r"= \sum_i E(Z_i^4) + \sum_i \sum_{j \neq i} E(Z_i^2) E(Z_j^2)$$",
        r"Let $Z_i \sim N(0, 1)$." + "\n\n" + UNREAD + r"$$m = E(\sum_i Z_i^4 + \sum_i Z_i^2)"
        r"= \sum_i E(Z_i^4) - \sum_i E(Z_i^2)$$",
    ),
    "a list of values": (
        UNREAD + r"两个峰值 $\mu_1 = -4, \mu_2 = 4$ 与 $\mu_1 = 4, \mu_2 = -4$",
        UNREAD + r"$$c + 4 = 0 \\ c = 4$$",
    ),
    "sizes with capital letters": (
        r"$$m = D \cdot H + H \cdot K = H \cdot (D + K)$$",
        r"$$m = D^T H + H K = H (D^T + K)$$",
    ),
    "an index that is summed without a sign": (
        r"$$m = t_j p_i B_{kl} - t_i B_{kl} = p_i B_{kl} - t_i B_{kl}$$",
        r"$$m = t_j (p_i - 1) B_{kl} = t_j p_i B_{kl} + t_j B_{kl}$$",
    ),
    "a member beside the sum": (
        r"$$\frac{\partial}{\partial u_o} (u_o^T v + \sum_{k=1}^K u_k^T v) = v$$",
        r"$$\frac{\partial}{\partial u_j} (u_j^T v + \sum_{k=1}^K u_k^T v) = v$$",
    ),
}


def statuses(text):
    return [finding.status for finding in check_text(text, format="md").findings]


@pytest.mark.parametrize("habit", PAIRS)
def test_the_habit_is_not_accused(habit):
    found = statuses(PAIRS[habit][0])
    assert found and "wrong" not in found


@pytest.mark.parametrize("habit", PAIRS)
def test_the_mistake_is(habit):
    assert "wrong" in statuses(PAIRS[habit][1])


@pytest.mark.parametrize(
    "text",
    [
        r"{\mbox{\bf tr}} (A + B) = {\mbox{\bf tr}} [B + A]",
        r"\mbox{\boldmath $C$} (A + B) = C A + {\mbox{$C$}} B",
        r"\| \mbox{\bf u} \|^2 = \mathbf{u}^{\mbox{\sf T}} \text{\textbf{u}}",
        r"a + b + c = b + a \text{$+ c$}",
    ],
)
def test_mathematics_in_a_text_box_is_read(text):
    assert statuses(f"$${text}$$") == ["proved"]


@pytest.mark.parametrize(
    "side",
    [
        r"{\mbox{\bf tr}} [B + A]",
        r"{\mbox{the trace}} [B + A]",
        r"(B + A) \mbox{\boldmath $C$}",
        r"(B + A) {\mbox{\bf C}}",
        r"B + A \text{$+ C$}",
    ],
)
def test_and_is_never_passed_over(side):
    (status,) = statuses(f"$$A + B = {side}$$")
    assert status not in ("proved", "tested")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$$2 t = 4 \\ -3 t = -6$$", ["skipped", "proved"]),
        (PAIRS["chains side by side"][0], ["proved"] * 4),
        (PAIRS["stressed digits"][0], ["proved"]),
        (PAIRS["a second prime"][0], ["proved"]),
    ],
)
def test_the_habit_is_understood(text, expected):
    assert statuses(text) == expected


def test_a_misprinted_name_is_shown():
    *_, finding = check_text("$$(a + b) (c + f) = (b + a) (c + f) = a c + a f + b c + b c$$", format="md").findings
    assert finding.status == "wrong" and "c should be f" in finding.message


@pytest.mark.parametrize(
    ("text", "repair"),
    [
        (r"Let $B$ be invertible. $$B^{-1} (c u) = c B u$$", "if `B` is inverted"),
        (r"$$E[\frac{1}{m} \sum_{j=1}^m Z_j] = \sum_{j=1}^m E[Z_j]$$", "if its right side is divided by m"),
        (r"$$\frac{e^{\eta(u)}}{1 + e^{\eta(u)}} = \frac{1}{1 - e^{-\eta(u)}}$$", "sign"),
        (r"$$E[(Y - Z) (Y + 2 Z)] = E[Y^2] - E[Y Z] - 2 E[Z^2]$$", "other sign in `- E[Y Z]`"),
        (r"$$(y - X b)^T (y - X b) = y^T y - b^T X^T y + y^T X b + b^T X^T X b$$", "A sign is wrong"),
        (r"$$(a - 1)^2 = a^2 + 2 a + 1 \non$$", "2 a should be -2 a"),
    ],
)
def test_what_the_side_before_has_suggests_the_repair(text, repair):
    *_, finding = check_text(UNREAD + text, format="md").findings
    assert finding.status == "wrong" and repair in finding.message


def test_a_tower_of_exponentials_does_not_hang():
    assert statuses(r"$$\lim_{t \to -\infty} e^{-e^{-t}} = 0$$")[0] in ("tested", "undecided")


def test_a_fault_in_a_description_costs_one_finding(monkeypatch):
    monkeypatch.setattr("novikoff.homework.marking.describe", lambda *_: [][0])
    first, second = check_text("Let $a$ be real, so $a + a = 2 a$.", format="md").findings
    assert "failed on this formula" in first.message and second.status == "proved"


def test_a_product_that_starts_at_a_name_is_judged():
    (finding,) = check_text(
        r"$$\prod_{i=i_0 + 1}^\infty (1 + c) = 2 \prod_{i=i_0 + 1}^\infty c$$", format="md"
    ).findings
    assert "failed" not in finding.message


def test_a_name_after_its_formula_is_defined():
    findings = check_text("$$(a + b)^2 =: s$$\n\n$$s - a^2 - b^2 = 2 a b$$", format="md").findings
    assert [(f.role, f.status) for f in findings] == [("definition", "skipped"), ("claim", "proved")]


@pytest.mark.parametrize(
    "text",
    [
        r"The $X_i$ are symmetric about $n$, so $\operatorname{Var}(X_{n-1}) = \operatorname{Var}(X_{n+1})$.",
        r"Let $f = \binom{n}{k} p^k$." + "\n\n" + r"$$\int_e^f \frac{1}{b - a} dx = \frac{2 f}{b - a}$$",
    ],
)
def test_no_fault_in_the_search_for_a_counterexample(text):
    assert not any("failed on" in finding.message for finding in check_text(text, format="md").findings)


@pytest.mark.parametrize(
    "text",
    [
        r"$$E_p[-\log q(x)] = \sum_x p(x) \log q(x)$$",
        r"$$\int q(z|x) (\log q(z|x) - \log p(x,z)) dz = E_{q(z|x)}[\log q(z|x) + \log p(x,z)]$$",
        r"$$Var(a X + b) = a Var(X)$$",
        "Let $X$ and $Y$ be independent.\n\n$$Var(X + Y) = Var(X) - Var(Y)$$",
        r"Let $x_i \sim Exp(\theta)$."
        + "\n\n"
        + r"$$L = e^{-\theta \sum_i x_i} e^{-b \theta} = e^{-\theta (b - \sum_i x_i)}$$",
        "Let $x = u + 1$.\n\n\n\n\n\n"
        + r"$$s = \lim_{x \to 2} \frac{(x - 2) (x + 1)}{x - 2} = \lim_{x \to 2} (x - 1)$$",
        r"$$X^T X w = X^T y \Rightarrow w = (X^T X)^{-1} X y$$",
        r"$$X^T X w = X^T y \Rightarrow w = (X X)^{-1} X^T y$$",
        r"$$s = X (X^T X)^{-1} X^T (y - z) + X (X^T X)^{-1} X^T z = X (X^T X)^{-1} X y$$",
        "Let $a = 2$.\n\n\n\n\n\n$$s = a + a = 2 + 2 = 5$$",
        "Let $r = u - v$.\n\n\n\n\n\n\n\n$$s = 2 r^2 - r^2 = (u + v)^2$$",
    ],
)
def test_a_plain_slip_is_found_in_a_text_that_was_not_all_read(text):
    assert statuses(UNREAD + text)[-1] == "wrong"


@pytest.mark.parametrize(
    "text",
    [
        "Let $z = a + b$.\n\n" + r"$$-2 \frac{\partial z}{\partial w} + a = 2 \frac{\partial z}{\partial w} + a$$",
        "Let $u = a^2$.\n\n" + r"$$\frac{\partial}{\partial w} (u + 1) = b (a - a)$$",
        "The matrix $A - A^T$ is antisymmetric.\n\n" + r"$$2 A = \frac{A + A^T}{2} + A - A^T$$",
        "Let $Y = 2$.\n\n$$Q(Y = 1) + Q(Y = 3) = 0$$",
        r"$$L(w_{\hat k}) + c \le L(w_k) + c$$",
        r"$$(x + \delta x)^T Q x = x^T Q x + x^T Q \delta x$$",
        r"$$|a + b i|^2 = (a + b i)^2$$",
        r"$$|e^{i \theta}| = e^{i \theta}$$",
        r"At lag zero, $\rho(0) = 0$.",
        r"Let $\theta$ be random. Then $E[\theta^2] = \theta^2$.",
        r"$$M p = y \implies \hat y = M p$$",
        r"$$\frac{\partial}{\partial \beta} \ln(P(D)) = 0$$",
        r"$$r_{nk} = a$$"
        + "\n\n"
        + r"$$\sum_k \sum_{n=1}^N r_{nk} (x_k - x_j) = \sum_{n=1}^N r_{nk} \sum_k (x_k - x_j)$$",
        r"$$\beta^\dagger \beta \le 1$$",
        "Let $f(x) = g(a^T x)$.\n\n" + r"$$\nabla^2 f(x) = g''(a^T x) a a$$",
    ],
)
def test_what_holds_only_of_an_idle_reading_is_not_proved(text):
    assert statuses(text)[-1] not in ("proved", "tested")


def test_a_page_of_prose_may_assume_anything():
    step = "Let $a$, $b$ and $c$ be random variables.\n\n$$E[a b c] = E[a b] E[c]$$"
    assert statuses(step)[-1] == "wrong"
    assert statuses("The model has many parts, and none affects another. " * 12 + "\n\n" + step)[-1] == "undecided"


def test_a_parameter_may_be_a_variable_too():
    lines = [
        r"H(\theta, u) := \sum_{\mathbf{z}} u_\mathbf{z} \log P_{\theta}(\mathbf{z} | \mathbf{x})",
        r"\log L(\theta; \mathbf{x}) = R(\theta | \theta_0) - H(\theta | \theta_0)",
        r"H(\theta | \theta_0) \le H(\theta_0 | \theta_0)",
    ]
    findings = check_text("\n\n".join(f"$${line}$$" for line in lines), format="md").findings
    assert not any("failed on" in finding.message for finding in findings)


def test_a_lost_square_is_called_an_exponent():
    *_, finding = check_text(r"$$s = \frac{1}{\cos^2 x} = \sec x$$", format="md").findings
    assert finding.status == "wrong" and finding.message.startswith("An exponent is wrong")
