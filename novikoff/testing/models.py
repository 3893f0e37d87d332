"""Learners that are written as classes: how to call one, and where it keeps what it learned."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Mapping
from types import MethodType
from typing import Any

from outcomes.errors import InputError

_METHODS = ("fit", "train")
_WEIGHTS = ("coef", "theta", "w", "weights", "solution")
_OFFSETS = ("intercept", "b", "bias", "theta_0", "theta0", "w0")


def as_function(learner: Any) -> Any:
    """A class or a model that has `fit`, or a model's method, as a function. Anything else is returned as it is.

    Each call gets a new model, unless the method is bound to one.

    >>> class Mean:
    ...     def fit(self, X, y):
    ...         self.theta = sum(y) / len(y)
    >>> as_function(Mean)([[0], [0]], [1, 0]).theta
    0.5
    """
    if inspect.ismethod(learner):
        return _fitting(lambda: learner, learner, learner.__name__)
    name = next((name for name in _METHODS if callable(getattr(learner, name, None))), None)
    if name is None:
        return learner
    method = getattr(learner, name)
    if not inspect.isclass(learner):
        return _fitting(lambda: getattr(copy.deepcopy(learner), name), method, "model")
    try:
        inspect.signature(learner).bind()
    except TypeError as error:
        hint = "Give its arguments defaults, or test a model that is already made."
        raise InputError(f"{learner.__name__}() cannot make a model: {error}", hint=hint) from None
    if inspect.isfunction(inspect.getattr_static(learner, name)):
        method = MethodType(method, learner)  # for a signature without self
    return _fitting(lambda: getattr(learner(), name), method, learner.__name__)


def _fitting(bound: Callable[[], Any], like: Any, name: str) -> Callable[..., Any]:
    def fit(*arguments: Any, **settings: Any) -> Any:
        method = bound()
        value, model = method(*arguments, **settings), getattr(method, "__self__", None)
        # What such a method returns is often a history of its errors, and not its result.
        return model if value is None or (isinstance(value, list) and learned(model)) else value

    fit.__name__ = name
    vars(fit)["__wrapped__"] = like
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
