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
        # A row may open with the gap that ends the one before, as in \\[2pt].
        start += len(found[0]) if start and (found := re.match(r"\*?\[[^\]]*(?:pt|ex|em|mm)\]", text[start:end])) else 0
        cuts = sorted(k for k in at if start <= k < end)
        if not cuts:
            cuts = [start + found.start() for found in [re.search("&", text[start:end])] if found]
            cuts = cuts * (r"\begin" not in text[start : cuts[0]] if cuts else 0)
        left = vetted(text[start : cuts[0]]) if cuts else None
        for k, stop in pairwise([*(cuts or [start]), end]):
            mark = at.get(k)
            sign, rest = relation(text[k:stop])
            right = vetted(rest)
            if right.latex or mark:
                number = str(passage.line_at(k + len(text[k:stop]) - len(text[k:stop].lstrip())))
                status = None if mark is None or mark.status == "skipped" else mark.status
                yield Line(
                    right,
                    left if left and left.latex else None,
                    sign,
                    _reason(mark),
                    status,
                    number * (number != label),
                )
                label = number
            left = None


def _reason(finding: Finding | None) -> Text:
    if finding is None or finding.status in ("proved", "tested"):
        return ""
    if finding.condition and finding.condition not in finding.message:
        return [*said(finding.message), " It holds if ", *said(finding.condition), "."]
    return said(finding.message)
