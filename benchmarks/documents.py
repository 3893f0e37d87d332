"""`novikoff check --file` on documents of your choice, by an earlier commit and by this tree.

python -m benchmarks.documents COMMIT FILE...
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.earlier import ROOT


def run(tree: Path, document: Path) -> tuple[Counter[str], float, float]:
    """The count of each outcome, the processor time, and the peak of memory in MB, of one cold command."""
    command = [sys.executable, "-m", "novikoff", "check", "--file", str(document.resolve()), "--json"]
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(command, cwd=tree, env={**os.environ, "PYTHONPATH": str(tree)}, stdout=output)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        report = output.read()
    counts = Counter(json.loads(report).get("counts", {}) if report else {"no report": 1})
    return counts, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def compare(commit: str, documents: list[Path]) -> None:
    """The two trees take turns, so that a busy moment favours neither."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
        subprocess.run(["tar", "-x"], cwd=folder, input=archive, check=True)
        runs = [[run(tree, document) for tree in (Path(folder), ROOT)] for document in documents]
    times = []
    for name, results in zip((commit, "this tree"), zip(*runs, strict=True), strict=True):
        counts, seconds, peaks = zip(*results, strict=True)
        times.append(sum(seconds))
        print(f"{name}: {times[-1]:.1f} s; at most {max(peaks):.0f} MB; {dict(sum(counts, Counter()))}")
    print(f"ratio of time {times[1] / times[0]:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Compare this tree with an earlier commit on some documents.")
    parser.add_argument("commit")
    parser.add_argument("documents", nargs="+", type=Path)
    options = parser.parse_args()
    compare(options.commit, options.documents)
