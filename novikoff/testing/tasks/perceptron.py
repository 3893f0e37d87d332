"""Any member of the perceptron's family, held to what theory demands of that member."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from novikoff.testing.arrays import Inputs, Unreadable, as_floats
from novikoff.testing.calling.models import Fitted
from novikoff.testing.calling.readings import Reading, Seen
from novikoff.testing.calling.roles import suggests
from novikoff.testing.task import Caller, Failure, Problem, smaller_table
from novikoff.testing.tasks import members, perceptron_data
from novikoff.testing.tasks.defaults import numeric_defaults
from novikoff.testing.tasks.flexible import FlexibleTask, Law, doubt
from novikoff.testing.tasks.members import Member, same, signed
from novikoff.testing.tasks.perceptron_faults import NEVER_STOPS, VARIANTS, Floats
from outcomes.errors import InputError
from proofs.properties import perceptrons as laws
from proofs.properties import planted
from proofs.properties.requiring import require

# Irregular, so that no score is tied after the start; large, so that a random start is soon outweighed.
_EASY = ([[37, 11], [-23, -41], [13, 59], [-67, 19], [53, -29]], [1, -1, 1, -1, 1])
_HARDER = ([[60, 47], [21, 33], [1, 65], [49, -69], [-32, -10]], [1, -1, -1, 1, -1])  # each order ends elsewhere
_SKEWED = ([[17, 43], [59, 7], [-31, 23], [41, 37]], [-1, 1, -1, 1])
_FIRST_PASSES, _MOST_PASSES = 12, 20_000
_MOST_UPDATES = 600  # the bound of any problem that is tried
_LARGEST_SAMPLE = 5000
_RANDOM_SETS = 24
_LEAST_SEPARATED = 5
_SURELY_A_RATE = r"(?i)lr|eta0?|(learn(ing)?_?)?rate|step(_?size)?"  # a gamma or an alpha may be a decay or a penalty
_SUM = "the weights are the start plus a sum of mistakes"


class FamilyTask(FlexibleTask):
    """A problem's answer is a separator `[theta, b]`, from which its bound follows."""

    parameters, roles, results = ("X", "y"), ("points", "labels"), ("theta", "b")
    extras = ("passes", "rate", "start", "bias", "offset", "options")
    kept = frozenset({"rate"})
    classes = linear = True
    most_doubts = 1000
    success = "separates the points"

    member = Member()
    cap: int | None = None  # on its passes, where they cannot be set
    by_steps = False  # whether the cap counts updates or visits, and not passes
    studied = patient = drawn = False
    separated = 0

    def __init__(self, offset: bool | None, loose: bool, batch: bool, laws: Sequence[Law] = ()) -> None:
        super().__init__(False, laws)
        self.offset, self.loose, self.batch = offset, loose, batch
        self.checker = "check_batch_perceptron" if batch else "check_perceptron"
        self.options = ", offset=True" * bool(offset) + ", loose=True" * loose

    def needs(self) -> Sequence[Sequence[str]]:
        return [self.roles, ("table",), ("pairs",)]

    def conventions(self, caller: Caller) -> Sequence[Any]:
        """A rate keeps its default, unless that is 1, at which it does not show what it multiplies."""
        defaults = numeric_defaults(caller.parameters, set())
        rate = next((name for name in defaults if defaults[name] == 1 and re.fullmatch(_SURELY_A_RATE, name)), None)
        return [
            replace(each, assignment=each.assignment._replace(roles={**each.roles, rate: "rate"}))
            if rate and rate not in each.roles and not each.name_of("rate") and not self.own_laws
            else each
            for each in super().conventions(caller)
        ]

    def readings(self, seen: Seen) -> Iterable[Reading]:
        return self.linear_readings(seen, self.offset)

    @property
    def _has_offset(self) -> bool:
        return bool(self.reading and self.reading.offset)

    @property
    def _tie(self) -> int | None:
        """What a score of zero predicts, if that is known."""
        return self.member.tie if self.member.order and self.member.start is None else None

    def _problem(self, X: Any, y: Any, separator: Any = None, passes: int = _FIRST_PASSES) -> Problem:
        inputs = {"X": np.array(X, dtype=float), "y": np.array(y, dtype=int)}
        budget = {"passes": passes, "rate": 0.5, "offset": self.offset is not False}
        work = (inputs["X"].size + len(y)) * max(passes, self.cap or 0) // 4 + 1
        return Problem(inputs, separator, "weights that separate the points", work, budget)

    def probes(self) -> Sequence[Problem]:
        sets = [_EASY, (_EASY[0], np.negative(_EASY[1])), _SKEWED, (_SKEWED[0], np.negative(_SKEWED[1]))]
        return [self._problem(X, y, passes=40) for X, y in sets]

    def pose(self, inputs: Inputs, parent: Problem | None = None) -> Problem | None:
        X, y = inputs.values()
        if parent is None and (X.ndim != 2 or y.shape != X.shape[:1] or not np.isin(y, (1, -1)).all()):
            raise InputError("X must be a list of points, and y a list of labels that are +1 or -1")
        if parent is None and not np.isfinite(X).all():
            raise ValueError
        separator = perceptron_data.separator(X, y, self._has_offset, surely=parent is None)
        if separator is None:
            return None
        problem = self._problem(X, y, separator)
        return problem if parent is None or (np.ptp(y) and self._bound(problem) <= _MOST_UPDATES) else None

    def _bound(self, problem: Problem) -> float:
        return self.member.bound(problem.inputs["X"], problem.inputs["y"], problem.answer)

    def problems(self, numbers: Set[int]) -> Iterable[Problem]:
        self.separated, self.drawn = 0, True
        most = _MOST_UPDATES * (10 if self.member.is_batch or self.member.start is not None else 1)
        for X, y, separator in self._sets(numbers):
            X, y = np.array(X, dtype=float), np.array(y, dtype=int)
            separator = perceptron_data.separator(X, y, self._has_offset) if separator is None else separator
            if separator is not None and np.ptp(y):
                problem = self._problem(X, y, separator)
                if len(X) > _RANDOM_SETS or self._bound(problem) <= most:
                    yield problem

    def _sets(self, numbers: Set[int]) -> Iterator[tuple[Any, Any, Any]]:
        yield from ((*probe.inputs.values(), None) for probe in self.probes())  # type: ignore[misc]
        yield from ((X, y, None) for X, y in perceptron_data.small())
        choose = random.Random(0).randint
        for k in range(_RANDOM_SETS):
            n, d = choose(3, 4 + k // 3), 2 if k % 2 else choose(1, 2 + k // 6)
            data = planted.separable(choose, n, d, self._has_offset, "dyadic" if k % 3 == 2 else "integer", 400)
            yield data.X, data.y, np.array([*data.separator, 0][: d + 1], dtype=float)
        sizes = [n + 1 for n in numbers if n <= _LARGEST_SAMPLE and n != self.cap and n not in self.replaced]
        # Two mistakes in 260 points are under 1%. A batch's step may shrink with n, and an unknown one with time.
        least = 260 if self.member.order and not self.member.is_batch else 40
        yield *perceptron_data.needle(max([least, *sizes])), np.array([1.0, -3, 0])

    def study(self, caller: Caller) -> None:
        def run(X: Any, y: Any, seed: int = 0, passes: int = 40) -> Floats | None:
            problem = self._problem(X, y, passes=passes)
            with suppress(Unreadable):
                value = caller.value(self, problem, None if passes > 40 else caller.max_lines // 3, seed)
                weights = None if isinstance(value, Failure) else _joined(self.read(problem, value))
                return weights if weights is not None and np.isfinite(weights).all() else None
            return None

        def shuffles() -> bool:
            if self.member.start is not None:  # another seed would give another start too
                return False
            again = ((run(X, y, seed), weights) for X, y, weights in runs[1:] for seed in (1, 2))
            return any(other is None or not same(other, weights) for other, weights in again)

        sets = [probe.inputs.values() for probe in (*self.probes()[::3], self._problem(*_HARDER))]
        sets.append(self._problem(_HARDER[0], np.negative(_HARDER[1])).inputs.values())
        runs: list[Any] = [(X, y, run(X, y)) for X, y in sets]
        self.member, b = members.measured(run, self._has_offset)
        if all(weights is not None for *_, weights in runs):
            self.member = members.identified(self.member, b, runs, shuffles)
        easy = self.pose(self.probes()[0].inputs)
        if not self.member.order and easy and self._bound(easy) > _MOST_UPDATES:  # what was measured is no start
            self.member = Member(offset_rate=float(self._has_offset))
        name = self.convention.name_of("passes")
        default = caller.parameters[name].default if name else None
        self.replaced = {default} if isinstance(default, int | float) else set()
        self.patient = any(suggests(name, "tolerance") and name[:3] == "tol" for name in caller.parameters)
        if not self.settable and runs[0][2] is not None:
            self._find_cap(run, caller.numbers)
        self.studied = True

    def _find_cap(self, run: Callable[..., Floats | None], numbers: Set[int]) -> None:
        """On two points that take long, the weights show how many updates were made before it gave up."""
        longest = max([_MOST_UPDATES // 4, *(n for n in numbers if n <= _MOST_PASSES)])
        X, y = map(np.array, perceptron_data.slow(3 * longest, False, False))

        def updates(copies: int) -> float | None:
            for side in (1, -1)[: 1 + (self._tie != 0)]:  # a random start or a tie rule may favour one
                weights = run(np.tile(X, (copies, 1)), np.tile(y * side, copies), passes=3 * longest)
                if weights is not None and not laws.separates(X, y * side, weights, self._tie or 0):
                    moved = (weights - self.member.first(X))[:2] / self.member.rate / (1 + self.member.doubled)
                    return float(np.abs(np.linalg.solve(X.T, moved)).sum())
            return None

        if (made := updates(1)) is None:
            return
        spelled = [n for n in numbers if n >= 3 and made / 2 - 1 <= n <= made * (2.5 if self.member.order else 1) + 1]
        spelled = [n for n in spelled if made >= 3]
        fixed = self.member.order in ("cyclic", "reverse")
        if spelled or made >= 20:
            self.cap = min(spelled, key=lambda n: abs(n - made / 2) if fixed else n, default=int(made / 2))
            self.by_steps = not self.member.is_batch and (updates(4) or np.inf) < 1.5 * made

    def _must_separate(self, problem: Problem) -> bool:
        """Whether every order of mistakes ends within the function's own cap."""
        if self.cap is None or problem.answer is None:
            return self.cap is None
        X, y = problem.inputs.values()
        most = self.cap // (4 * len(X)) if self.by_steps else self.cap
        if self._bound(problem) <= most:
            return True
        known = self.member.knows_start(X) and not self.member.is_batch
        return known and laws.most_mistakes(self.member.levels(X, y)) <= most

    def hold(self, problem: Problem, *results: Any) -> None:
        (X, y), weights = problem.inputs.values(), _joined(results)
        require(np.isfinite(weights).all(), "the weights are finite")
        separates = laws.separates(X, y, weights, self._tie)
        require(separates or not self._must_separate(problem), self._promise(problem))
        if not self.studied or problem.answer is None:
            return
        self.separated += separates
        member = self.member
        if not self.loose and member.knows_start(X) and not (member.order and member.is_batch):
            require(
                member.order and (len(X) > _RANDOM_SETS or member.gives(X, y, weights) or self._is_vast(X, y)), _SUM
            )

    def _is_vast(self, X: Floats, y: Any) -> bool:
        return laws.most_mistakes(self.member.levels(X, y)) == np.inf

    def _promise(self, problem: Problem) -> str:
        if problem.answer is None:
            return "the weights separate the points"
        bound = self._bound(problem)
        return f"the weights separate the points, as Novikoff's theorem promises within {bound:,.0f} updates"

    def closeness(self, problem: Problem, results: tuple[Any, ...]) -> float:
        return float((signed(*problem.inputs.values()) @ _joined(results) > 0).mean())

    def call(self, caller: Caller, problem: Problem, inputs: Inputs) -> Any:
        value = super().call(caller, problem, inputs)
        if "predict" in problem.budget and isinstance(value, Fitted):
            return value.model.predict(self.convention.shaped(self.values(problem, inputs))["points"])
        return value

    def judge(self, problem: Problem, value: Any) -> Failure | None:
        if "predict" not in problem.budget:
            return super().judge(problem, value)
        right = np.array_equal(as_floats(value).ravel() > 0, problem.inputs["y"] > 0)
        return None if right else Failure("result", "")

    def settle(self, problem: Problem, failure: Failure, again: Callable[[Problem], Failure | None]) -> Failure | None:
        if failure.kind != "result":
            return super().settle(problem, failure, again)
        X, y = problem.inputs.values()
        if self.settable and not laws.separates(X, y, _joined(failure.value), self._tie):
            # The number may count visits, or random draws, and not passes.
            enough = int(min(self._bound(problem) + 1, _MOST_PASSES)) if problem.answer is not None else 200
            for passes in sorted({min(enough, 100), enough, min(4 * len(X) * enough, _MOST_PASSES)}):
                problem = self._problem(X, y, problem.answer, passes)
                if (later := again(problem)) is None:
                    return None
                if (failure := later).kind != "result" or laws.separates(X, y, _joined(failure.value), self._tie):
                    break
            else:
                if enough == _MOST_PASSES:
                    return doubt(failure, f"Novikoff's bound for these points is over {_MOST_PASSES:,} updates.")
        return super().settle(problem, self._weighed(problem, failure, again), again)

    def _weighed(self, problem: Problem, failure: Failure, again: Callable[[Problem], Failure | None]) -> Failure:
        """A doubt, where a correct function could show this failure."""
        if failure.kind != "result":
            return failure
        (X, y), weights = problem.inputs.values(), _joined(failure.value)
        if failure.law.startswith(_SUM):
            if not laws.is_in_cone(X, y, (weights - self.member.first(X))[:-1]):
                return failure
            why = "the weights are not the start plus one fixed multiple of a sum of mistakes. Has it a margin, or a "
            return doubt(failure, f"{why}rate that varies? A loose check asks only that it separates.")
        if laws.separates(X, y, weights, self._tie):
            return failure
        if self.patient:
            return doubt(failure, "it has a tolerance, which may have stopped it early. Turn that off.")
        if self.member.start is not None and not self.member.order and self.cap:
            hard = self._bound(problem) > self.cap / 4
            failure = (
                doubt(failure, "its start and rate could not be measured, so nor could its bound.") if hard else failure
            )
        if self.predicts and all(
            again(replace(each, budget={**each.budget, "predict": True})) is None for each in (problem, *self.probes())
        ):
            return doubt(failure, "its own predict gets every point right, so its weights may have been misread.")
        return failure

    @property
    def predicts(self) -> bool:
        return bool(self.reading and "model" in self.reading.words)

    def smaller(self, inputs: Inputs) -> Iterator[Inputs]:
        return smaller_table(inputs) if self.reading else iter(())  # it never gave a result, even on the probes

    def reservation(self) -> str:
        if self.batch and self.member.order and not self.member.is_batch and not self.loose:
            return "separates the points, but it updates after each one, and so is no batch perceptron."
        if self.drawn and self.separated < _LEAST_SEPARATED:
            return "moves too little from its start, in the passes that it makes, to show whether it learns."
        return super().reservation()

    def remarks(self) -> list[str]:
        name = self.convention.name_of("passes") or self.convention.name_of("options")
        if name:
            cap = f"Its cap on passes is {name}, which was set high enough."
        elif self.cap:
            unit = "steps" if self.by_steps else "passes"
            cap = f"It stops after about {self.cap:,} {unit}, so it had to separate only where the bound fits in those."
        else:
            cap = "No cap on its passes was met."
        return [" ".join([*(self.member.remarks() if self.member.order else []), cap]), *super().remarks()]

    def diagnose(self, problem: Problem, failure: Failure, attempt: Callable[[Problem], Failure | None]) -> str:
        """A known fault that gives the function's very results, on the counterexample and on a dozen small sets."""
        if failure.kind not in ("result", "endless") or self.member.start is not None:
            return ""
        sets = (
            self.pose({"X": np.array(X, dtype=float), "y": np.array(y)}, problem) for X, y in perceptron_data.small()
        )
        seen = [(each, self._look(each)) for each in (problem, *islice(filter(None, sets), 14), *self.probes())]
        if all(isinstance(each, str) and each == "endless" for _, each in seen):
            return NEVER_STOPS
        for variant in VARIANTS:
            if all(self._mimics(variant, *each) for each in seen):
                return variant.fault
        return ""

    def _look(self, problem: Problem) -> Floats | str:
        """The weights after a brief call, or how it failed."""
        value = self.caller.value(self, problem, 20_000 + 100 * problem.work)
        with suppress(Unreadable):
            return value.kind if isinstance(value, Failure) else _joined(self.read(problem, value))
        return "form"

    def _mimics(self, variant: Any, problem: Problem, seen: Floats | str) -> bool:
        X, y = problem.inputs.values()
        most = problem.budget["passes"] if self.settable else min(self.cap or 300, 2000)
        with np.errstate(all="ignore"):
            states = list(islice(variant.states(X, y, self._has_offset, self.batch), most + 1))
        if isinstance(seen, str):
            return seen == "endless" and len(states) > most
        return same(states[-1] * self.member.rate, seen)


def _joined(results: tuple[Any, ...]) -> Floats:
    theta, b = results
    return np.append(theta, b or 0.0)
