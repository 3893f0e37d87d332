"""Tasks that find out, by a few tiny probes, how a function is meant to be called and read, and which variant it is."""

from __future__ import annotations

import copy
import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

import numpy as np

from novikoff.testing.arrays import Inputs, Unreadable, written
from novikoff.testing.calling.conventions import PASS_KEYS, conventions, documentation, stated_codings
from novikoff.testing.calling.readings import Reading, Seen, linear, parts_of
from novikoff.testing.calling.roles import assignments, named
from novikoff.testing.runner import shown
from novikoff.testing.task import Caller, Failure, NoConvention, Problem, Task
from proofs.properties.requiring import allowing

Law = Callable[..., Any]

_PROBE_LINES = 100_000
_MOST_CONVENTIONS = 400
_MOST_LONG_WAITS = 2
_MOST_PARTIAL = 3
_NEAR = "it misses its law by no more than a solver's own tolerance, or a small constant added for stability, explains."
_COMMON = ("features", "size", "nothing", "seed")


@dataclass(frozen=True)
class Variant:
    """One of the ways in which courses define an algorithm. `words` is empty for the one that is assumed."""

    words: str = ""
    value: Any = None


class FlexibleTask(Task):
    """Each candidate is a copy of the task with its `convention`, `reading` and `variant` set."""

    keeps_inputs = False
    shrink_lines = 400_000
    roles: tuple[str, ...]  # of the task's `parameters`
    results: tuple[str, ...]  # what the laws take after the inputs
    assumes = ""  # the definition that is tried first, as a sentence
    stated = "(?!)"  # documentation that matches this states that very definition, and the code is held to it
    extras: tuple[str, ...] = ()  # further roles that can be filled
    kept: frozenset[str] = frozenset()  # those that are left at a default
    classes = False  # whether the labels are two classes
    linear = False

    caller: Caller
    convention: Any
    reading: Reading | None = None
    variant = Variant()
    judged = 0  # calls whose result was held to the laws
    held = False  # to the assumed variant

    def __init__(self, strict: bool = False, laws: Sequence[Law] = ()) -> None:
        self.strict, self.own_laws = strict, tuple(laws)
        self.excused: Counter[str] = Counter()
        self.widths: set[int] = set()  # numbers of features that it has taken

    @abstractmethod
    def probes(self) -> Sequence[Problem]:
        """A few easy problems, none with as many points as features. The easiest is first."""

    @abstractmethod
    def readings(self, seen: Seen) -> Iterable[Reading]:
        """The ways to read results like these."""

    @abstractmethod
    def hold(self, problem: Problem, *results: Any) -> None:
        """Raise AssertionError if the results break a law."""

    def needs(self) -> Sequence[Sequence[str]]:
        """Sets of roles, each of which makes a call."""
        return [self.roles]

    def variants(self) -> Sequence[Variant]:
        return [Variant()]

    def values(self, problem: Problem, inputs: Inputs) -> dict[str, Any]:
        """What there is to pass, by role."""
        plain = [value if np.ndim(value) else value.item() for value in inputs.values()]
        return {**problem.budget, **dict(zip(self.roles, plain, strict=False))}

    def conventions(self, caller: Caller) -> Sequence[Any]:
        found = assignments(caller.parameters, self.needs(), (*self.extras, *_COMMON), self.kept)
        if caller.texts.isdisjoint(PASS_KEYS):  # it would not look there
            found = [each for each in found if "options" not in each.roles.values()]
        codings = stated_codings(documentation(caller.function)) if self.classes else (None,)
        return conventions(found, codings, self.linear, caller.names)

    def closeness(self, problem: Problem, results: tuple[Any, ...]) -> float:
        """How near results that break a law come to obeying it, from 0 to 1."""
        return float(self._is_near(problem, results))

    def slack(self, problem: Problem, results: tuple[Any, ...]) -> float:
        """The relative error that a usual tolerance or guard can cause here. It is 0 where the laws are exact."""
        return 0.0

    def _is_near(self, problem: Problem, results: tuple[Any, ...]) -> bool:
        with allowing(slack := self.slack(problem, results)):
            return slack > 0 and self.verdict(problem, results) is None

    def linear_readings(self, seen: Seen, offset: bool | None) -> Iterable[Reading]:
        return linear(seen, offset, self.convention.ones, self.caller.names)

    @property
    def settable(self) -> bool:
        """Whether the function is told how many passes to make."""
        return bool({"passes", "options"} & set(self.convention.roles.values()))

    def study(self, caller: Caller) -> None:
        """Learn more of the function, once it is known how to call it."""

    def call(self, caller: Caller, problem: Problem, inputs: Inputs) -> Any:
        return self.convention.call(caller.function, self.values(problem, inputs))

    def key(self, problem: Problem) -> Hashable:
        inputs = tuple((value.shape, value.tobytes()) for value in problem.inputs.values())
        return self.convention, inputs, tuple(problem.budget.items())

    def read(self, problem: Problem, value: Any) -> tuple[Any, ...]:
        if self.reading is None:
            raise Unreadable
        return self.reading.take(parts_of(value), problem.inputs)

    def judge(self, problem: Problem, value: Any) -> Failure | None:
        results = self.read(problem, value)
        self.widths.add(_sizes(problem)[1])
        self.judged += 1
        return self.verdict(problem, results)

    def verdict(self, problem: Problem, results: tuple[Any, ...]) -> Failure | None:
        try:
            self.hold(problem, *results)
            for law in self.own_laws:
                obey(law, *(value[()] for value in problem.inputs.values()), *results)
        except AssertionError as error:
            named = zip(self.results, results, strict=True)
            got = ", ".join(f"{name} = {rounded(each)}" for name, each in named if each is not None)
            return Failure("result", got, results, f"{str(error).removeprefix('it is false that ')}.")
        return None

    def settle(self, problem: Problem, failure: Failure, again: Callable[[Problem], Failure | None]) -> Failure | None:
        if failure.kind in ("raised", "form") and not self.strict and (excuse := self._excuse(problem, failure)):
            self.excused[excuse] += 1
            return None
        if failure.kind == "form" and self.reading is None:
            return doubt(failure, "it is too slow to find out how its result is to be read.")
        if failure.kind == "result" and failure.value and self._is_near(problem, failure.value):
            return replace(doubt(failure, _NEAR), slight=True)
        if failure.kind != "stalled" and (guessed := self.convention.assignment.guessed):
            return doubt(
                failure, f"what {' and '.join(guessed)} stands for is a guess. Give it a default, or a usual name."
            )
        return failure

    def _excuse(self, problem: Problem, failure: Failure) -> str:
        """Course code is often written for one shape of data, and to refuse another is no fault of its logic."""
        (n, d), usual = _sizes(problem), _sizes(self.probes()[0])[1]
        if d == 1:
            return "It does not take points of one feature."
        if n <= d and failure.kind == "raised":
            return "It needs more points than features."
        return f"It takes only points of {usual} features." * (d != usual and self.widths <= {1, usual})

    def reservation(self) -> str:
        few = self.excused.total() > 3 * self.judged
        return f"refused most of its inputs. {' '.join(self.excused)}" * few

    def remarks(self) -> list[str]:
        matched = f"It matches another definition than the one assumed: {self.variant.words}."
        excuses = [f"{words[:-1]}, which left out {count} of the calls." for words, count in self.excused.items()]
        return [*filter(None, [self.assumes, matched * bool(self.variant.words)]), *excuses]

    def diagnose(self, problem: Problem, failure: Failure, attempt: Callable[[Problem], Failure | None]) -> str:
        """Name the other definition that the function meets, where it is held to the assumed one."""
        if failure.kind != "result" or not self.held:
            return ""
        assumed, problems = self.variant, [problem, *islice(self.problems(frozenset()), 30)]
        try:
            for variant in self.variants()[1:]:
                self.variant = variant
                if not any(map(attempt, problems)):
                    why = "was asked for" if self.strict else "its documentation states"
                    return f"it matches another definition than the one that {why}: {self.variant.words}."
        finally:
            self.variant = assumed
        return ""

    def candidates(self, caller: Caller) -> Iterator[Task]:
        self.caller, texts = caller, documentation(caller.function)
        self.held = self.strict or any(re.search(self.stated, " ".join(text.split())) for text in texts)
        for candidate in _Discovery(self, caller).candidates():
            candidate.calling = f"{caller.name}({candidate.convention})."
            if candidate.reading:
                candidate.calling += f" Read as: {candidate.reading.words}."
                candidate.study(caller)
            yield candidate

    def bound(self, **settings: Any) -> Self:
        other = copy.copy(self)
        vars(other).update(settings, excused=Counter(), widths=set(), judged=0)
        return other

    def adapter(self, caller: Caller) -> str:
        required = ", ".join(f"{each.name}=..." for each in named(caller.parameters) if each.default is each.empty)
        notes = ["points are rows", *["labels are +1 and -1"] * self.classes]
        return (
            f"def adapter({', '.join(self.parameters)}):  # {', and '.join(notes)}\n"
            f"    result = {caller.name}({required})\n"
            f"    return ...  # {', '.join(self.results)}"
        )


class _Discovery:
    """Those candidates that pass every probe, the likeliest first; and if there is none, those that come closest."""

    def __init__(self, task: FlexibleTask, caller: Caller) -> None:
        self.task, self.caller = task, caller
        self.partial: list[tuple[float, FlexibleTask]] = []
        self.outcomes: dict[str, Any] = {}  # each way in which a first probe has failed, and under what convention
        self.answered: set[object] = set()
        self.endless: list[Any] = []
        self.strain = np.inf  # once a call that goes by the names has given a result, none goes against them

    def candidates(self) -> Iterator[FlexibleTask]:
        found, every = False, self.task.conventions(self.caller)[:_MOST_CONVENTIONS]
        for convention in every:
            for candidate in self._fitting(convention, min(_PROBE_LINES, self.caller.max_lines)):
                found = True
                yield candidate
        slow, self.endless, self.answered = self.endless, [], set()
        for convention in slow:
            if (
                len(self.endless) < _MOST_LONG_WAITS
                and not found
                and not (self.task.held and self.partial and convention.ones)
            ):
                for candidate in self._fitting(convention, self.caller.max_lines // 6 if self.endless else None):
                    found = True
                    yield candidate
        if found:
            return
        self.partial += [(-each.cost / 2, self.task.bound(convention=each)) for each in self.endless[:1]]
        if not self.partial:
            raise NoConvention(self._tried(len(every)), self.task.adapter(self.caller))
        ranked = sorted(self.partial, key=lambda each: -each[0])
        yield from (candidate for _, candidate in ranked[: 1 if ranked[0][1].reading is None else _MOST_PARTIAL])

    def _fitting(self, convention: Any, lines: int | None) -> Iterator[FlexibleTask]:
        if convention.meaning in self.answered or convention.assignment.strain > self.strain:
            return
        task, returned = self.task.bound(convention=convention), []
        probes = task.probes()
        for probe in probes:
            value = self.caller.value(task, probe, lines)
            if not isinstance(value, Failure):
                returned.append((probe, parts_of(value)))
                last = value
            elif value.kind == "stalled":
                yield task
                return
            elif value.kind == "endless" and (not returned or (lines and lines <= _PROBE_LINES)):
                self.endless.append(convention)
                self.answered.add(convention.meaning)
                return
            elif not returned:
                self.outcomes.setdefault(f"raised {value.got}", convention)
                return
        readings = list(task.readings([(probe.inputs, parts) for probe, parts in returned]))
        if not readings:
            self.outcomes.setdefault(
                f"returned {shown(last)[:100]}, in which {task.results[0]} was not found", convention
            )
            return
        self.answered.add(convention.meaning)
        self.strain = convention.assignment.strain
        for variant in task.variants()[: 1 if task.held else None]:
            for reading in readings:
                candidate = task.bound(reading=reading, variant=variant)
                with np.errstate(all="ignore"):
                    passed = sum(_score(candidate, reading, *each) for each in returned)
                if passed == len(probes):
                    yield candidate
                else:
                    self.partial.append((passed - convention.cost / 2 - bool(variant.words) / 8, candidate))

    def _tried(self, count: int) -> tuple[str, ...]:
        task = self.task
        if not count:
            names = ", ".join(each.name for each in named(self.caller.parameters))
            return (f"Its parameters ({names}) could not be matched with ({', '.join(task.parameters)}).",)
        outcomes = [f"With ({convention}) it {outcome}." for outcome, convention in self.outcomes.items()]
        return f"{count} ways of passing the arguments were tried, in other orders, shapes and codings.", *outcomes[:3]


def _score(task: FlexibleTask, reading: Reading, probe: Problem, parts: Any) -> float:
    """1 if the laws hold on the probe, and less if they do not."""
    try:
        results = reading.take(parts, probe.inputs)
        task.hold(probe, *results)
    except Unreadable:
        return 0
    except AssertionError:
        return 0.99 * task.closeness(probe, results)
    return 1


def _sizes(problem: Problem) -> tuple[int, ...]:
    return (*next(iter(problem.inputs.values())).shape, 2, 2)[:2]


def obey(law: Law, *arguments: Any) -> None:
    """Apply a user's law, which may assert or return False."""
    name = getattr(law, "__name__", "the law")
    try:
        kept = law(*arguments)
    except AssertionError as error:
        raise AssertionError(": ".join([name, *str(error).splitlines()[:1]])) from None
    if kept is not None and not np.all(kept):
        raise AssertionError(name)


def doubt(failure: Failure, why: str) -> Failure:
    return Failure("doubt", failure.got, failure.value, why)


def rounded(values: Any, digits: int = 9) -> str:
    """Numbers as source."""
    array = np.asarray(values, dtype=float)
    return written(np.reshape([float(f"{value:.{digits}g}") for value in array.flat], array.shape))
