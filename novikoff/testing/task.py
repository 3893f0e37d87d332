"""What a checker must know about one kind of function: its inputs, the right answers, and the usual faults."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from inspect import Parameter, Signature
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from novikoff.testing.arrays import Inputs
from novikoff.testing.calling.models import Fitted
from outcomes.errors import InputError

_SIMPLIFIED = 24  # entries, up to which each one is made plainer


@dataclass(frozen=True, eq=False)
class Problem:
    """Inputs, their answer, and that in words. `work` is roughly the arithmetic that finding the answer takes.

    `budget` holds values, by role, for a function that asks for a number of passes, a rate or the like.
    """

    inputs: Inputs
    answer: Any
    expected: str
    work: int
    budget: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Failure:
    """What went wrong, and in words what came. `value` is the result as numbers, or the exception.

    A `doubt` is a failure that right code could show too, and then `law` says why. A `slight` one is a near miss.
    """

    kind: Literal["result", "form", "changed", "raised", "endless", "stalled", "crashed", "memory", "doubt"]
    got: str
    value: Any = None
    law: str = ""
    slight: bool = False


class NoConvention(Exception):
    """No way was found to call a function and read its result. The arguments are what was tried, and an adapter."""


class Caller(Protocol):
    """The function under test, as a task sees it."""

    name: str
    function: Callable[..., Any]
    parameters: Mapping[str, Parameter]
    numbers: Set[int]  # the whole constants in its code
    names: Set[str]  # of the variables and attributes in its code
    texts: Set[str]  # the strings in its code
    max_lines: int
    lines: int  # that the last call ran

    def value(self, task: Task, problem: Problem, lines: int | None = None, seed: int = 0) -> Any:
        """What a call from a clean state returns, or a Failure."""

    def afresh(self, task: Task, problem: Problem, brief: bool = True) -> Failure | None:
        """The verdict on a call from a clean state."""


class Task(ABC):
    """One kind of function to check."""

    parameters: tuple[str, ...]
    optional = 0  # how many of those, at the end, an example may leave out
    checker: str  # the public function's name
    options: str = ""  # its further arguments, as source that starts with a comma
    success: str  # completes "f ... on 100 inputs"
    limit: str = ""  # what a pass does not show
    calling: str = ""  # how the function is called and read, where that was found out
    enough_lines = math.inf  # after which the remaining problems are left out
    shrink_lines = 2_000_000  # that making a failure smaller may take
    most_doubts = 6  # after which the search ends. Slight ones do not count: a fault may show more on other data
    keeps_inputs = True  # whether a change to an argument is a fault

    @abstractmethod
    def problems(self, numbers: Set[int]) -> Iterable[Problem]:
        """What to try, the smallest first. `numbers` are the whole constants in the function's code."""

    @abstractmethod
    def pose(self, inputs: Inputs, parent: Problem | None = None) -> Problem | None:
        """The problem for these inputs, or None if it would be unfair, or harder than its parent."""

    @abstractmethod
    def judge(self, problem: Problem, value: Any) -> Failure | None:
        """What is wrong with a returned value. Raises Unreadable."""

    @abstractmethod
    def smaller(self, inputs: Inputs) -> Iterator[Inputs]:
        """Inputs that are a step simpler, the boldest step first."""

    def diagnose(self, problem: Problem, failure: Failure, attempt: Callable[[Problem], Failure | None]) -> str:
        """The fault, if `attempt`, which tries the function on another problem, confirms one."""
        return ""

    def candidates(self, caller: Caller) -> Iterator[Task]:
        """The task under each plausible reading of the function. It is wrong only if it fails them all.

        Raises NoConvention. By default there is one reading, and a function that cannot be called so is bad input.
        """
        try:
            arguments = dict.fromkeys(self.parameters, np.zeros(1))
            Signature(list(caller.parameters.values())).bind(*arguments, **self.settings(caller.parameters, None))
        except TypeError as error:
            cause = f"{caller.name} cannot be called with ({', '.join(self.parameters)}): {error}"
            raise InputError(cause, hint="Wrap it in a function that takes just these, or leave out strict.") from None
        yield self

    def settings(self, parameters: Mapping[str, Parameter], problem: Problem | None) -> dict[str, Any]:
        """Values for those of the function's further parameters whose meaning is plain."""
        return {}

    def call(self, caller: Caller, problem: Problem, inputs: Inputs) -> Any:
        """Call the function on `inputs`, which are copies of the problem's."""
        value = caller.function(*inputs.values(), **self.settings(caller.parameters, problem))
        return value.result if isinstance(value, Fitted) else value

    def key(self, problem: Problem) -> Hashable:
        """What a call depends on, if a long one need not be made twice."""
        return None

    def settle(self, problem: Problem, failure: Failure, again: Callable[[Problem], Failure | None]) -> Failure | None:
        """A second look at a failure, which may excuse it, doubt it, or try `again` with a larger budget."""
        return failure

    def shown(self, inputs: Inputs) -> Inputs:
        """Those inputs that the function is given."""
        return inputs

    def remarks(self) -> list[str]:
        """What the run has shown of the function, in sentences."""
        return []

    def reservation(self) -> str:
        """Why a run without a failure is still no pass, if that is so."""
        return ""


def smaller_table(inputs: Inputs) -> Iterator[Inputs]:
    """For a matrix with a number for each row: fewer rows, fewer columns, and then a plainer matrix."""
    (name, matrix), (other, column) = inputs.items()
    for rows in fewer(len(matrix)):
        yield {name: matrix[rows], other: column[rows]}
    for columns in fewer(matrix.shape[1]):
        yield {name: matrix[:, columns], other: column}
    yield from plainer(inputs, name)


def fewer(n: int) -> Iterator[NDArray[np.intp]]:
    """`range(n)` without a half of it, without a quarter, and so on down to without one."""
    size = n // 2
    while size:
        for start in range(0, n, size):
            yield np.delete(np.arange(n), slice(start, start + size))
        size //= 2


def plainer(inputs: Inputs, name: str) -> Iterator[Inputs]:
    """The inputs with one entry of one array made shorter to write, or nearer zero."""
    array = inputs[name]
    for i, entry in enumerate(array.ravel().tolist() if array.size <= _SIMPLIFIED else []):
        whole = math.trunc(entry)
        halves = [round(entry * 2**k) / 2**k for k in (1, 2, 4)]
        for value in dict.fromkeys([0, 1, -1, math.trunc(entry / 2), whole, whole - np.sign(whole), *halves]):
            if _plainness(value) < _plainness(entry):
                changed = array.copy()
                changed.flat[i] = value
                yield inputs | {name: changed}


def _plainness(value: float) -> tuple[int, float, bool]:
    return float(value).as_integer_ratio()[1], abs(value), value < 0
