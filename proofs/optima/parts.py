"""Unknowns that are not whole names: `sigma^2`, `Sigma^-1`, a row `mu_k`, a member `Sigma_k`. Each gets a name."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from outcomes.errors import InputError
from proofs.optima.problem import at, written_in
from proofs.optima.working import same
from symbolic.calculus.draft import Draft
from symbolic.formula import Formula
from symbolic.printing.sentence import listed, say
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build, tree
from symbolic.terms.calls import Call, FunctionSymbol
from symbolic.terms.claims import Claim, Implies, Relation, all_of
from symbolic.terms.functions import log
from symbolic.terms.glossary import Glossary
from symbolic.terms.tree import Apply, Entry, Index, Node, Sum, Symbol
from symbolic.terms.walk import nodes, rewrite, substitute


@dataclass
class Restated:
    """`parts` has, for each unknown, what was asked for. `links` tie the objective to the formula as it was written."""

    objective: Node
    claims: list[Claim]
    glossary: Glossary
    parts: dict[Symbol, Node] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    links: list[Claim] = field(default_factory=list)

    def show(self, node: Node) -> Formula:
        return Formula(node, self.glossary)


def whole_of(part: Node) -> Symbol | FunctionSymbol:
    while isinstance(part, Entry | tree.Transpose | tree.Power | tree.Inverse | Call):
        part = part.children[0]
    if not isinstance(part, Symbol) and not (isinstance(part, FunctionSymbol) and part.is_sequence):
        raise InputError("an unknown is a name that has no definition, or one entry, row or member of such a name")
    return part


def restated(objective: Node, claims: Sequence[Claim], glossary: Glossary, asked: Sequence[Node]) -> Restated:
    wholes = [whole_of(part) for part in asked]
    found = Restated(objective, [written_in(claim, wholes) for claim in claims], glossary)
    names: dict[Node, Symbol] = {part: part for part in asked if isinstance(part, Symbol)}
    if pieces := [part for part in asked if isinstance(part, Entry | tree.Transpose | Call)]:
        names |= _by_pieces(found, pieces, alone=len(pieces) == len(asked))
    for part in asked:
        if isinstance(part, tree.Power | tree.Inverse):
            names[part] = _by_function(found, part)
    found.parts = {names[part]: part for part in asked}
    return found


def _by_function(found: Restated, part: tree.Power | tree.Inverse) -> Symbol:
    old, draft = part.children[0], Draft(found.glossary)
    if not isinstance(old, Symbol):
        raise InputError("only a whole name can be squared or inverted in an unknown")
    if isinstance(part, tree.Power):
        new = build.symbol(draft.unused("v", "s", "u"), properties=["positive"])
        powers = (n for n in nodes(found.objective, *found.claims) if isinstance(n, tree.Power) and n.base is old)
        even = {n: n.exponent.value / 2 for n in powers if isinstance(n.exponent, tree.Number)}
        changes: dict[Node, Node] = {n: new if k == 1 else build.power(new, k) for n, k in even.items()}
        changes[old] = Apply("sqrt", new)
    else:
        new = Symbol(draft.unused("Lambda", "P"), old.shape, old.properties - {"positive"})
        changes = {part: new, log(tree.Det(old)): build.neg(log(tree.Det(new))), old: tree.Inverse(new)}
    before = written_in(found.objective, [old])
    found.objective = substitute(before, changes)
    found.claims = [substitute(claim, changes) for claim in found.claims]  # type: ignore[misc]
    found.glossary = replace(found.glossary, symbols={**found.glossary.symbols, new.name: new})
    link: Claim = same(before, at(found.objective, {new: part}))
    found.links.append(Implies(Relation(">", old, build.ZERO), link) if isinstance(part, tree.Power) else link)
    found.remarks.append(say("Write {} for {}.", found.show(new), found.show(part)))
    return new


def _by_pieces(found: Restated, pieces: Sequence[Node], alone: bool) -> dict[Node, Symbol]:
    """The rest of each name is held fixed. With `alone`, there is no other unknown."""
    wholes, names, changes = {whole_of(piece) for piece in pieces}, dict[Node, Symbol](), dict[Node, Node]()
    for piece in pieces:
        spelled = found.show(piece)
        properties = whole_of(piece).properties & ({"positive"} if not isinstance(piece, Call) else _OF_MEMBERS)
        names[piece] = name = Symbol(str(spelled), piece.shape, properties)
        found.glossary = replace(found.glossary, spellings={**found.glossary.spellings, name.name: spelled.latex})
        changes |= {piece.arg: build.transpose(name)} if isinstance(piece, tree.Transpose) else {piece: name}
    before = written_in(found.objective, wholes)
    positions = {_position(piece) for piece in changes}
    kept = _own_terms(before, wholes, *positions) if alone and len(positions) == 1 else before
    found.objective = substitute(kept, changes)
    shown = listed([found.show(piece) for piece in pieces])
    if not _is_tangled(found.objective, changes):
        found.remarks += [say("Only the terms that hold {} are kept.", shown)] * (kept is not before)
    elif len(pieces) == 1 and isinstance(entry := next(iter(changes)), Entry):
        found.objective = _beside_the_rest(before, entry, changes[entry])
        found.remarks.append(say("The rest of {} is held fixed.", found.show(entry.arg)))
    else:
        raise InputError(f"{shown} cannot be set apart from the rest of the formula", hint="Ask for whole names.")
    found.claims = [substitute(claim, changes) for claim in found.claims]  # type: ignore[misc]
    bound = [whole for whole in wholes if whole.properties & {"probability", "orthogonal", "signs", "binary"}]
    if bound or any(_is_tangled(claim, changes) for claim in found.claims):
        raise InputError(f"a constraint ties {shown} to other entries", hint="Ask for the whole name.")
    rest = build.sub(before, at(found.objective, {name: piece for piece, name in names.items()}))
    found.links.append(all_of(*(same(tree.Derivative(rest, p, 1, None), build.zeros(p.shape)) for p in pieces)))
    return names


_OF_MEMBERS = frozenset(["positive", "symmetric", "positive definite", "invertible", "diagonal"])


def _position(piece: Node) -> Node:
    return piece.children[1]


def _is_tangled(node: Node, pieces: Collection[Node]) -> bool:
    """Whether what is left may still reach one of the pieces."""

    def is_another(part: Node) -> bool:
        numbered = isinstance(part, Entry | Call) and all(isinstance(at, tree.Number) for at in part.children[1:])
        return numbered and all(isinstance(_position(piece), tree.Number) for piece in pieces)

    wholes = {whole_of(piece) for piece in pieces}
    hidden = rewrite(node, lambda part: build.zeros(part.shape) if is_another(part) else part)
    return not hidden.free.isdisjoint(wholes)


def _own_terms(node: Node, wholes: Collection[Node], position: Node) -> Node:
    """Of a sum in which each term holds one piece of each name, the terms that hold these pieces."""
    holding = [child for child in node.children if not child.free.isdisjoint(wholes)]
    match node:
        case tree.Add():
            return build.add(*(_own_terms(term, wholes, position) for term in holding))
        case tree.Mul(factors) if len(holding) == 1 and holding[0].is_scalar:
            return build.mul(*(_own_terms(f, wholes, position) if f in holding else f for f in factors))
        case tree.Div(top, bottom) if bottom not in holding:
            return build.div(_own_terms(top, wholes, position), bottom)
        case Sum(index, body, conditions):
            pieces = (n for n in nodes(body) if isinstance(n, Entry | Call) and n.children[0] in wholes)
            if any(index in piece.children[1:] for piece in pieces) and _fits(index, position):
                return _own_terms(substitute(build.mul(*conditions, body), {index: position}), wholes, position)
            return Sum(index, _own_terms(body, wholes, position), conditions)
    return node


def _fits(index: Index, position: Node) -> bool:
    return not isinstance(position, Index) or position.size == index.size


def _beside_the_rest(objective: Node, entry: Entry, value: Node) -> Node:
    """For coordinate descent: the name with its piece taken out, plus the unknown in that place."""
    tidy, whole = Tidy(), entry.arg
    left = tidy.unit(whole.shape[0], entry.row) if entry.row else build.ONE
    right = build.transpose(tidy.unit(whole.shape[1], entry.column)) if entry.column else build.ONE
    changes = {whole: build.add(build.sub(whole, tidy.mul(left, entry, right)), tidy.mul(left, value, right))}
    if value.is_scalar:
        changes[tree.Norm(whole, build.ONE.value)] = Apply("abs", value)
    return substitute(objective, changes)
