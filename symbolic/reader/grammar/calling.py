"""Whether a bracket after a name holds its arguments, or is a factor.

A declaration settles it. Otherwise the whole text does: a letter that also stands alone, as in `h (1 - h)`, is a
factor, and one that is surely called somewhere, as in `k(x, z)`, is called everywhere.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from weakref import WeakKeyDictionary

from symbolic.reader.grammar.cursor import Cursor
from symbolic.reader.grammar.syntax import Name, Parsed, Syntax, Use, letter_of
from symbolic.reader.grammar.words import Vocabulary, split_words
from symbolic.reader.lexing.tables import STATISTICS, WHOLE_WORDS, words
from symbolic.reader.lexing.tokens import GLUED, SPACE, Token

FUNCTION_LETTERS = words("f g h ell phi psi")
_COSTS = words("F J L")  # called if the bracket is glued to them
_NEVER = words("X W I d n pi")  # called only with several arguments
_ITERATES = words("x w theta beta u v")
_ARITHMETIC = words("+ - / frac { }")
_STEP = re.compile(r"[tk]([-+][0-9]+)?")


@dataclass
class Usage:
    """How the names of a text are used. A key is a stem, with `_` after it if the name has a subscript."""

    sure: set[str] = field(default_factory=set)
    likely: set[str] = field(default_factory=set)
    alone: set[str] = field(default_factory=set)
    primed: set[str] = field(default_factory=set)
    unprimed: set[str] = field(default_factory=set)
    lone: set[str] = field(default_factory=set)  # as in `k(x)`, which nobody writes for a product
    scaled: set[str] = field(default_factory=set)  # as in `s(2z)`, whose bracket a product would not need
    stepped: set[str] = field(default_factory=set)  # as in `w(t)` and `w(t+1)`
    shifted: set[str] = field(default_factory=set)  # as in `y(t-1)`, which by itself is a product
    turned: set[str] = field(default_factory=set)  # as in `e^T (H - I)`
    iterates: bool = False  # whether there is a `w(t)`, which makes such names sequences too

    @property
    def members(self) -> set[str]:
        """The names that are sequences since they stand beside one."""
        return self.shifted - self.alone if self.iterates else set()

    @property
    def called(self) -> set[str]:
        return self.sure | self.members | ((self.likely | (self.primed & self.unprimed)) - self.alone)

    @property
    def doubtful(self) -> set[str]:
        """The names that may as well be called as be factors."""
        return (
            self.unprimed
            - self.primed
            - self.sure
            - self.alone
            - self.lone
            - self.stepped
            - (self.turned - self.called)
        )

    def scan(self, cursor: Cursor) -> Usage:
        """Take in the cursor's tokens, without moving it."""
        tokens, signs = cursor.tokens, cursor.signs
        at, sloped = 0, ""
        while (token := tokens[at]).kind != "end":
            if signs[at] in ("nabla", "partial") or token.text in ("grad", "hess", "jac"):
                sloped = "by" if "_" in signs[at + 1 : at + 4] or signs[at] == "partial" else "of"
            if signs[at] == "_":
                at = cursor.closing(at + 1) - (tokens[cursor.closing(at + 1)].kind == "end")
            elif token.kind == "name":
                self._name(cursor, at, sloped)
                sloped = "by" if token.text == "d" and tokens[at + 1].gap == GLUED else ""
            at += 1
        return self

    def _name(self, cursor: Cursor, start: int, sloped: str) -> None:
        token, signs = cursor.tokens[start], cursor.signs
        key = token.text + ("_" + token.accent) * (token.accent in ("hat", "tilde"))
        at, primes, power, lowered, turned = start + 1, 0, False, False, False
        while signs[at] in ("_", "^", "'") and at < start + 60:
            end = at if signs[at] == "'" else cursor.closing(at + 1)
            marks = {each.text for each in cursor.tokens[at + 1 : end + 1]} - {"{", "}"}
            if signs[at] == "_":
                lowered = True
            elif marks <= {"prime", "'"}:
                primes += 1
            elif "*" in marks:
                key += "_star"
            else:
                power |= not marks & {"(", "["}
                turned = marks <= {"T", "top"}
            at = end + (cursor.tokens[end].kind != "end")
        key += "_" * lowered
        at += signs[at : at + 2] == ["{", "("] and signs[cursor.closing(at + 1) + 1] == "}"
        if signs[at] != "(":
            self.alone.update(() if sloped else (key,))
            return
        (self.primed if primes else self.unprimed).update(() if power else (key,))
        self.turned.update((key,) if turned else ())
        if cursor.tokens[at + 1].kind == "name":
            is_lowered = signs[at + 2] == "_" and cursor.tokens[at + 3].kind != "end"
            after = cursor.closing(at + 3) + 1 if is_lowered else at + 2
            self.lone.update([key] * (signs[after : after + 1] == [")"]))
        inside = [cursor.tokens[k] for k in cursor.outermost(at)]
        plain = cursor.tokens[at].gap == GLUED and not power and token.text not in _NEVER
        within = cursor.tokens[at + 1 : cursor.closing(at)]
        is_numeric = all(each.kind == "number" or each.text in _ARITHMETIC for each in within)
        if plain and is_numeric and within and token.text[0].isupper():  # as in `V(2)` and `H(1/2)`
            self.lone.add(key)
            self.likely.add(key)
        is_start = token.text in _ITERATES and not lowered and [each.text for each in within] == ["0"]
        if is_start and (plain or (turned and cursor.tokens[at].gap == GLUED)):
            self.lone.add(key)  # a start, and not a product that is 0
            self.likely.add(key)
        if plain and inside and inside[0].kind == "number" and all(each.kind != "sign" for each in inside):
            self.scaled.add(key)
        if token.text == "d" and lowered and at > start + 4 and cursor.tokens[at].gap == GLUED:
            self.likely.add(key)  # a dimension or a distance
        is_logged = plain and start > 0 and cursor.tokens[start - 1].text == "log"
        if is_logged or (plain and token.text in ("K", "k") and signs[at + 1] == "frac"):
            self.likely.add(key)  # a likelihood, or a kernel's window
        strength = _strength(cursor, token, at, primes, power)
        if strength == "sure" or (sloped == "of" and token.text not in _NEVER and not power):
            self.sure.add(key)
        elif strength:
            self.likely.add(key)
        if plain and not primes and token.text not in "tk" and _STEP.fullmatch("".join(each.text for each in inside)):
            self.shifted.add(key)
        self.iterates |= (
            (turned or not power) and token.text in _ITERATES and _is_step(cursor, token, at) and not primes
        )
        if not primes and not power and _is_step(cursor, token, at):
            self.stepped.add(key)
            (self.sure if token.text in _ITERATES and signs[at + 2] == ")" else self.likely).add(key)


def _strength(cursor: Cursor, name: Token, opening: int, primes: int, power: bool) -> str:
    """Whether the bracket is "sure" or "likely" to hold arguments."""
    letter, signs, end = name.text, cursor.signs, cursor.closing(opening)
    inside = [cursor.tokens[k] for k in cursor.outermost(opening)]
    glued = cursor.tokens[opening].gap == GLUED
    usual = letter in FUNCTION_LETTERS or (letter in _COSTS and (glued or name.font == "mathcal"))
    texts = [token.text for token in inside]
    lone = bool(inside) and inside[0].kind in ("name", "number") and set(texts[1::2]) <= {"_", "^", "'"}
    lone = (
        lone
        and texts[0] != letter
        and "'" not in texts[:-1]
        and not any(text.isdigit() for text in texts[2:] if "^" in texts)
    )
    if power:
        return "likely" if letter in FUNCTION_LETTERS and lone and glued else ""
    if {",", ";"} & set(texts) or texts.count("|") % 2:
        listed = signs[end + 1] == "'" or (signs[end + 1] == "^" and cursor.tokens[end + 2].text in ("T", "top", "{"))
        numbers = all(token.kind != "name" for token in inside) and letter not in ("H", "U")
        return "sure" if usual or (glued and not listed and not (numbers and letter[0].isupper())) else ""
    glued |= letter in ("Phi", "pi") and cursor.tokens[opening].gap == SPACE and name.place.text[0] == "\\"
    is_of_numbers = _ITERATES.isdisjoint(token.text for token in cursor.tokens[opening:end])
    if glued and ((letter == "Phi" and is_of_numbers) or (letter in ("Phi", "Q") and texts[:1] in (["frac"], ["-"]))):
        return "likely"  # the normal distribution function, or its tail
    if name.font == "mathcal" and glued and not usual:  # a risk, a density or an operator
        return "likely"
    if letter == "delta" and glued and cursor.tokens[opening - 1] is name and texts[1:2] in (["+"], ["-"]):
        return "likely" if inside[0].kind == "name" else ""  # Dirac's
    if letter == "pi" and glued and lone and "^" not in texts:  # a prior, or a policy, but not a circle's pi (3)^2
        return "likely" if inside[0].kind == "name" or signs[end + 1] != "^" else ""
    if usual:
        return "sure" if lone or primes or letter == "f" else "likely"
    return (
        "likely" if lone and glued and letter not in _NEVER and (inside[0].kind == "name" or len(inside) == 1) else ""
    )


def _is_step(cursor: Cursor, name: Token, opening: int) -> bool:
    end = cursor.closing(opening)
    text = "".join(token.text for token in cursor.tokens[opening + 1 : min(end, opening + 5)])
    if not _STEP.fullmatch(text) or cursor.tokens[opening].gap != GLUED or name.text in "tk":
        return False
    return len(text) == 1 or (name.text in _ITERATES and (text[0] == "t" or cursor.tokens[end + 1].kind == "end"))


def key_of(name: Name) -> str:
    return name.stem + "_" * bool(name.lower)


def usage_of(formulas: Iterable[Sequence[Token]], vocabulary: Vocabulary) -> Usage:
    """How names are used over several formulas together."""
    return _usage_of(tuple(tuple(tokens) for tokens in formulas if tokens), vocabulary)


@lru_cache(maxsize=32)  # each reading of a statement asks
def _usage_of(written: tuple[tuple[Token, ...], ...], vocabulary: Vocabulary) -> Usage:
    usage = Usage()
    if any(token.text == "(" for tokens in written for token in tokens):
        for tokens in written:
            usage.scan(Cursor(split_words(list(tokens), vocabulary), tokens[0].place, vocabulary))
    return usage


def called_in(formulas: Iterable[Parsed]) -> set[str]:
    """The keys of the names that formulas call."""
    return {key_of(part.name) for each in formulas for part in each.parts if isinstance(part, Use)}


def settled(vocabulary: Vocabulary, called: Iterable[str], factors: Iterable[str]) -> Vocabulary:
    """The vocabulary with these guesses, which hold for every formula that is parsed under it."""
    marks = [*(f"{key}(" for key in called), *(f"{key}*" for key in factors)]
    return replace(vocabulary, functions=vocabulary.functions.union(marks)) if marks else vocabulary


_USAGES: WeakKeyDictionary[Cursor, Usage] = WeakKeyDictionary()


def is_call(cursor: Cursor, name: Name, primes: int) -> bool:
    """Whether the name is called. The cursor is at the bracket that follows it, its primes and any power."""
    vocabulary, key = cursor.vocabulary, key_of(name)
    functions = vocabulary.functions
    if (name.stem in WHOLE_WORDS or name.stem in STATISTICS) and name.stem not in vocabulary.names:
        return True
    if name.full in functions or (name.scripts and (key in functions or name.stem in functions)):
        return bool(primes) or not _holds_itself(cursor, name)
    if name.full in ("O", "o", "O_p", "o_p", "O_P", "o_P") and name.full not in vocabulary.names and cursor.glued():
        raise name.place.error("orders of growth, such as O(n), are not supported")
    if f"{key}*" in functions:
        return False
    if cursor not in _USAGES:
        _USAGES[cursor] = Usage().scan(cursor)
    usage = _USAGES[cursor]
    if name.full in vocabulary.names or name.stem in vocabulary.names:
        is_iterate = key in usage.stepped and letter_of(key) in _ITERATES
        return "t" not in vocabulary.names and (is_iterate or (key == "y" and key in usage.members))
    return f"{key}(" in functions or key in usage.called


def _holds_itself(cursor: Cursor, name: Name) -> bool:
    """Whether this is the `g(1 - g)` of a sigmoid's derivative."""
    texts = [token.text for token in cursor.tokens[cursor.at : cursor.at + 5]]
    return (texts[:4] == ["(", "1", "-", name.stem] and texts[4] in (")", "^")) or texts == [
        "(",
        name.stem,
        "-",
        "1",
        ")",
    ]


def is_point(cursor: Cursor, name: Name, variable: Syntax) -> bool:
    """Whether the bracket at the cursor says where `d name / d variable` is taken, as in `dg/dt(t)`."""
    inside = [cursor.tokens[k] for k in cursor.outermost(cursor.at)]
    if name.full in cursor.vocabulary.functions and cursor.glued():
        return True
    if name.full in cursor.vocabulary.names or not inside:
        return False
    texts = [token.text for token in inside]
    return "," in texts or (set(texts[1::2]) <= {"_"} and inside[0].kind in ("name", "number") and cursor.glued())
