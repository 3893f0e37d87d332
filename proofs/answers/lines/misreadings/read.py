"""One reading of a step, beside what was written."""

from __future__ import annotations

from proofs.answers.lines.attempts import Attempt, Link
from proofs.answers.lines.memory import Memory
from proofs.answers.lines.statements import spaced


class Read:
    def __init__(self, attempt: Attempt, link: Link, memory: Memory) -> None:
        self.attempt, self.claim, self.link, self.memory = attempt, attempt.relation, link, memory
        self.parts = memory.readable(*link.sides)
        self.texts = [spaced(side) for side in link.sides]
