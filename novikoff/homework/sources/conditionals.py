"""The tests of TeX's conditionals. A test gives None where only typesetting could tell."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Protocol

from novikoff.homework.sources.macros import Macro
from novikoff.homework.sources.tokens import Stream, Token, spell

if TYPE_CHECKING:
    from collections.abc import Sequence

# Named like conditionals, but they take arguments and have no \fi.
_COMMANDS = re.compile(r"\\if(?:f|thenelse|(?:cs|un)?def(?!ined).*|undef|str.*|num.+|dim.+|bool.*|toggle|blank|empty)")
_COMPARISON = re.compile(r"(-?\d{1,9})\s*([<=>])\s*(-?\d{1,9})")


class State(Protocol):
    stream: Stream
    in_maths: bool

    def meaning(self, name: str) -> Macro | str: ...
    def is_defined(self, name: str) -> bool: ...
    def next(self) -> Token | None: ...
    def expanded(self, tokens: Sequence[Token]) -> list[Token]: ...


def is_conditional(meaning: Macro | str) -> bool:
    return isinstance(meaning, str) and meaning.startswith(r"\if") and not _COMMANDS.fullmatch(meaning)


def branch(name: str, state: State) -> int | None:
    r"""Read a test, and give the number of `\or`s to pass. For the `\else` branch that is -1."""
    if name == r"\ifcase":
        return _number(state)
    holds = _test(name, state)
    return None if holds is None else holds - 1


def _test(name: str, state: State) -> bool | None:
    stream = state.stream
    match name[3:]:
        case "true" | "false":
            return name == r"\iftrue"
        case "mmode":
            return state.in_maths
        case "defined":
            return state.is_defined(_text(stream.solid()))
        case "csname":
            return state.is_defined("\\" + spell(state.expanded(stream.until([r"\endcsname"]))))
        case "x":
            first, second = (_identity(_text(stream.solid()), state) for _ in range(2))
            return first == second
        case "":
            while (token := state.next()) and token.is_blank:
                pass
            one, other = _text(token), _text(state.next())
            return one == other or one[:1] == other[:1] == "\\"
        case "odd":
            number = _number(state)
            return None if number is None else number % 2 == 1
        case "num":
            left = _number(state)
            sign = "" if left is None else _text(stream.solid())
            return _compare(f"{left}{sign}{_number(state)}") if sign else None
    return None


def _text(token: Token | None) -> str:
    return token.text if token else ""


def _identity(name: str, state: State) -> object:
    meaning = state.meaning(name)
    if isinstance(meaning, Macro):
        return [token.text for token in meaning.body], len(meaning.parameters), name == r"\relax"
    if meaning in (r"\empty", r"\@empty"):
        return [], 0, False
    return meaning if state.is_defined(name) or not name.startswith("\\") else None


def _number(state: State) -> int | None:
    digits = ""
    while (token := state.next()) and len(digits) < 10:
        if token.text in "0123456789" or (token.text == "-" and not digits):
            digits += token.text
        elif digits or not token.is_blank:
            break
    if token and not token.is_blank:
        state.stream.push([token])
    return int(digits) if digits.strip("-") else None


def _compare(text: str) -> bool | None:
    if not (found := _COMPARISON.fullmatch(text)):
        return None
    left, right = int(found[1]), int(found[3])
    return {"<": left < right, "=": left == right, ">": left > right}[found[2]]


def ifthen(test: Sequence[Token], state: State) -> bool | None:
    r"""The test of an `\ifthenelse`."""
    words = Stream()
    words.push(test)
    holds: bool | None
    match _text(words.solid()):
        case r"\not" | r"\NOT":
            holds = ifthen(words.pending[::-1], state)
            return None if holds is None else not holds
        case r"\equal":
            holds = spell(state.expanded(words.argument())) == spell(state.expanded(words.argument()))
        case r"\isempty":
            holds = not words.name()
        case r"\isundefined":
            holds = not state.is_defined(words.name())
        case r"\boolean":
            holds = {r"\iftrue": True, r"\iffalse": False}.get(str(state.meaning(rf"\if{words.name()}")))
        case _:
            return _compare(spell(state.expanded(test)))
    return None if words.solid() else holds
