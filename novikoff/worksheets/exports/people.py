"""The columns that say who a student is."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from novikoff.data.cells import is_number
from novikoff.tables import Row
from outcomes.errors import InputError

Role = Literal["name", "first", "last", "id", "sis", "login", "email", "section", "attempt"]

_ROLES: dict[Role, str] = {
    "name": "(your|full|student)*name|student",
    "first": "(first|given|fore)name|vorname|prénom|nombre",
    "last": r"(last|family|sur)name|nachname|nom(defamille)?|apellidos?|apellido\(s\)",
    "id": "(your)?(student|user|canvas)?id(number)?|sid|student(number|no)|matrikelnummer",
    "sis": "sis(user)?id",
    "login": "username|(sis)?login(id)?|netid",
    "email": "(your|student)?email(address|adresse)?|adressedecourriel|direccióndecorreo",
    "section": "sections?",
    "attempt": "attempt",
}
IDENTIFYING: tuple[Role, ...] = ("id", "sis", "email", "login")


@lru_cache(1024)
def role(heading: str) -> Role | None:
    """What a heading says of a student.

    >>> role("E-mail Address"), role("sis_id"), role("What is your name?"), role("section_id")
    ('email', 'sis', 'name', None)
    """
    key = re.sub(r"^whatis|[?:*]+$", "", re.sub(r"[\s_.-]", "", heading[:80].casefold()))
    return next((name for name, pattern in _ROLES.items() if re.fullmatch(pattern, key)), None)


def detail(details: Mapping[str, str], *roles: Role) -> str:
    """The first of these things that is known of a student."""
    known = {role(heading): value for heading, value in details.items()}
    return next(filter(None, map(known.get, roles)), "")


def identity(name: str, details: Mapping[str, str]) -> str:
    """What tells a student from the others, even after a spreadsheet has taken the zeros off an id."""
    text = unicodedata.normalize("NFKC", detail(details, *IDENTIFYING) or name)
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", " ".join(text.casefold().split()))


def is_summary(row: Row) -> bool:
    """Whether a row holds a spreadsheet's sums or means, and is no student."""
    first, *rest = filter(None, row.cells)
    is_named = re.fullmatch(r"(class |overall )?(totals?|sum|mean|average|median):?", first, re.IGNORECASE)
    return bool(is_named) and all(is_number(cell) or cell[0] in "=-" for cell in rest)


def unguarded(text: str) -> str:
    """The text without the apostrophe that an export puts before what would pass for a formula."""
    return text[1:] if re.match("'[-=+@]", text) else text


@dataclass(frozen=True)
class People:
    """The columns that make up a name, and those of the ids, addresses, section and attempt."""

    names: tuple[int, ...]
    details: tuple[int, ...]
    is_guess: bool = False

    def name(self, row: Row) -> str:
        return " ".join(filter(None, (unguarded(row.cell(k)) for k in self.names)))


def find_people(header: Row, rows: Sequence[Row], answers: Collection[int], student: str | None, name: str) -> People:
    """Who is who in the table called `name`, whose columns `answers` are taken. `student` heads the names."""
    roles = {k: found for k, heading in enumerate(header.cells) if k not in answers and (found := role(heading))}
    first = {found: k for k, found in reversed(roles.items())}
    headed = {heading.casefold(): k for k, heading in reversed(list(enumerate(header.cells)))}
    if student and student.strip().casefold() not in headed:
        raise InputError(f"{name} has no column {student!r}", hint=f"Its columns are {', '.join(header.cells[:12])}.")
    is_guess = False
    if (wanted := (student or "student").strip().casefold()) in headed:
        names = [headed[wanted]]
    elif "first" in first and ("last" in first or "name" in first):
        names = [first["first"], first["last"] if "last" in first else first["name"]]
    elif known := [
        first[found] for found in ("name", "last", "first", "email", "login", "id", "sis") if found in first
    ]:
        names = known[:1]
    else:
        names = [min(next(k for k, cell in enumerate(row.cells) if cell) for row in (header, *rows))]
        is_guess = True
        if names[0] in answers:
            raise InputError(f"{name} has no column of students", hint="Head one with the word student.")
    details = [k for k, found in roles.items() if found not in ("name", "first", "last") and first[found] == k]
    return People(tuple(names), tuple(k for k in details if any(row.cell(k) for row in rows)), is_guess)
