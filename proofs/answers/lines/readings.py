"""The plausible readings of one step. In a document a letter may have been given a new use without a word."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from outcomes.budget import budget
from outcomes.errors import InputError
from proofs.answers.lines.attempts import (
    Attempt,
    Link,
    Rules,
    derivatives,
)
from proofs.answers.lines.memory import Entry, Memory, written_in
from proofs.answers.lines.statements import spaced
from symbolic.formula import other_readings, read_claim, read_steps
from symbolic.reader import Given, Side, read_given
from symbolic.reader.grammar.syntax import letter_of
from symbolic.reader.grammar.words import GROUPINGS
from symbolic.reader.meaning.habits import is_bold
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.claims import Claim
from symbolic.terms.walk import nodes

MAX_READINGS = 6  # of the reader's other readings

_USUAL = (
    ("g", "g(z) = sigmoid(z)"),
    ("s", "s(z) = sigmoid(z)"),
    ("h_", "h_{0}(x) = sigmoid({0}^T x)"),
    ("h_", "h_{0}(x) = {0}^T x"),
)

View = Callable[[list[Entry]], list[Entry]]


class Readings:
    def __init__(self, link: Link, memory: Memory, rules: Rules) -> None:
        self.link, self.memory, self.rules = link, memory, rules
        self.entries = memory.relevant(link.sides)
        self.error: InputError | None = None  # of the best reading
        self.passed_over: list[Attempt] = []  # readings that are too lenient to prove a step
        self._parts = memory.readable(*link.sides)

    def views(self) -> Iterator[tuple[View, bool]]:
        """Less and less of what was said before, and whether a step that fails under it may be accused."""
        if not self.rules.is_document:
            yield list, True
            return
        yield self._with_free_variables, True
        yield (lambda entries: self._fresh(self._with_free_variables(entries))), True
        yield list, False
        yield self._without_definitions, False
        yield self._as_spelled, False
        yield self._recent, False

    def read(self, view: View = list) -> Attempt | None:
        """The step by itself."""
        entries = view(self.entries)
        try:
            with budget(self.rules.reading):
                claim = read_claim(self.link.sides, self.memory.given(entries))
        except InputError as error:
            self.error = self.error or error
            return None
        assert isinstance(claim.node, Claim)
        return Attempt(claim, claim.node, entries)

    def best(self) -> Attempt | None:
        return next(filter(None, (self.read(view) for view, is_best in self.views() if is_best)), None)

    def without_shapes(self) -> Attempt | None:
        """The step as it would be read if prose had given no name a shape."""
        return self.read(lambda entries: [e for e in entries if e.slot[0] != "shape" or not e.in_prose])

    def others(self) -> Iterator[Attempt]:
        """Those that the reader offers: numbers for vectors, a call for a product, a longer reach of a sum."""
        link, entries = self.link, self._fresh(self._with_free_variables(self.entries))
        any_layout = self.rules.any_layout or link.any_layout
        readings = other_readings(link.sides, self.memory.given(entries), any_layout=any_layout)
        for _ in range(MAX_READINGS):
            with budget(self.rules.reading):
                claim, note = next(readings, (None, ""))
            if claim is None or not isinstance(claim.node, Claim):
                return
            # Unless it was read so before, `d/dx (x + 1) x` is that of the product: else a lost term would pass.
            attempt = Attempt(claim, claim.node, entries, is_best=False, note=note)
            if note != GROUPINGS["near"] or note in link.read_as or derivatives(claim.node.children[-1]):
                yield attempt
            else:
                self.passed_over.append(attempt)

    def with_usual_functions(self, best: Attempt) -> Iterator[Attempt]:
        """A solution often differentiates the `g` or the `h_theta` that only its problem sheet defines."""
        called = {node.name for node in nodes(best.relation) if isinstance(node, FunctionSymbol)}
        for name, meaning in _USUAL if derivatives(best.relation) and not self.link.is_order else ():
            is_applied = any(re.search(rf"\b{name[0]} [('^_]", spaced(side)) for side in self.link.sides)
            is_denied = "sigmoid" not in meaning and "sigmoid" in self.memory.said_loosely("sigma")
            if name in called and is_applied and not is_denied and not self.memory.shape_of(name):
                text = meaning.format(best.claim.glossary.counters.get(name, "theta"))
                entries = self._fresh(best.entries)
                with suppress(InputError):
                    claim = read_claim(self.link.sides, self.memory.given(entries) + read_given(text))
                    assert isinstance(claim.node, Claim)
                    note = f"The text does not define {name.rstrip('_')}, so it is read as `{text}`."
                    yield Attempt(claim, claim.node, entries, is_best=False, note=note)

    def _with_free_variables(self, entries: list[Entry]) -> list[Entry]:
        """Without the definitions of what is differentiated by."""
        moving = {name.stem for part in self._parts for name in part.variables}
        return [e for e in entries if not any(defined.head.stem in moving for defined in e.given.defined.values())]

    def _without_definitions(self, entries: list[Entry]) -> list[Entry]:
        """Only those stay through which a name depends on what is differentiated by."""
        moving = {letter_of(name.stem).lower() for part in self._parts for name in part.variables}
        entries = self._with_free_variables(entries)
        defined = [entry for entry in entries if entry.slot[0] == "definition"]
        kept: list[Entry] = []
        while more := [entry for entry in defined if entry not in kept and entry.mentions & moving]:
            kept += more
            moving |= {letter_of(entry.name).lower() for entry in more}
        return [entry for entry in entries if entry.slot[0] != "definition" or entry in kept]

    def _as_spelled(self, entries: list[Entry]) -> list[Entry]:
        """Without what prose said of `X`, where the step has only `x_i`."""
        entries = self._with_free_variables(entries)
        names = [name for part in self._parts for name in written_in(part)]
        kept: list[Entry] = []
        while more := [e for e in entries if e not in kept and any(_stem(e) in (n.stem, n.full) for n in names)]:
            kept += more
            names += [name for entry in more for name in entry.names]
        return [entry for entry in entries if entry in kept or not entry.in_prose]

    def _recent(self, entries: list[Entry]) -> list[Entry]:
        """Without what prose said before this part."""
        return [e for e in self._without_definitions(entries) if not e.in_prose or e.part == self.memory.part]

    def _fresh(self, entries: list[Entry]) -> list[Entry]:
        """Without what an earlier section said, and the shapes of bold letters that are plain here."""
        written = {(name.stem, is_bold(name)) for part in self._parts for name in (*part.names, *part.variables)}

        def is_other(entry: Entry) -> bool:
            names = [declared.name for declared in entry.given.declared.values()]
            return any(is_bold(name) and (name.stem, True) not in written for name in names)

        return [entry for entry in entries if not entry.in_prose or not (entry.is_stale or is_other(entry))]


def _stem(entry: Entry) -> str:
    return next((defined.head.stem for defined in entry.given.defined.values()), entry.name)


def read_chain(sides: Sequence[Side], memory: Memory, rules: Rules) -> list[Attempt] | None:
    """Each step of a chain, with shapes that suit all its sides."""
    entries = memory.relevant(sides)
    given: Given = memory.given(entries)
    try:
        with budget(rules.reading):
            steps = read_steps(sides, given)
    except InputError:
        return None
    return [Attempt(step, step.node, entries) for step in steps if isinstance(step.node, Claim)]
