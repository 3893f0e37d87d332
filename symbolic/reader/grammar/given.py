"""Declarations as data: what a `given` text says, before any shape is inferred."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from symbolic.reader.grammar.syntax import Name, Parsed, Syntax
from symbolic.reader.grammar.words import Vocabulary
from symbolic.reader.lexing.macros import Macros
from symbolic.terms.chance import Random
from symbolic.terms.glossary import Glossary
from symbolic.terms.shapes import Dim, Shape, summands
from symbolic.terms.tree import Property

Axis = Literal["rows", "columns"]


@dataclass(frozen=True)
class Declared:
    """What is said of one name. Its shape is None if only properties are given."""

    name: Name
    shape: Shape | None = None
    properties: frozenset[Property] = frozenset()
    families: tuple[tuple[Axis, Name], ...] = ()
    count: Dim | None = None  # the n of `x_1, ..., x_n` and of `for i = 1, ..., n`


@dataclass(frozen=True)
class Signature:
    """A function that has only a name. Its shapes are None if only traits are given, as in `f convex`."""

    name: Name
    takes: tuple[Shape, ...] | None = None
    gives: Shape | None = None
    properties: frozenset[Property] = frozenset()


@dataclass(slots=True, eq=False)
class Either(Syntax):
    """One of these claims holds."""

    options: list[Syntax]


@dataclass(slots=True, eq=False)
class Every(Syntax):
    """A claim about all values of these names that meet the relations in `where`."""

    claim: Syntax
    names: tuple[Declared, ...]
    where: list[Syntax]


@dataclass(frozen=True)
class Defined:
    """A definition, not yet given shapes."""

    head: Name
    parameters: tuple[Name, ...]
    indices: tuple[str, ...]
    body: Parsed
    conditional: bool = False  # as `p(y | x) = ...` is, which says nothing of `p(x | y)`


@dataclass(frozen=True, eq=False)
class Given:
    """Parsed declarations. `earlier + later` has both, and the later wins where they speak of one name."""

    declared: Mapping[str, Declared] = field(default_factory=dict)
    defined: Mapping[str, Defined] = field(default_factory=dict)
    members: Mapping[str, Declared] = field(default_factory=dict)  # `x_i: d`, by stem: rows of a matrix with no name
    indices: Mapping[str, Dim] = field(default_factory=dict)
    letters: frozenset[str] = frozenset()  # declared as `n: size`
    differential: Name | None = None
    macros: Macros = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    functions: Mapping[str, Signature] = field(default_factory=dict)
    hypotheses: tuple[Parsed, ...] = ()
    random: frozenset[str] = frozenset()  # stems
    einstein: bool = False  # whether a repeated index is summed

    def __add__(self, later: Given) -> Given:
        renamed = {family.stem for entry in later.declared.values() for _, family in entry.families}
        declared = {
            name: replace(entry, families=tuple(f for f in entry.families if f[1].stem not in renamed))
            for name, entry in self.declared.items()
            if name not in later.defined
        }
        for name, entry in later.declared.items():
            old = declared.get(name)
            declared[name] = merged(old, entry) if old and entry.shape in (None, old.shape) else entry
        reshaped = {name for name, entry in later.declared.items() if entry.shape}
        defined = {name: entry for name, entry in self.defined.items() if name not in reshaped}
        functions = {name: entry for name, entry in self.functions.items() if name not in reshaped}
        functions |= {name: f for name, f in later.functions.items() if f.takes or name not in functions}
        declared = {name: entry for name, entry in declared.items() if name not in later.functions}
        defined = {name: d for name, d in defined.items() if not (name in later.functions and functions[name].takes)}
        defined |= later.defined
        return Given(
            declared,
            defined,
            {**self.members, **later.members},
            {**self.indices, **later.indices},
            self.letters | later.letters,
            later.differential or self.differential,
            {**self.macros, **later.macros},
            self.notes + later.notes,
            {name: entry for name, entry in functions.items() if name not in defined},
            self.hypotheses + later.hypotheses,
            self.random | later.random,
            self.einstein or later.einstein,
        )

    @cached_property
    def families(self) -> Mapping[str, tuple[str, Axis, str]]:
        """The matrix, the axis and the index letter of each declared family."""
        return {
            family.stem: (name, axis, family.upper or family.lower[0])
            for name, entry in self.declared.items()
            for axis, family in entry.families
        }

    @cached_property
    def sizes(self) -> frozenset[str]:
        shapes = [entry.shape for entry in (*self.declared.values(), *self.members.values()) if entry.shape]
        shapes += [shape for f in self.functions.values() for shape in (*(f.takes or ()), f.gives) if shape]
        bound = [entry for each in self.hypotheses if isinstance(each.root, Every) for entry in each.root.names]
        shapes += [entry.shape for entry in bound if entry.shape]
        shapes += [(entry.count, 1) for entry in (*self.members.values(), *bound) if entry.count]
        written = [each.body.sizes for each in self.defined.values()] + [each.sizes for each in self.hypotheses]
        return self.letters.union(size_letters([*self.indices.values(), *(d for s in shapes for d in s)]), *written)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        functions = {name + "_" * bool(d.indices) for name, d in self.defined.items() if d.parameters}
        parameters = [name.full for d in self.defined.values() for name in d.parameters]
        names = [*self.declared, *self.defined, *self.families, *self.members, *self.functions, *parameters]
        found = vocabulary_of(names, self.sizes, functions.union(self.functions), self.differential is not None)
        return replace(found, random=self.random)


def merged(old: Declared, new: Declared) -> Declared:
    properties, families = old.properties | new.properties, old.families + new.families
    return Declared(old.name, new.shape or old.shape, properties, families, new.count or old.count)


def size_letters(dims: Iterable[Dim]) -> set[str]:
    return {part for dim in set(dims) for part in summands(dim) if isinstance(part, str)}


def vocabulary_of(
    names: Iterable[str], sizes: Iterable[str], functions: Iterable[str], differentials: bool
) -> Vocabulary:
    whole = frozenset(names)
    words = frozenset(re.findall("[A-Za-z]+", " ".join([*whole, *sizes])))
    return Vocabulary(whole, words, frozenset(functions), differentials)


def glossary_sizes(glossary: Glossary) -> frozenset[str]:
    dims = [dim for symbol in glossary.symbols.values() for dim in symbol.shape]
    return glossary.sizes | size_letters([*dims, *(index.size for index in glossary.indices.values())])


def glossary_vocabulary(glossary: Glossary) -> Vocabulary:
    functions = [name + "_" * bool(d.indices) for name, d in glossary.definitions.items() if d.parameters]
    called = [name for name, function in glossary.functions.items() if function.style in ("function", "bracket")]
    names = [*glossary.symbols, *glossary.definitions, *glossary.families, *glossary.functions]
    found = vocabulary_of(names, glossary.sizes, functions + called, glossary.differential is not None)
    random = [name for each in glossary.hypotheses if isinstance(each, Random) for name in each.free]
    return replace(found, random=frozenset(getattr(name, "name", "") for name in random))
