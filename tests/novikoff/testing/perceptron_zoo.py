"""More perceptrons with offset, right and wrong. Each wrong one comes with words that its report must hold."""

import functools
import sys
import time
from fractions import Fraction

import numpy as np


def train(X, y, w=None, epochs=None, step=1, store=lambda w: w, mistaken=lambda score: score <= 0, done=None):
    """`[theta, b]` and the mistakes on each point, with hooks through which to plant a fault."""
    rows = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    w, counts, epoch = np.zeros(rows.shape[1]) if w is None else w, [0] * len(X), 0
    while epoch != epochs:
        before, missed, epoch = w, 0, epoch + 1
        for i, row in enumerate(rows):
            if mistaken(row @ w):
                w, missed = store(w + step * row), missed + 1
                counts[i] += 1
        if not missed or (done and done(before, w, missed)):
            break
    return w, counts


def with_b_last(X, y):
    return train(X, y)[0]


def with_total(X, y):
    w, counts = train(X, y)
    return w[:-1], w[-1], sum(counts)


def columns_and_counts(X, y):
    w, counts = train(X, y)
    return w[:-1, None], w[-1:], counts


class Estimator:
    def fit(self, X, y):
        w = train(X, y)[0]
        self.coef_, self.intercept_ = w[None, :-1], w[-1:]
        return self


def dual(X, y):
    gram, alpha = X @ X.T + 1, np.zeros(len(X))
    while (y * (gram @ (alpha * y)) <= 0).any():
        for i in range(len(X)):
            alpha[i] += y[i] * (gram[i] @ (alpha * y)) <= 0
    return (alpha * y) @ X, alpha @ y


def in_fractions(X, y):
    rows = [[Fraction(v) * int(label) for v in [*x, 1]] for x, label in zip(X.tolist(), y, strict=True)]
    w, i, clean = [0] * len(rows[0]), 0, 0
    while clean < len(rows):
        clean += 1
        if sum(a * b for a, b in zip(w, rows[i], strict=True)) <= 0:
            w, clean = [a + b for a, b in zip(w, rows[i], strict=True)], 0
        i = (i + 1) % len(rows)
    return w


def next_mistake(X, y):
    rows, i = np.column_stack([X, np.ones(len(X))]) * y[:, None], 0
    w = np.zeros(rows.shape[1])
    while len(wrong := np.flatnonzero(rows @ w <= 0)):
        i = wrong[np.searchsorted(wrong, i) % len(wrong)] + 1
        w += rows[i - 1]
    return {"theta": w[:-1], "b": w[-1]}


def chatty_and_slow(X, y):
    print("training on", len(X), file=sys.stderr)
    time.sleep(0.001)
    return train(X, y, epochs=10**7)[0]


def counts_its_calls(X, y, calls=[]):  # noqa: B006
    calls.append(len(X))
    return with_b_last(X, y)


def cap_1000(X, y):
    return train(X, y, epochs=1000)[0]


def cap_in_a_default(X, y, max_iter=600):
    return train(X, y, epochs=max_iter)[0]


def float32_weights(X, y):
    return train(X, y, store=np.float32)[0]


def float32_inputs(X, y):
    return train(X.astype(np.float32), y)[0]


def starts_at_ones(X, y):
    return train(X, y, np.ones(X.shape[1] + 1))[0]


def starts_at_random(X, y):
    return train(X, y, 0.01 * np.random.randn(X.shape[1] + 1))[0]


def starts_next_to_zero(X, y):
    return train(X, y, np.full(X.shape[1] + 1, 1e-12))[0]


def learning_rate(X, y):
    return train(X, y, step=0.5)[0]


def shuffles(X, y):
    order = np.random.permutation(len(X))
    return with_b_last(X[order], y[order])


def drops_duplicates(X, y):
    first = np.sort(np.unique(X, axis=0, return_index=True)[1])
    return with_b_last(X[first], y[first])


def first_500_points(X, y):
    return with_b_last(X[:500], y[:500])


def good_enough(X, y):
    return train(X, y, done=lambda before, w, missed: missed < 0.01 * len(X))[0]


def stops_when_theta_stands(X, y):
    return train(X, y, done=lambda before, w, missed: (before[:-1] == w[:-1]).all())[0]


def tolerance_1e_12(X, y):
    return train(X, y, mistaken=lambda score: score < 1e-12)[0]


def rounds_the_result(X, y):
    return with_b_last(X, y).round(8)


def clips(X, y):
    return with_b_last(X, y).clip(-1e9, 1e9)


def b_first(X, y):
    return np.roll(with_b_last(X, y), 1)


def counts_points_missed(X, y):
    w, counts = train(X, y)
    return w[:-1], w[-1], np.count_nonzero(counts)


def guesses_the_layout(X, y):
    return with_b_last(X.T if X.shape[1] == len(y) else X, y)


def needs_two_classes(X, y):
    return with_b_last(X, np.where(y == np.unique(y)[1], 1, -1))


def relabels_in_place(X, y):
    w = with_b_last(X, y)
    y[y < 0] = 0
    return w


def forgets_to_return(X, y):
    train(X, y)


def exits(X, y):
    sys.exit("done")


def asks(X, y):
    return train(X, y, epochs=int(input("epochs? ")))[0]


def swallows_everything(X, y):
    while True:
        try:
            return train(X, y, mistaken=lambda score: True)[0]
        except BaseException:
            pass


TOTAL = 0


def counts_in_a_global(X, y):
    global TOTAL
    w, counts = train(X, y)
    TOTAL += sum(counts)
    return w[:-1], w[-1], TOTAL


def caches_by_shape(X, y, cache={}):  # noqa: B006
    return cache.setdefault(X.shape, with_b_last(X, y))


class WarmStart:
    w = None

    def __call__(self, X, y):
        self.w = train(X, y, self.w if self.w is not None and len(self.w) == X.shape[1] + 1 else None)[0]
        return self.w


RIGHT = {
    **{f.__name__: f for f in (with_b_last, with_total, columns_and_counts, dual, in_fractions, next_mistake)},
    "chatty_and_slow": chatty_and_slow,
    "counts_its_calls": counts_its_calls,
    "estimator": functools.partial(Estimator.fit, Estimator()),
}
SIGNS = {
    cap_1000: "stops after 1,000 passes",
    cap_in_a_default: "stops after 600 passes",
    float32_weights: "float32",
    float32_inputs: "float32",
    starts_at_ones: "should start at zero",
    starts_at_random: "start at zero",
    starts_next_to_zero: "start at zero",
    learning_rate: "0.5 times",
    shuffles: "leave out strict",
    drops_duplicates: "wrong result",
    first_500_points: "wrong result",
    good_enough: "still mistakes",
    stops_when_theta_stands: "still mistakes",
    tolerance_1e_12: "tolerance",
    rounds_the_result: "rounded",
    clips: "wrong result",
    b_first: "b comes first",
    counts_points_missed: "not the number of mistakes",
    guesses_the_layout: "wrong result",
    needs_two_classes: "IndexError",
    relabels_in_place: "y is written to",
    forgets_to_return: "returns nothing",
    exits: "SystemExit",
    asks: "EOFError",
    swallows_everything: "does not stop",
    counts_in_a_global: "state is kept",
    caches_by_shape: "state is kept",
    WarmStart(): "state is kept",
}
WRONG = {getattr(f, "__name__", "warm_start"): f for f in SIGNS}
