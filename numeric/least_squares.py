"""The shortest c that minimises `||Y c - b||`, and the least-squares procedure for labelled points."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from numeric.arrays import EPS, Array, Number, Scaled, as_array, fractions, frozen, integers, is_exact, largest, scaled
from numeric.linear import echelon, primitive, product, solve
from numeric.points import Points
from outcomes.errors import InputError

Case = Literal["square", "overdetermined", "singular"]

MAX_WORK = 10**9  # of an exact solve: unknowns^3 times the bits of an entry
MAX_SINGULAR_WORK = 2 * 10**7  # the same, where the rank must be found by elimination

_FAR = 1e3  # times its spread, from which a feature is moved to the origin


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """`solution` is `pinv(Y) b`, `residual` is `Y c - b`, and `squared_error` is its squared length.

    The case is `square` if Y is invertible, `overdetermined` if it is tall and `Y^T Y` is, and else `singular`.
    """

    solution: Array
    case: Case
    rank: int
    residual: Array
    squared_error: Number
    exact: bool


@dataclass(frozen=True, eq=False)
class Fit(LeastSquares):
    """The procedure's result. `solution` is `[theta, b]`; `misclassified` numbers the points that it gets wrong."""

    theta: Array
    b: Number
    offset: bool
    separates: bool
    misclassified: tuple[int, ...]
    _points: Points = field(repr=False)


def least_squares(Y: Any, b: Any, *, exact: bool | None = None) -> LeastSquares:
    """Solve `Y c = b` as nearly as it can be solved.

    >>> found = least_squares([[1, 1], [2, 2]], [1, 1])
    >>> found.case, found.solution.tolist()
    ('singular', [Fraction(3, 10), Fraction(3, 10)])
    """
    matrix, right = as_array(Y, "Y"), as_array(b, "b")
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"Y must be a matrix, but its shape is {matrix.shape}")
    if right.shape not in ((len(matrix),), (len(matrix), 1)):
        raise InputError(f"b must have a number for each of Y's {len(matrix)} rows, but its shape is {right.shape}")
    exact = is_exact(matrix) and is_exact(right) if exact is None else exact
    return _solve(scaled(matrix, "Y", exact), scaled(right.ravel(), "b", exact))


def fit(X: Any, y: Any, offset: bool = False, *, margins: Any = 1, exact: bool | None = None) -> Fit:
    """Ask for `y_i (theta . x_i + b) = margins_i` at every point, and come as near as possible.

    >>> fit([[1, 2], [2, 0], [3, 1], [2, 3]], [1, 1, -1, -1], offset=True).solution.tolist()
    [Fraction(-4, 3), Fraction(-2, 3), Fraction(11, 3)]
    """
    points, given = Points.of(X, y, offset, exact), as_array(margins, "margins")
    if given.shape not in ((), (1,), (len(points),)):
        raise InputError(f"give one margin, or one for each of the {len(points)} points, not {given.size}")
    right = scaled(np.broadcast_to(given, len(points)), "margins", points.exact)
    if not all(right.values > 0):
        raise InputError("every margin must be above 0")
    found = _solve(Scaled(points.rows, points.scale, points.exact), right, points.offset)
    products = found.residual + right.numbers() if points.exact else points.margins(found.solution, slice(None))
    wrong = tuple(np.flatnonzero(products <= 0).tolist())
    theta, b = points.split(found.solution)
    return Fit(
        **vars(found), theta=theta, b=b, offset=points.offset, separates=not wrong, misclassified=wrong, _points=points
    )


def _solve(Y: Scaled, b: Scaled, offset: bool = False) -> LeastSquares:
    error: Number
    if Y.exact:
        matrix, right = integers(Y.values)[0], integers(b.values)[0]
        numerators, denominator, rank = _exactly(matrix, right)
        misses, unit = matrix @ numerators - right * denominator, denominator * b.scale
        solution, residual = fractions(numerators * Y.scale, unit), fractions(misses, unit)
        error = Fraction(misses @ misses, unit**2)
    else:
        with np.errstate(over="ignore", invalid="ignore"):
            if offset and (centred := _centred(Y.values, b.values)):
                solution, rank, residual = centred
            else:
                solution, rank = _in_floats(Y.values, b.values)
                residual = Y.values @ solution - b.values
            error = float(residual @ residual)
        if not np.isfinite(residual).all():
            raise InputError("the solution is out of the range of floats", hint="Pass exact=True.")
    rows, columns = Y.values.shape
    case: Case = "singular" if rank < columns else "square" if rows == columns else "overdetermined"
    return LeastSquares(frozen(solution), case, rank, frozen(residual), error, Y.exact)


def _exactly(Y: Array, b: Array) -> tuple[Array, int, int]:
    """The solution's numerators and denominator, and the rank."""
    rows, columns = Y.shape
    work = min(rows, columns) ** 2 * columns * max(16, largest(Y).bit_length())
    refusal = InputError(
        f"solving {rows} x {columns} exactly is over the limit of work", hint="Use floats: exact=False, or --float."
    )
    if work > MAX_WORK:
        raise refusal
    if rows < columns and (found := solve(product(Y, Y.T), b)):
        return found[0] @ Y, found[1], rows
    square = product(Y.T, Y) if rows >= columns else Y
    if rows >= columns and (found := solve(square, b @ Y)):
        return *found, columns
    if work > MAX_SINGULAR_WORK:
        raise refusal
    # The shortest solution is the one in Y's row space, and on that space Y has independent columns.
    basis = np.array([primitive(row) for row in echelon(square)[0]], dtype=object)
    if not len(basis):
        return np.zeros(columns, dtype=object), 1, 0
    reduced = product(Y, basis.T)
    found = solve(product(reduced.T, reduced), b @ reduced)
    assert found is not None
    return found[0] @ basis, found[1], len(basis)


def _centred(Y: Array, b: Array) -> tuple[Array, int, Array] | None:
    """The solution, rank and residual for rows `y [x, 1]`, if a feature is far from 0 and so nearly the offset."""
    from scipy.linalg import null_space

    X = Y[:, :-1] * Y[:, -1:]
    spread = np.ptp(X, axis=0)
    shift = np.where((np.abs(X[0]) > _FAR * spread) & (spread > 0), X[0], 0)
    if not shift.any():
        return None
    moved = Y - Y[:, -1:] * np.append(shift, 0)
    solution, rank = _in_floats(moved, b)
    residual = moved @ solution - b
    solution[-1] -= shift @ solution[:-1]
    if rank < Y.shape[1]:  # the shortest solution for the moved points is not the shortest for these
        sizes = np.maximum(np.abs(moved).max(axis=0), 1e-300)
        free = null_space(np.linalg.qr(moved / sizes, mode="r"), (max(Y.shape) + 10) * EPS)
        free = np.where(np.abs(free) > 1e-13, free, 0) / sizes[:, None]
        free /= np.abs(free).max(axis=0)
        terms = shift[:, None] * free[:-1]
        moves = terms.sum(axis=0)
        free[-1] -= np.where(np.abs(moves) > 1e-13 * np.abs(terms).sum(axis=0), moves, 0)
        solution -= free @ np.linalg.lstsq(free, solution)[0]
    return solution, rank, residual


def _in_floats(Y: Array, b: Array) -> tuple[Array, int]:
    """Pivoted QR of Y with its columns brought to one size, so that the rank does not depend on their units."""
    from scipy.linalg import qr, solve_triangular

    sizes = np.ldexp(1.0, np.frexp(np.abs(Y).max(axis=0))[1] - 1)
    Q, R, order = qr(Y / sizes, mode="economic", pivoting=True)
    diagonal, noise = np.abs(np.diag(R)), (max(Y.shape) + 10) * EPS
    rank = int(np.sum(diagonal > noise * diagonal[0]))
    solution, sizes = np.zeros(Y.shape[1]), sizes[order]
    if not rank:
        return solution, 0
    basic = solve_triangular(R[:rank, :rank], Q[:, :rank].T @ b, check_finite=False)
    if rank == Y.shape[1]:
        solution[order] = basic / sizes
        return solution, rank
    # How the other columns are made of the independent ones. Noise here would tie a small column to large ones.
    recipe = solve_triangular(R[:rank, :rank], R[:rank, rank:])
    recipe[np.linalg.norm(R[:rank, :rank], axis=0)[:, None] * np.abs(recipe) < noise * diagonal[0]] = 0
    # The shortest solution of [I, recipe] diag(sizes) c = basic. QR is stable row by row with large rows first.
    system = (np.hstack([np.eye(rank), recipe]) * sizes).T
    by_size = np.argsort(-np.abs(system).max(axis=1), kind="stable")
    Q, R, equations = qr(system[by_size], mode="economic", pivoting=True)
    solution[order[by_size]] = Q @ solve_triangular(R, basic[equations], trans="T", check_finite=False)
    return solution, rank
