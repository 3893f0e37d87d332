"""Gradient descent on a function, or on a formula whose gradient is derived."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

import numeric.descent
from novikoff.documents.inline import math
from novikoff.documents.jsonable import jsonable
from novikoff.documents.model import Block, Document, Equations, Figure, Line, Math, Paragraph, Table
from novikoff.learning import wording
from novikoff.learning.shown import Plotted
from novikoff.learning.wording import counted, number
from outcomes.errors import InputError

if TYPE_CHECKING:
    import matplotlib.figure

    from symbolic.formula import Formula

_HEAD, _TAIL = 6, 2  # rows of a long history's table
_JSON = 200  # entries of the history that JSON holds


@dataclass(frozen=True, eq=False)
class Descent(Plotted, numeric.descent.Descent):
    """A finished descent. `gradient` is the derived formula, if the loss was a formula."""

    gradient: Formula | None = None

    json_extras = ("converged", "diverged", "loss")

    @property
    def exit_code(self) -> int:
        return int(not self.converged)

    def document(self) -> Document:
        steps, limit = counted(self.steps, "step"), number(self.threshold)
        verdict = {
            "converged": f"Converged after {steps}: the last was {f'shorter than {limit}' if self.threshold else 0}.",
            "diverged": f"Diverged after {steps}: the points ran away, or left the loss's domain. "
            "A smaller step may converge, if the loss has a minimum.",
            "exhausted": f"Not converged: after {steps}, none was shorter than {limit}.",
        }[self.outcome]
        if self.diverged and not self.steps:
            verdict = "Diverged at once: the start, or the point that the first step leads to, is outside the loss's "
            verdict += "domain or not finite. Try a smaller step, or another start."
        lines = [wording.equation("c", self.solution)]
        lines += [] if self.loss is None else [wording.equation("J(c)", self.loss)]
        blocks: list[Block] = [self._table(), Paragraph(verdict), Equations(lines), Figure(self.figure, "The descent.")]
        if self.gradient is not None:
            blocks.insert(0, Equations([Line(math(self.gradient), Math(r"\nabla J"))]))
        return Document("Gradient descent", blocks)

    def _table(self) -> Table:
        with_loss = self.loss is not None
        long = len(self.history) > _HEAD + _TAIL + 4
        rows = [
            [
                str(entry.steps),
                wording.vector(entry.point, 4) if np.ndim(entry.point) else number(entry.point),
                *([] if entry.loss is None else [number(entry.loss)]),
                "" if entry.step_norm is None else number(entry.step_norm),
            ]
            for entry in ([*self.history[:_HEAD], *self.history[-_TAIL:]] if long else self.history)
        ]
        if long:
            rows.insert(_HEAD, ["..."])
        return Table(["steps", Math("c"), *[Math("J(c)")] * with_loss, "last step's length"], rows)

    def figure(self) -> matplotlib.figure.Figure:
        from novikoff.plots.curves import descent_figure

        return descent_figure(self)

    def to_json(self) -> dict[str, Any]:
        stride = len(self.history) // _JSON + 1
        return super().to_json() | {"history": jsonable([*self.history[:-1:stride], self.history[-1]])}


def gradient_descent(
    gradient: Any,
    start: Any,
    step: Any = 0.1,
    *,
    threshold: float = 1e-8,
    max_steps: int = 10_000,
    loss: Callable[[Any], Any] | None = None,
    exact: bool | None = None,
    wrt: str | None = None,
    given: str = "",
    values: Mapping[str, Any] | None = None,
) -> Descent:
    """Repeat `c = c - step * gradient(c)` from `start`, until a step is shorter than the threshold.

    The first argument is the gradient as a function, or the loss as a formula. A formula is differentiated by `wrt`,
    and `values` holds its other names. `step` is a number, or a function of k = 1, 2, ...

    >>> gradient_descent(lambda c: 2 * (c - 3), [0], step=0.25).solution.round(6)
    array([3.])
    """
    derived = outside = None
    if not callable(gradient) or hasattr(gradient, "free_symbols"):
        if exact or loss is not None:
            raise InputError("a formula is its own loss and is descended in floats, so loss= and exact= do not apply")
        derived, gradient, loss, outside = _derived(gradient, wrt, given, values or {})
    elif wrt or given or values:
        raise InputError("wrt, given and values apply to a formula, not to a function")
    descent = numeric.descent.gradient_descent(
        gradient, start, step, threshold=threshold, max_steps=max_steps, loss=loss, exact=exact, outside=outside
    )
    return Descent.of(descent, gradient=derived)


def _derived(
    text: Any, wrt: str | None, given: str, values: Mapping[str, Any]
) -> tuple[Formula, Callable[[Any], Any], Callable[[Any], Any], Callable[[Any], bool]]:
    """The gradient's formula; and at a point the gradient, the loss, and whether that is outside its domain."""
    from novikoff.derivations import derive
    from novikoff.learning.domain import is_outside
    from symbolic.terms.tree import Symbol

    derivation = derive(text, wrt=wrt, given=given)
    formula, variable = derivation.formula, derivation.wrt.node
    if formula.shape != (1, 1) or not isinstance(variable, Symbol):
        raise InputError("descent needs a loss that is one number, and a variable that is a plain name")
    if derivation.result is None:
        raise InputError(f"the gradient of {formula} could not be checked", hint="Pass the gradient as a function.")

    def at(formula: Formula) -> Callable[[Any], Any]:
        return lambda point: formula.evaluate({**values, variable.name: point})

    def outside(point: Any) -> bool:
        return is_outside(formula, {**values, variable.name: point})

    return derivation.result, at(derivation.result), at(formula), outside
