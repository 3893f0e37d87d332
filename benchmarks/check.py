"""A check against a derivation, a prepared reference against a fresh one, and how the cost of a file scales."""

from __future__ import annotations

import json
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import novikoff as nk
from benchmarks.derive import CASES, seconds
from novikoff.homework.sources import passages_in

# Each J and A has a name of its own, so that definitions and declarations pile up. One equation in four is wrong.
EQUATIONS = (
    r"Let $J_{K}(w) = \|X w - K y\|^2$. Then \[ \nabla J_{K}(w) = 2 X^\top (X w - K y). \]",
    r"\[ (w + K v)^\top (w + K v) = \|w\|^2 + 2 \cdot K \, w^\top v + K^2 \|v\|^2 \]",
    r"With $A_{K} \in \mathbb{R}^{d \times d}$, \[ \nabla_w \, w^\top A_{K} w = 2 A_{K} w. \]",
    r"\[ \nabla_w \log(1 + e^{K w^\top v}) = K \sigma(K w^\top v) \, v \]",
)


def load(suite: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in CASES.with_stem(suite).read_text(encoding="utf-8").splitlines()]


def against_derivation() -> None:
    answers = load("answers")
    checks = [seconds(partial(nk.check, case["answer"], case["reference"], case["given"])) for case in answers]
    prepared = [seconds(partial(nk.Reference(c["reference"], c["given"]).check, c["answer"])) for c in answers]
    derivations = [
        seconds(partial(nk.derive, c["expr"], c["wrt"], c["given"], c["order"])) for c in load("derivatives")
    ]
    check, again, derivation = map(statistics.median, (checks, prepared, derivations))
    print(f"median check: {check * 1e3:.1f} ms; derivation {derivation * 1e3:.1f} ms; ratio {check / derivation:.2f}")
    print(f"slowest check: {max(checks) * 1e3:.0f} ms; median against a prepared reference {again * 1e3:.1f} ms")


def file_of(count: int, folder: Path) -> Path:
    path = folder / f"{count}.tex"
    equations = [
        EQUATIONS[k % len(EQUATIONS)].replace("{K}", f"{{{k + 2}}}").replace("K", str(k % 20 + 2)) for k in range(count)
    ]
    path.write_text("\n\n".join(["% given: X: n x d; y: n; w: d; v: d", *equations]), encoding="utf-8")
    counts = nk.check_file(path).counts
    if (counts["proved"] + counts["tested"], counts["wrong"]) != (count * 3 // 4, count // 4):
        raise SystemExit(f"the file of {count} equations was misjudged: {counts}")
    return path


def cost(path: Path, times: int) -> float:
    start = time.process_time()
    for _ in range(times):
        nk.check_file(path)
    return (time.process_time() - start) / times


def extraction() -> None:
    """Finding the formulas alone, in each format."""
    part = "\n\n".join(EQUATIONS) + "\n\n"
    for format in ("tex", "md", "txt"):
        rounds = [[seconds(partial(passages_in, part * n, format), runs=1) for n in (100, 1000)] for _ in range(3)]
        small, large = map(min, zip(*rounds, strict=True))
        print(f"finding 4,000 equations in .{format}: {large:.2f} s; 400: {small:.2f} s; ratio {large / small:.1f}")


def scaling() -> None:
    """The two files take turns and run for equally long, so that a busy moment favours neither."""
    with tempfile.TemporaryDirectory() as folder:
        short, long = (file_of(count, Path(folder)) for count in (20, 200))
        rounds = [(cost(short, 10), cost(long, 1)) for _ in range(5)]
    small, large = map(min, zip(*rounds, strict=True))
    print(f"200 equations: {large:.2f} s; 20 equations {small:.2f} s; ratio {large / small:.1f}")


if __name__ == "__main__":
    against_derivation()
    extraction()
    scaling()
