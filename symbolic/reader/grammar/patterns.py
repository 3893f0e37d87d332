"""What two terms on either side of dots have in common, and whether a third continues it."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import factorial
from typing import Any

from symbolic.reader.grammar import counts
from symbolic.reader.grammar.counts import Count
from symbolic.reader.grammar.syntax import Bracket, Call, Factors, Literal, Name, Raised, Slope, Syntax, Terms, bare
from symbolic.reader.lexing.source import Place

# A piece of syntax, from the values of all the holes of its pattern.
Maker = Callable[[Sequence[Count]], Any]

_COUNTING = re.compile(r"([dijklmnpqrstBCDHJKLMNPQRST]|ell|tau)(_[0-9]+)?")
_TIMES = ("", "*", "cdot", "times")
_LARGEST = 64  # exponent or factorial that is worked out to compare two terms


@dataclass(frozen=True)
class Hole:
    """A whole number that differs between the two terms."""

    first: Count
    last: Count
    is_script: bool


@dataclass
class Pattern:
    holes: list[Hole] = field(default_factory=list)
    make: Maker = tuple
    guessed: bool = False  # whether a number had to be taken for a power, as 4 for 2^2

    def part(self, one: Any, other: Any) -> Maker | None:
        """How to make a part that is `one` in the first term and `other` in the last."""
        if isinstance(one, Syntax) and isinstance(other, Syntax):
            return self.formula(one, other)
        if isinstance(other, Place):
            return lambda values: other
        if isinstance(one, list | tuple) and isinstance(other, list | tuple):
            makers = self.parts(one, other)
            return None if makers is None else lambda values: type(one)([make(values) for make in makers])
        same = one == other or (one in _TIMES and other in _TIMES)
        return (lambda values: other) if same else None

    def parts(self, ones: Sequence[Any], others: Sequence[Any]) -> list[Maker] | None:
        makers: list[Maker] = []
        for one, other in zip(ones, others, strict=False):
            if not (maker := self.part(one, other)):
                break
            makers.append(maker)
        return makers if len(makers) == len(ones) == len(others) else None

    def formula(self, one: Syntax, other: Syntax) -> Maker | None:
        mark, guessed = len(self.holes), self.guessed
        for way in self.alike, self.counted, self.unabridged:
            if maker := way(one, other):
                return maker
            del self.holes[mark:]
            self.guessed = guessed
        return None

    def alike(self, one: Syntax, other: Syntax) -> Maker | None:
        if isinstance(one, Name) and isinstance(other, Name):
            return self.name(one, other)
        if isinstance(one, Bracket) or isinstance(other, Bracket):
            outer = other if isinstance(other, Bracket) else one
            assert isinstance(outer, Bracket)
            inner = self.formula(bare(one), bare(other))
            return inner and (lambda values: replace(outer, inner=inner(values)))
        if type(one) is not type(other):
            return None
        makers = self.parts(*([getattr(each, name) for name in each.__match_args__] for each in (one, other)))
        return (lambda values: type(one)(*[make(values) for make in makers])) if makers else None

    def hole(self, first: Count, last: Count, is_script: bool) -> int | None:
        if not all(_COUNTING.fullmatch(letter) for letter, _ in (last - first).letters):
            return None
        self.holes.append(Hole(first, last, is_script))
        return len(self.holes) - 1

    def counted(self, one: Syntax, other: Syntax) -> Maker | None:
        first, last = counts.of_syntax(one), counts.of_syntax(other)
        if first and first == last:
            return lambda values: first.syntax(other.place)
        at = self.hole(first, last, False) if first and last else None
        return None if at is None else lambda values: values[at].syntax(other.place)

    def name(self, one: Name, other: Name) -> Maker | None:
        if (one.stem, one.accent, bool(one.upper)) != (other.stem, other.accent, bool(other.upper)):
            return None
        lowers = [one.lower, other.lower]
        if max(map(len, lowers)) == 2 or any(len(lower) == 1 and "_" in lower[0] for lower in lowers):
            pairs = [_as_pair(lower) for lower in lowers]
            lowers = pairs if len(pairs[0]) == len(pairs[1]) else lowers
        if len(lowers[0]) != len(lowers[1]):
            return None
        scripts: list[str | int] = []
        for first, last in zip((one.upper, *lowers[0]), (other.upper, *lowers[1]), strict=True):
            script = first if first == last else self.hole(counts.of_script(first), counts.of_script(last), True)
            if script is None:
                return None
            scripts.append(script)

        def make(values: Sequence[Count]) -> Name:
            upper, *lower = [script if isinstance(script, str) else str(values[script]) for script in scripts]
            power = counts.of_script(upper).syntax(other.place) if upper and other.power else None
            return replace(other, lower=tuple(lower), upper=upper, power=power)

        return make

    def unabridged(self, one: Syntax, other: Syntax) -> Maker | None:
        """The pattern once one term is written in the other's form, as x for x^1."""
        one, other = bare(one), bare(other)
        if _is_to_the_t(one) != _is_to_the_t(other):
            return self.formula(_as_power(one), _as_power(other))
        if _is_second(one) != _is_second(other):
            return self.formula(_as_nested(one), _as_nested(other))
        for short, long in (one, other), (other, one):
            for full, guessed in _in_form_of(short, long):
                mark = len(self.holes)
                if maker := self.alike(*((full, long) if short is one else (long, full))):
                    self.guessed |= guessed
                    return maker
                del self.holes[mark:]
        return None


def pattern_of(first: Syntax, last: Syntax) -> Pattern | None:
    """What the two have in common, if they differ only in whole numbers."""
    pattern = Pattern()
    maker = pattern.formula(first, last)
    return maker and replace(pattern, make=maker)


def _is_to_the_t(syntax: Syntax) -> bool:
    return isinstance(syntax, Call) and syntax.option == "T"


def _as_power(syntax: Syntax) -> Syntax:
    """`g^T` as the last term of `1 + g + ... + g^T`."""
    if not (isinstance(syntax, Call) and _is_to_the_t(syntax)):
        return syntax
    return Raised(syntax.place, syntax.arguments[0], Name(syntax.place, "T"), "^")


def _is_second(syntax: Syntax) -> bool:
    return isinstance(syntax, Slope) and syntax.order == 2


def _as_nested(syntax: Syntax) -> Syntax:
    """A second derivative by one variable, written like a mixed one."""
    if not (isinstance(syntax, Slope) and _is_second(syntax)):
        return syntax
    return replace(syntax, body=Slope(syntax.place, syntax.kind, syntax.body, syntax.variable), order=1)


def _as_pair(lower: tuple[str, ...]) -> tuple[str, ...]:
    """`a_{11}` and `a_{n1}` with two subscripts."""
    found = re.fullmatch(r"([1-9]|[a-zA-Z](?=_))_?([1-9])", lower[0]) if len(lower) == 1 else None
    return found.groups() if found else lower


def _in_form_of(short: Syntax, long: Syntax) -> list[tuple[Syntax, bool]]:
    """Longer ways to write a term, each with whether it is a guess."""
    place = short.place
    zero, one = Literal(place, Fraction(0)), Literal(place, Fraction(1))
    match long:
        case Raised(_, base, exponent, sign) if not isinstance(short, Raised):
            if not isinstance(short, Literal):
                return [(Raised(place, short, one, sign), False)]
            if not (counts.of_syntax(exponent) or Count()).letters:
                root = next(
                    (
                        k
                        for k in range(_LARGEST)
                        if _value(Raised(place, _number(k, place), exponent, sign)) == short.value
                    ),
                    None,
                )
                return [] if root is None else [(Raised(place, _number(root, place), exponent, sign), True)]
            if _value(base) is None:
                return [(Raised(place, base, zero, sign), False)] * (short.value == 1)
            powers: list[Syntax] = [Raised(place, base, _number(k, place), sign) for k in range(_LARGEST)]
            return [(power, True) for power in powers if _value(power) == short.value][:1]
        case Call(_, "frac") if not (isinstance(short, Call) and short.function == "frac"):
            return [(Call(place, "frac", [short, one]), False)]
        case Call(_, "factorial") if isinstance(short, Literal) and short.value in (1, 2):
            return [(Call(place, "factorial", [short]), False)]
        case Factors(_, factors):
            own = short.factors if isinstance(short, Factors) else [("", short)]
            if len(own) + 1 == len(factors):
                ways = [*own, (factors[-1][0], one)], [("", one), (factors[1][0], own[0][1]), *own[1:]]
                return [(Factors(place, way), False) for way in ways[: 1 + (factors[1][0] in _TIMES)]]
    return []


def _number(value: int, place: Place) -> Literal:
    return Literal(place, Fraction(value))


def _value(syntax: Syntax) -> Fraction | None:
    found = essence(syntax)
    return found if isinstance(found, Fraction) else None


def essence(part: Any) -> Hashable:
    """What is left of a term without its brackets, its factors of 1 and its powers of 0 and 1. Numbers are folded."""
    if isinstance(part, list | tuple) and not isinstance(part, Place):
        return tuple(map(essence, part))
    if not isinstance(part, Syntax):
        return None if isinstance(part, Place) else part
    if count := counts.of_syntax(part):
        return count if count.letters else Fraction(count.number)
    match syntax := _as_nested(bare(part)):
        case Literal(_, value):
            return value
        case Name():
            return syntax.stem, syntax.accent, "".join(syntax.lower).replace("_", ""), syntax.upper
        case Raised(_, base, exponent):
            return _power(essence(base), essence(exponent))
        case Call(_, "frac", [top, bottom]):
            return _product([("", essence(top)), ("/", essence(bottom))])
        case Call(_, "factorial", [arg]) if (whole := _value(arg)) in range(_LARGEST):
            return Fraction(factorial(int(whole or 0)))
        case Factors(_, factors):
            return _product([("" if sign in _TIMES else sign, essence(factor)) for sign, factor in factors])
        case Terms(_, terms):
            kept = tuple((negative, found) for negative, term in terms if (found := essence(term)) != 0)
            return kept[0][1] if len(kept) == 1 and not kept[0][0] else ("+", kept)
    return type(syntax).__name__, essence([getattr(syntax, name) for name in syntax.__match_args__])


def _power(base: Hashable, exponent: Hashable) -> Hashable:
    if exponent in (0, 1):
        return base if exponent else Fraction(1)
    small = isinstance(base, Fraction) and max(abs(base.numerator), base.denominator) < 10**6
    return base**exponent if small and exponent in range(_LARGEST) else ("^", base, exponent)  # type: ignore[operator]


def _product(factors: list[tuple[str, Hashable]]) -> Hashable:
    number, rest = Fraction(1), []
    for sign, factor in factors:
        if isinstance(factor, Fraction) and (sign == "" or (sign == "/" and factor)):
            number *= 1 / factor if sign else factor
        else:
            rest.append((sign, factor))
    if not rest:
        return number
    return rest[0][1] if number == 1 and len(rest) == 1 and not rest[0][0] else ("*", number, tuple(rest))
