"""SymPy's scalar derivatives of a formula written out at small sizes, beside our result and finite differences."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import permutations, product
from math import prod
from typing import Any

import numpy as np
import sympy

from outcomes.budget import OutOfBudget
from outcomes.errors import InputError
from symbolic.calculus.methods import work_out
from symbolic.calculus.opinion import ScalarDerivative, SecondOpinion
from symbolic.printing.written import Written
from symbolic.sympy_bridge.counted import counted
from symbolic.sympy_bridge.explicit import Explicit, Matrix, derivative, one
from symbolic.sympy_bridge.inward import with_names
from symbolic.terms import build, tree
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.shapes import length, summands
from symbolic.terms.tree import Derivative, Node, Symbol
from symbolic.terms.walk import free_indices, nodes
from symbolic.values.points import conform

MOST_ENTRIES = 64  # of one vector or matrix
MOST_WORK = 3_000_000

_LONGEST = 400  # parts of an expression that is shown
_MOST_SIZES, _MOST_POINTS = 12, 12
_DIGITS, _STEP = 50, sympy.Rational(1, 10**12)


def second_opinion(goal: Derivative, result: Node) -> SecondOpinion:
    """Raises InputError if the formula is too large to write out, or exists at none of the points tried."""
    formula, result = work_out(goal.arg), work_out(result)

    def search() -> SecondOpinion:
        random = np.random.default_rng(0)
        for sizes in _small_sizes(formula, result, goal.variable):
            for attempt in range(_MOST_POINTS):
                try:
                    trial = _Trial(goal, formula, result, sizes, random, attempt)
                except (ArithmeticError, TypeError):  # TypeError: a value that is not real is compared
                    continue
                return trial.opinion()
        raise InputError("the formula exists at none of the small points that were tried for SymPy")

    try:
        return counted(search, MOST_WORK)
    except OutOfBudget:
        raise InputError("written out, this formula is too long for SymPy", hint="Use the usual method.") from None


def _small_sizes(*roots: Node) -> Iterator[dict[str, int]]:
    """Sizes from 2 on, unequal as far as four go, with the smallest matrices to invert first."""
    parts = list(nodes(*roots))
    dims = {dim for node in parts for dim in node.shape} | {i.size for i in parts if isinstance(i, tree.Index)}
    letters = {part for dim in dims for part in summands(dim) if isinstance(part, str)}
    letters |= {node.name for node in parts if isinstance(node, tree.Size)}
    inverted = [node.arg.shape[0] for node in parts if isinstance(node, tree.Inverse | tree.Det)]
    values = [2 + k % 3 for k in range(len(letters))]
    orders = sorted(set(permutations(values))) if len(letters) < 7 else [tuple(values)]
    choices = [dict(zip(sorted(letters), order, strict=True)) for order in orders]
    if any(prod(length(dim, choices[0]) for dim in node.shape) > MOST_ENTRIES for node in parts):
        raise InputError(
            "these sizes are too large to write out for SymPy", hint="Declare them as letters: 'X: n x d'."
        )
    yield from sorted(choices, key=lambda sizes: sum(length(dim, sizes) ** 3 for dim in inverted))[:_MOST_SIZES]


def _entries(node: Node, rows: int, columns: int) -> list[Node]:
    sides = ([build.number(k + 1) for k in range(side)] if side > 1 else [None] for side in (rows, columns))
    return [node] if node.is_scalar else [tree.Entry(node, *at) for at in product(*sides)]


class _Trial:
    """One point. Making it raises an error if the formula or the result does not exist there."""

    def __init__(
        self, goal: Derivative, formula: Node, result: Node, sizes: dict[str, int], random: Any, attempt: int
    ) -> None:
        self._goal, self._formula, self._sizes, self._random = goal, formula, sizes, random
        self._low, self._high = ((-1.0, 1.0), (0.1, 0.9), (0.02, 0.2), (1.0, 3.0))[attempt % 4]
        self._values: dict[Node, Matrix] = {}
        self._names: dict[Node, Any] = {}
        indices = enumerate(free_indices(goal), attempt // 4)
        self._indices: dict[Node, Matrix] = {i: one(1 + k % length(i.size, sizes)) for k, i in indices}
        self._whole = goal.variable
        while isinstance(self._whole, tree.Transpose | tree.Entry):
            self._whole = self._whole.arg
        self._centre = self._numbers({})(self._whole)
        self._ours = [float(entry) for entry in self._numbers({})(result).evalf(_DIGITS)]
        if not np.isfinite([*self._ours, *map(float, self._numbers({})(formula).evalf(_DIGITS))]).all():
            raise ArithmeticError

    def _value(self, symbol: Symbol) -> Matrix:
        if symbol not in self._values:
            shape = [length(dim, self._sizes) for dim in symbol.shape]
            if symbol.properties & {"integer", "natural"}:
                self._values[symbol] = sympy.Matrix(self._random.integers(2, 4, shape))
            else:
                drawn = conform(symbol, self._random.uniform(self._low, self._high, shape))
                self._values[symbol] = sympy.Matrix(drawn).applyfunc(
                    lambda v: sympy.Float(v, _DIGITS) if v % 1 else int(v)
                )
        return self._values[symbol]

    def _numbers(self, moved: Mapping[Node, Matrix]) -> Explicit:
        return Explicit(self._sizes, self._value, {**self._indices, **moved})

    def _symbols(self, symbol: Symbol) -> Matrix:
        if symbol.properties & {"integer", "natural", "subset"}:
            return self._value(symbol)
        rows, columns = self._value(symbol).shape
        names = [
            self._names.setdefault(entry, sympy.Symbol(f"s_{len(self._names):04}", real=True))
            for entry in _entries(symbol, rows, columns)
        ]
        return sympy.Matrix(rows, columns, names)

    def opinion(self) -> SecondOpinion:
        goal, whole = self._goal, self._whole
        variable = whole if isinstance(whole, Symbol) else build.symbol(getattr(whole, "name", "z"), *whole.shape)
        self._values[variable] = self._centre
        own = self._symbols(variable)
        entries = sympy.diag(*own.diagonal()) if variable.has("diagonal") else own
        written = Explicit(self._sizes, self._symbols, {**self._indices, whole: entries})
        formula = found = written(self._formula)
        by = Explicit(self._sizes, self._symbols, {**self._indices, whole: own})(goal.variable)
        mirror = dict(zip(own, own.T, strict=True)) if variable.has("symmetric") else {}
        for _ in range(goal.order):
            slope = derivative(found, by)
            found = (slope + derivative(found, by.xreplace(mirror))) / 2 if mirror else slope
        point = {name: self._numbers({})(node)[0] for node, name in self._names.items()}
        differences = self._differences(entries, mirror, by, point)
        parts = {name: node for node, name in self._names.items()}
        asked = [
            reduce(lambda inner, name: Derivative(inner, parts[name], 1, None), names, output)
            for output in _entries(goal.arg, *formula.shape)
            for names in product(by, repeat=goal.order)
        ]
        rows = [
            ScalarDerivative(Written(left), self._shown(slope), float(slope.xreplace(point)), ours, float(rate))
            for left, slope, ours, rate in zip(asked, found, self._ours, differences, strict=True)
        ]
        functions = [f.name for f in nodes(self._formula) if isinstance(f, FunctionSymbol) and not f.is_sequence]
        sizes = self._sizes | {i.name: int(at[0]) for i, at in self._indices.items() if isinstance(i, tree.Index)}
        return SecondOpinion(
            sizes, self._shown(formula[0]) if len(formula) == 1 else None, tuple(functions), tuple(rows)
        )

    def _differences(
        self, entries: Matrix, mirror: Mapping[Any, Any], by: Matrix, point: Mapping[Any, Any]
    ) -> list[Any]:
        """Central differences of the formula's values, entry by entry in the order of the derivative's."""

        def rate(names: tuple[Any, ...]) -> Matrix:
            terms = []
            for signs in product((1, -1), repeat=len(names)):
                moved = dict(point)
                for name, sign in zip(names, signs, strict=True):
                    for half in (name, mirror.get(name, name)):
                        moved[half] += sign * _STEP / 2
                value = self._numbers({self._whole: entries.xreplace(moved)})(self._formula)
                terms.append(prod(signs) * value.evalf(_DIGITS))
            return sum(terms[1:], terms[0]) / (2 * _STEP) ** len(names)

        rates = [rate(names) for names in product(by, repeat=self._goal.order)]
        return [each[k] for k in range(len(rates[0])) for each in rates]

    def _shown(self, expression: Any) -> Written | None:
        parts = sympy.preorder_traversal(expression)
        if sum(1 for _ in zip(range(_LONGEST + 1), parts, strict=False)) > _LONGEST:
            return None
        try:
            return Written(with_names(expression, self._names))
        except InputError:
            return None
