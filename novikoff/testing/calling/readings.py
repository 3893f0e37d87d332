"""The ways in which a result may be read: its parts are found by their shapes and names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from novikoff.testing.arrays import Inputs, Unreadable, as_floats
from novikoff.testing.calling.models import Fitted

Parts = dict[str, Any]  # arrays, each under the Python expression that gives it
Seen = Sequence[tuple[Inputs, Parts]]
Shape = Callable[[Inputs], tuple[int, ...]]

_DEPTH, _MOST_ITEMS = 3, 6
_COMPUTED = ("coef_", "intercept_", "weights", "theta", "w", "bias", "b")  # some models have these as properties
_WEIGHTS = r"(best|final|current)?(coefs?|coefficients|thetas?|th|w|weights?|betas?|solution|params)(hat|vec\w*)?"
_OFFSET = r"(best|final|current)?(intercept|b|bias|offset|theta0|th0|w0|beta0|threshold)"


class Reading(NamedTuple):
    """`take` gives the results in the order in which the laws take them. It raises Unreadable."""

    words: str
    take: Callable[[Parts, Inputs], tuple[Any, ...]]
    offset: bool = False


@dataclass(frozen=True)
class Place:
    """Where one result is, and the shape that it is read in."""

    key: str
    shape: Shape
    transposed: bool = False

    def __call__(self, parts: Parts, inputs: Inputs) -> Any:
        shape = self.shape(inputs)
        if self.key not in parts:
            raise Unreadable
        array = parts[self.key].T if self.transposed else parts[self.key]
        if array.squeeze().shape != tuple(size for size in shape if size != 1):
            raise Unreadable
        return array.reshape(shape)

    def __str__(self) -> str:
        return self.key + ".T" * self.transposed


def parts_of(value: Any) -> Parts:
    """Every array and number in a result.

    >>> list(parts_of(([1, 2], {"b": 3})))
    ['result[0]', 'result[0][0]', 'result[0][1]', "result[1]['b']"]
    """
    if not isinstance(value, Fitted):
        return dict(_within("result", value, _DEPTH))
    returned = {} if value.value is value.model else parts_of(value.value)
    return dict(_within("model", value.model, _DEPTH - 1)) | returned


def _within(key: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if isinstance(value, np.ndarray) and value.dtype.kind == "c":
        value = np.real_if_close(value, 1e6)  # as np.linalg.eig may give
    if not isinstance(value, Mapping):
        with suppress(Unreadable):
            yield key, as_floats(value)
    if not depth or isinstance(value, np.ndarray | np.generic):
        return
    for suffix, item in _items(value):
        yield from _within(key + suffix, item, depth - 1)


def _items(value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, Mapping):
        return [(f"[{name!r}]", item) for name, item in value.items()]
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return [(f".{name}", getattr(value, name)) for name in value._fields]
    if isinstance(value, tuple | list):
        first = [(f"[{k}]", item) for k, item in enumerate(value)] if len(value) <= _MOST_ITEMS else []
        if isinstance(value, tuple) or not value or np.isscalar(value[-1]):
            return first
        fields = [dict(_items(item)) for item in value] if _is_record(value[-1]) else [{}]
        return [
            *first,
            ("[-1]", value[-1]),
            *((f"[:]{name}", [each.get(name) for each in fields]) for name in fields[0]),
        ]
    if callable(value) and not hasattr(value, "fit"):
        return []
    attributes = dict(getattr(value, "__dict__", {}))
    for name in _COMPUTED:
        with suppress(Exception):
            attributes[name] = getattr(value, name)
    return [(f".{name}", item) for name, item in attributes.items()]


def _is_record(value: Any) -> bool:
    return isinstance(value, Mapping) or hasattr(value, "__dict__")


def name_in(key: str) -> str:
    """The attribute or dict key that an expression ends in, in lower case and without underscores; or nothing."""
    found = re.search(r"\.(\w+)$|\['([^']*)'\]$", key)
    return (found[1] or found[2]).lower().replace("_", "") if found else ""


def places(seen: Seen, shape: Shape, names: str, optional: bool = False) -> list[Place]:
    """Where a result of this shape is on every probe. A usual name rules out the others.

    An `optional` result is not looked for under an unusual name, nor among the entries of a list of numbers.
    """

    def fits(place: Place) -> bool:
        try:
            for inputs, parts in seen:
                place(parts, inputs)
        except Unreadable:
            return False
        return True

    turns = (False, True) if len(shape(seen[0][0])) == 2 else (False,)
    found = list(filter(fits, (Place(key, shape, turn) for key in seen[0][1] for turn in turns)))
    usual = [place for place in found if re.fullmatch(names, name_in(place.key))]
    unnamed = [place for place in found if not re.search(r"\.|'", place.key)]
    return usual or unnamed or ([] if optional else found)


def _parent(key: str) -> str:
    return re.sub(r"\[-?\d+\]$", "", key)


def linear(seen: Seen, offset: bool | None, ones: str, variables: Set[str]) -> Iterator[Reading]:
    """Readings as `(theta, b)`, where b is None through the origin. `offset` rules out the other kind.

    `ones` says where the points were given a constant feature, if they were. `variables` are the names in the code.
    """
    spelled = any(re.fullmatch(_OFFSET, name.lower().replace("_", "")) for name in variables)

    def beside(theta: Place) -> tuple[list[Place], list[Place]]:
        """The numbers that may be its offset, and those that must be: a loss or a count is never negative."""
        numbers = [
            b
            for b in places(seen, lambda _: (), _OFFSET, optional=True)
            if _parent(b.key) == _parent(theta.key) != theta.key or name_in(b.key) or name_in(theta.key)
        ]
        values = {b: [b(parts, inputs) for inputs, parts in seen] for b in numbers}
        idle = [b for b in numbers if not any(values[b])]
        sure = [b for b in numbers if name_in(b.key) or min(values[b]) < 0] or idle[:spelled]
        return numbers, [b for b in sure if offset is not False or b not in idle]

    found: list[Reading] = []
    wholes = places(seen, lambda inputs: (inputs["X"].shape[1] + 1,), _WEIGHTS)
    if ones:  # an offset of its own would be a second one
        return (_joined(whole, ones == "first", 1) for whole in wholes if offset is not False and not beside(whole)[1])
    for theta in places(seen, lambda inputs: (inputs["X"].shape[1],), _WEIGHTS):
        numbers, offsets = beside(theta)
        found += [_apart(theta, b, sign) for sign in (1, -1) for b in offsets]
        found += [] if offsets else [_apart(theta, b, 1) for b in ([*numbers, None] if spelled else [None, *numbers])]
    found += [_joined(whole, first, sign) for whole in wholes for sign in (1, -1) for first in (True, False)]
    return (reading for reading in found if offset in (None, reading.offset))


def _apart(theta: Place, b: Place | None, sign: int) -> Reading:
    def take(parts: Parts, inputs: Inputs) -> tuple[Any, ...]:
        return theta(parts, inputs), b and sign * float(b(parts, inputs))

    return Reading(f"theta = {theta}, " + (f"b = {'-' * (sign < 0)}{b}" if b else "with no offset"), take, bool(b))


def _joined(whole: Place, first: bool, sign: int) -> Reading:
    def take(parts: Parts, inputs: Inputs) -> tuple[Any, ...]:
        weights = np.roll(whole(parts, inputs), -first)
        return weights[:-1], sign * float(weights[-1])

    return Reading(f"{whole} is theta, with {'-' * (sign < 0)}b {'first' if first else 'last'}", take, True)


def joint(**found: Place | None) -> Reading:
    """The reading of several results, of which some may be absent."""

    def take(parts: Parts, inputs: Inputs) -> tuple[Any, ...]:
        return tuple(place and place(parts, inputs) for place in found.values())

    return Reading(", ".join(f"{name} = {place}" for name, place in found.items() if place), take)
