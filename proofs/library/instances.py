"""For each theorem, numbers from a real run that meet all its hypotheses."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from operator import eq, ge, gt, le, lt
from typing import Any

import numpy as np

from numeric.batch import batch_perceptron
from numeric.least_squares import least_squares
from numeric.perceptron import perceptron
from proofs.library.checking import Checked
from symbolic.terms import build, tree
from symbolic.terms.calls import Call
from symbolic.terms.claims import ForAll, Implies, Relation
from symbolic.terms.tree import Node
from symbolic.terms.walk import rewrite, substitute
from symbolic.values import evaluate
from symbolic.values.exact import EXACT

POINTS, LABELS = [[1, 2], [-1, -1], [1, -2]], [1, 1, -1]
SINGULAR, TARGETS = np.array([[1, 1], [2, 2], [0, 0]], dtype=object), np.array([1, 1, 1], dtype=object)
_SIGNS = {"=": eq, "<=": le, "<": lt, ">=": ge, ">": gt}


@dataclass(frozen=True)
class Instance:
    """`values` has a list for each sequence. Those in `shown` are worth printing, under these names in LaTeX."""

    source: str
    values: dict[str, Any]
    shown: dict[str, Any]

    def of(self, node: Node) -> Any:
        members: dict[str, Any] = {}

        def member(part: Node) -> Node:
            if not isinstance(part, Call):
                return part
            step = int(self.of(part.arguments[0]))
            members[name := f"{part.function.name}#{step}"] = self.values[part.function.name][step]
            return build.symbol(name, *part.shape)

        plain = rewrite(node, member)
        names = {name.name for name in plain.free if isinstance(name, tree.Symbol)}
        own = {name: value for name, value in (self.values | members).items() if name in names or name == "n"}
        return evaluate(plain, {"d": len(POINTS[0])} | own, EXACT)

    def meets(self, claim: Node) -> bool:
        match claim:
            case ForAll(tree.Symbol() as step, body):
                return all(self.meets(substitute(body, {step: build.number(k)})) for k in range(self.values["K"]))
            case ForAll(_, body):  # a free index gives an axis
                return self.meets(body)
            case Implies(premise, conclusion):
                return not self.meets(premise) or self.meets(conclusion)
            case Relation(sign, tree.Norm(vector), bound):
                squares = Relation(sign, build.dot(vector, vector), build.power(bound, 2))
                return self.meets(squares) and self.meets(Relation(">=", bound, build.ZERO))
        assert isinstance(claim, Relation)
        return bool(np.all(_SIGNS[claim.sign](self.of(claim.left), self.of(claim.right))))


def instance(name: str, checked: Checked) -> Instance:
    """The theorem's instance, once every hypothesis and conclusion is seen to hold of it in exact arithmetic."""
    found = INSTANCES[name]()
    if not all(map(found.meets, [*checked.glossary.hypotheses, *_declared(checked), *checked.conclusions])):
        raise ArithmeticError(f"the instance of {name} does not meet its statement")
    return found


def _declared(checked: Checked) -> Iterator[Node]:
    return (Relation(">", name, build.ZERO) for name in checked.glossary.symbols.values() if name.has("positive"))


def _separated(unit: list[Fraction], offset: Fraction = Fraction(0)) -> dict[str, Any]:
    margin = min(label * (np.array(unit) @ point + offset) for point, label in zip(POINTS, LABELS, strict=True))
    return {"u": unit, "c": offset, "gamma": margin, "R": Fraction(5, 2)}


def _run(source: str, values: dict[str, Any], *more: str) -> Instance:
    shown = {
        rf"\{name}" if name in ("gamma", "eta") else name: values[name] for name in ("u", *more, "R", "gamma", "K")
    }
    return Instance(f"{source} on three points, and a separator", values, {"X": POINTS, "y": LABELS, **shown})


def _novikoff(offset: bool) -> Instance:
    trace = perceptron(POINTS, LABELS, offset).trace
    thirds, fifths = [Fraction(k, 3) for k in (-2, 1, 2)], [Fraction(-4, 5), Fraction(3, 5)]
    values = (_separated(thirds[:2], thirds[2]) if offset else _separated(fifths)) | {
        "K": len(trace),
        "x": [POINTS[update.point] for update in trace],
        "y": [LABELS[update.point] for update in trace],
        "theta": [trace[0].before, *(update.after for update in trace)],
        "b": [trace[0].b_before, *(update.b_after for update in trace)],
    }
    return _run("a run of the perceptron", values, *["c"] * offset)


def _batch() -> Instance:
    run = batch_perceptron(POINTS, LABELS, step=Fraction(1, 2))
    marks = [[int(k in update.points) for k in range(len(POINTS))] for update in run.trace]
    values = _separated([Fraction(-4, 5), Fraction(3, 5)]) | {
        "X": POINTS,
        "y": LABELS,
        "n": len(POINTS),
        "eta": run.step,
    }
    values |= {"K": len(marks), "M": marks, "m": list(map(sum, marks)), "s": (np.array(marks) * LABELS) @ POINTS}
    values["theta"] = [run.trace[0].before, *(update.after for update in run.trace)]
    return _run("a run of the batch perceptron", values, "eta")


def _all_shown(source: str, values: dict[str, Any]) -> Instance:
    plain = {name.replace("\\var", "").replace("\\", ""): value for name, value in values.items()}
    return Instance(source, plain, values)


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
