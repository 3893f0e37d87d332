"""Positions in a vector or matrix, and the parts that they select."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from symbolic.reader.grammar import counts
from symbolic.reader.grammar.shapes import parse_dim
from symbolic.reader.grammar.syntax import Name, Subscripted, descendants
from symbolic.reader.lexing.source import Place
from symbolic.reader.meaning.plans import Misfit, Sized, Term, Want, fixed
from symbolic.reader.meaning.scope import Scope
from symbolic.reader.meaning.scripts import is_shifted, letters_of, number, shift_of
from symbolic.reader.meaning.sizes import Extent
from symbolic.terms import tree
from symbolic.terms.shapes import Dim


def is_letter(script: str) -> bool:
    return (len(script) == 1 and script.isalpha()) or script == "ell"


def _is_size(scope: Scope, letter: str) -> bool:
    """Whether the letter is a size that no index shares."""
    return letter in scope.task.sizes and not (scope.is_index(letter) or letter in ("i", "j", *scope.ranging))


def _reached(scope: Scope, letter: str) -> Iterator[Dim]:
    """The last entry that a sum over this letter names, as n is for `sum_{i=1}^{n-1} x_{i+1}`."""
    for loop in scope.task.loops:
        if letter in loop.letters and loop.above and (stop := counts.of_syntax(loop.above)):
            scripts = [s for part in descendants(loop.body) if isinstance(part, Name) for s in part.lower]
            shifts = [by for moved, by in map(shift_of, scripts) if moved == letter]
            last = stop + max(shifts, default=0)
            if {name for name, _ in last.letters} <= scope.task.sizes and (size := parse_dim(str(last))):
                yield size


def _computed(scope: Scope, script: str, size: Extent, place: Place) -> Term:
    """A position such as `i + 1` or `n`."""
    for letter in letters_of(script):
        if letter in scope.counting:
            if letter in scope.ranging:
                scope.learn(scope.learned.positions, letter)
            scope.likely += [(size, last) for last in _reached(scope, letter)]
        elif _is_size(scope, letter):
            scope.likely.append((size, letter))
        elif is_letter(letter) or scope.is_index(letter):
            if letter not in scope.bound:
                scope.learn(scope.learned.positions, letter)
            scope.likely.append((scope.index(letter, place).size, size))
        else:
            raise place.error("an entry is named by an index or a number")
    return number(scope, script, place)


def _position(scope: Scope, script: str, size: Extent, place: Place) -> Term:
    if script.isdigit():
        if script == "0":
            raise place.error("entries are counted from 1")
        return fixed(tree.Number(Fraction(script)), place)
    if script in scope.counting or is_shifted(script) or _is_size(scope, script):
        return _computed(scope, script, size, place)
    if not (is_letter(script) or scope.is_index(script)):
        raise place.error("an entry is named by an index or a number")
    if script in scope.learned.steps and script not in scope.bound:
        scope.learn(scope.learned.positions, script)
    index = scope.index(script, place)
    if not scope.sizes.unify(index.size, size):
        cause = f"{script} runs to {{}}, but in `{place.text.replace('{}', '')}` it must run to {{}}"
        raise Misfit(
            place, cause, Sized(index.size), Sized(size), hint="Are two indices swapped, or is a limit of a sum wrong?"
        )
    return index.term


def positions(scope: Scope, stem: str, scripts: tuple[str, ...], place: Place) -> list[Term]:
    indices = scope.meanings[stem].indices
    if len(scripts) != len(indices):
        raise place.error(f"{stem} is defined with {len(indices)} indices")
    return [_position(scope, script, index.size, place) for script, index in zip(scripts, indices, strict=True)]


def select(scope: Scope, base: Term, scripts: tuple[str, ...], place: Place) -> Term:
    """Part of a vector or matrix. A colon stands for all of a side."""
    kind = base.kind
    if kind == "matrix" and len(scripts) == 1 and re.fullmatch("[1-9]{2}", scripts[0]):
        scripts = tuple(scripts[0])
    if len(scripts) != {"scalar": 0, "matrix": 2}.get(kind, 1) or set(scripts) == {":"}:
        hint = "Write A_{ij} for an entry, or declare a name for the rows: X: n x d rows x_i." * (kind == "matrix")
        raise Misfit(place, "these subscripts do not fit {}", base, hint=hint)
    sides = scripts if kind == "matrix" else (*scripts, ":") if kind == "column" else (":", *scripts)
    row, column = (
        None if s == ":" else _position(scope, s, size, place) for s, size in zip(sides, base.shape, strict=True)
    )
    return Term((1 if row else base.shape[0], 1 if column else base.shape[1]), place, tree.Entry, base, row, column)


def counted_from_zero(scope: Scope, stem: str, vector: Term, script: str, place: Place) -> Term:
    """An entry of a vector that a sum takes from 0, as in `sum_{j=0}^d theta_j x_j = theta^T x`."""
    count = scope.task.from_zero[stem]
    if count is None or not scope.sizes.unify(vector.shape[vector.kind == "row"], count):
        raise place.error(f"{stem} has no entry 0", "Declare it one entry longer, or write the term for 0 by itself.")
    scope.note("The entries of {} are counted from 0 here, and from 1 in what is printed.", stem)
    is_free = is_letter(script) and not (script in scope.bound or script in scope.counting or _is_size(scope, script))
    return select(scope, vector, (script if is_free else str(counts.of_script(script) + 1),), place)


def subset(scope: Scope, name: Name) -> Term:
    """A fixed set of indices, which needs no declaration."""
    if not scope.is_known(name.full):
        scope.subsets.add(name.full)
        scope.inferred.add(name.full)
        scope.add_symbol(name.full, (scope.sizes.new(), 1), name.place, frozenset(["subset"]))
    if not scope.is_subset(name.full):
        raise name.place.error(f"{name.full} is not a subset", "Use another letter, or declare M: n subset.")
    return scope.symbol(name.full, name)


def subscripted(scope: Scope, syntax: Subscripted, want: Want) -> Term:
    base = scope.term(syntax.base, Want("column" if len(syntax.lower) == 1 else "matrix", True))
    return select(scope, base, syntax.lower, syntax.place)
