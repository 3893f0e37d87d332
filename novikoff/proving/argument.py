"""The paragraphs of a proof: which formulas define, suppose or claim, and how long a supposition lasts.

No reading here can make a false theorem pass, since the conclusion rests on the stated hypotheses alone.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from novikoff.homework.passages import Passage
from novikoff.homework.prose import CARRYING_ON
from novikoff.proving.source import LEAD, Inline, Parts, Source, Words, chains_of, is_given, relations_of, sides_of
from proofs.library.script import Entry, Role
from symbolic.reader import read_given

_SUPPOSING = re.compile(
    r"(?:\b(?:let|if|when(?:ever)?|for(?: all| any| each| every)?|case(?: \w{1,3}\b)?"
    r"|choose|take|set|put|pick|fix|at)(?: that)?"
    r"|\b(?:suppose|assume|loss of generality|wlog)(?:(?!\b(?:then|so|hence|thus)\b)[^.])*)\W*$",
    re.I,
)
_PASSING = re.compile(r"\b(?:if|when|for|at)\W*$", re.I)  # an equation after these is one case, and soon over
_TRAILING = re.compile(r"[\s,]*(?:if|when|for(?: all| any| each| every)?|at)\s*")
_ALSO = re.compile(r"\W*(?:and(?: that)?)?\W*")
_CASE = re.compile(r"\b(?:case|hypothesis|assumption)$")
_AFRESH = re.compile(r"\s*(?:let|suppose|assume|if|case|otherwise|in (?:both|all|either|each|any) cases?)\b", re.I)
_OTHERWISE = re.compile(r"\s*(?:otherwise|else|if not)\b", re.I)
_JOINED = re.compile(r"\s*in (?:both|all|either|each|any) cases?\b", re.I)
_DENYING = re.compile(r"\s*(?:suppose|assume) (?:not|otherwise|the contrary|the opposite)\W*$", re.I)
_SENTENCE_END = re.compile(r"[.;](?:\s+|$)|(?:,|\band) (?=otherwise|else)")
_UNREAD = re.compile(
    r"\b(?:if(?! not)|or|when(?:ever)?|(?<!both )cases|consider"
    r"|(?:suppose|assume)(?! not| otherwise| the (?:con|opp)))\b|\((?:i+|[a-d])\)",
    re.I,
)


@dataclass(frozen=True)
class _Supposition:
    entry: Entry
    sentence: int
    is_passing: bool


def _is_bound(after: Parts) -> bool:
    """Whether a formula comes next that can be supposed."""
    return any(isinstance(each, Passage) and relations_of(each.text) not in ([], ["in"]) for each in after)


def _condition_of(claim: Passage, after: Parts) -> Passage | None:
    """The formula that is supposed for one claim alone, as in "$|x| = x$ if $x > 0$"."""
    match after:
        case [str(words), Passage(display=False) as condition] if _TRAILING.fullmatch(words):
            return condition if claim.display or relations_of(claim.text) else None
    return None


class Argument:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._open: list[_Supposition] = []
        self._sentence = 0
        self._is_unsure = False  # whether words in this paragraph may have supposed what was not read

    def take(self, parts: Parts) -> None:
        words: Words = []
        self._is_unsure = False
        self._hear(str(parts[0]), opens_paragraph=True)
        supposing, condition = False, None
        for k, part in enumerate(parts):
            if isinstance(part, str):
                words.append(part)
                for sentence in _SENTENCE_END.split(part)[1:]:
                    self._hear(sentence)
                is_listed = "and" in part or any(str(later).strip(" ,") == "then" for later in parts[k + 2 : k + 3])
                supposing = bool(_SUPPOSING.search(part) or (supposing and _ALSO.fullmatch(part) and is_listed))
                self._is_unsure |= bool(_UNREAD.search(part)) and not (supposing and _is_bound(parts[k + 1 : k + 2]))
                continue
            if part.display:
                self.source.text.append(words)
                words = []
            else:
                words.append(Inline(part.text))
            if part is condition:
                supposing = False
                continue
            condition, before = None if supposing else _condition_of(part, parts[k + 1 : k + 3]), self._open[:]
            if condition:
                self._formula(condition, True, "")
            self._formula(part, supposing, str(parts[k - 1]))
            self._open = before if condition else self._open
        self.source.text.append(words)

    def _hear(self, words: str, opens_paragraph: bool = False) -> None:
        """End the suppositions that the opening of a sentence ends, and suppose what "otherwise" stands for."""
        self._sentence += 1
        is_other = bool(_OTHERWISE.match(words))
        last = [each for each in self._open if each.sentence == self._open[-1].sentence]
        if opens_paragraph and (_AFRESH.match(words) or LEAD.match(words)):
            self._open = []
        elif is_other or _JOINED.match(words):
            self._open = [each for each in self._open if each not in last]
        elif words.strip() and not CARRYING_ON.match(words):
            self._open = [each for each in self._open if not each.is_passing]
        denied = [each.entry for each in last] if is_other else []
        self._is_unsure |= is_other and (len(denied) != 1 or bool(self._open))
        if _DENYING.match(_SENTENCE_END.split(words)[0]):
            denied = [entry for entry in self.source.entries if entry.role == "concludes"]
        if len(denied) == 1 and len(relations_of(denied[0].text)) == 1:
            self._suppose(Entry("denies", denied[0].text, denied[0].line))

    def _suppose(self, entry: Entry, series: str | None = None, is_passing: bool = False) -> Entry:
        entry = self.source.add(entry, series)
        self._open.append(_Supposition(entry, self._sentence, is_passing))
        return entry

    def _formula(self, formula: Passage, supposing: bool, before: str) -> None:
        for text, notes, line in chains_of(formula):
            relations, series = relations_of(text), "" if formula.display else None
            if not (formula.display or relations):
                continue
            if any(note.endswith("case") for note in notes):
                self._open = []
            is_supposed = supposing or any(map(_CASE.search, notes))
            role: Role = "defines" if relations == ["in"] or self._defines(text) else "claims"
            if is_supposed and role == "claims":
                is_passing = relations == ["="] and bool(_PASSING.search(before))
                entry = self._suppose(Entry("supposes", text, line, notes), series, is_passing)
            else:
                under = tuple(each.entry for each in self._open)
                entry = self.source.add(
                    Entry(role, text, line, notes, under=under, is_sure=not self._is_unsure), series
                )
            self.source.text += [entry] * formula.display

    def _defines(self, text: str) -> bool:
        """Whether it gives a value to a name whose letter the statement and the lines so far do not use."""
        sides = sides_of(text)
        if len(sides) != 2 or sides[1].relation not in ("=", ":=") or not is_given(text):
            return False
        used = {token.text for entry in self.source.entries for side in sides_of(entry.text) for token in side.tokens}
        return bool(read_given(text).defined) and sides[0].tokens[0].text not in used
