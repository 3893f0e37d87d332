"""The search for a point at which two trees differ. It is seeded, and its limits are counted work."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice

import numpy as np

from outcomes.budget import OutOfBudget
from symbolic.terms import tree
from symbolic.terms.tree import Sign
from symbolic.terms.walk import nodes
from symbolic.values.arithmetic import Array, Floats, Unsure
from symbolic.values.domain import inside
from symbolic.values.exact import EXACT, Exact
from symbolic.values.kinks import Line, lines
from symbolic.values.pair import Counterexample, Pair
from symbolic.values.points import Points, joined, least_size, mild, unequal_sizes, wild
from symbolic.values.shrink import BATCH_WORK, ascending, at_whole_numbers, shrink
from symbolic.values.sizes import Sizes, size_bounds
from symbolic.values.ties import at_irrational_tie

MAX_KINKS = 48
NOWHERE = "no point was found at which both sides exist"

_EXACT_WORK = 10_000  # for a point that floats have nothing against
_FIRST_SIZES = 5
_FINE, _FINEST = Exact(1200), Exact(4000)
_FINEST_WORK = 60  # for a point, up to which the finest arithmetic is used
_COUNTED = 200  # the largest bound on a sum of entries that sizes are chosen to pass
_HAIR = Fraction(1, 10**60)


class _Snapping(Floats):
    """Floats in which nearly equal numbers tie, for a tie that no rational point hits."""

    def __init__(self) -> None:
        super().__init__()
        self.functions = {name: function for name, function in self.functions.items() if name != "sign"}

    def indicator(self, relation: Sign, left: Array, right: Array) -> Array:
        return super().indicator(relation, np.where(np.isclose(left, right, 1e-11, 1e-11), right, left), right)


class Search:
    """One search. `pin` changes each choice of sizes, so as to search only where n = 2, say."""

    def __init__(self, pair: Pair, pin: Callable[[Sizes], Sizes] = lambda sizes: sizes) -> None:
        self.pair, self.program, self.random = pair, pair.program, pair.random
        self.pin: Callable[[Sizes], Sizes] = lambda sizes: pair.program.in_proportion(pin(sizes))
        self._ties: list[tuple[Line, float]] = []  # those that no rational point hits
        self.compared = self.exact = self.aimed = self.largest = 0
        self.doubt = ""  # why finding nothing would not mean that the sides agree

    def run(self) -> Counterexample | None:
        """The smallest counterexample that can be found."""
        found = self._smallest()
        if found and not (found := self.pair.in_full(found)):
            self.doubt = "the sides differ at small sizes, but were not seen to at the declared ones"
        return found

    def _smallest(self) -> Counterexample | None:
        pair = self.pair
        for sizes in islice(ascending(self.program, 1 if pair.mode == "existence" else None), _FIRST_SIZES):
            if found := at_whole_numbers(pair, self.pin(sizes)):
                return found
        starts: list[Points] = []
        for point, arithmetic, counts in chain(self._spread(starts), self._aimed(starts), self._unrounded(starts)):
            try:
                if found := pair.confirm(point, arithmetic):
                    with suppress(OutOfBudget):
                        return shrink(pair, point, found, arithmetic, self.pin)
                    return found
                self.exact += 1
            except Unsure:
                if counts:
                    self.doubt = "the sides differ in floats, at a point where that could not be confirmed exactly"
        return next((found for tie in self._ties if (found := at_irrational_tie(pair, *tie))), None)

    def description(self) -> str:
        """What was searched, as a phrase."""
        if not self.program.symbols and not self.program.letters:
            return "their values, computed to over 300 digits"
        parts = [f"sizes up to {self.largest}"] * bool(self.program.letters) + ["both signs", "large and tiny scales"]
        if self.aimed:
            parts.append("both sides of " + ("its kink" if self.aimed == 1 else f"{self.aimed} kinks"))
        if self.program.stand_ins:
            parts.append(f"small sizes in place of {' and '.join(self.program.stand_ins)}")
        exact = f", {self.exact} of them in exact or high-precision arithmetic" if self.exact else ""
        return f"{self.compared} random points ({', '.join(parts)}){exact}"

    def obstacle(self) -> str:
        """Why nothing was compared."""
        if self._sizes():
            return NOWHERE
        return f"one point would take over {BATCH_WORK:,} operations"

    def _sizes(self) -> list[Sizes]:
        program = self.program
        letters, least = program.letters, least_size(program)
        plans = list(islice(unequal_sizes(program), 4))
        plans += [{letter: size + 2 for letter, size in sizes.items()} for sizes in plans[:2]]
        evens = [least, least + 1, 4, 7, 11]
        for node in program.nodes:  # a bound such as [i <= 10] is a kink among the sizes
            if isinstance(node, tree.Indicator | tree.Extreme):
                parts = list(nodes(node))
                bounds = [int(abs(part.value)) for part in parts if isinstance(part, tree.Number)]
                if node.contains(tree.Size) or not node.contains(tree.Symbol):
                    evens += [bound + more for bound in bounds for more in (0, 1, 2) if bound > 2]
                elif node.contains(tree.Total, tree.Sum, tree.Norm):  # so is one on a sum of bounded terms
                    evens += [size for bound in bounds if 4 < bound <= _COUNTED for size in (bound, 2 * bound)]
        plans += [dict.fromkeys(letters, size) for size in evens]
        if letters and (bound := max(size_bounds(program.nodes), default=0)):
            passing = [{**dict.fromkeys(letters, least + 1), letter: bound + 1} for letter in letters]
            plans += passing
            if any(program.work(self.pin(sizes)) > BATCH_WORK for sizes in passing):
                self.doubt = f"sizes beyond {bound:,} are too large to search"
        distinct = {tuple(sizes.values()): sizes for sizes in map(self.pin, plans)}
        return [sizes for sizes in distinct.values() if program.work(sizes) <= BATCH_WORK]

    def _suspects(self, points: Points, sure: int = 0) -> Iterator[tuple[Points, Exact, bool]]:
        """The few points most worth confirming. A gap at one of the first `sure` points must be explained."""
        gaps = self.pair.gaps(points)
        if compared := int((gaps >= 0).sum()):
            self.compared += compared
            self.largest = max([self.largest, *points.sizes.values()])
        suspects = (gaps > 0).nonzero()[0]
        if len(suspects):
            for k in dict.fromkeys([suspects[0], np.nanargmax(gaps), suspects[len(suspects) // 2], suspects[-1]]):
                yield points.take([k]), EXACT, bool(k < sure and gaps[k] > 1e-6)

    def _spread(self, starts: list[Points]) -> Iterator[tuple[Points, Exact, bool]]:
        """Points at many sizes and scales. `starts` gains a few mild points inside the domain for each size."""
        program = self.program
        roots = (1,) if self.pair.mode == "existence" else (0, 1)
        for sizes in self._sizes():
            count = min(48, BATCH_WORK // program.work(sizes))
            start = inside(program, sizes, 4, self.random, roots) if count == 48 else None
            starts += [start] if start else []
            start = start or mild(program.symbols, sizes, 1, self.random)
            far = [wild(program.symbols, sizes, count // 2, self.random, decades) for decades in (2, 12)]
            yield from self._suspects(joined(start, *far), start.count)

    def _aimed(self, starts: list[Points]) -> Iterator[tuple[Points, Exact, bool]]:
        """Points at each kink and edge, and on both sides of it."""
        pair = self.pair
        gaps = list(dict.fromkeys(pair.kinks + pair.edges if pair.mode != "existence" else pair.edges + pair.kinks))
        if len(pair.kinks) > MAX_KINKS:
            self.doubt = f"there are over {MAX_KINKS} kinks to search round"
        small = sorted(starts, key=lambda points: self.program.work(points.sizes))
        small = [points for points in small if self.program.work(points.sizes) <= _EXACT_WORK]
        if not starts:  # a narrow domain may yet be reached at its edge
            sizes = [sizes for sizes in self._sizes() if self.program.work(sizes) <= _EXACT_WORK]
            small = [
                mild(self.program.symbols, least, 4, self.random) for least in sorted(sizes, key=self.program.work)
            ]
        if pair.kinks and not small:
            self.doubt = "the sizes are too large to search round the kinks"
        # A kink that is reached from a point of ones has a plain position.
        ones = [Points(p.sizes, {s: np.ones_like(free) for s, free in p.free.items()}, p.count) for p in small[:1]]
        for gap in gaps[:MAX_KINKS]:
            reached = False
            for start in ones + small[:1] + small[2:3]:
                for line in islice(lines(gap, start.take([self.random.integers(start.count)]), self.random), 4):
                    for root in line.roots():
                        reached = True
                        yield from self._suspects(line.sides(root))
                        if gap in pair.kinks and pair.mode != "existence":
                            yield from self._at_tie(line, root)
            self.aimed += reached and gap in pair.kinks

    def _at_tie(self, line: Line, root: float) -> Iterator[tuple[Points, Exact, bool]]:
        ties_count = self.pair.mode == "everywhere"
        tie = line.tie(root)
        if tie is None:
            if ties_count and self.pair.gaps(line.at(np.array([root])), _Snapping())[0] > 1e-6:
                self.doubt = "the sides seem to differ at a tie, which no rational point hits exactly"
                self._ties.append((line, root))
            numbers = [Fraction(root) * 15 / 16, Fraction(root) * 17 / 16]
        else:
            numbers = [tie] * ties_count + [tie + _HAIR, tie - _HAIR] + [tie * 15 / 16, tie * 17 / 16] * (abs(tie) > 20)
        for number in numbers:
            yield self._exactly(line.at(np.array([number], dtype=object)))

    def _exactly(self, point: Points) -> tuple[Points, Exact, bool]:
        """A point at which floats see no difference. It counts as compared if they find both sides there."""
        self.compared += int(self.pair.gaps(point.rounded())[0] >= 0)
        return point, _FINEST if self.program.work(point.sizes) <= _FINEST_WORK else _FINE, False

    def _unrounded(self, starts: list[Points]) -> Iterator[tuple[Points, Exact, bool]]:
        """Points for exact arithmetic alone, which sees a difference that is far under rounding."""
        if self.pair.mode == "existence":
            return
        program = self.program
        affordable = [start for start in starts if program.work(start.sizes) <= _EXACT_WORK]
        if not affordable:
            for sizes in self._sizes()[:1]:
                yield _coarse(mild(program.symbols, sizes, 1, self.random)), _FINE, False
            return
        affordable.sort(key=lambda points: program.work(points.sizes))
        for start in dict.fromkeys([0, len(affordable) // 2, len(affordable) - 1]):
            yield self._exactly(_coarse(affordable[start].take([0])))
        far = wild(program.symbols, affordable[min(1, len(affordable) - 1)].sizes, 8, self.random, 4)
        for k in (self.pair.gaps(far) >= 0).nonzero()[0]:
            yield self._exactly(_coarse(far.take([k])))


def _coarse(point: Points) -> Points:
    """The point with 24 bits to a number, which is as good as random and far cheaper to compute with exactly."""
    return Points(point.sizes, {s: free.astype(np.float32).astype(float) for s, free in point.free.items()}, 1)
