"""The value of a formula at values that a user gives."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from outcomes.errors import InputError
from symbolic.terms.shapes import SCALAR, Dim, is_matrix, summands, with_article
from symbolic.terms.tree import Index, Node, Symbol
from symbolic.values.arithmetic import FLOATS, Arithmetic, Array, Unsure
from symbolic.values.program import Program
from symbolic.values.sizes import is_large, length

MAX_ENTRIES = 300_000_000


def evaluate(
    node: Node, values: Mapping[str, Any], arithmetic: Arithmetic = FLOATS, known: Mapping[str, Symbol] | None = None
) -> Array:
    """The value of a tree: a scalar has no axis, a vector one, and a matrix two. Where it does not exist, it is nan.

    Sizes come from the values, those of `known` symbols that the tree lacks included, or from a value named like the
    size. A free index takes the value under its name, counted from 1; each one without a value adds a leading axis.
    A value named like a large fixed size, as in `{"784": 2}`, stands in for that size.

    >>> from symbolic.terms.build import mul, symbol
    >>> evaluate(mul(symbol("A", "m", "n"), symbol("x", "n")), {"A": [[1, 2], [3, 4]], "x": [1, -1]})
    array([-1., -1.])
    """
    program = Program(node)
    if missing := [symbol.name for symbol in program.symbols if symbol.name not in values]:
        raise InputError(f"no value was given for {', '.join(missing)}")
    matrices = {symbol: _matrix(symbol, values[symbol.name], arithmetic) for symbol in program.symbols}
    stand_ins = {k: _whole(k, v) for k, v in values.items() if str(k).isdigit() and is_large(int(k))}
    sizes = _sizes(matrices, stand_ins)
    if any(letter not in sizes for letter in program.letters):
        others = [symbol for name, symbol in (known or {}).items() if name in values and symbol not in matrices]
        stated = {
            letter: _whole(letter, values[letter]) for letter in program.letters if letter in values.keys() - sizes
        }
        sizes = _sizes(matrices | {s: _matrix(s, values[s.name], arithmetic) for s in others}, stated | stand_ins)
    if unknown := [letter for letter in program.letters if letter not in sizes]:
        raise InputError(f"the values do not fix the size {unknown[0]}", hint=f"Add a value named {unknown[0]}.")
    if program.entries(sizes) > MAX_ENTRIES:
        raise InputError(f"at these sizes the formula takes over {MAX_ENTRIES:,} numbers to compute")
    try:
        (value,) = program.run(sizes, {symbol.name: matrix[None] for symbol, matrix in matrices.items()}, arithmetic)
    except Unsure:
        raise InputError("at these values the formula is too large, or too near a jump, to compute exactly") from None
    chosen = [_position(index, values, sizes) for index in program.indices]
    sides = [0 if side == 1 else slice(None) for side in node.shape]
    return np.array(program.spread(value, sizes, 1)[(0, *chosen, *sides)], dtype=arithmetic.dtype)


def _matrix(symbol: Symbol, value: Any, arithmetic: Arithmetic) -> Array:
    """A value with two axes. A vector may come flat, or as the column or row that it is."""
    try:
        if value is None or np.iscomplexobj(value):
            raise TypeError
        if arithmetic.dtype is float:
            array = np.asarray(value, dtype=float)
        else:
            exact = np.frompyfunc(lambda v: arithmetic.number(Fraction(str(v))), 1, 1)
            array = np.asarray(exact(np.asarray(value, dtype=object)), dtype=object)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"the value of {symbol.name} is not a real number or a regular array of them") from None
    if array.size and array.ndim == 2:
        return array
    if array.size and array.ndim < 2 and (array.size == 1 or not (is_matrix(symbol.shape) or symbol.shape == SCALAR)):
        return array.reshape((-1, 1) if symbol.shape[1] == 1 else (1, -1))
    raise InputError(f"{symbol.name} is {with_article(symbol.shape)}, but its value has shape {array.shape}")


def _sizes(matrices: Mapping[Symbol, Array], stated: Mapping[str, int] | None = None) -> dict[str, int]:
    sizes = dict(stated or {})
    sides: list[tuple[Dim, int, Symbol]] = [
        (dim, side, symbol)
        for symbol in matrices
        for dim, side in zip(symbol.shape, matrices[symbol].shape, strict=True)
    ]
    for dim, side, symbol in sorted(sides, key=lambda row: len(summands(row[0]))):
        unknown = [part for part in summands(dim) if isinstance(part, str) and part not in sizes]
        if len(set(unknown)) > 1:
            continue
        if unknown:
            sizes[unknown[0]] = max(1, (side - length(dim, sizes | {unknown[0]: 0})) // len(unknown))
        if length(dim, sizes) != side:
            where = f" with {dim} = {length(dim, sizes)}" if isinstance(dim, str) else ""
            rows, columns = matrices[symbol].shape
            raise InputError(
                f"{symbol.name} is {with_article(symbol.shape)}{where}, but its value is {rows} x {columns}"
            )
    return sizes


def _whole(name: str, value: Any) -> int:
    try:
        if int(value) == value and value >= 1:
            return int(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"the value of {name} must be a whole number from 1")


def _position(index: Index, values: Mapping[str, Any], sizes: Mapping[str, int]) -> int | slice:
    if index.name not in values:
        return slice(None)
    position, last = _whole(index.name, values[index.name]), length(index.size, sizes)
    if position > last:
        raise InputError(f"{index.name} runs from 1 to {last}, but its value is {position}")
    return position - 1
