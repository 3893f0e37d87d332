"""Claims about chance as courses write them, and what is said of the wrong ones."""

import re
from fractions import Fraction

import pytest

import novikoff as nk
from symbolic.formula import read_claim
from symbolic.probability import lower, refute
from tests.cases import load
from tests.symbolic.probability.oracle import Oracle


@pytest.mark.slow
@pytest.mark.parametrize("case", load("probability"), ids=lambda case: case["text"][:50])
def test_verdict(case):
    chain = nk.check_steps(case["text"], given=case["given"])
    assert (chain.status, chain.first_wrong) == (case["status"], case.get("first_wrong"))


def refuted(text, given):
    claim = read_claim(text, given)
    return claim, refute(claim.node, claim.glossary.hypotheses)


@pytest.mark.parametrize(
    ("text", "given", "slip"),
    [
        ("E[X Y] = E[X] E[Y]", "X, Y random", "independence"),
        ("E[X^2] = E[X]^2", "X random", "square"),
        ("E[1 / X] = 1 / E[X]", "X random; X > 0", "expectation"),
        ("Var(a X + b) = a Var(X)", "X random", "variance"),
        ("Var(X - Y) = Var(X) - Var(Y)", "X, Y independent", "variance"),
        ("E[X^2 Y^2] = E[X^2] E[Y^2]", "X, Y uncorrelated", "independence"),
        ("Var(Y) = E[Var(Y | X)] + E[X]", "X, Y random", None),
        ("P(X > 0 | Y > 0) = P(Y > 0 | X > 0)", "X, Y random", "conditional"),
    ],
)
def test_the_table_that_is_shown_meets_the_hypotheses_and_breaks_the_claim(text, given, slip):
    claim, found = refuted(text, given)
    assert (found.status, found.slip and found.slip[0]) == ("wrong", slip)
    outcomes = [(Fraction(1), {})]
    for line in filter(lambda line: line.startswith("P("), found.table):
        rows = re.findall(r"P\((.*?)\) = ([\d/]+)", line)
        rows = [(Fraction(p), dict(pair.split(" = ") for pair in values.split(", "))) for values, p in rows]
        outcomes = [(p * q, at | more) for p, at in outcomes for q, more in rows]
    assert sum(p for p, _ in outcomes) == 1
    oracle = Oracle(outcomes, found.counterexample.values, {})
    assumed = [each for each in claim.glossary.hypotheses if type(each) is type(claim.node)]
    assert all(oracle.holds(each, {}) for each in assumed)
    assert not oracle.holds(claim.node, {})
    assert oracle.number(claim.node.left, {}) == found.counterexample.left[0][0]


def test_a_named_distribution_is_refuted_by_exact_parameters():
    _, found = refuted("Var(X) = 1 / lambda", "X ~ Exp(lambda)")
    rate = Fraction(found.counterexample.values["lambda"])
    assert (found.status, found.table, found.counterexample.left) == ("wrong", (), ((1 / rate**2,),))


def test_a_guess_is_told_and_never_accuses():
    claim, found = refuted("Var(a X) = a Var(X)", "")
    assert claim.glossary.notes == ("Nothing declares it, so X is taken as random, and a as constant.",)
    assert (found.status, found.detail) == ("undecided", "it fails if X is random, which nothing declares")


@pytest.mark.parametrize(
    ("text", "given", "condition"),
    [
        ("E[2 X] = 2 E[X]", "X random", "the expectations exist"),
        ("P(X > t) = exp(-t)", "X ~ Exp(1)", "t >= 0"),
        ("p(x, y) = p(x | y) p(y)", "", "the densities are positive"),
        ("grad_m log N(x | m, S) = S^-1 (x - m)", "x, m: d", "S is positive definite"),
    ],
)
def test_what_is_assumed_is_printed(text, given, condition):
    (verdict,) = nk.check_steps(text, given=given).verdicts
    assert verdict.status == "proved"
    assert condition in verdict.conditions


@pytest.mark.parametrize(
    ("text", "given", "limit"),
    [
        ("E[(sum_i X_i)^5] = 0", "X_1, ..., X_n iid", "more than 4 members"),
        ("E[(X + Y + Z + U + V + 1)^8] = 0", "X, Y, Z, U, V random", "more than 2,000 terms"),
    ],
)
def test_past_a_limit_the_reason_is_given(text, given, limit):
    claim = read_claim(text, given)
    assert limit in lower(claim.node, claim.glossary.hypotheses).reason


@pytest.mark.parametrize(
    ("text", "given", "cause"),
    [
        ("E[X]", "X ~ Zipf(2)", "this distribution is not known"),
        ("E[X]", r"X \sim N(0)", "takes its mean and its variance"),
        ("E[X]", "X independent", "independent of"),
        ("E[X]", "X is Gaussian", "lacks its mean"),
        (r"\mathbb{E}[X; A]", "", "a semicolon under E"),
        ("E[X]", r"X \sim", "a distribution must follow"),
        ("E[X]", "| ~ N(0, 1)", "on each side of this bar"),
        ("E[sum_{k=1}^N X]", "X, N are random variables", "a random count or position"),
        ("E[X_N]", "X_1, ..., X_n iid; N is random", "a random count or position"),
        ("Var(X, Y)", "", "Var takes one formula"),
        ("N(0, 1) + 1", "", "a distribution stands here"),
        ("p(x | y)", "p(y | x) = x^y (1 - x)^{1 - y}", "defined only for other variables"),
        (r"\nabla_\theta E_\theta[f(X)]", "", "depends on the variable"),
    ],
)
def test_what_cannot_be_read_is_named(text, given, cause):
    with pytest.raises(nk.InputError, match=cause):
        nk.parse(text, given=given)


@pytest.mark.parametrize(
    ("text", "given", "status"),
    [
        ("E[exp(X^2)] >= 0", "X ~ N(0, 1)", "undecided"),
        ("E[exp(-X^2)] >= 0", "X ~ N(0, 1)", "proved"),
        ("E[X exp(X) + 1] = E[X exp(X)] + 1", "X ~ N(0, 1)", "proved"),
        ("E[X exp(X) + 1] = E[X exp(X)] + 1", "X ~ Exp(1)", "undecided"),
        ("E[log(X) + 1] = E[log(X)] + 1", "X ~ Exp(1)", "proved"),
        ("E[log(X) + 1] = E[log(X)] + 1", "X ~ Poisson(1)", "undecided"),
        ("E[X / Y] = 0", "X ~ N(0, 1); Y ~ N(0, 1); X, Y independent", "undecided"),
        ("P(X = 1) P(X = 1 | X = 1) > 0", "X ~ N(0, 1)", "undecided"),
        (r"P((B^c) \cap C) = P(C) - P(B \cap C)", "B, C are events", "proved"),
    ],
)
def test_no_proof_assumes_what_a_named_distribution_rules_out(text, given, status):
    assert nk.check_steps(text, given=given).status == status


def test_a_part_that_exists_nowhere_is_not_blamed_on_the_hypotheses():
    assert "no point" in nk.check_steps("E[log(X)] <= log(E[X])", given="X ~ N(0, 1)").verdicts[0].message


@pytest.mark.parametrize(
    ("laws", "text", "status"),
    [
        ("X ~ Poisson(a); Y ~ Poisson(b)", "Var(X + Y) = a + b", "wrong"),
        ("X ~ Bernoulli(p); Y ~ Bernoulli(q)", "E[X Y] = p q", "wrong"),
        ("X ~ Exp(1); Y ~ Exp(2)", "E[X Y] = E[X] E[Y]", "wrong"),
        ("X ~ Uniform(0, 1); Y ~ Uniform(1, 3)", "Cov(X, Y) = 0", "wrong"),
        ("X ~ N(m, S); Y ~ N(u, V); X: n; Y: n", "Var(X + Y) = S + V", "wrong"),
        ("X ~ Exp(1); Y ~ N(0, 1)", "E[X Y] = 0", "undecided"),
        ("X ~ Poisson(1); Y ~ Poisson(2)", "Var(X + Y) = 3", "undecided"),
        ("X ~ N(0, 1); Y random; E[Y] = 1", "E[X Y] = 0", "undecided"),
        ("X ~ N(0, 1); Y ~ N(0, 1)", "Var(X + Y) >= 2", "undecided"),
    ],
)
def test_a_named_distribution_declares_no_independence(laws, text, status):
    (step,) = nk.check_steps(text, given=laws).verdicts
    assert step.status == status
    assert "independent" in step.message
    assert nk.check_steps(text, given=f"{laws}; X, Y independent").status == "proved"


def test_nor_does_it_for_members_or_beyond_pairs():
    total = r"Var(\sum_i X_i) = \sum_i l_i"
    assert nk.check_steps(total, given="X_i ~ Poisson(l_i)").status == "wrong"
    assert nk.check_steps(total, given="X_i ~ Poisson(l_i); X_i independent").status == "proved"
    pairs = "X ~ N(0, 1); Y ~ N(0, 1); Z ~ N(0, 1); X, Y independent; Y, Z independent; X, Z independent"
    assert nk.check_steps("E[X Y Z] = 0", given=pairs).status == "undecided"


@pytest.mark.parametrize("text", ["E[X + Y] = 1/a + 1/b", "E[X Y] <= 2/(a b)", "Var(X + Y) <= (1/a + 1/b)^2"])
def test_a_copy_keeps_its_own_distribution(text):
    assert refuted(text, "X ~ Exp(a); Y ~ Exp(b)")[1].status != "wrong"


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("p(x, y | z) = p(x | z) p(y | z)", "x, y independent"),
        ("I(X; Y | Z) = 0", "X, Y, Z random; X, Y independent"),
        ("E[X | Y, Z] = E[X | Y]", "X, Y, Z random; X, Z independent"),
        ("I(X; Y | Z) >= I(X; Y)", "X, Y, Z random"),
        ("E[e^2 | X] = E[e^2]", "X, e random; E[e | X] = 0"),
        ("Cov(X, e^2) = 0", "X, e random; E[e | X] = 0"),
        ("H(X) <= 1", "X is a discrete random variable"),
    ],
)
def test_the_search_reaches_common_effects_unequal_spreads_and_even_chances(text, given):
    assert nk.check_steps(text, given=given).status == "wrong"


@pytest.mark.parametrize(
    ("text", "given"), [("H(X) >= 0", "X is a continuous random variable"), (r"\int p(x)^2 dx <= 1", "")]
)
def test_tables_do_not_test_a_bound_on_densities(text, given):
    assert nk.check_steps(text, given=given).status == "undecided"
