"""The members of the perceptron's family, and finding out which one a function is."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any

import numpy as np

from novikoff.testing.tasks.perceptron_faults import Floats
from proofs.properties.perceptrons import after_mistakes

Run = tuple[Floats, Any, Floats]  # X, y, and the weights `[theta, b]` that came back

_ORDERS = {
    "cyclic": "It visits the points in index order.",
    "restart": "After each mistake it goes back to the first point.",
    "reverse": "It visits the points from the last to the first.",
    "sum": "It is the batch perceptron: it adds up the mistakes of a pass.",
    "mean": "It is the batch perceptron: it adds the mean of the mistakes of a pass.",
    "share": "It is the batch perceptron: it adds up the mistakes of a pass, and divides by n.",
    "random": "It visits the points in a random order.",
    "other": "It visits the points in an order of its own, such as a shuffle.",
}
_BATCH = ("sum", "mean", "share")
_TIES = {0: "A tie is a mistake.", 1: "A score of 0 predicts +1.", -1: "A score of 0 predicts -1."}
_FAR = 2.0**16  # so far from the origin that one update outweighs any start
_MOST_PASSES = 400


@dataclass(frozen=True, eq=False)
class Member:
    """A mistake adds `rate y x` to theta and `offset_rate y` to b; an `offset_rate` of None is `rate R^2`."""

    rate: float = 1.0
    offset_rate: float | None = 1.0
    start: Floats | None = None  # of theta, for points of two features, if it is not zero
    bias: float = 0.0
    tie: int = 0
    doubled: bool = False  # it adds y - sign(score), which is 2 y off a tie
    order: str = ""  # empty if the function is no known member

    @property
    def is_batch(self) -> bool:
        return self.order in _BATCH

    def knows_start(self, X: Floats) -> bool:
        return self.start is None or X.shape[1] == len(self.start)

    def first(self, X: Floats) -> Floats:
        """The start. Where it is not known, one as large as any entry seen of it makes likely."""
        if self.start is None or self.knows_start(X):
            return np.append(np.zeros(X.shape[1]) if self.start is None else self.start, self.bias)
        return np.append(np.full(X.shape[1], 10 * np.abs(self.start).max()), self.bias)

    def rates(self, X: Floats) -> Floats:
        offset_rate = self.rate * (X * X).sum(axis=1).max() if self.offset_rate is None else self.offset_rate
        return np.append(np.full(X.shape[1], self.rate), offset_rate)

    def bound(self, X: Floats, y: Any, separator: Floats) -> float:
        """Novikoff's bound on the updates, with what a start away from zero adds to it."""
        rates = self.rates(X)
        roots, used = np.sqrt(rates), rates > 0
        rows, u = (signed(X, y) * roots)[:, used], separator[used] / roots[used]
        margin = (rows @ u).min() / np.linalg.norm(u)
        away = np.linalg.norm(self.first(X)[used] / roots[used])
        bound = (1 + self.doubled) * (rows * rows).sum(axis=1).max() / margin**2 + 2 * away / margin
        return float(bound * len(X) ** self.is_batch) if margin > 0 else np.inf

    def levels(self, X: Floats, y: Any, tie: int | None = None) -> Iterator[Floats]:
        """The weights that 0, 1, 2 and more mistakes can lead to, in any order."""
        return after_mistakes(signed(X, y), self.first(X), self.rates(X), tie, self.doubled)

    def passes(self, X: Floats, y: Any) -> Iterator[Floats]:
        """The weights at the start and after each pass with a mistake, if the order is a fixed one."""
        rows, rates, weights = signed(X, y), self.rates(X), self.first(X)
        visits = list(zip(rows, y, strict=True))[:: -1 if self.order == "reverse" else 1]
        while True:
            yield weights
            before, missed = weights, 0
            for row, label in visits:
                score = row @ (before if self.is_batch else weights)
                if score < 0 or (score == 0 and label != self.tie):
                    weights, missed = weights + (1 + (self.doubled and score < 0)) * rates * row, missed + 1
                    if self.order == "restart":
                        break
            if not missed:
                return
            if self.order in ("mean", "share"):
                weights = before + (weights - before) / (missed if self.order == "mean" else len(rows))

    def gives(self, X: Floats, y: Any, weights: Floats, ties: bool = False) -> bool:
        """Whether these weights are the start plus a sum of mistakes. With `ties`, by this very order and tie rule."""
        fixed = self.order not in ("random", "other")
        if fixed and any(same(each, weights) for each in islice(self.passes(X, y), _MOST_PASSES)):
            return True
        if fixed and ties:
            return False
        return any(same(level, weights) for level in self.levels(X, y, self.tie if ties else None))

    def remarks(self) -> list[str]:
        step = "(y - sign(score))" if self.doubled else "y"
        moves = f"A mistake adds {_times(self.rate)}{step} x to theta"
        if self.offset_rate != 0:
            moves += f", and {_times(self.offset_rate or self.rate)}{'R^2 ' * (not self.offset_rate)}{step} to b"
        start = "zero" if self.start is None else "a point other than zero, such as a random one"
        start += f", with b = {self.bias:.3g}" * (self.start is None and self.bias != 0)
        tie = _TIES[self.tie] * (self.start is None)
        return [*filter(None, [_ORDERS[self.order], tie]), f"{moves}.", f"It starts at {start}."]


def _times(factor: float) -> str:
    return "" if np.isclose(factor, 1) else f"{factor:.4g} "


def signed(X: Floats, y: Any) -> Floats:
    return np.asarray(np.column_stack([X, np.ones(len(X))]) * y[:, None])


def same(candidates: Floats, weights: Floats) -> bool:
    """Whether the weights are one of these, up to the rounding of float32."""
    return bool((np.abs(candidates - weights).max(axis=-1) <= 2e-6 * np.abs(weights).max()).any())


def measured(run: Callable[[Any, Any], Floats | None], offset: bool) -> tuple[Member, float]:
    """The start and the rate, and b after one update. A feature that is always 0 keeps its first weight."""
    y, plain = np.array([1, -1]), Member(offset_rate=float(offset))
    across, ahead, behind = (run(np.outer(y, x) * _FAR, y) for x in ([0, 1], [1, 0], [-1, 0]))
    if across is None or ahead is None or behind is None:
        return plain, 0.0
    start = np.array([across[0], ahead[1]])
    moved = max(ahead, behind, key=lambda weights: abs(weights[0] - start[0]))
    rate = float(f"{abs(moved[0] - start[0]) / _FAR:.7g}") or 1.0
    return replace(plain, rate=rate, offset_rate=rate * offset, start=start if start.any() else None), float(moved[-1])


def identified(rough: Member, b: float, runs: Sequence[Run], shuffles: Callable[[], bool]) -> Member:
    """The member that gives all these runs. `b` is the offset after one update."""

    def forms(rate: float) -> Iterator[Member]:
        shifts = [(0.0, 0.0)]
        if rough.offset_rate:
            shifts = [(rate, 0.0), (abs(b) or rate, 0.0), (None, 0.0), (rate, b - rate), (rate, b + rate), (rate, b)]  # type: ignore[list-item]
        for (offset_rate, bias), (tie, doubled) in product(
            dict.fromkeys(shifts), [(0, False), (1, False), (-1, False), (0, True)]
        ):
            yield replace(rough, rate=rate, offset_rate=offset_rate, bias=bias, tie=tie, doubled=doubled)

    def fitting(orders: Sequence[str], rates: Sequence[float]) -> Member | None:
        members = (replace(form, order=order) for order in orders for rate in rates for form in forms(rate))
        return next((each for each in members if all(each.gives(*run, ties=True) for run in runs)), None)

    found = fitting(["random"] if shuffles() else ["cyclic", "restart", "reverse", "other"], [rough.rate])
    return found or fitting(_BATCH, [rough.rate / 2, rough.rate, rough.rate * 2]) or rough
