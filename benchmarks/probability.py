"""A step about chance against a check of an equality, each from text to verdict."""

from __future__ import annotations

import statistics
from functools import partial

import novikoff as nk
from benchmarks.check import load
from benchmarks.derive import seconds


def against_equality() -> None:
    checks = [seconds(partial(nk.check, c["answer"], c["reference"], c["given"]), runs=3) for c in load("answers")]
    claims = [seconds(partial(nk.check_steps, c["text"], given=c["given"]), runs=3) for c in load("probability")]
    check, claim = statistics.median(checks), statistics.median(claims)
    print(f"median claim: {claim * 1e3:.1f} ms; equality {check * 1e3:.1f} ms; ratio {claim / check:.1f}")
    print(f"slowest claim: {max(claims):.2f} s")


if __name__ == "__main__":
    against_equality()
