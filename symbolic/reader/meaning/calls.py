"""The shapes of built-in functions, bars and comparisons."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from symbolic.reader.grammar.syntax import (
    BASED,
    Bracket,
    Call,
    Comparison,
    Factors,
    Filled,
    Literal,
    Name,
    Raised,
    Syntax,
    Table,
    bare,
    descendants,
)
from symbolic.reader.lexing.source import MAX_POWER
from symbolic.reader.meaning import habits
from symbolic.reader.meaning.arithmetic import (
    BARE_ONES,
    divide,
    entrywise,
    from_the_left,
    in_place,
    inner_product,
    transposed,
)
from symbolic.reader.meaning.constants import has_dots, is_literal
from symbolic.reader.meaning.loops import membership, total_or_sum
from symbolic.reader.meaning.norms import norm
from symbolic.reader.meaning.plans import A_COLUMN, A_MATRIX, A_SCALAR, Misfit, Sized, Term, Want
from symbolic.reader.meaning.powers import OF_ENTRIES, square
from symbolic.reader.meaning.scope import Scope
from symbolic.terms import build, tree, walk
from symbolic.terms.binders import Extremum, Sense
from symbolic.terms.derived import Binomial, Factorial, Root, RowSoftmax, Stack
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.shapes import SCALAR, Dim
from symbolic.terms.tree import Node

_ARGUMENTS = {
    "frac": (2, 2),
    "inner": (2, 2),
    "dot": (2, 2),
    "outer": (2, 2),
    "solve": (2, 2),
    "norm": (1, 2),
    "binom": (2, 2),
    "max": (1, 50),
    "min": (1, 50),
    "diag": (1, 50),
}


def call(scope: Scope, syntax: Call, want: Want) -> Term:
    name, count = syntax.function, len(syntax.arguments)
    if name == "log" and BASED in syntax.option:
        *values, base = (Bracket(each.place, each, "{") for each in syntax.arguments)
        logs = [
            Call(syntax.place, name, [*values], syntax.option.removesuffix(BASED)),
            Call(syntax.place, name, [base]),
        ]
        return scope.term(Call(syntax.place, "frac", [*logs]), want)
    least, most = _ARGUMENTS.get(name, (1, 1))
    if not least <= count <= most:
        wanted = f"at most {most} arguments" if most > 2 else "one argument" if least == 1 else "two arguments"
        raise syntax.place.error(f"{name} takes {wanted}, and not {count}")
    return _RULES.get(name, _function)(scope, syntax, want)


def _slope(name: str, argument: Node) -> Node:
    return tree.Named(name + "'", FUNCTIONS[name].derivative(argument), (argument,), ())


def _function(scope: Scope, syntax: Call, want: Want) -> Term:
    written = bare(syntax.arguments[0])
    rate = syntax.function == "log" and isinstance(written, Name) and written.full in ("theta", "v")
    argument = scope.term(syntax.arguments[0], A_SCALAR if rate and want.kind != "column" else want)
    is_sigma = syntax.function == "sigmoid" and "sigmoid" not in syntax.place.text and not syntax.option
    is_open = is_sigma and scope.task.states and argument.kind == "column"
    if is_open and scope.choose("function called sigma", habits.either("sigmoid", "softmax", 2)) == "softmax":
        return Term(argument.shape, syntax.place, tree.Softmax, argument)
    return Term(
        argument.shape, syntax.place, _slope if syntax.option else tree.Apply, syntax.function, argument
    ).marked()


def _abbreviation(scope: Scope, syntax: Call, want: Want) -> Term:
    """A function that stands for other operations."""
    place, name, (first, *rest) = syntax.place, syntax.function, syntax.arguments
    if name == "solve":
        return scope.term(Factors(place, [("", Call(first.place, "inv", [first])), ("", rest[0])]), want)
    if name == "square":
        return scope.term(Raised(place, first, Literal(place, Fraction(2)), ".^"), want)
    cosine = _function(scope, Call(place, name.replace("sec", "cos"), [first]), want)
    return entrywise(scope, place, "pair", build.div, build.ONE, cosine)


def _array(scope: Scope, syntax: Syntax, want: Want) -> Term:
    """An argument that is usually no scalar."""
    start = len(scope.mentions)
    term = scope.term(syntax, want)
    if term.is_scalar:
        scope.complain(habits.POINTLESS, start)
    return term


def _is_array(scope: Scope, part: Syntax) -> bool:
    """Whether it is a name that a declaration, or else a capital letter, makes a vector or a matrix."""
    is_told = isinstance(part, Name) and (scope.is_declared(part.full) or habits.is_capital(part.stem))
    return is_told and not scope.term(part, Want()).is_scalar


def _is_inner_product(number: Syntax) -> bool:
    return any(isinstance(part, Call) and part.function in ("transpose", "inner") for part in descendants(number))


def _is_plain(part: Syntax) -> bool:
    """Whether it multiplies nothing, so that a number cannot have come from arrays."""
    return not isinstance(part, Factors | Call | Raised)


def _is_labelled(scope: Scope, power: Raised) -> bool:
    """Whether it is the `w^c` of a class c."""
    is_vector = isinstance(power.base, Name) and habits.is_vector(power.base) and not scope.is_declared(power.base.full)
    return is_vector and power.sign == "^" and isinstance(bare(power.exponent), Name)


def _transpose(scope: Scope, syntax: Call, want: Want) -> Term:
    written, place, start = bare(syntax.arguments[0]), syntax.place, len(scope.mentions)
    if syntax.option == "T" and (scope.is_declared("T") or "T" in scope.task.sizes):
        base = scope.term(syntax.arguments[0])
        if base.is_scalar:
            return entrywise(scope, place, "pair", tree.Power, base, scope.term(Name(place, "T")))
        return transposed(base, place)
    if isinstance(syntax.arguments[0], Literal):
        if not is_literal(written, 1):
            raise place.error("a number has no transpose", "A vector of ones is written ones.")
        scope.note(BARE_ONES)
        return transposed(scope.term(Filled(written.place, "ones", ())), place)
    is_twice = syntax.option == "'" and isinstance(inner := syntax.arguments[0], Call) and inner.option == "'"
    if is_twice and not any(_is_array(scope, part) for part in descendants(written)):
        raise place.error("it is not clear what these two primes stand for", "For a second derivative, write d^2/dx^2.")
    if isinstance(written, Raised) and _is_labelled(scope, written):
        raise written.place.error("this is transposed, and so is no power", "Put a label in brackets, as in w^{(c)}.")
    matrix = want.kind == "matrix" and not isinstance(written, Name)
    term = scope.term(syntax.arguments[0], want if matrix else A_COLUMN)
    if isinstance(written, Table) and written.flat and term.kind == "column":
        column = Term(term.shape, place, build.mul, term)
        column.turned = None if term.turned else transposed(term, place)
        return column
    if term.is_scalar and syntax.option == "'" and isinstance(written, Name) and scope.is_defined(written.full):
        name = written.full
        raise place.error(f"{name}' has no variable to differentiate by", f"Define {name}(x), or write grad_x({name}).")
    if term.is_scalar and not isinstance(written, Name) and not _is_inner_product(written):
        if syntax.option == "'":
            raise Misfit(place, "{} is transposed", term, hint="For a derivative, write d/dx.")
        if scope.task.states and scope.suspects(start) and all(_is_plain(part) for part in descendants(written)):
            raise Misfit(place, "{} is transposed", term, hint="Declare its shape.")
    if term.is_scalar and isinstance(written, Name) and scope.suspects(start):
        raise Misfit(place, "{} is transposed", term, hint="Declare its shape.")
    if term.is_scalar:
        scope.complain(habits.POINTLESS, start)
    return transposed(term, place)


def _fraction(scope: Scope, syntax: Call, want: Want) -> Term:
    start, notes = len(scope.mentions), list[str]()
    top, bottom = scope.term(syntax.arguments[0], want.softly), scope.term(syntax.arguments[1], A_SCALAR)
    term = divide(scope, top, bottom, syntax.place, notes)
    if notes:
        scope.notes += notes
        scope.complain(habits.LENIENT, start)
    return term


def _of_square(scope: Scope, syntax: Call, want: Want) -> Term:
    name, place = syntax.function, syntax.place
    term = scope.term(syntax.arguments[0], A_MATRIX)
    held = bare(syntax.arguments[0])
    if name == "tr" and term.kind == "matrix" and isinstance(held, Call) and held.function in ("exp", "log", "sqrt"):
        raise held.place.error(f"this may be the {held.function} of a matrix, which is not supported", OF_ENTRIES)
    square(scope, term, {"tr": "a trace", "inv": "an inverse"}.get(name, "a determinant"), place)
    if name == "inv":
        return (
            Term(SCALAR, place, build.power, term, -1)
            if term.is_scalar
            else Term(term.shape, place, tree.Inverse, term)
        )
    term = Term(SCALAR, place, tree.Trace if name == "tr" else tree.Det, term)
    return Term(SCALAR, place, tree.Apply, "log", term) if name == "logdet" else term


def _pseudo_inverse(scope: Scope, syntax: Call, want: Want) -> Term:
    term = scope.term(syntax.arguments[0])
    if term.is_scalar and syntax.option == "+":
        scope.note(f"`{syntax.place.text}` is read as a positive part, max(0, ...).")
        return Term(SCALAR, syntax.place, tree.Apply, "relu", term)
    return Term((term.shape[1], term.shape[0]), syntax.place, tree.PseudoInverse, term)


def _bars(scope: Scope, syntax: Call, want: Want) -> Term:
    written, place = syntax.arguments[0], syntax.place
    capital = isinstance(written, Name) and habits.is_capital(written.stem)
    term = scope.term(written, Want() if capital else want if want.kind in ("column", "matrix") else A_SCALAR)
    if isinstance(written, Name) and scope.is_subset(written.full):
        return Term(SCALAR, place, tree.Total, term)
    if term.kind == "matrix":
        if not scope.sizes.unify(*term.shape):
            raise Misfit(
                place,
                "bars round a matrix are its determinant, which {} lacks",
                term,
                hint="For its entries, write abs(A).",
            )
        return Term(SCALAR, place, tree.Det, term)
    if not term.is_scalar and scope.task.states and _is_length(scope, written):
        scope.note(f"`{place.text}` is read as a length.")
        return Term(SCALAR, place, tree.Norm, term, Fraction(2))
    if not term.is_scalar:
        scope.note(f"`{place.text}` is read as the absolute value of each entry. A length is written ||x||.")
    return Term(term.shape, place, tree.Apply, "abs", term).marked()


def _is_length(scope: Scope, vector: Syntax) -> bool:
    """Single bars round an arrow or a list of entries are a length. Round any other vector they may be one."""
    is_drawn = any(isinstance(part, Table) or getattr(part, "accent", "") == "vec" for part in descendants(vector))
    options = habits.either("length", "entries") if is_drawn else habits.either("entries", "length", 2)
    return scope.choose("bars round vectors", options) == "length"


def _counted(scope: Scope, syntax: Call, want: Want) -> Term:
    """A factorial or a binomial coefficient."""
    parts = [scope.term(argument, A_SCALAR) for argument in syntax.arguments]
    for part, written in zip(parts, map(bare, syntax.arguments), strict=True):
        if not part.is_scalar:
            raise Misfit(part.place, "a whole number must stand here, and not {}", part)
        if isinstance(written, Literal) and (written.value.denominator != 1 or written.value > MAX_POWER):
            raise written.place.error(f"a factorial is taken of a whole number up to {MAX_POWER:,}")
    return Term(SCALAR, syntax.place, Factorial if syntax.function == "factorial" else Binomial, *parts)


def _root(arg: Node, degree: int) -> Node:
    positive = isinstance(arg, tree.Symbol) and arg.has("positive")
    return build.power(arg, Fraction(1, degree)) if positive else Root(arg, degree)


def _odd_root(scope: Scope, syntax: Call, want: Want) -> Term:
    term = scope.term(syntax.arguments[0], A_SCALAR)
    if term.kind == "matrix":
        raise Misfit(syntax.place, "a root of {} is not supported", term)
    return Term(term.shape, syntax.place, _root, term, int(syntax.option or 3)).marked()


def _diag(scope: Scope, syntax: Call, want: Want) -> Term:
    first, *rest = written = syntax.arguments
    term = _array(scope, Table(syntax.place, [written], flat=True) if rest else first, A_COLUMN)
    if term.kind == "matrix" and (rest or (isinstance(first, Table) and first.flat)):
        raise Misfit(syntax.place, "diag takes a list of numbers, and not {}", term)
    if term.kind == "matrix":
        square(scope, term, "a diagonal", syntax.place)
        return Term((term.shape[0], 1), syntax.place, tree.Diagonal, term)
    side = term.shape[term.kind == "row"]
    return Term((side, side), syntax.place, tree.DiagMatrix, term)


def _of_vector(scope: Scope, syntax: Call, want: Want) -> Term:
    start = len(scope.mentions)
    term = _array(scope, syntax.arguments[0], A_COLUMN)
    if term.kind == "matrix" and syntax.function == "softmax":
        scope.complain(habits.LENIENT, start)
        scope.note("`{}` is read as the softmax of each row.", syntax.place)
        return Term(term.shape, syntax.place, RowSoftmax, term).marked()
    if term.kind == "matrix":
        raise Misfit(syntax.place, f"{syntax.function} takes a vector, and not {{}}", term)
    if syntax.function == "softmax":
        return Term(term.shape, syntax.place, tree.Softmax, term)
    return Term(SCALAR, syntax.place, tree.LogSumExp, term)


def _sum(scope: Scope, syntax: Call, want: Want) -> Term:
    return total_or_sum(scope, syntax.arguments[0], syntax.place)


def _average(total: Node, rows: Dim, columns: Dim) -> Node:
    return build.div(total, build.mul(build.size(rows), build.size(columns)))


def _mean(scope: Scope, syntax: Call, want: Want) -> Term:
    scope.summing += 1
    term = _array(scope, syntax.arguments[0], A_COLUMN)
    scope.summing -= 1
    if term.is_scalar:
        raise Misfit(syntax.place, "mean takes a vector, and not {}", term, hint="Over samples, write (1/n) sum_i.")
    return Term(SCALAR, syntax.place, _average, Term(SCALAR, syntax.place, tree.Total, term), *map(Sized, term.shape))


def _best_entry(sense: Sense, vector: Node) -> Node:
    if isinstance(vector, Stack):
        return Extremum(vector.body, vector.index, sense, ())
    index = walk.fresh_index(vector.shape[vector.shape[0] == 1], vector)
    return Extremum(build.entry(vector, index), index, sense, ())


def _of_entries(scope: Scope, syntax: Call, written: Syntax) -> Term:
    vector = scope.term(written, A_COLUMN)
    if vector.kind not in ("column", "row"):
        raise Misfit(syntax.place, f"{syntax.function} takes a vector or two arguments, and not {{}}", vector)
    return Term(SCALAR, syntax.place, _best_entry, syntax.function, vector)


def _extreme(scope: Scope, syntax: Call, want: Want) -> Term:
    listed = [each for each in syntax.arguments if len(syntax.arguments) == 1 or has_dots(each)]
    others = in_place(scope, [each for each in syntax.arguments if each not in listed], want)[0]
    first, *rest = [*others, *(_of_entries(scope, syntax, each) for each in listed)]
    for other in rest:
        first = entrywise(scope, syntax.place, "compare", tree.Extreme, syntax.function, first, other)
    return first


def _pair(scope: Scope, syntax: Call, want: Want) -> Term:
    left, right = (_array(scope, argument, A_COLUMN) for argument in syntax.arguments)
    place, sizes = syntax.place, scope.sizes
    if syntax.function == "outer":
        if left.kind != "column" or right.kind != "column":
            raise Misfit(place, "cannot take the outer product of {} and {}", left, right)
        return Term((left.shape[0], right.shape[0]), place, build.mul, left, transposed(right, place))
    if syntax.function == "dot" and left.kind == "matrix" and sizes.unify(left.shape[1], right.shape[0]):
        if right.kind == "matrix":
            scope.note(f"`{place.text}` is read as the matrix product.")
        return Term((left.shape[0], right.shape[1]), place, build.mul, left, right)
    if syntax.function == "dot" and (product := from_the_left(scope, left, right, place)):
        return product
    if syntax.function == "inner" and left.kind == "matrix" and sizes.match(left.shape, right.shape):
        return Term(SCALAR, place, tree.Trace, Term((left.shape[1], right.shape[1]), place, build.dot, left, right))
    return inner_product(scope, left, right, place)


def comparison(scope: Scope, syntax: Comparison, want: Want) -> Term:
    if syntax.relations in (["in"], ["notin"]):
        return membership(scope, syntax)
    if not {"in", "notin"}.isdisjoint(syntax.relations):
        raise syntax.place.error("a membership cannot be part of a chain")
    sides = in_place(scope, syntax.sides, want)[0]
    letters = [side.full for side in syntax.sides if isinstance(side, Name) and scope.is_index(side.full)]
    if len(letters) == 2:
        scope.likely.append((scope.index(letters[0], syntax.place).size, scope.index(letters[1], syntax.place).size))
    links = [
        entrywise(scope, syntax.place, "compare", tree.Indicator, relation, left, right)
        for relation, left, right in zip(syntax.relations, sides, sides[1:], strict=False)
    ]
    return links[0] if len(links) == 1 else entrywise(scope, syntax.place, "compare", build.hadamard, *links)


_RULES: dict[str, Callable[[Scope, Call, Want], Term]] = {
    **dict.fromkeys(("tr", "det", "logdet", "inv"), _of_square),
    **dict.fromkeys(("softmax", "logsumexp"), _of_vector),
    **dict.fromkeys(("inner", "dot", "outer"), _pair),
    **dict.fromkeys(("max", "min"), _extreme),
    **dict.fromkeys(("solve", "square", "sec", "sech"), _abbreviation),
    "transpose": _transpose,
    "frac": _fraction,
    "pinv": _pseudo_inverse,
    "bars": _bars,
    "norm": norm,
    "factorial": _counted,
    "binom": _counted,
    "cbrt": _odd_root,
    "diag": _diag,
    "sum": _sum,
    "mean": _mean,
}
