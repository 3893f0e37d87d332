"""The kernel and the averaged perceptron, which make a given number of passes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from novikoff.testing.arrays import Inputs, Unreadable
from novikoff.testing.calling import readings
from novikoff.testing.calling.readings import Parts, Reading, Seen, places
from novikoff.testing.task import Problem, fewer
from novikoff.testing.tasks.drawn import DrawnTask
from novikoff.testing.tasks.flexible import Variant
from proofs.properties import instances, perceptrons

_TIES = {0: "", 1: "a score of 0 predicts +1", -1: "a score of 0 predicts -1"}
_ORDERS = {False: "", True: "the points are visited in another order"}
_PROBES = (
    ([[1, 2], [2, -1], [3, 1], [-1, 1]], [1, -1, 1, -1], 2),
    ([[2, 1], [1, 3], [3, 2], [0, -1]], [-1, 1, -1, -1], 2),
    ([[1, 0], [0, 1], [-2, 0], [1, 3]], [-1, 1, -1, -1], 1),
    ([[1, 0], [0, 2], [2, 1], [1, 1]], [1, -1, -1, 1], 3),
)


class _PassesTask(DrawnTask):
    classes = True
    stated = r"in index order"
    extras = ("start", "bias", "rate")
    kept = frozenset({"rate"})
    forms: dict[Any, str]  # one more way in which definitions differ

    def variants(self) -> Sequence[Variant]:
        return [
            Variant(", and ".join(filter(None, [_ORDERS[order], _TIES[tie], self.forms[form]])), (tie, order, form))
            for order, form, tie in product(_ORDERS, self.forms, _TIES)
        ]

    def budget(self, inputs: Inputs) -> dict[str, Any]:
        return {"rate": 1.0}

    def fair(self, inputs: Inputs) -> bool:
        n, passes = len(inputs["y"]), int(inputs["passes"])
        return super().fair(inputs) and passes > 0 and (not self.variant.value[1] or (n <= 4 and passes <= 3))


class AveragedTask(_PassesTask):
    parameters, roles, results = ("X", "y", "passes"), ("points", "labels", "passes"), ("theta", "b")
    options = ", 'averaged-perceptron'"
    expected = "the mean of the n * passes iterates"
    assumes = "It is assumed to start at zero, go in index order, count a tie as a mistake, and average every visit."
    build, examples = instances.passes, _PROBES
    forms = {"mean": "", "start": "the mean takes in the start", "sum": "the sum is not divided"}  # noqa: RUF012
    linear = True

    def needs(self) -> Sequence[Sequence[str]]:
        return [self.roles, ("points", "labels", "options")]

    def readings(self, seen: Seen) -> Iterable[Reading]:
        return self.linear_readings(seen, None)

    def hold(self, problem: Problem, *results: Any) -> None:
        (X, y, passes), (theta, b), (tie, order, form) = problem.inputs.values(), results, self.variant.value
        visits = passes * len(X)
        factor = {"mean": 1, "start": (visits + 1) / visits, "sum": 1 / visits}[form]
        perceptrons.result_is_mean_of_iterates(X, y, int(passes), theta * factor, b and b * factor, tie, order)


class KernelTask(_PassesTask):
    """A function that takes points and a kernel is given the numbers of the points, and a kernel that looks them up."""

    parameters, roles, results = ("K", "y", "passes"), ("gram", "labels", "passes"), ("alpha",)
    options = ", 'kernel-perceptron'"
    expected = "the number of mistakes on each point"
    assumes = "It is assumed to go in index order, count a tie as a mistake, and have no offset."
    build = instances.kernel
    examples = tuple((np.dot(X, np.transpose(X)), y, passes) for X, y, passes in _PROBES)
    forms = {  # noqa: RUF012
        (False, 0): "",
        (True, 0): "alpha carries the sign of the label",
        (False, 1): "it learns an offset",
        (True, 1): "alpha carries the sign of the label, and it learns an offset",
    }

    def needs(self) -> Sequence[Sequence[str]]:
        return [self.roles, ("points", "labels", "passes", "kernel")]

    def values(self, problem: Problem, inputs: Inputs) -> dict[str, Any]:
        def kernel(u: Any, v: Any) -> Any:
            i, j = (np.asarray(each)[..., 0].astype(int) for each in (u, v))
            return inputs["K"][i][..., j]

        points = np.arange(len(inputs["y"]), dtype=float)[:, None] * [1, 1]
        return super().values(problem, inputs) | {"points": points, "kernel": kernel}

    def readings(self, seen: Seen) -> Iterable[Reading]:
        for alpha in places(seen, lambda inputs: inputs["y"].shape, r"alphas?|a|betas?|mistakes|counts"):
            yield readings.joint(alpha=alpha)
        parts = seen[0][1]
        for key, kept in product(parts, parts):
            if readings.name_in(key).startswith("alpha") and parts[kept].shape == (parts[key].size, 2):
                yield _scattered(key, kept)

    def hold(self, problem: Problem, *results: Any) -> None:
        (K, y, passes), (tie, order, (signed, offset)) = problem.inputs.values(), self.variant.value
        perceptrons.alpha_counts_mistakes(K + offset, y, int(passes), results[0] * (y if signed else 1), tie, order)

    def smaller(self, inputs: Inputs) -> Iterator[Inputs]:
        K, y, passes = inputs.values()
        yield from (inputs | {"K": K[np.ix_(kept, kept)], "y": y[kept]} for kept in fewer(len(y)))
        yield inputs | {"passes": np.array(passes - 1)}


def _scattered(alpha: str, kept: str) -> Reading:
    """For a model that keeps only its support vectors. Each of those points holds its own number."""

    def take(parts: Parts, inputs: Inputs) -> tuple[Any, ...]:
        counts = np.zeros(len(inputs["y"]))
        try:
            counts[parts[kept].reshape(-1, 2)[:, 0].astype(int)] = parts[alpha].ravel()
        except (KeyError, IndexError, ValueError):
            raise Unreadable from None
        return (counts,)

    return Reading(f"alpha = {alpha}, for the points in {kept}", take)
