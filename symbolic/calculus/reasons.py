"""The words beside each step."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cache

from symbolic.calculus.differentials import Stage
from symbolic.calculus.draft import Draft
from symbolic.calculus.isolate import Move
from symbolic.calculus.rules import Rule
from symbolic.printing.sentence import joined, listed, say
from symbolic.printing.written import Written
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.glossary import Glossary
from symbolic.terms.shapes import is_column, is_matrix
from symbolic.terms.tree import (
    DiagMatrix,
    Diagonal,
    Differential,
    Entry,
    Index,
    Named,
    Node,
    Property,
    Symbol,
    Total,
    Trace,
    Transpose,
)
from symbolic.terms.walk import nodes

_MOST_NAMES = 4

_PROPERTIES: dict[Property, tuple[str, str]] = {
    "signs": ("{} holds only ±1", "{} hold only ±1"),
    "binary": ("{} holds only 0 and 1", "{} hold only 0 and 1"),
    "probability": ("{} sums to 1", "{} each sum to 1"),
}


def for_stage(stage: Stage, question: Node, variable: Node, draft: Draft) -> str:
    """The rule with its identity, or what linearity did."""
    if len(stage.rules) == 1:
        return _for_rule(stage.rules[0], draft.unused(*("UMV" if is_matrix(stage.rules[0].letter) else "uvst")))
    if stage.rules:
        return listed(list(dict.fromkeys(rule.name for rule in stage.rules)), ", then ")
    parts: list[str] = ["term by term"] if stage.split else []
    if opened := _few(stage.opened, draft):
        parts.append(say("by the definition of {}", listed(opened)))
    order = {node: k for k, node in enumerate(nodes(question))}
    names = [name for constant in stage.constants for name in _names_in(constant)]
    if constants := _few(sorted(names, key=lambda name: order.get(name, 0)), draft):
        parts.append(say("{} is constant" if len(constants) == 1 else "{} are constant", listed(constants)))
    elif names:
        parts.append(say("only {} varies", draft.show(variable)))
    return joined(parts or ["the differential is linear"])


def _few(nodes: Iterable[Node], draft: Draft) -> list[Written]:
    distinct = list(dict.fromkeys(nodes))
    return [draft.show(node) for node in distinct] if len(distinct) <= _MOST_NAMES else []


def _names_in(node: Node) -> list[Node]:
    if isinstance(node, Symbol | Named | Entry) or (isinstance(node, Transpose) and _is_sample(node.arg)):
        return [Transpose(node) if _is_sample(node) else node]
    return [name for child in node.children if not isinstance(child, Index) for name in _names_in(child)]


def _is_sample(node: Node) -> bool:
    return isinstance(node, Entry) and node.column is None and is_matrix(node.arg.shape)


@cache
def _for_rule(rule: Rule, letter: str) -> str:
    if rule.example is None:
        return rule.name
    u = build.symbol(letter, *rule.letter)
    glossary = Glossary({letter: u}, differential=u)
    example = rule.example(u)
    change = rule.rewrite(example, lambda part: Differential(part, u) if u in part.free else build.zeros(part.shape))
    assert change is not None
    return say("{}: {}", rule.name, _equation(Differential(example, u), Tidy()(change), glossary))


def _equation(left: Node, right: Node, glossary: Glossary) -> str:
    return say("{} = {}", Written(left, glossary), Written(right, glossary))


def for_reading_off(name: Node, target: Differential, draft: Draft) -> str:
    """The pattern that the differential now has."""
    change = Differential(name, target.variable)
    if target.is_scalar:
        return say("read off the factor of {}", draft.show(target))
    if not name.is_scalar or not (is_matrix(target.shape) or is_column(target.shape)):
        return say("read off the matrix that multiplies {}", draft.show(target))
    found = build.symbol(draft.unused(*("GHK" if is_matrix(target.shape) else "ghvu")), *target.shape)
    pattern = Tidy().pair(found, target)
    return say("read off {} from {} = {}", draft.show(found), draft.show(change), draft.show(pattern))


def for_moves(moves: Collection[Move], target: Node, draft: Draft) -> str:
    """Why `dx` may be moved to the right."""
    identities = [_for_move(m, is_matrix(target.shape)) for m in moves if m != "cycle" or "scalar" not in moves]
    return say("move {} to the right: {}", draft.show(target), joined(identities[:2]))


@cache
def _for_move(move: Move, in_trace: bool) -> str:
    a, b, c = (build.symbol(name, "n") for name in "abc")
    matrix = build.symbol("M", "n", "n")
    glossary = Glossary({symbol.name: symbol for symbol in (a, b, c, matrix)})
    match move:
        case "transpose":
            return (
                _equation(Trace(Transpose(matrix)), Trace(matrix), glossary)
                if in_trace
                else "a scalar equals its transpose"
            )
        case "cycle":
            return "the trace is cyclic"
        case "entrywise":
            return _equation(build.dot(a, build.hadamard(b, c)), build.dot(build.hadamard(a, b), c), glossary)
        case "diagonal":
            return _equation(build.mul(DiagMatrix(a), b), build.hadamard(a, b), glossary)
        case "trace of diagonal":
            return _equation(Trace(build.mul(matrix, DiagMatrix(a))), build.dot(Diagonal(matrix), a), glossary)
        case "total":
            return _equation(Total(a), build.dot(build.ones(a.shape), a), glossary)
        case "scalar":
            return "a scalar equals its trace, which is cyclic"
        case "entries":
            return "a unit vector picks out an entry"
        case "regroup":
            return "scalars commute"


def for_properties(used: Iterable[tuple[Symbol, Property]], draft: Draft) -> str:
    """`A and B are symmetric`."""
    names: dict[Property, list[Written]] = {}
    for symbol, wanted in used:
        names.setdefault(wanted, []).append(draft.show(symbol))
    return joined(
        say(_PROPERTIES.get(wanted, (f"{{}} is {wanted}", f"{{}} are {wanted}"))[len(owners) > 1], listed(owners))
        for wanted, owners in names.items()
    )
