"""The search for an edit that mends a step, for the slips that show before it has a tree, or that no tree shows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from outcomes.errors import InputError
from proofs.answers.equality import ill_shaped
from proofs.answers.lines import edits
from proofs.answers.lines.attempts import (
    Attempt,
    Link,
    derivatives,
    is_equation,
    lone_names,
    names_of,
    square_designs,
)
from proofs.answers.lines.blame import is_firm, is_scaled
from proofs.answers.lines.edits import Change
from proofs.answers.lines.memory import Entry
from proofs.answers.lines.statements import is_zero, spelling
from proofs.answers.lines.trial import Trial
from proofs.answers.mistakes import Mistake
from proofs.answers.verdict import Verdict
from symbolic.formula import Formula, read, read_answer
from symbolic.probability import involves
from symbolic.reader import IllShaped
from symbolic.reader.grammar.words import GROUPINGS
from symbolic.terms.binders import Integral, Limit, Series
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.chance import Random
from symbolic.terms.claims import Implies
from symbolic.terms.derived import Binomial, Factorial
from symbolic.terms.laws import GammaFunction
from symbolic.terms.shapes import ShapeError
from symbolic.terms.tree import Indicator, Symbol, Transpose
from symbolic.terms.walk import free_indices, nodes, substitute

MAX_CHANGES = 14  # of each side


_UNPROBED = Integral, Limit, Series, Factorial, Binomial, GammaFunction, Indicator
_TRANSPOSE = re.compile(r"\^\W*(?:T|top|intercal)")
_IN_GENERAL = "The repair needs nothing that the text assumes, and the counterexample ignores that too."


@dataclass(frozen=True)
class Repair:
    what: str  # the change, in words
    holding: Attempt  # the changed step

    def of(self, attempt: Attempt, verdict: Verdict) -> Attempt:
        """The failed attempt with this verdict. It rests only on the lines that its repair needs."""
        proof, accused = self.holding.verdict, replace(attempt, verdict=verdict)
        return accused.needing(proof._used) if proof.status == "proved" else accused


def _read_alike(again: Trial, trial: Trial) -> Iterator[Attempt]:
    """A changed step, by itself and then with earlier lines. It does without what the step itself did without."""
    dropped = set(trial.readings.entries) - set(trial.best.entries) if trial.best else set()

    def view(entries: list[Entry]) -> list[Entry]:
        return [entry for entry in entries if entry not in dropped]

    if not _is_same(again.link) and (plain := again.readings.read(view) if dropped else again.readings.best()):
        yield plain
        yield from again.leaning.attempts(view, plain)


def _first_that_holds(trial: Trial, changes: Iterable[tuple[Link, str]], leans: bool = False) -> Repair | None:
    """The first change under which the step holds at a glance, or else on a search if only one is not refuted."""
    standing: list[tuple[Trial, str]] = []
    for link, what in changes:
        again = Trial(link, trial.memory, trial.rules)
        if holding := next(filter(again.holds, islice(_read_alike(again, trial), 3 if leans else 1)), None):
            return Repair(what, holding)
        if again.failed and again.failed[0].verdict.status != "wrong":
            standing.append((again, what))
    is_alone = len(standing) == 1 and trial.best is not None and trial.best.verdict.status == "wrong"
    found = standing[0][0].search(None) if is_alone else None
    return Repair(standing[0][1], found) if found and found.verdict._theorem else None


def _is_same(link: Link) -> bool:
    return spelling(link.left) == spelling(link.right)


def misfit(trial: Trial, error: IllShaped, left_too: bool) -> Verdict | None:
    """The verdict on a step whose shapes do not fit, if one transpose makes it hold."""
    link = trial.link
    changes = [(replace(link, right=side), what) for side, what in islice(edits.turned(link.right), MAX_CHANGES)]
    changes += [
        (replace(link, left=side), what) for side, what in islice(edits.turned(link.left), MAX_CHANGES * left_too)
    ]
    if repair := _first_that_holds(trial, changes):
        message = f"The shapes do not fit: {error.cause}. The step holds {repair.what}."
        return replace(ill_shaped(error), message=message)
    return None


def holds_for_a_row(trial: Trial) -> bool:
    """Whether the step holds if one vector, or each, is a row wherever it stands, as it may be throughout the text."""
    link = trial.link
    fixed = {name.stem for entry in trial.readings.entries for name in entry.names}  # as a definition uses them
    names = sorted(name for name in trial.memory.names_in(*link.sides) - fixed if name.islower())
    choices = [[name] for name in names] + [names] * (len(names) == 2)
    links = (
        replace(link, left=edits.as_rows(link.left, each), right=edits.as_rows(link.right, each)) for each in choices
    )
    return bool(_first_that_holds(trial, ((changed, "rows") for changed in links)))


def untransposed(trial: Trial, attempt: Attempt) -> Verdict | None:
    """The reader takes `x y` for an inner product. That is a slip where the left side or its rule has transposes."""
    link, notes = trial.link, attempt.claim.glossary.notes
    if not any("inner product" in note for note in notes) or not attempt.halves or derivatives(attempt.halves[1]):
        return None
    rules = [defined.body.root.place.text for entry in attempt.entries for defined in entry.given.defined.values()]
    if not any(map(_TRANSPOSE.search, [link.left.text, *rules])) or {"·", "*", ","} & set(spelling(link.right)):
        return None
    try:
        left = read(link.left, trial.memory.given(attempt.entries))
    except InputError:
        return None
    try:
        read_answer(link.right, left.glossary, shape=left.shape)
    except IllShaped as error:
        return ill_shaped(error)
    except InputError:
        return None
    return None


def mended(trial: Trial, attempt: Attempt) -> Attempt | None:
    """A refuted equation with its repair, if another index, a superscript, a sign or a 2 makes it hold."""
    link, side = trial.link, trial.link.right
    if not attempt.halves or link.is_order or not all(names_of(half) or involves(half) for half in attempt.halves):
        return None
    left, right = ({index.name for index in free_indices(half)} for half in attempt.halves)
    renamed = [edits.renamed(side, old, new) for old in sorted(right - left) for new in sorted(left)]
    kinds: list[tuple[Mistake, Iterable[Change]]] = [("other", renamed), ("exponent", edits.inverted(side))]
    above = [link.left, *(each for fact in link.premise for each in (fact.left, fact.right))]
    kinds += [("exponent", edits.raised_as_in(above, side))]
    if getattr(attempt.halves[0], "kind", "") == "Var":
        kinds += [("exponent", edits.squared(side))]
    kinds += [("transpose", edits.designs_turned(_seldom_symmetric(attempt), side))]
    is_of_chance = involves(attempt.relation, *attempt.claim.glossary.hypotheses)
    if is_of_chance or attempt.relation.contains(*_UNPROBED):  # trees are not repaired there
        kinds += [("sign", edits.negated(side)), ("factor", edits.divided_as_in(link.left, side))]
        if not link.premise:  # among given numbers, one is often half another
            kinds += [("factor", edits.scaled(side)), ("factor", edits.doubled(side))]
            kinds += [("exponent", edits.renumbered(link.left, side, raised=True))]
            kinds += [("factor", edits.renumbered(link.left, side, raised=False))]
    elif link.whole or derivatives(attempt.halves[1]):
        kinds += [("sign", edits.negated(side))]
    leans = bool(link.premise) or (involves(attempt.relation) and not attempt.is_plain)
    for mistake, changes in kinds:
        links = ((replace(link, right=changed), what) for changed, what in islice(changes, MAX_CHANGES // 2))
        repair = _first_that_holds(trial, links, leans)
        is_property = repair and mistake == "transpose" and len(set(repair.holding.relation.children)) == 1
        if repair and not is_property:  # as X^T X = X X^T may be
            verdict = replace(attempt.verdict, message=f"The step holds {repair.what}.", mistake=mistake)
            return repair.of(attempt, replace(verdict, holds_if="", remarks=()))
    return None


def _seldom_symmetric(attempt: Attempt) -> list[str]:
    """The data matrices that were only guessed to be square, and the U, V or Q that the left side transposes."""
    turned = (node.arg for node in nodes(attempt.relation.children[0]) if isinstance(node, Transpose))
    bases = [name for name in turned if isinstance(name, Symbol) and name.name in ("U", "V", "Q")]
    return [name.name for name in (*square_designs(attempt), *bases)]


def in_general(trial: Trial) -> Attempt | None:
    """An open equation, with its repair, if it fails once nothing is assumed but what is random.

    No counterexample may be found that meets all that the text says. But a repair that needs none of it shows the slip.
    """
    if not (best := trial.best) or best.verdict.status != "undecided":
        return None
    regrouped = [attempt for attempt in trial.failed if attempt.note in GROUPINGS.values() and is_firm(attempt)]
    found = (_in_general(trial, attempt) for attempt in (best, *regrouped[:2]))
    return next(filter(None, found), None)


def _in_general(trial: Trial, best: Attempt) -> Attempt | None:
    if not best.is_plain or best.verdict.status != "undecided" or not is_equation(best.relation):
        return None
    glossary = best.claim.glossary
    random = [Random(each.subject, "random") for each in glossary.hypotheses if isinstance(each, Random)]
    bare = replace(glossary, hypotheses=tuple(random) if involves(best.relation) else (), opaque=frozenset())
    if trial.link.premise or (bare.hypotheses, bare.opaque) == (glossary.hypotheses, glossary.opaque):
        return None
    attempt = replace(best, claim=Formula(best.claim.node, bare), note=f"{best.note} {_IN_GENERAL}".strip())
    attempt.verdict = trial.judge(attempt, trial.rules.glance * (4 if involves(best.relation) else 1))
    if attempt.verdict.status != "wrong":
        return None
    trial.diagnose(attempt)
    if is_scaled(attempt.verdict) and glossary.opaque and best.relation.contains(FunctionSymbol):
        return None  # the step may be the very property that the text gave the function, such as being linear
    if attempt.verdict.mistake in ("sign", "factor"):
        return attempt
    if attempt.verdict._detail == "unsquared":
        return replace(attempt, verdict=replace(attempt.verdict, mistake="exponent"))
    return None if best.note else mended(trial, attempt)


def by_proof(trial: Trial) -> Attempt | None:
    """An equation in mid-chain that could not be decided under the lines before it, but is proved with one sign turned.

    Both could hold only if that term were 0, and then the step itself would have been proved as easily.
    """
    link = trial.link
    best = [attempt for attempt in trial.failed if attempt.is_best and not lone_names(attempt)]
    if not best or best[-1].verdict.status != "undecided" or link.is_order or link.premise or is_zero(link.right):
        return None
    for side, what in islice(edits.negated(link.right), MAX_CHANGES // 2):
        again = Trial(replace(link, right=side), trial.memory, trial.rules)
        attempt = next(islice(_read_alike(again, trial), 0 if best[-1].is_plain else 1, None), None)
        if attempt and again.holds(attempt) and attempt.verdict.status == "proved":
            is_empty = not attempt.is_plain and again.vanishes(attempt)  # some sign then fits by chance
            if is_empty or any(trial.judge(own, 3 * trial.rules.glance) for own in best):
                return None
            return Repair(what, attempt).of(best[-1], Verdict("wrong", f"The step holds {what}.", "sign"))
    return None


def unsolved(trial: Trial) -> Attempt | None:
    """A row `w = ...` whose right side does not solve the equation before it, with the repair if there is one."""
    attempt = next((a for a in trial.failed if a.premise and a.is_best and not a.hypotheses), None)
    if attempt is None or (verdict := _put_in(trial, attempt)) is None or verdict.status != "wrong":
        return None
    verdict = replace(verdict, remarks=("The values below are those of that equation's sides.",))
    link, side, message = trial.link, trial.link.right, "This does not solve the equation before it."
    kinds: list[tuple[Mistake, Iterable[Change]]]
    kinds = [("sign", edits.negated(side)), ("factor", edits.scaled(side)), ("exponent", edits.inverted(side))]
    kinds += [("transpose", edits.designs_turned([name.name for name in square_designs(attempt)], side))]
    for mistake, changes in kinds:
        for changed, what in islice(changes, MAX_CHANGES // 2):
            again = Trial(replace(link, right=changed), trial.memory, trial.rules)
            other = next(islice(_read_alike(again, trial), 1, None), None)
            if other and _put_in(again, other):
                return replace(attempt, verdict=replace(verdict, message=f"{message} It does {what}.", mistake=mistake))
    return replace(attempt, verdict=replace(verdict, message=message, mistake="other"))


def _put_in(trial: Trial, attempt: Attempt) -> Verdict | None:
    """The verdict on the premise, with the right side in the place of the unknown."""
    claim, glossary = attempt.claim.node, attempt.claim.glossary
    if not isinstance(claim, Implies) or not is_equation(claim.premise) or not is_equation(attempt.relation):
        return None
    unknown, value = attempt.relation.children
    if not isinstance(unknown, Symbol) or unknown in value.free or unknown.shape != value.shape:
        return None
    if unknown not in claim.premise.free or any(unknown in known.free for known in glossary.hypotheses):
        return None
    try:
        equation = substitute(Formula(claim.premise, glossary).worked_out().node, {unknown: value})
    except (InputError, ShapeError):
        return None
    return trial.judge(replace(attempt, claim=Formula(equation, glossary), hypotheses={}), 3 * trial.rules.glance)
