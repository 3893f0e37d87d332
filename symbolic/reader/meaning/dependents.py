"""Names that a statement differentiates, though nothing defines them: the L and the z of `dL/dw = dL/dz dz/dw`.

Each is an unknown function of what it is differentiated by. Of two such variables, one that acts through the other is
left out, as the chain rule has it.
"""

from __future__ import annotations

from collections.abc import Set

from symbolic.reader.grammar.claims import Related
from symbolic.reader.grammar.given import Every
from symbolic.reader.grammar.syntax import Call, Name, Slope, Subscripted, Syntax, Use, bare, descendants
from symbolic.reader.meaning import habits
from symbolic.reader.meaning.entries import is_letter
from symbolic.reader.meaning.functions import is_function
from symbolic.reader.meaning.habits import either
from symbolic.reader.meaning.plans import A_COLUMN, A_MATRIX, A_SCALAR, ANYTHING, Term, Want
from symbolic.reader.meaning.scope import Function, Scope
from symbolic.reader.meaning.scripts import letters_of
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


def _is_same_array(name: Name, variable: Name) -> bool:
    """Whether they are one name or entries of one, and not two steps such as `h_t` and `h_{t-1}`."""
    steps = [each.upper or "".join(each.lower[:1]) for each in (name, variable)]
    moves = all(steps) and any(letter in ("t", "l", "ell", "T", "L") for step in steps for letter in letters_of(step))
    return name.stem.lower() == variable.stem.lower() and not (moves and steps[0] != steps[1])


def refuse_hidden(scope: Scope, body: Syntax, variable: Syntax, held: Set[str]) -> None:
    """A member that a recurrence gives depends on its right side, which no derivative here would follow."""
    if not scope.learned.sequences:
        return
    by = (compound_in(variable) or [name_in(variable)])[0]
    sources: dict[str, set[str]] = {}
    for each in scope.given.hypotheses:
        root = each.root.claim if isinstance(each.root, Every) else each.root
        if isinstance(root, Related) and root.relations == ["="]:
            head = root.sides[0].name if isinstance(root.sides[0], Use) else root.sides[0]
            if isinstance(head, Name) and any(head.stem == stem for stem, _ in scope.learned.sequences):
                names = (part.stem for part in descendants(root.sides[1]) if isinstance(part, Name))
                sources.setdefault(head.stem, set()).update(names)
    members = [part for part in descendants(body) if isinstance(part, Name) and by and part.full != by.full]
    defined = [name for key in held if key in scope.given.defined for name in scope.given.defined[key].body.names]
    reached = {name.stem for name in (*members, *defined) if not by or name.full != by.full} & sources.keys()
    sources |= {key: {name.stem for name in each.body.names} for key, each in scope.given.defined.items()}
    found = set[str]().union(*(sources[stem] for stem in reached))
    while more := set[str]().union(*(sources.get(stem, ()) for stem in found)) - found:
        found |= more
    if by and found & {by.stem, by.stem.lower()}:
        cause = "a derivative through several steps of a recurrence is not supported"
        raise body.place.error(cause, "Define the steps that it passes, as in h_1 = W h_0; h_2 = W h_1.")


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
        if name is None or _is_same_array(name, variable) or is_function(scope, name):
            continue
        full = _whole(scope, name).full
        fixed = full in scope.task.sizes or scope.is_index(full) or (full in CONSTANTS and not name.upper)
        if full != by and not fixed and not scope.is_defined(full) and not scope.is_defined(name.stem):
            equations = [each for each in scope.given.hypotheses if getattr(each.root, "relations", None) == ["="]]
            tied = any({full, by} <= {part.full for part in each.names} for each in equations)
            is_own = scope.is_declared(full) and not tied
            options = either("constant", "varies") if is_own else either("varies", "constant")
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
