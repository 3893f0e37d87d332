"""Try a function on a task's problems, shrink the first failure, and report it.

The problems are a fixed, seeded list and the shrinking is our own, so one function always gets one report. A search by
Hypothesis would not promise that: it changes between releases, and draws on constants in whatever modules are loaded.
"""

from __future__ import annotations

import inspect
import os
import re
import reprlib
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from novikoff.testing.guard import Limits, guarded, is_library, isolated
from novikoff.testing.memory import Memory
from novikoff.testing.models import as_function
from novikoff.testing.task import Failure, Inputs, Problem, Task, Unreadable, as_floats, written
from outcomes.errors import InputError
from outcomes.status import Status, holds

MAX_LINES = 3_000_000  # that one call may run, over and above an allowance for the size of its problem
PATIENCE = 20.0  # seconds, for a call that makes no progress that can be counted

_LINES_PER_WORK = 30
_SHRINK_TRIES = 600
_SHRINK_WORK = 1_500_000
_REPEATED = 3  # the first problems are tried twice running
_SHOWN = 400  # characters of one value in a message


@dataclass(frozen=True, eq=False)
class Report:
    """What a checker found. `counterexample` holds the function's arguments by name, and `test` is source to paste."""

    status: Status
    summary: str
    tried: int
    counterexample: Inputs | None = None
    expected: str = ""
    got: str = ""
    fault: str = ""
    test: str = ""

    @property
    def passed(self) -> bool:
        return holds(self.status)

    def __bool__(self) -> bool:
        return self.passed

    @property
    def details(self) -> str:
        """The inputs, what was expected and what came, a line each."""
        if self.counterexample is None:
            return ""
        lines = [f"{name} = {written(value)}" for name, value in self.counterexample.items()]
        lines += [f"expected: {self.expected}", f"got:      {self.got}"]
        return "\n".join(line if len(line) <= _SHOWN else f"{line[:_SHOWN]} ..." for line in lines)

    @property
    def message(self) -> str:
        """The whole report as plain text, for `assert report, report.message`."""
        parts = [self.summary, self.details, self.fault and f"Likely fault: {self.fault}"]
        return "\n\n".join(filter(None, [*parts, self.test and f"A test to paste:\n\n{self.test}"]))


def check(
    learner: Any,
    task: Task,
    examples: Iterable[Sequence[Any]] | None = None,
    max_lines: int = MAX_LINES,
    patience: float = PATIENCE,
    last_words: Callable[[Report], None] | None = None,
) -> Report:
    """Check a function or a model on the task's problems, or else on `examples`: its arguments for each call, in order.

    Before each call, `last_words` is given the report that will stand if the call takes the whole process with it.
    """
    function = as_function(learner)
    parameters = _parameters(function, task)
    if not (max_lines > 0 and patience > 0):
        raise InputError("max_lines and patience must be above 0")
    given = None if examples is None else [_posed(task, example, k) for k, example in enumerate(examples)]
    if given == []:
        raise InputError("examples is empty, so nothing would be checked")
    with isolated():
        return _Search(function, parameters, Memory(learner), task, max_lines, patience, last_words).run(given)


def _parameters(function: Any, task: Task) -> Mapping[str, inspect.Parameter]:
    """The function's parameters, once it is known to take the task's arguments."""
    if not callable(function):
        raise InputError(f"{task.checker} needs a function, not {reprlib.repr(function)}")
    try:
        signature = inspect.signature(function)
    except ValueError:  # it has none to read
        return {}
    try:
        bind = partial(signature.bind, **task.settings(signature.parameters, None))
        task.call(bind, dict.fromkeys(task.parameters, np.zeros(1)))
    except TypeError as error:
        cause = f"{_name(function)} cannot be called with ({', '.join(task.parameters)}): {error}"
        is_method = "self" in signature.parameters
        hint = "Name its class instead." if is_method else "Wrap it in a function that takes just these."
        raise InputError(cause, hint=hint) from None
    return signature.parameters


def _posed(task: Task, example: Sequence[Any], k: int) -> Problem:
    try:
        problem = task.pose({name: as_floats(value) for name, value in zip(task.parameters, example, strict=True)})
    except InputError as error:
        raise InputError(f"examples[{k}]: {error.cause}") from None
    except (Unreadable, TypeError, ValueError):
        raise InputError(f"examples[{k}] must be ({', '.join(task.parameters)}), each of finite numbers") from None
    if problem is None:
        raise InputError(f"examples[{k}] has no answer to compare with")
    return problem


def _name(function: Any) -> str:
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else "function"


@dataclass
class _Search:
    function: Callable[..., Any]
    parameters: Mapping[str, inspect.Parameter]
    memory: Memory
    task: Task
    max_lines: int
    patience: float
    last_words: Callable[[Report], None] | None
    pace: float = 0.0  # the most lines that a call has run for each unit of work
    excused: int = 0
    tried: int = 0

    def run(self, given: list[Problem] | None) -> Report:
        passed: list[Problem] = []
        for problem in given or self.task.problems(self.memory.numbers):
            self.tried += 1
            for _ in range(1 + (not given and self.tried <= _REPEATED)):
                if failure := self.attempt(problem):
                    try:
                        return self._explain(problem, failure, passed, shrink=not given)
                    finally:
                        self.memory.restore()
                passed.append(problem)
        tried = self.tried
        if self.excused == len(passed):
            return Report("undecided", f"{_name(self.function)} could not be tried on any input.", 0)
        summary = f"{_name(self.function)} {self.task.success} on {tried} input{'s' * (tried != 1)}."
        notes = [self.task.limit * (not given), "It refuses data of one class." * bool(self.excused)]
        return Report("tested", " ".join(filter(None, [summary, *notes])), tried)

    def attempt(self, problem: Problem, brief: bool = False) -> Failure | None:
        """One call. A brief one gets little more than the function has needed so far, so its `endless` is a guess."""
        inputs = {name: value.copy()[()] for name, value in problem.inputs.items()}
        usual = int(5000 + max(_LINES_PER_WORK, 4 * self.pace) * problem.work)
        rows = max(len(np.atleast_1d(value)) for value in inputs.values())
        lines = usual if brief else self.max_lines + _LINES_PER_WORK * problem.work * rows
        home = getattr(inspect.unwrap(self.function), "__globals__", {}).get("__name__")
        function = partial(self.function, **self.task.settings(self.parameters, problem))
        if self.last_words:
            self.last_words(self._report([problem], Failure("crashed", "no result"), ""))
        outcome = guarded(lambda: self.task.call(function, inputs), Limits(lines, usual, self.patience), home)
        if outcome.end == "endless":
            return Failure("endless", f"no result after {self.max_lines:,} lines of Python")
        if outcome.end == "stalled":
            return Failure("stalled", f"no result after {self.patience:g} seconds")
        self.pace = max(self.pace, outcome.lines / problem.work)
        if outcome.end == "raised":
            excused = self.task.excuses(problem, outcome.value)
            self.excused += excused
            return None if excused else Failure("raised", described(outcome.value), outcome.value)
        for name, value in inputs.items():
            if not np.array_equal(value, problem.inputs[name]):
                return Failure("changed", f"{name} = {written(value)} after the call", name)
        try:
            return self.task.judge(problem, outcome.value)
        except Unreadable:
            return Failure("form", _without_addresses(" ".join(repr(outcome.value).split())))

    def _afresh(self, problem: Problem, brief: bool = True) -> Failure | None:
        self.memory.restore()
        return self.attempt(problem, brief)

    def _explain(self, problem: Problem, failure: Failure, passed: list[Problem], shrink: bool) -> Report:
        if failure.kind == "stalled":
            return self._report([problem], failure, "")
        # A call that is really endless needs no second long wait; one that is not will end on a brief one.
        again = self._afresh(problem, brief=failure.kind == "endless")
        if again is None or again.got != failure.got or problem in passed:
            return self._remembering(problem, failure, passed)
        alone = all(value.size == 1 for value in problem.inputs.values())
        if shrink and not (alone and failure.kind == "endless"):  # a smaller endless call takes another long wait
            problem, failure = self._shrunk(problem, failure)
        if failure.kind == "changed":
            fault = f"{failure.value} is written to in place, as by *= or an assignment to an entry. Work on a copy."
        elif (failure.kind, failure.got) == ("form", "None"):
            fault = "it returns nothing. Is a return missing, or does it only print its result?"
        else:
            fault = self.task.diagnose(problem, failure, self._afresh)
        return self._report([problem], failure, fault)

    def _remembering(self, problem: Problem, failure: Failure, passed: list[Problem]) -> Report:
        """The report on a result that depends on more than the inputs, with one earlier call that spoils it."""
        for earlier in [problem, *passed[-1:], *passed]:
            if self._afresh(earlier) is None and (spoiled := self.attempt(problem, brief=True)):
                if self._afresh(problem) is not None:
                    break
                fault = "state is kept between calls, in a default argument, a global or an attribute."
                before = ", ".join(f"{name} = {written(value)}" for name, value in earlier.inputs.items())
                got = f"{spoiled.got}, after a call with {'the same' if earlier is problem else before}"
                return self._report([earlier, problem], Failure("memory", got), fault)
        fault = "it keeps state between calls, or draws random numbers that are not seeded."
        return self._report([*passed[-1:], problem], Failure("memory", failure.got), fault)

    def _shrunk(self, start: Problem, first: Failure) -> tuple[Problem, Failure]:
        problem, failure, work = start, first, 0
        seen: set[bytes] = set()
        candidates = self.task.smaller(problem.inputs)
        while len(seen) < _SHRINK_TRIES and work < _SHRINK_WORK and (inputs := next(candidates, None)):
            key = b"".join(chain(*((str(value.shape).encode(), value.tobytes()) for value in inputs.values())))
            if key in seen:
                continue
            seen.add(key)
            work += problem.work
            simpler = self.task.pose(inputs, problem)
            found = self._afresh(simpler) if simpler else None
            if found and found.kind == "stalled":
                break
            if simpler and found and (found.kind, type(found.value)) == (first.kind, type(first.value)):
                problem, failure, candidates = simpler, found, self.task.smaller(simpler.inputs)
        if first.kind == "endless" and problem is not start:
            confirmed = self._afresh(problem, brief=False)
            return (problem, failure) if confirmed and confirmed.kind == "endless" else (start, first)
        return problem, failure

    def _report(self, calls: list[Problem], failure: Failure, fault: str) -> Report:
        name, problem = _name(self.function), calls[-1]
        summary = {
            "result": "returns a wrong result",
            "form": "returns something of the wrong form",
            "changed": "changes its input",
            "raised": "raises an exception",
            "endless": "does not stop",
            "crashed": "ends the whole process",
            "stalled": "gave no result in time; it is stuck, or very slow",
            "memory": "gives results that do not depend on its input alone",
        }[failure.kind]
        status: Status = "undecided" if failure.kind == "stalled" else "wrong"
        counterexample = {name: value.copy() for name, value in problem.inputs.items()}
        test = _test(name, self.task, calls)
        return Report(
            status, f"{name} {summary}.", self.tried, counterexample, problem.expected, failure.got, fault, test
        )


def described(error: BaseException) -> str:
    """The exception, with the last place that it passed in the user's own code."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame.f_code, line) for frame, line in frames if not is_library(frame.f_globals.get("__name__"))]
    places = [f" (in {code.co_name}, {os.path.basename(code.co_filename)} line {line})" for code, line in own[-1:]]
    return _without_addresses(" ".join(traceback.format_exception_only(error)[-1].split())) + "".join(places)


def _without_addresses(text: str) -> str:
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)


def _test(name: str, task: Task, calls: list[Problem]) -> str:
    arguments = [[written(value) for value in problem.inputs.values()] for problem in calls]
    examples = ", ".join(f"({', '.join(each)}{',' * (len(each) == 1)})" for each in arguments)
    return (
        f"def test_{name.strip('_')}():\n"
        f"    from novikoff.testing import {task.checker}\n\n"
        f"    examples = [{examples}]\n"
        f"    report = {task.checker}({name}{task.options}, examples=examples)\n"
        f"    assert report.passed, report.message"
    )
