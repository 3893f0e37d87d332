"""A theorem's statement. Each of its words is read or refused, since one that is passed over changes the theorem."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import NoReturn

from novikoff.proving.attributes import described
from novikoff.proving.pieces import THEN, Formula, Piece, indices_of, letters_of, pieces_of
from novikoff.proving.source import Parts, Source, is_given, relations_of
from outcomes.errors import InputError
from proofs.library.script import Entry

_JOINING = (
    r"and|also|we|have|it|holds?|follows|that|for|all|any|each|every|where|if|when(?:ever)?|provided|moreover"
    r"|further\w*|in (?:addition|particular)|with(?=\W*$)|such|satisf\w+|the following"
)
_CONCLUDING = re.compile(rf"(?:\W*\b(?:{_JOINING})\b)*\W*", re.I)
_SUPPOSING = re.compile(
    rf"(?:\W*\b(?:{_JOINING}|with|let|suppose|assume|given|consider|fix|take|define|show|prove|be(?= such))\b)*\W*",
    re.I,
)
_EVERY = re.compile(r"\b(?:for|and(?= all))(?P<all> (?:all|any|each|every))?\b", re.I)
_CONDITION = re.compile(r"\b(?:(?P<where>where|with)|if|when(?:ever)?|provided)(?: that)?\W*$", re.I)
_LIMITING = re.compile(r"[\s,]*(?:with|such that|satisfying|where)\W*", re.I)
_LISTING = re.compile(r"\s*(?:,|and(?: all)?)\s*")
_VERB = re.compile(r"\s*(?:(?:is|are|be)\b(?! such)|(?=(?:has|have|m(?:in|ax)imi[sz]es)\b))")
_PREDICATE_END = re.compile(
    r"[.;:]|(?:,? and|,)(?= *(?:$|(?:let|suppose|assume|that|if|for|then|we)\b))"
    r"|,? \b(?:with(?! constant)|such that|where|satisf\w+|for|if|when|then|we have)\b"
)
_IN_A_FORMULA = re.compile(r"\\(?:text\w*|mbox)\s*\{[^{}]*?\b(or|not|unless|except|some|only|iff|equality|when)\b")
_IN_A_NOTE = re.compile(r"^\W*(?:where|provided|and|when|for)\b.*|.*\$[^$]*(?:[<>]|\\[lg]eq?\b|\\neq?\b)[^$]*\$.*")
_COUNTING = re.compile(r"[ijk]\s*=\s*1\s*,.*dots\s*,\s*[a-zA-Z]")
_SHAPE = re.compile(r"[^<>]*\\in\s*(?:\\mathbb\s*\{?R\}?|R)\s*(?:\^.*)?")
_FORM = "Write it as: Let ... Suppose that ... Then ..., with a formula for each part."


@dataclass
class _Condition:
    """The formulas of a "for all", or of an "if" among the conclusions."""

    kind: str  # "for all", "for", which in "for $R > 0$" means "for some", "if" or "where"
    leads: bool  # whether it stands before what it is said of
    line: int
    items: list[Formula] = field(default_factory=list)
    limits: list[Formula] = field(default_factory=list)

    @property
    def names(self) -> set[str]:
        return set().union(*(letters_of(item.subject) for item in self.items))


class Statement:
    def __init__(self, source: Source, place: str) -> None:
        self.source, self.place, self.parts = source, place, Parts()
        self._has_concluded = self._is_supposed = False
        self._unsupposed = 0  # the line of a formula before "then" that no word supposes
        self._clause = 0  # where the entries start that a "for all" may be said of
        self._listed: list[Formula] = []  # those that words may now describe, as in "$a$ and $b$ be positive"
        self._attributes = ""  # the plural words before them, as in "positive numbers $a$ and $b$"
        self._condition: _Condition | None = None
        self._is_open = False  # whether the last formula belongs to the condition
        self._scopes: list[tuple[_Condition, list[Entry]]] = []  # the conclusions that each condition is said of
        self._picked: dict[str, int] = {}  # the letters that stand by themselves in a hypothesis, with their lines

    def read(self, line: int) -> None:
        """Add the entries for all its `parts`."""
        pieces = pieces_of(self.parts)
        while pieces:
            words = self._after_predicate(pieces, line)
            formula = pieces.pop(0) if pieces else None
            attributes = self._join(words, line, formula is not None)
            if isinstance(formula, Formula):
                line = formula.line
                self._formula(formula, words.removesuffix(attributes + " "), attributes)
        self._end_clause()
        self._check_scopes()
        self._check_indices()

    def _entries(self, role: str, start: int = 0) -> list[Entry]:
        return [entry for entry in self.source.entries[start:] if entry.role == role]

    def _after_predicate(self, pieces: list[Piece], line: int) -> str:
        """Take the next words. Those that describe the names before them may hold formulas, as "$L$-smooth" does."""
        words = str(pieces.pop(0))
        if self._has_concluded or not self._listed or not (verb := _VERB.match(words)):
            return words
        said, words = "", words[verb.end() :]
        while not (end := _PREDICATE_END.search(words)) and pieces and isinstance(inner := pieces[0], Formula):
            if inner.is_display or relations_of(inner.text):
                break
            said, words = f"{said}{words}${inner.text}$", str(pieces[1])
            del pieces[:2]
        cut = end.start() if end else len(words)
        is_plural = not re.match(r"\s*(?:is|has|be an?)\b", verb.string) and "imi" not in said
        kinds = [(each.is_mention, each.text.count("^"), "times" in each.text) for each in self._listed]
        alike = [each for each, kind in zip(self._listed, kinds, strict=True) if kind == kinds[-1]]
        self._describe(alike if is_plural else alike[-1:], said + words[:cut], line, is_copula=bool(verb[0].strip()))
        self._listed = []
        return words[cut:]

    def _join(self, words: str, line: int, precedes_formula: bool) -> str:
        """Act on the words between two formulas. Gives those that describe the next one, as "a symmetric matrix"."""
        if "." in words or ";" in words:
            self._end_clause()
            self._is_supposed = False
        self._is_supposed |= bool(re.search(r"\b(?:let|suppose|assume|given|consider|fix|if|define)\b", words, re.I))
        if not self._has_concluded and (then := THEN.search(words)):
            if stray := self._unjoined(words[: then.start()]):
                self._refuse_words(stray, line)
            if self._is_open and self._condition and self._condition.leads and then[0].lower() == "we have":
                self._is_open = False
                return ""  # as in "Suppose that for all $x$ we have"
            self._end_clause()
            self._has_concluded, words = True, f",{words[then.end() :]}"
        rest = self._unjoined(words)
        is_unread = self._has_concluded and not _EVERY.search(words)
        if rest and (is_unread or not precedes_formula or re.search(r"[.;:]", rest)):
            self._refuse_words(rest, line)
        if self._has_concluded and (late := re.search(r"\.\s*(if|when|for|where)", words, re.I)):
            self._refuse_words(late[1], line)
        self._open_condition(words[: words.rindex(rest)] if rest else words, line)
        return rest

    def _unjoined(self, words: str) -> str:
        joining = (_CONCLUDING if self._has_concluded else _SUPPOSING).match(words)
        return words[joining.end() if joining else 0 :].strip()

    def _open_condition(self, words: str, line: int) -> None:
        has_said = bool(self._entries("concludes" if self._has_concluded else "assumes", self._clause))
        every, condition = _EVERY.search(words), _CONDITION.search(words)
        if self._is_open and (_LISTING.fullmatch(words) or _LIMITING.fullmatch(words)):
            return
        if every:
            lead = words[: every.start()]
            is_trailing = has_said and bool(re.fullmatch(r"[\s,]*(?:holds?\s*)?", lead))
            if is_trailing or self._has_concluded or re.search(r"[a-z][\s,]*$", lead):  # else it brings in the names
                if not is_trailing or self._condition:
                    self._end_clause()
                self._condition = _Condition("for all" if every["all"] else "for", not is_trailing, line)
                self._is_open = True
        elif condition and self._has_concluded:
            if self._condition and self._condition.kind == "if":
                self._refuse("it is unclear which conclusions each condition is for", line)
            start = self._clause
            self._end_clause(is_said=has_said)
            self._clause, self._is_open = start, True
            self._condition = _Condition("where" if condition["where"] else "if", not has_said, line)
        elif condition and has_said and not condition["where"] and not words[: condition.start()].strip(" ,"):
            self._refuse("a hypothesis cannot have a condition of its own", line, "Write it with “for all”.")

    def _formula(self, formula: Formula, before: str, attributes: str) -> None:
        notes = (_IN_A_NOTE.fullmatch(note) for note in formula.notes)
        if stray := _IN_A_FORMULA.search(formula.text) or next(filter(None, notes), None):
            self._refuse_words(stray[stray.lastindex or 0], formula.line)
        is_listed = bool(_LISTING.fullmatch(before) or before == ", and ")
        is_shared = is_listed and not attributes and (formula.is_mention or formula.declares)
        attributes = self._attributes if is_shared else attributes
        self._attributes = attributes if re.fullmatch(r"(?!an? ).*s", attributes) else ""
        belongs = self._belongs(formula, before)
        if formula.has_clause and not self._condition:
            self._clause = len(self.source.entries)
        if belongs:
            if attributes and not self._has_concluded:
                self._refuse_words(attributes, formula.line)
        elif self._has_concluded:
            if formula.is_mention or attributes:
                self._refuse(f"a conclusion is a relation, and `{attributes or formula.text}` is none", formula.line)
            self.source.add(Entry("concludes", formula.text, formula.line, formula.notes))
        else:
            self._hypothesis(formula, is_listed)
        if attributes:
            self._describe([formula], attributes, formula.line)

    def _hypothesis(self, formula: Formula, is_listed: bool) -> None:
        earlier = self._listed if is_listed else []
        if earlier and earlier[-1].is_mention and not formula.is_mention and formula.is_of_names:
            hint = f"Write the names in one formula, as in ${earlier[-1].text}, {formula.text}$, or part them by “let”."
            self._refuse(
                f"it is unclear whether `{formula.text}` is said of {earlier[-1].text} too", formula.line, hint
            )
        self._listed = [*earlier, formula]
        if re.fullmatch("[a-z]", formula.subject) and "dots" not in formula.text:
            self._picked[formula.subject] = formula.line
        if formula.is_mention and not formula.is_of_names and not is_given(formula.text):
            if not re.fullmatch(r"[^()]*\([^()]*\)", formula.text):  # a function with its argument
                self._refuse(f"`{formula.text}` is no hypothesis that can be read", formula.line)
        elif not (formula.is_mention and formula.is_of_names):
            if not self._is_supposed and not (formula.is_of_names or self._entries("assumes")):
                self._unsupposed = formula.line
            self._assume(formula)

    def _assume(self, formula: Formula) -> None:
        if formula.declares and not formula.is_display:
            self.source.add(Entry("declares", formula.text, formula.line))
        else:
            self.source.add(Entry("assumes", formula.text, formula.line, formula.notes), "H")

    def _belongs(self, formula: Formula, before: str) -> bool:
        """Take a formula into the condition that is being read, if it belongs there."""
        condition = self._condition
        if not condition or not self._is_open:
            return False
        is_listed, is_name = bool(_LISTING.fullmatch(before)), formula.is_mention or formula.declares
        goes_on = is_name or (self._has_concluded and (formula.is_of_names or not condition.kind.startswith("for")))
        if not condition.items or (is_listed and goes_on):
            condition.items.append(formula)
        elif _LIMITING.fullmatch(before):
            condition.limits.append(formula)
        elif not condition.leads and (condition.kind == "if" or (is_listed and formula.is_of_names)):
            hint = "Write “with” for a limit on it, or give the next hypothesis or conclusion a sentence of its own."
            self._refuse(
                f"it is unclear whether `{formula.text}` belongs to the condition before it", formula.line, hint
            )
        else:
            self._is_open = False
            if not condition.leads:
                self._end_clause()
        return self._is_open

    def _end_clause(self, is_said: bool = True) -> None:
        """Put the condition on the formulas that it is said of. Unless it `is_said` by now, they are still to come."""
        entries, condition = self.source.entries, self._condition
        if condition and self._has_concluded:
            if is_said and condition.leads and condition.items[1:] and not self._entries("concludes", self._clause):
                last = condition.items.pop()  # as in "for all $x > 1$, $x > 0$"
                self.source.add(Entry("concludes", last.text, last.line))
            self._take_as_hypotheses(condition, self._entries("concludes", self._clause) if is_said else None)
        elif condition:
            for k, entry in enumerate(entries[self._clause :], start=self._clause):
                if entry.role == "assumes" and condition.names & letters_of(entry.text):
                    entries[k] = replace(entry, text=self._quantified(entry.text, condition))
        self._clause, self._condition, self._is_open, self._listed = len(entries), None, False, []

    def _quantified(self, text: str, condition: _Condition) -> str:
        if condition.kind == "for" and not condition.names <= indices_of(text):
            self._refuse("it is unclear whether “for” means for all, or for some", condition.line, "Write “for all”.")
        limits = "".join(rf" \text{{ such that }} {limit.text}" for limit in condition.limits)
        return rf"{text} \text{{ for all }} {', '.join(item.text for item in condition.items)}{limits}"

    def _take_as_hypotheses(self, condition: _Condition, conclusions: list[Entry] | None) -> None:
        """That is sound if its names are new, and no other conclusion gains by it."""
        stated = [entry.text for entry in self.source.entries if entry.role != "concludes"]
        fixed = (letters_of(t) - indices_of(t) for t in stated if "for all" not in t and not _SHAPE.fullmatch(t))
        if condition.kind.startswith("for") and (taken := condition.names & set().union(*fixed)):
            hint = "Give one of the two another letter."
            self._refuse(f"a hypothesis fixes {min(taken)}, and the conclusion is for all", condition.line, hint)
        formulas = [each for each in (*condition.items, *condition.limits) if not _COUNTING.fullmatch(each.text)]
        for formula in (each for each in formulas if not each.is_mention and each.text not in stated):
            self._assume(formula)
        is_limited = any(not (each.is_mention or _SHAPE.fullmatch(each.text)) for each in formulas)
        if is_limited and conclusions is not None and condition.kind != "where":
            self._scopes.append((condition, conclusions[-1:] if condition.kind == "if" else conclusions))

    def _check_scopes(self) -> None:
        for condition, own in self._scopes:
            others = [entry for entry in self._entries("concludes") if entry not in own]
            is_everywhere = condition.kind == "if"
            if not own or any(is_everywhere or condition.names & letters_of(entry.text) for entry in others):
                hint = "Give each conclusion with a condition a theorem of its own."
                self._refuse("it is unclear which conclusions this condition is for", condition.line, hint)
        if self._unsupposed and self._entries("concludes"):
            self._refuse("it is unclear whether this formula is supposed, or claimed", self._unsupposed)

    def _check_indices(self) -> None:
        general = [entry.text for entry in self._entries("assumes") if "for all" not in entry.text]
        for letter, line in self._picked.items():
            if letter in ("i", "j", "k", "l", "t") and any(letter in indices_of(text) for text in general):
                hint = f"Write “for all {letter}” after the hypothesis, or a capital letter for one value."
                self._refuse(f"it is unclear whether {letter} is one index or any", line, hint)

    def _describe(self, formulas: list[Formula], words: str, line: int, is_copula: bool = True) -> None:
        if (said := described(formulas, words, line, is_copula)) is None:
            self._refuse_words(words.strip(), line)
        for entry in said.entries:
            self.source.add(entry, "H" if entry.role == "assumes" else None)
        self.source.kinds += said.kinds

    def _refuse_words(self, words: str, line: int) -> NoReturn:
        shown = re.split(r"[.;:]", words)[0].strip(" ,")
        self._refuse(f"a statement cannot hold the words “{shown}” here", line)

    def _refuse(self, cause: str, line: int, hint: str = _FORM) -> NoReturn:
        raise InputError(f"{self.place}, line {line}: {cause}", hint=hint)
