"""The limits and integrals that need no analysis beyond continuity, the ridge limit, and the power rule."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.index.algebra import Tensor
from symbolic.index.existence import Existence
from symbolic.index.forms import (
    Atom,
    Form,
    NoProof,
    Rational,
    add_into,
    is_count,
    mask_of,
    minus,
    plus,
    ratio,
    scaled,
)
from symbolic.index.rewriting import Rewriter, bit_of
from symbolic.index.variables import Converter
from symbolic.terms import build, tree
from symbolic.terms.binders import Infinity, Integral, Limit
from symbolic.terms.tree import Node
from symbolic.terms.walk import bare


def _new_variable(to: Converter, node: Limit | Integral, positive: bool = False) -> Atom:
    if any(node.variable in held.free for held in to.bound if held is not node.variable):
        raise NoProof
    if not node.variable.is_scalar or node.body.contains(tree.Derivative, tree.Differential):
        raise NoProof
    symbol = build.symbol("", properties=["positive"] if positive else [])
    return to.algebra.tensor(Tensor(symbol, "plain", to.algebra.named((node, *to.bound), 1)))


def limit(to: Converter, node: Limit, existence: Existence) -> Form | None:
    """The variable is written in a new one that goes to 0, where the form must be continuous and known to exist."""
    algebra, point = to.algebra, node.point
    if (ridge := _ridge(to, node)) is not None:
        return to(ridge)
    variable = _new_variable(to, node, positive=isinstance(point, Infinity) or node.side != 0)
    small = algebra.whole(variable)
    if isinstance(point, Infinity):
        paths = [scaled(algebra.power(small, -1), point.sign), scaled(algebra.log(small), -point.sign)]
    else:
        paths = [plus(to(point), small, node.side or 1)]

    def at_zero(atom: Atom, args: Sequence[Form], exponent: Rational) -> Form:
        if not existence.continuous(atom, bit_of(variable)) or (args and not existence.allows(atom, args)):
            raise NoProof
        value = algebra.rebuild(atom, args) if args else {}
        if not existence.has_power(value, exponent):
            raise NoProof
        return algebra.power(value, exponent)

    for path in paths:
        try:
            form = algebra.factored(to.binding(node.variable, path)(node.body))
            return Rewriter(algebra, bit_of(variable), at_zero)(form)
        except NoProof:
            algebra.spend(0)
    return None


def _ridge(to: Converter, node: Limit) -> Node | None:
    """As e goes to 0, (A^T A + e I)^-1 A^T and A^T (A A^T + e I)^-1 go to pinv(A), whatever the rank of A."""
    variable, factors = node.variable, bare(node.body).children
    moving = [k for k, factor in enumerate(factors) if variable in factor.free]
    if node.point is not build.ZERO or not isinstance(bare(node.body), tree.Mul) or len(moving) != 1:
        return None
    (k,), scope = moving, to.binding(variable, to.algebra.whole(_new_variable(to, node)))
    inverse = bare(factors[k])
    if not isinstance(inverse, tree.Inverse) or inverse.is_scalar:
        return None
    for beside in (k + 1, k - 1):
        if 0 <= beside < len(factors) and not factors[beside].is_scalar:
            flipped, matrix = factors[beside], build.transpose(factors[beside])
            gram = build.mul(flipped, matrix) if beside > k else build.mul(matrix, flipped)
            if scope(inverse.arg) == scope(build.add(gram, build.mul(variable, build.identity(inverse.shape[0])))):
                return build.mul(*factors[: min(k, beside)], tree.PseudoInverse(matrix), *factors[max(k, beside) + 1 :])
    return None


def integral(to: Converter, node: Integral) -> Form | None:
    """Of a polynomial, between finite ends."""
    if isinstance(node.start, Infinity) or isinstance(node.stop, Infinity):
        return None
    algebra, variable = to.algebra, _new_variable(to, node)
    total: Form = {}
    for term, coefficient in algebra.expanded(to.binding(node.variable, algebra.whole(variable))(node.body)).items():
        degree = next((e for f, e in term if f.atom is variable and is_count(e)), 0) + 1
        rest: Form = {tuple([(f, e) for f, e in term if not (f.atom is variable and is_count(e))]): coefficient}
        if mask_of(rest) & bit_of(variable):
            return None
        ends = minus(algebra.power(to(node.stop), degree), algebra.power(to(node.start), degree))
        add_into(total, algebra.times(rest, ends), ratio(1, degree))
    return total
