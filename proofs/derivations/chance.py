"""Derivatives of formulas with densities and expectations. Each step that is about chance goes to the judge."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from outcomes.errors import InputError
from outcomes.status import holds, weakest
from proofs.derivations.derivation import Derivation, Step, begin, choose_variable, question, worked
from proofs.judge import Judgement, judge
from symbolic import printing, probability
from symbolic.calculus.methods import work_out
from symbolic.formula import Formula
from symbolic.printing.sentence import say
from symbolic.probability.spelling import raw
from symbolic.simplify.shorten import Shortener
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build, chance
from symbolic.terms.chance import Average, Density, Marginal, Moment, Probability
from symbolic.terms.claims import Claim, Relation
from symbolic.terms.tree import Derivative, Named, Node, Sum, Symbol
from symbolic.terms.walk import map_children, nodes, rewrite, substitute, unfold

UNDER = "differentiate under the expectation"
_MEANS = (Moment, Average, Marginal, Probability, Density)


def derive(formula: Formula, wrt: str | None, order: int | None, method: str) -> Derivation:
    """As `derivation.derive`, of a formula that speaks of chance."""
    formula, variable, order = question(formula, wrt, order, method)
    return _derived(formula, variable or wrt, order, method)


def _derived(formula: Formula, wrt: Node | str | None, order: int, method: str) -> Derivation:
    """Write the formula out if the named distributions allow that, and otherwise go under its expectations."""
    node, glossary = formula.node, formula.glossary
    lowered = probability.lower(Relation("=", node, node), glossary.hypotheses) if probability.involves(node) else None
    if lowered and not (lowered.claim and lowered.closed):
        laws = [each.law for each in nodes(*glossary.hypotheses) if isinstance(each, chance.Drawn)]
        seen = replace(formula, node=chance.Jointly((node, *laws))) if wrt else formula
        return _under(formula, wrt if isinstance(wrt, Node) else choose_variable(seen, wrt), order, method)
    if not (lowered and lowered.claim):
        return worked(formula, wrt if isinstance(wrt, Node) else choose_variable(formula, wrt), order, method)
    value = lowered.claim.children[0]
    value = Shortener(Tidy(), build.ZERO)(Tidy()(value)) if node.contains(*_MEANS) else Tidy()(value)
    names = {name.name: name for name in nodes(value) if isinstance(name, Symbol) and name.name in glossary.symbols}
    glossary = replace(glossary, symbols={**glossary.symbols, **names})
    same = {old: names[old.name] for old in formula.glossary.symbols.values() if old.name in names}
    both = Formula(build.add(substitute(node, dict(same.items())), value), glossary)
    variable = substitute(wrt, dict(same.items())) if isinstance(wrt, Node) else choose_variable(both, wrt)
    found = worked(Formula(value, glossary), variable, order, method)
    judged = judge(Relation("=", node, substitute(value, {new: old for old, new in same.items()})), glossary.hypotheses)
    assert isinstance(found.name.node, Named)
    name = Formula(Named(found.name.node.name, node, (), ()), found.name.glossary)
    reason = lowered.reason if node.contains(Moment, Probability, Average) else "write out the densities"
    first = Step(Formula(value, glossary), reason, judged.status, name)
    status = weakest([judged.status, found.status])
    return replace(
        found,
        formula=formula,
        name=name,
        steps=(first, *found.steps),
        status=status,
        result=found.result if holds(status) else None,
        readings=(*printing.readings(glossary, both.node), *glossary.notes),
        conditions=(*_conditions(judged, formula), *found.conditions),
    )


def _conditions(judged: Judgement, formula: Formula) -> list[str]:
    needs = [say("{}", Formula(need, formula.glossary)) for need in judged.lowered.needs] if judged.lowered else []
    return [*judged.lowered.conditions, *needs] if judged.lowered else []


def _simple(node: Node) -> Node:
    """Variances as means, and a sum of means as the mean of a sum."""
    if isinstance(node, Moment):
        return raw(node)
    if isinstance(node, Sum) and isinstance(mean := node.body, Moment) and not mean.given + mean.over:
        return chance.expectation(Sum(node.index, mean.arguments[0], node.conditions))
    return node


def _opened(mean: Node, variable: Node) -> tuple[Node, Callable[[Node], Node]]:
    """What stands under a mean, and what takes that mean of another formula."""
    match mean:
        case Moment("E", (body,), given, over) if not any(variable in each.free for each in given):
            return body, lambda other: Moment("E", (other,), given, over)
        case Average(name, law, body) if variable not in law.free:
            return body, partial(Average, name, law)
        case Marginal() if (split := chance.weighted(mean)) and variable not in split[0].free:
            return split[1], lambda other: _rebuilt(mean, build.mul(split[0], other))
    raise InputError(
        "the distribution itself depends on the variable, and has no formula here",
        hint="Name it, as in x ~ N(mu, 1), or define its density, as in p(x; a) = a exp(-a x).",
    )


def _rebuilt(node: Node, new: Node) -> Node:
    return Marginal(node.variable, _rebuilt(node.body, new), node.kind) if isinstance(node, Marginal) else new


def _under(formula: Formula, variable: Node, order: int, method: str) -> Derivation:
    """By the chain rule, with each expectation taken for a variable of its own."""
    draft, goal = begin(formula, variable, order)
    whole = next(name for name in nodes(variable) if isinstance(name, Symbol))
    means: dict[Node, Node] = {}

    def hidden(node: Node) -> Node:
        if isinstance(node, _MEANS):
            return means.setdefault(node, build.symbol(f"#{len(means)}", *node.shape))
        return map_children(node, hidden)

    outer = hidden(rewrite(unfold(formula.node), _simple))
    moving = [mean for mean in means if whole in mean.free]
    terms = [work_out(Derivative(outer, variable, order, None))] * (whole in outer.free)
    steps: list[Step] = []
    conditions: list[str] = []
    introduced: list[str] = []
    for mean in moving:
        body, averaged = _opened(mean, whole)
        weight: Node | None = build.ONE if outer is means[mean] else None
        if weight is None and mean.is_scalar and outer.is_scalar:
            weight = work_out(Derivative(outer, means[mean], 1, None))
        if weight is None or (order == 2 and not weight.free.isdisjoint([whole, *map(means.get, moving)])):
            raise InputError("this derivative of an expectation is not supported", hint="Write one E round the whole.")
        inner = _derived(Formula(draft.define(body, *"ghuv"), draft.glossary), variable, order, method)
        if not inner.result:
            return inner
        steps += inner.steps
        introduced.append(say("{} stands for {}", inner.name, Formula(body, draft.glossary)))
        conditions += inner.conditions
        constant, rest = build.coefficient(unfold(inner.result.node))
        terms.append(Tidy()(build.mul(build.number(constant), weight, hidden(averaged(rest)))))
    value = Tidy()(build.add(*terms)) if terms else build.zeros(goal.shape)
    result = substitute(value, {name: mean for mean, name in means.items()})
    claim: Claim = Relation("=", Derivative(formula.node, variable, order, None), result)
    judged, glossary = judge(claim, formula.glossary.hypotheses), draft.glossary
    if not judged.theorem:
        lowered = probability.lower(claim, formula.glossary.hypotheses)
        raise InputError(
            "no proof was found for this derivative of an expectation" if lowered.claim else lowered.reason
        )
    steps.append(Step(Formula(result, glossary), UNDER, judged.status, Formula(goal, glossary)))
    assert isinstance(goal.arg, Named)
    public = formula.glossary
    return Derivation(
        formula=formula,
        name=Formula(goal.arg, glossary),
        wrt=Formula(variable, public),
        order=order,
        result=Formula(result, public),
        steps=tuple(steps),
        status=weakest([step.status for step in steps]),
        error=None,
        given=printing.given_text(public, formula.node),
        readings=(*printing.readings(public, formula.node), *introduced, *public.notes),
        conditions=tuple(dict.fromkeys([*_conditions(judged, formula), *conditions])),
        notes=(),
    )
