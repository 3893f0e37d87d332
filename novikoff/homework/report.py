"""A file's findings, as a linter prints them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from novikoff.documents.console import can_encode, respell
from novikoff.documents.inline import harmless, pieces, plain, spelled, text
from novikoff.documents.model import Bullets, Code, Document, Inline, Math, Paragraph
from novikoff.documents.terminal import output_encoding
from novikoff.files import FilePath, read_text
from novikoff.homework.marking import Finding, Marker
from novikoff.homework.sources import format_of, passages_in
from novikoff.homework.sources.includes import Library
from novikoff.results import Result
from novikoff.verdicts import example
from outcomes.status import Status, holds, weakest
from proofs.answers.equality import accepts_transpose
from proofs.answers.verdict import Verdict
from symbolic.reader import read_given


def check_file(path: FilePath, given: str = "", *, layout: str = "standard", hint: bool = False) -> Report:
    """Check every chain in a .tex, .md, .ipynb or .txt file, or for `-` in standard input.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (path := pathlib.Path(folder, "work.md")).write_text("$(A B)^T = B^T A^T$")
    ...     check_file(path).status
    'proved'
    """
    name = os.fspath(path)
    format = format_of(Path(name).suffix)
    marker = Marker(read_given(given), accepts_transpose(layout), hint)
    passages = passages_in(read_text(path), format, Library(None if name == "-" else name), given)
    name = "<stdin>" if name == "-" else name
    findings = marker.mark([passage for passage in passages if passage.kind not in ("prose", "begin", "end")])
    outcomes = [finding.status for finding in findings]
    counts = {outcome: outcomes.count(outcome) for outcome in ("proved", "tested", "wrong", "undecided", "skipped")}
    return Report(name, weakest(outcome for outcome in outcomes if outcome != "skipped"), counts, tuple(findings))


@dataclass(frozen=True, repr=False)
class Report(Result):
    """A finding for each relation in a file. The status is the weakest, and undecided if nothing was checked."""

    path: str
    status: Status
    counts: dict[str, int]
    findings: tuple[Finding, ...]

    def __bool__(self) -> bool:
        return holds(self.status)

    def __repr__(self) -> str:
        return f"<Report on {self.path}: {self._summary()}>"

    def _summary(self) -> str:
        shown = [f"{count} {outcome}" for outcome, count in self.counts.items() if count or outcome != "undecided"]
        checked = any(finding.status != "skipped" for finding in self.findings)
        return ", ".join(shown) + ": nothing was checked" * (not checked)

    def _remarks(self) -> Iterator[tuple[str, list[Inline]]]:
        """The place and the words of each finding that is worth a line: all but a plain proof."""
        for finding in self.findings:
            place = f"{self.path}:{finding.line}:"
            cell = f" (cell {finding.cell})" if finding.cell else ""
            verdict = Verdict("undecided", "") if finding.verdict is None else finding.verdict
            if finding.status != "proved":
                kind = f" [{verdict.mistake}]" if verdict.mistake else ""
                words: list[Inline] = [f"{finding.status}{kind}: ", *text(finding.message)]
                for remark in verdict.remarks:
                    words += [" ", *text(remark)]
                point, values = example(verdict)
                if len(values) == 2:
                    words += [*([" At ", *point, ", "] if point else [" Here "]), *values[1], " and ", *values[0], "."]
                yield place, [*words, cell]
            for warning in verdict.warnings:
                yield place, ["warning: ", *text(warning), cell]

    def __str__(self) -> str:
        encoding = output_encoding()
        ascii = not can_encode("θ✓ᵀ", encoding)
        lines = [
            harmless(place)
            + " "
            + "".join(spelled(p, ascii) if isinstance(p, Math) else plain(p) for p in pieces(words))
            for place, words in self._remarks()
        ]
        return respell("\n".join([*lines, self._summary()]), encoding)

    def document(self) -> Document:
        items = [[Code(place), " ", *words] for place, words in self._remarks()]
        blocks = [Bullets(items)] if items else []
        return Document(["Check of ", Code(self.path)], [*blocks, Paragraph(self._summary(), self.status)])
