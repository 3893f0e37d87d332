"""Derivations against SymPy's bare `.diff`, the cold command against importing SymPy, and how the cost scales."""

from __future__ import annotations

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import sympy
from sympy.core.cache import clear_cache

import novikoff as nk

CASES = Path(__file__).parents[1] / "tests" / "cases" / "derivatives.jsonl"
COMMAND = ["-m", "novikoff", "derive", "x^T A x", "--wrt", "x", "--given", "A symmetric"]
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds(job: Callable[[], object], before: Callable[[], object] = lambda: None, runs: int = 5) -> float:
    """The best of a few runs, in processor time, that of child processes included."""
    times = []
    for _ in range(runs):
        before()
        start = processor_time()
        job()
        times.append(processor_time() - start)
    return min(times)


def against_sympy() -> None:
    """Ours includes reading, the steps and every check. SymPy starts from a built expression and an empty cache.

    Each formula is timed the first time that it is met, after one other has loaded the code.
    """
    ours, theirs = [], []
    first = nk.derive("log(1 + s^T Z s)", "s")
    first.formula.to_sympy().diff(first.wrt.to_sympy())
    for line in CASES.read_text(encoding="utf-8").splitlines():
        case: dict[str, Any] = json.loads(line)
        job = partial(nk.derive, case["expr"], case["wrt"], case["given"], case["order"])
        taken, found = seconds(job, runs=1), job()
        expression, variable = found.formula.to_sympy(), found.wrt.to_sympy()
        try:
            theirs.append(seconds(partial(expression.diff, *[variable] * case["order"]), clear_cache, runs=1))
        except Exception:  # SymPy cannot do this one, so it counts for neither side
            continue
        ours.append(taken)
    mine, peer = statistics.median(ours), statistics.median(theirs)
    print(f"median of {len(ours)}: {mine * 1e3:.1f} ms; SymPy's diff {peer * 1e3:.1f} ms; ratio {mine / peer:.2f}")


def cold_start(cache: str) -> None:
    """Both sides have their bytecode cached, as after an installation."""
    settings = {**os.environ, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}

    def python(*words: str) -> str:
        command = [sys.executable, *words]
        return subprocess.run(command, capture_output=True, check=True, text=True, env=settings).stdout

    rounds = [
        [seconds(partial(python, *words), runs=1) for words in (COMMAND, ["-c", "import sympy"])] for _ in range(12)
    ]
    mine, peer = map(statistics.median, zip(*rounds[1:], strict=True))
    print(f"cold command: {mine:.2f} s; import sympy {peer:.2f} s; ratio {mine / peer:.2f}")
    if sys.platform == "linux":
        print(f"cold command's peak memory: {int(python('-c', PEAK, sys.executable, *COMMAND)) / 1024:.0f} MB")


def scaling() -> None:
    def terms(count: int) -> str:
        kinds = ("||A_{k} x - b_{k}||^2", "x^T B_{k} x", "exp(c_{k}^T x)")
        return " + ".join(kinds[k % 3].replace("{k}", f"{{{k + 1}}}") for k in range(count))

    small, large = (seconds(partial(nk.derive, terms(count), "x")) for count in (10, 100))
    print(f"100 terms: {large * 1e3:.0f} ms; 10 terms {small * 1e3:.0f} ms; ratio {large / small:.1f}")
    network = "x"
    for k in range(1, 11):
        network = f"tanh(W_{{{k}}} {network} + b_{{{k}}})"
    job = partial(nk.derive, f"||{network} - y||^2", "W_1")
    found = job()
    longest = max(len(str(step.formula)) for step in found.steps)
    print(f"ten layers: {seconds(job):.2f} s; {found.status}; {len(found.steps)} steps of at most {longest} characters")


if __name__ == "__main__":
    print(f"SymPy {sympy.__version__}")
    against_sympy()
    with tempfile.TemporaryDirectory() as folder:
        cold_start(folder)
    scaling()
