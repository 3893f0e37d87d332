"""A definition in use: its arguments and indices put into its body."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from symbolic.reader.grammar.syntax import Name, Use, spell
from symbolic.reader.lexing.source import Place
from symbolic.reader.meaning.dependents import dependent
from symbolic.reader.meaning.entries import positions
from symbolic.reader.meaning.functions import call
from symbolic.reader.meaning.habits import is_capital
from symbolic.reader.meaning.plans import A_COLUMN, ANYTHING, Misfit, Sized, Term, Want
from symbolic.reader.meaning.scope import Meaning, Scope
from symbolic.terms import build, tree, walk
from symbolic.terms.derived import Stack
from symbolic.terms.shapes import ShapeError
from symbolic.terms.tree import Derivative, Named, Node

_ENTRYWISE = (tree.Add, tree.Div, tree.Power, tree.Apply, tree.Extreme, tree.Indicator)


def named(
    scope: Scope, full: str, meaning: Meaning, place: Place, arguments: list[Term], subscripts: list[Term]
) -> Term:
    """`r`, `J(v)` or `z_j`."""
    for index in meaning.free:
        if not scope.sizes.unify(here := scope.index(index.letter, place).size, index.size):
            raise Misfit(
                place, f"{index.letter} runs to {{}} here, but to {{}} in {full}", Sized(here), Sized(index.size)
            )
    if arguments and len(arguments) != len(meaning.parameters):
        raise place.error(f"{full} takes {len(meaning.parameters)} argument{'s' * (len(meaning.parameters) != 1)}")
    shape, body = meaning.body.shape, meaning.body
    for parameter, argument in zip(meaning.parameters, arguments, strict=False):
        if parameter.is_scalar and not argument.is_scalar and body.is_scalar:
            if shape != body.shape and not scope.sizes.match(shape, argument.shape):
                raise Misfit(argument.place, f"the arguments of {full} differ in shape")
            shape = argument.shape
        elif not scope.sizes.match(parameter.shape, argument.shape):
            raise Misfit(argument.place, f"{full} takes {{}}, and not {{}}", parameter, argument)
    old = [*meaning.parameters[: len(arguments)], *(index.term for index in meaning.indices)]
    term = Term(shape, place, _instance, full, len(arguments), body, *old, *arguments, *subscripts)
    return term.marked(body.entrywise or shape != body.shape)


def is_defined_function(scope: Scope, name: Name) -> bool:
    return scope.is_defined(name.full) or (scope.is_indexed(name.stem) and bool(name.lower))


def _with_primes(scope: Scope, syntax: Use) -> Use:
    """`f^{(3)}(x)` is a third derivative, if f itself is a function and `f^{(3)}` is none."""
    name, plain = syntax.name, replace(syntax.name, upper="", power=None)
    if name.upper not in tuple("123456") or syntax.primes or len(syntax.arguments) != 1:
        return syntax
    if scope.is_declared(name.full) or name.full in (*scope.given.functions, *scope.glossary.functions):
        return syntax
    primed = any(use.name.full == plain.full and use.primes for use in scope.task.uses)
    sloped = any(isinstance(s.body, Use) and s.body.name.full == plain.full and s.order > 1 for s in scope.task.slopes)
    defined = scope.given.defined.get(plain.full)
    layered = defined and any(other.stem == name.stem for other in defined.body.names)
    known = (scope.is_defined(plain.full) and not layered) or plain.full in scope.given.functions
    return replace(syntax, name=plain, primes=int(name.upper)) if primed or sloped or known else syntax


def use(scope: Scope, syntax: Use, want: Want) -> Term:
    """A function at its arguments."""
    syntax = _with_primes(scope, syntax)
    name, place = syntax.name, syntax.place
    full = name.full if scope.is_defined(name.full) else name.stem
    if not is_defined_function(scope, name):
        return call(scope, syntax, want)
    meaning = scope.meaning(full, name.place)
    subscripts = positions(scope, full, name.lower, place) if meaning.indices else []
    wants = [Want(parameter.kind, not parameter.is_scalar) for parameter in meaning.parameters]
    arguments = [
        scope.term(argument, wants[k] if k < len(wants) else ANYTHING) for k, argument in enumerate(syntax.arguments)
    ]
    if syntax.primes:
        if not meaning.parameters:
            raise place.error(f"{full} is defined without arguments, so it has no derivative at a point")
        parameter, body = meaning.parameters[0], meaning.body
        for _ in range(syntax.primes - 2 if parameter.is_scalar and body.is_scalar else 0):
            body = Term(body.shape, place, tree.Derivative, body, parameter, 1, None)
        beyond = syntax.primes > 2 and not parameter.is_scalar
        if len(meaning.parameters) > 1 or beyond or not body.is_scalar or parameter.kind == "matrix":
            cause = "a prime is read on a scalar function of one argument"
            raise Misfit(place, cause, hint="Write grad_x(f), or (f(x))^T.")
        rows = parameter.shape[0]
        slope = Term(
            (rows, rows if syntax.primes > 1 else 1),
            place,
            tree.Derivative,
            body,
            parameter,
            min(syntax.primes, 2),
            None,
        )
        meaning = replace(meaning, body=slope)
        arguments = arguments or [parameter]
        if parameter.is_scalar and not arguments[0].is_scalar:
            if syntax.primes > 2:
                raise Misfit(place, "this derivative is taken only at a number, and not at {}", arguments[0])
            each = partial(_entrywise_slope, full + "'" * syntax.primes)
            return Term(arguments[0].shape, place, each, slope, arguments[0])
    return named(scope, full + "'" * syntax.primes, meaning, place, arguments, subscripts)


def _entrywise_slope(name: str, slope: Node, argument: Node) -> Node:
    """A scalar function's derivative at each entry, which is the gradient of the sum of its values."""
    assert isinstance(slope, tree.Derivative) and isinstance(slope.variable, tree.Symbol)
    taken = {symbol.name for symbol in walk.symbols(slope, argument)}
    whole = build.symbol(next(n for n in ("u", "v", "t", "u_0") if n not in taken), *argument.shape)
    body = instantiate(slope.arg, {slope.variable: whole})
    for left in reversed(range(slope.order)):
        body = tree.Derivative(tree.Total(body), whole, 1, None if left else argument)
    return Named(name, body, (argument,), ())


def _instance(name: str, count: int, body: Node, *parts: Node) -> Node:
    old, new = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    return Named(name, instantiate(body, dict(zip(old, new, strict=True))), new[:count], new[count:])


def instantiate(body: Node, values: dict[Node, Node]) -> Node:
    """The body with its parameters replaced. A function of a scalar applies to each entry of a vector or matrix."""
    changes = {old: new for old, new in values.items() if old is not new}
    if any(old.shape != new.shape for old, new in changes.items()):
        return _each_entry(body, changes)
    for node in reversed(list(walk.nodes(body))) if changes else ():
        if isinstance(node, Derivative) and not node.variable.free.isdisjoint(values.keys() & changes.keys()):
            if node.variable in changes:
                others = {old: new for old, new in changes.items() if old is not node.variable}
                if any(
                    node.variable in new.free for old, new in others.items() if old in values and old in node.arg.free
                ):
                    raise ShapeError("this argument holds the variable of a derivative in the definition")
                at = walk.substitute(node.at or node.variable, changes)
                changes[node] = Derivative(
                    instantiate(node.arg, {o: n for o, n in others.items() if o in values}),
                    node.variable,
                    node.order,
                    at,
                )
            elif any(not isinstance(old, tree.Index) for old in node.variable.free & changes.keys()):
                raise ShapeError("a definition that holds such a derivative cannot be used at other arguments")
    return walk.substitute(body, changes) if changes else body


def _each_entry(body: Node, changes: dict[Node, Node]) -> Node:
    arrays = {old for old, new in changes.items() if old.shape != new.shape}
    scalars = {old: new for old, new in changes.items() if old not in arrays}
    memo = dict(changes)

    def visit(node: Node) -> Node:
        if node not in memo:
            if arrays.isdisjoint(node.free):
                memo[node] = instantiate(node, scalars)
            elif isinstance(node, Named):
                memo[node] = visit(node.body)
            elif isinstance(node, tree.Mul) and all(factor.is_scalar for factor in node.factors):
                memo[node] = build.hadamard(*map(visit, node.factors))
            elif isinstance(node, _ENTRYWISE) and node.is_scalar:
                memo[node] = walk.map_children(node, visit)
            else:
                raise ShapeError("this function of a scalar cannot be applied entry by entry")
        return memo[node]

    result = visit(body)
    shape = changes[next(iter(arrays))].shape
    return result if result.shape == shape else build.mul(result, build.ones(shape))


def _all_entries(scope: Scope, full: str, meaning: Meaning, name: Name, want: Want) -> Term | None:
    """The matrix K of `K_ij = ...`, or the vector z of `z_i = ...`. The L beside `L_i` may as well be their sum."""
    indices, array = meaning.indices, meaning.body
    is_vector = len(indices) == 1 and not is_capital(full) and (want == A_COLUMN or full in scope.task.transposed)
    if name.scripts or meaning.parameters or meaning.free or not array.is_scalar:
        return None
    if not (is_vector or (len(indices) == 2 and is_capital(full))):
        return None
    if len(indices) == 2:
        array = Term((1, indices[1].size), name.place, Stack, indices[1].term, array, True)
    array = Term((indices[0].size, array.shape[1]), name.place, Stack, indices[0].term, array, False)
    return Term(array.shape, name.place, Named, full, array, (), ())


def whole(scope: Scope, full: str, name: Name, want: Want = ANYTHING, like: str = "", kind: str = "") -> Term:
    """A name that stands for a value of its own."""
    if full in scope.locals:
        return scope.locals[full].at(name.place)
    if full in scope.dependents:
        return dependent(scope, full, name, want, kind)
    if not scope.is_defined(full):
        if like and scope.is_declared(like) and not scope.is_defined(like):
            scope.symbol(like, Name(name.place, like))
        return scope.symbol(full, name, want, like, kind)
    meaning = scope.meaning(full, name.place)
    if meaning.indices and (array := _all_entries(scope, full, meaning, name, want)):
        return array
    if meaning.indices:
        example = spell(full, tuple(index.letter for index in meaning.indices))
        raise name.place.error(f"{full} is defined with an index", f"Write {example}.")
    scope.spell(full, name)
    return named(scope, full, meaning, name.place, [], [])
