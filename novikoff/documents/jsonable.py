"""Results as JSON values."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any

from symbolic.printing.written import Written


def attributes(result: Any) -> dict[str, Any]:
    """A dataclass's public fields, and the properties that its `json_extras` names."""
    names = [field.name for field in fields(result) if not field.name.startswith("_")]
    values = {name: getattr(result, name) for name in [*names, *getattr(result, "json_extras", ())]}
    return {name: jsonable(value) for name, value in values.items() if is_dataclass(value) or not callable(value)}


def jsonable(value: Any) -> Any:
    """A formula is its plain text, an exact number a string, an array a list. JSON has no NaN, so that is null.

    >>> jsonable({"theta": (Fraction(1, 3), 0.5, float("nan"), float("-inf"))})
    {'theta': ['1/3', 0.5, None, '-inf']}
    """
    if isinstance(value, Enum):
        return jsonable(value.value)
    if value is None or isinstance(value, bool | int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None if math.isnan(value) else str(value)
    if isinstance(value, Fraction):
        # By way of Decimal, since str() refuses an integer of several thousand digits.
        return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}".removesuffix("/1")
    if isinstance(value, str | os.PathLike | Written):
        return str(value)
    if hasattr(value, "tolist"):
        listed = value.tolist()
        return jsonable(float(value) if type(listed) is type(value) else listed)
    if is_dataclass(value):
        return attributes(value)
    if hasattr(value, "_asdict"):
        return jsonable(value._asdict())
    if isinstance(value, Mapping):
        return {str(key): jsonable(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(jsonable, value), key=str)
    return [jsonable(item) for item in value] if isinstance(value, Iterable) else str(value)
