"""Using equations inside functions: a name that has been solved for is replaced wherever it stands."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from proofs.kernel import algebra, logic, meanings
from proofs.kernel.theorem import Refusal, Theorem
from proofs.tactics.arithmetic import digest
from proofs.tactics.derivatives import with_sides
from proofs.tactics.knowledge import Item, Knowledge
from proofs.tactics.polynomials import generics
from proofs.tactics.readback import Stuck
from proofs.tactics.sight import Sight
from proofs.tactics.vectors import columns
from symbolic.index.forms import CALL, mask_of
from symbolic.terms import build, tree
from symbolic.terms.calls import Call
from symbolic.terms.claims import Claim, ForAll, Implies, Relation
from symbolic.terms.existence import Signs
from symbolic.terms.tree import Node, Symbol
from symbolic.terms.walk import map_children, nodes, substitute

_MOST_REPLACED = 8
_MOST_INSTANCES = 12  # of one rule


def _solved(known: Knowledge, item: Item) -> tuple[Node, Node] | None:
    """The name that an equation gives a value, and the value."""
    claim = item.claim
    assert isinstance(claim, Relation)
    for name, value in ((claim.left, claim.right), (claim.right, claim.left)):
        if isinstance(name, Symbol | Call) and not generics(claim) and not _standing_for(known, name, value):
            if name.shape == value.shape:
                return name, value
            if value is build.ZERO:
                return name, build.zeros(name.shape)
    return None


def _standing_for(known: Knowledge, name: Node, root: Node) -> list[Node]:
    """The parts that are the name. The argument of a call may be written another way."""
    if not name.free <= root.free and isinstance(name, Symbol):
        return []
    if isinstance(name, Symbol):
        return [name]
    assert isinstance(name, Call)
    calls = [part for part in nodes(root) if isinstance(part, Call) and part.function is name.function]
    return [
        c
        for c in calls
        if c.free <= root.free
        and (c is name or (c.shape == name.shape and known.form(c) == known.form(name) is not None))
    ]


def _replaced(known: Knowledge, theorem: Theorem, equation: Theorem, name: Node, value: Node) -> Theorem:
    prover, hole = known.session.prover, meanings.any_value("#hole", name.shape, theorem.conclusion, name, value)
    for part in _standing_for(known, name, theorem.conclusion):
        template = substitute(theorem.conclusion, {part: hole})
        assert isinstance(template, Claim)
        if part is not name:
            theorem = logic.rewrite(theorem, template, hole, algebra.identity(part, name, prover))
        theorem = logic.rewrite(theorem, template, hole, equation)
    return theorem


def _exact(known: Knowledge, item: Item, name: Node, value: Node) -> Theorem:
    """`x = 0` of a vector, with the zero in the vector's shape."""
    claim = item.claim
    assert isinstance(claim, Relation)
    if claim.left.shape == claim.right.shape:
        return item.settled()
    return known.with_items([item]).need(Relation("=", name, value))


def substituted(known: Knowledge) -> Knowledge:
    """What is known, with each solved name replaced."""
    sources, used = list(known.sources), set[Node]()
    current = known
    for _ in range(_MOST_REPLACED):
        found = next(((i, s) for i in current.equations if (s := _solved(current, i)) and s[0] not in used), None)
        if found is None:
            break
        item, (name, value) = found
        used.add(name)
        with suppress(Refusal, Stuck):
            equation, before = _exact(current, item, name, value), list(sources)
            for k, source in enumerate(sources):
                with suppress(Refusal):
                    if (new := _replaced(current, source.theorem, equation, name, value)) is not source.theorem:
                        sources[k] = replace(source, theorem=new, before=known)
            if sum(new is not old for new, old in zip(sources, before, strict=True)) < 2 and item in before:
                sources = before
            else:
                sources.append(item)
                current = known.restarted(known.positive, sources)
    return current


def instances(known: Knowledge, wide: Sight, narrow: Sight) -> Iterator[Theorem]:
    """What holds for all values of a symbol, at those that make its calls meet the ones in sight.

    A rule that links two steps brings a new step into sight each time, so it gets the narrow one.
    """
    for item in known.rules:
        steps = {
            part.arguments
            for part in nodes(item.claim)
            if isinstance(part, Call) and part.function.is_sequence and not part.free <= item.claim.free
        }
        yield from _instances(known, wide if len(steps) == 1 else narrow, item.theorem)


def _instances(known: Knowledge, sight: Sight, theorem: Theorem) -> Iterator[Theorem]:
    rule = theorem.conclusion
    if not (isinstance(rule, ForAll) and isinstance(rule.variable, Symbol)):
        yield theorem
        return
    variable = rule.variable
    values = list(matches(known, sight, rule, variable))
    values = [value for value in values if not variable.has("natural") or _may_count(known, value)]
    if not values and not variable.is_scalar:
        values = columns(known, sight, variable)
    for value in list({frozenset((known.form(v) or {}).items()): v for v in reversed(values)}.values())[::-1][
        :_MOST_INSTANCES
    ]:
        with suppress(Refusal):
            yield from _instances(known, sight, logic.instantiate(theorem, value))


def _may_count(known: Knowledge, value: Node) -> bool:
    """Whether a step such as k - 1 has a chance of being shown not to be negative."""
    form = known.form(value) or {}
    if form.get((), 0) >= 0 or len(form) != 2 or not any(isinstance(name, Symbol) for name in value.free):
        return True
    (counter,) = filter(None, form)
    bounds = [fact for fact in digest(known).facts if not mask_of(fact.form) & CALL and counter in fact.form]
    return known.signs.of_monomial(counter)[1] or any(
        fact.kind == "=" or (fact.form[counter] > 0 and len(fact.form) > 1) for fact in bounds
    )


def matches(known: Knowledge, sight: Sight, rule: ForAll, variable: Symbol) -> Iterator[Node]:
    body = rule.claim
    while isinstance(body, Implies | ForAll):
        body = body.conclusion if isinstance(body, Implies) else body.claim
    defines = (
        isinstance(body, Relation) and body.sign == "=" and isinstance(body.left, Call) and variable in body.left.free
    )
    for pattern in (
        [body.parts[1]] if defines else [p for p in nodes(rule.claim) if isinstance(p, Call) and variable in p.free]
    ):
        for call in sight.of(Call):
            for own, met in (
                zip(pattern.arguments, call.arguments, strict=True) if call.function is pattern.function else ()
            ):
                if own is variable and met.shape == variable.shape:
                    yield met
                elif variable in own.free and own.is_scalar and met.is_scalar and variable.is_scalar:
                    offset = substitute(own, {variable: build.ZERO})
                    if offset.free <= rule.free and known.form(build.sub(own, offset)) == known.form(variable):
                        with suppress(Stuck):
                            yield known.node(known.form(build.sub(met, offset)) or {})


def step_in(known: Knowledge, claim: Claim) -> Theorem | None:
    """The equation of a recurrence for some member in the claim that plainly has one before it."""
    members = [
        part
        for part in nodes(claim)
        if isinstance(part, Call) and part.function.is_sequence and part.free <= claim.free
    ]
    for item in known.rules if members else ():
        rule = item.claim
        assert isinstance(rule, ForAll)
        core = rule.claim.conclusion if isinstance(rule.claim, Implies) else rule.claim
        if (
            isinstance(core, Relation)
            and core.sign == "="
            and isinstance(core.left, Call)
            and isinstance(rule.variable, Symbol)
        ):
            for member in [
                member for member in members if member.function is core.left.function and not generics(member)
            ]:
                for value in filter(Signs().entries, matches(known, Sight([member]), rule, rule.variable)):
                    with suppress(Refusal, Stuck):
                        theorem = logic.instantiate(item.theorem, value)
                        theorem = logic.consequence(theorem) if core is not rule.claim else theorem
                        later = theorem.conclusion.children[1]
                        if later.shape == member.shape and not _standing_for(known, member, later):
                            return known.settle(with_sides(theorem, Relation("=", member, later), known.session.prover))
    return None


def congruences(known: Knowledge, sight: Sight) -> Iterator[Theorem]:
    """Equal arguments give equal values, as an implication."""
    calls = [call for call in sight.of(Call, tree.Apply) if not generics(call)][:8]
    for k, first in enumerate(calls):
        for second in calls[:k]:
            if (
                type(first) is type(second)
                and first.parts[0] == second.parts[0]
                and known.form(first) != known.form(second)
            ):
                different = [(a, b) for a, b in zip(first.children, second.children, strict=True) if a is not b]
                if len(different) == 1 and different[0][0].shape == different[0][1].shape:
                    (a, b), prover = different[0], known.session.prover
                    hole, premise = meanings.any_value("#hole", a.shape, first, second), Relation("=", a, b)
                    changed = tree_with(first, a, hole)
                    with suppress(Refusal):
                        same = algebra.identity(first, first, prover)
                        yield logic.implication(
                            premise, logic.rewrite(same, Relation("=", first, changed), hole, logic.assume(premise))
                        )


def tree_with(node: Node, child: Node, new: Node) -> Node:
    return map_children(node, lambda part: new if part is child else part)
