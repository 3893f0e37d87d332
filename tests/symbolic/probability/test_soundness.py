"""Generated formulas against exact enumeration of small joint distributions.

A proof of a lowered claim counts as a proof of the claim. So under each distribution that meets the hypotheses, a
lowered formula must have the formula's own value, and each hypothesis that the lowering hands on must be true.
"""

import os
import random
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import prod

import pytest

from symbolic.formula import read_claim
from symbolic.probability import refute
from symbolic.probability.lowering import Lowering
from symbolic.probability.world import Unsupported
from symbolic.terms import build, chance, tree
from symbolic.terms.claims import Relation
from symbolic.terms.walk import nodes
from tests.symbolic.probability.oracle import Oracle, Unknown, array

ROUNDS = int(os.environ.get("NOVIKOFF_ROUNDS", "5"))
HALF = Fraction(1, 2)


def law(rng, values):
    weights = [rng.randint(1, 6) for _ in values]
    return [(Fraction(weight, sum(weights)), value) for weight, value in zip(weights, values, strict=True)]


def joint(rng, names, values=None, rows=4):
    def value(name):
        return rng.choice(values or (-2, -1, 0, 1, 3)) if name.isupper() else [rng.randint(-2, 2), rng.randint(-2, 2)]

    return law(rng, [{name: value(name) for name in names} for _ in range(rows)])


def apart(*tables):
    return [(prod(p for p, _ in rows), {k: v for _, at in rows for k, v in at.items()}) for rows in product(*tables)]


def given_one(rng, cause, names, values=None):
    return [
        (p * q, {cause: level, **at})
        for p, level in law(rng, [0, 1])
        for q, at in apart(*(joint(rng, name, values, 2) for name in names))
    ]


def renamed(table, name):
    return [(p, {name: next(iter(at.values()))}) for p, at in table]


def sample(*members):
    rows = product(*members)
    return [(prod(p for p, _ in row), {k: [at[k] for _, at in row] for k in row[0][1]}) for row in rows]


def rotated(rng):
    values = [rng.randint(-2, 3) for _ in range(3)]
    return [(Fraction(1, 3), {"X": values[k:] + values[:k], "Y": rng.sample(range(4), 3)}) for k in range(3)]


def coin(name, p):
    return [(p, {name: 1}), (1 - p, {name: 0})]


def alike(rng):
    first = joint(rng, "X", rows=2)
    return apart(first, renamed(first, "Y"), joint(rng, "Z", rows=2))


def centred(rng):
    return [(p * HALF, {**at, "Y": 2 * at["X"] + sign * at["Z"]}) for p, at in joint(rng, "XZ") for sign in (1, -1)]


SCALARS = ["X", "Y", "Z", "X", "Y", "1[X > 0]", "1[Z = 1]", "|Y|", "max(X, Y)", "|X - Z|"]
CONDITIONS = ["X", "Y", "Z", "X, Z", "Y, Z", "Z = 1", "X > 0", "Z, X > 0", "Z = 1, X = 1"]
MEMBERS = [
    "X_1",
    "X_2",
    "(sum_i X_i)",
    "(sum_j X_j^2)",
    "(sum_i X_i Y_i)",
    "Y_1",
    "X_k",
    "(sum_i |X_i|)",
    "(sum_j Y_j)",
]
VECTORS = ["(x^T y)", "(w^T x)", "(x^T A x)", "||x - w||^2", "x_1", "y_2", "tr(A y x^T)", "(w^T Cov(x, y) A w)", "x_k"]
EVENTS = ["A", "B", "C", "A B", "(1 - C)"]
XYZ, ABC = "X, Y, Z are random variables; ", "A, B, C are events; "
PAIRS, XY = "X, Y: n; X, Y random; k: index n; ", "x, y are random vectors in R^d; w: d; A: d x d; k: index d; "

# What is given, a distribution that meets it, the atoms of formulas, and what they may be conditioned on.
WORLDS = {
    "free": (XYZ, lambda r: joint(r, "XYZ", rows=6), SCALARS, CONDITIONS),
    "independent": (
        XYZ + "X, Y, Z independent",
        lambda r: apart(*(joint(r, n, rows=2) for n in "XYZ")),
        SCALARS,
        CONDITIONS,
    ),
    "one apart": (
        XYZ + "X independent of Y, Z",
        lambda r: apart(joint(r, "X", rows=2), joint(r, "YZ")),
        SCALARS,
        CONDITIONS,
    ),
    "in pairs": (
        XYZ + "X, Y independent; Y, Z independent; X, Z independent",
        lambda r: [(HALF / 2, {"X": x, "Y": y, "Z": x ^ y}) for x in (0, 1) for y in (0, 1)],
        SCALARS,
        CONDITIONS,
    ),
    "given Z": (XYZ + "X, Y independent given Z", lambda r: given_one(r, "Z", "XY"), SCALARS, CONDITIONS),
    "alike": (XYZ + "X, Y iid", alike, SCALARS, CONDITIONS),
    "moments": (
        XYZ + "E[X] = m; Var(X) = s; Cov(X, Y) = c; E[Z^2] = u",
        lambda r: joint(r, "XYZ"),
        SCALARS,
        CONDITIONS,
    ),
    "regression": (XYZ + "E[Y | X] = 2 X", centred, SCALARS, CONDITIONS),
    "bounded": (XYZ + "X >= 0; Y <= X + 3", lambda r: joint(r, "XYZ", (0, 1, 3)), SCALARS, CONDITIONS),
    "coins": (
        XYZ + "X ~ Bernoulli(1/3); Y | X ~ Bernoulli(1/4 + X/2); Z ~ Binomial(2, 1/2)",
        lambda r: [
            (p * q * s, {**x, **y, "Z": x["X"] if z is None else z})
            for p, x in coin("X", Fraction(1, 3))
            for q, y in coin("Y", HALF / 2 + x["X"] * HALF)
            for s, z in (
                [(HALF + HALF / 2, 2), (HALF / 2, 1)] if x["X"] else [(Fraction(3, 8), 0), (Fraction(5, 8), 1)]
            )
        ],
        SCALARS,
        CONDITIONS,
    ),
    "events": (
        ABC + "A, B independent given C",
        lambda r: given_one(r, "C", "AB", (0, 1)),
        EVENTS,
        ["C", "A", "C^c", "B, C"],
    ),
    "iid pairs": (
        PAIRS + "(X_i, Y_i) iid; E[X_i] = m",
        lambda r: sample(*[joint(r, "XY", rows=2)] * 3),
        MEMBERS,
        ["X_1", "X"],
    ),
    "two samples": (
        PAIRS + "X_i iid; Y_i iid",
        lambda r: [(p, {**at, "Y": at["X"][1:] + at["X"][:1]}) for p, at in sample(*[joint(r, "X", rows=2)] * 3)],
        MEMBERS,
        ["X_1", "Y"],
    ),
    "unlike": (
        PAIRS + "(X_i, Y_i) independent",
        lambda r: sample(*(joint(r, "XY", rows=2) for _ in "abc")),
        MEMBERS,
        ["X_2"],
    ),
    "identical": (
        PAIRS + "X_i identically distributed; Var(X_1) = s; Cov(X_i, X_j) = c for all i != j",
        rotated,
        MEMBERS,
        ["X_1"],
    ),
    "vectors": (XY + "E[x] = m; Cov(x) = S", lambda r: joint(r, "xy"), VECTORS, ["x", "y", "x_1"]),
    "two vectors": (
        XY + "x, y independent",
        lambda r: apart(joint(r, "x", rows=3), joint(r, "y", rows=2)),
        VECTORS,
        ["x", "y_1"],
    ),
}


def polynomial(rng, atoms, conditions, depth):
    def factor():
        return moment(rng, atoms, conditions, depth - 1) if depth and rng.random() < 0.3 else rng.choice(atoms)

    def term():
        return " * ".join([rng.choice(["1", "2", "a"]), *(factor() for _ in range(rng.choice([1, 1, 2])))])

    return rng.choice([term, term, lambda: f"{term()} - {term()}", lambda: f"({factor()} + a)^2"])()


def moment(rng, atoms, conditions, depth=2):
    given = f" \\mid {rng.choice(conditions)}" if rng.random() < 0.4 else ""
    kind = rng.choice(["E", "E", "E", "Var", "Cov"])
    if kind == "E":
        return f"E[{polynomial(rng, atoms, conditions, depth)}{given}]"
    return f"{kind}({', '.join(polynomial(rng, atoms, conditions, 0) for _ in range(1 + (kind == 'Cov')))}{given})"


def oracle_of(rng, table, hypotheses):
    """The constants that hypotheses such as `E[X] = m` speak of take the values that make them true."""
    constants = {"a": Fraction(rng.randint(-5, 5), 2), "k": rng.randint(1, 2), "w": [1, -2], "A": [[1, 2], [-1, 3]]}
    oracle = Oracle(table, constants, {"n": 3, "d": 2})
    first = {**oracle.outcomes[0][1], "i": array(1), "j": array(2)}
    for hypothesis in hypotheses:
        while not isinstance(hypothesis, (Relation, *chance.ASSUMPTIONS)):
            hypothesis = hypothesis.children[-1]
        if isinstance(hypothesis, Relation) and isinstance(hypothesis.right, tree.Symbol):
            oracle.constants[hypothesis.right.name] = oracle.value(hypothesis.left, first)
    for hypothesis in hypotheses:
        assert hypothesis.contains(*chance.ASSUMPTIONS) or all(
            oracle.holds(hypothesis, at) for _, at in oracle.outcomes
        )
    return oracle


def interpret(oracle, lowering):
    """Give the names that the lowering has made the meanings that it intends."""
    oracle.sizes[lowering._size] = len(oracle.outcomes)
    oracle.constants[lowering._weights.name] = array([p for p, _ in oracle.outcomes])
    random_names = {function: name for name, function in lowering._functions.items() if isinstance(name, tree.Symbol)}
    means = {call.function: (call, *meaning) for call, meaning in lowering._conditional.items()}

    def called(oracle, node, at):
        if node.function in random_names:
            return oracle.outcomes[int(oracle.number(node.arguments[0], at)) - 1][1][random_names[node.function].name]
        pattern, atoms, given = means[node.function]
        pairs = list(zip(pattern.arguments, (oracle.value(each, at) for each in node.arguments), strict=True))
        fixed = {name.name: value for name, value in pairs[len(given) :]}
        rows = [(p, {**other, **fixed}) for p, other in oracle.outcomes]
        rows = [(p, row) for p, row in rows if all((oracle.value(a, row) == v).all() for a, v in pairs[: len(given)])]
        total = sum(p for p, _ in rows)
        return sum(p * oracle.value(build.mul(*atoms), row) for p, row in rows) / total if rows else array(0)

    oracle.calls = called


@pytest.mark.slow
@pytest.mark.parametrize("world", WORLDS)
def test_a_lowered_formula_has_the_value_of_the_formula(world):
    given, make, atoms, conditions = WORLDS[world]
    compared = 0
    for seed in range(ROUNDS):
        rng = random.Random(f"{world} {seed}")
        left, right = moment(rng, atoms, conditions, 1 + (atoms is SCALARS)), moment(rng, atoms, conditions, 0)
        text = f"{left} {'=' if seed % 4 else '<='} {right}"
        claim = read_claim(text, given + "; a: scalar")
        oracle = oracle_of(rng, make(rng), claim.glossary.hypotheses)
        try:
            lowering = Lowering(claim.glossary.hypotheses, claim.node)
            lowered = lowering.claim()
        except Unsupported:
            continue
        if len(list(nodes(lowered.claim))) > 60 * ROUNDS:  # the oracle is slow, so long runs take the large ones
            continue
        interpret(oracle, lowering)
        at = rng.choice(oracle.outcomes)[1]
        for side, value in zip(claim.node.children, lowered.claim.children, strict=True):
            with suppress(ZeroDivisionError):  # an event that is given cannot occur
                assert oracle.number(side, at) == oracle.number(value, at), (seed, text)
                compared += 1
        for hypothesis in lowered.hypotheses:
            with suppress(ZeroDivisionError, Unknown):
                assert oracle.holds(hypothesis, at), (seed, text)
    assert compared >= ROUNDS // 2


TRUE = [
    "E[{f} + {g}] = E[{g}] + E[{f}]",
    "Var({f}) = E[({f})^2] - (E[{f}])^2",
    r"E[E[{f} \mid {c}]] = E[{f}]",
    "Cov({f}, {g}) = E[({f}) ({g})] - E[{f}] E[{g}]",
]


@pytest.mark.slow
@pytest.mark.parametrize("world", ["free", "independent", "given Z", "moments", "iid pairs", "two vectors"])
def test_no_true_identity_is_refuted(world):
    given, _, atoms, conditions = WORLDS[world]
    for seed in range(ROUNDS // 4):
        rng = random.Random(f"{world} {seed}")
        f, g = (polynomial(rng, atoms, conditions, 0) for _ in "fg")
        claim = read_claim(rng.choice(TRUE).format(f=f, g=g, c=conditions[0]), given + "; a: scalar")
        assert refute(claim.node, claim.glossary.hypotheses, glance=seed > 0).status != "wrong", str(claim)
