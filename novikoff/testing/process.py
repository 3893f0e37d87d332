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
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from novikoff.files import read_text, write_whole
from novikoff.testing.checker import check, described
from novikoff.testing.checks import Report, gradient_task
from novikoff.testing.guard import Limits, guarded, isolated
from novikoff.testing.least_squares_task import LeastSquaresTask
from novikoff.testing.perceptron_task import PerceptronTask
from novikoff.testing.task import Task
from outcomes.errors import InputError

_LOADING = 10  # times the lines of one call, for the code at the top of a file
_MAIN_HINT = 'Put code that should not run on import under `if __name__ == "__main__":`.'


@dataclass(frozen=True)
class Request:
    """A function in a file, and how to check it. The rest is as the checkers' arguments of the same names."""

    path: str
    name: str
    kind: str
    offset: bool
    loose: bool
    both_classes: bool
    full_rank: bool
    formula: str | None
    wrt: str | None
    given: str
    max_lines: int
    patience: float

    def task(self, function: Callable[..., Any]) -> Task:
        if self.kind == "gradient":
            return gradient_task(function, self.formula, self.wrt, self.given)
        if self.kind == "least-squares":
            return LeastSquaresTask(self.loose, self.full_rank)
        return PerceptronTask(self.offset, self.loose, self.both_classes, batch=self.kind == "batch-perceptron")


def check_file(request: Request) -> Report:
    """The report from a new process, whose own output is dropped."""
    source = read_text(request.path)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        child = subprocess.run(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()", name],
            input=pickle.dumps((request, source)),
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
    request, source = pickle.load(sys.stdin.buffer)
    folder = Path(sys.argv[1])

    def answer(value: object, final: bool = False) -> None:
        write_whole(folder / "answer", pickle.dumps((final, value)))

    threading.Thread(target=_watch, args=(folder / "frozen", request.patience), daemon=True).start()
    try:
        function = _load(request, source)
        answer(check(function, request.task(function), None, request.max_lines, request.patience, answer), final=True)
    except InputError as error:
        answer(error)
    except Exception:
        answer(InputError(f"the check itself failed; please report this:\n{traceback.format_exc()}"))
    os._exit(0)  # without waiting for threads that the function left


def _watch(path: Path, seconds: float) -> None:
    """Keep putting off faulthandler's timer, which ends the process even while compiled code holds up every thread."""
    with path.open("w") as file:
        while True:
            faulthandler.dump_traceback_later(seconds + 1, exit=True, file=file)
            time.sleep(0.2)


def _load(request: Request, source: str) -> Callable[..., Any]:
    """Run the file as an imported module, and take the function from it."""
    path = Path(request.path).resolve()
    module = ModuleType(path.stem if path.stem not in sys.modules and path.stem != "__main__" else "checked_file")
    module.__file__ = str(path)
    sys.modules[module.__name__], sys.argv = module, [str(path)]
    sys.path.insert(0, str(path.parent))
    try:
        code = compile(source, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{request.path} is not valid Python: {error}") from None
    lines = _LOADING * request.max_lines
    with isolated():
        outcome = guarded(lambda: exec(code, vars(module)), Limits(lines, lines, request.patience), module.__name__)
    if outcome.end != "returned":
        what = f"raises {described(outcome.value)}" if outcome.end == "raised" else "does not stop"
        hint = "" if isinstance(outcome.value, ImportError) else _MAIN_HINT
        raise InputError(f"{request.path} {what} while it is loaded", hint=hint)
    try:
        function: Callable[..., Any] = reduce(getattr, request.name.split("."), module)  # type: ignore[assignment]
    except AttributeError:
        own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        hint = f"It defines {', '.join(own)}." if own else ""
        raise InputError(f"{request.path} has no {request.name}", hint=hint) from None
    return function
