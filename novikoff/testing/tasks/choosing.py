"""The task for a kind of function and its options."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from novikoff.testing.task import Task
from novikoff.testing.tasks.boosting import BoostingTask
from novikoff.testing.tasks.flexible import Law
from novikoff.testing.tasks.loss import LossTask
from novikoff.testing.tasks.objectives import LeastSquaresTask, LogisticTask, RidgeTask, SvmTask
from novikoff.testing.tasks.passes import AveragedTask, KernelTask
from novikoff.testing.tasks.perceptron import FamilyTask
from novikoff.testing.tasks.unsupervised import KMeansTask, MixtureTask, PcaTask
from outcomes.errors import InputError

_OBJECTIVES: dict[str, Callable[..., Task]] = {
    "least-squares": LeastSquaresTask,
    "ridge": RidgeTask,
    "logistic": LogisticTask,
    "svm": SvmTask,
}
_OTHERS: dict[str, Callable[..., Task]] = {
    "kernel-perceptron": KernelTask,
    "averaged-perceptron": AveragedTask,
    "k-means": KMeansTask,
    "pca": PcaTask,
    "gmm": MixtureTask,
    "adaboost": BoostingTask,
}


def task_for(
    kind: str,
    function: Any,
    strict: bool = False,
    offset: bool = False,
    loose: bool = False,
    both_classes: bool = False,
    full_rank: bool = False,
    laws: Sequence[Law] = (),
    formula: Any = None,
    wrt: Any = None,
    given: str = "",
) -> Task:
    exact = strict and kind in ("perceptron", "batch-perceptron", "least-squares")
    if exact and laws:
        raise InputError(f"a strict check of {kind} compares with the exact result, and takes no further laws")
    if exact and offset and kind == "least-squares":
        raise InputError("a strict check of least-squares has no offset")
    if kind == "gradient":
        if formula is None:
            raise InputError("a gradient is checked against a formula", hint="Give one, or check it as a loss.")
        return _gradient_task(function, formula, wrt, given)
    if kind == "loss":
        return LossTask(wrt)
    if kind == "least-squares" and strict:
        from novikoff.testing.tasks.exact_least_squares import ExactLeastSquaresTask

        return ExactLeastSquaresTask(loose, full_rank)
    if exact:
        from novikoff.testing.tasks.exact_perceptron import ExactPerceptronTask

        return ExactPerceptronTask(offset, loose, both_classes, kind == "batch-perceptron")
    if kind in _OBJECTIVES:
        return _OBJECTIVES[kind](strict, laws, offset or None)
    if kind in _OTHERS:
        return _OTHERS[kind](strict, laws)
    return FamilyTask(offset or None, loose, kind == "batch-perceptron", laws)


def _gradient_task(fn: Callable[..., Any], formula: Any, wrt: Any, given: str) -> Task:
    from novikoff.derivations import derive, parse
    from novikoff.testing.tasks.gradient import GradientTask, first_symbol

    if wrt is None:
        wrt = first_symbol(fn, parse(formula, given))
    found = derive(formula, wrt=wrt, given=given)
    if found.result is None:
        raise InputError(f"no gradient of {found.formula} could be derived to compare with")
    if not isinstance(formula, str):
        formula, given = str(found.formula), found.given
    options = f", {formula!r}" + f", wrt={str(wrt)!r}" * (wrt is not None) + f", given={given!r}" * bool(given)
    return GradientTask(fn, found.formula, found.result, options)
