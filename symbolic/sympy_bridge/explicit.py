"""A tree written out at given sizes, as a SymPy matrix of scalar expressions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import sympy

from outcomes.errors import InputError
from symbolic.sympy_bridge.outward import BETWEEN, PRIMITIVES, RELATIONS, limit
from symbolic.terms import build, tree
from symbolic.terms.binders import Extremum, Infinity, Integral, Limit, Series, SeriesProduct
from symbolic.terms.calls import Call, FunctionSymbol
from symbolic.terms.derived import Factorial
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.shapes import Shape, length
from symbolic.terms.tree import Node, Symbol

Matrix = Any  # SymPy has no annotations


class NoEntry(ArithmeticError):
    """A position or a range does not fit these sizes."""


def one(value: Any) -> Matrix:
    return sympy.Matrix([[value]])


def _each(function: Callable[..., Any], *operands: Matrix) -> Matrix:
    rows, columns = max((m.shape for m in operands), key=sum)
    return sympy.Matrix(rows, columns, lambda r, c: function(*(m[0] if len(m) == 1 else m[r, c] for m in operands)))


def _product(left: Matrix, right: Matrix) -> Matrix:
    return _each(sympy.Mul, left, right) if 1 in (len(left), len(right)) else left * right


def _det(matrix: Matrix) -> Any:
    return matrix.det(method="laplace")


def _inverse(matrix: Matrix) -> Matrix:
    return (matrix.adjugate(method="laplace") if len(matrix) > 1 else one(1)) / _det(matrix)


def example(function: FunctionSymbol, count: int, entry: int) -> sympy.Lambda:
    """A smooth, positive function of so many numbers, to stand for one entry of a function that has only a name."""
    inputs = sympy.symbols(f"t:{count}", cls=sympy.Dummy, real=True)
    seed = sum(function.name.encode()) + entry
    line = sympy.Add(*((1 + (seed + k * (entry + 1)) % 3) * t for k, t in enumerate(inputs)))
    return sympy.Lambda(inputs, 2 + sympy.sin(line + entry))


class Explicit:
    """`leaf` gives the matrix of a symbol. `bound` holds the values of indices, and of any other node that has one."""

    def __init__(
        self, sizes: Mapping[str, int], leaf: Callable[[Symbol], Matrix], bound: Mapping[Node, Matrix]
    ) -> None:
        self._sizes, self._leaf, self._bound = sizes, leaf, bound
        self._memo = dict(bound)

    def __call__(self, node: Node) -> Matrix:
        if node not in self._memo:
            self._memo[node] = self._unary(node) if isinstance(node, tree.Unary) else self._matrix(node)
        return self._memo[node]

    def _sides(self, shape: Shape) -> tuple[int, int]:
        return length(shape[0], self._sizes), length(shape[1], self._sizes)

    def _where(self, variable: Node, value: Any) -> Explicit:
        return Explicit(self._sizes, self._leaf, {**self._bound, variable: one(value)})

    def _matrix(self, node: Node) -> Matrix:
        match node:
            case tree.Number(value):
                return one(sympy.Rational(value.numerator, value.denominator))
            case tree.Pi():
                return one(sympy.pi)
            case Infinity(sign):
                return one(sign * sympy.oo)
            case tree.Size(name):
                return one(self._sizes[name])
            case Symbol():
                return self._leaf(node)
            case tree.Identity() | tree.Zeros() | tree.Ones():
                made = {tree.Identity: sympy.eye, tree.Zeros: sympy.zeros, tree.Ones: sympy.ones}[type(node)]
                return made(*self._sides(node.shape))
            case tree.Block():
                return sympy.Matrix.vstack(*(sympy.Matrix.hstack(*map(self, row)) for row in node.rows))
            case tree.Mul(factors):
                return reduce(_product, map(self, factors))
            case tree.Add() | tree.Hadamard() | tree.Div() | tree.Power():
                return _each(_ARITHMETIC[type(node)], *map(self, node.children))
            case tree.Apply(name, arg) if name not in PRIMITIVES:
                definition = FUNCTIONS[name].definition
                assert definition is not None
                return self(tree.Extreme("max", build.ZERO, arg) if name == "relu" else definition(arg))
            case tree.Apply(name, arg):
                return _each(PRIMITIVES[name], self(arg))
            case tree.Extreme(kind, left, right):
                return _each(_chooser(kind), self(left), self(right))
            case tree.Indicator(relation, left, right):
                holds = RELATIONS[relation]
                return _each(lambda a, b: sympy.Piecewise((1, holds(a, b)), (0, True)), self(left), self(right))
            case tree.Entry(arg, row, column):
                whole = self(arg)
                return whole[self._place(row, whole.rows), self._place(column, whole.cols)]
            case tree.Named(_, body):
                return self(body)
            case Factorial(arg):
                return _each(sympy.factorial, self(arg))
            case tree.Derived():
                return self(node.definition())
            case Call():
                return self._call(node)
        return self._binder(node)

    def _place(self, position: Node | None, side: int) -> slice:
        if position is None:
            return slice(None)
        if (at := self(position)[0]) not in range(1, side + 1):
            raise NoEntry
        return slice(int(at) - 1, int(at))

    def _unary(self, node: tree.Unary) -> Matrix:
        arg = self(node.arg)
        match node:
            case tree.Transpose():
                return arg.T
            case tree.Inverse():
                return _inverse(arg)
            case tree.PseudoInverse():  # at full rank, which almost every matrix has
                return _inverse(arg.T * arg) * arg.T if arg.rows >= arg.cols else arg.T * _inverse(arg * arg.T)
            case tree.MatrixPower(_, exponent):
                return reduce(_product, [arg] * exponent)
            case tree.Trace():
                return one(arg.trace())
            case tree.Det():
                return one(_det(arg))
            case tree.DiagMatrix():
                return sympy.diag(*arg)
            case tree.Diagonal():
                return arg.diagonal().T
            case tree.Total():
                return one(sum(arg))
            case tree.Norm(_, order):
                power = sympy.Rational(order.numerator, order.denominator)
                return one(sum((entry if order == 2 else abs(entry)) ** power for entry in arg) ** (1 / power))
        weights = _each(sympy.exp, arg)
        return weights / sum(weights) if isinstance(node, tree.Softmax) else one(sympy.log(sum(weights)))

    def _call(self, node: Call) -> Matrix:
        function, arguments = node.function, [self(argument) for argument in node.arguments]
        if function.is_sequence:
            steps = "_".join(str(argument[0]).replace("-", "m") for argument in arguments)
            return self._leaf(Symbol(f"{function.name}_{steps}", function.gives, function.properties))
        if function.is_entrywise:
            (t,), body = example(function, 1, 0).args
            return _each(sympy.Lambda(t, body.diff(t, node.orders[0])), arguments[0])
        numbers = [entry for argument in arguments for entry in argument]
        rows, columns = self._sides(function.gives)
        inputs = sympy.symbols(f"t:{len(numbers)}", cls=sympy.Dummy, real=True)
        value = sympy.Matrix(rows, columns, [example(function, len(inputs), k)(*inputs) for k in range(rows * columns)])
        unused = iter(inputs)
        for argument, order in zip(arguments, node.orders, strict=True):
            by = sympy.Matrix(*argument.shape, [next(unused) for _ in argument])
            for _ in range(order):
                value = derivative(value, by)
        return value.xreplace(dict(zip(inputs, numbers, strict=True)))

    def _binder(self, node: Node) -> Matrix:
        match node:
            case tree.Over(index, body, conditions):
                adds = isinstance(node, tree.Sum)
                total = sympy.zeros(*self._sides(node.shape)) if adds else one(1)
                for scope in (self._where(index, k + 1) for k in range(length(index.size, self._sizes))):
                    if (counts := sympy.Mul(*(scope(test)[0] for test in conditions))) != 0:
                        total = total + counts * scope(body) if adds else total * (1 - counts + counts * scope(body)[0])
                return total
            case Extremum(body, tree.Index() as index, sense, ()):
                terms = [self._where(index, k + 1)(body)[0] for k in range(length(index.size, self._sizes))]
                return one(reduce(_chooser(sense), terms))
            case Series() | SeriesProduct() if (ends := self._whole_ends(node)) is not None:
                terms = [self._where(node.variable, t)(node.body) for t in ends]
                if isinstance(node, Series):
                    return sum(terms, sympy.zeros(*self._sides(node.shape)))
                return reduce(_product, terms, sympy.eye(self._sides(node.shape)[0]))
            case Series() | SeriesProduct() | Integral():
                kind = BETWEEN[type(node)]
                t = sympy.Dummy(node.variable.name, real=True, integer=kind is not sympy.Integral or None)
                span = t, self(node.start)[0], self(node.stop)[0]
                return _each(lambda term: kind(term, span), self._where(node.variable, t)(node.body))
            case Limit(variable, point, side, body):
                t = sympy.Dummy(variable.name, real=True, integer=variable.has("integer") or None)
                return _each(lambda term: limit(term, t, self(point)[0], side), self._where(variable, t)(body))
        raise InputError("SymPy has no form for an optimum, an expectation or a derivative still to be worked out")

    def _whole_ends(self, node: Series | SeriesProduct) -> range | None:
        start, stop = self(node.start)[0], self(node.stop)[0]
        if not (start.is_Integer and stop.is_Integer) or stop - start > _LONGEST:
            return None
        if stop < start - 1:
            raise NoEntry
        return range(int(start), int(stop) + 1)


def _chooser(kind: str) -> Callable[[Any, Any], Any]:
    """SymPy's Max searches for an order between its arguments, which can take minutes."""
    holds = sympy.Ge if kind == "max" else sympy.Le
    return lambda a, b: sympy.Piecewise((a, holds(a, b)), (b, True))


def derivative(value: Matrix, by: Matrix) -> Matrix:
    """SymPy's scalar derivatives. A gradient has its variable's shape, and a Jacobian one row for each output."""
    if len(by) == 1:
        return value.applyfunc(lambda entry: entry.diff(by[0]))
    if len(value) == 1:
        return by.applyfunc(value[0].diff)
    return sympy.Matrix([[entry.diff(t) for t in by] for entry in value])


_LONGEST = 100  # terms of a range that are written out
_ARITHMETIC: dict[type[Node], Callable[..., Any]] = {
    tree.Add: sympy.Add,
    tree.Hadamard: sympy.Mul,
    tree.Div: lambda top, bottom: top / bottom,
    tree.Power: sympy.Pow,
}
