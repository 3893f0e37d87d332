"""A judgement in words: what a proof follows from, and under which conditions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofs.answers.mistakes import Detail
from proofs.answers.verdict import Verdict, unrefuted
from proofs.judge import Judgement, follows_plainly
from proofs.kernel.existence import Exists, as_claim
from proofs.kernel.theorem import Theorem
from symbolic import probability
from symbolic.formula import Formula
from symbolic.printing.conditions import in_words
from symbolic.printing.sentence import Sentence, joined, listed, say
from symbolic.probability.slips import CONSTANT, INDEPENDENCE
from symbolic.terms import build, tree
from symbolic.terms.binders import Extremum, Optimiser
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.claims import Claim, Has, Relation
from symbolic.terms.existence import needs_off_corners
from symbolic.terms.glossary import Glossary
from symbolic.terms.tree import Node
from symbolic.terms.walk import nodes
from symbolic.values.ranges import is_estimate

_DETAILS: dict[object, Detail] = {INDEPENDENCE: "independence", CONSTANT: "unsquared"}


def rules_in(theorem: Theorem) -> Iterator[str]:
    """The names by which a reader knows the rules that a proof uses."""
    for step in theorem.steps():
        match step.rule, step.conclusion:
            case _ if step.words:
                yield step.words
            case "evident", Relation(">=", tree.Power(base, build.TWO), _) if base.contains(tree.Add):
                yield "the sign of a square"
            case "cases", _ if (
                step.premises[0].rule == "axiom" and step.premises[0].conclusion.children[0].parts[0] != "<"
            ):
                yield "a split into cases"


def reason_for(found: Judgement, glossary: Glossary) -> Sentence:
    """As in "Cauchy–Schwarz, and ||u|| = 1"."""
    assert found.theorem
    rules = [*([found.lowered.reason] if found.lowered and found.lowered.reason else []), *rules_in(found.theorem)]
    groups: list[Sequence[str | Formula]] = [
        list(dict.fromkeys(rules)),
        [Formula(claim, glossary) for claim in found.used],
    ]
    if any(groups):
        return joined([listed(group) for group in groups if group], ", and ")
    if found.theorem.rule == "identity":
        return Sentence("the rules of derivatives" if found.theorem.conclusion.contains(tree.Derivative) else "algebra")
    return Sentence("algebra, and the signs of the parts")


def conditions_of(roots: Sequence[Node], glossary: Glossary) -> list[Sentence]:
    """What must hold for the formulas to exist, and does not plainly follow from the hypotheses."""
    hypotheses, shown = glossary.hypotheses, Formula(roots[0], glossary)
    free = frozenset().union(*(root.free for root in roots))
    needed = needs_off_corners(*roots)
    own = [need for need in needed if all(isinstance(name, tree.Index) for name in need.subject.free - free)]
    unmet = [need for need in own if not (hypotheses and follows_plainly(as_claim(need), hypotheses))]
    return [in_words(need, shown) for need in unmet]


def in_words_of(found: Judgement, glossary: Glossary, roots: Sequence[Node], proved: str) -> Verdict:
    """The verdict for a judgement on a claim made of these parts. A mistake is not looked for."""
    if found.is_contradictory:
        named = listed([Formula(claim, glossary) for claim in found.used])
        what = "The hypotheses {} contradict each other." if len(found.used) > 1 else "The hypothesis {} never holds."
        return Verdict("undecided", say(what, named), _used=found.used)
    if found.status == "wrong":
        return _refuted(found, glossary, roots)
    verdict = unrefuted(found, proved)
    if not found.theorem:
        return replace(verdict, conditions=_convergence(roots, glossary)) if verdict else verdict
    reason = reason_for(found, glossary)
    assumed: list[str] = [
        say("{} exists", Formula(c.subject, glossary)) for c in found.conditions if isinstance(c, Exists)
    ]
    ranges = [c for c in found.conditions if _is_of_a_range(c) and not follows_plainly(c, glossary.hypotheses)]
    assumed += [say("{}", Formula(c, glossary)) for c in ranges if not found.lowered]
    if found.lowered:
        assumed += [*found.lowered.conditions, *(say("{}", Formula(need, glossary)) for need in found.conditions)]
    plain = found.theorem.rule == "identity" and not found.used and not found.lowered
    message = proved if plain else say("This follows from {}.", reason)
    return replace(verdict, message=message, reason=reason, conditions=tuple(assumed))


def _convergence(roots: Sequence[Node], glossary: Glossary) -> tuple[str, ...]:
    """A search passes over the values at which a limit, an integral or a series diverges."""
    free = frozenset().union(*(root.free for root in roots))
    endless = (node for node in nodes(*roots) if is_estimate(node) and node.free and node.free <= free)
    return tuple(say("{} exists", Formula(node, glossary)) for node in endless)


def _is_of_a_range(condition: Claim) -> bool:
    """That an end of a sum is a whole number, that the ends are in order, or that an entry is within its vector."""
    if isinstance(condition, Relation):
        return condition.sign == "<=" or (condition.sign == ">=" and condition.right is build.ONE)
    return isinstance(condition, Has) and condition.quality == "integer"


def _refuted(found: Judgement, glossary: Glossary, roots: Sequence[Node]) -> Verdict:
    names = (part.name for part in nodes(*roots) if isinstance(part, FunctionSymbol))
    unknown = [name for name in names if name in glossary.opaque]
    if unknown and found.counterexample and not probability.involves(*roots):
        message = f"This depends on what {unknown[0].rstrip('_')} is, which is not given."
        return Verdict("undecided", message, _detail="opaque")
    ranging = [part.variable for part in nodes(*roots) if isinstance(part, Extremum | Optimiser)]
    if limited := [x for x in ranging if isinstance(x, tree.Symbol) and any(x in h.free for h in glossary.hypotheses)]:
        advice = "This fails if {0} ranges over all values. To limit it, write the constraint under the min or max."
        return Verdict("undecided", say(advice, Formula(limited[0], glossary)))
    if found.refutation:
        slip = found.refutation.slip
        message = slip[1] if slip else "This fails for some distributions."
        table, detail = tuple(found.refutation.table), _DETAILS.get(slip, "")
        return Verdict("wrong", message, "probability" if slip else "other", remarks=table, _detail=detail)
    return Verdict("wrong", f"This does not always hold{' under the hypotheses' * bool(glossary.hypotheses)}.", "other")
