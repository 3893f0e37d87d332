"""Marks that may or may not make a name of its own: a bar, bold type and a prime."""

from __future__ import annotations

from dataclasses import replace

from symbolic.reader.grammar.syntax import Call, Name, Syntax, bare, spell
from symbolic.reader.meaning.habits import either, is_bold, is_capital, new_shape
from symbolic.reader.meaning.plans import Misfit, Sized, Term, Want
from symbolic.reader.meaning.scope import Meaning, Scope, first
from symbolic.terms import build, tree
from symbolic.terms.shapes import SCALAR, Dim
from symbolic.terms.tree import Index, Node

BOLD = "_bold"


def stem_of(scope: Scope, name: Name) -> str:
    """The stem, which has `_bar` or `_bold` where such a mark makes a name of its own."""
    if name.accent == "bar":
        return _barred(scope, name)
    if (is_bold(name) or name.scripts) and name.lower != ("bold",) and has_bold_twin(scope, name.stem):
        return name.stem + BOLD
    return name.stem


def has_bold_twin(scope: Scope, stem: str) -> bool:
    """Whether the plain letter is a number, beside a bold one that is not."""
    if scope.is_declared(stem + BOLD) and stem not in scope.learned.bold:
        return True
    said = scope.given.declared.get(stem)
    if said and said.shape == SCALAR and not is_bold(said.name) and stem in scope.task.bold:
        return True
    taken = stem in scope.glossary.symbols or scope.is_defined(stem) or (said and not is_bold(said.name))
    if stem in scope.task.twins and not taken and scope.choose(f"bold {stem}", either("own", "same")) == "own":
        scope.learn(scope.learned.bold, stem)
        return True
    return False


def _barred(scope: Scope, name: Name) -> str:
    stem = name.stem
    barred = stem + "_bar"
    if scope.is_known(barred) or scope.is_known(spell(barred, name.lower, name.upper)):
        return barred
    if not scope.formula or r"\bar" in scope.glossary.spellings.get(stem, ""):
        return stem
    if _is_drawn(scope, stem):
        return barred
    if name.scripts:
        return barred if name.full in scope.formula.unbarred or _is_group_mean(scope, name) else stem
    dresses = scope.formula.dresses.get(stem, set())
    said = scope.given.declared.get(stem)
    if "plain" in dresses and "bar" in dresses:
        return barred
    if "bar" not in dresses or (said and said.name.accent == "bar"):
        return stem
    if scope.task.states and (defined := scope.given.defined.get(stem)):
        return stem if defined.head.accent == "bar" else barred
    variable = scope.task.variable
    if scope.is_declared(stem) or (variable and variable.full == stem):
        return scope.choose(f"bar of {stem}", either(stem, barred))
    return barred if "indexed" in dresses or stem in scope.families else stem


def _is_group_mean(scope: Scope, name: Name) -> bool:
    """Whether it stands beside samples with no bar, as the `\\bar y_0` of a class or the `\\bar x_n` of the first n."""
    is_own = not set(name.scripts) & {"i", "j"} and (bool(name.lower) or name.upper[0] in "nNm")
    plain = [other for other in scope.task.by_stem.get(name.stem, ()) if other.accent != "bar"]
    return is_own and any(other.scripts in (("i",), ("j",)) for other in plain)


def _is_drawn(scope: Scope, stem: str) -> bool:
    """Whether a hypothesis speaks of the letter without its bar, as `X_i ~ N(0, 1)` does."""
    parts = (part for stated in scope.given.hypotheses for part in stated.parts)
    names = (getattr(part, "subject", part) for part in parts)
    return any(isinstance(name, Name) and name.stem == stem and name.accent != "bar" for name in names)


def _average(index: Index, member: Node, count: Dim) -> Node:
    return build.mul(build.div(build.ONE, build.size(count)), tree.Sum(index, member, ()))


def define_mean(scope: Scope, name: Name, want: Want) -> None:
    """Let a barred name that nothing explains be the mean of the samples or entries that have its letter."""
    stem, barred = name.stem, name.stem + "_bar"
    alike = [other for other in scope.task.by_stem.get(stem, ()) if other.accent != "bar"]
    members = [other for other in alike if other.scripts in (("i",), ("j",), ("n",))]
    is_alone = not alike or scope.strict  # in an answer, a new name could only be a slip
    whole = scope.is_declared(stem) and not scope.is_defined(stem) and is_alone
    if scope.is_known(barred) or barred in scope.task.moving or not (members or whole or stem in scope.families):
        return
    member = members[0] if members else Name(name.place, stem, ("i",))
    counter, start = scope.counter(member.scripts[0], name.place), len(scope.mentions)
    outer, scope.bound = scope.bound, {counter.letter: counter}
    term = scope.term(member, want)
    scope.bound = outer
    body = Term(term.shape, name.place, _average, counter.term, term, Sized(counter.size))
    scope.meanings[barred] = Meaning(body, mentions=[key for key in scope.mentions[start:] if key[0] != "#"])
    scope.supplied.add(barred)
    scope.note("{} is read as the mean of the {}.", barred, member.full)


def _primed_name(syntax: Syntax) -> str:
    match syntax:
        case Call(function="transpose", option="'", arguments=[Name() as name]):
            return name.full
    return ""


@first(Call)
def primed(scope: Scope, syntax: Call, want: Want) -> Term | None:
    """`x'` as a second point beside x. As a rule it is a transpose."""
    if syntax.function != "transpose" or syntax.option != "'" or not isinstance(name := syntax.arguments[0], Name):
        return None
    full, task = name.full + "'", scope.task
    if full in scope.locals:
        return scope.locals[full].at(syntax.place)
    if scope.is_parameter(full) and not scope.is_known(full):
        return scope.symbol(full, Name(syntax.place, name.stem, font=name.font), want)
    if not scope.is_known(full):
        if scope.is_defined(name.full) or any(scope.is_index(script) for script in name.scripts):
            return None
        calls = [part for part in task.parts if isinstance(part, Call) and part.function == "transpose"]
        passed = any(bare(argument) is syntax for use in task.uses for argument in use.arguments)
        turned = (bare(part.arguments[0]) for part in calls if part.option != "'")
        is_turned = any(_primed_name(part) == name.full for part in turned)  # as in X'^T
        other = passed or is_turned or (not is_capital(name.stem) and any(part.option != "'" for part in calls))
        options = either("name", "transpose", 2 + is_turned) if other else either("transpose", "name", 3)
        if scope.strict or scope.choose(f"prime of {name.full}", options) == "transpose":
            if not scope.strict and scope.term(name, Want("column", True)).is_scalar:
                raise Misfit(syntax.place, "{} is transposed", scope.term(name), hint="Declare its shape.")
            return None
        if full not in scope.given.declared:
            scope.inferred.add(full)
            unprimed = scope.term(name, want)
            shape = new_shape(name.stem, unprimed.kind.replace("row", "column"), scope.sizes)
            scope.add_symbol(full, shape, syntax.place)
            scope.likely += zip(shape, unprimed.shape, strict=True)
    if scope.is_defined(full):
        return scope.term(replace(name, stem=full, lower=(), upper=""), want)
    return scope.symbol(full, Name(syntax.place, name.stem, font=name.font), want)


@first(Call)
def next_point(scope: Scope, syntax: Call, want: Want) -> Term | None:
    """`x^+`, where that is declared or defined, or is a small letter in a statement. Else it is a pseudo-inverse."""
    if syntax.function != "pinv" or syntax.option != "+" or not isinstance(name := syntax.arguments[0], Name):
        return None
    full = name.full + "^+"
    if scope.is_defined(full):
        return scope.term(Name(syntax.place, full), want)
    is_name = scope.is_known(full) or (
        scope.task.states and not is_capital(name.stem) and not scope.is_declared(name.full)
    )
    return scope.symbol(full, Name(syntax.place, name.stem, font=name.font), want) if is_name else None
