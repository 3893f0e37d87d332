"""What a term means: its exact value once the unknowns have values. The kernel's algebra has no part in it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np
import sympy

from proofs.library.calculus.terms import BINDERS, ORDERS, Space, Symbol, Term

# By name: a number, an array or a set, and for a family a mapping from its index. A space's name gives its dimension.
Values = Mapping[str, Any]

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "negative": operator.neg,
    "*": lambda t, other: other * t,
    "/": lambda a, b: a / b if b != 0 else sympy.S.Zero,
    "square": lambda a: sympy.expand(a * a),
    "dot": lambda u, v: sympy.expand(sum(u * v)),
    "norm": lambda v: sympy.sqrt(sympy.expand(sum(v * v))),
    "pair": np.append,
    "apply": operator.matmul,
    "adjoint": np.transpose,
    "below": lambda n: range(n),
    "upto": lambda n: range(1, n + 1),
    "size": lambda domain: sympy.Integer(len(domain)),
    "in": lambda member, domain: int(member) in domain,
    "=": lambda a, b: all(sympy.expand(entry) == 0 for entry in np.ravel(a - b)),
}
_COMPARISONS = dict(zip(ORDERS, (operator.le, operator.lt, operator.ge, operator.gt), strict=True))


def evaluate(term: Term, values: Values) -> Any:
    """A SymPy number, an array of them, a set of ints, or for a claim a bool.

    >>> from proofs.library.language import norm, unknown
    >>> evaluate(norm(unknown("v", Space("d"))), {"v": [1, 2]})
    sqrt(5)
    """
    if term.op in BINDERS:
        index, domain, body = term.parts
        assert isinstance(index.leaf, Symbol)
        each = [evaluate(body, {**values, index.leaf.name: member}) for member in evaluate(domain, values)]
        return all(each) if term.op == "all" else reduce(operator.add, each, _zero(term, values))
    parts = [evaluate(part, values) for part in term.parts]
    if isinstance(term.leaf, Symbol):
        value = reduce(lambda family, index: family[int(index)], parts, values[key(term.leaf)])
        return value if term.sort == "set" else _exact(value)
    if term.leaf is not None:
        return _zero(term, values) if term.op == "zero" else _exact(term.leaf)
    if term.op in ORDERS:
        return bool(_COMPARISONS[term.op](sympy.expand(parts[0] - parts[1]), 0))
    return _OPERATIONS[term.op](*parts)


def key(symbol: Symbol) -> str:
    """An unknown's name in `Values`. A family's has a `_` for each index, so that `i_k` is not `i`."""
    return symbol.name + "_" * symbol.indices


def _zero(term: Term, values: Values) -> Any:
    if not isinstance(term.sort, Space):
        return sympy.S.Zero
    dimension = 0 if term.sort.name == "0" else values[term.sort.name]
    return np.full(dimension + term.sort.extra, sympy.S.Zero)


def _exact(value: Any) -> Any:
    if np.ndim(value):
        return np.array([_exact(entry) for entry in value], dtype=object)
    return value if isinstance(value, sympy.Expr) else sympy.Rational(value)
