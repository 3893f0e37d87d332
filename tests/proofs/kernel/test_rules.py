"""Each attempt to cheat a rule is refused, or leaves the hypothesis that gives it away."""

import copy
import pickle

import pytest

import novikoff as nk
from outcomes.budget import budget
from proofs.answers.verdict import Verdict
from proofs.judge import Judgement
from proofs.kernel import algebra, axioms, convexity, logic, meanings
from proofs.kernel.algebra import Summand
from proofs.kernel.convexity import Bends
from proofs.kernel.theorem import Refusal, Theorem
from symbolic.formula import read, read_claim
from symbolic.index import Prover
from symbolic.refutation import Comparison, refute_claim, witness
from symbolic.terms import build, tree
from symbolic.terms.build import MINUS_ONE, ONE, ZERO
from symbolic.terms.claims import ForAll, has

GIVEN = "s, t: scalar; x, y: n; A: n x n; k: natural; i: index n"


def term(text):
    return read(text, GIVEN).node


def claim(text):
    return read_claim(text, GIVEN).node


def assume(text):
    return logic.assume(claim(text))


def combine(text, *certificate):
    return algebra.combine(claim(text), [Summand(*summand) for summand in certificate], Prover())


def kinked():
    return algebra.identity(term("d/dt (relu(t) - relu(-t))"), term("[t > 0] + [t < 0]"), Prover())


s, t, k, x, i = term("s"), term("t"), term("k"), term("x"), tree.Index("i", "n")
TRUE = algebra.evident(claim("1 > 0"))

CHEATS = {
    "the constructor": lambda: Theorem((), logic.FALSE),
    "a subclass": lambda: type("Mine", (Theorem,), {}),
    "a verdict with no theorem": lambda: Verdict("proved", ""),
    "a judgement with no theorem": lambda: Judgement(found=Comparison("proved")),
    "a judgement with a look-alike": lambda: Judgement(claim("1 > 0")),
    "a prover that agrees": lambda: algebra.identity(s, t, type("Yes", (Prover,), {"equal": lambda *_: True})()),
    "a false identity": lambda: algebra.identity(term("x^T A y"), term("y^T A x"), Prover()),
    "a sign that is not evident": lambda: algebra.evident(claim("t^2 > 0")),
    "a negative weight": lambda: combine("-t >= 0", (MINUS_ONE, (assume("t >= 0"),))),
    "a weight of unknown sign": lambda: combine("s t >= 0", (s, (assume("t >= 0"),))),
    "strict from weak": lambda: combine("t > 0", (ONE, (assume("t >= 0"),))),
    "strict by a weight that may be 0": lambda: combine("s^2 t > 0", (term("s^2"), (assume("t > 0"),))),
    "an equation from an inequality": lambda: combine("t = 0", (ONE, (assume("t >= 0"),))),
    "a sum of what holds at one index": lambda: combine("sum(x) >= 0", (ONE, (assume("x_i >= 0"),), (i,))),
    "building on almost everywhere": lambda: logic.implication(claim("t = 0"), kinked()),
    "for all, of what is assumed": lambda: logic.generalise(t, assume("t > 0")),
    "an instance inside a derivative": lambda: logic.instantiate(
        logic.assume(ForAll(t, claim("d/dt (t^2) = 2 t"))), ONE
    ),
    "an instance of another shape": lambda: logic.instantiate(logic.assume(ForAll(t, claim("t^2 >= 0"))), x),
    "induction with no start": lambda: logic.induction(ForAll(k, claim("k >= 1")), TRUE, assume("k + 1 >= 1")),
    "a case left out": lambda: logic.cases(logic.either(claim("t > 0")), assume("t > 0")),
    "a clash that is none": lambda: logic.clash(assume("t >= 0"), assume("t <= 0")),
    "the opposite of a vector inequality": lambda: logic.either(claim("x >= y")),
    "absurd from no contradiction": lambda: logic.absurd(claim("t > 0"), TRUE),
    "rewriting by an inequality": lambda: logic.rewrite(assume("s > 0"), claim("k > 0"), k, assume("s >= t")),
    "another claim as a restatement": lambda: logic.restate(assume("s > 0"), claim("t > 0")),
    "a meaning that is not the claim's": lambda: meanings.pack(has(term("A"), "symmetric"), TRUE),
    "a function that does not increase": lambda: axioms.increasing("cos", s, t, False),
    "the tangent of what is not convex": lambda: axioms.tangent("sigmoid", s, t),
    "a maximum at a chosen index": lambda: axioms.attained(term("max_j x_j"), i, assume("x_i >= 0")),
    "the Hessian across a kink": lambda: convexity.hessian(Bends(term("-|t|"), (t,), (), ">=")),
    "convexity on a set with a hole": lambda: convexity.hessian(Bends(term("1/t^2"), (t,), (claim("t != 0"),), ">=")),
    "convexity on the whole numbers": lambda: convexity.hessian(Bends(term("k^2"), (k,), (), ">=")),
    "a point that moves": lambda: convexity.uphill(term("t^2"), (t,), (), [t]),
}


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_is_refused(name):
    with pytest.raises(Refusal):
        CHEATS[name]()


def test_a_result_can_be_copied_and_pickled_but_no_theorem_is_made_so():
    verdict = nk.check("2 t", "t + t")
    assert copy.deepcopy(verdict).status == pickle.loads(pickle.dumps(verdict)).status == "proved"
    assert pickle.loads(pickle.dumps(TRUE)) is None


def test_an_identity_keeps_the_conditions_under_which_its_sides_exist():
    theorem = combine("t >= 0", (term("sqrt(t)^2"),))
    assert claim("t >= 0") in theorem.hypotheses
    assert kinked().almost
    root = algebra.identity(term("2 sqrt(t) (d/dt sqrt(t))"), ONE, Prover())
    assert claim("t != 0") in root.hypotheses


def test_an_instance_needs_the_properties_of_the_variable():
    general = logic.assume(ForAll(k, claim("k >= 0")))
    assert has(t, "natural") in logic.instantiate(general, t).hypotheses


def test_the_hessian_of_a_root_needs_it_to_be_smooth():
    needed = convexity.hessian(Bends(term("-sqrt(t^2)"), (t,), (), ">=")).hypotheses
    assert ForAll(t, claim("t^2 != 0")) in needed or ForAll(t, claim("t != 0")) in needed


def instances():
    y, A, j = term("y"), term("A"), tree.Index("j", "n")
    for strictly in (True, False):
        yield from (axioms.increasing(name, s, t, strictly) for name in axioms.INCREASING)
        yield from (axioms.powers_increase(s, t, term(p), strictly) for p in ("3", "2", "1/2", "k"))
        yield axioms.power_tangent(s, t, term("x_i"), strictly)
    yield from (axioms.tangent(name, s, t) for name in axioms.BENDS)
    for text in ("|t|", "relu(t)", "max(s, t)", "min(s, t)", "[s <= t]"):
        yield from (axioms.bounds(term(text)), axioms.pieces(term(text)))
    yield from (axioms.bounds(term(f"{name}(t)")) for name in ("sigmoid", "tanh", "sin", "cos", "arctan"))
    yield from (axioms.pieces(term("sign(t)")), axioms.apart(s, t), axioms.distance(s, t), axioms.positive_power(s, t))
    yield from (axioms.one_of_two(t, ONE, ZERO), axioms.next_whole(k, build.TWO), axioms.counts(i))
    yield from (
        axioms.exponents_increase(s, t, k),
        axioms.cauchy_schwarz(tree.Entry(x, j, None), tree.Entry(y, j, None), (j,)),
    )
    yield from (axioms.triangle(term(f"||x + t y||_{p}")) for p in (1, 2, 3))
    yield from (axioms.scaled_norm(term("||t A x||")), axioms.stretch(A, x), axioms.one_term(term("sum_j x_j"), i))
    yield from (axioms.best(term("max_j x_j")), axioms.enclosure(term("log(2) + pi")))


@pytest.mark.slow
def test_no_axiom_has_a_counterexample():
    for theorem in instances():
        with budget(4000):
            assert refute_claim(theorem.conclusion, theorem.hypotheses).status != "wrong", theorem
        assert witness(theorem.hypotheses, theorem.conclusion), theorem


def test_the_search_would_see_a_false_axiom():
    with budget(4000):
        assert (
            refute_claim(axioms.powers_increase(s, t, build.TWO, False).conclusion, [claim("s <= t")]).status == "wrong"
        )
