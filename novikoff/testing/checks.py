"""The checkers, and their report as it is shown."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from novikoff.documents.model import Block, Document, Heading, Listing, Paragraph, Strong
from novikoff.results import Result
from novikoff.testing import report
from novikoff.testing.checker import MAX_LINES, PATIENCE, check
from novikoff.testing.kinds import refuse_others
from novikoff.testing.tasks.choosing import task_for

Function = Callable[..., Any]
Learner = object  # a function, or a class or a model with `fit`
Examples = Iterable[Sequence[Any]] | None


@dataclass(frozen=True, eq=False, repr=False)
class Report(Result, report.Report):
    """What a checker found. It is true if the function passed."""

    json_extras = ("passed", "message")

    def __repr__(self) -> str:
        return f"<Report: {self.summary} ({self.status})>"

    def document(self) -> Document:
        blocks: list[Block] = [Paragraph(self.summary, self.status)]
        if self.details:
            blocks.append(Listing(self.details))
        blocks += [Paragraph([Strong(label), f" {text}"]) for label, text in self._notes()]
        blocks += [Paragraph(remark) for remark in self.remarks]
        for title, source in self._sources():
            blocks += [Heading(title), Listing(source, "python")]
        return Document("Test of a function", blocks)


def check_algorithm(
    fit: Learner,
    kind: str,
    *,
    strict: bool = False,
    offset: bool = False,
    laws: Sequence[Function] = (),
    wrt: str | None = None,
    examples: Examples = None,
    max_lines: int = MAX_LINES,
    patience: float = PATIENCE,
) -> Report:
    """Check that `fit` obeys the laws of its `kind`, which is any that `novikoff test --as` takes but `gradient`.

    Each of your own `laws` is called with the inputs and then the results, and may assert or return False.
    `strict` allows only the definition that is assumed. `wrt` names the argument of a `loss` to check.

    >>> import numpy as np
    >>> check_algorithm(lambda X, y, lam: np.linalg.pinv(X.T @ X + lam) @ X.T @ y, "ridge").fault
    'the penalty is added to every entry of X^T X. It needs an identity matrix.'
    """
    options: dict[str, Any] = {"strict": strict, "offset": offset, "laws": tuple(laws), "wrt": wrt}
    refuse_others(kind, options)
    return Report.of(check(fit, task_for(kind, fit, **options), examples, max_lines, patience))


def check_perceptron(
    fit: Learner,
    offset: bool = False,
    *,
    strict: bool = False,
    loose: bool = False,
    both_classes: bool = False,
    examples: Examples = None,
    max_lines: int = MAX_LINES,
    patience: float = PATIENCE,
) -> Report:
    """Check that `fit`, a function, a class or a model, is a correct perceptron, however it is meant to be called.

    `offset` demands that it learns one, and `loose` asks only that it separates. `strict` demands the lecture's
    `fit(X, y)`, update for update: from zero, in cyclic order, with a tie counted as a mistake, and with data of one
    class too unless `both_classes` is set. `examples` are pairs `(X, y)` to try in place of the built-in ones. A call
    is endless after `max_lines` lines, and the check is undecided if one is stuck for `patience` seconds.

    >>> report = check_perceptron(lambda X, y: y @ X, strict=True)
    >>> report.passed, report.counterexample["X"].tolist(), report.expected, report.got
    (False, [[1.0], [-1.0]], 'theta = [1]', 'theta = [2]')
    """
    task = task_for("perceptron", fit, strict, offset, loose, both_classes)
    return Report.of(check(fit, task, examples, max_lines, patience))


def check_batch_perceptron(
    fit: Learner,
    offset: bool = False,
    *,
    strict: bool = False,
    loose: bool = False,
    both_classes: bool = False,
    examples: Examples = None,
    max_lines: int = MAX_LINES,
    patience: float = PATIENCE,
) -> Report:
    """Check that `fit` is a batch perceptron; if `strict`, from zero and with a constant step. See `check_perceptron`.

    >>> check_batch_perceptron(lambda X, y: y @ X, strict=True).fault
    'it stops after 1 pass, while there are still mistakes.'
    """
    task = task_for("batch-perceptron", fit, strict, offset, loose, both_classes)
    return Report.of(check(fit, task, examples, max_lines, patience))


def check_least_squares(
    solve: Learner,
    *,
    strict: bool = False,
    loose: bool = False,
    full_rank: bool = False,
    examples: Examples = None,
    max_lines: int = MAX_LINES,
    patience: float = PATIENCE,
) -> Report:
    """Check that `solve` minimises the squared error, however it is meant to be called.

    `strict` demands that `solve(Y, b)` is the shortest c that minimises `||Y c - b||`, for Y of any shape and rank.
    With it, `loose` takes any minimiser, and `full_rank` tries only matrices with independent columns.

    >>> import numpy as np
    >>> check_least_squares(lambda Y, b: np.linalg.solve(Y.T @ Y, Y.T @ b), strict=True).counterexample
    {'Y': array([[0.]]), 'b': array([0.])}
    """
    task = task_for("least-squares", solve, strict, loose=loose, full_rank=full_rank)
    return Report.of(check(solve, task, examples, max_lines, patience))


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
    task = task_for("gradient", fn, formula=formula, wrt=wrt, given=given)
    return Report.of(check(fn, task, examples, max_lines, patience))
