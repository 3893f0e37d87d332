"""The words of a report, in the order in which its reader needs them."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from novikoff.documents.inline import math, said
from novikoff.documents.model import Code, Inline
from novikoff.homework.findings import Finding
from novikoff.verdicts import example

_LISTED = 12  # places in a group; the rest are in the JSON and among a saved report's formulas


@dataclass(frozen=True)
class Remark:
    place: str
    words: Sequence[Inline]
    details: Sequence[Sequence[Inline]] = ()


@dataclass(frozen=True)
class Section:
    title: str
    remarks: list[Remark]
    advice: list[Inline] = field(default_factory=list)


def is_claim(finding: Finding) -> bool:
    return finding.status != "skipped" or finding.role == "claim"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def opening(judged: int, claims: int, where: str) -> str:
    """
    >>> opening(3, 4, "hw.tex"), opening(0, 0, "")
    ('Judged 3 of 4 claims in hw.tex.', 'Found no claim.')
    """
    where = where and f" in {where}"
    return f"Judged {judged:,} of {counted(claims, 'claim')}{where}." if claims else f"Found no claim{where}."


def sections(findings: Sequence[Finding], path: str) -> list[Section]:
    """All that is worth a line: everything but a plain proof."""

    def each(status: str) -> list[Remark]:
        return [_remark(finding, path) for finding in findings if finding.status == status]

    skips = [finding for finding in findings if finding.status == "skipped" and is_claim(finding)]
    others = [finding for finding in findings if not is_claim(finding)]
    warnings = [
        Remark(_place(finding, path), ["warning: ", *said(warning), _cell(finding)])
        for finding in findings
        for warning in (finding.verdict.warnings if finding.verdict is not None else ())
    ]
    reread = [finding for finding in findings if finding.status == "proved" and _reading(finding)]
    found = [
        Section("Errors", each("wrong")),
        Section("Doubts", each("undecided")),
        Section("Warnings", warnings),
        Section("Right, under another reading", _grouped(reread, path, _reading)),
        Section("Right, under a condition", list(_conditional(findings, path))),
        Section("Skipped, by cause", _grouped(skips, path, lambda skip: skip.cause or skip.message), _unlock(skips)),
        Section("Tested, but not proved", _grouped([f for f in findings if f.status == "tested"], path, lambda _: "")),
        Section("Not read as claims", _grouped(others, path, lambda finding: finding.role)),
    ]
    return [section for section in found if section.remarks]


def _reading(finding: Finding) -> str:
    return "" if finding.verdict is None else finding.verdict._reading


def _conditional(findings: Sequence[Finding], path: str) -> Iterator[Remark]:
    """Each condition once, with the steps that assume it."""
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        for condition in finding.verdict.conditions if finding.verdict and not finding.verdict.warnings else ():
            groups.setdefault(condition, []).append(finding)
    for condition, (first, *rest) in groups.items():
        others = [each for each in rest if _place(each, path) != _place(first, path)]
        also = f"; so at {_places(others, first.file, path)}" if others else ""
        yield Remark(_place(first, path), ["assumes that ", *said(condition), _cell(first), also])


def _place(finding: Finding, path: str) -> str:
    return f"{finding.file or path}:{finding.line}:"


def _cell(finding: Finding) -> str:
    return f" (cell {finding.cell})" if finding.cell else ""


def _remark(finding: Finding, path: str) -> Remark:
    verdict = finding.verdict
    kind = f" [{verdict.mistake}]" if verdict is not None and verdict.mistake else ""
    words: list[Inline] = [f"{finding.status}{kind}: ", *said(finding.message)]
    for remark in verdict.remarks if verdict is not None else ():
        words += [" ", *said(remark)]
    return Remark(_place(finding, path), [*words, _cell(finding)], list(_details(finding)))


def _details(finding: Finding) -> Iterator[list[Inline]]:
    verdict = finding.verdict
    if finding.repair:
        yield ["Repair: ", *said(finding.repair), "." * (not finding.repair.endswith("."))]
    elif finding.status == "wrong" and verdict is not None and (right := verdict.correction or verdict.solution):
        yield ["Repair: write ", math(right), "."]
    if finding.condition and finding.condition not in finding.message:
        yield ["It holds if ", *said(finding.condition), "."]
    if verdict is not None and verdict._detail != "value":
        point, values = example(verdict)
        if len(values) == 2:
            yield [*(["At ", *point, ", "] if point else ["Here "]), *values[1], " and ", *values[0], "."]


def _grouped(findings: Sequence[Finding], path: str, key: Callable[[Finding], str]) -> list[Remark]:
    """The first of each kind in full, with the places of the others. The commonest kind comes first."""
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(key(finding), []).append(finding)
    remarks = []
    for first, *rest in sorted(groups.values(), key=len, reverse=True):
        remark = _remark(first, path)
        more = [[f"And {len(rest):,} more of this kind, at {_places(rest, first.file, path)}."]] if rest else []
        remarks.append(Remark(remark.place, remark.words, [*remark.details, *more]))
    return remarks


def _places(findings: Sequence[Finding], file: str, path: str) -> str:
    """Each file is named where it changes."""
    places = list(dict.fromkeys((finding.file, finding.line) for finding in findings))
    shown = []
    for own, line in places[:_LISTED]:
        shown.append(str(line) if own == file else f"{own or path}:{line}")
        file = own
    noun = ("lines " if len(places) > 1 else "line ") * shown[0].isdigit()
    return noun + ", ".join(shown) + " and further on" * (len(places) > _LISTED)


def _unlock(skips: Sequence[Finding]) -> list[Inline]:
    for given, count in Counter(skip.unlock for skip in skips if skip.unlock).most_common(1):
        return ["A declaration such as ", Code(f"--given {shlex.quote(given)}"), f" would unlock {count:,} of these."]
    return []
