"""AdaBoost with decision stumps."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import permutations, product
from typing import Any

import numpy as np

from novikoff.testing.arrays import Inputs, Unreadable
from novikoff.testing.calling.readings import Parts, Reading, Seen, name_in
from novikoff.testing.task import Problem
from novikoff.testing.tasks.drawn import DrawnTask
from novikoff.testing.tasks.flexible import Variant
from proofs.properties import boosting, instances

_FIELDS = {
    "feature": r"feat\w*|dim\w*|j|col\w*|index|axis",
    "threshold": r"thr\w*|theta|split\w*|t|cut\w*",
    "sign": r"sign|polarity|s|direction|parity",
    "alpha": r"alpha|weight|a|beta",
}
_POINTS = [[1, 4], [2, 1], [3, 5], [4, 2], [5, 6], [6, 3], [7, 0]]
_SIDES = {
    (False, False): "",
    (True, True): "a stump says its sign at the threshold too",
    (True, False): "a stump says +1 at the threshold",
}


class BoostingTask(DrawnTask):
    parameters, roles, results = ("X", "y", "rounds"), ("points", "labels", "rounds"), ("stumps",)
    options = ", 'adaboost'"
    classes = True
    expected = "a best stump (feature, threshold, sign, alpha) for each round"
    assumes = "A stump is assumed to say its sign where x[feature] > threshold, with alpha = log((1 - e) / e) / 2."
    stated = r"alpha = log\(\(1 - e\) / e\) / 2"
    build = instances.boosting
    examples = (
        (_POINTS, [1, -1, 1, -1, -1, 1, -1], 3),
        (_POINTS, [-1, 1, 1, -1, 1, -1, 1], 5),
        (_POINTS[:5], [1, 1, -1, 1, 1], 2),
    )

    def variants(self) -> Sequence[Variant]:
        signs = {1: "", -1: "the sign is what it says below the threshold"}
        halves = {1: "", 0.5: "alpha and its update both lack the half"}
        constants = {True: "", False: "constant stumps are not tried"}
        return [
            Variant(", and ".join(filter(None, [_SIDES[side], signs[s], halves[h], constants[c]])), (side, s, h, c))
            for c, h, s, side in product(constants, halves, signs, _SIDES)
        ]

    def fair(self, inputs: Inputs) -> bool:
        """What to do after a perfect stump differs between courses, unless the documentation settles it."""
        X, y, _ = inputs.values()
        if not super().fair(inputs) or self.held:
            return super().fair(inputs)
        return 0 < boosting.least_error(X, y, np.full(len(y), 1 / len(y)), False) < 0.49

    def readings(self, seen: Seen) -> Iterable[Reading]:
        inputs, parts = seen[0]
        for key, table in parts.items():
            if table.ndim == 2 and table.shape[1] == 4 and len(table) <= inputs["rounds"]:
                yield from (_table(key, order) for order in permutations(range(4)))
        lists = [key for key, column in parts.items() if column.ndim == 1 and len(column) <= inputs["rounds"]]
        named = [[key for key in lists if re.fullmatch(f"({names})s?", name_in(key))] for names in _FIELDS.values()]
        yield from map(_columns, product(*named))

    def hold(self, problem: Problem, *results: Any) -> None:
        (X, y, rounds), (side, sign, half, constant) = problem.inputs.values(), self.variant.value
        stumps = [
            (j, np.nextafter(t, -np.inf) if side[int(s * sign < 0)] else t, s * sign, alpha * half)
            for j, t, s, alpha in results[0]
        ]
        boosting.stumps_are_best(X, y, int(rounds), stumps, constant)
        boosting.reweighting_balances_each_stump(X, y, int(rounds), stumps)
        boosting.training_error_within_bound(X, y, int(rounds), stumps)


def _table(key: str, order: tuple[int, ...]) -> Reading:
    def take(parts: Parts, inputs: Inputs) -> tuple[Any, ...]:
        if key not in parts or (parts[key].size and parts[key].shape[1:] != (4,)):
            raise Unreadable
        return (parts[key].reshape(-1, 4)[:, order],)

    return Reading(f"{key} lists ({', '.join(np.array([*_FIELDS])[np.argsort(order)])})", take)


def _columns(keys: tuple[str, ...]) -> Reading:
    def take(parts: Parts, inputs: Inputs) -> tuple[Any, ...]:
        columns = [parts.get(key, np.zeros(0)).ravel() for key in keys]
        if len({len(column) for column in columns}) > 1:
            raise Unreadable
        return (np.column_stack(columns),)

    return Reading(", ".join(f"{name} = {key}" for name, key in zip(_FIELDS, keys, strict=True)), take)
