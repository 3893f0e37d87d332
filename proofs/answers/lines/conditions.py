"""The assumptions that a course often leaves unsaid. A refuted step that holds under one is a doubt, and no error."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import cast

from proofs.answers.lines.attempts import Attempt, derivatives, names_of
from proofs.answers.lines.trial import Trial
from symbolic.formula import Formula
from symbolic.printing.sentence import listed, say
from symbolic.reader.grammar.syntax import letter_of
from symbolic.terms import build, tree
from symbolic.terms.calls import Call
from symbolic.terms.claims import Claim, Has, Relation, has
from symbolic.terms.shapes import is_matrix
from symbolic.terms.tree import Node, Property, Symbol
from symbolic.terms.walk import nodes, substitute, symbols

MAX_CONDITIONS = 8

_LABELS = frozenset("yYtTpqr")
_DATA = frozenset(["X", "Phi", "W", "U", "V"])  # square only by a guess, or seldom symmetric
_DIAGONAL = frozenset(["Lambda", "Gamma", "D"])
_SCALES = frozenset(["sigma", "tau", "lambda", "alpha", "beta", "gamma", "eta", "s", "r"])
_WEIGHTS = frozenset(["pi", "alpha", "lambda", "gamma", "phi"])


def unsaid(trial: Trial, attempt: Attempt, likely: bool = False) -> str:
    """The first such assumption under which the step holds, as a clause. A symmetric data matrix is not `likely`."""
    glossary = attempt.claim.glossary
    for claims in islice(_usual(attempt.claim.node, but=_DATA if likely else frozenset()), MAX_CONDITIONS):
        assuming = (_built_in if attempt.is_plain else _assuming)(attempt.claim, claims)
        if trial.judge(replace(attempt, claim=assuming), trial.rules.glance):
            return say("{}", listed([Formula(claim, glossary) for claim in claims]))
    return ""


def slip_under_unsaid(trial: Trial, attempt: Attempt) -> Attempt | None:
    """The step under such an assumption, if it still fails there and a sign, a factor or an order then mends it."""
    glossary = attempt.claim.glossary
    for claims in islice(_usual(attempt.claim.node, labels=False), MAX_CONDITIONS // 2):
        assuming = _built_in(attempt.claim, claims)
        note = say("It fails even if {}, as the repair assumes.", listed([Formula(c, glossary) for c in claims]))
        other = replace(attempt, claim=assuming, is_diagnosed=False, note=note)
        other.verdict = trial.judge(other, 4 * trial.rules.glance, diagnose=True)
        if other.verdict.mistake in ("sign", "factor", "order"):
            return None if _holds_if_skew(trial, attempt, claims) else other
    return None


def _holds_if_skew(trial: Trial, attempt: Attempt, assumed: list[Claim]) -> bool:
    """Whether an equation of matrices holds with the opposite of the symmetry that was guessed."""
    names = [each.subject for each in assumed if isinstance(each, Has) and each.quality == "symmetric"]
    if not names or not is_matrix(attempt.relation.children[0].shape):
        return False
    skew: list[Claim] = [Relation("=", build.transpose(name), build.neg(name)) for name in names]
    return bool(trial.judge(replace(attempt, claim=_assuming(attempt.claim, skew)), 4 * trial.rules.glance))


def _assuming(claim: Formula, assumed: list[Claim]) -> Formula:
    return Formula(claim.node, replace(claim.glossary, hypotheses=(*claim.glossary.hypotheses, *assumed)))


def _built_in(claim: Formula, assumed: list[Claim]) -> Formula:
    """A claim under assumptions. A property goes into its name, where the search for a repair can use it."""
    qualities = [(each.subject, each.quality) for each in assumed if isinstance(each, Has)]
    names: dict[Node, Node] = {
        name: Symbol(name.name, name.dims, name.properties | {cast(Property, quality)})
        for name, quality in qualities
        if isinstance(name, Symbol)
    }
    kept = (*claim.glossary.hypotheses, *(each for each in assumed if not isinstance(each, Has)))
    hypotheses = tuple(cast(Claim, substitute(each, names)) for each in kept)
    return Formula(substitute(claim.node, names), replace(claim.glossary, hypotheses=hypotheses))


def may_be_symmetric(trial: Trial, attempt: Attempt) -> bool:
    """Whether the step has square matrices, and cannot be refuted with symmetric ones."""
    if any(isinstance(node, Call) and _is_square(node) for node in nodes(attempt.relation)):
        return True  # nothing can be assumed of a family, such as Sigma_k
    symmetry = _symmetry(attempt.claim.node, but=_DATA)
    assuming = _assuming(attempt.claim, symmetry)
    return bool(symmetry) and trial.judge(replace(attempt, claim=assuming), 3 * trial.rules.glance).status != "wrong"


def _is_square(node: Node) -> bool:
    return is_matrix(node.shape) and node.shape[0] == node.shape[1]


def _symmetry(root: Node, but: frozenset[str] = frozenset()) -> list[Claim]:
    square = [name for name in symbols(root) if _is_square(name) and letter_of(name.name) not in but]
    return [has(name, "symmetric") for name in square if "symmetric" not in name.properties]


def _dividing(root: Node, names: list[Symbol]) -> list[Symbol]:
    below = {name for node in nodes(root) if isinstance(node, tree.Div) for name in node.denominator.free}
    return [name for name in names if name in below]


def _usual(root: Node, labels: bool = True, but: frozenset[str] = frozenset()) -> Iterator[list[Claim]]:
    names = symbols(root)
    if symmetry := _symmetry(root, but):
        yield symmetry
    if diagonal := [name for name in names if _is_square(name) and letter_of(name.name) in _DIAGONAL]:
        yield [has(name, "diagonal") for name in diagonal]
    numbers = [node for node in nodes(root) if isinstance(node, tree.Symbol | tree.Size) and node.is_scalar]
    for whole in numbers:
        parts = [part for part in numbers if part.name.startswith(f"{whole.name}_")]
        if len(parts) > 1:
            yield [Relation("=", whole, build.add(*sorted(parts, key=lambda part: part.name)))]
    signless = [name for name in names if name.is_scalar and not name.properties]
    if isinstance(root, Relation) and root.sign != "=" and (divisors := _dividing(root, signless)):
        yield [Relation(">", name, build.ZERO) for name in divisors]
    scales = [name for name in names if name.is_scalar and letter_of(name.name) in _SCALES]
    if scales and root.contains(tree.Apply, tree.Power, tree.Norm):
        yield [Relation(">", name, build.ZERO) for name in scales]
    bare = [name for name in names if labels and not name.properties and not is_matrix(name.shape)]
    for letter in sorted(_LABELS | _WEIGHTS):
        if len(shares := [n for n in bare if n.is_scalar and re.fullmatch(rf"{letter}_\d", n.name)]) > 1:
            yield [Relation("=", build.add(*sorted(shares, key=lambda share: share.name)), build.ONE)]
    moving = names_of(*(slope.variable for slope in derivatives(root)))
    for name in (name for name in bare if letter_of(name.name) in _LABELS and name.name not in moving):
        if not name.is_scalar:
            yield [Relation("=", tree.Total(name), build.ONE)]
        yield [has(name, "signs")]
        yield [has(name, "binary")]
    for name in (name for name in bare if letter_of(name.name) in _WEIGHTS and not name.is_scalar):
        yield [Relation("=", tree.Total(name), build.ONE)]
    for name in (name for name in names if is_matrix(name.shape) and name.name[0] in "QUV"):
        product = build.mul(build.transpose(name), name)
        yield [has(name, "orthogonal") if _is_square(name) else Relation("=", product, build.identity(name.shape[1]))]
