"""Whether two trees are equal: by proof if there is one, and otherwise by a search for a counterexample."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from outcomes.budget import OutOfBudget, budget
from outcomes.status import Status, holds, weakest
from symbolic.calculus import work_out
from symbolic.calculus.finite_differences import against_differences, pending
from symbolic.index import Prover
from symbolic.terms import tree
from symbolic.terms.existence import needs
from symbolic.terms.tree import Derivative, Node, Symbol
from symbolic.terms.walk import map_children, nodes, substitute, symbols
from symbolic.values.arithmetic import NoValue
from symbolic.values.domain import inside
from symbolic.values.pair import Counterexample, Mode, Pair, guarded
from symbolic.values.points import unequal_sizes
from symbolic.values.search import NOWHERE, Search
from symbolic.values.shrink import at_whole_numbers
from symbolic.values.sizes import Sizes

SEARCH_WORK = 300_000  # units of the budget
OUT_OF_WORK = "the search for a counterexample ran out of work"

_GLANCE_WORK = 100_000  # operations for one point


@dataclass(frozen=True)
class Comparison:
    """`detail` says what was searched if the status is tested, and what stood in the way if it is undecided."""

    status: Status
    counterexample: Counterexample | None = None  # None for a wrong shape
    detail: str = ""

    def __bool__(self) -> bool:
        return holds(self.status)


class Side:
    """A tree that is compared, perhaps many times. Its derivatives are worked out and checked once, when needed.

    With `almost`, it stands for a derivative's value, so that ties do not count.
    """

    def __init__(self, node: Node, almost: bool = False) -> None:
        self.node = node
        self.derivatives = pending(node)
        self.almost = almost or bool(self.derivatives)
        self._status: Status | None = None if self.derivatives else "proved"

    @cached_property
    def _values(self) -> dict[Node, Node]:
        return {derivative: work_out(derivative) for derivative in self.derivatives}

    def _replaced(self, root: Node, value: Callable[[Node], Node]) -> Node:
        memo: dict[Node, Node] = {}

        def visit(node: Node) -> Node:
            if node not in memo:
                memo[node] = value(node) if node in self._values else map_children(node, visit)
            return memo[node]

        return visit(root) if self.derivatives else root

    @cached_property
    def worked(self) -> Node:
        """The tree with each derivative replaced by its value."""
        return self._replaced(self.node, lambda derivative: self._values[derivative])

    @cached_property
    def valued(self) -> Node:
        """The same, but existing only where what is differentiated does: the slope of log(z) is no 1/z for z < 0."""

        def value(derivative: Node) -> Node:
            formula = derivative.children[0]
            if not needs(formula):
                return self._values[derivative]
            formula = self._replaced(formula, value)
            if isinstance(derivative, Derivative) and derivative.at is not None:
                formula = substitute(formula, {derivative.variable: self._replaced(derivative.at, value)})
            return guarded(self._values[derivative], formula)

        return self._replaced(self.node, value)

    def status(self, prover: Prover) -> Status:
        """How far `worked` can be trusted. The rules that gave it have no say in that."""
        if self._status is None:
            unproved = [d for d in self.derivatives if not prover.equal(d, self._values[d])]
            tested = all(against_differences(d, self._values[d]).status == "tested" for d in unproved)
            self._status = "proved" if not unproved else "tested" if tested else "undecided"
        return self._status


def _side(side: Node | Side) -> Side:
    return side if isinstance(side, Side) else Side(side)


def _pair(left: Side, right: Side, mode: Mode, small: bool = True) -> Pair:
    """Symbols that a derivative drops still get values, so that the counterexample serves for the trees as given."""
    kept = left.valued.free | right.valued.free
    dropped: list[Symbol] = [s for s in symbols(*left.derivatives, *right.derivatives) if s not in kept]
    return Pair(left.valued, right.valued, mode, dropped, small)


def compare(left: Node | Side, right: Node | Side, prover: Prover | None = None) -> Comparison:
    """Whether the sides agree wherever both exist. If one holds a derivative, they need not agree at its kinks.

    >>> from symbolic.terms.build import mul, symbol
    >>> A, B = symbol("A", "n", "n"), symbol("B", "n", "n")
    >>> compare(tree.Trace(mul(A, B)), tree.Trace(mul(B, A))).status
    'proved'
    >>> compare(mul(A, B), mul(B, A)).counterexample.sizes
    {'n': 2}
    """
    left, right, prover = _side(left), _side(right), prover or Prover()
    if left.node.shape != right.node.shape:
        return Comparison("wrong")
    if left.node is right.node or prover.equal(left.node, right.node):
        return Comparison("proved")
    trust = weakest([left.status(prover), right.status(prover)])
    if not holds(trust):
        return Comparison("undecided", detail="a derivative could not be confirmed, by proof or by finite differences")
    if trust == "tested" and prover.equal(left.worked, right.worked):
        return Comparison("tested", detail="finite differences at random points")
    return refute(left, right)


def refute(left: Node | Side, right: Node | Side, pin: Callable[[Sizes], Sizes] = lambda sizes: sizes) -> Comparison:
    """The search alone, at the sizes that `pin` allows. It takes the values of derivatives on trust."""
    left, right = _side(left), _side(right)
    mode: Mode = "almost" if left.almost or right.almost else "everywhere"
    search = Search(_pair(left, right, mode), pin)
    try:
        with budget(SEARCH_WORK):
            found = search.run()
            if not found and search.doubt and search.program.stand_ins:
                search = Search(_pair(left, right, mode, small=False), pin)
                found = search.run()
    except OutOfBudget:
        return Comparison("undecided", detail=OUT_OF_WORK)
    if found:
        return Comparison("wrong", found)
    if search.doubt or not search.compared:
        return Comparison("undecided", detail=search.doubt or search.obstacle())
    return Comparison("tested", detail=search.description())


def contradicted(left: Side, right: Side) -> bool:
    """A glance at values that shares nothing with the prover, so that no proof alone accepts an answer."""
    if left.derivatives or left.node is right.node:
        return False
    if right.derivatives:
        return isinstance(right.node, Derivative) and against_differences(right.node, left.node).status == "wrong"
    pair = Pair(left.node, right.node)
    return at_whole_numbers(pair, next(unequal_sizes(pair.program))) is not None


def never_meet(left: Side, right: Side) -> bool:
    """Whether a search finds no point at which both sides exist, so that a proof of their equality says nothing."""
    # A search can miss a narrow domain in many dimensions, so at fixed sizes it is not asked.
    fixed = any(isinstance(dim, int) and dim > 1 for s in symbols(left.node, right.node) for dim in s.shape)
    if fixed or not needs(left.node, right.node):
        return False
    program = _pair(left, right, "everywhere").program
    for sizes in unequal_sizes(program):
        if program.work(sizes) > _GLANCE_WORK or inside(program, sizes, 1, np.random.default_rng(0), (0, 1)):
            return False
    return refute(left, right).detail == NOWHERE


def _numbered(root: Node) -> set[Node]:
    """The entries such as x_2, which exist only from some size on."""
    entries = [node for node in nodes(root) if isinstance(node, tree.Entry)]
    return {node for node in entries if any(isinstance(at, tree.Number) and at.value > 1 for at in node.children[1:])}


def narrower(left: Node | Side, right: Node | Side) -> Counterexample | None:
    """A point all round which the right side exists and the left does not, if one can be found."""
    left, right = _side(left), _side(right)
    wanted = set(needs(left.node))
    conditional = wanted and any(isinstance(node, tree.Over) and node.conditions for node in nodes(right.node))
    if not conditional and not (wanted and wanted - set(needs(right.node))) and not _numbered(left.node):
        return None
    with suppress(OutOfBudget, NoValue), budget(SEARCH_WORK):
        return Search(_pair(left, right, "existence")).run()
    return None
