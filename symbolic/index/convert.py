"""From a tree to its index form."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from symbolic.index import blocks, limits, variables
from symbolic.index.algebra import Algebra, Tensor
from symbolic.index.calls import Head
from symbolic.index.derivative import Differentiator
from symbolic.index.existence import Existence
from symbolic.index.forms import (
    BY_ROW,
    COLUMN,
    CONSTANT,
    ENDLESS,
    ONE,
    ROW,
    Form,
    NoProof,
    OutOfWork,
    add_into,
    bits,
    constant,
    exact,
    free_in,
    is_count,
    is_whole,
    minus,
    plus,
    ratio,
    scaled,
    value_of,
)
from symbolic.index.opaque import opaque
from symbolic.index.ranges import FEW
from symbolic.index.scalars import MAX_BITS
from symbolic.index.signs import NONNEGATIVE, POSITIVE, atom_sign, is_nonzero, sign
from symbolic.terms import build, tree
from symbolic.terms.binders import Infinity, Integral, Limit, Series, SeriesProduct
from symbolic.terms.calls import Call
from symbolic.terms.existence import needs
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.shapes import SCALAR
from symbolic.terms.tree import Node
from symbolic.terms.walk import substitute

_KEPT_WHOLE = ("sin", "cos", "arctan", "sigmoid", "tanh", "relu")


class Converter:
    """Converts trees in one scope, and remembers their forms.

    `bound` gives some nodes a form of their own. `mask` is 1 where the enclosing sums evaluate their bodies, and None
    if this scope cannot express that. Where it is 0, an operation that might not exist is given the argument 1, so
    that every operation in a form exists wherever the formula does.
    """

    def __init__(
        self, algebra: Algebra, differentiator: Differentiator, bound: Mapping[Node, Form], mask: Form | None = ONE
    ) -> None:
        self.algebra, self.differentiator, self.bound, self.mask = algebra, differentiator, bound, mask
        self._forms = dict(bound)
        self._masked: dict[object, Converter] = {}
        self.known: Sequence[Form] = ()  # forms that exist, which may show that a limit's body exists at its point

    def __call__(self, node: Node) -> Form:
        form = self._forms.get(node)
        if form is None:
            form = self._forms[node] = _CONVERSIONS.get(type(node), Converter._other)(self, node)
        return form

    def _other(self, node: Node) -> Form:
        if isinstance(node, tree.Derived):
            return self(node.definition())
        if isinstance(node, Limit) and (series := node.as_series()):
            return self(series)
        if isinstance(node, Limit | Integral) and self.mask is ONE:
            with suppress(NoProof):
                existence = Existence(self.differentiator, self.known)
                found = limits.limit(self, node, existence) if isinstance(node, Limit) else limits.integral(self, node)
                if found is not None:
                    return found
        plain = self if not self.bound and self.mask is ONE else Converter(self.algebra, self.differentiator, {})
        return opaque(self, node, plain)

    def position(self, node: Node) -> int:
        if isinstance(node, tree.Index):
            return self.algebra.named(node, node.size) if node.size != 1 else -1
        if isinstance(node, tree.Number):
            return -int(node.value)
        raise NoProof

    def binding(self, node: Node, form: Form) -> Converter:
        """The scope in which a node has this form."""
        return Converter(
            self.algebra, self.differentiator, {**self.bound, node: form}, ONE if self.mask is ONE else None
        )

    def _under(self, mask: Form | None) -> Converter:
        key = None if mask is None else frozenset(mask.items())
        if key not in self._masked:
            self._masked[key] = Converter(self.algebra, self.differentiator, self.bound, mask)
        return self._masked[key]

    def _guarded(self, form: Form, safe: Callable[[Form], bool], instead: Form = ONE) -> Form:
        if self.mask is ONE or safe(form):
            return form
        if self.mask is None:
            raise NoProof
        return plus(instead, self.algebra.times(self.mask, minus(form, instead)))

    def _unexpanded(self, node: Node) -> Form:
        """The form as a product of brackets, for the argument of a quotient, a root or a logarithm."""
        algebra = self.algebra
        if node not in self.bound:
            if isinstance(node, tree.Named):
                return algebra.factored(self(node)) if node in self._forms else self._unexpanded(node.body)
            if isinstance(node, tree.Hadamard) or (
                isinstance(node, tree.Mul) and sum(not factor.is_scalar for factor in node.factors) < 2
            ):
                return self._checked(reduce(algebra.times, map(self._unexpanded, node.children)))
            if isinstance(node, tree.Power) and isinstance(node.exponent, tree.Number):
                return self._raised(self._unexpanded(node.base), self(node.exponent))
            if isinstance(node, tree.Div):
                return algebra.times(self._unexpanded(node.numerator), self._reciprocal(node.denominator))
        return algebra.factored(self(node))

    def _checked(self, form: Form) -> Form:
        if form and bits(next(iter(form.values()))) > MAX_BITS:
            raise OutOfWork
        return form

    def _symbol(self, node: tree.Symbol) -> Form:
        return self.algebra.whole(self.algebra.tensor(Tensor(node, "constrained" if node.has("subset") else "plain")))

    def _add(self, node: tree.Add) -> Form:
        total: Form = {}
        for term in node.terms:
            add_into(total, self(term))
        self.algebra.spend(len(total))
        return self.algebra.grouped(total)

    def _mul(self, node: tree.Mul) -> Form:
        algebra = self.algebra
        scale, chain = ONE, None
        for factor in reversed(node.factors):
            if factor.shape == SCALAR:
                scale = algebra.times(scale, self(factor))
            else:
                chain = self(factor) if chain is None else algebra.matmul(self(factor), chain, factor.shape[1])
        return self._checked(scale if chain is None else algebra.times(scale, chain))

    def _reciprocal(self, node: Node) -> Form:
        return self.algebra.power(self._guarded(self._unexpanded(node), is_nonzero), -1)

    def _raised(self, base: Form, exponent: Form) -> Form:
        value = value_of(exponent)
        if value is not None and value.denominator == 1:
            base = base if value >= 0 else self._guarded(base, is_nonzero)
        else:
            least = NONNEGATIVE if value is not None and value > 0 else POSITIVE
            base = self._guarded(base, lambda form: sign(form) >= least)
        return self.algebra.raised(base, exponent)

    def _power(self, node: tree.Power) -> Form:
        algebra, exponent = self.algebra, self(node.exponent)
        value = value_of(exponent)
        if value is None or not is_count(value):
            return self._raised(self._unexpanded(node.base), exponent)
        if isinstance(node.base, tree.Norm) and node.base.order == value:
            return self._sum_of_powers(node.base)
        # A high power stays whole at first: the chain rule never needs it multiplied out.
        return algebra.power(self(node.base) if value <= 2 else self._unexpanded(node.base), value)

    def _sum_of_powers(self, node: tree.Norm) -> Form:
        algebra, order = self.algebra, exact(node.order)
        entries = self(node.arg) if order == 2 else algebra.absolute(self._unexpanded(node.arg))
        return algebra.total(algebra.power(entries, order), algebra.axes(node.arg.shape))

    def _apply(self, node: tree.Apply) -> Form:
        algebra, name = self.algebra, node.function
        if name in _KEPT_WHOLE:
            return algebra.function(name, self(node.arg))
        if name == "exp":
            return algebra.exp(self(node.arg))
        if name == "log":
            return algebra.log(self._guarded(self._unexpanded(node.arg), lambda form: sign(form) == POSITIVE))
        if name == "sqrt":
            return self._raised(self._unexpanded(node.arg), constant(ratio(1, 2)))
        if name == "abs":
            return algebra.absolute(self._unexpanded(node.arg))
        definition = FUNCTIONS[name].definition if name in FUNCTIONS else None
        if definition is None:
            raise NoProof
        return self(definition(node.arg))

    def _extreme(self, node: tree.Extreme) -> Form:
        first, second = self(node.left), self(node.right)
        if value_of(second) is not None:
            first, second = second, first
        way = 1 if node.kind == "max" else -1
        excess = self.algebra.function("relu", scaled(minus(second, first), way))
        return self.algebra.grouped(plus(first, excess, way))

    def _indicator(self, node: tree.Indicator) -> Form:
        algebra, relation, left, right = self.algebra, node.relation, node.left, node.right
        alike = isinstance(left, tree.Index) and isinstance(right, tree.Index) and left.size == right.size
        if alike and relation in ("=", "!="):
            same = algebra.delta(self.position(left), self.position(right))
            return same if relation == "=" else minus(ONE, same)
        gap = minus(self(left), self(right))
        holds: Form = {}
        if relation in (">", "<=", "=", "!="):
            add_into(holds, algebra.step(gap))
        if relation in ("<", ">=", "=", "!="):
            add_into(holds, algebra.step(scaled(gap, -1)))
        return algebra.grouped(minus(ONE, holds) if relation in ("<=", ">=", "=") else holds)

    def _square_factors(self, node: Node) -> tuple[Node, ...]:
        """The factors of a square matrix, if it is a product of square matrices and numbers."""
        while isinstance(node, tree.Named) and node not in self.bound:
            node = node.body
        if isinstance(node, tree.MatrixPower):
            self.algebra.spend(node.exponent)
            return (node.arg,) * node.exponent
        if isinstance(node, tree.Mul) and all(factor.shape in (SCALAR, node.shape) for factor in node.factors):
            return node.factors
        if isinstance(node, tree.Transpose) and len(inner := self._square_factors(node.arg)) > 1:
            return tuple(map(build.transpose, reversed(inner)))
        return (node,)

    def _matrix_power(self, node: tree.MatrixPower) -> Form:
        """By squaring, since each product costs as much as its chain is long."""
        matmul, dim = self.algebra.matmul, node.shape[0]
        result = matrix = self(node.arg)
        for bit in bin(node.exponent)[3:]:
            result = self._checked(matmul(result, result, dim))
            result = matmul(matrix, result, dim) if bit == "1" else result
        return result

    def _inverse(self, node: tree.Inverse) -> Form:
        algebra, dim = self.algebra, node.shape[0]
        factors = self._square_factors(node.arg)
        if len(factors) > 1:
            return self(tree.Mul(tuple(map(tree.Inverse, reversed(factors)))))
        if isinstance(factors[0], tree.Inverse):
            return self(factors[0].arg)

        def invertible(form: Form) -> bool:
            tensor = algebra.as_tensor(form, dim)
            return is_nonzero(form) if dim == 1 else tensor is not None and tensor.symbol.has("invertible")

        return algebra.inverse(self._guarded(self(node.arg), invertible, algebra.identity(dim)), dim)

    def _det(self, node: tree.Det) -> Form:
        algebra, dim = self.algebra, node.arg.shape[0]
        factors = self._square_factors(node.arg)
        if len(factors) > 1:
            parts = [algebra.raised(self(f), algebra.size(dim)) if f.is_scalar else self(tree.Det(f)) for f in factors]
            return reduce(algebra.times, parts)
        if isinstance(factors[0], tree.Inverse):
            return self._reciprocal(tree.Det(factors[0].arg))
        return algebra.det(self(node.arg), dim)

    def _diag_matrix(self, node: tree.DiagMatrix) -> Form:
        return self.algebra.times(self.algebra.identity(node.shape[0]), self(node.arg))

    def _sum_of_exps(self, arg: Node) -> Form:
        return self.algebra.total(self.algebra.exp(self(arg)), self.algebra.axes(arg.shape))

    def _softmax(self, node: tree.Softmax) -> Form:
        return self.algebra.times(self.algebra.exp(self(node.arg)), self.algebra.power(self._sum_of_exps(node.arg), -1))

    def _entry(self, node: tree.Entry) -> Form:
        sides = zip((ROW, COLUMN), node.arg.shape, (node.row, node.column), strict=True)
        places = {self.algebra.index(side, dim): at for side, dim, at in sides if at is not None}
        if all(isinstance(at, tree.Index | tree.Number) for at in places.values()):
            return self.algebra.rename(self(node.arg), {axis: self.position(at) for axis, at in places.items()})
        return self.algebra.pick(self(node.arg), tuple(places), [self(at) for at in places.values()])

    def _call(self, node: Call) -> Form:
        algebra, function = self.algebra, node.function
        by = tuple([k for k, order in enumerate(node.orders) for _ in range(order)])
        head = Head(function, function.takes, function.gives, by)
        form, shape = algebra.call(head, [self(argument) for argument in node.arguments]), function.gives
        changes = algebra.change_axes(head)
        aside = {i: algebra.named(("change", i), algebra.dim(i)) for axes in changes for i in axes}
        form = algebra.rename(form, aside)
        for k, axes in zip(by, changes, strict=True):
            names = zip(map(aside.__getitem__, axes), algebra.axes(function.takes[k], BY_ROW), strict=True)
            form = algebra.rename(form, dict(names))
            form, shape = variables.laid_out(self, form, shape, function.takes[k])
        return form

    def _series(self, node: Series | SeriesProduct) -> Form:
        algebra, adds = self.algebra, isinstance(node, Series)
        endless = isinstance(node.stop, Infinity)
        if isinstance(node.start, Infinity) or (endless and not (adds and node.stop is Infinity(1))):
            return self._other(node)
        if not (adds or node.is_scalar):
            return self._chain(node)
        if any(node.variable in held.free for held in self.bound if held is not node.variable):
            raise NoProof
        before = minus(self(node.start), ONE)
        count = {} if endless else algebra.expanded(minus(self(node.stop), before))
        count = self._guarded(count, lambda form: is_whole(form) and algebra.never_negative(form), {})
        dim = algebra.as_dim(count) or ENDLESS
        index = -1 if dim == 1 else algebra.named(node, dim)
        value = plus(before, ONE if dim == 1 else algebra.position(index))
        scope = Converter(algebra, self.differentiator, {**self.bound, node.variable: value}, self.mask)
        body = scope(node.body) if adds else scope._unexpanded(node.body)
        if not (endless or algebra.never_negative(minus(count, ONE))) and scope._signs_others(node, index):
            return self._other(node)
        if endless:
            return algebra.endless_sum(body, index) if self.mask is ONE else self._other(node)
        if dim == ENDLESS:
            return algebra.over_range("sum" if adds else "product", body, index, count)
        return body if dim == 1 else algebra.total(body, (index,)) if adds else algebra.product(body, index)

    def _signs_others(self, node: Series | SeriesProduct, index: int) -> bool:
        """Whether a term such as log(c t) would show the sign of c, of which an empty range says nothing."""
        subjects = [s for s, need in needs(node.body) if node.variable in s.free]
        factors = [f for subject in subjects for f, _ in self.algebra.content(self._unexpanded(subject))[0]]
        return any(index not in factor.indices and atom_sign(factor.atom) != POSITIVE for factor in factors)

    def _chain(self, node: Series | SeriesProduct) -> Form:
        """A product of matrices. The factors that it surely has come off its end, or off the start of a power."""
        algebra, variable = self.algebra, node.variable
        count = algebra.expanded(plus(minus(self(node.stop), self(node.start)), ONE))
        sure = sum(algebra.never_negative(minus(count, constant(k + 1))) for k in range(FEW + 1))
        if not count:
            return algebra.identity(node.shape[0])
        if not 0 < sure <= FEW:
            if variable in node.body.free:
                return self._other(node)
            return algebra.call(Head("a power", (node.shape, SCALAR), node.shape), [self(node.body), count])
        rest = SeriesProduct(variable, node.start, build.sub(node.stop, build.ONE), node.body)
        last = substitute(node.body, {variable: node.stop})
        return self(build.mul(last, rest) if last is node.body else build.mul(rest, last))

    def _over(self, node: tree.Over) -> Form:
        algebra, index = self.algebra, self.position(node.index)
        if index in free_in(*self.bound.values()):
            raise NoProof
        scope = self._under(None) if self.mask and index in free_in(self.mask) else self
        mask = ONE
        for condition in node.conditions:
            holds = scope(condition)
            if not isinstance(condition, tree.Indicator) and algebra.times(holds, holds) != holds:
                raise NoProof
            mask = algebra.times(mask, holds)
            scope = self._under(None if scope.mask is None else algebra.times(scope.mask, holds))
        if isinstance(node, tree.Sum):
            return algebra.total(algebra.times(mask, scope(node.body)), (index,) * (index >= 0))
        body = scope._unexpanded(node.body)
        if sign(body) == POSITIVE:
            return algebra.exp(algebra.total(algebra.times(mask, algebra.log(body)), (index,) * (index >= 0)))
        if mask is not ONE:
            body = plus(ONE, algebra.times(mask, minus(body, ONE)))
        return algebra.product(body, index) if index >= 0 else body


_CONVERSIONS: dict[type[Node], Callable[[Converter, Any], Form]] = {
    tree.Number: lambda _, node: constant(node.value),
    tree.Pi: lambda to, _: to.algebra.whole(to.algebra.atom(CONSTANT, None)),
    tree.Size: lambda to, node: to.algebra.size(node.name),
    tree.Symbol: Converter._symbol,
    tree.Index: lambda to, node: to.algebra.position(to.position(node)) if node.size != 1 else ONE,
    tree.Identity: lambda to, node: to.algebra.identity(node.size),
    tree.Zeros: lambda _, __: {},
    tree.Ones: lambda _, __: ONE,
    tree.Block: lambda to, node: blocks.stacked(to.algebra, node, to),
    tree.Add: Converter._add,
    tree.Mul: Converter._mul,
    tree.Hadamard: lambda to, node: to._checked(reduce(to.algebra.times, map(to, node.factors))),
    tree.Div: lambda to, node: to._checked(to.algebra.times(to(node.numerator), to._reciprocal(node.denominator))),
    tree.Power: Converter._power,
    tree.Apply: Converter._apply,
    tree.Extreme: Converter._extreme,
    tree.Indicator: Converter._indicator,
    tree.Transpose: lambda to, node: to.algebra.transposed(to(node.arg), node.arg.shape),
    tree.PseudoInverse: lambda to, node: to.algebra.pseudo_inverse(to(node.arg), node.arg.shape),
    tree.Inverse: Converter._inverse,
    tree.MatrixPower: Converter._matrix_power,
    tree.Trace: lambda to, node: to.algebra.trace(to(node.arg), node.arg.shape[0]),
    tree.Det: Converter._det,
    tree.DiagMatrix: Converter._diag_matrix,
    tree.Diagonal: lambda to, node: to.algebra.diagonal(to(node.arg), node.shape[0]),
    tree.Total: lambda to, node: to.algebra.total(to(node.arg), to.algebra.axes(node.arg.shape)),
    tree.Norm: lambda to, node: to.algebra.power(to._sum_of_powers(node), ratio(1, node.order)),
    tree.Softmax: Converter._softmax,
    tree.LogSumExp: lambda to, node: to.algebra.log(to._sum_of_exps(node.arg)),
    tree.Entry: Converter._entry,
    tree.Sum: Converter._over,
    tree.Product: Converter._over,
    Call: Converter._call,
    Series: Converter._series,
    SeriesProduct: Converter._series,
    tree.Named: lambda to, node: to(node.body),
    tree.Derivative: variables.derivative,
    tree.Differential: variables.differential,
}
