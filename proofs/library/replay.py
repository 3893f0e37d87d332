"""Runs a script through the kernel, and says which step it refuses."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from proofs.library.calculus import rules
from proofs.library.calculus.algebra import Mismatch
from proofs.library.calculus.rules import Theorem
from proofs.library.calculus.terms import Refusal, Symbol, Term, make, require
from proofs.library.printing import latex, left_over, subterms
from proofs.library.script import Aside, Certificate, Cite, Lemma, Prose, Reason, Rule, Script, Step

_NAME = re.compile(r"(\\[a-zA-Z]+|[a-zA-Z])('|\^\+|_\w|_\\[a-zA-Z]+)?")  # a letter, with at most one mark


class StepRefused(Exception):
    """A proof fails at the step with this label."""

    def __init__(self, proof: str, label: str, cause: str) -> None:
        super().__init__(f"{proof}, step ({label}): {cause}")
        self.label = label


@dataclass(frozen=True)
class Checked:
    """A script with the kernel's theorem for each of its labels. What a reader sees is printed from `theorems`."""

    script: Script
    theorems: Mapping[str, Theorem]

    def claim(self, label: str) -> Term:
        return self.theorems[label].conclusion

    @property
    def hypotheses(self) -> list[Term]:
        return [self.claim(step.label) for step in self.script.hypotheses]

    @property
    def conclusions(self) -> list[Term]:
        return [self.claim(label) for label, _ in self.script.conclusions]


def check(script: Script) -> Checked:
    """Every step of a proof, and of its lemmas. Its conclusions must rest on the stated hypotheses and on no others."""
    theorems: dict[str, Theorem] = {}
    for step in (*script.hypotheses, *script.steps):
        theorems[step.label] = check_step(script.name, step, theorems)
    checked = Checked(script, theorems)
    if not script.conclusions:
        raise StepRefused(script.name, "end", "nothing is concluded")
    for label, _ in script.conclusions:
        if unstated := sorted(map(latex, theorems[label].hypotheses - set(checked.hypotheses))):
            raise StepRefused(script.name, label, f"it still assumes {unstated[0]}, which the statement leaves out")
    _require_honest_names(checked)
    return checked


def check_step(proof: str, step: Step, known: Mapping[str, Theorem]) -> Theorem:
    """The theorem that concludes the step's claim, given those of the steps before it."""
    try:
        return _establish(step.claim, step.by, known)
    except Mismatch as mismatch:
        raise StepRefused(proof, step.label, f"{mismatch}; left over: {left_over(mismatch)}") from None
    except Refusal as refusal:
        raise StepRefused(proof, step.label, str(refusal)) from None


def _establish(claim: Term, by: Reason, known: Mapping[str, Theorem]) -> Theorem:
    if not isinstance(by, Certificate):
        theorem: Theorem = _run(by, known)
        if theorem.conclusion == claim:
            return theorem
        require(claim.op != "all", f"the rule gives {latex(theorem.conclusion)}, which is not the claim")
    certificate = by.certificate()
    summands = [(weight, [_run(fact, known) for fact in facts]) for weight, facts in certificate.summands]
    return rules.combine(claim, summands, [_run(fact, known) for fact in certificate.divisors])


def _run(argument: Any, known: Mapping[str, Theorem]) -> Any:
    """The theorem for a reason; any other argument of a rule stands for itself."""
    match argument:
        case Cite(label):
            require(label in known, f"it cites ({label}), which is neither a hypothesis nor an earlier step")
            return known[label]
        case Rule(rule, arguments):
            theorem = rule(*(_run(part, known) for part in arguments))
            require(type(theorem) is Theorem, "only the kernel's rules give theorems")
            return theorem
        case Aside(claim, by):
            return _establish(claim, by, known)
        case Lemma(script):
            return check(script).theorems[script.conclusions[0][0]]
    return argument


def _require_honest_names(checked: Checked) -> None:
    """A name that looks like a number, or like another name, would let a true claim read as a false one."""
    script = checked.script
    said = {piece for part in script.text if isinstance(part, Prose) for piece in part.pieces}
    meanings: dict[object, object] = {}

    def name(label: str, place: Term, meaning: object) -> None:
        if not isinstance(place.leaf, Symbol) or not _NAME.fullmatch(place.leaf.name):
            raise StepRefused(script.name, label, f"{latex(place)} is not a name")
        for look in ((place.leaf.name, place.leaf.indices), re.sub("[{}]", "", latex(place))):
            if meanings.setdefault(look, meaning) != meaning:
                raise StepRefused(script.name, label, f"two different things are both called {latex(place)}")

    for term, short in script.shorthand.items():
        name("shorthand", short, term)
        if make("=", short, term) not in said:
            raise StepRefused(script.name, "shorthand", f"the proof never says what {latex(short)} stands for")
    for label, theorem in checked.theorems.items():
        for place in (part for part in subterms(theorem.conclusion) if part.op == "symbol"):
            name(label, place, place.leaf)
