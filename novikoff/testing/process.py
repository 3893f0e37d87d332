"""Check a function from a file in a process of its own, so that nothing that it does can end the command."""

from __future__ import annotations

import faulthandler
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from dataclasses import dataclass, replace
from functools import reduce
from inspect import isclass
from pathlib import Path
from typing import Any

from novikoff.files import read_bytes, write_whole
from novikoff.testing import report
from novikoff.testing.calling.models import of_class
from novikoff.testing.checker import check
from novikoff.testing.checks import Report
from novikoff.testing.guard import Limits, guarded, isolated
from novikoff.testing.loading import Omissions, load
from novikoff.testing.tasks.choosing import task_for
from outcomes.errors import InputError

_LOADING = 10  # times the lines of one call, for the code at the top of a file
_DRAWING = (
    "plot",
    "scatter",
    "contour",
    "contourf",
    "imshow",
    "colorbar",
    "legend",
    "draw",
    "pause",
    "show",
    "savefig",
)
_MAIN_HINT = 'Put code that should not run on import under `if __name__ == "__main__":`.'


@dataclass(frozen=True)
class Request:
    """A function and any laws, each as a file and a name, and the checkers' arguments."""

    path: str
    name: str
    kind: str
    laws: list[tuple[str, str]]
    options: dict[str, Any]
    max_lines: int
    patience: float


def check_file(request: Request) -> Report:
    """The report from a new process, whose own output is dropped."""
    read_bytes(request.path)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        child = subprocess.run(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()", name],
            input=pickle.dumps(request),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"MPLBACKEND": "Agg"},  # so that a plot opens no window to wait on
        )
        frozen = (folder / "frozen").exists() and (folder / "frozen").stat().st_size > 0
        if not (folder / "answer").exists():
            how = "hangs" if frozen else f"ends the process, with exit code {child.returncode},"
            raise InputError(f"{request.path} {how} while it is loaded", hint=_MAIN_HINT)
        final, answer = pickle.loads((folder / "answer").read_bytes())
    if isinstance(answer, InputError):
        raise answer
    if final:
        return Report.of(answer)
    if frozen:
        summary, got = f"{request.name} is stuck in compiled code.", f"no result after {request.patience:g} seconds"
        return Report.of(replace(answer, status="undecided", summary=summary, got=got, test=""))
    return Report.of(replace(answer, got=f"exit code {child.returncode}", test=""))


def serve() -> None:
    """The new process's side. The answer file always holds what should be said if this process ended now."""
    request = pickle.load(sys.stdin.buffer)
    folder = Path(sys.argv[1])

    omissions = Omissions()

    def answer(value: object, final: bool = False) -> None:
        value = _qualified(value, omissions) if isinstance(value, report.Report) else value
        write_whole(folder / "answer", pickle.dumps((final, value)))

    threading.Thread(target=_watch, args=(folder / "frozen", request.patience), daemon=True).start()
    try:
        targets = [(request.path, request.name), *request.laws]
        function, *laws = (_load(request, path, name, omissions) for path, name in targets)
        _skip_plots()
        task = task_for(request.kind, function, laws=laws, **request.options)
        answer(check(function, task, None, request.max_lines, request.patience, answer, omissions.skipped), final=True)
    except InputError as error:
        answer(error)
    except Exception:
        answer(InputError(f"the check itself failed; please report this:\n{traceback.format_exc()}"))
    os._exit(0)  # without waiting for threads that the function left


def _qualified(found: report.Report, omissions: Omissions) -> report.Report:
    """Code that was not loaded as its file has it cannot be called wrong."""
    if not omissions.stale:
        return found
    why = f"{'; '.join(dict.fromkeys(omissions.stale.values()))}."
    if found.status != "wrong":
        return replace(found, remarks=(*found.remarks, f"It was not loaded as its file has it: {why}"))
    summary = f"{found.summary.removesuffix('.')}, but it was not loaded as its file has it."
    return replace(found, status="undecided", summary=summary, law=why, fault="")


def _skip_plots() -> None:
    """A loop that draws in each pass would take hours over all the calls, and might write files."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        from unittest.mock import MagicMock

        drawn = [MagicMock()]
        vars(pyplot).update(dict.fromkeys(_DRAWING, lambda *_, **__: drawn))


def _watch(path: Path, seconds: float) -> None:
    """Keep putting off faulthandler's timer, which ends the process even while compiled code holds up every thread."""
    with path.open("w") as file:
        while True:
            faulthandler.dump_traceback_later(seconds + 1, exit=True, file=file)
            time.sleep(0.2)


def _load(request: Request, path: str, name: str, omissions: Omissions) -> Any:
    """What a dotted name stands for in a file. A method of a class is taken on a new model in each call."""
    first, *rest = name.split(".")
    lines = _LOADING * request.max_lines
    with isolated():
        outcome = guarded(lambda: load(path, first, omissions), Limits(lines, lines, request.patience))
    if outcome.end == "raised":
        raise outcome.value
    if outcome.end != "returned":
        raise InputError(f"{path} does not stop while {first} is loaded", hint=_MAIN_HINT)
    try:
        found = reduce(getattr, rest, outcome.value)
    except AttributeError:
        raise InputError(f"{path} has no {name}") from None
    return (
        of_class(outcome.value, rest[0]) if len(rest) == 1 and isclass(outcome.value) and not isclass(found) else found
    )
