"""Checking a gradient's code against the gradient that was derived from its formula."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Set
from inspect import Parameter
from itertools import islice
from typing import Any

import numpy as np

from novikoff.testing.arrays import Inputs, Unreadable, as_floats, written
from novikoff.testing.calling.conventions import plain
from novikoff.testing.task import Caller, Failure, Problem, Task, plainer
from outcomes.errors import InputError
from symbolic.formula import Formula
from symbolic.terms.names import identifier
from symbolic.terms.tree import Derivative, Named, Symbol
from symbolic.terms.walk import symbols as symbols_of
from symbolic.values import evaluate
from symbolic.values.domain import inside
from symbolic.values.points import Points, least_size, unequal_sizes, whole, wild
from symbolic.values.program import Program

TOLERANCE = 1e-7  # relative to the largest entry
_NUDGE = 1e-9  # a relative move of the inputs, which must move the gradient by less than the tolerance allows
_POINTS = 8
_WEIGHTS = ("theta", "w", "beta", "W")


class GradientTask(Task):
    """`function(...)` gives `gradient`, the derivative of `formula`. Its parameters are named as in the formula."""

    checker = "check_gradient"

    def __init__(self, function: Callable[..., Any], formula: Formula, gradient: Formula, options: str) -> None:
        self.formula, self.gradient, self.options = formula, gradient, options
        self.program = Program(formula.node, gradient.node)
        self.symbols = {symbol.name: symbol for symbol in self.program.symbols}
        self.names = _parameters(function, list(self.symbols), [s.name for s in Program(gradient.node).symbols])
        self.parameters = tuple(self.names)
        self.success = f"agrees with the derived gradient, {gradient},"

    def problems(self, numbers: Set[int]) -> Iterable[Problem]:
        program, random = self.program, np.random.default_rng(0)
        least = least_size(program)
        small = [dict.fromkeys(program.letters, size) for size in (least, max(2, least))]
        for sizes in [*small, *islice(unequal_sizes(program), 4)]:
            batches = [
                whole(program.symbols, sizes, _POINTS, random),
                inside(program, sizes, _POINTS, random),
                wild(program.symbols, sizes, _POINTS, random, 1),
            ]
            for points in filter(None, batches):
                yield from filter(None, map(self._fair, self._inputs(points)))

    def _inputs(self, points: Points) -> Iterator[Inputs]:
        values = points.values()
        for k in range(points.count):
            arrays = {name: _flattened(self.symbols[name], value[k]) for name, value in values.items()}
            yield {parameter: arrays[name] for parameter, name in self.names.items()}

    def pose(self, inputs: Inputs, parent: Problem | None = None) -> Problem | None:
        return self._solved(inputs) if parent is None else self._fair(inputs)

    def _solved(self, inputs: Inputs) -> Problem | None:
        values = {self.names[parameter]: value for parameter, value in inputs.items()}
        gradient = evaluate(self.gradient.node, values, known=self.symbols)
        # A gradient can be written down where its formula cannot, as 1/x can where log(x) cannot.
        exists = len(values) < len(self.symbols) or np.isfinite(self.formula.evaluate(values)).all()
        if not (exists and np.isfinite(gradient).all()):
            return None
        work = 10 + max(value.size for value in inputs.values()) * gradient.size
        return Problem(inputs, gradient, f"{self.gradient} = {_rounded(gradient)}", work)

    def _fair(self, inputs: Inputs) -> Problem | None:
        """The problem, unless the point is on a kink or so ill-conditioned that right code could disagree there."""
        random = np.random.default_rng(0)
        moves = {name: self._move(name, value, random) for name, value in inputs.items()}
        try:
            problem, *near = (
                self._solved({name: value + side * moves[name] for name, value in inputs.items()})
                for side in (0, 1, -1)
            )
        except InputError:  # outside the formula's domain
            return None
        steady = problem and all(each and _is_near(each.answer, problem.answer, 10) for each in near)
        return problem if steady else None

    def _move(self, parameter: str, value: Any, random: np.random.Generator) -> Any:
        """A tiny change that keeps the symbol's properties."""
        symbol = self.symbols[self.names[parameter]]
        if symbol.has("signs") or symbol.has("binary"):
            return np.zeros_like(value)
        move = _NUDGE * random.uniform(0.5, 1, value.shape)
        move = move + move.T if symbol.has("symmetric") else move
        rigid = symbol.has("diagonal") or symbol.has("orthogonal") or symbol.has("positive")
        return move * value / 10 if rigid else move * (1 + np.abs(value))

    def candidates(self, caller: Caller) -> Iterator[Task]:
        yield self

    def call(self, caller: Caller, problem: Problem, inputs: Inputs) -> Any:
        return plain(caller.function(**inputs) if len(inputs) > 1 else caller.function(*inputs.values()))

    def judge(self, problem: Problem, value: Any) -> Failure | None:
        got, wanted = as_floats(value), problem.answer
        if got.squeeze().shape != wanted.squeeze().shape:
            raise Unreadable
        got = got.reshape(wanted.shape)
        return None if _is_near(got, wanted) else Failure("result", _rounded(got), got)

    def smaller(self, inputs: Inputs) -> Iterator[Inputs]:
        for parameter, name in self.names.items():
            if not self.symbols[name].properties:
                yield from plainer(inputs, parameter)

    def diagnose(self, problem: Problem, failure: Failure, attempt: Callable[[Problem], Failure | None]) -> str:
        if failure.kind == "form":
            return f"it should return the gradient alone, in the shape {problem.answer.shape}. Is it transposed?"
        if failure.kind != "result":
            return ""
        probes = [problem, *list(self.problems(frozenset()))[::5]]
        tried = [(probe, attempt(probe)) for probe in probes]
        wrong = [(probe.answer, found.value) for probe, found in tried if found and found.kind == "result"]
        right = [probe.answer for probe, found in tried if not found]
        if all(_is_near(got.T, wanted) for wanted, got in wrong):
            return "this is the transpose of the gradient."
        with np.errstate(all="ignore"):
            factors = np.array([np.vdot(got, wanted) / np.vdot(wanted, wanted) for wanted, got in wrong])
        if not all(c and _is_near(got, c * wanted) for c, (wanted, got) in zip(factors, wrong, strict=True)):
            return "it rounds to float32." * all(_is_near(got, wanted, 1000) for wanted, got in wrong)
        if np.allclose(factors, factors[0]) and all(_is_near(0 * wanted, wanted) for wanted in right):
            return "the sign is wrong." if np.isclose(factors[0], -1) else f"it is {factors[0]:.4g} times the gradient."
        return "it is the gradient times a number that varies, as when a mean stands for a sum." * (len(wrong) > 2)


def first_symbol(function: Callable[..., Any], formula: Formula) -> str | None:
    """The symbol that the function's first parameter is named after, unless the formula says what its variable is.

    In `(X, y, theta)` it is theta, since the data are not what is learned.
    """
    if isinstance(formula.node, Derivative) or (isinstance(formula.node, Named) and len(formula.node.arguments) == 1):
        return None
    spellings = _spellings([symbol.name for symbol in symbols_of(formula.node)])
    names = [spellings.get(each.name) for each in _signature(function)]
    weights = [name for name in names if name in _WEIGHTS and names[0] == "X"]
    return next(iter(weights or names), None)


def _signature(function: Callable[..., Any]) -> list[Parameter]:
    if not callable(function):
        raise InputError(f"check_gradient needs a function and then a formula, not {function!r:.60}")
    try:
        return list(inspect.signature(function).parameters.values())
    except ValueError:  # as for some of NumPy's own
        return [Parameter("x", Parameter.POSITIONAL_ONLY)]


def _parameters(function: Callable[..., Any], symbols: list[str], needed: list[str]) -> dict[str, str]:
    """The symbol that each parameter stands for. One that matches no name takes the only symbol left."""
    parameters, spellings = _signature(function), _spellings(symbols)
    named = [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    names = {each.name: spellings.get(each.name, "") for each in named if each.name in spellings or _is_required(each)}
    unknown = [parameter for parameter, name in names.items() if not name]
    spare = [name for name in symbols if name not in names.values()]
    if any(each.kind == each.VAR_KEYWORD for each in parameters):
        names |= {identifier(name): name for name in spare}
    elif len(unknown) == len(spare) == 1:
        names[unknown.pop()] = spare[0]
    lacking = [name for name in needed if name not in names.values()]
    if unknown or lacking or not names:
        cause = f"the formula has no {unknown[0]}" if unknown else f"the function takes no {(lacking or symbols)[0]}"
        raise InputError(cause, hint=f"Name its parameters as in the formula: {', '.join(map(identifier, symbols))}.")
    return names


def _is_required(parameter: Parameter) -> bool:
    return parameter.default is parameter.empty


def _spellings(names: list[str]) -> dict[str, str]:
    """The name that each Python spelling stands for: `W1` for `W_1`, and `lam` for `lambda`, which Python keeps."""
    keyword = dict.fromkeys(["lam", "lambda_", "lambd", "lmbda"] * ("lambda" in names), "lambda")
    return keyword | {name.replace("_", ""): name for name in names} | {identifier(name): name for name in names}


def _flattened(symbol: Symbol, value: Any) -> Any:
    """A scalar with no axis, a column with one, and anything else with two."""
    return np.array(value.reshape(()) if symbol.is_scalar else value[:, 0] if symbol.shape[1] == 1 else value) + 0.0


def _is_near(got: Any, wanted: Any, slack: float = 1) -> bool:
    if got.shape != wanted.shape:
        return False
    return bool(np.abs(got - wanted).max() <= slack * TOLERANCE * max(np.abs(wanted).max(), 0.1))


def _rounded(values: Any) -> str:
    return written(np.vectorize(lambda value: float(f"{value:.9g}"))(values))
