"""What a file has declared and defined so far. A formula pays only for the names that it may use."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import Any

from outcomes.errors import InputError
from symbolic.reader import Given, Side, read_macros
from symbolic.reader.grammar.declarations import SQUARE, parse_given
from symbolic.reader.grammar.given import Declared, Defined, size_letters
from symbolic.reader.grammar.syntax import Name, Syntax
from symbolic.reader.lexing.macros import expand
from symbolic.reader.lexing.tokens import tokenize

Entries = dict[str, tuple[Declared | None, Defined | None]]

_ALWAYS = ""  # a key that every formula spells


def _keys(name: str) -> frozenset[str]:
    """What a formula must spell if it uses a name: its letter in either case, and its numbers."""
    return frozenset([re.split(r"[_^]", name)[0].lower(), *re.findall(r"\d+", name)])


def _spelled(words: Iterable[str]) -> set[str]:
    """The keys that words hold. A run of letters may be one name, or several."""
    found = {_ALWAYS}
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


def _entries(given: Given, names: Iterable[str]) -> Entries:
    return {name: (given.declared.get(name), given.defined.get(name)) for name in names}


def _is_oblong(entry: Declared) -> bool:
    return entry.shape is not None and entry.shape[0] != entry.shape[1]


class Memory:
    def __init__(self, given: Given) -> None:
        self.common = Given()  # all but the declared and the defined names
        self.declared: dict[str, Declared] = {}
        self.defined: dict[str, Defined] = {}
        self.section = 0
        self.part = 0  # counts list items as well as headings
        self.defined_in: dict[str, int] = {}  # the part, for a definition made in the mathematics
        self.firm: dict[str, int | None] = {}  # the section of a name's `given`; None for the command line
        self.opaque: set[str] = set()  # names whose definitions could not be read
        self.seen: set[str] = set()  # the names that this section has used
        self.constants: set[str] = set()  # the names that this section has defined as one number
        self._said_in: dict[str, int] = {}  # the section that last spoke of a name
        self._rank: dict[str, int] = {}  # the order in which names came
        self._by_key: dict[str, dict[str, frozenset[str]]] = defaultdict(dict)  # each name, under its rarest key
        self._undo: list[Entries] = []
        self.declare(given, in_prose=False)
        self.firm = dict.fromkeys(self.firm)

    def turn_page(self, is_heading: bool) -> None:
        self.part += 1
        if is_heading:
            for name in self.constants if self.section else ():
                self.forget(name)
            self.section += 1
            self.seen.clear()
            self.constants.clear()

    def learn_macros(self, text: str) -> None:
        self.common = replace(self.common, macros=read_macros(text, self.common.macros))

    def take(self, text: str, in_prose: bool, for_now: bool = False) -> InputError | None:
        """Declare what a text does, or give what is wrong with it."""
        macros = self.common.macros
        try:
            known = self._spelled_by(token.text for token in expand(tokenize(text), macros)[0])
            self.declare(parse_given(text, macros, known.vocabulary), in_prose, for_now)
        except InputError as error:
            return error
        return None

    def end_sentence(self) -> None:
        """Take back what was declared for now."""
        while self._undo:
            self._store(self._undo.pop())

    def declare(self, more: Given, in_prose: bool, for_now: bool = False) -> None:
        """A name that is given a shape again starts afresh, but prose does not undo this section's `given`."""
        names = [*more.declared, *more.members, *more.defined]
        stems = [family.stem.lower() for entry in more.declared.values() for _, family in entry.families]
        touched = {*names, *(name for stem in stems for name in self._by_key[stem])}
        before = self._of(touched)
        if for_now:
            self._undo.append(_entries(before, touched))
        declared = dict(before.declared)
        for name, entry in more.declared.items():
            if not (old := declared.get(name)):
                continue
            if not entry.shape:
                if entry.properties & SQUARE and _is_oblong(old):
                    del declared[name]
                continue
            is_firm = name in self.firm and self.firm[name] in (None, self.section)
            if not (is_firm and (in_prose or not old.shape)):
                declared[name] = replace(old, properties=frozenset())
            elif not old.shape and (entry.shape[0] == entry.shape[1] or not old.properties & SQUARE):
                declared[name] = replace(old, shape=entry.shape)
        after = replace(before, declared=declared) + more
        sizes = size_letters(dim for entry in more.declared.values() for dim in entry.shape or ())
        self.common = replace(after, declared={}, defined={}, letters=after.letters | sizes, notes=())
        for name in names:
            self._rank.setdefault(name, len(self._rank))
        self._store(_entries(after, touched))
        if not in_prose:
            self.firm.update(dict.fromkeys(names, self.section))
        self.defined_in.update(dict.fromkeys(more.defined, self.part if in_prose else -1))
        self._said_in.update(dict.fromkeys(names, self.section))
        self.opaque.difference_update(names)
        self.constants.difference_update(names)

    def _store(self, entries: Entries) -> None:
        for name, (declared, defined) in entries.items():
            self.declared.pop(name, None)
            self.defined.pop(name, None)
            keys = _keys(name)
            self._by_key[min(keys, key=lambda key: (not key.isdigit(), -len(key), key))][name] = keys
            if defined:
                self.defined[name] = defined
            if declared:
                self.declared[name] = declared
                subset = [_ALWAYS] * ("subset" in declared.properties)
                for key in (*subset, *(family.stem.lower() for _, family in declared.families)):
                    self._by_key[key][name] = frozenset()

    def is_oblong(self, name: str) -> bool:
        """Whether this section has given the name a shape that is not square."""
        return name in self.declared and self._said_in[name] == self.section and _is_oblong(self.declared[name])

    def forget(self, name: str) -> None:
        self.defined.pop(name, None)

    def fresh(self, given: Given) -> Given:
        """The declarations less those that only the prose of an earlier section made."""

        def kept(table: Mapping[str, Any]) -> dict[str, Any]:
            return {n: entry for n, entry in table.items() if n in self.firm or self._said_in.get(n) == self.section}

        return replace(given, declared=kept(given.declared), members=kept(given.members), defined=kept(given.defined))

    def relevant(self, sides: Iterable[Side]) -> Given:
        """The declarations that these sides may use. So a stale one spoils nothing, and a long file stays fast."""
        return self._spelled_by(token.text for side in sides for token in side.tokens)

    def _spelled_by(self, words: Iterable[str]) -> Given:
        spelled, used = _spelled(set(words)), set[str]()
        while more := {
            name
            for key in spelled & self._by_key.keys()
            for name, keys in self._by_key[key].items()
            if keys <= spelled and name not in used
        }:
            used |= more
            spelled = spelled.union(*(_mentioned(self.defined[name]) for name in more if name in self.defined))
        return self._of(used)

    def _of(self, names: set[str]) -> Given:
        ordered = sorted(names & self._rank.keys(), key=self._rank.__getitem__)
        declared = {name: self.declared[name] for name in ordered if name in self.declared}
        defined = {name: self.defined[name] for name in ordered if name in self.defined}
        return replace(self.common, declared=declared, defined=defined)


def without_definition(given: Given, name: str) -> Given:
    return replace(given, defined={other: entry for other, entry in given.defined.items() if other != name})
