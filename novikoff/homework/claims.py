"""Telling a false identity from an equation that was never meant as one.

These rules apply only to an `=` that has been refuted, and they can only turn `wrong` into `skipped`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from novikoff.homework.prose import Setting
from proofs.answers.verdict import Verdict
from symbolic.calculus.finite_differences import pending
from symbolic.formula import Formula
from symbolic.reader import Side
from symbolic.terms import build, tree
from symbolic.terms.tree import Node, Symbol
from symbolic.terms.walk import nodes, symbols

SOLVED = "an equation that is being solved or assumed, and not an identity"
MAYBE_SOLVED = "not an identity, and it seems to be solved or assumed"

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
    decimals: int | None  # the places to which its numbers are written

    def is_rounding_of(self, left: Any, right: Any) -> bool:
        """Whether two values differ by less than one in the last place that was written."""
        return self.decimals is not None and bool(np.all(np.abs(left - right) < 10.0**-self.decimals * (1 - 1e-9)))


def decimals_in(*sides: Side) -> int | None:
    """The places of the longest decimal in the last side that has one."""
    for side in reversed(sides):
        numbers = [token.text for token in side.tokens if token.kind == "number"]
        if places := [len(found[1]) for number in numbers if (found := re.fullmatch(r"\d*\.(\d+)", number))]:
            return max(places)
    return None


def _is_name(node: Node) -> bool:
    while isinstance(node, tree.Entry | tree.Transpose):
        node = node.arg
    return isinstance(node, Symbol)


def names_in(*formulas: Formula) -> set[str]:
    return {symbol.name for symbol in symbols(*(formula.node for formula in formulas))}


def _is_expanded(node: Node) -> bool:
    """Whether this is a polynomial with nothing left to multiply out or collect, such as `3 x^2 + 2 y`."""
    monomials = []
    for term in build.terms_of(node):
        factors = [factor for factor in build.factors_of(term) if not isinstance(factor, tree.Number)]
        bases = [f.base if isinstance(f, tree.Power) and isinstance(f.exponent, tree.Number) else f for f in factors]
        if len(set(bases)) < len(bases) or not all(isinstance(b, Symbol) and b.shape[1] == 1 for b in bases):
            return False
        monomials.append(frozenset(factors))
    return len(set(monomials)) == len(monomials)


def is_rounded(link: Link) -> bool:
    """Whether this is arithmetic that is right to the decimals that it shows, as `1/3 = 0.33` is."""
    left, right = link.left, link.right
    if link.decimals is None or left.node.free or right.node.free or left.shape != right.shape:
        return False
    return link.is_rounding_of(left.evaluate({}), right.evaluate({}))


def is_slip(link: Link, verdict: Verdict) -> bool:
    """Whether an `=` among solved ones is so near an identity that it was meant as one."""
    names = names_in(link.left)
    is_long = any(isinstance(side.node, tree.Add) for side in (link.left, link.right))
    return verdict.mistake in ("sign", "factor") and is_long and len(names) > 1 and names == names_in(link.right)


def is_linear_equation(link: Link, verdict: Verdict) -> bool:
    """Whether this stands alone, is near no identity and has one root in its one name, as `2 (x + 1) = x + 7` does."""
    sides, names = (link.left.node, link.right.node), names_in(link.left, link.right)
    if link.earlier or not link.is_last or verdict.mistake != "other" or len(names) != 1:
        return False
    if not all(isinstance(node, tree.Number | Symbol | tree.Add | tree.Mul | tree.Div) for node in nodes(*sides)):
        return False
    (name,) = symbols(*sides)
    gap = Formula(build.sub(*sides), link.right.glossary)
    values = [
        gap.evaluate({name.name: np.full([1] * sum(dim != 1 for dim in name.shape), np.pi * k)}) for k in (1, 2, 3, 4)
    ]
    steps = np.diff(np.ravel(values))
    return bool(np.allclose(steps, steps[0]) and not np.isclose(steps[0], 0))


def unknown_function(side: Side, formula: Formula) -> str | None:
    """A letter such as the f of `f(x + y)`, which nothing declares and which was read as a factor."""
    spelling = " ".join(token.text for token in side.tokens)
    guessed = {name.split("_")[0] for name in formula.glossary.inferred}
    return next((found[1] for found in _FUNCTION.finditer(spelling) if found[1] in guessed), None)


def why_no_claim(link: Link) -> str | None:
    """Why a refuted `=` is not called wrong, if there is a reason."""
    left, right, setting, first = link.left.node, link.right.node, link.setting, not link.earlier
    differentiates = bool(pending(left))
    on_left, on_right = names_in(link.left), names_in(link.right)
    if (build.is_zero(right) and on_left and link.is_last) or (first and build.is_zero(left) and on_right):
        return SOLVED
    if link.setting.is_doubted:
        return "the words round it ask whether it holds, or say that it does not"
    if first and _is_name(left):
        return "an update, or a value for a name" if on_left <= on_right else "a value for a name, and not an identity"
    new = sorted(on_right - names_in(link.left, *link.earlier))
    if (
        new
        and (unknown := [name for name in new if name in link.right.glossary.inferred])
        and (differentiates or not first)
    ):
        return f"{unknown[0]} is not declared or defined, and the left side does not have it"
    if new and not (differentiates and not pending(right) and not setting.is_solved) and (first or link.is_last):
        return SOLVED
    if not first:
        return None
    if setting.is_supposed or (setting.is_qualified and link.is_last):
        return MAYBE_SOLVED if setting.gives_a_reason else SOLVED
    if not on_left:
        return None
    if differentiates:
        return (
            "a value at one point"
            if setting.is_at_a_point and not on_right and names_in(link.left.worked_out())
            else None
        )
    if not on_right or (link.is_last and _is_name(right)) or (_is_expanded(left) and _is_expanded(right)):
        return SOLVED
    return MAYBE_SOLVED if setting.is_solved or link.after_solving else None
