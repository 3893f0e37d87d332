"""A formula at a point, `f|_{x = 0}`, and between the ends of an integral, `[F]_a^b`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

from symbolic.reader.grammar.cursor import Cursor
from symbolic.reader.grammar.syntax import Comparison, Integrated, Name, Slope, Syntax, Terms, bare, descendants


class Scripted(Cursor, ABC):
    @abstractmethod
    def exponent(self, *, of_sign: bool = False) -> Syntax:
        """What follows a `^`, or the `_` of a sign."""


@dataclass(slots=True, eq=False)
class Evaluated(Syntax):
    """The body at `stop`, less the body at `start` if there is one. If it is `loose`, nothing shows where it begins."""

    body: Syntax
    variable: Name | None
    start: Syntax | None
    stop: Syntax
    loose: bool


def end_of(script: Syntax) -> tuple[Name | None, Syntax]:
    """The name and the value in `x = 0`, or only the value."""
    match bare(script):
        case Comparison(sides=[Name() as name, value], relations=["="]):
            return name, value
        case Comparison(place=place):
            raise place.error("a number must stand here, or a name with its value", "As in _0, or _{x = 0}.")
    return None, script


def scripts(parser: Scripted) -> dict[str, Syntax]:
    """What stands below and above a sign, by "_" and "^"."""
    found: dict[str, Syntax] = {}
    while parser.sign in ("_", "^") and parser.sign not in found:
        mark = parser.take().text
        found[mark] = parser.exponent(of_sign=True)
    return found


def follows_brackets(parser: Scripted) -> bool:
    """Whether the scripts after square brackets are ends. Those of `[A]_{ij}^2` and `[z]_+^2` are not."""
    if parser.sign not in ("_", "^"):
        return False
    middle = parser.closing(parser.at + 1) + 1
    if {parser.sign, parser.signs[middle]} != {"_", "^"}:
        return False
    lower = parser.at + 1 if parser.sign == "_" else middle + 1
    below = [token.text for token in parser.tokens[lower : parser.closing(lower) + 1] if token.text not in ("{", "}")]
    if below[1:2] == ["="]:
        return below[0] not in "ijklmn"
    source = parser.token.place.source
    integrates = ("int" in source or "∫" in source) and not set(below) <= {*"ijk+,"}
    return integrates or below[:1] in (["0"], ["-"], ["a"])


def evaluated(parser: Scripted, body: Syntax, loose: bool = False) -> Syntax:
    """The body, at the ends that come next."""
    written = scripts(parser)
    place, ends = parser.since(body.place), {mark: end_of(script) for mark, script in written.items()}
    names = [name for name, _ in ends.values() if name]
    if "_" not in ends or ("^" not in ends and not names) or len({name.full for name in names}) > 1:
        raise place.error("these ends cannot be read", "A point is written |_{x = v}, and two ends |_a^b.")
    if "^" in ends:
        return Evaluated(place, body, names[0] if names else None, ends["_"][1], ends["^"][1], loose)
    slope = bare(body)
    if isinstance(slope, Slope) and slope.kind in ("grad", "jac") and not slope.at:
        slope.at = names[0], ends["_"][1]
        return body
    return Evaluated(place, body, names[0], None, ends["_"][1], loose)


def after_terms(parser: Scripted, terms: list[tuple[bool, Syntax]]) -> list[tuple[bool, Syntax]]:
    """A bar after terms takes them all, back to the last that has ends of its own."""
    first = len(terms) - 1
    while first and not any(isinstance(part, Integrated | Evaluated) for part in descendants(terms[first - 1][1])):
        first -= 1
    taken = terms[first:]
    if len(taken) == 1:
        return [*terms[:first], (taken[0][0], evaluated(parser, taken[0][1], loose=True))]
    body = Terms(taken[0][1].place.to(taken[-1][1].place), taken)
    return [*terms[:first], (False, evaluated(parser, body, loose=True))]
