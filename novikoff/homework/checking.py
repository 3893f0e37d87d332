"""Checking documents: from files or text to passages, findings and a report."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from novikoff.documents.inline import harmless
from novikoff.documents.progress import tracked
from novikoff.files import FilePath, read_text
from novikoff.homework.marking import Marker
from novikoff.homework.report import Report, Reports
from novikoff.homework.sources import format_of, passages_in
from novikoff.homework.sources.includes import Library
from outcomes.errors import InputError
from outcomes.room import room
from proofs.answers.equality import accepts_transpose
from symbolic.reader import read_given


def check_file(
    path: FilePath, given: str = "", *, layout: str = "standard", hint: bool = False, progress: bool = False
) -> Report:
    """Check every claim in a .tex, .md, .ipynb or .txt file, or for `-` in standard input.

    With `progress`, a bar is shown on standard error if that is a terminal.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (path := pathlib.Path(folder, "work.md")).write_text("$(A B)^T = B^T A^T$")
    ...     check_file(path).status
    'proved'
    """
    name = os.fspath(path)
    format = format_of(name)
    library = Library(None, "<stdin>") if name == "-" else Library(name)
    return _check(read_text(path), format, library, given, layout, hint, progress)


def check_text(text: str, given: str = "", *, format: str = "", layout: str = "standard", hint: bool = False) -> Report:
    r"""Check a document that is given as text. No file is read, so an `\input` is a finding.

    `format` is tex, md, ipynb or txt. Without it, the text decides.

    >>> [(finding.line, finding.status) for finding in check_text("Hence\n$(A B)^T = B^T A^T$").findings]
    [(2, 'proved')]
    """
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _check(text, format and format_of(f"text.{format}"), Library(None, "<text>"), given, layout, hint, False)


def check_files(
    paths: Iterable[FilePath], given: str = "", *, layout: str = "standard", hint: bool = False, progress: bool = False
) -> Reports:
    """Check each file by itself. One that cannot be read costs no other, and one that another includes counts once.

    >>> check_files(["no-such-file.tex"]).exit_code
    2
    """
    read_given(given)
    accepts_transpose(layout)
    reports: dict[Path, Report] = {}
    included: set[Path] = set()
    errors: list[str] = []
    for path in paths:
        if (real := Path(os.path.realpath(path))) in reports or real in included:
            continue
        try:
            reports[real] = check_file(path, given, layout=layout, hint=hint, progress=progress)
        except InputError as error:
            errors.append(harmless(str(error)))
            continue
        for part in {Path(os.path.realpath(f.file)) for f in reports[real].findings if f.file} - {real}:
            included.add(part)
            reports.pop(part, None)
    return Reports.on(list(reports.values()), errors)


@room
def _check(text: str, format: str, library: Library, given: str, layout: str, hint: bool, progress: bool) -> Report:
    marker = Marker(read_given(given), accepts_transpose(layout), hint)
    passages = passages_in(text, format, library, given)
    findings = marker.mark(tracked(iter(passages), len(passages), f"Checking {library.name}", progress))
    return Report.on(library.name, findings, passages, library.used)
