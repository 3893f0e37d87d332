"""What is assumed. A hypothesis holds for every value of its indices, and at every step of its sequences."""

from __future__ import annotations

from itertools import pairwise
from typing import get_args

from symbolic.reader.grammar.claims import Described
from symbolic.reader.grammar.given import Declared, Either, Every
from symbolic.reader.grammar.syntax import Factors, Name, Parsed, Syntax, Use, bare, descendants
from symbolic.reader.lexing.source import Place
from symbolic.reader.meaning import habits
from symbolic.reader.meaning.functions import function_named, step_of, transposed_step
from symbolic.reader.meaning.plans import A_COLUMN, A_MATRIX, A_SCALAR, Misfit, Sized, Term, Want, fixed
from symbolic.reader.meaning.scope import Scope, new_symbol, rule
from symbolic.reader.meaning.scripts import is_count, is_shifted, letters_of, number, shift_of
from symbolic.terms import build, claims
from symbolic.terms.claims import Claim, Trait
from symbolic.terms.shapes import SCALAR
from symbolic.terms.tree import Index, Node, Property, Symbol

_STEPS = frozenset("kt")


@rule(Described)
def described(scope: Scope, syntax: Described, want: Want) -> Term:
    quality, written, place = syntax.quality, bare(syntax.subject), syntax.place
    constant = syntax.constant and scope.term(syntax.constant, A_SCALAR)
    if constant and not constant.is_scalar:
        raise Misfit(constant.place, f"the constant of a {quality} function is a number, and not {{}}", constant)
    if quality in get_args(Property):
        square = quality in habits.SQUARE
        subject = scope.term(written, A_MATRIX if square else A_COLUMN if quality == "probability" else want)
        if square and not scope.sizes.unify(*subject.shape):
            raise Misfit(place, f"only a square matrix can be {quality}, and not {{}}", subject)
        return Term(SCALAR, place, claims.has, subject, quality)
    name = written.name if isinstance(written, Use) else written
    if not isinstance(name, Name):
        raise place.error(f"only a function can be {quality}", "Give it a name, as in f(x) = x^T x.")
    if not scope.is_defined(name.full):
        function, variables = function_named(scope, name, numeric="creasing" in quality)
        return Term(SCALAR, place, _has_trait, function, quality, constant, *variables)
    meaning = scope.meaning(name.full, place)
    if not meaning.parameters:
        raise place.error(f"{name.full} is defined without arguments, so it cannot be {quality}")
    return Term(SCALAR, place, _has_trait, meaning.body, quality, constant, *meaning.parameters)


def _has_trait(body: Node, trait: Trait, constant: Node | None, *variables: Symbol) -> Claim:
    return claims.Has(body, trait, constant, variables)


def _or(*options: Claim) -> Claim:
    return claims.Or(options)


@rule(Either)
def either(scope: Scope, syntax: Either, want: Want) -> Term:
    return Term(SCALAR, syntax.place, _or, *map(scope.term, syntax.options))


def _for_all(claim: Claim, *variables: Symbol | Index) -> Claim:
    return claims.for_all(claim, *(variable for variable in variables if variable in claim.free))


def _provided(claim: Term, conditions: list[Term]) -> Term:
    premise = Term(SCALAR, claim.place, claims.all_of, *conditions)
    return Term(SCALAR, claim.place, claims.Implies, premise, claim) if conditions else claim


@rule(Every)
def every(scope: Scope, syntax: Every, want: Want) -> Term:
    """A claim for all values of some names. Letters that stand in scripts are left to the whole statement."""
    scripted = {letter for _, script in _scripts(syntax) for letter in letters_of(script)}
    outer, met = (scope.locals, scope.bound), set(scope.symbols)
    variables: dict[str, Term] = {}
    for entry in syntax.names:
        name = entry.name
        if entry.count and name.full not in scope.counting:
            counter = scope.counter(name.full, name.place, entry.count)
            scope.bound, variables[name.full] = scope.bound | {name.full: counter}, counter.term
        elif name.full not in scripted and (term := _any_value(scope, entry)):
            scope.locals, variables[name.full] = scope.locals | {name.full: term}, term
    claim = scope.term(syntax.claim)
    conditions = [scope.term(condition) for condition in syntax.where]
    scope.locals, scope.bound = outer
    for entry in syntax.names:
        full = entry.name.full
        if entry.count and full in scope.counting:
            ends = fixed(build.ONE, claim.place), scope.counting[full], fixed(build.size(entry.count), claim.place)
            conditions += [Term(SCALAR, claim.place, claims.Relation, "<=", *ends[k : k + 2]) for k in (0, 1)]
        elif full not in met and full not in variables and full not in scripted and full in scope.symbols:
            variables[full] = scope.symbols.pop(full)
            scope.inferred.discard(full)
    return Term(SCALAR, syntax.place, _for_all, _provided(claim, conditions), *variables.values())


def _any_value(scope: Scope, entry: Declared) -> Term | None:
    """The variable of a "for all", if its shape is known. It has none of the properties of its namesake outside."""
    name = entry.name
    if not entry.shape and not scope.is_known(name.full) and not entry.properties:
        return None
    shape = entry.shape or (scope.term(name).shape if scope.is_known(name.full) else SCALAR)
    return Term(shape, name.place, new_symbol, name.full, Sized(shape[0]), Sized(shape[1]), entry.properties)


def _scripts(root: Syntax) -> list[tuple[str, str]]:
    """Each script in the syntax, with its stem. The step of `w(t+1)` is one."""
    found: list[tuple[str, str]] = []
    for part in descendants(root):
        if isinstance(part, Name):
            found += [(part.stem, script) for script in part.scripts]
        elif isinstance(part, Use) and (script := step_of(part)):
            found.append((part.name.stem, script))
        elif isinstance(part, Factors):
            uses = [transposed_step(a, b) for (_, a), (_, b) in pairwise(part.factors)]
            found += [(use.name.stem, step_of(use)) for use in uses if use]
        else:
            found += [("", script) for script in getattr(part, "lower", ())]
    return found


def _ranging(scope: Scope, statement: Parsed, pinned: set[str]) -> list[str]:
    """The letters in the scripts of a hypothesis that stand for any value."""
    scripts = [script for _, script in _scripts(statement.root) if is_count(scope, script)]
    named = [entry.name.full for entry in statement.root.names] if isinstance(statement.root, Every) else []
    shifted = {letter for script in scripts if is_shifted(script) for letter in letters_of(script)}
    alone = {name.full for name in statement.names}
    general = {stem for stem, script in _scripts(statement.root) if script in named and script in "ij"}
    lone = (name for name in statement.names if name.stem in general and len(name.scripts) == 1)
    picked = {name.scripts[0] for name in lone}  # as the k of `x_k >= x_i for all i`

    def ranges(letter: str) -> bool:
        if letter in statement.sizes or letter in scope.given.indices or letter in pinned or scope.is_defined(letter):
            return False
        if letter in picked or (letter.isupper() and letter not in shifted):
            return False
        if letter in scope.task.sizes:
            return letter in (*"ij", *_STEPS)
        return letter in shifted or not (letter in alone and scope.is_declared(letter))

    letters = dict.fromkeys(letter for script in scripts for letter in letters_of(script))
    return [letter for letter in letters if letter in named or ranges(letter)]


def _first_step(scope: Scope, stem: str) -> int:
    """Where a sequence starts: at 1 if the declarations speak of its member 1 and not of a member 0."""
    said = {script for each in scope.given.hypotheses for owner, script in _scripts(each.root) if owner == stem}
    return int("1" in said and "0" not in said)


def _begun(scope: Scope, statement: Parsed, letter: str, step: Term) -> list[Term]:
    """That no member in the statement comes before the first."""
    sequences = {stem for stem, _ in scope.learned.sequences}
    shifts = [(stem, shift_of(script)) for stem, script in _scripts(statement.root) if stem in sequences]
    least = max((_first_step(scope, stem) - by for stem, (moved, by) in shifts if moved == letter), default=0)
    return [Term(SCALAR, step.place, claims.Relation, ">=", step, build.number(least))] * (least > 0)


def _natural(letter: str, place: Place) -> Term:
    return fixed(build.symbol(letter, properties=["natural"]), place)


def _hypothesis(scope: Scope, statement: Parsed, pinned: set[str]) -> Term:
    letters, place, learned = _ranging(scope, statement, pinned), statement.root.place, scope.learned
    steps = [letter for letter in letters if letter in learned.steps - learned.positions]
    if _STEPS.intersection(steps) and {"i", "j"}.intersection(letters) and not isinstance(statement.root, Every):
        starts = {stem for each in scope.given.hypotheses for stem, script in _scripts(each.root) if script.isdigit()}
        if not any(is_shifted(script) for _, script in _scripts(scope.task.formulas[0].root)):
            scope.opaque |= starts  # the other steps are meant too, each with its own sample
        letters = steps = []  # one update, on one sample: no step is made on every sample at once
    outer = {letter: scope.free.pop(letter) for letter in letters if letter in scope.free}
    with scope.apart("", statement):
        scope.ranging, scope.counting = frozenset(letters), {letter: _natural(letter, place) for letter in steps}
        claim, variables = scope.term(statement.root), list(scope.counting.values())
        begun = [bound for letter in steps for bound in _begun(scope, statement, letter, scope.counting[letter])]
    variables += [scope.free.pop(letter).term for letter in letters if letter in scope.free]
    scope.free |= outer
    return Term(SCALAR, place, _for_all, _provided(claim, begun), *variables)


def assume(scope: Scope, formula: Parsed) -> None:
    """Read the hypotheses. One such as `i != j` speaks of fixed indices, and so fixes them for the others."""
    statements = scope.given.hypotheses
    unscripted = [each for each in statements if not _scripts(each.root) and not isinstance(each.root, Every)]
    pinned = {name.full for each in unscripted for name in each.names} - {"n", *_STEPS}
    scope.hypotheses += [_hypothesis(scope, statement, pinned) for statement in statements]
    for letter in sorted(scope.learned.steps & scope.symbols.keys()):
        scope.hypotheses += _begun(scope, formula, letter, number(scope, letter, formula.root.place))
