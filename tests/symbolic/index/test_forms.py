"""A form has the value of its tree, and each rewriting keeps that value. Forms are evaluated here by brute force."""

import math
import random
from contextlib import suppress
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

from symbolic.index import forms
from symbolic.index.algebra import Algebra
from symbolic.index.concrete import Concrete
from symbolic.index.convert import Converter
from symbolic.index.derivative import Differentiator
from symbolic.index.existence import Existence
from symbolic.index.relations import Relations
from symbolic.index.stages import Stages
from symbolic.terms.shapes import length
from tests.symbolic.index.test_sound import GRID, grow, points, table, value
from tests.symbolic.strategies import trees

NOISE = 1e-9
OF_NUMBERS = {
    forms.BASE: lambda u: u,
    forms.EXP: math.exp,
    forms.LOG: math.log,
    forms.LOG_ABS: lambda u: math.log(abs(u)) if u else 0.0,
    forms.POWER: math.pow,
    forms.STEP: lambda u: float(u > 0),
    forms.ABS: abs,
    forms.RECIPROCAL: lambda u: 1 / u if u else 0.0,
    "sin": math.sin,
    "cos": math.cos,
    "arctan": math.atan,
    "tanh": math.tanh,
    "relu": lambda u: max(u, 0.0),
    "sigmoid": lambda u: 1 / (1 + math.exp(-u)),
}
OF_MATRICES = {forms.INVERSE: np.linalg.inv, forms.PSEUDO: np.linalg.pinv, forms.DET: np.linalg.det}


class Evaluation:
    """Positions count from 0. What does not exist raises an error."""

    def __init__(self, algebra, values):
        self.algebra, self.values, self.known = algebra, values, {}

    def each(self, indices):
        ranges = [range(length(self.algebra.dim(index), self.values)) for index in indices]
        return [dict(zip(indices, at, strict=True)) for at in product(*ranges)]

    def __call__(self, form, at):
        terms = [c * math.prod(math.pow(self.factor(f, at), e) for f, e in term) for term, c in form.items()]
        return sum(terms) if abs(sum(terms)) > NOISE * sum(map(abs, terms)) else 0.0

    def factor(self, factor, at):
        key = factor.atom, tuple(at[index] if index >= 0 else -index - 1 for index in factor.indices)
        if key not in self.known:
            self.known[key] = self.atom(*key)
        return self.known[key]

    def atom(self, atom, where):
        kind, data, at = atom.kind, atom.data, dict(zip(atom.slots, where, strict=True))
        if kind == forms.TENSOR:
            array = self.values[data.symbol.name]
            return np.diag(array)[where] if len(where) == 1 and min(array.shape) > 1 else array.item(*where)
        if kind == forms.CONSTANT:
            return math.pi if data is None else self.values[data]
        if kind == forms.DELTA:
            return float(where[0] == where[1])
        if kind == forms.POSITION:
            return where[0] + 1
        if kind == forms.PLACE:
            before = sum(length(part, self.values) for part in data.parts[: data.number])
            return float(where[0] == before + sum(where[1:]))
        if kind == forms.SUM:
            terms = [self(atom.args[0], at | more) for more in self.each(data)]
            return sum(terms) if abs(sum(terms)) > NOISE * sum(map(abs, terms)) else 0.0
        if kind == forms.PRODUCT:
            return math.prod(self(atom.args[0], at | more) for more in self.each([data]))
        if kind in OF_MATRICES:
            shape = data if kind == forms.PSEUDO else (data, data)
            entries = [self(atom.args[0], at | more) for more in self.each(self.algebra.axes(shape))]
            matrix = np.reshape(entries, [length(dim, self.values) for dim in shape])
            return OF_MATRICES[kind](matrix)[where[: atom.own]]
        return OF_NUMBERS[data or kind](*(self(arg, at) for arg in atom.args))


def rewritings(algebra, node):
    """The form of a tree, and then that form after each stage in turn, as far as the work allows."""
    algebra.work_left = 3000
    convert = Converter(algebra, Differentiator(algebra), {})
    stages, found = Stages(convert), []
    with suppress(forms.NoProof):
        found.append(convert(node))
        existence = Existence(Differentiator(algebra), found[:1])
        for stage in (
            *(existence.settle, existence.split_roots),
            *(stages.constrained, Relations(algebra), stages.unfolded, stages.signed, stages.expanded),
            *(stages.by_cases, stages.split_logs, stages.symmetric_orders, Concrete(algebra).written_out),
        ):
            if (form := stage(found[-1])) != found[-1]:
                found.append(form)
    return found


def assert_value(algebra, found, shape, values, expected):
    if np.isfinite(expected).all() and np.abs(expected).max() < 1e6:
        evaluation = Evaluation(algebra, values)
        with suppress(OverflowError):
            for number, form in enumerate(found):
                actual = [evaluation(form, at) for at in evaluation.each(algebra.axes(shape))]
                assert np.allclose(actual, np.ravel(expected), rtol=1e-5, atol=1e-5), (number, values)


@pytest.mark.slow
@settings(max_examples=80)
@given(trees())
def test_each_form_of_a_tree_has_its_value(node):
    algebra = Algebra()
    found = rewritings(algebra, node)
    for values in points(node):
        assert_value(algebra, found, node.shape, values, value(node, values))


def check_scalar(node):
    algebra = Algebra()
    found = rewritings(algebra, node)
    for point, expected in zip(GRID, table(node, GRID), strict=True):
        values = {name: np.array([[number]], float) for name, number in zip("abs", point, strict=True)}
        assert_value(algebra, found, node.shape, values, expected)
    return len(found)


@pytest.mark.slow
def test_each_form_of_a_number_exists_and_has_its_value_at_every_sign_and_zero():
    rng = random.Random(0)
    assert sum(check_scalar(grow(rng, 3)) for _ in range(250)) > 400
