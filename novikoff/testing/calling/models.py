"""Learners that are written as classes: how to call one, and where it keeps what it learned."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import Parameter
from types import MethodType
from typing import Any

METHODS = ("fit", "train", "learn", "fit_predict", "fit_transform", "run", "solve", "transform", "predict")
_WEIGHTS = ("coef", "theta", "w", "weights", "solution")
_OFFSETS = ("intercept", "b", "bias", "theta_0", "theta0", "w0")


@dataclass(frozen=True)
class Fitted:
    """A model after its method has run, and what the method returned."""

    model: Any
    value: Any

    @property
    def result(self) -> Any:
        """One of the two. What such a method returns is often a history of its errors, and not its result."""
        history = isinstance(self.value, list) and learned(self.model)
        return self.model if self.value is None or history else self.value


def as_function(learner: Any) -> Any:
    """A class or a model that has `fit`, or a model's method, as a function. Anything else is returned as it is.

    Each call gets a new model, unless the method is bound to one. A class's own parameters follow its method's.

    >>> class Mean:
    ...     def __init__(self, scale):
    ...         self.scale = scale
    ...     def fit(self, X, y):
    ...         self.theta = self.scale * sum(y) / len(y)
    >>> as_function(Mean)([[0], [0]], [1, 0], scale=3).model.theta
    1.5
    """
    if inspect.ismethod(learner):
        return _fitting(lambda: learner, learner, learner.__name__, type(learner.__self__))
    name = next((name for name in METHODS if callable(getattr(learner, name, None))), None)
    if name is None:
        return learner
    if inspect.isclass(learner):
        return of_class(learner, name)
    return _fitting(lambda: getattr(copy.deepcopy(learner), name), getattr(learner, name), "model", type(learner))


def of_class(cls: type, name: str) -> Callable[..., Any]:
    """The method of that name, on a new model in each call."""
    method = getattr(cls, name)
    if inspect.isfunction(inspect.getattr_static(cls, name)):
        method = MethodType(method, cls)  # for a signature without self
    return _fitting(lambda **settings: getattr(cls(**settings), name), method, cls.__name__, cls, _named(cls))


def _named(function: Any) -> dict[str, Parameter]:
    parameters = inspect.signature(function).parameters.values()
    return {each.name: each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)}


def _fitting(
    bound: Callable[..., Any], like: Any, name: str, owner: type, made_with: Mapping[str, Parameter] = {}
) -> Callable[..., Any]:
    own = _named(like)

    def fit(*arguments: Any, **settings: Any) -> Fitted:
        method = bound(**{key: value for key, value in settings.items() if key in made_with})
        value = method(*arguments, **{key: value for key, value in settings.items() if key in own})
        return Fitted(getattr(method, "__self__", None), value)

    more = [each.replace(kind=each.KEYWORD_ONLY) for each in made_with.values() if each.name not in own]
    fit.__name__ = name
    vars(fit).update(__wrapped__=like, __signature__=inspect.Signature([*own.values(), *more]), owner=owner)
    return fit


def learned(model: Any) -> list[Any]:
    """The weights, and the offset if there is one, that an object or a dict holds under the usual names.

    >>> learned({"bias": 3, "w_": [1, 2]}), learned([1, 2])
    ([[1, 2], 3], [])
    """

    def first(names: tuple[str, ...]) -> list[Any]:
        spellings = (name + ending for name in names for ending in ("_", ""))
        values = (model.get(name) if isinstance(model, Mapping) else getattr(model, name, None) for name in spellings)
        return next(([value] for value in values if value is not None), [])

    weights = first(_WEIGHTS)
    return weights and weights + first(_OFFSETS)
