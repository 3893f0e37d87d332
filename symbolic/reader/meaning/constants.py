"""Numbers, the constants that take their size from their place, and entries written out in brackets."""

from __future__ import annotations

from symbolic.reader.grammar.shapes import parse_dim
from symbolic.reader.grammar.syntax import Filled, Gap, Literal, Loop, Syntax, Table, bare
from symbolic.reader.lexing.source import Place
from symbolic.reader.meaning.plans import Misfit, Sized, Term, Want, fixed
from symbolic.reader.meaning.scope import Scope, rule
from symbolic.reader.meaning.sizes import CONSTANT, Extent, Form, stacked
from symbolic.terms import build, tree
from symbolic.terms.shapes import Dim
from symbolic.terms.tree import Node


def literal(scope: Scope, syntax: Literal, want: Want) -> Term:
    return fixed(tree.Number(syntax.value), syntax.place)


def is_literal(syntax: Syntax, value: int) -> bool:
    syntax = bare(syntax)
    return isinstance(syntax, Literal) and syntax.value == value


def _constant(kind: str, rows: Dim, columns: Dim) -> Node:
    return build.identity(rows) if kind == "eye" else (build.ones if kind == "ones" else build.zeros)((rows, columns))


def constant(kind: str, shape: Form, place: Place) -> Term:
    return Term(shape, place, _constant, kind, Sized(shape[0]), Sized(shape[1]))


def filled(scope: Scope, syntax: Filled, want: Want) -> Term:
    sizes: list[Extent] = []
    for text in syntax.sizes:
        dim = parse_dim(text)
        if dim is None or len(syntax.sizes) > 2 or scope.is_index(text) or (text in ("i", "j")):
            raise syntax.place.error("the subscript of this constant must be its size", "As in I_n, or ones(m, n).")
        sizes.append(dim)
    if syntax.kind == "eye":
        side = sizes[0] if sizes else scope.sizes.new(rank=CONSTANT)
        if sizes[1:] not in ([], [side]):
            raise syntax.place.error("the identity matrix is square")
        return constant("eye", (side, side), syntax.place)
    if not sizes:
        sizes = [1 if want.kind == "row" else scope.sizes.new(rank=CONSTANT)]
        sizes += [scope.sizes.new(rank=CONSTANT)] if want.kind in ("row", "matrix") else []
    return constant(syntax.kind, (sizes[0], sizes[1] if len(sizes) > 1 else 1), syntax.place)


def _block(width: int, *entries: Node) -> Node:
    return entries[0] if len(entries) == 1 else tree.Block(entries, width)


def has_dots(syntax: Syntax) -> bool:
    """Whether this is a flat list with dots."""
    entries = syntax.rows[0] if isinstance(syntax, Table) else []
    return any(isinstance(entry, Loop) and entry.kind == "list" for entry in entries)


@rule(Gap)
def gap(scope: Scope, syntax: Gap, want: Want) -> Term:
    if not syntax.dotted:
        raise syntax.place.error("an entry is missing here")
    raise syntax.place.error("these dots need a term on each side", "As in x_1 + ... + x_n.")


def _dotted(scope: Scope, syntax: Table, want: Want) -> Term:
    """Numbers are a row or a column as their place needs. Columns stand side by side, and rows under one another."""
    written, place = syntax.rows[0], syntax.place
    entries = [scope.term(entry) for entry in written]
    run = next(term for term, entry in zip(entries, written, strict=True) if has_dots(Table(place, [[entry]], True)))
    upright = [[entry] for entry in entries], [[entry] for entry in written]
    if not run.turned:
        return _laid_out(scope, *(([entries], syntax.rows) if run.parts[-1] else upright), place)
    row = _laid_out(scope, [[entry.turned or entry for entry in entries]], syntax.rows, place)
    column = _laid_out(scope, *upright, place)
    column.turned, row.turned = row, column
    return row if want.kind == "row" else column


def table(scope: Scope, syntax: Table, want: Want) -> Term:
    place, width = syntax.place, len(syntax.rows[0])
    if has_dots(syntax):
        return _dotted(scope, syntax, want)
    if any(len(row) != width for row in syntax.rows):
        raise place.error("the rows in these brackets differ in length")
    rows = [[scope.term(entry) for entry in row] for row in syntax.rows]
    if not syntax.flat:
        return _laid_out(scope, rows, syntax.rows, place)
    kinds = {entry.kind for entry in rows[0]}
    upright = [[entry] for entry in rows[0]], [[entry] for entry in syntax.rows[0]]
    if kinds != {"scalar"}:
        across = "row" in kinds or "matrix" in kinds or (kinds == {"column"} and want.kind == "matrix")
        return _laid_out(scope, *((rows, syntax.rows) if across else upright), place)
    row, column = _laid_out(scope, rows, syntax.rows, place), _laid_out(scope, *upright, place)
    column.turned, row.turned = row, column
    return row if want.kind == "row" else column


def _laid_out(scope: Scope, rows: list[list[Term]], written: list[list[Syntax]], place: Place) -> Term:
    """Parts in rows and columns. A 0 is as large as the parts beside it and above it."""
    heights: dict[int, Term] = {}
    widths: dict[int, Term] = {}
    for i, row in enumerate(rows):
        for j, entry in enumerate(row):
            for side, other in enumerate(
                (heights.setdefault(i, entry), widths.setdefault(j, entry)) if not is_literal(written[i][j], 0) else ()
            ):
                if not scope.sizes.unify(other.shape[side], entry.shape[side]):
                    raise Misfit(entry.place, "{} does not line up with {}", entry, other)
    tall = [heights[i].shape[0] if i in heights else 1 for i in range(len(rows))]
    wide = [widths[j].shape[1] if j in widths else 1 for j in range(len(rows[0]))]
    entries = [
        constant("zeros", (tall[i], wide[j]), entry.place) if is_literal(written[i][j], 0) else entry
        for i, row in enumerate(rows)
        for j, entry in enumerate(row)
    ]
    return Term((stacked(tall), stacked(wide)), place, _block, len(wide), *entries)
