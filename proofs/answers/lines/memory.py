"""What has been declared, defined and assumed so far, and until when. A step pays only for the names that it uses."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from outcomes.errors import InputError
from proofs.answers.lines.statements import is_zero, spelling
from symbolic.reader import Given, Side
from symbolic.reader.grammar.chance_given import Assumed
from symbolic.reader.grammar.declarations import SQUARE, parse_given
from symbolic.reader.grammar.given import size_letters
from symbolic.reader.grammar.parser import parse
from symbolic.reader.grammar.patterns import essence
from symbolic.reader.grammar.syntax import Name, Parsed, letter_of
from symbolic.reader.lexing.macros import expand
from symbolic.reader.lexing.tokens import Token, tokenize
from symbolic.terms.claims import Relation
from symbolic.terms.shapes import SCALAR

Kind = Literal["shape", "property", "hypothesis", "definition"]
Slot = tuple[Kind, str, str]

ITEM, THOUGHT = 10, 100  # the levels of scopes below the headings' 1 to 6: list items by depth, and a train of thought
ARRAY, FUNCTION, NO_SIGMOID = "an array", "a function", "no sigmoid"  # what prose may say loosely of a name
MAX_FACTS = 40  # the newest are kept

_ALWAYS = ""  # a key that every formula spells


@dataclass(eq=False)
class Scope:
    level: int
    entries: list[Entry] = field(default_factory=list)
    is_open: bool = True


@dataclass(eq=False)
class Entry:
    """One thing said of one name."""

    slot: Slot
    given: Given
    line: int
    scope: Scope
    keys: frozenset[str]  # what a formula must spell to need it
    mentions: frozenset[str] = frozenset()  # the keys that it needs in its turn
    in_prose: bool = True
    part: int = 0
    order: int = 0
    is_second: bool = False  # of a definition that has taken the place of another
    has_rival: bool = False  # of a definition that is listed beside another, so that later lines may mean either
    limits: tuple[Relation, ...] = ()  # of a definition that is given only for some values of its parameters

    @property
    def name(self) -> str:
        return self.slot[1]

    @cached_property
    def names(self) -> list[Name]:
        """Those that its definition or its hypotheses use."""
        parts = [*(defined.body for defined in self.given.defined.values()), *self.given.hypotheses]
        return [name for part in parts for name in written_in(part)]

    @property
    def is_stale(self) -> bool:
        """Whether it is carried over from a section that has ended."""
        return not self.scope.is_open


@dataclass(eq=False)
class Fact:
    """A relation that was assumed, solved for or shown."""

    left: Side
    right: Side
    line: int
    names: frozenset[str]
    scope: Scope
    thread: int = -1  # the run of rows or arrows that it belongs to
    is_sound: bool = True  # false for a line that was found wrong
    accuses: bool = True  # false where a later line may follow from a wrong one in its place
    is_shown: bool = False
    is_general: bool = False  # said of every index
    value_of: str = ""  # the name to which it gives a number
    thought: int = 0


def stems(parsed: Parsed) -> frozenset[str]:
    return frozenset(name.stem for name in (*parsed.names, *parsed.variables))


def written_in(parsed: Parsed) -> list[Name]:
    """All the names of a formula, with those that it calls or describes."""
    called = (getattr(part, key, None) for part in parsed.parts for key in ("name", "subject"))
    return [*parsed.names, *parsed.variables, *(name for name in called if isinstance(name, Name))]


def _laws(given: Given) -> dict[Hashable, Hashable]:
    """Each distribution, by what has it and on what condition."""
    drawn = (root for said in given.hypotheses if isinstance(root := said.root, Assumed) and root.word == "drawn")
    return {essence([root.subjects, root.given]): essence(root.law) for root in drawn}


def _related(given: Given) -> set[str]:
    """The names that are said to be independent of each other, or to share a distribution."""
    said = (root for each in given.hypotheses if isinstance(root := each.root, Assumed))
    subjects = (
        name for root in said if root.word in ("independent", "alike") for group in root.subjects for name in group
    )
    return {name.stem for name in subjects if isinstance(name, Name)}


def _keys(name: str) -> frozenset[str]:
    """What a formula must spell if it uses a name: its letter in either case, and its numbers."""
    return frozenset([letter_of(name).lower(), *re.findall(r"\d+", name)])


def _spelled(tokens: Iterable[Token]) -> set[str]:
    """The keys that tokens hold. A run of letters may be one name, or several."""
    found = {_ALWAYS}
    for kind, word in {(token.kind, token.text.lower()) for token in tokens}:
        found.add(word)
        if kind == "letters":
            found.update(word[a:b] for a in range(len(word)) for b in range(a + 1, min(len(word), a + 12) + 1))
    return found


def _mentioned(*parts: Parsed) -> frozenset[str]:
    names: list[Name] = [name for part in parts for name in written_in(part)]
    return frozenset(key for name in names for key in (*_keys(name.full), *map(str.lower, name.lower)))


def _is_used(entry: Entry, names: Sequence[Name]) -> bool:
    """Whether formulas use a name as it is written. An `x_i` may be a row of `X`, and an `X` be made of such."""
    if not entry.keys or not entry.in_prose:
        return True
    heads = [defined.head for defined in entry.given.defined.values()]
    own = letter_of(heads[0].stem if heads else entry.name)
    if heads:
        is_fixed = bool(heads[0].scripts) and heads[0].full == entry.name and not heads[0].scripts[0].islower()
        return any(
            name.stem == heads[0].stem and (not is_fixed or name.full == entry.name or "".join(name.scripts).islower())
            for name in names
        )
    is_member = entry.slot[2].startswith("members")
    return any(
        own in (letter := letter_of(name.stem), *name.lower)
        or (own.lower() == letter.lower() and (name.scripts or is_member))
        for name in names
    )


class Memory:
    def __init__(self, given: Given) -> None:
        self.base = given  # what the caller declares holds throughout
        self.scopes = [Scope(0)]
        self.entries: list[Entry] = []  # all that was ever said, in order
        self.facts: list[Fact] = []
        self.part = self.thought = 0  # the first counts headings and list items
        self.gap = 0  # the last line that was not understood
        self.revised = 0  # the last line whose words may have changed a definition
        self.unread_case = -1  # the last train of thought that is about a case which was not understood
        self._slots: dict[Slot, list[Entry]] = {}  # of each, the last counts
        self._by_key: dict[str, dict[Slot, None]] = defaultdict(dict)
        self._shared: dict[str, set[Slot]] = defaultdict(set)  # what is kept under another name, and said of this too
        self._suspended: list[Entry | Fact] = []
        self._passing = Scope(THOUGHT)
        self._unread: dict[str, tuple[int, Scope]] = {}
        self._loosely: dict[str, tuple[frozenset[str], Scope]] = {}
        self.used: set[str] = set()  # the letters of earlier statements
        self.valued: set[str] = set()  # the letters that any part of the text has given a number
        self._spoken: dict[str, Scope] = {}
        self._parsed: dict[tuple[Token, ...], Parsed | InputError] = {}  # until the next declaration
        self._givens: dict[tuple[Entry, ...], Given] = {}  # the same

    def scope(self, passing: bool = False) -> Scope:
        return self._passing if passing else self.scopes[-1]

    def section(self) -> Scope:
        """The scope of what outlasts its list item."""
        return next(scope for scope in reversed(self.scopes) if scope.level < ITEM)

    def lasting(self, passing: bool) -> Scope:
        """The scope of a declaration: its train of thought if it is made in passing, and else its section."""
        return self._passing if passing else self.section()

    def begin(self, level: int, is_problem: bool = False) -> None:
        """Start a section or an item. Shapes and functions of those that end are carried over, unless to a problem."""
        self.next_thought()
        self.part += 1
        while self.scopes[-1].level >= level:
            self._close(self.scopes.pop(), carry=True)
        if is_problem:
            for entries in self._slots.values():
                entries[:] = [e for e in entries if not (e.is_stale and e.slot[0] == "definition")]
            self._unread = {name: found for name, found in self._unread.items() if found[1].is_open}
        self.scopes.append(Scope(level))

    def next_thought(self) -> None:
        self.thought += 1
        self._close(self._passing, carry=False)
        self._passing = Scope(THOUGHT)
        for said in (said for said in self._suspended if said.scope.is_open):
            if isinstance(said, Entry):
                self._slots[said.slot].insert(0, said)
            else:
                self.facts.insert(0, said)
        self._suspended.clear()

    def _close(self, scope: Scope, carry: bool) -> None:
        scope.is_open = False
        self.facts = [fact for fact in self.facts if fact.scope.is_open]
        for entry in scope.entries:
            is_function = any(defined.parameters for defined in entry.given.defined.values())
            is_carried = entry.slot[0] == "shape" or (
                carry and (is_function or (entry.given.defined and scope.level >= ITEM))
            )
            if not is_carried and entry in (entries := self._slots[entry.slot]):
                entries.remove(entry)

    def parse(self, text: str) -> Given:
        """The declarations in a text, which may use the names so far."""
        macros = self.base.macros
        return parse_given(text, macros, self._given(self._needed(expand(tokenize(text), macros)[0])).vocabulary)

    def declare(self, more: Given, line: int, scope: Scope | None = None, afresh: bool = False) -> None:
        """Remember declarations, for good if they have no scope. A name that gets another shape starts afresh."""
        in_prose, scope = scope is not None, scope or self.scopes[0]
        self._parsed.clear()
        self._givens.clear()
        self.base += Given(
            indices=more.indices,
            letters=more.letters | size_letters(dim for entry in more.declared.values() for dim in entry.shape or ()),
            differential=more.differential,
            macros=more.macros,
        )

        def put(slot: Slot, given: Given, keys: frozenset[str], mentions: frozenset[str] = frozenset()) -> None:
            home = self.section() if in_prose and slot[0] == "shape" else scope
            self._put(Entry(slot, given, line, home, keys, mentions, in_prose, self.part))

        laws = _laws(more) if in_prose else {}
        for name in sorted(more.random) if laws else ():
            known = self.laws_of(name)
            if any(known.get(subject, law) != law for subject, law in laws.items()):
                self.retract(name, everything=True)  # with another distribution it is another variable
        for name, declared in more.declared.items():
            old = self.shape_of(name)
            shape = old.given.declared[name].shape if old and name in old.given.declared else None
            if declared.shape or declared.families:
                declared = replace(declared, shape=declared.shape or shape)
                differs = shape not in (None, declared.shape)
                is_oblong = declared.shape is not None and len({*declared.shape} - {1}) > 1  # so it is not symmetric
                is_label = any(self._last(("property", name, quality)) for quality in ("signs", "binary"))
                if (
                    afresh
                    or (is_label and declared.shape == SCALAR and not declared.properties)
                    or differs
                    or (is_oblong and not old)
                    or not in_prose
                    or (old and old.scope is not self.section())
                ):
                    self.retract(name, everything=differs, firm_too=not in_prose)
                keys = frozenset() if declared.families or "subset" in declared.properties else _keys(name)
                put(("shape", name, ""), Given({name: replace(declared, properties=frozenset())}), keys)
            elif old and shape and shape[0] != shape[1] and declared.properties & SQUARE:
                self._slots[old.slot].clear()
            for quality in declared.properties:
                only = replace(declared, shape=None, families=(), properties=frozenset([quality]))
                put(("property", name, quality), Given({name: only}), _keys(name))
        for name, member in more.members.items():
            put(("shape", name, f"members{bool(member.shape)}"), Given(members={name: member}), _keys(name))
        for name, signature in more.functions.items():
            if signature.takes:
                self.retract(name, everything=True)
            put(("shape" if signature.takes else "property", name, ""), Given(functions={name: signature}), _keys(name))
        for name, defined in more.defined.items():
            mentions = _mentioned(defined.body).union(*(_keys(p.full) for p in defined.parameters))
            put(("definition", name, ""), Given(defined={name: defined}), _keys(name), mentions)
            self.introduce(parameter.stem for parameter in defined.parameters)
        for name in more.random:
            put(("hypothesis", name, ""), Given(random=frozenset([name])), _keys(name))
        if more.einstein:
            put(("property", "", ""), Given(einstein=True), frozenset())
        about: dict[tuple[str, str], list[Parsed]] = defaultdict(list)
        for stated in more.hypotheses:
            if names := [name.stem for name in written_in(stated)]:
                about[names[0], stated.root.place.source].append(stated)
        for (name, said), group in about.items():
            put(("hypothesis", name, said), Given(hypotheses=tuple(group)), _keys(name), _mentioned(*group))
        self.introduce([*more.declared, *more.members, *more.functions, *more.defined, *more.random])
        if more.random:  # the parameters of a distribution
            self.introduce(name.stem for stated in more.hypotheses for name in written_in(stated))

    def _put(self, entry: Entry) -> None:
        entries = self._slots.setdefault(entry.slot, [])
        entries[:] = [e for e in entries if not e.is_stale and e.scope.level < entry.scope.level] + [entry]
        entry.scope.entries.append(entry)
        entry.order = len(self.entries)
        self.entries.append(entry)
        rarest = min(entry.keys, key=lambda key: (not key.isdigit(), -len(key), key), default=_ALWAYS)
        self._by_key[rarest][entry.slot] = None
        for name in _related(entry.given):
            self._shared[name].add(entry.slot)

    def _about(self, name: str) -> Iterator[list[Entry]]:
        return (self._slots[slot] for key in _keys(name) for slot in self._by_key[key] if slot[1] == name)

    def said_of(self, name: str, with_definition: bool, firm_too: bool = False) -> list[Entry]:
        """The properties and the hypotheses that prose has given a name."""
        kinds = ("property", "hypothesis", *["definition"] * with_definition)
        slots = (*self._about(name), *(self._slots[slot] for slot in self._shared.get(name, ())))
        return [
            *dict.fromkeys(e for entries in slots for e in entries if e.slot[0] in kinds and (e.in_prose or firm_too))
        ]

    def retract(self, name: str, everything: bool = False, firm_too: bool = False) -> None:
        """Forget what prose has said of a name's properties, and with `everything` its definition and facts too."""
        self.forget(self.said_of(name, everything, firm_too), ())
        self.introduce([name])
        self.facts = [f for f in self.facts if not (name in f.names and (everything or len(f.names) == 1))]

    def forget(self, entries: Sequence[Entry], facts: Sequence[Fact], is_passing: bool = False) -> None:
        """Forget these for good, or only to the end of this train of thought."""
        for entry in entries:
            self._slots[entry.slot][:] = [other for other in self._slots[entry.slot] if other is not entry]
        self.facts = [fact for fact in self.facts if fact not in facts]
        self._suspended += [*entries, *facts] if is_passing else []
        for fact in () if is_passing else facts:
            fact.scope = Scope(THOUGHT, is_open=False)  # so that no row is drawn from it either

    def undefine(self, name: str) -> None:
        self._slots.get(("definition", name, ""), []).clear()

    def _last(self, slot: Slot) -> Entry | None:
        entries = self._slots.get(slot)
        return entries[-1] if entries else None

    def laws_of(self, name: str) -> dict[Hashable, Hashable]:
        """The distributions that prose has given a name or its members."""
        said = (entry for entries in self._about(name) for entry in entries if entry.in_prose)
        return {subject: law for entry in said for subject, law in _laws(entry.given).items()}

    def shape_of(self, name: str) -> Entry | None:
        return self._last(("shape", name, ""))

    def definition_of(self, name: str) -> Entry | None:
        return self._last(("definition", name, ""))

    def introduce(self, names: Iterable[str]) -> None:
        """Note that the text has spoken of these names, in words that were understood."""
        self._spoken.update(dict.fromkeys(map(letter_of, names), self.section()))

    def is_introduced(self, name: str) -> bool:
        scope = self._spoken.get(letter_of(name))
        return (scope is not None and scope.is_open) or name in self.base.vocabulary.names

    def is_old(self, name: str) -> bool:
        """Whether the text has used a name as one that its reader knows: in a definition, or after a heading."""
        return self.part > 0 or letter_of(name) in self.used

    def pass_over(self, names: Iterable[str], line: int) -> None:
        """Note that something was said of these names that is not understood."""
        self._unread.update({letter_of(name).lower(): (line, self.section()) for name in names})

    def note_loosely(self, name: str, said: Iterable[str]) -> None:
        """Note what kind of thing a name is, or that it depends on these letters in a way that is not read."""
        self._loosely[name] = frozenset(said), self.scope()

    def said_loosely(self, name: str) -> frozenset[str]:
        said, scope = self._loosely.get(name, (frozenset[str](), self.scopes[0]))
        return said if scope.is_open else frozenset()

    def unread(self, name: str) -> int | None:
        """The last line that says of a name what is not understood."""
        found = self._unread.get(letter_of(name).lower())
        return found[0] if found else None

    def _needed(self, tokens: Iterable[Token]) -> list[Entry]:
        spelled, found = _spelled(tokens) | _mentioned(*(d.body for d in self.base.defined.values())), set[Entry]()
        while more := {
            entry
            for key in spelled & self._by_key.keys()
            for slot in self._by_key[key]
            if (entry := self._last(slot)) and entry.keys <= spelled and entry not in found
        }:
            found |= more
            spelled = spelled.union(*(entry.mentions for entry in more))
        return sorted(found, key=lambda entry: (entry.slot[0] != "shape", entry.order))

    def relevant(self, sides: Sequence[Side]) -> list[Entry]:
        """What these sides may use. So a stale declaration of another name spoils nothing, and a long file is fast."""
        parts = [self.parsed(side) for side in sides]
        near = self._needed(token for side in sides for token in side.tokens)
        if not all(isinstance(part, Parsed) for part in parts):
            return near
        written = [part for part in parts if isinstance(part, Parsed)] + [d.body for d in self.base.defined.values()]
        names = [name for part in written for name in written_in(part)]
        found: set[Entry] = set()
        while more := [entry for entry in near if entry not in found and _is_used(entry, names)]:
            found.update(more)
            names += [name for entry in more for name in entry.names]
        return [entry for entry in near if entry in found]

    def _given(self, entries: Sequence[Entry]) -> Given:
        if (key := tuple(entries)) not in self._givens:
            self._givens[key] = sum((entry.given for entry in entries), self.base)
        return self._givens[key]

    def given(self, entries: Sequence[Entry]) -> Given:
        """The declarations that the entries make. Prose does not undo what the caller has declared."""
        firm = {name for name, entry in self.base.declared.items() if entry.shape}
        defined = {entry.name for entry in entries if entry.slot[0] == "definition"} | self.base.defined.keys()
        overruled = {"shape": firm, "property": defined}
        return self._given([e for e in entries if not (e.in_prose and e.name in overruled.get(e.slot[0], ()))])

    def readable(self, *sides: Side) -> list[Parsed]:
        """The syntax of those sides that have one."""
        return [part for side in sides if isinstance(part := self.parsed(side), Parsed)]

    def parsed(self, side: Side) -> Parsed | InputError:
        """The syntax of a side, or what is wrong with it."""
        if side.tokens not in self._parsed:
            try:
                found: Parsed | InputError = parse(
                    list(side.tokens), side.place, self.given(self._needed(side.tokens)).vocabulary
                )
            except InputError as error:
                found = error
            self._parsed[side.tokens] = found
        return self._parsed[side.tokens]

    def names_in(self, *sides: Side) -> frozenset[str]:
        """The stems that the sides spell, as far as they can be read."""
        parts = [self.parsed(side) for side in sides]
        return frozenset().union(*(stems(part) for part in parts if isinstance(part, Parsed)))

    @staticmethod
    def letters_in(*sides: Side) -> set[str]:
        """The letters that may be names, in sides that cannot be read."""
        tokens = [token for side in sides for token in side.tokens]
        short = [token.text for token in tokens if token.kind == "letters" and len(token.text) < 4]
        return {token.text for token in tokens if token.kind == "name"}.union(*short)

    def remember(self, fact: Fact) -> None:
        """Keep a fact. It takes the place of one that says the same, or that gives its left side another value."""
        same = spelling(fact.left), fact.right.relation
        replaces = fact.value_of or (fact.right.relation == "=" and not is_zero(fact.left) and fact.is_sound)
        kept = [
            old
            for old in self.facts
            if (spelling(old.left), old.right.relation) != same
            or not (replaces or spelling(old.right) == spelling(fact.right))
        ]
        self.facts = [*kept, fact][-MAX_FACTS:]
        self.valued.update([letter_of(fact.value_of)] if fact.value_of else [])
