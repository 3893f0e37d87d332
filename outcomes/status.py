"""The words that every verdict is given in."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, get_args

# From the strongest to the weakest.
Status = Literal["proved", "tested", "undecided", "unfinished", "wrong"]


def holds(status: Status) -> bool:
    """Whether a result with this status counts as true."""
    return status in ("proved", "tested")


def weakest(statuses: Iterable[Status]) -> Status:
    """The status of a whole made of these parts. With no parts nothing was shown, so it is undecided.

    >>> weakest(["proved", "tested"])
    'tested'
    """
    return max(statuses, key=get_args(Status).index, default="undecided")
