"""Sums over ranges, shifted entries and unnamed functions in the index form."""

import pytest

from outcomes.budget import budget
from symbolic.formula import read_claim
from symbolic.index import Prover

GIVEN = r"""
a_t \in R; b_t \in R; u_t \in R^d; T: size; N: size; m: size; r: scalar; c: scalar; q: scalar positive
x: n; y: n; w: d; X: n x d; f: R^n -> R; g: R -> R; h: R^n -> R^d
"""

TRUE = r"""
\sum_{t=1}^{T} (a_{t+1} - a_t) = a_{T+1} - a_1
\sum_{t=0}^{T-1} a_{t+1} = \sum_{t=1}^T a_t
\sum_{t=1}^{T+1} a_t = \sum_{t=1}^T a_t + a_{T+1}
\sum_{t=0}^{T} a_t = a_0 + \sum_{t=1}^T a_t
\sum_{t=1}^{m} a_t + \sum_{t=m+1}^{T} a_t = \sum_{t=1}^T a_t
\sum_{t=0}^{T} a_{T-t} = \sum_{t=0}^T a_t
\sum_{t=0}^{T} a_t b_{T-t} = \sum_{t=0}^T b_t a_{T-t}
\sum_{t=1}^{T} (||u_t - w||^2 - ||u_{t+1} - w||^2) = ||u_1 - w||^2 - ||u_{T+1} - w||^2
\sum_{t=1}^{T} a_t (b_{t+1} - b_t) = a_{T+1} b_{T+1} - a_1 b_1 - \sum_{t=1}^T b_{t+1} (a_{t+1} - a_t)
\sum_{t=1}^{T} t (a_t - a_{t+1}) = \sum_{t=1}^T a_t - T a_{T+1}
\sum_{t=1}^{T} (1/a_{t+1} - 1/a_t) = 1/a_{T+1} - 1/a_1
\sum_{t=1}^{T} (\sqrt{t} - \sqrt{t-1}) = \sqrt{T}
\sum_{t=1}^{T} \log(a_{t+1}) - \sum_{t=1}^{T} \log(a_t) = \log(a_{T+1}) - \log(a_1)
\sum_{t=1}^{T} \frac{1}{t (t+1)} = \frac{T}{T+1}
\sum_{t=1}^{T} \frac{1}{T + 1 - t} = \sum_{t=1}^T \frac{1}{t}
\sum_{t=1}^{T+1} \sum_{s=1}^{t} a_s = \sum_{t=1}^T \sum_{s=1}^{t} a_s + \sum_{s=1}^{T+1} a_s
\sqrt{\sum_{t=1}^{T+1} a_t^2} = \sqrt{a_{T+1}^2 + \sum_{t=1}^T a_t^2}
\sum_{t=1}^{1000} a_t = \sum_{t=1}^{999} a_t + a_{1000}
\sum_{i=1}^n i = n (n + 1) / 2
\sum_{t=1}^T t^2 = T (T + 1) (2 T + 1) / 6
\sum_{t=1}^T t^3 = (\sum_{t=1}^T t)^2
\sum_{t=1}^{50000} (2 t - 1) = 50000^2
\sum_{t=0}^{T} q^t = (1 - q^{T+1}) / (1 - q)
\sum_{t=0}^{T-1} r^t = (1 - r^T) / (1 - r)
(1 - r) \sum_{t=0}^{T-1} r^t = 1 - r^T
\sum_{t=0}^{T} 2^t = 2^{T+1} - 1
\sum_{t=1}^{T} t 2^t = (T - 1) 2^{T+1} + 2
\sum_{t=1}^{T} (1 - r) r^{T-t} = 1 - r^T
\sum_{t=1}^{2 T} (-1)^t = 0
\sum_{t=1}^{T+1} r^{T+1-t} a_t = r \sum_{t=1}^{T} r^{T-t} a_t + a_{T+1}
\sum_{t=0}^{\infty} r^t = 1 / (1 - r)
\sum_{t=1}^{\infty} c q^t = c q / (1 - q)
\sum_{t=1}^{\infty} t r^{t-1} (1 - r) = 1 / (1 - r)
\sum_{t=1}^{\infty} 2^{-t} = 1
\sum_{t=0}^{\infty} q^t a_{m+t} = a_m + q \sum_{t=0}^{\infty} q^t a_{m+t+1}
\sum_{t=1}^{\infty} a_t = \sum_{t=1}^T a_t + \sum_{t=T+1}^{\infty} a_t
(X^T X)^{m+1} w = X^T X (X^T X)^m w
\prod_{t=1}^{T+1} (u_t w^T) = (\prod_{t=1}^T (u_t w^T)) u_{T+1} w^T
\prod_{t=1}^{T+1} a_t = a_{T+1} \prod_{t=1}^T a_t
\prod_i r^{x_i} (1 - r)^{1 - x_i} = r^{\sum_i x_i} (1 - r)^{n - \sum_i x_i}
\prod_{t=1}^{T} \frac{t}{t+1} = \frac{1}{T+1}
\sum_{i=1}^{n-1} (x_{i+1} - x_i) = x_n - x_1
\sum_{i=1}^{n-1} (x_{i+1} - x_i)^2 = \sum_{i=2}^n (x_i - x_{i-1})^2
x^T y = x_1 y_1 + \sum_{i=2}^n x_i y_i
x^T y = \sum_{i=1}^{n-1} x_i y_i + x_n y_n
\sum_{i=1}^{m} x_i + \sum_{i=m+1}^n x_i = sum(x)
||X w||^2 = \sum_{i=1}^{n-1} (X w)_i^2 + (X w)_n^2
\lim_{s \to 0} ((c + s)^2 - c^2) / s = 2 c
\lim_{s \to 0^+} |s| / s = 1
\lim_{s \to \infty} (2 s^2 + c) / (s^2 + 1) = 2
\lim_{s \to \infty} 1 / (1 + e^{-s}) = 1
\lim_{s \to -\infty} 1 / (1 + e^{-s}) = 0
\lim_{s \to 0} (X^T X + s I)^{-1} X^T y = (X^T X)^{-1} X^T y
\lim_{s \to 0^+} (X^T X + s I)^{-1} X^T y = pinv(X) y
\lim_{s \to 0} X^T (X X^T + s I)^{-1} y = pinv(X) y
\lim_{s \to 0} 1 / (c + s) = 1 / c
\int_c^r (3 s^2 + 1) ds = r^3 - c^3 + r - c
\int_0^1 \int_0^s z dz ds = 1/6
\int_0^c g(s) ds = \int_0^c g(z) dz
g(c + r) - g(r + c) = 0
\nabla_x f(2 x + y) = 2 \nabla f(2 x + y)
\nabla_w f(X w) = X^T \nabla f(X w)
\nabla_w^2 f(X w) = X^T \nabla^2 f(X w) X
\nabla^2 f(x) = (\nabla^2 f(x))^T
\nabla_w sum(g(X w)) = X^T g'(X w)
"""

FALSE = r"""
\sum_{t=1}^{T} (a_{t+1} - a_t) = a_T - a_1
\sum_{t=0}^{T} a_t = \sum_{t=1}^T a_t
\sum_{t=0}^{T} |t - 1| = \sum_{t=0}^T (t - 1)
\sum_{t=0}^{T} |t - 2| a_{t-2} = \sum_{t=0}^T (t - 2) a_{t-2}
\sum_{t=0}^{T} q^t = (1 - q^T) / (1 - q)
[r = 1] \sum_{t=0}^{T} r^t = 0
[r = 0] \sum_{t=0}^{T} r^t = 0
\sum_{t=1}^{\infty} r^t = 1 / (1 - r)
\sum_{t=0}^{\infty} 2^t = -1
|c| + \sum_{t=1}^{T-1} t \log(c t) = c + \sum_{t=1}^{T-1} t \log(c t)
\sum_{t=1}^{\infty} (a_t - a_{t+1}) = a_1
\sum_{t=0}^{\infty} q^t a_{m+t} = a_m + \sum_{t=0}^{\infty} q^t a_{m+t+1}
(X^T X)^{m+1} w = (X^T X)^m w
\prod_{t=1}^{T+1} (u_t w^T) = u_{T+1} w^T \prod_{t=1}^T (u_t w^T)
\sum_{t=0}^{\infty} (-1)^t = 1/2
\sum_{t=1}^{T} 1/a_t + \sum_{t=T+2}^{N} 1/a_t = \sum_{t=1}^N 1/a_t
[a_{T+1} = 0] \sum_{t=1}^{T} 1/a_t = 0
\prod_{t=1}^{T+1} a_t = a_T \prod_{t=1}^T a_t
\prod_i y_i^{x_i} = y_1^{\sum_i x_i}
\sum_{i=1}^{n-1} x_{i+1} = \sum_{i=1}^{n-1} x_i
\lim_{s \to 0^-} |s| / s = 1
\lim_{s \to 0} [s = 0] = 1
\lim_{s \to 0} s / (c + s) = 0
\lim_{s \to 0} g(s) = g(0)
\lim_{s \to 0} s (X^T X + s I)^{-1} w = 0 w
\lim_{s \to 0} pinv(s X) = pinv(0 X)
\lim_{s \to 0} (X^T X + s I)^{-1} X^T y = 2 pinv(X) y
\int_0^1 s e^s ds = e / 2
\int_0^c g(s) ds = \int_0^r g(s) ds
g(c + r) = g(c) + g(r)
g'(c) = g(c)
\nabla_x f(2 x) = \nabla f(2 x)
f(x) = f(y)
\frac{d}{dr} (r [c = 0]) = 0
\frac{d}{dr} (r [c >= 0]) = [c > 0]
\nabla_x (y^T X pinv(X) x) = y
\nabla_w (w^T pinv(X) X w) = 2 w
"""


def proves(text):
    claim = read_claim(text, GIVEN).node
    return Prover().equal(claim.left, claim.right)


@pytest.mark.parametrize("claim", TRUE.strip().splitlines())
def test_proves(claim):
    assert proves(claim)


@pytest.mark.parametrize("claim", FALSE.strip().splitlines())
def test_does_not_prove(claim):
    assert not proves(claim)


def test_draws_on_the_budget():
    claim = TRUE.strip().splitlines()[0]
    with budget(10):
        assert not proves(claim)
    with budget(10_000) as allowed:
        assert proves(claim)
    assert 0 < allowed.left < 10_000
