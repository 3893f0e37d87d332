"""Varying the numbers that a loss has defaults for, since a default of 0 or 1 hides a slip in their use.

Nothing says what range such a number has, but it holds the default and one side of it at least. So a value is tried
only if the function takes it as a quantity, and a failure on one side stands only if the other side is not right.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from inspect import Parameter

import numpy as np

from novikoff.testing.calling.roles import suggests
from novikoff.testing.task import Caller, Problem, Task

_STEP = 0.25  # relative to the default, unless that is 0
_TINY = 1e-3  # a default below this is a guard, which a gradient may well leave out


def numeric_defaults(parameters: Mapping[str, Parameter], taken: Set[str]) -> dict[str, float]:
    """The defaults that are numbers and can be replaced by name, but for those of the `taken` parameters."""
    return {
        name: each.default
        for name, each in parameters.items()
        if isinstance(each.default, int | float) and not isinstance(each.default, bool)
        if math.isfinite(each.default) and each.kind != each.POSITIONAL_ONLY and name not in taken
    }


class _Watched(float):
    """A number that notices when it picks a case, as in `if p == 2`. A test for 0 only skips a term."""

    picks = False
    __hash__ = float.__hash__

    def __eq__(self, other: object) -> bool:
        self.picks |= not isinstance(other, int | float) or other != 0
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


@dataclass
class Varying:
    """`loss` gives the function's loss on a problem, under a seed."""

    caller: Caller
    task: Task
    defaults: Mapping[str, float]
    loss: Callable[[Problem, int], float]
    remarks: list[str] = field(default_factory=list)

    def problems(self, passed: Sequence[Problem]) -> Iterator[Problem]:
        """The problems that were passed, with one number at a time off its default."""
        left = []
        for name, default in self.defaults.items():
            sides = self._sides(name, passed)
            right = [side for side, found in sides.items() if not any(self._fails(each) for each in found)]
            if right and len(right) < len(sides):
                (outside,) = sides.keys() - right
                del sides[outside]
                self.remarks.append(f"It fails at {name} = {outside:g}, which was taken to be out of range.")
            if sides:
                self.remarks.append(f"It was also tried with {name} = {' and '.join(f'{x:g}' for x in sides)}.")
            else:
                left.append(f"{name} = {default:g}")
            yield from (problem for found in sides.values() for problem in found)
        self.remarks += [f"Left at the default: {', '.join(left)}."] * bool(left)

    def _fails(self, problem: Problem) -> bool:
        return self.caller.afresh(self.task, problem, brief=False) is not None

    def _sides(self, name: str, passed: Sequence[Problem]) -> dict[float, list[Problem]]:
        """For a value on each side of the default, the problems on which it gives another loss, and a steady one."""
        default = self.defaults[name]
        if abs(default) < _TINY and (default or suggests(name, "tolerance")):
            return {}
        usual, sides = [self.loss(problem, 0) for problem in passed], {}
        for value in (default + sign * _STEP * (abs(default) or 1) for sign in (1, -1)):
            settings = {each: np.array(float(number)) for each, number in {**self.defaults, name: value}.items()}
            varied = [replace(problem, inputs=problem.inputs | settings) for problem in passed]
            self.loss(replace(varied[0], budget={"settings": {name: (watched := _Watched(value))}}), 0)
            losses = [] if watched.picks else [self.loss(problem, 0) for problem in varied]
            moved = [k for k, loss in enumerate(losses) if 0 < abs(loss - usual[k]) < math.inf]
            if moved and all(self.loss(varied[k], 1) == losses[k] for k in moved):  # dropout makes a loss random
                sides[value] = [varied[k] for k in moved]
        return sides
