"""How a law objects, and how much error it lets by."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_SLACK = ContextVar("slack", default=0.0)


def require(condition: Any, claim: str) -> None:
    """An assertion that `python -O` does not remove."""
    if not condition:
        raise AssertionError(f"it is false that {claim}")


def allowed(tolerance: float) -> float:
    """The relative error that a law with this tolerance lets by."""
    return max(tolerance, _SLACK.get())


@contextmanager
def allowing(error: float) -> Iterator[None]:
    """Where every law lets this relative error by, which tells a near miss of one law from a breach of any.

    >>> with allowing(0.01):
    ...     allowed(1e-5), allowed(0.1)
    (0.01, 0.1)
    """
    token = _SLACK.set(error)
    try:
        yield
    finally:
        _SLACK.reset(token)
