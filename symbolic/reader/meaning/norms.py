"""Which norm a subscript names."""

from __future__ import annotations

import re
from fractions import Fraction

from symbolic.reader.grammar.syntax import Call, Factors, Infinite, Literal, Name, bare
from symbolic.reader.meaning import habits
from symbolic.reader.meaning.plans import A_COLUMN, A_MATRIX, A_SCALAR, Misfit, Term, Want
from symbolic.reader.meaning.scope import Scope
from symbolic.terms import build, tree
from symbolic.terms.derived import MaxNorm, PowerNorm, SpectralNorm
from symbolic.terms.shapes import SCALAR

_NUMBER = re.compile(r"\d{1,3}(\.\d{1,3}|/[1-9]\d{0,2})?")
_HINT = "The norms are ||x||_p for p >= 1, ||x||_inf, ||A||_F and the spectral norm ||A||_2."


def _order(syntax: Call) -> str:
    if len(syntax.arguments) == 1:
        return re.sub(r"^(L|l|ell)[_^]?(?=.)|[{}]", "", syntax.option)
    written = bare(syntax.arguments[1])
    text = str(written.value) if isinstance(written, Literal) else written.place.text.strip("'\"")
    return "∞" if isinstance(written, Infinite) else text


def _two_is_frobenius(scope: Scope) -> bool:
    """Nobody who writes `_F` means that by `_2` as well."""
    norms = [part for part in scope.task.parts if isinstance(part, Call) and part.function == "norm"]
    spelled = any(_order(each).lower() in ("f", "fro") for each in norms)
    return not spelled and scope.choose("2-norm", habits.either("spectral", "F")) == "F"


def norm(scope: Scope, syntax: Call, want: Want) -> Term:
    place, order, start = syntax.place, _order(syntax), len(scope.mentions)
    frobenius, spectral = order.lower() in ("f", "fro"), order in ("op", "spec")
    weight = order.removesuffix("^-1")
    if not frobenius and (weight in ("Sigma", "Lambda") or (len(weight) == 1 and weight.isupper())):
        return _weighted(scope, syntax, Name(place, weight), weight != order)
    numeric = _NUMBER.fullmatch(order) and (Fraction(order) >= 1 or order == "0")
    if order and not (frobenius or spectral or numeric or order in ("∞", "p", "q")):
        raise place.error("this norm is not supported", _HINT)
    term = scope.term(syntax.arguments[0], A_MATRIX if frobenius or spectral else A_COLUMN)
    if term.is_scalar:
        scope.complain(habits.POINTLESS, start)
    if order == "0":
        return Term(SCALAR, place, tree.Total, Term(term.shape, place, tree.Indicator, "!=", term, build.ZERO))
    if term.kind == "matrix" and order in ("p", "q"):
        raise Misfit(place, f"the {order}-norm of {{}} is not supported", term, hint=_HINT)
    if order in ("p", "q"):
        return Term(SCALAR, place, PowerNorm, term, scope.term(Name(place, order), A_SCALAR))
    if term.kind == "matrix" and order == "2" and _two_is_frobenius(scope):
        scope.complain(habits.POINTLESS, start)
    elif term.kind == "matrix" and (spectral or order in ("2", "∞")):
        scope.complain(0 if spectral else habits.POINTLESS, start)
        if order == "∞":
            scope.note("`{}` is read as the largest absolute row sum.", place)
        elif not spectral:
            scope.note("`{}` is read as the spectral norm. The Frobenius norm is written with _F.", place)
        return Term(SCALAR, place, MaxNorm if order == "∞" else SpectralNorm, term)
    if order == "∞":
        return Term(SCALAR, place, MaxNorm, term)
    if term.kind == "matrix" and order == "1" and scope.choose("1-norm", habits.either("all", "columns")) == "columns":
        scope.note("`{}` is read as the largest absolute column sum.", place)
        return Term(SCALAR, place, MaxNorm, Term(term.shape[::-1], place, build.transpose, term))
    value = Fraction(order if numeric else 2)
    if term.kind == "matrix" and not frobenius:
        reading = f"the {value}-norm of all entries." if value != 2 else "the Frobenius norm."
        scope.note("`{}` is read as " + reading, place)
    return Term(SCALAR, place, tree.Norm, term, value)


def _weighted(scope: Scope, syntax: Call, weight: Name, inverse: bool) -> Term:
    """`||x||_A`, for a known matrix A."""
    place, vector = syntax.place, syntax.arguments[0]
    if not scope.is_known(weight.full) or scope.term(weight).kind != "matrix":
        raise place.error("this norm is not supported", f"For sqrt(x^T {weight.full} x), declare the matrix. {_HINT}")
    middle = Call(place, "inv", [weight]) if inverse else weight
    scope.note("`{}` is read as a length weighted by {}.", place, weight.full)
    return scope.term(
        Call(place, "sqrt", [Call(place, "inner", [vector, Factors(place, [("", middle), ("", vector)])])])
    )
