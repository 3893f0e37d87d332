"""SymPy's searches have no limit of their own. Here its function calls are counted against the budget."""

from __future__ import annotations

import sys
from collections.abc import Callable
from inspect import CO_GENERATOR
from typing import Any, TypeVar

from outcomes.budget import OutOfBudget, affordable, spend

T = TypeVar("T")

_CALLS_PER_UNIT = 8


class _Stop(BaseException):
    """No `except Exception` within SymPy catches this."""


def counted(job: Callable[[], T], most: int) -> T:
    """The job's result. Raises OutOfBudget once it has cost `most` units, or all that are left."""
    allowed = left = affordable(most) * _CALLS_PER_UNIT

    def count(frame: Any, event: str, _: object) -> None:
        nonlocal left
        if frame.f_code.co_name == "<module>":
            return
        left -= 1
        closing = frame.f_code.co_flags & CO_GENERATOR  # an exception there could only be printed
        if left < 0 and not closing and not frame.f_code.co_filename.startswith("<frozen"):
            raise _Stop

    before = sys.gettrace()
    sys.settrace(count)
    try:
        return job()
    except _Stop:
        raise OutOfBudget from None
    finally:
        sys.settrace(before)
        spend((allowed - max(left, 0)) // _CALLS_PER_UNIT)
