"""Random claims as text, and an audit of the verdict on each that uses floats alone."""

import random
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

import numpy as np

from outcomes.budget import budget
from outcomes.errors import InputError
from proofs.judge import judge
from proofs.judge.vacuity import with_requirements
from proofs.tactics import find_proof
from symbolic.formula import Formula, read_claim
from symbolic.index import Prover
from symbolic.refutation import Side
from symbolic.terms.claims import And, ForAll, Implies, Relation
from symbolic.values import evaluate

NAMES = "a, b, c: scalar; x, y: n; A: n x n"
HYPOTHESES = [
    "a > 0", "a >= 0", "b > 0", "b < 0", "b <= a", "a < 1", "c >= 1", "c != 0", "a b > 0", "a + b = 1", "b c = a + 0",
    "|a| <= 1", "a^2 <= b", "||x|| = 1", "||y|| <= c", "x^T y = 0", "x^T y >= a", "x_i >= 0", "y_i > 0", "x_i <= y_i",
    "sum(x) = 1", "A symmetric", "A positive definite", "A^T A = I", "A x = y", "c in {-1, 1}", "A \\succeq 0",
]  # fmt: skip
FUNCTIONS = {"f convex": ["t^2", "exp(t)", "|t| - t", "-t"], "f increasing": ["t^3", "tanh(t)", "2"]}
NUMBERS = ["a", "b", "c", "a", "b", "0", "1", "2", "1/2", "-1"]
UNARY = ["-({})", "({})^2", "({})^3", "|{}|", "exp({})", "log({})", "sqrt({})", "1/({})", "sigmoid({})", "max(0, {})"]
BINARY = ["{} + {}", "{} - ({})", "({}) * ({})", "({}) / ({})", "max({}, {})", "min({}, {})", "[{} <= {}]"]
OF_VECTORS = [
    "||{0}||", "||{0}||^2", "||{0}||_1", "({0})^T ({1})", "sum({0})", "({0})^T A ({0})", "max_i(({0})_i)",
    "sum_i exp(({0})_i)", "sum_i |({0})_i| ({1})_i", "sum({0}) / n",
]  # fmt: skip
VECTORS = ["x", "y", "x", "y", "x + y", "x - y", "A x", "a x", "a x + (1 - a) y"]
# True for some hypotheses, or nearly true: what a search may wrongly finish.
NEAR = [
    "({0})^2 + ({1})^2 ~ 2 ({0}) * ({1})",
    "|{0} + {1}| ~ |{0}| + |{1}|",
    "exp({0}) ~ 1 + {0}",
    "log({0}) ~ {0} - 1",
    "sqrt(({0}) * ({1})) ~ ({0} + {1}) / 2",
    "sqrt(({0})^2) ~ {0}",
    "({0}) / ({0}) ~ 1",
    "log(({0}) * ({1})) ~ log({0}) + log({1})",
    "({2})^T ({3}) ~ ||{2}|| ||{3}||",
    "||{2} + {3}|| ~ ||{2}|| + ||{3}||",
    "({2})^T A ({2}) ~ 0",
    "||A ({2})|| ~ ||{2}||",
    "sum({2})^2 ~ n ||{2}||^2",
    "max({0}, {1}) ~ ({0} + {1}) / 2",
    "({0}) * ({1}) ~ {0}",
    "({0})^2 ~ {0}",
    "{0} ~ {1} => ({0})^2 ~ ({1})^2",
    "{0} ~ {1} => a ({0}) ~ a ({1})",
    "a ({0}) ~ a ({1}) => {0} ~ {1}",
    "{0} ~ {1} <=> exp({0}) ~ exp({1})",
    "{0} ~ {1} => 1/({0}) ~ 1/({1})",
    "A ({2}) = A ({3}) => {2} = {3}",
    "d/da (({0}) * ({1})) ~ ({0}) * (d/da ({1})) + ({1}) * (d/da ({0}))",
    "d/da (|{0}|) ~ d/da ({0})",
]
CALLS = [
    "f(({0} + {1}) / 2) ~ (f({0}) + f({1})) / 2",
    "{0} ~ {1} => f({0}) ~ f({1})",
    "f(a ({0}) + (1 - a) ({1})) ~ a f({0}) + (1 - a) f({1})",
]
SIGNS = ["<=", "<=", ">=", ">=", "<", ">", "=", "=", "!="]
TESTS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal, "=": np.equal}
STOPS = [-2, -1, -0.5, 0, 0.25, 0.5, 1, 2]


@dataclass
class Case:
    text: str
    hypotheses: list
    trait: str = ""

    @property
    def given(self):
        return "; ".join([NAMES, *self.hypotheses, *([f"f: R -> R; {self.trait}"] if self.trait else [])])


def number(rng, depth):
    choice = rng.random()
    if not depth or choice < 0.25:
        return rng.choice(NUMBERS)
    if choice < 0.45:
        return rng.choice(OF_VECTORS).format(*rng.choices(VECTORS, k=2))
    return (
        "(" + rng.choice(UNARY if choice < 0.7 else BINARY).format(number(rng, depth - 1), number(rng, depth - 1)) + ")"
    )


def drawn(rng: random.Random):
    kind, trait = rng.random(), ""
    if kind < 0.6:
        shape = rng.choice(NEAR)
    elif kind < 0.65:
        shape, trait = rng.choice(CALLS), rng.choice(list(FUNCTIONS))
    else:
        shape = rng.choice(["{0} ~ {1}", "{0} ~ {1}", "{0} ~ 0", "{0} ~ 0 => {1} ~ 0"])
    depth = rng.choice([0, 1, 1, 2]) + (kind >= 0.65)
    text = shape.format(number(rng, min(depth, 2)), number(rng, min(depth, 2)), *rng.choices(VECTORS, k=2))
    sign = rng.choice(SIGNS)
    while "~" in text:
        text = text.replace("~", sign if rng.random() < 0.8 else rng.choice(SIGNS), 1)
    about = [h for h in HYPOTHESES if any(name in h.split()[0] and name in text for name in "abcxyA")]
    return Case(text, rng.sample(about, min(len(about), rng.choice([0, 1, 1, 2, 2, 3]))), trait)


def truth(claim, values):
    """True or False, or None where a part does not exist or floats cannot tell."""
    if isinstance(claim, ForAll):
        return truth(claim.claim, values)
    if isinstance(claim, And):
        found = [truth(part, values) for part in claim.claims]
        return None if None in found else all(found)
    if isinstance(claim, Implies):
        premise, conclusion = truth(claim.premise, values), truth(claim.conclusion, values)
        return None if None in (premise, conclusion) else conclusion or not premise
    if not isinstance(claim, Relation) or claim.sign not in (*TESTS, "!="):
        return None
    with np.errstate(all="ignore"):
        left, right = (evaluate(valued(side), values) for side in claim.children)
        rounded = any(isinstance(entry, Decimal) for value in values.values() for entry in np.ravel(value))
        near = np.abs(left - right) <= (1e-4 if rounded else 1e-9) * (1 + np.abs(right))
    if not (np.isfinite(left).all() and np.isfinite(right).all()):
        return None
    plain = not rounded and all((np.asarray(side) * 4096 % 1 == 0).all() for side in (left, right))
    if near.any() and not (
        plain and not any(word in str(Formula(claim)) for word in ("exp", "sigm", "log", "tanh", "sqrt"))
    ):
        return None if near.all() or claim.sign != "=" else False
    return bool((left != right).any() if claim.sign == "!=" else TESTS[claim.sign](left, right).all())


@cache
def valued(side):
    return Side(side).valued


def points(case, rng, count):
    """Points of halves and quarters, where floats are exact, bent towards the hypotheses that are equations."""
    for _ in range(count):
        n, has = rng.choice([1, 2, 2, 3]), case.hypotheses.__contains__
        a, b, c = rng.choices(STOPS, k=3)
        x, y = (np.array(rng.choices(STOPS, k=n), float) for _ in "xy")
        A = np.array(rng.choices(STOPS, k=n * n), float).reshape(n, n)
        a, b, c = (
            abs(a) if has("a > 0") else a,
            abs(b) if has("b > 0") else b,
            rng.choice([-1, 1]) if has("c in {-1, 1}") else c,
        )
        b, x, y = 1 - a if has("a + b = 1") else b, abs(x) if has("x_i >= 0") else x, abs(y) if has("y_i > 0") else y
        a = b * c if has("b c = a + 0") else a
        x = (
            np.eye(n)[0] * rng.choice([-1, 1])
            if has("||x|| = 1")
            else x + np.eye(n)[0] * (1 - x.sum()) * has("sum(x) = 1")
        )
        if has("A^T A = I"):
            A = np.eye(n)[::-1] * rng.choice([-1, 1])
        elif has("A positive definite") or has("A \\succeq 0"):
            A = A @ A.T
        elif has("A symmetric"):
            A = A + A.T
        y = A @ x if has("A x = y") else y * (x @ x) - x * (x @ y) if has("x^T y = 0") else y
        yield {"a": a, "b": b, "c": c, "x": x, "y": y, "A": A, "n": n}


def meets(case, values):
    """Whether the hypotheses hold. They are read with no declarations, so that none becomes a property."""
    found = []
    for text in case.hypotheses:
        if text.startswith(("A s", "A p", "A \\")):
            A = np.asarray(values["A"], float)
            least = np.linalg.eigvalsh(A)[0]
            found.append((A == A.T).all() and (text == "A symmetric" or least > (1e-12 if "pos" in text else -1e-12)))
        else:
            found.append(truth(read(text.replace("c in {-1, 1}", "c^2 = 1"), NAMES).node, values))
    return False if False in found else None if None in found else True


@cache
def read(text, given):
    return read_claim(text, given)


def audit(case, rng: random.Random, work=12_000):
    """The status, once a proof has held at many points, or a counterexample has been checked. None if unreadable."""
    try:
        claim = read_claim(case.text, case.given)
    except InputError:
        return None
    if claim.glossary.opaque:  # a number was read as a function of the variable
        return None
    hypotheses = claim.glossary.hypotheses
    with budget(work):
        found = judge(claim.node, hypotheses)
    if found.status == "proved":
        for body in FUNCTIONS.get(case.trait, [""]):
            plain = read_claim(case.text, NAMES + f"; f(t) = {body}" * bool(body)).node
            for values in points(case, rng, 12):
                kink = "d/da" in case.text and any(word in case.text for word in ("|", "max", "min", "[", "sqrt"))
                assert kink or truth(plain, values) is not False or not meets(case, values), (
                    "false proof",
                    case,
                    values,
                )
    elif found.status == "wrong":
        point = found.counterexample
        defined = "".join(f"; {Formula(function)}" for function in point.functions)
        plain = read_claim(case.text, NAMES + defined).node
        n = point.sizes.get("n", 1)
        values = {"a": 1, "b": 1, "c": 1, "x": np.ones(n), "y": np.ones(n), "A": np.eye(n), "n": n} | point.values
        named = [
            h for h in case.hypotheses if set(h) & set("abcxyA") & set(point.values) and h[0] in {*point.values, "|"}
        ]
        named = [
            h for h in named if {name.name for name in read(_plain(h), NAMES).node.free} - {"i"} <= set(point.values)
        ]
        assert truth(plain, values) is not True, ("no counterexample", case, values)
        assert meets(Case("", named), values) is not False, ("outside the hypotheses", case, values)
        if rng.random() < 0.1:  # the judge's glance would hide a proof of what is false
            with budget(4000):
                theorem = find_proof(claim.node, with_requirements(hypotheses, claim.node), Prover())
            assert theorem is None or theorem.almost, ("the kernel accepts what is refuted", case, values)
    return found.status


def _plain(hypothesis):
    return {"A": "A = A", "c": "c = c"}.get(hypothesis[0], hypothesis) if hypothesis[2] in "sp\\i" else hypothesis
