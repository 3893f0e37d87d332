"""The shapes of sums, products and fractions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from symbolic.reader.grammar.syntax import (
    Bracket,
    Call,
    Factors,
    Filled,
    Literal,
    Name,
    Raised,
    Syntax,
    Table,
    Terms,
    bare,
)
from symbolic.reader.lexing.source import Place
from symbolic.reader.meaning import habits
from symbolic.reader.meaning.constants import constant, is_literal
from symbolic.reader.meaning.loose import in_each_row, with_arguments, with_offsets
from symbolic.reader.meaning.plans import A_SCALAR, ANYTHING, Misfit, Term, Want
from symbolic.reader.meaning.scope import Scope
from symbolic.reader.meaning.sizes import Form
from symbolic.terms import build
from symbolic.terms.shapes import SCALAR
from symbolic.terms.tree import Node

BARE_ONES = "A 1 that is transposed, or that a row or matrix multiplies, is read as a vector of ones."
_BESIDE = "is read as an inner product."
_REGROUPED = 8  # the most factors among which another grouping is looked for


def bracket(scope: Scope, syntax: Bracket, want: Want) -> Term:
    term = scope.term(syntax.inner, want)
    return term if syntax.opening == "{" else term.at(syntax.place)


def transposed(term: Term, place: Place) -> Term:
    return Term((term.shape[1], term.shape[0]), place, build.transpose, term).marked(term.entrywise)


def common_shape(scope: Scope, operands: list[Term], verb: str) -> Form:
    """The shape of an entry-by-entry operation: that of its operands, scalars aside."""
    first = next((operand for operand in operands if not operand.is_scalar), None)
    for operand in operands:
        if first and not operand.is_scalar and not scope.sizes.match(first.shape, operand.shape):
            if scope.sizes.could(first.shape[0], operand.shape[1]) and scope.sizes.could(
                first.shape[1], operand.shape[0]
            ):
                hint = "Is a transpose missing?"
            elif (first.kind == "matrix") != (operand.kind == "matrix"):
                hint = "To use a vector b in every row, write ones b^T; in every column, b ones^T."
            else:
                hint = "Declared sizes are independent: use one letter for sizes that are equal."
            raise Misfit(operand.place, f"cannot {verb} {{}} and {{}}", first, operand, hint=hint)
    return first.shape if first else SCALAR


def entrywise(scope: Scope, place: Place, verb: str, make: Callable[..., Node], *parts: Any) -> Term:
    operands = [part for part in parts if isinstance(part, Term)]
    return Term(common_shape(scope, operands, verb), place, make, *parts).marked()


def _openness(scope: Scope, syntax: Syntax) -> int:
    """How much a term's shape depends on its place. Those that depend least are read first."""
    syntax = bare(syntax)
    factors = [bare(factor) for _, factor in syntax.factors] if isinstance(syntax, Factors) else [syntax]
    last = factors[-1]
    if isinstance(last, Filled | Table):
        return 3
    if not isinstance(last, Name) or scope.is_declared(last.full) or (last.lower and scope.is_declared(last.stem)):
        return 0
    if scope.is_known(last.full) or last.full in scope.task.sizes:
        return 0
    if any(
        not isinstance(f, Name | Literal) or (isinstance(f, Name) and habits.is_capital(f.stem)) for f in factors[:-1]
    ):
        return 1
    capital = habits.is_capital(last.stem) and last.full not in ("Y", "C")
    return 1 if capital or (habits.is_vector(last) and not last.lower and not last.upper) else 2


def in_place(
    scope: Scope, parts: list[Syntax], want: Want, intercept: bool = False
) -> tuple[list[Term], list[list[str]]]:
    """Read operands that should be of one kind, so that each suggests its kind to the later ones.

    Also returns the choices that each depends on.
    """
    found: dict[int, tuple[Term, list[str]]] = {}
    want = want.softly
    for k in sorted(range(len(parts)), key=lambda k: _openness(scope, parts[k])):
        part, start = parts[k], len(scope.mentions)
        offset = intercept and isinstance(part, Name) and part.full == "b" and k > 0 and _is_prediction(parts[k - 1])
        term = scope.term(part, A_SCALAR if offset else want)
        found[k] = term, [] if offset else scope.suspects(start)
        if not term.is_scalar or (len(scope.mentions) > start and not offset and want.kind != "column"):
            want = Want(term.kind) if not term.is_scalar or want.kind in ("", "scalar") else want
    return [found[k][0] for k in range(len(parts))], [found[k][1] for k in range(len(parts))]


def _is_prediction(syntax: Syntax) -> bool:
    """Whether this is the `X w` of `X w + b`, after which b is one number for all samples."""
    factors = [factor for _, factor in syntax.factors] if isinstance(syntax, Factors) else []
    return [getattr(factor, "stem", "") for factor in factors] in (["X", "w"], ["X", "theta"], ["X", "beta"])


def _signed_sum(signs: tuple[bool, ...], *terms: Node) -> Node:
    return build.add(*(build.neg(term) if negative else term for negative, term in zip(signs, terms, strict=True)))


def terms(scope: Scope, syntax: Terms, want: Want) -> Term:
    signs, written = zip(*syntax.terms, strict=True)
    if len(written) == 1:
        term = scope.term(written[0], want)
        return Term(term.shape, syntax.place, build.neg, term).marked(term.entrywise)
    added = not any(negative and getattr(part, "stem", "") == "b" for negative, part in syntax.terms)
    parts, suspects = in_place(scope, list(written), want, intercept=added)
    if any(part.kind == "row" and not part.turned for part in parts):
        parts = [part.turned if part.turned and part.kind == "column" else part for part in parts]
    parts = with_offsets(scope, written, parts)
    shape = common_shape(scope, parts, "add")
    arrays = [part for part in parts if not part.is_scalar]
    entries = any(array.entrywise for array in arrays)
    for k, part in enumerate(parts):
        if arrays and part.is_scalar:
            if 1 not in shape and not entries:
                parts[k] = _as_matrix(scope, written[k], part, arrays[0])
                continue
            others = [key for j, keys in enumerate(suspects[:20]) if not parts[j].is_scalar for key in keys]
            iterate = any(key.startswith("reading of") for key in others) and not isinstance(written[k], Literal)
            if suspects[k] or iterate:
                scope.complaints.append((habits.BROADCAST, suspects[k] + others))
    return Term(shape, syntax.place, _signed_sum, signs, *parts).marked(entries)


def _as_matrix(scope: Scope, syntax: Syntax, number: Term, matrix: Term) -> Term:
    """A number that is added to a matrix: 0, or a multiple of a 1 that stands for I."""
    place, shape = number.place, matrix.shape
    if is_literal(syntax, 0):
        return constant("zeros", shape, place)
    square = scope.sizes.could(*shape)
    if square and isinstance(syntax, Factors) and syntax.factors[-1][0] != "/" and is_literal(syntax.factors[-1][1], 1):
        scope.sizes.unify(*shape)
        scope.note(f"The 1 in `{place.text}` is read as the identity matrix I.")
        return Term(shape, place, build.mul, number, constant("eye", shape, place))
    hint = (
        f"Is an I missing, as in `{place.text} I`? " * square + f"To add it to every entry, write `{place.text} ones`."
    )
    raise Misfit(place, "cannot add {} to {}", number, matrix, hint=hint)


def _suggestion(written: list[tuple[str, Syntax]], k: int, array: Term | None, want: Want) -> Want:
    """What its neighbours suggest to factor k. `array` is the product of those before it, if that is no scalar."""
    sign = written[k][0]
    after, following = written[k + 1] if k + 1 < len(written) else ("end", None)
    if sign == "/":
        divisor = written[k][1]
        return ANYTHING if isinstance(divisor, Call) and divisor.function == "transpose" else A_SCALAR
    if array is None:
        dotted = after == "cdot" and isinstance(following, Name) and habits.is_vector(following) and not following.lower
        if after in (".*", "./") or dotted:
            return Want(want.kind if want.kind == "matrix" else "column")
        return want.softly if after in ("end", "/") else ANYTHING
    if sign in (".*", "./"):
        return Want(array.kind)
    before, here = written[k - 1][1], written[k][1]
    arrowed = isinstance(before, Name) and before.accent == "vec" and isinstance(here, Name) and bool(here.lower)
    return Want("column") if array.shape[1] != 1 or sign == "cdot" or arrowed else ANYTHING


def _is_ones(written: list[tuple[str, Syntax]], k: int, array: Term | None) -> bool:
    """Whether factor k is the bare 1 of `A 1` or of `1 1^T`."""
    sign, factor = written[k]
    after, following = written[k + 1] if k + 1 < len(written) else ("", None)
    if not isinstance(factor, Literal) or factor.value != 1 or sign or after:
        return False
    outer = isinstance(following, Call) and following.function == "transpose" and is_literal(following.arguments[0], 1)
    return outer or (array is not None and array.shape[1] != 1 and following is None)


def _read_factors(scope: Scope, written: list[tuple[str, Syntax]], want: Want) -> list[tuple[str, Term]]:
    read: list[tuple[str, Term]] = []
    array: Term | None = None
    for k, (sign, factor) in enumerate(written):
        start = len(scope.mentions)
        if _is_ones(written, k, array):
            scope.note(BARE_ONES)
            factor = Filled(factor.place, "ones", ())
        term = scope.term(factor, _suggestion(written, k, array, want))
        read.append((sign, term))
        if not term.is_scalar:
            inner = array is not None and term.kind == "column" and sign not in (".*", "./") and array.kind != "matrix"
            array = None if inner else array if array and array.kind == "row" and term.kind == "matrix" else term
        elif isinstance(factor, Name):
            paired = ".*" in (sign, *(after for after, _ in written[k + 1 : k + 2]))
            is_weight = factor.full == "beta" and k + 1 < len(written)  # as often a number as a vector
            if paired or (array and array.shape[1] != 1 and sign != "/" and not is_weight):
                scope.complain(habits.BROADCAST, start)
            following = written[k + 1][1] if k + 1 < len(written) and not written[k + 1][0] else None
            if scope.is_defined(factor.full) and isinstance(following, Bracket) and isinstance(following.inner, Name):
                both = factor.place.to(following.place)
                scope.note("`{}` is read as a product, since {} is defined without arguments.", both, factor.full)
    return read


def factors(scope: Scope, syntax: Factors, want: Want) -> Term:
    start = len(scope.mentions)
    written = with_arguments(scope, syntax.factors)
    read = _with_glued_divisors(scope, written, _read_factors(scope, written, want))
    read = _with_inner_divisors(scope, read)
    mark, notes = len(scope.sizes.trail), list[str]()
    try:
        product = _fold(scope, read, notes)
    except Misfit:
        scope.sizes.undo(mark)
        group = _other_grouping(scope, read)
        if group is None:
            raise
        first = read[group.start][1].place.to(read[group.stop - 1][1].place)
        notes = [f"`{first.text}` is multiplied out first, since no other order fits."]
        product = _fold(scope, _grouped(scope, read, group, notes), notes)
    if notes:
        scope.notes += notes
        scope.juxtaposes |= any(note.endswith(_BESIDE) for note in notes)
        if not habits.are_paired([factor for _, factor in syntax.factors if isinstance(factor, Name)]):
            scope.complain(habits.LENIENT, start)
    product.place = syntax.place
    return product


def _with_glued_divisors(
    scope: Scope, written: list[tuple[str, Syntax]], read: list[tuple[str, Term]]
) -> list[tuple[str, Term]]:
    r"""In print, `x^2/2\sigma^2` and `1/2\pi` divide by all that is glued to the 2."""
    for start in reversed(range(1, len(read) - 1)):
        if written[start][0] != "/" or not isinstance(written[start][1], Literal):
            continue
        stop = start + 1
        while stop < len(written) and _is_glued_scale(written[stop - 1][1], *written[stop]) and read[stop][1].is_scalar:
            stop += 1
        options = habits.either("glued", "one", 1 if isinstance(written[start - 1][1], Literal) else habits.POINTLESS)
        if stop > start + 1 and scope.choose("reach of /", options) == "glued":
            scope.note("The divisor is read as all of `{}`.", read[start][1].place.to(read[stop - 1][1].place))
            read = _grouped(scope, read, slice(start, stop), [])
    return read


def _is_glued_scale(before: Syntax, sign: str, factor: Syntax) -> bool:
    base = factor.base if isinstance(factor, Raised) else factor
    is_scale = isinstance(base, Name) and base.stem in habits.DIVISORS
    return not sign and is_scale and before.place.end == factor.place.start


def _with_inner_divisors(scope: Scope, read: list[tuple[str, Term]]) -> list[tuple[str, Term]]:
    """Nobody divides by a row: in `a / x^T A x` the divisor is the whole inner product."""
    for start, (sign, term) in enumerate(read):
        if sign == "/" and term.kind == "row":
            stop = next((k + 1 for k in range(start, len(read)) if read[k][1].kind == "column"), 0)
            if stop and not any(between in ("/", "./", ".*") for between, _ in read[start + 1 : stop]):
                scope.note("The divisor is read as all of `{}`.", term.place.to(read[stop - 1][1].place))
                return _with_inner_divisors(scope, _grouped(scope, read, slice(start, stop), []))
    return read


def _grouped(scope: Scope, read: list[tuple[str, Term]], group: slice, notes: list[str]) -> list[tuple[str, Term]]:
    return [*read[: group.start], (read[group.start][0], _fold(scope, read[group], notes)), *read[group.stop :]]


def _other_grouping(scope: Scope, read: list[tuple[str, Term]]) -> slice | None:
    """The one way to put a pair of brackets that makes the shapes fit. Brackets round more of the same do not count."""
    found: list[slice] = []
    mark = len(scope.sizes.trail)
    for length in range(2, len(read) if len(read) <= _REGROUPED else 0):
        for start in range(1, len(read) - length + 1):
            group = slice(start, start + length)
            if read[start][0] == "/" or any(start <= other.start and other.stop <= group.stop for other in found):
                continue
            try:
                _fold(scope, _grouped(scope, read, group, []), [])
                found.append(group)
            except Misfit:
                pass
            scope.sizes.undo(mark)
    return found[0] if len(found) == 1 else None


def _product(run: list[Term], shape: Form) -> Term:
    if len(run) == 1:
        return run[0]
    arrays = [term for term in run if not term.is_scalar]
    return Term(shape, run[0].place.to(run[-1].place), build.mul, *run).marked(len(arrays) == 1 and arrays[0].entrywise)


def _fold(scope: Scope, read: list[tuple[str, Term]], notes: list[str]) -> Term:
    """Multiply and divide from left to right."""
    settled: list[Term] = []  # the first factors, whose product is a scalar
    run, shape = [read[0][1]], read[0][1].shape
    for sign, term in read[1:]:
        if sign in ("/", "./", ".*"):
            left = _product(settled + run, shape)
            place = left.place.to(term.place)
            if sign == ".*":
                left = entrywise(scope, place, "pair the entries of", build.hadamard, left, term)
            else:
                left = divide(scope, left, term, place, None if sign == "./" else notes)
            settled, run, shape = [], [left], left.shape
        elif shape == SCALAR:
            settled.append(_product(run, shape))
            run, shape = [term], term.shape
        elif term.is_scalar:
            run.append(term)
        else:
            run, shape = _multiply(scope, run, shape, sign, term, notes)
    return _product(settled + run, shape)


def _multiply(
    scope: Scope, run: list[Term], shape: Form, sign: str, right: Term, notes: list[str]
) -> tuple[list[Term], Form]:
    sizes = scope.sizes
    if sizes.unify(shape[1], right.shape[0]):
        run.append(right)
        return run, (shape[0], right.shape[1])
    scalars, arrays = [t for t in run if t.is_scalar], [t for t in run if not t.is_scalar]
    left = _product(arrays, shape)
    if left.turned and sizes.unify(left.turned.shape[1], right.shape[0]):
        return [*scalars, left.turned, right], (left.turned.shape[0], right.shape[1])
    whole = left.place.to(right.place)
    if sign == "@" and (product := from_the_left(scope, left, right, whole)):
        return [*scalars, product], product.shape
    alike = (
        left.kind == right.kind != "matrix"
        and sizes.could(shape[0], right.shape[0])
        and sizes.could(shape[1], right.shape[1])
    )
    beside = sign == "" and left.kind == "column" and (not scope.strict or scope.glossary.juxtaposes)
    if alike and (sign in ("cdot", "@") or beside):
        if beside:
            notes.append(f"`{whole.text}` {_BESIDE}")
        return [*scalars, inner_product(scope, left, right, whole)], SCALAR
    if alike and sign == "*" and scope.summing and not scope.strict:
        notes.append(f"`{whole.text}` is read as a product entry by entry.")
        return [*scalars, entrywise(scope, whole, "pair the entries of", build.hadamard, left, right)], shape
    if alike:
        hint = "Is a transpose missing? An inner product is x^T y, an outer one x y^T, and entry by entry it is x .* y."
    elif sizes.could(shape[0], right.shape[0]) and shape[0] != 1:
        hint = f"Is a transpose missing on `{left.place.text}`?"
    elif sizes.could(shape[1], right.shape[1]) and shape[1] != 1:
        hint = f"Is a transpose missing on `{right.place.text}`?"
    elif sizes.could(shape[0], right.shape[1]) and shape[0] != 1:
        hint = "Are the factors in the wrong order?"
    else:
        hint = "The left factor must have as many columns as the right one has rows."
    raise Misfit(whole, "cannot multiply {} by {}", left, right, hint=hint)


def from_the_left(scope: Scope, left: Term, right: Term, place: Place) -> Term | None:
    """NumPy's product of a vector and a matrix, which is a vector."""
    if left.kind != "column" or right.kind != "matrix" or not scope.sizes.unify(left.shape[0], right.shape[0]):
        return None
    return Term((right.shape[1], 1), place, build.mul, transposed(right, right.place), left)


def inner_product(scope: Scope, left: Term, right: Term, place: Place) -> Term:
    row = transposed(left, left.place) if left.kind == "column" else left
    column = transposed(right, right.place) if right.kind == "row" else right
    if row.shape[0] != 1 or column.shape[1] != 1 or not scope.sizes.unify(row.shape[1], column.shape[0]):
        raise Misfit(place, "cannot take the inner product of {} and {}", left, right)
    return Term(SCALAR, place, build.mul, row, column)


def divide(scope: Scope, top: Term, bottom: Term, place: Place, notes: list[str] | None) -> Term:
    """A fraction. `notes` is None if it is written as one of entries, with `./`."""
    if notes is not None and not bottom.is_scalar:
        if bottom.kind == "matrix" and not (top.is_scalar and bottom.entrywise):
            raise Misfit(
                place,
                "cannot divide by {}",
                bottom,
                hint="Multiply by its inverse, or write ./ to divide entry by entry.",
            )
        if not top.is_scalar and scope.strict:
            raise Misfit(place, "cannot divide {} by {}", top, bottom, hint="To divide entry by entry, write ./.")
        notes.append(f"`{place.text}` is read as a division entry by entry.")
    scope.divisors.append(bottom)
    if top.kind == "matrix" and bottom.kind == "row" and not scope.strict:
        bottom = in_each_row(scope, bottom, top)
    term = entrywise(scope, place, "pair the entries of", build.div, top, bottom)
    return term.marked(top.entrywise or not bottom.is_scalar or notes is None)
