"""A checked proof, set out as a textbook would. Every formula comes from the kernel's theorems."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import sympy

from novikoff.documents.model import Block, Equations, Inline, Line, Math, Paragraph, Strong
from proofs.library.calculus.terms import Symbol, Term, make
from proofs.library.evaluation import evaluate, key
from proofs.library.instances import instance
from proofs.library.printing import RELATIONS, declarations, latex, sides, sort_latex, unknowns
from proofs.library.replay import Checked
from proofs.library.script import Cite, Display, Prose, Step, cited


def statement(checked: Checked) -> list[Block]:
    """The unknowns, every hypothesis, and the conclusions."""
    script = checked.script
    declared = declarations([*checked.hypotheses, *checked.conclusions])
    let = _listed([Math(f"{', '.join(names)} {sort_latex(sort)}") for names, sort in declared])
    supposed = [_line(checked.claim(step.label), step.why, step.label) for step in script.hypotheses]
    concluded = [_line(checked.claim(label), meaning) for label, meaning in script.conclusions]
    opening: list[Inline] = [Strong("Theorem."), " Let ", *let, ". Suppose that" if supposed else ". Then"]
    middle: list[Block] = [Equations(supposed), Paragraph("Then")] if supposed else []
    return [Paragraph(opening), *middle, Equations(concluded)]


def argument(checked: Checked) -> list[Block]:
    """The prose and the numbered lines, in turn."""
    blocks: list[Block] = []
    for _, run in groupby(checked.script.text, type):
        parts = list(run)
        if lines := [line for part in parts if isinstance(part, Display) for line in _display(checked, part)]:
            blocks.append(Equations(lines))
        paragraphs: list[list[Inline]] = []
        for part in (part for part in parts if isinstance(part, Prose)):
            if part.lead or not paragraphs:
                lead = part.lead or ("" if blocks or paragraphs else "Proof.")
                paragraphs.append([Strong(lead)] if lead else [])
            paragraphs[-1] += [*[" "] * bool(paragraphs[-1]), *_sentence(checked, part)]
        blocks += map(Paragraph, paragraphs)
    return blocks


def reason(step: Step) -> str:
    """The author's few words, and the labels that the kernel was given."""
    labels = sorted(set(cited(step.by)), key=lambda label: (label.isdigit(), len(label), label))
    by = "by " + ", ".join(f"({label})" for label in labels) if labels else ""
    return ", ".join(filter(None, [step.why, by]))


def _display(checked: Checked, display: Display) -> Iterator[Line]:
    steps = {step.label: step for step in checked.script.steps}
    for place, label in enumerate(display.lines):
        left, relation, right = sides(checked.claim(label), checked.script.shorthand)
        start, number = (None, "") if place else (Math(left), display.label)
        yield Line(Math(right), start, relation, reason(steps[label]), label=number)


def _line(claim: Term, meaning: str, label: str = "") -> Line:
    left, relation, right = sides(claim)
    return Line(Math(right), Math(left), relation, meaning, label=label)


def _sentence(checked: Checked, prose: Prose) -> Iterator[Inline]:
    shorthand = checked.script.shorthand
    definitions = {make("=", name, term) for term, name in shorthand.items()}
    first, *rest = prose.template.split("{}")
    yield first
    for piece, words in zip(prose.pieces, rest, strict=True):
        yield (
            f"({piece.label})"
            if isinstance(piece, Cite)
            else Math(latex(piece, {} if piece in definitions else shorthand))
        )
        yield words


def example(checked: Checked) -> Paragraph:
    """Numbers that meet the hypotheses, and what the conclusions then say."""
    found = instance(checked)
    places = unknowns([*checked.hypotheses, *checked.conclusions])
    names = {key(place.leaf): latex(place) for place in reversed(places) if isinstance(place.leaf, Symbol)}
    values = [Math(f"{names[name]} = {_value(found.values[name])}") for name in found.shown]
    read = [
        Math(f" {RELATIONS[claim.op]} ".join(_value(evaluate(side, found.values)) for side in claim.parts))
        for claim in checked.conclusions
    ]
    met = ". Every hypothesis holds, exactly, and we get " if checked.hypotheses else ". We get "
    return Paragraph(
        [Strong("An instance."), f" Take {found.source}: ", *_listed(values, "; "), met, *_listed(read), "."]
    )


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(map(_value, value.values()))
    if np.ndim(value) == 2:
        rows = (" & ".join(map(_value, row)) for row in value)
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"
    if np.ndim(value):
        return f"[{', '.join(map(_value, value))}]"
    return str(sympy.latex(sympy.S.One * value, fold_short_frac=True)).replace("- ", "-")


def _listed(items: Sequence[Inline], comma: str = ", ") -> Iterable[Inline]:
    for place, item in enumerate(items):
        if place:
            yield " and " if place == len(items) - 1 else comma
        yield item
