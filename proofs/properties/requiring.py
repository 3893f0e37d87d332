"""How a law objects."""

from typing import Any


def require(condition: Any, claim: str) -> None:
    """An assertion that `python -O` does not remove."""
    if not condition:
        raise AssertionError(f"it is false that {claim}")
