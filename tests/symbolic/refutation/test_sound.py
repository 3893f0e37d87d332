"""Random claims under random hypotheses. A counterexample is checked anew, from the values that it shows."""

import os
import random
from decimal import Decimal

import numpy as np
import pytest

from outcomes.budget import budget
from symbolic.index import Prover
from symbolic.refutation import refute_claim
from symbolic.terms import build
from symbolic.terms.calls import Call
from symbolic.terms.claims import Relation
from symbolic.terms.shapes import SCALAR
from symbolic.terms.walk import nodes, substitute
from symbolic.values import evaluate
from symbolic.values.arithmetic import RELATIONS
from symbolic.values.exact import Exact, is_missing, sign
from tests.symbolic.further_strategies import seeded_tree

ROUNDS = int(os.environ.get("NOVIKOFF_ROUNDS", "40"))
FAMILIES = ["ranges", "derived", "calls", "analysis"]


def holds(relation, point):
    """None where the digits that are shown of an irrational point cannot tell."""
    gap = evaluate(build.sub(relation.left, relation.right), {**point.sizes, **point.values}, Exact(1000)).item()
    assert not is_missing(gap)
    rounded = any(isinstance(entry, Decimal) for rows in point.symbols.values() for row in rows for entry in row)
    return None if sign(gap) is None or (rounded and abs(float(gap)) < 1e-2) else RELATIONS[relation.sign](sign(gap), 0)


@pytest.mark.slow
def test_a_counterexample_meets_the_hypotheses_and_fails_the_claim():
    refuted = 0
    for seed in range(ROUNDS):
        rng = random.Random(seed)

        def side(rng=rng):
            families = rng.sample(FAMILIES[:2], rng.randint(0, 1))
            return seeded_tree(rng.random(), *families, shape=SCALAR, depth=rng.randint(0, 2), smooth=False)

        claim, *hypotheses = (Relation(rng.choice(list(RELATIONS)), side(), side()) for _ in range(rng.randint(1, 3)))
        if any(part.contains(Call) for part in (claim, *hypotheses)):
            continue
        with budget(40_000):
            found = refute_claim(claim, hypotheses).counterexample
        if found:
            refuted += 1
            assert holds(claim, found) is not True, seed
            assert all(holds(hypothesis, found) is not False for hypothesis in hypotheses), seed
            for symbol, rows in found.symbols.items():
                assert not symbol.has("positive") or np.min(rows) > 0, seed
                assert not symbol.has("positive definite") or np.linalg.eigvalsh(np.array(rows, float))[0] > 0, seed
    assert refuted > ROUNDS / 3


@pytest.mark.slow
def test_a_changed_formula_that_is_proved_equal_is_never_refuted():
    proved = 0
    for seed in range(2 * ROUNDS):
        rng = random.Random(seed)
        node = seeded_tree(seed, rng.choice(FAMILIES), depth=2, smooth=seed % 2)
        parts = [part for part in nodes(node) if part.children and part.free <= node.free and part is not node]
        old = rng.choice([part for part in parts if type(part).__module__.endswith("tree")] or [node])
        others = [part for part in parts if part.shape == old.shape]
        new = rng.choice([build.neg(old), build.sub(build.add(old, old), old), *others[:1]])
        changed = substitute(node, {old: new})
        if changed is not node and Prover(20_000).equal(node, changed):
            proved += 1
            assert refute_claim(Relation("=", node, changed), glance=True).status != "wrong", seed
    assert proved > ROUNDS / 3
