"""Role first: what a relation is there for, if it turns out not to hold."""

from __future__ import annotations

from proofs.answers.lines import roles
from proofs.answers.lines.blame import MISCOPIED, NO_SLIPS, SLIPS
from proofs.answers.lines.marks import Run
from proofs.answers.lines.memory import Memory
from proofs.answers.lines.roles import Head
from proofs.answers.lines.statements import (
    EQUALS,
    is_derivative,
    is_zero,
)
from proofs.answers.lines.steps import LONG, Plan, Step
from symbolic.reader.grammar.syntax import letter_of

_ASSUMED = Plan("assumption", leans=False)


def plan_for(step: Step, run: Run, head: Head | None) -> Plan:
    """`head` is the left side, if the relation opens its chain and that side is a name."""
    statement, link = step.statement, step.link
    is_last = link.right.tokens is run.sides[-1].tokens
    if statement.cue.stance in ("asks", "denies"):
        is_working = statement.cue.stance == "asks" and not step.is_opening and not statement.cue.is_inline
        return Plan("question", slips=MISCOPIED if is_working and len(link.right.tokens) >= LONG else NO_SLIPS)
    if run.sides[len(run.marks) + 1].relation == ":=":
        return Plan("update" if head and head.overwrites else "assumption", leans=False, slips=NO_SLIPS)
    if head and (head.overwrites or head.is_step) and not link.premise:
        is_claim = not step.rules.is_document and not statement.after and is_last
        return Plan() if is_claim else Plan("update", leans=head.overwrites and not is_last, slips=NO_SLIPS)
    return _in_a_document(step, head, is_last) if step.rules.is_document else _as_typed(step, run, head, is_last)


def _as_typed(step: Step, run: Run, head: Head | None, is_last: bool) -> Plan:
    """All is claimed, but for the statement from which the others are drawn."""
    statement, link, below = step.statement, step.link, step.statement.after
    is_set_to_zero = is_last and not step.is_opening and is_zero(link.right) and is_derivative(run.sides[0])
    if is_set_to_zero and not link.is_order and step.memory.names_in(link.left):
        return _ASSUMED
    if link.premise or statement.arrow or below is None:
        return Plan()
    from_zero = is_zero(run.sides[0])
    if below.arrow and (is_last or link.is_order or from_zero):
        return _ASSUMED
    if (is_last or (from_zero and step.is_opening)) and roles.is_solved_below(statement, step.memory):
        return _ASSUMED
    return _ASSUMED if head and head.is_value and head.name not in step.memory.base.defined else Plan()


def _in_a_document(step: Step, head: Head | None, is_last: bool) -> Plan:
    statement, link, memory, stance = step.statement, step.link, step.memory, step.statement.cue.stance
    is_short = len(link.right.tokens) < LONG
    if _is_a_condition(step):
        return Plan("assumption", leans=False, slips=NO_SLIPS, is_ticked=False)
    if stance in ("supposes", "introduces") and not statement.arrow and (step.is_opening or is_short):
        is_long = not (head or link.is_order or is_short) and len(link.left.tokens) >= LONG
        if is_long and step.is_opening and len(statement.sides) > 2:  # a calculation
            return Plan("assumption", leans=False, slips=SLIPS)
        is_long |= step.is_worked or (
            is_derivative(link.left) and len(link.left.tokens) >= 2 * LONG and not link.is_order
        )
        is_long |= not (step.is_opening or link.is_order) and len(link.right.tokens) > 3
        return Plan("assumption", leans=False, slips=MISCOPIED if is_long else NO_SLIPS)
    if link.premise or not step.is_opening:
        return Plan()
    if head and head.is_value and not head.parameters and is_last:
        return Plan("assumption", leans=stance == "concludes", slips=NO_SLIPS)
    if head and not head.parameters and statement.has_equivalent:
        return Plan("assumption", slips=NO_SLIPS)
    if head and not head.is_at_a_point and not head.is_value:
        old = memory.definition_of(head.name)
        if head.name in memory.base.defined or (old and not old.in_prose):
            return Plan("definition")
        if old:
            is_variant = statement.cue.is_inline and bool(memory.gap)  # prose may go through several in turn
            is_near = old.part == memory.part and ((stance == "concludes" and not is_variant) or not is_last)
            is_near &= not (is_last and head.body and not head.body.names)  # other numbers are another value
            return Plan("definition", slips=MISCOPIED if is_near else NO_SLIPS)
        return Plan("assumption" if _is_variable(head, memory) else "definition", slips=NO_SLIPS)
    is_premise = statement.after is not None and statement.after.arrow is not None and not statement.arrow
    if stance in ("cites", "solves") or (is_premise and is_last) or roles.is_solved_below(statement, memory):
        return Plan("assumption")
    return Plan()


def _is_a_condition(step: Step) -> bool:
    """Whether an inequality is supposed, or only gives a name its range in passing, as "since $x > 0$" does."""
    statement, link, cue = step.statement, step.link, step.statement.cue
    if not link.is_order or statement.arrow or link.premise or cue.stance == "concludes" or cue.is_goal:
        return False
    if any(side.relation in EQUALS for side in statement.sides) or statement.goes_on:
        return False
    is_supposed = cue.stance in ("supposes", "introduces") and len(statement.sides) == 2
    return is_supposed or (cue.is_inline and roles.is_bound(link, step.memory))


def _is_variable(head: Head, memory: Memory) -> bool:
    """Whether a name cannot take a definition: it is an entry, or a definition of its own names uses it."""
    if head.is_total:
        return True
    given = memory.given(memory.relevant([]))
    known = memory.shape_of(head.written.stem) or memory.definition_of(head.written.stem)
    if head.written.scripts and head.name == head.written.stem and (known or head.name in given.declared):
        return True
    used = (memory.definition_of(name.full) for name in (head.body.names if head.body else ()))
    return any(
        entry and letter_of(head.name).lower() in entry.mentions and not entry.given.defined[entry.name].parameters
        for entry in used
    )
