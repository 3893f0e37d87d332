"""A derivation: its steps, each checked against the one before, and its result, checked against finite differences."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import get_args

from outcomes.errors import InputError
from outcomes.status import Status, holds, weakest
from proofs.derivations.checks import check_lines, check_result
from symbolic import printing
from symbolic.calculus.draft import Draft
from symbolic.calculus.methods import Method, write
from symbolic.calculus.opinion import SecondOpinion
from symbolic.formula import Formula
from symbolic.printing.conditions import in_words
from symbolic.printing.sentence import say
from symbolic.reader import read_variable
from symbolic.reader.meaning.compounds import as_variable
from symbolic.terms.existence import needs
from symbolic.terms.members import member_in
from symbolic.terms.shapes import ShapeError, is_matrix
from symbolic.terms.tree import Derivative, Differential, Named, Node, Symbol
from symbolic.terms.walk import bare, symbols

# Names that a course differentiates by, the likeliest first. They only order the suggestions in an error.
_USUAL = ("theta", "w", "W", "beta", "c", "x")


@dataclass(frozen=True)
class Step:
    """One line. With a `left` side it opens an equation, and otherwise it equals the line before."""

    formula: Formula
    reason: str
    status: Status
    left: Formula | None = None


@dataclass(frozen=True)
class Derivation:
    """`result` is None if a check failed. `given` is the reading, as text under which every formula here reads back."""

    formula: Formula
    name: Formula  # what the steps call the formula
    wrt: Formula
    order: int
    result: Formula | None
    steps: tuple[Step, ...]
    status: Status
    error: float | None  # against finite differences, relative; None where they could say nothing
    given: str
    readings: tuple[str, ...]
    conditions: tuple[str, ...]
    notes: tuple[str, ...]
    second_opinion: SecondOpinion | None = field(default=None, kw_only=True)  # with the method "sympy"

    def __bool__(self) -> bool:
        return holds(self.status)


def derive(
    formula: Formula, wrt: str | None = None, order: int | None = None, method: str = "differentials"
) -> Derivation:
    """The derivative of a formula, with checked steps. A formula that is itself a derivative is worked out."""
    formula, variable, order = question(formula, wrt, order, method)
    return worked(formula, variable or choose_variable(formula, wrt), order, method)


def question(formula: Formula, wrt: str | None, order: int | None, method: str) -> tuple[Formula, Node | None, int]:
    """What is to be differentiated, by what if the formula itself says so, and how often."""
    if method not in (*get_args(Method), "sympy"):
        raise InputError(f"there is no method {method!r}", hint="The methods are differentials, components and sympy.")
    if order not in (None, 1, 2):
        raise InputError(f"the order must be 1, or 2 for a Hessian, not {order!r}")
    asked = formula.node
    if isinstance(asked, Derivative) and asked.at is None and wrt is None and order is None and asked.order <= 2:
        return replace(formula, node=asked.arg), asked.variable, asked.order
    return formula, None, int(order or 1)


def worked(formula: Formula, variable: Node, order: int, method: str) -> Derivation:
    draft, goal = begin(formula, variable, order)
    result = write(draft, goal, "components" if method == "components" else "differentials")
    found = checked(draft, formula, goal, result, result)
    if method != "sympy" or not found:
        return found
    from symbolic.calculus.second_opinion import second_opinion

    opinion = second_opinion(goal, result)
    found = replace(found, second_opinion=opinion)
    return found if opinion.agrees else replace(found, status="wrong", result=None)


def choose_variable(formula: Formula, wrt: str | None) -> Node:
    """The name asked for, or else the only one that can be meant."""
    if wrt is not None:
        return read_variable(wrt, formula)
    node = formula.node
    names = [name for name in symbols(node) if not name.has("subset")]
    arguments = list(node.arguments) if isinstance(node, Named) else []
    if isinstance(node, Named) and not arguments and node.name in formula.glossary.definitions:
        arguments = list(formula.glossary.definitions[node.name].parameters)
    if not isinstance(node, Named):  # `L(w) = ...` is read as its right side
        arguments = [name for d in formula.glossary.definitions.values() if d.body is node for name in d.parameters]
    for candidates in (arguments, names):
        if len(candidates) == 1 and isinstance(candidates[0], Symbol):
            return candidates[0]
    if not names:
        raise InputError("this formula has no variable in it")
    spelled = [name.name for name in names]
    among = [name.name for name in names if name in arguments] or spelled
    likely = next((name for name in _USUAL if name in among), among[0])
    raise InputError(
        f"which variable is meant? The formula has {', '.join(spelled)}",
        hint=f"Name one, as in --wrt {likely} (in Python, wrt={likely!r}).",
    )


def begin(formula: Formula, variable: Node, order: int) -> tuple[Draft, Derivative]:
    """An empty draft, and the derivative that it is to reach, of a formula that has a name."""
    draft = Draft(formula.glossary)
    node = formula.node
    if not isinstance(node, Named):
        node = draft.define(node, *("FGH" if is_matrix(node.shape) else "fghF"))
    elif node.name in draft.glossary.definitions and node.arguments == draft.glossary.definitions[node.name].parameters:
        node = Named(node.name, node.body, (), node.subscripts)
    try:
        return draft, Derivative(node, variable, order, None)
    except ShapeError as error:
        hint = "Differentiate a scalar made from it, such as a trace or a squared norm, or take one entry."
        raise InputError(str(error), hint=hint) from None


def checked(draft: Draft, formula: Formula, goal: Derivative, derivative: Node, result: Node | None) -> Derivation:
    """Check every line of a draft, and its `derivative` against finite differences."""
    assert isinstance(goal.arg, Named)
    glossary = draft.glossary
    moving = next((line.left.variable for line in draft.lines if isinstance(line.left, Differential)), None)
    if moving and glossary.symbols.get(moving.name) is moving and f"d{moving.name}" not in glossary.symbols:
        glossary = replace(glossary, differential=moving)
    if goal.arg.name not in formula.glossary.definitions:
        definitions = {name: d for name, d in glossary.definitions.items() if name != goal.arg.name}
        public = replace(glossary, definitions=definitions)
    else:
        public = glossary

    steps = tuple(
        Step(Formula(line.node, glossary), line.reason, status, Formula(line.left, glossary) if line.left else None)
        for line, status in zip(draft.lines, check_lines(draft.lines), strict=True)
    )
    objection, error = check_result(goal, derivative)
    status = weakest([*objection, *(step.status for step in steps)])
    shown = [*(line.node for line in draft.lines), formula.node, goal.variable]
    if member_in(goal.variable) or as_variable(bare(goal.variable)):  # its stand-in has no name that can be declared
        shown = [formula.node, goal.variable]
    introduced = (say("{} stands for {}", draft.show(named), draft.show(named.body)) for named in draft.introduced)
    return Derivation(
        formula=formula,
        name=Formula(goal.arg, glossary),
        wrt=Formula(goal.variable, public),
        order=goal.order,
        result=Formula(result, public) if result is not None and holds(status) else None,
        steps=steps,
        status=status,
        error=error,
        given=printing.given_text(public, *shown),
        readings=(*printing.readings(formula.glossary, formula.node), *introduced, *formula.glossary.notes),
        conditions=tuple(in_words(need, Formula(derivative, public)) for need in needs(formula.node, derivative)),
        notes=tuple(draft.notes),
    )
