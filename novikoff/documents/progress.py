"""A progress bar for long runs."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TypeVar

from novikoff.documents.inline import harmless

T = TypeVar("T")


def tracked(items: Iterator[T], total: int, what: str, wanted: bool) -> Iterator[T]:
    """The items, with a progress bar on standard error if that is a terminal."""
    if not (wanted and sys.stderr and sys.stderr.isatty()):
        yield from items
        return
    from rich import console, progress

    title = progress.TextColumn("{task.description}", markup=False)
    columns = title, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        yield from bar.track(items, total, description=harmless(what))
