"""Small matrices written out entry by entry, and exact linear algebra on those that hold only numbers."""

from __future__ import annotations

from fractions import Fraction
from itertools import product

from symbolic.simplify.entries import pick
from symbolic.simplify.products import split
from symbolic.simplify.shorten import Shortener
from symbolic.terms import build
from symbolic.terms.tree import Block, Node, Number

MOST_ENTRIES = 36

Numbers = list[list[Fraction]]


def written_out(node: Node, shorten: Shortener) -> Block | None:
    """The entries in brackets, if there are few."""
    (rows, columns), tidy = node.shape, shorten.tidy
    if not (isinstance(rows, int) and isinstance(columns, int) and 1 < rows * columns <= MOST_ENTRIES):
        return None
    places = product(*([build.number(k + 1) for k in range(size)] for size in (rows, columns)))
    return Block(tuple(shorten(tidy(pick(node, row, column, tidy))) for row, column in places), columns)


def numbers(node: Node) -> Numbers | None:
    """The rows of a matrix that is written out in numbers."""
    term = split(node)
    if term.scalars or len(term.chain) != 1 or not isinstance(block := term.chain[0], Block):
        return None
    rows = [[term.coefficient * entry.value for entry in row if isinstance(entry, Number)] for row in block.rows]
    return rows if all(len(row) == block.width for row in rows) else None


def inverse(matrix: Numbers) -> Block | None:
    """By Gauss-Jordan elimination. None if the matrix is singular."""
    side = len(matrix)
    rows = [[*row, *(Fraction(i == j) for j in range(side))] for i, row in enumerate(matrix)]
    for k in range(side):
        rows[k:] = sorted(rows[k:], key=lambda row: not row[k])
        if not rows[k][k]:
            return None
        pivot = [entry / rows[k][k] for entry in rows[k]]
        rows = [[entry - row[k] * above for entry, above in zip(row, pivot, strict=True)] for row in rows]
        rows[k] = pivot
    return Block(tuple(build.number(entry) for row in rows for entry in row[side:]), side)
