"""A progress bar on standard error, which appears only on a terminal and only once a run has proved long."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from numeric.perceptron import Progress

DELAY = 1.0  # seconds


@contextmanager
def progress_bar(wanted: bool) -> Iterator[Progress | None]:
    """What to tell of each stretch of epochs. The bar is wiped however the run ends."""
    if not (wanted and sys.stderr and sys.stderr.isatty()):
        yield None
        return
    began = time.monotonic()
    bar: Any = None

    def tell(done: int, budget: int) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - began >= DELAY:
            from rich import console, progress

            columns = progress.TextColumn("epoch {task.completed:,} of at most {task.total:,}"), progress.BarColumn()
            bar = stack.enter_context(progress.Progress(*columns, console=console.Console(stderr=True), transient=True))
            bar.add_task("", total=budget)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done)

    with ExitStack() as stack:
        yield tell
