"""Processes that compute for the page. A job that runs too long, or that nobody wants any more, is ended."""

from __future__ import annotations

import multiprocessing
import queue
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

_TICK = 0.02  # seconds between looks at whether a job is still wanted
_GRACE = 1.5  # an unwanted job may go on this long, since a new process costs about as much


class TooSlow(Exception):
    """The job used up its time, in waiting or in running."""


class Unwanted(Exception):
    """A newer request took the job's place."""


class Crashed(Exception):
    """The process ended with no reply."""


def _serve(connection: Connection, function: Callable[..., Any], warm_up: Callable[[], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends its workers
    warm_up()
    with suppress(EOFError, ConnectionError):
        connection.send("ready")
        while True:
            connection.send(function(*connection.recv()))


class _Worker:
    def __init__(self, function: Callable[..., Any], warm_up: Callable[[], None]) -> None:
        context = multiprocessing.get_context("spawn")  # a fork of a process with threads may deadlock
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, function, warm_up), daemon=True)
        self.process.start()
        self.ready = False
        theirs.close()

    def reply(self, arguments: tuple[Any, ...], seconds: float, wanted: Callable[[], bool]) -> Any:
        try:
            self.ready = self.ready or bool(self.connection.recv())
            started = time.monotonic()
            self.connection.send(arguments)
            while not self.connection.poll(_TICK):
                spent = time.monotonic() - started
                if spent > seconds:
                    raise TooSlow
                if spent > _GRACE and not wanted():
                    raise Unwanted
            return self.connection.recv()
        except (EOFError, OSError):
            raise Crashed from None

    def end(self) -> None:
        self.process.kill()
        self.process.join()


class Workers:
    """A few processes that each call `warm_up` once, and then `function` for one job after another."""

    def __init__(self, function: Callable[..., Any], warm_up: Callable[[], None], count: int, seconds: float) -> None:
        self.seconds = seconds
        self._start = partial(_Worker, function, warm_up)
        self._all = {self._start() for _ in range(count)}
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()  # the last used has the warmest caches
        self._closed = False
        for worker in self._all:
            self._idle.put(worker)

    def run(self, *arguments: Any, wanted: Callable[[], bool] = lambda: True) -> Any:
        """What the function returns. Raises TooSlow, Unwanted or Crashed."""
        worker = self._take(wanted)
        try:
            return worker.reply(arguments, self.seconds, wanted)
        except (TooSlow, Unwanted, Crashed):
            worker.end()
            if not self._closed:
                self._all.discard(worker)
                worker = self._start()
                self._all.add(worker)
            raise
        finally:
            self._idle.put(worker)

    def _take(self, wanted: Callable[[], bool]) -> _Worker:
        deadline = time.monotonic() + self.seconds
        while wanted():
            with suppress(queue.Empty):
                return self._idle.get(timeout=_TICK)
            if time.monotonic() > deadline:
                raise TooSlow
        raise Unwanted

    def close(self) -> None:
        """End every process."""
        self._closed = True
        for worker in list(self._all):
            worker.end()
