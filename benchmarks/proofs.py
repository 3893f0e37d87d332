"""Checking every proof against importing SymPy, each in a fresh process."""

from __future__ import annotations

import statistics
import subprocess
import sys

RUNS = 7

# Each prints the CPU seconds of its own work, so that the interpreter's start counts for neither side.
_TIMED = "import time\n{before}\nstart = time.process_time()\n{work}\nprint(time.process_time() - start)"
_IMPORT = "from proofs.library.replay import check\nfrom proofs.library import THEOREMS"
_CHECK = "for write in THEOREMS.values(): check(write())"
_PRINT = "import novikoff as nk\nfor name in nk.theorems(): str(nk.prove(name))"

JOBS = {
    "import sympy": _TIMED.format(before="", work="import sympy"),
    "write and check all the proofs": _TIMED.format(before=_IMPORT, work=_CHECK),
    "the same, with every import": _TIMED.format(before="", work=f"{_IMPORT}\n{_CHECK}"),
    "the same, printed with their instances": _TIMED.format(before="", work=_PRINT),
}


def seconds(program: str) -> float:
    return float(subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout)


def main() -> None:
    rounds = [[seconds(program) for program in JOBS.values()] for _ in range(RUNS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for job, median in zip(JOBS, medians, strict=True):
        print(f"{job:40} {median:6.2f} s   {median / medians[0]:5.2f} x import sympy")


if __name__ == "__main__":
    main()
