"""Try a function on a task's problems, shrink the first failure, and report it.

The problems are a fixed, seeded list and the shrinking is our own, so one function always gets one report. A search by
Hypothesis would not promise that: it changes between releases, and draws on constants in whatever modules are loaded.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from novikoff.testing.arrays import Unreadable, as_floats, written
from novikoff.testing.guard import isolated
from novikoff.testing.report import Report
from novikoff.testing.runner import Runner
from novikoff.testing.task import Failure, NoConvention, Problem, Task
from outcomes.errors import InputError
from outcomes.status import Status

MAX_LINES = 3_000_000  # that one call may run, over and above an allowance for the size of its problem
PATIENCE = 20.0  # seconds, for a call that makes no progress that can be counted

_SHRINK_TRIES = 600
_SHRINK_WORK = 1_500_000
_HINT_LINES = 1_500_000
_REPEATED = 3  # the first problems are tried twice running
_LEAST_TRIED = 8
_MOST_READINGS = 12


def check(
    learner: Any,
    task: Task,
    examples: Iterable[Sequence[Any]] | None = None,
    max_lines: int = MAX_LINES,
    patience: float = PATIENCE,
    last_words: Callable[[Report], None] | None = None,
    skipped: Mapping[str, str] | None = None,
) -> Report:
    """Check a function or a model on the task's problems, or else on `examples`: its inputs for each call, in order.

    Before each call, `last_words` is given the report that will stand if the call takes the whole process with it.
    `skipped` says why names in the function's file have no value.
    """
    if not (max_lines > 0 and patience > 0):
        raise InputError("max_lines and patience must be above 0")
    runner = Runner(learner, max_lines, patience, skipped or {})
    given = None if examples is None else list(examples)
    if given == []:
        raise InputError("examples is empty, so nothing would be checked")
    if last_words:
        crashed = Failure("crashed", "no result")
        runner.before = lambda each, problem: last_words(_Search(runner, each)._report([problem], crashed, ""))
    with isolated():
        try:
            return _searched(runner, task, given)
        except NoConvention as error:
            summary = f"No way was found to call {runner.name} and read its result."
            return Report(
                "undecided", summary, 0, remarks=(*sorted(runner.lacks), *error.args[0]), adapter=error.args[1]
            )
        finally:
            runner.memory.restore()


def _searched(runner: Runner, task: Task, examples: list[Sequence[Any]] | None) -> Report:
    candidates = islice(task.candidates(runner), _MOST_READINGS)
    if not examples:
        return _first_to_pass(runner, candidates).report(shrink=True)

    def on_examples(candidate: Task) -> _Search:
        search = _Search(runner, candidate)
        search.run([_posed(candidate, example, k) for k, example in enumerate(examples)])
        return search

    # A few examples might fit some reading by chance, so it is the usual problems that choose among the readings.
    search = on_examples(first := next(candidates))
    if search.failure and search.failure.kind != "stalled" and (second := next(candidates, None)):
        search = on_examples(_first_to_pass(runner, chain([first, second], candidates)).task)
    return search.report(shrink=False)


def _first_to_pass(runner: Runner, candidates: Iterable[Task]) -> _Search:
    """The search under the first reading that passes; or else under one that is in doubt, or that got furthest."""
    searches: list[_Search] = []
    for candidate in candidates:
        searches.append(search := _Search(runner, candidate))
        search.run(None)
        if search.failure is None or search.failure.kind == "stalled":
            return search
    doubted = [each for each in searches if each.failure and each.failure.kind == "doubt"]
    return doubted[0] if doubted else max(searches, key=lambda each: each.tried)


def _posed(task: Task, example: Sequence[Any], k: int) -> Problem:
    names = task.parameters
    try:
        values = [as_floats(value) for value in example]
        if len(values) not in (
            len(names) - task.optional,
            len(names),
            len(task.shown(dict.fromkeys(names, values[0]))),
        ):
            raise ValueError
        problem = task.pose(dict(zip(names, values, strict=False)))
    except InputError as error:
        raise InputError(f"examples[{k}]: {error.cause}") from None
    except (Unreadable, TypeError, ValueError, IndexError):
        raise InputError(f"examples[{k}] must be ({', '.join(task.parameters)}), each of finite numbers") from None
    if problem is None:
        raise InputError(f"examples[{k}] has no answer to compare with")
    return problem


@dataclass
class _Search:
    runner: Runner
    task: Task
    tried: int = 0
    failure: Failure | None = None

    def run(self, given: list[Problem] | None) -> None:
        """Try the problems, up to the first failure."""
        self.given, doubts = bool(given), 0
        self.passed: list[Problem] = []
        self.runner.memory.restore()
        self.runner.changed.clear()
        most_lines = self.runner.spent + self.task.enough_lines
        for problem in given or self.task.problems(self.runner.numbers):
            if not given and self.runner.spent > most_lines and (self.failure or self.tried >= _LEAST_TRIED):
                return
            self.tried += 1
            for _ in range(1 + (not given and self.tried <= _REPEATED)):
                failure = self.runner.attempt(self.task, problem)
                if failure is None:
                    self.passed.append(problem)
                    continue
                doubts += failure.kind == "doubt" and not failure.slight
                if failure.kind != "doubt" or self.failure is None:
                    self.problem, self.failure = problem, failure
                if failure.kind != "doubt" or doubts == self.task.most_doubts:
                    return
                break

    def report(self, shrink: bool) -> Report:
        name, tried, task = self.runner.name, self.tried, self.task
        if self.failure:
            return self._explain(self.problem, self.failure, self.passed, shrink)
        changes = [f"It writes to {each} in place." for each in sorted(self.runner.changed)]
        summary = f"{name} {task.success} on {tried} input{'s' * (tried != 1)}. {task.limit * (not self.given)}"
        found = Report("tested", summary.strip(), tried, calling=task.calling, remarks=(*task.remarks(), *changes))
        reservation = task.reservation()
        return replace(found, status="undecided", summary=f"{name} {reservation}") if reservation else found

    def _afresh(self, problem: Problem, brief: bool = True) -> Failure | None:
        return self.runner.afresh(self.task, problem, brief)

    def _explain(self, problem: Problem, failure: Failure, passed: list[Problem], shrink: bool) -> Report:
        if failure.kind in ("stalled", "doubt"):
            return self._report([problem], failure, "")
        # A call that is really endless needs no second long wait; one that is not will end on a brief one.
        again = self._afresh(problem, brief=failure.kind == "endless")
        # A task with no one right answer lets a function be random, so there it is enough that it fails again.
        varies = again is None or (self.task.keeps_inputs and (again.got != failure.got or problem in passed))
        if varies:
            return self._remembering(problem, failure, passed)
        alone = all(value.size == 1 for value in problem.inputs.values())
        if shrink and not (alone and failure.kind == "endless"):  # a smaller endless call takes another long wait
            problem, failure = self._shrunk(problem, failure)
        if failure.kind == "changed":
            fault = f"{failure.value} is written to in place, as by *= or an assignment to an entry. Work on a copy."
        elif (failure.kind, failure.got) == ("form", "None"):
            fault = "it returns nothing. Is a return missing, or does it only print its result?"
        else:
            fault = self._diagnosis(problem, failure)
        return self._report([problem], failure, fault)

    def _diagnosis(self, problem: Problem, failure: Failure) -> str:
        """A hint, unless it takes too long to confirm."""
        most_lines = self.runner.spent + _HINT_LINES

        def attempt(probe: Problem) -> Failure | None:
            if self.runner.spent + 5 * self.runner.lines * (failure.kind != "endless") > most_lines:
                raise TimeoutError
            return self._afresh(probe)

        try:
            return self.task.diagnose(problem, failure, attempt)
        except TimeoutError:
            return ""

    def _remembering(self, problem: Problem, failure: Failure, passed: list[Problem]) -> Report:
        """The report on a result that depends on more than the inputs, with one earlier call that spoils it."""
        for earlier in [problem, *passed[-1:], *passed]:
            if self._afresh(earlier) is None and (spoiled := self.runner.attempt(self.task, problem, brief=True)):
                if self._afresh(problem) is not None:
                    break
                fault = "state is kept between calls, in a default argument, a global or an attribute."
                before = ", ".join(
                    f"{name} = {written(value)}" for name, value in self.task.shown(earlier.inputs).items()
                )
                got = f"{spoiled.got}, after a call with {'the same' if earlier is problem else before}"
                return self._report([earlier, problem], Failure("memory", got), fault)
        fault = "it keeps state between calls, or draws random numbers that are not seeded."
        if not self.task.keeps_inputs:
            return self._report([problem], failure, f"this does not happen every time: {fault}")
        return self._report([*passed[-1:], problem], Failure("memory", failure.got), fault)

    def _shrunk(self, start: Problem, first: Failure) -> tuple[Problem, Failure]:
        problem, failure, work, most_lines = start, first, 0, self.runner.spent + self.task.shrink_lines
        seen: set[bytes] = set()
        candidates = self.task.smaller(problem.inputs)
        while len(seen) < _SHRINK_TRIES and work < _SHRINK_WORK and (inputs := next(candidates, None)):
            key = b"".join(chain(*((str(value.shape).encode(), value.tobytes()) for value in inputs.values())))
            if self.runner.spent + self.runner.lines * (first.kind != "endless") > most_lines:
                break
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
        name, problem = self.runner.name, calls[-1]
        summary = {
            "result": "returns a wrong result",
            "form": "returns something of the wrong form",
            "changed": "changes its input",
            "raised": "raises an exception",
            "endless": "does not stop",
            "crashed": "ends the whole process",
            "stalled": "gave no result in time; it is stuck, or very slow",
            "doubt": "does not give what was expected, but that may be no fault of its logic",
            "memory": "gives results that do not depend on its input alone",
        }[failure.kind]
        status: Status = "undecided" if failure.kind in ("stalled", "doubt") else "wrong"
        counterexample = {name: value.copy() for name, value in self.task.shown(problem.inputs).items()}
        test = _test(name, self.task, calls) * (failure.kind != "doubt")
        found = Report(status, f"{name} {summary}.", self.tried, counterexample, problem.expected, failure.got, fault)
        return replace(found, test=test, calling=self.task.calling, law=failure.law)


def _test(name: str, task: Task, calls: list[Problem]) -> str:
    arguments = [[written(value) for value in task.shown(problem.inputs).values()] for problem in calls]
    examples = ", ".join(f"({', '.join(each)}{',' * (len(each) == 1)})" for each in arguments)
    return (
        f"def test_{name.strip('_')}():\n"
        f"    from novikoff.testing import {task.checker}\n\n"
        f"    examples = [{examples}]\n"
        f"    report = {task.checker}({name}{task.options}, examples=examples)\n"
        f"    assert report.passed, report.message"
    )
