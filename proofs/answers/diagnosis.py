"""Naming the mistake: small repairs are tried in turn, and the first that makes the answer right explains it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations, islice, product

import numpy as np

from proofs.answers.inner import forgetting_a_factor, forgetting_a_link
from proofs.answers.mistakes import HINTS, Detail, Mistake
from proofs.answers.probe import Probe, close
from proofs.answers.repairs import (
    MAX_TERMS,
    Site,
    entries_in_reach,
    misprinted,
    multiplied_out,
    renumbered,
    reorderings,
    sites,
    times,
    without,
)
from symbolic.formula import Formula
from symbolic.index import Prover
from symbolic.printing.sentence import Sentence, listed, say
from symbolic.refutation import Side, refute
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build, tree
from symbolic.terms.glossary import Glossary
from symbolic.terms.shapes import describe, is_matrix
from symbolic.terms.tree import Add, Mul, Node, Symbol
from symbolic.terms.walk import nodes, substitute, symbols

_MOST_CHANGES = 60  # of one kind
_CONFIRMATIONS = 4  # repairs that look right in floats and get a full comparison


@dataclass(frozen=True)
class Diagnosis:
    mistake: Mistake
    message: str
    correction: Node | None = None  # the answer, repaired
    by: Node | None = None  # the factor, or the other name, that the repair brings in
    detail: Detail = ""


@dataclass(frozen=True)
class Guess:
    """A diagnosis that stands if the two trees are equal."""

    left: Node
    right: Node
    diagnosis: Diagnosis


def diagnose(answer: Side, reference: Side, glossary: Glossary, prover: Prover) -> Diagnosis | None:
    """Why an answer that is known to be wrong is wrong, or None if no small repair makes it right."""
    doctor = Doctor(answer, reference, glossary)
    fits = answer.node.shape == reference.node.shape
    with np.errstate(all="ignore"):
        for guess in islice(doctor.guesses(fits), _CONFIRMATIONS):
            right = reference if guess.right is reference.worked else Side(guess.right, reference.almost)
            if prover.equal(guess.left, right.node) or refute(guess.left, right):
                return guess.diagnosis
    return None if fits else Diagnosis("shape", doctor.shapes())


class Doctor:
    def __init__(self, answer: Side, reference: Side, glossary: Glossary) -> None:
        self.answer, self.target, self.question = answer.worked, reference.worked, reference.node
        self.glossary = glossary

    def show(self, node: Node) -> Formula:
        return Formula(node, self.glossary)

    def convention(self) -> str:
        question = self.question
        if not isinstance(question, tree.Derivative) or question.order > 1 or question.variable.is_scalar:
            return ""
        if question.arg.is_scalar:
            return " A gradient has the shape of its variable."
        return " A Jacobian has one row for each output, and one column for each input."

    def shapes(self) -> str:
        own, wanted = describe(self.answer.shape), describe(self.target.shape)
        return f"This {own} cannot be the {wanted} that is asked for.{self.convention()}"

    @cached_property
    def sites(self) -> list[Site]:
        return sites(self.answer)

    @cached_property
    def target_sites(self) -> list[Site]:
        return sites(self.target, definitions=True)

    def guesses(self, fits: bool) -> Iterator[Guess]:
        """The diagnoses that floats support, in the order in which the kinds take precedence."""
        probe = Probe.round(self.target, self.answer, *symbols(self.question))
        if probe is None or probe.matches(self.answer):
            return
        self.probe, self.value = probe, probe.value(self.answer)
        yield from self.layout()
        if not fits:
            for guess in (*self.transposes(), *self.orders()):
                repair = guess.diagnosis
                yield self.repair(guess.left, "shape", say("{} {}", self.shapes(), repair.message))
            return
        yield from sorted(self.multiples(), key=lambda guess: guess.diagnosis.mistake != "sign")
        for kind in (
            self.transposes, self.orders, self.symmetry, self.commuting, self.chain_rule,
            self.shared_multiple, self.paired_multiple, self.missing_terms, self.numbers, self.named_factors,
            self.mirrored, self.misprints, self.losses, self.extra_terms,
        ):  # fmt: skip
            yield from kind()

    def repair(self, new: Node, mistake: Mistake, message: str, by: Node | None = None, detail: Detail = "") -> Guess:
        return Guess(new, self.target, Diagnosis(mistake, message, new, by, detail))

    def mended(self, site: Site, new: Node | None) -> Node | None:
        """The answer with a part replaced, if that looks right."""
        whole = site.put(new) if new else None
        return whole if whole and self.probe.matches(whole) else None

    def is_answer(self, node: Node | None) -> bool:
        return node is not None and close(self.probe.value(node), self.value)

    def layout(self) -> Iterator[Guess]:
        flipped = build.transpose(self.answer)
        if flipped is not self.answer and self.probe.matches(flipped):
            message = f"This is the transpose of the right answer.{self.convention()}"
            yield Guess(flipped, self.target, Diagnosis("layout", message))

    def multiples(self) -> Iterator[Guess]:
        """The value is most often linear in a term, so that the term's absence tells which multiple is needed."""
        missed = self.probe.target - self.value
        for site in self.sites:
            if not (site.is_term or _is_raised_product(site)) or build.is_zero(site.node):
                continue
            absent = site.put(build.zeros(site.node.shape)) if site.parent else None
            share = self.value - (self.probe.value(absent) if absent else 0)
            ratio = float(share @ missed / (share @ share)) if share.shape == missed.shape else np.nan
            factors = [Fraction(-1), Fraction(2), Fraction(1, 2)] if _is_bent(site) else []
            if np.isfinite(ratio) and close(self.value + ratio * share, self.probe.target):
                factors = [Fraction(1 + ratio).limit_denominator(1000), *factors]
            if not self.target.free and self.target.is_scalar:  # any number is some multiple of another
                factors = [factor for factor in factors if factor in (-1, 2, 0.5)]
            for factor in factors:
                if factor and (whole := self.mended(site, times(build.number(factor), site.node))):
                    yield self.multiple(site, build.number(factor), whole)

    def shared_multiple(self) -> Iterator[Guess]:
        """One wrong number before a bracket that has since been multiplied out."""
        terms = [term for term in build.terms_of(self.answer) if term.shape == self.answer.shape]
        if not 2 < len(terms) <= MAX_TERMS:
            return
        values = np.stack([self.probe.value(term) for term in terms], axis=1)
        if np.isfinite(values).all() and np.isfinite(missed := self.probe.target - self.value).all():
            changes = np.nan_to_num(np.linalg.lstsq(values, missed)[0])
            factors = [Fraction(1 + change).limit_denominator(1000) for change in changes]
            if len(wrong := set(factors) - {1}) == 1 and (factor := wrong.pop()):
                off = [term for term, own in zip(terms, factors, strict=True) if own == factor]
                mended = {term: build.mul(build.number(factor), term) for term in off}
                whole = build.add(*(mended.get(term, term) for term in build.terms_of(self.answer)))
                if self.probe.matches(whole):
                    yield self.multiple(Site(build.add(*off), self.sites[0]), build.number(factor), whole)

    def paired_multiple(self) -> Iterator[Guess]:
        """The same, for two neighbouring terms inside a function."""
        for site in [site for site in self.sites[1:] if isinstance(site.node, Add) and _is_bent(site)][:4]:
            terms = site.node.children
            for k, factor in product(range(len(terms) - 1), (build.HALF, build.TWO, build.MINUS_ONE)):
                pair = build.add(*terms[k : k + 2])
                new = build.add(*terms[:k], times(factor, pair), *terms[k + 2 :])
                if len(terms) > 2 and (whole := self.mended(site, new)):
                    yield self.multiple(Site(pair, site), factor, whole)

    def multiple(self, site: Site, factor: Node, whole: Node) -> Guess:
        new = times(factor, site.node)
        if factor is build.MINUS_ONE and site.parent:
            return self.repair(whole, "sign", self.should_be("A sign is wrong", site, new))
        if factor is build.MINUS_ONE:
            return self.repair(whole, "sign", "The sign of the whole is wrong.", detail="whole")
        if not site.parent:
            message = say("A constant factor is wrong: the whole should be multiplied by {}.", self.show(factor))
            return self.repair(whole, "factor", message, factor, "whole")
        if factor is site.node and factor.free:
            square = build.power(factor, 2)
            message = self.should_be("An exponent is wrong", site, square)
            return self.repair(self.mended(site, square) or whole, "exponent", message)
        if site.is_exponent and isinstance(site.node, tree.Number):
            return self.repair(whole, "exponent", self.should_be("An exponent is wrong", site, new))
        return self.repair(whole, "factor", self.should_be("A constant factor is wrong", site, new), factor)

    def named_factors(self) -> Iterator[Guess]:
        """A size or a scalar name that is missing, as the 1/n of a mean often is."""
        named = (node for node in nodes(self.question, self.answer) if isinstance(node, tree.Size | Symbol))
        moving = {node.variable for node in nodes(self.question) if isinstance(node, tree.Derivative)}
        letters = {dim: None for symbol in symbols(self.answer) for dim in symbol.shape if isinstance(dim, str)}
        names = [*(n for n in named if n.is_scalar and n not in moving), *map(build.size, letters)]
        known = {*nodes(self.target, self.answer), *symbols(self.question), *map(build.size, letters)}
        for site in [site for site in self.sites if site.is_term][:8]:
            for name in [name for name in dict.fromkeys(names) if name in known][:5]:
                for factor in [name, build.div(build.ONE, name)][: 1 if site.node is name else 2]:
                    if whole := self.mended(site, build.mul(factor, site.node)):
                        yield self.multiple(site, factor, whole)

    def transposes(self) -> Iterator[Guess]:
        for site in self.sites[1:]:
            node = site.node
            assert site.parent
            square = node.shape[0] == node.shape[1]
            if node.is_scalar or isinstance(site.parent.node, tree.Transpose):
                continue
            if (square or isinstance(site.parent.node, tree.Entry)) and (
                whole := self.mended(site, build.transpose(node))
            ):
                kind = "is one too many" if isinstance(node, tree.Transpose) else "is missing"
                change = self.show(node), self.show(build.transpose(node))
                yield self.repair(whole, "transpose", say(f"A transpose {kind}: {{}} should be {{}}.", *change))
        for site in self.sites:
            node = site.node
            if isinstance(node, tree.Entry) and node.row and node.column and len(set(node.arg.shape)) == 1:
                swapped = tree.Entry(node.arg, node.column, node.row)
                if whole := self.mended(site, swapped):
                    message = say("Two indices are swapped: {} should be {}.", self.show(node), self.show(swapped))
                    yield self.repair(whole, "transpose", message)
            elif isinstance(node, Mul):
                shapes = [factor.shape for factor in node.factors if not factor.is_scalar]
                if len(shapes) == 2 and shapes[0] == shapes[1][::-1]:
                    turned = build.mul(*map(build.transpose, node.factors))
                    if whole := self.mended(site, turned):
                        message = say(
                            "A transpose is on the wrong factor: {} should be {}.", *map(self.show, (node, turned))
                        )
                        yield self.repair(whole, "transpose", message)

    def orders(self) -> Iterator[Guess]:
        for site in self.sites:
            if not isinstance(site.node, Mul):
                continue
            for other in reorderings(site.node):
                news = [other]
                if other.shape == site.node.shape and build.coefficient(other)[0] not in (1, -1):
                    news.append(build.add(build.mul(build.HALF, site.node), build.mul(build.HALF, other)))
                for new in news:
                    if whole := self.mended(site, new):
                        change = self.show(site.node), self.show(new)
                        message = say("Matrices do not commute, so the order matters: {} should be {}.", *change)
                        yield self.repair(whole, "order", message)

    @cached_property
    def squares(self) -> list[Symbol]:
        return [s for s in symbols(self.target, self.answer) if is_matrix(s.shape) and s.shape[0] == s.shape[1]]

    def agree_with(self, changes: dict[Node, Node]) -> bool:
        left, right = (self.probe.value(substitute(side, changes)) for side in (self.answer, self.target))
        return close(left, right)

    def symmetry(self) -> Iterator[Guess]:
        def agree(names: list[Symbol]) -> bool:
            return self.agree_with({name: build.add(name, build.transpose(name)) for name in names})

        needed = [name for name in self.squares if not name.has("symmetric") and not name.has("orthogonal")]
        if not needed or not agree(needed):
            return
        for name in list(needed):
            if len(needed) > 1 and agree(fewer := [other for other in needed if other is not name]):
                needed = fewer
        declared: dict[Node, Node] = {s: Symbol(s.name, s.shape, s.properties | {"symmetric"}) for s in needed}
        message = say(
            "This is true if {} {} symmetric, which is not given: in general {} is not {}.",
            listed([self.show(name) for name in needed]),
            "is" if len(needed) == 1 else "are",
            self.show(build.transpose(needed[0])),
            self.show(needed[0]),
        )
        left, right = (substitute(side, declared) for side in (self.answer, self.target))
        yield Guess(left, right, Diagnosis("assumed-symmetric", message))

    def commuting(self) -> Iterator[Guess]:
        for first, second in combinations([name for name in self.squares if name.properties <= {"invertible"}][:4], 2):
            changes: dict[Node, Node] = {second: build.add(first, build.mul(first, first))}
            if first.shape == second.shape and self.agree_with(changes):
                products = self.show(build.mul(first, second)), self.show(build.mul(second, first))
                message = say("This takes {} to be {}, but matrices do not commute.", *products)
                left, right = (substitute(side, changes) for side in (self.answer, self.target))
                yield Guess(left, right, Diagnosis("order", message))

    def chain_rule(self) -> Iterator[Guess]:
        for slips in forgetting_a_factor(self.question, self.target_sites), forgetting_a_link(self.question):
            for part, result in slips:
                if self.is_answer(result):
                    message = say(
                        "The chain rule multiplies the derivatives of all the links, and that of {} is missing.",
                        self.show(part),
                    )
                    yield Guess(self.answer, result, Diagnosis("chain-rule", message))

    def missing_terms(self) -> Iterator[Guess]:
        terms = multiplied_out(self.target)
        values = [self.probe.value(term) for term in terms]
        for size in range(1, min(len(terms), 4 if len(terms) <= 10 else 3)):
            for chosen in combinations(range(len(terms)), size):
                if close(self.value + sum(values[k] for k in chosen), self.probe.target):
                    lacking = Tidy(True)(build.add(*(terms[k] for k in chosen)))
                    message = say("A term is missing: {}.", self.show(lacking))
                    yield self.repair(build.add(self.answer, lacking), "missing-term", message)
        for site in self.target_sites[1:]:
            for k, term in enumerate(site.node.terms if isinstance(site.node, Add) else ()):
                rest = without(site.node, (k,))
                if rest and (whole := site.put(rest)) and self.is_answer(whole):
                    message = say("A term is missing: the {} of {}.", self.show(term), self.show(site.node))
                    yield Guess(self.answer, whole, Diagnosis("missing-term", message))

    def mirrored(self) -> Iterator[Guess]:
        """A slip in the solution that gives the answer's value, in whatever form the answer is written."""
        for form in dict.fromkeys([self.target, build.add(*multiplied_out(self.target))]):
            other = Doctor(Side(form), Side(self.answer), self.glossary)
            other.probe, other.value = self.probe.aimed_at(self.answer), self.probe.target
            for guess in chain(other.multiples(), other.transposes(), other.orders()):
                mistake = guess.diagnosis.mistake
                slip = HINTS[mistake].partition(".")[0]
                message = say("{}: this equals {}, and should be {}.", slip, self.show(guess.left), self.show(form))
                yield Guess(self.answer, guess.left, Diagnosis(mistake, message, by=guess.diagnosis.by))

    def misprints(self) -> Iterator[Guess]:
        """One name or index in the place of another that both sides have."""
        for site, new in islice(misprinted(self.sites, self.target), _MOST_CHANGES):
            if whole := self.mended(site, new):
                is_index = isinstance(site.node, tree.Entry)
                message = self.should_be("An index is wrong" if is_index else "A name is wrong", site, new)
                yield self.repair(whole, "other", message, new, "index" if is_index else "")

    def numbers(self) -> Iterator[Guess]:
        """A number that is one off. Between sides without names, some such number fits by chance."""
        for site, new in islice(renumbered(self.sites if self.target.free else []), _MOST_CHANGES):
            if whole := self.mended(site, new):
                what = "An exponent is wrong" if site.is_exponent else "A number is wrong"
                yield self.repair(whole, "exponent" if site.is_exponent else "factor", self.should_be(what, site, new))

    def losses(self) -> Iterator[Guess]:
        """An entry or a logarithm that the question has, and one part of the answer lacks."""
        for site, entry in islice(entries_in_reach(self.sites, self.question), _MOST_CHANGES):
            if whole := self.mended(site, new := build.mul(site.node, entry)):
                yield self.repair(whole, "factor", self.should_be("A factor is missing", site, new), entry)
        has_log = any(isinstance(node, tree.Apply) and node.function == "log" for node in nodes(self.question))
        for site in self.sites[: _MOST_CHANGES * has_log]:
            is_number = site.node.is_scalar and site.node.free and not isinstance(site.node, tree.Index)
            if is_number and (whole := self.mended(site, new := tree.Apply("log", site.node))):
                yield self.repair(whole, "other", self.should_be("A logarithm is missing", site, new), new)

    def should_be(self, what: str, site: Site, new: Node) -> Sentence:
        where = say("in {}, ", self.show(site.parent.node)) if site.parent and site.parent.parent else ""
        return say(f"{what}: {{}}{{}} should be {{}}.", where, self.show(site.node), self.show(new))

    def extra_terms(self) -> Iterator[Guess]:
        for site in self.sites:
            for k, term in enumerate(site.node.terms if isinstance(site.node, Add) else ()):
                if whole := self.mended(site, without(site.node, (k,))):
                    yield self.repair(whole, "other", say("The term {} does not belong here.", self.show(term)))


def _is_raised_product(site: Site) -> bool:
    """Whether it is the base in `(2 pi s)^(1/2)`, whose number no factor outside can make up for."""
    above = site.parent.node if site.parent else None
    return isinstance(above, tree.Power) and site.position == 0 and isinstance(site.node, Mul) and bool(site.node.free)


def _is_bent(site: Site) -> bool:
    """Whether the whole may depend on this part other than linearly."""
    linear = Add | Mul | tree.Hadamard | tree.Sum | tree.Transpose | tree.Trace | tree.Total | tree.DiagMatrix
    while site.parent:
        above = site.parent.node
        if not (isinstance(above, linear) or (isinstance(above, tree.Div) and site.position == 0)):
            return True
        site = site.parent
    return False
