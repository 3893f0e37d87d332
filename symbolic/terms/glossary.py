"""What the names of a formula stand for, and how their author spells them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.claims import Claim
from symbolic.terms.shapes import Dim
from symbolic.terms.tree import Index, Node, Symbol


@dataclass(frozen=True)
class Definition:
    """`r = ...`, `J(w) = ...` or `z_i = ...`."""

    name: str
    body: Node
    parameters: tuple[Symbol, ...] = ()
    indices: tuple[Index, ...] = ()


@dataclass(frozen=True)
class Family:
    """A name for the rows or columns of a matrix: the `x` and the `i` of `X: n x d rows x_i`."""

    name: str
    matrix: Symbol
    axis: Literal["rows", "columns"]
    letter: str


@dataclass(frozen=True)
class Glossary:
    """The reading of every name. Keys are plain names: `theta`, `W_1`, `y_hat`, `w_star`, `theta^(k+1)`."""

    symbols: Mapping[str, Symbol] = field(default_factory=dict)
    definitions: Mapping[str, Definition] = field(default_factory=dict)  # each after those that it uses
    families: Mapping[str, Family] = field(default_factory=dict)
    spellings: Mapping[str, str] = field(default_factory=dict)  # our LaTeX for the author's dress: \bar{\theta}
    raised: frozenset[str] = frozenset()  # names whose samples the author writes x^{(i)}
    inferred: frozenset[str] = frozenset()  # names whose shape was not declared
    notes: tuple[str, ...] = ()  # lenient readings that the author should be told of
    differential: Symbol | None = None  # `dx: differential`, under which `dx` and `d(...)` are differentials by x
    indices: Mapping[str, Index] = field(default_factory=dict)  # the free indices
    sizes: frozenset[str] = frozenset()  # size letters, of which some may be in no symbol's shape
    juxtaposes: bool = False  # whether the author writes inner products as two columns side by side
    macros: Mapping[str, Any] = field(default_factory=dict, repr=False)  # the reader's own
    functions: Mapping[str, FunctionSymbol] = field(default_factory=dict)  # sequences too
    hypotheses: tuple[Claim, ...] = ()  # what is assumed, beyond the symbols' own properties
    counters: Mapping[str, str] = field(default_factory=dict)  # the t of a sequence `x_t`, and the i of `f_i(x)`
    opaque: frozenset[str] = frozenset()  # functions that stand for something unread, so that nothing refutes them
    ranges: Mapping[str, Dim] = field(default_factory=dict)  # the K of a family `A_k` that a sum takes from 1 to K
    marks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # between the arguments, as in `f(x; w)`

    def defining(self, *definitions: Definition) -> Glossary:
        """This glossary with more definitions."""
        return replace(self, definitions={**self.definitions, **{d.name: d for d in definitions}})
