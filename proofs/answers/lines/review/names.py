"""Signs that a name in a refuted step no longer means what an earlier line said."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofs.answers.lines import blame
from proofs.answers.lines.attempts import Attempt, derivatives, named_in, names_of
from proofs.answers.lines.review.context import JUST_ABOVE, NEAR, SHORT
from proofs.answers.lines.statements import is_zero, spaced, spelling
from proofs.answers.lines.steps import Step
from symbolic.probability import involves
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.tree import Indicator, Number, Power
from symbolic.terms.walk import nodes, symbols

_SCALES = frozenset(["sigma", "tau", "s"])
_DIGITS = re.compile(r"[-+]?[\d.]+")


def doubts(step: Step, attempt: Attempt) -> Iterator[str]:
    link, relation, gap = step.link, attempt.relation, step.memory.gap
    defined = {node.name for node in named_in(attempt.claim.node)}
    is_twinned = len({_DIGITS.sub("", "".join(spelling(side))) for side in link.sides}) == 1
    if is_twinned and involves(relation) and len(link.right.tokens) < SHORT:
        yield "it may say what the distribution is"
    if (
        is_twinned
        and step.is_opening
        and names_of(relation)
        and not (link.premise or link.is_order or derivatives(relation))
    ):
        yield "it may equate two values of one formula, to be solved"
    if isinstance(relation.children[0], Indicator) and isinstance(relation.children[-1], Number):
        yield "it may give the indicator's value in one case"
    is_unmended = blame.is_unmended(attempt.verdict)
    is_mixed = any(fact.right.relation != "=" for fact in attempt.premise) and not link.is_order
    is_told = step.statement.cue.is_inline and step.statement.cue.is_worded
    if attempt.premise and (is_mixed or (is_unmended and (gap or is_told))) and not step.statement.is_next_row:
        yield "the arrow may define or describe, and not conclude"
    if not step.is_opening and attempt.verdict.mistake == "factor" and _brings_in_names(attempt):
        yield "a calculation may go on from its last result, as in 6/3 = 2 v"
    if _holds_of_any_names(step, attempt):
        yield f"it holds if {min(defined, default='a name')} is not meant as an earlier line defines it"
    for name in sorted(names_of(relation.children[0]) ^ names_of(relation.children[-1])):
        is_lost = attempt.verdict._detail == "whole" and getattr(attempt.verdict._by, "name", "") == name
        if name[0].isupper() and is_lost and step.memory.unread(name):
            yield f"{name} may be a matrix"
    members = {
        node.name.rstrip("_") for node in nodes(relation) if isinstance(node, FunctionSymbol) and node.is_sequence
    }
    for name in sorted(members & attempt.claim.glossary.inferred & {name.name for name in symbols(relation)}):
        yield f"the members of {name} may be its entries"
    for name in (symbol.name for symbol in symbols(relation)):
        if all(f"{name} (" in spaced(side) for side in link.sides) and _is_called(name, step):
            yield f"{name} is called elsewhere in its chain, so it may be a function"
    line, revised = step.statement.line_of(link.right), step.memory.revised
    if line - revised <= NEAR and any(entry.line <= revised for entry in attempt.prose_definitions):
        yield f"the words of line {revised} may change a definition"
    if _is_reparametrised(attempt):
        yield "a function of a name may be written again as one of its square"
    if link.is_leap and (is_unmended or not (names_of(relation) or attempt.verdict.mistake == "sign")):
        yield "the side that cannot be read may end its chain"
    if attempt.verdict.mistake in blame.MISCOPIED and attempt.halves and attempt.is_plain:
        # One that stands on both sides is any name.
        defined -= set.intersection(*({node.name for node in named_in(half)} for half in attempt.halves))
    if link.is_leap and defined:
        yield f"the side that cannot be read may give {min(defined)} another meaning"
    for entry in attempt.entries:
        is_far = entry.is_second and blame.is_scaled(attempt.verdict) and line - entry.line > NEAR
        if (entry.has_rival or is_far) and entry.name in defined and entry.line != line:
            yield f"{entry.name} is defined in more than one way, up to line {entry.line}"


def _is_called(name: str, step: Step) -> bool:
    """Nobody brackets one name as a factor."""
    return any(
        re.search(rf"(?<!_ )(?<!partial )\b{re.escape(name)} \( [a-z] \)", spaced(side))
        for side in step.statement.sides
    )


def _brings_in_names(attempt: Attempt) -> bool:
    return attempt.halves is not None and not names_of(attempt.halves[0]) and bool(names_of(attempt.halves[1]))


def _is_reparametrised(attempt: Attempt) -> bool:
    """Whether a function of `sigma` is called with `sigma^2`."""
    rules = [defined for entry in attempt.entries if entry.in_prose for defined in entry.given.defined.values()]
    own = {name.full for defined in rules for name in defined.parameters} & _SCALES
    given = (argument for node in named_in(attempt.relation) for argument in node.arguments)
    return any(isinstance(argument, Power) and names_of(argument) & own for argument in given)


def _holds_of_any_names(step: Step, attempt: Attempt) -> bool:
    """Whether it is a rule in its own right, once definitions are forgotten. Those just above stay, if all was read."""
    since = step.statement.line_of(step.link.right) - JUST_ABOVE * (not step.memory.gap)
    old = [entry for entry in attempt.prose_definitions if entry.line <= since]
    bare = step.trial.readings.read(lambda entries: [entry for entry in entries if entry not in old]) if old else None
    return bool(bare and not is_zero(step.link.right) and step.trial.judge(bare, step.rules.glance))
