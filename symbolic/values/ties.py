"""A counterexample at a tie that no rational point hits, as z = log(2) is for `[exp(z) < 2]` and `[exp(z) <= 2]`.

A gap that changes sign across an interval, and is continuous on it, is 0 somewhere inside. There its indicators have
their values at a tie, and interval arithmetic bounds all else.
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

import numpy as np

from symbolic.terms import build, tree
from symbolic.terms.tree import Node
from symbolic.terms.walk import rewrite
from symbolic.values.arithmetic import Unsure
from symbolic.values.exact import EXACT, is_missing, sign
from symbolic.values.kinks import Line
from symbolic.values.pair import Counterexample, Pair


def _tied(root: Node, gap: Node) -> Node:
    """The tree where the gap is 0."""
    zero = build.zeros(gap.shape)

    def rule(node: Node) -> Node:
        match node:
            case tree.Indicator(relation, left, right) if gap in (build.sub(left, right), build.sub(right, left)):
                return tree.Indicator(relation, zero, zero)
            case tree.Extreme(_, left, right) if gap in (build.sub(left, right), build.sub(right, left)):
                return build.add(left, zero)
            case tree.Apply("sign" | "abs" | "relu", arg) if arg is gap:
                return zero
        return node

    return rewrite(root, rule)


def at_irrational_tie(pair: Pair, line: Line, root: float) -> Counterexample | None:
    """The counterexample at the line's root, if it is one. The gap must have a single entry at these sizes."""
    from symbolic.values.intervals import Interval

    reach = Fraction(abs(root)) / 10**11
    ends = line.at(np.array([Fraction(root) - reach, Fraction(root) + reach], dtype=object))
    with suppress(Unsure):
        gaps, values = ends.run(line.gap, EXACT)[0], ends.values(EXACT)
        moved = values[line.symbol.name]
        places = [tuple(place) for place in np.argwhere(moved[0] != moved[1])]
        if gaps.size != 2 or len(places) != 1 or any(map(is_missing, gaps.flat)):
            return None
        if {sign(gap) for gap in gaps.flat} != {1, -1}:
            return None
        low, high = sorted(end[places[0]] for end in moved)
        moved[0][places[0]] = Interval.between(low, high, EXACT.bits)
        across = {name: value[:1] for name, value in values.items()}
        line.gap.run(ends.sizes, across, EXACT)  # raises Unsure if a jump or a pole lies within
        left, right = (_tied(side, line.gap.roots[0]) for side in pair.program.roots[:2])
        return Pair(left, right, also=pair.program.symbols).separation(ends.sizes, across, EXACT)
    return None
