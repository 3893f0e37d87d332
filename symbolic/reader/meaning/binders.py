"""Limits, integrals, values at a point and optima, and the variables that they bind."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from symbolic.reader.grammar import counts
from symbolic.reader.grammar.claims import ORDERS, Related
from symbolic.reader.grammar.evaluation import Evaluated
from symbolic.reader.grammar.shapes import parse_dim
from symbolic.reader.grammar.syntax import (
    Approach,
    Comparison,
    Factors,
    Infinite,
    Integrated,
    Name,
    Optimum,
    Raised,
    Subscripted,
    Syntax,
    Terms,
    Use,
    bare,
    descendants,
)
from symbolic.reader.lexing.source import MAX_NODES
from symbolic.reader.meaning import loops
from symbolic.reader.meaning.constants import constant, is_literal
from symbolic.reader.meaning.plans import ANYTHING, Misfit, Term, Want, fixed
from symbolic.reader.meaning.ranges import counting, end
from symbolic.reader.meaning.scope import Scope, rule
from symbolic.reader.meaning.scripts import letters_of
from symbolic.terms import build, tree, walk
from symbolic.terms.binders import Extremum, Infinity, Integral, Limit, Optimiser, Sense
from symbolic.terms.claims import Claim, conjuncts
from symbolic.terms.shapes import SCALAR, Dim, ShapeError, summands
from symbolic.terms.tree import Node

_WHOLE = frozenset("ijkmnKMNT")


@contextmanager
def _real(scope: Scope, name: Name) -> Iterator[Term]:
    """Read with this name as a number that varies. Definitions that use the name vary with it."""
    full = name.full
    outer = scope.locals, scope.counting, scope.bound
    hidden = scope.is_defined(full) or full in scope.task.sizes or full in scope.counting or scope.is_index(full)
    variable = None if hidden or full in scope.locals or name.scripts else scope.symbol(full, name, kind="scalar")
    if variable is None or not variable.is_scalar or _has_properties(scope, full):
        variable = fixed(build.symbol(full), name.place)
        scope.spell(full, name)
    scope.locals = scope.locals | {full: variable}
    scope.counting = {letter: term for letter, term in scope.counting.items() if letter != full}
    scope.bound = {letter: index for letter, index in scope.bound.items() if letter != full}
    yield variable
    scope.locals, scope.counting, scope.bound = outer


def _refuse_as_script(name: Name, body: Syntax) -> None:
    """A subscript is a whole number, so it cannot be a variable that moves smoothly."""
    called = {
        part.name for part in descendants(body) if isinstance(part, Use)
    }  # the theta of h_theta(x) is an argument
    for part in descendants(body):
        scripts = part.lower if isinstance(part, Name | Subscripted) and part not in called else ()
        if any(name.full in letters_of(script) for script in scripts):
            raise part.place.error(f"the variable {name.full} as a subscript is not supported", "Write x(t) for x_t.")


def _has_properties(scope: Scope, full: str) -> bool:
    """Whether the name is confined in a way that cannot hold of a variable that moves."""
    known = scope.glossary.symbols.get(full) or scope.given.declared.get(full)
    return bool(known and known.properties - {"positive"})


def _freed(variable: tree.Symbol, body: Node) -> tuple[tree.Symbol, Node]:
    """The variable without what is declared of the name outside, and the body in terms of it."""
    free = build.symbol(variable.name, properties=variable.properties - {"positive"})
    if any(isinstance(name, tree.Symbol) and name.name == free.name and name is not variable for name in body.free):
        raise ShapeError(f"{free.name} has another meaning in a definition that is used here")
    return free, walk.substitute(body, {variable: free})


def _limit(side: int, variable: tree.Symbol, point: Node, body: Node) -> Node:
    sizes = {side for node in walk.nodes(body) for side in (*node.shape, getattr(node, "size", 1))}
    if any(variable.name in summands(size) for size in sizes):
        raise ShapeError(f"a limit over {variable.name}, which is also the size of a vector here, is not supported")
    side = side or int(variable.has("positive") and point is build.ZERO)
    variable, body = _freed(variable, body)
    return Limit(variable, point, side, body)


@rule(Approach)
def limit(scope: Scope, syntax: Approach, want: Want) -> Term:
    name, point = syntax.variable, end(scope, syntax.point)
    parts = list(descendants(syntax.body))
    steps = any(name.full in part.scripts for part in parts if isinstance(part, Name)) or name.full in scope.task.sizes
    whole = isinstance(bare(syntax.point), Infinite) and (name.full in _WHOLE or steps)
    if not whole:
        _refuse_as_script(name, syntax.body)
    with (counting if whole else _real)(scope, name) as variable:
        body = scope.term(syntax.body, want)
    return Term(body.shape, syntax.place, _limit, syntax.side, variable, point, body).marked(body.entrywise)


def _integral(variable: tree.Symbol, start: Node, stop: Node, body: Node) -> Node:
    variable, body = _freed(variable, body)
    return Integral(variable, start, stop, body)


@rule(Integrated)
def integral(scope: Scope, syntax: Integrated, want: Want) -> Term:
    if not (syntax.start and syntax.stop):
        raise syntax.place.error("an integral without both its ends is not supported", r"As in \int_0^1.")
    name = syntax.variable
    known = scope.glossary.symbols.get(name.full) or scope.given.declared.get(name.full)
    if name.font in ("mathbf", "boldsymbol") or name.accent == "vec" or (known and known.shape not in (None, SCALAR)):
        raise name.place.error("an integral over a vector is not supported")
    start, stop = end(scope, syntax.start), end(scope, syntax.stop)
    _refuse_as_script(name, syntax.body)
    with _real(scope, name) as variable:
        body = scope.term(syntax.body, Want(want.kind or "scalar"))
    return Term(body.shape, syntax.place, _integral, variable, start, stop, body)


def _names(syntax: Syntax | None) -> dict[str, Name]:
    return {part.full: part for part in descendants(syntax) if isinstance(part, Name)} if syntax else {}


def _variable(scope: Scope, syntax: Evaluated) -> Name:
    """That of an integral in sight, or else the only name that can be meant."""
    names = _names(syntax.body)
    integrated = {part.variable.full for part in scope.task.parts if isinstance(part, Integrated)}
    others = names.keys() - {"e", "pi", *_names(syntax.start), *_names(syntax.stop)}
    for likely in integrated & names.keys(), others, others & {"x", "t"}:
        if len(likely) == 1:
            return names[likely.pop()]
    raise syntax.place.error("it is not clear which name takes these ends", "Name it, as in _{x = 0}^1.")


def _at(variable: Node, point: Node, body: Node) -> Node:
    if not isinstance(variable, tree.Symbol):
        raise ShapeError("a value is given only to a name that is not defined as something else")
    if isinstance(point, Infinity):
        return _limit(0, variable, point, body)

    def pinned(node: Node) -> Node:
        if isinstance(node, tree.Derivative) and variable in node.variable.free and node.at is None:
            raise ShapeError("a derivative that is part of a formula cannot be taken at a point with it")
        return node

    value = walk.substitute(walk.rewrite(body, pinned), {variable: point})
    if _length(value, {}) > MAX_NODES:
        raise ShapeError(f"with its values put in, this has more than {MAX_NODES:,} parts")
    return value


def _length(node: Node, known: dict[Node, int]) -> int:
    """How many parts are printed. A defined name counts as one."""
    if node not in known:
        children = node.arguments if isinstance(node, tree.Named) else node.children
        known[node] = 1 + sum(_length(child, known) for child in children)
    return known[node]


def _between(variable: Node, start: Node, stop: Node, body: Node) -> Node:
    return build.sub(_at(variable, stop, body), _at(variable, start, body))


@rule(Evaluated)
def evaluated(scope: Scope, syntax: Evaluated, want: Want) -> Term:
    name, place = syntax.variable or _variable(scope, syntax), syntax.place
    if syntax.start is None:
        body, variable = scope.term(syntax.body, want), scope.term(name)
        if is_literal(syntax.stop, 0) and not variable.is_scalar:
            point = constant("zeros", variable.shape, syntax.stop.place)
        else:
            point = scope.term(syntax.stop, Want(variable.kind, True))
        if not scope.sizes.match(point.shape, variable.shape):
            raise Misfit(point.place, "{} cannot take the value {}", variable, point)
        return Term(body.shape, place, _at, variable, point, body)
    if syntax.loose and isinstance(syntax.body, Terms) and name.full not in _names(syntax.body.terms[0][1]):
        raise place.error("it is not clear how far back this bar reaches", "Write [F]_a^b.")
    start, stop = end(scope, syntax.start), end(scope, syntax.stop)
    _refuse_as_script(name, syntax.body)
    with _real(scope, name) as variable:
        body = scope.term(syntax.body, Want(want.kind or "scalar"))
    return Term(body.shape, place, _between, variable, start, stop, body)


def _best(kind: str, arg: Node, variable: Node, *constraints: Node) -> Node:
    if not isinstance(variable, tree.Symbol | tree.Index):
        raise ShapeError("an optimum is taken over a name that is not defined as something else")
    sense: Sense = "min" if kind.endswith("min") else "max"
    flat = [part for each in constraints for part in (conjuncts(each) if isinstance(each, Claim) else [each])]
    return (Optimiser if kind.startswith("arg") else Extremum)(arg, variable, sense, tuple(flat))


@rule(Optimum)
def optimum(scope: Scope, syntax: Optimum, want: Want) -> Term:
    names, place = syntax.named(), syntax.place
    if not names:
        raise place.error(f"this {syntax.kind} names no variable")
    if len(names) > 1 and syntax.kind.startswith("arg"):
        raise place.error(f"{syntax.kind} over several variables is not supported", "Stack them in one vector.")
    if all(map(syntax.counts_with, names)):
        body, counters, tests = loops.over_indices(scope, syntax, Want("scalar"))
        variables = [counter.term for counter in counters]
    else:
        with ExitStack() as hidden:
            for name in names:
                if name.full in scope.task.sizes or scope.is_index(name.full) or name.full in scope.counting:
                    hidden.enter_context(_real(scope, name))
            body = scope.term(syntax.body)
            variables = [scope.term(name) for name in names]
            said = [item for item in (*syntax.below, *syntax.conditions) if isinstance(item, Comparison)]
            tests = [test for item in said for test in _constraints(scope, item)]
    if not body.is_scalar:
        verb = "minimised" if syntax.kind.endswith("min") else "maximised"
        raise Misfit(place, f"only a scalar can be {verb}, and not {{}}", body)
    for variable in reversed(variables):
        shape = variable.shape if syntax.kind.startswith("arg") else SCALAR
        body, tests = Term(shape, place, _best, syntax.kind, body, variable, *tests), []
    return body


def _constraints(scope: Scope, item: Comparison) -> list[Term]:
    """The claims of `a >= 0`. `w in R^d` gives a shape and claims nothing."""
    if all(relation in ORDERS for relation in item.relations):
        return [scope.term(Related(item.place, item.sides, [ORDERS[relation] for relation in item.relations]))]
    member, space = item.sides[0], bare(item.sides[-1])
    base = space.base if isinstance(space, Raised) else space
    if item.relations != ["in"] or not (isinstance(base, Name) and base.full == "R"):
        raise item.place.error("an optimum over this set is not supported", "Write its conditions, as in x >= 0.")
    sides = _sides(space.exponent) if isinstance(space, Raised) else []
    term = scope.term(member, ANYTHING)
    if not scope.sizes.match(term.shape, (sides[0] if sides else 1, sides[1] if len(sides) > 1 else 1)):
        raise Misfit(item.place, "this is not the shape of {}", term)
    return []


def _sides(exponent: Syntax) -> list[Dim]:
    written = bare(exponent)
    parts = [part for _, part in written.factors] if isinstance(written, Factors) else [written]
    sides = [parse_dim(str(count)) if (count := counts.of_syntax(part)) else None for part in parts]
    if None in sides or len(sides) > 2:
        raise exponent.place.error("these sizes cannot be read", "As in R^n, or R^{m \\times n}.")
    return [side for side in sides if side]
