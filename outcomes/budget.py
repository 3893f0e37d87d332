"""One count of work, on which every search of a job draws. It counts steps, so a verdict never depends on the clock."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

# A unit is one operation on a term of the index form, some ten microseconds. Other searches scale their counts to it.
ONE_CLAIM = 600_000


class OutOfBudget(Exception):
    """The work that was allowed is done."""


@dataclass
class Budget:
    left: int


_CURRENT: ContextVar[Budget | None] = ContextVar("budget", default=None)


@contextmanager
def budget(limit: int = ONE_CLAIM) -> Iterator[Budget]:
    """Allow this much work, or what is left of the budget round it. What is spent counts against that one too.

    >>> with budget(10) as whole:
    ...     with budget(50):
    ...         spend(4)
    >>> whole.left
    6
    """
    outer = _CURRENT.get()
    allowed = limit if outer is None else max(0, min(limit, outer.left))
    inner = Budget(allowed)
    token = _CURRENT.set(inner)
    try:
        yield inner
    finally:
        _CURRENT.reset(token)
        if outer is not None:
            outer.left -= allowed - inner.left


def spend(units: int) -> None:
    """Pay for work before doing it. If it cannot be paid, nothing is taken, so cheaper work can still be done."""
    if (current := _CURRENT.get()) is not None:
        if units > current.left:
            raise OutOfBudget
        current.left -= units


def affordable(units: int) -> int:
    """As many of these units as are left."""
    current = _CURRENT.get()
    return units if current is None else max(0, min(units, current.left))
