"""Exact linear algebra on arrays of Python integers."""

from __future__ import annotations

import math

import numpy as np

from numeric.arrays import Array, largest

_PRIME = 8_388_593  # under 2^23, so that int64 holds a sum of 2^17 products of digits
_SMALL = 10  # unknowns, up to which elimination is the quicker


def product(left: Array, right: Array) -> Array:
    """A matrix product, in machine integers where they cannot overflow."""
    if max(1, largest(left)) * max(1, largest(right)) * len(right) < 2**63:
        return np.asarray(left.astype(np.int64) @ right.astype(np.int64)).astype(object)
    return np.asarray(left @ right)


def echelon(matrix: Array) -> tuple[Array, list[int]]:
    """The nonzero rows of an integer multiple of the reduced row echelon form, and the pivot columns (Bareiss).

    >>> echelon(np.array([[2, 4, 1], [4, 8, 3]], dtype=object))
    (array([[2, 4, 0],
           [0, 0, 2]], dtype=object), [0, 2])
    """
    pivots: list[int] = []
    previous = 1
    matrix = matrix.copy()
    for column in range(matrix.shape[1]):
        rank = len(pivots)
        found = next((i for i in range(rank, len(matrix)) if matrix[i, column]), None)
        if found is None:
            continue
        matrix[[rank, found]] = matrix[[found, rank]]
        row = matrix[rank]
        matrix = (matrix * row[column] - np.outer(matrix[:, column], row)) // previous
        matrix[rank], previous = row, row[column]
        pivots.append(column)
    return matrix[: len(pivots)], pivots


def solve(matrix: Array, right: Array) -> tuple[Array, int] | None:
    """The solution of a square system, as integers over a positive denominator. None if the matrix is singular.

    >>> solve(np.array([[2, 1], [1, 3]], dtype=object), np.array([1, 0], dtype=object))
    (array([3, -1], dtype=object), 5)
    """
    size = len(matrix)
    if size > _SMALL and (inverse := _inverse_modulo(matrix)) is not None:
        return _lift(matrix, right, inverse)
    reduced, pivots = echelon(np.column_stack([matrix, right]))
    if pivots != list(range(size)):
        return None
    sign = 1 if reduced[0, 0] > 0 else -1
    return reduced[:, -1] * sign, reduced[0, 0] * sign


def _inverse_modulo(matrix: Array) -> Array | None:
    size = len(matrix)
    work = np.hstack([(matrix % _PRIME).astype(np.int64), np.eye(size, dtype=np.int64)])
    for k in range(size):
        work[:, k] %= _PRIME
        found = k + int(np.argmax(work[k:, k]))
        if not work[found, k]:
            return None
        work[[k, found]] = work[[found, k]]
        row = work[k] % _PRIME * pow(int(work[k, k]), -1, _PRIME) % _PRIME
        work -= np.outer(work[:, k], row)
        work[k] = row
    return np.asarray(work[:, size:] % _PRIME)


def _lift(matrix: Array, right: Array, inverse: Array) -> tuple[Array, int]:
    """Dixon's method: find the solution's digits to base p, one at a time in machine integers, then its fractions."""
    both = np.column_stack([matrix, right])
    bits = sum((int(row @ row).bit_length() + 1) // 2 for row in both)  # Hadamard's bound on any minor
    places = (2 * bits + 1) // (_PRIME.bit_length() - 1) + 1
    layers = []
    while both.any():
        digit = (both + _PRIME // 2) % _PRIME - _PRIME // 2
        layers.append(digit.astype(np.int64))
        both = (both - digit) // _PRIME
    stack = np.array(layers)
    coefficients = np.ascontiguousarray(stack[:, :, :-1])
    residual = np.zeros((places + len(stack), len(matrix)), dtype=np.int64)
    residual[: len(stack)] = stack[:, :, -1]
    digits = np.empty((places, len(matrix)), dtype=np.int64)
    for k in range(places):
        digits[k] = inverse @ (residual[k] % _PRIME) % _PRIME
        residual[k : k + len(stack)] -= coefficients @ digits[k]
        residual[k + 1] += residual[k] // _PRIME
    return _reconstruct(_assemble(digits), _PRIME**places, 1 << bits)


def _assemble(digits: Array) -> Array:
    """The numbers whose digits these are, joined in pairs so that few of the products are long."""
    base = _PRIME
    while len(digits) > 1:
        if len(digits) % 2:
            digits = np.vstack([digits, np.zeros_like(digits[:1])])
        digits, base = (digits[::2] + digits[1::2] * base).astype(object), base * base
    return np.asarray(digits[0], dtype=object)


def _reconstruct(residues: Array, modulus: int, bound: int) -> tuple[Array, int]:
    """The fractions with these residues whose numerators and common denominator are within the bound."""
    numerators: list[int] = []
    denominator = 1
    for residue in residues:
        before, after, t_before, t = modulus, residue * denominator % modulus, 0, 1
        while after > bound:
            quotient, rest = divmod(before, after)
            before, after, t_before, t = after, rest, t, t_before - quotient * t
        numerators = [*(v * abs(t) for v in numerators), after if t > 0 else -after]
        denominator *= abs(t)
    return np.array(numerators, dtype=object), denominator


def primitive(vector: Array) -> Array:
    """The vector with its entries' common factor taken out."""
    return vector // max(1, math.gcd(*vector))
