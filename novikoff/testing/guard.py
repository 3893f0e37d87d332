"""Call a function that may hang, exit or print. This is a guard against accidents, and no sandbox.

The call runs in a thread of its own, where a trace function counts the lines that it executes. A count needs no signal,
so it works on any system and from any thread, and it gives the same verdict on a slow machine as on a fast one.
"""

from __future__ import annotations

import dis
import io
import random
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, Literal

import numpy as np

# Lines in these packages are not counted: they do not loop for ever, and their first use runs more than later ones.
_LIBRARIES = sys.stdlib_module_names | set(
    "IPython _pytest autograd colorama cvxopt cvxpy hypothesis ipykernel jax joblib llvmlite matplotlib mpmath "  # noqa: SIM905
    "narwhals novikoff numba numeric numpy pandas proofs rich scipy sklearn symbolic sympy tensorflow threadpoolctl "
    "torch tqdm zmq".split()
)
_POLL = 0.05  # seconds
_BUSY = 5  # times the patience, for a loop that mostly sleeps
_GRACE = 200  # lines
_ONE_AT_A_TIME = threading.RLock()  # the standard streams and the global random generators belong to everyone


@dataclass(frozen=True)
class Limits:
    """A call is endless after `lines` lines. It has stalled after `seconds` on one line, or past its `usual` lines."""

    lines: int
    usual: int
    seconds: float


@dataclass(frozen=True)
class Outcome:
    """How a call ended. `value` is what it returned or raised."""

    end: Literal["returned", "raised", "endless", "stalled"]
    value: Any = None
    lines: int = 0


def is_library(module: object) -> bool:
    """Whether a module's name is that of the standard library or of a well-known package."""
    return str(module).partition(".")[0] in _LIBRARIES


class _Interrupt(BaseException):
    """Unwinds a call that is past its limit."""


class _Tripwire:
    """Python stops tracing when a trace function raises, and drops the frame's. Dropped, this one starts it again."""

    def __init__(self, worker: _Worker, frame: FrameType) -> None:
        self.worker, self.frame = worker, frame

    def __del__(self) -> None:
        self.worker.trace(self.frame)


@lru_cache(maxsize=1024)
def _spins(code: CodeType) -> bool:
    """Whether an instruction jumps to itself, as in `while True: pass`, which never starts a new line."""
    return any(op.opcode in dis.hasjrel and op.argval == op.offset for op in dis.get_instructions(code))


class _Worker(threading.Thread):
    def __init__(self, call: Callable[[], Any], limit: int, home: object) -> None:
        super().__init__(daemon=True)
        self.call, self.limit, self.home = call, limit, home
        self.lines = 0
        self.interrupted = False
        self.outcome = Outcome("endless")

    def run(self) -> None:
        sys.settrace(self._enter)
        try:
            outcome = Outcome("returned", self.call(), self.lines)
        except BaseException as error:  # SystemExit too
            outcome = Outcome("raised", error, self.lines)
        sys.settrace(None)
        self.outcome = Outcome("endless", lines=self.lines) if self.interrupted else outcome

    def trace(self, frame: FrameType) -> None:
        """Count lines again, from within this frame."""
        frame.f_trace = self._count
        sys.settrace(self._enter)

    def _enter(self, frame: FrameType, *_: object) -> Any:
        module = frame.f_globals.get("__name__")
        if module != self.home and is_library(module):
            return None
        if _spins(frame.f_code):
            frame.f_trace, frame.f_trace_opcodes = self._count, True
        return self._count

    def _count(self, frame: FrameType, event: str, _: object) -> Any:
        self.lines += 1
        if self.lines > self.limit and event in ("line", "opcode"):
            # The first interrupt leaves time to clean up. After that every line raises, so no handler can go on.
            if not self.interrupted:
                self.interrupted, self.limit = True, self.lines + _GRACE
            frame.f_trace = _Tripwire(self, frame)  # type: ignore[assignment]
            raise _Interrupt
        return self._count


class _Muted:
    """A stream that drops what a guarded call writes, and passes on what other threads write."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return len(text) if isinstance(threading.current_thread(), _Worker) else int(self._stream.write(text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def _seeded_entropy() -> Iterator[None]:
    """A NumPy generator that a guarded call makes without a seed takes one from `random`, which is seeded."""
    source = vars(np.random.bit_generator)
    fresh = source.get("randbits", random.getrandbits)
    source["randbits"] = lambda k: (random.getrandbits if isinstance(threading.current_thread(), _Worker) else fresh)(k)
    try:
        yield
    finally:
        source["randbits"] = fresh


@contextmanager
def isolated() -> Iterator[None]:
    """Where guarded calls are made. Their output is dropped, their input is empty, and the random state is kept."""
    with _ONE_AT_A_TIME:
        streams, python, numpy = (sys.stdin, sys.stdout, sys.stderr), random.getstate(), np.random.get_state()
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), _Muted(sys.stdout), _Muted(sys.stderr)
        try:
            with warnings.catch_warnings(action="ignore"), _seeded_entropy():
                yield
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams
            random.setstate(python)
            np.random.set_state(numpy)


def guarded(call: Callable[[], Any], limits: Limits, home: object = None, seed: int = 0) -> Outcome:
    """Run `call()` with the global random generators seeded. The module named `home` is counted whatever its name."""
    random.seed(seed)
    np.random.seed(seed)
    worker = _Worker(call, limits.lines, home)
    worker.start()
    lines, spent = 0, time.process_time()
    began = since = time.monotonic()
    try:
        while worker.is_alive():
            worker.join(_POLL)
            if lines < worker.lines:
                lines, since = worker.lines, time.monotonic()
                spent = time.process_time() if lines <= limits.usual else spent
            waited = time.monotonic() - since
            # Past its usual lines only its own time counts, so that a busy machine gives the same verdict.
            slow = max(time.process_time() - spent, (time.monotonic() - began) / _BUSY * (lines > limits.usual))
            if max(waited, slow) > limits.seconds and worker.is_alive():
                return Outcome("endless" if worker.interrupted else "stalled", lines=worker.lines)
    finally:
        worker.limit = 0  # after a stall or a Ctrl-C, the call ends at its next line
    return worker.outcome
