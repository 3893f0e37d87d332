"""Sums and products whose index does not simply run from 1 to a size."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from symbolic.reader.grammar import counts
from symbolic.reader.grammar.counts import Count
from symbolic.reader.grammar.syntax import Comparison, Infinite, Literal, Loop, Name, Syntax, Terms, bare, descendants
from symbolic.reader.lexing.source import Place
from symbolic.reader.meaning.plans import A_SCALAR, Misfit, Term, Want, fixed
from symbolic.reader.meaning.scope import Scope, rule
from symbolic.terms import build, tree, walk
from symbolic.terms.binders import Infinity, Series, SeriesProduct
from symbolic.terms.shapes import SCALAR, Shape, summands
from symbolic.terms.tree import Node, Symbol

_ONE = Count((), 1)


class Range(NamedTuple):
    letter: Name
    start: Syntax
    stop: Syntax
    conditions: list[Syntax]


def written_range(loop: Loop) -> Range | None:
    """The ends of `sum_{i=a}^b` or `sum_{a <= i < b}`."""
    first, others = next(iter(loop.below), None), loop.below[1:]
    if not isinstance(first, Comparison) or not all(isinstance(other, Comparison) for other in others):
        return None
    sides, relations, conditions = first.sides, first.relations, [*loop.conditions, *others]
    if relations == ["="] and loop.above:
        letter, start, stop = sides[0], sides[1], loop.above
    elif len(relations) == 2 and set(relations) <= {"<", "<="} and not loop.above:
        letter, start, stop = sides[1], _moved(sides[0], relations[0] == "<"), _moved(sides[2], -(relations[1] == "<"))
    else:
        return None
    return Range(letter, start, stop, conditions) if isinstance(letter, Name) and not letter.scripts else None


def _moved(end: Syntax, step: int) -> Syntax:
    count = counts.of_syntax(end)
    return (count + step).syntax(end.place) if count and step else end


def own_range(scope: Scope, loop: Loop) -> Range | None:
    """The range of a loop whose index cannot be one of those that run over a size."""
    found = written_range(loop)
    if found is None:
        return None
    start, stop = counts.of_syntax(found.start), counts.of_syntax(found.stop)
    if start is None or stop is None or (not start.letters and start.number < 1):
        return found
    if any(_is_number(scope, letter) for end in (start, stop) for letter, _ in end.letters):
        return found
    letter, multiple = stop.letters[0] if stop.letters else ("", 1)
    plain = (
        all(k == 1 for _, k in stop.letters)
        and stop.number >= 0
        and not any(_is_index(scope, each) for each, _ in stop.letters)
    )
    if not stop.letters and stop.number < start.number:
        return found
    if not plain and (len(stop.letters) != 1 or multiple != 1 or stop.number > 0):
        return found
    if start.letters and (
        len(start.letters) > 1 or not _is_index(scope, start.letters[0][0]) or start.letters[0][1] != 1
    ):
        return found
    if start.letters and start.number < 0:
        return found
    whole = plain and start == _ONE
    if not whole and _shifts(loop, found.letter.stem):
        return found
    return found if letter and not _is_index(scope, letter) and _is_partial(scope, stop) else None


def _is_index(scope: Scope, letter: str) -> bool:
    return letter in ("i", "j") or scope.is_index(letter)


def _is_number(scope: Scope, letter: str) -> bool:
    """Whether a letter is a whole number that is neither a size nor an index."""
    known = scope.glossary.symbols.get(letter) or scope.given.declared.get(letter)
    return (
        letter in scope.counting
        or scope.is_defined(letter)
        or bool(known and tree.implies(known.properties, "integer"))
    )


def _shifts(loop: Loop, letter: str) -> bool:
    """Whether the body has a script such as `i+1`."""
    scripts = [s for part in descendants(loop.body) for s in getattr(part, "scripts", getattr(part, "lower", ()))]
    moved = [counts.of_script(script) for script in scripts if "+" in script or "-" in script]
    return any(letter in dict(count.letters) for count in moved)


def known_shapes(scope: Scope) -> list[Shape]:
    """The shapes that are known before the text is read."""
    declared = [entry.shape for entry in scope.given.declared.values() if entry.shape]
    return [*(symbol.shape for symbol in scope.glossary.symbols.values()), *declared]


def _is_partial(scope: Scope, stop: Count) -> bool:
    """Whether a sum stops short of a size: another goes on from there or goes further, or a vector is longer."""
    shapes = known_shapes(scope)
    sides = {counts.of_script("+".join(map(str, summands(side)))) for shape in shapes for side in shape}
    if any(side.letters == stop.letters for side in sides):
        return all(side.number > max(stop.number, 0) for side in sides if side.letters == stop.letters)
    for other in filter(None, map(written_range, scope.task.loops)):
        begins, ends = counts.of_syntax(other.start), counts.of_syntax(other.stop)
        if begins and begins.letters == stop.letters:
            return True
        if ends and ends.letters == stop.letters and ends != stop and max(ends.number, stop.number) > 0:
            return True
    return False


@contextmanager
def counting(scope: Scope, letter: Name) -> Iterator[Term]:
    """Read with this letter bound to a whole number."""
    counter = fixed(build.symbol(letter.full, properties=["integer"]), letter.place)
    outer = scope.counting, scope.bound
    scope.counting = scope.counting | {letter.full: counter}
    scope.bound = {each: index for each, index in scope.bound.items() if each != letter.full}
    yield counter
    scope.counting, scope.bound = outer


def end(scope: Scope, syntax: Syntax) -> Term:
    """The end of a range or the point of a limit, which may be infinite."""
    match bare(syntax):
        case Infinite(place):
            return fixed(Infinity(1), place)
        case Terms(place, [(negative, Infinite())]):
            return fixed(Infinity(-1 if negative else 1), place)
    term = scope.term(syntax, A_SCALAR)
    if not term.is_scalar:
        raise Misfit(syntax.place, "a number must stand here, and not {}", term)
    return term


@rule(Infinite)
def infinite(scope: Scope, syntax: Infinite, want: Want) -> Term:
    raise syntax.place.error("infinity is supported only as the end of a sum or an integral, or under lim")


def series(scope: Scope, loop: Loop, over: Range, want: Want) -> Term:
    start, stop, place = end(scope, over.start), end(scope, over.stop), loop.place
    for written in over.start, over.stop:
        if isinstance(written := bare(written), Literal) and written.value.denominator != 1:
            raise written.place.error("the ends of a sum or a product are whole numbers")
    with counting(scope, over.letter) as counter:
        body = scope.term(loop.body, want if loop.kind == "sum" else Want("scalar"))
        tests = [condition(scope, each) for each in over.conditions]
    if loop.kind == "sum":
        return Term(body.shape, place, _sum, counter, start, stop, body, *tests).marked(body.entrywise)
    square_factors(scope, body, place, bool(tests))
    return Term(body.shape, place, _product, loop.falls, counter, start, stop, body, *tests)


def condition(scope: Scope, syntax: Syntax) -> Term:
    if not isinstance(bare(syntax), Comparison):
        raise syntax.place.error("the condition of a sum is a comparison", "As in sum_{i: z_i > 0}.")
    term = scope.term(syntax, Want("scalar"))
    if not term.is_scalar:
        raise Misfit(syntax.place, "the condition of a sum must compare scalars, and not {}", term)
    return term


def square_factors(scope: Scope, body: Term, place: Place, restricted: bool) -> None:
    if not body.is_scalar and (restricted or body.kind != "matrix" or not scope.sizes.unify(*body.shape)):
        raise Misfit(place, "a product over an index takes scalars or square matrices, and not {}", body)


def _sum(counter: Symbol, start: Node, stop: Node, body: Node, *tests: Node) -> Node:
    return Series(counter, start, stop, build.mul(*tests, body))


def _product(falls: bool, counter: Symbol, start: Node, stop: Node, body: Node, *tests: Node) -> Node:
    if tests:
        body = build.add(build.ONE, build.mul(*tests, build.sub(body, build.ONE)))
    if falls and not body.is_scalar:
        body = walk.substitute(body, {counter: build.add(stop, build.neg(counter), start)})
    return SeriesProduct(counter, start, stop, body)


def over_part(loop: Loop, index: Term, start: Term, stop: Term, body: Term, *tests: Term) -> Term:
    """A loop that was read with an index, as one over a range."""
    return Term(body.shape, loop.place, _renumbered, loop.kind, loop.falls, index, start, stop, body, *tests)


def _renumbered(kind: str, falls: bool, index: tree.Index, start: Node, stop: Node, *parts: Node) -> Node:
    counter = Symbol(index.name, SCALAR, frozenset(["integer"]))
    parts = tuple(walk.substitute(part, {index: counter}) for part in parts)
    return _sum(counter, start, stop, *parts) if kind == "sum" else _product(falls, counter, start, stop, *parts)
