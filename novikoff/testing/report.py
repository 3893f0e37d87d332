"""What a checker found."""

from __future__ import annotations

from dataclasses import dataclass

from novikoff.testing.arrays import Inputs, written
from outcomes.status import Status, holds

_SHOWN = 400  # characters of one value in a message


@dataclass(frozen=True, eq=False)
class Report:
    """What a checker found. `counterexample` holds the inputs by name, and `test` and `adapter` are source to paste.

    `calling` says how the function was called and read, `law` is the one that broke, and `remarks` describe it.
    """

    status: Status
    summary: str
    tried: int
    counterexample: Inputs | None = None
    expected: str = ""
    got: str = ""
    fault: str = ""
    test: str = ""
    calling: str = ""
    law: str = ""
    remarks: tuple[str, ...] = ()
    adapter: str = ""

    @property
    def passed(self) -> bool:
        return holds(self.status)

    def __bool__(self) -> bool:
        return self.passed

    @property
    def details(self) -> str:
        """The inputs, what was expected and what came, a line each."""
        if self.counterexample is None:
            return ""
        lines = [f"{name} = {written(value)}" for name, value in self.counterexample.items()]
        lines += [f"expected: {self.expected}", f"got:      {self.got}"]
        return "\n".join(line if len(line) <= _SHOWN else f"{line[:_SHOWN]} ..." for line in lines)

    @property
    def message(self) -> str:
        """The whole report as plain text, for `assert report, report.message`."""
        parts = [self.summary, self.details, *(f"{label} {text}" for label, text in self._notes()), *self.remarks]
        return "\n\n".join(filter(None, [*parts, *(f"{title}:\n\n{source}" for title, source in self._sources())]))

    def _notes(self) -> list[tuple[str, str]]:
        law = "Broken law:" if self.status == "wrong" else "Why this is no verdict:"
        notes = [(law, self.law), ("Likely fault:", self.fault), ("Called as:", self.calling)]
        return [(label, text) for label, text in notes if text]

    def _sources(self) -> list[tuple[str, str]]:
        sources = [("A test to paste", self.test), ("An adapter to fill in and test", self.adapter)]
        return [(title, source) for title, source in sources if source]
