"""From trees to SymPy. A scalar becomes an Expr and anything else a MatrixExpr; indices count from 0 there."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy
from sympy.matrices.expressions import DiagMatrix, MatrixSlice
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from outcomes.errors import InputError
from symbolic.printing.written import Written
from symbolic.terms import build, tree, walk
from symbolic.terms.binders import Infinity, Integral, Limit, Optimiser, Series, SeriesProduct
from symbolic.terms.calls import Call
from symbolic.terms.derived import Factorial
from symbolic.terms.functions import FUNCTIONS, exp, log
from symbolic.terms.shapes import SCALAR, Dim, Shape, is_matrix, is_row, summands
from symbolic.terms.tree import Node

PRIMITIVES = {
    "exp": sympy.exp, "log": sympy.log, "sqrt": sympy.sqrt, "sin": sympy.sin, "cos": sympy.cos, "tan": sympy.tan,
    "arctan": sympy.atan, "sinh": sympy.sinh, "cosh": sympy.cosh, "tanh": sympy.tanh, "sign": sympy.sign,
    "abs": sympy.Abs,
}  # fmt: skip
RELATIONS: dict[tree.Sign, Any] = {
    "<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge, "=": sympy.Eq, "!=": sympy.Ne,
}  # fmt: skip
BETWEEN: dict[type[Node], Any] = {Series: sympy.Sum, SeriesProduct: sympy.Product, Integral: sympy.Integral}


def limit(body: Any, variable: Any, point: Any, side: int) -> Any:
    return sympy.Limit(body, variable, point, "+-" if not side and point.is_finite else "-" if side < 0 else "+")


def to_sympy(formula: Written) -> Any:
    """The formula in SymPy. An inner product is made a scalar as the Trace, or the one entry, of a 1 x 1 product.

    >>> A, x = build.symbol("A", "n", "n"), build.symbol("x", "n")
    >>> to_sympy(Written(build.mul(build.TWO, A, x))), to_sympy(Written(log(build.dot(x, x))))
    (2*A*x, log(Trace(x.T*x)))
    """
    node = formula.node
    return _Exporter(node).convert(node)


def _size(dim: Dim) -> Any:
    parts = summands(dim)
    return sympy.Add(*(sympy.Symbol(p, integer=True, positive=True) if isinstance(p, str) else p for p in parts))


def _sides(shape: Shape) -> tuple[Any, Any]:
    return _size(shape[0]), _size(shape[1])


def _variable(name: str, symbol: tree.Symbol, *, positive: bool = False) -> Any:
    if not symbol.is_scalar:
        return sympy.MatrixSymbol(name, *_sides(symbol.shape))
    if symbol.properties & {"integer", "natural"}:
        return sympy.Symbol(name, integer=True, **{"nonnegative": True} if symbol.has("natural") else {})
    return sympy.Symbol(name, positive=True) if positive else sympy.Symbol(name, real=True)


def _index(index: tree.Index) -> Any:
    return sympy.Symbol(index.name, integer=True, nonnegative=True)


def _step(relation: tree.Sign, left: Any, right: Any) -> Any:
    """An indicator. It is no Piecewise, since SymPy lifts those out of inner sums, past the index that they use."""
    if relation in ("=", "!="):
        equal = sympy.KroneckerDelta(left, right)
        return equal if relation == "=" else 1 - equal
    excess = left - right if ">" in relation else right - left
    return sympy.Heaviside(excess, int("=" in relation), evaluate=excess.is_number)


def _is_algebraic(node: Node) -> bool:
    """Whether SymPy turns the node into an explicit matrix once its symbols are, as it must to work out a Trace."""
    kinds = tree.Symbol, tree.Named, tree.Add, tree.Mul, tree.Transpose, tree.Inverse, tree.MatrixPower
    return all(part.is_scalar or isinstance(part, kinds) for part in walk.nodes(node))


def _without_conditions(node: tree.Over) -> tree.Over:
    if isinstance(node, tree.Sum):
        return tree.Sum(node.index, build.mul(*node.conditions, node.body), ())
    return tree.Product(node.index, build.power(node.body, build.mul(*node.conditions)), ())


class _Exporter:
    def __init__(self, root: Node) -> None:
        self.memo: dict[Node, Any] = {}
        inside = [child for node in walk.nodes(root) if isinstance(node, tree.Over) for child in node.children]
        self.nested = set(walk.nodes(*inside))

    def convert(self, node: Node) -> Any:
        if node not in self.memo:
            self.memo[node] = self.expression(node)
        return self.memo[node]

    def spread(self, node: Node, shape: Shape) -> Any:
        """The node as an operand of an entry-by-entry operation of this shape."""
        return self.convert(node) if node.shape == shape else self.convert(node) * sympy.OneMatrix(*_sides(shape))

    def each(self, node: Node, function: Callable[[Any], Any]) -> Any:
        if node.is_scalar:
            return function(self.convert(node))
        entry = sympy.Dummy("t", real=True)
        return ElementwiseApplyFunction(sympy.Lambda(entry, function(entry)), self.convert(node))

    def paired(self, left: Node, right: Node, function: Callable[[Any, Any], Any]) -> Any:
        """A function of matching entries, of which one side is a scalar."""
        if right.is_scalar:
            return self.each(left, lambda entry: function(entry, self.convert(right)))
        return self.each(right, lambda entry: function(self.convert(left), entry))

    def expression(self, node: Node) -> Any:
        convert = self.convert
        two_arrays = len(node.children) == 2 and not any(child.is_scalar for child in node.children)
        match node:
            case tree.Number(value):
                return sympy.Rational(value.numerator, value.denominator)
            case tree.Pi():
                return sympy.pi
            case tree.Size(name):
                return _size(name)
            case tree.Symbol(name):
                return _variable(name, node, positive=node.has("positive"))
            case tree.Differential(_, variable):
                return _variable("d" + variable.name, variable)
            case tree.Index():
                return _index(node) + 1
            case tree.Identity(size):
                return sympy.Identity(_size(size))
            case tree.Zeros():
                return sympy.ZeroMatrix(*_sides(node.shape))
            case tree.Ones():
                return sympy.OneMatrix(*_sides(node.shape))
            case tree.Block():
                return self.block(node)
            case tree.Add(terms):
                return (sympy.Add if node.is_scalar else sympy.MatAdd)(*(self.spread(t, node.shape) for t in terms))
            case tree.Mul(factors):
                scale = sympy.Mul(*(convert(factor) for factor in factors if factor.is_scalar))
                chain = [convert(factor) for factor in factors if not factor.is_scalar]
                if build.is_inner(node):
                    product = sympy.MatMul(*chain)
                    return sympy.Trace(product) if _is_algebraic(node) else MatrixElement(product, 0, 0)
                if not chain:
                    return scale
                return sympy.MatMul(*[scale] * (scale != 1), *chain)
            case tree.Hadamard(factors):
                return sympy.HadamardProduct(*map(convert, factors))
            case tree.Div(top, bottom) if bottom.is_scalar:
                return (
                    convert(top) / convert(bottom) if top.is_scalar else sympy.MatMul(1 / convert(bottom), convert(top))
                )
            case tree.Div(top, bottom):
                return convert(build.hadamard(top, build.power(bottom, -1)))
            case tree.Power(base, exponent):
                return (sympy.Pow if node.is_scalar else sympy.HadamardPower)(convert(base), convert(exponent))
            case tree.Apply():
                return self.function(node)
            case tree.Extreme(kind, left, right) if two_arrays:
                return convert(build.add(right, tree.Extreme(kind, build.sub(left, right), build.ZERO)))
            case tree.Extreme(kind, left, right):
                extreme = sympy.Max if kind == "max" else sympy.Min
                return self.paired(left, right, lambda a, b: extreme(a, b, evaluate=False))
            case tree.Indicator(relation, left, right) if two_arrays:
                return convert(tree.Indicator(relation, build.sub(left, right), build.ZERO))
            case tree.Indicator(relation, left, right):
                return self.paired(left, right, lambda a, b: _step(relation, a, b))
            case tree.Unary():
                return self.unary(node)
            case tree.Entry():
                return self.entry(node)
            case tree.Over():
                return self.over(node)
            case tree.Named(_, body):
                return convert(body)
            case Factorial(arg):
                return sympy.factorial(convert(arg))
            case tree.Derived():
                return convert(node.definition())
            case Infinity(sign):
                return sign * sympy.oo
            case Call():
                return self.call(node)
            case Series() | SeriesProduct() | Integral() | Limit() if node.is_scalar:
                return self.binder(node)
            case Optimiser():
                raise InputError("SymPy has no form for a minimiser", hint="Use the result of minimize.")
        raise InputError("SymPy has no form for an optimum, a statement, or a range, limit or integral of matrices")

    def call(self, node: Call) -> Any:
        function, arguments = node.function, node.arguments
        if function.gives != SCALAR or any(shape != SCALAR for shape in function.takes):
            raise InputError(f"SymPy has no form for {function.name}, an unnamed function of or to vectors or matrices")
        inputs = sympy.symbols(f"t:{len(arguments)}", cls=sympy.Dummy, real=True)
        general = sympy.Function(function.name, real=True)(*inputs).diff(*zip(inputs, node.orders, strict=True))
        if function.is_entrywise:
            return self.each(arguments[0], lambda entry: general.subs(inputs[0], entry))
        return general.subs(zip(inputs, map(self.convert, arguments), strict=True))

    def binder(self, node: Series | SeriesProduct | Integral | Limit) -> Any:
        variable, body = self.convert(node.variable), self.convert(node.body)
        if isinstance(node, Limit):
            return limit(body, variable, self.convert(node.point), node.side)
        return BETWEEN[type(node)](body, (variable, self.convert(node.start), self.convert(node.stop)))

    def matrix(self, node: Node) -> Any:
        return sympy.ImmutableMatrix([[self.convert(node)]]) if node.is_scalar else self.convert(node)

    def block(self, node: tree.Block) -> Any:
        if len(node.entries) == 1:
            return self.convert(node.entries[0])
        if all(entry.is_scalar for entry in node.entries):
            return sympy.ImmutableMatrix([[*map(self.convert, row)] for row in node.rows])
        return sympy.BlockMatrix([[*map(self.matrix, row)] for row in node.rows])

    def function(self, node: tree.Apply) -> Any:
        if node.function in PRIMITIVES:
            return self.each(node.arg, PRIMITIVES[node.function])
        if node.function == "relu":
            return self.convert(tree.Extreme("max", build.ZERO, node.arg))
        definition, entry = FUNCTIONS[node.function].definition, build.symbol("t")
        assert definition is not None
        template = self.convert(definition(entry))
        return self.each(node.arg, lambda value: template.xreplace({self.convert(entry): value}))

    def unary(self, node: tree.Unary) -> Any:
        arg = node.arg
        match node:
            case tree.Norm(_, order) if order == 2:
                if is_matrix(arg.shape) and not _is_algebraic(arg):
                    return sympy.sqrt(self.convert(tree.Total(build.hadamard(arg, arg))))
                tall = build.transpose(arg) if is_row(arg.shape) else arg
                return sympy.sqrt(self.convert(tree.Trace(build.dot(tall, tall))))
            case tree.Norm(_, order):
                sizes = tree.Apply("abs", arg)
                return self.convert(
                    build.power(tree.Total(sizes if order == 1 else build.power(sizes, order)), 1 / order)
                )
            case tree.Softmax():
                return self.convert(build.div(exp(arg), tree.Total(exp(arg))))
            case tree.LogSumExp():
                return self.convert(log(tree.Total(exp(arg))))
            case tree.PseudoInverse():
                raise InputError(
                    "SymPy has no pseudo-inverse of a matrix symbol",
                    hint="For a matrix A of full column rank, write (A^T A)^-1 A^T.",
                )
            case tree.Inverse() | tree.MatrixPower():
                exponent = node.exponent if isinstance(node, tree.MatrixPower) else -1
                if arg.is_scalar:
                    return self.convert(arg) ** exponent
                return sympy.Inverse(self.convert(arg)) if exponent == -1 else sympy.MatPow(self.convert(arg), exponent)
            case _ if arg.is_scalar:
                return self.convert(arg)
            case tree.Diagonal():  # SymPy's DiagonalOf fails once numbers are put into it
                diagonal = build.hadamard(arg, tree.Identity(arg.shape[0]))
                return self.convert(build.mul(diagonal, tree.Ones(node.shape)))
            case tree.Total():
                rows, columns = arg.shape
                return self.convert(build.mul(build.ones((1, rows)), arg, build.ones((columns, 1))))
        return _UNARY[type(node)](self.convert(arg))

    def entry(self, node: tree.Entry) -> Any:
        whole = self.convert(node.arg)
        row, column = (self.convert(at or build.ONE) - 1 for at in (node.row, node.column))
        if isinstance(node.arg, tree.Identity) and node.is_scalar:
            return sympy.KroneckerDelta(row, column)
        if not is_matrix(node.arg.shape) or node.is_scalar:
            return MatrixElement(whole, row, column)
        rows, columns = _sides(node.shape)
        return MatrixSlice(whole, (row, row + rows), (column, column + columns))

    def over(self, node: tree.Over) -> Any:
        """SymPy's Sum of matrices is no MatrixExpr, and cannot stand in a product. So it is given by its entries."""
        if node.conditions and node in self.nested:  # as in `_step`
            return self.convert(_without_conditions(node))
        row, column = sympy.Dummy("r", integer=True), sympy.Dummy("c", integer=True)
        term = self.convert(node.body) if node.is_scalar else MatrixElement(self.convert(node.body), row, column)
        if node.conditions:
            counts = sympy.And(*map(self.condition, node.conditions))
            term = sympy.Piecewise((term, counts), (int(isinstance(node, tree.Product)), True))
        kind = sympy.Sum if isinstance(node, tree.Sum) else sympy.Product
        whole = kind(term, (_index(node.index), 0, _size(node.index.size) - 1))
        return (
            whole if node.is_scalar else sympy.FunctionMatrix(*_sides(node.shape), sympy.Lambda((row, column), whole))
        )

    def condition(self, node: Node) -> Any:
        if isinstance(node, tree.Indicator):
            return RELATIONS[node.relation](self.convert(node.left), self.convert(node.right))
        return sympy.Ne(self.convert(node), 0)


_UNARY: dict[type[Node], Any] = {
    tree.Transpose: sympy.Transpose,
    tree.Trace: sympy.Trace,
    tree.Det: sympy.Determinant,
    tree.DiagMatrix: DiagMatrix,
}
