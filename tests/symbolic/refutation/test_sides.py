"""Random formulas against rewritings and mutations of them."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from proofs.answers.repairs import multiplied_out, sites
from symbolic.refutation import narrower, refute
from symbolic.terms import build, tree
from symbolic.terms.walk import unfold
from symbolic.values import evaluate
from symbolic.values.exact import Exact, sign
from symbolic.values.points import mild
from symbolic.values.program import Program
from tests.symbolic.strategies import SIZES, SYMBOLS, trees

b = SYMBOLS["b"]
THIRD, TINY = build.number(Fraction(1, 3)), build.number(Fraction(1, 10**25))

REWRITINGS = [
    unfold,
    lambda node: build.add(*multiplied_out(node)),
    lambda node: build.add(*reversed(build.terms_of(node))),
    lambda node: build.sub(build.add(build.mul(b, node), node), build.mul(b, node)),
    lambda node: build.add(build.mul(THIRD, node), build.mul(THIRD, node), build.mul(THIRD, node)),
    lambda node: build.mul(build.identity(node.shape[0]), node),
    lambda node: build.sub(tree.Apply("relu", node), tree.Apply("relu", build.neg(node))),
]
MUTATIONS = [
    build.neg,
    build.transpose,
    lambda node: build.mul(build.TWO, node),
    lambda node: build.add(node, build.ONE),
    lambda node: tree.Apply("abs", node),
    lambda node: build.zeros(node.shape),
]
HIDDEN = [
    TINY,
    tree.Indicator(">", b, build.number(123456789)),
    tree.Indicator("=", b, build.number(Fraction(731, 7))),
    tree.Indicator(">", tree.Size("n"), build.number(4)),
]


def changed(data, node, changes):
    site = data.draw(st.sampled_from([site for site in sites(node) if not isinstance(site.node, tree.Index)]))
    assume(not (site.parent and isinstance(site.parent.node, tree.Over) and site.position > 1))
    whole = site.put(data.draw(st.sampled_from(changes))(site.node))
    assume(whole and whole.shape == node.shape)
    return whole


def assert_separates(found, left, right):
    gap = evaluate(build.sub(left, right), found.values, Exact(1500))
    assert any(sign(entry) for entry in gap.flat)


@pytest.mark.slow
@settings(max_examples=40)
@given(trees(depth=2), st.data())
def test_a_rewriting_is_never_wrong(node, data):
    rewritten = changed(data, node, REWRITINGS)
    assert refute(rewritten, node).status != "wrong"
    assert narrower(rewritten, node) is None


@settings(max_examples=80)
@given(trees(depth=2), st.data())
def test_a_mutation_that_differs_is_wrong_with_a_true_counterexample(node, data):
    mutant = changed(data, node, MUTATIONS)
    program = Program(node, mutant)
    left, right = mild(program.symbols, SIZES, 4, np.random.default_rng(7)).run(program)
    with np.errstate(invalid="ignore"):
        gaps = abs(left - right).max(axis=1)
    assume(((gaps > 1e-3) & (gaps < 1e6)).any())
    comparison = refute(mutant, node)
    assert comparison.status == "wrong"
    assert_separates(comparison.counterexample, mutant, node)


@settings(max_examples=30)
@given(trees(depth=2, everywhere=True, smooth=True), st.sampled_from(HIDDEN))
def test_a_difference_that_sampling_misses_is_found(node, hidden):
    mutant = build.add(node, hidden)
    comparison = refute(mutant, node)
    assert comparison.status == "wrong"
    assert_separates(comparison.counterexample, mutant, node)
