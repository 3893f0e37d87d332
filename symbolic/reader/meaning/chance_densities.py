"""Densities that have only a name, `p(x | z)`, with the sums, integrals and means over their variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from symbolic.reader.grammar.chance import Averaged, Chance, Distributed, sections
from symbolic.reader.grammar.chance_given import Assumed
from symbolic.reader.grammar.given import Defined
from symbolic.reader.grammar.syntax import Call, Comparison, Integrated, Loop, Name, Syntax, Use, bare, descendants
from symbolic.reader.lexing.source import Place
from symbolic.reader.meaning import uses
from symbolic.reader.meaning.chance_names import declared_random, is_density, is_event, names_in, spoken, uses_of
from symbolic.reader.meaning.plans import A_SCALAR, ANYTHING, Misfit, Sized, Term, Want
from symbolic.reader.meaning.scope import Scope, first, new_symbol
from symbolic.reader.meaning.scripts import is_count, number
from symbolic.terms import build, chance
from symbolic.terms.functions import log
from symbolic.terms.shapes import SCALAR
from symbolic.terms.tree import Node, Symbol

Total = Literal["sum", "integral", "either"]
_PARAMETERS = ("theta", "phi", "w", "psi", "eta", "lambda", "beta", "mu")


def is_covariance(syntax: Syntax) -> bool:
    """Whether the second parameter of a Gaussian is written as a matrix is."""
    diagonal = isinstance(syntax, Call) and syntax.function == "diag"
    return diagonal or any(name.stem[0].isupper() and name.stem != "N" for name in names_in(syntax))


def is_vector_of_chances(scope: Scope, syntax: Syntax) -> bool:
    if not isinstance(syntax, Name):
        return False
    known = scope.glossary.symbols.get(syntax.full) or scope.given.declared.get(syntax.full)
    return syntax.full in ("p", "q") or bool(known and "probability" in known.properties)


def _outcome(name: str, value: Node, *positions: Node) -> Node:
    return chance.Outcome(name, positions, value)


def _variable(syntax: Syntax) -> tuple[Name, Syntax] | None:
    """The variable and its value, in `x` or `x = 1`."""
    match syntax := _with_prime(bare(syntax)):
        case Name():
            return syntax, syntax
        case Comparison(_, [Name() as name, value], ["="]):
            return name, _with_prime(value)
    return None


def _with_prime(syntax: Syntax) -> Syntax:
    """`y'` as a name."""
    match syntax:
        case Call(place, "transpose", [Name() as name], "'") if not name.scripts:
            return replace(name, place=place, stem=name.stem + "'")
    return syntax


def _outcome_term(scope: Scope, name: Name, value: Syntax) -> Term:
    runs = bool(name.scripts) and all(not script.isdigit() and is_count(scope, script) for script in name.scripts)
    positions = [number(scope, script, name.place) for script in name.scripts] if runs else []
    label = (name.stem if runs else name.full).replace("'", "")
    if name is not value and scope.is_declared(name.full):
        scope.term(name)
    term = scope.term(value, ANYTHING if name is value else A_SCALAR)
    return Term(SCALAR, name.place, _outcome, label, term, *positions)


def _density(name: str, count: int, known: int, *parts: Node) -> Node:
    outcomes = tuple(part for part in parts if isinstance(part, chance.Outcome))
    return chance.Density(name, outcomes[:count], outcomes[count:], parts[count + known :])


def density(
    scope: Scope, name: Name, of: list[Syntax], given: list[Syntax], parameters: list[Syntax], place: Place
) -> Term | None:
    """None if an argument is no variable."""
    variables = [*map(_variable, of + given)]
    if not all(variables):
        return None
    stem, below = name.stem, [Name(name.place, script) for script in name.lower]
    if below and all(each.stem in _PARAMETERS for each in below):
        parameters = [*below, *parameters]
    elif not (below and all(each.stem.isupper() and len(each.stem) == 1 for each in below)):
        stem = name.full
    elif len(below) == len(variables):  # p_X(x)
        variables = [(each, pair[1]) for each, pair in zip(below, variables, strict=True) if pair]
    else:
        return None
    outcomes = [_outcome_term(scope, *pair) for pair in variables if pair]
    letter = {"P": "p", "Pr": "p", "Q": "q"}.get(stem, stem)
    return Term(SCALAR, place, _density, letter, len(of), len(given), *outcomes, *map(scope.term, parameters))


@first(Use)
def called(scope: Scope, syntax: Use, want: Want) -> Term | None:
    if (defined := scope.given.defined.get(syntax.name.full)) and defined.conditional:
        return _as_defined(scope, syntax, defined, want)
    if not is_density(scope, syntax):
        return None
    parts = sections(syntax.arguments, syntax.marks)
    named = any(isinstance(each, Name) and is_event(scope, each, by_habit=False) for each in syntax.arguments)
    found = None if named else density(scope, syntax.name, *parts, syntax.place)
    if not found and syntax.name.full == "p" and (named or isinstance(syntax.arguments[0], Comparison)):
        return scope.term(Chance(syntax.place, *parts))
    return found


def _as_defined(scope: Scope, syntax: Use, defined: Defined, want: Want) -> Term:
    """A conditional density that has a formula, which holds for its own variables alone."""
    pairs = [*map(_variable, syntax.arguments)]
    stems = [pair and pair[0].stem.rstrip("'").lower() for pair in pairs]
    if stems != [name.stem.lower() for name in defined.parameters] or "|" not in syntax.marks:
        raise syntax.place.error(f"{syntax.name.full} is defined only for other variables than these")
    return uses.use(scope, replace(syntax, arguments=[pair[1] for pair in pairs if pair]), want)


def _values(scope: Scope, body: Syntax) -> Iterator[Syntax]:
    """What stands in a formula as the value of a density's variable."""
    for part in descendants(body):
        if isinstance(part, Distributed) and part.value:
            yield part.value
        elif isinstance(part, Chance) or (isinstance(part, Use) and is_density(scope, part)):
            items = [*part.events, *part.given] if isinstance(part, Chance) else part.arguments
            yield from (pair[1] for item in items if (pair := _variable(item)))


@contextmanager
def _bound(scope: Scope, names: Sequence[Name]) -> Iterator[list[Term]]:
    """The variables of sums. One with a script, as in `sum_{z_i}`, is a name of its own within its sum."""
    outer, variables = scope.locals, list[Term]()
    for name in names:
        if name.scripts or scope.is_defined(name.full) or name.full in scope.task.sizes:
            shape = scope.term(name).shape if name.scripts else SCALAR
            term = Term(shape, name.place, new_symbol, name.full, *map(Sized, shape), frozenset())
            scope.locals = scope.locals | {name.full: term}
        variables.append(scope.locals.get(name.full) or scope.symbol(name.full, name))
    yield variables
    scope.locals = outer


def _over(kind: Total, body: Node, *variables: Symbol) -> Node:
    for variable in reversed(variables):
        body = chance.Marginal(variable, body, kind)
    return body


def _marginal(scope: Scope, names: list[Name], written: Syntax, kind: str, place: Place, want: Want) -> Term | None:
    values = {value.full for value in _values(scope, written) if isinstance(value, Name)}
    scripts = {script for name in names_in(written) for script in name.scripts}
    if not names or any(name.full not in values or name.full in scripts for name in names):
        return None
    with _bound(scope, names) as variables:
        body = scope.term(written, want)
    return Term(body.shape, place, _over, kind, body, *variables)


@first(Loop)
def summed(scope: Scope, syntax: Loop, want: Want) -> Term | None:
    """`sum_z p(x, z)`, or `sum_{z in Z}` over a set that has only a name."""
    items = [
        item.sides[0] if isinstance(item, Comparison) and item.relations == ["in"] and _is_range(*item.sides) else item
        for item in syntax.below
    ]
    names = [item for item in map(_with_prime, items) if isinstance(item, Name)]
    if syntax.kind != "sum" or syntax.above or syntax.conditions or len(names) < len(items):
        return None
    return _marginal(scope, names, syntax.body, "sum", syntax.place, want)


def _is_range(member: Syntax, whole: Syntax) -> bool:
    """Whether a set is written as that of all values: `x in X`."""
    return isinstance(member, Name) and isinstance(whole, Name) and whole.full == member.stem.upper()


@first(Integrated)
def integrated(scope: Scope, syntax: Integrated, want: Want) -> Term | None:
    ends = [end.place.text.strip("{} +") for end in (syntax.start, syntax.stop) if end]
    if ends and not (len(ends) == 2 and ends[0][0] in "-−" and all("inf" in end or "∞" in end for end in ends)):
        return None
    return _marginal(scope, [syntax.variable], syntax.body, "integral", syntax.place, want)


def from_means(kind: str, arguments: Sequence[Node], mean: Callable[[Node], Node]) -> Node:
    """A mean, variance or covariance, from what takes a formula to its mean."""
    x, y = arguments[0], arguments[-1]
    if kind == "E":
        return mean(x)
    return build.sub(mean(build.mul(x, build.transpose(y))), build.mul(mean(x), build.transpose(mean(y))))


def _weighted(kind: str, count: int, weight: Node, *parts: Node) -> Node:
    return from_means(kind, parts[count:], lambda body: _over("either", build.mul(weight, body), *parts[:count]))  # type: ignore[arg-type]


def _in_full(scope: Scope, source: Syntax, names: Sequence[Name] = ()) -> Use | None:
    """The density that a bare q stands for: the one that is written elsewhere, or else that of these names."""
    if isinstance(source, Use):
        blank = iter(names)  # q(. | x)
        filled = [next(blank, each) if isinstance(each, Name) and not each.stem else each for each in source.arguments]
        return replace(source, arguments=filled)
    if not isinstance(source, Name):
        return None
    wanted = [name.full for name in names]
    found = {
        "".join(use.place.text.split()): use
        for use in uses_of(scope, source)
        if wanted in ([], [getattr(each, "full", "") for each in sections(use.arguments, use.marks)[0]])
    }
    if len(found) == 1:
        return next(iter(found.values()))
    return Use(source.place, source, [*names], 0, (",",) * (len(names) - 1)) if names else None


def _names_of(use: Use) -> list[Name]:
    of = sections(use.arguments, use.marks)[0]
    if not all(isinstance(each, Name) and each.stem for each in of):
        raise use.place.error("the variables of this density must be names")
    return of  # type: ignore[return-value]


def _weight(scope: Scope, use: Use) -> Term:
    if not (found := density(scope, use.name, *sections(use.arguments, use.marks), use.place)):
        raise use.place.error("the arguments of a density are names, or as in y = 1")
    return found


def under_density(scope: Scope, syntax: Averaged, want: Want) -> Term:
    """`E_{z ~ q}[f(z)]` is the sum or integral of q(z) f(z)."""
    assert syntax.source
    written = {name.full: name for argument in syntax.arguments for name in names_in(argument)}
    use = _in_full(scope, syntax.source, syntax.below)
    if not use:
        random = [name for name in written.values() if name.stem in declared_random(scope)]
        usual = [written[full] for full in ("z", "Z", "x", "X") if full in written]
        use = _in_full(scope, syntax.source, random if len(random) == 1 else usual[:1] or [*written.values()][:1])
    if not use or syntax.given or syntax.kind not in ("E", "Var", "Cov"):
        raise syntax.place.error("a density under E is read as in E_{z ~ q}[f(z)] or E_{q(z | x)}[f(z)]")
    if not syntax.below and isinstance(syntax.source, Name):
        scope.note("`{}` is read as a mean over {}.", syntax.place, _names_of(use)[0].full)
    with _bound(scope, _names_of(use)) as variables:
        weight = _weight(scope, use)
        arguments = [scope.term(argument, want if syntax.kind == "E" else ANYTHING) for argument in syntax.arguments]
    if syntax.kind != "E" and any(argument.kind not in ("scalar", "column") for argument in arguments):
        raise Misfit(syntax.place, f"{syntax.kind} does not take {{}}", arguments[0])
    shape = arguments[0].shape if syntax.kind == "E" else (arguments[0].shape[0], arguments[-1].shape[0])
    return Term(shape, syntax.place, _weighted, syntax.kind, len(variables), weight, *variables, *arguments)


def _information(kind: str, p: Node, q: Node, *variables: Symbol) -> Node:
    total = _over("either", build.mul(p, log(build.div(p, q) if kind == "KL" else q)), *variables)
    return total if kind == "KL" else build.neg(total)


def information(scope: Scope, kind: str, written: list[Syntax], place: Place) -> Term | None:
    """The entropy or divergence of densities, if the arguments are such."""
    if not all(isinstance(each, Name) or (isinstance(each, Use) and each.name.stem in "pqPQ") for each in written):
        return None
    if any(isinstance(each, Name) and scope.is_declared(each.full) for each in written):
        return None
    if not (p := _in_full(scope, written[0])) or not (q := _in_full(scope, written[-1], _names_of(p))):
        return None
    if [name.full for name in _names_of(p)] != [name.full for name in _names_of(q)]:
        raise place.error(f"{kind} compares densities of the same variables")
    with _bound(scope, _names_of(p)) as variables:
        return Term(SCALAR, place, _information, kind, _weight(scope, p), _weight(scope, q), *variables)


def of_variables(scope: Scope, syntax: Use) -> Term | None:
    """`H(X, Y | Z)`, and `I(X; Y)`, which is H(X) - H(X | Y)."""
    names = [each for each in syntax.arguments if isinstance(each, Name) and not each.scripts]
    usual = all(name.stem in declared_random(scope) or name.stem in ("X", "Y", "Z") for name in names)
    if len(names) < len(syntax.arguments) or not usual or len({name.full for name in names}) < len(names):
        return None
    if scope.task.slopes or any(scope.is_declared(n.full) and n.stem not in declared_random(scope) for n in names):
        return None
    first_, given, second = sections(syntax.arguments, syntax.marks)
    if syntax.name.full == "I" and (syntax.marks not in ((";",), (",",), (";", "|"))):
        return None
    place, p = syntax.place, Name(syntax.place, "p")

    counted = {
        names_in(each)[0].stem for each in spoken(scope) if isinstance(each, Assumed) and each.word == "discrete"
    }
    kind = "sum" if counted.issuperset(name.stem for name in names) else "either"

    def entropy(of: list[Syntax], known: list[Syntax]) -> Term:
        with _bound(scope, [name for name in names if name in of + known]) as variables:
            joint, conditional = density(scope, p, of + known, [], [], place), density(scope, p, of, known, [], place)
            return Term(SCALAR, place, _entropy, kind, joint, conditional, *variables)

    if syntax.name.full == "H":
        return None if second else entropy(first_, given)
    return Term(SCALAR, place, build.sub, entropy([names[0]], given), entropy([names[0]], [names[1], *given]))


def _entropy(kind: Total, joint: Node, conditional: Node, *variables: Symbol) -> Node:
    return build.neg(_over(kind, build.mul(joint, log(conditional)), *variables))
