"""Choosing the way to a derivative."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Literal

from outcomes.errors import InputError
from symbolic.calculus.backward import is_deep, propagate
from symbolic.calculus.by_differentials import MOST_STAGES, differentiate, split_variable
from symbolic.calculus.by_entries import differentiate_by_entries
from symbolic.calculus.differentials import Differentiator
from symbolic.calculus.draft import Draft
from symbolic.printing.printer import plain as written
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.binders import Optimiser
from symbolic.terms.functions import sigmoid
from symbolic.terms.glossary import Glossary
from symbolic.terms.members import by_symbol, member_in, restored
from symbolic.terms.tree import (
    Add,
    Apply,
    Derivative,
    Differential,
    Div,
    Entry,
    Named,
    Node,
    Sum,
    Symbol,
    Total,
    Transpose,
)
from symbolic.terms.walk import bare, nodes, rewrite, substitute

Method = Literal["differentials", "components"]


def write(draft: Draft, goal: Derivative, method: Method) -> Node:
    """Write the lines that work out `goal`, and return its value."""
    goal, restore = _with_plain_variable(goal)
    name = goal.arg
    subject = work_out(name)
    if bare(subject) is not bare(name):
        draft.start(name, bare(subject), "work out the inner derivative")
    subject = _with_sigmoids(draft, name, subject, split_variable(goal.variable)[0])
    if method == "components" and not (goal.is_scalar and isinstance(goal.variable, Symbol)):
        aside = Draft(draft.glossary)
        result = _by_differentials(aside, goal, subject)
        differentiate_by_entries(draft, name, subject, goal, result, aside.used)
    elif goal.order == 1 and isinstance(goal.variable, Symbol) and is_deep(subject, goal.variable):
        result = propagate(draft, name, subject, goal.variable)
    else:
        result = _by_differentials(draft, goal, subject)
    return restore(result)


def _with_sigmoids(draft: Draft, name: Node, subject: Node, variable: Symbol) -> Node:
    """Inside a logarithm or a sum, `1 / (1 + exp(-u))` becomes `sigmoid(u)`, whose slope cancels where its own won't.

    Elsewhere it stays, so that the slope of the sigmoid can itself be derived.
    """
    if not (subject.contains(Div) and subject.contains(Apply)):
        return subject

    def renamed(node: Node) -> Node:
        return (variable in node.free and _as_sigmoid(node)) or node

    def inside(node: Node) -> Node:
        around = isinstance(node, Sum | Total) or (isinstance(node, Apply) and node.function == "log")
        return rewrite(node, renamed) if around and node.contains(Div) else node

    if rewrite(subject, inside) is subject:
        return subject
    found, reason = rewrite(subject, renamed), "this is the logistic function"
    defined = [node for node in nodes(bare(subject)) if isinstance(node, Named) and _as_sigmoid(node.body)]
    for node in defined:
        draft.start(node, rewrite(node.body, renamed), reason)
    if str(draft.show(bare(found))) != str(draft.show(bare(subject))):
        draft.start(name, bare(found), "write the logistic function by its name")
    return found


def _as_sigmoid(node: Node) -> Node | None:
    match node:
        case Div(top, Add((build.ONE, Apply("exp", u) as power)) | Add((Apply("exp", u) as power, build.ONE))):
            return sigmoid(build.neg(u)) if top is build.ONE else sigmoid(u) if top is power else None
    return None


def _by_differentials(draft: Draft, goal: Derivative, subject: Node, held: frozenset[Node] = frozenset()) -> Node:
    name, (variable, _) = goal.arg, split_variable(goal.variable)
    for order in range(1, goal.order + 1):
        reached = Derivative(goal.arg, goal.variable, order, None)
        last = order == goal.order
        room = MOST_STAGES if goal.order == 1 else 3 if last else 2
        subject = differentiate(draft, name, subject, reached, held if last else held | {variable}, room)
        name = reached
    return subject


def _with_plain_variable(goal: Derivative) -> tuple[Derivative, Callable[[Node], Node]]:
    """A defined value becomes a variable of its own. The function puts its definition back."""
    if member := member_in(goal.variable):
        plain, value = by_symbol(goal, member, written(member, Glossary()))
        return plain, lambda result: restored(result, member, value)
    whole = goal.variable
    while isinstance(whole, Transpose | Entry):
        whole = whole.arg
    if not isinstance(whole, Named):
        return goal, lambda node: node
    if whole.subscripts:
        raise InputError(
            f"cannot differentiate by {whole.name}, which is defined one index at a time",
            hint="Define the whole vector, as in 'z = X w', and differentiate by that or by its entry.",
        )
    stand_in = build.symbol(whole.name, *whole.shape)
    held = rewrite(goal, lambda node: stand_in if node is whole else node)
    assert isinstance(held, Derivative)
    return held, lambda result: rewrite(result, lambda node: whole if node is stand_in else node)


def work_out(root: Node) -> Node:
    """The formula with every derivative and differential in it replaced by its value, which nothing has checked."""
    if not root.contains(Derivative, Differential, Optimiser):
        return root

    def value(node: Node) -> Node:
        if isinstance(node, Optimiser) and isinstance(node.variable, Symbol):
            raise InputError("argmin has no value of its own here", hint="Use `minimize` to solve for it.")
        if isinstance(node, Differential):
            return Differentiator(node.arg, node.variable, Tidy()).stages(node.arg)[-1].node
        if not isinstance(node, Derivative):
            return node
        return _value_of(node, root.free & node.free)

    return rewrite(root, value)


@lru_cache(maxsize=64)
def _value_of(derivative: Derivative, held: frozenset[Node]) -> Node:
    """An outer derivative may yet be taken by a name that is `held`, so no property of it but symmetry is used."""
    goal, restore = _with_plain_variable(derivative)
    found = _by_differentials(Draft(Glossary()), goal, goal.arg, held)
    return restore(found if goal.at is None else substitute(found, {goal.variable: goal.at}))
