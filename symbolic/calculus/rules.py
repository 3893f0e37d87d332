"""The rules for differentials. Each takes one level of a formula apart, and leaves the differentials of its parts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from outcomes.errors import InputError
from symbolic.calculus import further_rules as further
from symbolic.calculus.further_rules import D, pair
from symbolic.index import Prover
from symbolic.terms import build
from symbolic.terms.binders import Extremum, Integral, Limit, Optimiser, Series, SeriesProduct
from symbolic.terms.build import ONE, TWO, ZERO, add, div, hadamard, is_zero, mul, neg, power, sub, transpose
from symbolic.terms.calls import Call
from symbolic.terms.derived import RepeatedProduct, Root, RowSoftmax, SpectralNorm
from symbolic.terms.functions import FUNCTIONS, exp, log, sigmoid
from symbolic.terms.shapes import SCALAR, Shape, is_column
from symbolic.terms.tree import (
    Add,
    Apply,
    Block,
    Derived,
    Det,
    DiagMatrix,
    Diagonal,
    Differential,
    Div,
    Entry,
    Extreme,
    Hadamard,
    Index,
    Indicator,
    Inverse,
    LogSumExp,
    MatrixPower,
    Mul,
    Node,
    Norm,
    Number,
    Power,
    Product,
    PseudoInverse,
    Sign,
    Softmax,
    Sum,
    Total,
    Trace,
    Transpose,
)
from symbolic.terms.walk import bare, fresh_index, map_children, substitute

MAX_MATRIX_POWER = 9


@dataclass(frozen=True)
class Rule:
    """`rewrite` gives the differential of a node of type `kind`, or None where the rule does not fit.

    `example` builds the rule's left side from a letter of shape `letter`; the identity that a reader sees beside a
    step is the rule applied to it.
    """

    name: str
    kind: type[Node]
    rewrite: Callable[[Any, D], Node | None]
    example: Callable[[Node], Node] | None = None
    letter: Shape = SCALAR
    linear: bool = False
    kink: str = ""


def _filled(node: Node, shape: Shape) -> Node:
    return node if node.shape == shape else mul(node, build.ones(shape))


def _sum_of(terms: Sequence[Node], shape: Shape) -> Node:
    return _filled(add(*terms), shape) if terms else build.zeros(shape)


def _term_by_term(node: Add, d: D) -> Node:
    return _sum_of([change for change in map(d, node.terms) if not is_zero(change)], node.shape)


def _varying(node: Node, d: D) -> list[int]:
    return [k for k, child in enumerate(node.children) if not is_zero(d(child))]


def _each_factor(node: Mul | Hadamard, d: D) -> Node:
    join, factors = mul if isinstance(node, Mul) else hadamard, node.factors
    return _sum_of([join(*factors[:k], d(factors[k]), *factors[k + 1 :]) for k in _varying(node, d)], node.shape)


def _constant_factors(node: Mul | Hadamard, d: D) -> Node | None:
    return _each_factor(node, d) if len(_varying(node, d)) == 1 else None


def _constant_divisor(node: Div, d: D) -> Node | None:
    return div(d(node.numerator), node.denominator) if is_zero(d(node.denominator)) else None


def _inside(node: Any, d: D) -> Node:
    return type(node)(d(node.arg), *node.parts[1:])  # type: ignore[no-any-return]


def _reciprocal(node: Div, d: D) -> Node | None:
    u, v = node.numerator, node.denominator
    return neg(div(hadamard(u, d(v)), power(v, 2))) if is_zero(d(u)) else None


def _quotient(node: Div, d: D) -> Node:
    u, v = node.numerator, node.denominator
    return sub(div(d(u), v), div(hadamard(u, d(v)), power(v, 2)))


def _squared_norm(node: Power, d: D) -> Node | None:
    match node:
        case Power(Norm(u, 2), exponent) if exponent is TWO:
            return mul(TWO, pair(u, d(u)))
    return None


def _squared_frobenius(node: Power, d: D) -> Node | None:
    return _squared_norm(node, d) if isinstance(node.base, Norm) and 1 not in node.base.arg.shape else None


def _power(node: Power, d: D) -> Node | None:
    u, p = node.base, node.exponent
    if not is_zero(d(p)):
        return None
    lower = build.number(p.value - 1) if isinstance(p, Number) else sub(p, ONE)
    return hadamard(p, u if lower is ONE else Power(u, lower), d(u))


def _exponential(node: Power, d: D) -> Node:
    u, p = node.base, node.exponent
    terms = [hadamard(node, log(u), d(p))]
    return add(*terms, *([] if is_zero(d(u)) else [div(hadamard(node, p, d(u)), u)]))


def _of_log(rewrite: Callable[[Node, D], Node | None]) -> Callable[[Apply, D], Node | None]:
    return lambda node, d: rewrite(bare(node.arg), d) if node.function == "log" else None


def _log_det(inner: Node, d: D) -> Node | None:
    return Trace(mul(Inverse(inner.arg), d(inner.arg))) if isinstance(inner, Det) else None


def _log_one_plus_exp(inner: Node, d: D) -> Node | None:
    if isinstance(inner, Add) and len(inner.terms) == 2 and ONE in inner.terms:
        match bare(inner.terms[inner.terms[0] is ONE]):
            case Apply("exp", u):
                return hadamard(sigmoid(u), d(u))
    return None


def _log_of(name: str, slope: Callable[[Node], Node]) -> Rule:
    """For a function whose logarithm has a simpler slope than the chain rule would give."""

    def rewrite(inner: Node, d: D) -> Node | None:
        return hadamard(slope(inner.arg), d(inner.arg)) if isinstance(inner, Apply) and inner.function == name else None

    return Rule("chain rule", Apply, _of_log(rewrite), lambda u: log(Apply(name, u)))


def _squared_hinge(node: Power, d: D) -> Node | None:
    base = node.base
    hinge, join = (base.arg, pair) if isinstance(base, Norm) and base.order == 2 else (base, hadamard)
    match bare(hinge):
        case Extreme("max", build.ZERO, u) | Extreme("max", u, build.ZERO) | Apply("relu", u) if node.exponent is TWO:
            return mul(TWO, join(hinge, d(u)))
    return None


def _log_sum_exp(inner: Node, d: D) -> Node | None:
    match inner:
        case Total(Apply("exp", u)) if 1 in u.shape:
            return pair(Softmax(u), d(u))
    return None


def _log_softmax(inner: Node, d: D) -> Node | None:
    if isinstance(inner, Softmax):
        return sub(d(inner.arg), _filled(pair(inner, d(inner.arg)), inner.shape))
    return None


def _log_product(inner: Node, d: D) -> Node | None:
    if isinstance(inner, Product):
        return Sum(inner.index, _log_change(inner.body, d), inner.conditions)
    return None


def _log_laws(inner: Node, d: D) -> Node | None:
    """No logarithm of a part is written, since a part may be negative where the whole is not."""
    match inner:
        case Mul(factors) | Hadamard(factors) if all(f.shape in (SCALAR, inner.shape) for f in factors):
            if isinstance(inner, Hadamard) or sum(not f.is_scalar for f in factors) < 2:
                return _sum_of([_log_change(factors[k], d) for k in _varying(inner, d)], inner.shape)
        case Div(top, bottom):
            return sub(_log_change(top, d), _log_change(bottom, d))
        case Power(base, exponent) if is_zero(d(exponent)):
            return hadamard(exponent, _log_change(base, d))
        case Apply("sqrt", u):
            return mul(build.HALF, _log_change(u, d))
        case Apply("exp", u):
            return d(u)
    return None


def _log_change(u: Node, d: D) -> Node:
    """The differential of `log(u)`."""
    if is_zero(d(u)):
        return d(u)
    return _filled(_log_laws(u, d) or _log_sum_exp(u, d) or div(d(u), u), u.shape)


def _product(node: Product, d: D) -> Node:
    """Dividing the whole by each factor is shorter, but not for a factor that may be 0 over a whole region."""
    if Prover().seldom_zero(node.body):
        return mul(node, Sum(node.index, div(d(node.body), node.body), node.conditions))
    other = fresh_index(node.index.size, node)
    body, *conditions = (substitute(part, {node.index: other}) for part in (node.body, *node.conditions))
    rest = Product(other, body, (*conditions, Indicator("!=", other, node.index)))
    return Sum(node.index, mul(rest, d(node.body)), node.conditions)


def _chain(name: str) -> Rule:
    function = FUNCTIONS[name]

    def rewrite(node: Apply, d: D) -> Node | None:
        return hadamard(function.derivative(node.arg), d(node.arg)) if node.function == name else None

    return Rule("chain rule", Apply, rewrite, lambda u: Apply(name, u), kink=function.kink)


def comparison(relation: Sign, left: Node, right: Node) -> Node:
    """An indicator as people write it: `[z <= 1]` for `[1 - z >= 0]`."""
    terms = [term for side in (left, neg(right)) for term in build.terms_of(side) if not is_zero(term)]
    ahead = add(*(term for term in terms if build.coefficient(term)[0] > 0))
    behind = add(*(neg(term) for term in terms if build.coefficient(term)[0] < 0))
    plain = Indicator(relation, left, right)
    if not is_zero(right) or ahead.free or Indicator(relation, ahead, behind).shape != plain.shape:
        return plain
    opposite: dict[Sign, Sign] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
    return Indicator(opposite[relation], behind, ahead)


def _extreme(node: Extreme, d: D) -> Node:
    """At a tie the side that varies counts, so that the perceptron criterion has a gradient at zero."""
    first, second = (node.right, node.left) if is_zero(d(node.left)) else (node.left, node.right)
    wins, loses = (">=", "<") if node.kind == "max" else ("<=", ">")
    terms = [
        hadamard(comparison(relation, first, second), d(side))  # type: ignore[arg-type]
        for relation, side in ((wins, first), (loses, second))
        if not is_zero(d(side))
    ]
    return _sum_of(terms, node.shape)


def _hinge(node: Extreme, d: D) -> Node | None:
    return _extreme(node, d) if node.kind == "max" and ZERO in node.children else None


def _raised(matrix: Node, exponent: int) -> Node:
    return MatrixPower(matrix, exponent) if exponent > 1 else matrix if exponent else ONE


def _matrix_power(node: MatrixPower, d: D) -> Node:
    matrix, times = node.arg, node.exponent
    if times > MAX_MATRIX_POWER:
        raise InputError(
            f"outside a trace, a matrix power is differentiated only up to the exponent {MAX_MATRIX_POWER}"
        )
    return add(*(mul(_raised(matrix, k), d(matrix), _raised(matrix, times - 1 - k)) for k in range(times)))


def _trace_of_power(node: Trace, d: D) -> Node | None:
    match node.arg:
        case MatrixPower(matrix, times) if times > 2:
            return mul(build.number(times), Trace(mul(_raised(matrix, times - 1), d(matrix))))
    return None


def _pseudo_inverse(node: PseudoInverse, d: D) -> Node:
    matrix, change = node.arg, d(node.arg)
    rows, columns = map(build.identity, matrix.shape)
    return add(
        neg(mul(node, change, node)),
        mul(node, transpose(node), transpose(change), sub(rows, mul(matrix, node))),
        mul(sub(columns, mul(node, matrix)), transpose(change), transpose(node), node),
    )


def _norm(order: int | None) -> Callable[[Norm, D], Node | None]:
    def rewrite(node: Norm, d: D) -> Node | None:
        u, p = node.arg, node.order
        if order not in (None, p):
            return None
        if p in (1, 2):
            return div(pair(u, d(u)), node) if p == 2 else pair(Apply("sign", u), d(u))
        return div(pair(hadamard(Apply("sign", u), power(Apply("abs", u), p - 1)), d(u)), power(node, p - 1))

    return rewrite


def _softmax(node: Softmax, d: D) -> Node:
    p = node if is_column(node.shape) else transpose(node)
    jacobian = sub(DiagMatrix(p), mul(p, transpose(p)))
    return mul(jacobian, d(node.arg)) if p is node else mul(d(node.arg), jacobian)


def _softmax_entry(node: Entry, d: D) -> Node | None:
    if isinstance(softmax := bare(node.arg), Softmax):
        change = d(softmax.arg)
        return mul(node, sub(Entry(change, node.row, node.column), pair(node.arg, change)))
    return None


_TIES = "At a tie in max or min, the subgradient taken is that of the side that varies, or of the first if both do."
_VECTOR: Shape = ("n", 1)
_SQUARE: Shape = ("n", "n")


def _length(u: Node) -> Node:
    return Norm(u, Fraction(2))


RULES: list[Rule] = [
    Rule("power rule, which holds inside a trace", Trace, _trace_of_power),
    Rule("power rule, which holds inside a trace", Trace, further.trace_of_repeated),
    Rule("one entry of softmax", Entry, _softmax_entry, lambda u: build.entry(Softmax(u), Index("i", "n")), _VECTOR),
    Rule("sum rule", Add, _term_by_term, linear=True),
    Rule("sum rule", Sum, lambda node, d: Sum(node.index, d(node.body), node.conditions), linear=True),
    Rule("constant factor", Mul, _constant_factors, linear=True),
    Rule("constant factor", Hadamard, _constant_factors, linear=True),
    Rule("constant factor", Div, _constant_divisor, linear=True),
    Rule("linear map", Block, map_children, linear=True),
    *(
        Rule("linear map", kind, _inside, linear=True)
        for kind in (Transpose, Trace, Total, DiagMatrix, Diagonal, Entry)
    ),
    Rule("product rule", Mul, _each_factor),
    Rule("product rule", Hadamard, _each_factor),
    Rule("product rule", MatrixPower, _matrix_power),
    Rule("product rule", Product, _product),
    Rule("reciprocal", Div, _reciprocal, lambda u: div(ONE, u)),
    Rule("quotient rule", Div, _quotient),
    Rule("squared hinge", Power, _squared_hinge, lambda u: power(Extreme("max", ZERO, u), 2)),
    Rule("squared norm", Power, _squared_frobenius, lambda u: power(_length(u), 2), _SQUARE),
    Rule("squared norm", Power, _squared_norm, lambda u: power(_length(u), 2), _VECTOR),
    Rule("power rule", Power, _power),
    Rule("variable exponent", Power, _exponential),
    Rule("log-determinant", Apply, _of_log(_log_det), lambda u: log(Det(u)), _SQUARE),
    Rule("chain rule", Apply, _of_log(_log_one_plus_exp), lambda u: log(add(ONE, exp(u)))),
    Rule("log-sum-exp", Apply, _of_log(_log_sum_exp), lambda u: log(Total(exp(u))), _VECTOR),
    Rule("log-softmax", Apply, _of_log(_log_softmax), lambda u: log(Softmax(u)), _VECTOR),
    Rule("log-softmax of each row", Apply, further.log_softmax_by_rows),
    Rule("the logarithm of a product is a sum of logarithms", Apply, _of_log(_log_product)),
    Rule("laws of logarithms", Apply, _of_log(_log_laws)),
    _log_of("abs", lambda u: div(ONE, u)),
    _log_of("cosh", lambda u: Apply("tanh", u)),
    *map(_chain, FUNCTIONS),
    Rule("hinge", Extreme, _hinge, lambda u: Extreme("max", ZERO, u), kink=_TIES),
    Rule("only the side that is chosen counts", Extreme, _extreme, kink=_TIES),
    Rule(
        "an indicator is constant between its jumps",
        Indicator,
        lambda node, d: build.zeros(node.shape),
        kink="The jumps of an indicator are left out.",
    ),
    Rule("inverse", Inverse, lambda node, d: neg(mul(node, d(node.arg), node)), Inverse, _SQUARE),
    Rule("pseudo-inverse at constant rank", PseudoInverse, _pseudo_inverse),
    Rule("Jacobi's formula", Det, lambda node, d: mul(node, _log_det(node, d) or ZERO), Det, _SQUARE),
    Rule("norm", Norm, _norm(2), _length, _VECTOR),
    Rule("1-norm", Norm, _norm(1), lambda u: Norm(u, Fraction(1)), _VECTOR, kink=FUNCTIONS["abs"].kink),
    Rule("p-norm", Norm, _norm(None)),
    Rule("softmax", Softmax, _softmax, Softmax, _VECTOR),
    Rule("log-sum-exp", LogSumExp, lambda node, d: pair(Softmax(node.arg), d(node.arg)), LogSumExp, _VECTOR),
    Rule("softmax of each row", RowSoftmax, further.softmax_by_rows),
    Rule("product rule", RepeatedProduct, further.repeated),
    Rule("chain rule", Call, further.through_call),
    Rule("sum rule", Series, further.term_by_term, linear=True),
    Rule("product rule", SeriesProduct, further.factor_by_factor),
    Rule("Leibniz's rule", Integral, further.leibniz),
    Rule("only the term that is chosen counts", Extremum, further.best_term, kink="This holds where no terms tie."),
    Rule(
        "power rule", Root, lambda node, d: div(hadamard(node, d(node.arg)), mul(build.number(node.degree), node.arg))
    ),
    Rule("definition", Derived, lambda node, d: d(node.definition()), linear=True),
]
REFUSED: dict[type[Node], str] = {
    Limit: "a limit",
    SpectralNorm: "the spectral norm of a matrix; the Frobenius norm is ||A||_F",
    Extremum: "an optimum over a variable or under constraints",
    Optimiser: "an argmin or argmax",
    Differential: "a differential",
}
BY_KIND = {kind: [rule for rule in RULES if rule.kind is kind] for kind in {rule.kind for rule in RULES}}


def apply_rule(node: Node, d: D) -> tuple[Rule, Node]:
    """The first rule that fits, and what it gives."""
    kind = type(node)
    for rule in BY_KIND.get(kind) or BY_KIND[Derived] * (isinstance(node, Derived) and kind not in REFUSED):
        if (change := rule.rewrite(node, d)) is not None:
            return rule, _filled(change, node.shape)
    raise InputError(f"cannot differentiate {REFUSED.get(kind, 'a statement')}")
