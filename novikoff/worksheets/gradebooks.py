"""The totals, as the gradebooks of Canvas and Moodle import them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from novikoff.worksheets.exports.people import detail, identity
from novikoff.worksheets.marks import Student
from novikoff.worksheets.sheet import Worksheet
from novikoff.worksheets.spreadsheets import Rows
from outcomes.errors import InputError

Attempt = Literal["best", "first", "last"]


def finished(students: Sequence[Student], attempt: Attempt | None) -> tuple[list[Student], list[Student]]:
    """One row for each student whose total is final, and one for each of those who await review."""
    attempts = defaultdict(list)
    for student in students:
        attempts[identity(student.name, student.details)].append(student)
    done, waiting = list[Student](), list[Student]()
    for rows in attempts.values():
        if len(rows) > 1 and not detail(rows[0].details, "id", "sis", "email", "login"):
            raise InputError(f"{len(rows)} rows have the name {rows[0].name!r}, and no id or address tells them apart")
        if len(rows) > 1 and attempt is None:
            cause = f"{rows[0].called} has {len(rows)} attempts, and a gradebook takes one"
            raise InputError(cause, hint="Choose with --attempt best, first or last.")
        rows.sort(key=lambda row: detail(row.details, "attempt").zfill(9))
        counted = rows if attempt == "best" else rows[:1] if attempt == "first" else rows[-1:]
        (waiting if any(row.pending for row in counted) else done).append(max(counted, key=lambda row: row.total))
    return done, waiting


def canvas(sheet: Worksheet, students: Sequence[Student], site: str) -> Rows:
    """Canvas finds a student by the first of its own id, the SIS id, the login and the name that it knows."""
    rows: list[list[str | Decimal]] = []
    for student in students:
        details = student.details
        # Only Canvas's own export has Canvas's ids. Another id in that column could be another student's.
        own, sis = (
            (detail(details, "id"), detail(details, "sis")) if site == "Canvas" else ("", detail(details, "sis", "id"))
        )
        rows.append(
            [student.name, own, sis, detail(details, "login", "email"), detail(details, "section"), student.total]
        )
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", sheet.title]
    return [header, ["Points Possible", "", "", "", "", sheet.points], *rows]


def moodle(sheet: Worksheet, students: Sequence[Student], site: str) -> Rows:
    """Moodle asks which column identifies the students. It cannot go by name, nor by a column with gaps."""
    columns = {
        "Email address": [detail(student.details, "email") for student in students],
        "ID number": [detail(student.details, "sis", "sis" if site == "Canvas" else "id") for student in students],
        "Username": [detail(student.details, "login") for student in students],
    }
    # Google Forms heads its addresses Username.
    if all("@" in login for login in columns["Username"]) and not all(columns["Email address"]):
        columns["Email address"] = columns.pop("Username")
    if not (whole := {heading: cells for heading, cells in columns.items() if all(cells)}):
        raise InputError("Moodle needs an address, an id or a username for every student, and the answers lack them")
    rows = zip(*whole.values(), (s.name for s in students), (s.total for s in students), strict=True)
    return [[*whole, "Name", sheet.title], *rows]
