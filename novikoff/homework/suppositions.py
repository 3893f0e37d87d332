"""What a text only supposes, and the words that end it: "otherwise", "in general", or the next part."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from novikoff.homework.prose import OTHERWISE, Spoken
from proofs.answers.lines.memory import ITEM, Entry, Fact, Memory, Scope
from proofs.answers.lines.roles import is_lone_name
from proofs.answers.lines.statements import Cue, Statement
from symbolic.terms.claims import OPPOSITE
from symbolic.terms.shapes import SCALAR

_NEAR = 4  # trains of thought that one case may take
_OPPOSITES = {str(sign): other for sign, other in OPPOSITE.items() if sign not in ("=", "!=")}
_INDICES = frozenset("ijklmnt")  # "for any i" goes on with what was said of each

_SUPPOSING = re.compile(r"\b(?:assum\w+|suppos\w+|for (?:example|instance),? (?:let|take))\b", re.I)
_CASE = re.compile(r"\b(?:if|when|case)\b", re.I)
_TURN = re.compile(
    r"\b(?:conversely|under the alternative|case (?:[2-9]|II)|(?:other|second|general|opposite) case"
    r"|for (?:the )?negative|in general(?=\W*$|,)|for general|more generally"
    r"|(?:suppose|assume|if) instead|instead,? (?:suppose|assume)"
    r"|no longer|(?:drop|remov|relax)\w* (?:\w+ ){1,2}assumption)\b",
    re.I,
)
_ABSURD = re.compile(r"(?:,|\bis) a contradiction|\b(?:contradict(?:s|ing)|is (?:impossible|absurd))\b", re.I)
_DENIED = re.compile(  # a property that is taken back without the name that has it
    r"\b(?:without|drop\w*(?: the)?|non|(?:they|it|these) (?:are|is|need) (?:not|no longer)(?: be)?)[ -]?"
    r"(?P<stem>symmetr|independen)|\bthey are (?:correlated|dependent)",
    re.I,
)
# Before a name that is brought in again, and for the last, after it.
_ANEW = re.compile(r"\b(?:(?:now|next|instead),? let|let now)\W*$", re.I)
_SUPPOSED_ANEW = re.compile(
    r"\b(?:(?:now|next),? (?:suppose|assume)|(?:suppose|assume) (?:now|instead))(?: that)?\W*$", re.I
)
_ANY = re.compile(r"\bfor (?:any|(?:an? )?(?:arbitrary|general))(?: [\w-]+){0,3}$", re.I)
_ANOTHER = re.compile(r"be (?:(?:[\w-]+ ){1,4}(?:matri(?:x|ces)|vectors?|variables?)\b|an?$)")


@dataclass(frozen=True)
class _Supposition:
    entries: list[Entry]
    facts: list[Fact]
    names: frozenset[str]
    line: int
    thought: int
    part: Scope | None  # the item with which it ends
    opposite: Statement | None


class Suppositions:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self._open: list[_Supposition] = []

    @contextmanager
    def noting(self, sentence: Sequence[Spoken]) -> Iterator[None]:
        """Note what a sentence supposes, while it is taken."""
        memory = self.memory
        start, old = len(memory.entries), set(memory.facts)
        yield
        words = " ".join(spoken.before for spoken in sentence)
        is_supposed = bool(_SUPPOSING.search(words))
        if not is_supposed and not _CASE.search(words):
            return
        entries = [entry for entry in memory.entries[start:] if entry.slot[0] in ("property", "hypothesis")]
        facts = [fact for fact in memory.facts if fact not in old and not fact.is_shown]
        if names := frozenset(entry.name for entry in entries).union(*(fact.names for fact in facts)):
            part = memory.scope() if is_supposed and memory.scope().level >= ITEM else None
            line = sentence[0].passage.line_at()
            self._open.append(_Supposition(entries, facts, names, line, memory.thought, part, self._opposite(sentence)))

    def hear(self, words: str) -> Statement | None:
        """End what these words end. After "otherwise", gives the case that is left, if that can be said."""
        memory = self.memory
        for ended in [each for each in self._open if each.part and not each.part.is_open]:
            self._end(ended, keeps_results=True)
        self._open = [each for each in self._open if each.part or memory.thought - each.thought <= _NEAR]
        for denied in _DENIED.finditer(words):
            stem = (denied["stem"] or "independen").lower()
            said = [entry for entry in memory.entries if entry.in_prose and stem in entry.slot[2]]
            memory.forget(said, ())
        is_other = bool(OTHERWISE.search(words))
        last = self._open[-1] if self._open and memory.thought - self._open[-1].thought <= _NEAR else None
        if not last or not (is_other or _TURN.search(words) or _ABSURD.search(words)):
            return None
        if is_other and last.opposite and memory.thought - last.thought <= 1:
            self._end(last, is_sure=True)
            return last.opposite
        self._end(last)
        if is_other or "negative" in words:
            memory.unread_case = memory.thought
        return None

    def close(self, words: str) -> None:
        """The words that end a sentence may find a contradiction."""
        if self._open and _ABSURD.search(words):
            self._end(self._open[-1])

    def start_anew(self, spoken: Spoken) -> None:
        """A name that is brought in again loses its properties. If words describe it, it loses its definition too."""
        memory, statement = self.memory, spoken.statement
        if not is_lone_name(statement.sides[0], memory):
            return
        names, is_described = sorted(memory.names_in(statement.sides[0], *statement.names)), len(statement.sides) == 1
        if _ANEW.search(spoken.before):
            for name in names:
                memory.retract(name, everything=is_described)
            return
        is_another = statement.cue.stance == "introduces" and _ANOTHER.match(spoken.after)
        is_supposed = _SUPPOSED_ANEW.search(spoken.before) and "also" not in spoken.after
        is_free = bool(_ANY.search(spoken.before)) and len(statement.sides[0].tokens) == 1
        for name in names if is_described and (is_another or is_supposed or is_free) else ():
            said = memory.said_of(name, with_definition=not is_supposed)
            own = (fact for fact in memory.facts if name in fact.names and not fact.is_general)
            facts = [fact for fact in own if name not in _INDICES and (is_free or len(fact.names) == 1)]
            memory.forget(said, facts, is_passing=is_free)
            memory.pass_over([name] if said or facts else [], spoken.passage.line_at())  # the old may be meant too

    def _end(self, ended: _Supposition, is_sure: bool = False, keeps_results: bool = False) -> None:
        """Forget it, and what was drawn from it. If it may be meant still, no step is accused for the lack of it."""
        memory = self.memory
        drawn = [fact for fact in memory.facts if fact.is_shown and fact.thought >= ended.thought]
        memory.forget(ended.entries, [*ended.facts, *(() if keeps_results else drawn)])
        self._open.remove(ended)
        if not is_sure:
            memory.pass_over(ended.names, ended.line)

    def _opposite(self, sentence: Sequence[Spoken]) -> Statement | None:
        """What holds otherwise, if the sentence supposes one inequality between numbers and no more."""
        match [spoken for spoken in sentence if spoken.statement.cue.stance == "supposes"]:
            case [Spoken(statement=Statement(sides=(left, right)) as case, before=before, after=after)]:
                if case.cue.general or re.search(r"\b(?:and|or)$", before) or re.match(r"\W*(?:and|or)\b", after):
                    return None
                is_array = is_lone_name(left, self.memory) and any(map(self._is_array, self.memory.names_in(left)))
                if not is_array and (relation := _OPPOSITES.get(right.relation)):
                    sides = left, replace(right, relation=relation)
                    return Statement(sides, case.line_at, Cue("supposes", passing=True), source=case.source)
        return None

    def _is_array(self, name: str) -> bool:
        entry = self.memory.shape_of(name)
        return entry is not None and any(said.shape not in (None, SCALAR) for said in entry.given.declared.values())
