"""A derivative by one member of a family, such as the `W^(l)` in a sum over all layers."""

from __future__ import annotations

from symbolic.terms import build
from symbolic.terms.calls import Call
from symbolic.terms.interning import fields_by_position
from symbolic.terms.tree import (
    Binder,
    Derivative,
    Derived,
    Entry,
    Identity,
    Index,
    Indicator,
    Node,
    Number,
    Symbol,
    Transpose,
)
from symbolic.terms.walk import fresh_like, renamed, rewrite, substitute


@fields_by_position
class Varied(Derived):
    """A member of a family in which the member `chosen` has been given this value."""

    member: Call
    chosen: Call
    value: Symbol

    def definition(self) -> Node:
        same = [_same(a, b) for a, b in zip(self.member.arguments, self.chosen.arguments, strict=True) if a is not b]
        return build.add(self.member, build.mul(*same, build.sub(self.value, self.chosen))) if same else self.value


def _same(step: Node, chosen: Node) -> Node:
    if isinstance(step, Index) and isinstance(chosen, Index) and step.size == chosen.size:
        return Entry(Identity(step.size), step, chosen)
    if isinstance(step, Index) and isinstance(chosen, Number) and chosen.value >= 1 and isinstance(step.size, str):
        return Entry(Identity(step.size), step, chosen)
    if isinstance(step, Number) and isinstance(chosen, Number):
        return build.ZERO
    return Indicator("=", step, chosen)


def member_in(variable: Node) -> Call | None:
    """The member that a variable is, or is a part of."""
    while isinstance(variable, Transpose | Entry):
        variable = variable.arg
    return variable if isinstance(variable, Call) and variable.function.is_sequence else None


def with_value(root: Node, chosen: Call, value: Symbol) -> Node:
    """The formula in which the chosen member has this value, under whatever script it is reached."""
    taken = {getattr(name, "name", "") for name in chosen.free}

    def apart(node: Node) -> Node:
        if not isinstance(node, Binder):
            return node
        names = {name: fresh_like(name, node, chosen) for name in node.bound if name.name in taken}
        return renamed(node, names) if names else node

    def vary(node: Node) -> Node:
        if not isinstance(node, Call) or node.function is not chosen.function:
            return node
        return value if node is chosen else Varied(node, chosen, value)

    return rewrite(rewrite(root, apart), vary)


def restored(root: Node, chosen: Call, value: Symbol) -> Node:
    """The formula at the member's own value."""
    return substitute(rewrite(root, lambda n: n.member if isinstance(n, Varied) else n), {value: chosen})


def by_symbol(goal: Derivative, chosen: Call, name: str) -> tuple[Derivative, Symbol]:
    """The derivative by a symbol that stands in for the member."""
    value = build.symbol(name, *chosen.shape, chosen.function.properties)
    variable = rewrite(goal.variable, lambda node: value if node is chosen else node)
    return Derivative(with_value(goal.arg, chosen, value), variable, goal.order, goal.at), value
