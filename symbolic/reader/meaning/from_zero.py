"""A sum from 0 over whole vectors, as in `sum_{j=0}^d theta_j x_j`, is the sum over all their entries."""

from __future__ import annotations

from symbolic.reader.grammar.syntax import Loop
from symbolic.reader.meaning.loops import loop
from symbolic.reader.meaning.plans import Term, Want
from symbolic.reader.meaning.scope import Scope, first
from symbolic.terms import build, walk
from symbolic.terms.binders import Series
from symbolic.terms.shapes import Dim
from symbolic.terms.tree import Entry, Index, Node, Sum


def _over_entries(node: Node, counts: frozenset[Dim]) -> Node:
    if not isinstance(node, Series) or node.start is not build.ZERO:
        return node
    position = build.add(node.variable, build.ONE)
    entries = [part for part in walk.nodes(node.body) if isinstance(part, Entry) and position in part.children]
    sizes = {entry.arg.shape[entry.row is not position] for entry in entries}
    if len(sizes) != 1 or not sizes <= counts:
        return node
    index = Index(node.variable.name, *sizes)
    body = walk.substitute(node.body, {position: index})
    ends = build.terms_of(node.stop), build.terms_of(build.size(index.size))
    return Sum(index, body, ()) if node.variable not in body.free and _is_one_less(*ends) else node


def _is_one_less(stop: tuple[Node, ...], size: tuple[Node, ...]) -> bool:
    def parts(terms: tuple[Node, ...]) -> tuple[set[Node], object]:
        values = [getattr(term, "value", None) for term in terms]
        return {t for t, value in zip(terms, values, strict=True) if value is None}, sum(filter(None, values))

    return parts((*stop, build.ONE)) == parts(size)


@first(Loop)
def from_zero(scope: Scope, syntax: Loop, want: Want) -> Term | None:
    counts = frozenset(filter(None, scope.task.from_zero.values()))
    if syntax.kind != "sum" or not counts:
        return None
    term = loop(scope, syntax, want)
    return Term(term.shape, term.place, _over_entries, term, counts).marked(term.entrywise)
