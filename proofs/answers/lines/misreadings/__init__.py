"""Readings of a document's step that nobody meant. Under one of these it is neither proved nor accused."""

from __future__ import annotations

from proofs.answers.lines.attempts import Attempt, Link
from proofs.answers.lines.memory import Memory
from proofs.answers.lines.misreadings import names, operators, shapes
from proofs.answers.lines.misreadings.read import Read

_SIGNS = operators.SIGNS | shapes.SIGNS | names.SIGNS


def why_misread(attempt: Attempt, link: Link, memory: Memory) -> str:
    """The first sign that this reading was not meant, in words. Empty if there is none."""
    read = Read(attempt, link, memory)
    return next((words for sign, words in _SIGNS.items() if sign(read)), "")
