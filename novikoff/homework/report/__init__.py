"""What a check of documents found: how much was judged, then the errors, the doubts and the skips."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from novikoff.documents.console import can_encode, respell
from novikoff.documents.inline import pieces, plain, spelled
from novikoff.documents.model import Block, Bullets, Code, Document, Heading, Inline, Math, Paragraph, Text
from novikoff.documents.terminal import output_encoding
from novikoff.files import FilePath, check_distinct
from novikoff.homework.findings import Finding, Outcome
from novikoff.homework.passages import Passage
from novikoff.homework.report import remarks
from novikoff.homework.report.formulas import marked
from novikoff.results import Result
from outcomes.status import Status, holds, weakest

_OUTCOMES: tuple[Outcome, ...] = ("proved", "tested", "wrong", "undecided", "skipped")
_BAD_INPUT = 2


def _tally(findings: Sequence[Finding]) -> tuple[Status, dict[str, int]]:
    outcomes = [finding.status for finding in findings]
    counts: dict[str, int] = {outcome: outcomes.count(outcome) for outcome in _OUTCOMES}
    return weakest(outcome for outcome in outcomes if outcome != "skipped"), counts


def _summary(counts: dict[str, int]) -> str:
    shown = [f"{count} {outcome}" for outcome, count in counts.items() if count or outcome != "undecided"]
    return ", ".join(shown) + ": nothing was checked" * (sum(counts.values()) == counts["skipped"])


def _printed(lines: Sequence[Text]) -> str:
    """Lines that are never wrapped, so that an editor can jump to each."""
    encoding = output_encoding()
    ascii = not can_encode("θ✓ᵀ", encoding)

    def shown(piece: Inline) -> str:
        if isinstance(piece, Math):
            return spelled(piece, ascii)
        return f"`{piece.text}`" if isinstance(piece, Code) else plain(piece)

    return respell("\n".join("".join(map(shown, pieces(line))) for line in lines), encoding)


@dataclass(frozen=True, repr=False)
class Report(Result):
    """A finding for each relation in a document. The status is the weakest, and undecided if nothing was checked."""

    path: str
    status: Status
    counts: dict[str, int]
    findings: tuple[Finding, ...]
    _passages: Sequence[Passage] = ()
    _sources: Sequence[Path] = ()  # the files that were read

    json_extras = ("claims", "judged")

    @classmethod
    def on(cls, path: str, findings: Sequence[Finding], passages: Sequence[Passage], sources: Sequence[Path]) -> Report:
        return cls(path, *_tally(findings), tuple(findings), passages, sources)

    @property
    def claims(self) -> int:
        """The relations that claim something. A definition or an assumption does not."""
        return sum(map(remarks.is_claim, self.findings))

    @property
    def judged(self) -> int:
        """The claims that were found right or wrong."""
        return sum(self.counts[outcome] for outcome in ("proved", "tested", "wrong"))

    def __bool__(self) -> bool:
        return holds(self.status)

    def __repr__(self) -> str:
        return f"<Report on {self.path}: {_summary(self.counts)}>"

    def __str__(self) -> str:
        return _printed(list(self._lines()))

    def save(self, path: FilePath) -> None:
        check_distinct(path, self._sources)
        super().save(path)

    def _lines(self) -> Iterator[Text]:
        yield remarks.opening(self.judged, self.claims, self.path)
        for section in remarks.sections(self.findings, self.path):
            yield from ("", section.title)
            for remark in section.remarks:
                yield [remark.place, " ", *remark.words]
                yield from (["    ", *detail] for detail in remark.details)
            yield from [section.advice] * bool(section.advice)
        yield from ("", _summary(self.counts))

    def _blocks(self) -> Iterator[Block]:
        yield Paragraph([remarks.opening(self.judged, self.claims, ""), " ", _summary(self.counts), "."], self.status)
        for section in remarks.sections(self.findings, self.path):
            yield Heading(section.title)
            for remark in section.remarks:
                yield Paragraph([Code(remark.place.removeprefix(f"{Path(self.path).parent}/")), " ", *remark.words])
                yield from [Bullets(remark.details)] * bool(remark.details)
            yield from [Paragraph(section.advice)] * bool(section.advice)
        if formulas := list(marked(self._passages, self.findings)):
            yield from (Heading("The formulas, by line"), *formulas)

    def document(self) -> Document:
        return Document(["Check of ", Code(self.path)], list(self._blocks()))


@dataclass(frozen=True, repr=False)
class Reports(Result):
    """The reports on several documents. `errors` says why some could not be read."""

    status: Status
    counts: dict[str, int]
    reports: tuple[Report, ...]
    errors: tuple[str, ...]

    json_extras = ("findings",)

    @classmethod
    def on(cls, reports: Sequence[Report], errors: Sequence[str]) -> Reports:
        status, counts = _tally([finding for report in reports for finding in report.findings])
        return cls(weakest([status, "undecided"]) if errors else status, counts, tuple(reports), tuple(errors))

    @property
    def findings(self) -> tuple[Finding, ...]:
        """The findings of all, each with its file."""
        return tuple(replace(f, file=f.file or report.path) for report in self.reports for f in report.findings)

    @property
    def exit_code(self) -> int:
        return _BAD_INPUT if self.errors else super().exit_code

    def __bool__(self) -> bool:
        return holds(self.status)

    def __repr__(self) -> str:
        return f"<Reports on {remarks.counted(len(self.reports), 'file')}: {_summary(self.counts)}>"

    def __str__(self) -> str:
        each = [str(report) for report in self.reports if report.findings]
        if empty := ", ".join(report.path for report in self.reports if not report.findings):
            each.append(_printed([remarks.opening(0, 0, empty)]))
        return "\n\n".join([self._opening(), *each, f"In all: {_summary(self.counts)}"])

    def save(self, path: FilePath) -> None:
        check_distinct(path, [source for report in self.reports for source in report._sources])
        super().save(path)

    def _opening(self) -> str:
        judged, claims = sum(r.judged for r in self.reports), sum(r.claims for r in self.reports)
        return remarks.opening(judged, claims, remarks.counted(len(self.reports), "file"))

    def document(self) -> Document:
        blocks: list[Block] = [Paragraph([self._opening(), " ", _summary(self.counts), "."], self.status)]
        blocks += [Paragraph(["Not checked: ", error]) for error in self.errors]
        for report in self.reports:
            blocks += [Heading(["Check of ", Code(report.path)]), *report._blocks()]
        return Document(f"Check of {remarks.counted(len(self.reports), 'file')}", blocks)
