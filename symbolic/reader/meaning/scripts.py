"""Scripts as whole numbers: the `k+1` of an iterate, and the `n-i` of an entry."""

from __future__ import annotations

import re
from fractions import Fraction

from symbolic.reader.grammar.syntax import Name
from symbolic.reader.lexing.source import Place
from symbolic.reader.meaning.plans import Term, fixed
from symbolic.reader.meaning.scope import Scope
from symbolic.terms import build, tree
from symbolic.terms.shapes import SCALAR
from symbolic.terms.tree import Node

_PART = re.compile(r"([-+]?)([^-+]+)")
_SHIFT = re.compile(r"([a-zA-Z]+)([-+][0-9]+)?")
_COUNTERS = frozenset([*"ijklmnrst", "ell", "tau"])


def letters_of(script: str) -> list[str]:
    return [part for _, part in _PART.findall(script) if not part.isdigit()]


def is_shifted(script: str) -> bool:
    return "+" in script or "-" in script


def shift_of(script: str) -> tuple[str, int]:
    """The letter and the number of `k`, `k+1` or `t-2`, and no letter for any other script."""
    found = _SHIFT.fullmatch(script)
    return (found[1], int(found[2] or 0)) if found else ("", 0)


def is_count(scope: Scope, script: str) -> bool:
    """Whether the script can be a whole number, and is no label."""
    return script != ":" and all(
        letter in _COUNTERS
        or letter in scope.task.sizes
        or letter in scope.counting
        or letter in scope.learned.steps
        or scope.is_index(letter)
        for letter in letters_of(script)
    )


def is_step(scope: Scope, letter: str) -> bool:
    """Whether the letter is a whole number that no size bounds."""
    learned = scope.learned
    free = letter in learned.steps and letter not in learned.positions and not scope.is_index(letter)
    return letter in scope.counting or (free and letter not in scope.task.sizes)


def _letter(scope: Scope, letter: str, place: Place) -> Term:
    if letter in scope.counting:
        return scope.counting[letter]
    if scope.is_index(letter) or letter in scope.learned.positions:
        index = scope.index(letter, place)
        ends = [loop.above.full for loop in scope.task.loops if letter in loop.letters and isinstance(loop.above, Name)]
        scope.likely += [(index.size, end) for end in ends[:1] if end in scope.task.sizes]
        return index.term
    if letter in scope.task.sizes and letter not in scope.ranging:
        return fixed(tree.Size(letter), place)
    if scope.is_defined(letter):
        return scope.term(Name(place, letter))
    scope.learn(scope.learned.steps, letter)
    term = scope.symbol(letter, Name(place, letter), kind="scalar")
    if not term.is_scalar:
        raise place.error(f"{letter} is no number, so it cannot count")
    return term


def _signed(signs: tuple[bool, ...], *parts: Node) -> Node:
    return build.add(*(build.neg(part) if negative else part for negative, part in zip(signs, parts, strict=True)))


def number(scope: Scope, script: str, place: Place) -> Term:
    """The whole number that a script is."""
    signs, parts = zip(*_PART.findall(script), strict=True)
    terms = [fixed(tree.Number(Fraction(p)), place) if p.isdigit() else _letter(scope, p, place) for p in parts]
    return terms[0] if len(terms) == 1 else Term(SCALAR, place, _signed, tuple(s == "-" for s in signs), *terms)
