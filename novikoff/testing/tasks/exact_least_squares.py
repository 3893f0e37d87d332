"""Checking a least-squares solver against the exact shortest solution."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator, Set
from typing import Any

import numpy as np

from novikoff.testing.arrays import Inputs, Unreadable, as_floats, is_vector, written
from novikoff.testing.calling.models import learned
from novikoff.testing.task import Failure, Problem, Task, plainer, smaller_table
from numeric.least_squares import LeastSquares, least_squares
from proofs.properties import planted

TOLERANCE = 1e-6  # relative
_MAX_CONDITION = 1000  # so that the normal equations, which square it, still meet the tolerance
_RANDOM_SYSTEMS = 150
_TINY: tuple[tuple[Any, Any], ...] = (
    ([[1]], [1]),
    ([[2]], [-1]),
    ([[3]], [1]),
    ([[1], [1]], [0, 1]),
    ([[1, 2], [0, 1]], [1, 1]),
    ([[1, 0], [0, 2], [1, 1]], [1, 2, 0]),
    ([[1, 1], [1, 1]], [1, 0]),
    ([[1, 2]], [1]),
    ([[0]], [1]),
    ([[1, 0], [0, 2**-9]], [1, 1]),
    ([[2**-20]], [1]),
    ([[2**20]], [2**-20]),
    ([[2**-20, 2**-20]], [2**20]),
)


class ExactLeastSquaresTask(Task):
    """`solve(Y, b)` gives `pinv(Y) b`. A loose check takes any minimiser, and `full_rank` only independent columns."""

    parameters = ("Y", "b")
    checker = "check_least_squares"

    def __init__(self, loose: bool, full_rank: bool) -> None:
        self.loose, self.full_rank = loose, full_rank
        self.options = ", strict=True" + ", loose=True" * loose
        self.success = "finds a minimiser" if loose else "agrees with the exact least-squares solution"
        self.limit = "All had independent columns." if full_rank else "Wide and rank-deficient ones were among them."

    def problems(self, numbers: Set[int]) -> Iterable[Problem]:
        choose = random.Random(0).randint
        sizes = [(choose(1, 3 + k // 30), choose(1, 2 + k // 40)) for k in range(_RANDOM_SYSTEMS)]
        for Y, b in [*_TINY, *(planted.linear_system(choose, n, d) for n, d in [*sizes, (40, 3), (3, 12)])]:
            problem = self._solved(np.array(Y, dtype=float), np.array(b, dtype=float))
            if self._is_fair(problem):
                yield problem

    def pose(self, inputs: Inputs, parent: Problem | None = None) -> Problem | None:
        problem = self._solved(*inputs.values())
        return problem if parent is None or self._is_fair(problem) else None

    def _solved(self, Y: Any, b: Any) -> Problem:
        found = least_squares(planted.fractions(Y), planted.fractions(b))
        solution = f"c = [{', '.join(map(str, found.solution))}]"
        expected = f"any minimiser, such as {solution}" if self.loose else solution
        return Problem({"Y": Y, "b": b.ravel()}, found, expected, Y.size * Y.shape[1] + 10)

    def _is_fair(self, problem: Problem) -> bool:
        Y, rank = problem.inputs["Y"], problem.answer.rank
        spectrum = np.linalg.svd(Y, compute_uv=False)
        tame = not rank or spectrum[0] < _MAX_CONDITION * spectrum[rank - 1]
        return bool(tame) and (rank == Y.shape[1] or not self.full_rank)

    def judge(self, problem: Problem, value: Any) -> Failure | None:
        c = _solution(value, problem.inputs["Y"].shape[1])
        right = _minimises(problem, c) if self.loose else _is_near(c, problem)
        return None if right else Failure("result", f"c = {written(c)}", c)

    def smaller(self, inputs: Inputs) -> Iterator[Inputs]:
        yield from smaller_table(inputs)
        yield from plainer(inputs, "b")

    def diagnose(self, problem: Problem, failure: Failure, attempt: Callable[[Problem], Failure | None]) -> str:
        found: LeastSquares = problem.answer
        if failure.kind == "form":
            return "it should return one number for each column of Y."
        if failure.kind == "result" and _minimises(problem, failure.value):
            return "this minimises the error, but is not the shortest c that does. A loose check allows that."
        probes = [self._solved(np.array(Y, dtype=float), np.array(b, dtype=float)) for Y, b in _TINY[2:6]]
        seen = [(probe, attempt(probe)) for probe in probes]
        if found.case == "singular" and not any(each for _, each in seen):
            return "Y^T Y has no inverse here, and the answer is pinv(Y) b. To skip such matrices, ask for full rank."
        if all(bool(each) == (probe.answer.case != "square") for probe, each in seen):
            return "it is right only where Y is square."
        if failure.kind != "result":
            return ""
        results = [(probe, each.value) for probe, each in seen if each and each.kind == "result"]
        if len(results) > 2 and all(np.allclose(c, each.inputs["b"] @ each.inputs["Y"]) for each, c in results):
            return "this is Y^T b, without the inverse of Y^T Y."
        (Y, b), c = problem.inputs.values(), failure.value
        if len(Y) == Y.shape[1] > 1 and found.case == "square" and _is_near(np.linalg.solve(Y, Y.T @ c), problem):
            return "Y is transposed."
        pull = Y.T @ (b - Y @ c)  # for ridge regression this is epsilon c
        if c @ pull > 0 and np.allclose(pull, c * (c @ pull) / (c @ c), rtol=1e-3, atol=0):
            ridge = c @ pull / (c @ c)
            wide = probes[-1].inputs
            other = attempt(self._solved(wide["Y"] * np.sqrt(ridge), wide["b"]))
            wanted = np.linalg.solve(wide["Y"].T @ wide["Y"] + np.eye(2), wide["b"] @ wide["Y"]) / np.sqrt(ridge)
            if other and other.kind == "result" and np.allclose(other.value, wanted, rtol=1e-2, atol=0):
                return f"c is too short, as from a ridge term of {ridge:.2g}."
        return ""


def _solution(value: Any, d: int) -> Any:
    """c itself, the first of several results as from `lstsq`, or a model's weights."""
    value = (learned(value) or [value])[0]
    if isinstance(value, tuple) and value and np.ndim(value[0]):
        value = value[0]
    c = as_floats(value)
    if not is_vector(c, d):
        raise Unreadable
    return c.ravel()


def _is_near(c: Any, problem: Problem) -> bool:
    (Y, b), wanted = problem.inputs.values(), problem.answer.solution.astype(float)
    scale = max(np.abs(wanted).max(), np.abs(b).max() / (np.abs(Y).max() or 1.0)) or 1.0
    return bool(np.abs(c - wanted).max() <= TOLERANCE * scale)


def _minimises(problem: Problem, c: Any) -> bool:
    (Y, b), best = problem.inputs.values(), problem.answer.residual.astype(float)
    with np.errstate(all="ignore"):
        return bool(np.abs(Y @ c - b - best).max() <= TOLERANCE * (np.abs(b).max() or 1.0))
