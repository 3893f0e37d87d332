"""Every step of every proof is spoilt in every way that we can think of. The kernel must say which step it was."""

from dataclasses import replace
from fractions import Fraction

import pytest

from proofs.library import THEOREMS
from proofs.library.calculus import rules
from proofs.library.calculus.terms import ORDERS, Refusal, Space, Term, make, number
from proofs.library.language import square, unknown
from proofs.library.notation import K, R, gamma
from proofs.library.printing import latex
from proofs.library.replay import StepRefused, check, check_step
from proofs.library.script import Aside, Certificate, Cite, Display, Rule, cited
from tests.proofs.library.oracle import follows
from tests.proofs.library.test_theorems import checked, derivation, each_theorem

FLIPPED = {"<=": ">=", ">=": "<=", "<": ">", ">": "<", "+": "-", "-": "+"}
STRICTER = {"<=": "<", ">=": ">", "=": "<"}


def spoilt(term):
    """The term with one sign flipped, or one constant moved, anywhere in it."""
    if term.op in FLIPPED:
        yield make(FLIPPED[term.op], *term.parts)
    if term.op == "negative":
        yield term.parts[0]
    if term.op == "number":
        yield number(term.leaf + 1)
    if term.op in (*ORDERS, "="):
        left, right = term.parts
        yield make(term.op, left, -right)
        yield from [make(term.op, left, right + unknown("z", left.sort))] if isinstance(left.sort, Space) else []
        yield make(term.op, left, number(Fraction(99 if term.op in ("<", "<=") else 101, 100)) * right)
        if isinstance(left.sort, str):
            yield make(term.op, left, right + (-1 if term.op in ("<", "<=") else 1))
            yield from [make(STRICTER[term.op], left, right)] if term.op in STRICTER else []
    for place, part in enumerate(term.parts):
        for other in spoilt(part):
            try:
                yield Term(term.op, (*term.parts[:place], other, *term.parts[place + 1 :]), term.leaf)
            except Refusal:  # such as an index k - 1
                continue


def weakened(reason):
    """The reason with one summand dropped or negated, or one factor or divisor dropped, at any depth."""

    def without(items, place, *instead):
        return (*items[:place], *instead, *items[place + 1 :])

    match reason:
        case Certificate(summands, divisors):
            for place, (weight, facts) in enumerate(summands):
                yield Certificate(without(summands, place), divisors)
                yield Certificate(without(summands, place, (-weight, facts)), divisors)
                for at, fact in enumerate(facts):
                    for others in [(), *((other,) for other in weakened(fact))]:
                        yield Certificate(without(summands, place, (weight, without(facts, at, *others))), divisors)
            yield from (Certificate(summands, without(divisors, place)) for place in range(len(divisors)))
        case Aside(claim, by):
            yield from (Aside(claim, other) for other in weakened(by))
        case Rule(rule, arguments):
            for place, argument in enumerate(arguments):
                yield from (Rule(rule, without(arguments, place, other)) for other in weakened(argument))


def before(proof, step):
    labels = list(proof.theorems)
    return {label: proof.theorems[label] for label in labels[: labels.index(step.label)]}


def is_refused(proof, step, known):
    """Whether the kernel refuses the step by name. If it takes it, z3 must find the new algebra true."""
    try:
        theorem = check_step(proof.script.name, step, known)
    except StepRefused as refused:
        assert str(refused).startswith(f"{proof.script.name}, step ({step.label}): ")
        return True
    old = set(map(id, derivation(known.values())))
    for new in derivation([theorem]):
        if id(new) not in old and new.rule == "combine":
            assert follows([premise.conclusion for premise in new.premises], new.conclusion), latex(new.conclusion)
    return False


@each_theorem
def test_a_spoilt_claim_is_refused_unless_it_is_still_true(name):
    proof = checked(name)
    for step in proof.script.steps:
        known = before(proof, step)
        assert sum(is_refused(proof, replace(step, claim=claim), known) for claim in spoilt(step.claim)), step.label


@each_theorem
def test_a_weakened_certificate_is_refused_unless_it_lost_nothing(name):
    """The sum of a calculation's lines loses nothing with a line whose two sides expand alike."""
    proof = checked(name)
    sums = {part.label for part in proof.script.text if isinstance(part, Display) and part.label not in part.lines}
    verdicts = [
        (step.label, is_refused(proof, replace(step, by=by), before(proof, step)))
        for step in proof.script.steps
        for by in weakened(step.by)
    ]
    assert any(refused for _, refused in verdicts)
    assert {label for label, refused in verdicts if not refused} <= sums


@each_theorem
def test_a_step_fails_without_anything_that_it_cites(name):
    proof = checked(name)
    for step in proof.script.steps:
        known = before(proof, step)
        for label in set(cited(step.by)):
            assert is_refused(proof, step, {other: known[other] for other in known if other != label})


@each_theorem
def test_a_step_fails_on_the_opposite_of_what_it_cites_unless_it_needs_only_the_square(name):
    proof, taken = checked(name), []
    for step in proof.script.steps:
        known = before(proof, step)
        for label in sorted(set(cited(step.by))):
            if (claim := known[label].conclusion).op in ORDERS:
                opposite = rules.assume(make(rules.OPPOSITE[claim.op], *claim.parts))
                taken += [] if is_refused(proof, step, known | {label: opposite}) else [latex(claim)]
    assert set(taken) <= {r"\gamma > 0", r"\eta > 0"}


@each_theorem
def test_no_hypothesis_can_be_dropped_from_the_statement(name):
    script = checked(name).script
    for dropped in script.hypotheses:
        rest = tuple(other for other in script.hypotheses if other is not dropped)
        with pytest.raises(StepRefused):
            check(replace(script, hypotheses=rest))
        with pytest.raises(StepRefused, match="which the statement leaves out"):
            check(replace(script, hypotheses=rest, steps=(dropped, *script.steps)))


@pytest.mark.parametrize(
    ("name", "claim"),
    [("novikoff", make("<=", K, R / gamma)), ("batch-perceptron", make("<=", K, square(R / gamma)))],
)
def test_the_well_known_false_bounds_are_refused_at_the_last_step(name, claim):
    script = THEOREMS[name]()
    *earlier, last = script.steps
    with pytest.raises(StepRefused, match=rf"step \({last.label}\): .* left over"):
        check(replace(script, steps=(*earlier, replace(last, claim=claim))))


def test_a_step_cannot_cite_itself():
    script = THEOREMS["xor"]()
    first, *later = script.steps
    with pytest.raises(StepRefused, match="neither a hypothesis nor an earlier step"):
        check(replace(script, steps=(replace(first, by=Cite(first.label)), *later)))
