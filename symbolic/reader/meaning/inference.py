"""Shape inference: try the usual reading of each undeclared name, and change the fewest where that does not fit."""

from __future__ import annotations

from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush
from importlib import import_module
from pkgutil import iter_modules
from typing import cast

from outcomes.budget import affordable
from outcomes.errors import InputError
from outcomes.room import room
from symbolic.printing.written import Written
from symbolic.reader import meaning
from symbolic.reader.grammar import syntax
from symbolic.reader.grammar.syntax import Name, Parsed
from symbolic.reader.lexing.source import MAX_NESTING
from symbolic.reader.meaning import (
    arithmetic,
    calls,
    cases,
    constants,
    entries,
    habits,
    lookup,
    loops,
    powers,
    uses,
)
from symbolic.reader.meaning import derivatives as slopes
from symbolic.reader.meaning.dependents import find_dependents, refuse_hidden
from symbolic.reader.meaning.einstein import with_convention
from symbolic.reader.meaning.functions import function_named
from symbolic.reader.meaning.hypotheses import assume
from symbolic.reader.meaning.plans import Builder, Misfit, Term, Want
from symbolic.reader.meaning.scope import BEFORE, FINISH, RULES, Rule, Scope
from symbolic.reader.meaning.sequences import revised
from symbolic.reader.meaning.sizes import CONSTANT, SAMPLES, Unknown, dim_of, found, is_open
from symbolic.reader.meaning.task import Learned, Reread, Task
from symbolic.terms import tree
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.claims import Claim, conjuncts
from symbolic.terms.glossary import Definition, Family, Glossary
from symbolic.terms.shapes import Shape
from symbolic.terms.tree import Index, Symbol

for _module in iter_modules(meaning.__path__):  # each may hold rules
    import_module(f"{meaning.__name__}.{_module.name}")

_BASIC: dict[type[syntax.Syntax], Rule] = {
    syntax.Literal: constants.literal,
    syntax.Filled: constants.filled,
    syntax.Table: constants.table,
    syntax.Name: lookup.lookup,
    syntax.Subscripted: entries.subscripted,
    syntax.Use: uses.use,
    syntax.Bracket: arithmetic.bracket,
    syntax.Terms: arithmetic.terms,
    syntax.Factors: arithmetic.factors,
    syntax.Raised: powers.raised,
    syntax.Call: calls.call,
    syntax.Comparison: calls.comparison,
    syntax.Cases: cases.cases,
    syntax.Loop: loops.loop,
    syntax.Slope: slopes.slope,
}
RULES.update(_BASIC)

MAX_ATTEMPTS = 300
_WORK = 100_000  # tokens read, over all attempts
_CHEAPEST_FIRST = 40  # attempts, after which the search follows whatever got furthest
_SUSPECTS = 12


@dataclass
class Attempt:
    scope: Scope
    term: Term | None = None
    misfit: Misfit | None = None

    @property
    def complaints(self) -> int:
        return sum(cost for cost, _ in self.scope.complaints)


@dataclass(frozen=True)
class Job:
    """A formula to be given shapes. If it is the right side of a pasted definition, `defines` is that name."""

    task: Task
    shape: Shape | None = None
    defines: str = ""
    # For the choices that a search began with and its length: those of its best attempt, and those that it gave.
    searched: dict[tuple[frozenset[tuple[str, str]], int], tuple[dict[str, str], dict[str, str]]] = field(
        default_factory=dict, init=False, compare=False
    )

    @property
    def formula(self) -> Parsed:
        return self.task.formulas[0]

    def attempt(self, forced: dict[str, str]) -> Attempt:
        learned, given = Learned(), self.task.given
        while True:
            scope = Scope(self.task, forced, learned, given)
            try:
                return Attempt(scope, self._read(scope))
            except Misfit as misfit:
                return Attempt(scope, misfit=misfit)
            except Reread:
                given = revised(self.task.given, learned)

    def _read(self, scope: Scope) -> Term:
        root, given = self.formula.root, scope.given
        for prepare in BEFORE:
            prepare(scope)
        if self.task.states:
            scope.dependents = find_dependents(scope)
        for variable in (self.task.variable, *self.formula.variables):
            if variable and variable.lower and scope.is_declared(variable.stem):
                slopes.declare_indices(scope, variable)
        for name, defined in given.defined.items():
            scope.meaning(name, defined.head.place)
        scope.nesting, scope.formula = 0, self.formula
        if self.defines in scope.meanings:
            term = scope.meanings[self.defines].body
        elif self.shape and constants.is_literal(root, 0):
            term = constants.constant("zeros", self.shape, root.place)
        else:
            root = with_convention(scope, root)
            term = scope.term(root, Want(Term(self.shape, root.place, tree.Pi).kind) if self.shape else Want())
        if scope.nesting + self.formula.nesting > MAX_NESTING + 1:
            raise root.place.too_deep()
        if self.task.variable and not self.task.strict:
            refuse_hidden(scope, root, self.task.variable, set(scope.meanings))
        if self.task.compound and not self.task.strict:
            term = slopes.in_terms_of(scope, term, self.task.compound)[0]
        assume(scope, self.formula)
        slopes.expect_derivative(scope, term)
        loops.note_stray_indices(scope, self.formula)
        for name, declared in given.declared.items():
            if name not in given.defined and name not in scope.functions:
                scope.symbol(name, declared.name)
                for _, family in declared.families:
                    scope.spell(family.stem, family)
                    scope.raised.update([family.stem] * bool(family.upper))
        for said in given.functions.values():
            if said.takes:
                function_named(scope, said.name)
        if given.differential:
            scope.symbol(given.differential.full, given.differential)
        if self.task.states:
            _size_constants(scope)
        misshapen = self.shape and not scope.sizes.match(self.shape, term.shape)
        if misshapen and (bars := [key for key in scope.choices if key.startswith("bar of")]):
            scope.complaints.append((habits.LENIENT, bars))
        return term


def _size_constants(scope: Scope) -> None:
    """Give the I of `tr(I)`, which nothing else fixes, one of the sizes in sight."""
    loose = [unknown for unknown in scope.sizes.open() if unknown.rank == CONSTANT]
    sides = [found(side) for term in scope.symbols.values() for side in term.shape[::-1]] if loose else []
    if sides := [side for side in dict.fromkeys(sides) if side != 1 and side not in loose][:3]:
        chosen = scope.choose("size of constants", tuple((str(k), min(k, 1)) for k in range(len(sides))))
        for unknown in loose:
            scope.sizes.unify(unknown, sides[int(chosen)])


@room
def infer(job: Job) -> Written:
    """The formula under the most usual reading of its names that fits."""
    best, forced = best_attempt(job, {})
    if best.misfit:
        _name_sizes(best.scope)
        raise best.misfit.error()
    assert best.term
    for key, name in list(best.scope.doubts.items())[:_SUSPECTS]:
        _settle(job, best, forced, key, name)
    return finish(job, best)


@room
def best_attempt(job: Job, forced: dict[str, str]) -> tuple[Attempt, dict[str, str]]:
    """The best reading with these choices, and all the choices that it takes to get it."""
    length = sum(formula.length for formula in job.task.formulas)
    most = max(4, min(MAX_ATTEMPTS, affordable(3 * _WORK) // (3 * length)))
    if known := job.searched.get(key := (frozenset(forced.items()), most)):
        return job.attempt(known[0]), known[1]
    best = job.attempt(forced)
    if not best.term or best.scope.complaints:
        best, forced = _search(job, best, forced, most)
        job.searched[key] = dict(best.scope.forced), forced
    return best, forced


def _search(job: Job, first: Attempt, forced: dict[str, str], most: int) -> tuple[Attempt, dict[str, str]]:
    """The cheapest reading that fits, or else the misfit that came latest."""
    queue: list[tuple[tuple[int, ...], int, tuple[int, ...], dict[str, str]]] = []
    seen: set[frozenset[tuple[str, str]]] = set()
    attempt, cost = first, 0
    best, best_forced, best_cost = first, forced, first.complaints if first.term else None
    for count in range(most):
        scope, late = attempt.scope, count >= _CHEAPEST_FIRST
        suspects = [key for _, keys in scope.complaints for key in keys]
        if suspects:  # a b_1 elsewhere may be all that made b a vector
            suspects += [key for key in scope.choices if key.startswith("entries of")]
        if attempt.misfit:
            suspects = attempt.misfit.suspects or scope.suspects(0)
        for key in list(dict.fromkeys(suspects))[:_SUSPECTS]:
            chosen, options = scope.choices[key]
            for option, price in options if key not in forced else ():
                changed = {**forced, key: option}
                if option != chosen and (mark := frozenset(changed.items())) not in seen:
                    seen.add(mark)
                    promise = (-scope.progress, attempt.complaints, cost + price)
                    heappush(queue, (promise if late else promise[2:], len(seen), promise, changed))
        if count + 1 == _CHEAPEST_FIRST:
            queue = [(promise, order, promise, changed) for _, order, promise, changed in queue]
            heapify(queue)
        while queue and best_cost is not None and queue[0][2][2] >= best_cost:
            heappop(queue)
        if not queue:
            break
        _, _, (_, _, cost), forced = heappop(queue)
        try:
            attempt = job.attempt(forced)
        except InputError:  # this reading needs something that is not supported
            attempt = Attempt(Scope(job.task, forced, Learned(), job.task.given))
        if attempt.term and (best_cost is None or cost + attempt.complaints < best_cost):
            best, best_forced, best_cost = attempt, forced, cost + attempt.complaints
        elif attempt.misfit and best.misfit and attempt.scope.progress > best.scope.progress:
            best = attempt
    return best, best_forced


def _settle(job: Job, best: Attempt, forced: dict[str, str], key: str, name: Name) -> None:
    """Ask whether `c_k` is an entry or an iterate, if both fit equally well."""
    chosen = best.scope.choices[key][0]
    other = job.attempt({**forced, key: "whole" if chosen == "entry" else "entry"})
    if other.term and other.complaints <= best.complaints and not (job.task.strict or job.task.states):
        letter = name.lower[0]
        raise name.place.error(
            f"{name.full} may be entry {letter} of {name.stem}, or a whole vector such as an iterate",
            f"Declare `{letter}: index n` for an entry, or `{name.full}: n` for a vector, with its size for n.",
        )
    reading = "an entry of {}." if chosen == "entry" else "a whole vector."
    best.scope.note("{} is read as " + reading, name.full, name.stem)


def _name_sizes(scope: Scope) -> list[str]:
    if not scope.sizes.unknowns:
        return []
    task, glossary = scope.task, scope.glossary
    taken = {
        *task.sizes,
        *scope.symbols,
        *glossary.symbols,
        *glossary.definitions,
        *scope.given.defined,
        *scope.families,
        *scope.functions,
    }
    taken.update(scope.given.declared, glossary.indices, scope.counts)
    taken.update(part for name in task.written for part in (name.stem, name.upper[:1], *(s[:1] for s in name.lower)))
    taken.update(key[1:] for key in scope.mentions if key[0] == "#")
    return scope.sizes.name_the_rest(taken)


def _is_no_matrix(term: Term) -> bool:
    return term.kind != "matrix"


def _count_samples(scope: Scope) -> list[str]:
    """Read an undeclared n, as in 1/n, as the number of samples if that has no letter yet."""
    letters = []
    for letter, term in scope.counts.items():
        samples = [unknown for unknown in scope.sizes.open() if unknown.rank == SAMPLES]
        if not samples and any(divisor.holds(term) for divisor in scope.divisors):
            rows = [found(symbol.shape[0]) for symbol in sorted(scope.symbols.values(), key=_is_no_matrix)]
            samples = [size for size in rows if isinstance(size, Unknown)]
        if samples and not scope.strict and letter not in scope.task.moving:
            samples[0].value = letter
            term.node = tree.Size(letter)
            del scope.symbols[letter]
            scope.inferred.discard(letter)
            letters.append(letter)
            scope.note("{} is read as the number of samples.", letter)
    return letters


def _fix_sizes(scope: Scope) -> list[str]:
    """Settle the sizes that the formula leaves open, and return the new letters."""
    sizes, task = scope.sizes, scope.task
    for pair in (*scope.likely, *scope.ends):
        sizes.unify(*pair)
    for own in (counter for counter, is_loose in scope.looped if is_loose):  # `sum_i c` runs as other sums over i do
        other, _ = min((each for each in scope.looped if each[0].letter == own.letter), key=lambda each: each[1])
        sizes.unify(own.size, other.size)
    for stem, highest in scope.highest.items():
        if stem in scope.symbols and is_open(size := scope.symbols[stem].shape[0]):
            sizes.unify(size, highest)
    letters = _count_samples(scope)
    for unknown in sizes.open():
        if len(task.sizes) == 1 and (unknown.rank == CONSTANT or (task.strict and not scope.inferred)):
            (unknown.value,) = task.sizes
            scope.note("A size that nothing fixes is read as {}, the only size there is.", *task.sizes)
    return letters + _name_sizes(scope)


@room
def finish(job: Job, attempt: Attempt) -> Written:
    scope, term = attempt.scope, attempt.term
    assert term
    given, old, letters = scope.given, scope.glossary, _fix_sizes(scope)
    build = Builder().build

    def symbol(term: Term) -> Symbol:
        node = build(term)
        assert isinstance(node, Symbol)
        return node

    def index(term: Term) -> Index:
        node = build(term)
        assert isinstance(node, Index)
        return node

    source = job.formula.root.place.source
    met = sorted(scope.symbols, key=lambda name: ((place := scope.symbols[name].place).source == source, place.start))
    ordered = [name for name in (*given.declared, *met) if name in scope.symbols]
    symbols = {**old.symbols, **{name: symbol(scope.symbols[name]) for name in ordered}}
    definitions = dict(old.definitions)
    for name, meant in scope.meanings.items():
        if name in given.defined or name in scope.supplied:
            indices = tuple(index(counter.term) for counter in meant.indices)
            definitions[name] = Definition(name, build(meant.body), tuple(map(symbol, meant.parameters)), indices)
    named = {name: cast(FunctionSymbol, build(function.term)) for name, function in scope.functions.items()}
    assumed = conjuncts(*old.hypotheses, *(cast(Claim, build(hypothesis)) for hypothesis in scope.hypotheses))
    free = {letter: Index(letter, size) for letter, size in given.indices.items()}
    glossary = Glossary(
        symbols,
        definitions,
        {stem: Family(stem, symbols[matrix], axis, letter) for stem, (matrix, axis, letter) in scope.families.items()},
        {**scope.spellings, **old.spellings},
        old.raised | scope.raised,
        old.inferred | scope.inferred,
        tuple(dict.fromkeys([*old.notes, *given.notes, *scope.notes])),
        symbols[given.differential.full] if given.differential else old.differential,
        {**old.indices, **free, **{letter: index(counter.term) for letter, counter in scope.free.items()}},
        job.task.sizes.union(letters),
        old.juxtaposes or scope.juxtaposes,
        {**old.macros, **given.macros},
        {**old.functions, **named},
        tuple(dict.fromkeys(assumed)),
        {**scope.counters, **old.counters},
        old.opaque | scope.opaque,
        {stem: dim_of(size) for stem, size in scope.ranges.items()},
        {**scope.marks, **old.marks},
    )
    node = build(term)
    for amend in FINISH:
        glossary = amend(node, glossary)
    return Written(node, glossary)
