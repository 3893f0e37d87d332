"""Random values for a formula's symbols, for tests that compare two ways to compute it."""

import numpy as np
from hypothesis import assume

from symbolic.terms import walk
from symbolic.values import evaluate
from symbolic.values.points import mild
from tests.symbolic.strategies import SIZES, SYMBOLS


def values_for(symbols, sizes=SIZES, seed=0):
    """Arrays by name, vectors flat, with the sizes too."""
    point = mild(symbols, sizes, 1, np.random.default_rng(seed)).values()
    return {name: np.squeeze(value) for name, value in point.items()} | dict(sizes)


VALUES = values_for(SYMBOLS.values())


def reference(node):
    """The value at VALUES, for an example on which rounding cannot matter: a nudge of every input barely moves it."""
    random = np.random.default_rng(1)
    nudged = {k: v if k in SIZES else v * (1 + 1e-11 * random.uniform(-1, 1, v.shape)) for k, v in VALUES.items()}
    for part in walk.nodes(node):
        value, other = evaluate(part, VALUES), evaluate(part, nudged)
        assume(np.all(abs(value) < 1e8) and np.allclose(value, other, rtol=1e-7, atol=1e-8))
    return evaluate(node, VALUES)
