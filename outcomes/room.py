"""Room on Python's stack for the deepest formula that can be read, for as long as one is worked on."""

from __future__ import annotations

import sys
from contextlib import ContextDecorator
from threading import Lock

_FRAMES = 10_000


class _Room(ContextDecorator):
    """The limit belongs to the whole interpreter, so it is put back when the last thread leaves."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.inside = self.usual = 0

    def __enter__(self) -> None:
        with self.lock:
            if not self.inside:
                self.usual = sys.getrecursionlimit()
                sys.setrecursionlimit(max(self.usual, _FRAMES))
            self.inside += 1

    def __exit__(self, *error: object) -> None:
        with self.lock:
            self.inside -= 1
            if not self.inside:
                sys.setrecursionlimit(self.usual)


room = _Room()  # for `with room:`, and as `@room` on a function
