"""Taking a differential apart, rule by rule, until only `dx` is left."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from outcomes.errors import InputError
from symbolic.calculus.rules import Rule, apply_rule
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.tree import Add, Differential, Named, Node, Over, Symbol, Transpose
from symbolic.terms.walk import bare, map_children, nodes

MAX_LENGTH = 50_000  # nodes of one line, as it would be written out

FIXED_TERMS = "The terms that a sum's condition selects are held fixed, which is exact away from ties."


@dataclass
class Stage:
    """A line of the calculation, and what was done to reach it."""

    node: Node
    rules: list[Rule] = field(default_factory=list)  # none, for a stage that used only linearity
    constants: list[Node] = field(default_factory=list)
    opened: list[Named] = field(default_factory=list)
    split: bool = False  # whether a sum was taken term by term

    @property
    def is_slight(self) -> bool:
        """Whether it only moved or dropped a number, which is not worth a line."""
        return not (self.rules or self.split or self.opened or any(constant.free for constant in self.constants))


class Differentiator:
    """Differentials by one variable. It does not look inside the values in `stops`."""

    def __init__(self, question: Node, variable: Symbol, tidy: Tidy, stops: Collection[Node] = ()) -> None:
        self.variable, self.tidy, self.stops = variable, tidy, {variable, *stops}
        self.kinks: dict[str, None] = {}
        parts = nodes(*(part for part in bare(question).children if part.contains(Named)))
        self._names = {part.body: part for part in parts if isinstance(part, Named) and part.body.children}
        self._steps: dict[Node, tuple[Rule, Node]] = {}
        self._affine: dict[Node, bool] = {}
        self._lengths: dict[Node, int] = {}

    def d(self, node: Node) -> Node:
        if isinstance(node, Transpose):
            return self.tidy.transpose(self.d(node.arg))
        return Differential(node, self.variable) if self.variable in node.free else build.zeros(node.shape)

    def stages(self, node: Node) -> list[Stage]:
        """Each stage applies one rule wherever it fits, or else linearity as far as it goes."""
        found: list[Stage] = []
        current = self.d(node)
        while pending := self._pending(current):
            stage = Stage(current)
            steps = {part: self._step(part.arg) for part in pending}
            # Linearity goes first where it uncovers work for the other rules, and last otherwise.
            if not any(rule.linear and not self.is_affine(part.arg) for part, (rule, _) in steps.items()):
                stage.rules = [rule for rule, _ in steps.values() if not rule.linear][:1]
            if not stage.rules:
                changes = {part: self._linear(part.arg, stage, {}) for part in pending}
            else:
                changes = {part: change for part, (rule, change) in steps.items() if rule is stage.rules[0]}
            current = stage.node = self.tidy.replace(current, changes.get)  # type: ignore[arg-type]
            self.check_length(current)
            found.append(stage)
        return found or [Stage(current)]

    def check_length(self, node: Node) -> None:
        if self._length(node) > MAX_LENGTH:
            raise InputError(
                f"this derivative would run to more than {MAX_LENGTH:,} symbols",
                hint="Give its repeated parts names in `given`, as in 'z = W x + b'.",
            )

    def _length(self, node: Node) -> int:
        if node not in self._lengths:
            self._lengths[node] = 1 if isinstance(node, Named) else 1 + sum(map(self._length, node.children))
        return self._lengths[node]

    def _pending(self, node: Node) -> list[Differential]:
        found: dict[Differential, None] = {}
        stack, seen = [node], set()
        while stack:
            part = stack.pop()
            if isinstance(part, Differential):
                if part.arg not in self.stops:
                    found[part] = None
            elif part not in seen and part.contains(Differential):
                seen.add(part)
                stack += reversed(part.children)
        return list(found)

    def is_affine(self, node: Node) -> bool:
        if node not in self._affine:
            self._affine[node] = node in self.stops or (
                self._step(node)[0].linear and all(self.is_affine(p.arg) for p in self._pending(self._step(node)[1]))
            )
        return self._affine[node]

    def _opened(self, node: Node) -> Node:
        while isinstance(node, Named) and node not in self.stops:
            node = node.body
        return node

    def _step(self, node: Node) -> tuple[Rule, Node]:
        if node not in self._steps:
            body = self._opened(node)
            rule, change = (_RENAMING, self.d(body)) if body in self.stops else apply_rule(body, self.d)
            if rule.kink:
                self.kinks[rule.kink] = None
            if isinstance(body, Over) and any(self.variable in test.free for test in body.conditions):
                self.kinks[FIXED_TERMS] = None
            self._steps[node] = rule, self._named(change) if self._names and not rule.linear else change
        return self._steps[node]

    def _named(self, node: Node) -> Node:
        """The author's names, for the values that a rule repeats: `a (1 - a)` where `a` is the sigmoid."""
        if node in self._names:
            return self._names[node]
        return node if isinstance(node, Named | Differential) else map_children(node, self._named)

    def _linear(self, node: Node, stage: Stage, memo: dict[Node, Node]) -> Node:
        if node in self.stops or not self._step(node)[0].linear:
            return self.d(node)
        if node not in memo:
            body = self._opened(node)
            stage.opened += [node] if isinstance(node, Named) else []
            stage.constants += [part for part in self.tidy.operands(body) if self.variable not in part.free]
            varying = sum(self.variable in part.free for part in body.children)
            stage.split |= isinstance(body, Over) or (isinstance(body, Add) and varying > 1)
            memo[node] = self.tidy.replace(
                self.tidy(self._step(node)[1]),
                lambda part: self._linear(part.arg, stage, memo) if isinstance(part, Differential) else None,
            )
        return memo[node]


_RENAMING = Rule("definition", Named, lambda node, d: d(node.body), linear=True)


def thinned(stages: list[Stage], most: int) -> list[Stage]:
    """At most so many stages: first linearity joins the rule before it, and then rules join each other."""
    stages = stages[len(stages) > 1 and stages[0].is_slight :]
    for k in reversed(range(1, len(stages))):
        crowded = len(stages) > (most if k < len(stages) - 1 else most + 2)
        if stages[k].is_slight or (crowded and not stages[k].rules):
            stages[k - 1 : k + 1] = [_joined(stages[k - 1 : k + 1])]
    size = -(-len(stages) // most)
    extra = len(stages) - most if size == 2 else len(stages)
    cut = max(0, len(stages) - size * extra) if size > 1 else len(stages)
    return stages[:cut] + [_joined(stages[k : k + size]) for k in range(cut, len(stages), size)]


def _joined(stages: list[Stage]) -> Stage:
    rules = list(dict.fromkeys(rule for stage in stages for rule in stage.rules))
    return replace(stages[-1], rules=rules)
