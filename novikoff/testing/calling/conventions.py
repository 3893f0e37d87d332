"""The ways in which a function may want its arguments, the likeliest first."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from itertools import islice, product
from typing import Any

import numpy as np

from novikoff.testing.calling.models import Fitted
from novikoff.testing.calling.roles import Assignment, spoken

_MOST_YIELDED = 100_000
PASS_KEYS = ("T", "epochs", "max_iter", "n_iter", "iterations")  # in a dict of options
_PANDAS = {"iloc", "loc", "values", "to_numpy", "iterrows", "itertuples", "columns"}
_SIGNS = re.compile(r"\+?1\s*(and|or|,|/)\s*-1|-1\s*(and|or|,|/)\s*\+?1|(±|\+/?-)\s*1")
_BITS = re.compile(r"(?<![\d.-])(0\s*(and|or|,|/)\s*1|1\s*(and|or|,|/)\s*0)(?!\d|\.\d)")


@dataclass(frozen=True, eq=False)
class Convention:
    """How to turn a problem's values, by role, into a call."""

    assignment: Assignment
    columns: bool = False  # the points are columns
    bits: bool | None = None  # the labels are 0 and 1; None where they are not classes
    upright: bool = False  # the labels lie along the points, in two dimensions
    ones: str = ""  # "first" or "last", if the points come with a constant feature
    longer: bool = False  # the start has an entry for the offset
    tall: bool = False  # the start is a column
    lists: bool = False
    frames: bool = False  # the points and labels are those of pandas

    @property
    def roles(self) -> dict[str, str]:
        return self.assignment.roles

    @property
    def cost(self) -> float:
        shapes = (self.upright != self.columns) / 2 + self.longer / 4 + (self.tall != self.upright) / 4
        return self.assignment.cost + self.columns + bool(self.bits) / 2 + shapes + 2 * bool(self.ones) + 3 * self.lists

    @property
    def meaning(self) -> tuple[object, ...]:
        """What is passed, whatever the shape of the vectors."""
        return tuple(self.roles.items()), self.columns, self.bits, self.ones, self.longer, self.lists, self.frames

    def name_of(self, role: str) -> str | None:
        return next((name for name, each in self.roles.items() if each == role), None)

    def call(self, function: Callable[..., Any], values: Mapping[str, Any]) -> Any:
        shaped = self.shaped(values)
        arguments = {name: shaped[role] for name, role in self.roles.items()}
        if self.lists:
            arguments = {
                name: each.tolist() if isinstance(each, np.ndarray) else each for name, each in arguments.items()
            }
        if self.frames:
            import pandas  # type: ignore[import-untyped,unused-ignore]

            kinds = {"points": pandas.DataFrame, "table": pandas.DataFrame, "labels": pandas.Series}
            arguments |= {name: kinds[role](shaped[role]) for name, role in self.roles.items() if role in kinds}
        value = by_name(function, arguments)
        if inspect.isgenerator(value):
            return list(islice(value, _MOST_YIELDED))
        start = self.name_of("start") or self.name_of("centres")
        return arguments[start] if value is None and start else value  # it has worked in place

    def shaped(self, values: Mapping[str, Any]) -> dict[str, Any]:
        shaped = {"nothing": None, "seed": 0, "bias": 0.0, **values}
        if "passes" in values:
            shaped["options"] = dict.fromkeys(PASS_KEYS, values["passes"])
        if "points" in values:
            X = values["points"]
            X = np.insert(X, 0 if self.ones == "first" else X.shape[1], 1, axis=1) if self.ones else X
            start = np.zeros(X.shape[1] + self.longer)
            shaped |= {
                "points": X,
                "size": len(X),
                "features": X.shape[1],
                "start": start[:, None] if self.tall else start,
            }
        if "labels" in values:
            y = values["labels"].clip(0) if self.bits else values["labels"]
            shaped["labels"] = y[:, None] if self.upright else y
            if "table" in self.roles.values():
                shaped["table"] = np.column_stack([shaped["points"], y])
            if "pairs" in self.roles.values():
                shaped["pairs"] = list(
                    zip(shaped["points"].tolist() if self.lists else shaped["points"], y.tolist(), strict=True)
                )
        if self.columns:
            shaped |= {
                role: shaped[role].T for role in ("points", "labels", "table", "centres", "means") if role in shaped
            }
        return shaped

    def __str__(self) -> str:
        return "; ".join(f"{name}: {self._spoken(role)}" for name, role in self.roles.items())

    def _spoken(self, role: str) -> str:
        words = spoken(role)
        if role in ("points", "table", "pairs"):
            words += (
                f", as {'columns' if self.columns else 'rows'}"
                + " in lists" * self.lists
                + " of a DataFrame" * self.frames
            )
            words += f", with a constant 1 {self.ones}" * bool(self.ones)
        if role in ("labels", "table", "pairs") and self.bits is not None:
            words += ", 0 or 1" if self.bits else ", +1 or -1"
        if role == "labels":
            words = words.replace("labels", "targets") if self.bits is None else words
            words += f", as a {'row' if self.columns else 'column'}" * self.upright
        return words + (", zero" + ", with an entry for the offset" * self.longer) * (role == "start")


def by_name(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Any:
    """Call with named arguments, even where the function takes them by position only."""
    parameters = parameters_of(function)
    placed = [
        name for name in arguments if name in parameters and parameters[name].kind == inspect.Parameter.POSITIONAL_ONLY
    ]
    return function(*(arguments[name] for name in placed), **{k: v for k, v in arguments.items() if k not in placed})


@lru_cache(maxsize=16)
def _signature(function: Callable[..., Any]) -> inspect.Signature:
    return inspect.signature(function)


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    """The parameters. Where there are none to read, as in compiled code or for `*args`, two that go by position."""
    try:
        parameters = (_signature if inspect.isfunction(function) else inspect.signature)(function).parameters
        if not parameters or next(iter(parameters.values())).kind != inspect.Parameter.VAR_POSITIONAL:
            return parameters
    except ValueError:
        pass
    return {name: inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in ("first", "second")}


def conventions(
    found: Sequence[Assignment], codings: Sequence[bool | None], linear: bool, names: Set[str]
) -> list[Convention]:
    """Every convention for these assignments. A `linear` model may expect a constant feature."""
    frames = bool(names & _PANDAS) and find_spec("pandas") is not None

    def each(assignment: Assignment) -> Iterator[Convention]:
        def either(*roles: str) -> tuple[bool, ...]:
            return (False, True) if set(roles) & set(assignment.roles.values()) else (False,)

        ones = ("", "first", "last") if linear else ("",)
        forms = product(either("points"), codings, either("labels"), ones, either("start"), either("start"))
        for form in forms:
            yield (convention := Convention(assignment, *form))
            if not (convention.columns or convention.upright or convention.tall):
                yield Convention(assignment, *form, lists=True)
                yield from [Convention(assignment, *form, frames=True)] * frames

    return sorted((convention for one in found for convention in each(one)), key=lambda convention: convention.cost)


def documentation(function: Any) -> list[str]:
    """What the author says of a function, the nearest first: its docstring, its class's, and its module's."""
    own = inspect.unwrap(function)
    owner = getattr(function, "__dict__", {}).get("owner")
    texts = [getattr(own, "__doc__", None), owner and owner.__doc__, getattr(own, "__globals__", {}).get("__doc__")]
    return [text for text in texts if isinstance(text, str)]


def stated_codings(texts: Sequence[str]) -> tuple[bool, ...]:
    """The codings of the labels to try, as `bits`. Where the documentation states just one, the code is held to it.

    >>> stated_codings(["y holds labels of +1 and -1."]), stated_codings(["Fits a model."])
    ((False,), (False, True))
    """
    for text in texts:
        lines = [line for line in text.splitlines() if re.search(r"(?i)\by\b.*\blabels\b", line)]
        signs, bits = (any(map(pattern.search, lines)) for pattern in (_SIGNS, _BITS))
        if signs != bits:
            return (bits,)
    return False, True


def plain(value: Any) -> Any:
    """What a call gave, as an error message shows it."""
    return value.value if isinstance(value, Fitted) else value
