"""What the search finds, z3 confirms; and the kernel refuses it once it is spoiled."""

import pytest

from proofs.judge.vacuity import with_requirements
from proofs.kernel import algebra
from proofs.kernel.theorem import Refusal
from proofs.tactics import find_proof
from symbolic.formula import read_claim
from symbolic.index import Prover
from symbolic.terms import build
from symbolic.terms.claims import Has
from tests.proofs.smt import follows

SCALAR = [
    ("a, b, c: scalar", "a^2 + b^2 + c^2 >= a b + b c + c a"),
    ("a, b: scalar; a >= 0; b >= 0; a + b = 1", "a b <= 1/4"),
    ("x, y: scalar; 1 < x; x < y", "1 / y < 1 / x"),
    ("x, y: scalar", "|x + y| <= |x| + |y|"),
    ("x, y: scalar; x^2 + y^2 <= 2", "x + y <= 2"),
    ("k, g, R: scalar; k >= 1; g >= 1; k^2 g^2 <= k R^2", "k <= R^2 / g^2"),
    ("t, L, g: scalar; 0 <= t; L >= 1; t <= 1 / L", "-t g^2 + L t^2 g^2 / 2 <= -t g^2 / 2"),
]
VECTOR = [
    ("x, y: n", "2 x^T y <= ||x||^2 + ||y||^2"),
    ("w, x: d; y in {-1, 1}; y w^T x <= 0; ||x||^2 <= r", "||w + y x||^2 <= ||w||^2 + r"),
    ("x, y: n; x_i <= y_i", "sum(x) <= sum(y)"),
]


def proof(given, text):
    claim = read_claim(text, given)
    theorem = find_proof(claim.node, with_requirements(claim.glossary.hypotheses, claim.node), Prover())
    assert theorem and theorem.conclusion is claim.node
    return theorem


@pytest.mark.parametrize(("given", "text"), SCALAR)
def test_z3_confirms_every_step(given, text):
    steps = [s for s in proof(given, text).steps() if not any(c.contains(Has) for c in (s.conclusion, *s.hypotheses))]
    assert any(step.rule == "combine" for step in steps)
    assert all(follows(step.conclusion, step.hypotheses) for step in steps)


def test_z3_can_disagree():
    claim = read_claim("a b <= 1/5", "a, b: scalar; a + b = 1")
    assert follows(claim.node, claim.glossary.hypotheses) is False


@pytest.mark.parametrize(("given", "text"), SCALAR + VECTOR)
def test_a_spoiled_certificate_is_refused(given, text, monkeypatch):
    accepted, combine = [], algebra.combine

    def recording(*arguments):
        theorem = combine(*arguments)
        accepted.append(arguments)
        return theorem

    monkeypatch.setattr(algebra, "combine", recording)
    proof(given, text)
    claim, certificate, *rest = max(accepted, key=lambda arguments: len(arguments[1]))
    assert len(certificate) > 1
    for k, summand in enumerate(certificate):
        others = certificate[:k] + certificate[k + 1 :]
        weights = build.mul(build.TWO, summand.weight), build.neg(summand.weight)
        for spoiled in (others, *([*others, summand._replace(weight=weight)] for weight in weights)):
            with pytest.raises(Refusal):
                combine(claim, spoiled, *rest)
