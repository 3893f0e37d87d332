"""Weights that make some polynomials add up to 0: found in floats, and then solved for exactly."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import lcm

import numpy as np

from numeric.linear import echelon
from outcomes.budget import spend
from symbolic.index.forms import Form, Monomial

_MOST_ENTRIES = 600_000  # of the matrix


def cancelling(columns: Sequence[Form], strict: Sequence[bool]) -> dict[int, Fraction] | None:
    """Positive weights for some columns, of which one at least is strict."""
    kept = _cancellable(columns)
    if not any(strict[k] for k in kept):
        return None
    from scipy.optimize import nnls

    rows = {monomial: row for row, monomial in enumerate(dict.fromkeys(m for k in kept for m in columns[k]))}
    if len(rows) * len(kept) > _MOST_ENTRIES:
        return None
    spend(10 + len(rows) * len(kept) * min(len(rows), len(kept)) // 20_000)
    matrix = np.zeros((len(rows) + 1, len(kept)))
    for place, k in enumerate(kept):
        largest = max((abs(Fraction(c)) for c in columns[k].values()), default=Fraction(1))
        for monomial, coefficient in columns[k].items():
            matrix[rows[monomial], place] = coefficient / largest
        matrix[-1, place] = strict[k]
    target = np.zeros(len(rows) + 1)
    target[-1] = 1
    try:
        weights, residual = nnls(matrix, target)
    except (RuntimeError, np.linalg.LinAlgError):
        return None
    if residual > 1e-7:
        return None
    for least in (1e-9, 0):
        used = [k for k, weight in zip(kept, weights, strict=True) if weight > least * weights.max()]
        if found := _exactly({k: columns[k] for k in used}, strict):
            return found
    return None


def _cancellable(columns: Sequence[Form]) -> list[int]:
    """The columns that are left when those with a term that nothing can cancel are dropped, again and again."""
    holders: dict[tuple[Monomial, bool], list[int]] = {}
    for k, column in enumerate(columns):
        for monomial, coefficient in column.items():
            holders.setdefault((monomial, coefficient > 0), []).append(k)
    spend(len(holders) // 4)
    left = Counter({term: len(found) for term, found in holders.items()})
    doomed = [k for (monomial, side), found in holders.items() if not left[monomial, not side] for k in found]
    dropped: set[int] = set()
    while doomed:
        if (k := doomed.pop()) not in dropped:
            dropped.add(k)
            for monomial, coefficient in columns[k].items():
                left[monomial, coefficient > 0] -= 1
                if not left[monomial, coefficient > 0]:
                    doomed += holders.get((monomial, coefficient < 0), ())
    return [k for k in range(len(columns)) if k not in dropped]


def _exactly(columns: dict[int, Form], strict: Sequence[bool]) -> dict[int, Fraction] | None:
    monomials = list(dict.fromkeys(monomial for column in columns.values() for monomial in column))
    spend(len(monomials) * len(columns) ** 2 // 100)
    scales = [lcm(*(c.denominator for c in column.values())) for column in columns.values()]
    rows = [
        [int(column.get(m, 0) * s) for column, s in zip(columns.values(), scales, strict=True)] + [0] for m in monomials
    ]
    bits = max(abs(entry).bit_length() for row in rows for entry in row) if rows else 0
    spend(len(rows) * len(columns) ** 2 * (bits * len(columns) // 2048) ** 2 // 100)  # the entries grow with each pivot
    rows.append([int(strict[k]) for k in columns] + [1])
    reduced, pivots = echelon(np.array(rows, dtype=object))
    if len(columns) in pivots:
        return None
    keys = list(columns)
    found = {keys[p]: Fraction(row[-1] * scales[p], row[p]) for row, p in zip(reduced, pivots, strict=True) if row[-1]}
    return found if all(weight > 0 for weight in found.values()) else None
