"""Names that a statement differentiates, though nothing defines them: the L and the z of `dL/dw = dL/dz dz/dw`.

Each is an unknown function of what it is differentiated by. Of two such variables, one that acts through the other is
left out, as the chain rule has it.
"""

from __future__ import annotations

from symbolic.reader.grammar.syntax import Call, Name, Slope, Subscripted, Syntax, bare
from symbolic.reader.meaning import habits
from symbolic.reader.meaning.entries import is_letter
from symbolic.reader.meaning.functions import is_function
from symbolic.reader.meaning.habits import either
from symbolic.reader.meaning.plans import A_COLUMN, A_MATRIX, A_SCALAR, ANYTHING, Term, Want
from symbolic.reader.meaning.scope import Function, Scope
from symbolic.reader.meaning.task import compound_in
from symbolic.terms.calls import FunctionSymbol, call
from symbolic.terms.tree import Named, Node

CONSTANTS = ("I", "pi", "e", "delta")


def name_in(syntax: Syntax | None) -> Name | None:
    """The name that this is, or is an entry or the transpose of."""
    while isinstance(syntax := syntax and bare(syntax), Subscripted) or (
        isinstance(syntax, Call) and syntax.function == "transpose"
    ):
        syntax = syntax.base if isinstance(syntax, Subscripted) else syntax.arguments[0]
    return syntax if isinstance(syntax, Name) else None


def _whole(scope: Scope, name: Name) -> Name:
    """The name without the subscripts that select an entry of it."""
    entry = name.lower and all(is_letter(script) and script != "t" for script in name.lower)
    if not entry or scope.is_declared(name.full):
        return name
    family, capital = scope.families.get(name.stem), name.stem[0].upper() + name.stem[1:]
    stem = family[0] if family else capital if len(name.lower) == 2 and not scope.is_declared(name.stem) else name.stem
    return Name(name.place, stem, upper=name.upper, font=name.font, accent=name.accent)


def find_dependents(scope: Scope) -> dict[str, list[Name]]:
    """Each such name, with its variables as they are written."""
    found: dict[str, dict[str, Name]] = {}
    for slope in scope.task.slopes:
        body = slope.body
        while isinstance(body := bare(body), Slope):
            body = body.body
        name, variable = name_in(body), (compound_in(slope.variable) or [name_in(slope.variable)])[0]
        if variable is None or slope.kind not in ("grad", "jac"):
            continue
        by = _whole(scope, variable).full
        if name is None or name.stem.lower() == variable.stem.lower() or is_function(scope, name):
            continue
        full = _whole(scope, name).full
        fixed = full in scope.task.sizes or scope.is_index(full) or (full in CONSTANTS and not name.upper)
        if full != by and not fixed and not scope.is_defined(full) and not scope.is_defined(name.stem):
            options = either("constant", "varies") if scope.is_declared(full) else either("varies", "constant")
            if scope.choose(f"dependence of {full}", options) == "varies":
                found.setdefault(full, {}).setdefault(by, variable)

    def sources(full: str, seen: set[str]) -> set[str]:
        defined = scope.given.defined.get(full)
        direct = [_whole(scope, name).full for name in defined.body.names] if defined else found.get(full, ())
        for source in direct:
            if source not in seen:
                seen.add(source)
                sources(source, seen)
        return seen

    return {
        full: [name for by, name in variables.items() if not any(by in sources(u, set()) for u in variables if u != by)]
        for full, variables in found.items()
    }


def dependent(scope: Scope, full: str, name: Name, want: Want, kind: str) -> Term:
    if full in scope.defining or not scope.dependents[full]:
        raise name.place.error(f"{full} is not defined, and it is not clear what it depends on")
    scope.defining.append(full)
    arguments = [_argument(scope, variable) for variable in scope.dependents[full]]
    scope.defining.pop()
    scope.mentions.append(full)
    if full not in scope.functions:
        said = scope.given.declared.get(full) or scope.glossary.symbols.get(full)
        if not (said and said.shape):
            scope.inferred.add(full)
            kind = kind or scope.choose(full, habits.dependent(full, name, want))
        gives = said.shape if said and said.shape else habits.new_shape(full, kind, scope.sizes)
        takes = tuple(argument.shape for argument in arguments)
        properties = said.properties if said else frozenset()
        scope.functions[full] = Function(full, takes, gives, name.place, "function", properties)
        scope.opaque.add(full)
        scope.spell(full, name)
    function = scope.functions[full]
    return Term(function.gives, name.place, _standing_for, function.term, *arguments)


def _argument(scope: Scope, variable: Name) -> Term:
    whole = _whole(scope, variable)
    if scope.is_indexed(whole.stem) and whole is not variable:
        raise variable.place.error(f"nothing says how a name that is not defined depends on each {variable.full}")
    if whole is not variable:
        return scope.term(whole, A_MATRIX if len(variable.lower) == 2 else A_COLUMN)
    return scope.term(whole, ANYTHING if whole.stem in ("w", "theta", *scope.task.transposed) else A_SCALAR)


def _standing_for(function: FunctionSymbol, *arguments: Node) -> Node:
    return Named(function.name, call(function, *arguments), (), ())
