"""The entry-by-entry functions. A new function is one row of FUNCTIONS."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from symbolic.terms.build import ONE, TWO, ZERO, add, div, hadamard, mul, neg, power, sub, zeros
from symbolic.terms.tree import Apply, Indicator, Node


@dataclass(frozen=True)
class Function:
    """A real function of one real number.

    One with a `definition` is evaluated and proved through it. One without is primitive: NumPy, mpmath and SymPy
    must each know it by its name, or by one of its `aliases`.
    """

    name: str
    latex: str
    derivative: Callable[[Node], Node]
    definition: Callable[[Node], Node] | None = None
    domain: Literal["real", "positive", "nonnegative"] = "real"
    aliases: tuple[str, ...] = ()
    kink: str = ""  # the subgradient taken at 0, for a function that has no derivative there


def exp(u: Node) -> Node:
    return Apply("exp", u)


def log(u: Node) -> Node:
    return Apply("log", u)


def sigmoid(u: Node) -> Node:
    return Apply("sigmoid", u)


_ROWS = (
    Function("exp", r"\exp", exp),
    Function("log", r"\log", lambda u: div(ONE, u), domain="positive", aliases=("ln",)),
    Function("sqrt", r"\sqrt", lambda u: div(ONE, mul(TWO, Apply("sqrt", u))), domain="nonnegative"),
    Function("sin", r"\sin", lambda u: Apply("cos", u)),
    Function("cos", r"\cos", lambda u: neg(Apply("sin", u))),
    Function(
        "tan", r"\tan", lambda u: add(ONE, power(Apply("tan", u), 2)), lambda u: div(Apply("sin", u), Apply("cos", u))
    ),
    Function("arctan", r"\arctan", lambda u: div(ONE, add(ONE, power(u, 2))), aliases=("atan",)),
    Function("sinh", r"\sinh", lambda u: Apply("cosh", u), lambda u: div(sub(exp(u), exp(neg(u))), TWO)),
    Function("cosh", r"\cosh", lambda u: Apply("sinh", u), lambda u: div(add(exp(u), exp(neg(u))), TWO)),
    Function(
        "tanh",
        r"\tanh",
        lambda u: sub(ONE, power(Apply("tanh", u), 2)),
        lambda u: sub(mul(TWO, sigmoid(mul(TWO, u))), ONE),
    ),
    Function(
        "sigmoid",
        r"\sigma",
        lambda u: hadamard(sigmoid(u), sub(ONE, sigmoid(u))),
        lambda u: div(ONE, add(ONE, exp(neg(u)))),
        aliases=("logistic", "expit"),
    ),
    Function("softplus", r"\operatorname{softplus}", sigmoid, lambda u: log(add(ONE, exp(u)))),
    Function(
        "relu",
        r"\operatorname{ReLU}",
        lambda u: Indicator(">", u, ZERO),
        lambda u: hadamard(Indicator(">", u, ZERO), u),
        kink="At 0 the slope of relu is taken as 0.",
    ),
    Function(
        "sign",
        r"\operatorname{sign}",
        lambda u: zeros(u.shape),
        lambda u: sub(Indicator(">", u, ZERO), Indicator("<", u, ZERO)),
        aliases=("sgn",),
        kink="The jump of sign at 0 is left out.",
    ),
    Function(
        "abs",
        r"\operatorname{abs}",
        lambda u: Apply("sign", u),
        lambda u: hadamard(Apply("sign", u), u),
        kink="At 0 the slope of the absolute value is taken as sign(0) = 0.",
    ),
)

FUNCTIONS = {row.name: row for row in _ROWS}
