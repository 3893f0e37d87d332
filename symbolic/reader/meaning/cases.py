"""A value that is given case by case, as a sum of its cases, each times the indicator of its condition."""

from __future__ import annotations

from symbolic.reader.grammar.syntax import Cases
from symbolic.reader.lexing.source import MAX_CASES
from symbolic.reader.meaning.arithmetic import entrywise, in_place
from symbolic.reader.meaning.constants import is_literal
from symbolic.reader.meaning.plans import Misfit, Term, Want
from symbolic.reader.meaning.scope import Scope
from symbolic.terms import build, tree, walk
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.tree import Indicator, Node, Sign

# The signs of left - right at which each relation holds.
_SIGNS: dict[Sign, set[int]] = {"<": {-1}, "=": {0}, ">": {1}, "<=": {-1, 0}, ">=": {0, 1}, "!=": {-1, 1}}


def cases(scope: Scope, syntax: Cases, want: Want) -> Term:
    """The first case whose condition holds, or 0 if there is none."""
    place, count = syntax.place, len(syntax.rows)
    if count > MAX_CASES:
        raise place.error(f"there are {count} cases here, and the limit is {MAX_CASES}")
    values = in_place(scope, [value for value, _ in syntax.rows], want)[0]
    tests = [
        entrywise(scope, place, "compare", build.hadamard, *(scope.term(test, Want("scalar")) for test in written))
        for _, written in syntax.rows
    ]
    nonzero = [value for value, (written, _) in zip(values, syntax.rows, strict=True) if not is_literal(written, 0)]
    for value in nonzero:
        if value.is_scalar != nonzero[0].is_scalar and all(test.is_scalar for test in tests):
            raise Misfit(value.place, "one case is {}, and another {}", nonzero[0], value)
    if syntax.rows[-1][1]:
        scope.note("Where none of the cases holds, the value is read as 0.")
    return entrywise(scope, place, "choose between", _choice, count, *values, *tests)


def _choice(count: int, *parts: Node) -> Node:
    values, tests = parts[:count], parts[count:]
    chosen = [(_first(tests[k], tests[:k]), value) for k, value in enumerate(values) if value is not build.ZERO]
    terms = [build.hadamard(*where, _guarded(value, build.hadamard(*where))) for where, value in chosen]
    return build.add(*terms) if terms else build.zeros(tree.Add(parts).shape)


def _guarded(value: Node, where: Node) -> Node:
    """The value, with a 1 under each logarithm and root outside its case, since it need not exist there."""

    def guard(node: Node) -> Node:
        match node:
            case tree.Apply(function, arg) if FUNCTIONS[function].domain != "real":
                return tree.Apply(function, inside(arg))
            case tree.Power(base, power) if not (isinstance(power, tree.Number) and power.value.denominator == 1):
                return tree.Power(inside(base), power)
        return node

    def inside(arg: Node) -> Node:
        return arg if not arg.free else build.add(build.hadamard(where, arg), _negated(where))

    unfolded = walk.unfold(value)
    guarded = walk.rewrite(unfolded, guard)
    return value if guarded is unfolded else guarded


def _first(test: Node, earlier: tuple[Node, ...]) -> list[Node]:
    """Factors whose product is 1 where the test holds and no earlier one does."""
    return [test, *(_negated(other) for other in earlier if not _excludes(other, test))]


def _excludes(one: Node, other: Node) -> bool:
    if not (isinstance(one, Indicator) and isinstance(other, Indicator)):
        return False
    return one.children == other.children and _SIGNS[one.relation].isdisjoint(_SIGNS[other.relation])


def _negated(test: Node) -> Node:
    if not isinstance(test, Indicator):
        return build.sub(build.ONE, test)
    opposite = next(relation for relation, signs in _SIGNS.items() if signs == {-1, 0, 1} - _SIGNS[test.relation])
    return Indicator(opposite, test.left, test.right)
