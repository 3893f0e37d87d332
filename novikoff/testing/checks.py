"""The checkers, and their report as it is shown."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from novikoff.documents.model import Block, Document, Heading, Listing, Paragraph, Strong
from novikoff.results import Result
from novikoff.testing import checker
from novikoff.testing.checker import MAX_LINES, PATIENCE, check
from novikoff.testing.least_squares_task import LeastSquaresTask
from novikoff.testing.perceptron_task import PerceptronTask
from novikoff.testing.task import Task
from outcomes.errors import InputError

Function = Callable[..., Any]
Learner = object  # a function, or a class or a model with `fit`
Examples = Iterable[Sequence[Any]] | None


@dataclass(frozen=True, eq=False, repr=False)
class Report(Result, checker.Report):
    """What a checker found. It is true if the function passed."""

    json_extras = ("passed", "message")

    def __repr__(self) -> str:
        return f"<Report: {self.summary} ({self.status})>"

    def document(self) -> Document:
        blocks: list[Block] = [Paragraph(self.summary, self.status)]
        if self.details:
            blocks.append(Listing(self.details))
        if self.fault:
            blocks.append(Paragraph([Strong("Likely fault:"), f" {self.fault}"]))
        if self.test:
            blocks += [Heading("A test to paste"), Listing(self.test, "python")]
        return Document("Test of a function", blocks)


def check_perceptron(
    fit: Learner,
    offset: bool = False,
    *,
    loose: bool = False,
    both_classes: bool = False,
    examples: Examples = None,
    max_lines: int = MAX_LINES,
    patience: float = PATIENCE,
) -> Report:
    """Check that `fit(X, y)` is the perceptron: from zero, in cyclic order, with a tie counted as a mistake.

    It may return `theta`, `(theta, b)`, `(theta, b, mistakes)`, theta with b last, or an object with `coef_`.
    A class or a model with a `fit` method will do for the function.
    `loose` asks only that the result separates, and `both_classes` leaves out data of one class. `examples` are pairs
    `(X, y)` to try in place of the built-in ones. A call is endless after `max_lines` lines, and the check is undecided
    if one is stuck for `patience` seconds.

    >>> report = check_perceptron(lambda X, y: y @ X)
    >>> report.passed, report.counterexample["X"].tolist(), report.expected, report.got
    (False, [[1.0], [-1.0]], 'theta = [1]', 'theta = [2]')
    """
    return Report.of(check(fit, PerceptronTask(offset, loose, both_classes), examples, max_lines, patience))


def check_batch_perceptron(
    fit: Learner,
    offset: bool = False,
    *,
    loose: bool = False,
    both_classes: bool = False,
    examples: Examples = None,
    max_lines: int = MAX_LINES,
    patience: float = PATIENCE,
) -> Report:
    """Check that `fit(X, y)` is the batch perceptron, from zero and with any constant step. See `check_perceptron`.

    >>> check_batch_perceptron(lambda X, y: y @ X).fault
    'it stops after 1 pass, while there are still mistakes.'
    """
    return Report.of(check(fit, PerceptronTask(offset, loose, both_classes, batch=True), examples, max_lines, patience))


def check_least_squares(
    solve: Learner,
    *,
    loose: bool = False,
    full_rank: bool = False,
    examples: Examples = None,
    max_lines: int = MAX_LINES,
    patience: float = PATIENCE,
) -> Report:
    """Check that `solve(Y, b)` is the shortest c that minimises `||Y c - b||`, for Y of any shape and rank.

    `loose` takes any minimiser, and `full_rank` tries only matrices with independent columns.

    >>> import numpy as np
    >>> check_least_squares(lambda Y, b: np.linalg.solve(Y.T @ Y, Y.T @ b)).counterexample
    {'Y': array([[0.]]), 'b': array([0.])}
    """
    return Report.of(check(solve, LeastSquaresTask(loose, full_rank), examples, max_lines, patience))


def check_gradient(
    fn: Function,
    formula: Any,
    wrt: Any = None,
    given: str = "",
    *,
    examples: Examples = None,
    max_lines: int = MAX_LINES,
    patience: float = PATIENCE,
) -> Report:
    """Check that `fn` computes the gradient of `formula`. Its parameters are named as in the formula.

    If `wrt` is left out, it is the function's first parameter, or the weights in the likes of `(X, y, theta)`.

    >>> check_gradient(lambda c, Y, b: Y.T @ (Y @ c - b), "||Y c - b||^2").fault
    'it is 0.5 times the gradient.'
    """
    return Report.of(check(fn, gradient_task(fn, formula, wrt, given), examples, max_lines, patience))


def gradient_task(fn: Function, formula: Any, wrt: Any, given: str) -> Task:
    """The task of matching the formula's derived gradient."""
    from novikoff.derivations import derive, parse
    from novikoff.testing.gradient_task import GradientTask, first_symbol

    if wrt is None:
        wrt = first_symbol(fn, parse(formula, given))
    found = derive(formula, wrt=wrt, given=given)
    if found.result is None:
        raise InputError(f"no gradient of {found.formula} could be derived to compare with")
    if not isinstance(formula, str):
        formula, given = str(found.formula), found.given
    options = f", {formula!r}" + f", wrt={str(wrt)!r}" * (wrt is not None) + f", given={given!r}" * bool(given)
    return GradientTask(fn, found.formula, found.result, options)
