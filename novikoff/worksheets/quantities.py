"""What the left side of a numeric answer names: the quantity that is asked for, its entries, or something else."""

from __future__ import annotations

import re
import unicodedata
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass

from outcomes.errors import InputError
from proofs.answers.reference import Reference
from proofs.judge import judge_equal
from symbolic.formula import Formula, read_answer
from symbolic.terms.calls import Call
from symbolic.terms.tree import Symbol

Place = int | str  # an entry, counted from 1, or one of these
WHOLE, OFFSET = "whole", "offset"

_FILLERS = "so thus hence therefore then the a my final last total answer ans result value of we get have it there in"
_STYLE = re.compile(r"\\(?:math\w+|text\w*|operatorname|boldsymbol|bm|vec|hat|left|right|(?:begin|end)\{\w+\})")


def _words(label: str) -> list[str]:
    """The words of a label, less its typography and the words that any label may have."""
    text = unicodedata.normalize("NFKC", _STYLE.sub(" ", label)).replace("θ", "theta").replace("#", " number ")
    words = re.sub(r"[\\{}\u0302\u20d7]|(?<=[a-z]),(?= )", "", text).casefold().split()
    return [word for word in words if word not in _FILLERS.split()]


class Quantity(ABC):
    @abstractmethod
    def places(self, label: str) -> list[Place] | None:
        """What a left side names, in its order, or None if it may be something else."""

    def as_equation(self, text: str) -> str:
        """The answer with an equals sign in place of any other that gives the quantity."""
        return text


@dataclass(frozen=True)
class Weights(Quantity):
    """Theta and the offset.

    >>> Weights(2).places(r"(\\theta_0, \\theta_2, \\theta_1)"), Weights(2).places("-theta")
    (['offset', 2, 1], None)
    """

    dimension: int

    def places(self, label: str) -> list[Place] | None:
        names = re.sub(r"^\s*[(\[](.*)[)\]](\^\W*(T|top)\W*)?\s*$", r"\1", _STYLE.sub(" ", label)).strip()
        parts = [names] if _words(names.partition(",")[0]) == [] else re.split(r"[,;&]|\\\\", names)
        found = [self._place("".join(_words(part))) for part in parts]
        return None if None in found else [place for place in found if place is not None]

    def _place(self, name: str) -> Place | None:
        name = re.sub(r"\^(\*|star|top|t)|\^?\(\w+\)$|[*_]$|_?(final|new|end|hat)$|after\d+updates?$", "", name)
        if re.fullmatch(r"b|offset|bias|intercept|(theta|w)_?0", name):
            return OFFSET
        if re.fullmatch(r"[nv]|(theta|w|c|weights?(vector)?|separator|boundary|normal)*", name):
            return WHOLE
        entry = re.fullmatch(r"(?:theta|w|c)_?(\d{1,4})", name)
        return int(entry[1]) if entry else None


@dataclass(frozen=True)
class Count(Quantity):
    """A count, or one for each point, with the words that may name it."""

    words: str

    def places(self, label: str) -> list[Place] | None:
        words = _words(label.replace("_", " "))
        if set(words) <= {*self.words.split(), "number", "num", "no.", "count", "k", "m", "n"}:
            return [WHOLE]
        names = "".join(_words(label)).strip("()[]").split(",")
        entries = [re.fullmatch(r"(?:[xpmkn]|point|alpha)[_^]?\(?(\d{1,4})\)?", name) for name in names]
        return [int(entry[1]) for entry in entries if entry] if all(entries) and "each" in self.words else None


COUNTS: dict[str, Quantity] = {
    "updates": Count("updates update mistakes steps errors made needed perceptron iterations t u"),
    "mistakes": Count("mistakes mistake updates errors counts on each per point alpha α"),
    "misclassified": Count("misclassified mistakes errors wrong points still"),
}


class Bound(Quantity):
    """Novikoff's bound, which is also given by saying that the number of updates is at most so many."""

    _NAME = Count("bound upper novikoff novikoff's mistake mistakes updates max maximum on t b")

    def places(self, label: str) -> list[Place] | None:
        if self._NAME.places(label):
            return [WHOLE]
        with suppress(InputError):
            if Reference.read("(R / gamma)^2", "R, gamma: scalar positive; g = gamma; r = R").judge(label, hint=True):
                return [WHOLE]
        return None

    def as_equation(self, text: str) -> str:
        left, *rest = re.split(r"<=|≤|\\leq?(?![a-z])|(?:= )?\bat most\b", text, maxsplit=1, flags=re.IGNORECASE)
        return f"bound = {rest[0]}" if rest and self._NAME.places(left) else text


@dataclass(frozen=True)
class Value(Quantity):
    """The value of a formula, under any new name or as any formula that equals it."""

    formula: Formula

    def places(self, label: str) -> list[Place] | None:
        if not (words := _words(label)) or all(word.isalpha() and len(word) > 2 for word in words):
            return None if {"not", "minus", "negative", "twice", "half", "than"} & set(words) else [WHOLE]
        with suppress(InputError):
            node = read_answer(label, self.formula.glossary).node
            if isinstance(node, Symbol | Call) or judge_equal(node, self.formula.node):
                return [WHOLE]
        return None
