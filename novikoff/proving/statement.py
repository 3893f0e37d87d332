"""A theorem's statement. Each of its words is read or refused, since one that is passed over changes the theorem."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import NoReturn

from novikoff.homework.passages import Passage
from novikoff.proving.source import Parts, Source, chains_of, is_given, relations_of, sides_of
from outcomes.errors import InputError
from proofs.library.script import Entry, Kind, Said

_THEN = re.compile(r"\b(?:then|(?:show|prove) that|we have)\b", re.I)
_JOINING = r"and|also|we|have|it|holds?|follows|that|for|all|any|each|every|where|if|when(?:ever)?|provided"
_CONCLUDING = re.compile(rf"(?:\W*\b(?:{_JOINING})\b)*\W*", re.I)
_SUPPOSING = re.compile(
    rf"(?:\W*\b(?:{_JOINING}|let|suppose|assume|given|consider|fix|take|with|such|satisf\w+|further\w*|moreover"
    r"|in addition|be(?= such))\b)*\W*",
    re.I,
)
_EVERY = re.compile(r"\bfor(?P<all> (?:all|any|each|every))?\W*$", re.I)
_CONDITION = re.compile(r"\W*\b(?:if|when(?:ever)?|provided)(?: that)?\W*$", re.I)
_WHERE = re.compile(r"\b(?:where|if|when(?:ever)?|provided)(?: that)?\W*$", re.I)
_LIMITING = re.compile(r"[\s,]*(?:with|such that|satisfying)\W*", re.I)
_LISTING = re.compile(r"\s*(?:,|and)\s*")
_VERB = re.compile(r"\s*(?:(?:is|are|be)\b(?! such)|(?=(?:has|have|m(?:in|ax)imi[sz]es)\b))")
_PREDICATE_END = re.compile(
    r"[.;:]|(?:,? and|,)(?= *(?:$|(?:let|suppose|assume|that|if|for|then|we)\b))"
    r"|,? \b(?:with(?! constant)|such that|where|satisf\w+|for|if|when|then|we have)\b"
)
_KINDS: dict[Kind, re.Pattern[str]] = {
    "matrix": re.compile(r"\b(?:(?:real|square) )*matri(?:x|ces)\b"),
    "vector": re.compile(r"\b(?:(?:real|column) )*vectors?\b"),
    "number": re.compile(r"\b(?:(?:real )?(?:numbers?|scalars?)|reals?)\b(?![ -]\w)"),
}
_IDLE = re.compile(r"\b(?:an?|any|two|three|both|arbitrary|fixed|given|constants?(?! \S))\b")
_IN_A_FORMULA = re.compile(r"\\(?:text\w*|mbox)\s*\{[^{}]*?\b(or|not|unless|except|some|only|iff|equality|when)\b")
_INDEX = re.compile(r"[ijklt]")
_SCRIPT = re.compile(r"_\s*(\{[^{}]*\}|\w)|\^\{\(([^()]*)\)\}")


@dataclass
class _Quantifier:
    """The formulas of a "for all". One that `leads` stands before what it is said of."""

    leads: bool
    is_bare: bool  # "for" alone, which in "for $R > 0$" means "for some"
    line: int
    items: list[str] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)

    @property
    def names(self) -> set[str]:
        return set().union(*(_letters(_subject(item)) for item in self.items))


def _subject(text: str) -> str:
    r"""What a formula speaks of: the `a, b` of `a, b \in R`, the f of `f: R \to R`, the k of `0 \le k < K`."""
    related = [side for side in sides_of(text) if side.relation]
    if len(related) == 2 or (related and text.lstrip()[:1].isdigit()):
        return related[0].text
    return (text[: related[0].relation_span[0]] if related else text).partition(":")[0].strip()


def _letters(text: str) -> set[str]:
    tokens = [token for side in sides_of(text) for token in side.tokens]
    return {t.text for t in tokens if t.kind == "name"}.union(*(t.text for t in tokens if t.kind == "letters"))


def _indices(text: str) -> set[str]:
    return set(_INDEX.findall(re.sub(r"\\[a-zA-Z]+", "", " ".join(map(" ".join, _SCRIPT.findall(text))))))


def _declares(text: str) -> bool:
    return relations_of(text) == ["in"] or ":" in text.replace(":=", "")


class Statement:
    def __init__(self, source: Source, place: str) -> None:
        self.source, self.place = source, place
        self.has_concluded = False
        self._sentence = 0  # where the entries of this sentence start, or those after its "then"
        self._listed: list[str] = []  # the formulas that words may now describe, as in "$a$ and $b$ be positive"
        self._quantifier: _Quantifier | None = None
        self._is_quantifying = False  # whether the last formula belongs to the quantifier
        self._picked: dict[str, int] = {}  # the index letters that stand by themselves, with their lines

    def take(self, parts: Parts, line: int) -> None:
        parts = list(parts)
        while parts:
            words = self._after_predicate(parts, line)
            formula = parts.pop(0) if parts else None
            attributes = self._join(words, line, formula is not None)
            if isinstance(formula, Passage):
                for text, notes, line in chains_of(formula):
                    self._formula(Entry("assumes", text, line, notes), words, attributes, formula.display)

    def finish(self) -> None:
        self._end_sentence()
        entries = self.source.entries
        stated = [k for k, entry in enumerate(entries) if entry.role == "assumes"]
        if not self.has_concluded and len(stated) == 1:
            entries[stated[0]] = replace(entries[stated[0]], role="concludes", label="")
        declared = set().union(*(_letters(_subject(entry.text)) for entry in entries if entry.role == "declares"))
        general = [entry.text for entry in entries if entry.role == "assumes" and "for all" not in entry.text]
        for letter, line in self._picked.items():
            if letter not in declared and any(letter in _indices(text) for text in general):
                hint = rf"Write “for all {letter}” after the hypothesis, or {letter} \in \mathbb{{N}} for one value."
                self._refuse(f"it is unclear whether {letter} is one index or any", line, hint)

    def _after_predicate(self, parts: Parts, line: int) -> str:
        """Take the next words. Those that describe the names before them may hold formulas, as "$L$-smooth" does."""
        words = str(parts.pop(0))
        if self.has_concluded or not self._listed or not (verb := _VERB.match(words)):
            return words
        said, words = "", words[verb.end() :]
        while not (end := _PREDICATE_END.search(words)) and parts and isinstance(inner := parts[0], Passage):
            if inner.display or relations_of(inner.text):
                break
            said, words = f"{said}{words}${inner.text}$", str(parts[1])
            del parts[:2]
        cut = end.start() if end else len(words)
        is_plural = not re.match(r"\s*(?:is|has|be an?)\b", verb.string) and "imi" not in said
        space = [text.removeprefix(_subject(text)).strip() for text in self._listed]
        alike = [text for text, own in zip(self._listed, space, strict=True) if own == space[-1]]
        self._describe(alike if is_plural else alike[-1:], said + words[:cut], line, is_copula=bool(verb[0].strip()))
        self._listed = []
        return words[cut:]

    def _join(self, words: str, line: int, precedes_formula: bool) -> str:
        """Act on the words between two formulas. Gives those that describe the next one, as "a symmetric matrix"."""
        if "." in words or ";" in words:
            self._end_sentence()
        if not self.has_concluded and (then := _THEN.search(words)):
            if attributes := self._unjoined(words[: then.start()]):
                self._refuse_words(attributes, line)
            is_leading = self._quantifier is not None and self._quantifier.leads
            if is_leading and then[0].lower() == "we have" and len(self.source.entries) == self._sentence:
                self._is_quantifying = False
                return ""  # as in "Suppose that for all $x$ we have"
            self._end_sentence()
            self.has_concluded, words = True, f"then {words[then.end() :]}"
        rest = self._unjoined(words.removeprefix("then"))
        if rest and (self.has_concluded or not precedes_formula or re.search(r"[.;:]", rest)):
            self._refuse_words(rest, line)
        if self.has_concluded and (late := re.search(r"\.\s*(if|when|for|where)", words, re.I)):
            self._refuse_words(late[1], line)
        has_said = len(self.source.entries) > self._sentence and self.source.entries[-1].role != "declares"
        if has_said and not self.has_concluded and _CONDITION.fullmatch(words):
            self._refuse("a hypothesis cannot have a condition of its own", line, "Write it with “for all”.")
        if every := _EVERY.search(words):
            lead = words[: every.start()]
            is_trailing = has_said and bool(re.fullmatch(r"[\s,]*(?:holds?\s*)?", lead))
            if is_trailing or re.search(
                r"[a-z][\s,]*$", lead
            ):  # at a sentence's start it brings in the theorem's names
                self._end_sentence() if not is_trailing else None
                self._quantifier, self._is_quantifying = _Quantifier(not is_trailing, not every["all"], line), True
        return rest

    def _unjoined(self, words: str) -> str:
        joining = (_CONCLUDING if self.has_concluded else _SUPPOSING).match(words)
        return words[joining.end() if joining else 0 :].strip()

    def _formula(self, entry: Entry, before: str, attributes: str, is_display: bool) -> None:
        text, entries = entry.text, self.source.entries
        if stray := _IN_A_FORMULA.search(text):
            self._refuse_words(stray[1], entry.line)
        if self._quantifies(entry, before, attributes):
            return
        is_mention = not relations_of(text) and not _declares(text)
        self._listed = [*(self._listed if _LISTING.fullmatch(before) or before == ", and " else ()), text]
        is_conclusion = self.has_concluded and not _WHERE.search(before)
        if not is_conclusion and _INDEX.fullmatch(subject := _subject(text)) and not _declares(text):
            self._picked[subject] = entry.line
        if is_conclusion and not is_mention:
            if entries and entries[-1].role == "assumes" and any(e.role == "concludes" for e in entries):
                self._refuse("it is unclear which conclusions the condition before this one is for", entry.line)
            self.source.add(replace(entry, role="concludes"))
        elif _declares(text) and not is_display:
            self.source.add(replace(entry, role="declares"))
        elif not is_mention:
            self.source.add(entry, "H")
        if attributes:
            self._describe([text], attributes, entry.line)

    def _quantifies(self, entry: Entry, before: str, attributes: str) -> bool:
        """Take a formula into the "for all" that is being read, if it belongs there."""
        quantifier, text = self._quantifier, entry.text
        if not quantifier or not self._is_quantifying:
            return False
        is_name = not relations_of(text) or _declares(text)
        if attributes:
            self._refuse_words(attributes, entry.line)
        if not quantifier.items or (_LISTING.fullmatch(before) and is_name):
            quantifier.items.append(text)
        elif _LIMITING.fullmatch(before):
            quantifier.limits.append(text)
        elif not quantifier.leads and _LISTING.fullmatch(before) and len(_letters(_subject(text))) == 1:
            hint = "Write “with” for a limit on the “for all”, or “and suppose that” for a hypothesis."
            self._refuse(f"it is unclear whether `{text}` belongs to the “for all” before it", entry.line, hint)
        else:
            self._is_quantifying = False
            if not quantifier.leads:
                self._end_sentence()
        return self._is_quantifying

    def _end_sentence(self) -> None:
        """Put its "for all" on each of its formulas that holds one of those names."""
        entries, quantifier = self.source.entries, self._quantifier
        for k in range(self._sentence, len(entries)) if quantifier else ():
            assert quantifier is not None
            if entries[k].role != "declares" and quantifier.names & _letters(entries[k].text):
                entries[k] = replace(entries[k], text=self._quantified(entries[k], quantifier))
        for item in filter(_declares, quantifier.items) if quantifier and self.has_concluded else ():
            assert quantifier is not None
            self.source.add(Entry("declares", item, quantifier.line))
        self._sentence, self._quantifier, self._is_quantifying, self._listed = len(entries), None, False, []

    def _quantified(self, entry: Entry, quantifier: _Quantifier) -> str:
        if entry.role == "concludes":
            fixed = (e.text for e in self.source.entries if e.role == "assumes" and "for all" not in e.text)
            if taken := quantifier.names.intersection(set().union(*(_letters(t) - _indices(t) for t in fixed))):
                hint = "Give one of the two another letter."
                self._refuse(f"a hypothesis fixes {min(taken)}, and the conclusion is for all", quantifier.line, hint)
            bounds = [item for item in quantifier.items if relations_of(item) and not _declares(item)]
            conditions = r" \text{ and } ".join([*bounds, *quantifier.limits])
            return rf"{conditions} \implies {entry.text}" if conditions else entry.text
        if quantifier.is_bare and not quantifier.names <= _indices(entry.text):
            self._refuse("it is unclear whether “for” means for all, or for some", quantifier.line, "Write “for all”.")
        limits = "".join(rf" \text{{ such that }} {limit}" for limit in quantifier.limits)
        return rf"{entry.text} \text{{ for all }} {', '.join(quantifier.items)}{limits}"

    def _describe(self, formulas: list[str], words: str, line: int, is_copula: bool = True) -> None:
        """Take words such as "a positive definite matrix" as a kind of value, and a hypothesis."""
        subject = ", ".join(map(_subject, formulas))
        kind = next((kind for kind, pattern in _KINDS.items() if pattern.search(words)), None)
        rest = _KINDS[kind].sub("", words) if kind else words
        rest = " ".join((rest if "$" in rest else _IDLE.sub("", rest)).split()).removeprefix("real ").strip(" ,")
        is_pair = rest == "orthogonal" and subject.islower()  # it is then said of two vectors, and of no matrix
        pieces = f" {('are ' if ',' in subject else 'is ') * is_copula}{rest}".split("$")
        text = subject + "".join(p if k % 2 else rf" \text{{{p}}}" for k, p in enumerate(pieces) if p)
        if rest and (is_pair or not is_given(text)):
            self._refuse_words(words.strip(), line)
        if kind == "number" and not any(map(_declares, formulas)) and not re.search("natural|whole", rest):
            self.source.add(Entry("declares", rf"{subject} \in \mathbb{{R}}", line))
        elif kind and kind != "number":
            self.source.kinds += [Said(name.strip(), kind, line) for name in subject.split(",")]
        if rest:
            self.source.add(Entry("assumes", text, line), "H")

    def _refuse_words(self, words: str, line: int) -> NoReturn:
        shown = re.split(r"[.;:]", words)[0].strip(" ,")
        self._refuse(f"a statement cannot hold the words “{shown}” here", line)

    def _refuse(self, cause: str, line: int, hint: str = "") -> NoReturn:
        hint = hint or "Write it as: Let ... Suppose that ... Then ..., with a formula for each part."
        raise InputError(f"{self.place}, line {line}: {cause}", hint=hint)
