"""A theorem and its proof as their author wrote them, before any formula is read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Role = Literal["declares", "assumes", "concludes", "defines", "supposes", "denies", "claims"]
Kind = Literal["number", "vector", "matrix"]


@dataclass(frozen=True, eq=False)
class Entry:
    """One statement, or one chain of relations. The first three roles are those of a theorem's statement."""

    role: Role
    text: str
    line: int
    notes: tuple[str, ...] = ()  # the author's words beside each relation
    label: str = ""  # by which later lines cite it
    under: tuple[Entry, ...] = ()  # what is supposed for it. One that "denies" supposes the opposite of its text
    is_sure: bool = True  # false if the words before it may suppose more


@dataclass(frozen=True)
class Said:
    """A name that the statement calls a vector or a matrix, with no shape."""

    name: str
    kind: Kind
    line: int


@dataclass(frozen=True)
class Script:
    title: str
    entries: tuple[Entry, ...]
    place: str = ""  # the file, for messages
    kinds: tuple[Said, ...] = ()

    def having(self, *roles: Role) -> list[Entry]:
        return [entry for entry in self.entries if entry.role in roles]
