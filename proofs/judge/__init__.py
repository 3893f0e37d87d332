"""The one judge. Tactics propose, the kernel checks, and the refuter cross-checks. See docs/trust.md."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from outcomes.budget import ONE_CLAIM, OutOfBudget, budget
from outcomes.room import room
from proofs.judge.chance import of_chance
from proofs.judge.judgement import Judgement, undecided
from proofs.judge.numbers import follows_plainly, of_numbers
from proofs.judge.traits import of_a_formula
from proofs.judge.vacuity import MOST_HYPOTHESES, NO_POINT, contradictory
from proofs.kernel import algebra
from proofs.kernel.theorem import Refusal
from proofs.tactics import FULL_SEARCH, Lemma, statement
from symbolic import probability
from symbolic.index import Prover
from symbolic.refutation import Comparison, refute_claim, related, witness
from symbolic.terms import build
from symbolic.terms.claims import Claim, Has, Relation, conjuncts
from symbolic.terms.tree import Node

__all__ = ["NO_POINT", "Judgement", "follows_plainly", "judge", "judge_equal", "judge_rewriting"]


@room
def judge(
    claim: Claim, hypotheses: Sequence[Claim] = (), prover: Prover | None = None, lemmas: Sequence[Lemma] = ()
) -> Judgement:
    """Whether a claim holds at every point that meets the hypotheses, and at which its parts exist.

    Lemmas are hints. Each is proved in turn, and may then be used; one that cannot be proved is passed over.

    >>> from symbolic.terms.build import ONE, power, symbol
    >>> x = symbol("x")
    >>> judge(Relation(">=", power(x, 2), x), [Relation(">=", x, ONE)]).status
    'proved'
    >>> judge(Relation(">=", power(x, 2), x)).status
    'wrong'
    """
    stated = tuple(dict.fromkeys(conjuncts(*hypotheses)))
    random = list(filter(probability.involves, stated)) if probability.involves(claim) else []  # p(x) has no free x
    linked = {*random, *related(stated, claim, *random, *map(statement, lemmas))} if stated else set()
    near, prover = tuple(h for h in stated if h in linked), prover or Prover()
    if len(near) > MOST_HYPOTHESES:
        return undecided(f"more than {MOST_HYPOTHESES} hypotheses bear on it")
    try:
        with budget(ONE_CLAIM + FULL_SEARCH * len(lemmas)):
            others = [h for h in stated if h not in near and not probability.involves(h)]
            if (clash := contradictory(others)) is not None:
                return clash
            if probability.involves(claim, *near):
                return of_chance(claim, near, prover)
            if isinstance(claim, Has) and claim.of:
                return of_a_formula(claim, near, prover)
            return _at_allowed_sizes(of_numbers(claim, near, prover, lemmas), claim, near, others)
    except OutOfBudget:
        return undecided("the work that one claim is allowed has been done")
    except RecursionError:
        return undecided("it is nested too deeply")


def _at_allowed_sizes(found: Judgement, claim: Claim, near: Sequence[Claim], others: Sequence[Claim]) -> Judgement:
    """Hypotheses about other names may still rule out a counterexample's sizes, as `U^T U = I` does."""
    sizes = found.counterexample.sizes if found.counterexample else {}
    sized = related(others, *(h for h in others if any(size in sizes for name in h.free for size in name.shape)))
    pins = [Relation("=", build.size(name), build.number(size)) for name, size in sizes.items() if not name.isdigit()]
    if not sized or witness([*sized, *pins]) or not witness(sized):
        return found
    return Judgement(found=refute_claim(claim, [*near, *sized]))


def judge_equal(left: Node, right: Node, hypotheses: Sequence[Claim] = (), prover: Prover | None = None) -> Judgement:
    """The same for an equation, of which sides of two shapes are wrong."""
    if left.shape != right.shape:
        return Judgement(found=Comparison("wrong"))
    return judge(Relation("=", left, right), hypotheses, prover)


def judge_rewriting(before: Node, after: Node, prover: Prover) -> Judgement:
    """Whether the index form shows a line of a derivation to equal the one before. Nothing is searched for."""
    with suppress(Refusal):
        return Judgement(algebra.identity(before, after, prover))
    return undecided("the index forms differ")
