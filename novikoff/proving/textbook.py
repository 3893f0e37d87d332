"""A checked proof, set out as a textbook would. The statement is rebuilt from the formulas that were read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import zip_longest
from typing import Any

import numpy as np

from novikoff.documents.inline import math, said
from novikoff.documents.model import Block, Bullets, Equations, Inline, Line, Math, Paragraph, Strong
from novikoff.homework.report.vetting import relation, vetted
from novikoff.proving.source import LEAD, PROVISO, Source, Words
from novikoff.verdicts import example as counterexample
from proofs.library.checking import Checked, Step
from proofs.library.instances import Instance
from proofs.library.script import Entry
from symbolic import printing
from symbolic.reader import split_chain
from symbolic.terms.claims import Relation


def statement(checked: Checked) -> list[Block]:
    """The names, every hypothesis, and the conclusions."""
    script = checked.script
    let = list(_listed([vetted(entry.text) for entry in script.having("declares")]))
    supposed = [line for entry in script.having("assumes") for line in lines(entry, ())]
    concluded = [line for entry in script.having("concludes") for line in lines(entry, (), _marks(checked, entry))]
    opening: list[Inline] = [Strong("Theorem."), *([" Let ", *let, "."] if let else [])]
    middle: list[Block] = [Equations(supposed), Paragraph("Then")] if supposed else []
    return [Paragraph([*opening, " Suppose that" if supposed else " Then" * bool(let)]), *middle, Equations(concluded)]


def _marks(checked: Checked, entry: Entry) -> list[Step]:
    return [step for step in checked.steps[entry] if step.failure is not None]


def argument(source: Source, checked: Checked) -> list[Block]:
    """The prose and the numbered lines, in turn."""
    blocks: list[Block] = []
    for part in source.text:
        if isinstance(part, Entry):
            before = blocks.pop() if blocks and isinstance(blocks[-1], Equations) else Equations([])
            assert isinstance(before, Equations)
            blocks.append(Equations([*before.lines, *lines(part, checked.steps[part], _marks(checked, part))]))
        elif any(not isinstance(words, str) or words.strip(" .,") for words in part):
            blocks.append(Paragraph(list(_sentences(part, is_first=not blocks))))
    return blocks if not blocks or isinstance(blocks[0], Paragraph) else [Paragraph(Strong("Proof.")), *blocks]


def _sentences(words: Words, is_first: bool) -> Iterator[Inline]:
    opening = str(words[0]).lstrip(" .,")
    lead = LEAD.match(opening)
    if is_first:
        yield Strong("Proof.")
        yield " "
    yield from [Strong(lead[1])] if lead else []
    yield opening[lead.end() :] if lead else opening
    yield from (part if isinstance(part, str) else vetted(part.text) for part in words[1:])


def reason(note: str, step: Step | None) -> str:
    """The author's few words, the rules that the kernel used, and the lines."""
    rules = [rule for rule in step.rules if rule.split()[-1] not in note] if step else []
    labels = sorted({entry.label for entry in step.cited if entry.label} if step else (), key=_place)
    return ", ".join(filter(None, [note, *rules, "by " * bool(labels) + ", ".join(f"({label})" for label in labels)]))


def _place(label: str) -> tuple[bool, int, str]:
    return label.isdigit(), len(label), label


def lines(entry: Entry, steps: Sequence[Step], failed: Sequence[Step] = ()) -> Iterator[Line]:
    """One for each relation of a chain. Any other statement is one line."""
    proviso = PROVISO.search(entry.text)
    text, tail = (entry.text[: proviso.start()], entry.text[proviso.start() :]) if proviso else (entry.text, "")
    sides = split_chain(text).sides
    signs = [relation(text[slice(*side.relation_span)])[0] for side in sides[1:]]
    notes = [note.replace("$", "") for note in entry.notes]
    if not signs or not all(signs) or any(side.relation in ("=>", "<=>") for side in sides):
        why = "; ".join(filter(None, (reason(n or "", s) for n, s in zip_longest(notes[: len(steps) or 1], steps))))
        status = failed[0].failure.status if failed and failed[0].failure is not None else None
        yield Line(vetted(entry.text), None, "", why, status, entry.label)
        return
    for k, (sign, side) in enumerate(zip(signs, sides[1:], strict=True)):
        step = steps[k] if len(steps) == len(signs) else None
        failure = step.failure if step else failed[0].failure if failed else None
        right = vetted(side.text + (rf"\quad {tail}" if tail and side is sides[-1] else ""))
        why = reason(notes[k] if k < len(notes) else "", step)
        start, label = (None, "") if k else (vetted(sides[0].text), entry.label)
        yield Line(right, start, sign, why, None if failure is None else failure.status, label)


def findings(checked: Checked) -> Iterator[Block]:
    """What is wrong with each line that is not proved, or with the statement."""
    for entry, step in checked.failures:
        assert step.failure is not None
        where = "The conclusion" if entry.role == "concludes" else f"({entry.label})" if entry.label else "A claim"
        point, values = counterexample(step.failure)
        yield Paragraph(
            [f"{where}, on line {entry.line}: ", math(step.claim), ". ", *said(step.failure.message)],
            step.failure.status,
        )
        yield from [Paragraph(["Counterexample: ", *point, ". There:" if values else "."])] * bool(point)
        yield from [Bullets(values)] * bool(values)
    yield from (Paragraph(said(verdict.message), verdict.status) for verdict in checked.verdicts if not verdict)


def guesses(checked: Checked) -> list[Block]:
    """How the names were read, if the statement leaves any to be guessed."""
    glossary = checked.glossary
    read = [*printing.readings(glossary, *checked.conclusions, *glossary.hypotheses), *glossary.notes]
    return [Bullets([said(sentence) for sentence in read])] if glossary.inferred or glossary.notes else []


def example(checked: Checked, found: Instance) -> Paragraph:
    """Numbers that meet the hypotheses, and what the conclusions then say."""
    values = [Math(f"{name} = {_value(value)}") for name, value in found.shown.items()]
    read = [
        Math(f" {relation(claim.sign)[0]} ".join(_value(found.of(side)) for side in claim.children))
        for claim in checked.conclusions
        if isinstance(claim, Relation)
    ]
    met = ". Every hypothesis holds, exactly, and we get " if checked.script.having("assumes") else ". We get "
    return Paragraph(
        [Strong("An instance."), f" Take {found.source}: ", *_listed(values, "; "), met, *_listed(read), "."]
    )


def _value(value: Any) -> str:
    if np.ndim(value) == 2:
        rows = (" & ".join(map(_value, row)) for row in value)
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"
    return f"[{', '.join(map(_value, value))}]" if np.ndim(value) else str(Fraction(np.asarray(value).item()))


def _listed(items: Sequence[Inline], comma: str = ", ") -> Iterable[Inline]:
    for place, item in enumerate(items):
        if place:
            yield " and " if place == len(items) - 1 else comma
        yield item
