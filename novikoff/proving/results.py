"""What `prove` returns, and the list of theorems."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeGuard

from novikoff.documents.maths.linear import linear
from novikoff.documents.model import Code, Document, Heading, Paragraph, Table, Text
from novikoff.files import FilePath, read_text
from novikoff.homework.report.vetting import vetted
from novikoff.homework.sources import format_of, passages_in
from novikoff.homework.sources.includes import Library
from novikoff.learning.progress import progress_bar
from novikoff.learning.shown import OnPoints
from novikoff.proving import at_work, textbook
from novikoff.proving.finding import source_in
from novikoff.proving.source import Source
from novikoff.results import Result
from outcomes.errors import InputError
from outcomes.room import room
from outcomes.status import Status
from proofs.library import THEOREMS, text_of
from proofs.library.checking import Checked, check
from proofs.library.instances import instance
from proofs.library.script import Entry
from proofs.library.squeeze import Squeeze, squeeze

if TYPE_CHECKING:
    import matplotlib.figure

_ON_DATA = {"novikoff": False, "novikoff-offset": True}  # whether the run has an offset


@dataclass(frozen=True)
class ProofStep:
    """A hypothesis or a step, in plain text. Line 2 of the calculation numbered 3 has the label `3.2`."""

    label: str
    formula: str
    reason: str


@dataclass(frozen=True, eq=False)
class Proof(OnPoints):
    """A theorem and its proof, checked. `run` shows it at work, if points were given."""

    name: str
    title: str
    status: Status
    hypotheses: tuple[ProofStep, ...]
    conclusions: tuple[str, ...]
    steps: tuple[ProofStep, ...]
    run: Squeeze | None
    _checked: Checked = field(repr=False)
    _text: Source = field(repr=False)

    def __bool__(self) -> bool:
        return self.status == "proved"

    @property
    def exit_code(self) -> int:
        return super().exit_code if self.run is None or self.run.converged else 1

    def document(self) -> Document:
        checked = self._checked
        blocks = [*textbook.statement(checked), *textbook.argument(self._text, checked), *textbook.findings(checked)]
        verdict = "the kernel has just checked every line, for all dimensions and all values."
        blocks.append(Paragraph(verdict if self else "This is not yet a proof.", self.status))
        if self.name not in THEOREMS:
            return Document(self.title, [*blocks, *textbook.guesses(checked)])
        if self.run is None:
            return Document(self.title, [*blocks, textbook.example(checked, instance(self.name, checked))])
        reading = [Paragraph(self._source.reading)] if self._source else []
        shown = at_work.blocks(self.run, self.first)
        return Document(self.title, [*blocks, Heading("The proof at work"), *reading, *shown])

    def to_json(self) -> dict[str, Any]:
        found = super().to_json()
        for stage in found["run"]["stages"] if self.run else []:
            stage["point"] = None if stage["point"] is None else stage["point"] + self.first
        return found

    def figure(self) -> matplotlib.figure.Figure:
        """The length of theta after each update, between the two bounds of the proof."""
        if self.run is None:
            raise InputError("there is nothing to plot without points", hint='Call prove("novikoff", X, y).')
        return at_work.draw(self.run)


@dataclass(frozen=True)
class Catalogue(Result):
    """The names of the theorems, with what each says."""

    theorems: tuple[str, ...]

    @property
    def exit_code(self) -> int:
        return 0

    def document(self) -> Document:
        rows: list[list[Text]] = []
        for name in self.theorems:
            conclusion = _from_library(name).script(name).having("concludes")[0]
            rows.append([Code(name), THEOREMS[name], vetted(conclusion.text)])
        how = Paragraph(["Read one, with its hypotheses: ", Code("novikoff prove NAME")])
        return Document("Theorems", [Table(["name", "what it says", "conclusion"], rows), how])


def theorems() -> list[str]:
    """The names that `prove` takes.

    >>> theorems()[:2]
    ['cauchy-schwarz', 'novikoff']
    """
    return list(THEOREMS)


def catalogue() -> Catalogue:
    """The theorems as a table."""
    return Catalogue(tuple(THEOREMS))


@room
def prove(name: FilePath, X: Any = None, y: Any = None, *, offset: bool = False, progress: bool = True) -> Proof:
    """Check the proof of a theorem of the library, or the one in a file.

    With points X and labels y, also show Novikoff's proof at work on them.
    `offset` turns `novikoff` into `novikoff-offset`. `progress` allows a bar, on a terminal, in a long run.

    >>> proof = prove("novikoff")
    >>> proof.status, proof.conclusions
    ('proved', ('K <= (R/gamma)^2',))
    >>> prove("novikoff", [[1, 2], [-1, -1], [1, -2]], [1, 1, -1]).run.updates
    13
    """
    with_data = X is not None or y is not None
    if is_file(name):
        if with_data or offset:
            raise InputError(f"{os.fspath(name)} takes no data and no offset", hint="Only novikoff does.")
        name = os.fspath(name)
        source = source_in(passages_in(read_text(name), format_of(name), Library(name)), name)
    else:
        source = _from_library(name := theorem_named(name, offset, with_data))
    if (X is None) != (y is None):
        raise InputError("give both the points X and their labels y")
    checked = _checked(name, text_of(name)) if name in THEOREMS else check(source.script(name))
    with progress_bar(progress) as tell:
        return _proof(name, source, checked, None if X is None else squeeze(X, y, _ON_DATA[name], tell))


@room
def prove_text(text: str, format: str = "") -> Proof:
    """The same for a theorem and proof that are given as text. `format` is tex, md or txt; else the text decides."""
    source = source_in(passages_in(text, format), "the text")
    return _proof("", source, check(source.script("the text")), None)


def _proof(name: str, source: Source, checked: Checked, run: Squeeze | None) -> Proof:
    script = checked.script
    hypotheses = tuple(
        ProofStep(h.label, _plain(h.text), " ".join(h.notes).replace("$", "").strip()) for h in script.having("assumes")
    )
    steps = tuple(step for entry in source.text if isinstance(entry, Entry) for step in _steps(entry, checked))
    conclusions = tuple(_plain(entry.text) for entry in script.having("concludes"))
    return Proof(name, script.title, checked.status, hypotheses, conclusions, steps, run, checked, source)


def is_file(name: object) -> TypeGuard[FilePath]:
    """No theorem's name has a suffix."""
    return isinstance(name, os.PathLike) or (isinstance(name, str) and bool(Path(name).suffix))


def _from_library(name: str) -> Source:
    return _read(name, text_of(name))


@cache
def _read(name: str, text: str) -> Source:
    return source_in(passages_in(text, "md"), name)


@cache
def _checked(name: str, text: str) -> Checked:
    return check(_read(name, text).script(name))


def _steps(entry: Entry, checked: Checked) -> Iterator[ProofStep]:
    lines, left = list(textbook.lines(entry, checked.steps[entry])), ""
    for k, line in enumerate(lines, start=1):
        formula = f"{line.left.latex if line.left else left} {line.relation} {line.right.latex}"
        yield ProofStep(f"{entry.label}.{k}" if len(lines) > 1 else entry.label, _plain(formula), str(line.reason))
        left = line.right.latex


def theorem_named(name: object, offset: bool, with_data: bool) -> str:
    """The theorem that a user means, if it takes these options."""
    meant = name.strip().lower().replace("_", "-").replace(" ", "-") if isinstance(name, str) else ""
    if meant not in THEOREMS:
        close = get_close_matches(meant, THEOREMS, 1) or [known for known in THEOREMS if meant and meant in known]
        hint = f"Did you mean {close[0]}? " if close else ""
        raise InputError(f"there is no theorem called {name!r}", hint=f"{hint}The theorems: {', '.join(THEOREMS)}.")
    if (offset or with_data) and meant not in _ON_DATA:
        raise InputError(f"{meant} takes no {'data' if with_data else 'offset'}", hint="Only novikoff does.")
    return "novikoff-offset" if offset else meant


def _plain(formula: str) -> str:
    return linear(vetted(formula).latex, ascii=True)
