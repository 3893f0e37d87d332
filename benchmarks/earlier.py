"""Reading, deriving and checking the cases of an earlier commit, by that commit and by this tree.

python -m benchmarks.earlier COMMIT
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
ROUNDS = 3

# Run in each tree. It uses only public names, and prints the best processor time of each case.
WORKER = """
import json, sys, time
import novikoff as nk

def cases(name):
    return [json.loads(line) for line in open(f"{sys.argv[1]}/{name}.jsonl", encoding="utf-8")]

def best(job, *arguments, **options):
    times = []
    for _ in range(3):
        start = time.process_time()
        job(*arguments, **options)
        times.append(time.process_time() - start)
    return min(times)

print(json.dumps({
    "reading": [best(nk.parse, c["expr"], c["given"]) for c in cases("derivatives")],
    "deriving": [best(nk.derive, c["expr"], c["wrt"], c["given"], c["order"]) for c in cases("derivatives")],
    "checking": [best(nk.check, c["answer"], c["reference"], c["given"]) for c in cases("answers")],
}))
"""


def times_in(tree: Path, cases: Path) -> dict[str, list[float]]:
    command, environment = [sys.executable, "-c", WORKER, str(cases)], {**os.environ, "PYTHONPATH": str(tree)}
    done = subprocess.run(command, cwd=tree, env=environment, stdout=subprocess.PIPE, check=True)
    return dict(json.loads(done.stdout))


def compare(commit: str) -> None:
    """The two trees take turns, so that a busy moment favours neither."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
        subprocess.run(["tar", "-x"], cwd=folder, input=archive, check=True)
        trees = Path(folder), ROOT
        rounds = [[times_in(tree, Path(folder, "tests", "cases")) for tree in trees] for _ in range(ROUNDS)]
    for job in rounds[0][0]:
        old, new = ([*map(min, zip(*(each[side][job] for each in rounds), strict=True))] for side in (0, 1))
        median = statistics.median(now / then for now, then in zip(new, old, strict=True))
        print(
            f"{job} {len(new)} cases: {sum(new):.2f} s; at {commit} {sum(old):.2f} s;"
            f" ratio {sum(new) / sum(old):.2f}; median ratio {median:.2f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Compare this tree's speed with that of an earlier commit.")
    parser.add_argument("commit")
    compare(parser.parse_args().commit)
