"""Learners that minimise an objective: least squares, ridge, logistic regression and the SVM.

They may solve it directly or by descent. A descent that has not arrived is not wrong, so it is given more passes.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from novikoff.testing.arrays import Inputs
from novikoff.testing.calling.readings import Reading, Seen, parts_of
from novikoff.testing.runner import shown
from novikoff.testing.task import Caller, Failure, Problem
from novikoff.testing.tasks.drawn import DrawnTask
from novikoff.testing.tasks.flexible import Law, Variant, doubt
from proofs.properties import instances, objectives
from proofs.properties.requiring import require

_PASSES = (500, 3000, 12_000)
_DIVERGED = 1000
_MARGIN_ERROR = 1e-3  # at which LIBSVM and the usual SMO stop
_LOOP = 400  # lines of a call on a few points, above which it is iterating
_MAX_CONDITION = 1000  # so that the normal equations, which square it, still meet the tolerance
_TINY = ([[1, 0], [0, 1], [-1, -1], [1, -1], [-1, 1]], [[2, 1], [0, -1], [-1, 1], [1, 1], [-1, -2], [0, 1], [1, -1]])


class Scale(NamedTuple):
    """The assumed objective's penalty is `factor * n^power` times the one passed, or that over it if `inverse`."""

    words: str
    factor: float = 1
    power: int = 0
    inverse: bool = False


class ObjectiveTask(DrawnTask):
    roles = ("points", "labels", "penalty")
    results = ("w", "b")
    extras: tuple[str, ...] = ("passes", "rate", "tolerance", "start", "bias", "options", "offset")
    linear = True
    count = 40
    enough_lines = 2_000_000
    scales: Sequence[Scale]
    tolerance: float
    law: Callable[..., None]
    gap_of: Callable[..., float]
    named_c = False  # whether the assumed penalty is the kind that is called C
    rough = 0.02  # the gap within which a stochastic descent must come
    fixed_loop = iterates = hovers = own_rate = False

    def __init__(self, strict: bool = False, laws: Sequence[Law] = (), offset: bool | None = None) -> None:
        super().__init__(strict, laws)
        self.offset = offset

    def readings(self, seen: Seen) -> Iterable[Reading]:
        """A direct solver may give a b of 0 for the sake of form. In a descent, that is an update left out."""
        direct = self.offset is None and self.caller.lines < _LOOP
        return [*self.linear_readings(seen, self.offset), *(self.linear_readings(seen, False) if direct else [])]

    @property
    def penalised(self) -> bool:
        return "penalty" in self.convention.roles.values()

    def variants(self) -> Sequence[Variant]:
        name = self.convention.name_of("penalty")
        if name is None:
            return [Variant("", (self.scales[0], False))]
        inverse = (name.lower() == "c") != self.named_c
        scales = [scale for scale in self.scales if scale.inverse == inverse]
        return [
            Variant(", and ".join(filter(None, [scale.words, "b is penalised too" * too])), (scale, too))
            for too in (False, True)
            for scale in scales
        ]

    def budget(self, inputs: Inputs) -> dict[str, Any]:
        X, lam = inputs["X"], float([*inputs.values()][2])
        curvature = np.linalg.norm(np.column_stack([X, np.ones(len(X))]), 2) ** 2 + 2 * len(X) * lam
        return {"passes": _PASSES[0], "rate": 0.9 / curvature, "tolerance": 1e-12, "offset": self.offset is not False}

    def posed(self, values: Iterable[Any]) -> Problem:
        X, y, *penalty = values
        return super().posed([X, y, penalty[0] if penalty and self.penalised else 0])

    def shown(self, inputs: Inputs) -> Inputs:
        return {name: value for name, value in inputs.items() if name != "lam" or self.penalised}

    def _arguments(self, problem: Problem, w: Any, b: Any) -> tuple[Any, ...]:
        """The same problem and result, in the terms of the assumed objective."""
        (X, y, given), (scale, too) = problem.inputs.values(), self.variant.value or (self.scales[0], False)
        lam = scale.factor * float(len(X)) ** scale.power * (1 / given if scale.inverse else given)
        return (
            (np.column_stack([X, np.ones(len(X))]), y, lam, np.append(w, b))
            if too and b is not None
            else (X, y, lam, w, b)
        )

    def hold(self, problem: Problem, *results: Any) -> None:
        require(all(np.isfinite(each).all() for each in results if each is not None), "the result is finite")
        type(self).law(*self._arguments(problem, *results))

    def _gap(self, problem: Problem, failure: Failure | None) -> float:
        if failure is None or failure.kind != "result":
            return np.inf if failure else 0.0
        return float(np.nan_to_num(type(self).gap_of(*self._arguments(problem, *failure.value)), nan=np.inf))

    def closeness(self, problem: Problem, results: tuple[Any, ...]) -> float:
        return 1 / (1 + 10 * self._gap(problem, Failure("result", "", results)))

    def slack(self, problem: Problem, results: tuple[Any, ...]) -> float:
        return max(self.rough, 20 * self.tolerance)

    def study(self, caller: Caller) -> None:
        """Whether it iterates, and whether for a number of passes that the data do not change."""
        X, y, lam = self.probes()[0].inputs.values()
        counts = []
        for points in (X, X[::-1] / 2)[: 1 if self.held else 2]:
            caller.value(self, self.posed([points, y, lam]))
            counts.append(caller.lines)
        self.iterates = max(counts) > _LOOP or self.settable
        first = self.probes()[0]
        slower = replace(first, budget={**first.budget, "passes": 5, "rate": first.budget["rate"] / 2})
        brief = replace(first, budget={**first.budget, "passes": 5})
        self.own_rate = self.settable and shown(parts_of(caller.value(self, slower))) == shown(
            parts_of(caller.value(self, brief))
        )
        self.fixed_loop = self.iterates and (counts[0] == counts[-1] or self.named_c)

    def settle(self, problem: Problem, failure: Failure, again: Callable[[Problem], Failure | None]) -> Failure | None:
        if failure.kind != "result" or self._gap(problem, failure) <= self.tolerance or not self.iterates:
            return super().settle(problem, failure, again)
        if self.settable:
            later = self._with_more_passes(problem, failure, again)
            if later is None or later.kind == "doubt":
                return later
            failure = later
        elif self.fixed_loop and not self.held:
            why = "it iterates, and may not have arrived. Let it take the number of passes as an argument."
            return doubt(failure, why)
        if self.own_rate and not self.held and self._gap(problem, failure) <= 10 * self.rough:
            return doubt(failure, "its rate cannot be set, and at that rate a stochastic descent may come no nearer.")
        others = [self.bound(variant=variant) for variant in self.variants() if self.settable and not self.held]
        if any(other._gap(problem, failure) <= self.rough for other in others):
            return doubt(failure, "its descent is too noisy to tell how its objective is scaled.")
        return super().settle(problem, failure, again)

    def _with_more_passes(
        self, problem: Problem, failure: Failure, again: Callable[[Problem], Failure | None]
    ) -> Failure | None:
        """The failure that stands with many passes and a small rate, or a doubt if the result still improves.

        Stochastic descent never arrives. It passes once it is `rough`ly there, and has shown that it gets nearer.
        """
        first = best = self._gap(problem, failure)
        idle = self._gap(
            problem, replace(failure, value=[None if each is None else np.zeros_like(each) for each in failure.value])
        )
        has_rate, improving = not self.own_rate, False

        def rerun(passes: int, share: float) -> bool:
            """Whether this budget does clearly better than any before it."""
            nonlocal best, failure
            budget = {**problem.budget, "passes": passes, "rate": share * problem.budget["rate"]}
            later = again(replace(problem, budget=budget, work=problem.work * passes // _PASSES[0]))
            gap, before = self._gap(problem, later), best
            if gap < best:
                best, failure = gap, later or failure
            return gap < min(0.8 * before, idle)  # to diverge more slowly is no progress

        def arrived() -> bool:
            self.hovers |= self.tolerance < best <= min(self.rough, first / 3)
            return best <= (self.rough if self.hovers else self.tolerance)

        ladders = [[(_PASSES[1], 1.0), (_PASSES[2], 1.0)]]
        if has_rate:  # a mean of the gradients allows a larger rate, and a single point's gradient needs a smaller one
            calmer = [(_PASSES[1], 0.1), (_PASSES[2], 0.02)]
            ladders = (
                [calmer]
                if self.hovers
                else [[(_PASSES[0], len(problem.inputs["X"]) / 2)], calmer[:1], *ladders, calmer[1:]]
            )
        for ladder in ladders:
            for passes, share in ladder:
                if arrived():
                    return None
                if passes == _PASSES[2] and share < 1 and best > min(0.8 * first, idle):
                    break
                if not (improving := rerun(passes, share) or (improving and passes < _PASSES[2])):
                    break
        if arrived():
            return None
        if improving or (best > _DIVERGED and not has_rate and not self.classes):
            return doubt(failure, f"its descent has not settled after {_PASSES[2]:,} passes.")
        return failure

    def remarks(self) -> list[str]:
        near = f"Its descent hovers near the minimum, as a stochastic one does, and was held to {self.rough:.0%}."
        return [*super().remarks(), *[near] * self.hovers]

    def problems(self, numbers: Set[int]) -> Iterable[Problem]:
        """A descent gets only those on which it is quick."""
        return (each for each in super().problems(numbers) if not self.iterates or self.is_easy(each.inputs))

    @abstractmethod
    def is_easy(self, inputs: Inputs) -> bool: ...

    def condition(self, X: Any) -> float:
        A = np.column_stack([X, np.ones(len(X))]) if self.reading and self.reading.offset else X
        return float(np.linalg.cond(A)) if len(A) >= A.shape[1] else np.inf


class RidgeTask(ObjectiveTask):
    parameters = ("X", "y", "lam")
    options = ", 'ridge'"
    success = "minimises the objective"
    assumes = "The objective assumed is ||X w + b - y||^2 + lam ||w||^2."
    stated = r"(?i)minimi[sz]es \|\|[^|]*\|\|\^2 \+ lam\w* \|\|\w+\|\|\^2"
    expected = "the minimiser of ||X w + b - y||^2 + lam ||w||^2"
    build, law, gap_of = instances.regression, objectives.ridge_gradient_vanishes, objectives.ridge_gap
    tolerance = objectives.RIDGE_TOLERANCE
    examples = (
        (_TINY[0], [3, -2, 1, 4, -3], 1),
        (_TINY[1], [-1, -4, -6, -3, -5, -7, -2], 0.5),
        (_TINY[0], [-2, 1, -5, -4, -1], 2),
    )
    scales = (
        Scale(""),
        Scale("the squared errors are averaged", 1, 1),
        Scale("the objective is half the mean squared error + lam ||w||^2", 2, 1),
        Scale("the objective is half the sum of squared errors + lam ||w||^2", 2),
        Scale("the objective is the sum of squared errors + (lam / 2) ||w||^2", 0.5),
        Scale("the objective is the mean squared error + (lam / 2) ||w||^2", 0.5, 1),
        Scale("the objective is C times the sum of squared errors + ||w||^2", inverse=True),
    )

    def is_easy(self, inputs: Inputs) -> bool:
        return self.condition(inputs["X"]) < 4

    def fair(self, inputs: Inputs) -> bool:
        return bool(inputs["lam"] > 0 or self.condition(inputs["X"]) < _MAX_CONDITION)

    def diagnose(self, problem: Problem, failure: Failure, attempt: Callable[[Problem], Failure | None]) -> str:
        if fault := super().diagnose(problem, failure, attempt):
            return fault
        tried = [(probe, attempt(probe)) for probe in self.probes()]
        missed = [(probe, found) for probe, found in tried if found and (found.kind == "result" or found.slight)]
        wrong = [(*probe.inputs.values(), found.value[0]) for probe, found in missed]
        if len(wrong) < len(tried) or (self.reading and self.reading.offset):
            return ""
        faults: dict[str, Callable[..., Any]] = {
            "the penalty is added to every entry of X^T X. It needs an identity matrix.": lambda G, lam: G + lam,
            "the penalty is not used.": lambda G, lam: G,
            "the penalty is subtracted.": lambda G, lam: G - lam * np.eye(len(G)),
            "this is X^T y, without the inverse.": lambda G, lam: np.eye(len(G)),
        }
        for fault, matrix in faults.items():
            if all(np.allclose(matrix(X.T @ X, lam) @ w, X.T @ y) for X, y, lam, w in wrong):
                return fault
        return ""


class LeastSquaresTask(RidgeTask):
    """Ridge at a penalty of zero. If the function takes a penalty, that is varied too."""

    checker, options = "check_least_squares", ""
    success = "finds the least-squares solution"
    extras = ("penalty", *RidgeTask.extras)
    assumes = ""
    singular = ""

    def needs(self) -> Sequence[Sequence[str]]:
        return [("points", "labels"), ("table",), ("pairs",)]

    def posed(self, values: Iterable[Any]) -> Problem:
        problem = super().posed(values)
        return problem if self.penalised else replace(problem, expected="the minimiser of ||X w + b - y||^2")

    def problems(self, numbers: Set[int]) -> Iterable[Problem]:
        if self.penalised:
            yield from (self.posed(example[:2]) for example in self.examples)
        yield from super().problems(numbers)

    def study(self, caller: Caller) -> None:
        super().study(caller)
        if self.iterates:
            return
        for X in (
            [[1, 1], [1, 1], [2, 2], [0, 0]],
            [[1, 0], [2, 0], [4, 0], [0, 0]],
            [[1, 3], [2, 6], [4, 12], [3, 9]],
        ):
            if caller.afresh(self.bound(strict=True), self.posed([X, [1, 0, 3, 5]])):
                self.singular = "It needs independent columns, as a solver by the normal equations does."

    def remarks(self) -> list[str]:
        varied = f"Its penalty was varied. {RidgeTask.assumes}" * self.penalised
        return [*filter(None, [varied, self.singular]), *super().remarks()]


class LogisticTask(ObjectiveTask):
    parameters = ("X", "y", "lam")
    options = ", 'logistic'"
    classes = True
    extras = ("penalty", *ObjectiveTask.extras)
    success = "minimises the objective"
    expected = "the minimiser of mean_i log(1 + exp(-y_i (w . x_i + b))) + (lam / 2) ||w||^2"
    assumes = f"The objective assumed is {expected.removeprefix('the minimiser of ')}."
    stated = r"mean\w* log\(1 \+ exp.{0,40}\+ \(?lam\w* ?/ ?2\)? \|\|"
    build, law, gap_of = instances.classification, objectives.logistic_gradient_vanishes, objectives.logistic_gap
    tolerance = objectives.LOGISTIC_TOLERANCE
    # Some points occur with both labels, so there is a minimum even without a penalty.
    examples = (
        ([*_TINY[0], *_TINY[0][:3]], [1, -1, -1, 1, -1, -1, 1, 1], 1),
        ([*_TINY[1], *_TINY[1][:3]], [-1, -1, -1, -1, -1, -1, -1, 1, 1, 1], 0.5),
        ([*_TINY[0], *_TINY[0][:3], [2, 2]], [1, 1, 1, -1, 1, -1, -1, -1, 1], 0.125),
    )
    scales = (
        Scale(""),
        Scale("the losses are summed, and not averaged", 1, -1),
        Scale("the penalty is lam ||w||^2, without the half", 2),
        Scale("the losses are summed, and the penalty is lam ||w||^2", 2, -1),
        Scale("the objective is C times the sum of the losses + ||w||^2 / 2", 1, -1, True),
        Scale("the objective is C times the mean loss + ||w||^2 / 2", 1, 0, True),
    )

    def needs(self) -> Sequence[Sequence[str]]:
        return [("points", "labels"), ("table",), ("pairs",)]

    def budget(self, inputs: Inputs) -> dict[str, Any]:
        budget = super().budget(inputs)
        return budget | {"rate": budget["rate"] * (2 if self.penalised else 4)}

    def posed(self, values: Iterable[Any]) -> Problem:
        problem = super().posed(values)
        return problem if self.penalised else replace(problem, expected=self.expected.partition(" + (lam")[0])

    def remarks(self) -> list[str]:
        return [remark for remark in super().remarks() if self.penalised or remark != self.assumes]

    def fair(self, inputs: Inputs) -> bool:
        """Without a penalty there is a minimum only if positive weights make the signed points cancel."""
        from scipy.optimize import linprog

        X, y, lam = inputs.values()
        if lam > 0 or not super().fair(inputs):
            return super().fair(inputs)
        rows = np.column_stack([X, np.ones(len(X))]) * y[:, None]
        cancel = linprog(np.zeros(len(X)), A_eq=rows.T, b_eq=np.zeros(rows.shape[1]), bounds=(1, 8)).success
        return bool(cancel) and self.condition(X) < _MAX_CONDITION

    def is_easy(self, inputs: Inputs) -> bool:
        return not self.settable or self.condition(inputs["X"]) < 5

    def settle(self, problem: Problem, failure: Failure, again: Callable[[Problem], Failure | None]) -> Failure | None:
        if failure.kind == "result" and not self.penalised and not self.held:
            (X, y, _), (w, b) = problem.inputs.values(), failure.value
            pull = objectives.logistic_gradient(X, y, 0, w, b)[: len(w)]
            if len(w) > 1 and pull @ w < -(1 - 1e-8) * np.linalg.norm(pull) * np.linalg.norm(w) and not self.settable:
                return doubt(failure, "it has a penalty of its own. Let it take that as an argument.")
        return super().settle(problem, failure, again)


class SvmTask(ObjectiveTask):
    parameters = ("X", "y", "C")
    options = ", 'svm'"
    classes = named_c = True
    success = "closes the duality gap"
    expected = "the minimiser of ||w||^2 / 2 + C sum_i max(0, 1 - y_i (w . x_i + b))"
    assumes = f"The objective assumed is {expected.removeprefix('the minimiser of ')}."
    stated = r"\|\|w\|\|\^2 ?/ ?2 \+ C sum"
    build, law, gap_of = instances.classification, objectives.svm_duality_gap_closes, objectives.svm_gap
    tolerance = objectives.SVM_TOLERANCE
    examples = LogisticTask.examples
    scales = (
        Scale(""),
        Scale("the hinge losses are averaged, as if C were C / n", 1, -1),
        Scale("the objective is ||w||^2 + C times the sum of the hinge losses", 0.5),
        Scale("the objective is (lam / 2) ||w||^2 + the mean hinge loss", 1, -1, True),
        Scale("the objective is lam ||w||^2 + the mean hinge loss", 0.5, -1, True),
        Scale("the objective is (lam / 2) ||w||^2 + the sum of the hinge losses", 1, 0, True),
        Scale("the objective is lam ||w||^2 + the sum of the hinge losses", 0.5, 0, True),
    )

    def is_easy(self, inputs: Inputs) -> bool:
        return True

    def slack(self, problem: Problem, results: tuple[Any, ...]) -> float:
        """A solver's tolerance is on each margin, which can cost much of a small optimum."""
        X, y, C, _, *b = self._arguments(problem, *results)
        optimum = objectives.svm_optimum(X, y, C, any(each is not None for each in b))
        return max(super().slack(problem, results), float(_MARGIN_ERROR * C * len(X) / optimum))
