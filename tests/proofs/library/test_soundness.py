"""Rules applied at random: whatever theorem comes out must be true in every small model that we try."""

import random
from collections import Counter, defaultdict
from contextlib import suppress

from proofs.library.calculus import rules
from proofs.library.calculus.terms import Refusal, make, number, substitute
from proofs.library.evaluation import evaluate
from proofs.library.language import Family, below, for_all, total, unknown, upto, within
from proofs.library.printing import latex

i, j, n = (unknown(name, "natural") for name in "ijn")
t, S = Family("t"), unknown("S", "set")


def model(rng):
    small = {name: rng.randrange(3) for name in "ijn"}
    return small | {"S": set(rng.sample(range(3), rng.randrange(3))), "t_": defaultdict(lambda: rng.randrange(-1, 2))}


def theorems(rng, attempts):
    """Each attempt builds premises of the right form for a rule, with no care for its side conditions."""
    pick = rng.choice

    def index():
        return pick([i, i, j, n])

    def term():
        return pick([index(), t[index()], number(rng.randrange(2)), total(within(index(), S), t[index()])])

    def member():
        return within(index(), pick([S, below(index()), upto(index())]))

    def claim():
        return make(pick(["<", "<=", ">", ">="]), term(), term())

    def general():
        return rules.assume(for_all(member(), pick([claim(), member(), for_all(member(), claim())])))

    def induct():
        goal, k = claim(), index()
        base, step = (rules.assume(substitute(goal, {k: value})) for value in (number(0), k + 1))
        return rules.induction(goal, within(k, below(index())), base, step)

    def split():
        goal = claim()
        return rules.cases(pick([goal, claim()]), rules.assume(goal), rules.assume(goal))

    def restate():
        fact = rules.assume(claim())
        goal = make(pick(["<", "<=", ">", ">=", "="]), *fact.conclusion.parts)
        return rules.combine(goal, [(number(pick([1, -1])), [fact])])

    def instantiate():
        theorem = general()
        return rules.instantiate(theorem, rules.assume(within(index(), pick([S, theorem.conclusion.parts[1]]))))

    ways = [
        induct,
        split,
        restate,
        instantiate,
        lambda: rules.generalise(member(), rules.assume(claim())),
        lambda: rules.specialise(rules.bound_sum(general()), {pick([index(), t[index()]]): term()}),
        lambda: rules.bound_sum(general()),
        lambda: rules.count(general()),
    ]
    for _ in range(attempts):
        with suppress(Refusal):
            yield pick(ways)()


def false_theorems(attempts=3000):
    rng, made, false = random.Random(0), Counter(), []
    for theorem in theorems(rng, attempts):
        made[theorem.rule] += 1
        hypotheses = sorted(theorem.hypotheses, key=latex)
        for values in (model(rng) for _ in range(6)):
            if all(evaluate(claim, values) for claim in hypotheses) and not evaluate(theorem.conclusion, values):
                false.append(f"{theorem.rule}: {latex(theorem.conclusion)}")
    return made, false


def test_no_rule_gives_a_false_theorem():
    made, false = false_theorems()
    assert false == []
    assert len(made) == 8


def test_the_search_notices_a_missing_side_condition(monkeypatch):
    monkeypatch.setattr(rules, "_require_arbitrary", lambda *_: None)
    assert {found.split(":")[0] for found in false_theorems()[1]} >= {"generalise", "induction", "bound_sum"}
