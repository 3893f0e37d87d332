"""From what the user wrote to a problem whose unknowns are whole names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from outcomes.errors import InputError
from proofs.derivations.derivation import choose_variable
from proofs.optima.parts import restated, whole_of
from proofs.optima.problem import Problem, domain, opened
from proofs.optima.solving import Solver
from proofs.optima.supports import counts, spelled_out, supports
from symbolic.formula import Formula, as_formula, read_answer
from symbolic.printing.sentence import listed, say
from symbolic.reader import read_given, read_variable
from symbolic.terms import build, tree
from symbolic.terms.binders import Extremum, Optimiser, Sense
from symbolic.terms.chance import ASSUMPTIONS, FORMULAS
from symbolic.terms.claims import Claim, Has, Relation, conjuncts, for_all
from symbolic.terms.shapes import is_matrix, with_article
from symbolic.terms.tree import Entry, Index, Node, Property, Symbol
from symbolic.terms.walk import bare, free_indices, substitute, symbols

DISCRETE: frozenset[Property] = frozenset(["signs", "binary", "subset", "integer", "natural"])
_RAISED = re.compile(r"(.+?)\s*(?:\^\s*\{?\s*(2|-1)\s*\}?|(²)|⁻¹)")
_OUTER_COMMA = re.compile(r",(?![^{(]*[})])")


@dataclass(frozen=True)
class Posed:
    """`asked` is the formula as it was read. `parts` has, for each unknown, the name or the part that was asked for."""

    problem: Problem
    asked: Formula
    parts: dict[Symbol, Node]
    remarks: tuple[str, ...] = ()
    links: tuple[Claim, ...] = ()  # between the objective and the formula, where an unknown is no whole name
    supports: tuple[Claim, ...] = ()  # what the named densities ask of the unknowns


def read_problem(formula: object, sense: Sense, wrt: str | None, given: str, subject_to: str) -> Posed:
    """Shapes are inferred over the objective, the declarations and the constraints together."""
    names = [name.strip() for name in _OUTER_COMMA.split(wrt)] if wrt is not None else []
    if not all(names):
        raise InputError(f"an unknown is missing in {wrt!r}", hint="Name them as in --wrt 'a, b'.")
    declared = read_given(_as_claims(subject_to), read_given(given)) if subject_to.strip() else given
    variable = _stem(names[0]) if names else None
    read = as_formula(formula, declared, variable)
    if isinstance(formula, str) and (numbers := _capitals_for_numbers(read, variable)):
        before = read_given(declared) if isinstance(declared, str) else declared
        with suppress(InputError):
            again = as_formula(formula, read_given(f"{', '.join(map(str, numbers))}: scalar", before), variable)
            note = say("The objective must be a number, so no matrix is meant by {}.", listed(numbers, " or "))
            read = Formula(again.node, replace(again.glossary, notes=(*again.glossary.notes, note)))
    if not names and subject_to.strip() and not isinstance(read.node, Optimiser | Extremum):
        shared = [
            s for s in symbols(read.node) if re.search(rf"(?<![A-Za-z]){re.escape(s.name)}(?![A-Za-z])", subject_to)
        ]
        names = [shared[0].name] if len(shared) == 1 else []
    return pose(read, sense, names)


def _capitals_for_numbers(read: Formula, variable: str | None) -> list[Formula]:
    """The names that were guessed to be square matrices, if they alone keep the objective from being a scalar."""
    wide = [name for name in symbols(read.node) if not name.is_scalar]
    guessed = all(name.name in read.glossary.inferred and name.name != variable and _is_square(name) for name in wide)
    has_number = len(wide) < len(symbols(read.node))
    return [Formula(name, read.glossary) for name in wide] if guessed and has_number and not read.node.is_scalar else []


def _as_claims(constraints: str) -> str:
    """In `given`, `r = X w - y` would define r. Brackets round the name make it an equation."""

    def claim(text: str) -> str:
        with suppress(InputError):
            if read_given(text).defined:
                return "({}) ={}".format(*text.split("=", 1))
        return text

    return ";".join(map(claim, re.split(r"(?<!\\);(?![^\[]*\])", constraints)))


def _stem(name: str) -> str:
    return raised[1] if (raised := _RAISED.fullmatch(name)) else name


def pose(formula: Formula, sense: Sense | None = None, names: Sequence[str] = (), exactly: bool = False) -> Posed:
    """An `argmin` or a `min` brings its own unknowns and constraints. `exactly` keeps every point that is allowed."""
    node, bound, claims = formula.node, list[Node](), list(formula.glossary.hypotheses)
    while isinstance(node, Optimiser | Extremum) and isinstance(node.variable, Symbol):
        if sense not in (None, node.sense):
            if not bound:
                raise InputError(f"this asks for a {node.sense}imum", hint=f"Use {node.sense}imize.")
            break
        sense, bound = node.sense, [*bound, node.variable]
        claims += [claim for claim in node.constraints if isinstance(claim, Claim)]
        node = node.arg
    assert sense
    formula = Formula(node, formula.glossary)
    if not node.is_scalar:
        hint = "Its squared norm is a scalar."
        raise InputError(f"only a scalar can be {sense}imised, and this is {with_article(node.shape)}", hint=hint)
    asked = [_part(name, formula, claims) for name in names] or bound or [choose_variable(formula, None)]
    if len(set(asked)) < len(asked):
        raise InputError("an unknown is named twice")
    fixed = {*free_indices(node), *(index for claim in formula.glossary.hypotheses for index in free_indices(claim))}
    claims = [for_all(c, *(index for index in free_indices(c) if index not in fixed)) for c in conjuncts(*claims)]
    if not exactly:
        _refuse_if_no_gradient(formula, asked, claims)
    needed = supports(formula, claims)
    posed = _posed(formula, sense, asked, claims, [each.claim for each in needed], exactly)
    moving = frozenset().union(*(part.free for part in asked))
    inner = [each.claim if each.claim.free.isdisjoint(moving) else each.inside for each in needed]
    if inner == [each.claim for each in needed]:
        return posed
    # The ends of a parameter's range are needed only if the optimum is not proved to lie between them.
    inside = _posed(formula, sense, asked, claims, inner, exactly)
    with suppress(InputError):
        if (found := Solver(inside.problem).optimality) and found.is_proved:
            return inside
    return posed


def _refuse_if_no_gradient(formula: Formula, asked: Sequence[Node], claims: Sequence[Claim]) -> None:
    wholes = [whole_of(part) for part in asked]
    if whole := [name for name in wholes if name in counts(formula.node)]:
        raise InputError(f"{whole[0].name} is a whole number in this density, and then a gradient says nothing")
    roots = [formula.node, *(c for c in claims if not c.free.isdisjoint(wholes) and not c.contains(*ASSUMPTIONS))]
    if any(spelled_out(root).contains(*FORMULAS) for root in roots):
        raise InputError(
            "an optimum cannot be found with an expectation, a probability or an unnamed density in the problem",
            hint="Write that part out as a formula, or use derive for the gradient.",
        )


def _posed(
    formula: Formula, sense: Sense, asked: Sequence[Node], claims: Sequence[Claim], more: Sequence[Claim], exactly: bool
) -> Posed:
    """`more` is what the named densities ask for."""
    found = restated(spelled_out(formula.node), [*claims, *more], formula.glossary, asked)
    unknowns = tuple(found.parts)
    constraints = tuple(c for c in found.claims if _constrains(c, unknowns))
    glossary = replace(found.glossary, hypotheses=tuple(c for c in found.claims if c not in constraints))
    problem = Problem(found.objective, sense, unknowns, constraints, glossary)
    problem = problem.knowing(*(x for x in unknowns if x in asked))
    own = tuple(claim for claim in found.claims[len(claims) :] if claim in constraints)
    if own:
        found.remarks.append(say("The named densities are taken where {}.", listed(list(map(problem.show, own)))))
    posed = Posed(problem, formula, found.parts, tuple(found.remarks), tuple(found.links), own)
    return with_plain_domains(posed, own, exactly)


def with_plain_domains(posed: Posed, ours: Sequence[Claim], exactly: bool = False) -> Posed:
    """Of the constraints that are `ours`, `x > 0` becomes a property, as the reader makes it of an author's."""
    for claim in ours:
        relation = opened(claim)[0]
        if isinstance(relation, Relation) and relation.sign == ">" and relation.right is build.ZERO:
            signed = [x for x in posed.problem.unknowns if is_each_entry(relation.left, x) and claim.free == {x}]
            for x in signed:
                rest = tuple(c for c in posed.problem.constraints if c is not claim)
                posed = _redeclared(posed, rest, x, x.properties | {"positive"})
    for unknown in posed.problem.unknowns:
        posed = _with_plain_domain(posed, unknown, exactly)
    return posed


def _constrains(claim: Claim, unknowns: Sequence[Symbol]) -> bool:
    """That a formula is convex in w says nothing of where w lies."""
    return not claim.free.difference(claim.of if isinstance(claim, Has) else ()).isdisjoint(unknowns)


def _part(name: str, formula: Formula, claims: Sequence[Claim]) -> Node:
    if raised := _RAISED.fullmatch(name):
        base, squared = _part(raised[1], formula, claims), raised[2] == "2" or raised[3]
        if base.is_scalar if squared else is_matrix(base.shape) and base.shape[0] == base.shape[1]:
            return build.power(base, 2) if squared else tree.Inverse(base)
    with suppress(InputError):
        if (node := read_answer(name, formula.glossary).node) in {x for c in claims for x in c.free}:
            return node
    return read_variable(name, formula)


def _with_plain_domain(posed: Posed, unknown: Symbol, exactly: bool) -> Posed:
    """Properties that are equations become constraints, and what the objective needs becomes a property."""
    problem, properties, remarks = posed.problem, set(unknown.properties), list[str]()
    if (discrete := sorted(properties & DISCRETE)) and not exactly:
        raise InputError(
            f"{unknown.name} is declared '{discrete[0]}', and under that constraint a gradient says nothing",
            hint="Leave the property out, and round the solution.",
        )
    more: list[Claim] = []
    if "probability" in properties:
        properties = properties - {"probability"} | {"positive"}
        more.append(Relation("=", tree.Total(unknown), build.ONE))
    if "orthogonal" in properties:
        properties.remove("orthogonal")
        more.append(Relation("=", build.dot(unknown, unknown), build.identity(unknown.shape[1])))
    conditions = [c for c in domain(problem.objective) if unknown in c.subject.free]
    if any(need == "positive" and is_each_entry(subject, unknown) for subject, need in conditions):
        properties.add("positive")
    elif not exactly and unknown.is_scalar and not problem.constraints and _is_even(problem.objective, unknown):
        if any(bare(subject) is unknown for subject, need in conditions if need == "nonzero"):
            properties.add("positive")
            remarks.append(
                say("The sign of {} makes no difference, so it is taken as positive.", problem.show(unknown))
            )
    elif _is_square(unknown) and (tree.Det(unknown), "positive") in conditions:
        properties = properties - {"symmetric", "invertible"} | {"positive definite"}
        remarks.append(say("{} is taken to range over the positive definite matrices.", problem.show(unknown)))
    posed = _redeclared(posed, (*more, *problem.constraints), unknown, frozenset(properties))
    return replace(posed, remarks=(*posed.remarks, *remarks))


def _redeclared(
    posed: Posed, constraints: tuple[Claim, ...], unknown: Symbol, properties: frozenset[Property]
) -> Posed:
    plain = Symbol(unknown.name, unknown.shape, properties)
    problem = replace(posed.problem, constraints=constraints).redeclaring({unknown: plain})
    parts = {plain if x is unknown else x: plain if part is unknown else part for x, part in posed.parts.items()}
    return replace(posed, problem=problem, parts=parts)


def is_each_entry(node: Node, name: Symbol) -> bool:
    """Whether the node is the name, or an entry of it at indices."""
    if isinstance(node, Entry) and node.is_scalar and node.row is not node.column:
        return node.arg is name and all(isinstance(place, Index | None) for place in (node.row, node.column))
    return node is name


def _is_even(node: Node, name: Symbol) -> bool:
    return name not in substitute(node, {build.power(name, 2): build.ONE}).free


def _is_square(name: Symbol) -> bool:
    return is_matrix(name.shape) and name.shape[0] == name.shape[1] and not name.has("diagonal")
