"""From SymPy to trees. A 1 x 1 matrix is a scalar, and indices, which count from 0 in SymPy, count from 1 here."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import reduce
from itertools import chain, count
from typing import Any

import sympy
from sympy.matrices.expressions import DiagMatrix, DiagonalMatrix, DiagonalOf, MatrixSlice
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from outcomes.errors import InputError
from symbolic.printing.written import Written
from symbolic.reader import Given, redeclared
from symbolic.sympy_bridge.outward import PRIMITIVES, RELATIONS
from symbolic.terms import build, tree, walk
from symbolic.terms.derived import Binomial, Factorial
from symbolic.terms.glossary import Glossary
from symbolic.terms.names import GREEK
from symbolic.terms.shapes import Dim, Shape, ShapeError, total
from symbolic.terms.tree import Node

Scope = Mapping[Any, Node]  # what each bound variable stands for

_FUNCTIONS = {function: name for name, function in PRIMITIVES.items()}
_RELATIONS = {kind: relation for relation, kind in RELATIONS.items()}
_SPELLED_OUT = {ord(letter): word for word, letter in GREEK.items()}
_NAME = re.compile(r"[A-Za-z]+(_[A-Za-z0-9]+)*")
_WRAPPERS: dict[type, type[tree.Unary]] = {
    sympy.Trace: tree.Trace,
    sympy.Determinant: tree.Det,
    DiagMatrix: tree.DiagMatrix,
    DiagonalOf: tree.Diagonal,
}


def from_sympy(expr: Any, given: str | Given | Glossary = "") -> Written:
    """The formula of a SymPy expression. `given` adds what SymPy cannot say, such as `A symmetric`.

    >>> n = sympy.Symbol("n")
    >>> A, x = sympy.MatrixSymbol("A", n, n), sympy.MatrixSymbol("x", n, 1)
    >>> from_sympy(x.T * A * x)
    Formula('x^T A x', given='x: n; A: n x n')
    """
    expr = expr.as_immutable() if isinstance(expr, sympy.MatrixBase) else expr
    try:
        node = _Importer(expr).convert(expr, {})
    except ShapeError as error:
        raise InputError(f"in this SymPy expression, {error}") from None
    except RecursionError:
        raise InputError("this SymPy expression is nested too deeply") from None
    return redeclared(Written(node, Glossary({symbol.name: symbol for symbol in walk.symbols(node)})), given)


def with_names(expr: Any, names: Mapping[Node, Any]) -> Node:
    """The tree of a scalar expression whose symbols stand for these nodes."""
    return _Importer(expr).convert(expr, {symbol: node for node, symbol in names.items()})


def _refusal(expr: Any, reason: str = "has no meaning here") -> InputError:
    text = str(expr)
    shown = text if len(text) <= 60 else text[:57] + "..."
    return InputError(f"SymPy's {type(expr).__name__} {reason}: {shown}")


def _name(symbol: Any) -> str:
    name = re.sub(r"[\\{}]", "", symbol.name).translate(_SPELLED_OUT)
    name = re.sub(r"^([A-Za-z]+)(?=\d)", r"\1_", name)  # x1 is x_1, as it is in text
    if not _NAME.fullmatch(name):
        raise _refusal(symbol, "needs a name of letters, digits and underscores")
    return name


def _dim(expr: Any) -> Dim:
    parts: list[Dim] = []
    for term, times in (expr + sympy.S.Zero).as_coefficients_dict().items():
        if not (times.is_Integer and times > 0 and (term == 1 or (term.is_Symbol and times < 100))):
            raise InputError(f"a size is a symbol, a whole number from 1, or a sum of those, and {expr} is not")
        parts += [int(times)] if term == 1 else [_name(term)] * int(times)
    return total(parts)


def _shape(expr: Any) -> Shape:
    return _dim(expr.shape[0]), _dim(expr.shape[1])


def _matrix_power(base: Node, exponent: int) -> Node:
    if exponent == 0:
        return build.identity(base.shape[0])
    base = tree.Inverse(base) if exponent < 0 else base
    return base if abs(exponent) == 1 else tree.MatrixPower(base, abs(exponent))


def _pick(whole: Node, row: Node | None, column: Node | None) -> Node:
    row, column = (None if size == 1 else side for side, size in zip((row, column), whole.shape, strict=True))
    return whole if row is None and column is None else tree.Entry(whole, row, column)


def _guarded(term: Any, neutral: int) -> tuple[Any, Any]:
    """A term of a sum or product, and the condition under which it counts."""
    if isinstance(term, sympy.Piecewise) and [tuple(branch) for branch in term.args[1:]] == [(neutral, sympy.true)]:
        return term.args[0].expr, term.args[0].cond
    return term, sympy.true


class _Importer:
    def __init__(self, root: Any) -> None:
        parts = list(sympy.preorder_traversal(root))
        extents = [side for part in parts if isinstance(part, sympy.MatrixSymbol) for side in part.shape]
        self.sizes = {symbol for side in extents for symbol in side.free_symbols}
        for part in parts:
            if isinstance(part, sympy.Identity | sympy.OneMatrix | sympy.ZeroMatrix | sympy.FunctionMatrix):
                self.sizes |= sympy.Tuple(*part.shape).free_symbols
            elif isinstance(part, sympy.Sum | sympy.Product):
                self.sizes |= {s for limit in part.limits for s in limit[-1].free_symbols & root.free_symbols}
        self.named: dict[str, Any] = {}
        for symbol in sorted(root.free_symbols | self.sizes, key=str):
            if hasattr(symbol, "name") and self.named.setdefault(_name(symbol), symbol) != symbol:
                raise InputError(f"two different SymPy symbols are both named {_name(symbol)}")
        self.memo: dict[Any, Node] = {}

    def letters(self, scope: Scope) -> Iterator[str]:
        """Names for an index that mean nothing else here."""
        used = {index.name for index in walk.free_indices(*scope.values())} | set(self.named)
        return (name for name in chain("ijklpqrst", (f"i{k}" for k in count(1))) if name not in used)

    def convert(self, expr: Any, scope: Scope) -> Node:
        key = expr, *scope.items()
        if key not in self.memo:
            is_array = isinstance(expr, sympy.MatrixExpr | MatrixElement | sympy.Trace | sympy.Determinant)
            self.memo[key] = scope.get(expr) or (self.array if is_array else self.scalar)(expr, scope)
        return self.memo[key]

    def all(self, exprs: Any, scope: Scope) -> list[Node]:
        return [self.convert(expr, scope) for expr in exprs]

    def scalar(self, expr: Any, scope: Scope) -> Node:
        """A scalar expression; inside `applyfunc`, the same on each entry."""
        match expr:
            case sympy.Rational() | sympy.Float():
                return build.number(Fraction(repr(float(expr))) if expr.is_Float else Fraction(expr.p, expr.q))
            case _ if expr in (sympy.pi, sympy.E):
                return tree.Pi() if expr == sympy.pi else tree.Apply("exp", build.ONE)
            case sympy.Symbol() if expr in self.sizes:
                return tree.Size(_name(expr))
            case sympy.Symbol() if expr.is_real is not False and expr.is_commutative:
                return build.symbol(_name(expr), properties=["positive"] if expr.is_positive else [])
            case sympy.Add():
                return build.add(*self.all(expr.as_ordered_terms(), scope))
            case sympy.Mul() | sympy.Pow() if sympy.fraction(expr, exact=True)[1].is_Rational is False:
                top, bottom = sympy.fraction(expr, exact=True)
                return build.div(self.convert(top, scope), self.convert(bottom, scope))
            case sympy.Mul():
                return build.hadamard(*self.all(expr.as_ordered_factors(), scope))
            case sympy.Pow():
                base, exponent = self.all(expr.args, scope)
                return tree.Apply("sqrt", base) if exponent is build.HALF else tree.Power(base, exponent)
            case sympy.factorial():
                return Factorial(self.convert(expr.args[0], scope))
            case sympy.binomial():
                return Binomial(*self.all(expr.args, scope))
            case sympy.Max() | sympy.Min():
                larger = isinstance(expr, sympy.Max)
                return reduce(lambda a, b: tree.Extreme("max" if larger else "min", a, b), self.all(expr.args, scope))
            case sympy.Heaviside():
                arg, at_zero = self.all(expr.args, scope)
                above = tree.Indicator(">=" if at_zero is build.ONE else ">", arg, build.ZERO)
                tie = build.mul(at_zero, tree.Indicator("=", arg, build.ZERO))
                return above if at_zero in (build.ZERO, build.ONE) else build.add(above, tie)
            case sympy.KroneckerDelta():
                return self.truth(sympy.Eq(*expr.args[:2]), scope)
            case sympy.Piecewise():
                return self.piecewise(expr, scope)
            case sympy.Sum() | sympy.Product():
                kind, neutral = (tree.Sum, 0) if isinstance(expr, sympy.Sum) else (tree.Product, 1)
                return self.over(kind, *_guarded(expr.function, neutral), expr.limits, scope)
            case sympy.Derivative():
                node = self.convert(expr.expr, scope)
                for variable, order in expr.variable_count:
                    for _ in range(int(order)):
                        node = tree.Derivative(node, self.convert(variable, scope), 1, None)
                return node
            case _ if type(expr) in _FUNCTIONS:
                return tree.Apply(_FUNCTIONS[type(expr)], self.convert(expr.args[0], scope))
        raise _refusal(expr)

    def array(self, expr: Any, scope: Scope) -> Node:
        match expr:
            case sympy.MatrixSymbol():
                return build.symbol(_name(expr), *_shape(expr))
            case sympy.Identity():
                return build.identity(_shape(expr)[0])
            case sympy.ZeroMatrix():
                return build.zeros(_shape(expr))
            case sympy.OneMatrix():
                return build.ones(_shape(expr))
            case sympy.ImmutableMatrix() | sympy.ImmutableSparseMatrix() | sympy.BlockMatrix() if 0 not in expr.shape:
                grid = expr.blocks if isinstance(expr, sympy.BlockMatrix) else expr
                entries = self.all(grid, scope)
                return entries[0] if len(entries) == 1 else tree.Block(tuple(entries), int(grid.cols))
            case sympy.MatAdd():
                return build.add(*self.all(expr.args, scope))
            case sympy.MatMul():
                return build.mul(*self.all(expr.args, scope))
            case sympy.HadamardProduct():
                return build.hadamard(*self.all(expr.args, scope))
            case sympy.HadamardPower():
                return build.power(self.convert(expr.base, scope), self.convert(expr.exp, scope))
            case sympy.Transpose() | sympy.Adjoint():
                return build.transpose(self.convert(expr.arg, scope))
            case sympy.MatPow() if expr.shape == (1, 1):
                return build.power(self.convert(expr.base, scope), self.convert(expr.exp, scope))
            case sympy.MatPow() if expr.exp.is_Integer:
                return _matrix_power(self.convert(expr.base, scope), int(expr.exp))
            case DiagonalMatrix() if expr.rows == expr.cols:
                return tree.DiagMatrix(tree.Diagonal(self.convert(expr.arg, scope)))
            case _ if type(expr) in _WRAPPERS:
                arg = self.convert(expr.args[0], scope)
                return arg if arg.is_scalar else _WRAPPERS[type(expr)](arg)
            case ElementwiseApplyFunction():
                arg, entry = self.convert(expr.expr, scope), sympy.Dummy("t", real=True)
                result = self.convert(expr.function(entry), {**scope, entry: arg})
                return result if result.shape == arg.shape else build.mul(result, build.ones(arg.shape))
            case MatrixElement():
                whole = self.convert(expr.parent, scope)
                row, column = (self.position(p, size, scope) for p, size in zip(expr.indices, whole.shape, strict=True))
                return _pick(whole, row, column)
            case MatrixSlice():
                return self.slice(expr, scope)
            case sympy.FunctionMatrix():
                return self.by_entries(expr, scope)
        raise _refusal(expr)

    def position(self, expr: Any, size: Dim, scope: Scope) -> Node | None:
        if size == 1:
            return None
        expr += sympy.S.Zero  # a Python int becomes SymPy's
        if expr.is_Integer and expr >= 0:
            return build.number(int(expr) + 1)
        if isinstance(index := scope.get(expr + 1), tree.Index):
            return index
        if expr.is_Symbol and expr not in scope and expr not in self.sizes:
            return tree.Index(_name(expr), size)
        raise InputError(f"a position in a SymPy matrix must be a whole number from 0 or an index, and {expr} is not")

    def slice(self, expr: Any, scope: Scope) -> Node:
        whole = self.convert(expr.parent, scope)
        sides = []
        for (start, stop, step), size in zip((expr.rowslice, expr.colslice), whole.shape, strict=True):
            if step != 1 or not (stop - start == 1 or (start == 0 and _dim(stop) == size)):
                raise _refusal(expr, "must be one whole row or column")
            sides.append(self.position(start, size, scope) if stop - start == 1 else None)
        return _pick(whole, *sides)

    def counting(self, variable: Any, first: Any, size: Dim, scope: Scope) -> tuple[tree.Index, Scope]:
        """A new index, and the scope in which `variable`, starting from `first`, goes along with it."""
        index = tree.Index(next(self.letters(scope)), size)
        value = build.add(index, self.convert(first - 1, scope)) if first != 1 else index
        inner = {old: new for old, new in scope.items() if variable not in old.free_symbols}
        return index, {**inner, variable: value, variable + 1 - first: index}

    def over(self, kind: type[tree.Over], term: Any, condition: Any, limits: Any, scope: Scope) -> Node:
        """A sum or product of the terms that meet a condition. SymPy lists the outermost limit last."""
        variable, first, last = limits[-1]
        outer = scope.get(last - first + 1), scope.get(last - first + 2)
        bound = next((found for found in outer if isinstance(found, tree.Index)), None)
        index, inner = self.counting(variable, first, bound.size if bound else _dim(last - first + 1), scope)
        conditions: list[Node] = [tree.Indicator("<=" if bound is outer[0] else "<", index, bound)] if bound else []
        if len(limits) > 1:
            return kind(index, self.over(kind, term, condition, limits[:-1], inner), tuple(conditions))
        for part in sympy.ordered(sympy.And.make_args(condition) - {sympy.true}):
            truth = self.truth(part, inner)
            conditions.append(truth if isinstance(truth, tree.Indicator) else tree.Indicator(">", truth, build.ZERO))
        return kind(index, self.convert(term, inner), tuple(conditions))

    def by_entries(self, expr: Any, scope: Scope) -> Node:
        """A matrix given by a function of its positions: the sum of its entries, each times its unit matrix."""
        (row, column), entry = expr.lamda.variables, expr.lamda.expr
        if isinstance(entry, sympy.Sum):  # the entries of a sum of matrices
            term, condition = _guarded(entry.function, 0)
            if isinstance(term, MatrixElement) and term.indices == (row, column):
                rest = sympy.Tuple(term.parent, condition, *entry.limits)
                if term.parent.shape == expr.shape and not rest.has(row, column):
                    return self.over(tree.Sum, term.parent, condition, entry.limits, scope)
        indices: list[tree.Index] = []
        units: list[Node] = []
        for variable, size in zip((row, column), _shape(expr), strict=True):
            if size == 1:
                entry = entry.subs(variable, 0)
                units.append(build.ONE)
            else:
                index, scope = self.counting(variable, sympy.S.Zero, size, scope)
                indices.append(index)
                units.append(tree.Entry(tree.Identity(size), None, index))
        term = build.mul(self.convert(entry, scope), units[0], build.transpose(units[1]))
        return reduce(lambda body, index: tree.Sum(index, body, ()), reversed(indices), term)

    def truth(self, condition: Any, scope: Scope) -> Node:
        """1 where a condition holds, and 0 elsewhere."""
        if type(condition) in _RELATIONS:
            left, right = self.all(condition.args, scope)
            return tree.Indicator(_RELATIONS[type(condition)], left, right)
        match condition:
            case sympy.And():
                return build.hadamard(*(self.truth(part, scope) for part in condition.args))
            case sympy.Or():
                return build.sub(build.ONE, self.truth(sympy.And(*map(sympy.Not, condition.args)), scope))
            case sympy.Not():
                return build.sub(build.ONE, self.truth(condition.args[0], scope))
            case sympy.ITE():
                return self.truth(condition.to_nnf(), scope)
            case _ if condition in (sympy.true, sympy.false):
                return build.number(int(condition == sympy.true))
        raise _refusal(condition)

    def piecewise(self, expr: Any, scope: Scope) -> Node:
        """Each branch times the indicator of its case, so every branch must exist wherever the whole is used."""
        if expr.args[-1].cond != sympy.true:
            raise _refusal(expr, "needs a last branch for all other cases")
        terms: list[Node] = []
        earlier: list[Any] = []
        for value, condition in expr.args:
            if value != 0:
                cases = [self.truth(case, scope) for case in [*map(sympy.Not, earlier), condition]]
                terms.append(build.hadamard(*cases, self.convert(value, scope)))
            earlier.append(condition)
        return build.add(*terms)
