"""Derivatives of a function that has only a name, by one of its arguments."""

from __future__ import annotations

from itertools import product

from symbolic.reader.grammar.patterns import essence
from symbolic.reader.grammar.syntax import (
    Literal,
    Name,
    Slope,
    Subscripted,
    Syntax,
    Use,
    bare,
    descendants,
    letter_of,
)
from symbolic.reader.lexing.source import MAX_CASES
from symbolic.reader.meaning.arithmetic import transposed
from symbolic.reader.meaning.dependents import name_in
from symbolic.reader.meaning.entries import select
from symbolic.reader.meaning.functions import call, with_parameters
from symbolic.reader.meaning.habits import FEATURE_MAPS, KERNELS
from symbolic.reader.meaning.plans import A_SCALAR, Misfit, Term
from symbolic.reader.meaning.scope import Scope
from symbolic.reader.meaning.uses import is_defined_function
from symbolic.terms import tree


def doubt_calls(scope: Scope, body: Syntax, written: Syntax, held: set[str]) -> None:
    """A model `f(x)` may depend on its weights without showing them. `held` has the names that the body uses."""
    variable = name_in(written)
    if variable is None:
        return
    for use in descendants(body):
        if (
            not isinstance(use, Use)
            or use.name.full not in scope.inferred
            or use.name.stem in (*FEATURE_MAPS, *KERNELS)
        ):
            continue
        if not any(letter_of(name).lower() == letter_of(variable.stem).lower() for name in held):
            cause = f"nothing says how {use.name.full} depends on {variable.full}"
            raise use.place.error(cause, "Define it, or write that among its arguments.")
        names = [part for each in use.arguments for part in descendants(each) if isinstance(part, Name)]
        if not any(name.stem == variable.stem or scope.is_defined(name.full) for name in names):
            scope.opaque.add(use.name.full)


def by_argument(scope: Scope, syntax: Slope, use: Use) -> Term | None:
    """`\\nabla f(x + t v)`: the gradient of a function that has only a name, if it is taken at its arguments."""
    place, variable, written = syntax.place, name_in(syntax.variable), use.arguments
    part = bare(syntax.variable) if syntax.variable else None
    whole, lower = (part.base, part.lower) if isinstance(part, Subscripted) else (part, ())
    if whole and not isinstance(bare(whole), Name | Literal):  # `d f(A z) / d (A z)_k`
        same = [k for k, each in enumerate(written) if essence(each) == essence(whole)]
        if len(same) == 1:
            term = call(scope, use, by=(same[0],) * syntax.order).at(place)
            return select(scope, term, lower * syntax.order, place) if lower else term
    by = syntax.variable.name if isinstance(syntax.variable, Use) else variable
    inner = [k for k, each in enumerate(written) if isinstance(each, Use) and by and each.name.full == by.full]
    if len(inner) == 1 and by and not scope.is_defined(by.full):  # `d L(f(x), y) / df`
        return call(scope, use, by=(inner[0],) * syntax.order).at(place)
    if not written or not (variable or isinstance(syntax.variable, Literal | None)):
        return None
    held = [[part for part in descendants(argument) if isinstance(part, Name)] for argument in written]
    entry: tuple[str, ...] = ()
    if isinstance(syntax.variable, Literal):
        found = [k for k in range(len(written)) if k + 1 == syntax.variable.value]
    elif variable is None and with_parameters(scope, use).name.lower in (("theta",), ("w",)):
        found = [-1]  # the subscript
    elif variable is None:
        found = [k for k, names in enumerate(held) if any(name.full in ("theta", "w", "beta") for name in names)]
        if len(written) > 1 and not found and syntax.order < 3:
            return _all_partials(scope, syntax, use)
    elif syntax.arguments and len(written) == 1 and not variable.scripts:
        found = [0]
    else:
        names = [name for each in held for name in each]
        if any(
            name.full in (variable.full, variable.stem) or name.full in scope.dependents or scope.is_defined(name.full)
            for name in names
        ):
            return None
        found = [k for k, each in enumerate(held) if any(letter_of(name.stem) == variable.stem for name in each)]
        if found and variable.scripts:
            return None
        entry = variable.lower
        found = found or [k for k, letter in enumerate("xyz"[: len(written)]) if letter == variable.stem]
        if not found or variable.upper or (use.name.full in scope.given.functions and scope.is_declared(variable.stem)):
            return None
    if len(written) > 1 and len(found) != 1:
        raise place.error("this gradient must name its variable", f"As in \\nabla_{{{written[0].place.text}}}.")
    term = call(scope, use, by=(found[0] if found else 0,) * syntax.order).at(place)
    if entry:
        return select(scope, term, entry * syntax.order, place)
    return transposed(term, place) if syntax.kind == "jac" and term.kind == "column" else term


def by_numbers(scope: Scope, syntax: Slope) -> Term | None:
    """`\\nabla_2 \\nabla_1 k(x, z)`: derivatives by the arguments with these numbers."""
    body: Syntax = syntax
    by: list[int] = []
    while isinstance(body, Slope) and isinstance(body.variable, Literal) and not body.at:
        by += [int(body.variable.value) - 1] * body.order
        body = bare(body.body)
    if len(set(by)) < 2 or not isinstance(body, Use) or is_defined_function(scope, body.name):
        return None
    if not all(0 <= k < len(body.arguments) for k in by):
        raise syntax.place.error(f"{body.name.full} has no argument with this number")
    term = call(scope, body, by=tuple(by)).at(syntax.place)
    if by == sorted(by, reverse=True) or term.is_scalar:
        return term
    if len(by) > 2 or not scope.term(body).is_scalar:
        raise syntax.place.error("derivatives by several arguments are written with the highest number first")
    return transposed(term, syntax.place) if term.kind == "matrix" else term


def _all_partials(scope: Scope, syntax: Slope, use: Use) -> Term:
    """The gradient or the Hessian of a function of several numbers."""
    place, count = syntax.place, len(use.arguments)
    call(scope, use, A_SCALAR)
    entries = [call(scope, use, by=by) for by in product(range(min(count, MAX_CASES)), repeat=syntax.order)]
    if count > MAX_CASES or not all(entry.is_scalar for entry in entries):
        raise Misfit(place, "this gradient must name its variable", hint="As in \\nabla_x.")
    width = count ** (syntax.order - 1)
    return Term((count, width), place, lambda *parts: tree.Block(parts, width), *entries)
