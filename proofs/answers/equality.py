"""Whether one side equals another, and if not, where they differ and why."""

from __future__ import annotations

from dataclasses import replace
from textwrap import dedent

from outcomes.errors import InputError
from proofs.answers.diagnosis import diagnose
from proofs.answers.remarks import is_slight, when_true
from proofs.answers.verdict import Verdict, unrefuted
from symbolic.formula import Formula
from symbolic.index import Prover
from symbolic.printing.conditions import in_words
from symbolic.printing.sentence import Sentence, say
from symbolic.reader import IllShaped
from symbolic.refutation import Comparison, Side, compare, contradicted, narrower, never_meet, refute
from symbolic.terms import build
from symbolic.terms.existence import needs
from symbolic.terms.glossary import Glossary
from symbolic.terms.tree import Indicator
from symbolic.terms.walk import free_indices, nodes, symbols
from symbolic.values.pair import Counterexample, Pair
from symbolic.values.search import NOWHERE, Search

ANSWER = "the answer", "the reference"
STEP = "the right side", "the left side"


def accepts_transpose(layout: str) -> bool:
    if layout not in ("standard", "any"):
        raise InputError(f"there is no layout {layout!r}", hint="The layouts are 'standard' and 'any'.")
    return layout == "any"


def ill_shaped(error: IllShaped) -> Verdict:
    """The verdict on a text whose shapes do not fit."""
    message = f"The shapes do not fit: {error.cause}. {error.hint}".strip()
    place = dedent(str(InputError("", error.source, error.span))).strip("\n")
    return Verdict("wrong", message, "shape", _place=place)


def judge_equality(
    answer: Side, reference: Side, glossary: Glossary, prover: Prover, names: tuple[str, str], any_layout: bool = False
) -> Verdict:
    """The verdict wherever both sides exist. `names` is what to call them."""
    if any_layout and not answer.node.is_scalar and answer.node.shape[::-1] == reference.node.shape:
        flipped = Side(build.transpose(answer.node))
        fits = answer.node.shape == reference.node.shape
        plain = judge_equality(answer, reference, glossary, prover, names) if fits else None
        if plain:
            return plain
        verdict = judge_equality(flipped, reference, glossary, prover, names)
        if plain is None or verdict or (plain.mistake == "other" and verdict.mistake not in ("other", None)):
            return replace(verdict, remarks=(f"The layout is the other one, so {names[0]} was transposed.",))
        return plain
    comparison = compare(answer, reference, prover)
    if comparison.status == "proved" and contradicted(answer, reference):
        comparison = refute(answer, reference)
    elif comparison.status == "proved" and never_meet(answer, reference):
        comparison = Comparison("undecided", detail=NOWHERE)
    if comparison.detail == NOWHERE and names is STEP and (alone := narrower(answer, reference)):
        message = "The right side exists at no point that was found for the left side."
        return Verdict("wrong", message, "other").with_witness(alone, reference.node, *names)
    if comparison.status != "wrong":
        return unrefuted(comparison, "The two are equal for all sizes and values.")
    found = comparison.counterexample
    if diagnosis := diagnose(answer, reference, glossary, prover):
        correction = Formula(diagnosis.correction, glossary) if diagnosis.correction else None
        verdict = Verdict("wrong", diagnosis.message, diagnosis.mistake, correction=correction)
    else:
        assert found is not None
        verdict = _unexplained(answer, reference, found, glossary, names)
    return verdict.with_witness(found, reference.node, *names)


def _unexplained(
    answer: Side, reference: Side, found: Counterexample, glossary: Glossary, names: tuple[str, str]
) -> Verdict:
    verdict = Verdict("wrong", "The two differ, and no single small change makes them equal.", "other")
    if loose := [index.name for index in free_indices(answer.worked) if index not in reference.node.free]:
        return replace(verdict, message=f"The index {loose[0]} is free in {names[0]} alone. Is a sum missing?")
    strangers = [s.name for s in symbols(answer.node) if s.name in glossary.inferred and s not in reference.node.free]
    if strangers and names is ANSWER:
        return replace(verdict, message=f"The name {strangers[0]} is not in the question. Is it a slip of the pen?")
    if is_slight(found):
        return replace(verdict, message="The two are close, but not equal. A decimal is read as exactly what it says.")
    explicit = not (answer.derivatives or reference.derivatives)
    if explicit and any(isinstance(node, Indicator) for node in nodes(answer.node, reference.node)):
        search = Search(Pair(answer.node, reference.node, "almost"))
        if search.run() is None and search.compared:
            return replace(verdict, message="The two differ only at a tie. Is it < or <= that is meant?")
    remark = when_true(answer, reference, found, glossary)
    return replace(verdict, remarks=(remark,)) if remark else verdict


def added_conditions(answer: Side, reference: Side, glossary: Glossary) -> Sentence:
    """What the answer needs and the reference does not, as a clause."""
    own = needs(reference.node)
    extra = [in_words(need, Formula(answer.node, glossary)) for need in needs(answer.node) if need not in own]
    parts = [part for k, sentence in enumerate(extra[:3]) for part in (" and " * (k > 0), sentence)]
    return Sentence(*parts) if parts else Sentence("each entry that it names exists")


def too_narrow(
    answer: Side, reference: Side, found: Counterexample, glossary: Glossary, what: str = "reference"
) -> Verdict:
    """The verdict on an answer that does not exist everywhere that it should."""
    needed = added_conditions(answer, reference, glossary)
    message = say(f"The answer exists only where {{}}, but the {what} exists elsewhere too.", needed)
    return Verdict("wrong", message, "other").with_witness(found, reference.node, ANSWER[0], f"the {what}")
