"""What solving a problem costs, in derivations."""

from __future__ import annotations

import json
import statistics
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import novikoff as nk
from benchmarks.derive import CASES, seconds


def cases(name: str) -> Iterator[dict[str, Any]]:
    return map(json.loads, CASES.with_name(name).read_text(encoding="utf-8").splitlines())


def solve(case: dict[str, Any]) -> None:
    job: Callable[..., object] = nk.minimize if case["sense"] == "min" else nk.maximize
    with suppress(nk.InputError):  # some have no optimum
        job(case["objective"], case["wrt"], case["given"], case["subject_to"])


if __name__ == "__main__":
    derivations = (partial(nk.derive, c["expr"], c["wrt"], c["given"], c["order"]) for c in cases("derivatives.jsonl"))
    derivation = statistics.median(seconds(job, runs=2) for job in derivations)
    times = [seconds(partial(solve, case), runs=2) for case in cases("optima.jsonl")]
    problem = statistics.median(times)
    print(f"median of {len(times)} problems: {problem * 1e3:.0f} ms, the slowest {max(times):.2f} s")
    print(f"median derivation: {derivation * 1e3:.1f} ms; ratio {problem / derivation:.0f}")
