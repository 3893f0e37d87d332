"""A proof as data: its steps, why each holds, and the prose between them. Nothing here is trusted."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from proofs.library.calculus import rules
from proofs.library.calculus.terms import Space, Term, make, number


class Reason:
    """Why a claim holds. Reasons add and multiply into certificates, with weights on the right: `a * b + c * gamma`."""

    def certificate(self) -> Certificate:
        return Certificate(((number(1), (self,)),))

    def __add__(self, other: Reason) -> Certificate:
        return Certificate(self.certificate().summands + other.certificate().summands)

    def __sub__(self, other: Reason) -> Certificate:
        return self + other * -1

    def __neg__(self) -> Certificate:
        return self * -1

    def __mul__(self, other: Reason | Term | int | Fraction) -> Certificate:
        if isinstance(other, Reason):
            factors = other.certificate().summands
        else:
            factors = ((other if isinstance(other, Term) else number(other), ()),)
        pairs = ((left, right) for left in self.certificate().summands for right in factors)
        return Certificate(tuple((_times(u, v), f + g) for (u, f), (v, g) in pairs))

    def __truediv__(self, positive: Reason) -> Certificate:
        """The certificate proves the claim times this positive quantity."""
        return replace(self.certificate(), divisors=(*self.certificate().divisors, positive))

    def at(self, member: Reason | Term) -> Rule:
        """A claim about all members of a set, for one of them. A bare `i in S` is assumed."""
        return Rule(rules.instantiate, (self, member if isinstance(member, Reason) else use(rules.assume, member)))


def _times(first: Term, second: Term) -> Term:
    """The product of two weights, of which one may be a vector."""
    if first == number(1):
        return second
    return second * first if isinstance(first.sort, Space) else first * second


@dataclass(frozen=True)
class Certificate(Reason):
    """The arguments of the kernel's `combine`. With no summands, it says that the two sides expand alike."""

    summands: tuple[tuple[Term, tuple[Reason, ...]], ...] = ()
    divisors: tuple[Reason, ...] = ()

    def certificate(self) -> Certificate:
        return self


EXPANDING = Certificate()


@dataclass(frozen=True)
class Cite(Reason):
    """A hypothesis or an earlier step."""

    label: str


@dataclass(frozen=True)
class Rule(Reason):
    """A rule of the kernel, and its arguments. Those that are reasons stand for the theorems that they give."""

    rule: Callable[..., rules.Theorem]
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Aside(Reason):
    """A claim too small to print, and why it holds."""

    claim: Term
    by: Reason


@dataclass(frozen=True)
class Lemma(Reason):
    """The first conclusion of another proof, with its hypotheses."""

    script: Script


def use(rule: Callable[..., rules.Theorem], *arguments: Any) -> Rule:
    return Rule(rule, arguments)


def nonnegative(term: Term) -> Rule:
    """That a square, a norm or a natural number is at least 0."""
    return use(rules.nonnegative, term)


def cited(reason: Any) -> Iterator[str]:
    """The labels that a reason rests on directly."""
    match reason:
        case Cite(label):
            yield label
        case Aside(_, part):
            yield from cited(part)
        case Rule(_, parts) | (tuple() as parts):
            yield from (label for part in parts for label in cited(part))
        case Certificate(summands, divisors):
            yield from cited((summands, divisors))


@dataclass(frozen=True)
class Step:
    label: str
    claim: Term
    by: Reason
    why: str = ""


@dataclass(frozen=True)
class Prose:
    """Words with no mathematics of their own: each `{}` is filled by a term, or by the label of a step."""

    template: str
    pieces: tuple[Term | Cite, ...] = ()
    lead: str = ""  # a run-in heading


@dataclass(frozen=True)
class Display:
    """Steps shown one under another, and the label of what they add up to."""

    lines: tuple[str, ...]
    label: str


@dataclass(frozen=True)
class Script:
    name: str
    title: str
    summary: str
    hypotheses: tuple[Step, ...]
    steps: tuple[Step, ...]
    conclusions: tuple[tuple[str, str], ...]  # a step's label, and what it means
    text: tuple[Prose | Display, ...]
    shorthand: Mapping[Term, Term]  # names that the proof, but never the statement, prints for long terms


class Author:
    """Writes a Script from top to bottom. Hypotheses and steps are numbered as they come."""

    def __init__(self, name: str, title: str, summary: str) -> None:
        self.script = Script(name, title, summary, (), (), (), (), {})

    def _add(self, **more: Any) -> None:
        longer: dict[str, Any] = {key: (*getattr(self.script, key), new) for key, new in more.items()}
        self.script = replace(self.script, **longer)

    def _next_label(self) -> str:
        return str(1 + sum(isinstance(part, Display) for part in self.script.text))

    def suppose(self, claim: Term, meaning: str) -> Cite:
        """A hypothesis of the theorem."""
        label = f"H{len(self.script.hypotheses) + 1}"
        self._add(hypotheses=Step(label, claim, use(rules.assume, claim), meaning))
        return Cite(label)

    def say(self, template: str, *pieces: Term | Cite, lead: str = "") -> None:
        self._add(text=Prose(template, pieces, lead))

    def write(self, name: Term, term: Term) -> Term:
        """Print `name` for `term` in the proof. The result is the definition, for `say` to show."""
        self.script = replace(self.script, shorthand={**self.script.shorthand, term: name})
        return make("=", name, term)

    def show(self, claim: Term, by: Reason, why: str = "") -> Cite:
        """One numbered line."""
        label = self._next_label()
        self._add(steps=Step(label, claim, by, why), text=Display((label,), label))
        return Cite(label)

    def assume(self, claim: Term, why: str) -> Cite:
        """A case or an induction hypothesis, which a later rule must lift."""
        return self.show(claim, use(rules.assume, claim), why)

    def chain(self, first: Term, *links: tuple[str, Term, Reason, str]) -> Cite:
        """A calculation, cited as from first to last. A link is a relation, a term, its reason and a few words."""
        label, last = self._next_label(), first
        relations = [relation for relation, *_ in links]
        overall = next((relation for relation in ("<", ">", "<=", ">=") if relation in relations), "=")
        labels = tuple(f"{label}.{line}" for line in range(1, len(links) + 1))
        summed = EXPANDING
        for line, (relation, term, by, why) in zip(labels, links, strict=True):
            self._add(steps=Step(line, make(relation, last, term), by, why))
            summed += Cite(line) * (-1 if relation == "=" and overall in ("<", "<=") else 1)
            last = term
        self._add(steps=Step(label, make(overall, first, last), summed), text=Display(labels, label))
        return Cite(label)

    def conclude(self, step: Cite, meaning: str = "") -> None:
        self._add(conclusions=(step.label, meaning))
