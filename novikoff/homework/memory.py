"""What a file has declared, defined and assumed so far."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from symbolic.reader import Given, Side
from symbolic.reader.declarations import SQUARE
from symbolic.reader.given import Defined
from symbolic.reader.syntax import Name, Syntax

ASSUMPTIONS_KEPT = 8


@dataclass(frozen=True)
class Assumption:
    """An equation that was stated and is no identity. Later steps may lean on it."""

    left: Side
    right: Side
    line: int


def _keys(name: str) -> frozenset[str]:
    """What a formula must spell if it uses a name: its letter in either case, and its numbers."""
    return frozenset([re.split(r"[_^]", name)[0].lower(), *re.findall(r"\d+", name)])


def _spelled(words: Iterable[str]) -> set[str]:
    """The keys that words hold. A run of letters may be one name, or several."""
    found: set[str] = set()
    for word in words:
        word = word.lower()
        if word.isdigit():
            found.add(word)
            continue
        found.update(word[a:b] for a in range(len(word)) for b in range(a + 1, min(len(word), a + 12) + 1))
    return found


def _mentioned(defined: Defined) -> set[str]:
    """The keys of every name in a definition, those of the functions that it calls included."""
    found: set[str] = set()
    stack: list[object] = [defined.body.root, *defined.parameters]
    while stack:
        part = stack.pop()
        if isinstance(part, Name):
            found |= _keys(part.full) | {script.lower() for script in part.lower}
        elif isinstance(part, Syntax):
            stack += [getattr(part, field.name) for field in fields(part) if field.name != "place"]
        elif isinstance(part, list | tuple):
            stack += part
    return found


@dataclass
class Memory:
    given: Given
    section: int = 0
    part: int = 0  # counts list items as well as headings
    defined_in: dict[str, int] = field(default_factory=dict)  # the part, for a definition made in the mathematics
    firm: dict[str, int | None] = field(
        default_factory=dict
    )  # the section of a name's `given`; None for the command line
    stale: set[str] = field(default_factory=set)  # names that only the prose of an earlier section declared
    opaque: set[str] = field(default_factory=set)  # names whose definitions could not be read
    seen: set[str] = field(default_factory=set)  # the names that this section has used
    assumptions: list[Assumption] = field(default_factory=list)
    _keys_of: dict[str, frozenset[str]] = field(default_factory=dict)

    def turn_page(self, is_heading: bool) -> None:
        self.part += 1
        if is_heading:
            self.section += 1
            self.stale.update(
                name
                for name in (*self.given.declared, *self.given.members, *self.given.defined)
                if name not in self.firm
            )
            self.seen.clear()
            self.assumptions.clear()

    def assume(self, assumption: Assumption) -> None:
        self.assumptions = [*self.assumptions, assumption][-ASSUMPTIONS_KEPT:]

    def declare(self, more: Given, in_prose: bool) -> None:
        """A name that is given a shape again starts afresh, but prose does not undo this section's `given`."""
        declared = dict(self.given.declared)
        for name, entry in more.declared.items():
            old = declared.get(name)
            is_firm = name in self.firm and self.firm[name] in (None, self.section)
            if old and entry.shape and not (is_firm and (in_prose or not old.shape)):
                declared[name] = replace(old, properties=frozenset())
            elif (
                old
                and entry.shape
                and not old.shape
                and (entry.shape[0] == entry.shape[1] or not old.properties & SQUARE)
            ):
                declared[name] = replace(old, shape=entry.shape)
        names = [*more.declared, *more.members, *more.defined]
        if not in_prose:
            self.firm.update(dict.fromkeys(names, self.section))
        self.defined_in.update(dict.fromkeys(more.defined, self.part if in_prose else -1))
        self.opaque.difference_update(names)
        self.stale.difference_update(names)
        self.given = replace(self.given, declared=declared) + more

    def fresh(self, given: Given) -> Given:
        """The declarations less the stale ones, for a formula that these do not fit."""

        def kept(table: Mapping[str, Any]) -> dict[str, Any]:
            return {name: entry for name, entry in table.items() if name not in self.stale}

        return replace(given, declared=kept(given.declared), members=kept(given.members), defined=kept(given.defined))

    def forget(self, name: str) -> None:
        self.given = without_definition(self.given, name)

    def _is_used(self, name: str, spelled: set[str]) -> bool:
        if name not in self._keys_of:
            self._keys_of[name] = _keys(name)
        return self._keys_of[name] <= spelled

    def relevant(self, sides: Iterable[Side]) -> Given:
        """The declarations that these sides may use. So a stale one spoils nothing, and a long file stays fast."""
        given = self.given
        spelled = _spelled({token.text for side in sides for token in side.tokens})
        used: set[str] = set()
        while more := [name for name in given.defined if name not in used and self._is_used(name, spelled)]:
            used.update(more)
            for name in more:
                spelled |= _mentioned(given.defined[name])
        declared = {
            name: entry
            for name, entry in given.declared.items()
            if self._is_used(name, spelled)
            or "subset" in entry.properties
            or any(f.stem.lower() in spelled for _, f in entry.families)
        }
        defined = {name: entry for name, entry in given.defined.items() if name in used}
        shapes = [entry.shape for entry in given.declared.values() if entry.shape]
        letters = given.letters.union(
            dim for shape in shapes for dim in shape if isinstance(dim, str) and "+" not in dim
        )
        return replace(given, declared=declared, defined=defined, letters=letters, notes=())


def without_definition(given: Given, name: str) -> Given:
    return replace(given, defined={other: entry for other, entry in given.defined.items() if other != name})
