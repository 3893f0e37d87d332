"""What `prove` returns, and the list of theorems."""

from __future__ import annotations

from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from novikoff.documents.maths.linear import linear
from novikoff.documents.model import Code, Document, Heading, Math, Paragraph, Table, Text
from novikoff.learning.progress import progress_bar
from novikoff.learning.shown import OnPoints
from novikoff.proving import at_work, textbook
from novikoff.results import Result
from outcomes.errors import InputError
from outcomes.status import Status
from proofs.library import THEOREMS
from proofs.library.calculus.terms import Term
from proofs.library.printing import latex
from proofs.library.replay import Checked, check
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
    """A theorem that the kernel has just accepted. `run` shows it at work, if points were given."""

    name: str
    title: str
    status: Status
    hypotheses: tuple[ProofStep, ...]
    conclusions: tuple[str, ...]
    steps: tuple[ProofStep, ...]
    run: Squeeze | None
    _checked: Checked = field(repr=False)

    def __bool__(self) -> bool:
        return self.status == "proved"

    @property
    def exit_code(self) -> int:
        return super().exit_code if self.run is None or self.run.converged else 1

    def document(self) -> Document:
        checked = self._checked
        verdict = "the kernel has just checked every line, for all dimensions and all values."
        blocks = [*textbook.statement(checked), *textbook.argument(checked), Paragraph(verdict, self.status)]
        if self.run is None:
            return Document(self.title, [*blocks, textbook.example(checked)])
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
    """Every theorem, each of them checked."""

    theorems: tuple[str, ...]
    status: Status
    _checked: tuple[Checked, ...] = field(repr=False)

    def document(self) -> Document:
        rows: list[list[Text]] = [
            [Code(checked.script.name), checked.script.summary, Math(latex(checked.conclusions[0]))]
            for checked in self._checked
        ]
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
    return Catalogue(tuple(THEOREMS), "proved", tuple(check(write()) for write in THEOREMS.values()))


def prove(name: str, X: Any = None, y: Any = None, *, offset: bool = False, progress: bool = True) -> Proof:
    """Check a theorem's proof. With points X and labels y, also show Novikoff's proof at work on them.

    `offset` turns `novikoff` into `novikoff-offset`. `progress` allows a bar, on a terminal, in a long run.

    >>> proof = prove("novikoff")
    >>> proof.status, proof.conclusions
    ('proved', ('K <= (R/gamma)^2',))
    >>> prove("novikoff", [[1, 2], [-1, -1], [1, -2]], [1, 1, -1]).run.updates
    13
    """
    name = theorem_named(name, offset, with_data=X is not None or y is not None)
    if (X is None) != (y is None):
        raise InputError("give both the points X and their labels y")
    checked = check(THEOREMS[name]())
    script = checked.script
    hypotheses = tuple(ProofStep(h.label, _plain(checked.claim(h.label)), h.why) for h in script.hypotheses)
    steps = tuple(ProofStep(s.label, _plain(checked.claim(s.label)), textbook.reason(s)) for s in script.steps)
    with progress_bar(progress) as tell:
        run = None if X is None else squeeze(X, y, _ON_DATA[name], tell)
    conclusions = tuple(map(_plain, checked.conclusions))
    return Proof(name, script.title, "proved", hypotheses, conclusions, steps, run, checked)


def theorem_named(name: str, offset: bool, with_data: bool) -> str:
    """The theorem that a user means, if it takes these options."""
    meant = name.strip().lower().replace("_", "-").replace(" ", "-") if isinstance(name, str) else ""
    if meant not in THEOREMS:
        close = get_close_matches(meant, THEOREMS, 1) or [known for known in THEOREMS if meant and meant in known]
        hint = f"Did you mean {close[0]}? " if close else ""
        raise InputError(f"there is no theorem called {name!r}", hint=f"{hint}The theorems: {', '.join(THEOREMS)}.")
    if (offset or with_data) and meant not in _ON_DATA:
        raise InputError(f"{meant} takes no {'data' if with_data else 'offset'}", hint="Only novikoff does.")
    return "novikoff-offset" if offset else meant


def _plain(claim: Term) -> str:
    return linear(latex(claim), ascii=True)
