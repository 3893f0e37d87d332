"""Faulty perceptrons, as data. A function that behaves like one of them on every probe is likely to have its fault."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

NEVER_STOPS = "it stopped on none of the small sets. Is the count of mistakes reset before each pass? Does it add y x?"


@dataclass(frozen=True)
class Variant:
    """The perceptron with some of its parts replaced. The weights are always `[theta, b]`."""

    fault: str = ""
    is_mistake: Callable[[float, float, float], bool] = lambda y, product, b: y * (product + b) <= 0
    step: Callable[[float, float], float] = lambda y, score: y
    offset_step: Callable[[float], float] | None = None  # by default the same step with an offset, and none without
    order: Callable[[int], range] = range
    start: tuple[float, float] = (0, 0)  # each entry of theta, and b
    store: Callable[[Floats], Any] = lambda weights: weights
    scan: str | None = None  # "cyclic", "restart" or "batch", if not that of the task
    averaged: bool = False

    def states(self, X: Floats, y: Floats, offset: bool, batch: bool) -> Iterator[Floats]:
        """The weights at the start, and after each pass that has a mistake."""
        weights = np.array([*[self.start[0]] * X.shape[1], self.start[1] * offset], dtype=float)
        scan = self.scan or ("batch" if batch else "cyclic")
        while True:
            yield weights
            before, missed = weights, 0
            for i in self.order(len(X)):
                seen = before if scan == "batch" else weights
                product = float(seen[:-1] @ X[i])
                if self.is_mistake(y[i], product, seen[-1]):
                    step = self.step(y[i], product + seen[-1])
                    move = np.append(step * X[i], self.offset_step(y[i]) if self.offset_step else step * offset)
                    weights, missed = np.asarray(self.store(weights + move), dtype=float), missed + 1
                    if scan == "restart":
                        break
            if not missed:
                return
            if self.averaged:
                weights = before + (weights - before) / missed


VARIANTS = (
    Variant("a tie is not counted as a mistake: the test has < where it needs <=.", lambda y, p, b: y * (p + b) < 0),
    Variant(
        "a score of 0 predicts +1, but a tie is a mistake for either label. Test y * score <= 0.",
        lambda y, p, b: (p + b >= 0) != (y > 0),
    ),
    Variant(
        "a score of 0 predicts -1, but a tie is a mistake for either label. Test y * score <= 0.",
        lambda y, p, b: (p + b > 0) != (y > 0),
    ),
    Variant("b is outside the bracket. The test is y * (theta . x + b) <= 0.", lambda y, p, b: y * p + b <= 0),
    Variant("the test leaves b out. It is y * (theta . x + b) <= 0.", lambda y, p, b: y * p <= 0),
    Variant("the test subtracts b. It is y * (theta . x + b) <= 0.", lambda y, p, b: y * (p - b) <= 0),
    Variant("the test leaves y out. It is y * score <= 0.", lambda y, p, b: p + b <= 0),
    Variant("the test asks for a margin of 1, and not of 0.", lambda y, p, b: y * (p + b) < 1),
    Variant("the test asks for a margin of 1, and not of 0.", lambda y, p, b: y * (p + b) <= 1),
    Variant("b is never updated. If no offset is meant, check it without one.", offset_step=lambda y: 0),
    Variant("it learns an offset. If that is meant, check it with one.", offset_step=lambda y: y),
    Variant("b moves the wrong way. It should gain y.", offset_step=lambda y: -y),
    Variant("b gains 1, and it should gain y.", offset_step=lambda y: 1),
    Variant("the update has the wrong sign. It should add y x.", step=lambda y, score: -y),
    Variant("the update adds x, and it should add y x.", step=lambda y, score: 1),
    Variant(
        "the update uses y - sign(score), which is 2 y on a mistake but y on a tie. Use y.",
        step=lambda y, score: y - np.sign(score),
    ),
    Variant("the last point is never visited.", order=lambda n: range(n - 1)),
    Variant("the first point is never visited.", order=lambda n: range(1, n)),
    Variant("the points are visited in reverse.", order=lambda n: range(n - 1, -1, -1)),
    Variant("theta starts at ones, and it should start at zero.", start=(1, 0)),
    Variant("b starts at 1, and it should start at zero.", start=(0, 1)),
    Variant("theta and b start at 1, and they should start at zero.", start=(1, 1)),
    Variant("theta is an array of integers, so its fractions are cut off. Start from np.zeros(d).", store=np.trunc),
    Variant("the weights are float32, which rounds them.", store=np.float32),
    Variant("it adds up a whole pass's mistakes before updating, which is the batch perceptron.", scan="batch"),
    Variant("it updates after each point, and the batch perceptron sums a whole pass first.", scan="cyclic"),
    Variant("after a mistake it goes back to the first point, and not on to the next.", scan="restart"),
    Variant("it adds the mean of the misclassified points, and not their sum.", scan="batch", averaged=True),
)
