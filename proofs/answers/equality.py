"""Whether one side equals another, and if not, where they differ and why."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from textwrap import dedent

from outcomes.budget import OutOfBudget
from outcomes.errors import InputError
from proofs.answers.arithmetic import in_numbers
from proofs.answers.diagnosis import diagnose
from proofs.answers.reasons import in_words_of
from proofs.answers.remarks import is_slight, when_true
from proofs.answers.slips import slip_in
from proofs.answers.verdict import Verdict
from proofs.judge import NO_POINT, Judgement, follows_plainly, judge_equal
from proofs.kernel.existence import requirements
from symbolic import probability
from symbolic.formula import Formula
from symbolic.index import Prover
from symbolic.printing.conditions import in_words
from symbolic.printing.sentence import Sentence, say
from symbolic.reader import IllShaped
from symbolic.refutation import Side, narrower
from symbolic.terms import build
from symbolic.terms.claims import Relation
from symbolic.terms.existence import needs
from symbolic.terms.glossary import Glossary
from symbolic.terms.tree import Indicator, Node
from symbolic.terms.walk import free_indices, nodes, symbols
from symbolic.values.arithmetic import NoValue
from symbolic.values.pair import Counterexample, Pair
from symbolic.values.search import NOWHERE, Search

ANSWER = "the answer", "the reference"
STEP = "the right side", "the left side"
UNEXPLAINED = "The two differ, and no single small change makes them equal."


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
    answer: Side,
    reference: Side,
    glossary: Glossary,
    prover: Prover,
    names: tuple[str, str],
    any_layout: bool = False,
    explain: bool = True,
) -> Verdict:
    """The verdict wherever both sides exist, under the glossary's hypotheses. `names` is what to call the sides."""
    if any_layout and not answer.node.is_scalar and answer.node.shape[::-1] == reference.node.shape:
        flipped = Side(build.transpose(answer.node))
        fits = answer.node.shape == reference.node.shape
        plain = judge_equality(answer, reference, glossary, prover, names, explain=explain) if fits else None
        if plain:
            return plain
        verdict = judge_equality(flipped, reference, glossary, prover, names, explain=explain)
        if plain is None or verdict or (plain.mistake == "other" and verdict.mistake not in ("other", None)):
            return replace(verdict, remarks=(f"The layout is the other one, so {names[0]} was transposed.",))
        return plain
    found = judge_equal(answer.node, reference.node, glossary.hypotheses, prover)
    nowhere = found.detail in (NOWHERE, NO_POINT) and not glossary.hypotheses
    if nowhere and names is STEP and (alone := narrower(answer, reference)):
        message = "The right side exists at no point that was found for the left side."
        return Verdict("wrong", message, "other").with_witness(alone, reference.node, *names)
    verdict = in_words_of(found, glossary, (answer.node, reference.node), "The two are equal for all sizes and values.")
    if verdict.status != "wrong":
        return verdict
    if explain and not found.refutation:
        verdict = _explained(answer, reference, found, glossary, prover, names)
        if names is STEP and found.counterexample and not is_slight(found.counterexample):
            verdict = in_numbers(verdict, found.counterexample)
    elif not found.refutation:
        verdict = replace(verdict, mistake="other" if found.counterexample else "shape")
    return verdict.with_witness(found.counterexample, reference.node, *names)


def _explained(
    answer: Side, reference: Side, found: Judgement, glossary: Glossary, prover: Prover, names: tuple[str, str]
) -> Verdict:
    with suppress(NoValue, OutOfBudget):
        if diagnosis := diagnose(answer, reference, glossary, prover):
            correction = Formula(diagnosis.correction, glossary) if diagnosis.correction else None
            if diagnosis.mistake == "missing-term" and glossary.hypotheses and found.counterexample and names is STEP:
                slip = _slip(answer, reference, found.counterexample, glossary, prover)  # the term may be rightly gone
                if slip is not None and slip.mistake in ("sign", "factor"):
                    return slip
            verdict = Verdict("wrong", diagnosis.message, diagnosis.mistake, correction=correction)
            return replace(verdict, _by=diagnosis.by, _detail=diagnosis.detail)
    if found.counterexample is None:
        return Verdict("wrong", "The shapes of the two do not fit.", "shape")
    verdict = Verdict("wrong", UNEXPLAINED, "other")
    with suppress(NoValue, OutOfBudget):
        verdict = _unexplained(answer, reference, found.counterexample, glossary, names)
    is_open = verdict.message == UNEXPLAINED and (names is STEP or glossary.hypotheses)
    if is_open and (slip := _slip(answer, reference, found.counterexample, glossary, prover)) is not None:
        return replace(slip, remarks=() if slip.holds_if else verdict.remarks)
    return verdict


def _slip(answer: Side, reference: Side, found: Counterexample, glossary: Glossary, prover: Prover) -> Verdict | None:
    """The verdict of the slower search for a repair, which uses the hypotheses."""
    slip = slip_in(Formula(Relation("=", reference.node, answer.node), glossary), found, prover)
    if slip is None or slip.correction is None:
        return slip
    left, right = slip.correction.node.children
    if left is not reference.node and not (symbols(left) or symbols(right)):
        return None  # among several numbers, some sign or 2 fits by chance
    return replace(slip, correction=Formula(right, glossary))


def _unexplained(
    answer: Side, reference: Side, found: Counterexample, glossary: Glossary, names: tuple[str, str]
) -> Verdict:
    verdict = Verdict("wrong", UNEXPLAINED, "other")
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
    plain = not glossary.hypotheses and not found.functions
    remark = plain and when_true(answer, reference, found, glossary)
    return replace(verdict, remarks=(remark,)) if remark else verdict


def lacking(answer: Node, reference: Node, glossary: Glossary, prover: Prover) -> bool:
    """Whether the answer may fail to exist where the reference does, and the hypotheses hold."""
    if probability.involves(answer, reference):
        return False
    if not glossary.hypotheses:
        return True
    known = (*glossary.hypotheses, *requirements(reference))
    return not all(follows_plainly(need, known, prover) for need in requirements(answer))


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
