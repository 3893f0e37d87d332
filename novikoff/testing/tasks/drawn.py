"""Tasks whose problems come from one of the builders behind the Hypothesis strategies, with a fixed seed."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from typing import Any

import numpy as np

from novikoff.testing.arrays import Inputs
from novikoff.testing.task import Problem, fewer, plainer
from novikoff.testing.tasks.flexible import FlexibleTask
from outcomes.errors import InputError

_COUNTS = ("passes", "rounds", "count")


class DrawnTask(FlexibleTask):
    """The first input has a row for each point, and so have the labels."""

    checker = "check_algorithm"
    success = "obeys the laws"
    build: Callable[..., tuple[Any, ...]]  # from a source of choices and a size
    examples: Sequence[tuple[Any, ...]]  # the probes
    expected: str
    count = 60

    def fair(self, inputs: Inputs) -> bool:
        """Whether right code can be expected to meet the laws here."""
        return not self.classes or len(set(inputs["y"].tolist())) == 2

    def budget(self, inputs: Inputs) -> dict[str, Any]:
        return {}

    def posed(self, values: Iterable[Any]) -> Problem:
        inputs = {}
        for name, role, value in zip(self.parameters, self.roles, values, strict=False):
            whole = role in _COUNTS or (role == "labels" and self.classes)
            inputs[name] = np.array(value, dtype=int if whole else float)
        budget = self.budget(inputs)
        work = inputs[self.parameters[0]].size * (10 + budget.get("passes", 0) // 10)
        return Problem(inputs, None, self.expected, work, budget)

    def probes(self) -> Sequence[Problem]:
        return [self.posed(example) for example in self.examples]

    def problems(self, numbers: Set[int]) -> Iterable[Problem]:
        choose = random.Random(0).randint
        drawn = (self.posed(type(self).build(choose, k * 10 // self.count)) for k in range(self.count))
        yield from self.probes()
        yield from (problem for problem in drawn if self.fair(problem.inputs))

    def remarks(self) -> list[str]:
        return [*super().remarks(), *filter(None, [self._on_integers()])]

    def _on_integers(self) -> str:
        """Code may be meant for floats alone, so this is no verdict; but a silent truncation is worth a warning."""
        task, probe = self.bound(), self.probes()[0]
        whole = {name: each.astype(int) for name, each in probe.inputs.items() if each.ndim and not (each % 1).any()}
        failure = self.caller.afresh(task, replace(probe, inputs=probe.inputs | whole))
        if failure is None or failure.kind not in ("result", "raised") or self.caller.afresh(task, probe):
            return ""
        what = "gives a wrong result, as when fractions are cut off" if failure.kind == "result" else "raises an error"
        return f"It is right only for floats: on arrays of integers it {what}. Convert them with astype(float)."

    def pose(self, inputs: Inputs, parent: Problem | None = None) -> Problem | None:
        first, second = [*inputs.values()][:2]
        if parent is None and (first.ndim != 2 or not all(np.isfinite(each).all() for each in inputs.values())):
            raise InputError(f"{self.parameters[0]} must be a matrix, and all numbers finite")
        if parent is None and self.classes and not (second.shape == first.shape[:1] and np.isin(second, (1, -1)).all()):
            raise InputError("y must hold a label of +1 or -1 for each point")
        problem = self.posed(inputs.values())
        return problem if self.fair(problem.inputs) else None

    def smaller(self, inputs: Inputs) -> Iterator[Inputs]:
        roles = dict(zip(self.parameters, self.roles, strict=True))
        X, by_point = inputs["X"], [name for name in inputs if roles[name] in ("points", "labels")]
        for rows in fewer(len(X)):
            yield inputs | {name: inputs[name][rows] for name in by_point}
        for kept in fewer(X.shape[1]):
            wide = {name: value[..., kept] for name, value in inputs.items() if value.ndim > 1}
            yield inputs | {name: value[:, kept] if value.ndim == 3 else value for name, value in wide.items()}
        for name, value in inputs.items():
            if roles[name] in _COUNTS and value > 1:
                yield inputs | {name: np.array(value - 1)}
            elif roles[name] in ("points", "centres", "means") or (roles[name] == "labels" and not self.classes):
                yield from plainer(inputs, name)
            elif roles[name] == "penalty" and value not in (0, 1):
                yield inputs | {name: np.array(1.0)}
