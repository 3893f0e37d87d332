"""Every theorem checks, is about something, and has algebra that z3 agrees with."""

from dataclasses import replace
from functools import cache

import pytest

from proofs.library import THEOREMS
from proofs.library.calculus.terms import number
from proofs.library.evaluation import evaluate
from proofs.library.instances import INSTANCES, instance
from proofs.library.language import square, unknown
from proofs.library.notation import FEATURES, R, gamma, u, y
from proofs.library.printing import latex
from proofs.library.replay import StepRefused, check
from proofs.library.script import EXPANDING, Author, nonnegative
from tests.proofs.library.oracle import follows

each_theorem = pytest.mark.parametrize("name", THEOREMS)


@cache
def checked(name):
    return check(THEOREMS[name]())


def derivation(theorems):
    """Every theorem that these rest on, once."""
    seen, waiting = {}, list(theorems)
    while waiting:
        theorem = waiting.pop()
        if id(theorem) not in seen:
            seen[id(theorem)] = theorem
            waiting += theorem.premises
    return list(seen.values())


def conclusions(name):
    return [checked(name).theorems[label] for label, _ in checked(name).script.conclusions]


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("cauchy-schwarz", r"(u \cdot v)^2 \le \lVert u \rVert^2 \, \lVert v \rVert^2"),
        ("novikoff", r"K \le \left(\frac{R}{\gamma}\right)^2"),
        ("novikoff-offset", r"K \le \left(\frac{R}{\gamma}\right)^2"),
        ("batch-perceptron", r"K \le n \, \left(\frac{R}{\gamma}\right)^2"),
        ("update-progress", r"y \, (\theta' \cdot x) = y \, (\theta \cdot x) + \lVert x \rVert^2"),
        ("xor", r"[\theta_1, \theta_2] \cdot [1, 1] + b > 0"),
        ("normal-equations", r"\lVert Y z - b \rVert^2 \ge \lVert Y c - b \rVert^2"),
        (
            "ridge-limit",
            r"\lVert c_\varepsilon - c^+ \rVert^2 \le \frac{\varepsilon \, \lVert w \rVert^2}{4}",
        ),
    ],
)
def test_the_conclusion_is_that_of_the_course(name, claim):
    assert latex(checked(name).conclusions[0]) == claim


@each_theorem
def test_the_statement_has_exactly_the_kernels_hypotheses(name):
    assert set().union(*(theorem.hypotheses for theorem in conclusions(name))) == set(checked(name).hypotheses)


@each_theorem
def test_every_printed_line_is_used(name):
    used = set(map(id, derivation(conclusions(name))))
    proof = checked(name)
    assert [step.label for step in proof.script.steps if id(proof.theorems[step.label]) not in used] == []


@each_theorem
def test_a_computed_instance_meets_the_hypotheses(name):
    values = INSTANCES[name]().values
    assert all(evaluate(claim, values) is True for claim in [*checked(name).hypotheses, *checked(name).conclusions])
    assert values.get("K", 1) > 0


def test_an_instance_that_misses_a_hypothesis_is_not_shown(monkeypatch):
    real = INSTANCES["novikoff"]()
    monkeypatch.setitem(INSTANCES, "novikoff", lambda: replace(real, values={**real.values, "R": 2}))
    with pytest.raises(ArithmeticError, match="novikoff"):
        instance(checked("novikoff"))


@each_theorem
def test_z3_agrees_with_each_algebraic_step(name):
    steps = {
        (frozenset(premise.conclusion for premise in theorem.premises), theorem.conclusion): theorem
        for theorem in derivation(conclusions(name))
        if theorem.rule == "combine"
    }
    assert steps
    for theorem in steps.values():
        premises = list(dict.fromkeys(premise.conclusion for premise in theorem.premises))
        assert follows(premises, theorem.conclusion) is True, latex(theorem.conclusion)


def test_z3_can_disagree():
    assert follows([gamma > 0, square(u) <= R], gamma * square(u) <= R) is False


@each_theorem
def test_the_prose_has_no_formulas_of_its_own(name):
    script = checked(name).script
    words = [step.why for step in (*script.hypotheses, *script.steps)] + [meaning for _, meaning in script.conclusions]
    words += [part.template for part in script.text if hasattr(part, "template")]
    assert not set("".join(words)) & set("=<>≤≥^$\\|")


def test_a_proof_cannot_keep_an_assumption_from_its_statement():
    p = Author("cheat", "", "")
    p.conclude(p.assume(R < R, "a case that is never closed"))
    with pytest.raises(StepRefused, match=r"cheat, step \(1\): it still assumes R < R"):
        check(p.script)


def test_a_proof_cannot_use_one_name_for_two_things():
    p = Author("cheat", "", "")
    p.suppose(gamma > 0, "")
    p.conclude(p.show(unknown(r"\gamma", "natural") >= 0, nonnegative(unknown(r"\gamma", "natural"))))
    with pytest.raises(StepRefused, match="two different things"):
        check(p.script)


def test_shorthand_cannot_take_the_name_of_an_unknown():
    p = Author("cheat", "", "")
    p.say("Write {}.", p.write(R, square(R)))
    p.conclude(p.show(square(R) >= 0, nonnegative(square(R))))
    with pytest.raises(StepRefused, match="two different things are both called R"):
        check(p.script)


@pytest.mark.parametrize("name", ["-1", "0 - 1", r"\gamma - 1"])
def test_an_unknown_cannot_look_like_a_formula(name):
    p, disguised = Author("cheat", "", ""), unknown(name, "natural")
    p.conclude(p.show(disguised >= 0, nonnegative(disguised)))
    with pytest.raises(StepRefused, match="is not a name"):
        check(p.script)


def test_an_unknown_cannot_look_like_a_member_of_a_family():
    p, disguised = Author("cheat", "", ""), unknown("y_0", "natural")
    p.suppose(y[0] < 0, "")
    p.conclude(p.show(disguised >= 0, nonnegative(disguised)))
    with pytest.raises(StepRefused, match="both called y_0"):
        check(p.script)


@pytest.mark.parametrize(("short", "message"), [(number(-1), "-1 is not a name"), (gamma, "never says what")])
def test_shorthand_is_a_name_that_the_proof_explains(short, message):
    p = Author("cheat", "", "")
    p.write(short, square(R))
    p.conclude(p.show(square(R) >= 0, nonnegative(square(R))))
    with pytest.raises(StepRefused, match=message):
        check(p.script)


def test_a_refusal_says_what_is_left_over():
    p = Author("slip", "", "")
    v = unknown("v", FEATURES)
    p.conclude(p.chain(square(u + v), ("=", square(u) + square(v), EXPANDING, "")))
    with pytest.raises(StepRefused, match=r"slip, step \(1\.1\): .* left over: 2 \(u \. v\)$"):
        check(p.script)
