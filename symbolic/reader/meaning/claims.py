"""Statements: the sides of a relation have one shape."""

from __future__ import annotations

import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from symbolic.reader.grammar.claims import Argued, Related, Together
from symbolic.reader.grammar.declarations import ENTRYWISE
from symbolic.reader.grammar.syntax import Call, Factors, Literal, Raised, Syntax, Table, Terms, bare
from symbolic.reader.meaning import habits
from symbolic.reader.meaning.arithmetic import common_shape, in_place
from symbolic.reader.meaning.constants import constant, is_literal
from symbolic.reader.meaning.plans import A_MATRIX, ANYTHING, Misfit, Term, Want
from symbolic.reader.meaning.scope import Scope, rule
from symbolic.terms import claims
from symbolic.terms.claims import OPPOSITE, Claim, Order
from symbolic.terms.shapes import SCALAR

_DIGITS = re.compile(r"[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?")


def _and(*parts: Claim) -> Claim:
    return parts[0] if len(parts) == 1 else claims.And(parts)


@rule(Related)
def related(scope: Scope, syntax: Related, want: Want) -> Term:
    """One relation, or the `And` of a chain's relations in their order."""
    start = len(scope.mentions)
    of_matrices = any(sign not in (*OPPOSITE, "≈") for sign in syntax.relations)
    terms = in_place(scope, syntax.sides, A_MATRIX if of_matrices else ANYTHING)[0]
    array = next((term for term in terms if not term.is_scalar and not term.turned), None)
    if array:
        terms = [_like(term, side, array) for term, side in zip(terms, syntax.sides, strict=True)]
    links = [
        _rounded(scope, syntax.sides[k : k + 2], pair, start) if sign == "≈" else _relation(scope, sign, *pair, start)
        for k, (sign, pair) in enumerate(zip(syntax.relations, pairwise(terms), strict=True))
    ]
    return Term(SCALAR, syntax.place, _and, *links)


def _rounded(scope: Scope, sides: list[Syntax], terms: tuple[Term, Term], start: int) -> Term:
    """`a ≈ 0.33`: the digits are those of a, rounded or cut off. Of two such numbers, the coarser one counts."""
    shown = [k for k in (1, 0) if _edge(sides[k], 1)]
    if not shown:
        raise sides[1].place.error("≈ is judged only beside a number", "As in sqrt(2) ≈ 1.41.")
    k = min(shown, key=lambda k: sum(map(str.isdigit, sides[k].place.text)))
    value = terms[1 - k]
    low, high = (_like(scope.term(edge), edge, value) for way in (-1, 1) if (edge := _edge(sides[k], way)))
    negative = isinstance(bare(sides[k]), Terms)  # a whole unit further from 0 has other digits
    below = _relation(scope, "<" if negative else "<=", low, value, start)
    above = _relation(scope, "<" if value.is_scalar and not negative else "<=", value, high, start)
    return Term(SCALAR, sides[k].place, _and, below, above)


def _edge(syntax: Syntax, way: int, coarsest: Fraction | None = None) -> Syntax | None:
    """The least (-1) or the greatest (1) value that these digits may show, if they are only digits.

    Among the decimals of a table, a whole number has as many places as the shortest of them.
    """
    match syntax := bare(syntax):
        case Literal(place, value):
            written = Decimal(found[0] if (found := _DIGITS.search(place.text)) else 0)
            exponent = int(written.as_tuple().exponent)
            unit, is_share = Fraction(10) ** exponent, "%" in place.text
            while exponent == 0 and written and not is_share and Fraction(written) % (10 * unit) == 0:
                unit *= 10  # the zeros of 1500 hold places
            is_cut = way > 0 and not (unit > 1 and exponent == 0 and value < 10 * unit)  # 190 is not cut off to 100
            unit *= Fraction(1, 100) if is_share else 1
            unit = min(unit, coarsest or unit)
            return None if value % unit else Literal(place, value + unit * (1 if is_cut else Fraction(way, 2)))
        case Terms(place, [(negative, inner)]):
            return (edge := _edge(inner, -way if negative else way, coarsest)) and Terms(place, [(negative, edge)])
        case Factors(place, [(_, digits), (sign, Raised(base=ten) as power)]) if is_literal(ten, 10) and sign != "/":
            return (edge := _edge(digits, way)) and Factors(place, [("", edge), (sign, power)])
        case Raised(place, ten, exponent) if is_literal(ten, 10) and not any(map(str.isalpha, exponent.place.text)):
            return Factors(place, [("", Literal(place, Fraction(2) ** way)), ("", syntax)])
        case Table(place, rows, flat):
            places = min((len(digits) for digits in re.findall(r"[0-9]\.([0-9]+)", place.text)), default=0)
            coarsest = Fraction(1, 10**places) if places else None
            edges = [[edge for entry in row if (edge := _edge(entry, way, coarsest))] for row in rows]
            return Table(place, edges, flat) if list(map(len, edges)) == list(map(len, rows)) else None
        case Call(place, "transpose", [inner]):
            return (edge := _edge(inner, way)) and replace(syntax, arguments=[edge])
    return None


def _like(term: Term, written: Syntax, array: Term) -> Term:
    """A 0 takes the shape of the other side, and so does a list that may be a row or a column."""
    if is_literal(written, 0):
        return constant("zeros", array.shape, term.place)
    return term.turned if term.turned and term.turned.kind == array.kind else term


def _relation(scope: Scope, sign: Order, left: Term, right: Term, start: int) -> Term:
    place = left.place.to(right.place) if left.place.source == right.place.source else right.place
    rows, columns = common_shape(scope, [left, right], "compare")
    if sign in ENTRYWISE and columns == 1 and rows != 1:
        sign = ENTRYWISE[sign]
    if sign not in OPPOSITE and not scope.sizes.unify(rows, columns):
        raise Misfit(place, "only square matrices are ordered so, and not {}", left)
    if left.is_scalar != right.is_scalar:
        if sign not in ("<", "<=", ">", ">="):
            raise Misfit(place, "cannot compare {} and {}", left, right)
        scope.complain(habits.POINTLESS, start)
    elif not left.is_scalar and sign in ("<", "<=", ">", ">="):
        scope.complain(habits.POINTLESS, start)
    return Term(SCALAR, place, claims.Relation, sign, left, right)


@rule(Together)
def together(scope: Scope, syntax: Together, want: Want) -> Term:
    return Term(SCALAR, syntax.place, claims.all_of, *map(scope.term, syntax.parts))


@rule(Argued)
def argued(scope: Scope, syntax: Argued, want: Want) -> Term:
    """One implication or equivalence, or the `And` of those that a chain of arrows makes."""
    links = [
        Term(SCALAR, syntax.place, claims.Implies if arrow == "=>" else claims.iff, *pair)
        for arrow, pair in zip(syntax.arrows, pairwise(map(scope.term, syntax.parts)), strict=True)
    ]
    return Term(SCALAR, syntax.place, _and, *links)
