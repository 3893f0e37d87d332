"""Audit the judge on many random claims: `python -m scripts.soundness [COUNT [SEED]]`."""

from __future__ import annotations

import random
import sys
import traceback
from collections import Counter

from tests.proofs.judge.generated import audit, drawn


def main(count: int = 200_000, seed: int | None = None) -> int:
    rng, tally = random.Random(seed), Counter[str]()
    while tally.total() < count:
        case = drawn(rng)
        try:
            status = audit(case, rng)
        except Exception:
            status = "FAULT"
            print(repr(case.given), repr(case.text), traceback.format_exc(limit=-2), flush=True)
        if status:
            tally[status] += 1
            if tally.total() % 1000 == 0 or tally.total() == count:
                print(dict(tally), flush=True)
    return int(tally["FAULT"] > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
