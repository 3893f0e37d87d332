"""One guarded call of the function under test, and the verdict on it."""

from __future__ import annotations

import inspect
import os
import re
import reprlib
import traceback
from collections.abc import Callable, Hashable, Mapping, Set
from types import MethodType
from typing import Any

import numpy as np

from novikoff.testing.arrays import Unreadable, written
from novikoff.testing.calling.conventions import parameters_of, plain
from novikoff.testing.calling.models import as_function
from novikoff.testing.guard import Limits, Outcome, guarded, is_library
from novikoff.testing.memory import Memory
from novikoff.testing.task import Failure, Problem, Task
from outcomes.errors import InputError

_LINES_PER_WORK = 30
_LONG = 50_000  # lines of a call whose outcome is kept


class Runner:
    """`before` is told of each call that is about to be made."""

    def __init__(self, learner: Any, max_lines: int, patience: float, skipped: Mapping[str, str]) -> None:
        self.learner, self.skipped = learner, skipped
        self.lacks: set[str] = set()  # what calls have missed in their surroundings
        self.function = as_function(learner)
        if not callable(self.function):
            raise InputError(f"a checker needs a function, not {reprlib.repr(learner)}")
        name = getattr(self.function, "__name__", "")
        self.name = name if name.isidentifier() else "function"
        self.parameters = parameters_of(self.function)
        if "self" in self.parameters:
            raise InputError(f"{self.name} is a method, and has no model", hint="Name its class instead.")
        self.memory, self.max_lines, self.patience = Memory(learner), max_lines, patience
        self.numbers: Set[int] = self.memory.numbers
        self.names: Set[str] = self.memory.names
        self.texts: Set[str] = self.memory.texts
        self.before: Callable[[Task, Problem], None] | None = None
        self.lines = self.spent = 0
        self.changed: set[str] = set()  # the inputs that it has written to
        self._long: dict[Hashable, Outcome] = {}
        self._pace = 0.0  # the most lines that a call has run for each unit of work
        self._home = getattr(inspect.unwrap(self.function), "__globals__", {}).get("__name__")

    def value(self, task: Task, problem: Problem, lines: int | None = None, seed: int = 0) -> Any:
        """What a call from a clean state returns, or a Failure."""
        self.memory.restore()
        return self._call(task, problem, lines, seed)

    def afresh(self, task: Task, problem: Problem, brief: bool = True) -> Failure | None:
        self.memory.restore()
        return self.attempt(task, problem, brief)

    def attempt(self, task: Task, problem: Problem, brief: bool = False) -> Failure | None:
        """The verdict. A brief call gets little more than the function has needed so far: its `endless` is a guess."""

        def once(posed: Problem) -> Failure | None:
            value = self._call(task, posed, self._usual(posed) if brief else None)
            try:
                return value if isinstance(value, Failure) else task.judge(posed, value)
            except Unreadable:
                return Failure("form", shown(value))

        with np.errstate(all="ignore"):
            failure = once(problem)
            if failure and failure.kind == "raised" and (lack := self._lack(failure.value)):
                return Failure("doubt", failure.got, failure.value, lack)
            return failure and task.settle(problem, failure, once)

    def _lack(self, error: BaseException) -> str:
        """What the exception shows to be missing around the function, as opposed to wrong in it."""
        name = str(getattr(error, "name", ""))
        if isinstance(error, NameError) and name in self.skipped:
            return f"it needs {name}, but {self.skipped[name]}."
        if isinstance(error, NameError) and name in ("xrange", "raw_input", "mat"):
            return f"it was written for an older Python or NumPy, which had {name}."
        if isinstance(error, NameError) and "*" in self.skipped:
            return f"it needs {name}, and {self.skipped['*']}."
        if (
            isinstance(error, AttributeError)
            and getattr(error.obj, "__name__", "") == "numpy"
            and "NumPy" in str(error)
        ):
            return f"it was written for an older NumPy, which had np.{name}."
        if "only 0-dimensional arrays can be converted" in f"{error} {error.__cause__}":
            return "it takes an array of one entry for a number, as only an older NumPy allows."
        return "it needs a file or a package that is not here." * isinstance(error, ImportError | OSError)

    def _usual(self, problem: Problem) -> int:
        return int(5000 + max(_LINES_PER_WORK, 4 * self._pace) * problem.work)

    def _call(self, task: Task, problem: Problem, lines: int | None, seed: int = 0) -> Any:
        inputs = {name: value.copy()[()] for name, value in problem.inputs.items()}
        if lines is None:
            rows = max(len(np.atleast_1d(value)) for value in inputs.values())
            lines = self.max_lines + _LINES_PER_WORK * problem.work * min(rows, 300)
        if self.before:
            self.before(task, problem)
        limits = Limits(lines, self._usual(problem), self.patience)
        key = task.key(problem), seed
        outcome = self._long.get(key)
        if outcome is None or (outcome.end == "endless" and outcome.lines < lines):
            outcome = guarded(lambda: task.call(self, problem, inputs), limits, self._home, seed)
            self.spent += outcome.lines
            if key[0] and outcome.lines > _LONG and not isinstance(self.learner, MethodType):
                self._long[key] = outcome
        self.lines = outcome.lines
        if outcome.end == "endless":
            return Failure("endless", f"no result after {self.max_lines:,} lines of Python")
        if outcome.end == "stalled":
            return Failure("stalled", f"no result after {self.patience:g} seconds")
        self._pace = max(self._pace, outcome.lines / problem.work)
        if outcome.end == "raised":
            if lack := self._lack(outcome.value):
                self.lacks.add(f"I{lack[1:]}")
            return Failure("raised", described(outcome.value), outcome.value)
        for name, value in inputs.items():
            if not np.array_equal(value, problem.inputs[name]):
                self.changed.add(name)
                if task.keeps_inputs:
                    return Failure("changed", f"{name} = {written(value)} after the call", name)
        return outcome.value


def shown(value: Any) -> str:
    return _without_addresses(" ".join(repr(plain(value)).split()))


def described(error: BaseException) -> str:
    """The exception, with the last place that it passed in the user's own code."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame.f_code, line) for frame, line in frames if not is_library(frame.f_globals.get("__name__"))]
    places = [f" (in {code.co_name}, {os.path.basename(code.co_filename)} line {line})" for code, line in own[-1:]]
    words = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
    return _without_addresses(words) + "".join(places)


def _without_addresses(text: str) -> str:
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)
