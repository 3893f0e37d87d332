"""What a section has assumed. A step that is false in general may be right under it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from novikoff.homework.claims import Link, names_in
from outcomes.errors import InputError
from proofs.answers.chain import judge_step
from proofs.answers.verdict import Verdict
from symbolic.calculus.finite_differences import pending
from symbolic.formula import Formula, read_answer
from symbolic.index import Prover
from symbolic.reader import Side
from symbolic.refutation import Side as Compared
from symbolic.refutation import compare
from symbolic.terms import build, tree
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.glossary import Glossary
from symbolic.terms.shapes import SCALAR, ShapeError
from symbolic.terms.tree import Node, Symbol
from symbolic.terms.walk import free_indices, nodes, substitute, symbols

KEPT = 8  # of the latest assumptions, and of the latest restrictions


@dataclass(frozen=True)
class Assumption:
    """An equation that was stated and is no identity. A passing one ends with its train of thought."""

    left: Side | str
    right: Side | str
    line: int
    is_passing: bool = False


@dataclass(frozen=True)
class Restriction:
    """Something said of names that no declaration can express: an inequality, or a word such as "idempotent"."""

    names: frozenset[str]
    word: str  # empty for an inequality
    line: int
    is_passing: bool
    guard: Node | None = None  # 1 where the inequality holds


@dataclass(frozen=True)
class Value:
    """The numbers that a name has in an example. They were chosen, or else came of solving an equation."""

    array: Any
    line: int
    thought: int
    is_chosen: bool
    is_passing: bool


@dataclass
class Premises:
    assumptions: list[Assumption] = field(default_factory=list)
    restrictions: list[Restriction] = field(default_factory=list)
    values: dict[str, Value] = field(default_factory=dict)
    thought: int = 0  # counts the sentences that do not carry on from the last

    def next_sentence(self, carries_on: bool) -> None:
        if not carries_on:
            self.thought += 1
            self.assumptions = [known for known in self.assumptions if not known.is_passing]
            self.restrictions = [known for known in self.restrictions if not known.is_passing]
            self.values = {name: value for name, value in self.values.items() if not value.is_passing}

    def assume(self, assumption: Assumption) -> None:
        self.assumptions = [*self.assumptions, assumption][-KEPT:]

    def restrict(self, restriction: Restriction) -> None:
        self.restrictions = [*self.restrictions, restriction][-KEPT:]

    def take(self, link: Link, left: Side, right: Side, line: int) -> None:
        """Remember an equation that is no identity, and the values if it gives some: `x = 2`, `(x, y) = (1, 2)`."""
        node, is_passing = link.left.node, False
        heads = node.entries if isinstance(node, tree.Block) else (node,)
        if names := [head.name for head in heads if isinstance(head, Symbol)]:
            array = _value(link.right, {})
            if array is None or len(names) != len(heads) or (len(names) > 1 and np.shape(array) != (len(names),)):
                self.values = {name: value for name, value in self.values.items() if name not in names}
            else:
                is_chosen = link.setting.introduces or link.right.shape != SCALAR
                is_passing = link.setting.is_conditional or link.setting.is_a_start or not is_chosen
                for name, part in zip(names, array if len(names) > 1 else [array], strict=True):
                    self.values[name] = Value(part, line, self.thought, is_chosen, is_passing)
        self.assume(Assumption(left, right, line, is_passing))

    def in_example(self, link: Link) -> Verdict | str | None:
        """What becomes of a refuted `=` that puts numbers in for names. None if it does no such thing."""
        if not self.values or isinstance(link.left.node, Symbol):
            return None
        left, right = link.left.worked_out(), link.right.worked_out()
        names = names_in(left, right)
        if not (names_in(left) ^ names_in(right)) & self.values.keys():
            return None
        used = {name: self.values[name] for name in names if name in self.values}
        where = f"the values from line {min(value.line for value in used.values())}"
        point = {name: value.array for name, value in used.items()}
        before, after = _value(left, point), _value(right, point)
        if before is None or after is None or np.shape(before) != np.shape(after):
            return f"a step of an example, with {where}"
        if np.allclose(before, after, rtol=1e-12, atol=1e-12):
            return Verdict("tested", f"It holds, to twelve digits, for {where}.")
        is_sure = all(value.is_chosen and value.thought == self.thought for value in used.values())
        if not is_sure or link.setting.is_supposed or link.setting.is_solved or link.is_rounding_of(before, after):
            return f"not an identity, and it does not hold for {where}"
        message = f"With {where}, the left side is {_written(before)} and the right side is {_written(after)}."
        return Verdict("wrong", message, "other", point)

    def bound(self, left: Formula, right: Formula, relation: Any, line: int, is_passing: bool) -> None:
        """Remember an inequality."""
        is_plain = left.shape == right.shape == SCALAR and not free_indices(left.node, right.node)
        guard = tree.Indicator(relation, left.node, right.node) if is_plain else None
        self.restrict(Restriction(frozenset(names_in(left, right)), "", line, is_passing, guard))

    def revise(self, verdict: Verdict, left: Formula, right: Formula, prover: Prover) -> Verdict | str:
        """A refuted step's verdict under the premises, or why the step may be right here all the same."""
        # The repaired right side equals the left, and may show an assumed part that the left hides.
        for spelling in filter(None, (left, verdict.correction)):
            if used := _leaned_on(spelling, right, self.assumptions, prover):
                return f"it holds given what line {used.line} assumes"
        names = names_in(left, right)
        bearing = [known for known in reversed(self.restrictions) if known.names & names]
        is_slip = verdict.mistake == "factor" and pending(left.node)
        if not is_slip and (said := next((known for known in bearing if known.word), None)):
            return f"it may rest on what line {said.line} says of {min(said.names & names)} ({said.word})"
        bearing = [known for known in bearing if not known.word]
        # Two smooth formulas that agree on an open set agree everywhere, so only a kink can need an inequality.
        if not bearing or left.shape != right.shape or not any(map(_has_kink, nodes(left.node, right.node))):
            return verdict
        guards = [
            known.guard for known in bearing if known.guard and known.guard.free <= left.node.free | right.node.free
        ]
        if len(guards) == len(bearing):
            within = [Formula(build.mul(*guards, side.node), right.glossary) for side in (left, right)]
            there = judge_step(within[0], within[1], prover, False)
            if there.status == "wrong":
                kept = ("message", "mistake", "remarks", "answer", "reference", "solution", "correction")
                return replace(there, **{name: getattr(verdict, name) for name in kept})
        return f"it may hold only under the inequality on line {bearing[0].line}"


def _value(formula: Formula, point: dict[str, Any]) -> Any:
    """The value at a point, or None if the point does not settle one."""
    if not names_in(formula) <= point.keys():
        return None
    try:
        with np.errstate(all="ignore"):
            value = formula.evaluate(point)
    except InputError:
        return None
    return value if np.isfinite(value).all() else None


def _written(array: Any) -> str:
    return f"[{', '.join(map(_written, array))}]" if np.ndim(array) else f"{float(array):.12g}"


def _has_kink(node: Node) -> bool:
    if isinstance(node, tree.Apply):
        return bool(FUNCTIONS[node.function].kink) or node.function == "sqrt"
    if isinstance(node, tree.Power):
        return isinstance(node.exponent, tree.Number) and node.exponent.value.denominator > 1
    if isinstance(node, tree.Norm):
        return node.order != 2 or node.arg.shape == SCALAR
    return isinstance(node, tree.Extreme | tree.Indicator)


def _consequences(assumption: Assumption, glossary: Glossary) -> Iterator[dict[Node, Node]]:
    """Replacements that change no value where the assumption holds."""
    try:
        first = read_answer(assumption.left, glossary)
        left, right = first.node, read_answer(assumption.right, first.glossary, shape=first.shape).node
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
    if build.is_inner(left) and len(left.children) == 2:
        row, column = left.children
        yield {build.dot(column, build.transpose(row)): right}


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


def _leaned_on(left: Formula, right: Formula, assumptions: Sequence[Assumption], prover: Prover) -> Assumption | None:
    """An earlier equation of the file under which the two sides are equal, alone or with the others."""
    if not assumptions:
        return None
    together = sides = Compared(left.node).worked, Compared(right.node).worked
    used: Assumption | None = None
    for assumption in reversed(assumptions):
        applied = False
        for changes in _consequences(assumption, right.glossary):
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
