"""Instances of the axioms, for the functions that are in sight."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, permutations

from proofs.kernel import algebra, axioms, logic, meanings
from proofs.kernel.theorem import Refusal, Theorem
from proofs.tactics.knowledge import Knowledge
from proofs.tactics.polynomials import generics, unused_generic
from proofs.tactics.readback import Stuck
from proofs.tactics.sight import Sight
from symbolic.index import forms
from symbolic.index.forms import factors_in, single
from symbolic.terms import build, tree
from symbolic.terms.binders import Extremum
from symbolic.terms.build import ONE, ZERO
from symbolic.terms.calls import Call, FunctionSymbol
from symbolic.terms.claims import Has, Relation
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.tree import Apply, Index, Node

_MOST_POINTS = 6
_BASE_POINTS: dict[str, list[Node]] = {"log": [ONE], "sqrt": [ONE, ZERO]}
_INVERSES = {"exp": "log", "log": "exp"}


def distinct(known: Knowledge, points: Iterable[Node], most: int = _MOST_POINTS) -> list[Node]:
    found: dict[object, Node] = {}
    for point in points:
        if len(found) < most and (form := known.form(point)) is not None:
            found.setdefault((point.shape, frozenset(form.items())), point)
    return list(found.values())


def pairs(points: Sequence[Node]) -> Iterator[tuple[Node, Node]]:
    return ((a, b) for a, b in permutations(points, 2) if len(generics(a, b)) <= 2)


def plain_bounds(known: Knowledge, sight: Sight) -> Iterator[Theorem]:
    """What holds of each part by itself."""
    counted = any(forms.mask_of(fact.form) & forms.POSITION for fact in known.facts)
    for part in [*sight.parts, *unwritten(known)]:
        with suppress(Refusal):
            if isinstance(part, tree.Size) or (isinstance(part, Index) and counted):
                yield axioms.counts(part)
            elif isinstance(part, Extremum):
                yield axioms.best(part)
            elif isinstance(part, Apply | tree.Extreme | tree.Indicator) and part.is_scalar:
                yield axioms.bounds(part)
        with suppress(Refusal):
            if isinstance(part, Apply | tree.Power | tree.Pi) and not part.free and not part.contains(tree.Size):
                yield axioms.enclosure(part)
            elif isinstance(part, tree.Norm | tree.Power) and _is_sum_of_squares(part):
                yield algebra.evident(
                    Relation(">=", build.power(part, 2) if isinstance(part, tree.Norm) else part, ZERO)
                )
            elif isinstance(part, tree.Symbol | Call) and part.is_scalar:
                yield from _few_values(known, part)
        if isinstance(part, Apply) and part.is_scalar and part.function in ("sigmoid", "tanh"):
            definition = FUNCTIONS[part.function].definition
            assert definition
            yield algebra.identity(part, definition(part.arg), known.session.prover)


def _few_values(known: Knowledge, part: Node) -> Iterator[Theorem]:
    """A sign lies between -1 and 1, and what is 0 or 1 between those."""
    form = known.form(part)
    factor = forms.factor_of(form) if form else None
    if factor is not None and factor.special:
        for end in (ONE, build.MINUS_ONE):
            yield algebra.evident(Relation(">=", build.power(build.sub(part, end), 2), ZERO))


def _is_sum_of_squares(part: Node) -> bool:
    if isinstance(part, tree.Norm):
        return part.order == 2 and not isinstance(part.arg, tree.Symbol)
    assert isinstance(part, tree.Power)
    even = isinstance(part.exponent, tree.Number) and part.exponent.value % 2 == 0
    return even and part.is_scalar and isinstance(part.base, tree.Add)


def unwritten(known: Knowledge) -> Iterator[Node]:
    """Parts that the index form brings out: the n of a sum of ones, the |t| of ||t x||, the log 2 of log(2 x)."""
    for factor in dict.fromkeys(f for fact in known.facts for f in factors_in(fact.form)):
        atom = factor.atom
        closed = atom.kind in (forms.LOG, forms.LOG_ABS, forms.EXP, forms.BASE) and forms.value_of(atom.args[0])
        if closed or atom.kind in (forms.CONSTANT, forms.ABS):
            with suppress(Stuck):
                node = known.node(single(factor, Fraction(1, 2) if atom.kind == forms.BASE else 1))
                yield node


def _points(known: Knowledge, sight: Sight, function: str) -> list[Node]:
    own = sight.arguments(function)
    if function == "exp":
        powers = [p for p in sight.numbers(tree.Power) if not isinstance(p.exponent, tree.Number)]
        own += [build.mul(power.exponent, Apply("log", power.base)) for power in powers]
    if function == "log":
        own += [p.base for p in sight.numbers(tree.Power) if p.exponent.free and p.base.free]
    if not own:
        return []
    more: list[Node] = (
        [Apply(_INVERSES[function], arg) for arg in sight.arguments(_INVERSES[function])]
        if function in _INVERSES
        else []
    )
    if function == "log" and any(generics(point) for point in own):
        more += [build.div(ONE, point) for point in own if not generics(point)]
    return distinct(known, [*own[: _MOST_POINTS - 1], *_BASE_POINTS.get(function, [ZERO]), *more], _MOST_POINTS + 1)


def tangents(known: Knowledge, sight: Sight) -> Iterator[Theorem]:
    for function in axioms.BENDS:
        for u, at in pairs(_points(known, sight, function)):
            if not (function == "sqrt" and at is ZERO) and (u.free or at.free):
                yield axioms.tangent(function, u, at)
    powers = [
        p
        for p in sight.numbers(tree.Power)
        if not isinstance(p.exponent, tree.Number) or p.exponent.value.denominator != 1
    ]
    for power in powers[:3]:
        others = [other.base for other in powers if other.exponent is power.exponent and other is not power]
        for at in [ONE, *others[:2]]:
            yield from (axioms.power_tangent(power.base, at, power.exponent, convex) for convex in (True, False))


def orders(known: Knowledge, sight: Sight) -> Iterator[Theorem]:
    """That a function keeps the order of two points, as an implication."""

    def given(theorem: Theorem) -> Theorem:
        return logic.implication(theorem.hypotheses[0], theorem)

    for function in axioms.INCREASING:
        for a, b in pairs(_points(known, sight, function)):
            if a.free or b.free:
                yield from (given(axioms.increasing(function, a, b, strictly)) for strictly in (True, False))
    powers = [p for p in sight.numbers(tree.Power) if p.exponent is not build.TWO or p.base.contains(tree.Add)][:4]
    for power in powers:
        for other in distinct(known, [*(p.base for p in powers), ONE]):
            if other is not power.base and len(generics(power, other)) <= 2:
                for a, b in ((power.base, other), (other, power.base)):
                    yield from (
                        given(axioms.powers_increase(a, b, power.exponent, strictly)) for strictly in (True, False)
                    )
        for exponent in dict.fromkeys(p.exponent for p in powers if p.exponent is not power.exponent):
            for p, q in ((power.exponent, exponent), (exponent, power.exponent)):
                if not (isinstance(p, tree.Number) and isinstance(q, tree.Number) and p.value > q.value):
                    yield given(axioms.exponents_increase(power.base, p, q))


def logarithms(known: Knowledge) -> Iterator[Theorem]:
    """Where one product exceeds another, so does its logarithm."""
    atoms = forms.EXP | forms.LOG_ABS | forms.LOG | forms.POWER
    high = any(not -6 <= e <= 6 for fact in known.facts for m in fact.form for _, e in m)
    if not high and not any(forms.mask_of(fact.form) & atoms for fact in known.facts):
        return
    for fact in [fact for fact in known.facts if len(fact.form) == 2 and not fact.cost and fact.proof][-12:]:
        signs = [known.signs.of_monomial(monomial) for monomial in fact.form]
        sides = sorted(zip(fact.form.items(), signs, strict=True), key=lambda term: term[0][1] * term[1][0])
        if all(strict for _, strict in signs) and sides[0][0][1] * sides[0][1][0] < 0 < sides[1][0][1] * sides[1][1][0]:
            with suppress(Stuck):
                low, top = (known.node({m: abs(Fraction(c)) * side}) for (m, c), (side, _) in sides)
                yield axioms.increasing("log", low, top, fact.kind == ">")
                if fact.kind == "=":
                    yield axioms.increasing("log", top, low, False)


def traits(known: Knowledge, sight: Sight) -> Iterator[Theorem]:
    """What convexity and the like say of the points at which a function is called."""
    for item in known.qualities:
        claim = item.claim
        assert isinstance(claim, Has)
        if shape := meanings.argument_shape(claim):
            if isinstance(claim.subject, FunctionSymbol):
                calls = [call.arguments[0] for call in sight.of(Call) if call.function is claim.subject]
                points = [p if p.shape == shape else _some_entry(p) for p in calls]
            else:
                points = [name for name in sight.of(tree.Symbol) if name.shape == shape]
            points = distinct(known, points)
            for x, y in islice([*pairs(points), *((point, point) for point in points[:2])], 30):
                with suppress(Refusal):
                    yield meanings.trait(item.theorem, x, y)


def _some_entry(node: Node) -> Node:
    rows, columns = node.shape
    row = unused_generic(rows, node) if rows != 1 else None
    return meanings.entry_at(node, row, unused_generic(columns, node, *filter(None, [row])) if columns != 1 else None)
