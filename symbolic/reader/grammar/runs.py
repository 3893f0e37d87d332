"""Dots between terms, factors or entries, as a loop over an index.

The two terms beside the dots give the pattern, and their neighbours the step. In doubt, the author is asked.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from math import gcd

from outcomes.errors import InputError
from symbolic.reader.grammar import counts
from symbolic.reader.grammar.counts import Count
from symbolic.reader.grammar.patterns import Pattern, essence, pattern_of
from symbolic.reader.grammar.syntax import Comparison, Gap, Infinite, Loop, Name, Syntax, bare, descendants
from symbolic.reader.lexing.source import Place

_LETTERS = "ijklpqrst"
_RISING = ["i", "j", "k", "ell", "l", "s", "t"]  # the order that two letters are usually in; sizes come after them
_LONGEST_STEP = 1000
_WRITE = "Show another term, or write the general one, as in sum_{i=1}^n x_i."

# Makes one term of this many neighbouring items.
Joiner = Callable[[Sequence[Syntax]], Syntax]


@dataclass(frozen=True)
class Run:
    """The terms of a pattern, numbered so that the one before the dots is 0, from `first` to `last`."""

    pattern: Pattern
    steps: tuple[int, ...]  # by how much each hole grows from one term to the next
    first: Count
    last: Count | None  # None if the terms go on for ever

    def term(self, at: Count) -> Syntax:
        values = [hole.first + at * step for hole, step in zip(self.pattern.holes, self.steps, strict=True)]
        made: Syntax = self.pattern.make(values)
        return made

    def has(self, at: Count, written: Syntax) -> bool:
        return essence(self.term(at)) == essence(written)

    def is_before_one(self, at: Count) -> bool:
        """Whether a script of this term is 0 or less."""
        holes = zip(self.pattern.holes, self.steps, strict=True)
        values = [hole.first + at * step for hole, step in holes if hole.is_script]
        return any(not value.letters and value.number < 1 for value in values)

    def loop(self, kind: str, place: Place, taken: Collection[str]) -> Loop:
        """The loop whose index is one of the numbers that change, a script if possible."""
        written = [part for part in descendants(self.term(self.last or self.first)) if isinstance(part, Name)]
        written += [part for part in descendants(self.term(self.first)) if isinstance(part, Name)]
        used = {letter for name in written for script in name.scripts for letter, _ in counts.of_script(script).letters}
        used.update(taken, (name.stem for name in written))
        letter = next((letter for letter in _LETTERS if letter not in used), None)
        if letter is None:
            raise place.error("no letter is free to count these terms", _WRITE)
        offset, step = self._counter(kind)
        start, stop = offset + self.first * step, self.last and offset + self.last * step
        start, stop = (stop, start) if step < 0 and stop else (start, stop)
        body = self.term((counts.letter(letter) - offset) * step)
        for name in (part for part in descendants(body) if isinstance(part, Name)):
            if any(abs(k) > 1 or each[0].isdigit() for s in name.scripts for each, k in counts.of_script(s).letters):
                raise place.error("a subscript that grows by more than 1 is not supported")
        below = Comparison(place, [Name(place, letter), start.syntax(place)], ["="])
        above = stop.syntax(place) if stop else Infinite(place)
        return Loop(place, kind, [below], [], above, body, frozenset([letter]), step < 0)

    def _counter(self, kind: str) -> tuple[Count, int]:
        """The index at term 0, and whether it rises or falls."""
        listed = kind not in ("sum", "prod")
        fit = [
            (not hole.is_script, -step, k)
            for k, (hole, step) in enumerate(zip(self.pattern.holes, self.steps, strict=True))
            if (step == 1 or (step == -1 and self.last))
            and (hole.is_script or not hole.first.letters or not hole.last.letters)
        ]
        if listed or not fit:
            return Count((), 1) - self.first, 1
        return self.pattern.holes[min(fit)[2]].first, self.steps[min(fit)[2]]


@dataclass(frozen=True)
class Found:
    """A run, and the items that it stands for."""

    run: Run
    start: int
    stop: int


def unclear(place: Place) -> InputError:
    return place.error("these dots could go on in more than one way", _WRITE)


def find_run(items: Sequence[Syntax], at: int, widths: int, join: Joiner, *, from_one: bool = False) -> Found:
    """The run round the dots at this position. A term is one item, or up to `widths` of them."""
    dots = items[at].place

    def term(start: int, width: int) -> Syntax | None:
        window = items[start : start + width] if start >= 0 else []
        return join(window) if len(window) == width and not any(isinstance(item, Gap) for item in window) else None

    for width in range(1, widths + 1):
        before, after = term(at - width, width), term(at + 1, width)
        pattern = pattern_of(before, after) if before and after else None
        if before and after and pattern and pattern.holes:
            break
    else:
        if (before := term(at - 1, 1)) and essence(before) == essence(term(at + 1, 1)):
            raise dots.error("these dots do not show how many terms there are", "Write the number, as in n x or x^n.")
        raise dots.error("the terms beside these dots follow no pattern that can be read", _WRITE)
    opens_run = term(at + 1 + width, width + 1) is None and at + 1 + 2 * width < len(items)
    run = _paced(pattern, term(at - 2 * width, width), after, None if opens_run else term(at + 1 + width, width), dots)
    start, stop = at - width, at + 1 + width
    while (other := term(start - width, width)) and run.has(run.first - 1, other):
        if from_one and run.is_before_one(run.first - 1):
            break
        run, start = replace(run, first=run.first - 1), start - width
    while run.last and (other := term(stop, width)) and run.has(run.last + 1, other):
        if stop + width < len(items) and isinstance(items[stop + width], Gap):
            break
        run, stop = replace(run, last=run.last + 1), stop + width
    other = term(start - width, width)
    if other and resembles(other, run.term(run.first)) and not run.has(run.first - 1, other):
        raise unclear(dots)
    if pattern.guessed and at - start + stop - at - 1 < 4 * width and _may_be_arithmetic(items[start:at], run):
        raise unclear(dots)
    return Found(run, start, stop)


def endless_run(items: Sequence[Syntax], dots: Place) -> Run:
    """The run of `1 + x + x^2 + ...`. All its terms, and three at least, must fit."""
    pattern = pattern_of(*items[-2:]) if len(items) >= 3 else None
    growths = [hole.last - hole.first for hole in pattern.holes] if pattern else []
    if pattern and growths and not any(growth.letters for growth in growths):
        run = Run(pattern, tuple(growth.number for growth in growths), Count((), 2 - len(items)), None)
        if all(run.has(run.first + k, item) for k, item in enumerate(items)):
            return run
    raise dots.error("these dots have no last term, and the terms before them show no pattern", _WRITE)


def _paced(pattern: Pattern, earlier: Syntax | None, last: Syntax, later: Syntax | None, dots: Place) -> Run:
    """The run with the step that a neighbour shows, or else with a step of 1."""
    growths = [hole.last - hole.first for hole in pattern.holes]
    least = min(growths, key=lambda growth: gcd(growth.number, *(k for _, k in growth.letters)))
    common = gcd(least.number, *(k for _, k in least.letters))
    paces = [sign * k for k in range(1, min(common, _LONGEST_STEP) + 1) if common % k == 0 for sign in (1, -1)]
    runs = [run for pace in paces if (run := _with_length(pattern, growths, least.divided(pace)))]
    for run in runs:
        if (earlier and run.has(Count((), -1), earlier)) or (later and run.last and run.has(run.last + 1, later)):
            return run
    usual = [run for run in runs[:2] if run.last in (least, least * -1) and run.last and _rises(run.last)]
    if len(usual) != 1 or pattern.guessed or (later and resembles(last, later, 2)):
        raise unclear(dots)
    return usual[0]


def _with_length(pattern: Pattern, growths: list[Count], length: Count | None) -> Run | None:
    """The run whose last term has this number, if every hole then grows by a whole step."""
    if length is None or all(k <= 0 for _, k in length.letters or [("", length.number)]):
        return None
    unit = length.letters[0][1] if length.letters else length.number
    steps = [
        (dict(growth.letters).get(length.letters[0][0], 0) if length.letters else growth.number) // unit
        for growth in growths
    ]
    fits = all(length * step == growth for step, growth in zip(steps, growths, strict=True))
    return Run(pattern, tuple(steps), Count(), length) if fits else None


def _rises(length: Count) -> bool:
    """Whether a number of terms is plainly positive, as n - 1 and n - i are, and is no multiple of another."""
    if any(abs(k) > 1 for _, k in length.letters):
        return False
    ranks = [
        max(
            (_RISING.index(each) if each in _RISING else len(_RISING) for each, k in length.letters if k == sign),
            default=-1,
        )
        for sign in (1, -1)
    ]
    return not length.letters or ranks[0] > ranks[1]


def resembles(one: Syntax, other: Syntax, least: int = 1) -> bool:
    """Whether two terms differ only by numbers, so that a reader takes them for parts of one run."""
    pattern = pattern_of(one, other)
    growths = [hole.last - hole.first for hole in pattern.holes] if pattern else []
    return any(abs(growth.number) >= least for growth in growths) and not any(growth.letters for growth in growths)


def _may_be_arithmetic(shown: Sequence[Syntax], run: Run) -> bool:
    """Whether `2 + 4 + ... + 2^n` may count in equal steps: it does if these reach each of the next terms."""
    values = [_number_in(run.term(run.first + k)) for k in range(6)]
    if len(shown) < 2 or None in values:
        return len(shown) < 2
    first, second, *later = [value for value in values if value is not None]
    return first == second or all((value - first) % (second - first) == 0 for value in later)


def _number_in(term: Syntax) -> int | None:
    """The one whole number that a term is, or is the reciprocal of."""
    value = essence(bare(term))
    numerator, denominator = getattr(value, "numerator", None), getattr(value, "denominator", None)
    return denominator if numerator == 1 else numerator if denominator == 1 else None
