"""Telling a false identity from an equation that was never meant as one.

These rules apply only to an `=` that has been refuted, and they can only turn `wrong` into `skipped`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from novikoff.homework.memory import Assumption
from novikoff.homework.prose import Setting
from numeric.errors import InputError
from symbolic import build, tree
from symbolic.compare import Side as Compared
from symbolic.compare import compare
from symbolic.context import Context
from symbolic.evidence import pending
from symbolic.formula import Formula
from symbolic.index import Prover
from symbolic.reader import Side, read_answer
from symbolic.shapes import ShapeError
from symbolic.tree import Node, Symbol
from symbolic.walk import nodes, substitute, symbols

SOLVED = "an equation that is being solved or assumed, and not an identity"

_FUNCTION = re.compile(r"(?:^| )(f|g|h|k|p|q|u|E|F|G|H|J|K|L|P|R|ell|phi|psi)(?: _ (?:\{[^{}]*\}|\S+))?(?: ')? [(\[]")


@dataclass(frozen=True)
class Link:
    """One `=` in its chain and its sentence."""

    left: Formula
    right: Formula
    earlier: Sequence[Formula]  # the sides before the left one
    is_last: bool
    after_solving: bool  # an earlier row of the same display, or the premise of its arrow, was being solved
    setting: Setting


def _is_name(node: Node) -> bool:
    while isinstance(node, tree.Entry | tree.Transpose):
        node = node.arg
    return isinstance(node, Symbol)


def _names(*formulas: Formula) -> set[str]:
    return {symbol.name for symbol in symbols(*(formula.node for formula in formulas))}


def unknown_function(side: Side, formula: Formula) -> str | None:
    """A letter such as the f of `f(x + y)`, which nothing declares and which was read as a factor."""
    spelling = " ".join(token.text for token in side.tokens)
    guessed = {name.split("_")[0] for name in formula.context.inferred}
    return next((found[1] for found in _FUNCTION.finditer(spelling) if found[1] in guessed), None)


def why_no_claim(link: Link) -> str | None:
    """Why a refuted `=` is not called wrong, if there is a reason."""
    left, right, setting, first = link.left.node, link.right.node, link.setting, not link.earlier
    differentiates = bool(pending(left))
    on_left, on_right = _names(link.left), _names(link.right)
    if (build.is_zero(right) and on_left and link.is_last) or (first and build.is_zero(left) and on_right):
        return SOLVED
    if first and _is_name(left):
        return "an update, or a value for a name" if on_left <= on_right else "a value for a name, and not an identity"
    new = sorted(on_right - _names(link.left, *link.earlier))
    if (
        new
        and (unknown := [name for name in new if name in link.right.context.inferred])
        and (differentiates or not first)
    ):
        return f"{unknown[0]} is not declared or defined, and the left side does not have it"
    if new and not (differentiates and not pending(right) and not setting.is_solved) and (first or link.is_last):
        return SOLVED
    if not first:
        return None
    if setting.is_supposed or (setting.is_qualified and link.is_last):
        return SOLVED
    if differentiates or not on_left:
        return None
    alone = link.is_last and (not on_right or _is_name(right))
    return SOLVED if alone or setting.is_solved or link.after_solving else None


def _consequences(assumption: Assumption, context: Context) -> Iterator[dict[Node, Node]]:
    """Replacements that change no value where the assumption holds."""
    try:
        first = read_answer(assumption.left, context)
        left, right = first.node, read_answer(assumption.right, first.context, shape=first.shape).node
    except InputError:
        return
    names = symbols(left, right)
    if len(names) == 1 and not right.free:
        (name,) = names
        norm = tree.Norm(name, build.TWO.value)
        if right is build.ONE and name.shape[1] == 1 and left in (norm, build.power(norm, 2), build.dot(name, name)):
            yield {name: build.div(name, norm)}
        plausible: dict[tree.Property, bool] = {
            "orthogonal": name.shape[0] == name.shape[1],
            "signs": isinstance(left, tree.Power),
            "probability": isinstance(left, tree.Sum | tree.Total | tree.Mul),
        }
        for special in (build.symbol(name.name, *name.shape, [known]) for known in plausible if plausible[known]):
            if Prover().equal(substitute(left, {name: special}), right):
                yield {name: special}
    if len(names) == 2 and left.children == tuple(names) == right.children[::-1] and isinstance(left, tree.Mul):
        yield {names[1]: build.add(names[0], build.mul(names[0], names[0]))}  # two matrices that commute
    if left.shape == right.shape:
        yield from ({old: new} for old, new in ((left, right), (right, left)) if old.free and old not in nodes(new))


def _replaced(root: Node, changes: dict[Node, Node]) -> Node:
    """`substitute`, which also finds a product as a run of factors in a longer one."""
    ((old, new),) = changes.items()
    if isinstance(old, tree.Mul):
        size = len(old.factors)
        for node in nodes(root):
            factors = node.factors if isinstance(node, tree.Mul) else ()
            if (k := next((k for k in range(len(factors)) if factors[k : k + size] == old.factors), None)) is not None:
                changes = {**changes, node: build.mul(*factors[:k], new, *factors[k + size :])}
    return substitute(root, changes)


def leaned_on(left: Formula, right: Formula, assumptions: Sequence[Assumption], prover: Prover) -> Assumption | None:
    """An earlier equation of the file under which the two sides are equal, alone or with the others."""
    if not assumptions:
        return None
    together = sides = Compared(left.node).worked, Compared(right.node).worked
    used: Assumption | None = None
    for assumption in reversed(assumptions):
        applied = False
        for changes in _consequences(assumption, right.context):
            try:
                changed = _replaced(sides[0], changes), _replaced(sides[1], changes)
                if changed != sides and not applied:
                    together = _replaced(together[0], changes), _replaced(together[1], changes)
                    used, applied = used or assumption, True
            except ShapeError:
                continue
            if changed != sides and compare(*changed, prover):
                return assumption
    return used if used and compare(*together, prover) else None
