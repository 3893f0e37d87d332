"""What became of one relation in a file."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from novikoff.homework.passages import Passage
from outcomes.errors import Span
from proofs.answers.verdict import Verdict

Outcome = Literal["proved", "tested", "wrong", "undecided", "skipped"]


@dataclass(frozen=True)
class Finding:
    """`verdict` is there for a relation that was judged. Each text may be a `Sentence`, which keeps its formulas."""

    line: int
    status: Outcome
    message: str
    cell: int | None = None
    verdict: Verdict | None = None
    file: str = ""  # the included file that holds the line; the report names the document where this is empty
    role: str = "claim"  # a skipped finding of any other role is no claim, and so no gap in the check
    repair: str = ""  # of an error, if the message does not give it
    condition: str = ""  # under which a doubtful step holds, as "T = T_1 + T_2"
    cause: str = ""  # of a skip, in a few words that all skips of its kind share
    unlock: str = ""  # the `given` text that would let a skipped step be judged
    _passage: Passage | None = field(default=None, repr=False, compare=False)
    _span: Span = (0, 0)  # the relation's sign in the passage's text
