"""A theorem and its proof as their author wrote them, before any formula is read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Role = Literal["declares", "assumes", "concludes", "defines", "supposes", "claims"]


@dataclass(frozen=True, eq=False)
class Entry:
    """One statement, or one chain of relations. The first three roles are those of a theorem's statement."""

    role: Role
    text: str
    line: int
    notes: tuple[str, ...] = ()  # the author's words beside each relation
    label: str = ""  # by which later lines cite it
    afresh: bool = False  # the suppositions before it have ended


@dataclass(frozen=True)
class Script:
    title: str
    entries: tuple[Entry, ...]
    place: str = ""  # the file, for messages

    def having(self, *roles: Role) -> list[Entry]:
        return [entry for entry in self.entries if entry.role in roles]
