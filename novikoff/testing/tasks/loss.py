"""A function that returns its loss and its gradient, checked against finite differences of that very loss."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import replace
from inspect import Parameter
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from novikoff.testing.arrays import Inputs, Unreadable
from novikoff.testing.calling.conventions import by_name, plain
from novikoff.testing.calling.readings import Parts, name_in, parts_of
from novikoff.testing.calling.roles import named, suggests
from novikoff.testing.runner import shown
from novikoff.testing.task import Caller, Failure, NoConvention, Problem, Task, plainer
from novikoff.testing.tasks.defaults import Varying, numeric_defaults
from novikoff.testing.tasks.flexible import rounded
from numeric.gradcheck import gradcheck
from outcomes.errors import InputError

_SIZES = ((5, 3, 4), (4, 2, 3), (6, 4, 2), (3, 5, 4), (7, 3, 2))  # n points, d features and c classes; all unequal
_STEP = 1e-5
_POINTS = 3  # for each of those
_MOST_LAYOUTS, _MOST_USABLE = 1500, 100
_PROBE_LINES = 50_000


class Form(NamedTuple):
    """One argument: its shape in the letters n, d and c, where D is d + 1; and the kind of its entries."""

    shape: str
    entries: str = "numbers"

    def drawn(self, sizes: dict[str, int], random: np.random.Generator) -> Any:
        shape = tuple(sizes[letter] for letter in self.shape)
        if self.entries.startswith("the size"):
            return np.array(sizes[self.entries[-1]])
        if self.entries == "one-hot":
            hot = np.eye(sizes["c"])[random.integers(sizes["c"], size=sizes["n"])]
            return hot if self.shape == "nc" else hot.T
        if self.entries in ("classes", "0 or 1", "+1 or -1"):
            count = sizes["c"] if self.entries == "classes" else 2
            labels = random.permutation(np.arange(np.prod(shape, dtype=int)) % count).reshape(shape)
            return 2 * labels - 1 if self.entries == "+1 or -1" else labels
        low = 5 if self.entries == "positive" else -95
        return np.array(random.integers(low, 96, shape) / 100)

    def __str__(self) -> str:
        shape = " x ".join(self.shape).replace("D", "(d + 1)") or "a number"
        return (
            self.entries
            if self.entries.startswith("the size")
            else f"{shape}, {self.entries}".removesuffix(", numbers")
        )


def _forms(shapes: str, *entries: str) -> list[Form]:
    return [Form(shape.strip("-"), each) for shape in shapes.split() for each in entries or ["numbers"]]


_LABELS = [
    *_forms("n", "numbers", "0 or 1", "+1 or -1", "classes"),
    *_forms("n1 1n", "numbers", "0 or 1", "+1 or -1"),
    *_forms("nc cn", "one-hot", "numbers"),
    *_forms("-", "0 or 1", "+1 or -1", "classes"),
]
_WEIGHTS = _forms("d dc d1 cd D D1 1d")
_ANY = [*_forms("d nd n - dd nc dc"), *_forms("d n - nc", "positive")]
_GRADIENT = r"grad\w*|d[a-z]\w*|jac\w*"


def _choices(parameter: Parameter) -> list[Form]:
    """What a parameter may be, the likeliest first. One with a default is not drawn, unless it is a penalty."""
    name = parameter.name
    if suggests(name, "penalty") and name != "c" and not isinstance(parameter.default, bool | str | None):
        return [*_forms("-", "positive"), *_ANY[:1] * (parameter.default is parameter.empty)]
    if parameter.default is not parameter.empty:
        return []
    for role, forms in {
        "start": _WEIGHTS,
        "bias": _forms("- c n d"),
        "labels": _LABELS,
        "points": [*_forms("nd dn d nc dd n"), *_forms("d n nc", "positive")],
        "size": [Form("", "the size n"), Form("", "the size d"), *_ANY],
        "features": [Form("", "the size d"), *_ANY],
    }.items():
        if suggests(name, role):
            return forms
    return [Form("", "the size c")] if re.fullmatch(r"(n|num)_?(classes|labels)", name) else _ANY


class Slope(NamedTuple):
    """A gradient that was returned, beside the slopes of the loss."""

    argument: str
    status: str
    claimed: Any
    numeric: Any


class LossTask(Task):
    """Each candidate has a `layout` of the arguments, the place of the `loss`, and the argument of each gradient."""

    checker = "check_algorithm"
    success = "returns the gradient of its own loss"
    keeps_inputs = False
    shrink_lines = 30_000
    layout: dict[str, Form]
    loss = ""
    found = False  # whether any candidate has been
    gradients: dict[str, str]
    caller: Caller
    defaults: dict[str, float]  # of the numbers that are not in the layout. A problem has all of them or none
    varying: Varying | None = None

    def __init__(self, wrt: str | None = None) -> None:
        self.wrt, self.confirmed = wrt, 0
        self.options = ", 'loss'" + f", wrt={wrt!r}" * bool(wrt)

    def candidates(self, caller: Caller) -> Iterator[Task]:
        choices = {each.name: forms for each in named(caller.parameters) if (forms := _choices(each))}
        if self.wrt and self.wrt not in choices:
            raise InputError(f"{caller.name} has no required parameter {self.wrt}")
        self.caller, self.defaults = caller, numeric_defaults(caller.parameters, choices.keys())
        self.optional = len(self.defaults)
        failed: list[tuple[float, LossTask]] = []
        outcomes: dict[str, str] = {}
        for layout in (layouts := list(_layouts(choices))):
            if failed and _is_flat(layout) and not _is_flat(failed[0][1].layout):
                continue  # where the code takes n for 1, a mean and a sum are the same
            task = copy.copy(self)
            task.layout, task.parameters = layout, (*layout, *self.defaults)
            problem = next(task._drawn())
            value = caller.value(task, problem, _PROBE_LINES)
            words = "; ".join(f"{name}: {form}" for name, form in layout.items())
            readings = [] if isinstance(value, Failure) else list(task._readings(parts_of(plain(value)), problem))
            if not readings:
                what = f"raised {value.got}" if isinstance(value, Failure) else f"returned {shown(value)[:100]}"
                outcomes.setdefault(what[:20], f"With ({words}) it {what}.")
            for loss, gradients in readings:
                if failed and len(gradients) < len(failed[0][1].gradients):
                    continue  # it would leave out the gradient that is wrong
                each = copy.copy(task)
                each.loss, each.gradients = loss, gradients
                found = ", ".join(f"gradient in {argument} = {key}" for key, argument in gradients.items())
                each.calling = f"{caller.name}({words}). Read as: loss = {loss}, {found}."
                slopes = caller.value(each, replace(problem, budget={"glance": True}))
                if not isinstance(slopes, list) or not any(np.any(slope.numeric) for slope in slopes):
                    continue
                if all(np.allclose(slope.claimed, slope.numeric, rtol=1e-3, atol=1e-5) for slope in slopes):
                    self.found = True
                    yield each
                else:
                    failed.append((max(map(_misfit, slopes)) + len(failed) / 50, each))
            if len(failed) >= _MOST_USABLE or (isinstance(value, Failure) and value.kind == "stalled"):
                break
        if failed:
            yield min(failed, key=lambda each: each[0])[1]
        elif not self.found:
            tried = f"{len(layouts)} shapes of the arguments were tried. None gave a loss and a gradient to compare."
            raise NoConvention((tried, *list(outcomes.values())[:3]), _adapter(caller, choices))

    def _readings(self, parts: Parts, problem: Problem) -> Iterator[tuple[str, dict[str, str]]]:
        """Each way to take one number for the loss, and other results for gradients in arguments of their shapes."""
        whole = {key: part for key, part in parts.items() if key != "result" and np.isfinite(part).all()}
        whole = {key: part for key, part in whole.items() if key.rpartition("[")[0] not in whole}
        free = [name for name, form in self.layout.items() if form.entries in ("numbers", "positive")]
        free = [name for name in free if not suggests(name, "penalty") or self.layout[name].shape] or free
        free = [self.wrt] if self.wrt else [name for name in free if not suggests(name, "labels")] or free
        learned = {name for name in free if suggests(name, "start") or suggests(name, "bias")}
        for loss, number in whole.items():
            if number.size != 1 or re.fullmatch(_GRADIENT, name_in(loss)):
                continue
            fits = {
                key: [name for name in free if part.squeeze().shape == problem.inputs[name].squeeze().shape]
                for key, part in whole.items()
                if key != loss
            }
            arrays = {name for key, names in fits.items() if whole[key].size > 1 for name in names}
            if not arrays and any(part.size > 1 for part in whole.values()):
                continue
            # Beside the gradient in the weights, a further result is as likely a prediction or an accuracy.
            if arrays & learned:
                fits = {
                    key: [name for name in names if name in learned or len(problem.inputs[name].shape) > 1]
                    for key, names in fits.items()
                }
            fits = {key: names for key, names in fits.items() if names}
            yield from ((loss, _first_for_each(fits, names)) for names in product(*fits.values()) if names)

    def problems(self, numbers: Set[int]) -> Iterable[Problem]:
        yield from (drawn := list(self._drawn()))
        self.varying = Varying(self.caller, self, self.defaults, self._loss)
        yield from self.varying.problems(drawn)

    def remarks(self) -> list[str]:
        return self.varying.remarks if self.varying else []

    def _loss(self, problem: Problem, seed: int) -> float:
        """NaN if there is none."""
        value = self.caller.value(self, replace(problem, budget={**problem.budget, "raw": True}), _PROBE_LINES, seed)
        loss = None if isinstance(value, Failure) else parts_of(plain(value)).get(self.loss)
        return np.nan if loss is None or loss.size != 1 else float(loss.item())

    def _drawn(self) -> Iterator[Problem]:
        random = np.random.default_rng(0)
        for (n, d, c), _ in product(_SIZES, range(_POINTS)):
            sizes = {"n": n, "d": d, "c": c, "D": d + 1, "1": 1}
            yield self._problem({name: form.drawn(sizes, random) for name, form in self.layout.items()})

    def _problem(self, inputs: Inputs) -> Problem:
        entries = sum(value.size for value in inputs.values())
        return Problem(inputs, None, "the slopes of the loss that it returns", 200 * entries)

    def pose(self, inputs: Inputs, parent: Problem | None = None) -> Problem | None:
        whole = [name for name, form in self.layout.items() if form.entries not in ("numbers", "positive", "one-hot")]
        return self._problem(inputs | {name: inputs[name].astype(int) for name in whole})

    def call(self, caller: Caller, problem: Problem, inputs: Inputs) -> Any:
        settings = {
            name: float(inputs[name]) for name, usual in self.defaults.items() if inputs.get(name, usual) != usual
        }
        settings |= problem.budget.get("settings", {})

        def at(**changed: Any) -> Any:
            arrays = {name: np.array(changed.get(name, inputs[name]))[()] for name in self.layout}
            return by_name(caller.function, arrays | settings)

        def loss(name: str) -> Callable[[Any], Any]:
            def value(x: Any) -> Any:
                try:
                    return parts_of(plain(at(**{name: x})))[self.loss].item()
                except (ArithmeticError, ValueError):  # outside its domain
                    return np.nan

            return value

        if not self.loss or "raw" in problem.budget:
            return at()
        parts, slopes = parts_of(plain(at())), []
        for key, name in self.gradients.items():
            x = np.asarray(inputs[name])
            if key not in parts or parts[key].size != x.size:
                return None
            if np.isfinite(parts[self.loss]).all():
                slope = _glance(name, loss(name), parts[key].reshape(x.shape), x)
                slopes.append(slope if "glance" in problem.budget else _confirmed(slope, loss(name), x))
        return slopes

    def judge(self, problem: Problem, value: Any) -> Failure | None:
        if value is None:
            raise Unreadable
        for slope in value:
            if slope.status == "wrong":
                got = f"{rounded(slope.claimed, 6)} for {slope.argument}, with slopes {rounded(slope.numeric, 6)}"
                return Failure("result", got, slope, "the gradient is that of the loss.")
        self.confirmed += bool(value) and all(slope.status == "tested" and np.any(slope.numeric) for slope in value)
        return None

    def settle(self, problem: Problem, failure: Failure, again: Callable[[Problem], Failure | None]) -> Failure | None:
        """The shapes are guesses, so to refuse one of them is no fault."""
        return None if failure.kind in ("raised", "form") and self.confirmed else failure

    def smaller(self, inputs: Inputs) -> Iterator[Inputs]:
        for letter in "ndc":
            sizes = {
                inputs[name].shape[k]
                for name, form in self.layout.items()
                for k, each in enumerate(form.shape)
                if each == letter
            }
            counted = any(
                form.entries in (f"the size {letter}", *("classes", "one-hot") * (letter == "c"))
                for form in self.layout.values()
            )
            if sizes and min(sizes) > 2 and not counted:
                cut = {
                    name: tuple(slice(-1 if each.lower() == letter else None) for each in form.shape)
                    for name, form in self.layout.items()
                }
                yield inputs | {name: np.array(inputs[name][part]) for name, part in cut.items()}
        for name, form in self.layout.items():
            if form.entries == "numbers":
                yield from islice(plainer(inputs, name), 12)

    def reservation(self) -> str:
        return "has a loss whose slopes could not be measured, as at a kink or under noise." * (not self.confirmed)

    def diagnose(self, problem: Problem, failure: Failure, attempt: Callable[[Problem], Failure | None]) -> str:
        moved = [name for name, usual in self.defaults.items() if problem.inputs.get(name, usual) != usual]
        if len(moved) == 1 and not attempt(self._problem({name: problem.inputs[name] for name in self.layout})):
            usual = self.defaults[name := moved[0]]
            return (
                f"it is right when {name} is {usual:g}, its default, so the loss and the gradient disagree on {name}."
            )
        probes = list(self._drawn())[::_POINTS]
        found = [attempt(probe) for probe in probes]
        if not all(each and each.kind == "result" for each in found):
            return ""
        slopes = [each.value for each in found if each]
        for name in (name for name in self.layout if suggests(name, "penalty") and not self.layout[name].shape):
            before = self.confirmed
            unpenalised = [self._problem(probe.inputs | {name: np.array(0.0)}) for probe in probes]
            if not any(map(attempt, unpenalised)) and self.confirmed > before:
                return f"it is right when {name} is 0, so the loss and the gradient disagree on the penalty."
        factors = np.array([_factor(slope) for slope in slopes])
        if not all(
            c and np.allclose(s.claimed, c * s.numeric, atol=1e-5) for c, s in zip(factors, slopes, strict=True)
        ):
            return ""
        counts = np.array([n for n, _, _ in _SIZES])
        if np.allclose(factors, factors[0], rtol=1e-3):
            return "the sign is wrong." if np.isclose(factors[0], -1) else f"it is {factors[0]:.4g} times the gradient."
        summed = np.allclose(factors, counts, rtol=1e-3) or np.allclose(factors, 1 / counts, rtol=1e-3)
        return "one of the loss and the gradient is a mean over the points, and the other a sum." * summed


def _layouts(choices: dict[str, list[Form]]) -> Iterator[dict[str, Form]]:
    """The likeliest first."""
    ranks = islice(product(*(range(len(forms)) for forms in choices.values())), 100 * _MOST_LAYOUTS)
    for chosen in sorted(ranks, key=sum)[:_MOST_LAYOUTS]:
        yield {name: forms[k] for (name, forms), k in zip(choices.items(), chosen, strict=True)}


def _is_flat(layout: dict[str, Form]) -> bool:
    """Whether the points or labels are a single one, or the labels lie across the points."""
    data = [form.shape for name, form in layout.items() if suggests(name, "points") or suggests(name, "labels")]
    return any("n" not in shape for shape in data) or {"1n", "nd"} <= set(data)


def _glance(name: str, f: Callable[[Any], float], claimed: Any, x: Any) -> Slope:
    """Plain central differences. They can confirm a gradient, but a kink or noise may be all that they object to."""
    steps = _STEP * np.eye(x.size).reshape(-1, *x.shape)
    numeric = np.reshape([(f(x + step) - f(x - step)) / (2 * _STEP) for step in steps], x.shape)
    return Slope(
        name, "tested" if np.allclose(claimed, numeric, rtol=1e-6, atol=1e-8) else "undecided", claimed, numeric
    )


def _confirmed(slope: Slope, f: Callable[[Any], float], x: Any) -> Slope:
    """The verdict of a careful check on the entry that is furthest off."""
    if slope.status == "tested":
        return slope
    worst = np.nan_to_num(np.abs(slope.claimed - slope.numeric), nan=-1).argmax()
    along = np.eye(x.size)[worst].reshape(x.shape)
    found = gradcheck(lambda t: f(x + (t - x.flat[worst]) * along), slope.claimed.flat[worst], x.flat[worst])
    return slope._replace(status=found.status)


def _first_for_each(keys: Iterable[str], names: Iterable[str]) -> dict[str, str]:
    """Where two results fit one argument, the first is its gradient."""
    found: dict[str, str] = {}
    for key, name in zip(keys, names, strict=True):
        found.setdefault(name, key)
    return {key: name for name, key in found.items()}


def _factor(slope: Slope) -> float:
    return float(np.vdot(slope.claimed, slope.numeric) / (np.vdot(slope.numeric, slope.numeric) or 1))


def _misfit(slope: Slope) -> float:
    """How far a gradient is from every multiple of the slopes, from 0 to 1."""
    rest = np.linalg.norm(slope.claimed - _factor(slope) * slope.numeric) / (np.linalg.norm(slope.claimed) or 1)
    return float(np.nan_to_num(rest, nan=1))


def _adapter(caller: Caller, required: Iterable[str]) -> str:
    arguments = ", ".join(f"{name}=..." for name in required)
    return f"def adapter(w):  # a vector\n    result = {caller.name}({arguments})\n    return ...  # loss, gradient"
