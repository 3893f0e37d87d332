"""Checking a perceptron, plain or batch, against the exact algorithm."""

from __future__ import annotations

import math
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import lru_cache
from inspect import Parameter
from itertools import chain, filterfalse, islice
from typing import Any, NamedTuple

import numpy as np

from novikoff.testing.arrays import Inputs, Unreadable, as_floats, is_vector, written
from novikoff.testing.calling.models import learned
from novikoff.testing.task import Failure, Problem, Task, smaller_table
from novikoff.testing.tasks import perceptron_data
from novikoff.testing.tasks.perceptron_faults import NEVER_STOPS, VARIANTS, Floats, Variant
from numeric.batch import BatchRun, batch_perceptron
from numeric.perceptron import Run, perceptron
from outcomes.errors import InputError
from proofs.properties.planted import fractions, signed_rows

_MOST_EPOCHS = 3 * perceptron_data.LARGEST_CAP
_PROBE_EPOCHS, _PROBE_VISITS = 60, 5000
_SWITCHES = ("offset", "fit_intercept")
_PASSES = ("T", "epochs", "n_epochs", "num_epochs", "max_epochs", "n_iter", "n_iters", "max_iter", "iterations")
_ROUNDING = 1e-6  # relative; float32 weights with a step of 0.1 stay within it


class Result(NamedTuple):
    """What a function returned: `[theta, b]`, and its count of mistakes if it gave one."""

    weights: Floats
    mistakes: Floats | None = None


@dataclass(frozen=True, eq=False)
class _Answer:
    run: Run | BatchRun
    weights: Floats
    rows: Floats  # y [x, 1], or y [x, 0] without an offset
    exact: bool  # floats round nothing on this run


@lru_cache(maxsize=2048)  # a class's submissions all meet the same data
def _answer(X: tuple[Any, ...], y: tuple[int, ...], offset: bool, batch: bool, epochs: int) -> _Answer | None:
    """The exact algorithm's result, if it has one within so many epochs."""
    algorithm = batch_perceptron if batch else perceptron
    run = algorithm(fractions(X), y, offset, max_epochs=min(epochs, 30))
    if not run.converged and epochs > 30 and run.separability.separable:
        run = algorithm(fractions(X), y, offset, max_epochs=epochs)
    if not run.converged:
        return None
    rows = np.column_stack([X, np.full(len(X), offset)]) * np.array(y)[:, None]
    return _Answer(run, as_floats([*run.theta, run.b]), rows, perceptron_data.is_exact(rows, run.mistakes))


def read_result(value: Any, d: int, offset: bool) -> Result:
    """The weights in any of the usual forms.

    >>> read_result(([1, 2], 3), 2, True).weights, read_result([1, 2, 3], 2, True).weights
    (array([1., 2., 3.]), array([1., 2., 3.]))
    """
    if parts := learned(value):
        return _from_parts(parts, d, offset)
    try:
        return _from_parts([value], d, offset)
    except Unreadable:
        if not isinstance(value, tuple | list) or not value:
            raise
    return _from_parts([value[0], *filterfalse(_is_history, value[1:])], d, offset)


def _is_history(value: Any) -> bool:
    """Whether this is a list of earlier weights, which is not checked."""
    return isinstance(value, list) and bool(value) and isinstance(value[0], tuple | dict | np.ndarray)


def _from_parts(parts: list[Any], d: int, offset: bool) -> Result:
    theta, *rest = map(as_floats, parts)
    if offset and is_vector(theta, d + 1):
        weights = theta.ravel()
    elif not is_vector(theta, d):
        raise Unreadable
    elif rest and rest[0].size == 1 and (offset or len(rest) == 2 or rest[0].item() <= 0):
        # Through the origin a lone number after theta is b if it is at most 0, which no count of mistakes is.
        weights = np.append(theta, rest.pop(0))
    elif offset:
        raise Unreadable
    else:
        weights = np.append(theta, 0.0)
    if len(rest) > 1:
        raise Unreadable
    return Result(weights, rest[0] if rest else None)


def _ratio(got: Floats, wanted: Floats) -> float | None:
    """The positive c with `got = c wanted` up to rounding, if there is one."""
    largest = np.abs(wanted).argmax()
    with np.errstate(all="ignore"):
        c = float(got[largest] / wanted[largest])
        close = 0 < c < np.inf and np.abs(got / c - wanted).max() <= 1e-9 * abs(wanted[largest])
    return c if close else None


class ExactPerceptronTask(Task):
    """`fit(X, y)`, from zero and in cyclic order. A loose check asks only that the result separates."""

    parameters = ("X", "y")

    def __init__(self, offset: bool, loose: bool, both_classes: bool, batch: bool = False) -> None:
        self.offset, self.loose, self.both_classes, self.batch = offset, loose, both_classes, batch
        self.checker = "check_batch_perceptron" if batch else "check_perceptron"
        self.options = f", offset={offset}, strict=True" + ", loose=True" * loose
        self.success = "separates the points" if loose else f"agrees with the exact {'batch ' * batch}perceptron"
        longest = perceptron_data.LOOSE_RUN if loose else perceptron_data.LONG_RUN
        self._step_rounds = False  # whether the function has shown a step that is not a power of two
        self.limit = f"The longest took over {longest:,} passes."

    def problems(self, numbers: Set[int]) -> Iterable[Problem]:
        posed = self._posed(perceptron_data.corpus(self.offset, self.batch, self.loose, numbers))
        return (problem for problem in posed if problem.answer.exact)

    def _posed(self, sets: Iterable[perceptron_data.Data]) -> Iterator[Problem]:
        for X, y in sets:
            if self.both_classes and len(set(y)) == 1:
                continue
            # Of the hard sets, only those with whole numbers are meant to run long.
            X = np.array(X, dtype=float)
            epochs = _MOST_EPOCHS if len(X) == 2 and not (X % 1).any() and np.abs(X).max() < 1000 else 300
            if problem := self._solved(X, np.array(y), epochs):
                yield problem

    def pose(self, inputs: Inputs, parent: Problem | None = None) -> Problem | None:
        X, y = inputs.values()
        if parent is None:
            if X.ndim != 2 or y.ndim != 1 or not np.isin(y, (1, -1)).all():
                raise InputError("X must be a list of points, and y a list of labels that are +1 or -1")
            return self._solved(X, y.astype(int), _MOST_EPOCHS)
        problem = self._solved(X, y, parent.answer.run.epochs + 20)
        fair = problem and problem.answer.exact and not (self.both_classes and len(set(y)) == 1)
        return problem if fair else None

    def _solved(self, X: Floats, y: Any, epochs: int) -> Problem | None:
        answer = _answer(tuple(map(tuple, X.tolist())), tuple(y.tolist()), self.offset, self.batch, epochs)
        if answer is None:
            return None
        weights, run = answer.weights, answer.run
        expected = self._in_words(Result(weights)) + ", or a positive multiple" * self.batch
        if self.loose or not answer.exact:
            expected = f"any separator, such as {self._in_words(Result(weights))}"
        return Problem({"X": X, "y": y}, answer, expected, (run.epochs + 1) * len(X) * (X.shape[1] + 3))

    def settings(self, parameters: Mapping[str, Parameter], problem: Problem | None) -> dict[str, Any]:
        """A switch for the offset is set, and a number of passes that has no default is made large enough."""
        passes = problem.answer.run.updates + 1 if problem else 1
        if problem and self.loose:  # another order may take longer, up to the bound
            passes = max(passes, min(int(problem.answer.run.separability.bound) + 1, 20 * passes))
        settings: dict[str, Any] = {}
        for name, parameter in list(parameters.items())[2:]:
            required = parameter.default is parameter.empty
            if name in _SWITCHES and (required or isinstance(parameter.default, bool)):
                settings[name] = self.offset
            elif name in _PASSES and required:
                settings[name] = passes
        return settings

    def _in_words(self, result: Result) -> str:
        b = result.weights[-1]
        return f"theta = {written(result.weights[:-1])}" + f", b = {written(b)}" * bool(self.offset or b)

    def judge(self, problem: Problem, value: Any) -> Failure | None:
        answer: _Answer = problem.answer
        result = read_result(value, len(answer.weights) - 1, self.offset)
        got = self._in_words(result)
        if self.loose or not answer.exact:
            return self._unseparated(problem, result)
        if self.batch and (step := _ratio(result.weights, answer.weights)):
            self._step_rounds |= math.frexp(step)[0] != 0.5
        if not self._same(result.weights, answer.weights):
            excused = self._may_break_ties(problem)
            return self._unseparated(problem, result) if excused else Failure("result", got, result)
        if result.mistakes is not None and not self._counts(result.mistakes.ravel(), answer.run):
            got += f", and mistakes = {written(result.mistakes)} where they total {answer.run.mistakes.sum()}"
            return Failure("result", got, result)
        return None

    def _same(self, got: Floats, wanted: Floats) -> bool:
        return np.array_equal(got, wanted) or (self.batch and _ratio(got, wanted) is not None)

    def _may_break_ties(self, problem: Problem) -> bool:
        """Whether a batch run has a tie after its start, which the rounding of a step such as 0.1 may break."""
        answer: _Answer = problem.answer
        if not isinstance(answer.run, BatchRun) or not self._step_rounds:
            return False
        weights = as_floats([[*step.after, step.b_after] for step in answer.run.trace])
        reach = np.abs(weights).max(axis=0) @ np.abs(answer.rows).T
        tied = (np.abs(weights @ answer.rows.T) <= 1e-9 * reach).any() or len(weights) < answer.run.updates
        return bool(tied)

    def _unseparated(self, problem: Problem, result: Result) -> Failure | None:
        got, (X, y) = self._in_words(result), problem.inputs.values()
        if not np.isfinite(result.weights).all() or (result.weights[-1] and not self.offset):
            return Failure("result", got, result)
        rows, weights = signed_rows(X, y, offset=True), fractions(result.weights)
        scores = rows @ weights
        wrong = scores <= 0
        if not (problem.answer.exact and _is_short(result.weights)):  # its own rounding may have shown it a clean pass
            wrong &= (scores < -_ROUNDING * (abs(rows) @ abs(weights))) | (not weights.any())
        if not wrong.any():
            return None
        i = int(wrong.argmax())
        return Failure("result", f"{got}, so y * score = {float(scores[i]):g} at {written(X[i])}", result)

    def _counts(self, mistakes: Floats, run: Run | BatchRun) -> bool:
        """Whether this tallies the mistakes: in all, by point, by pass, or as a list of them."""
        total = run.mistakes.sum()
        if np.array_equal(mistakes, run.mistakes) or (len(mistakes) == 1 and mistakes[0] in (total, run.updates)):
            return True
        by_pass = mistakes.sum() == total and abs(len(mistakes) - run.epochs) <= 1 and mistakes[:-1].all()
        listed = [(mistakes == i).sum() for i in range(len(run.mistakes))]
        return bool(by_pass or (len(mistakes) == total and np.array_equal(listed, run.mistakes)))

    def settle(self, problem: Problem, failure: Failure, again: Callable[[Problem], Failure | None]) -> Failure | None:
        """scikit-learn's classifiers all refuse data of one class."""
        error = failure.value
        if not isinstance(error, ValueError):
            return failure
        modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
        return None if modules[-1].startswith("sklearn") and np.ptp(problem.inputs["y"]) == 0 else failure

    def smaller(self, inputs: Inputs) -> Iterator[Inputs]:
        return smaller_table(inputs)

    def diagnose(self, problem: Problem, failure: Failure, attempt: Callable[[Problem], Failure | None]) -> str:
        if failure.kind == "raised":
            return ""
        if failure.kind == "form":
            forms = "(theta, b), theta with b as its last entry," if self.offset else "theta"
            return f"it should return {forms} or an object with coef_. Is the offset setting the one that was meant?"
        if failure.kind == "result" and self._same(failure.value.weights, problem.answer.weights):
            return "the weights are right, but the value after them is not the number of mistakes."
        probes = self._posed(chain(perceptron_data.tiny(), perceptron_data.generated(self.offset)[40:52]))
        seen = [(problem, failure), *((probe, attempt(probe)) for probe in probes)]
        if all(found and found.kind == "endless" for _, found in seen):
            return NEVER_STOPS
        for variant in VARIANTS:
            if all(self._mimics(variant, *each) for each in [*seen[1:], seen[0]]):
                return variant.fault
        if self._expects_zero_and_one(seen[1:], attempt):
            return "it expects labels of 0 and 1, but they are +1 and -1."
        if tolerance := _tolerance(problem, failure, seen[1:]):
            return tolerance
        if failure.kind == "endless":
            return ""
        if stop := self._early_stop(problem, failure.value.weights, attempt):
            return stop
        results = [(each.answer, found.value.weights) for each, found in seen if found and found.kind == "result"]
        return self._pattern(results)

    def _expects_zero_and_one(
        self, seen: list[tuple[Problem, Failure | None]], attempt: Callable[[Problem], Failure | None]
    ) -> bool:
        """Whether it fails to separate two classes, but always does once the label -1 is written 0."""

        def separates(problem: Problem, failure: Failure | None) -> bool:
            if failure is None or failure.kind != "result":
                return failure is None
            scores, (_, y) = problem.answer.rows @ failure.value.weights, problem.inputs.values()
            return any(((scores > 0) | ((scores == 0) & (y == tie))).all() for tie in (1, -1))

        mixed = [(problem, found) for problem, found in seen if np.ptp(problem.inputs["y"])]
        return not all(separates(*each) for each in mixed) and all(
            separates(problem, attempt(replace(problem, inputs=problem.inputs | {"y": problem.inputs["y"].clip(0)})))
            for problem, _ in mixed
        )

    def _mimics(self, variant: Variant, problem: Problem, failure: Failure | None) -> bool:
        X, y = problem.inputs.values()
        epochs = min(problem.answer.run.epochs * len(X), _PROBE_VISITS // len(X)) + _PROBE_EPOCHS
        with np.errstate(all="ignore"):
            states = list(islice(variant.states(X, y, self.offset, self.batch), epochs))
        weights = states[-1] if len(states) < epochs else None
        if failure and failure.kind == "endless":
            return weights is None
        if weights is None or (failure and failure.kind != "result"):
            return False
        if self.loose or (failure is None and self._may_break_ties(problem)):
            return (failure is None) == (self._unseparated(problem, Result(weights)) is None)
        got = failure.value.weights if failure else problem.answer.weights
        # Checked through the origin, a function's own b is not always seen.
        return self._same(got, weights) if self.offset else self._same(got[:-1], weights[:-1])

    def _states(self, problem: Problem) -> Iterator[Floats]:
        return Variant().states(problem.inputs["X"], problem.inputs["y"], self.offset, self.batch)

    def _early_stop(self, problem: Problem, weights: Floats, attempt: Callable[[Problem], Failure | None]) -> str:
        """The pass that gives these weights. It is called a cap only if it also ends a run on data that take longer."""
        states = enumerate(self._states(problem))
        cap = next((passes for passes, state in states if passes and self._same(weights, state)), None)
        for longer in self._posed([perceptron_data.slow(cap + 20, self.offset, self.batch)] if cap else []):
            found = attempt(longer)
            state = next(islice(self._states(longer), cap, None))
            if found and found.kind == "result" and self._same(found.value.weights, state):
                return f"it stops after {cap:,} pass{'es' * (cap != 1)}, while there are still mistakes."
        return f"these are the weights after pass {cap:,}, when there are still mistakes." if cap else ""

    def _pattern(self, results: list[tuple[_Answer, Floats]]) -> str:
        """A fault that shows in the wrong results themselves. The first is the counterexample's."""
        answer, weights = results[0]
        c = _ratio(weights, answer.weights)
        if c and abs(c - 1) > _ROUNDING and len(results) > 2 and all(_ratio(got, a.weights) for a, got in results):
            return (
                f"the result is {c:.4g} times the right one, as from a learning rate. Only a strict check minds that."
            )
        if len(results) > 2 and all(np.array_equal(np.roll(got, -1), each.weights) for each, got in results):
            return "b comes first, and it should come last."
        if np.allclose(weights, answer.weights, rtol=_ROUNDING, atol=_ROUNDING) and weights.any():
            return "the weights are rounded."
        if not self.batch and not self.loose and not _is_short(weights) and _is_short(answer.weights):
            return "the result is not a sum of points. Does theta start at zero, and gain exactly y x?"
        if not self.loose and all((each.rows @ got > 0).all() for each, got in results):
            return "it separates, but by other updates. If it is meant to shuffle or scale, leave out strict."
        return ""


def _tolerance(problem: Problem, failure: Failure, probes: list[tuple[Problem, Failure | None]]) -> str:
    """The fault of a function that is right on ordinary data, and goes on past an answer that has a tiny score."""
    answer: _Answer = problem.answer
    went_on = failure.kind == "endless" or (answer.rows @ failure.value.weights > 0).all()
    tiny = (answer.rows @ answer.weights).min() < 2e-3 and not any(found for _, found in probes)
    return "a tiny positive score is taken for a mistake. Has the test a tolerance, or float32 in it?" * bool(
        went_on and tiny
    )


def _is_short(weights: Floats) -> bool:
    """Whether each number has so few binary digits that rounding is unlikely to have made it."""
    with np.errstate(invalid="ignore"):
        return not (np.ldexp(np.frexp(weights)[0], 16) % 1).any()
