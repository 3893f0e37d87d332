"""Differentials of unnamed functions, ranges, integrals and maxima."""

from __future__ import annotations

from collections.abc import Callable

from outcomes.errors import InputError
from symbolic.terms import build
from symbolic.terms.binders import Extremum, Infinity, Integral, Series, SeriesProduct
from symbolic.terms.build import ONE, add, hadamard, is_zero, mul, transpose
from symbolic.terms.calls import Call
from symbolic.terms.derived import RepeatedProduct, RowSoftmax
from symbolic.terms.shapes import SCALAR, ShapeError, is_column, is_row
from symbolic.terms.tree import Apply, Index, Indicator, Node, Sum, Trace
from symbolic.terms.walk import bare, fresh_like, nodes, substitute

# The differential of a part: zero for a constant.
D = Callable[[Node], Node]


def pair(left: Node, right: Node) -> Node:
    """The sum of the products of matching entries."""
    if left.shape == SCALAR or is_column(left.shape):
        return build.dot(left, right)
    return mul(left, transpose(right)) if is_row(left.shape) else Trace(mul(transpose(left), right))


def through_call(node: Call, d: D) -> Node:
    """The chain rule, with one term for each argument that varies."""
    if node.function.is_sequence:
        raise InputError(f"the sequence {node.function.name} has no derivative by its subscript")
    return add(*(_through_argument(node, k, d(part)) for k, part in enumerate(node.arguments) if not is_zero(d(part))))


def _through_argument(node: Call, k: int, change: Node) -> Node:
    function = node.function
    try:
        slope: Node = Call(function, node.arguments, tuple([o + (j == k) for j, o in enumerate(node.orders)]))
    except ShapeError as error:
        raise InputError(f"cannot write the derivative of {function.name}: {error}") from None
    if function.is_entrywise or change.is_scalar:
        return hadamard(slope, change)
    if node.is_scalar:
        return pair(slope, change)
    # The rows of a mixed second derivative belong to the earlier argument.
    if any(
        order and shape != SCALAR for order, shape in zip(node.orders[k + 1 :], function.takes[k + 1 :], strict=True)
    ):
        slope = transpose(slope)
    column = mul(slope, change if is_column(change.shape) else transpose(change))
    return column if is_column(node.shape) else transpose(column)


def _with_fixed_ends(node: Series | SeriesProduct, d: D) -> None:
    if not (is_zero(d(node.start)) and is_zero(d(node.stop))):
        raise InputError("cannot differentiate by the end of a range, which is a whole number")


def term_by_term(node: Series, d: D) -> Node:
    _with_fixed_ends(node, d)
    return Series(node.variable, node.start, node.stop, d(node.body))


def factor_by_factor(node: SeriesProduct, d: D) -> Node:
    _with_fixed_ends(node, d)
    t, s = node.variable, fresh_like(node.variable, node)
    assert not isinstance(s, Index)
    factor = substitute(node.body, {t: s})
    before = SeriesProduct(s, node.start, build.sub(t, ONE), factor)
    after = SeriesProduct(s, add(t, ONE), node.stop, factor)
    return Series(t, node.start, node.stop, mul(before, d(node.body), after))


def repeated(node: RepeatedProduct, d: D) -> Node:
    matrix, times = node.arg, node.exponent
    t = fresh_like(build.symbol("t", properties=["integer"]), node)
    assert not isinstance(t, Index)
    before, after = (RepeatedProduct(matrix, count) for count in (build.sub(t, ONE), build.sub(times, t)))
    change = Series(t, ONE, times, mul(before, d(matrix), after))
    _with_fixed_ends(change, d)
    return change


def trace_of_repeated(node: Trace, d: D) -> Node | None:
    power = bare(node.arg)
    if not isinstance(power, RepeatedProduct) or not is_zero(d(power.exponent)):
        return None
    return mul(power.exponent, Trace(mul(RepeatedProduct(power.arg, build.sub(power.exponent, ONE)), d(power.arg))))


def leibniz(node: Integral, d: D) -> Node:
    for part in nodes(node.body):
        jumps = isinstance(part, Indicator) or (isinstance(part, Apply) and part.function == "sign")
        if jumps and node.variable in part.free and not all(is_zero(d(child)) for child in part.children):
            raise InputError("cannot differentiate an integral across a jump that moves")
    terms = [
        mul(sign, substitute(node.body, {node.variable: end}), d(end))
        for sign, end in ((ONE, node.stop), (build.MINUS_ONE, node.start))
        if not isinstance(end, Infinity) and not is_zero(d(end))
    ]
    if not is_zero(d(node.body)):
        terms.append(Integral(node.variable, node.start, node.stop, d(node.body)))
    return add(*terms)


def best_term(node: Extremum, d: D) -> Node | None:
    """Of a maximum over an index."""
    index = node.variable
    if not isinstance(index, Index) or node.constraints:
        return None
    other = fresh_like(index, node)
    best = Extremum(substitute(node.arg, {index: other}), other, node.sense, ())
    return Sum(index, d(node.arg), (Indicator("=", node.arg, best),))


def _centred(softmax: RowSoftmax, d: D) -> Node:
    """The change in each entry, less the mean change in its row."""
    change, width = d(softmax.arg), softmax.shape[1]
    return build.sub(change, mul(hadamard(softmax, change), build.ones((width, 1)), build.ones((1, width))))


def softmax_by_rows(node: RowSoftmax, d: D) -> Node:
    return hadamard(node, _centred(node, d))


def log_softmax_by_rows(node: Apply, d: D) -> Node | None:
    inner = bare(node.arg)
    return _centred(inner, d) if node.function == "log" and isinstance(inner, RowSoftmax) else None
