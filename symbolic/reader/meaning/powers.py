"""The shapes of powers: of a number, of each entry, and of a matrix."""

from __future__ import annotations

from fractions import Fraction

from symbolic.reader.grammar.counts import of_syntax
from symbolic.reader.grammar.patterns import essence
from symbolic.reader.grammar.syntax import Call, Literal, Name, Raised, Syntax, Terms, bare, descendants
from symbolic.reader.lexing.source import MAX_POWER, Place
from symbolic.reader.meaning import habits
from symbolic.reader.meaning.arithmetic import entrywise
from symbolic.reader.meaning.lookup import is_euler
from symbolic.reader.meaning.plans import A_SCALAR, Misfit, Term, Want
from symbolic.reader.meaning.scope import Scope
from symbolic.reader.meaning.scripts import is_count, number
from symbolic.terms import build, tree
from symbolic.terms.derived import RepeatedProduct
from symbolic.terms.tree import Node

OF_ENTRIES = "To apply the function to each entry, give that matrix a name, as in B = exp(A)."
_POWERED = ("A", "B", "D", "H", "M", "P", "Q", "Lambda")


def _whole_number(syntax: Syntax) -> Fraction | None:
    syntax = bare(syntax)
    if isinstance(syntax, Terms) and len(syntax.terms) == 1:
        value = _whole_number(syntax.terms[0][1])
        return value and -value
    return syntax.value if isinstance(syntax, Literal) and syntax.value.denominator == 1 else None


def _matrix_power(matrix: Node, exponent: int) -> Node:
    base = tree.Inverse(matrix) if exponent < 0 else matrix
    return (
        tree.MatrixPower(base, abs(exponent))
        if abs(exponent) > 1
        else base
        if exponent
        else build.identity(base.shape[0])
    )


def _counts_factors(scope: Scope, syntax: Raised) -> bool:
    """Whether the k of `A^k` is surely a power. Over an undeclared matrix it may as well name a layer or a step."""
    count, base = of_syntax(syntax.exponent), bare(syntax.base)
    if not count or count.number < -1:
        return False
    if any(k != 1 or not (letter in "KN" or is_count(scope, letter)) for letter, k in count.letters):
        return False
    if not isinstance(base, Name) or (base.full in _POWERED and {letter for letter, _ in count.letters} <= {*"kmnKN"}):
        return True
    known = scope.glossary.symbols.get(base.full) or scope.given.declared.get(base.full)
    is_square = bool(known and (known.properties or (known.shape and known.shape[0] == known.shape[1])))
    return scope.is_defined(base.full) or (is_square and base.full not in scope.glossary.inferred and base.stem != "W")


def _of_negative(syntax: Raised) -> Syntax | None:
    """`(-8)^{2/3}` as a power of an odd root."""
    written = bare(syntax.base)
    if not (isinstance(written, Terms) and len(written.terms) == 1 and isinstance(written.terms[0][1], Literal)):
        return None
    match bare(syntax.exponent):
        case Terms(terms=[(True, size)]) if isinstance(value := essence(size), Fraction):
            power: object = -value
        case other:
            power = essence(other)
    if not (isinstance(power, Fraction) and power.denominator in range(3, MAX_POWER, 2)):
        return None
    root = Call(syntax.place, "cbrt", [syntax.base], str(power.denominator))
    top = Literal(syntax.exponent.place, Fraction(power.numerator))
    return root if top.value == 1 else Raised(syntax.place, root, top, "^")


def _multiplies(scope: Scope, syntax: Raised) -> bool:
    """Whether an `e^{t A}` with one declared matrix in it stands in a product, before another factor."""
    is_factor = syntax in scope.task.leading
    names = [part for part in descendants(syntax.exponent) if isinstance(part, Name)]
    return is_factor and [name.full in scope.given.declared for name in names if habits.is_capital(name.stem)] == [True]


def _is_totalled(scope: Scope, syntax: Raised) -> bool:
    """Whether a question adds up all the entries of this power, as `mean((W X - Y)^2)` does."""
    calls = (part for part in scope.task.parts if isinstance(part, Call) and part.function in ("sum", "mean"))
    return not scope.strict and not scope.task.states and any(bare(call.arguments[0]) is syntax for call in calls)


def square(scope: Scope, term: Term, what: str, place: Place) -> None:
    if not scope.sizes.unify(*term.shape):
        hint = "For the pseudo-inverse, write pinv(A)." if what == "an inverse" and term.kind == "matrix" else ""
        raise Misfit(place, f"only a square matrix has {what}, and not {{}}", term, hint=hint)


def raised(scope: Scope, syntax: Raised, want: Want) -> Term:
    place, written, start = syntax.place, bare(syntax.base), len(scope.mentions)
    if isinstance(syntax.base, Name) and is_euler(scope, syntax.base):
        exponent = scope.term(syntax.exponent, want if want.kind == "column" else A_SCALAR)
        if exponent.kind == "matrix" and _multiplies(scope, syntax) and scope.sizes.could(*exponent.shape):
            raise place.error("this may be the exponential of a matrix, which is not supported", OF_ENTRIES)
        return entrywise(scope, place, "pair", tree.Apply, "exp", exponent)
    if (root := _of_negative(syntax)) is not None:
        return scope.term(root, want)
    capital = isinstance(written, Name) and habits.is_capital(written.stem)
    base = scope.term(syntax.base, want.softly if syntax.sign == ".^" or capital else A_SCALAR)
    if base.kind == "matrix" and syntax.sign == "^":
        whole = _whole_number(syntax.exponent)
        if whole == 2 and _is_totalled(scope, syntax):
            scope.note(f"`{place.text}` is read as a power of each entry.")
            return entrywise(scope, place, "pair the entries of", tree.Power, base, scope.term(syntax.exponent))
        if whole is None and _counts_factors(scope, syntax):
            scope.complain(habits.POINTLESS, start)
            square(scope, base, "powers", place)
            return Term(base.shape, place, RepeatedProduct, base, number(scope, str(of_syntax(syntax.exponent)), place))
        if whole is None:
            hint = "For a transpose, write ^T; for a power of each entry, .^."
            raise Misfit(place, "a power of {} is supported only if it is a whole number", base, hint=hint)
        if abs(whole) > MAX_POWER:
            raise place.error(f"this power is too large: the limit of an exponent is {MAX_POWER:,}")
        square(scope, base, "an inverse" if whole == -1 else "powers", place)
        return Term(base.shape, place, _matrix_power, base, int(whole))
    exponent = scope.term(syntax.exponent, Want("scalar", syntax.sign != ".^"))
    if base.kind == "matrix" and syntax.sign == "**":
        raise Misfit(
            place,
            "** has two meanings for {}",
            base,
            hint="Write ^ for the matrix power, or .^ for a power of each entry.",
        )
    if syntax.sign == "^" and not base.is_scalar:
        if not (isinstance(written, Call) and base.entrywise) and (scope.strict or not scope.summing):
            hint = "Write ||x||^2 or x^T x for a squared length, and x .^ 2 for the square of each entry."
            raise Misfit(place, "{} has no powers", base, hint=hint)
        scope.note(f"`{place.text}` is read as a power of each entry.")
    if syntax.sign in ("^", "**") and not (base.is_scalar and exponent.is_scalar) and not scope.summing:
        scope.complain(habits.LENIENT, start)
    return entrywise(scope, place, "pair the entries of", tree.Power, base, exponent)
