"""Functions that have only a name. What is not declared of their shapes is learned from their first use."""

from __future__ import annotations

from symbolic.reader.grammar.syntax import Name, Syntax, Use, letter_of
from symbolic.reader.lexing.source import Place
from symbolic.reader.meaning import habits
from symbolic.reader.meaning.plans import ANYTHING, Misfit, Sized, Term, Want
from symbolic.reader.meaning.scope import Function, Scope
from symbolic.reader.meaning.sizes import Form
from symbolic.terms.calls import Call, FunctionSymbol
from symbolic.terms.shapes import SCALAR
from symbolic.terms.tree import Node


def known_function(scope: Scope, full: str, place: Place) -> Function | None:
    """The function with this name, if its shapes are settled."""
    if full not in scope.functions and (old := scope.glossary.functions.get(full)):
        scope.functions[full] = Function(full, old.takes, old.gives, place, old.style, old.properties)
    scope.mentions.append(f"value of {full}")
    return scope.functions.get(full)


def function_named(scope: Scope, name: Name) -> Term:
    """The function itself. One that is never called takes a vector to a number."""
    function = known_function(scope, name.full, name.place)
    return (function or _new(scope, name, [(scope.sizes.new("n"), 1)], SCALAR)).term


def _new(scope: Scope, name: Name, takes: list[Form], gives: Form) -> Function:
    scope.inferred.add(name.full)
    scope.spell(name.full, name)
    function = Function(name.full, tuple(takes), gives, name.place, "function", frozenset())
    scope.functions[name.full] = function
    return function


def _first_use(scope: Scope, name: Name, arguments: list[Term], want: Want, primes: int, sloped: bool) -> Function:
    takes = [argument.shape for argument in arguments]
    arrays = len(arguments) == 1 and not arguments[0].is_scalar
    kind = scope.choose(f"value of {name.full}", habits.values(name, want, arrays, primes, sloped))
    if kind == "each":
        return _new(scope, name, [SCALAR], SCALAR)
    return _new(scope, name, takes, habits.new_shape(letter_of(name.full), kind, scope.sizes))


def _arguments(scope: Scope, name: Name, written: list[Syntax], want: Want, primes: int) -> list[Term]:
    function = known_function(scope, name.full, name.place)
    if function is None:
        return [scope.term(argument, habits.argument(name, want, primes)) for argument in written]
    if len(written) != len(function.takes):
        count = len(function.takes)
        raise name.place.error(f"{name.full} takes {count} argument{'s' * (count != 1)}, and not {len(written)}")
    wants = [Want(Term(shape, name.place, Call).kind, True) for shape in function.takes]
    if function.is_entrywise and want.kind in ("column", "matrix"):
        wants = [want.softly]
    return [scope.term(argument, wanted) for argument, wanted in zip(written, wants, strict=True)]


def call(scope: Scope, syntax: Use, want: Want = ANYTHING, by: int | None = None, order: int = 0) -> Term:
    """`f(x)` or `g'(z)`, or with `order` the gradient or Hessian of f by its argument `by`, at these arguments."""
    name, place, primes = syntax.name, syntax.place, syntax.primes
    if not syntax.arguments:
        raise place.error(f"{name.full} is a function, and has no argument here", f"Write {place.text}(x).")
    arguments = _arguments(scope, name, syntax.arguments, want, primes)
    function = known_function(scope, name.full, place) or _first_use(scope, name, arguments, want, primes, order > 0)
    if len(arguments) != len(function.takes) or (primes and len(arguments) > 1):
        raise place.error(f"it is not clear which arguments {name.full} takes here")
    orders = tuple(primes + order * (k == by) for k in range(len(arguments)))
    if function.is_entrywise:
        if order and not arguments[0].is_scalar:
            raise Misfit(place, f"{name.full} takes a number, so it has no gradient at {{}}", arguments[0])
        return Term(arguments[0].shape, place, _call, orders, function.term, *arguments).marked()
    shape = function.gives
    for k, (argument, wanted) in enumerate(zip(arguments, function.takes, strict=True)):
        if argument.turned and argument.turned.kind == Term(wanted, place, Call).kind:
            arguments[k] = argument = argument.turned
        if not scope.sizes.match(wanted, argument.shape):
            cause = f"{name.full} takes a value of size {{}} x {{}}, and not {{}}"
            raise Misfit(argument.place, cause, *map(Sized, wanted), argument)
        shape = slope_shape(Term(shape, name.place, Call), argument, orders[k], place)
    return Term(shape, place, _call, orders, function.term, *arguments)


def _call(orders: tuple[int, ...], function: FunctionSymbol, *arguments: Node) -> Node:
    return Call(function, arguments, orders)


def slope_shape(body: Term, variable: Term, order: int, place: Place) -> Form:
    """The shape of a gradient, Jacobian or Hessian."""
    shape, by = body.shape, variable.shape
    for _ in range(order):
        if SCALAR in (shape, by):
            shape = by if shape == SCALAR else shape
        elif 1 not in shape or 1 not in by:
            hint = "Differentiate a scalar, such as a trace or one entry, or differentiate by one entry."
            raise Misfit(place, "this derivative of {} by {} needs three or more indices", body, variable, hint=hint)
        else:
            shape = shape[shape[0] == 1], by[by[0] == 1]
    return shape
