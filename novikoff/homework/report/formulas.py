"""A document's own formulas, cut at their relations, each step with its mark."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from novikoff.documents.inline import said
from novikoff.documents.model import Block, Code, Equations, Line, Paragraph, Strong, Text
from novikoff.homework.findings import Finding
from novikoff.homework.passages import Passage
from novikoff.homework.report.vetting import relation, vetted

_WORDS = 200  # characters of a heading
_GAP = re.compile(r"\*?\[[^\]]{0,12}(?:pt|ex|em|mm)\]")  # after the end of a row
_PARTS = re.compile(
    r"(?P<opens>\\?[({\[]|\\langle|\\begin)|(?P<closes>\\?[)}\]]|\\rangle|\\end)"
    r"|(?P<divides>[,;]|\\(?:q?quad|implies|iff|Rightarrow|Leftrightarrow)\b)|\\."
)


def marked(passages: Sequence[Passage], findings: Sequence[Finding]) -> Iterator[Block]:
    """Every display, and every other formula with a finding, under the headings that have any."""
    own: dict[int, list[Finding]] = {}
    for finding in findings:
        own.setdefault(id(finding._passage), []).append(finding)
    heading, file = "", ""
    for passage in passages:
        if passage.kind == "heading":
            heading = " ".join(passage.text.split())[:_WORDS]
        elif passage.kind == "maths" and (passage.display or id(passage) in own):
            if passage.file_at() != file:
                file = passage.file_at()
                yield Paragraph(["In ", Code(os.path.basename(file)), ":"] if file else "In the main file:")
            if heading:
                yield Paragraph(Strong(heading))
                heading = ""
            if lines := list(_lines(passage, own.get(id(passage), []))):
                yield Equations(lines)


def _lines(passage: Passage, findings: Sequence[Finding]) -> Iterator[Line]:
    text, label = passage.text, ""
    at: dict[int, Finding] = {}
    for finding in sorted(findings, key=lambda finding: finding.status in ("wrong", "undecided")):
        at[finding._span[0]] = finding  # the gravest of those at one place
    for start, end in passage.rows:
        if start and (gap := _GAP.match(text, start, end)):
            start = gap.end()
        cuts = sorted(k for k in at if start <= k < end)
        if not cuts and (tab := text.find("&", start, end)) >= 0 and r"\begin" not in text[start:tab]:
            cuts = [tab]
        before = text[start : cuts[0]] if cuts else ""
        for k, stop in pairwise([*(cuts or [start]), end]):
            mark, left = at.get(k), vetted(before)
            sign, rest = relation(text[k:stop])
            own, before = _apart(rest) if stop < end else (rest, "")
            if (right := vetted(own)).latex or mark:
                number = str(passage.line_at(stop - len(text[k:stop].lstrip())))
                status = None if mark is None or mark.status == "skipped" else mark.status
                yield Line(right, left if left.latex else None, sign, _reason(mark), status, number * (number != label))
                label = number


def _apart(between: str) -> tuple[str, str]:
    r"""What stands between two relations, as the end of one statement and the start of the next, if it is two.

    >>> _apart(r"f(a, b), \quad c"), _apart("f(a, b)")
    (('f(a, b), \\quad', ' c'), ('f(a, b)', ''))
    """
    depth, cut = 0, len(between)
    for found in _PARTS.finditer(between):
        depth += bool(found["opens"]) - bool(found["closes"])
        if found["divides"] and not depth and between[found.end() :].strip(" &\n"):
            cut = found.end()
    return between[:cut], between[cut:]


def _reason(finding: Finding | None) -> Text:
    if finding is None or finding.status in ("proved", "tested"):
        return ""
    if finding.condition and finding.condition not in finding.message:
        return [*said(finding.message), " It holds if ", *said(finding.condition), "."]
    return said(finding.message)
