"""Judging many distinct answers, in this process or in several. The outcomes are the same either way."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing import get_context

from novikoff.worksheets.question import Outcome
from novikoff.worksheets.sheet import Worksheet

Job = tuple[int, str]  # a question's position, and an answer to it

WORTH_A_PROCESS = 150  # answers, which take about as long as a process does to start
_BATCH = 8
_MOST_PROCESSES = 61  # that Windows can wait for

_sheet: Worksheet  # a worker's own copy


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def judge_all(sheet: Worksheet, jobs: Sequence[Job], processes: int) -> Iterator[Outcome]:
    """The outcomes in the order of the jobs. Few jobs start no process, however many are allowed."""
    processes = min(processes, len(jobs) // WORTH_A_PROCESS, _MOST_PROCESSES)
    done = 0
    if processes > 1:
        # Where processes cannot start, or one is killed, the rest is judged here.
        with suppress(BrokenProcessPool, OSError, NotImplementedError):
            pool = ProcessPoolExecutor(processes, get_context("spawn"), _prepare, (sheet,))
            try:
                with _deaf():
                    outcomes = pool.map(_judge, jobs, chunksize=_BATCH)
                for outcome in outcomes:
                    done += 1
                    yield outcome
            finally:
                pool.shutdown(cancel_futures=True)
    for position, answer in jobs[done:]:
        yield sheet.questions[position].judge(answer)


@contextmanager
def _deaf() -> Iterator[None]:
    """A process that starts meanwhile inherits this, and so prints no traceback at a Ctrl-C during its imports."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _prepare(sheet: Worksheet) -> None:
    global _sheet
    _sheet = sheet
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle


def _judge(job: Job) -> Outcome:
    return _sheet.questions[job[0]].judge(job[1])
