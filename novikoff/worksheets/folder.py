"""A folder with a file for each student, in which only what novikoff wrote is ever replaced or removed."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from novikoff import files
from novikoff.files import FilePath
from novikoff.worksheets.exports.people import IDENTIFYING, detail
from novikoff.worksheets.marks import Student
from novikoff.worksheets.records import damaged, digest, read_record, write_record
from outcomes.errors import InputError

RECORD = ".novikoff"

_LONGEST = 100  # bytes of a name, and of an id
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)  # no file on Windows has these names


def file_stems(students: Sequence[Student]) -> list[str]:
    """Names that are safe on any system. Namesakes with no id are told apart by their answers, not by their rows.

    >>> file_stems([Student("Zoë O'Neil", 2, {}), Student("../Bo", 3, {}, {"ID": "17"}), Student("NUL", 4, {})])
    ['Zoë-O-Neil', 'Bo-17', '_NUL']
    """
    bases = []
    for student in students:
        parts = dict.fromkeys(_safe(part) for part in (student.name, detail(student.details, *IDENTIFYING)))
        bases.append("_" * bool(_DEVICES.match(base := "-".join(filter(None, parts)))) + base)
    shared, copies = Counter(base.casefold() for base in bases), Counter[str]()
    stems = []
    for student, stem in zip(students, bases, strict=True):
        if shared[stem.casefold()] > 1 or not stem:
            own = digest(ascii([student.name, student.details, [mark.answer for mark in student.marks.values()]]))
            stem = f"{stem or 'unnamed'}-{own[:6]}"
        copies[stem.casefold()] += 1
        stems.append(stem + f"-{copies[stem.casefold()]}" * (copies[stem.casefold()] > 1))
    return stems


def _safe(text: str) -> str:
    letters = unicodedata.normalize("NFKC", text)
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" or c in "_.@" else " " for c in letters)
    return re.sub(r"\.+", ".", "-".join(kept.split())).encode()[:_LONGEST].decode(errors="ignore").strip("-.@")


def check_folder(folder: FilePath) -> None:
    """Refuse a path that is not a folder and cannot become one."""
    nearest = next(path for path in (Path(folder).absolute(), *Path(folder).absolute().parents) if os.path.exists(path))
    if not nearest.is_dir():
        raise InputError(f"cannot write feedback in {folder}: {nearest.name} is a file, not a folder")


def fill(folder: FilePath, contents: Mapping[str, bytes], force: bool) -> None:
    """Put these files in the folder, and remove those of the last run that are not among them."""
    record = Path(folder, RECORD)
    ours = (read_record(record) or {}).get("files", {})
    if not isinstance(ours, dict) or any(Path(name).name != name for name in ours):
        raise damaged(record)
    now = {
        name: digest(files.read_bytes(Path(folder, name)))
        for name in {*ours, *contents}
        if Path(folder, name).is_file()
    }
    new = {name: digest(content) for name, content in contents.items()}
    # A file that a person has edited stays, as long as there is nothing new to say in it.
    due = [name for name in sorted({*ours, *new}) if force or name not in now or ours.get(name) != new.get(name)]
    if foreign := [name for name in due if name in now and now[name] not in (ours.get(name), new.get(name))]:
        fault = "has been edited, and is now out of date" if foreign[0] in ours else "was not written by novikoff"
        others = f", and {len(foreign) - 1} more are in the way" * (len(foreign) > 1)
        if not force:
            raise InputError(
                f"{Path(folder, foreign[0])} {fault}{others}", hint="Move it, choose another folder, or pass --force."
            )
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    with files.together():
        # Removals come first, for a name that has changed only its case.
        for name in sorted(due, key=new.__contains__):
            if name in contents:
                files.write_whole(Path(folder, name), contents[name])
            elif name in now:
                files.delete(Path(folder, name))
        write_record(record, files=new)
