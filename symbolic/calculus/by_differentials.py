"""The usual method: take the differential, move `dx` to the right, and read off the derivative."""

from __future__ import annotations

from outcomes.errors import InputError
from symbolic.calculus import reasons
from symbolic.calculus.differentials import Differentiator, thinned
from symbolic.calculus.draft import Draft
from symbolic.calculus.isolate import Isolator, apart_from, read_off, without_units
from symbolic.printing.sentence import joined, say
from symbolic.simplify.deltas import KeepingDeltas, collapse
from symbolic.simplify.entries import pick
from symbolic.simplify.explicit import written_out
from symbolic.simplify.gather import gather
from symbolic.simplify.products import split
from symbolic.simplify.shorten import Shortener
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.shapes import is_column, is_matrix, is_row
from symbolic.terms.tree import (
    Add,
    Derivative,
    Differential,
    Entry,
    Identity,
    Inverse,
    LogSumExp,
    Node,
    Softmax,
    Sum,
    Symbol,
    Total,
    Trace,
    Transpose,
)
from symbolic.terms.walk import bare, nodes, rewrite

MOST_STAGES = 6


def differentiate(draft: Draft, name: Node, subject: Node, goal: Derivative, held: frozenset[Node], room: int) -> Node:
    """Write the lines that take `subject`, shown as `name`, to its first derivative `goal`, and return that.

    `room` is how many lines the rules may take.
    """
    variable, selection = split_variable(goal.variable)
    symmetric = variable.has("symmetric")
    tidy = Tidy(symmetric, subject.free).learn(subject)
    target = Differential(variable, variable)
    by_part = selection is not None and (not subject.is_scalar or _sums_over_entries(subject, variable))
    subject = subject if by_part else _in_matrices(draft, name, subject, variable, tidy)
    change = _take_differential(draft, name, Differentiator(subject, variable, tidy), subject, room)

    if selection and by_part:
        found = _by_part(change, target, selection, tidy)
        found = found if found.shape == goal.shape else tidy.transpose(found)
        draft.start(goal, found, say("only {} changes", draft.show(goal.variable)))
        return simplify(draft, found, subject, tidy, held)

    isolator = Isolator(tidy, target)
    terms = [without_units(term, tidy) if "entries" in isolator.moves else term for term in read_off(change, isolator)]
    found = tidy.add(*terms)
    if "entries" in isolator.moves and not (symmetric or selection) and (block := _written_out(found, subject, tidy)):
        draft.start(goal, block, say("read off the factor of each entry of {}", draft.show(target)))
        return block
    if isolator.moves and not build.is_zero(found):
        draft.then(_times(terms, target, change, tidy), reasons.for_moves(isolator.moves, target, draft))
    reason = reasons.for_reading_off(name, target, draft)
    if symmetric and (part := allowed_part(found, variable, tidy)) is not found:
        kind = "diagonal" if variable.has("diagonal") else "symmetric"
        found, reason = part, say(f"{{}} is {kind}, so read off the {kind} part", draft.show(target))
    elif symmetric and tidy.used:
        reason = joined([reason, reasons.for_properties(tidy.used, draft)])
    draft.start(Derivative(name, variable, 1, None) if selection else goal, found, reason)
    found = simplify(draft, found, subject, tidy, held)
    if selection:
        found = pick(found, selection.row, selection.column, tidy)
        found = found if found.shape == goal.shape else tidy.transpose(found)
        draft.start(goal, found, say("take the part that belongs to {}", draft.show(goal.variable)))
        found = simplify(draft, found, subject, tidy, held)
    return found


def split_variable(variable: Node) -> tuple[Symbol, Entry | None]:
    """The name that a variable is, or is a part of."""
    inner = variable.arg if isinstance(variable, Transpose) else variable
    whole = inner.arg if isinstance(inner, Entry) else inner
    if not isinstance(whole, Symbol):
        raise InputError("a derivative is taken by a name, and here its definition stands in its place")
    return whole, inner if isinstance(inner, Entry) else None


def _by_part(change: Node, target: Differential, selection: Entry, tidy: Tidy) -> Node:
    """The derivative when only one entry, row or column of the variable changes."""
    part = build.symbol("part", *selection.shape)
    moved = Differential(part, part)
    rows, columns = target.shape
    left = tidy.unit(rows, selection.row) if selection.row else build.ONE
    right = tidy.unit(columns, selection.column) if selection.column else build.ONE
    placed = tidy.mul(left, moved, tidy.transpose(right))
    placed = allowed_part(placed, target.variable, tidy)
    keeping = KeepingDeltas()

    def put(node: Node) -> Node | None:
        if isinstance(node, Entry) and node.arg is target:
            return pick(placed, node.row, node.column, keeping)
        return placed if node is target else None

    apart = rewrite(change, lambda node: apart_from(node, selection) if isinstance(node, Sum) else node)
    return tidy.add(*read_off(collapse(keeping.replace(apart, put), tidy), Isolator(tidy, moved)))


def allowed_part(matrix: Node, variable: Symbol, tidy: Tidy) -> Node:
    """The part of a matrix along which the variable can change: its diagonal, its symmetric part, or all of it."""
    if variable.has("diagonal"):
        terms = [tidy.fill(term, matrix.shape) for term in build.terms_of(matrix)]
        return tidy.add(*(tidy.diag(tidy.diagonal(term)) for term in terms))
    if not variable.has("symmetric") or tidy.transpose(matrix) is matrix:
        return matrix
    terms = [tidy.fill(term, matrix.shape) for term in build.terms_of(matrix)]
    return tidy.add(*(tidy.mul(build.HALF, side) for term in terms for side in (term, tidy.transpose(term))))


def _picks(node: Sum, variable: Symbol) -> bool:
    """Whether the sum's index runs over the entries of something that varies."""
    entries = (part for part in nodes(node) if isinstance(part, Entry))
    return any(variable in part.arg.free and node.index in (part.row, part.column) for part in entries)


def _sums_over_entries(subject: Node, variable: Symbol) -> bool:
    return any(isinstance(part, Sum) and _picks(part, variable) for part in nodes(subject))


def _written_out(node: Node, question: Node, tidy: Tidy) -> Node | None:
    """A small derivative made of numbered unit vectors, as its entries in brackets."""
    units = (part for part in nodes(node) if isinstance(part, Entry) and isinstance(part.arg, Identity))
    return written_out(node, Shortener(tidy, question)) if any(units) else None


def _in_matrices(draft: Draft, name: Node, subject: Node, variable: Symbol, tidy: Tidy) -> Node:
    """Sums over the variable's own entries become matrix products; sums over samples stay."""

    if not subject.contains(Sum):
        return subject
    families, named = {family.matrix for family in draft.glossary.families.values()}, set(nodes(subject))

    def wanted(part: Sum) -> bool:
        """Gathering an inner sum can leave a row that has no name, which only gathering the outer one removes."""
        rows = [n for n in nodes(part) if isinstance(n, Entry) and not n.is_scalar and part.index in n.children]
        unnamed = any(row not in named and row.arg not in families for row in rows)
        return _picks(part, variable) or (unnamed and not part.contains(LogSumExp, Softmax, Total))

    gathered = gather(subject, tidy, wanted)
    if gathered is not subject:
        draft.start(name, gathered, "write the sums over entries in matrix notation")
    return gathered


def _take_differential(draft: Draft, name: Node, differentiator: Differentiator, subject: Node, room: int) -> Node:
    first, *others = thinned(differentiator.stages(bare(subject)), room)
    draft.start(
        Differential(name, differentiator.variable),
        first.node,
        reasons.for_stage(first, subject, differentiator.variable, draft),
    )
    for stage in others:
        draft.then(stage.node, reasons.for_stage(stage, subject, differentiator.variable, draft))
    draft.notes |= differentiator.kinks
    return draft.lines[-1].node


def _times(terms: list[Node], target: Node, change: Node, tidy: Tidy) -> Node:
    """The differential that these terms of a derivative stand for, with `dx` on the right."""
    if not change.is_scalar:
        column = build.mul(tidy.add(*terms), target if is_column(target.shape) else Transpose(target))
        return Transpose(column) if is_row(change.shape) else column

    def paired(term: Node) -> Node:
        if isinstance(term, Add):
            return build.add(*(paired(tidy.fill(part, term.shape)) for part in term.terms))
        parts = split(term)
        if len(parts.chain) == 1 and isinstance(inner := parts.chain[0], Sum):
            return tidy.scaled(parts, Sum(inner.index, paired(inner.body), inner.conditions))
        array = tidy.transpose(build.mul(*parts.chain))
        if is_matrix(target.shape):
            return tidy.scaled(parts, Trace(tidy.mul(array, target)))
        return tidy.scaled(parts, build.mul(array, target) if is_column(target.shape) else build.mul(target, array))

    return build.add(*(paired(term) for term in terms if not build.is_zero(term)))


def simplify(draft: Draft, node: Node, question: Node, tidy: Tidy, held: frozenset[Node]) -> Node:
    """Carry the equation on to its shortest form: first by the declared properties, then by algebra."""
    declared = any(isinstance(name, Symbol) and name.properties for name in node.free)
    if not (declared or node.contains(Add, Sum, Inverse)):
        return node
    tidy = tidy.knowing(held) if declared else tidy
    plain = tidy(node) if declared or node.contains(Sum) else node
    known = list(tidy.used)
    shortener = Shortener(tidy, question)
    shortest = shortener(plain)
    if shortest is not plain and _sorted(shortest) is _sorted(plain):  # a new order is not worth a line of its own
        if plain is node and any(term.contains(Add) for term in build.terms_of(node)):
            shortest = node  # long terms stay in the order of the formula's own
        elif plain is node:
            draft.rearrange(shortest)
        plain = shortest
    if plain is not draft.lines[-1].node:
        draft.then(plain, reasons.for_properties(known, draft) or "collect like terms")
        draft.used |= dict.fromkeys(known)
    if shortest is plain:
        return plain
    reason = _how_shortened(plain, shortest, shortener)
    more = [use for use in tidy.used if use not in known and use[1] != "symmetric"]
    draft.used |= dict.fromkeys(more)
    draft.then(shortest, joined([reason, reasons.for_properties(more, draft)]) if more else reason)
    return shortest


def _sorted(node: Node) -> Node:
    return rewrite(node, lambda part: Add(tuple(sorted(part.terms, key=id))) if isinstance(part, Add) else part)


def _how_shortened(before: Node, after: Node, shortener: Shortener) -> str:
    def conditions(node: Node) -> int:
        return sum(len(part.conditions) for part in nodes(node) if isinstance(part, Sum))

    if "named" in shortener.ways:
        return "use the definitions, and collect terms"
    if "opened" in shortener.ways:
        return "invert the product factor by factor, and cancel"
    if "multiplied" in shortener.ways:
        return "multiply out and collect terms"
    if "denominator" in shortener.ways:
        return "put over a common denominator, and collect terms"
    if conditions(after) > conditions(before):
        return "sum only the terms whose indicator is 1"
    return "take out common factors"
