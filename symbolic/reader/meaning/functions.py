"""Functions that have only a name. What is not declared of their shapes is learned from their first use."""

from __future__ import annotations

from dataclasses import replace

from symbolic.reader.grammar.calling import FUNCTION_LETTERS
from symbolic.reader.grammar.given import Signature
from symbolic.reader.grammar.syntax import Bracket, Literal, Name, Slope, Syntax, Terms, Use, bare, letter_of, spell
from symbolic.reader.grammar.syntax import Call as Operation
from symbolic.reader.lexing.source import Place
from symbolic.reader.meaning import habits
from symbolic.reader.meaning.constants import constant, is_literal
from symbolic.reader.meaning.entries import counted_from_zero, select
from symbolic.reader.meaning.plans import A_COLUMN, A_SCALAR, ANYTHING, Misfit, Sized, Term, Want
from symbolic.reader.meaning.scope import Function, Scope, new_symbol
from symbolic.reader.meaning.scripts import is_count, is_shifted, is_step, letters_of, number
from symbolic.reader.meaning.sequences import sequence, within_range
from symbolic.reader.meaning.sizes import Form
from symbolic.terms import calls
from symbolic.terms.calls import Call, FunctionSymbol
from symbolic.terms.claims import Relation, for_all
from symbolic.terms.shapes import SCALAR
from symbolic.terms.tree import Node, Symbol, implies

_PARAMETERS = ("theta", "Theta", "w", "W", "beta", "phi", "psi", "alpha", "lambda", "mu", "eta")


def _leading(scope: Scope, name: Name) -> list[str]:
    """The scripts that the function depends on: the i of `f_i(x)`, and the theta of `h_theta(x)`. Others are labels."""
    scripts = name.scripts
    counted = all(
        script in _PARAMETERS or script == "b" or (letters_of(script) and is_count(scope, script)) for script in scripts
    )
    numbered = len(scripts) == 1 and is_count(scope, scripts[0]) and _is_family(scope, name.stem)
    return list(scripts) if (counted and scripts != ("b",)) or numbered else []


def _is_family(scope: Scope, stem: str) -> bool:
    """Whether `f_1` is one of the `f_i`."""
    scripts = [s for use in scope.task.uses if use.name.stem == stem for s in use.name.scripts]
    return f"{stem}_" in scope.glossary.functions or any(letters_of(s) and is_count(scope, s) for s in scripts)


def _key(scope: Scope, name: Name) -> str:
    """A function whose first arguments are written as subscripts has a name that ends in `_`."""
    if name.accent == "bar" and name.full not in scope.given.functions:
        name = replace(name, stem=name.stem + "_bar")
    return f"{name.stem}_" if _leading(scope, name) else name.full


def _signature(scope: Scope, name: Name) -> Signature | None:
    functions = scope.given.functions
    alike = (each for each in functions.values() if each.name.stem == name.stem and _leading(scope, each.name))
    return functions.get(name.full) or (next(alike, None) if _leading(scope, name) else None)


def is_function(scope: Scope, name: Name) -> bool:
    """Whether the name is that of a function that nothing defines."""
    full, known = name.full, scope.glossary.functions.get(name.full)
    if scope.is_declared(full) or full in scope.dependents:
        return False
    called = any(use.name.full == full and use.arguments for use in scope.task.uses)
    return full in scope.given.functions or bool(known and known.style == "function") or called


def _known(scope: Scope, name: Name, leading: list[Term]) -> Function | None:
    """The function, if its shapes are settled."""
    key, said = _key(scope, name), _signature(scope, name)
    scope.mentions.append(f"value of {key}")
    if not scope.function(key, name.place) and said and said.takes and said.gives:
        scope.spell(key, name)
        takes = (*(term.shape for term in leading), *said.takes)
        scope.functions[key] = Function(key, takes, said.gives, name.place, "function", said.properties)
    return scope.functions.get(key)


def _guessed(scope: Scope, name: Name, takes: list[Form], gives: Form) -> Function:
    key, said = _key(scope, name), _signature(scope, name)
    scope.inferred.add(key)
    scope.spell(key, name)
    akin = any(each.head.stem == name.stem for each in scope.given.defined.values())
    if not said and (akin or letter_of(key) not in (*FUNCTION_LETTERS, *habits.FEATURE_MAPS, *habits.ARBITRARY)):
        scope.opaque.add(key)  # `lambda_max(A)` and `N(A)` are not just any function
    properties = said.properties if said else frozenset()
    swaps = len(takes) == 2 and gives == SCALAR and implies(properties, "symmetric") and scope.sizes.match(*takes)
    if swaps and properties != {"symmetric"}:
        scope.opaque.add(key)  # a positive definite kernel is more than is assumed here
    kept = properties - habits.SQUARE if swaps else properties
    function = scope.functions[key] = Function(key, tuple(takes), gives, name.place, "function", kept)
    if swaps:
        scope.hypotheses.append(Term(SCALAR, name.place, _symmetry, function.term))
    return function


def _symmetry(kernel: FunctionSymbol) -> Node:
    u, v = (Symbol(letter, kernel.takes[0], frozenset()) for letter in "uv")
    return for_all(Relation("=", calls.call(kernel, u, v), calls.call(kernel, v, u)), u, v)


def _subscripts(scope: Scope, name: Name) -> list[Term]:
    scripts, place = _leading(scope, name), name.place
    if scripts:
        scope.counters.setdefault(f"{name.stem}_", ",".join(scripts))
    if len(scripts) == 1 and is_count(scope, scripts[0]):
        within_range(scope, f"{name.stem}_", scripts[0], name)
    return [number(scope, s, place) if is_count(scope, s) else scope.term(Name(place, s)) for s in scripts]


def function_named(scope: Scope, name: Name, numeric: bool = False) -> tuple[Term, list[Term]]:
    """The function itself, or for `f_i` its value, and the variables of that. One never called gives a number."""
    leading, place = _subscripts(scope, name), name.place
    function = _known(scope, name, leading)
    if function is None:
        takes = [*(term.shape for term in leading), SCALAR if numeric else (scope.sizes.new("n"), 1)]
        function = _guessed(scope, name, takes, SCALAR)
    if not leading:
        return function.term, []
    variables = [
        Term(shape, place, new_symbol, spell("u", (str(k + 1),)), *map(Sized, shape), frozenset())
        for k, shape in enumerate(function.takes[len(leading) :])
    ]
    return Term(function.gives, place, calls.call, function.term, *leading, *variables), variables


def usual_call(scope: Scope, name: Name, variable: Syntax | None = None) -> Use:
    """The call that a function's bare name is short for: the one that is written elsewhere, or that at the variable."""
    uses = [use for use in scope.task.uses if use.name.full == name.full and use.arguments]
    plain = [use for use in uses if all(isinstance(a, Name) and not is_function(scope, a) for a in use.arguments)]
    spelled = {tuple(argument.place.text for argument in use.arguments) for use in plain}
    if len(spelled) == 1:
        return Use(name.place, name, plain[0].arguments, 0, plain[0].marks)
    if isinstance(variable, Name) and len({use.place.text for use in uses}) == 1 and len(uses[0].arguments) > 1:
        return Use(name.place, name, uses[0].arguments, 0, uses[0].marks)
    takes_one = all(len(use.arguments) == 1 for use in uses)
    if isinstance(variable, Name) and not variable.scripts and takes_one and not _is_mixed(scope, name):
        return Use(name.place, name, [variable], 0)
    raise name.place.error(f"{name.full} is a function, and has no argument here", f"Write {name.place.text}(x).")


def _is_mixed(scope: Scope, function: Name) -> bool:
    """Whether a bare function is differentiated by one name and then by another. Its argument is then neither."""
    pairs = ((outer, inner) for outer in scope.task.slopes if isinstance(inner := bare(outer.body), Slope))
    own = (pair for pair in pairs if getattr(bare(pair[1].body), "full", "") == function.full)
    return any(len({getattr(slope.variable, "stem", "") for slope in pair}) > 1 for pair in own)


def step_of(use: Use) -> str:
    """The argument of `w(t+1)` as a script, if it has that form."""
    if len(use.arguments) != 1 or use.primes or use.name.scripts or use.name.stem in FUNCTION_LETTERS:
        return ""
    (argument,) = use.arguments
    script = ""
    for negative, part in argument.terms if isinstance(argument, Terms) else [(False, argument)]:
        if isinstance(part, Literal) and part.value.denominator == 1:
            script += "+-"[negative] + str(part.value)
        elif isinstance(part, Name) and part.full in ("t", "k", "i", "n", "T", "K", "N", "M"):
            script += "+-"[negative] + part.full
        else:
            return ""
    return script[1:] if script[0] == "+" else ""


def transposed_step(head: Syntax, argument: Syntax) -> Use | None:
    """The `w(t+1)` of the two factors `w^T` and `(t+1)`."""
    match head, argument:
        case Operation(function="transpose", arguments=[Name() as name]), Bracket(inner=inner):
            use = Use(argument.place, name, [inner], 0)
            glued = head.place.end == argument.place.start and head.place.text[-1] != "'"
            return use if glued and letters_of(step_of(use)) in (["t"], ["k"]) else None
    return None


def _stepped(scope: Scope, syntax: Use, want: Want) -> Term | None:
    """`w(t+1)`, if that is a member of a sequence."""
    name, script = syntax.name, step_of(syntax)
    known = scope.glossary.functions.get(name.full)
    if not script or name.full in scope.given.functions or (known and known.style != "bracket"):
        return None
    letters = letters_of(script)
    recurs = is_shifted(script) and any(letter in ("t", "k", *scope.ranging) for letter in letters)
    recurs = recurs and scope.task.moving.isdisjoint(letters)
    if recurs or any(is_step(scope, letter) for letter in letters):
        scope.learn(scope.learned.sequences, (name.stem, "bracket"))
    if not known and (name.stem, "bracket") not in scope.learned.sequences:
        return None
    function = sequence(scope, name.stem, "bracket", name, want)
    if letters and letters[0].islower():
        scope.counters.setdefault(name.stem, letters[0])
    return Term(function.gives, syntax.place, calls.call, function.term, number(scope, script, syntax.place))


def _first_use(scope: Scope, name: Name, arguments: list[Term], want: Want, primes: int, sloped: bool) -> Function:
    takes = [argument.shape for argument in arguments]
    if scope.is_declared(name.full):  # `w(t)` beside `w: d`
        return _guessed(scope, name, takes, scope.term(name).shape)
    sloped = sloped or scope.task.domains.get(name.stem) == "column"
    options = habits.values(name, want, [argument.kind for argument in arguments], primes, sloped)
    kind = scope.choose(f"value of {_key(scope, name)}", options)
    if kind == "each":
        return _guessed(scope, name, [SCALAR], SCALAR)
    gives = habits.new_shape(letter_of(name.full), kind, scope.sizes)
    if kind == "column" and letter_of(name.stem) not in habits.FEATURE_MAPS and arguments[-1].kind == "column":
        scope.likely.append((gives[0], takes[-1][0]))
    return _guessed(scope, name, takes, gives)


def _arguments(scope: Scope, syntax: Use, want: Want, sloped: bool) -> list[Term]:
    name, written = syntax.name, syntax.arguments
    arguments = _subscripts(scope, name)
    function = _known(scope, name, arguments)
    if function is None:
        start = len(scope.mentions)
        for argument in written:
            letter = letter_of(name.stem)
            pairs = letter in habits.KERNELS or name.lower in (("theta",), ("w",))
            wanted = habits.argument(want, syntax.primes, sloped)
            if (pairs or letter in habits.FEATURE_MAPS) and isinstance(argument, Name) and not syntax.primes:
                wanted = Want(arguments[-1].kind if arguments else "column")
            if isinstance(argument, Name) and argument.full == "t":
                wanted = A_SCALAR
            elif (domain := scope.task.domains.get(name.stem)) and (domain == "column" or want.kind in ("", "scalar")):
                wanted = Want(domain, domain == "scalar")
            arguments.append(scope.term(argument, wanted))
            if pairs and [each.kind for each in arguments] == ["column"] * 2:
                scope.likely.append((arguments[0].shape[0], arguments[1].shape[0]))
        if letter_of(name.stem) in habits.KERNELS and len(written) == 2 and arguments[-1].kind != arguments[-2].kind:
            scope.complain(2 * habits.POINTLESS, start)  # a kernel compares two things of one kind
        return arguments
    takes = function.takes[len(arguments) :]
    if len(written) != len(takes) or function.style != "function":
        raise name.place.error(f"{name.full} takes {len(takes)} argument{'s' * (len(takes) != 1)}, not {len(written)}")
    for argument, shape in zip(written, takes, strict=True):
        wanted = Want(Term(shape, name.place, Call).kind, True)
        if is_literal(argument, 0):
            arguments.append(constant("zeros", shape, argument.place))
        else:
            each = function.is_entrywise and want.kind in ("column", "matrix")
            arguments.append(scope.term(argument, want.softly if each else wanted))
    return arguments


def _is_component(scope: Scope, name: Name) -> bool:
    """Whether `phi_j(x)` is an entry of `phi(x)`."""
    if len(name.lower) != 1 or name.upper or not is_count(scope, name.lower[0]) or _signature(scope, name):
        return False
    if (said := scope.given.functions.get(name.stem) or scope.function(name.stem, name.place)) and said.gives:
        return said.gives != SCALAR
    whole = [use.name for use in scope.task.uses if use.name.full == name.stem]
    return any(each.stem in habits.FEATURE_MAPS or habits.is_bold(each) for each in whole)


def with_parameters(scope: Scope, use: Use) -> Use:
    """`h(x)`, after a text that has only `h_theta(x)`, is short for that."""
    name, glossary = use.name, scope.glossary
    scripts = tuple(glossary.counters.get(f"{name.stem}_", "").split(","))
    short = not name.scripts and name.full not in glossary.functions and set(scripts) <= set(_PARAMETERS)
    return replace(use, name=replace(name, lower=scripts)) if short else use


def call(scope: Scope, syntax: Use, want: Want = ANYTHING, by: tuple[int, ...] = ()) -> Term:
    """`f(x)` or `g'(z)`, or the derivative of f at this point, taken by each of its written arguments `by`."""
    syntax = with_parameters(scope, syntax)
    name, place, primes, order = syntax.name, syntax.place, syntax.primes, len(by)
    if not syntax.arguments:
        syntax = Use(place, name, usual_call(scope, name).arguments, primes)
    if not order and (term := _stepped(scope, syntax, want)):
        return term
    if not order and _is_component(scope, name):
        whole = call(scope, replace(syntax, name=replace(name, lower=())), A_COLUMN)
        if name.stem in scope.task.from_zero:
            return counted_from_zero(scope, name.stem, whole, name.lower[0], place)
        return select(scope, whole, name.lower, place)
    if "|" in syntax.marks or "||" in syntax.marks:
        scope.opaque.add(_key(scope, name))
    if set(syntax.marks) - {","}:
        scope.marks.setdefault(_key(scope, name), syntax.marks)
    arguments = _arguments(scope, syntax, want, order > 0)
    function = scope.functions.get(_key(scope, name)) or _first_use(scope, name, arguments, want, primes, order > 0)
    if len(arguments) != len(function.takes) or (primes and len(syntax.arguments) > 1):
        raise place.error(f"it is not clear which arguments {name.full} takes here")
    positions = range(len(syntax.arguments) - len(arguments), len(syntax.arguments))
    orders = tuple(by.count(k) + primes * (k == 0) for k in positions)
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
