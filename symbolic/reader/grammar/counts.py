"""Whole numbers that are linear in their letters, such as `n - k + 1`, as they are written in scripts and limits."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from symbolic.reader.grammar.syntax import Factors, Literal, Name, Syntax, Terms, bare
from symbolic.reader.lexing.source import Place

_PART = re.compile(r"([-+]?)([^-+]+)")


@dataclass(frozen=True)
class Count:
    """A multiple of each letter, and a number."""

    letters: tuple[tuple[str, int], ...] = ()
    number: int = 0

    @staticmethod
    def of(multiples: Mapping[str, int], number: int = 0) -> Count:
        return Count(tuple(sorted((letter, k) for letter, k in multiples.items() if k)), number)

    def __add__(self, other: Count | int) -> Count:
        if isinstance(other, int):
            return Count(self.letters, self.number + other)
        multiples = dict(self.letters)
        for letter, k in other.letters:
            multiples[letter] = multiples.get(letter, 0) + k
        return Count.of(multiples, self.number + other.number)

    def __mul__(self, factor: int) -> Count:
        return Count.of({letter: k * factor for letter, k in self.letters}, self.number * factor)

    def __sub__(self, other: Count | int) -> Count:
        return self + other * -1

    def divided(self, divisor: int) -> Count | None:
        """The quotient, if it is whole for all values of the letters."""
        if self.number % divisor or any(k % divisor for _, k in self.letters):
            return None
        return Count.of({letter: k // divisor for letter, k in self.letters}, self.number // divisor)

    def _parts(self) -> list[tuple[int, str]]:
        """The terms as they are written, an added one first."""
        parts = [(k, letter) for letter, k in self.letters] + [(self.number, "")] * (self.number != 0)
        first = next((part for part in parts if part[0] > 0), None)
        return sorted(parts, key=lambda part: (part is not first, not part[1], part[0] < 0)) or [(0, "")]

    def __str__(self) -> str:
        """The count as a script.

        >>> print(Count.of({"n": 1, "k": -1}, 1), Count.of({"i": 2}), Count())
        n-k+1 2i 0
        """
        texts = [f"{k:+}"[: 1 if letter and abs(k) == 1 else None] + letter for k, letter in self._parts()]
        return "".join(texts).removeprefix("+")

    def syntax(self, place: Place) -> Syntax:
        terms: list[tuple[bool, Syntax]] = []
        for k, letter in self._parts():
            stem, _, label = letter.partition("_")
            number, name = Literal(place, Fraction(abs(k))), Name(place, stem, (label,) if label else ())
            multiple = name if abs(k) == 1 else Factors(place, [("", number), ("", name)])
            terms.append((k < 0, multiple if letter else number))
        return terms[0][1] if len(terms) == 1 and not terms[0][0] else Terms(place, terms)


def letter(name: str) -> Count:
    return Count(((name, 1),))


def of_script(script: str) -> Count:
    total = Count()
    for sign, part in _PART.findall(script):
        total += (Count((), int(part)) if part.isdigit() else letter(part)) * (-1 if sign == "-" else 1)
    return total


def of_syntax(syntax: Syntax) -> Count | None:
    """The count that a formula is, if its form allows."""
    match bare(syntax):
        case Literal(_, value) if value.denominator == 1:
            return Count((), int(value))
        case Name() as name if not (name.upper or name.accent) and re.fullmatch("[0-9]?", "".join(name.lower)):
            return letter(name.full)
        case Terms(_, terms):
            total = Count()
            for negative, term in terms:
                if (part := of_syntax(term)) is None:
                    return None
                total += part * (-1 if negative else 1)
            return total
        case Factors(_, [(_, Literal(_, value)), ("" | "*" | "cdot" | "times", rest)]) if value.denominator == 1:
            return (part := of_syntax(rest)) and part * int(value)
    return None
