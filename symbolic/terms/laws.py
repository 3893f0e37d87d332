"""The named distributions. A new one is one row of LAWS."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from symbolic.terms import build
from symbolic.terms.binders import Infinity, Integral
from symbolic.terms.build import HALF, MINUS_ONE, ONE, TWO, ZERO, add, div, mul, neg, number, power, sub
from symbolic.terms.chance import Law
from symbolic.terms.claims import Claim, Has, Order, Relation, has
from symbolic.terms.derived import Binomial, Factorial
from symbolic.terms.functions import exp, log
from symbolic.terms.interning import fields_by_position
from symbolic.terms.shapes import ShapeError
from symbolic.terms.tree import Apply, Derived, Det, Indicator, Inverse, Node, Number, Pi, Sum, Symbol, Total, Trace
from symbolic.terms.walk import fresh_index, fresh_like


@fields_by_position
class GammaFunction(Derived):
    """Euler's gamma function of a positive number."""

    arg: Node

    def definition(self) -> Node:
        if isinstance(self.arg, Number) and self.arg.value.denominator == 1 and 0 < self.arg.value < 100:
            return number(math.factorial(int(self.arg.value) - 1))
        t = fresh_like(build.symbol("t", properties=["positive"]), self.arg)
        assert isinstance(t, Symbol)
        return Integral(t, ZERO, Infinity(1), mul(power(t, sub(self.arg, ONE)), exp(neg(t))))


class Factored(NamedTuple):
    """A product of powers of positive bases, times e to an exponent. In this form its logarithm is plain."""

    powers: list[tuple[Node, Node]]
    exponent: Node = ZERO

    @property
    def value(self) -> Node:
        factors = [base if by is ONE else power(base, by) for base, by in self.powers]
        return mul(*factors, *[exp(self.exponent)] * (self.exponent is not ZERO))

    @property
    def logarithm(self) -> Node:
        return add(*[mul(by, log(base)) for base, by in self.powers], *[self.exponent] * (self.exponent is not ZERO))


@dataclass(frozen=True)
class Family:
    """Each function takes its own arguments first, and then the parameters."""

    name: str
    aliases: str
    parameters: tuple[str, ...]  # what each one means
    valid: Callable[..., list[Claim]]
    support: Callable[..., list[Claim]]
    density: Callable[..., Factored]
    moment: Callable[..., Node] | None = None  # E[X^k] for a whole k >= 1, if there is no `mean_of`
    mean_of: Callable[..., Node] | None = None  # E[f(X)], of a law with few values
    generating: Callable[..., tuple[Node, list[Claim]]] | None = None  # E[exp(t X)], and where it is finite
    cumulative: Callable[..., Node] | None = None  # P(X <= x) within the support, of a law with no atoms
    deviation: Callable[..., Node] | None = None  # E|X - c|, of a law that is centred on its first parameter c
    placed: Callable[..., tuple[Node, Node]] | None = None  # its shift and scale, if those are all that can vary
    discrete: bool = False
    tails: Literal["none", "light", "heavy"] = "none"  # light ones leave E[exp(t X)] finite for every t


def _chain(*parts: Node | Order) -> list[Claim]:
    return [Relation(parts[k], parts[k - 1], parts[k + 1]) for k in range(1, len(parts), 2)]  # type: ignore[arg-type]


def _positive(*values: Node) -> list[Claim]:
    return [Relation(">", value, ZERO) for value in values]


def _whole(x: Node) -> Has:
    return has(x, "natural")


def _to(base: Node, k: int) -> Node:
    return ONE if k == 0 else base if k == 1 else power(base, k)


def _rising(start: Node, k: int, step: int = 1) -> Node:
    return mul(*[add(start, number(step * j)) if j else start for j in range(k)])


def _from_factorial_moments(k: int, falling: Callable[[int], Node]) -> Node:
    """E[X^k] from the means of X (X - 1) ... (X - j + 1), by Stirling's numbers of the second kind."""

    def stirling(j: int) -> int:
        return sum((-1) ** (j - m) * math.comb(j, m) * m**k for m in range(j + 1)) // math.factorial(j)

    return add(*[mul(number(stirling(j)), falling(j)) for j in range(1, k + 1)])


def _about(centre: Node, k: int, central: Callable[[int], Node]) -> Node:
    """E[X^k] of a law that is symmetric about its centre, from its even central moments."""
    return add(*[mul(number(math.comb(k, j)), _to(centre, k - j), central(j)) for j in range(0, k + 1, 2)])


def _normal(x: Node, mean: Node, spread: Node) -> Factored:
    gap, two_pi = x if build.is_zero(mean) else sub(x, mean), mul(TWO, Pi())
    if x.is_scalar:
        return Factored([(mul(two_pi, spread), neg(HALF))], neg(div(power(gap, 2), mul(TWO, spread))))
    half, (scale, identity) = mul(neg(HALF), build.size(x.shape[0])), _isotropic(spread)
    if identity:
        return Factored([(mul(two_pi, scale), half)], neg(div(build.dot(gap, gap), mul(TWO, scale))))
    quadratic = mul(neg(HALF), build.transpose(gap), Inverse(spread), gap)
    return Factored([(two_pi, half), (Det(spread), neg(HALF))], quadratic)


def _isotropic(spread: Node) -> tuple[Node, bool]:
    """The scalar factors of a covariance matrix, and whether the rest is the identity."""
    factors = build.factors_of(spread)
    rest = [factor for factor in factors if not factor.is_scalar]
    return mul(*[factor for factor in factors if factor.is_scalar]), rest == [build.identity(spread.shape[0])]


def _over_classes(p: Node, term: Callable[[Node], Node], *avoid: Node) -> Node:
    k = fresh_index(p.shape[0], p, term(ONE), *avoid, letters="klj")
    return Sum(k, term(k), ())


def _categorical(x: Node, p: Node) -> Factored:
    if not x.is_scalar:  # a one-hot vector
        return Factored([], _over_classes(p, lambda k: mul(build.entry(x, k), log(build.entry(p, k)))))
    return Factored([(_over_classes(p, lambda k: mul(Indicator("=", x, k), build.entry(p, k))), ONE)])


_ROWS = (
    Family(
        "Normal",
        "N Gaussian",
        ("mean", "variance"),
        lambda mean, spread: [Relation(">=" if spread.is_scalar else ">>=", spread, build.zeros(spread.shape))],
        lambda x, mean, spread: [],
        _normal,
        lambda k, mean, spread: _about(mean, k, lambda j: mul(number(math.prod(range(1, j, 2))), _to(spread, j // 2))),
        generating=lambda t, mean, spread: (exp(add(mul(t, mean), mul(HALF, spread, power(t, 2)))), []),
        deviation=lambda mean, spread: Apply("sqrt", div(mul(TWO, spread), Pi())),
        placed=lambda mean, spread: (mean, Apply("sqrt", spread)),
        tails="light",
    ),
    Family(
        "Bernoulli",
        "Bern Ber",
        ("chance of 1",),
        lambda p: _chain(ZERO, "<=", p, "<=", ONE),
        lambda x, p: [has(x, "binary")],
        lambda x, p: Factored([(p, x), (sub(ONE, p), sub(ONE, x))]),
        mean_of=lambda f, p: add(mul(p, f(ONE)), mul(sub(ONE, p), f(ZERO))),
        discrete=True,
    ),
    Family(
        "Binomial",
        "Bin Binom",
        ("number of trials", "chance of success"),
        lambda n, p: [_whole(n), *_chain(ZERO, "<=", p, "<=", ONE)],
        lambda x, n, p: [_whole(x), Relation("<=", x, n)],
        lambda x, n, p: Factored([(Binomial(n, x), ONE), (p, x), (sub(ONE, p), sub(n, x))]),
        lambda k, n, p: _from_factorial_moments(k, lambda j: mul(_rising(n, j, -1), _to(p, j))),
        generating=lambda t, n, p: (power(add(sub(ONE, p), mul(p, exp(t))), n), []),
        discrete=True,
    ),
    Family(
        "Categorical",
        "Cat",
        ("chances of 1, ..., K",),
        lambda p: [Relation(">=", p, ZERO), Relation("=", Total(p), ONE)],
        lambda x, p: (
            [_whole(x), *_chain(ONE, "<=", x, "<=", build.size(p.shape[0]))]
            if x.is_scalar
            else [has(x, "binary"), Relation("=", Total(x), ONE)]
        ),
        _categorical,
        mean_of=lambda f, p: _over_classes(p, lambda k: mul(build.entry(p, k), f(k))),
        discrete=True,
    ),
    Family(
        "Poisson",
        "Pois Poi",
        ("mean",),
        _positive,
        lambda x, rate: [_whole(x)],
        lambda x, rate: Factored([(rate, x), (Factorial(x), MINUS_ONE)], neg(rate)),
        lambda k, rate: _from_factorial_moments(k, lambda j: _to(rate, j)),
        generating=lambda t, rate: (exp(mul(rate, sub(exp(t), ONE))), []),
        discrete=True,
        tails="light",
    ),
    Family(
        "Exponential",
        "Exp Expo",
        ("rate",),
        _positive,
        lambda x, rate: _chain(x, ">=", ZERO),
        lambda x, rate: Factored([(rate, ONE)], neg(mul(rate, x))),
        lambda k, rate: div(number(math.factorial(k)), _to(rate, k)),
        generating=lambda t, rate: (div(rate, sub(rate, t)), _chain(t, "<", rate)),
        cumulative=lambda x, rate: sub(ONE, exp(neg(mul(rate, x)))),
        placed=lambda rate: (ZERO, div(ONE, rate)),
        tails="heavy",
    ),
    Family(
        "Uniform",
        "U Unif",
        ("lower end", "upper end"),
        lambda a, b: _chain(a, "<", b),
        lambda x, a, b: _chain(a, "<=", x, "<=", b),
        lambda x, a, b: Factored([(b if a is ZERO else sub(b, a), MINUS_ONE)]),
        lambda k, a, b: mul(number(Fraction(1, k + 1)), add(*[mul(_to(a, j), _to(b, k - j)) for j in range(k + 1)])),
        generating=lambda t, a, b: (div(sub(exp(mul(t, b)), exp(mul(t, a))), mul(t, sub(b, a))), _chain(t, "!=", ZERO)),
        cumulative=lambda x, a, b: div(sub(x, a), sub(b, a)),
        placed=lambda a, b: (a, sub(b, a)),
    ),
    Family(
        "Laplace",
        "Lap",
        ("centre", "scale"),
        lambda centre, b: _positive(b),
        lambda x, centre, b: [],
        lambda x, centre, b: Factored(
            [(mul(TWO, b), MINUS_ONE)], neg(div(Apply("abs", x if centre is ZERO else sub(x, centre)), b))
        ),
        lambda k, centre, b: _about(centre, k, lambda j: mul(number(math.factorial(j)), _to(b, j))),
        generating=lambda t, centre, b: (
            div(exp(mul(centre, t)), sub(ONE, power(mul(b, t), 2))),
            _chain(MINUS_ONE, "<", mul(b, t), "<", ONE),
        ),
        deviation=lambda centre, b: b,
        placed=lambda centre, b: (centre, b),
        tails="heavy",
    ),
    Family(
        "Beta",
        "",
        ("first shape", "second shape"),
        _positive,
        lambda x, a, b: _chain(ZERO, "<", x, "<", ONE),
        lambda x, a, b: Factored(
            [
                (GammaFunction(_folded(a, b)), ONE),
                (GammaFunction(a), MINUS_ONE),
                (GammaFunction(b), MINUS_ONE),
                (x, sub(a, ONE)),
                (sub(ONE, x), sub(b, ONE)),
            ]
        ),
        lambda k, a, b: div(_rising(a, k), _rising(add(a, b), k)),
    ),
    Family(
        "Gamma",
        "Gam",
        ("shape", "rate"),
        _positive,
        lambda x, a, rate: _positive(x),
        lambda x, a, rate: Factored([(rate, a), (GammaFunction(a), MINUS_ONE), (x, sub(a, ONE))], neg(mul(rate, x))),
        lambda k, a, rate: div(_rising(a, k), _to(rate, k)),
        generating=lambda t, a, rate: (power(div(rate, sub(rate, t)), a), _chain(t, "<", rate)),
        tails="heavy",
    ),
)

LAWS = {row.name: row for row in _ROWS}
SPELLINGS = {word: row.name for row in _ROWS for word in (row.name, *row.aliases.split())}


def _folded(a: Node, b: Node) -> Node:
    return Number(a.value + b.value) if isinstance(a, Number) and isinstance(b, Number) else add(a, b)


@fields_by_position
class Likelihood(Derived):
    """`N(x | mu, Sigma)`: the density of a law, or for a discrete one the chance, at a value within its support."""

    law: Law
    value: Node

    @property
    def factored(self) -> Factored:
        return LAWS[self.law.name].density(self.value, *self.law.parameters)

    def definition(self) -> Node:
        return self.factored.value


@fields_by_position
class Information(Derived):
    """The entropy "H" of one distribution, the cross-entropy "H" of two, or their divergence "KL", in nats.

    They are probability vectors, or Gaussian or Bernoulli laws.
    """

    kind: str
    arguments: tuple[Node, ...]

    def definition(self) -> Node:
        p, q = self.arguments[0], self.arguments[-1]
        if not isinstance(p, Law) and not isinstance(q, Law):
            if p.shape != q.shape or p.shape[1] != 1 or p.is_scalar:
                raise ShapeError(f"{self.kind} takes probability vectors of one length")
            at = build.entry
            if self.kind == "KL":
                return _over_classes(p, lambda k: mul(at(p, k), log(div(at(p, k), at(q, k)))), q)
            return neg(_over_classes(p, lambda k: mul(at(p, k), log(at(q, k))), q))
        if not (isinstance(p, Law) and isinstance(q, Law) and p.name == q.name and p.shape == q.shape):
            raise ShapeError(f"{self.kind} takes two distributions of one family and one size")
        return sub(_cross_entropy(p, q), _cross_entropy(p, p)) if self.kind == "KL" else _cross_entropy(p, q)


def _cross_entropy(p: Law, q: Law) -> Node:
    """Minus the mean under p of the logarithm of q's density."""
    family = LAWS[p.name]
    if p.name in ("Bernoulli", "Exponential", "Categorical"):
        if family.mean_of:
            return neg(family.mean_of(lambda x: _log_chance(q, x), *p.parameters))
        return sub(div(q.parameters[0], p.parameters[0]), log(q.parameters[0]))
    if p.name != "Normal":
        raise ShapeError(f"the entropy and divergence of {p.name} distributions are not supported")
    (mean, spread), (_, other) = p.parameters, q.parameters
    at_mean = family.density(mean, *q.parameters)
    if p is q:
        return sub(mul(HALF, build.size(mean.shape[0])), Factored(at_mean.powers).logarithm)
    scale, identity = _isotropic(other)
    whole = spread if mean.is_scalar else Trace(spread)
    ratio = div(whole, scale) if identity or mean.is_scalar else Trace(mul(Inverse(other), spread))
    return sub(mul(HALF, ratio), at_mean.logarithm)


def _log_chance(law: Law, value: Node) -> Node:
    (p,) = law.parameters
    return log(build.entry(p, value) if law.name == "Categorical" else p if value is ONE else sub(ONE, p))
