"""The kind of a mistake, from the answer's value alone, so that equal answers earn equal credit.

Repairing an answer depends on how it is written. Here the slips are made in the solution, and compared with it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from outcomes.budget import OutOfBudget
from proofs.answers.diagnosis import Diagnosis, Doctor, Guess
from proofs.answers.equality import UNEXPLAINED
from proofs.answers.mistakes import HINTS
from proofs.answers.probe import Probe
from proofs.answers.repairs import multiplied_out
from proofs.judge import judge_equal
from symbolic.formula import Formula
from symbolic.printing.sentence import say
from symbolic.refutation import Side
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.tree import Node
from symbolic.terms.walk import symbols
from symbolic.values.arithmetic import NoValue

_CONFIRMATIONS = 4


def diagnose_value(answer: Formula, reference: Node) -> Diagnosis:
    """Why a wrong answer of the right shape is wrong.

    >>> from symbolic.formula import read, read_answer
    >>> asked = read("grad_x(x^T A x)", "A: n x n")
    >>> [diagnose_value(read_answer(text, asked.glossary), asked.node).mistake for text in ("2 A x", "A x + A x")]
    ['assumed-symmetric', 'assumed-symmetric']
    """
    with np.errstate(all="ignore"), suppress(NoValue, OutOfBudget):
        doctor = Doctor(Side(answer.node), Side(reference), answer.glossary)
        for guess in islice(_guesses(doctor), _CONFIRMATIONS):
            if judge_equal(guess.left, guess.right, answer.glossary.hypotheses):
                return guess.diagnosis
    return Diagnosis("other", UNEXPLAINED)


def _guesses(doctor: Doctor) -> Iterator[Guess]:
    probe = Probe.round(doctor.target, doctor.answer, *symbols(doctor.question))
    if probe is None or probe.matches(doctor.answer):
        return
    doctor.probe, doctor.value = probe, probe.value(doctor.answer)
    terms = multiplied_out(doctor.target)

    def slips(kind: Callable[[Doctor], Iterable[Guess]]) -> Iterator[Guess]:
        for form in dict.fromkeys([doctor.target, build.add(*terms)]):
            other = Doctor(Side(form), Side(doctor.answer), doctor.glossary)
            other.probe, other.value, other.question = probe.aimed_at(doctor.answer), probe.target, doctor.question
            for guess in kind(other):
                mistake = guess.diagnosis.mistake
                words = HINTS[mistake].partition(".")[0], doctor.show(guess.left), doctor.show(form)
                message = say("{}: this equals {}, and should be {}.", *words)
                yield Guess(doctor.answer, guess.left, Diagnosis(mistake, message))

    def merges(guess: Guess) -> bool:
        """Whether the slip makes two terms one, as taking A^T for A does in `A x + A^T x`."""
        return len(multiplied_out(Tidy(True)(build.add(*multiplied_out(guess.right))))) < len(terms)

    yield from doctor.layout()
    yield from slips(Doctor.multiples)
    yield from (guess for guess in slips(Doctor.transposes) if not merges(guess))
    yield from slips(Doctor.orders)
    yield from doctor.symmetry()
    yield from doctor.commuting()
    yield from doctor.chain_rule()
    yield from slips(Doctor.shared_multiple)
    yield from doctor.missing_terms()
    yield from slips(Doctor.named_factors)
    yield from slips(Doctor.transposes)
