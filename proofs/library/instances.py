"""For each theorem, numbers that meet all its hypotheses, so that none is true for being about nothing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

from numeric.batch import batch_perceptron
from numeric.least_squares import least_squares
from numeric.perceptron import Training, perceptron
from proofs.library.evaluation import Values, evaluate
from proofs.library.replay import Checked

POINTS, LABELS = [[1, 2], [-1, -1], [1, -2]], [1, 1, -1]
SINGULAR, TARGETS = np.array([[1, 1], [2, 2], [0, 0]], dtype=object), np.array([1, 1, 1], dtype=object)


@dataclass(frozen=True)
class Instance:
    """Where the numbers come from, and the numbers. Those under the names in `shown` are worth printing."""

    source: str
    values: Values
    shown: tuple[str, ...]


def instance(checked: Checked) -> Instance:
    """The theorem's instance, once every hypothesis and conclusion is seen to hold of it in exact arithmetic."""
    found = INSTANCES[checked.script.name]()
    if not all(evaluate(claim, found.values) for claim in [*checked.hypotheses, *checked.conclusions]):
        raise ArithmeticError(f"the instance of {checked.script.name} does not meet its statement")
    return found


def _training(run: Training, trace: Any) -> dict[str, Any]:
    """The data, their widest separator, and the weights after each update."""
    found = run.separability
    assert found.theta is not None
    gamma = sympy.sqrt(sympy.Rational(found.margin_squared))
    return {
        "d": len(POINTS[0]),
        "n": len(POINTS),
        "x_": dict(enumerate(POINTS, 1)),
        "y_": dict(enumerate(LABELS, 1)),
        "R": sympy.sqrt(sympy.Rational(found.radius_squared)),
        r"\gamma": gamma,
        "u": [gamma * entry for entry in found.theta],
        "u_0": gamma * found.b,
        "K": run.updates,
        r"\theta_": [trace[0].before, *(update.after for update in trace)],
        "b_": [trace[0].b_before, *(update.b_after for update in trace)],
    }


def _novikoff(offset: bool) -> Instance:
    run = perceptron(POINTS, LABELS, offset)
    values = _training(run, run.trace) | {"i_": [update.point + 1 for update in run.trace]}
    shown = ("x_", "y_", "u", *["u_0"] * offset, "R", r"\gamma", "K")
    return Instance("a run of the perceptron on three points, and their widest separator", values, shown)


def _batch() -> Instance:
    run = batch_perceptron(POINTS, LABELS, step=Fraction(1, 2))
    missed = [{point + 1 for point in update.points} for update in run.trace]
    values = _training(run, run.trace) | {"M_": missed, r"\eta": run.step}
    shown = ("x_", "y_", "u", "R", r"\gamma", r"\eta", "K")
    return Instance("a run of the batch perceptron on three points, and their widest separator", values, shown)


def _all_shown(source: str, values: Values) -> Instance:
    return Instance(source, values, tuple(values))


def _cauchy_schwarz() -> Instance:
    values = {"u": POINTS[0], "v": perceptron(POINTS, LABELS).theta}
    return _all_shown("a point, and the weights that a perceptron ends at", values)


def _update_progress() -> Instance:
    x, y = [1, -2], 1
    first = perceptron([x], [y], offset=True, start=[2, 2, 0]).trace[0]
    values = {
        "x": x,
        "y": y,
        r"\theta": first.before,
        "b": first.b_before,
        r"\theta'": first.after,
        "b'": first.b_after,
    }
    return _all_shown("one update of the perceptron", values)


def _xor() -> Instance:
    run = perceptron([[0, 0], [1, 0], [0, 1]], [-1, 1, 1], offset=True)
    values = {r"\theta_1": run.theta[0], r"\theta_2": run.theta[1], "b": run.b}
    return _all_shown("the line that the perceptron finds for the three corners", values)


def _normal_equations() -> Instance:
    values = {"Y": SINGULAR, "b": TARGETS, "c": least_squares(SINGULAR, TARGETS).solution, "z": [1, 0]}
    return _all_shown("the least-squares solution of a singular system", values)


def _ridge_limit() -> Instance:
    epsilon, limit = Fraction(1, 10), least_squares(SINGULAR, TARGETS).solution
    ridge = least_squares(SINGULAR.T @ SINGULAR + epsilon * np.eye(2, dtype=object), SINGULAR.T @ TARGETS).solution
    values = {"Y": SINGULAR, "b": TARGETS, r"\varepsilon": epsilon, r"c_\varepsilon": ridge, "c^+": limit}
    values["w"] = least_squares(SINGULAR.T, limit).solution
    return _all_shown("the ridge and pseudo-inverse solutions of a singular system", values)


INSTANCES: dict[str, Callable[[], Instance]] = {
    "cauchy-schwarz": _cauchy_schwarz,
    "novikoff": lambda: _novikoff(offset=False),
    "novikoff-offset": lambda: _novikoff(offset=True),
    "batch-perceptron": _batch,
    "update-progress": _update_progress,
    "xor": _xor,
    "normal-equations": _normal_equations,
    "ridge-limit": _ridge_limit,
}
