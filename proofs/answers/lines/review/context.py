"""How far a refuted step depends on the text round it, which may say more than was understood.

On real documents about half of the accusations that lean on earlier lines are false. So where the text has a gap, a
step is accused only if it is a calculation, and leans on little that is not just above it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from proofs.answers.equality import UNEXPLAINED
from proofs.answers.lines.attempts import Attempt, derivatives, has_primed_call, is_equation, named_in, names_of
from proofs.answers.lines.blame import MISCOPIED, is_elementary, is_unmended
from proofs.answers.lines.roles import is_lone_name
from proofs.answers.lines.statements import spaced, spelling
from proofs.answers.lines.steps import Step
from symbolic.probability import involves
from symbolic.terms.binders import Extremum
from symbolic.terms.build import ZERO
from symbolic.terms.shapes import is_matrix
from symbolic.terms.tree import Node, Symbol

_LONG = 8  # signs of one side, which a repair does not fit by chance
SHORT = 22  # signs, in both sides together
JUST_ABOVE, NEAR = 3, 12  # lines

_EXPONENT = re.compile(r" \^ (?:- )?\d+")
_TRANSPOSING = re.compile(r"[()']|\^(?:T|top)")
_SLIPS_IN_A_ROW = MISCOPIED | {"exponent", "transpose", "direction"}


def doubts(step: Step, attempt: Attempt | None) -> Iterator[str]:
    """Why the part of the text that was not understood may make the step right."""
    if not (gap := step.memory.gap):
        return
    link = step.link
    if step.is_opening and len({frozenset(Counter(spelling(side)).items()) for side in link.sides}) == 1:
        yield "it only rearranges its signs, and so may state a property of its names"
    if step.is_opening and len({_EXPONENT.sub("", spaced(side)) for side in link.sides}) == 1:
        yield "it only changes an exponent, and so may state a property of its names"
    if attempt is None:
        return
    relation, mistake = attempt.relation, attempt.verdict.mistake
    if line := _leaned_on(step, attempt):
        yield f"it rests on line {line}, which may not be meant here"
    is_next_row = step.statement.is_next_row and bool(link.premise)
    if names_of(relation) and not attempt.is_plain and not _is_slip_in_a_row(attempt) and not is_next_row:
        yield f"it needs earlier lines, no small change mends it, and line {gap} was not understood"
    if names_of(relation) and attempt.is_plain and _is_far_off(attempt):
        yield f"no small change mends it, so it may be misread, as line {gap} was not understood"
    if mistake == "other" and any(_is_unconstrained(side) for side in relation.children):
        yield "the text may limit the names that its optimum is over"
    if link.is_order and mistake == "exponent" and not attempt.premise:
        yield "the text may give its names a sign"
    if derivatives(relation) or has_primed_call(relation):
        if mistake == "layout" and is_matrix(relation.children[0].shape):
            yield "the text may lay its derivatives out the other way"
        return
    if not attempt.premise and _is_a_statement(step, attempt):
        yield f"so short a statement may be a new assumption, and line {gap} was not understood"
    is_bare = is_lone_name(link.right, step.memory) or len(spelling(link.right)) == 1
    if is_bare and not attempt.premise and names_of(relation) and mistake in ("other", "factor", "missing-term"):
        yield "it may give a value or a name to its left side"
    letters = {_TRANSPOSING.sub("", "".join(spelling(side))) for side in link.sides}
    if len(letters) == 1 and mistake in ("transpose", "layout"):
        yield "the text may say that a product is symmetric"


def _is_unconstrained(side: Node) -> bool:
    return isinstance(side, Extremum) and isinstance(side.variable, Symbol) and not side.constraints


def _is_far_off(attempt: Attempt) -> bool:
    """Of such equations, most were misread. School algebra leaves no room for that."""
    is_unexplained = attempt.verdict.mistake == "other" and attempt.verdict.message == UNEXPLAINED
    is_algebra = is_elementary(attempt) and not derivatives(attempt.relation)
    return is_unexplained and is_equation(attempt.relation) and not is_algebra


def _is_slip_in_a_row(attempt: Attempt) -> bool:
    return attempt.verdict.mistake in _SLIPS_IN_A_ROW or attempt.verdict._detail == "index"


def _leaned_on(step: Step, attempt: Attempt) -> int:
    """The first line, not just above the step, whose equation or definition it needs. A name is often used anew.

    A repair of a sign, a derivative or a long side bears out the definitions, the premise and near equations.
    One that mends a long side in mid-chain bears out all equations, and a sign there the definitions too.
    """
    relation, mistake = attempt.relation, attempt.verdict.mistake
    is_long = len(spelling(step.link.right)) >= _LONG and not any(e.is_stale for e in attempt.prose_definitions)
    if is_long and mistake == "sign" and not step.is_opening:
        return 0
    is_telling = mistake == "sign" or (bool(derivatives(relation)) and not is_unmended(attempt.verdict))
    is_telling = bool(names_of(relation)) and (is_telling or (is_long and _is_slip_in_a_row(attempt)))
    since = step.statement.line_of(step.statement.sides[0]) - (NEAR if is_telling else JUST_ABOVE)
    left, right = map(named_in, attempt.halves or [ZERO] * 2)
    has_names = bool(names_of(relation)) or involves(relation)
    used = {node.name for node in (left ^ right if has_names else left | right)}  # one on both sides is any name
    facts = [*attempt.hypotheses.values(), *(() if is_telling else attempt.premise)]
    facts = [] if is_telling and is_long and not step.is_opening else facts
    needed = [entry for entry in attempt.prose_definitions if entry.name in used]
    is_scaled = mistake == "factor" or attempt.verdict._detail == "whole"  # as a loss is, from one section to the next
    lines = [entry.line for entry in needed if (entry.is_stale and is_scaled) or not is_telling]
    lines += [fact.line for fact in facts if has_names or used]
    far = [line for line in lines if line < since]
    if not is_telling and not derivatives(relation):  # the example of one part is seldom that of the next
        far += [entry.line for entry in needed if entry.part != step.memory.part]
    return min(far, default=0)


def _is_a_statement(step: Step, attempt: Attempt) -> bool:
    """Whether a step opens its chain with a few signs that say something of their names, and work nothing out."""
    relation, defined = attempt.relation, named_in(attempt.claim.node)
    if not step.is_opening or sum(len(spelling(side)) for side in step.link.sides) > SHORT:
        return False
    if involves(relation):
        return attempt.verdict.mistake not in ("sign", "exponent")
    if attempt.is_plain and not defined:
        return attempt.verdict.mistake != "sign" and len(set(map(names_of, relation.children))) > 1
    return not _is_just_given(step, attempt)


def _is_just_given(step: Step, attempt: Attempt) -> bool:
    """Whether the step only computes with numbers that the same part has given to its names, as `det A = 5` may."""
    entries = [entry for entry in attempt.entries if entry.slot[0] == "definition"]
    is_near = all(entry.part == step.memory.part and not entry.is_stale for entry in entries)
    has_rules = any(defined.parameters for entry in entries for defined in entry.given.defined.values())
    return is_near and not has_rules and not names_of(attempt.relation)
