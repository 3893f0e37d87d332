"""What a name with its scripts stands for: a value of its own, an entry, a sample, an iterate or a constant."""

from __future__ import annotations

import re
from dataclasses import replace

from symbolic.reader.grammar.syntax import Filled, Name, Raised, spell
from symbolic.reader.meaning import habits
from symbolic.reader.meaning.constants import filled
from symbolic.reader.meaning.dependents import dependent
from symbolic.reader.meaning.entries import counted_from_zero, is_letter, select, subset
from symbolic.reader.meaning.functions import call, is_function, usual_call
from symbolic.reader.meaning.habits import either, is_capital
from symbolic.reader.meaning.marks import define_mean, has_bold_twin, stem_of
from symbolic.reader.meaning.plans import A_COLUMN, A_SCALAR, ANYTHING, Term, Want, fixed
from symbolic.reader.meaning.samples import matrix_of, one_of, side_of_matrix
from symbolic.reader.meaning.scope import Scope
from symbolic.reader.meaning.scripts import is_count, is_shifted, letters_of
from symbolic.reader.meaning.sequences import member
from symbolic.reader.meaning.uses import whole
from symbolic.terms import build, tree
from symbolic.terms.shapes import SCALAR

_COMPLEMENT = re.compile(r"[({]\s*1\s*-\s*(?:\\?pi|π)\s*(?:\\right)?[)}]")  # shows that pi is a probability


def lookup(scope: Scope, name: Name, want: Want) -> Term:
    stem = stem_of(scope, name)
    if stem in scope.elements and not name.scripts:
        return one_of(scope, stem, name, (scope.elements[stem],), want if scope.is_declared(stem) else A_COLUMN)
    if not name.lower and not name.upper:
        if stem != name.stem and name.accent == "bar":
            define_mean(scope, name, want)
        has_bold_twin(scope, stem)
        return _unscripted(scope, stem, name, want)
    name = _as_in_question(scope, stem, name)
    full = spell(stem, name.lower, name.upper, name.commas)
    if full in scope.dependents:
        return dependent(scope, full, name, want, "")
    if term := _from_zero(scope, stem, name) or side_of_matrix(scope, stem, name, want):
        return term
    if not (name.power and _is_power(scope, stem, name)) and (term := member(scope, stem, name, want)):
        return term
    said = scope.given.declared.get(full)
    if said and len(name.scripts) == 1 and name.scripts[0] in scope.bound and said.shape in (None, SCALAR):
        scope.learn(scope.learned.rows, stem)  # `p_a > 0` speaks of each term of a sum over a
    if scope.is_declared(full) and not scope.is_indexed(full):
        return whole(scope, full, name, want)
    if is_function(scope, name):
        return call(scope, usual_call(scope, name), want)
    return _raised(scope, stem, name, want) if name.upper else _lowered(scope, stem, name, want)


def _as_in_question(scope: Scope, stem: str, name: Name) -> Name:
    """An answer may write `theta_k` for the question's `theta^(k)`, or the other way round."""
    if not scope.strict or len(name.scripts) > 1 or scope.is_known(stem) or scope.is_known(name.full):
        return name
    (script,), family = name.scripts, scope.glossary.functions.get(stem)
    other = replace(name, lower=(script,), upper="") if name.upper else replace(name, lower=(), upper=script)
    alike = family.style == ("lower" if name.upper else "upper") if family else scope.is_known(other.full)
    return other if alike and name.braced and is_count(scope, script) else name


def _from_zero(scope: Scope, stem: str, name: Name) -> Term | None:
    if stem not in scope.task.from_zero or len(name.scripts) > 1 or name.upper or not is_count(scope, name.lower[0]):
        return None
    said = scope.given.members.get(stem)
    if scope.is_declared(name.full) or scope.is_indexed(stem) or is_capital(stem) or (said and said.shape != SCALAR):
        return None
    if scope.choose(f"steps of {stem}", either("entries", "steps", 2)) == "steps":
        return None
    vector = whole(scope, stem, name, kind="column")
    return (
        counted_from_zero(scope, stem, vector, name.lower[0], name.place) if vector.kind in ("column", "row") else None
    )


def _unscripted(scope: Scope, stem: str, name: Name, want: Want) -> Term:
    place = name.place
    if stem in scope.counting:
        return scope.counting[stem].at(place)
    counter = scope.is_index(stem) or (stem in ("i", "j") and stem not in scope.task.moving)
    if stem in scope.bound or (counter and not scope.is_known(stem)):
        return scope.index(stem, place).term.at(place)
    if stem in scope.dependents:
        return dependent(scope, stem, name, want, "")
    if is_function(scope, name):
        return call(scope, usual_call(scope, name), want)
    if scope.is_known(stem):
        return whole(scope, stem, name, want)
    if is_capital(stem) and any(loop.chooses_from(stem) for loop in scope.task.loops):
        return subset(scope, name)
    if stem in scope.task.sizes:
        return fixed(tree.Size(stem), place)
    if stem == "I":
        return filled(scope, Filled(place, "eye", ()), want)
    if stem == "pi" and want != A_COLUMN and not habits.is_bold(name) and not _COMPLEMENT.search(place.source):
        return fixed(tree.Pi(), place)
    if is_euler(scope, name) and want.kind != "column":
        return fixed(tree.Apply("exp", build.ONE), place)
    if stem in scope.families:  # a new point, beside the samples
        matrix, axis, _ = scope.families[stem]
        scope.inferred.add(stem)
        scope.add_symbol(stem, (scope.symbol(matrix, Name(place, matrix)).shape[axis == "rows"], 1), place)
    optimum = stem.removesuffix("_star")
    term = whole(scope, stem, name, want, like=optimum if optimum != stem else "")
    if stem in habits.COUNTS and term.is_scalar:
        scope.counts[stem] = scope.symbols[stem]
    return term


def is_euler(scope: Scope, name: Name) -> bool:
    variable = scope.task.variable
    plain = name.stem == "e" and not (name.lower or name.upper or name.accent or habits.is_bold(name))
    return plain and not scope.is_known("e") and not (variable and variable.full == "e")


def _counts(scope: Scope, stem: str, script: str) -> bool:
    """Whether a script of this stem is surely a position."""
    if is_shifted(script):
        return is_count(scope, script) and any(_counts(scope, stem, letter) for letter in letters_of(script))
    if stem in scope.families or scope.is_indexed(stem) or stem in scope.given.members:
        return is_letter(script) or (script.isdigit() and script != "0")
    return script in ("i", "j") or scope.is_index(script) or script in scope.counting


def _is_power(scope: Scope, stem: str, name: Name) -> bool:
    """Whether `x^(2)` or `x^(n-1)` is a power, and not a sample or an iterate."""
    base, upper = spell(stem, name.lower), name.upper
    if not upper or stem in scope.families or scope.is_indexed(stem) or upper in ("new", "old"):
        return False
    iterates = upper[0] in "kt" or upper in ("0", "1")
    if name.braced and (iterates or upper.isdigit() or _counts(scope, "", upper)):
        return False
    if scope.is_declared(base) or (base in scope.symbols and not name.lower):
        kind = whole(scope, base, replace(name, lower=(), upper="") if not name.lower else name).kind
        return kind == "scalar" or (kind == "matrix" and upper.isdigit() and not name.braced)
    if name.braced or iterates or upper[0] in "ij" or upper in scope.bound:
        return False
    return not any(other.upper == "1" for other in scope.task.by_stem.get(name.stem, ()))


def _raised(scope: Scope, stem: str, name: Name, want: Want) -> Term:
    upper, lower = name.upper, name.lower
    if name.power and _is_power(scope, stem, name):
        return scope.term(Raised(name.place, replace(name, upper=""), name.power, "^"), want)
    labelled = spell(stem, lower)
    if lower and (scope.is_declared(labelled) or labelled in scope.families) and _counts(scope, labelled, upper):
        stem, lower = labelled, ()
    full, counted = spell(stem, lower, upper, name.commas), _counts(scope, stem, upper)
    if counted and full in scope.symbols and upper not in scope.bound:
        scope.learn(scope.learned.counted, full)
    is_label = upper.isdigit() and upper != "0" and stem == "y" and scope.is_declared(stem)
    if counted or is_label or full in scope.learned.counted:
        scope.raised.add(stem)
        return one_of(scope, stem, name, (upper, *lower), A_COLUMN if lower else want)
    iterate = spell(stem, (), upper)
    entry = all(_counts(scope, "", script) or script in scope.task.paired for script in lower)
    if lower and (scope.is_declared(iterate) or entry):
        kind = "column" if len(lower) == 1 else "matrix"
        return select(scope, whole(scope, iterate, name, kind=kind, like=_like(stem, upper)), lower, name.place)
    return whole(scope, full, name, want, like=_like(labelled, upper))


def _like(stem: str, script: str) -> str:
    """The name whose shape an iterate shares. Layers (`W^(1)`, `b_2`) each have their own."""
    return stem if script[0] in "kt0" or script in ("new", "old") else ""


def _lowered(scope: Scope, stem: str, name: Name, want: Want) -> Term:
    lower, place = name.lower, name.place
    full = spell(stem, lower, "", name.commas)
    taken = scope.is_known(stem) or stem in scope.families or stem in scope.given.members
    if full in scope.task.sizes and not scope.is_known(full):
        return fixed(tree.Size(full), place)
    if stem == "I" and not taken:
        if len(lower) == 1 or all(script in scope.task.sizes and not scope.is_index(script) for script in lower):
            return filled(scope, Filled(place, "eye", lower), want)
        return select(scope, filled(scope, Filled(place, "eye", ()), want), lower, place)
    pair = len(lower) == 2 and all(is_letter(script) or script.isdigit() for script in lower)
    unit = stem == "e" and len(lower) == 1 and want != A_SCALAR and not taken and _is_unit(scope, name, want)
    if not taken and (unit or (stem == "delta" and pair and any(map(is_letter, lower)))):
        return select(scope, filled(scope, Filled(place, "eye", ()), want), (":", *lower) if unit else lower, place)
    if len(lower) > 1 and scope.is_declared(labelled := spell(stem, lower[:1])):
        return select(scope, whole(scope, labelled, name), lower[1:], place)
    if len(lower) == 1 and re.fullmatch("[1-9]{2}", lower[0]) and _has_matrix(scope, stem):
        return one_of(scope, stem, name, tuple(lower[0]), want)
    doubtful = f"reading of {full}" in scope.doubts and lower[0] not in scope.bound
    counted = not doubtful and any(_counts(scope, stem, script) for script in lower)
    if counted and full in scope.symbols and scope.bound.keys().isdisjoint(lower):
        scope.learn(scope.learned.counted, full)  # it was met, as a name of its own, before its script was an index
    if (
        counted
        or full in scope.learned.counted
        or _is_like_summed(scope, stem, name)
        or ":" in lower
        or (pair and (set(lower) <= set("kl") or matrix_of(scope, stem)))
    ):
        return one_of(scope, stem, name, lower, want)
    if len(lower) == 1 and _is_entry(scope, stem, name, want):
        term = one_of(scope, stem, name, lower, ANYTHING, entry=True)
        if lower[0].isdigit() and stem not in scope.task.bare and not scope.is_declared(stem):
            scope.highest[stem] = max(scope.highest.get(stem, 2), int(lower[0]))
        return term
    task = scope.task
    moving = {name.full for name in task.variables} or (() if task.states else task.moving)
    if stem in moving and _counts_from_zero(scope, stem):
        hint = f"Number them from {stem}_1, or name each variable, as in {stem}_0."
        raise place.error(f"{stem}_0 would be left out of {stem}, whose entries are counted from 1", hint)
    return whole(scope, full, name, want, like=_like(stem, lower[0]) if lower[0] != "0" else "")


def _counts_from_zero(scope: Scope, stem: str) -> bool:
    """Whether a letter is written only as `theta_0`, `theta_1` and so on. The first is then no offset beside it."""
    scripts = {"".join(name.lower) for name in scope.task.by_stem.get(stem, ())}
    is_declared = scope.is_declared(stem) or scope.is_declared(f"{stem}_0")
    return {"0", "1"} <= scripts and all(map(str.isdigit, scripts)) and not is_declared


def _is_unit(scope: Scope, name: Name, want: Want) -> bool:
    """Whether `e_i` or `e_1` is a column of the identity matrix."""
    script = name.lower[0]
    vector = want.kind == "column" or habits.is_bold(name) or "e" in scope.task.transposed
    numbered = script.isdigit() and script != "0" and vector and not scope.task.has_whole("e")
    return (numbered or _counts(scope, "", script)) and scope.choose("reading of e", either("unit", "own")) == "unit"


def _has_matrix(scope: Scope, stem: str) -> bool:
    """Whether the 12 of `A_{12}` is a row and a column: a matrix with this letter is known, or is written too."""
    capital = stem[0].upper() + stem[1:]
    return bool(matrix_of(scope, stem)) or (scope.task.has_whole(capital) and not scope.is_known(capital))


def _is_like_summed(scope: Scope, stem: str, name: Name) -> bool:
    """Whether `z_k` is one of the `z_j` that a sum runs over."""
    task, script = scope.task, name.lower[0]
    if len(name.lower) > 1 or not is_letter(script) or not script.islower() or script in (*task.sizes, "t"):
        return False
    if scope.is_known(name.full) or is_capital(stem) or is_iterated(scope, stem):
        return False
    return (script in "kl" or task.has_whole(stem)) and task.is_summed(stem)


def _is_entry(scope: Scope, stem: str, name: Name, want: Want) -> bool:
    """Whether `x_2` or `c_k` is an entry of a vector, and not a name of its own."""
    script, full = name.lower[0], spell(stem, name.lower)
    if scope.gathering and is_letter(script) and not scope.is_known(full):
        return True
    if is_shifted(script) and scope.is_declared(stem) and set(letters_of(script)) <= scope.task.sizes - set("kt"):
        return whole(scope, stem, Name(name.place, stem)).kind in ("column", "row")
    if (
        script == "0"
        or not (script.isdigit() or is_letter(script))
        or (is_capital(stem) and not scope.is_declared(stem))
    ):
        return False
    if not scope.is_declared(stem):
        variable = scope.task.variable
        if _counts_from_zero(scope, stem):
            return False
        if not scope.task.has_whole(stem) or (variable and variable.full == full and script.isdigit()):
            return False
        if not script.isdigit():
            unclear = script == "k" and script not in scope.task.sizes and not is_iterated(scope, stem)
            options = either("entry", "whole") if want == A_SCALAR else either("whole", "entry")
            return unclear and scope.choose(f"reading of {full}", options) == "entry"
        options = (
            either("whole", "entry") if want.kind == "column" or habits.is_bold(name) else either("entry", "whole")
        )
        return scope.choose("entries of " + stem, options) == "entry"
    if whole(scope, stem, Name(name.place, stem)).kind not in ("column", "row"):
        return False
    if script.isdigit():
        return True
    if is_iterated(scope, stem):
        return False
    if script in scope.task.sizes and script not in "kt":
        return True
    scope.doubts[f"reading of {full}"] = name
    return scope.choose(f"reading of {full}", either("entry", "whole")) == "entry"


def is_iterated(scope: Scope, stem: str) -> bool:
    """Whether a name such as `c_{k+1}` shows that the subscripts of this stem count iterations."""
    written = [other.full for other in scope.task.by_stem.get(stem, ())]
    known = (
        *written,
        *scope.glossary.symbols,
        *scope.glossary.definitions,
        *scope.given.declared,
        *scope.given.defined,
    )
    scripts = [name[len(stem) + 2 : -1] for name in known if name.startswith(stem + "_{") and is_shifted(name)]
    entries = {"i", "j", *scope.task.sizes - set("kt")}
    return any(not entries.issuperset(letters_of(script)) for script in scripts)
