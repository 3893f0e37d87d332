"""The strategies draw every kind of node, and each table has a row for it, uses its definition, or refuses it."""

import importlib
import pkgutil
from contextlib import nullcontext
from functools import cache

import numpy as np
import pytest

import symbolic.terms
from outcomes.errors import InputError
from symbolic.calculus import work_out
from symbolic.formula import Formula
from symbolic.index import Prover
from symbolic.refutation import refute_claim
from symbolic.terms import binders, build, chance, claims, derived, members, tree
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.walk import free_indices, nodes
from symbolic.values.points import mild
from symbolic.values.program import Program
from tests.symbolic.further_strategies import seeded_tree
from tests.symbolic.strategies import GLOSSARY, SIZES, SYMBOLS

for module in pkgutil.iter_modules(symbolic.terms.__path__, "symbolic.terms."):
    importlib.import_module(module.name)


def leaves(kind):
    below = [sub for sub in kind.__subclasses__() if sub.__module__.startswith("symbolic.terms.")]
    return {leaf for sub in below for leaf in leaves(sub)} or {kind}


KINDS = sorted(leaves(tree.Node), key=lambda kind: kind.__name__)
OF_CHANCE = [kind for kind in KINDS if kind.__module__ == chance.__name__]
CLAIMS = [kind for kind in KINDS if issubclass(kind, claims.Claim) and kind not in OF_CHANCE]
FORMULAS = [kind for kind in KINDS if kind not in (*OF_CHANCE, *CLAIMS)]
PARTS = FunctionSymbol, binders.Infinity, tree.Index  # these stand only within another node

B = SYMBOLS["b"]


@cache
def examples():
    """For each kind, the smallest closed tree that was drawn with one in it."""
    families = ["calls", "ranges", "analysis", *["derived"] * 5]
    drawn = [seeded_tree(k, families[k % 8], depth=1) for k in range(1600)]
    drawn += [seeded_tree(k, depth=1, smooth=False) for k in range(700)]
    drawn += [tree.Derivative(build.power(B, 3), B, 1, None), tree.Differential(build.power(B, 3), B)]
    closed = [part for part in nodes(*drawn) if not isinstance(part, (*PARTS, chance.Law)) and not free_indices(part)]
    found = {}
    for root in sorted(closed, key=lambda root: sum(1 if part.is_scalar else 4 for part in nodes(root))):
        if all(name in SYMBOLS.values() or isinstance(name, FunctionSymbol) for name in root.free):
            for part in nodes(root):
                found.setdefault(type(part), root)
    return found


def value(node):
    program = Program(work_out(node))
    assert np.isfinite(mild(program.symbols, SIZES, 8, np.random.default_rng(0)).run(program)[0]).any()


def index_form(node):
    assert Prover().equal(build.add(node, node), build.mul(build.TWO, node))
    assert not Prover().equal(build.add(node, build.ones(node.shape)), node)


def derivative(node):
    variable = next((name for name in nodes(node) if name in SYMBOLS.values()), B)
    assert work_out(tree.Derivative(tree.Total(node), variable, 1, None)).shape == variable.shape


def text(node):
    formula = Formula(node, GLOSSARY)
    assert all([str(formula), formula.latex, formula.unicode])


def numpy_source(node):
    compile(Formula(node, GLOSSARY).to_numpy(), "<formula>", "exec")


def sympy(node):
    assert Formula(node, GLOSSARY).to_sympy() is not None


REFUSED = {
    derivative: {tree.Differential, binders.Limit, binders.Infinity, binders.Optimiser, derived.SpectralNorm},
    numpy_source: {binders.Limit, binders.Infinity},
    sympy: {
        *(tree.PseudoInverse, binders.Extremum, binders.Optimiser, members.Varied),
        *(derived.MaxNorm, derived.SpectralNorm, derived.RepeatedProduct),
    },
}


def each(kinds):
    return pytest.mark.parametrize("kind", kinds, ids=lambda kind: kind.__name__)


@pytest.mark.slow
@each(FORMULAS)
@pytest.mark.parametrize("table", [value, index_form, derivative, text, numpy_source, sympy])
def test_a_formula_is_drawn_and_served(kind, table):
    with pytest.raises(InputError) if kind in REFUSED.get(table, ()) else nullcontext():
        table(examples()[kind])


@each(CLAIMS)
def test_a_claim_is_printed_and_can_be_refuted(kind):
    false, true = (claims.Relation(sign, build.power(B, 2), build.ZERO) for sign in ("<", ">="))
    claim = {
        claims.Relation: false,
        claims.And: claims.And((true, false)),
        claims.Or: claims.Or((false, false.reversed())),
        claims.Implies: claims.Implies(true, false),
        claims.ForAll: claims.ForAll(B, false),
        claims.Has: claims.has(SYMBOLS["A"], "symmetric"),
    }[kind]
    text(claim)
    assert refute_claim(claim).status == "wrong"


@each(OF_CHANCE)
def test_a_node_of_chance_is_lowered_before_any_table_meets_it(kind):
    within_others = chance.Jointly, chance.Not, chance.Outcome
    assert kind in (*chance.FORMULAS, *chance.ASSUMPTIONS, chance.Occurs, *within_others)
